"""Let a student's class keep a name that the toolkit has begun to use since it was written.

A built-in class lists such methods and parameters in `_newer_`. A subclass whose own code defines
or assigns one of the parameters does not inherit it, and the built-in code sees its default.
"""

import contextlib
import dis
import inspect
import types
from collections.abc import Iterator
from typing import Any

from .state import cache


class Unset:
    """Hides a parameter of a base class, so that the name is an ordinary attribute."""

    def __init__(self, name: str) -> None:
        self.name = name

    def __get__(self, model: Any, owner: type) -> Any:
        raise AttributeError(f"{owner.__name__!r} object has no attribute {self.name!r}")


def names(cls: type) -> set[str]:
    return {name for base in cls.__mro__ for name in vars(base).get("_newer_", ())}


def taken(cls: type) -> dict[str, type]:
    """The newer parameters that a class uses for its own ends, each with the class that has it."""
    found = {}
    for owner in cls.__mro__[1:]:
        heirs = [base for base in cls.__mro__[:-1] if base not in owner.__mro__]
        for name in vars(owner).get("_newer_", ()):
            if name in vars(owner)["parameters"] and _is_taken(name, heirs):
                found[name] = owner
    return found


def _is_taken(name: str, classes: list[type]) -> bool:
    """A plain number that no code mentions is only a new default, as for any other parameter."""
    uses = {step.opname for step in _instructions(classes) if step.argval == name}
    for values in (vars(base) for base in classes if name in vars(base)):
        plain = isinstance(values[name], (int, float)) or name in values.get("_defaults_", ())
        if uses or not plain:
            return True
    return "STORE_ATTR" in uses


def setting(model: Any, owner: type[Any], name: str) -> Any:
    """A newer parameter's value, for the code of the built-in class that is its `owner`."""
    return owner.parameters[name].default if name in model._taken_ else getattr(model, name)


def without_taken(
    model: Any, measured: dict[str, float], newer: tuple[str, ...]
) -> dict[str, float]:
    """Leave out the `newer` measurements that a subclass makes too: ours could replace its own."""
    kept = cache(model)
    if newer not in kept:
        kept[newer] = ()
        mentioned = (str(step.argval) for step in _instructions(model._students_))
        if any(name in text for text in mentioned for name in newer):
            with contextlib.suppress(Exception):  # if it cannot do without them, they are not its
                twin = model.copy()
                settled = {names: kept[names] for names in kept if isinstance(names, tuple)}
                cache(twin).update(settled | {newer: newer})
                kept[newer] = twin.measure().keys() & newer
    for name in kept[newer]:
        del measured[name]
    return measured


def _instructions(classes: list[type]) -> Iterator[dis.Instruction]:
    members = [member for base in classes for member in vars(base).values()]
    members += [f for m in members if isinstance(m, property) for f in (m.fget, m.fset)]
    codes = [inspect.unwrap(member).__code__ for member in members if inspect.isfunction(member)]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, types.CodeType)]
        yield from dis.get_instructions(code)
