"""How fast a row's gap grows.

To first order that is J·v. A move in a straight line also leaves the circle of a link, or the
surface of a disc. Over h seconds that adds h × `curvature_term` to the mean rate.
"""

from ....core.jit import Column, helper, inlined
from ... import tolerances as tol
from ..workspace import ANGLE, PEG, STRING, Constraint, Node, Workspace
from .angle import angle_curvature_term
from .contact import peg_curvature_term, turning_curvature_term
from .string import span_curvature_term


@inlined
def gap_rate(work: Workspace, row: Constraint, h: float) -> float:
    """The mean rate (m/s), if the nodes keep their velocities for h seconds; for 0, that now."""
    return central_rate(work.nodes, row, h) if row.is_central else general_rate(work, row, h)


@inlined
def central_rate(nodes: Column[Node], row: Constraint, h: float) -> float:
    a, b = nodes[row.a], nodes[row.b]
    ux, uy = a.vx - b.vx, a.vy - b.vy
    sideways = row.nx * uy - row.ny * ux
    half_turn = h * row.half_curvature * sideways  # radians
    return row.nx * ux + row.ny * uy + half_turn * sideways * (1 + half_turn * half_turn)


@inlined
def general_rate(work: Workspace, row: Constraint, h: float) -> float:
    return linear_rate(work, row) + (h * curvature_term(work, row, h) if h > 0 else 0.0)


@inlined
def linear_rate(work: Workspace, row: Constraint) -> float:
    if row.is_two_body:
        a, b = work.nodes[row.a], work.nodes[row.b]
        rate = row.nx * (a.vx - b.vx) + row.ny * (a.vy - b.vy)
        return rate + row.lever_a * a.spin + row.lever_b * b.spin
    rate = 0.0
    for k in range(row.first_block, row.stop_block):
        block = work.blocks[k]
        node = work.nodes[block.node]
        rate += block.gx * node.vx + block.gy * node.vy + block.g_angle * node.spin
    return rate


@inlined
def curvature_term(work: Workspace, row: Constraint, h: float) -> float:
    """Half the gap's acceleration (m/s²), if the nodes keep their velocities for h seconds."""
    a, b = work.nodes[row.a], work.nodes[row.b]
    if row.is_central:
        sideways = row.nx * (a.vy - b.vy) - row.ny * (a.vx - b.vx)
        return row.half_curvature * sideways * sideways
    turning = abs(a.spin) * (a.extent > 0) + abs(b.spin) * (b.extent > 0)  # a ball's has no effect
    if row.is_two_body and row.half_curvature == 0 and turning < tol.STILL_SPIN:
        return 0.0
    return general_curvature_term(work, row, h)


@helper
def general_curvature_term(work: Workspace, row: Constraint, h: float) -> float:
    if row.kind == ANGLE:
        return angle_curvature_term(work, row, h)
    if row.kind == PEG:
        return peg_curvature_term(row, work.nodes[row.a], work.nodes[row.b])
    if row.kind == STRING:
        return span_curvature_term(work, row, h)
    return turning_curvature_term(work, row, h)


@helper
def note_rates(work: Workspace, first_row: int) -> None:
    for row in work.rows[first_row : work.island.rows]:
        row.last_rate = gap_rate(work, row, 0.0)
