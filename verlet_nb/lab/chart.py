"""What a view's graph holds. The screen and the exported figure are both drawn from this."""

from typing import NamedTuple

from ..core.checks import Array


class Series(NamedTuple):
    words: str
    color: str
    data: Array  # rows of (time, value), in the unit of its panel
    dotted: bool = False  # measured in an experiment


class Axis(NamedTuple):
    """The series that share a unit."""

    title: str
    unit: str
    series: list[Series]


class Chart(NamedTuple):
    axes: list[Axis]
    now: float  # s: where the curves end
    changes: list[tuple[float, str]]  # when a setting was changed, and to what
