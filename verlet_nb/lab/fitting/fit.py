"""fit: check what is asked, search, judge, and give the result."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core import browser, checks, notices
from ...core.checks import Array, brief
from ...core.model import Model, no_such_parameter, require_model
from ...core.params import label
from ..columns import Measured
from ..record import progress
from ..rows import unit_of
from ..run import Run, run_of
from .targets import Target, targets_of

if TYPE_CHECKING:  # it needs SciPy
    from .search import Problem


class Fit:
    """What `fit` returns. `values`, `errors` and `units` are dicts, with a key for each parameter.

    An error is one standard deviation. `model` has the fitted values and is at its start,
    `residuals` is a Run of the data less the fit, and `notes` lists the warnings.
    """

    def __init__(self, problem: "Problem", data: Run, best: Array) -> None:
        self._problem, self._best, self._start = problem, best, float(data.time[0])
        self._found = problem.compare(best, problem.span)
        self._unitless = [t for t in problem.targets if t.unit and not data.units[t.column]]
        self.model = problem.model_at(best)
        self.values = dict(zip(problem.names, best.tolist()))
        self.units = {spec.name: spec.unit for spec in problem.specs}
        self._add_calibration()
        self.errors = dict.fromkeys(self.values, math.nan)
        self.residuals = self._residuals(data)
        self.notes = [
            f"{t.column} is small enough to be in radians. If it is, these values are wrong: name "
            f"it with its unit, as in '{t.column} ({t.unit.replace('°', 'rad')})'."
            for t in self._unitless
            if "°" in t.unit and np.abs(t.values).max() < 10
        ]
        self.interrupted = False

    def _add_calibration(self) -> None:
        problem = self._problem
        is_plain = len(problem.targets) == 1 and not {"scale", "offset"} & set(problem.names)
        for target, found in zip(problem.targets, self._found):
            ratio = "" if target.factor else f"{target.unit} per {unit_of(self.model, target.name)}"
            for what in problem.calibrated:
                name = what if is_plain else f"{target.column}_{what}"
                self.values[name] = float(getattr(found, what))
                self.units[name] = ratio.strip() if what == "scale" else target.unit

    def _residuals(self, data: Run) -> Run:
        table = Measured({"time": data.time.copy()}, {"time": "s"}, {})
        for target, found in zip(self._problem.targets, self._found):
            column = table.columns[target.column] = np.full(len(data), np.nan)
            column[np.isfinite(data[target.column])] = found.misses
            table.units[target.column] = target.unit
        return run_of(table, "residuals")

    def __repr__(self) -> str:
        time, width = self.residuals.time, max(len(name) for name in self.values) + 2
        columns = ", ".join(self.residuals.names)
        lines = [f"Fit of {type(self.model).__name__} to {columns}, {time[0]:g} to {time[-1]:g} s"]
        lines += [f"  {label(name):{width}}{reading(self, name)}" for name in self.values]
        for target, found in zip(self._problem.targets, self._found):
            size = f"{np.sqrt(np.mean(found.misses**2)):.2g} {target.unit}".strip()
            lines.append(f"It misses {target.column} by {size} (root mean square).")
        lines += [
            f"{t.column} has no unit, and is taken to be in {t.unit}." for t in self._unitless
        ]
        return "\n".join(lines + self.notes)


def reading(fit: Fit, name: str) -> str:
    """A value, to as many places as its error deserves: "1.4483 ± 0.0012 m"."""
    value, error, unit = fit.values[name], fit.errors[name], fit.units[name]
    if not 0 < error < math.inf:
        return f"{value:.5g} {unit}".strip() + (" (not determined)" if error > 0 else "")
    places = 1 - math.floor(math.log10(error))
    if not -4 <= places <= 8:
        digits = max(1, places + math.floor(math.log10(abs(value) or error)))
        return f"{value:.{digits}e} ± {error:.1e} {unit}".strip()
    value, error, places = round(value, places), round(error, places), max(0, places)
    return f"{value:.{places}f} ± {error:.{places}f} {unit}".strip()


def curves(fit: Fit) -> list[tuple[Target, Array, Array, Array]]:
    """Each target, its misses, and the fitted model's times and values. On the data's clock."""
    problem = fit._problem
    run = problem.run(fit._best, problem.span)
    return [
        (
            target._replace(times=target.times + fit._start),
            found.misses,
            run.time + fit._start,
            found.scale * (target.factor or 1) * run[target.name] + found.offset,
        )
        for target, found in zip(problem.targets, fit._found)
    ]


def dots(fit: Fit) -> dict[str, Array]:
    """The data as the model would measure them: rows of (time, value), for each of its names."""
    return {
        t.name: np.column_stack([t.times, (t.values - c.offset) / (c.scale * (t.factor or 1) or 1)])
        for t, c in zip(fit._problem.targets, fit._found)
    }


# fit: check what is asked, search, and judge.

MAX_FRAMES = 1_000_000  # of one trial: over four hours at the usual dt
CALIBRATED = {False: (), True: ("scale", "offset"), "offset": ("offset",)}


def fit(
    model: Model, data: Run, match: Any = None, vary: Any = (), *, calibrate: bool | str = False
) -> Fit:
    """Find the values of the parameters in `vary` with which `model` follows `data` best.

    `match` pairs the model's measurements with the data's columns: {"angle": "theta"}. The model
    starts at the data's first time, and is left as it is. With `calibrate=True` the data may have
    any scale and offset, as from a raw sensor; with "offset", any offset.

    >>> data = vn.record(vn.Pendulum(length=0.6, angle=20), seconds=5)
    >>> result = vn.fit(vn.Pendulum(), data, match={"angle": "angle"}, vary=["length", "angle"])
    >>> round(result.values["length"], 3), result.units["length"]
    (0.6, 'm')
    """
    require_model(model)
    if not isinstance(data, Run):
        raise TypeError(f"data must come from vn.read_csv or vn.Run, not be {brief(data)}")
    calibrated = CALIBRATED[checks.choice("calibrate", calibrate, CALIBRATED)]
    names, targets = _varied(model, vary), targets_of(model, data, match, "scale" in calibrated)
    _require_size(model, targets, len(names) + len(calibrated) * len(targets))
    result = _solved(model, data, names, targets, calibrated)
    for note in result.notes:
        notices.say(note)
    return result


def _solved(
    model: Model, data: Run, names: list[str], targets: list[Target], calibrated: tuple[str, ...]
) -> Fit:
    try:
        from .search import Problem, Search
        from .verdict import Verdict
    except ImportError:
        raise ImportError(f"fit needs SciPy: {browser.how_to_get('scipy')}") from None
    problem = Problem(model, names, targets, calibrated)
    with progress("fit") as bar:
        search = Search(problem, bar)
        try:
            search.run()
            result = Fit(problem, data, search.best)
            verdict = Verdict(problem, result.values)
            caveat = problem.run(search.best, problem.span)._caveat
        except KeyboardInterrupt:
            result = Fit(problem, data, search.best)
            result.interrupted = True
            result.notes += [
                "Interrupted: these are the best values so far, with no uncertainties."
            ]
            return result
    result.errors = dict(zip(result.values, verdict.errors.tolist()))
    result.notes += verdict.notes + [caveat] * bool(caveat)
    if not search.has_settled:
        result.notes.append("The search had not settled. Fit again, starting from result.model.")
    return result


def _varied(model: Model, vary: Any) -> list[str]:
    specs = model.parameters
    allowed = [n for n, s in specs.items() if s.kind is float and not s.choices and n != "dt"]
    names = [vary] if isinstance(vary, str) else vary
    if not isinstance(names, (list, tuple, set)) or not names:
        raise ValueError(f"vary must list some of {', '.join(allowed)}, not be {brief(vary)}")
    for name in names:
        if not isinstance(name, str) or name not in specs:
            raise ValueError(no_such_parameter(model, str(name)))
        if name not in allowed or specs[name].valid[0] == specs[name].valid[1]:
            raise ValueError(
                f"{name} cannot be fitted, only swept. A fit can vary {', '.join(allowed)}."
            )
    return list(dict.fromkeys(names))


def _require_size(model: Model, targets: list[Target], unknowns: int) -> None:
    count, span = sum(len(t.times) for t in targets), max(t.times[-1] for t in targets)
    if count <= unknowns or not span:
        raise ValueError(
            f"fitting {unknowns} values needs more than {unknowns} samples at different times, "
            f"and the data have {count}, over {span:g} s"
        )
    if span / model.dt > MAX_FRAMES:
        raise ValueError(
            f"the data last {span:g} s, which is {span / model.dt:,.0f} frames, and the limit is "
            f"{MAX_FRAMES:,}. Fit a part, with between(start, end), or use a larger dt."
        )
