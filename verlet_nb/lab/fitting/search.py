"""Find the best values, without being caught by the false minima of a long swinging record.

A wrong period still follows the first swing or two. So the search starts on those, from several
places, and then takes in three times as much of the data at each stage.
"""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import least_squares

from ...core import notices, start
from ...core.checks import Array
from ...core.model import Model
from ..oscillation import main_period, samples
from ..record import record_in_place
from ..rows import points_named
from ..run import Run
from .targets import Target

STEP = 1e-6  # of a finite difference, as a share of the parameter's size


class Comparison(NamedTuple):
    """For one target: data = scale × predicted + offset + misses, in the data's unit."""

    predicted: Array
    scale: float
    offset: float
    misses: Array


class Problem:
    """`values` is always an array, in the order of `names`. `end` (s) leaves out later data."""

    def __init__(
        self, model: Model, names: list[str], targets: list[Target], calibrated: tuple[str, ...]
    ) -> None:
        self.names, self.targets, self.calibrated = names, targets, calibrated
        self.specs = [model.parameters[name] for name in names]
        self.given = np.array([getattr(model, name) for name in names], float)
        self.low, self.high = np.array([spec.valid for spec in self.specs], float).T
        spans = [0 if s.low is None or s.high is None else s.high - s.low for s in self.specs]
        self.sizes = np.array([span or abs(x) or 1 for span, x in zip(spans, self.given)], float)
        self.span = max(target.times[-1] for target in targets)
        self.noises = [target.spread for target in targets]  # until the misses say more
        self._recent: dict[tuple[float, ...], list[Comparison]] = {}  # each is asked for again
        self._origin = model.copy()
        self._origin.reset()
        self._points = points_named(model, [target.name for target in targets])

    def model_at(self, values: Array) -> Model:
        return start.trial(self._origin, dict(zip(self.names, values.tolist())))

    def run(self, values: Array, end: float) -> Run:
        model = self.model_at(values)
        seconds = max(3, math.ceil(end / model.dt - 1e-6)) * model.dt
        return record_in_place(model, seconds, False, 1, points=self._points)

    def compare(self, values: Array, end: float) -> list[Comparison]:
        if (key := (end, *values.tolist())) not in self._recent:
            self._recent[key] = self._compared(self.run(values, end), end)
            if len(self._recent) > 2 * len(values) + 3:
                del self._recent[next(iter(self._recent))]
        return self._recent[key]

    def _compared(self, run: Run, end: float) -> list[Comparison]:
        found = []
        for target in self.targets:
            if not np.isfinite(run[target.name]).all():
                raise ValueError(f"the model's {target.name} is not a finite number all the time")
            count = np.searchsorted(target.times, end, "right")
            between_frames = CubicSpline(run.time, run[target.name] * (target.factor or 1))
            found.append(
                self._calibrate(between_frames(target.times[:count]), target.values[:count])
            )
        return found

    def _calibrate(self, predicted: Array, measured: Array) -> Comparison:
        """The best scale and offset are those of a straight line, so they need no search."""
        scale, offset = 1.0, 0.0
        if "scale" in self.calibrated and len(predicted) and predicted.var() > 0:
            scale = np.mean((predicted - predicted.mean()) * measured) / predicted.var()
        if "offset" in self.calibrated and len(predicted):
            offset = float(np.mean(measured - scale * predicted))
        return Comparison(predicted, scale, offset, measured - scale * predicted - offset)

    def weighed(self, values: Array, end: float, part: str = "misses") -> Array:
        """A part of every Comparison, in units of its noise. NaN if the model fails there."""
        try:
            with notices.collected(), np.errstate(all="ignore"):
                found = self.compare(values, end)
        except notices.NotPutBack as notice:
            raise ValueError(f"cannot vary {', '.join(self.names)}. {notice}") from None
        except Exception:  # a search may try values that make no sense, and must go on
            return np.full(
                sum(np.searchsorted(t.times, end, "right") for t in self.targets), np.nan
            )
        return np.concatenate([getattr(c, part) / noise for c, noise in zip(found, self.noises)])

    def weigh_by_misses(self, values: Array) -> None:
        found = zip(self.targets, self.compare(values, self.span))
        self.noises = [max(np.sqrt(np.mean(c.misses**2)), 1e-6 * t.spread) for t, c in found]

    def slopes(
        self, function: Callable[[Array], Array], values: Array, central: bool = False
    ) -> Array:
        """The Jacobian of `function`, by finite differences to wherever the model will run."""
        here, columns = function(values), []
        for step in np.diag(STEP * np.maximum(np.abs(values), self.sizes / 100)):
            sides: list[Array] = []
            for change in (step, -step):
                if central or not sides:
                    slope = (function(values + change) - here) / change.sum()
                    sides += [slope] if np.isfinite(slope).all() else []
            columns.append(np.mean(sides, axis=0) if sides else np.zeros(len(here)))
        return np.column_stack(columns)


FIRST_PERIODS, GROWTH = 1.5, 3
PROBES, STARTS, ROUTES = 12, 8, 3  # guesses for each parameter; those refined; those followed up
CLOSE, POOR = 0.1, 0.3  # misses, as a share of the data's spread


