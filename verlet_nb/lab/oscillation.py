"""The spectrum, period, amplitude and decay of an oscillation, to better than a frame."""

from typing import NamedTuple

import numpy as np

from ..core import notices
from ..core.checks import Array

FINER = 8  # frequencies for each that the run can tell apart, so that a peak has its full height


def samples(times: Array, values: Array) -> tuple[Array, Array]:
    """Those that are not missing, with one mean value where a time is repeated."""
    known = np.isfinite(values)
    times, which, counts = np.unique(times[known], return_inverse=True, return_counts=True)
    return times, np.bincount(which, values[known]) / counts


def spectrum(times: Array, values: Array, taper: bool = True) -> tuple[Array, Array]:
    """Frequencies, and amplitudes such that a steady sine of amplitude A has a peak of height A."""
    span = times[-1] - times[0]
    count = min(round(span / np.median(np.diff(times))), 4 * len(times)) + 1
    even = np.interp(np.linspace(times[0], times[-1], count), times, values)
    weights = np.hanning(count + 2)[1:-1] if taper else np.ones(count)  # Hann's window
    even -= np.average(even, weights=weights)
    size = 2 ** int(np.ceil(np.log2(FINER * count)))
    amplitudes = 2 * np.abs(np.fft.rfft(even * weights, size)) / weights.sum()
    return np.fft.rfftfreq(size, span / (count - 1)), amplitudes


def main_period(times: Array, values: Array) -> float:
    """That of the highest peak. A drift is taken off first, and a swing that dies early counts."""
    since = times - times[0]
    steady = values - np.polyval(np.polyfit(since, values, 1), since)
    frequencies, amplitudes = spectrum(times, steady, taper=False)
    return float(1 / frequencies[1 + amplitudes[1:].argmax()])


# Find the swings of an oscillation: at its turning points, or by short fits if it is noisy.

SIXTH_DIFFERENCE = 20.5  # the median size of that of white noise, in standard deviations


class Swings(NamedTuple):
    period: float  # s
    times: Array  # of the middle of each swing
    sizes: Array  # half its height
    weights: Array  # how much each counts: noise spoils a small one more
    noise: float = 0.0  # of a size
    length: float = 0.0  # s between the two turning points that give a size


def is_rough(values: Array) -> bool:
    """Do noise, rounding or uneven sampling hide its turning points?"""
    wiggles = np.abs(np.diff(values, 6))
    wiggles = wiggles[wiggles > 0]  # a sensor at rest shows no noise
    return len(wiggles) > 0 and np.median(wiggles) / SIXTH_DIFFERENCE > 1e-4 * np.ptp(values)


def no_oscillation(name: str) -> ValueError:
    return ValueError(
        f"{name} does not oscillate in this run: it must turn round at least three times. "
        "Record for longer, or with less friction."
    )


def release(times: Array, values: Array) -> int:
    """The index of the first turning point if the recording began before the swinging, or 0."""
    low, high = np.percentile(values, (2, 98))
    swing = (2 * values - low - high) / (high - low or 1)
    out = np.argmax(np.abs(swing) > 0.7)
    swing *= np.sign(swing[out])
    back = out + np.argmax(swing[out:] < 0)
    if back == out or len(values) - back < 5:
        return 0
    if swing[: out + 1].min() < max(swing[0], np.median(swing[back:])) - 0.1:  # already swinging
        return 0
    period = main_period(times[back:], _without_spikes(values[back:]))
    turn = np.interp(0, swing[[back, back - 1]], times[[back, back - 1]]) - period / 4
    return int(np.searchsorted(times, turn)) if turn > times[0] + period / 3 else 0


def at_turning_points(name: str, times: Array, values: Array) -> Swings:
    """Exact for a smooth curve of any shape."""
    # Ripples are ignored, unless the swing dies so fast that only small turns are left.
    trials = (_turning_points(values, share * np.ptp(values)) for share in (0.3, 0.05, 0.002))
    turns = next((found for found in trials if len(found) >= 3), [])
    if not turns:
        raise no_oscillation(name)
    when, peaks = np.array([_vertex(times, values, i) for i in turns]).T
    periods = when[2:] - when[:-2]
    _require_steady(name, periods)
    middles, sizes = (when[1:] + when[:-1]) / 2, np.abs(np.diff(peaks)) / 2
    return Swings(periods.mean(), middles, sizes, np.ones(len(sizes)), 0, periods.mean() / 2)


