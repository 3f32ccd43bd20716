"""How the accurate solver holds links at their length and joints at their angle.

Each correction acts along the direction that the link had when the substep began (SHAKE).
Correcting along the new direction, as games do, is what drains their energy.
"""

import math
from typing import Any

from ..compiled import helper
from .contacts import separate
from .geometry import direction, joint_offset
from .plan import SOFT_LAG

EXACT = 1e-9  # the strain at which a strand counts as solved
MENDING = 1e-7  # s: a "substep" so short that only rigid links and contacts act in it


@helper
def constrain(parts: Any, touching: int, grip: float, h: float) -> float:
    """Sweep over angles, strands and contacts until all hold, or their sweeps are used up.

    Returns the worst strain found in the last sweep of a strand that never came right.
    """
    nodes, worst, moved = parts.nodes, 0.0, 0.0
    for sweep in range(12):
        busy = False
        for k in range(len(parts.bends) if sweep < 4 and h != MENDING else 0):
            if solve_bend(nodes, parts.bends[k], h) > EXACT:
                busy = parts.rough[nodes[parts.bends[k].b].island] = True
        for strand in parts.strands:
            if sweep == 0 or (sweep < strand.sweeps and (moved > 0 or not strand.done)):
                strain = solve_strand(nodes, parts.rods, strand, sweep == 0, h == MENDING)
                strand.done = strand.alone and sweep > 0 and strain <= EXACT
                if sweep + 1 < strand.sweeps:
                    busy = busy or sweep == 0 or strain > EXACT
                elif strain > EXACT:
                    worst, parts.rough[strand.island] = max(worst, strain), True
        moved = separate(nodes, parts.contacts, touching, grip)
        if not busy and (moved < 1e-7 or sweep >= 3):
            break
    return worst


@helper
def aim(parts: Any, h: float) -> None:
    """Note each rod's and each bend's direction and goal at the start of a substep."""
    nodes = parts.nodes
    for bend in parts.bends:
        bend.before, bend.ax, bend.ay, bend.cx, bend.cy = read_bend(nodes, bend)
        bend.torque = 0.0
    lag = max(h, SOFT_LAG)
    for rod in parts.rods:
        a, b = nodes[rod.a], nodes[rod.b]
        rod.nx, rod.ny, size = direction(b.x - a.x, b.y - a.y)
        rod.goal, rod.give, rod.pull = rod.length, 0.0, 0.0
        if rod.firm > 0:  # tension = k × (stretch + lag × its rate), written as a goal that gives
            rod.give = 1 / (rod.firm * h * lag)
            rod.goal += (1 - h / lag) * (size - rod.length)


@helper
def solve_strand(nodes: Any, rods: Any, strand: Any, first: bool, bold: bool) -> float:
    """One Newton step for a whole strand. Returns the worst strain that it found to mend."""
    worst = 0.0
    gx_last = gy_last = ux_last = uy_last = change = inverse = 0.0
    for k in range(strand.start, strand.stop):
        rod = rods[k]
        a, b = nodes[rod.a], nodes[rod.b]
        gx, gy, size = direction(b.x - a.x, b.y - a.y)
        error, w = size - rod.goal - rod.give * rod.pull, a.w + b.w
        # After a big swing or stretch the old direction is unsafe: take the new, and lose energy.
        wild = bold or gx * rod.nx + gy * rod.ny < 0.98 or abs(error) * rod.inverse > 0.2
        rod.ux, rod.uy = (gx, gy) if wild else (rod.nx, rod.ny)
        diagonal = w * (gx * rod.ux + gy * rod.uy) + rod.give
        if rod.slack and (rod.pull * w + error) * rod.inverse < (-1e-4 if first else 0.0):
            gx, gy, diagonal, error = 0.0, 0.0, w, -rod.pull * w  # it would push: let it go
        lower = a.w * (gx * ux_last + gy * uy_last)
        upper, far = a.w * (gx_last * rod.ux + gy_last * rod.uy), b.w
        if (a.bears or b.bears) and strand.alone:
            lower -= blocked(a, gx, gy, ux_last, uy_last)
            upper -= blocked(a, gx_last, gy_last, rod.ux, rod.uy)
            far -= blocked(b, gx, gy, rod.ux, rod.uy)
            diagonal -= blocked(a, gx, gy, rod.ux, rod.uy) + b.w - far
        worst = max(worst, abs(error) * rod.inverse)
        change, inverse = eliminate(rod, far, error, diagonal, change, inverse, lower, upper)
        gx_last, gy_last, ux_last, uy_last = gx, gy, rod.ux, rod.uy
    if first or worst > EXACT:
        pull_strand(nodes, rods, strand, substitute(nodes, rods, strand))
    return worst


