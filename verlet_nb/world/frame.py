"""What a solver is told about a frame, besides the Structure."""

from typing import Any, NamedTuple

# Numba is slow to take a named tuple. So a kernel takes its fields, and puts it together again.
Field = Any
Fields = tuple[Field, ...]


class Frame(NamedTuple):
    """The settings for one frame, in SI units."""

    dt: float
    wind: float
    held: int  # the point that the hand pulls, or -1
    hand_x: float
    hand_y: float
    steps: int
    gravity: float
    friction: float  # of the air
    mu: float  # the friction of the ground
    bounce: float
    walls: bool
    width: float
