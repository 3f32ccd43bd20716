"""How the accurate solver holds a joint at its angle, or between its limits."""

import math

from ...core.jit import Column, helper
from ..geometry import joint_offset
from .links import STEADY
from .rows import SOFT_LAG, Angle, Nodes


@helper
def read_angle(nodes: Nodes, angle: Angle) -> tuple[float, float, float, float, float]:
    """A joint's offset from rest (radians), and how that changes as its two ends move."""
    a, b, c = nodes[angle.a], nodes[angle.b], nodes[angle.c]
    ux, uy, vx, vy = a.x - b.x, a.y - b.y, c.x - b.x, c.y - b.y
    u2, v2 = ux * ux + uy * uy + 1e-12, vx * vx + vy * vy + 1e-12
    return joint_offset(angle, ux, uy, vx, vy), uy / u2, -ux / u2, -vy / v2, vx / v2


@helper
def prepare_angles(nodes: Nodes, angles: Column[Angle]) -> None:
    """Note each angle's offset and directions at the start of a substep."""
    for angle in angles:
        angle.before, angle.ax, angle.ay, angle.cx, angle.cy = read_angle(nodes, angle)
        angle.multiplier = 0.0


@helper
def solve_angle(nodes: Nodes, angle: Angle, h: float) -> float:
    """Turn one joint towards its rest angle. Returns the error (radians) that it found."""
    a, b, c = nodes[angle.a], nodes[angle.b], nodes[angle.c]
    offset, ax, ay, cx, cy = read_angle(nodes, angle)
    steady_a = ax * angle.ax + ay * angle.ay > STEADY * (ax * ax + ay * ay)
    if steady_a and cx * angle.cx + cy * angle.cy > STEADY * (cx * cx + cy * cy):
        ax, ay, cx, cy = angle.ax, angle.ay, angle.cx, angle.cy
    bx, by = -ax - cx, -ay - cy
    w = a.w * (ax * ax + ay * ay) + b.w * (bx * bx + by * by) + c.w * (cx * cx + cy * cy)
    side = math.copysign(1.0, angle.multiplier if angle.multiplier != 0 else offset)
    error, compliance, lag = offset - side * angle.play, 0.0, max(h, SOFT_LAG)
    if angle.k > 0:
        compliance = 1 / (angle.k * h * lag)
        damped = (1 - h / lag) * (angle.before - side * angle.play)
        error -= damped + compliance * angle.multiplier
        if abs(offset - angle.before) > math.pi or abs(offset) < angle.play:
            error = -compliance * angle.multiplier
    change = min(max(error, -0.2), 0.2) / (w + compliance + 1e-30)
    if angle.play > 0 and (angle.multiplier + change) * side < 0:  # a stop pushes, and never pulls
        change = -angle.multiplier
    angle.multiplier += change
    for node, dx, dy in ((a, ax, ay), (b, bx, by), (c, cx, cy)):
        node.x -= node.w * change * dx
        node.y -= node.w * change * dy
    return abs(change) * (w + compliance)
