"""Judge a fit: how uncertain each value is, and what the user must be told."""

import math
from typing import Any

import numpy as np

from ...core.checks import Array
from ...core.language import mark, tr
from ...core.params import describe
from .problem import Problem, Unknown
from .targets import Target

TANGLED = 1e-4  # a mix of parameters with less effect than this, beside each alone, has none
FLAT = 30  # times the uncertainty that a value would have if all the others were known
IDLE = 1e-5  # of the data's spread: a parameter whose whole range does less has no effect
EXACT = 1e-4  # of the data's spread: smaller residuals are the solver's own
LEFT_OUT = mark(
    "Left out {some} of the {all} samples of {column}, because they are far from the rest. "
    "vn.plot(result) marks them with crosses."
)
WRONG = mark(
    "The model looks wrong for {column}: the residuals are {share:.0%} of the data's spread. Do "
    "not use these values. Do the data start after the release? Does vary hold all that is "
    "unknown, such as the friction?"
)
PATTERN = mark(
    "The residuals of {column} have a pattern, so the model misses something. They are "
    "{percent:.2g}% of the data's spread. Look at vn.plot(result)."
)
ALIKE = mark(
    "{names} cannot be told apart by these data: a change in one makes up for a change in another."
    " Measure one, give it to the model, and leave it out of vary."
)
DISAGREE = mark(
    "The data do not agree with {setting} at their first time, so the fit has found that too."
)
ON_A_BOUND = mark(
    "The fit ended on a bound, at {setting}. The data may ask for a value beyond it, so its "
    "uncertainty is only rough."
)


def widening(residuals: Array) -> float:
    """What a pattern in the residuals multiplies the uncertainties by; 1 if they are noise."""
    if not (total := np.sum(residuals**2)) > 0:
        return 1.0
    likeness = np.sum(residuals[1:] * residuals[:-1]) / total  # of each to the next
    peak = np.max(np.abs(np.fft.rfft(residuals)) ** 2) / total  # Fisher's test
    if likeness < 3.5 / np.sqrt(len(residuals)) and peak < np.log(2000 * len(residuals)):
        return 1.0
    # Neighbours that are alike count as fewer samples.
    return math.sqrt(max((1 + likeness) / (1 - likeness), peak / 2))


class Spread:
    """The uncertainties that follow from the slopes at one place. Each result is by Unknown."""

    def __init__(self, problem: Problem, values: Array) -> None:
        self.problem, self.values = problem, problem.everything(values)
        jacobian, keys = problem.jacobian(values), list(self.values)
        sizes = dict(zip(problem.names, problem.sizes(values)))
        signal = problem.signal() * math.sqrt(len(jacobian))
        effects = np.linalg.norm(jacobian, axis=0)
        idle = effects <= [IDLE * signal / sizes.get(str(key), math.inf) for key in keys]
        self._effects = np.where(idle, np.inf, effects)
        self._shapes = jacobian / self._effects
        _, strengths, mixes = np.linalg.svd(self._shapes, full_matrices=False)
        seen, residuals = strengths > TANGLED, problem.weighed(values, problem.span)
        self.variance = max(
            np.sum(residuals**2) / max(1, len(residuals) - seen.sum()),
            (1e-8 * problem.signal()) ** 2,
        )
        inflation = np.linalg.norm(mixes[seen] / strengths[seen, None], axis=0)
        lost = (np.linalg.norm(mixes[~seen], axis=0) > 0.01) & ~idle
        self.flat_ways = int(np.sum(~seen) - idle.sum())
        least = math.sqrt(self.variance) * inflation / self._effects
        self.idle, self.lost = ({k for k, is_so in zip(keys, a) if is_so} for a in (idle, lost))
        self.least = dict(zip(keys, least))  # as if what cannot be told apart were known
        self.errors = dict(zip(keys, np.where(idle | lost, np.inf, least)))
        flatness = np.linalg.norm(mixes / strengths.clip(1e-9)[:, None], axis=0) * ~idle
        self.flatness = dict(zip(keys, flatness))

    def response(self, change: Array) -> dict[Unknown, float]:
        """How far each value moves if the data change so."""
        shifts = np.linalg.lstsq(self._shapes, change, rcond=TANGLED)[0] / self._effects
        return dict(zip(self.values, shifts))

    def flattest(self) -> str | None:
        """The parameter that the others can best make up for, if they nearly can."""
        names = [name for name in self.problem.names if self.flatness.get(name, 0) > FLAT]
        return max(names, key=lambda name: self.flatness[name], default=None)


