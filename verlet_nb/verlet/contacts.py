"""How the accurate solver keeps points out of the floor, the walls, obstacles and each other.

A contact is a line that a point must stay in front of. The line is chosen from where the point
was before it moved, so however fast it goes it cannot come out on the far side.
"""

import math
from typing import Any

from ..compiled import helper
from .geometry import away_from, direction
from .tables import Index, columns

CONTACT = columns(  # keeps n·(point a - point b) >= surface
    a=Index, b=Index, nx=float, ny=float, surface=float,
    other=float,  # 1, or 0 if there is no b but a fixed thing
    obstacle=bool,  # and that is no wall or floor
    push=float, rub=float,  # the normal and friction forces, times h²
    rebound=float,  # the speed to leave at
)  # fmt: skip
MARGIN = 0.05  # m: links may yet move a point this far within the substep
MAX_KNOCKS = 32  # rounds in a substep; any hits that are left are taken without a bounce


@helper
def find_contacts(work: Any, frame: Any, h: float) -> int:
    """List the contacts that might close in this substep, and count them. Call after the drift."""
    nodes, contacts, count = work.nodes, work.contacts, 0
    for k in range(len(work.pairs)):
        a, b = nodes[work.pairs[k, 0]], nodes[work.pairs[k, 1]]
        c, count = contacts[count], count + 1
        c.a, c.b, c.other, c.push, c.rub = work.pairs[k, 0], work.pairs[k, 1], 1.0, 0.0, 0.0
        c.nx, c.ny, _ = direction(a.x0 - b.x0, a.y0 - b.y0)
        c.surface, c.obstacle = a.radius + b.radius, False
        c.rebound = 0.0  # `knock` does their bouncing
    if not frame.walls and len(work.obstacles) == 0:
        return count
    for i, p in enumerate(nodes):
        near = p.radius + MARGIN + 2 * (abs(p.x - p.x0) + abs(p.y - p.y0))
        if frame.walls and (p.y0 < near or p.x0 < near or p.x0 > frame.width - near):
            for line in ((0.0, 1.0, 0.0), (1.0, 0.0, 0.0), (-1.0, 0.0, -frame.width)):
                if count < len(contacts) and may_hit(p, line, near):
                    face(contacts[count], p, i, line, frame, h)
                    count += 1
        for obstacle in work.obstacles:
            line = away_from(obstacle, p.x0, p.y0)
            if count < len(contacts) and may_hit(p, line, near):
                face(contacts[count], p, i, line, frame, h)
                contacts[count].obstacle, count = True, count + 1
    return count


@helper
def may_hit(p: Any, line: Any, near: float) -> bool:
    """Did a moving point start within `near` (m) of the line (nx, ny, surface)?"""
    return p.w > 0 and line[0] * p.x0 + line[1] * p.y0 - line[2] <= near


@helper
def face(c: Any, p: Any, i: int, line: Any, frame: Any, h: float) -> None:
    """Make `c` the contact of point i, which is `p`, with a fixed line."""
    c.a, c.b, c.obstacle = i, i, False
    nx, ny, surface = line
    c.nx, c.ny, c.surface, c.other, c.push, c.rub = nx, ny, surface + p.radius, 0.0, 0.0, 0.0
    # Use the speed with which it will arrive, so that an elastic bounce keeps its energy exactly.
    gap, pull = max(0.0, nx * p.x0 + ny * p.y0 - surface - p.radius), -(nx * p.ax + ny * p.ay)
    closing = max(0.0, -(nx * p.vx + ny * p.vy) - pull * h / 2)
    c.rebound = rebound_speed(math.sqrt(max(0.0, closing * closing + 2 * pull * gap)), frame, h)


@helper
def rebound_speed(closing: float, frame: Any, h: float) -> float:
    """What only rests on something must not bounce."""
    return frame.bounce * closing if closing > 0.01 + 3 * abs(frame.gravity) * h else 0.0


@helper
def overlap(c: Any, a: Any, b: Any) -> float:
    """How deep (m) a contact is; negative while it is open."""
    return c.surface - c.nx * (a.x - c.other * b.x) - c.ny * (a.y - c.other * b.y)


