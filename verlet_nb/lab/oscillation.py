"""Find the period, amplitude and decay of a recorded oscillation, to better than a frame."""

from typing import NamedTuple

import numpy as np

from ..core.checks import Array


class Oscillation(NamedTuple):
    period: float  # s
    amplitude: float  # at the first sample
    decay_rate: float  # 1/s


def oscillation(name: str, times: Array, values: Array) -> Oscillation:
    """Fit the turning points of `values`. Raises ValueError if it has no steady oscillation."""
    times, values = times[np.isfinite(values)], values[np.isfinite(values)]
    spread = np.ptp(values) if len(values) else 0
    turns: list[int] = []
    if spread > 1e-9 * np.abs(values).max(initial=1e-100):  # more than round-off
        # Ripples are ignored, unless the swing dies so fast that only small turns are left.
        trials = (_turning_points(values, share * spread) for share in (0.3, 0.05, 0.002))
        turns = next((found for found in trials if len(found) >= 3), [])
    if not turns:
        raise ValueError(
            f"{name} does not oscillate in this run: it must turn round at least three times. "
            "Record for longer, or with less friction."
        )
    when, peaks = np.array([_vertex(times, values, i) for i in turns]).T
    periods = when[2:] - when[:-2]
    if periods.std() > 0.15 * periods.mean():
        raise ValueError(
            f"{name} has no steady period: its swings last from {periods.min():.3g} "
            f"to {periods.max():.3g} s"
        )
    swings = np.abs(np.diff(peaks))
    rate = -np.polyfit((when[1:] + when[:-1]) / 2, np.log(swings), 1)[0]
    envelope = np.exp(-rate * (when - times[0]))
    amplitude = np.mean(swings / (envelope[1:] + envelope[:-1]))
    return Oscillation(float(periods.mean()), float(amplitude), float(rate))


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
