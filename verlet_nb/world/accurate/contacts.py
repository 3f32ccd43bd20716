"""How the accurate solver keeps points out of the floor, the walls, obstacles and each other.

A contact is a line that a point must stay in front of. The line is chosen from where the point
was before it moved, so however fast it goes it cannot come out on the far side.
"""

import math

from ...core.jit import Column, helper
from ..frame import Frame
from ..geometry import Line, away_from, direction
from .rows import Contact, Node, Nodes, Workspace

MARGIN = 0.05  # m: links may yet move a point this far within the substep
MAX_IMPACT_ROUNDS = 32  # rounds in a substep; any hits that are left are taken without a bounce


@helper
def prepare_contacts(work: Workspace, frame: Frame, h: float) -> int:
    """List the contacts that might close in this substep, and count them. Call after the drift."""
    nodes, contacts, count = work.nodes, work.contacts, 0
    for k in range(len(work.pairs)):
        a, b = nodes[work.pairs[k, 0]], nodes[work.pairs[k, 1]]
        c, count = contacts[count], count + 1
        c.a, c.b, c.other = work.pairs[k, 0], work.pairs[k, 1], 1.0
        c.normal = c.tangent = 0.0
        c.nx, c.ny, _ = direction(a.x0 - b.x0, a.y0 - b.y0)
        c.surface, c.obstacle = a.radius + b.radius, False
        c.rebound = 0.0  # `resolve_impacts` does their bouncing
    if not frame.walls and len(work.obstacles) == 0:
        return count
    for i, p in enumerate(nodes):
        near = p.radius + MARGIN + 2 * (abs(p.x - p.x0) + abs(p.y - p.y0))
        if frame.walls and (p.y0 < near or p.x0 < near or p.x0 > frame.width - near):
            for line in ((0.0, 1.0, 0.0), (1.0, 0.0, 0.0), (-1.0, 0.0, -frame.width)):
                if count < len(contacts) and may_hit(p, line, near):
                    init_contact(contacts[count], p, i, line, frame, h)
                    count += 1
        for obstacle in work.obstacles:
            line = away_from(obstacle, p.x0, p.y0)
            if count < len(contacts) and may_hit(p, line, near):
                init_contact(contacts[count], p, i, line, frame, h)
                contacts[count].obstacle, count = True, count + 1
    return count


@helper
def may_hit(p: Node, line: Line, near: float) -> bool:
    """Did a moving point start within `near` (m) of the line (nx, ny, surface)?"""
    return p.w > 0 and line[0] * p.x0 + line[1] * p.y0 - line[2] <= near


@helper
def init_contact(c: Contact, p: Node, i: int, line: Line, frame: Frame, h: float) -> None:
    """Make `c` the contact of point i, which is `p`, with a fixed line."""
    c.a, c.b, c.obstacle = i, i, False
    nx, ny, surface = line
    c.nx, c.ny, c.surface = nx, ny, surface + p.radius
    c.other = c.normal = c.tangent = 0.0
    # Use the speed with which it will arrive, so that an elastic bounce keeps its energy exactly.
    gap = max(0.0, nx * p.x0 + ny * p.y0 - surface - p.radius)
    inward = -(nx * p.ax + ny * p.ay)  # its acceleration
    closing = max(0.0, -(nx * p.vx + ny * p.vy) - inward * h / 2)
    c.rebound = rebound_speed(math.sqrt(max(0.0, closing * closing + 2 * inward * gap)), frame, h)


@helper
def rebound_speed(closing: float, frame: Frame, h: float) -> float:
    """What only rests on something must not bounce."""
    return frame.bounce * closing if closing > 0.01 + 3 * abs(frame.gravity) * h else 0.0


@helper
def overlap(c: Contact, a: Node, b: Node) -> float:
    """How deep (m) a contact is; negative while it is open."""
    return c.surface - c.nx * (a.x - c.other * b.x) - c.ny * (a.y - c.other * b.y)


