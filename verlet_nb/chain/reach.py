"""How a chain gets its tip to a target. Positions are (n, 2), root first; bends are radians."""

import math

import numpy as np

from ..core.checks import XY, Array
from ..core.jit import Floats, Vectors, helper, kernel

ARRIVED = 1e-4  # m


@kernel
def follow(
    points: Vectors, length: float, low: Floats, high: Floats, x: float, y: float, way: int
) -> None:
    """Put one end at (x, y); then put each point one length on, towards where it used to be.

    `way` is -1 to go from the tip to the root, and 1 to go outwards. The bend at point j stays
    between low[j] and high[j].
    """
    count = len(points)
    i = 0 if way > 0 else count - 1
    ux, uy = points[i + way, 0] - points[i, 0], points[i + way, 1] - points[i, 1]
    points[i, 0], points[i, 1] = x, y
    for placed in range(1, count):
        dx, dy = points[i + way, 0] - x, points[i + way, 1] - y
        if abs(dx) + abs(dy) < 1e-9 * length:  # no direction of its own: carry straight on
            dx, dy = ux, uy
        if placed > 1 and high[i] - low[i] < 2 * math.pi:
            dx, dy = limit_bend(ux, uy, dx, dy, low[i], high[i], way)
        scale = length / math.sqrt(dx * dx + dy * dy)  # lesson 4's rule
        ux, uy = dx * scale, dy * scale
        i, x, y = i + way, x + ux, y + uy
        points[i, 0], points[i, 1] = x, y


@helper
def limit_bend(ux: float, uy: float, dx: float, dy: float, low: float, high: float, way: int) -> XY:
    """The direction nearest to d that bends from the last segment, u, by `low` to `high`."""
    bend = way * math.atan2(ux * dy - uy * dx, ux * dx + uy * dy)
    middle, half = (low + high) / 2, (high - low) / 2
    off = (bend - middle + math.pi) % (2 * math.pi) - math.pi
    turn = way * (middle + min(max(off, -half), half))
    cos, sin = math.cos(turn), math.sin(turn)
    return ux * cos - uy * sin, ux * sin + uy * cos


def fabrik(points: Array, length: float, low: Array, high: Array, root: XY, target: XY) -> None:
    """Follow inwards from the target and outwards from the root, in turn, until the tip arrives."""
    for _ in range(min(20, 1 + 2000 // len(points))):
        follow(points, length, low, high, *target, -1)
        follow(points, length, low, high, *root, 1)
        if math.dist(points[-1], target) < ARRIVED:
            return
    closed = _close_gap(points, length, low[1:-1], high[1:-1], complex(*target) - complex(*root))
    if math.dist(closed[-1] + root, target) <= math.dist(points[-1], target) + 1e-9:
        points[:] = closed + root


def _close_gap(points: Array, length: float, low: Array, high: Array, target: complex) -> Array:
    """Finish where FABRIK crawls (nearly straight) or sticks (in line with the target).

    Straighten or curl all the joints together until the chain spans the right distance, then
    swing it onto the target. Returns positions relative to the root.
    """
    sides = np.diff(points[:, 0] + 1j * points[:, 1])
    bends = np.angle(sides[1:] / sides[:-1])
    bends = np.where(bends < low - 1e-6, bends + 2 * np.pi, bends)  # -180° is also +180°
    bends = np.clip(np.where(bends > high + 1e-6, bends - 2 * np.pi, bends), low, high)

    def shape(angles: Array) -> Array:
        return np.cumsum(np.append(0, length * np.exp(1j * np.cumsum(np.append(0, angles)))))

    too_short = abs(shape(bends)[-1]) < abs(target)
    ring = 0 if too_short else math.copysign(2 * np.pi / len(sides), bends.sum())
    extremes = np.clip(ring, low, high), np.clip(-ring, low, high)
    extreme = min(extremes, key=lambda angles: round(abs(shape(angles)[-1]) / length, 6))
    if (abs(shape(extreme)[-1]) < abs(target)) != too_short:
        for _ in range(40):
            middle = (bends + extreme) / 2
            same_side = (abs(shape(middle)[-1]) < abs(target)) == too_short
            bends, extreme = (middle, extreme) if same_side else (bends, middle)
    chain = shape(extreme)
    aimless = min(abs(target), abs(chain[-1])) < 1e-9
    chain *= np.exp(1j * np.angle(sides[0] if aimless else target / chain[-1]))
    return np.column_stack([chain.real, chain.imag])
