"""fit: check what is asked, search, judge, and give the result."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from ...core import browser, checks, lettering, notices
from ...core.checks import Array, brief
from ...core.language import mark, tr
from ...core.model import Model, no_such_parameter, require_model
from ...core.params import label
from ..columns import Measured
from ..record import progress
from ..rows import unit_of
from ..run import Run, run_of
from ..units import written
from .targets import Target, targets_of

if TYPE_CHECKING:  # it needs SciPy
    from .problem import Problem, Unknown


class Fit:
    """What `fit` returns. `values`, `errors` and `units` are dicts, with a key for each parameter.

    An error is one standard deviation. `extras` has what else it had to find, such as the start.
    `model` has the fitted values and is at its start, `residuals` is a Run of the data less the
    fit, and `notes` lists the warnings.
    """

    def __init__(self, problem: "Problem", data: Run, best: Array) -> None:
        self._problem, self._best, self._start = problem, best, float(data.time[0])
        self._found, found = problem.compare(best, problem.span), problem.everything(best)
        found |= {name: float(value) for name, value in problem.scanned.items()}
        self._unitless = [t for t in problem.targets if t.unit and not data.units[t.column]]
        self.model = _with_its_scenery(problem, best)
        changes = problem.changes.items()
        self._lacks_scenery = any(getattr(self.model, name) == v for name, v in changes)
        self._names = {key: _name(problem, key) for key in found}
        self.values = {self._names[key]: found[key] for key in problem.asked}
        self.extras = {self._names[key]: found[key] for key in found if key not in problem.asked}
        self._units = {_name(problem, k): _unit(problem, k) for k in (*found, *problem.unseen)}
        self.units = {name: self._units[name] for name in self.values}
        self.errors = dict.fromkeys(self.values, math.nan)
        self.residuals = self._residuals(data)
        self.notes: list[str] = []
        self.interrupted = False

    def _residuals(self, data: Run) -> Run:
        table = Measured({"time": data.time.copy()}, {"time": "s"}, {})
        for target, found in zip(self._problem.targets, self._found):
            column = table.columns[target.column] = np.full(len(data), np.nan)
            column[np.isfinite(data[target.column])] = found.residuals
            table.units[target.column] = target.unit
        vars(residuals := run_of(table, "residuals")).update(_read=data._read)
        return residuals

    def __repr__(self) -> str:
        (start, *_, end), names = self.residuals.time, ", ".join(self.residuals.names)
        words = mark("Fit of {model} to {columns}, {start:g} to {end:g} s")
        lines = [tr(words, model=type(self.model).__name__, columns=names, start=start, end=end)]
        width = max(lettering.columns(title(self, name)) for name in self.values) + 2
        for name in self.values:
            lines.append(f"  {lettering.padded(title(self, name), width)}{reading(self, name)}")
        found = mark("To follow the data, the fit also found {values}.")
        taken = mark("These data cannot show it, so the fit has taken {values}.")
        for words, values in ((found, self.extras), (taken, self._problem.unseen)):
            said = (f"{title(self, n)} = {written(v, self._units[n])}" for n, v in values.items())
            lines += [tr(words, values=", ".join(said))] * bool(values)
        if self._lacks_scenery:
            lines.append(tr(self._problem.scenery_note))
        for target, each in zip(self._problem.targets, self._found):
            size = f"{np.sqrt(np.mean(each.residuals[target.kept] ** 2)):.2g} {target.unit}".strip()
            words = mark("The residuals of {column} are {size} (root mean square).")
            lines.append(tr(words, column=target.column, size=size))
        words = mark("{column} has no unit, and is taken to be in {unit}.")
        lines += [tr(words, column=t.column, unit=t.unit) for t in self._unitless]
        return "\n".join(lines + [tr("Read its warnings, which are in .notes.")] * bool(self.notes))


def title(fit: Fit, name: str) -> str:
    """A fitted value's name, as people read it."""
    spec = fit.model.parameters.get(name)
    return label(spec.title if spec else name)


def _name(problem: "Problem", key: "Unknown") -> str:
    if isinstance(key, str):
        return key
    is_plain = len(problem.targets) == 1 and not {"scale", "offset"} & set(problem.names)
    return key[0] if is_plain else f"{problem.targets[key[1]].column}_{key[0]}"


def _unit(problem: "Problem", key: "Unknown") -> str:
    if isinstance(key, str):
        return problem.specs[problem.names.index(key)].unit
    target = problem.targets[key[1]]
    ratio = "" if target.factor else f"{target.unit} per {unit_of(problem.origin, target.name)}"
    return ratio.strip() if key[0] == "scale" else target.unit


