"""The accurate solver's forces: weight, wind, springs, the hand and added forces."""

import math

from ...core.jit import helper
from ..frame import Frame
from ..geometry import direction
from .books import credit_pin
from .links import kick_pair
from .rows import DRAG, PLACE, PUSH, VELOCITY, Node, Workspace

HAND_RATE = 30.0  # rad/s: the hand is a critically damped spring of this frequency,
HAND_STRENGTH = 120.0  # m/s²: and besides bearing the weight, can speed up 20 points by this much


@helper
def accelerate(work: Workspace, frame: Frame, h: float) -> None:
    """Update the accelerations that depend on where things are: weight and wind do not."""
    nodes, lengths, tensions, own = work.nodes, work.lengths, work.tensions, work.exchange
    if len(work.springs) == 0 and len(own) == 0 and frame.held < 0:
        return
    for p in nodes:
        if p.w > 0:
            p.ax, p.ay = frame.wind, -frame.gravity
    for i in range(len(own)):
        p = nodes[i]
        p.ax += p.w * (own[i, PUSH] + own[i, DRAG])
        p.ay += p.w * (own[i, PUSH + 1] + own[i, DRAG + 1])
    for spring in work.springs:
        a, b = nodes[spring.a], nodes[spring.b]
        nx, ny, size = direction(b.x - a.x, b.y - a.y)
        force = tensions[spring.index] = spring.k * (size - lengths[spring.index]) * work.softening
        a.ax += a.w * force * nx
        a.ay += a.w * force * ny
        b.ax -= b.w * force * nx
        b.ay -= b.w * force * ny
    if frame.held >= 0:
        now = work.progress[0]
        now.hand_fx, now.hand_fy = pull_by_hand(nodes[frame.held], work.held_mass, frame, h)


@helper
def ask_for_forces(work: Workspace) -> None:
    """Write down where the points are at the end of this substep, and how fast they will be going.

    Their velocities are those of its middle. Using these would make drag only first order.
    """
    own, last, now = work.exchange, work.velocities, work.progress[0]
    ahead = now.h / (now.h + now.last_h)
    for i, p in enumerate(work.nodes):
        own[i, PLACE], own[i, PLACE + 1] = p.x, p.y
        own[i, VELOCITY] = p.vx + (p.vx - last[i, 0]) * ahead
        own[i, VELOCITY + 1] = p.vy + (p.vy - last[i, 1]) * ahead


@helper
def pull_by_hand(p: Node, carried: float, frame: Frame, h: float) -> tuple[float, float]:
    """Draw `p`, and the kilograms `carried`, towards the hand. Returns the force, N."""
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
    return nx * size * p.mass, ny * size * p.mass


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
            work.islands[a.island].heat += impulse * (parting - impulse * w / 2)
            credit_pin(work, a, impulse * nx, impulse * ny)
            credit_pin(work, b, -impulse * nx, -impulse * ny)
