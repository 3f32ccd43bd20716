"""A model's start: what `reset` makes from the present parameters, plus what the user did to it
before its first step, plus the parts that the user added.

A Start keeps two states: as `reset` made it, and as it was at the first step. To start again, run
`reset`, and carry the differences between those two over to the new state.
"""

import contextlib
import functools
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from . import notices
from .changes import ABSENT, ThreeWayMerge
from .copying import PLAIN, State
from .language import tr
from .state import IndexedParts, cache, copied, equal, replace_state, state_of

BUILT_IN = re.compile(r"verlet_nb\.(?!simple$)")  # simple.py must act the same in a cell


class Start(NamedTuple):
    """It is replaced and never edited, so a snapshot can share it."""

    built: State  # what `reset` made, and the model's other methods before the first step
    begun: State | None  # that, as the user changed it; None until the first step
    made: State = {}  # what `reset` alone made: a new dict each time
    same_settings: bool = True  # as `reset` had?
    grown: bool = False  # has the user added a part since the last frame?
    sizes: dict[str, int] = {}  # of a subclass's own lists, at the end of that frame


def settled(model: Any) -> Start:
    """The model's Start, with all that the user has done so far."""
    start = model._saved_start
    if start.begun is None:
        return start._replace(begun=frozen(model, start.built), grown=False, sizes=sizes(model))
    if not start.grown:
        return start
    now, begun = frozen(model, start.built), dict(start.begun)
    for name, value in now.items():  # a list that grew along with the parts holds notes on them
        if isinstance(value, IndexedParts):
            begun[name] = begun[name].extended(value)
        elif type(begun.get(name)) is type(value) and size(value) > start.sizes.get(name, np.inf):
            begun[name] = joined(begun[name], value, start.sizes[name])
    return start._replace(begun=begun, grown=False, sizes=sizes(model))


def update(model: Any, **fields: Any) -> None:
    vars(model)["_saved_start"] = model._saved_start._replace(**fields)


def frozen(model: Any, built: State) -> State:
    """A copy of the state, without the clock."""
    state = copied(model, state_of(model))
    del state["time"]
    for name, value in state.items():
        if isinstance(value, IndexedParts):
            value.freeze(built.get(name, value))
    return state


def edited(model: Any, start: Start) -> list[str]:
    """The attributes that the user changed. What differs from its own copy cannot be compared."""
    begun = start.begun or {}
    values = {n: v for n, v in begun.items() if not equal(start.built.get(n, ABSENT), v)}
    again = copied(model, values)
    return [name for name in values if equal(values[name], again[name])]


def is_edited(model: Any) -> bool:
    """Does its start hold more than its parameters alone would make?"""
    return bool(edited(model, settled(model)))


def added_parts(start: Start) -> int:
    """How many parts, forces and bodies a settled Start has beyond those that `reset` made."""

    def count(state: State) -> int:
        bundles = (value for value in state.values() if isinstance(value, IndexedParts))
        return sum(bundle.count() for bundle in bundles)

    return count(start.begun or start.built) - count(start.built)


def sizes(model: Any) -> dict[str, int]:
    """They matter only to a model that can have parts added."""
    own = vars(model)
    names = own.keys() - model._declared
    if not names or not any(isinstance(value, IndexedParts) for value in own.values()):
        return {}
    return {name: size(own[name]) for name in names if size(own[name]) >= 0}


def size(value: Any) -> int:
    """The length of a list, a dict or an array, or the value of a counter; or else -1."""
    if isinstance(value, (list, dict)) or (isinstance(value, np.ndarray) and value.ndim):
        return len(value)
    return value if type(value) is int else -1


def joined(first: Any, later: Any, count: int) -> Any:
    """`first`, and all that `later` has beyond this `count`."""
    if isinstance(later, np.ndarray):
        return np.concatenate([first, later[count:]]) if first.size else later[count:]
    if isinstance(later, dict):
        return first | dict([*later.items()][count:])
    return first + (later[count:] if isinstance(later, list) else later - count)


# Starting again


def restarting(reset: Callable[[Any], None]) -> Callable[[Any], None]:
    """For `reset`, so that a student's need not call super()."""

    @functools.wraps(reset)
    def reset_to_start(model: Any) -> None:
        return reset(model) if model._busy == "reset" else _restart(model, reset)  # through super()

    return reset_to_start


def _restart(model: Any, reset: Callable[[Any], None]) -> None:
    """Run `reset`, and carry the user's changes over. If that fails, the model stays as it was.

    An attribute that `reset` neither assigns nor edits is left alone, like a parameter.
    """
    own, start = vars(model), settled(model)
    before, was_busy, assigned = (state_of(model), model._saved_start), model._busy, set[str]()
    try:
        names = edited(model, start)
        present = copied(model, {name: own[name] for name in names if name in own})
        own.update(time=0.0, _busy="reset", _assigned_by_reset=assigned)
        reset(model)
        _unshare_parameters(model)
        built = frozen(model, {})
        names = [n for n in names if n in assigned or not equal(own.get(n), present.get(n))]
        lost = _carry_over(model, start, names, {*assigned, *names} & built.keys())
        own["_saved_start"] = Start(built, None, built)
        if was_busy == "advance":  # the rest of this frame is not the user's doing
            own["_saved_start"] = settled(model)
    except BaseException:
        replace_state(model, *before)
        raise
    finally:
        own["_busy"] = was_busy
        own.pop("_assigned_by_reset", None)
    if lost:
        notices.say(
            tr(
                "The model has started again, and could not put back {parts}. You had set or added "
                "that, but it does not fit the new start. Make the change again, or make it in the "
                "reset() or build() of a subclass.",
                parts=", ".join(dict.fromkeys(lost)),
            ),
            notices.NotPutBack,
        )


