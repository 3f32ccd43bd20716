"""Find the best values, without being caught by the false minima of a long swinging record.

A wrong period still follows the first swing or two. So the search starts on those, from several
places, and then takes in three times as much of the data at each stage. It uses a rough time step
until the end.
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import least_squares
from scipy.stats import f as fisher

from ...core import notices
from ...core.checks import Array
from .. import signals
from ..protocols import converges
from .problem import DELAY, Problem, Unknown
from .protocols import HasEquivalentValues
from .targets import Target
from .verdict import EXACT, Spread, widening

FIRST_PERIODS, GROWTH = 1.5, 3
PROBES, STARTS, ROUTES = 12, 8, 3  # guesses for each parameter; those refined; those followed up
CLOSE, POOR = 0.1, 0.3  # residuals, as a share of the data's spread
CHANCE = 0.001  # of doubting an assumption that is true


class Search:
    """`best` always holds the best values so far, in case it is interrupted."""

    def __init__(self, problem: Problem, bar: Any) -> None:
        self.problem, self.bar, self.ends = problem, bar, _stages(problem)
        self.best, self.has_settled = problem.given, False
        self.rivals: list[tuple[dict[Unknown, float], float]] = []  # see `_probe`
        self.solver_errors: dict[Unknown, float] = {}

    def run(self) -> None:
        self._explore_with_and_without_scenery()
        self._weigh_samples()
        self._require_units()
        self._restore_assumptions()
        self._weigh_samples()
        self._probe()
        self._polish()
        if not converges(self.problem.origin):
            self._halve_time_step()

    # Finding the valley

    def _explore(self) -> None:
        least = math.inf
        self.problem.hold_spares()
        for values in self._openings(self.ends[0]):
            self.best = values if least == math.inf else self.best
            for end in self.ends[1:]:
                values = self._refine(values, end)
            if (misfit := self._misfit(values)) < least:
                self.best, least = values, misfit
            if least <= POOR:
                break
        self.problem.smooth_at(self.best)
        self.best = self._settle(self.best)
        if self.problem.is_brief:  # a wait at the start has no slope until it holds a sample
            waiting = np.append(self.best[:-1], -0.15 * self.problem.span)
            self.best = min(self.best, self._settle(waiting), key=self._misfit)
        model, found = self.problem.origin, dict(zip(self.problem.names, self.best))
        plainest = model._plainest(found) if isinstance(model, HasEquivalentValues) else {}
        if plainest.keys() <= self.problem.free:
            self.best = np.array([*(found | plainest).values()])
        if self.problem.period == math.inf:
            self._find_collision()

    def _openings(self, end: float) -> Iterator[Array]:
        """Different sets of values that suit the start of the data, the most hopeful first."""
        found: list[tuple[float, Array]] = []
        own = _first_guess(self.problem)
        for guess in itertools.chain(itertools.islice(self._tuned(own), ROUTES), [own]):
            values = self._refine(guess, end)
            # The fine model judges: at a rough step, a far faster motion can look like this one.
            found.append((self._misfit(values, end, is_fine=True), values))
            if found[-1][0] < (CLOSE if guess is own else POOR):
                yield found.pop()[1]
        guesses = sorted(_guesses(self.problem, own), key=lambda x: self._misfit(x, end))
        for guess in guesses[:STARTS]:
            values = self._refine(guess, end)
            misfit = self._misfit(values, end, is_fine=True)
            if not any(np.isclose(misfit, other, rtol=0.01) for other, _ in found):
                found.append((misfit, values))
        yield from (values for _, values in sorted(found, key=lambda pair: pair[0])[:ROUTES])

    def _tuned(self, own: Array) -> Iterator[Array]:
        """Values that swing at the data's period: `own`, with one doubled or halved many times."""
        problem = self.problem
        if problem.period == math.inf:
            return
        if self._share_in_tune(own) > 0.6:
            yield own.copy()
        names = [name for name in problem.asked if name not in problem.starts]
        ways = [(i, f) for i, n in enumerate(problem.names) if n in names for f in (2.0, 0.5)]
        for times in range(1, 25):
            for i, factor in ways[:]:
                guess = own.copy()
                guess[i] *= factor**times
                share = self._share_in_tune(guess) if guess[i] else math.nan
                if share > 0.6:
                    yield guess
                elif math.isnan(share):
                    ways.remove((i, factor))

    def _share_in_tune(self, values: Array) -> float:
        """How much of the model's first motion has the data's period. NaN if it hardly runs."""
        problem = self.problem
        target = min(problem.targets, key=lambda target: target.period)
        try:
            with notices.collected():
                run = problem.run(values, FIRST_PERIODS * target.period, False)
                motion = problem.curve(run, target)
        except Exception:
            return math.nan
        if not motion.var() or ("substeps" in run.names and run["substeps"].max() > 500):
            return math.nan
        turn = 2 * np.pi * run.time / target.period
        basis = np.column_stack([np.cos(turn), np.sin(turn), np.ones(len(turn))])
        return 1 - np.linalg.lstsq(basis, motion, rcond=None)[1].sum() / len(turn) / motion.var()

    def _explore_with_and_without_scenery(self) -> None:
        """It stays only if the data show it, as a bouncing ball shows a floor."""
        problem, everything = self.problem, set(self.problem.free)
        problem.changes = problem.without_scenery
        self._explore()
        residuals, state = self._residuals(self.best), (problem.changes, problem.free, self.best)
        most = EXACT if widening(residuals) > 1 else CLOSE
        if problem.changes and self._misfit(self.best) > most:
            problem.changes, problem.free = {}, everything
            self._explore()
            if not self._is_worse(residuals, self._residuals(self.best), 1):
                problem.changes, problem.free, self.best = state

    def _find_collision(self) -> None:
        """Its moment has no slope in a velocity, or while the model misses it. So scan for it."""
        problem, targets, free = self.problem, self.problem.targets, set(self.problem.free)
        jump, near = problem.jump, problem.span / 20
        spare = {*problem.starts} & {*problem.names} - {*problem.asked, *problem.unseen}
        idle = spare & Spread(problem, self.best).idle | spare - free
        names = sorted(idle - {*problem.assumed} or idle)
        names = names or [DELAY] * (DELAY in problem.names and jump < math.inf)
        if not names or (widening(before := self._residuals(self.best)) == 1 and jump == math.inf):
            return
        # An offset could stand in for a velocity, and a delay for the start that is scanned.
        offsets = {key for key in free if type(key) is tuple and key not in problem.asked}
        problem.free = free - {DELAY, *names} - (offsets if jump < math.inf else set())
        values = self._refine(problem.given, min(0.8 * jump, problem.span / 5))
        apart = [t._replace(kept=t.kept & (abs(t.times - jump) > near)) for t in targets]
        later = problem.free | ({*names} if jump == math.inf else set())
        # The start stays at first, and later the samples near a jump must not hold it still.
        for moment, unknowns in ((jump, later - {*problem.starts}), (math.inf, later)):
            values = self._scanned(names, values, moment)
            problem.free, problem.targets = unknowns, apart
            values, problem.targets = self._settle(values), targets
        values = self._scanned(names, values, math.inf)
        if jump < math.inf and not self._is_worse(self._residuals(values), before, len(free)):
            self.best, problem.scanned = values, {n: values[problem.names.index(n)] for n in names}
        elif self._is_worse(before, self._residuals(values), 1):
            self.best = values
        else:
            problem.free = free
            return
        # A start that did nothing may now shape the collision, and so make up for other values.
        problem.free |= idle
        problem.free -= idle & Spread(problem, self.best).idle

    def _scanned(self, names: list[str], values: Array, jump: float) -> Array:
        """Try many values of each, ever more finely, to fit best or to `jump` at that time (s)."""
        problem = self.problem

        def miss(row: Array) -> tuple[float, float]:
            found = problem.compare(row, problem.span) if self._misfit(row) < math.inf else []
            own = (signals.jump(t.times, c.predicted) for t, c in zip(problem.targets, found))
            late = min(own, default=math.inf) - jump if jump < math.inf else 0
            return abs(late), self._misfit(row)

        for i in map(problem.names.index, names):
            low, high, size = problem.low[i], problem.high[i], problem.sizes(problem.given)[i]
            trials = size * (np.geomspace(1e-3, 10, 24) if low > 0 else np.linspace(-1, 1, 25))
            for _ in range(4):
                rows = [np.r_[values[:i], each, values[i + 1 :]] for each in trials.clip(low, high)]
                k = (misses := [*map(miss, rows)]).index(min(misses))
                trials = np.interp(np.linspace(k - 1, k + 1, 7), range(len(trials)), trials)
            values = min(values, rows[k], key=miss)
        return values

    # Settling in it

    def _weigh_samples(self) -> None:
        """Leave out dropouts. A quiet column counts for more than a noisy one."""
        problem = self.problem
        for _ in range(3):
            old, noises = problem.targets, np.array(problem.noises)
            pairs = list(zip(old, problem.compare(self.best, problem.span)))
            problem.targets = [t._replace(kept=~_outliers(t, c.residuals)) for t, c in pairs]
            if len(pairs) > 1:
                problem.noises = [
                    max(np.sqrt(np.mean(c.residuals[t.kept] ** 2)), 1e-6 * t.spread)
                    for t, (_, c) in zip(problem.targets, pairs)
                ]
            same = all(np.array_equal(a.kept, b.kept) for a, b in zip(old, problem.targets))
            if same and np.allclose(noises / problem.noises, noises[0] / problem.noises[0], 0.01):
                break
            self.best = self._settle(self.best)

    def _require_units(self) -> None:
        """Would the values that were asked for change, if a column had another unit?"""
        problem = self.problem
        for i, target in enumerate(problem.targets):
            if target.is_unit_assumed:
                spread, found = Spread(problem, self.best), problem.compare(self.best, problem.span)
                for name, shift in spread.response(problem.column(found, "scale", i)).items():
                    most = 1e-3 * abs(spread.values[name]) + spread.least[name]
                    if name in problem.asked and isinstance(name, str) and abs(shift) > most:
                        raise target.no_unit(str(name))

    def _restore_assumptions(self) -> None:
        """Put the start and the offsets back as the user gave them, where the data allow it."""
        problem, loose = self.problem, self._residuals(self.best)
        early, held = self._misfit(self.best, self.ends[0]), list[Unknown]()
        assumed = [key for key in problem.assumed if key in problem.free]
        for keys in (assumed, *([key] for key in assumed if len(assumed) > 1)):
            if not problem.free & set(keys):
                continue
            problem.free -= set(keys)
            given = [name in keys for name in problem.names]
            values = self._follow(np.where(given, problem.given, self.best), 1.5 * early + 0.02)
            if values is None or self._is_worse(self._residuals(values), loose, len(held + keys)):
                problem.free |= set(keys)
            else:
                self.best, held = values, held + keys

    def _is_worse(self, residuals: Array, others: Array, freedoms: int) -> bool:
        """By more than chance allows, when the others had so many more free values? An F-test."""
        spare = max(1, len(others) - len(self.problem.free) - freedoms)
        least = (10 * EXACT * self.problem.signal()) ** 2
        variance = max(np.sum(others**2) * widening(others) ** 2 / spare, least)
        most = freedoms * fisher.isf(CHANCE, freedoms, spare) * variance
        return not np.sum(residuals**2) - np.sum(others**2) <= most

    def _probe(self) -> None:
        """Walk each way along a flat valley, whose bends the slopes at one place cannot show.

        `rivals` gets the values at each end, and how much worse they fit, as χ².
        """
        problem, spread = self.problem, Spread(self.problem, self.best)
        # A walk would move a collision, and seem to fit worse only because no scan follows it.
        if problem.scanned or not (name := spread.flattest()):
            return
        i, least = problem.names.index(name), np.sum(self._residuals(self.best) ** 2)
        step = min(3 * spread.errors[name], problem.sizes(self.best)[i] / 8)
        for change in (step, -step):
            guess = self.best.copy()
            guess[i] = np.clip(guess[i] + change, problem.low[i], problem.high[i])
            problem.free.remove(name)
            values = self._follow(guess)
            problem.free.add(name)
            if values is not None:
                worse = (np.sum(self._residuals(values) ** 2) - least) / spread.variance
                self.rivals.append((problem.everything(values), float(worse)))

    def _polish(self) -> None:
        """Go from the rough model's best values to the fine one's, with few runs of the fine."""
        problem, rough = self.problem, self.problem.everything(self.best)
        for _ in range(4 if problem.rough is not problem.fine else 0):
            problem.correct_at(self.best)
            before = np.mean(self._residuals(self.best) ** 2)
            self.best = self._settle(self.best)
            residuals = self._residuals(self.best)
            if before <= (1 + 1 / len(residuals)) * np.mean(residuals**2) + 1e-12:  # one sigma
                break
        else:
            problem.rough, problem.defects = problem.fine, []
            self.best = self._settle(self.best)
        fine, coarse = (s["dt"] / s.get("steps", 1) for s in (problem.fine, problem.rough))
        shifts = {key: value - rough[key] for key, value in problem.everything(self.best).items()}
        self.rivals = [({k: r[k] + shifts[k] for k in shifts}, z) for r, z in self.rivals]
        if fine < coarse:  # the solver's error goes as the square of its time step
            self.solver_errors = {key: shifts[key] * (fine / coarse) ** 2 for key in shifts}

    def _halve_time_step(self) -> None:
        """See how far the model's own integration moves each value. It may be of first order."""
        problem, settled = self.problem, self.has_settled
        before, misfit = problem.everything(self.best), self._misfit(self.best)
        problem.rough = {"dt": max(1e-6, problem.fine["dt"] / 2)}
        try:
            values = self._follow(self.best)
            # If that fits far worse, then the time step is a part of this model's physics.
            if values is not None and self._misfit(values) < 2 * misfit + 0.01:
                after = problem.everything(values)
                self.solver_errors = {key: 2 * (after[key] - before[key]) for key in before}
        finally:
            problem.rough, self.has_settled = problem.fine, settled

    # Least squares

    def _residuals(self, values: Array, end: float | None = None, is_fine: bool = False) -> Array:
        end = self.problem.span if end is None else end
        self.bar.set_postfix_str(f"{end:.3g} / {self.problem.span:.3g} s", refresh=False)
        self.bar.update()
        return self.problem.weighed(values, end, is_fine=is_fine)

    def _misfit(self, values: Array, end: float | None = None, is_fine: bool = False) -> float:
        """The root mean square of the residuals, as a share of the data's spread."""
        size = np.sqrt(np.mean(self._residuals(values, end, is_fine) ** 2)) / self.problem.signal()
        return float(np.nan_to_num(size, nan=np.inf))

    def _follow(self, values: Array, limit: float = math.inf) -> Array | None:
        """From near the best values to the bottom. None if the first stage misses by `limit`."""
        for end in self.ends * (self._misfit(values) > self._misfit(self.best) + CLOSE / 2):
            values = self._refine(values, end)
            if end == self.ends[0] < self.ends[-1] and self._misfit(values, end) >= limit:
                return None
        values = self._settle(values)
        return values if np.isfinite(self._misfit(values)) else None

    def _settle(self, start: Array) -> Array:
        return self._refine(start, self.problem.span, is_last=True)

    def _refine(self, start: Array, end: float, is_last: bool = False) -> Array:
        """Least squares from `start`, on the data up to `end`."""
        problem, moving = self.problem, self.problem.moving()
        sizes, first = problem.sizes(start)[moving], self._residuals(start, end)
        if not np.isfinite(first).all() or not moving:
            return start
        # A weak pull towards the start holds still what this stretch of the data cannot tell.
        pull, tolerance, tries = 0.03, 1e-2, 20
        if is_last:  # so weak that a whole size counts as a tenth of a sigma
            pull = 0.1 * min(self._misfit(start), CLOSE) / math.sqrt(len(first)) + 1e-9
            tolerance, tries = 0.005 / len(first), 50

        def values(scaled: Array) -> Array:  # all start at 1, which sets SciPy's first step
            moved = start.copy()
            moved[moving] += (scaled - 1) * sizes
            return np.clip(moved, problem.low, problem.high)

        def residuals(values: Array) -> Array:
            return self._residuals(values, end) / (problem.signal() * math.sqrt(len(first)))

        def jacobian(scaled: Array) -> Array:
            slopes = problem.slopes(residuals, values(scaled))
            return np.vstack([slopes * sizes, pull * np.eye(len(moving))])

        found = least_squares(
            lambda scaled: np.concatenate([residuals(values(scaled)), pull * (scaled - 1)]),
            np.ones(len(moving)),
            jacobian,
            bounds=[1 + (limit - start)[moving] / sizes for limit in (problem.low, problem.high)],
            ftol=tolerance,
            gtol=1e-14,
            max_nfev=tries,
        )
        self.has_settled = found.status > 0
        return values(found.x)


