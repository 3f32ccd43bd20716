"""Copy a model's state and look for NaN in it, fast enough to do on every step."""

import cmath
import copy
import sys
from collections import deque
from typing import Any

import numpy as np

State = dict[str, Any]


class Shared:
    """Marks a kind of object that snapshots share: it is no part of the motion."""


SHARED_TABLES: set[np.dtype] = set()  # kinds of array that are replaced, and never edited
_PLAIN = {int, float, bool, str, complex, range, type(None), np.float64}


def snapshot(state: State) -> State:
    """A copy that later steps cannot change."""
    seen: dict[int, Any] = {}
    return {
        name: value if type(value) in _PLAIN else _copied(value, seen)
        for name, value in state.items()
    }


def _copied(value: Any, seen: dict[int, Any]) -> Any:
    kind, key = type(value), id(value)
    if key in seen:  # two names for one object stay so
        return seen[key]
    if kind is np.ndarray:
        seen[key] = value if value.dtype in SHARED_TABLES else value.copy()
    elif kind is tuple:
        if _PLAIN.issuperset(map(type, value)):
            return value
        return tuple(_copied(item, seen) for item in value)
    elif kind is list:
        seen[key] = []
        seen[key] += [item if type(item) in _PLAIN else _copied(item, seen) for item in value]
    elif kind is np.random.Generator:  # several times as fast as deepcopy
        seen[key] = np.random.Generator(type(value.bit_generator)(0))
        seen[key].bit_generator.state = value.bit_generator.state
    elif kind in _PLAIN or isinstance(value, Shared):
        return value
    else:
        try:
            return copy.deepcopy(value, seen)
        except Exception:  # an open file, a widget, a module: nothing that a step could undo
            return value
    return seen[key]


def is_finite(value: Any) -> bool:
    """False if there is a NaN or an infinity in this number, array or container."""
    if type(value) is np.ndarray:
        if value.dtype.kind not in "fc":
            return True
        if value.size < 50 and cmath.isfinite(sum(value.ravel().tolist())):  # quickest when small
            return True
        return bool(np.isfinite(value).all())
    if isinstance(value, (float, complex, np.floating)):
        return cmath.isfinite(value)
    if isinstance(value, (list, tuple, deque)):
        return all(map(is_finite, value))
    return not isinstance(value, dict) or all(map(is_finite, value.values()))


def size_of(value: Any) -> int:
    """Roughly the bytes that a snapshot of `value` takes."""
    if isinstance(value, np.ndarray):
        return 112 + (0 if value.dtype in SHARED_TABLES else value.nbytes)
    if isinstance(value, dict):
        return sys.getsizeof(value) + sum(map(size_of, value.values()))
    if isinstance(value, (list, tuple, deque)) and value:
        return sys.getsizeof(value) + len(value) * size_of(value[-1])
    return sys.getsizeof(value)
