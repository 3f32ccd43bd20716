"""What pushes on points in the accurate solver: weight, wind, air, springs and the hand."""

import math

from ...core.jit import helper
from ..frame import Frame
from ..geometry import direction
from .links import kick_pair
from .rows import Node, Workspace

HAND_RATE = 30.0  # rad/s: the hand is a critically damped spring of this frequency,
HAND_STRENGTH = 120.0  # m/s²: and besides bearing the weight, can speed up 20 points by this much


@helper
def accelerate(work: Workspace, frame: Frame, h: float) -> None:
    """Update the accelerations that depend on where things are: weight and wind do not."""
    nodes, lengths, tensions = work.nodes, work.lengths, work.tensions
    if len(work.springs) == 0 and frame.held < 0:
        return
    for p in nodes:
        if p.w > 0:
            p.ax, p.ay = frame.wind, -frame.gravity
    for spring in work.springs:
        a, b = nodes[spring.a], nodes[spring.b]
        nx, ny, size = direction(b.x - a.x, b.y - a.y)
        force = tensions[spring.index] = spring.k * (size - lengths[spring.index]) * work.softening
        a.ax += a.w * force * nx
        a.ay += a.w * force * ny
        b.ax -= b.w * force * nx
        b.ay -= b.w * force * ny
    if frame.held >= 0:
        pull_by_hand(nodes[frame.held], work.held_mass, frame, h)


@helper
def pull_by_hand(p: Node, carried: float, frame: Frame, h: float) -> None:
    """Draw `p`, and the kilograms `carried`, towards the hand. A jump would tear rigid links."""
    # The limits keep a light point stable when it carries something heavy.
    load = carried * p.w
    spring = min(load * HAND_RATE**2, 0.25 / (h * h))
    damper = min(2 * load * HAND_RATE, 0.75 / h)
    ax = spring * (frame.hand_x - p.x) - damper * p.vx
    ay = spring * (frame.hand_y - p.y) - damper * p.vy
    nx, ny, size = direction(ax, ay + frame.gravity)
    size = min(size, min(load, 20.0) * HAND_STRENGTH + 2 * load * abs(frame.gravity))
    p.ax += nx * size
    p.ay += ny * size


@helper
def damp_springs(work: Workspace, h: float) -> None:
    """Let each spring's damper act for `h` seconds, exactly."""
    for spring in work.springs:
        if spring.damping > 0:
            a, b = work.nodes[spring.a], work.nodes[spring.b]
            nx, ny, _ = direction(b.x - a.x, b.y - a.y)
            parting, w = nx * (b.vx - a.vx) + ny * (b.vy - a.vy), a.w + b.w
            impulse = parting * (1 - math.exp(-spring.damping * w * h)) / w
            kick_pair(a, b, impulse * nx, impulse * ny)
