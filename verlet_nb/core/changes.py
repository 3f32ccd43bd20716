"""Carry the user's changes over to a new state.

There are three versions of each value: as `reset` made it (`was`), as the user left it (`now`), and
as `reset` makes it this time (`fresh`). A change holds where `fresh` is still what it `was`.
"""

from collections.abc import MutableMapping
from typing import Any

import numpy as np

from .checks import Array
from .copying import Parts, Shared
from .state import IndexedParts, equal, parts

ABSENT: Any = object()


class ThreeWayMerge:
    """If it `insists`, every change holds: only chance can have made `fresh` differ."""

    def __init__(self, insists: bool) -> None:
        self.insists = insists
        self.lost: list[str] = []  # the names of the changes that did not hold
        self.renumbered = False  # has any point gone, or got a new index?
        # The user's values are copied all at once, at the end, so that two names for one stay so.
        self.writes: list[tuple[Any, Any, Any]] = []  # holder[key] = value
        self.twins: Parts = {}  # for each of the user's objects, the one in the new state
        self._met: set[int] = set()

    def carry(self, name: str, holder: Any, key: Any, was: Any, now: Any) -> None:
        """Change `holder[key]`, which is the fresh value, as the user changed `was` into `now`."""
        fresh = holder[key] if isinstance(holder, list) else holder.get(key, ABSENT)
        if was is now:
            return
        if not (type(was) is type(now) is type(fresh) and _can_merge(was, now, fresh)):
            return self._replace(name, holder, key, was, now, fresh)
        if id(was) in self._met or id(now) in self.twins:
            return self.writes.append((holder, key, now))
        self._met.add(id(was))
        self.twins[id(now)] = fresh
        if isinstance(fresh, IndexedParts):
            self.renumbered |= fresh.take_changes(was, now, self)
        elif isinstance(fresh, np.ndarray):
            self.twins[id(now)] = holder[key] = self._array(name, was, now, fresh)
        elif isinstance(fresh, list):
            self._list(name, was, now, fresh)
        else:
            self._mapping(name, _inside(was), _inside(now), _inside(fresh, to_edit=True))

    def rows(self, was: Array, now: Array, fresh: Array, places: Array) -> list[int]:
        """Carry each changed row over to the row of `fresh` that `places` gives; -1 is none.

        Returns the first few rows for which that fails.
        """

        def agree(a: Array, b: Array, tolerance: float = 0) -> Any:
            is_close = (
                np.isclose(a, b, tolerance, tolerance, True) if a.dtype.kind in "fc" else a == b
            )
            return is_close.all(axis=tuple(range(1, a.ndim)))

        changed = np.flatnonzero(~agree(was, now))
        kept = changed[places[changed] >= 0]
        if not self.insists:  # other parameters may make the same with another round-off
            there = fresh[places[kept]]
            kept = kept[agree(there, was[kept], 1e-12) | agree(there, now[kept], 1e-12)]
        fresh[places[kept]] = now[kept]
        return np.setdiff1d(changed, kept)[:3].tolist()

    def _replace(self, name: str, holder: Any, key: Any, was: Any, now: Any, fresh: Any) -> None:
        if equal(was, now) or equal(fresh, now):
            return
        if self.insists or equal(fresh, was):
            self.writes.append((holder, key, now))
        else:
            self.lost.append(name)

    def _array(self, name: str, was: Array, now: Array, fresh: Array) -> Array:
        head, tail = now[: len(was)], now[len(was) :]
        if len(fresh) == len(was):  # element by element, and in place, so that slices follow
            flat = fresh.flatten()
            if self.rows(was.ravel(), head.ravel(), flat, np.arange(flat.size)):
                self.lost.append(name)
            fresh[...] = flat.reshape(fresh.shape)
        elif not equal(was, head):
            self.lost.append(name)
        return np.concatenate([fresh, tail]) if len(tail) else fresh

    def _list(self, name: str, was: list[Any], now: list[Any], fresh: list[Any]) -> None:
        if len(fresh) == len(was):
            for i, item in enumerate(was):
                self.carry(f"{name}[{i}]", fresh, i, item, now[i])
        elif not equal(was, now[: len(was)]):
            self.lost.append(name)
        self.writes.append((fresh, slice(len(fresh), None), now[len(was) :]))

    def _mapping(self, name: str, was: Any, now: Any, fresh: Any) -> None:
        for key in was.keys() - now.keys():
            fresh.pop(key, None)
        for key, value in now.items():
            self.carry(f"{name}[{key!r}]", fresh, key, was.get(key, ABSENT), value)


def _can_merge(was: Any, now: Any, fresh: Any) -> bool:
    """Are they three of a kind that can be changed part by part? Anything else is one value."""
    if isinstance(was, np.ndarray):
        kinds = {(a.shape[1:], a.dtype, a.ndim) for a in (was, now, fresh)}
        return len(kinds) == 1 and was.ndim > 0 and not was.dtype.hasobject and len(now) >= len(was)
    if isinstance(was, list):
        return len(now) >= len(was)
    if isinstance(was, dict):  # a copy has other objects as its keys
        return not any(type(key).__hash__ is object.__hash__ for key in was if key is not None)
    if isinstance(was, IndexedParts) or hasattr(type(was), "_not_state"):
        return True
    is_special = callable(was) or isinstance(was, Shared) or hasattr(was, "__setstate__")
    return hasattr(was, "__dict__") and not is_special and type(was).__reduce__ is object.__reduce__


def _inside(value: Any, to_edit: bool = False) -> MutableMapping[Any, Any]:
    return value if isinstance(value, dict) else (not to_edit and parts(value)) or vars(value)
