"""What happens when a class is derived from Model. `root` is Model itself."""

import dataclasses
import functools
import inspect
from typing import Any

from . import newer, params
from .params import Parameter
from .slips import students_classes, warn_of_misspelt_methods
from .state import BOOKKEEPING


def declare(cls: Any, root: type) -> None:
    """Gather the class's parameters and units, with those that it inherits."""
    parameters: dict[str, Parameter] = {}
    units: dict[str, str] = {}
    for base in reversed(cls.__mro__):
        parameters.update(vars(base).get("parameters", {}))
        units.update(vars(base).get("units", {}))
    cls._students_ = students_classes(cls)
    cls._taken_ = newer.taken(cls)
    for name, owner in cls._taken_.items():
        _give_up(cls, name, owner, parameters)
    own = _own_parameters(cls, parameters)
    cls._defaults_ = {name for name in own if not isinstance(vars(cls)[name], Parameter)}
    if cls is not root:
        _refuse_taken_names([name for name in own if name not in parameters], root)
        warn_of_misspelt_methods(cls, root)
    _make_dataclass(cls, own)
    cls.parameters, cls.units = parameters | own, units
    for name in cls._taken_.keys() - cls.parameters.keys():
        cls.__dataclass_fields__.pop(name, None)
    cls._not_state_ = BOOKKEEPING | cls.parameters.keys()
    if not any("__init__" in vars(base) for base in cls.__mro__[: cls.__mro__.index(root)]):
        cls.__signature__ = _signature(cls.parameters)


def _give_up(cls: Any, name: str, owner: Any, inherited: dict[str, Parameter]) -> None:
    """Leave a newer parameter's name to a subclass that has its own use for it."""
    if inherited[name] is owner.parameters[name]:
        del inherited[name]
    if inspect.getattr_static(cls, name) is owner.parameters[name]:
        setattr(cls, name, newer.Unset(name))


def _own_parameters(cls: type, inherited: dict[str, Parameter]) -> dict[str, Parameter]:
    annotations, own = inspect.get_annotations(cls), {}
    for name, value in vars(cls).items():
        if isinstance(value, Parameter):
            own[name] = params.named(value, name, annotations.get(name, type(value.default)))
        elif name in inherited:  # a plain value gives it a new default
            own[name] = params.with_default(inherited[name], value)
    return own


def _make_dataclass(cls: type, own: dict[str, Parameter]) -> None:
    """Make the parameters, and no other annotated name, the fields of a dataclass."""
    annotations = inspect.get_annotations(cls)
    cls.__annotations__ = {name: annotations.get(name, Any) for name in own}
    for name, spec in own.items():
        make = functools.partial(params.default, spec)
        setattr(cls, name, dataclasses.field(default_factory=make, metadata={"param": spec}))
    dataclasses.dataclass(cls, init=False, repr=False, eq=False, kw_only=True)
    for name, spec in own.items():
        setattr(cls, name, spec)


def _signature(parameters: dict[str, Parameter]) -> inspect.Signature:
    """What Shift+Tab shows in Jupyter: the parameters, the class's own first."""
    keyword, specs = inspect.Parameter.KEYWORD_ONLY, reversed(parameters.values())
    return inspect.Signature([inspect.Parameter(s.name, keyword, default=s.default) for s in specs])


def _refuse_taken_names(names: list[str], root: type) -> None:
    for name in names:
        if hasattr(root, name) or name == "time":
            advice = f"Model uses that name. Try {'my_' + name!r}."
            raise TypeError(f"a parameter cannot be called {name!r}: {advice}")
