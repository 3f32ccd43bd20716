"""The palette, and the reading of colours.

The hues are Okabe and Ito's, for colour-blind readers.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from .checks import Array, brief

PAPER, INK, GREY, FAINT = "#fbfaf6", "#26303b", "#7b8594", "#e2e1da"
SOFT = "#566070"  # for the numbers on a scale
BLUE, RED, GREEN, ORANGE = "#0072b2", "#d55e00", "#009e73", "#e69f00"
PINK, SKY, BROWN = "#cc79a7", "#56b4e9", "#8a6240"
# Orange stands for the theory, and on a projector RED would pass for it.
SERIES = (BLUE, "#c9302c", GREEN, PINK, SKY, BROWN, INK)
THEORY_WORDS = "#a86a00"  # orange that is dark enough to read
GROUND, STAND = "#d9d4c5", "#e8e3d5"  # what is solid, and what only holds something up
HEAT = (BLUE, "#7a5aa6", "#d1495b", "#f08a00")  # from at ease to fully loaded


@lru_cache(maxsize=1024)
def _named(name: str) -> tuple[int, ...]:
    from PIL import ImageColor

    return ImageColor.getrgb(name)[:3]


def rgb(color: Any) -> Array:
    """One colour or a list of them, as an (n, 3) array of bytes.

    A colour is a CSS name, "#rrggbb", or (r, g, b) as fractions or as whole numbers to 255.
    """
    try:
        if isinstance(color, str):
            return np.array([_named(color)], dtype=np.uint8)
        array = np.asarray(color)
        if array.dtype.kind == "U":
            return np.array([_named(name) for name in array], dtype=np.uint8)
        if array.size == 0 or (array.shape[-1] == 3 and array.ndim <= 2):
            array = array.reshape(-1, 3)
            if array.dtype == np.uint8:
                return array
            if array.dtype.kind == "f" or (array <= 1).all():
                array = np.round(array * 255)
            if ((array >= 0) & (array <= 255)).all():
                return array.astype(np.uint8)
    except (TypeError, ValueError, IndexError):
        pass
    raise ValueError(
        f'color must be a name like "teal", "#rrggbb" or (r, g, b) from 0 to 1, not {brief(color)}'
    )


def one(name: str, color: Any) -> Array:
    """A single colour, as three bytes."""
    tones = rgb(color)
    if len(tones) != 1:
        raise ValueError(f"{name} must be one colour, not {brief(color)}")
    return tones[0]


def css(color: Array) -> str:
    """Three bytes as "#rrggbb"."""
    return "#" + bytes(color).hex()


def ramp(fractions: Array, stops: tuple[str, ...] = HEAT) -> Array:
    """A colour for each fraction from 0 to 1, blended along `stops`."""
    places = np.linspace(0, 1, len(stops))
    channels = [np.interp(fractions, places, channel) for channel in rgb(stops).T]
    return np.stack(channels, axis=-1).astype(np.uint8)


def pale(color: Any) -> Array:
    return rgb(color) * 0.3 / 255 + 0.7