def _require_steady(name: str, periods: Array) -> None:
    if periods.std() > 0.15 * periods.mean():
        raise ValueError(
            f"{name} has no steady period: its swings last from {periods.min():.3g} "
            f"to {periods.max():.3g} s"
        )


def _turning_points(values: Array, least: float) -> list[int]:
    """The peaks and troughs that are reached, and left again, by a change of at least `least`."""
    turns, heading, extreme = [], 0, 0
    series = values.tolist()
    for i, value in enumerate(series):
        change = value - series[extreme]
        if change * heading > 0:
            extreme = i
        elif abs(change) > least:
            turns += [extreme] * abs(heading)  # the first sample is no turn
            heading, extreme = (1 if change > 0 else -1), i
    return turns


def _vertex(times: Array, values: Array, i: int) -> tuple[float, float]:
    """The top of the parabola through a turning point and its two neighbours."""
    a, b, c = np.polyfit(times[i - 1 : i + 2] - times[i], values[i - 1 : i + 2], 2)
    shift = -b / (2 * a) if a else 0.0
    return times[i] + shift, c + b * shift / 2


def by_short_fits(name: str, times: Array, values: Array) -> Swings:
    """Fit a sine to each stretch of about a period. Its phase then creeps if the period is off."""
    period, rate = main_period(times, _without_spikes(values)), 0.0
    for _ in range(3):
        middles, waves, noises = _sines(times, values, period, rate)
        clear = _longest_stretch(np.abs(waves), noises)
        if len(clear) < 3:
            raise no_oscillation(name)
        middles, waves, noise = middles[clear], waves[clear], np.median(noises[clear])
        sizes, phases, since = np.abs(waves), np.unwrap(np.angle(waves)), middles - middles[0]
        frequency = 1 / period + np.polyfit(since, phases, 1, w=sizes)[0] / (2 * np.pi)
        turns = phases / (2 * np.pi) + since / period
        period, rate = 1 / frequency, -np.polyfit(since, np.log(sizes), 1, w=sizes)[0]
    gap = max(2, len(turns) // 20)
    if turns[-1] < 0.9:
        raise no_oscillation(name)
    _require_steady(name, (since[gap:] - since[:-gap]) / (turns[gap:] - turns[:-gap]))
    return Swings(period, middles, sizes, sizes, noise)


def _without_spikes(values: Array) -> Array:
    """Enough for finding the frequency: values far outside the usual range are drawn in."""
    low, high = np.percentile(values, (2, 98))
    return np.clip(values, 2 * low - high, 2 * high - low) if low < high else values


def _sines(times: Array, values: Array, period: float, rate: float) -> tuple[Array, Array, Array]:
    """For stretches that overlap by half: the middle, the complex amplitude, and its noise."""
    span = times[-1] - times[0]
    periods = np.ceil(max(12 / len(times), 1 / 1000) * span / period)  # enough samples in each
    half = periods * period / 2
    middles = np.linspace(times[0] + half, times[-1] - half, max(0, round(span / half) - 1))
    found = []
    for middle in middles:
        first, last = np.searchsorted(times, (middle - half, middle + half))
        t = times[first:last]
        if len(t) > 5 and t[-1] - t[0] > half:  # or there is a gap in the data
            fading = np.clip(rate * (t - middle), -5, 5)
            wave = np.exp(2j * np.pi * (t - times[0]) / period - fading)
            found.append((middle, *_sine(wave, values[first:last])))
    middles, waves, noises = np.array(found).reshape(-1, 3).T
    return middles.real, waves, noises.real


def _sine(wave: Array, values: Array) -> tuple[complex, float]:
    """The amount of `wave` in `values`, and its uncertainty. Spikes are left out."""
    basis = np.column_stack([wave.real, -wave.imag, np.ones(len(wave))])
    kept = np.ones(len(wave), bool)
    for _ in range(3):
        amounts = np.linalg.lstsq(basis[kept], values[kept], rcond=None)[0]
        misses = np.abs(values - basis @ amounts)
        used, kept = kept, misses <= 6 * np.median(misses)
    variance = np.sum(misses[used] ** 2) / max(1, used.sum() - 3)
    return complex(*amounts[:2]), np.sqrt(2 * variance / used.sum())


def _longest_stretch(sizes: Array, noises: Array) -> Array:
    """The indices of the strongest unbroken stretch of swings that stand clear of the noise."""
    if not len(sizes):
        return np.zeros(0, int)
    clear = np.flatnonzero((sizes > 3 * noises) & (sizes > 0.02 * sizes.max()))
    stretches = np.split(clear, np.flatnonzero(np.diff(clear) > 3) + 1)
    best = max(stretches, key=lambda stretch: np.sum(sizes[stretch] ** 2))
    by_chance = np.sum((sizes[best] / noises[best].clip(1e-12 * sizes.max())) ** 2) < 200
    return best[:0] if by_chance else best


# The period, amplitude and decay of an oscillation, to better than a frame.


class Oscillation:
    """Raises ValueError if the values have no steady period."""

    def __init__(self, name: str, times: Array, values: Array, is_simulated: bool) -> None:
        times, values = samples(times, values)
        if len(values) < 5 or np.ptp(values) <= 1e-9 * np.abs(values).max():  # only round-off
            raise no_oscillation(name)
        first = 0 if is_simulated else release(times, values)
        times, values = times[first:], values[first:]
        self.swings = _swings(name, times, values, is_simulated)
        self.name, self.start, self.end = name, times[0], times[-1]
        self.period = float(self.swings.period)
        self.first_size = np.ptp(values[times <= times[0] + self.period]) / 2

    def amplitude(self) -> float:
        """Where it settles, if it does; otherwise at the start."""
        sizes, (first, rate) = self.swings.sizes, self._envelope()
        starts_smaller = rate < 0 and self.first_size < 0.8 * first  # than its exponential does
        if self._misfit() < 0.02 and not starts_smaller:
            return first
        if settled := self._settled():
            return settled
        if starts_smaller or sizes.max() - 4 * self.swings.noise > 1.25 * sizes[:2].max():
            raise ValueError(
                f"{self.name} has no one amplitude: its swings grow from {self.first_size:.3g} to "
                f"{sizes.max():.3g}, and have not settled. Record for longer, or take a part of "
                "the run with between(start, end)."
            )
        return self._envelope(slice(max(3, len(sizes) // 8)))[0]

    def decay_rate(self) -> float:
        misfit = self._misfit()
        if misfit > 0.25 or (misfit > 0.02 and self._settled()):
            notices.say(
                f"The swings of {self.name} do not decay exponentially, so this rate is only a "
                "mean. Take a part of the run with between(start, end)."
            )
        return self._envelope()[1]

    def _envelope(self, part: slice = slice(None)) -> tuple[float, float]:
        """The starting amplitude and the rate of the exponential that fits these swings."""
        times, sizes, weights = (column[part] for column in self.swings[1:4])
        slope, height = np.polyfit(times - self.start, np.log(sizes), 1, w=weights)
        # A size is the mean of two turning points, and so lies above a curved envelope.
        return float(np.exp(height) / np.cosh(slope * self.swings.length / 2)), float(-slope)

    def _misfit(self) -> float:
        """How far the swings stray from an exponential, beyond noise, as a share of the largest."""
        found, (first, rate) = self.swings, self._envelope()
        fitted = (
            first * np.exp(-rate * (found.times - self.start)) * np.cosh(rate * found.length / 2)
        )
        return float((np.abs(fitted - found.sizes).max() - 4 * found.noise) / found.sizes.max())

    def _settled(self) -> float | None:
        """The size of the last swings, if the last third of the run is steady."""
        found = self.swings
        late = found.sizes[found.times > self.end - (self.end - self.start) / 3]
        is_steady = len(late) >= 3 and np.ptp(late) < 0.02 * late.mean() + 6 * found.noise
        is_clear = is_steady and late.mean() > 20 * found.noise
        return float(late[len(late) // 2 :].mean()) if is_clear else None


def _swings(name: str, times: Array, values: Array, is_simulated: bool) -> Swings:
    if is_rough(values):
        try:
            return by_short_fits(name, times, values)
        except ValueError:
            if not is_simulated:  # in a simulation, what looks like noise may be real
                raise
    return at_turning_points(name, times, values)
