"""What happens when a class is derived from Model. `root` is Model itself."""

import dataclasses
import difflib
import functools
import inspect
import warnings
from collections.abc import Callable
from typing import Any

from .params import Parameter


def declare(cls: Any, root: type) -> None:
    """Gather the class's parameters and units, with those that it inherits."""
    parameters: dict[str, Parameter] = {}
    units: dict[str, str] = {}
    for base in reversed(cls.__mro__):
        parameters.update(vars(base).get("parameters", {}))
        units.update(vars(base).get("units", {}))
    own = _own_parameters(cls, parameters)
    if cls is not root:
        _refuse_taken_names([name for name in own if name not in parameters], root)
        _warn_of_misspelling(cls, root)
    _make_dataclass(cls, own)
    cls.parameters, cls.units = parameters | own, units
    cls._not_state = cls._TRANSIENT | cls.parameters.keys()
    if "reset" in vars(cls):
        cls.reset = _rewinding(cls.reset)
    if cls.__init__ is vars(root)["__init__"]:
        cls.__signature__ = _signature(cls.parameters)


def _own_parameters(cls: type, inherited: dict[str, Parameter]) -> dict[str, Parameter]:
    annotations, own = inspect.get_annotations(cls), {}
    for name, value in vars(cls).items():
        if isinstance(value, dataclasses.Field) and "param" in value.metadata:
            spec = value.metadata["param"]
            own[name] = spec._named(name, annotations.get(name, type(spec.default)))
        elif name in inherited:  # a plain value gives it a new default
            own[name] = dataclasses.replace(inherited[name], default=inherited[name]._check(value))
    return own


def _make_dataclass(cls: type, own: dict[str, Parameter]) -> None:
    """Make the parameters, and no other annotated name, the fields of a dataclass."""
    annotations = inspect.get_annotations(cls)
    cls.__annotations__ = {name: annotations.get(name, Any) for name in own}
    for name, spec in own.items():
        setattr(cls, name, spec._field())
    dataclasses.dataclass(cls, init=False, repr=False, eq=False, kw_only=True)
    for name, spec in own.items():
        setattr(cls, name, spec.default)


def _signature(parameters: dict[str, Parameter]) -> inspect.Signature:
    """What Shift+Tab shows in Jupyter: the parameters, the class's own first."""
    keyword, specs = inspect.Parameter.KEYWORD_ONLY, reversed(parameters.values())
    return inspect.Signature([inspect.Parameter(s.name, keyword, default=s.default) for s in specs])


def _refuse_taken_names(names: list[str], root: type) -> None:
    for name in names:
        if hasattr(root, name) or name == "time":
            advice = f"Model uses that name. Try {'my_' + name!r}."
            raise TypeError(f"a parameter cannot be called {name!r}: {advice}")


def _warn_of_misspelling(cls: type, root: type) -> None:
    """A method called `advanse` would never run, and nothing else would say so."""
    own = [name for name, value in vars(cls).items() if inspect.isfunction(value)]
    for name in ("reset", "advance", "measure", "picture"):
        unwritten = inspect.unwrap(getattr(cls, name)) is inspect.unwrap(getattr(root, name))
        if unwritten and (close := difflib.get_close_matches(name, own, n=1, cutoff=0.8)):
            words = f"{cls.__name__} has a method {close[0]!r}, but no {name!r}: is it misspelt?"
            warnings.warn(words, stacklevel=4)


def _rewinding(reset: Callable[[Any], None]) -> Callable[[Any], None]:
    """Make a `reset` zero the clock too, so that a student's need not call super()."""

    @functools.wraps(reset)
    def rewind_and_reset(self: Any) -> None:
        was_busy = self._busy
        vars(self).update(time=0.0, _busy=True)
        try:
            reset(self)
        finally:
            self._busy = was_busy

    return rewind_and_reset