@helper
def knock(work: Any, count: int, frame: Any, h: float) -> None:
    """Play out the hits between points one at a time, so that a blow runs along a row.

    Solved all at once, a Newton's cradle would move off as one lump.
    """
    if len(work.pairs) == 0:
        return
    for _ in range(MAX_KNOCKS):
        hits = 0
        for k in range(count):
            c = work.contacts[k]
            a, b = work.nodes[c.a], work.nodes[c.b]
            vx, vy, depth = a.vx - c.other * b.vx, a.vy - c.other * b.vy, overlap(c, a, b)
            closing, w = -(c.nx * vx + c.ny * vy), a.w + c.other * b.w
            if depth > 0 and (c.other > 0 or a.knocked) and rebound_speed(closing, frame, h) > 0:
                push, slide = (1 + frame.bounce) * closing / w, (c.nx * vy - c.ny * vx) / w
                (jx, jy), since = press(c, push, slide, frame.grip), min(depth / closing, h)
                deflect(a, jx, jy, since, h)
                deflect(b, -jx * c.other, -jy * c.other, since, h)
                c.push = c.rub = c.rebound = 0.0
                work.islands[a.island].rough, hits = True, hits + 1
        if hits == 0:
            break


@helper
def deflect(p: Any, jx: float, jy: float, since: float, h: float) -> None:
    """Redo a point's drift, as if it had had an impulse (N·s) `since` seconds before the end."""
    p.vx, p.vy = p.vx + p.w * jx, p.vy + p.w * jy
    p.x, p.y = p.x + p.w * jx * since, p.y + p.w * jy * since
    p.x0, p.y0, p.knocked = p.x - p.vx * h, p.y - p.vy * h, True


@helper
def separate(nodes: Any, contacts: Any, count: int, grip: float) -> float:
    """Push overlaps apart, with Coulomb friction. Returns the largest move, in metres."""
    worst = 0.0
    for k in range(count):
        c = contacts[k]
        a, b = nodes[c.a], nodes[c.b]
        depth = overlap(c, a, b)
        if depth > 0 or c.push > 0:
            wb = c.other * b.w
            dx, dy = a.x - a.x0 - c.other * (b.x - b.x0), a.y - a.y0 - c.other * (b.y - b.y0)
            dx, dy = press(c, depth / (a.w + wb), (c.nx * dy - c.ny * dx) / (a.w + wb), grip)
            a.x, a.y = a.x + a.w * dx, a.y + a.w * dy
            b.x, b.y = b.x - wb * dx, b.y - wb * dy
            worst = max(worst, (a.w + wb) * (abs(dx) + abs(dy)))
            if c.obstacle:
                a.bears, a.cx, a.cy = c.push > 0, c.nx, c.ny
    return worst


@helper
def bounce(nodes: Any, contacts: Any, count: int, grip: float, h: float) -> None:
    """Give what touches its rebound speed, again with friction."""
    for k in range(count):
        c = contacts[k]
        if c.push > 0:
            a, b = nodes[c.a], nodes[c.b]
            vx, vy, wb = a.vx - c.other * b.vx, a.vy - c.other * b.vy, c.other * b.w
            wanting, sliding = c.rebound - c.nx * vx - c.ny * vy, c.nx * vy - c.ny * vx
            dx, dy = press(c, wanting * h / (a.w + wb), sliding * h / (a.w + wb), grip)
            a.vx, a.vy = a.vx + a.w * dx / h, a.vy + a.w * dy / h
            b.vx, b.vy = b.vx - wb * dx / h, b.vy - wb * dy / h


@helper
def press(c: Any, more: float, slide: float, grip: float) -> tuple[float, float]:
    """Add to a contact's push, which cannot pull, and its rub, which cannot pass grip × push."""
    push = max(0.0, c.push + more)
    rub = min(max(c.rub - slide, -grip * push), grip * push)
    out, along = push - c.push, rub - c.rub
    c.push, c.rub = push, rub
    return out * c.nx - along * c.ny, out * c.ny + along * c.nx
