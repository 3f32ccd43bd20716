"""What the scenes draw in common. Places are x + iy, and `unit` (m) is 1% of the picture."""

import math
from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.picture import Labels, Lines, Polygons, Shape

SQUARE = np.array([1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j, 1 + 1j]) / 2


def xy(places: Any) -> Array:
    """x + iy as (x, y)."""
    return np.stack([np.real(places), np.imag(places)], axis=-1)


def heft(mass: float) -> float:
    """The radius of a ball of this mass, over that of 1 kg. It is never a speck, or too large."""
    return min(max(mass ** (1 / 3), 0.6), 2.2)


def outline(center: complex, width: float, height: float, turn: complex = 1) -> Array:
    return xy(center + turn * (width * SQUARE.real + 1j * height * SQUARE.imag))


def block(corners: Array, color: str, unit: float) -> list[Shape]:
    """Pale inside, like a World's boxes, so that an arrow on it can be seen."""
    return [Polygons(corners, colors.pale(color)), Lines(corners, color, 0.35 * unit)]


def marks(left: float, right: float, y: float, unit: float) -> list[Shape]:
    """Numbered marks along the ground at the height y (m). They show that the picture moves."""
    gap = next(k for k in np.outer(10.0 ** np.arange(-3, 20), (1, 2, 5)).flat if k > 11 * unit)
    xs = np.arange(math.ceil(left / gap), right / gap) * gap + 0.0
    words = [f"{x:g} m".replace("-", "−") for x in xs]
    return [
        Lines([[(x, y), (x, y - 1.2 * unit)] for x in xs], colors.GREY, 0.3 * unit),
        Labels([(x, y - 3 * unit) for x in xs], words, colors.SOFT),
    ]
