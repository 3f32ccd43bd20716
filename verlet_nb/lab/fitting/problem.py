"""How far a model is from the data, for any values of the parameters that are varied."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from ...core import notices, start
from ...core.checks import Array
from ...core.model import Model
from ..recording import record_in_place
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
        if model.time:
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