def follow_settings(model: Any) -> None:
    """Before the first step, a new setting makes a new start. If that is alike, the old stays."""
    state, start = state_of(model), model._saved_start
    model.reset()
    if equal(model._saved_start.made, start.made):
        replace_state(model, state, start._replace(same_settings=True))


def trial(origin: Any, values: State) -> Any:
    """A copy of a model that is at its start, with these settings: a sweep's row or a fit's trial.

    Raises NotPutBack if it would be a different experiment.
    """
    with notices.collected() as heard:
        if _is_its_settings(origin) and PLAIN.issuperset(map(type, values.values())):
            return type(origin)(**origin.settings() | values)  # which takes half the time
        twin = origin.copy(**values)
        if equal(twin.settings(), origin.settings()):  # a random start is drawn again even so
            twin.reset()
    for notice in heard:
        if isinstance(notice, notices.NotPutBack):
            raise notice
    return twin


def _is_its_settings(model: Any) -> bool:
    """Would its class make it from its settings alone? Ask only if it will not change."""
    if "is its settings" not in cache(model):
        plain = all(type(value) in (*PLAIN, tuple) for value in model.settings().values())
        is_ours = plain and not is_students(type(model))
        cache(model)["is its settings"] = is_ours and not is_edited(model)
    return cache(model)["is its settings"]


def is_students(cls: type) -> bool:
    return not BUILT_IN.match(cls.__module__)


def _unshare_parameters(model: Any) -> None:
    """After `self.x = self.start`, give the state its own list, so that the parameter stays."""
    given = [v for v in model.settings().values() if isinstance(v, (list, dict, set, np.ndarray))]

    def overlap(a: Any, b: Any) -> bool:
        return a is b or (type(a) is type(b) is np.ndarray and np.may_share_memory(a, b))

    shared = {n: v for n, v in state_of(model).items() if any(overlap(v, b) for b in given)}
    vars(model).update(copied(model, shared))


def _carry_over(model: Any, start: Start, names: list[str], made: set[str]) -> list[str]:
    """Make the user's changes to these attributes again. Returns the names of those that fail."""
    own, begun, merge = vars(model), start.begun or {}, ThreeWayMerge(start.same_settings)
    bundles = [name for name in names if isinstance(begun[name], IndexedParts)]
    others = [name for name in names if name not in bundles]
    if others:
        own.update(copied(model, {n: own[n] for n in made}))  # it may be a list of the notebook's
        # A changed attribute may be another name for a part of an unchanged one.
        alike = (n for n, v in begun.items() if n in made and equal(start.built.get(n), v))
        others = [*(name for name in alike if not isinstance(begun[name], IndexedParts)), *others]
    for name in bundles + others:
        was = start.built.get(name, ABSENT)
        may_hold_indices = name in names and size(begun[name]) >= 0 and not isinstance(was, float)
        if merge.renumbered and may_hold_indices:
            merge.lost.append(name)
        else:
            merge.carry(name.lstrip("_"), own, name, was, begun[name])
    values = copied(model, {"all": [value for *_, value in merge.writes]}, merge.twins)["all"]
    for (holder, key, _), value in zip(merge.writes, values):
        holder[key] = value
    return merge.lost


# What a model's own methods do is not the user's doing


def looking(method: Callable[..., Any]) -> Callable[..., Any]:
    """For `measure`, `picture` and `hover`, which may fill in a value on first use."""

    @functools.wraps(method)
    def look(model: Any, *arguments: Any, **options: Any) -> Any:
        if model._saved_start.begun is not None or model._busy:
            return method(model, *arguments, **options)
        with own_work(model, "look"):
            return method(model, *arguments, **options)

    return look


@contextlib.contextmanager
def own_work(model: Any, busy: str) -> Iterator[None]:
    """Before the first step, what this block changes counts as built, unless the user has too."""
    own, start = vars(model), model._saved_start
    before, was_busy = {} if start.begun is not None else frozen(model, {}), model._busy
    try:
        own["_busy"] = was_busy or busy
        yield
    finally:
        own["_busy"] = was_busy
    if start.begun is None and model._saved_start.made is start.made:
        changed = {
            n: v for n, v in frozen(model, {}).items() if not equal(v, before.get(n, ABSENT))
        }
        mine = (n for n in changed if equal(before.get(n, ABSENT), start.built.get(n, ABSENT)))
        update(model, built=start.built | {name: changed[name] for name in mine})


def letting_go(method: Callable[..., Any]) -> Callable[..., Any]:
    """For `release` and `hover`. A grip from before the first step ends for the start too."""

    @functools.wraps(method)
    def let_go(model: Any, *arguments: Any, **options: Any) -> Any:
        before = vars(model).copy()
        result = method(model, *arguments, **options)
        _forget_grip(model, before)
        return result

    return let_go


def _forget_grip(model: Any, before: State) -> None:
    (built, begun, *_), own = model._saved_start, vars(model)
    assigned = (name for name in begun or () if own.get(name) is not before.get(name))
    if ended := {n: built[n] for n in assigned if n in built and equal(own.get(n), built[n])}:
        update(model, begun=begun | ended)
