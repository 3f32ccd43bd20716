"""A parameter is declared once; sliders, checks, sweeps, labels and files all read that."""

import copy
import dataclasses
import functools
import inspect
import math
import numbers
import types
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from . import checks
from .language import word


class Words(str):
    """Text that is ready to be shown, where a Python name would have to be put into words."""


@dataclasses.dataclass(frozen=True)
class Parameter:
    """All that `param` was told, and the descriptor through which a model's value is set.

    `kind` is float, int, bool or tuple; None takes any value.
    """

    default: Any
    low: float | None = None
    high: float | None = None
    unit: str = ""
    help: str = ""
    valid: tuple[float, float] = (-math.inf, math.inf)
    choices: tuple[Any, ...] = ()
    rebuild: bool = False
    convert: Callable[[Any], Any] | None = None
    label: str = ""
    start: bool = False
    name: str = ""
    kind: type | None = None

    @property
    def title(self) -> str:
        """What `label` and `describe` are given for it."""
        return Words(self.label) if self.label else self.name

    def __get__(self, model: Any, owner: type | None = None) -> Any:
        try:
            return model.__dict__[self.name]
        except (AttributeError, KeyError):  # read on the class, or before `__init__` has run
            return self.default

    def __set__(self, model: Any, value: Any) -> None:
        if "time" in vars(model):
            model.set(**{self.name: value})
        else:  # it is still being made, by a constructor that @dataclass wrote
            vars(model)[self.name] = checked(self, value)


def param(
    default: Any,
    low: float | None = None,
    high: float | None = None,
    *,
    unit: str = "",
    help: str = "",
    valid: tuple[float, float] = (-math.inf, math.inf),
    choices: Sequence[Any] = (),
    rebuild: bool = False,
    convert: Callable[[Any], Any] | None = None,
    label: str = "",
    start: bool = False,
) -> Any:
    """Declare a parameter of a Model: `gravity: float = param(9.81, 0, 25, unit="m/s²")`.

    `low` and `high` are the ends of its slider; code may set anything within `valid`.
    `choices` makes a dropdown, and a default of True or False a checkbox. With `rebuild`, a
    change restarts the model. `convert` is your own check: it returns the value to keep.
    `label` names it on sliders and in figures, in any language. Files keep its Python name.
    `start` marks a starting value, such as an initial speed, which `fit` finds by itself.

    >>> class Planet(vn.Model):
    ...     mass: float = vn.param(1, 0.1, 10, unit="kg", valid=(0, 100))
    >>> Planet().mass = -1
    Traceback (most recent call last):
    ValueError: mass must be a number from 0 to 100 kg, not -1
    """
    if low is not None or high is not None:
        low, high = checks.number("low", low), checks.number("high", high)
        if low >= high:
            raise ValueError(f"a slider needs low < high, not {low:g} and {high:g}")
    if isinstance(choices, str) or not isinstance(choices, Iterable):
        raise TypeError(f"choices must be a list of values, not {checks.brief(choices)}")
    if convert is not None and not callable(convert):
        raise TypeError(f"convert must be a function, not {checks.brief(convert)}")
    start = checks.flag("start", start)
    rules = _read_valid(valid), tuple(choices), checks.flag("rebuild", rebuild), convert
    return Parameter(default, low, high, str(unit), str(help), *rules, str(label), start)


def _read_valid(valid: Any) -> tuple[float, float]:
    """Unlike other pairs, this one may hold an infinity."""
    if isinstance(valid, (tuple, list)) and len(valid) == 2:
        least, most = valid
        if all(isinstance(end, numbers.Real) for end in valid) and least <= most:
            return least, most
    raise ValueError(f"valid must be (least, most), not {checks.brief(valid)}")


def declare(cls: Any, root: type) -> None:
    """Gather a class's parameters and units, with those that it inherits. `root` is Model."""
    inherited: dict[str, Parameter] = {}
    units: dict[str, str] = {}
    for base in reversed(cls.__mro__):
        inherited.update(vars(base).get("parameters", {}))
        units.update(vars(base).get("units", {}))
    own = _own_parameters(cls, inherited)
    for name in own.keys() - inherited.keys() if cls is not root else ():
        if hasattr(root, name) or name == "time":
            advice = f"Model uses that name. Try {'my_' + name!r}."
            raise TypeError(f"a parameter cannot be called {name!r}: {advice}")
    _make_dataclass(cls, own)
    cls.parameters, cls.units = inherited | own, units
    if not any("__init__" in vars(base) for base in cls.__mro__[: cls.__mro__.index(root)]):
        # What Shift+Tab shows in Jupyter: the parameters, the class's own first.
        keyword, specs = inspect.Parameter.KEYWORD_ONLY, reversed(cls.parameters.values())
        shown = [inspect.Parameter(spec.name, keyword, default=spec.default) for spec in specs]
        cls.__signature__ = inspect.Signature(shown)


