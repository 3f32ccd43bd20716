"""A model's state under the names that it has in a file.

A built-in class declares those names in `_saved_`. Whatever else a model has, such as all that a
student's class adds, is saved under its attribute's name.
"""

import functools
from typing import Any

import numpy as np

from ..core import checks, newer
from ..core.checks import brief
from ..core.model import Model, forget_origin, saved_names
from ..core.state import BOOKKEEPING, cache, is_finite, state_of
from ..scenes.catalog import BUILT_IN
from .migrations import Saved


def read(model: Model) -> Saved:
    declared, attributes = _declared(model), state_of(model)
    for path in declared.values():
        attributes.pop(path[0], None)
    state = {name: functools.reduce(getattr, path, model) for name, path in declared.items()}
    return Saved(state, attributes)


def write(model: Model, saved: Saved) -> None:
    """Put a state that was `checked` into a new model."""
    for name, (*holders, attribute) in _declared(model).items():
        vars(functools.reduce(getattr, holders, model))[attribute] = saved.state[name]
    vars(model).update(saved.attributes)
    forget_origin(model)
    cache(model).clear()


def checked(model: Model, saved: Saved) -> Saved:
    """`saved`, if it is a state that this model could have. Else ValueError."""
    cls, fresh, declared = type(model), read(model), _declared(model)
    built_in = cls in BUILT_IN.values()
    missing = fresh.state.keys() - saved.state.keys()
    if not built_in:
        missing |= fresh.attributes.keys() - saved.attributes.keys()
    if missing:
        raise ValueError(f"its state lacks {min(missing)!r}")
    taken = {*cls.parameters, *BOOKKEEPING, *(path[0] for path in declared.values())}
    unknown = saved.state.keys() - saved_names(cls).keys()
    for name in saved.attributes.keys() - fresh.attributes.keys():
        is_method = callable(getattr(cls, name, None)) and name not in newer.names(cls)
        if built_in or name in taken or is_method:
            unknown.add(name)
    if unknown:
        raise ValueError(f"its state has an unknown {min(unknown)!r}")
    state = saved.state | {"time": checks.number("time", saved.state["time"], 0)}
    for name, path in declared.items():
        if built_in or path[0].startswith("_"):  # a subclass may keep anything in a public one
            state[name] = _like(name, state[name], fresh.state[name])
    return Saved(state, saved.attributes)


def _declared(model: Model) -> dict[str, list[str]]:
    """Each name with the path to its attribute. A subclass's own `reset` may not make them all."""
    paths = {name: path.split(".") for name, path in saved_names(type(model)).items()}
    return {name: path for name, path in paths.items() if path[0] in vars(model)}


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
