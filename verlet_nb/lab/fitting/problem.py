"""What a fit may change, and how far the model then is from the data.

Besides what the user asks for, the unknowns are the model's start, a delay, and each column's
offset. So a scene's default start and its origin cannot bend the other values.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from ...core import notices, start
from ...core.checks import Array
from ...core.model import Model, unusual_settings
from ...core.params import Parameter
from .. import signals
from ..protocols import converges
from ..record import record_in_place
from ..rows import points_named, unit_of
from ..run import Run
from ..units import full_turn
from .protocols import HasScenery, HasUnseenStart
from .targets import Target

STEP = 1e-6  # of a finite difference, as a share of the parameter's size
MAX_FRAMES = 1_000_000  # of one trial: over four hours at the usual dt
BRIEF = 3  # s: a motion such as a drop, which is quick to fit whole
DELAY = "time_shift"  # the model's time at the data's first; below 0 if they begin with a wait
Unknown = str | tuple[str, int]  # a name; or "scale" or "offset", and the target's index


class Comparison(NamedTuple):
    """For one target: data = scale × predicted + offset + residuals, in the data's unit."""

    predicted: Array
    scale: float
    offset: float
    residuals: Array


class Problem:
    """`values` is always an array, in the order of `names`. `end` (s) leaves out later data."""

    def __init__(
        self, model: Model, asked: list[str], targets: list[Target], calibrated: tuple[str, ...]
    ) -> None:
        self.targets, self.origin = targets, model.copy()
        self.origin.reset()
        self.starts = [name for name, spec in model.parameters.items() if spec.start]
        bare = model._without_scenery() if isinstance(model, HasScenery) else ({}, "")
        self.without_scenery, self.scenery_note = bare
        self.span = max(target.times[-1] for target in targets)
        self.period = min(target.period for target in targets)
        self.jump = min(signals.jump(t.times, t.values) for t in targets)  # s: a collision's time
        self._choose_unknowns(asked, calibrated)
        self.noises = [target.spread for target in targets]  # until the residuals say more
        self.fine, self.rough = _time_steps(model, self.period, self.span)
        self.changes: dict[str, Any] = {}  # other settings in which a trial differs from the model
        self.defects: list[Array] = []  # the fine model less the rough one, in the data's units
        self.scanned: dict[str, float] = {}  # values that were found, and have no slope
        self.caveat = ""  # of the last run with the fine time step
        self._runs: dict[Any, Run] = {}  # the latest, each of which is asked for again
        self._points = points_named(model, [target.name for target in targets])

    def _choose_unknowns(self, asked: list[str], calibrated: tuple[str, ...]) -> None:
        model, every = self.origin, range(len(self.targets))
        others = [name for name in self.starts if name not in asked and self._can_vary(name)]
        self.specs = [model.parameters[name] for name in asked + others]
        matched = [target.name for target in self.targets]
        plain = model._unseen_start(matched) if isinstance(model, HasUnseenStart) else {}
        own = unusual_settings(model).keys()
        plain = {n: v for n, v in plain.items() if n not in own or getattr(model, n) == v}
        self.unseen = {name: plain[name] for name in others if name in plain}
        given = [self.unseen.get(spec.name, getattr(model, spec.name)) for spec in self.specs]
        self.is_brief = self.period == math.inf and self.span <= BRIEF
        if self.is_brief or not self.starts:
            most = min(self.span, self.period)
            latest = 0 if self.starts else most  # a later start is just another start
            delay = Parameter(0, 0, most, unit="s", valid=(-most / 2, latest), name=DELAY)
            self.specs, given = [*self.specs, delay], [*given, 0]
        self.names, self.given = [spec.name for spec in self.specs], np.array(given, float)
        self.low, self.high = np.array([spec.valid for spec in self.specs], float).T
        self.asked: list[Unknown] = [*asked, *((what, i) for i in every for what in calibrated)]
        unknowns: list[Unknown] = [*self.names, *(("offset", i) for i in every)]
        self.free = {*self.asked, *unknowns} - self.unseen.keys()
        # A start that the user gave is believed if the data agree with it. A default is not; nor
        # is a 0, since a release falls between two samples.
        defaults = [name for name in others if name not in own or not getattr(model, name)]
        self.assumed = [key for key in unknowns[::-1] if key not in (*self.asked, *defaults)]

    def _can_vary(self, name: str) -> bool:
        try:
            start.trial(self.origin, {name: getattr(self.origin, name) * 0.99 + 1e-3})
        except (notices.NotPutBack, ValueError):
            return False
        return True

    def hold_spares(self) -> None:
        """Hold each start value that does nothing, or only what an offset or another can do."""
        step = 0.07 * self.sizes(self.given) * (np.array(self.names) != DELAY)
        values = self.given + np.where(self.given + step < self.high, step, -step)
        spares = [n for n in self.names if n in self.starts and n in self.free - {*self.asked}]
        if len(spares) and np.isfinite(self.weighed(values, self.span)).all():
            columns = dict(zip(self.everything(values), self.jacobian(values).T))
            basis = [columns["offset", i] for i in range(len(self.targets))]
            for name in spares:
                own, size = columns[name], self.sizes(values)[self.names.index(name)]
                rest = own - np.linalg.lstsq(np.transpose(basis), own, rcond=None)[0] @ basis
                if np.linalg.norm(rest) <= 1e-5 * max(np.linalg.norm(own), self.signal() / size):
                    self.free.remove(name)
                else:
                    basis.append(own)

    def moving(self) -> list[int]:
        """The places in `values` of the free unknowns."""
        return [i for i, name in enumerate(self.names) if name in self.free]

    def sizes(self, values: Array) -> Array:
        """A large change in each: its own value if it must be positive, or else its slider."""
        spans = [0 if s.low is None or s.high is None else s.high - s.low for s in self.specs]
        sizes = np.maximum(np.where(self.low > 0, 0, spans), np.abs(values))
        return np.where(sizes > 0, sizes, 1)

    def signal(self) -> float:
        """The spread of the data, in units of their noise."""
        return min(target.spread / noise for target, noise in zip(self.targets, self.noises))

    def delay(self, values: Array) -> float:
        return float(values[-1]) if DELAY in self.names else 0.0

    # Trials

    def model_at(self, values: Array, is_fine: bool = True) -> Model:
        return start.trial(self.origin, self._settings(values, is_fine))

    def _settings(self, values: Array, is_fine: bool) -> dict[str, Any]:
        own = {name: value for name, value in zip(self.names, values.tolist()) if name != DELAY}
        return own | self.changes | (self.fine if is_fine else self.rough)

    def run(self, values: Array, end: float, is_fine: bool) -> Run:
        settings = self._settings(values, is_fine)
        frames = max(3, math.ceil((end + max(0, self.delay(values))) / settings["dt"] - 1e-6))
        if (key := (frames, *settings.items())) not in self._runs:
            model = self.model_at(values, is_fine)
            run = record_in_place(model, frames * model.dt, False, 1, None, self._points)
            self._runs[key] = run
            self.caveat = run._caveat if is_fine or self.rough is self.fine else self.caveat
            if len(self._runs) > 2 * len(values) + 4:
                del self._runs[next(iter(self._runs))]
        return self._runs[key]

    def curve(self, run: Run, target: Target) -> Array:
        """The model's measurement in each frame, in the target's unit."""
        if not np.isfinite(run[target.name]).all():
            raise ValueError(f"the model's {target.name} is not a finite number all the time")
        turn = full_turn(unit_of(self.origin, target.name))
        return signals.unwrapped(run.time, run[target.name], turn) * (target.factor or 1)

    def predict(self, values: Array, end: float, is_fine: bool = False) -> list[Array]:
        run, found = self.run(values, end, is_fine), []
        for target in self.targets:
            times = target.times[: np.searchsorted(target.times, end, "right")]
            between_frames = CubicSpline(run.time, self.curve(run, target))
            found.append(between_frames(np.maximum(0, times + self.delay(values))))
        return found

    def smooth_at(self, values: Array) -> None:
        """Give the rough model more substeps while the solver adds some, or corrects a frame.

        Either makes the result jump as a value changes, and a search would stick there.
        """
        rough = self.rough
        most = min(1024, self.fine.get("steps", 0) * rough["dt"] / self.fine["dt"])
        while rough is not self.fine and np.isfinite(self.weighed(values, self.span)).all():
            run, steps = self.run(values, self.span, False), rough["steps"]
            is_smooth = not run._caveat and run["substeps"].max() <= steps
            if is_smooth or 2 * steps > most:
                break
            rough["steps"] = 2 * steps

    def correct_at(self, values: Array) -> None:
        """Make the rough model's predictions those of the fine one, at these values."""
        self.defects = []
        pairs = zip(self.predict(values, self.span, True), self.compare(values, self.span))
        self.defects = [rough.scale * (fine - rough.predicted) for fine, rough in pairs]

    # Comparing

    def compare(self, values: Array, end: float, is_fine: bool = False) -> list[Comparison]:
        return [self._calibrate(*each) for each in enumerate(self.predict(values, end, is_fine))]

    def _calibrate(self, i: int, predicted: Array) -> Comparison:
        """The best scale and offset are those of a straight line, so they need no search."""
        target, count = self.targets[i], len(predicted)
        measured, kept = target.values[:count], target.kept[:count]
        measured = measured - self.defects[i][:count] if self.defects else measured
        x, y, scale, offset = predicted[kept], measured[kept], 1.0, 0.0
        if ("scale", i) in self.free and len(x) and x.var() > 0:
            scale = np.mean((x - x.mean()) * y) / x.var()
        if ("offset", i) in self.free and len(x):
            offset = float(np.mean(y - scale * x))
        return Comparison(predicted, scale, offset, measured - scale * predicted - offset)

    def weighed(
        self, values: Array, end: float, part: str = "residuals", is_fine: bool = False
    ) -> Array:
        """A part of every Comparison, in units of its noise. NaN if the model fails there."""
        try:
            with notices.collected(), np.errstate(all="ignore"):
                return self.joined([getattr(c, part) for c in self.compare(values, end, is_fine)])
        except notices.NotPutBack as notice:
            raise ValueError(f"cannot vary {', '.join(self.names)}. {notice}") from None
        except Exception:  # a search may try values that make no sense, and must go on
            return self.joined([np.nan * t.times[t.times <= end] for t in self.targets])

    def joined(self, parts: list[Array]) -> Array:
        """An array for each target, as one: the kept samples, in units of their noise."""
        each = zip(parts, self.targets, self.noises)
        return np.concatenate([part[t.kept[: len(part)]] / noise for part, t, noise in each])

    def everything(self, values: Array) -> dict[Unknown, float]:
        """The value of each free unknown, with the scales and offsets."""
        found: dict[Unknown, float] = dict(zip(self.names, values.tolist()))
        for i, each in enumerate(self.compare(values, self.span)):
            found |= {("scale", i): float(each.scale), ("offset", i): each.offset}
        return {key: value for key, value in found.items() if key in self.free}

    def slopes(
        self, function: Callable[[Array], Array], values: Array, central: bool = False
    ) -> Array:
        """The Jacobian of `function`, by finite differences to wherever the model will run."""
        here, columns = function(values), []
        steps = np.diag(STEP * np.maximum(np.abs(values), self.sizes(values) / 100))
        for step in steps[self.moving()]:
            sides: list[Array] = []
            for change in (step, -step):
                if central or not sides:
                    slope = (function(values + change) - here) / change.sum()
                    sides += [slope] if np.isfinite(slope).all() else []
            # A side that crosses a jump, as when a substep is added, is far too steep.
            least = min(map(np.linalg.norm, sides), default=0)
            sides = [side for side in sides if not 0 < 2 * least < np.linalg.norm(side)]
            columns.append(np.mean(sides, axis=0) if sides else np.zeros(len(here)))
        return np.reshape(columns, (-1, len(here))).T

    def jacobian(self, values: Array) -> Array:
        """How the calibrated model changes with each of `everything`, in units of the noise."""
        found = self.compare(values, self.span)
        slopes = self.slopes(lambda x: self.weighed(x, self.span, "predicted"), values, True)
        scales = np.repeat([c.scale for c in found], [t.kept.sum() for t in self.targets])
        scales *= self.joined([abs(t.times - self.jump) > self.span / 30 for t in self.targets]) > 0
        lines = [self.column(found, *key) for key in self.everything(values) if type(key) is tuple]
        return np.column_stack([slopes * scales[:, None], *lines])

    def column(self, found: list[Comparison], what: str, i: int) -> Array:
        """The Jacobian's column for a scale or an offset."""
        parts = [np.zeros(len(each.predicted)) for each in found]
        parts[i] += found[i].predicted if what == "scale" else 1
        return self.joined(parts)


def _time_steps(model: Any, period: float, span: float) -> tuple[dict[str, Any], dict[str, Any]]:
    """Settings that follow a motion of this period (s) finely; and cheap ones, to search with."""
    dt = min(model.dt, period / 24)
    if not converges(model):  # it has no substeps, and its dt stays if it can
        dt = model.dt if period > 10 * model.dt else period / 100
    fine = {"dt": max(1e-6, dt)}
    if span / fine["dt"] > MAX_FRAMES:
        raise ValueError(
            f"the data last {span:g} s, which is {span / fine['dt']:,.0f} frames, and the limit is "
            f"{MAX_FRAMES:,}. Fit a part, with between(start, end), or use a larger dt."
        )
    if not converges(model) or period == math.inf:
        return fine, fine
    fine["steps"] = max(model.steps, math.ceil(600 * fine["dt"] / period))
    # The frequency is out by (ωh)²/24. This many substeps keep the last swing within 0.05 rad.
    steps = min(1024, 3 + math.ceil(math.sqrt(span / period)))
    return fine, {"dt": min(10, max(1e-6, period / 12.7)), "steps": steps}
