"""Catch the slips in a student's model that would otherwise give a wrong number in silence."""

import contextlib
import difflib
import dis
import inspect
import re
import string
import types
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from . import checks, newer, notices
from .copying import Copier, captured_by, names_in
from .state import equal, state_of

RUN_ON_COPIES = ("reset", "build", "step", "advance", "measure", "wind_now", "merged_radius")
BUILT_IN = re.compile(r"verlet_nb\.(?!simple$)")  # the names of their modules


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
    if name in newer.names(cls) and students_classes(cls):
        return
    if hasattr(cls, name) and not hides_method:
        return
    close = difflib.get_close_matches(name.lower(), model.parameters, n=1, cutoff=0.8)
    if busy and not close:
        return
    functions = _students_code(cls, dir(cls))
    if busy or any(name in _words_in(function) for function in functions):
        read = (name in _loaded(function.__code__, "LOAD_ATTR") for function in functions)
        if close and not _related(name, close[0]) and not any(read):
            notices.say(
                f"{cls.__name__} sets {name!r}, which is no parameter. Did you mean {close[0]!r}?"
            )
    elif close or hides_method or not functions:
        raise AttributeError(no_such_parameter(model, name))
    else:  # no error, since it may come from a helper that cannot be found from here
        notices.say(f"Nothing uses the new attribute. {no_such_parameter(model, name)}")


def unreset(model: Any) -> list[str]:
    """The attributes that look like state, in a model that has no `reset`."""
    state = state_of(model).items()
    return [n for n, v in state if n != "time" and not (isinstance(v, str) or callable(v))]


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
    for function in _students_code(type(model), RUN_ON_COPIES):
        for name in names_in(function.__code__):
            is_model = function.__globals__.get(name) is model
            if is_model and name in _loaded(function.__code__, "LOAD_GLOBAL"):
                raise TypeError(
                    f"cannot copy this {type(model).__name__}: {function.__name__}() uses the name "
                    f"{name!r}, which would still mean the original. Write self in a method, and "
                    "pass self to any other function."
                )


@contextlib.contextmanager
def watching_class(model: Any) -> Iterator[None]:
    """Warn if the block edits a list or array of the model's class: all its copies share that."""
    shared = {
        name: (value, Copier(model, model, {}).copy(value))
        for base in students_classes(type(model))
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


def students_classes(cls: type) -> list[type]:
    """The models of simple.py count too: they must act the same when pasted into a cell."""
    return [base for base in cls.__mro__[:-1] if not BUILT_IN.match(base.__module__)]


def _students_code(cls: type, methods: Iterable[str]) -> list[Any]:
    """Those of these methods that a student wrote, and the student's functions that they name."""
    classes = students_classes(cls)

    def members(names: Iterable[str]) -> list[Any]:
        found = [vars(base)[name] for name in names for base in classes if name in vars(base)]
        return [part for m in found for part in ([m.fget, m.fset] if type(m) is property else [m])]

    functions, waiting = [], members(methods)
    while waiting:
        function = waiting.pop()
        if inspect.isfunction(function) and (function := inspect.unwrap(function)) not in functions:
            functions.append(function)
            scope, names = function.__globals__, names_in(function.__code__)
            near = [*map(scope.get, names), *captured_by(function)]
            waiting += members(names)
            waiting += [f for f in near if inspect.isfunction(f) and f.__globals__ is scope]
    return functions


def _words_in(function: Any) -> set[Any]:
    texts = {word for word in function.__code__.co_consts if isinstance(word, str)}
    return names_in(function.__code__) | texts  # which may be for getattr


def _loaded(code: types.CodeType, how: str) -> set[str]:
    inner = (_loaded(part, how) for part in code.co_consts if isinstance(part, types.CodeType))
    return {step.argval for step in dis.get_instructions(code) if step.opname == how}.union(*inner)
