"""The tables that hold a World's parts. A table is replaced when it changes, never edited."""

from typing import Any

import numpy as np

from ..checks import Array
from ..state import SHARED_TABLES

Index = np.uint32  # unsigned, so that Numba need not allow for an index of -1, which takes time
STORED: dict[type, str] = {float: "f8", int: "i4", Index: "u4", bool: "?"}  # widest first: no gaps


def columns(**kinds: type) -> np.dtype:
    """The type of a table's rows, from the type of each column."""
    fields = [(name, STORED[kind]) for kind in STORED for name in kinds if kinds[name] is kind]
    return np.dtype(fields, align=True)


POINT = columns(
    mass=float, radius=float, pinned=bool,
    x=float, y=float, vx=float, vy=float, built_pinned=bool,  # as it was made, for Reset
)  # fmt: skip
LINK = columns(
    a=int, b=int, built_length=float, stiffness=float,
    k=float, damping=float,  # of a spring; 0 for any other link
    tear=float,  # the strain at which it breaks; 0 for never
    slack=bool, cut=bool,
)  # fmt: skip
# Within `play` radians of `rest`, the joint at b is free.
ANGLE = columns(a=int, b=int, c=int, rest=float, play=float, stiffness=float)
# Everything within `radius` of the segment from p to q; a disc has p = q.
OBSTACLE = columns(px=float, py=float, qx=float, qy=float, radius=float)
SHARED_TABLES.update([POINT, LINK, ANGLE, OBSTACLE])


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
