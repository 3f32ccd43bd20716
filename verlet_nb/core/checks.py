"""Turn what a user typed into clean values, or say what is wrong with it."""

import difflib
import inspect
import math
import numbers
import reprlib
import textwrap
from collections.abc import Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .language import rounded, tr

Array = NDArray[Any]
XY = tuple[float, float]
T = TypeVar("T")

FAR = 1e6  # m: no coordinate or length may be larger
TINY = 1e-6  # the least mass (kg) or size (m) of anything that cannot be zero

_brief = reprlib.Repr()
_brief.maxstring = _brief.maxother = 60
brief = _brief.repr  # a repr that is short enough for an error message


def number(
    name: str, value: Any, low: float = -math.inf, high: float = math.inf, unit: str = ""
) -> float:
    """`value` as a finite float from `low` to `high`."""
    if isinstance(value, (np.ndarray, np.generic)) and value.ndim == 0:
        value = value.item()
    is_number = isinstance(value, (float, numbers.Real)) and not isinstance(value, bool)
    if is_number and low <= value <= high and abs(value) < 1e300:
        return float(value)
    error = ValueError if is_number else TypeError
    raise error(_must_be(name, _allowed(tr("number"), low, high, unit), value))


def integer(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> int:
    """`value` as an int from `low` to `high`; 3.0 counts as 3."""
    if isinstance(value, (np.ndarray, np.generic)) and value.ndim == 0:
        value = value.item()
    is_number = isinstance(value, (int, numbers.Real)) and not isinstance(value, bool)
    if is_number and low <= value <= high and abs(value) < 1e300 and value == int(value):
        return int(value)
    error = ValueError if is_number else TypeError
    raise error(_must_be(name, _allowed(tr("whole number"), low, high), value))


def _must_be(name: str, allowed: str, value: Any) -> str:
    return tr(
        "{name} must be {allowed}, not {value}", name=name, allowed=allowed, value=brief(value)
    )


def _allowed(kind: str, low: float, high: float, unit: str = "") -> str:
    least, most = (rounded(x) if 1e3 < abs(x) < 1e10 else f"{x:g}" for x in (low, high))
    if low == -math.inf and high == math.inf:
        return tr("a finite {number}", number=kind)
    if low == -math.inf:
        return tr("a {number} up to {most}", number=kind, most=most)
    if high == math.inf:
        return tr(
            "a finite {number} of at least {least}", number=kind, least=f"{least} {unit}".rstrip()
        )
    return tr(
        "a {number} from {least} to {most}",
        number=kind,
        least=least,
        most=f"{most} {unit}".rstrip(),
    )


def pair(name: str, value: Any, low: float = -FAR, high: float = FAR, unit: str = "") -> XY:
    """`value` as two floats, each from `low` to `high`."""
    try:
        x, y = value
        return number(name, x, low, high), number(name, y, low, high)
    except (TypeError, ValueError) as error:
        each = tr("a pair, each {allowed}", allowed=_allowed(tr("number"), low, high, unit))
        raise type(error)(_must_be(name, each, value)) from None


def flag(name: str, value: Any) -> bool:
    """`value` as a bool; 0 and 1 count, the text "False" does not."""
    if isinstance(value, (numbers.Integral, np.bool_)) and value in (0, 1):
        return bool(value)
    raise TypeError(f"{name} must be True or False, not {brief(value)}")


def function(name: str, value: Any, arguments: str) -> None:
    """`value` must be a function that can be called with these `arguments`, such as "x, t"."""
    try:
        inspect.signature(value).bind(*arguments.split(","))
    except TypeError:
        got = f"of {inspect.signature(value)}" if callable(value) else brief(value)
        raise TypeError(f"{name} must be a function of ({arguments}), not {got}") from None
    except ValueError:  # a compiled one, which does not say
        pass


def choice(name: str, value: Any, options: Iterable[T]) -> T:
    """The one of `options` that equals `value`."""
    options = list(options)
    if not isinstance(value, np.ndarray) and value in options:
        return options[options.index(value)]
    raise ValueError(f"{name} cannot be {brief(value)}. {suggest(value, options)}")


def suggest(wrong: Any, options: Iterable[Any]) -> str:
    """A sentence that offers the nearest of `options`, or else all of them."""
    options = list(options)
    words = {option.lower(): option for option in options if isinstance(option, str)}
    if close := difflib.get_close_matches(str(wrong)[:100].lower(), words, n=1):
        return f"Did you mean {words[close[0]]!r}?"
    listed = textwrap.shorten(", ".join(map(repr, options)), 310, placeholder=" and more")
    return f"Choose from: {listed}." if options else "There are none."


def floats(name: str, value: Any) -> Array:
    """`value` as a new array of finite floats."""
    try:
        array = np.array(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise TypeError(_must_be(name, tr("numbers"), value)) from None
    if not np.isfinite(array).all():
        raise ValueError(_must_be(name, tr("finite numbers"), value))
    return array


def points(name: str, value: Any) -> Array:
    """`value`, one (x, y) or a sequence of them, as a new (n, 2) array."""
    array = floats(name, value)
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != 2):
        raise ValueError(f"{name} must be (x, y) or a list of (x, y), not {brief(value)}")
    return array.reshape(-1, 2)


def read_only(array: Array) -> Array:
    """For a copy that is handed out: writing in it would change nothing, so make that an error."""
    array.flags.writeable = False
    return array


def names(name: str, value: Any, options: Iterable[str]) -> list[str]:
    """`value`, one of `options` or a list of them, as a list."""
    options = list(options)
    many = isinstance(value, Iterable) and not isinstance(value, str)
    return list(dict.fromkeys(choice(name, v, options) for v in (value if many else [value])))


def require_within(what: str, values: Array, low: float, high: float) -> None:
    outside = values[~((values >= low) & (values <= high))]
    if len(outside):
        raise ValueError(f"{what} is {outside[0]}, outside {low:g} to {high:g}")
