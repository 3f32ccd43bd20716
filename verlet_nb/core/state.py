"""A model's state: take a snapshot of it, put one back, compare it, and look for NaN in it."""

import cmath
import itertools
import sys
import types
from collections import deque
from typing import Any, NamedTuple

import numpy as np

from .copying import PLAIN, Bundle, Copier, State, captured_by

BOOKKEEPING = {"_cache", "_busy", "_resetting_", "_origin_"}


def state_of(model: Any) -> State:
    """All its attributes but the parameters and the bookkeeping. They are not copied."""
    own = model.__dict__
    return {name: own[name] for name in itertools.filterfalse(model._not_state_.__contains__, own)}


def replace_state(model: Any, state: State) -> None:
    for name in state_of(model).keys() - state.keys():
        del vars(model)[name]
    vars(model).update(state)


def cache(model: Any) -> dict[Any, Any]:
    """A place for what can be worked out again. It is never copied or saved."""
    return model.__dict__["_cache"]


class Snapshot(NamedTuple):
    """A state that later steps cannot change."""

    model: Any  # whose it was
    state: State

    @property
    def time(self) -> float:
        return self.state["time"]


def snapshot(model: Any) -> Snapshot:
    return Snapshot(model, Copier(model, model, {}).attributes(state_of(model)))


def restore(model: Any, moment: Snapshot) -> None:
    """Give `model` the state of a snapshot, which may be of its twin, and can be used again."""
    replace_state(model, Copier(moment.model, model, {}).attributes(moment.state))


def parts(value: Any) -> Any:
    """What a value holds, as a dict; or None if it cannot be looked into."""
    if isinstance(value, dict):
        return value
    if isinstance(value, (list, tuple, deque)):
        return dict(enumerate(value))
    if isinstance(value, Bundle):
        return {name: getattr(value, name) for name in value.motion}
    if hasattr(type(value), "_not_state_"):  # a model within a model
        return value.settings() | state_of(value)
    return None


def equal(a: Any, b: Any, assumed: frozenset[tuple[int, int]] = frozenset()) -> bool:
    """Do two values hold the same, all the way down? `assumed` are the pairs further up."""
    if a is b or (id(a), id(b)) in assumed:
        return True
    if type(a) is not type(b):
        return False
    if type(a) in PLAIN:
        return bool(a == b or (a != a and b != b))
    if isinstance(a, np.ndarray) and not a.dtype.hasobject:
        return (a.shape, a.dtype) == (b.shape, b.dtype) and a.tobytes() == b.tobytes()
    if isinstance(a, (set, frozenset)):
        return a == b
    mine, other, assumed = _contents(a), _contents(b), assumed | {(id(a), id(b))}
    if mine is None or other is None or mine.keys() != other.keys():
        return False
    return all(equal(mine[key], other[key], assumed) for key in mine)


def _contents(value: Any) -> Any:
    if (found := parts(value)) is not None:
        return found
    if isinstance(value, np.random.Generator):
        return value.bit_generator.state
    if isinstance(value, types.FunctionType):
        return parts([value.__code__, *captured_by(value)])
    try:  # what pickle would write of it
        recipe = value.__reduce_ex__(4)
        return parts([*recipe[:3], *(list(more or ()) for more in recipe[3:5])])
    except Exception:
        return None


def is_finite(value: Any, skip: dict[int, int] = {}) -> bool:  # noqa: B006
    """False if there is a NaN or an infinity in this number, array or container.

    `skip` gives, by the id of a list, how many of its first items need no second look.
    """
    if type(value) is np.ndarray:
        if value.size == 0 or value.dtype.kind not in "fc":
            return True
        if value.size < 50 and cmath.isfinite(sum(value.ravel().tolist())):  # quickest when small
            return True
        return bool(np.isfinite(value).all())
    if isinstance(value, (float, complex, np.floating)):
        return cmath.isfinite(value)
    if not isinstance(value, (list, tuple, deque, dict)):
        return True
    if id(value) in skip and isinstance(value, list):
        value = value[skip[id(value)] :]
    items = value.values() if isinstance(value, dict) else value
    return all(map(is_finite, items, itertools.repeat(skip)))


def turned_non_finite(now: State, before: State, skip: dict[int, int] = {}) -> str:  # noqa: B006
    """The name of a part of the state that holds a NaN or an infinity, and did not; or ""."""
    for name, was in before.items():
        value = now.get(name)
        if value is was:
            continue
        if isinstance(value, Bundle):
            if not value.is_sane() and (found := turned_non_finite(vars(value), parts(was))):
                return found
        elif not is_finite(value, skip) and is_finite(was):
            return name
    return ""


def size_of(value: Any) -> int:
    """Roughly the bytes that a snapshot of `value` takes."""
    if isinstance(value, np.ndarray):
        return 112 + value.nbytes
    if isinstance(value, (list, tuple, deque)) and value:
        return sys.getsizeof(value) + len(value) * size_of(value[-1])
    if isinstance(value, Bundle):
        return 2000 + size_of(parts(value))  # with its own attributes
    return sys.getsizeof(value) + sum(map(size_of, (parts(value) or {}).values()))
