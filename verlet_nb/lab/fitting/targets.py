"""Match a model's measurements with the columns of the data, and their units."""

from typing import Any, NamedTuple

import numpy as np

from ...core import checks
from ...core.checks import Array, brief
from ...core.model import Model
from .. import signals
from ..rows import coordinate, unit_of
from ..run import Run, require_seconds
from ..units import factor, full_turn


class Target(NamedTuple):
    """A column of the data that the model should follow."""

    name: str  # of the model's measurement
    column: str
    unit: str  # of the column; if it has none and no scale is fitted, the model's
    factor: float | None  # turns the model's unit into that; None if only a fitted scale can
    times: Array  # s since the data's first time
    values: Array
    kept: Array  # False for a sample that is far from the rest, such as a sensor's dropout
    period: float  # s; infinite if it does not oscillate
    is_unit_assumed: bool

    @property
    def spread(self) -> float:
        return float(self.values[self.kept].std() or abs(self.values[self.kept][0]) or 1)

    def no_unit(self, changed: str) -> ValueError:
        other = self.unit.replace("°", "rad") if "°" in self.unit else ""
        return ValueError(
            f"{self.column!r} has no unit, and its unit changes {changed}. Name the unit in the "
            f"heading, or when you read the data: units={{{self.column!r}: {self.unit!r}}}"
            + (f" or units={{{self.column!r}: {other!r}}}." if other else ", if that is its unit.")
        )


def targets_of(model: Model, data: Run, match: Any, is_scaled: bool) -> list[Target]:
    require_seconds(data, "a fit")
    return [_target(model, data, *pair, is_scaled) for pair in _pairs(model, data, match).items()]


def _pairs(model: Model, data: Run, match: Any) -> dict[Any, Any]:
    if match is None:
        match = [name for name in model.measure() if data.units.name_for(name)]
        if len(match) != 1:
            own, theirs = ", ".join(model.measure()) or "nothing", ", ".join(data.names[:20])
            example = 'say what to compare, as in match={"a measurement": "a column"}'
            raise ValueError(f"{example}. The model measures {own}. The data have {theirs}.")
    match = [match] if isinstance(match, str) else match
    if isinstance(match, (list, tuple)) and all(isinstance(name, str) for name in match):
        match = {name: name for name in match}
    if not isinstance(match, dict) or not match:
        raise TypeError(f'match must be a dict such as {{"angle": "theta"}}, not {brief(match)}')
    return match


def _target(model: Model, data: Run, name: Any, column: Any, is_scaled: bool) -> Target:
    _require_measured(model, data, name, column)
    try:
        rows = np.isfinite(data[column])
    except KeyError as error:
        raise ValueError(f"cannot match {name}: {error.args[0]}") from None
    if not rows.any():
        raise ValueError(f"{column!r} has no numbers in this part of the data")
    column, own = data.units.name_for(column) or column, unit_of(model, name)
    unit = data.units[column] or ("" if is_scaled else own)
    if (size := factor(own, unit) if own else 1) is None and not is_scaled:
        raise ValueError(
            f"the model's {name} is in {own}, which cannot be turned into the {unit} of {column!r}."
            " Match another measurement, or give calibrate=True if they are proportional."
        )
    times, turn = data.time[rows] - data.time[0], full_turn(unit)
    values = signals.unwrapped(times, data[column][rows], turn)
    kept, is_assumed = ~signals.spikes(values), bool(unit and not data.units[column])
    period = signals.clear_period(*signals.samples(times[kept], values[kept]))
    period = period if signals.jump(times, values) == np.inf else np.inf  # one step is no wave
    target = Target(name, column, unit, size, times, values, kept, period, is_assumed)
    if is_assumed and "°" in unit:
        if not turn or period == np.inf or np.ptp(values[kept]) < 2.1 * np.pi:
            raise target.no_unit("the answer")
        return target._replace(is_unit_assumed=False)  # no swing is so wide in radians
    if turn and size and not is_scaled:  # a model's angle starts within half a turn of 0
        return target._replace(values=values - turn * np.round(values[kept][0] / turn))
    return target


def _require_measured(model: Model, data: Run, name: Any, column: Any) -> None:
    if name not in (known := model.measure()) and not coordinate(name):
        is_reversed = isinstance(column, str) and column in known and data.units.name_for(name)
        advice = f"Its name comes first: match={{{column!r}: {name!r}}}." if is_reversed else ""
        advice = advice or checks.suggest(name, known)
        raise ValueError(f"the model does not measure {brief(name)}. {advice}")
