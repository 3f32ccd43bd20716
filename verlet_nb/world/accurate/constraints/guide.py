"""A guide's rows, which are made anew in each substep, like those of a contact.

One holds the point on its curve, from either side, and one is its friction. Near an end of the
curve, a contact stops it. The warm-start cache keeps how far along the curve the point is, so that
it goes straight on where the curve crosses itself.
"""

import math

import numpy as np

from ....core.checks import Array
from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...geometry import direction
from ...kinds.guides import knots_of, spline
from ...parts import Parts
from ...tables import table
from ..warm_start import find_cached, key_of, warm_start
from ..workspace import (
    FRICTION,
    GROUND,
    GUIDE,
    WALL,
    WIRE,
    Constraint,
    CurvePiece,
    Joint,
    Node,
    Workspace,
)
from .contact import FLAT, NO_ARMS, add_contact, skin
from .rows import add_block, new_row

ON_CURVE, PROGRESS, FIRST_END, LAST_END = range(4)  # times a guide's number of keys


def plan_guides(s: Parts) -> tuple[Array, Array]:
    """A Joint for each guide whose point can move; and the pieces of their curves."""
    if not len(s.guides):
        return table(Joint, 0), table(CurvePiece, 0)
    counts, point, curves = s.guides["count"] - 1, s.guides["point"], knots_of(s)
    pieces, splines = table(CurvePiece, counts.sum()), [*map(spline, curves)]
    pieces["start"] = np.concatenate([each[0][:-1] for each in splines])
    for power in range(4):
        terms = np.concatenate([each[power + 1] for each in splines])
        pieces[f"x{power}"], pieces[f"y{power}"] = terms.real, terms.imag
    joints = table(
        Joint, len(point), kind=GUIDE, a=point, b=point, c=point, chain=-1,
        first_piece=counts.cumsum() - counts, stop_piece=counts.cumsum(),
        length=[each[0][-1] for each in splines], friction=s.guides["friction"],
        one_sided=[knots[0] != knots[-1] for knots in curves],
    )  # fmt: skip
    return joints[~s.pinned[point]], pieces


@inlined
def add_guide(work: Workspace, j: int) -> None:
    work.joints[j].next_guide, work.island.first_guide = work.island.first_guide, j


@helper
def curve_at(work: Workspace, guide: Joint, along: float) -> tuple[float, ...]:
    """The place, and its first and second derivatives. Past an end, the last piece goes on."""
    if not guide.one_sided:
        along -= guide.length * math.floor(along / guide.length)
    low, high = guide.first_piece, guide.stop_piece - 1
    while low < high:
        middle = (low + high + 1) // 2
        low, high = (middle, high) if work.curves[middle].start <= along else (low, middle - 1)
    p, t = work.curves[low], along - work.curves[low].start
    x, y = p.x0 + t * (p.x1 + t * (p.x2 + t * p.x3)), p.y0 + t * (p.y1 + t * (p.y2 + t * p.y3))
    dx, dy = p.x1 + t * (2 * p.x2 + 3 * t * p.x3), p.y1 + t * (2 * p.y2 + 3 * t * p.y3)
    return x, y, dx, dy, 2 * p.x2 + 6 * t * p.x3, 2 * p.y2 + 6 * t * p.y3


@helper
def slide_to_nearest(
    work: Workspace, guide: Joint, node: Node, along: float
) -> tuple[float, float]:
    """By Newton's method, from this place. Returns the nearest, and the distance (m) from that."""
    distance = math.inf
    for _ in range(tol.GUIDE_ROUNDS):
        x, y, dx, dy, ddx, ddy = curve_at(work, guide, along)
        ux, uy, square = node.x - x, node.y - y, dx * dx + dy * dy
        change = (ux * dx + uy * dy) / max(square - ux * ddx - uy * ddy, square / 2)
        last, along, distance = along, along + change, direction(ux, uy)[2]
        along = min(max(along, 0.0), guide.length) if guide.one_sided else along
        if abs(along - last) < tol.NO_LENGTH:
            break
    return along, distance


