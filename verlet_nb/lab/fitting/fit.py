"""fit: check what is asked, search, and judge."""

from typing import Any

from ...core import browser, checks, notices
from ...core.checks import brief
from ...core.model import Model, no_such_parameter, require_model
from ..progress import progress
from ..run import Run
from .result import Fit
from .targets import Target, targets_of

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
        from .problem import Problem
        from .search import Search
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
        except KeyboardInterrupt:
            result = Fit(problem, data, search.best)
            result.interrupted = True
            result.notes += [
                "Interrupted: these are the best values so far, with no uncertainties."
            ]
            return result
    result.errors = dict(zip(result.values, verdict.errors.tolist()))
    result.notes += verdict.notes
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