@helper
def resolve_impacts(work: Workspace, count: int, frame: Frame, h: float) -> None:
    """Play out the hits between points one at a time, so that a blow runs along a row.

    Solved all at once, a Newton's cradle would move off as one lump.
    """
    if len(work.pairs) == 0:
        return
    for _ in range(MAX_IMPACT_ROUNDS):
        hits = 0
        for k in range(count):
            c = work.contacts[k]
            a, b = work.nodes[c.a], work.nodes[c.b]
            vx, vy, depth = a.vx - c.other * b.vx, a.vy - c.other * b.vy, overlap(c, a, b)
            closing, w = -(c.nx * vx + c.ny * vy), a.w + c.other * b.w
            if depth > 0 and (c.other > 0 or a.struck) and rebound_speed(closing, frame, h) > 0:
                push, slide = (1 + frame.bounce) * closing / w, (c.nx * vy - c.ny * vx) / w
                jx, jy = accumulate_impulse(c, push, slide, frame.mu)
                since = min(depth / closing, h)
                deflect(a, jx, jy, since, h)
                deflect(b, -jx * c.other, -jy * c.other, since, h)
                c.normal = c.tangent = c.rebound = 0.0
                work.islands[a.island].rough, hits = True, hits + 1
        if hits == 0:
            break


@helper
def deflect(p: Node, jx: float, jy: float, since: float, h: float) -> None:
    """Redo a point's drift, as if it had had an impulse (N·s) `since` seconds before the end."""
    p.vx, p.vy = p.vx + p.w * jx, p.vy + p.w * jy
    p.x, p.y = p.x + p.w * jx * since, p.y + p.w * jy * since
    p.x0, p.y0, p.struck = p.x - p.vx * h, p.y - p.vy * h, True


@helper
def solve_contacts(nodes: Nodes, contacts: Column[Contact], count: int, mu: float) -> float:
    """Push overlaps apart, with Coulomb friction. Returns the largest move, in metres."""
    worst = 0.0
    for k in range(count):
        c = contacts[k]
        a, b = nodes[c.a], nodes[c.b]
        depth = overlap(c, a, b)
        if depth > 0 or c.normal > 0:
            wb = c.other * b.w
            dx, dy = a.x - a.x0 - c.other * (b.x - b.x0), a.y - a.y0 - c.other * (b.y - b.y0)
            slide = c.nx * dy - c.ny * dx
            dx, dy = accumulate_impulse(c, depth / (a.w + wb), slide / (a.w + wb), mu)
            a.x, a.y = a.x + a.w * dx, a.y + a.w * dy
            b.x, b.y = b.x - wb * dx, b.y - wb * dy
            worst = max(worst, (a.w + wb) * (abs(dx) + abs(dy)))
            if c.obstacle:
                a.supported, a.cx, a.cy = c.normal > 0, c.nx, c.ny
    return worst


@helper
def bounce(nodes: Nodes, contacts: Column[Contact], count: int, mu: float, h: float) -> None:
    """Give what touches its rebound speed, again with friction."""
    for k in range(count):
        c = contacts[k]
        if c.normal > 0:
            a, b = nodes[c.a], nodes[c.b]
            vx, vy, wb = a.vx - c.other * b.vx, a.vy - c.other * b.vy, c.other * b.w
            wanting, sliding = c.rebound - c.nx * vx - c.ny * vy, c.nx * vy - c.ny * vx
            dx, dy = accumulate_impulse(c, wanting * h / (a.w + wb), sliding * h / (a.w + wb), mu)
            a.vx, a.vy = a.vx + a.w * dx / h, a.vy + a.w * dy / h
            b.vx, b.vy = b.vx - wb * dx / h, b.vy - wb * dy / h


@helper
def accumulate_impulse(c: Contact, more: float, slide: float, mu: float) -> tuple[float, float]:
    """Add to a contact's normal force, which cannot pull, and its friction, up to μ × normal."""
    normal = max(0.0, c.normal + more)
    tangent = min(max(c.tangent - slide, -mu * normal), mu * normal)
    out, along = normal - c.normal, tangent - c.tangent
    c.normal, c.tangent = normal, tangent
    return out * c.nx - along * c.ny, out * c.ny + along * c.nx