@helper
def find_on_curve(work: Workspace, j: int, node: Node) -> float:
    """How far along its curve the node is. If it is not near where it was, search the whole."""
    guide = work.joints[j]
    entry = work.cache[find_cached(work, node.point, key_of(GUIDE, PROGRESS))]
    along, distance = slide_to_nearest(work, guide, node, entry.force - guide.length)
    if entry.force == 0 or distance > tol.OFF_GUIDE * work.island.scale:
        distance = math.inf
        for piece in work.curves[guide.first_piece : guide.stop_piece]:
            there, far = slide_to_nearest(work, guide, node, piece.start)
            if far < distance - tol.NO_DISTANCE:
                along, distance = there, far
    along -= 0.0 if guide.one_sided else guide.length * math.floor(along / guide.length)
    entry.force = along + guide.length  # so that it is never 0, which means unknown
    return along


@helper
def add_guide_rows(work: Workspace, margin: float) -> None:
    j = work.island.first_guide
    while j >= 0:
        guide = work.joints[j]
        i = work.points[guide.a].node
        node, along = work.nodes[i], find_on_curve(work, j, work.nodes[i])
        x, y, dx, dy, _, _ = curve_at(work, guide, along)
        tx, ty, _ = direction(dx, dy)
        row = add_sliding_row(work, GUIDE, i, -ty, tx)
        row.gap, row.joint, row.rest = (node.y - y) * tx - (node.x - x) * ty, j, along
        follow_guide(work, row, 0.0)
        if guide.friction > 0:
            row = add_sliding_row(work, FRICTION, i, -tx, -ty)
            row.kinetic_mu = row.static_mu = guide.friction
            row.is_smooth_in_hits, work.island.has_friction = False, True
        if guide.one_sided:
            add_end_stops(work, guide, i, along, margin)
        j = guide.next_guide


@helper
def add_sliding_row(work: Workspace, kind: int, i: int, nx: float, ny: float) -> Constraint:
    row = new_row(work, kind, i, GROUND)
    add_block(work, row, i, nx, ny, 0.0, 0.0, 0.0)
    row.nx, row.ny, row.is_central, row.one_sided = nx, ny, True, False
    row.bounce, row.scenery, row.rows_back = 0.0, WIRE, 1
    warm_start(work, row, work.nodes[i].point, key_of(GUIDE, ON_CURVE) + (kind == FRICTION))
    return row


@helper
def add_end_stops(work: Workspace, guide: Joint, i: int, along: float, margin: float) -> None:
    node = work.nodes[i]
    reach = tol.END_STOP_SUBSTEPS * (abs(node.vx) + abs(node.vy)) * work.step.longest
    reach += node.inv_mass * (abs(node.fx) + abs(node.fy)) * work.step.longest * work.step.longest
    for end, place, inwards in ((FIRST_END, 0.0, 1.0), (LAST_END, guide.length, -1.0)):
        if abs(along - place) < reach + margin + skin(work, node):
            x, y, dx, dy, _, _ = curve_at(work, guide, place)
            nx, ny, _ = direction(inwards * dx, inwards * dy)
            normal, law = (nx, ny, (node.x - x) * nx + (node.y - y) * ny), work.frame.bounce
            key, nodes = (node.point, key_of(GUIDE, end)), (i, GROUND, GROUND)
            add_contact(work, WALL, key, nodes, normal, FLAT, (0.0, 0.0, law, WIRE), NO_ARMS)


@helper
def follow_guide(work: Workspace, row: Constraint, h: float) -> None:
    """Give the row the curvature that holds for a move of h seconds: that at a third of its way."""
    node = work.nodes[row.a]
    along = row.rest + h * (row.ny * node.vx - row.nx * node.vy) / 3
    _, _, dx, dy, ddx, ddy = curve_at(work, work.joints[row.joint], along)
    size = direction(dx, dy)[2]
    row.half_curvature = (dy * ddx - dx * ddy) / (2 * size * size * size)