class Verdict:
    """`errors` has one standard deviation for each free unknown, or infinity. `search` has run."""

    def __init__(self, search: Any, names: dict[Unknown, str]) -> None:
        self.problem, self.names, self.notes = search.problem, names, list[str]()
        found = self.problem.compare(search.best, self.problem.span)
        pairs = zip(self.problem.targets, found)
        wider = max(self._judge(target, each.residuals[target.kept]) for target, each in pairs)
        self.spread = spread = Spread(self.problem, search.best)
        # A valley can look quite flat at one place, as at a swing of 0°, and still have ends.
        has_ends = spread.flat_ways == 1 and any(abs(worse) > 0.05 for _, worse in search.rivals)
        self.errors = {}
        for key, value in spread.values.items():
            bends = [abs(each[key] - value) / max(chi, 0.1) ** 0.5 for each, chi in search.rivals]
            error = spread.least[key] if has_ends and key in spread.lost else spread.errors[key]
            error = max([error, *bends])
            error = math.hypot(error, search.solver_errors.get(key, 0))
            self.errors[key] = wider * error if wider < math.inf else math.inf
        if wider < math.inf:
            self._look_at_tangles()
            self._look_at_start()
        self._look_at_bounds(search.best)

    def _judge(self, target: Target, residuals: Array) -> float:
        """Say if the residuals are more than noise. Returns by how much that widens the errors."""
        if count := np.sum(~target.kept):
            self.notes.append(tr(LEFT_OUT, some=count, all=len(target.kept), column=target.column))
        share = np.sqrt(np.mean(residuals**2)) / target.spread
        wider = widening(residuals) if share > EXACT else 1
        pattern = max(np.sum(residuals[k:] * residuals[:-k]) for k in range(1, 7)) / len(residuals)
        if share > 0.8 or (wider > 1 and pattern > (0.3 * target.spread) ** 2):  # noise apart
            self.notes.append(tr(WRONG, column=target.column, share=share))
            return math.inf
        if wider > 1:
            self.notes.append(tr(PATTERN, column=target.column, percent=100 * share))
        return wider

    def _look_at_tangles(self) -> None:
        spread, asked = self.spread, self.problem.asked
        if idle := [key for key in asked if key in spread.idle]:
            self.notes.append(tr("These data say nothing about {names}.", names=self._listed(idle)))
        flat = (key for key in spread.values if spread.flatness[key] > FLAT)
        tangled = [key for key in flat if self.errors[key] > abs(spread.values[key]) / 4]
        if len(tangled) > 1 and set(tangled) & set(asked):
            self.notes.append(tr(ALIKE, names=self._listed(tangled)))

    def _look_at_start(self) -> None:
        problem = self.problem
        for spec, given in zip(problem.specs, problem.given):
            if spec.name in problem.free.intersection(problem.assumed) and given != spec.default:
                self.notes.append(tr(DISAGREE, setting=describe(spec.title, given, spec.unit)))

    def _look_at_bounds(self, best: Array) -> None:
        problem = self.problem
        for spec, value, size in zip(problem.specs, best, problem.sizes(best)):
            error = self.errors.get(spec.name, math.inf)
            near = max(1e-7 * size, error / 50 if error < size else 0)
            self.notes += [
                tr(ON_A_BOUND, setting=describe(spec.title, bound, spec.unit))
                for bound in spec.valid
                if abs(value - bound) <= near and spec.name in problem.asked
            ]

    def _listed(self, keys: list[Unknown]) -> str:
        *others, last = (self.names[key] for key in keys)
        return tr("{some} and {last}", some=", ".join(others), last=last) if others else last
