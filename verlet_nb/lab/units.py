"""Convert between the units that school instruments write, such as cm and m, or rad/s and °/s."""

import math
import re
from collections import Counter

SIZES = {  # for each dimension: the spellings of a unit, and its size
    "length": {"m meter meters metre metres": 1, "km": 1e3, "dm": 0.1, "cm": 0.01, "mm": 1e-3,
               "µm μm um": 1e-6, "in inch inches": 0.0254, "ft": 0.3048},
    "time": {"s sec secs second seconds с 秒": 1, "ms msec millis milliseconds": 1e-3,
             "µs μs us micros microseconds": 1e-6, "ns": 1e-9, "min mins minutes": 60,
             "h hr hrs hours": 3600},
    "angle": {"° º deg degree degrees grad": 1, "rad radian radians": 180 / math.pi, "rev": 360},
    "mass": {"kg": 1, "g": 1e-3},
    "force": {"n": 1, "kn": 1e3, "mn": 1e-3},
    "energy": {"j": 1, "kj": 1e3, "mj": 1e-3},
}  # fmt: skip
KNOWN = {
    spelling: (dimension, size)
    for dimension, sizes in SIZES.items()
    for spellings, size in sizes.items()
    for spelling in spellings.split()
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


def is_known(unit: str) -> bool:
    return _parsed(unit) is not None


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
            powers[dimension] += power
            size *= each**power
    return powers, size
