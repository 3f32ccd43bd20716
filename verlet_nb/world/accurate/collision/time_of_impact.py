"""When a move first touches something that no row holds back.

Each function returns the share of the move at which that happens, or at least 1 if it does not. A
touch counts only if the move would go on to overlap by SLOP, so a near miss is a miss.
"""

import math

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...geometry import direction
from ...obstacles import (
    NEVER,
    beside,
    box_round,
    box_round_link,
    face,
    first_touch,
    gap_to,
    link_on_peg,
    meeting,
    next_peg,
    next_piece,
    peg_of,
)
from ..constraints.contact import skin
from ..constraints.rates import gap_rate
from ..constraints.rigid import place_carried_points
from ..shortcuts import can_reuse_contacts, is_far_from_walls
from ..workspace import Constraint, Node, Pair, Workspace
from .narrow_phase import hangs_from, link_at, peg_reach
from .solids import from_box, is_pinned_in, safe_approach


@helper
def time_of_impact(work: Workspace, h: float) -> float:
    """For the whole island, in a move of h seconds. It is at most 1."""
    island, nodes, pieces, first = work.island, work.nodes, work.pieces, 1.0
    for row in work.rows[island.joint_rows : island.rows]:
        if row.will_hit:
            first = min(first, row_closes(work, row, h))
    if can_reuse_contacts(work, h):  # then all that it can touch has a row
        return first
    if island.has_rigid_body:
        place_carried_points(work, h)
    if not is_far_from_walls(work):
        for node in nodes[1 : island.nodes]:
            if node.collides:
                first = min(first, node_hits_wall(work, node, h))
    k = island.first_pair
    while k >= 0:
        pair = work.pairs[k]
        if pair.both_discs:
            first = min(first, discs_hit(work, nodes[pair.a], nodes[pair.b], h))
        else:
            first = min(first, pair_closes(work, pair, h))
        k = pair.next
    if len(pieces):
        for node in nodes[1 : island.nodes]:
            if node.collides:
                first = min(first, node_hits_obstacle(work, node, h))
            elif work.points[node.point].shape >= 0:
                first = min(first, box_nears_peg(work, node, h))
        for k in range(island.springs + island.permanent_rows):
            a, b, joint = link_at(work, k)
            if joint >= 0:
                first = min(first, link_hits_peg(work, nodes[a], nodes[b], h))
    return first


@helper
def row_closes(work: Workspace, row: Constraint, h: float) -> float:
    """At share s of the move, its gap is gap + move × s + curve × s²."""
    gap, move = max(row.gap, 0.0), h * gap_rate(work, row, 0.0)
    curve = h * gap_rate(work, row, h) - move
    if row.is_central:  # two discs: (distance² - reach²) / (2 × distance) is exactly a parabola
        gap, curve = gap * (1 - gap * row.half_curvature), curve + row.half_curvature * move * move
    to_overlap = gap + tol.SLOP * work.island.scale
    if move >= 0:  # it parts at first
        if to_overlap + move + curve >= 0:
            return NEVER
        return (move + math.sqrt(move * move - 4 * curve * gap)) / (-2 * curve)
    if move * move <= 4 * curve * to_overlap:
        return NEVER
    if 2 * to_overlap >= math.sqrt(move * move - 4 * curve * to_overlap) - move:
        return NEVER
    return 2 * gap / (math.sqrt(max(0.0, move * move - 4 * curve * gap)) - move)


@inlined
def node_hits_wall(work: Workspace, node: Node, h: float) -> float:
    left, right, first, scale = work.frame.left, work.frame.right, NEVER, work.island.scale
    least = node.radius - tol.SLOP * scale
    x, y = node.x + node.vx * h, node.y + node.vy * h
    if min(y, x - left, right - x) < least:
        for before, after in ((node.y, y), (node.x - left, x - left), (right - node.x, right - x)):
            if after < least and before - node.radius > tol.SKIN * scale:
                first = min(first, (before - node.radius) / (before - after))
    return first