def _own_parameters(cls: type, inherited: dict[str, Parameter]) -> dict[str, Parameter]:
    annotations, own = inspect.get_annotations(cls), {}
    for name, value in vars(cls).items():
        if isinstance(value, Parameter):
            own[name] = _named(value, name, annotations.get(name, type(value.default)))
            if name in inherited and inherited[name].start:  # the base class still uses it so
                own[name] = dataclasses.replace(own[name], start=True)
        elif name in inherited:  # a plain value gives it a new default
            if inherited[name].kind and isinstance(value, (property, types.FunctionType)):
                raise TypeError(clash(cls, name, "is a parameter that it inherits"))
            own[name] = _with_default(inherited[name], value)
    return own


def clash(cls: type, name: str, why: str) -> str:
    own = f"my_{name.lstrip('_')}"
    return f"{cls.__name__} cannot have its own {name!r}, which {why}. Call yours {own!r}."


def _make_dataclass(cls: type, own: dict[str, Parameter]) -> None:
    """Make the parameters, and no other annotated name, the fields of a dataclass."""
    annotations = inspect.get_annotations(cls)
    cls.__annotations__ = {name: annotations.get(name, Any) for name in own}
    for name, spec in own.items():
        make = functools.partial(default, spec)
        setattr(cls, name, dataclasses.field(default_factory=make, metadata={"param": spec}))
    dataclasses.dataclass(cls, init=False, repr=False, eq=False, kw_only=True)
    for name, spec in own.items():
        setattr(cls, name, spec)


def _named(spec: Parameter, name: str, annotation: Any) -> Parameter:
    """A declaration, once its class has given it a name and a type."""
    value = spec.default
    kind: type | None = None
    if isinstance(value, bool):
        kind = bool
    elif isinstance(value, numbers.Real):
        kind = int if annotation in (int, "int") else float
    elif isinstance(value, (tuple, list)) and len(value) == 2:
        kind = tuple if all(isinstance(x, numbers.Real) for x in value) else None
    if spec.low is not None and kind not in (int, float):
        raise TypeError(f"{name} has a slider, so it needs a number, not {value!r}")
    if spec.start and (kind is not float or spec.choices):
        raise TypeError(f"{name} is a starting value, so it must be a float, not {value!r}")
    return _with_default(dataclasses.replace(spec, name=name, kind=kind), value)


def _with_default(spec: Parameter, value: Any) -> Parameter:
    return dataclasses.replace(spec, default=checked(spec, value))


def checked(spec: Parameter, value: Any) -> Any:
    """`value` in its proper type, or an error that says what is allowed."""
    if spec.convert:
        return spec.convert(value)
    if spec.choices:
        return checks.choice(spec.name, value, spec.choices)
    if spec.kind is bool:
        return checks.flag(spec.name, value)
    if spec.kind is int:
        return checks.integer(spec.name, value, *spec.valid)
    if spec.kind is float:
        return checks.number(spec.name, value, *spec.valid, spec.unit)
    if spec.kind is tuple:
        return checks.pair(spec.name, value, *spec.valid, spec.unit)
    return value


def default(spec: Parameter) -> Any:
    """The value for a new model. A list is copied, so that no model can edit the class's."""
    editable = isinstance(spec.default, (list, dict, set, np.ndarray)) and not spec.choices
    return copy.deepcopy(spec.default) if editable else spec.default


def has_control(spec: Parameter) -> bool:
    return bool(spec.choices) or spec.kind is bool or spec.low is not None


def same(a: Any, b: Any) -> bool:
    """Equality that is safe on arrays: they are the same only if they are one object."""
    return a is b or (isinstance(a, (int, float, str, tuple)) and type(a) is type(b) and a == b)


def header(name: str, unit: str = "") -> str:
    """A name at the top of a column in a file, which is the same in every language."""
    return label(Words(str(name).replace("_", " ")), unit)


def label(name: str | Sequence[str], unit: str = "") -> str:
    """A name, or several, as people read it in their own language: "segment length (m)"."""
    names: Any = name if isinstance(name, (list, tuple)) else [name]
    is_ready = [isinstance(each, Words) or "$" in str(each) for each in names]  # as in "$m_2$"
    words = ", ".join(n if ready else word("name", n) for n, ready in zip(names, is_ready))
    return Words(f"{words} ({unit})" if unit else words)


def describe(name: str, value: Any, unit: str = "") -> str:
    """A setting as people read it: "gravity = 1.62 m/s²"."""
    text = f"{value:.4g}" if isinstance(value, float) else option(value)
    return f"{label(name)} = {text}{'' if unit == '°' else ' '}{unit}".rstrip()


def option(value: Any) -> str:
    """One of a parameter's choices, as people read it."""
    return word("choice", value) if isinstance(value, str) and "_" not in value else str(value)
