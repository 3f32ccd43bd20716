"""The period, amplitude and decay of an oscillation, to better than a frame.

The swings are found at the turning points, or by short fits if the data are noisy.
"""

import functools
from typing import NamedTuple

import numpy as np

from ..core import notices
from ..core.checks import Array
from ..core.language import tr
from ..core.model import Model
from .protocols import is_driven
from .signals import gaps, main_period, running_median, unwrapped

HARMONICS = 7  # enough for the height of a pendulum's widest swings
SIXTH_DIFFERENCE = 20.5  # the median size of that of white noise, in standard deviations


class Swings(NamedTuple):
    times: Array  # of the middle of each swing
    sizes: Array  # half its height
    weights: Array  # how much each counts: noise spoils a small one more
    period: float  # s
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
    return Swings(middles, sizes, np.ones(len(sizes)), periods.mean(), 0, periods.mean() / 2)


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
        middles, waves, noises, chances = _sines(times, values, period, rate)
        clear = _longest_stretch(np.abs(waves), noises, chances)
        if len(clear) < 3:
            raise no_oscillation(name)
        middles, waves, noise = middles[clear], waves[clear], np.median(noises[clear])
        sizes, phases, since = np.abs(waves), np.unwrap(np.angle(waves)), middles - middles[0]
        frequency = 1 / period + np.polyfit(since, phases, 1, w=sizes)[0] / (2 * np.pi)
        turns = phases / (2 * np.pi) + since / period
        period, rate = 1 / frequency, -np.polyfit(since, np.log(sizes), 1, w=sizes)[0]
    if period < 2.2 * np.median(np.diff(times)):
        raise ValueError(
            f"{name} has only about two samples in a period, so it may swing faster than it seems. "
            "Record more samples in a second."
        )
    gap = max(2, len(turns) // 20)
    if turns[-1] < 0.9:
        raise no_oscillation(name)
    _require_steady(name, (since[gap:] - since[:-gap]) / (turns[gap:] - turns[:-gap]))
    heights, noises = _heights(times, values, middles, turns, period, rate).T
    if (known := np.isfinite(heights)).any():
        sizes = sizes * np.interp(middles, middles[known], (heights / sizes)[known])
        noise = min(noise, 1.5 * np.median(noises[known]))
    return Swings(middles, sizes, sizes, period, noise)


def _heights(
    times: Array, values: Array, middles: Array, turns: Array, period: float, rate: float
) -> Array:
    """A wide swing is no sine. Rows of its half height and that one's noise, at these `middles`."""
    slopes = np.diff(turns)[[0, -1]] / np.diff(middles)[[0, -1]]
    first, last = turns[[0, -1]] + slopes * (times[[0, -1]] - middles[[0, -1]])
    count = np.interp(times, np.r_[times[0], middles, times[-1]], np.r_[first, turns, last])
    count, reach, rows = np.maximum.accumulate(count), _half_stretch(times, period) / period, []
    for middle, turn in zip(middles, np.clip(turns, first + reach, last - reach)):
        part = slice(*np.searchsorted(count, (turn - reach, turn + reach)))
        fading = np.exp(-np.clip(rate * (times[part] - middle), -5, 5))
        rows.append(_height(2 * np.pi * count[part], fading, values[part]))
    return np.array(rows)


def _height(phase: Array, fading: Array, values: Array) -> tuple[float, float]:
    """From a sine and its harmonics. NaN if the samples cannot tell those."""
    ring = np.sort(phase % (2 * np.pi))
    widest = np.diff(ring, append=ring[:1] + 2 * np.pi).max(initial=1e-9)
    if (count := int(min(HARMONICS, len(phase) / 4, 2.5 / widest))) < 3:
        return np.nan, np.nan
    orders = np.arange(1, count + 1)
    amounts, noise = _sines_in(fading[:, None] * np.exp(1j * np.outer(phase, orders)), values)
    is_clear = abs(amounts[0]) > 100 * noise
    amounts *= (np.abs(amounts) > 4 * noise) | (orders == 1) | ((orders == 3) & is_clear)
    wave = (np.exp(1j * np.outer(np.linspace(0, 2 * np.pi, 361), orders)) @ amounts).real
    return np.ptp(wave) / 2, noise


def _half_stretch(times: Array, period: float) -> float:
    """Half (s) of a whole number of periods, with enough samples in them."""
    return np.ceil(max(12 / len(times), 1 / 1000) * np.ptp(times) / period) * period / 2


def _without_spikes(values: Array) -> Array:
    """Enough for finding the frequency: values far outside the usual range are drawn in."""
    low, high = np.percentile(values, (2, 98))
    return np.clip(values, 2 * low - high, 2 * high - low) if low < high else values


def _sines(times: Array, values: Array, period: float, rate: float) -> tuple[Array, ...]:
    """For stretches that overlap by half: the middle, the complex amplitude, and its noise.

    Last comes the amplitude that noise like the misses would have at this period, by chance.
    """
    span, half = times[-1] - times[0], _half_stretch(times, period)
    middles = np.linspace(times[0] + half, times[-1] - half, max(0, round(span / half) - 1))
    found = []
    for middle in middles:
        first, last = np.searchsorted(times, (middle - half, middle + half))
        t = times[first:last]
        if (
            len(t) > 5
            and np.diff(t, prepend=middle - half, append=middle + half).max() < 0.7 * half
        ):  # or there is a gap in the data
            fading = np.clip(rate * (t - middle), -5, 5)
            wave = np.exp(2j * np.pi * (t - times[0]) / period - fading)
            amounts, noise = _sines_in(wave[:, None], values[first:last])
            misses = values[first:last] - (amounts[0] * wave).real
            colour = _excess(misses - misses.mean(), 2 * np.pi * np.ptp(t) / len(t) / period)
            found.append((middle, amounts[0], noise, noise * colour**0.5))
    middles, waves, noises, chances = np.array(found).reshape(-1, 4).T
    return (
        middles.real,
        waves,
        noises.real,
        chances.real * (1 - _repeats(times, values, period)) ** 0.5,
    )


def _repeats(times: Array, values: Array, period: float) -> float:
    """From 0 to 1: how alike its steps are to those a period later. Such misses are no noise."""
    early = times[times <= times[-1] - period]
    now, later = np.diff(values[: len(early)]), np.diff(np.interp(early + period, times, values))
    return float(
        np.clip(now @ later / (np.linalg.norm(now) * np.linalg.norm(later) + 1e-300), 0, 1)
    )


def _excess(noise: Array, turn: float) -> float:
    """Its power at `turn` radians a sample, over that of white noise. A rattle or a drift has more.

    It is taken as autoregressive, of first order.
    """
    alike = max(0, noise[1:] @ noise[:-1] / (noise @ noise + 1e-300))
    return max(1, (1 - alike**2) / (1 - 2 * alike * np.cos(turn) + alike**2))


def _sines_in(waves: Array, values: Array) -> tuple[Array, float]:
    """The amount of each column of `waves` in `values`, and its noise. Spikes are left out."""
    basis = np.column_stack([waves.real, -waves.imag, np.ones(len(waves))])
    kept = np.ones(len(waves), bool)
    for _ in range(3):
        amounts = np.linalg.lstsq(basis[kept], values[kept], rcond=None)[0]
        misses = np.abs(values - basis @ amounts)
        used, kept = kept, misses <= 6 * np.median(misses)
    variance = np.sum(misses[used] ** 2) / max(1, used.sum() - len(amounts))
    cosines, sines = amounts[:-1].reshape(2, -1)
    return cosines + 1j * sines, np.sqrt(2 * variance / used.sum())


def _longest_stretch(sizes: Array, noises: Array, chances: Array) -> Array:
    """The indices of the strongest unbroken stretch of swings that stand clear of the noise."""
    if not len(sizes):
        return np.zeros(0, int)
    clear = np.flatnonzero((sizes > 3 * noises) & (sizes > 0.02 * sizes.max()))
    stretches = np.split(clear, np.flatnonzero(np.diff(clear) > 3) + 1)
    best = max(stretches, key=lambda stretch: np.sum(sizes[stretch] ** 2))
    whole = slice(best[0], best[-1] + 1) if len(best) else slice(None)  # with its rough parts
    by_chance = np.sum(sizes[best] ** 2) < 200 * np.mean(chances[whole] ** 2)
    return best[:0] if by_chance else best


STEADY = 0.015  # of their size: swings that change by less have settled
NOT_EXPONENTIAL = 0.04  # of the largest swing. Linear drag strays by 0.025, from a start at 150°.


class Oscillation:
    """Raises ValueError if the values have no steady period.

    `turn` is a whole turn, if they are angles. `model` is the one that was recorded, if any.
    """

    def __init__(
        self, name: str, times: Array, values: Array, turn: float | None, model: Model | None
    ) -> None:
        if len(values) < 5 or np.ptp(values) <= 1e-9 * np.abs(values).max():  # only round-off
            raise no_oscillation(name)
        whole = unwrapped(times, values, turn)
        back = min((np.maximum.accumulate(way) - way).max() for way in (whole, -whole))
        self.goes_round = bool(turn and back <= 1.02 * turn < np.ptp(whole))
        values = np.sin(2 * np.pi * whole / turn) if turn and self.goes_round else whole
        first = 0 if model else release(times, values)
        self.name, self.times, self.values = name, times[first:], values[first:]
        self.is_simulated, self.is_driven = bool(model), is_driven(model)
        self.start, self.end = self.times[0], self.times[-1]

    def period(self) -> float:
        """Of the settled motion, if it takes a while to settle."""
        if self._settles_late():
            return float(self._swings(2 / 3).period)
        return float(self.swings.period)

    def amplitude(self) -> float:
        """Where it settles, if it does; otherwise at the start."""
        self._require_swing()
        if self._settles_late():
            return self._settled()
        found, (first, rate) = self.swings, self._envelope()
        slack = 0.03 * found.sizes.max() + 6 * found.noise
        early = np.ptp(self.values[self.times <= self.start + found.period]) / 2
        sizes = running_median(found.sizes, 5) if found.noise else found.sizes
        rises = (sizes - np.minimum.accumulate(sizes)).max() > slack
        if (rises and self._misfit() > 0.02) or -rate * (self.end - self.start) * first > slack:
            raise self._unsettled()
        if rate < 0 and early < 0.8 * first:
            raise self._unsettled()
        few = slice(max(3, len(found.sizes) // 8))
        return first if self._misfit() < 0.02 else self._envelope(few)[0]

    def decay_rate(self) -> float:
        self._require_swing()
        if self.is_driven or self._settles_late():
            raise ValueError(
                f"{self.name} is kept swinging, so it has no rate of decay. Take away the drive, "
                "or take a part of the run with between(start, end)."
            )
        if self._misfit() > NOT_EXPONENTIAL:
            notices.say(
                tr(
                    "The swings of {name} do not decay exponentially, so this rate is only a "
                    "mean. Take a part of the run with between(start, end).",
                    name=self.name,
                )
            )
        return self._envelope()[1]

    def _require_swing(self) -> None:
        if self.goes_round:
            raise ValueError(
                f"{self.name} goes over the top, and so does not swing to and fro. Start with less "
                "speed, or take a later part of the run with between(start, end)."
            )

    def _unsettled(self) -> ValueError:
        sizes = self.swings.sizes
        return ValueError(
            f"the swings of {self.name} change between {sizes.min():.3g} and {sizes.max():.3g}, "
            "and have not settled. Record for longer or with more damping, or take a part of the "
            "run with between(start, end)."
        )

    def _settles_late(self) -> bool:
        """Does it end steady, after another start? A driven motion must, or it is refused."""
        if not self.is_driven:
            return self._misfit() > 0.02 and bool(self._settled())
        if self._settled():
            return True
        if np.ptp(self.swings.sizes) > STEADY * self.swings.sizes.mean():
            raise self._unsettled()
        return False

    @functools.cached_property
    def swings(self) -> Swings:
        return self._swings(0)

    def _swings(self, share: float) -> Swings:
        """Those after this share of the run."""
        late = self.times >= self.start + share * (self.end - self.start)
        times, values, has_gaps = self.times[late], self.values[late], gaps(self.times).any()
        if len(times) < 5:
            raise no_oscillation(self.name)
        if has_gaps or is_rough(values):
            try:
                return by_short_fits(self.name, times, values)
            except ValueError:
                if has_gaps or not self.is_simulated:  # what looks like noise may then be real
                    raise
        return at_turning_points(self.name, times, values)

    def _envelope(self, part: slice = slice(None)) -> tuple[float, float]:
        """The starting amplitude and the rate of the exponential that fits these swings."""
        times, sizes, weights = (column[part] for column in self.swings[:3])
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

    def _settled(self) -> float:
        """The size of the last swings, if the last third of the run is steady; or else 0."""
        try:
            late = self._swings(2 / 3)
        except ValueError:
            return 0
        size = late.sizes[len(late.sizes) // 2 :].mean()
        is_steady = len(late.sizes) >= 3 and np.ptp(late.sizes) < STEADY * size + 6 * late.noise
        return float(size) if is_steady and size > 20 * late.noise else 0
