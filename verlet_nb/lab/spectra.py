"""The frequencies in a measurement, whether or not it was sampled evenly."""

import numpy as np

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
