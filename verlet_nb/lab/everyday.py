"""Quantities as people say them (0.7 mm, not 0.00070 m), and as they type them (1,62)."""

import re

from ..core import checks
from ..core.params import Parameter, describe, label
from .units import factor

# For an SI unit: below this size, use that unit, of which there are so many in one.
SMALLER = {
    "m": ((1e-5, "µm", 1e6), (0.02, "mm", 1e3)),
    "m/s": ((0.02, "mm/s", 1e3),),
    "m³": ((1e-6, "µL", 1e9), (1e-3, "mL", 1e6), (1, "L", 1e3)),
    "J": ((1e-5, "µJ", 1e6), (0.01, "mJ", 1e3)),
    "N": ((0.01, "mN", 1e3),),
}
TYPED = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*(.*)", re.IGNORECASE)


def unit_for(size: float, unit: str) -> tuple[str, float]:
    """The unit that suits values up to `size`, and what to multiply them by."""
    fitting = ((name, many) for limit, name, many in SMALLER.get(unit, ()) if 0 < abs(size) < limit)
    return next(fitting, (unit, 1.0))


def written(value: float, unit: str, digits: int = 4) -> str:
    """A number and its unit, as in "12.5 m", "30°" and "2 /s". Thousands keep their zeros."""
    number = f"{value:.0f}" if 10**digits - 1 <= abs(value) < 1e7 else f"{value + 0.0:.{digits}g}"
    return f"{number}{'' if unit == '°' else ' '}{re.sub('^1/', '/', unit)}".rstrip()


def length(metres: float) -> str:
    unit, many = ("cm", 100) if 0.01 <= metres < 0.9995 else unit_for(metres, "m")
    return written(metres * many, unit, 3)


def unit_of_slider(spec: Parameter) -> tuple[str, float]:
    """It does not follow the value, so that a typed 0.8 always means the same."""
    return unit_for(max(abs(spec.low or 0), abs(spec.high or 0)), spec.unit)


def reading(spec: Parameter, value: float) -> str:
    """What stands beside a slider."""
    unit, many = unit_of_slider(spec)
    return written(value * many, unit, 20 if spec.kind is int else 6)


def setting(spec: Parameter, value: object) -> str:
    """Such as "drop size = 0.7 mm"."""
    unit, many = unit_of_slider(spec)
    if not isinstance(value, (int, float, str, tuple)):
        return f"another {label(spec.name)}"
    return describe(
        spec.name, value * many if isinstance(value, float) else value, re.sub("^1/", "/", unit)
    )


def typed(spec: Parameter, text: str) -> float:
    """The value that was typed beside a slider, with a point or a comma, and maybe a unit."""
    name, (shown, many) = label(spec.name), unit_of_slider(spec)
    parts = TYPED.fullmatch(text.strip().replace("−", "-")) if len(text) < 100 else None
    unit = (parts[2] or shown) if parts else ""
    unit = f"1{unit}" if unit.startswith("/") else unit
    size = 1 / many if unit == shown else factor(unit, spec.unit)
    if spec.kind is int and not (parts and size and re.fullmatch(r"[-+]?\d+([.,]0)?", parts[1])):
        raise ValueError(f"{name} must be a whole number, in digits only, not {checks.brief(text)}")
    if not parts or not size:
        example = f"such as 1.5 or 1,5{f', in {shown}' if shown else ''}"
        raise ValueError(f"{name} must be a number, {example}, not {checks.brief(text)}")
    value = float(parts[1].replace(",", "."))
    value = value if size == 1 else float(f"{value * size:.14g}")
    low, high = spec.valid
    if spec.kind is float and not spec.convert and not low <= value <= high:
        checks.number(name, float(f"{value * many:.14g}"), low * many, high * many, shown)
    return int(value) if spec.kind is int else value