def _with_its_scenery(problem: "Problem", best: Array) -> Model:
    """The fitted model. It gets its scenery back if that changes nothing."""
    model, changes = problem.model_at(best), problem.changes
    residuals = problem.weighed(best, problem.span)
    if changes:
        problem.changes = {}
        if np.allclose(problem.weighed(best, problem.span), residuals, atol=1e-6):
            model = problem.model_at(best)
        problem.changes = changes
    return model


def reading(fit: Fit, name: str) -> str:
    """A value, to as many places as its error deserves: "1.4483 ± 0.0012 m"."""
    value, error, unit = fit.values[name], fit.errors[name], fit.units[name]
    if not 0 < error < math.inf:
        return f"{value:.5g} {unit}".strip() + (tr(" (not determined)") if error > 0 else "")
    places = 1 - math.floor(math.log10(error))
    if not -4 <= places <= 8:
        digits = max(1, places + math.floor(math.log10(abs(value) or error)))
        return f"{value:.{digits}e} ± {error:.1e} {unit}".strip()
    value, error, places = round(value, places), round(error, places), max(0, places)
    return f"{value:.{places}f} ± {error:.{places}f} {unit}".strip()


def curves(fit: Fit) -> list[tuple[Target, Array, Array, Array]]:
    """Each target, its residuals, and the fitted model's times and values. On the data's clock."""
    problem, found = fit._problem, []
    run, delay = problem.run(fit._best, problem.span, True), problem.delay(fit._best)
    times = np.append(0, run.time[run.time > delay] - delay)
    for target, each in zip(problem.targets, fit._found):
        curve = np.interp(times + delay, run.time, problem.curve(run, target))
        shifted, values = target._replace(times=target.times + fit._start), each.scale * curve
        found.append((shifted, each.residuals, times + fit._start, values + each.offset))
    return found


def dots(fit: Fit) -> dict[str, Array]:
    """The data as the model would measure them: rows of (time, value), for each of its names."""
    delay, found = fit._problem.delay(fit._best), {}
    for t, each in zip(fit._problem.targets, fit._found):
        values = (t.values - each.offset) / (each.scale * (t.factor or 1) or 1)
        found[t.name] = np.column_stack([t.times + delay, values])[t.kept & (t.times >= -delay)]
    return found


INTERRUPTED = mark("Interrupted: these are the best values so far, with no uncertainties.")
UNSETTLED = mark("The search had not settled. Fit again, starting from result.model.")
CALIBRATED = {False: (), True: ("scale", "offset"), "offset": ("offset",)}


def fit(
    model: Model, data: Run, match: Any = None, vary: Any = (), *, calibrate: bool | str = False
) -> Fit:
    """Find the values of the parameters in `vary` with which `model` follows `data` best.

    `match` pairs the model's measurements with the data's columns: {"angle": "theta"}. The model
    starts at the data's first time, and is left as it is. With `calibrate=True` the data may have
    any scale and offset, as from a raw sensor; with "offset", any offset. The model's start and
    origin are found too, where the data need that.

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
    _require_size(targets, len(names) + len(calibrated) * len(targets))
    result = _solved(model, data, names, targets, calibrated)
    for note in result.notes:
        notices.say(note)
    return result


def _solved(
    model: Model, data: Run, names: list[str], targets: list[Target], calibrated: tuple[str, ...]
) -> Fit:
    try:
        from .problem import Problem
        from .search import Search
        from .verdict import Verdict
    except ImportError:
        raise ImportError(f"fit needs SciPy: {browser.how_to_get('scipy')}") from None
    problem = Problem(model, names, targets, calibrated)
    with progress(tr("fit")) as bar:
        search = Search(problem, bar)
        try:
            search.run()
            result = Fit(problem, data, search.best)
            verdict = Verdict(search, result._names)
        except KeyboardInterrupt:
            result = Fit(problem, data, search.best)
            result.interrupted = True
            result.notes.append(tr(INTERRUPTED))
            return result
    result.errors = {result._names[key]: float(verdict.errors[key]) for key in problem.asked}
    result.notes += verdict.notes + [problem.caveat] * bool(problem.caveat)
    result.notes += [tr(UNSETTLED)] * (not search.has_settled)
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
            others = ", ".join(allowed)
            raise ValueError(f"{name} cannot be fitted, only swept. A fit can vary {others}.")
    return list(dict.fromkeys(names))


def _require_size(targets: list[Target], unknowns: int) -> None:
    count, span = sum(len(t.times) for t in targets), max(t.times[-1] for t in targets)
    if count <= unknowns or not span:
        raise ValueError(
            f"fitting {unknowns} values needs more than {unknowns} samples at different times, "
            f"and the data have {count}, over {span:g} s"
        )