@inlined
def discs_hit(work: Workspace, a: Node, b: Node, h: float) -> float:
    x, y, reach = a.x - b.x, a.y - b.y, a.radius + b.radius
    path = x, y, x + (a.vx - b.vx) * h, y + (a.vy - b.vy) * h
    near = reach + tol.SKIN * work.island.scale
    if x * x + y * y > near * near and meeting(path, reach - tol.SLOP * work.island.scale)[0] <= 1:
        return meeting(path, reach)[0]
    return NEVER


@helper
def pair_closes(work: Workspace, pair: Pair, h: float) -> float:
    """The moment is not worked out. They close only by what is surely safe, and look again."""
    a, b, c = work.nodes[pair.a], work.nodes[pair.b], work.nodes[pair.c]
    closing = max(pair.nx * b.vx + pair.ny * b.vy, pair.nx * c.vx + pair.ny * c.vy)
    closing += abs(a.spin) * a.extent + abs(b.spin) * b.extent - pair.nx * a.vx - pair.ny * a.vy
    return pair.safe_approach / (closing * h) if closing * h > pair.safe_approach else NEVER


@helper
def box_nears_peg(work: Workspace, body: Node, h: float) -> float:
    """Like `pair_closes`."""
    pieces, shape, first = work.pieces, work.shapes[work.points[body.point].shape], NEVER
    reach = body.extent + skin(work, body) + h * (abs(body.vx) + abs(body.vy))
    box = box_round((body.x, body.y, body.x, body.y), reach)
    peg = next_peg(pieces, 0, box)
    while peg >= 0:
        piece = pieces[peg // 2]
        x, y = peg_of(piece, peg % 2)
        if not is_pinned_in(work, body, x, y, piece.radius):
            nx, ny, distance = from_box(body, shape, x, y)[0]
            room = safe_approach(work, distance - piece.radius, skin(work, body), piece.radius)
            closing = h * (nx * body.vx + ny * body.vy + abs(body.spin) * body.extent)
            first = min(first, room / closing) if closing > room else first
        peg = next_peg(pieces, peg + 1, box)
    return first


@helper
def node_hits_obstacle(work: Workspace, node: Node, h: float) -> float:
    pieces, slop, near = work.pieces, tol.SLOP * work.island.scale, tol.SKIN * work.island.scale
    x, y = node.x + node.vx * h, node.y + node.vy * h
    if abs(x - node.x) + abs(y - node.y) <= slop:
        return NEVER
    path, first, radius = (node.x, node.y, x, y), NEVER, node.radius
    box = box_round(path, radius)
    k = next_piece(pieces, 0, box)
    while k >= 0:
        gap = gap_to(face(pieces[k], node.x, node.y)[0], node.x, node.y) - radius
        # What is near has a row. But that knows only one face, so guard the core as well.
        depth = slop if gap > near else (radius + pieces[k].radius) / 2
        if gap > -depth / 2 and first_touch(pieces[k], path, radius - depth)[0] <= 1:
            reach = radius if gap > near else radius - depth * tol.CORE_GUARD
            first = min(first, first_touch(pieces[k], path, reach)[0])
        k = next_piece(pieces, k + 1, box)
    return first


@helper
def link_hits_peg(work: Workspace, a: Node, b: Node, h: float) -> float:
    pieces, slop, near = work.pieces, tol.SLOP * work.island.scale, tol.SKIN * work.island.scale
    before, first = (a.x, a.y, b.x, b.y), NEVER
    after = (a.x + a.vx * h, a.y + a.vy * h, b.x + b.vx * h, b.y + b.vy * h)
    box = box_round_link(before, after, min(a.radius, b.radius))
    peg = next_peg(pieces, 0, box)
    while peg >= 0:
        (x, y), reach = peg_of(pieces[peg // 2], peg % 2), peg_reach(pieces[peg // 2], a, b)
        depth = link_on_peg(before, after, x, y, reach)[0]
        if depth > slop and not hangs_from(pieces, peg, a, b):
            along, _, _, distance = beside(before, x, y)
            if not 0 < along < 1:
                distance = min(direction(a.x - x, a.y - y)[2], direction(b.x - x, b.y - y)[2])
            gap = abs(distance) - reach
            if gap > near or (gap > 0 and not 0 < along < 1):  # it has no row
                first = min(first, gap / (gap + depth))
        peg = next_peg(pieces, peg + 1, box)
    return first
