"""Hold a whole strand of rods at their lengths in one go.

Pulling on one rod changes only its own length and its two neighbours'. So the pulls that put them
all right solve a tridiagonal system, which Thomas's algorithm does in one pass down and one back:

    -lower × change[k - 1] + diagonal × change[k] - upper × change[k + 1] = error
"""

from typing import Any

from ..compiled import helper
from .geometry import direction

EXACT = 1e-9  # the strain at which a strand counts as solved
STEADY = 0.98  # the cosine of the largest turn after which an old direction is still good


@helper
def solve_strand(nodes: Any, rods: Any, strand: Any, first: bool, bold: bool) -> float:
    """One Newton step for a whole strand. Returns the worst strain that it found to mend.

    A rod's length is measured along g, its direction now, but it pulls along u.
    """
    worst = 0.0
    gx_last = gy_last = ux_last = uy_last = change = inverse = 0.0
    for k in range(strand.start, strand.stop):
        rod = rods[k]
        a, b = nodes[rod.a], nodes[rod.b]
        gx, gy, size = direction(b.x - a.x, b.y - a.y)
        error, w = size - rod.goal - rod.give * rod.pull, rod.w
        # After a big swing or stretch the old direction is unsafe: take the new, and lose energy.
        wild = bold or gx * rod.nx + gy * rod.ny < STEADY or abs(error) * rod.inverse > 0.2
        rod.ux, rod.uy = (gx, gy) if wild else (rod.nx, rod.ny)
        diagonal = w * (gx * rod.ux + gy * rod.uy) + rod.give
        if rod.slack and (rod.pull * w + error) * rod.inverse < (-1e-4 if first else 0.0):
            gx, gy, diagonal, error = 0.0, 0.0, w, -rod.pull * w  # it would push: let it go
        lower = a.w * (gx * ux_last + gy * uy_last)
        upper, far = a.w * (gx_last * rod.ux + gy_last * rod.uy), b.w
        if strand.alone and (a.bears or b.bears):
            lower -= blocked(a, gx, gy, ux_last, uy_last)
            upper -= blocked(a, gx_last, gy_last, rod.ux, rod.uy)
            far -= blocked(b, gx, gy, rod.ux, rod.uy)
            diagonal -= blocked(a, gx, gy, rod.ux, rod.uy) + b.w - far
        worst = max(worst, abs(error) * rod.inverse)
        change, inverse = eliminate(rod, far, error, diagonal, change, inverse, lower, upper)
        gx_last, gy_last, ux_last, uy_last = gx, gy, rod.ux, rod.uy
    if first or worst > EXACT:
        pull_strand(nodes, rods, strand, substitute(rods, strand))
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
    """One row of Thomas's algorithm. `change` and `inverse` come from the row before."""
    rod.carry = upper * inverse
    # The pivot is at least the far end's 1/mass, `w`, unless a tangle has spoilt the directions.
    inverse = 1 / max(diagonal - lower * rod.carry, 0.97 * w + 1e-10 * diagonal)
    rod.change = (error + lower * change) * inverse
    return rod.change, inverse


@helper
def substitute(rods: Any, strand: Any) -> bool:
    """Finish Thomas's algorithm. Returns whether any rod's change of pull is a large one."""
    large, carried = False, 0.0
    for k in range(strand.stop - 1, strand.start - 1, -1):
        rod = rods[k]
        rod.change += carried
        carried = rod.carry * rod.change
        if abs(rod.change) * rod.w > 0.1 * rod.length:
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
        diagonal = rod.w + 2 * rod.give
        change, inverse = eliminate(rod, b.w, error, diagonal, change, inverse, coupling, coupling)
        ux_last, uy_last = rod.ux, rod.uy
    substitute(rods, strand)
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
