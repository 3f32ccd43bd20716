"""What a solver is told about a frame, besides the Structure."""

from typing import Any, NamedTuple

Fields = tuple[Any, ...]  # of a named tuple: Numba is several times slower to take one whole


class Frame(NamedTuple):
    """The settings for one frame, in SI units."""

    dt: float
    steps: int
    gravity: float
    wind: float
    friction: float  # of the air
    mu: float  # the friction of the ground
    bounce: float
    walls: bool
    width: float
    held: int  # the point that the hand pulls, or -1
    hand_x: float
    hand_y: float
