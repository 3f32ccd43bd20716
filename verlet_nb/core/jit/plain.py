"""Run a loop as plain Python.

Python reads memoryviews and slotted objects several times faster than the elements of an array.
"""

import functools
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from .marks import Loop, Scratch, with_slots

_rows: dict[int, list[Any]] = {}  # tables as Python objects, by id, for as long as they live


def run(loop: Loop, args: tuple[Any, ...]) -> Any:
    plain = for_python(args)
    for i in _scratch(loop):
        plain[i] = plain[i].tolist()  # a list is quicker still
    return loop(*plain)


@functools.cache
def _scratch(loop: Loop) -> list[int]:
    return [i for i, kind in enumerate(loop.__annotations__.values()) if kind is Scratch]


def for_python(args: tuple[Any, ...]) -> list[Any]:
    plain = list(args)
    for i, arg in enumerate(args):
        if type(arg) is np.ndarray:
            plain[i] = _rows.get(id(arg)) or (_rows_of(arg) if arg.dtype.names else arg.data)
        elif type(arg) is tuple and type(arg[0]) is np.ndarray:
            plain[i] = tuple(for_python(arg))
    return plain


def _rows_of(arg: Any) -> list[Any]:
    if id(arg) not in _rows:
        row = _row_maker(arg.dtype)
        # First, or an interrupt could leave these rows for the next array that gets this id.
        weakref.finalize(arg, _rows.pop, id(arg), None)
        _rows[id(arg)] = [row(*values) for values in arg.tolist()]
    return _rows[id(arg)]


@functools.cache
def _row_maker(dtype: Any) -> Callable[..., Any]:
    """From a row's values to an object. The columns are all numbers, or all rows themselves."""
    row = with_slots(dtype.names)
    if not dtype[0].names:
        return row
    makers = [_row_maker(dtype[name]) for name in dtype.names]
    return lambda *columns: row(*(make(*values) for make, values in zip(makers, columns)))
