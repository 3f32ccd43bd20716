"""The tables that hold a World's parts. A table is replaced when it changes, never edited."""

from typing import Any

import numpy as np

from ..checks import Array


def columns(floats: str, integers: str = "", flags: str = "") -> np.dtype:
    """The type of a table's rows, from the names of its columns."""
    kinds = ((floats, "f8"), (integers, "i4"), (flags, "?"))
    return np.dtype([(name, kind) for names, kind in kinds for name in names.split()], align=True)


# x, y, vx, vy and built_pinned are the point as it was made, for Reset.
POINT = columns("mass radius x y vx vy", flags="pinned built_pinned")
# k is a spring's constant (N/m), and 0 for a link. tear is a strain, and 0 for never.
LINK = columns("built_length stiffness k damping tear", "a b", "slack cut")
# Within `play` radians of `rest` the joint is free.
ANGLE = columns("rest play stiffness", "a b c")
# Everything within `radius` of the segment from p to q; a disc has p = q.
OBSTACLE = columns("px py qx qy radius")


def rows(kind: np.dtype, count: int, **values: Any) -> Array:
    """A new table; columns that are not given are zero."""
    table = np.zeros(count, kind)
    for name, value in values.items():
        table[name] = value
    return table


def edited(table: Array, where: Any, **values: Any) -> Array:
    """A copy of `table` with new values in some rows."""
    table = table.copy()
    for name, value in values.items():
        table[name][where] = value
    return table


class Room:
    """Spare room behind an array, so that adding n rows one at a time costs n, not n²."""

    def __init__(self) -> None:
        self.buffer = self.last = np.empty(0)

    def extended(self, array: Array, more: Array) -> Array:
        count, total = len(array), len(array) + len(more)
        if array is not self.last or total > len(self.buffer):
            self.buffer = np.zeros((total + count, *array.shape[1:]), array.dtype)
            self.buffer[:count] = array
        self.buffer[count:total] = more
        self.last = self.buffer[:total]
        return self.last
