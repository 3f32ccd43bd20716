"""What a contact does in the accurate solver: it pushes, rubs and bounces.

A contact is a line that a point must stay in front of. `collisions.py` finds them.
"""

import math

from ...core.jit import helper
from ..frame import Frame
from ..obstacles import Line, meeting
from .rows import PAIR, PEG, WALL, Contact, Node, Workspace

LEAST_BOUNCE = 1e-5  # m/s


@helper
def init_contact(
    c: Contact, a: Node, b: Node, line: Line, kind: int, frame: Frame, h: float
) -> None:
    """Start `c`, whose points and shares are set, as a contact with a fixed line."""
    c.nx, c.ny, c.surface = line
    c.gx, c.gy, c.along, c.kind, c.met = c.nx, c.ny, c.share_b, kind, True
    c.normal = c.tangent = 0.0
    c.crept = c.crept if kind == WALL else 0.0
    c.mu = c.static_mu = frame.mu
    # Use the speed with which it will arrive, so that an elastic bounce keeps its energy exactly.
    gap = max(0.0, along_normal(c, a.x0, a.y0, b.x0, b.y0) - c.surface)
    inward = -along_normal(c, a.ax, a.ay, b.ax, b.ay)  # its acceleration
    closing = max(0.0, -along_normal(c, a.vx, a.vy, b.vx, b.vy) - inward * h / 2)
    arriving = math.sqrt(max(0.0, closing * closing + 2 * inward * gap))
    c.hit = is_hit(c, a, b, arriving, h)
    c.rebound = frame.bounce * arriving if c.hit else 0.0


@helper
def is_hit(c: Contact, a: Node, b: Node, closing: float, h: float) -> bool:
    """What is only pressed on to something, as by its weight, must not bounce."""
    pressed = max(abs(c.nx * a.ax + c.ny * a.ay), abs(c.nx * b.ax + c.ny * b.ay))
    return closing > LEAST_BOUNCE + 4 * pressed * h


@helper
def along_normal(c: Contact, ax: float, ay: float, bx: float, by: float) -> float:
    """The contact's own part of its two points' positions, velocities or accelerations."""
    return c.nx * (c.share_a * ax + c.share_b * bx) + c.ny * (c.share_a * ay + c.share_b * by)


@helper
def along_surface(c: Contact, ax: float, ay: float, bx: float, by: float) -> float:
    return along_normal(c, ay, -ax, by, -bx)


@helper
def slid(c: Contact, a: Node, b: Node) -> float:
    """How far (m) a contact has slid in this substep."""
    ax, ay = a.x - a.x0 + a.lag_x, a.y - a.y0 + a.lag_y
    return along_surface(c, ax, ay, b.x - b.x0 + b.lag_x, b.y - b.y0 + b.lag_y)


@helper
def inverse_mass(c: Contact, a: Node, b: Node) -> float:
    return c.share_a * c.share_a * a.w + c.share_b * c.share_b * b.w


@helper
def overlap(c: Contact, a: Node, b: Node) -> float:
    """How deep (m) a contact is; negative while it is open."""
    depth = c.surface - along_normal(c, a.x, a.y, b.x, b.y)
    if depth > 0 and not c.met:  # one point has passed the other's tangent, but it may yet miss
        path = (a.x0 - b.x0, a.y0 - b.y0, a.x - b.x, a.y - b.y)
        c.met, nx, ny = meeting(path, c.surface)
        if not c.met:
            return -depth
        c.nx, c.ny = c.gx, c.gy = nx, ny
        depth = c.surface - along_normal(c, a.x, a.y, b.x, b.y)
    return depth


@helper
def solve_contact(c: Contact, a: Node, b: Node) -> float:
    """Push an overlap apart, with Coulomb friction. Returns the move, in metres."""
    depth = overlap(c, a, b)
    if depth <= 0 and c.normal <= 0:
        return 0.0
    w = inverse_mass(c, a, b)
    dx, dy = accumulate_impulse(c, depth / w, (slid(c, a, b) + c.crept) / w)
    wa, wb = c.share_a * a.w, c.share_b * b.w
    a.x, a.y = a.x + wa * dx, a.y + wa * dy
    b.x, b.y = b.x + wb * dx, b.y + wb * dy
    return w * (abs(dx) + abs(dy))


@helper
def bounce_all(work: Workspace, h: float) -> float:
    """Give what touches its rebound speed, again with friction. Returns the largest change, m/s."""
    most = 0.0
    for k in range(work.progress[0].contacts):
        c = work.contacts[k]
        if c.normal > 0:
            most = max(most, bounce(c, work.nodes[c.a], work.nodes[c.b], h))
    return most


@helper
def bounce(c: Contact, a: Node, b: Node, h: float) -> float:
    wanting = c.rebound - along_normal(c, a.vx, a.vy, b.vx, b.vy)
    sliding, w = along_surface(c, a.vx, a.vy, b.vx, b.vy), inverse_mass(c, a, b)
    dx, dy = accumulate_impulse(c, wanting * h / w, sliding * h / w)
    wa, wb = c.share_a * a.w / h, c.share_b * b.w / h
    a.vx, a.vy = a.vx + wa * dx, a.vy + wa * dy
    b.vx, b.vy = b.vx + wb * dx, b.vy + wb * dy
    return w * (abs(dx) + abs(dy)) / h


@helper
def accumulate_impulse(c: Contact, more: float, slide: float) -> tuple[float, float]:
    """Add to a contact's normal force, which cannot pull, and to its friction.

    That stops the slide if static friction is enough, and otherwise is kinetic friction.
    """
    normal, tangent = max(0.0, c.normal + more), c.tangent - slide
    if abs(tangent) > c.static_mu * normal * (1 + 1e-7):  # round-off must not start a slide
        tangent = math.copysign(c.mu * normal, tangent)
    out, along = normal - c.normal, tangent - c.tangent
    c.normal, c.tangent = normal, tangent
    return out * c.nx - along * c.ny, out * c.ny + along * c.nx


@helper
def close_contacts(work: Workspace) -> tuple[bool, bool]:
    """Once the points are in place, turn each contact to face as its surface now does.

    Returns whether any is a hard hit, and whether any is still too deep.
    """
    hard = deep = False
    for k in range(work.progress[0].contacts):
        c = work.contacts[k]
        a, b = work.nodes[c.a], work.nodes[c.b]
        if len(work.pairs) and abs(c.tangent) < c.mu * c.normal:  # or a pile would slump
            c.crept += slid(c, a, b)
        else:
            c.crept = 0.0
        if c.normal > 0:
            island, size = work.islands[a.island if a.w > 0 else b.island], a.radius + b.radius
            island.rough, hard = True, hard or c.rebound > 0.2
            island.warming |= c.hit or c.tangent != 0 or c.kind == PAIR
            deep |= overlap(c, a, b) > (min(0.005 * size, 1e-3) if c.kind == PAIR else 1e-3)
            c.nx, c.ny, c.gx, c.gy = c.gx, c.gy, c.nx, c.ny
            if c.kind == PEG:
                c.share_a, c.share_b = 1 - c.along, c.along
    return hard, deep
