"""Samples of one quantity over time: their gaps, spikes, wrapped angles and spectrum."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ..core.checks import Array

FINER = 8  # frequencies for each that the run can tell apart, so that a peak has its full height
GAP = 3.5  # usual steps between samples: a longer step is a gap


def samples(times: Array, values: Array) -> tuple[Array, Array]:
    """Those that are not missing, with one mean value where a time is repeated."""
    known = np.isfinite(values)
    times, which, counts = np.unique(times[known], return_inverse=True, return_counts=True)
    return times, np.bincount(which, values[known]) / counts


def gaps(times: Array) -> Array:
    """For each step between samples, whether it is a gap."""
    steps = np.diff(times)
    return steps > GAP * np.median(steps[steps > 0]) if steps.any() else steps > 0


def running_median(values: Array, count: int) -> Array:
    """Of an odd `count` of samples around each. The ends are mirrored."""
    return np.median(sliding_window_view(np.pad(values, count // 2, "reflect"), count), axis=1)


def spikes(values: Array) -> Array:
    """For each sample, whether it leaps far more than the motion around it does."""
    if len(values) < 8:
        return np.zeros(len(values), bool)
    usual = running_median(np.abs(np.diff(values, append=values[-2])), 15)
    least = 0.2 * np.ptp(np.percentile(values, (10, 90)))
    return np.abs(values - running_median(values, 7)) > np.maximum(6 * usual, least)


def jump(times: Array, values: Array) -> float:
    """The time of its one sudden step, such as a velocity's in a collision; or infinity."""
    if len(values) < 12:
        return math.inf
    reach = max(1, len(values) // 50)
    level = running_median(values, 4 * reach + 1)
    steps = level[reach:] - level[:-reach]
    k = int(np.abs(steps).argmax())
    steps *= np.sign(steps[k])
    others = np.delete(np.abs(steps), slice(max(k - 4 * reach, 0), k + 4 * reach + 1))
    # A wave that dies soon turns back. A quick one is wiped out by the median, except at an end.
    is_wave = -3 * steps.min() > steps[k]
    is_wave |= np.abs(values - level).mean() > 0.4 * np.abs(values - values.mean()).mean()
    is_sudden = steps[k] > max(0.3 * np.ptp(level), 2 * others.max(initial=0)) and not is_wave
    return float(times[k] + times[k + reach]) / 2 if is_sudden else math.inf


def unwrapped(times: Array, values: Array, turn: float | None) -> Array:
    """An angle without its leaps of a whole `turn`, such as from 359° to 1°. NaNs stay."""
    known = np.isfinite(values)
    if not turn or known.sum() < 2:
        return values
    angles, close = values[known], ~gaps(times[known])

    def leaps(angles: Array) -> bool:
        return bool((np.abs(np.diff(angles))[close] > turn / 2).any())

    if np.ptp(angles) > 1.02 * turn or not leaps(angles):
        return values
    # A swing leaves an arc of the circle empty. Cutting the circle there is right across gaps too.
    ring = np.sort(angles % turn)
    arcs = np.diff(ring, append=ring[0] + turn)
    cut = ring[arcs.argmax()] + arcs.max() / 2
    whole, swing = values.copy(), (angles - cut) % turn + cut
    whole[known] = np.unwrap(angles, period=turn) if leaps(swing) else swing
    return whole - turn * np.round(whole[known][0] / turn)


def turn_shown(values: Array) -> float | None:
    """For values with no unit: 360 or 2π, if they leap across nearly all of it and never beyond."""
    leap, height = np.abs(np.diff(values)).max(initial=0), np.ptp(values) if len(values) else 0
    return next((turn for turn in (360, 2 * np.pi) if 0.9 * turn < leap <= height <= turn), None)


def spectrum(times: Array, values: Array, taper: bool = True) -> tuple[Array, Array]:
    """Frequencies, and amplitudes such that a steady sine of amplitude A has a peak of height A."""
    count = min(round(np.ptp(times) / np.median(np.diff(times))), 16 * len(times)) + 1
    grid, step = np.linspace(times[0], times[-1], count, retstep=True)
    even = np.interp(grid, times, values)
    weights = np.hanning(count + 2)[1:-1] if taper else np.ones(count)  # Hann's window
    in_gap = gaps(times)[np.searchsorted(times, grid).clip(1, len(times) - 1) - 1]
    weights[1:][in_gap[1:]] = 0
    even -= np.average(even, weights=weights)
    size = 2 ** math.ceil(math.log2(FINER * count))
    amplitudes = 2 * np.abs(np.fft.rfft(even * weights, size)) / weights.sum()
    return np.fft.rfftfreq(size, step), amplitudes


def main_period(times: Array, values: Array) -> float:
    """That of the highest peak. A drift is taken off first, and a swing that dies early counts."""
    frequencies, amplitudes = spectrum(times, _without_drift(times, values), taper=False)
    return float(1 / frequencies[1 + amplitudes[1:].argmax()])


def clear_period(times: Array, values: Array) -> float:
    """The main period; or infinity, unless it comes twice and stands out from drift and noise."""
    if len(times) < 8 or (swing := _without_drift(times, values)).std() <= 0.05 * values.std():
        return math.inf
    amplitudes, period = spectrum(times, swing, taper=False)[1], main_period(times, values)
    is_clear = amplitudes.max() > 5 * np.median(amplitudes) and 1.6 * period < np.ptp(times)
    return period if is_clear else math.inf


def _without_drift(times: Array, values: Array) -> Array:
    since = times - times[0]
    return values - np.polyval(np.polyfit(since, values, 1), since)
