"""What the pointer does to a Structure, outside the solvers."""

import math

import numpy as np

from ..core.checks import XY, Array
from .kinds import rigids
from .structure import Structure

REACH = 0.04  # of the picture's longer side
PIN_RATE, PIN_SPEED = 20.0, 15.0  # rad/s and m/s: how a dragged pin follows


def nearest(s: Structure, place: XY, bounds: tuple[float, ...]) -> int | None:
    """The point nearest to `place` (m), if it is in reach."""
    if len(s.points) == 0:
        return None
    left, bottom, right, top = bounds
    distances = np.hypot(*(s.positions - place).T) - s.points["radius"]
    reach, best = REACH * max(right - left, top - bottom), int(distances.argmin())
    if distances[best] <= reach:
        return best
    under = rigids.points_under(s, place, reach)  # anywhere on a rod or a box will do
    return int(min(under, key=distances.__getitem__)) if len(under) else None


def move_pin(s: Structure, point: int, goal: Array, dt: float) -> None:
    """Send a pin after the hand: at once if `dt` is 0, or else without a jerk."""
    if dt:  # a critically damped spring, solved for the end of the frame
        here = s.positions[point]
        kicked = s.velocities[point] + PIN_RATE**2 * dt * (goal - here)
        velocity = kicked / (1 + PIN_RATE * dt) ** 2
        goal = here + velocity * dt * PIN_SPEED / max(math.hypot(*velocity), PIN_SPEED)
    s.set_anchor(point, goal)
