"""What a solver is told about a frame: the settings, and the points that might collide."""

import functools
from typing import Any, NamedTuple

import numpy as np

from ..core.checks import XY, Array
from ..core.grid import Grid
from .structure import Structure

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
    left: float  # x of each wall
    right: float


OPEN = (-1e100, 1e100)  # walls that are never met


@functools.lru_cache(maxsize=8)  # most frames have the settings of the last
def frame_for(dt: float, wind: float, held: int, hand: XY, sides: bool, settings: Fields) -> Frame:
    """`settings` are the fields from `steps` on, but ending in the size of the world."""
    *others, (width, _) = settings
    return Frame._make([dt, wind, held, *hand, *others, width, *((0.0, width) if sides else OPEN)])


# Find the points that might collide in a frame, so that neither solver tests every pair.

NO_PAIRS = np.zeros((0, 2), dtype=np.int64)


def solid_points(s: Structure) -> Array:
    """Those that have a radius."""
    return np.flatnonzero(s.points["radius"] > 0)


def near_pairs(s: Structure, solid: Array, frame: Frame) -> Array:
    """The pairs of `solid` points that might touch in this frame, but for linked ones: (n, 2)."""
    if len(solid) < 2:
        return NO_PAIRS
    radii, moves = s.points["radius"][solid], np.hypot(*s.velocities[solid].T) * frame.dt
    # One that lies still now may be struck and fly off within the frame.
    reach = 1.25 * radii + moves + np.minimum(moves.max(), 2 * radii)
    reach += abs(frame.gravity) * frame.dt**2
    i, j = (solid[side] for side in Grid(s.positions[solid], reach).touching())
    a, b = (s.links[end][~s.cut].astype(np.int64) for end in "ab")
    count = len(s.points)
    linked = np.isin(i.astype(np.int64) * count + j, np.concatenate([a * count + b, b * count + a]))
    keep = ~linked & ~(s.pinned[i] & s.pinned[j])
    return np.column_stack([i[keep], j[keep]]).astype(np.int64)
