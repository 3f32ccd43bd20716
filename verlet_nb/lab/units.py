"""Units: convert them, write a quantity as people say it (0.7 mm), and read a typed one (1,62)."""

import math
import re
from collections import Counter

from ..core import checks
from ..core.language import mark, tr
from ..core.params import Parameter, describe, label

SIZES = {  # for each dimension: the spellings of a unit, and its size
    "length": {"m": 1, "km": 1e3, "dm": 0.1, "cm": 0.01, "mm": 1e-3, "µm μm um": 1e-6,
               "in inch inches": 0.0254, "ft foot feet": 0.3048, "м": 1, "см": 0.01, "мм": 1e-3},
    "time": {"s sec secs sek seg с": 1, "ms msec millis мс": 1e-3, "µs μs us usec micros": 1e-6,
             "ns nanos": 1e-9, "min mins minute minutes minuten minutos 分 分钟": 60,
             "h hr hrs hour hours stunden horas heures 小时": 3600},
    "angle": {"° º deg degree degrees grad grados degrés 度": 1, "rev": 360,
              "rad radian radians radianes 弧度": 180 / math.pi},
    "mass": {"kg": 1, "g": 1e-3},
    "force": {"n newton newtons 牛": 1, "kn": 1e3, "mn": 1e-3},
    "energy": {"j joule joules": 1, "kj": 1e3, "mj": 1e-3},
}  # fmt: skip
WORDS = {  # the base units, spelt out
    "length": "meter meters metre metres metro metros metri mètre mètres 米",
    "time": "second seconds seconde secondes secondi sekunde sekunden segundo segundos 秒",
}
PREFIXES = {
    "kilo kiló quilô 千": 1e3, "centi centí zenti 厘": 0.01, "milli mili milí milis 毫": 1e-3,
    "micro mikro 微": 1e-6, "nano 纳": 1e-9,
}  # fmt: skip
KNOWN = {
    spelling: (dimension, size)
    for dimension, sizes in SIZES.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split()
} | {
    prefix + word: (dimension, size)
    for dimension, words in WORDS.items()
    for word in words.split()
    for spellings, size in {**PREFIXES, "": 1}.items()
    for prefix in spellings.split(" ")
}
OTHERS = re.compile(
    r"[kmµμ]?(V|A|W|Hz|Pa|T|Ω|L|lx|lux)|hPa|°[CF]|K|dB|rpm|ppm|px|%"
)  # not converted
DERIVED = {
    "force": {"mass": 1, "length": 1, "time": -2},
    "energy": {"mass": 1, "length": 2, "time": -2},
}
POWERS = str.maketrans({"²": "2", "³": "3", "¹": "1", "⁻": "-", "^": ""})


def factor(unit: str, wanted: str) -> float | None:
    """What a number in `unit` is multiplied by to be in `wanted`. None if it cannot be.

    >>> factor("cm/s^2", "m/s²"), factor("cm", "°")
    (0.01, None)
    """
    if unit == wanted:
        return 1.0
    given, other = _parsed(unit), _parsed(wanted)
    return given[1] / other[1] if given and other and given[0] == other[0] else None


def full_turn(unit: str) -> float | None:
    """360 for degrees, 2π for radians; None if it is not a unit of angle."""
    size = factor("°", unit)
    return size and 360 * size


def is_known(unit: str) -> bool:
    return _parsed(unit) is not None or OTHERS.fullmatch(unit) is not None


def _parsed(unit: str) -> tuple[Counter[str], float] | None:
    """The power of each dimension, and the size."""
    powers: Counter[str] = Counter()
    size = 1.0
    for i, side in enumerate(unit.translate(POWERS).split("/")):
        for word in re.split(r"[·*\s]+", side.strip()):
            parts = re.fullmatch(r"(\D+?)(-?\d)?", word)
            if not parts or parts[1].lower() not in KNOWN or parts[1] in ("MJ", "MN"):
                return None
            dimension, each = KNOWN[parts[1].lower()]
            power = int(parts[2] or 1) * (-1 if i else 1)
            for base, times in DERIVED.get(dimension, {dimension: 1}).items():
                powers[base] += power * times
            size *= each**power
    return powers, size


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
        return tr("another {name}", name=label(spec.title))
    return describe(
        spec.title, value * many if isinstance(value, float) else value, re.sub("^1/", "/", unit)
    )


def typed(spec: Parameter, text: str) -> float:
    """The value that was typed beside a slider, with a point or a comma, and maybe a unit."""
    name, (shown, many) = label(spec.title), unit_of_slider(spec)
    parts = TYPED.fullmatch(text.strip().replace("−", "-")) if len(text) < 100 else None
    unit = (parts[2] or shown) if parts else ""
    unit = f"1{unit}" if unit.startswith("/") else unit
    size = 1 / many if unit == shown else factor(unit, spec.unit)
    if spec.kind is int and not (parts and size and re.fullmatch(r"[-+]?\d+([.,]0)?", parts[1])):
        words = mark("{name} must be a whole number, in digits only, not {text}")
        raise ValueError(tr(words, name=name, text=checks.brief(text)))
    if not parts or not size:
        words = mark("{name} must be a number, such as 1.5 or 1,5, not {text}")
        raise ValueError(tr(words, name=label(spec.title, shown), text=checks.brief(text)))
    value = float(parts[1].replace(",", "."))
    value = value if size == 1 else float(f"{value * size:.14g}")
    low, high = spec.valid
    if spec.kind is float and not spec.convert and not low <= value <= high:
        checks.number(name, float(f"{value * many:.14g}"), low * many, high * many, shown)
    return int(value) if spec.kind is int else value
