"""Where each row of a sweep starts.

It is the model, reset with the row's values. But a model at time 0 may have been set up by hand
since its last reset (`ball.y = 5`). That is part of the experiment, so every row gets it too.
"""

from typing import Any

import numpy as np

from ..core import notices
from ..core.copying import Bundle, Shared
from ..core.model import Model, earlier_settings
from ..core.params import checked
from ..core.state import cache, equal, parts, snapshot, state_of

Settings = dict[str, Any]
ABSENT = object()


class Starts:
    """Makes the model for each row. An executor's workers get a copy of it."""

    def __init__(self, model: Model, values: dict[str, list[Any]]) -> None:
        self.model = model.copy()
        own = {name for name in values if all(_is_own(model, name, v) for v in values[name])}
        self.varied = values.keys() - own
        self.at_start = model.time == 0
        # What was changed after the reset is changed after it in each row, too.
        self.earlier = earlier_settings(self.model) if self.at_start else {}
        self.edited = self._find_edits()

    def make(self, row: Settings) -> Model:
        """The model for this row. Raises NotPutBack if it would be a different experiment."""
        model = self.model.copy()
        row = {name: value for name, value in row.items() if name in self.varied}
        is_own = all(_is_own(model, n, v) and n not in self.earlier for n, v in row.items())
        # At the model's own values even a random start is kept, so that the row equals `record`.
        names = list(state_of(model)) if self.at_start and is_own else self.edited
        with notices.collected() as heard:
            if names:
                wanted, plain = snapshot(model).state, snapshot(self._reset(model, {})).state
            if not (names and is_own):
                self._reset(model, row)
        for notice in heard:
            if isinstance(notice, notices.NotPutBack):
                raise notice
        own = vars(model)
        for name in names:
            was, now = plain.get(name, ABSENT), own.get(name, ABSENT)
            own[name] = _merged(name, wanted[name], was, now)
        cache(model).clear()
        return model

    def _reset(self, model: Model, row: Settings) -> Model:
        later = {name: getattr(model, name) for name in self.earlier.keys() - row.keys()}
        first = self.earlier | row
        rebuilt = any(
            model.parameters[n].rebuild and not _is_own(model, n, first[n]) for n in first
        )
        model.set(**first)
        if not rebuilt:
            model.reset()
        model.set(**later)
        return model

    def _find_edits(self) -> list[str]:
        """The attributes that are not as `reset` leaves them, and not by chance."""
        model = self.model.copy()
        wanted = snapshot(model).state
        plain = snapshot(self._reset(model, {})).state  # any warning is given here, once
        names = [name for name in wanted if not equal(wanted[name], plain.get(name, ABSENT))]
        if not (names and self.at_start):
            return []
        with notices.collected():
            again = state_of(self._reset(model, {}))
        return [name for name in names if equal(plain.get(name), again.get(name))]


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
    return getattr(value, "__dict__", None) or None


def _merged_inside(name: str, whole: Any, wanted: Any, plain: Any, fresh: Any) -> Any:
    new = {}
    for key in fresh:
        where = key if isinstance(whole, Bundle) else f"{name}[{key!r}]"
        new[key] = _merged(where, wanted[key], plain[key], fresh[key])
    if isinstance(whole, tuple):
        return getattr(whole, "_make", tuple)(new.values())
    target = whole if hasattr(whole, "__setitem__") and parts(whole) is not None else vars(whole)
    for key, value in new.items():
        target[key] = value
    return whole
