"""A table is a NumPy array with named columns, whose row is declared as an annotated class.

Python reads a column, as `links["a"]`. A loop reads a row, as `link.a`, which mypy can check.
"""

import functools
from typing import Annotated, Any, get_type_hints

import numpy as np

from ..core.checks import Array

Index = Annotated[int, "unsigned"]  # so that Numba need not allow for -1, which takes time
STORED: dict[Any, str] = {float: "f8", int: "i4", Index: "u4", bool: "?"}


class Row:
    """Subclass this, and annotate each column as float, int, Index or bool; or all as Rows."""


@functools.cache
def dtype_of(row: type[Row]) -> np.dtype:
    kinds = get_type_hints(row, include_extras=True).items()
    return np.dtype(
        [(name, STORED.get(kind) or dtype_of(kind)) for name, kind in kinds], align=True
    )


def table(row: type[Row], count: int, /, **columns: Any) -> Array:
    """A new table; columns that are not given are zero."""
    rows = np.zeros(count, dtype_of(row))  # type: ignore[arg-type]
    for name, value in columns.items():
        rows[name] = value
    return rows


def edited(rows: Array, where: Any, /, **columns: Any) -> Array:
    """A copy of a table with new values in some rows."""
    rows = rows.copy()
    for name, value in columns.items():
        rows[name][where] = value
    return rows


class Room:
    """Spare room behind an array, so that adding n rows one at a time costs n, not n²."""

    def __init__(self) -> None:
        self.buffer = self.last = np.empty(0)

    def extended(self, array: Array, count: int, values: Any) -> Array:
        """`array` with `count` more rows, which take these values."""
        before, total = len(array), len(array) + count
        if array is not self.last or total > len(self.buffer):
            self.buffer = np.zeros((total + before, *array.shape[1:]), array.dtype)
            self.buffer[:before] = array
        self.buffer[before:total] = values
        self.last = self.buffer[:total] if total < len(self.buffer) else self.buffer
        return self.last