class Search:
    """`best` always holds the best values so far, in case it is interrupted."""

    def __init__(self, problem: Problem, bar: Any) -> None:
        self.problem, self.bar = problem, bar
        self.best, self.has_settled = problem.given, False
        self._reach, self._least = 0.0, np.inf  # the longest stretch tried, and its smallest misfit

    def run(self) -> None:
        span, ends = self.problem.span, _stages(self.problem)
        for values in self._openings(ends[0]):
            for end in ends[1:-1]:
                values = self._refine(values, end)
            if self._misfit(values, span) > POOR:
                self._refine(values, span)
            if self._least <= POOR:
                break
        self._refine(self.best, span, is_last=True)
        if len(self.problem.targets) > 1:  # a quiet column should count for more than a noisy one
            for _ in range(2):
                self.problem.weigh_by_misses(self.best)
                self._least = np.inf
                self._refine(self.best, span, is_last=True)

    def _openings(self, end: float) -> Iterator[Array]:
        """Different sets of values that suit the start of the data, the most hopeful first."""
        own = self._refine(_first_guess(self.problem), end)
        found = [(self._misfit(own, end), own)]
        if found[0][0] < CLOSE:
            yield found.pop()[1]
        for guess in sorted(_guesses(self.problem), key=lambda x: self._misfit(x, end))[:STARTS]:
            values = self._refine(guess, end)
            misfit = self._misfit(values, end)
            if not any(np.isclose(misfit, other, rtol=0.01) for other, _ in found):
                found.append((misfit, values))
        yield from (values for _, values in sorted(found, key=lambda pair: pair[0])[:ROUTES])

    def _misfit(self, values: Array, end: float) -> float:
        return float(np.nan_to_num(np.linalg.norm(self._residuals(values, end)), nan=np.inf))

    def _residuals(self, values: Array, end: float) -> Array:
        misses = self.problem.weighed(values, end)
        misfit = np.sqrt(np.mean(misses**2))
        if np.isfinite(misfit) and (-end, misfit) < (-self._reach, self._least):
            self.best, self._reach, self._least = values, end, misfit
        self.bar.set_postfix_str(f"on {end:.3g} of {self.problem.span:.3g} s", refresh=False)
        self.bar.update()
        return misses / np.sqrt(len(misses))

    def _refine(self, start: Array, end: float, is_last: bool = False) -> Array:
        """Least squares from `start`, on the data up to `end`."""
        problem, count = self.problem, len(start)
        residuals = functools.partial(self._residuals, end=end)
        # A weak pull towards the start holds still what this stretch of the data cannot tell.
        pull, tolerance, tries = (1e-6, 1e-6, 50) if is_last else (0.03, 1e-2, 20)

        def values(scaled: Array) -> Array:  # all start at 1, which sets SciPy's first step
            return np.clip(start + (scaled - 1) * problem.sizes, problem.low, problem.high)

        def jacobian(scaled: Array) -> Array:
            slopes = problem.slopes(residuals, values(scaled))
            return np.vstack([slopes * problem.sizes, pull * np.eye(count)])

        if not np.isfinite(residuals(start)).all():
            return start
        found = least_squares(
            lambda scaled: np.concatenate([residuals(values(scaled)), pull * (scaled - 1)]),
            np.ones(count),
            jacobian,
            bounds=[1 + (limit - start) / problem.sizes for limit in (problem.low, problem.high)],
            ftol=tolerance,
            gtol=1e-14,
            max_nfev=tries,
        )
        self.has_settled = found.status > 0
        return values(found.x)


def _stages(problem: Problem) -> list[float]:
    """How much of the data (s) each stage sees."""
    first, fewest = 0.0, 5 * (len(problem.names) + len(problem.calibrated))
    for target in problem.targets:
        times, values = samples(target.times, target.values)
        if len(times) <= fewest:
            return [problem.span]
        first = max(first, times[fewest], times[0] + FIRST_PERIODS * main_period(times, values))
    ends = [first]
    while ends[-1] * GROWTH**0.5 < problem.span:
        ends.append(ends[-1] * GROWTH)
    return [*ends[:-1], problem.span]


def _first_guess(problem: Problem) -> Array:
    """The model's own values. But a parameter that is also measured starts as the data do."""
    guess = problem.given.copy()
    for target in problem.targets:
        if target.name in problem.names and target.factor and not problem.calibrated:
            guess[problem.names.index(target.name)] = target.values[0] / target.factor
    return np.clip(guess, problem.low, problem.high)


def _guesses(problem: Problem) -> Array:
    """Spread over the sliders and somewhat beyond (a Latin hypercube), the same every time."""
    random, count, columns = np.random.default_rng(0), PROBES * len(problem.names), []
    for spec, value in zip(problem.specs, _first_guess(problem)):
        if spec.low is None or spec.high is None:
            column = value * np.geomspace(0.03, 30, count) if value else np.linspace(-1, 1, count)
        elif spec.low > 0:
            column = np.geomspace(spec.low / 4, spec.high * 4, count)
        else:  # half of them keep the value, which is often a zero that is nearly right
            column = np.linspace(spec.low, spec.high, count)
            column[1::2] = value
        columns.append(random.permutation(column))
    return np.clip(np.column_stack(columns), problem.low, problem.high)
