"""How the accurate solver holds a joint at its angle, or between its limits."""

import math
from typing import Any

from ..compiled import helper
from .geometry import joint_offset
from .strands import STEADY
from .workspace import SOFT_LAG


@helper
def read_bend(nodes: Any, bend: Any) -> tuple[float, float, float, float, float]:
    """A joint's offset from rest (radians), and how that changes as its two ends move."""
    a, b, c = nodes[bend.a], nodes[bend.b], nodes[bend.c]
    ux, uy, vx, vy = a.x - b.x, a.y - b.y, c.x - b.x, c.y - b.y
    u2, v2 = ux * ux + uy * uy + 1e-12, vx * vx + vy * vy + 1e-12
    return joint_offset(bend, ux, uy, vx, vy), uy / u2, -ux / u2, -vy / v2, vx / v2


@helper
def solve_bend(nodes: Any, bend: Any, h: float) -> float:
    """Turn one joint towards its rest angle. Returns the error (radians) that it found."""
    a, b, c = nodes[bend.a], nodes[bend.b], nodes[bend.c]
    offset, ax, ay, cx, cy = read_bend(nodes, bend)
    steady_a = ax * bend.ax + ay * bend.ay > STEADY * (ax * ax + ay * ay)
    if steady_a and cx * bend.cx + cy * bend.cy > STEADY * (cx * cx + cy * cy):
        ax, ay, cx, cy = bend.ax, bend.ay, bend.cx, bend.cy
    bx, by = -ax - cx, -ay - cy
    ease = a.w * (ax * ax + ay * ay) + b.w * (bx * bx + by * by) + c.w * (cx * cx + cy * cy)
    side = math.copysign(1.0, bend.torque if bend.torque != 0 else offset)
    error, give, lag = offset - side * bend.play, 0.0, max(h, SOFT_LAG)
    if bend.k > 0:
        give = 1 / (bend.k * h * lag)
        error -= (1 - h / lag) * (bend.before - side * bend.play) + give * bend.torque
        if abs(offset - bend.before) > math.pi or abs(offset) < bend.play:
            error = -give * bend.torque
    change = min(max(error, -0.2), 0.2) / (ease + give + 1e-30)
    if bend.play > 0 and (bend.torque + change) * side < 0:  # a stop pushes, and never pulls
        change = -bend.torque
    bend.torque += change
    for node, dx, dy in ((a, ax, ay), (b, bx, by), (c, cx, cy)):
        node.x -= node.w * change * dx
        node.y -= node.w * change * dy
    return abs(change) * (ease + give)