def _outliers(target: Target, residuals: Array) -> Array:
    """Misses that are far beyond the noise, and that are lone or come from a stuck sensor."""
    if len(residuals) < 12:
        return np.zeros(len(residuals), bool)
    sigmas = 1.48 * (5 + 50 / len(residuals))  # times a median. Few samples tell the noise poorly.
    least = max(sigmas * np.median(np.abs(residuals)), 0.02 * target.spread)
    apart = np.abs(residuals - signals.running_median(residuals, 11))
    is_lone = apart > np.maximum(least, sigmas * signals.running_median(apart, 31))
    same = np.diff(target.values) == 0
    return (np.abs(residuals) > least) & (is_lone | np.append(same, False) | np.append(False, same))


def _stages(problem: Problem) -> list[float]:
    """How much of the data (s) each stage sees."""
    first, fewest = 0.0, 5 * len(problem.free)
    for target in problem.targets:
        times = np.unique(target.times)
        if len(times) <= fewest or problem.is_brief:
            return [problem.span]
        length = FIRST_PERIODS * problem.period if problem.period < math.inf else problem.span / 9
        first = max(first, times[fewest], times[0] + length)
    ends = [first]
    while ends[-1] * GROWTH**0.5 < problem.span:
        ends.append(ends[-1] * GROWTH)
    return [*ends[:-1], problem.span]


