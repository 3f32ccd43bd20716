"""Judge a fit: how uncertain each value is, and what the user must be told."""

import functools

import numpy as np
from scipy.linalg import block_diag

from ...core.checks import Array
from ...core.params import describe
from .search import Problem
from .targets import Target

TANGLED = 1e-4  # a mix of parameters with less effect than this, beside each alone, has none
IDLE = 1e-5  # of the data's spread: a parameter whose whole range does less has no effect
EXACT = 1e-4  # of the data's spread: smaller misses are the solver's own


class Verdict:
    """`values` are those of the parameters, and then any scales and offsets."""

    def __init__(self, problem: Problem, values: dict[str, float]) -> None:
        self.names, self.values = np.array(list(values)), np.array(list(values.values()))
        self.problem, self.best = problem, self.values[: len(problem.names)]
        self.found = problem.compare(self.best, problem.span)
        self.notes: list[str] = []
        widening = max(self._judge(t, c.misses) for t, c in zip(problem.targets, self.found))
        self.errors = widening * self._errors(self._jacobian())
        self._look_at_bounds()

    def _judge(self, target: Target, misses: Array) -> float:
        """Say if the misses are more than noise. Returns by how much that widens the errors."""
        share, count = np.sqrt(np.mean(misses**2)) / target.spread, len(misses)
        if share < EXACT:
            return 1
        likeness = np.sum(misses[1:] * misses[:-1]) / np.sum(misses**2)  # of each to the next
        peak = np.max(np.abs(np.fft.rfft(misses)) ** 2) / np.sum(misses**2)  # Fisher's test
        has_pattern = likeness > 3.5 / np.sqrt(count) or peak > np.log(2000 * count)
        if share > 0.8 or (has_pattern and share > 0.3):
            self.notes.append(
                f"The model looks wrong for {target.column}: the residuals are {share:.0%} of the "
                "data's spread. Do not trust these values. Do the data start when the motion does? "
                "Does vary hold all that is unknown, such as the starting speed? Does the model "
                "measure from another zero, which calibrate='offset' would find?"
            )
        elif has_pattern:
            self.notes.append(
                f"The residuals of {target.column} have a pattern, so the model misses something. "
                f"They are {100 * share:.2g}% of the data's spread. Look at vn.plot(result)."
            )
        # Neighbours that are alike count as fewer samples.
        return np.sqrt((1 + likeness) / (1 - likeness)) if has_pattern and likeness > 0 else 1

    def _jacobian(self) -> Array:
        """How the calibrated model, in units of the noise, changes with each value."""
        problem = self.problem
        predict = functools.partial(problem.weighed, end=problem.span, part="predicted")
        slopes = problem.slopes(predict, self.best, central=True)
        scales, blocks = [], []
        for each, noise in zip(self.found, problem.noises):
            columns = {"scale": each.predicted, "offset": np.ones(len(each.predicted))}
            block = np.array([columns[what] for what in problem.calibrated])
            blocks.append(block.reshape(-1, len(each.predicted)).T / noise)
            scales.append(each.scale * columns["offset"])
        return np.hstack([slopes * np.concatenate(scales)[:, None], block_diag(*blocks)])

    def _errors(self, jacobian: Array) -> Array:
        """One standard deviation each; infinite for what the data cannot tell."""
        effects = np.linalg.norm(jacobian, axis=0)
        idle = self._idle(effects)
        effects[idle] = np.inf
        _, strengths, mixes = np.linalg.svd(jacobian / effects, full_matrices=False)
        seen = strengths > TANGLED
        inflation = np.linalg.norm(mixes[seen] / strengths[seen, None], axis=0)
        lost = (np.linalg.norm(mixes[~seen], axis=0) > 0.01) & ~idle
        misses = self.problem.weighed(self.best, self.problem.span)
        errors = np.sqrt(np.sum(misses**2) / (len(misses) - seen.sum())) * inflation / effects
        tangled = lost | ((inflation > 30) & (errors > np.abs(self.values) / 4))
        if tangled.sum() > 1:
            self.notes.append(
                f"{_listed(self.names[tangled])} cannot be told apart by these data: a change in "
                "one makes up for a change in another. Measure one, and leave it out of the fit. "
                "Until then, the other uncertainties may be too small."
            )
        return np.where(idle | lost, np.inf, errors)

    def _idle(self, effects: Array) -> Array:
        """Which of the values change nothing."""
        problem, least = self.problem, np.zeros(len(effects))
        signals = [
            t.spread * len(t.times) ** 0.5 / n for t, n in zip(problem.targets, problem.noises)
        ]
        least[: len(self.best)] = IDLE * min(signals) / np.maximum(problem.sizes, np.abs(self.best))
        if (idle := effects <= least).any():
            self.notes.append(f"These data say nothing about {_listed(self.names[idle])}.")
        return idle

    def _look_at_bounds(self) -> None:
        problem = self.problem
        for spec, value, error, size in zip(problem.specs, self.best, self.errors, problem.sizes):
            near = max(1e-7 * size, error / 50 if error < size else 0)
            self.notes += [
                f"The fit ended on a bound, at {describe(spec.name, bound, spec.unit)}. The data "
                "may ask for a value beyond it, so its uncertainty is only rough."
                for bound in spec.valid
                if abs(value - bound) <= near
            ]


def _listed(names: Array) -> str:
    *others, last = names.tolist()
    return f"{', '.join(others)} and {last}" if others else last
