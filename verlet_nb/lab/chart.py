"""What a graph holds, with its titles, units and colours: on the screen, and in a figure."""

import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.language import mark, tr
from ..core.params import Words, label
from . import units
from .protocols import ColorsItsMeasurements


class Series(NamedTuple):
    words: str
    color: str
    data: Array  # rows of (time, value), in the unit of its axis; a NaN makes a gap
    dotted: bool = False  # measured in an experiment


class Axis(NamedTuple):
    """The series that share a unit."""

    title: str
    unit: str
    series: list[Series]

    def limits(self) -> tuple[float, float]:
        """They never zoom in on round-off, or a steady energy would look like a wild one."""
        values = np.concatenate([np.zeros(0), *(each.data[:, 1] for each in self.series)])
        values = values[np.isfinite(values)]
        if np.abs(values).max(initial=0) < 1e-200:
            return 0, 1
        low, high = values.min(), values.max()
        middle, half = (low + high) / 2, max((high - low) / 2, 0.02 * max(abs(low), abs(high)))
        return middle - half, middle + half


class Chart(NamedTuple):
    axes: list[Axis]
    now: float  # s: where the curves end
    changes: list[tuple[float, str]]  # when a setting was changed, and to what


def colors_for(model: object, names: Sequence[str]) -> dict[str, str]:
    """A measurement of one body has that body's colour, and no other measurement has it."""
    own = model._colors() if isinstance(model, ColorsItsMeasurements) else {}
    spare = itertools.cycle([tone for tone in colors.SERIES if tone not in own.values()])
    return {name: own.get(name) or next(spare) for name in dict.fromkeys(names)}


QUANTITIES = {  # what is measured in each unit
    "J": mark("energy"), "N·m": mark("torque"), "J/kg": mark("energy per kg"),
    "m": mark("distance"), "m/s": mark("velocity"), "m/s²": mark("acceleration"),
    "°": mark("angle"), "°/s": mark("angular velocity"), "N": mark("force"),
    "kg·m/s": mark("momentum"), "s": mark("time"), "kg": mark("mass"), "m³": mark("volume"),
}  # fmt: skip
ENERGIES = {  # whose names alone are no nouns
    "kinetic": mark("kinetic energy"), "potential": mark("potential energy"),
    "gravitational": mark("gravitational energy"), "elastic": mark("elastic energy"),
    "thermal": mark("thermal energy"), "rotational": mark("rotational energy"),
}  # fmt: skip


def quantity(unit: str) -> str:
    """In English; or "", if the unit is not known. A torque is no energy."""
    alike = (name for own, name in QUANTITIES.items() if units.factor(own, unit))
    return QUANTITIES.get(unit) or next(alike, "")


def axis_title(names: Sequence[str], unit: str, shown: str) -> str:
    """For measurements in `unit`, on an axis that is `shown` in that unit or another."""
    names, kind = [*dict.fromkeys(names)], quantity(unit)
    if len(names) > 1:
        return label(Words(tr(kind)) if kind else names if len(names) < 3 else "value", shown)
    if kind == "energy" and names[0] in ENERGIES:
        return label(Words(tr(ENERGIES[names[0]])), shown)
    is_vague = unit == "J/kg" and "energy" not in names[0]  # such as the name of an integrator
    return label([Words(tr(kind)), *names] if is_vague else names, shown)


def everyday_unit(columns: Iterable[Array], unit: str) -> tuple[str, float]:
    """The unit in which people would give these values, and what to multiply them by."""
    numbers = (
        np.abs(column[np.isfinite(column)]) for column in columns if column.dtype.kind == "f"
    )
    return units.unit_for(max((each.max(initial=0) for each in numbers), default=0), unit)