def _first_guess(problem: Problem) -> Array:
    """The model's own values. But a start that is also measured begins as the data do."""
    guess = problem.given.copy()
    for i, target in enumerate(problem.targets):
        if target.name in problem.names and target.factor and ("scale", i) not in problem.free:
            values = target.values[target.kept]
            middle = np.median(values) if target.period < math.inf else 0
            if middle or ("offset", i) not in problem.asked:
                guess[problem.names.index(target.name)] = (values[0] - middle) / target.factor
    return np.clip(guess, problem.low, problem.high)


def _guesses(problem: Problem, own: Array) -> Array:
    """Spread over the sliders and somewhat beyond (a Latin hypercube), the same every time."""
    random, count, columns = np.random.default_rng(0), PROBES * len(problem.names), []
    for spec, value in zip(problem.specs, own):
        if spec.name == DELAY:
            column = np.zeros(count)
        elif spec.low is None or spec.high is None:
            column = value * np.geomspace(0.03, 30, count) if value else np.linspace(-1, 1, count)
        elif spec.low > 0:
            column = np.geomspace(spec.low / 4, spec.high * 4, count)
        else:  # half of them keep the value, which is often a zero that is nearly right
            column = np.linspace(spec.low, spec.high, count)
            column[1::2] = value
        column = random.permutation(column)
        columns.append(column if spec.name in problem.free else np.full(count, value))
    return np.clip(np.column_stack(columns), problem.low, problem.high)
