"""Find the best values, without being caught by the false minima of a long swinging record.

A wrong period still follows the first swing or two. So the search starts on those, from several
places, and then takes in three times as much of the data at each stage.
"""

import functools
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from ...core.checks import Array
from ..spectra import main_period, samples
from .problem import Problem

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
