"""What a solver is told about a frame."""

import functools
from typing import Any, NamedTuple

from ..core.checks import XY

# Numba is slow to take a named tuple. So a kernel takes its fields, and puts it together again.
Field = Any
Fields = tuple[Field, ...]


class Frame(NamedTuple):
    """The settings for one frame, in SI units."""

    dt: float
    wind: float
    drag: float  # 1/m: the air slows a point by this × speed²
    held: int  # the point that the hand pulls, or -1
    hand_x: float
    hand_y: float
    steps: int
    gravity: float
    linear_drag: float  # 1/s: the World's `friction`, which is that of the air
    mu: float  # the friction of the ground
    bounce: float
    walls: bool
    width: float
    left: float  # x of each wall
    right: float


OPEN = (-1e100, 1e100)  # walls that are never met


@functools.lru_cache(maxsize=8)  # most frames have the settings of the last
def frame_for(dt: float, air: XY, held: int, hand: XY, sides: bool, settings: Fields) -> Frame:
    """`air` is the wind and the drag. `settings` go from `steps` to the world's size."""
    *others, (width, _) = settings
    return Frame._make([dt, *air, held, *hand, *others, width, *((0.0, width) if sides else OPEN)])
