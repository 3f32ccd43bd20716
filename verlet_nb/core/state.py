"""A model's state: take a snapshot of it, put one back, compare two, and undo a failed frame."""

import cmath
import dataclasses
import itertools
import sys
import types
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, NamedTuple

import numpy as np

from . import notices
from .checks import Array
from .copying import PLAIN, Copier, Parts, State, captured_by
from .language import tr

BOOKKEEPING = {"_cache", "_busy", "_assigned_by_reset", "_saved_start"}
LONG = 50  # items: a shorter list is copied in every frame, whatever is done to it


class IndexedParts:
    """Parts that refer to each other by index, such as a World's. It handles them itself."""

    motion: ClassVar[tuple[str, ...]]  # the arrays that a frame may edit in place

    def snapshot(self, *motion: Array) -> Any:
        """A quick copy, which is given the copies of its `motion`."""
        raise NotImplementedError

    def contents(self) -> State:
        """All that tells it from another."""
        raise NotImplementedError

    def count(self) -> int:
        """Of its parts of all kinds."""
        raise NotImplementedError

    def is_sane(self) -> bool:
        """A quick look. If True, there is no NaN and no infinity."""
        raise NotImplementedError

    def freeze(self, built: Any) -> None:
        """Make this snapshot fit to keep in a Start, beside the one of what `reset` has `built`."""
        raise NotImplementedError

    def extended(self, later: Any) -> Any:
        """This one, with the parts that a `later` one has gained."""
        raise NotImplementedError

    def take_changes(self, was: Any, now: Any, merge: Any) -> bool:
        """Take what the user did to `was`. True if any part has lost its index."""
        raise NotImplementedError


def state_of(model: Any) -> State:
    """All its attributes but the parameters and the bookkeeping. They are not copied."""
    own = model.__dict__
    return {name: own[name] for name in itertools.filterfalse(model._not_state.__contains__, own)}


def cache(model: Any) -> dict[Any, Any]:
    """A place for what can be worked out again. It is never copied or saved."""
    return model.__dict__["_cache"]


class Snapshot(NamedTuple):
    """A state that later steps cannot change."""

    model: Any  # whose it was
    state: State
    start: Any  # the model's Start at that time

    @property
    def time(self) -> float:
        return self.state["time"]


def copied(model: Any, state: State, known: Parts | None = None) -> State:
    """A copy of a state, or of a part of one, for the same model."""
    values: dict[Any, Any] = {}
    bundles = {}
    for name, value in state.items():
        if isinstance(value, IndexedParts):
            bundles[name] = value
            for part in value.motion:
                values[name, part] = getattr(value, part)
        elif type(value) not in PLAIN:
            values[name] = value
    copies: dict[Any, Any] = Copier(model, model, False, known).copy(values) if values else {}
    for name, bundle in bundles.items():
        copies[name] = bundle.snapshot(*[copies.pop((name, part)) for part in bundle.motion])
    return state | copies


def snapshot(model: Any, known: Parts | None = None) -> Snapshot:
    return Snapshot(model, copied(model, state_of(model), known), model._saved_start)


def restore(model: Any, moment: Snapshot) -> None:
    """Give `model` the state of a snapshot, which may be of its twin, and can be used again."""
    if moment.model is model:
        replace_state(model, copied(model, moment.state), moment.start)
    else:
        copier = Copier(moment.model, model, whole=True)
        replace_state(model, *copier.copy_with(moment.state, moment.start))


def replace_state(model: Any, state: State, start: Any) -> None:
    for name in state_of(model).keys() - state.keys():
        del vars(model)[name]
    vars(model).update(state, _saved_start=start)


# Looking into a state


