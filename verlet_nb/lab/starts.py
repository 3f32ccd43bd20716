"""Where each row of a sweep starts.

It is the model, reset with the row's values. But a model at time 0 may have been set up by hand
since its last reset (`ball.y = 5`). That is part of the experiment, so every row gets it too.
"""

import contextlib
import types
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np

from ..core import notices
from ..core.copying import Bundle, Copier, Shared, State
from ..core.model import Model, has_additions, origin
from ..core.params import checked, same
from ..core.state import cache, equal, parts, snapshot, state_of

Settings = dict[str, Any]
ABSENT = object()


class Starts:
    """Makes the model for each row. An executor's workers get a copy of it."""

    def __init__(self, model: Model, rows: list[Settings]) -> None:
        self.model = model
        self.edited: list[str] = []
        then, now = origin(model)[0] if model.time == 0 else {}, model.settings()
        self.earlier = {name: v for name, v in then.items() if not same(v, now[name])}
        self.own_row: Settings | None = None  # it is the model as it is, and so equals `record`
        probe = model.copy()
        wanted, plain = snapshot(probe).state, self._plain(probe)  # any warning is given here, once
        if model.time == 0:
            with notices.collected():
                self.edited = self._find_edits(probe, wanted, plain)
                is_stale = bool(self.earlier) and self._is_stale(probe, plain)
            own = (row for row in rows if all(_is_own(model, *item) for item in row.items()))
            self.own_row = next(own, None)  # only the first: a repeated trial is to start afresh
            if is_stale and self.own_row:
                self.own_row = self.own_row if len(rows) == 1 else None  # or it would stand out
                notices.say(
                    f"{min(self.earlier)} was changed after the last reset, so the model is not at "
                    "the start that its parameters give. Call reset() before a sweep or a record."
                )

    def make(self, row: Settings) -> Model:
        """The model for this row. Raises NotPutBack if it would be a different experiment."""
        model = self.model.copy()
        if row is self.own_row:
            return model
        row = {n: _for_twin(value, self.model, model) for n, value in row.items()}
        with notices.collected() as heard:
            wanted, plain = (snapshot(model).state, self._plain(model)) if self.edited else ({}, {})
            own = vars(_reset(model, row))
        for notice in heard:
            if isinstance(notice, notices.NotPutBack):
                raise notice
        for name in self.edited:
            was, now = plain.get(name, ABSENT), own.get(name, ABSENT)
            own[name] = _merged(name.lstrip("_"), wanted[name], was, now)
        cache(model).clear()
        return model

    def _plain(self, model: Model) -> State:
        """Reset it, and give the state that it would have had if no one had touched it."""
        later = {name: getattr(model, name) for name in self.earlier}
        _reset(model, self.earlier).set(**later)
        return snapshot(model).state

    def _is_stale(self, probe: Model, plain: State) -> bool:
        """Would a reset now give another start, and not by chance?"""
        now = snapshot(_reset(probe, {})).state
        return not equal(plain, now) and equal(now, state_of(_reset(probe, {})))

    def _find_edits(self, probe: Model, wanted: State, plain: State) -> list[str]:
        """The attributes that were set by hand, and not by chance or by being looked at."""

        def differing(names: Iterable[str], a: State, b: State) -> list[str]:
            return [name for name in names if not equal(a.get(name, ABSENT), b.get(name, ABSENT))]

        names, after_reset = differing(wanted, wanted, plain), origin(self.model)[1]
        names = differing(names, wanted, Copier(self.model, probe, {}).attributes(after_reset))
        if not names:
            return []
        ignored = differing(names, wanted, Copier(probe, probe, {}).attributes(wanted))  # opaque
        ignored += [n for n in names if isinstance(getattr(type(probe), n, 0), cached_property)]
        for look in (probe.measure, probe.picture):  # which may fill in a value on first use
            with contextlib.suppress(Exception):
                look()
            names = differing(names, wanted, vars(probe))
        if not after_reset or has_additions(probe):  # so only a second reset can show chance
            ignored += differing(names, plain, self._plain(probe))
        return [name for name in names if name not in ignored]


def _reset(model: Model, values: Settings) -> Model:
    rebuilds = any(model.parameters[n].rebuild and not _is_own(model, n, values[n]) for n in values)
    model.set(**values)
    if not rebuilds:
        model.reset()
    return model


def _for_twin(value: Any, model: Model, twin: Model) -> Any:
    """A swept function that reads the model must read the row's; a swept list is the row's own."""
    is_ours = isinstance(value, (types.FunctionType, list, dict, np.ndarray))
    return Copier(model, twin, {}).copy(value) if is_ours else value


def _is_own(model: Model, name: str, value: Any) -> bool:
    try:
        return equal(checked(model.parameters[name], value), getattr(model, name))
    except Exception:  # its row will say what is wrong with it
        return False


def _merged(name: str, wanted: Any, plain: Any, fresh: Any) -> Any:
    """`fresh`, with the edits that turned `plain` into `wanted`. In place, so that aliases hold."""
    if equal(wanted, plain):
        return fresh
    three = wanted, plain, fresh
    if len(set(map(type, three))) == 1:
        if isinstance(fresh, np.ndarray) and len({(x.shape, x.dtype) for x in three}) == 1:
            edited = wanted != plain
            kept = (fresh == plain) | (fresh == wanted) | ((plain != plain) & (fresh != fresh))
            if fresh.flags.writeable and kept[edited].all():
                fresh[edited] = wanted[edited]
                return fresh
        inner = [_inside(x) for x in three]
        if None not in inner and inner[0].keys() == inner[1].keys() == inner[2].keys():
            return _merged_inside(name, fresh, *inner)
    if equal(fresh, plain) or equal(fresh, wanted):
        return wanted
    raise notices.NotPutBack(
        f"{name} was set by hand, but these values start it differently. Set it in the reset() or "
        "build() of a subclass, or sweep a model that has not been set up by hand."
    )


def _inside(value: Any) -> Any:
    if (found := parts(value)) is not None or callable(value) or isinstance(value, Shared):
        return found
    return None if hasattr(value, "__setstate__") else getattr(value, "__dict__", None) or None


def _merged_inside(name: str, whole: Any, wanted: Any, plain: Any, fresh: Any) -> Any:
    new = {}
    for key in fresh:
        where = key if isinstance(whole, Bundle) else f"{name}[{key!r}]"
        new[key] = _merged(where, wanted[key], plain[key], fresh[key])
    if isinstance(whole, tuple):
        return getattr(whole, "_make", tuple)(new.values())
    target = whole if hasattr(whole, "__setitem__") and parts(whole) is not None else vars(whole)
    for key, value in new.items():
        if value is not fresh[key]:
            target[key] = value
    return whole
