"""A parameter is declared once; sliders, checks, sweeps, labels and files all read that."""

import dataclasses
import math
import numbers
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from . import checks


@dataclasses.dataclass(frozen=True)
class Parameter:
    """All that `param` was told. `kind` is float, int, bool or tuple; None takes any value."""

    default: Any
    low: float | None = None
    high: float | None = None
    unit: str = ""
    help: str = ""
    valid: tuple[float, float] = (-math.inf, math.inf)
    choices: tuple[Any, ...] = ()
    rebuild: bool = False
    convert: Callable[[Any], Any] | None = None
    name: str = ""
    kind: type | None = None

    @property
    def _has_control(self) -> bool:
        return bool(self.choices) or self.kind is bool or self.low is not None

    def _check(self, value: Any) -> Any:
        """`value` in its proper type, or an error that says what is allowed."""
        if self.convert:
            return self.convert(value)
        if self.choices:
            return checks.choice(self.name, value, self.choices)
        if self.kind is bool:
            return checks.flag(self.name, value)
        if self.kind is int:
            return checks.integer(self.name, value, *self.valid)
        if self.kind is float:
            return checks.number(self.name, value, *self.valid, self.unit)
        if self.kind is tuple:
            return checks.pair(self.name, value, *self.valid, self.unit)
        return value

    def _field(self) -> Any:
        """A dataclass field that carries this declaration."""
        return dataclasses.field(default_factory=lambda: self.default, metadata={"param": self})

    def _named(self, name: str, annotation: Any) -> "Parameter":
        """This declaration, once its class has given it a name and a type."""
        default = self.default
        kind: type | None = None
        if isinstance(default, bool):
            kind = bool
        elif isinstance(default, numbers.Real):
            kind = int if annotation in (int, "int") else float
        elif isinstance(default, (tuple, list)) and len(default) == 2:
            kind = tuple if all(isinstance(x, numbers.Real) for x in default) else None
        if self.low is not None and kind not in (int, float):
            raise TypeError(f"{name} has a slider, so it needs a number, not {default!r}")
        named: Parameter = dataclasses.replace(self, name=name, kind=kind)
        return dataclasses.replace(named, default=named._check(default))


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
) -> Any:
    """Declare a parameter of a Model: `gravity: float = param(9.81, 0, 25, unit="m/s²")`.

    `low` and `high` are the ends of its slider; code may set anything within `valid`.
    `choices` makes a dropdown, and a default of True or False a checkbox. With `rebuild`, a
    change restarts the model. `convert` is your own check: it returns the value to keep.
    """
    if low is not None or high is not None:
        low, high = checks.number("low", low), checks.number("high", high)
        if low >= high:
            raise ValueError(f"a slider needs low < high, not {low:g} and {high:g}")
    if isinstance(choices, str) or not isinstance(choices, Iterable):
        raise TypeError(f"choices must be a list of values, not {checks.brief(choices)}")
    if convert is not None and not callable(convert):
        raise TypeError(f"convert must be a function, not {checks.brief(convert)}")
    rules = _read_valid(valid), tuple(choices), checks.flag("rebuild", rebuild), convert
    return Parameter(default, low, high, str(unit), str(help), *rules)._field()


def _read_valid(valid: Any) -> tuple[float, float]:
    """Unlike other pairs, this one may hold an infinity."""
    if isinstance(valid, (tuple, list)) and len(valid) == 2:
        least, most = valid
        if all(isinstance(end, numbers.Real) for end in valid) and least <= most:
            return least, most
    raise ValueError(f"valid must be (least, most), not {checks.brief(valid)}")


def label(name: str, unit: str = "") -> str:
    """A name as people read it: "segment length (m)"."""
    words = str(name).replace("_", " ")
    return f"{words} ({unit})" if unit else words


def describe(name: str, value: Any, unit: str = "") -> str:
    """A setting as people read it: "gravity = 1.62 m/s²"."""
    text = f"{value:.4g}" if isinstance(value, float) else str(value)
    return f"{label(name)} = {text}{'' if unit == '°' else ' '}{unit}".rstrip()
