"""Catch the slips in a student's model that would otherwise give a wrong number in silence."""

import contextlib
import difflib
import dis
import inspect
import string
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import checks, notices
from .copying import Copier
from .state import equal


def no_such_parameter(model: Any, name: str) -> str:
    advice = checks.suggest(name, model.parameters)
    return f"{type(model).__name__} has no parameter {name!r}. {advice}"


def check_new_attribute(model: Any, name: str, value: Any, busy: bool) -> None:
    """`model.name = value` makes a new attribute. Was a parameter meant?

    A model's own code may make any, and gets at most a hint. `busy` says that it is running.
    """
    cls = type(model)
    if name.startswith("_"):
        return
    hides_method = inspect.isfunction(getattr(cls, name, None)) and not callable(value)
    if hasattr(cls, name) and not hides_method:
        return
    close = difflib.get_close_matches(name.lower(), model.parameters, n=1, cutoff=0.8)
    methods = [*_students_methods(cls)]
    if busy or any(name in method.__code__.co_names for method in methods):
        if close and not _related(name, close[0]):
            notices.say(
                f"{cls.__name__} sets {name!r}, which is no parameter. Did you mean {close[0]!r}?"
            )
    elif close or hides_method or not methods:
        raise AttributeError(no_such_parameter(model, name))


def _related(name: str, parameter: str) -> bool:
    """Pairs such as `masses` and `mass`, `angle` and `angle0`, or `x_end` and `y_end`."""
    a, b = (word.rstrip(string.digits) for word in (name, parameter))
    return a in b or b in a or name[1:] == parameter[1:] or name[:-1] == parameter[:-1]


def warn_of_misspelt_methods(cls: type, root: type) -> None:
    """A method called `advanse` would never run, and nothing else would say so."""
    own = [name for name, value in vars(cls).items() if inspect.isfunction(value)]
    written = {name for base in cls.__mro__ if base is not root for name in vars(base)}
    for name in ("reset", "advance", "measure", "picture"):
        if name not in written and (close := difflib.get_close_matches(name, own, n=1, cutoff=0.8)):
            words = f"{cls.__name__} has a method {close[0]!r}, but no {name!r}: is it misspelt?"
            warnings.warn(words, stacklevel=4)


def refuse_own_name(model: Any) -> None:
    """A method that says `ball.y` for `self.y` would make every copy use the original."""
    for method in _students_methods(type(model)):
        names = [n for n in method.__code__.co_names if method.__globals__.get(n) is model]
        for code in dis.get_instructions(method) if names else ():
            if code.opname == "LOAD_GLOBAL" and code.argval in names:
                raise TypeError(
                    f"cannot copy this {type(model).__name__}: {method.__name__}() uses the name "
                    f"{code.argval!r}, which would still mean the original. Write self there."
                )


@contextlib.contextmanager
def watching_class(model: Any) -> Iterator[None]:
    """Warn if the block edits a list or array of the model's class: all its copies share that."""
    shared = {
        name: (value, Copier(model, model, {}).copy(value))
        for base in _students_classes(type(model))
        for name, value in vars(base).items()
        if isinstance(value, (list, dict, set, np.ndarray)) and not hasattr(base.__base__, name)
        if not name.startswith("__")
    }
    yield
    for name, (now, before) in shared.items():
        if not equal(now, before):
            notices.say(
                f"{type(model).__name__}.{name} belongs to the class, so every run goes on from "
                f"the last. Make it in reset(), as self.{name} = ..."
            )


def _students_classes(cls: type) -> list[type]:
    return [base for base in cls.__mro__[:-1] if not base.__module__.startswith("verlet_nb.")]


def _students_methods(cls: type) -> Iterator[Any]:
    for base in _students_classes(cls):
        for member in vars(base).values():
            function = member.fset if isinstance(member, property) else member
            if inspect.isfunction(function):
                yield inspect.unwrap(function)