def parts(value: Any) -> Any:
    """What a value holds, as a dict; or None if it cannot be looked into."""
    if isinstance(value, dict):
        return value
    if isinstance(value, (list, tuple, deque)):
        return dict(enumerate(value))
    if isinstance(value, IndexedParts):
        return value.contents()
    if hasattr(type(value), "_not_state"):  # a model within a model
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
        if (a.shape, a.dtype) != (b.shape, b.dtype):
            return False
        columns = a.dtype.names  # a table has gaps, which may hold anything
        return all(equal(a[n], b[n]) for n in columns) if columns else a.tobytes() == b.tobytes()
    if isinstance(a, (set, frozenset, types.CodeType)):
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
        if isinstance(value, IndexedParts):
            if not value.is_sane() and (found := turned_non_finite(vars(value), was.contents())):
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
    if isinstance(value, IndexedParts):  # with its own attributes, and its pins
        return 2000 + 3 * sum(getattr(value, name).nbytes for name in value.motion) // 2
    return sys.getsizeof(value) + sum(map(size_of, (parts(value) or {}).values()))


# Undo


def whole_or_not_at_all(frame: Callable[[Any], None], model: Any) -> None:
    """Run `frame(model)`. If it raises, is interrupted or makes a NaN, put the model back."""
    kept = cache(model)
    if "no undo" in kept:
        return frame(model)
    if logs := kept.setdefault("logs", []):  # most models have none, and their frames are short
        logs = kept["logs"] = [log for log in logs if log.catch_up(model)]
    before = snapshot(model, {id(log.items): log.copy for log in logs} if logs else None)
    try:
        frame(model)
        seen = {id(log.items): len(log.copy) for log in logs} if logs else {}
        if name := turned_non_finite(model.__dict__, before.state, seen):
            raise FloatingPointError(
                tr(
                    "{name} became infinite or NaN at t = {time:.3f} s, so that frame was undone.\n"
                    "Look for a division by zero, or try a smaller dt.",
                    name=name.lstrip("_"),
                    time=before.time,
                )
            )
    except BaseException:  # an interrupt too
        kept.pop("logs", None)
        doubtful = [log for log in logs if log.keep_edits(model)]
        restore(model, before)
        if doubtful:
            notices.say(
                tr("A long list was edited, not just added to. Only its length was undone.")
            )
        raise
    if not model._declared.issuperset(before.state):
        logs += _new_logs(model.__dict__, before.state, set(seen))


def switch_undo_off(model: Any) -> None:
    """For a copy that is thrown away if it fails: it then steps several times as fast."""
    cache(model)["no undo"] = True


@dataclasses.dataclass
class Log:
    """A long list that was seen only to grow, such as a history of positions.

    Copying it in every frame would make n frames cost n². So one copy is kept and added to.
    """

    items: list[Any]
    copy: list[Any]
    frames_left: int  # until it is copied and compared in full again

    def only_grew(self) -> bool:
        return equal(self.items[: len(self.copy)], self.copy)

    def ends_alike(self) -> bool:
        return equal(self.items[len(self.copy) - 1 : len(self.copy)], self.copy[-1:])

    def keep_edits(self, model: Any) -> bool:
        """An edit in its middle may be of any recent frame, so undo must not lose it."""
        if edited := self.ends_alike() and not self.only_grew():
            self.copy[:] = copied(model, {"items": self.items[: len(self.copy)]})["items"]
        return edited

    def catch_up(self, model: Any) -> bool:
        """Copy the new items. False if it may be no log now."""
        self.frames_left -= 1
        if is_log := self.frames_left >= 0 and self.ends_alike():
            self.copy += copied(model, {"items": self.items[len(self.copy) :]})["items"]
        return is_log


def _new_logs(now: Any, was: Any, seen: set[int]) -> Iterator[Log]:
    """The long lists in `now` that have only grown since its copy `was`."""
    if (
        type(now) in PLAIN
        or now is was
        or id(now) in seen
        or isinstance(now, (np.ndarray, IndexedParts))
    ):
        return
    seen.add(id(now))
    if type(now) is type(was) is list and len(now) > max(LONG, len(was)):
        yield from filter(Log.only_grew, [Log(now, was, frames_left=len(now) // 2)])
    elif not isinstance(now, (list, tuple, deque)) or len(now) <= LONG:
        new, old = (parts(value) or getattr(value, "__dict__", {}) for value in (now, was))
        for key in old.keys() & new.keys():
            yield from _new_logs(new[key], old[key], seen)
