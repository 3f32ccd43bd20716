"""What a view's graph holds. The screen and the exported figure are both drawn from this."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..core import colors
from ..core.checks import Array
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
