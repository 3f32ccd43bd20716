"""A model's state and its start, under the names that they have in a file.

A built-in class declares those names in `_saved_names`. Whatever else a model has, such as all that
a student's class adds, is saved under its attribute's name.
"""

import functools
from typing import Any

import numpy as np

from ..core import checks, start
from ..core.checks import brief
from ..core.copying import State
from ..core.model import Model
from ..core.state import BOOKKEEPING, cache, is_finite, replace_state, restore, snapshot, state_of
from ..scenes.catalog import BUILT_IN
from .migrations import Saved, Whole


def read(model: Model) -> Whole:
    """The start is left out if the parameters alone make it."""
    now, settled = named(model, state_of(model)), start.settled(model)
    if settled.same_settings and not start.edited(model, settled):
        return Whole(now)
    states = settled.built, None if model._saved_start.begun is None else settled.begun
    built, begun = (None if each is None else named(model, each | {"time": 0.0}) for each in states)
    return Whole(now, built, begun, settled.same_settings)


def named(model: Model, values: State) -> Saved:
    declared = _declared(model, values)
    state = {
        n: functools.reduce(getattr, rest, values[own]) for n, (own, *rest) in declared.items()
    }
    taken = {path[0] for path in declared.values()}
    return Saved(state, {name: value for name, value in values.items() if name not in taken})


def write(model: Model, whole: Whole) -> None:
    """Put it all into a new model. ValueError if that could not have had it."""
    new = snapshot(model)

    def put(saved: Saved, is_start: bool) -> None:
        restore(model, new)
        saved, values = checked(model, saved, is_start), state_of(model)
        declared = _declared(model, values)
        for name, (own, *rest) in declared.items():
            holder: Any = vars(values[own]) if rest else values
            holder[rest[0] if rest else own] = saved.state[name]
        kept = {own: values[own] for own, *_ in declared.values()} if is_start else values
        replace_state(model, kept | saved.attributes, new.start)
        cache(model).clear()
        try:
            model._check_state()
        except (LookupError, AttributeError, ValueError, TypeError) as error:
            raise ValueError(f"its state is inconsistent: {error}") from None

    states: list[State] = []
    for saved in filter(None, (whole.built, whole.begun)):
        put(saved, is_start=True)
        states.append(start.frozen(model, states[0] if states else {}))
    put(whole.now, is_start=False)
    built = states[0] if states else new.start.built if model.time else start.frozen(model, {})
    begun = states[-1] if whole.begun else built if model.time else None
    start.update(model, built=built, begun=begun, same_settings=whole.same_settings)
    start.update(model, sizes=start.sizes(model))


def checked(model: Model, saved: Saved, is_start: bool = False) -> Saved:
    """`saved`, if it is a state that this model could have. Else ValueError."""
    cls, values = type(model), state_of(model)
    fresh, declared, built_in = (
        named(model, values),
        _declared(model, values),
        cls in BUILT_IN.values(),
    )
    missing = fresh.state.keys() - saved.state.keys()
    if not (built_in or is_start):
        missing |= fresh.attributes.keys() - saved.attributes.keys()
    if missing:
        raise ValueError(f"its state lacks {min(missing)!r}")
    taken = {*cls.parameters, *BOOKKEEPING, *(path[0] for path in declared.values())}
    unknown = saved.state.keys() - cls._saved_names.keys()
    for name in saved.attributes.keys() - fresh.attributes.keys():
        if built_in or name in taken or name.startswith("__") or name in vars(Model):
            unknown.add(name)
    if unknown:
        raise ValueError(f"its state has an unknown {min(unknown)!r}")
    state = saved.state | {"time": checks.number("time", saved.state["time"], 0)}
    for name, path in declared.items():
        if built_in or path[0].startswith("_"):  # a subclass may keep anything in a public one
            state[name] = _like(name, state[name], fresh.state[name])
    return Saved(state, saved.attributes)


def _declared(model: Model, values: State) -> dict[str, list[str]]:
    """Each name with the path to its attribute. A subclass's own `reset` may not make them all."""
    paths = {name: path.split(".") for name, path in model._saved_names.items()}
    return {name: path for name, path in paths.items() if path[0] in values}


def _like(name: str, value: Any, fresh: Any) -> Any:
    """`value`, if it is finite and the kind of thing that a fresh model has under this name."""
    if isinstance(fresh, float):
        return checks.number(name, value)
    if type(fresh) is int:
        return checks.integer(name, value)
    if fresh is not None and type(value) is not type(fresh):
        raise ValueError(f"{name} must be a {type(fresh).__name__}, not {brief(value)}")
    if isinstance(fresh, np.ndarray):
        if fresh.dtype.names and set(value.dtype.names or ()) == set(fresh.dtype.names):
            rows = np.zeros(len(value), fresh.dtype)
            for column in fresh.dtype.names:
                rows[column] = _like(f"{name}.{column}", value[column], fresh[column])
            return rows
        if (value.dtype, value.ndim) != (fresh.dtype, fresh.ndim):
            raise ValueError(f"{name} must have {fresh.ndim} dimension(s) of {fresh.dtype}")
    if not is_finite(value):
        raise ValueError(f"{name} holds a NaN or an infinity")
    return value