@helper
def blocked(p: Any, gx: float, gy: float, ux: float, uy: float) -> float:
    """How much of a point's move along g, under a pull along u, its obstacle will undo.

    Without this, a light string over a pulley would seem to give way, and never take its load.
    """
    across_g, across_u = gx * p.cx + gy * p.cy, ux * p.cx + uy * p.cy
    along_surface = max(abs(across_g), abs(across_u)) < 0.5
    return p.w * across_g * across_u if p.bears and along_surface else 0.0


@helper
def eliminate(
    rod: Any, w: float, error: float, diagonal: float, change: float, inverse: float,
    lower: float, upper: float,
) -> tuple[float, float]:  # fmt: skip
    """One row of Thomas's algorithm. A rod's equation involves only its two neighbours."""
    rod.carry = upper * inverse
    # The pivot is at least the far end's 1/mass, `w`, unless a tangle has spoilt the directions.
    inverse = 1 / max(diagonal - lower * rod.carry, 0.97 * w + 1e-10 * diagonal)
    rod.change = (error + lower * change) * inverse
    return rod.change, inverse


@helper
def substitute(nodes: Any, rods: Any, strand: Any) -> bool:
    """Finish Thomas's algorithm. Returns whether any rod's change of pull is a large one."""
    large, carried = False, 0.0
    for k in range(strand.stop - 1, strand.start - 1, -1):
        rod = rods[k]
        rod.change += carried
        carried = rod.carry * rod.change
        if abs(rod.change) * (nodes[rod.a].w + nodes[rod.b].w) > 0.1 * rod.length:
            large = True
    return large


@helper
def pull_strand(nodes: Any, rods: Any, strand: Any, large: bool) -> None:
    """Move the points by the change in each rod's pull."""
    share = trusted_share(nodes, rods, strand) if large else 1.0
    for k in range(strand.start, strand.stop):
        rod = rods[k]
        a, b, change = nodes[rod.a], nodes[rod.b], share * rod.change
        rod.pull += change
        a.x += a.w * change * rod.ux
        a.y += a.w * change * rod.uy
        b.x -= b.w * change * rod.ux
        b.y -= b.w * change * rod.uy


@helper
def trusted_share(nodes: Any, rods: Any, strand: Any) -> float:
    """Newton's step assumes that no rod turns much. Shorten it until that is true."""
    worst = 1.0
    for k in range(strand.start, strand.stop):
        rod, sideways = rods[k], 0.0
        a, b = nodes[rod.a], nodes[rod.b]
        for j, w in ((k - 1, a.w), (k + 1, b.w)):
            if strand.start <= j < strand.stop:
                sideways += w * rods[j].change * (rod.ux * rods[j].uy - rod.uy * rods[j].ux)
        worst = max(worst, abs(sideways) * rod.inverse / 0.3)
    return 1 / worst


@helper
def align_strand(nodes: Any, rods: Any, strand: Any) -> None:
    """Take out the part of the velocities that would stretch the rods (RATTLE)."""
    change = inverse = ux_last = uy_last = 0.0
    for k in range(strand.start, strand.stop):
        rod = rods[k]
        a, b = nodes[rod.a], nodes[rod.b]
        rod.ux, rod.uy, _ = direction(b.x - a.x, b.y - a.y)
        if rod.slack and rod.pull <= 0:
            rod.ux = rod.uy = 0.0
        error = rod.ux * (b.vx - a.vx) + rod.uy * (b.vy - a.vy)
        coupling = a.w * (rod.ux * ux_last + rod.uy * uy_last)
        diagonal = a.w + b.w + 2 * rod.give
        change, inverse = eliminate(rod, b.w, error, diagonal, change, inverse, coupling, coupling)
        ux_last, uy_last = rod.ux, rod.uy
    substitute(nodes, rods, strand)
    for k in range(strand.start, strand.stop):
        rod = rods[k]
        kick_pair(nodes[rod.a], nodes[rod.b], rod.change * rod.ux, rod.change * rod.uy)


@helper
def kick_pair(a: Any, b: Any, jx: float, jy: float) -> None:
    """Give `a` an impulse (N·s) and `b` the opposite one."""
    a.vx += a.w * jx
    a.vy += a.w * jy
    b.vx -= b.w * jx
    b.vy -= b.w * jy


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
    steady_a = ax * bend.ax + ay * bend.ay > 0.98 * (ax * ax + ay * ay)
    if steady_a and cx * bend.cx + cy * bend.cy > 0.98 * (cx * cx + cy * cy):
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
