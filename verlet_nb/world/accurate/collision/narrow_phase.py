"""Make a row for all that is within a node's skin, whether it touches or not."""

import math

from ....core.jit import Column, helper, inlined
from ... import tolerances as tol
from ...geometry import direction
from ...obstacles import beside, box_round, face, gap_to, next_peg, next_piece, peg_of
from ...tracks import Piece
from ..constraints.contact import FLAT, NO_ARMS, add_contact, skin
from ..constraints.guide import add_guide_rows
from ..constraints.rates import gap_rate
from ..constraints.rigid import place_carried_points
from ..constraints.string import add_string_rows
from ..constraints.surfaces import law_of, usual_law
from ..linear.method import choose_method, is_pile
from ..nodes import farthest_move
from ..shortcuts import can_reuse_contacts, is_far_from_walls
from ..warm_start import key_of
from ..workspace import (
    FIRST_WALL,
    FRICTION,
    GROUND,
    LINK,
    OBSTACLE,
    PEG,
    WALL,
    Constraint,
    Node,
    Workspace,
)
from .solids import box_touches_pegs, pair_touches


@helper
def update_contacts(work: Workspace, h: float) -> None:
    """After a move of h seconds."""
    if not can_reuse_contacts(work, h):
        find_contacts(work, 0.0)
        return
    work.island.travel += farthest_move(work, h)
    for row in work.rows[: work.island.rows]:
        if row.kind != FRICTION:
            row.gap += h * row.last_rate


@helper
def find_contacts(work: Workspace, margin: float) -> None:
    """Make the rows of strings and contacts anew, with a skin that is thicker by `margin` (m)."""
    island = work.island
    island.rows, island.blocks = island.permanent_rows, island.permanent_blocks
    island.has_friction, island.travel, island.sides = False, 0.0, 0
    island.is_elastic = work.frame.bounce == 1
    if island.has_rigid_body:
        place_carried_points(work, 0.0)
    if island.first_string >= 0:
        add_string_rows(work)
    if island.first_guide >= 0:
        add_guide_rows(work, margin)
    if not is_far_from_walls(work):
        nodes_touch_walls(work, margin)
    if len(work.pieces):
        for i in range(1, island.nodes):
            if work.nodes[i].collides:
                node_touches_obstacles(work, i, margin)
            elif work.points[work.nodes[i].point].shape >= 0:
                box_touches_pegs(work, i, margin)
    k = island.first_pair
    while k >= 0:
        pair_touches(work, work.pairs[k], margin)
        k = work.pairs[k].next
    if len(work.pieces):
        for k in range(island.springs + island.permanent_rows):
            a, b, joint = link_at(work, k)
            if joint >= 0:
                link_touches_pegs(work, a, b, joint, margin)
    work.method.is_factored = False
    if not is_pile(work):
        choose_method(work)


@inlined
def link_at(work: Workspace, k: int) -> tuple[int, int, int]:
    """The k-th of the springs and then the permanent rows: its nodes, and a link's joint."""
    if k < work.island.springs:
        return work.springs[k].a, work.springs[k].b, work.springs[k].joint
    row = work.rows[k - work.island.springs]
    return row.a, row.b, row.joint if row.kind == LINK else -1


@helper
def nodes_touch_walls(work: Workspace, margin: float) -> None:
    """This also sets the island's wall clearance."""
    island, least = work.island, tol.UNBOUNDED
    for i in range(1, island.nodes):
        if work.nodes[i].collides:
            least = min(least, node_touches_walls(work, i, margin))
    least -= tol.WALL_MARGIN * island.scale + tol.WALL_SUBSTEPS * island.speed * work.step.longest
    island.wall_clearance = least / 2 if margin == 0 else 0.0


@inlined
def node_touches_walls(work: Workspace, i: int, margin: float) -> float:
    """Returns how far (m) its skin is from the nearest wall, or from the floor."""
    node, frame = work.nodes[i], work.frame
    near, distances = margin + skin(work, node), (node.y, node.x - frame.left, frame.right - node.x)
    room = min(distances) - node.radius - near
    if room < 0:
        for k, (nx, ny) in enumerate(((0.0, 1.0), (1.0, 0.0), (-1.0, 0.0))):
            if distances[k] - node.radius < near:
                key, normal = (node.point, key_of(WALL, k)), (nx, ny, distances[k] - node.radius)
                nodes, law = (i, GROUND, GROUND), usual_law(work, FIRST_WALL - k)
                add_contact(work, WALL, key, nodes, normal, FLAT, law, NO_ARMS)
    return room


@helper
def node_touches_obstacles(work: Workspace, i: int, margin: float) -> None:
    node, pieces = work.nodes[i], work.pieces
    near = node.radius + margin + skin(work, node)
    box = box_round((node.x, node.y, node.x, node.y), near)
    k, last_nx, last_ny, last_track = next_piece(pieces, 0, box), 0.0, 0.0, -1
    while k >= 0:
        line, half_curvature, is_buried = face(pieces[k], node.x, node.y)
        (nx, ny, _), distance, track = line, gap_to(line, node.x, node.y), pieces[k].track
        # A piece's end is buried if it lies inside the next piece.
        # On a seam, both pieces would give the same contact.
        is_repeat = track == last_track and nx * last_nx + ny * last_ny > 1 - tol.SAME_NORMAL
        if distance < near and not (is_buried or is_repeat):
            last_nx, last_ny, last_track = nx, ny, track
            key, nodes = (node.point, key_of(OBSTACLE, track)), (i, GROUND, GROUND)
            normal, surface = (nx, ny, distance - node.radius), (half_curvature, 0.0, 0.0)
            law = law_of(work, pieces[k])
            add_contact(work, OBSTACLE, key, nodes, normal, surface, law, NO_ARMS).piece = k
        k = next_piece(pieces, k + 1, box)


@helper
def link_touches_pegs(work: Workspace, i: int, j: int, joint: int, margin: float) -> None:
    a, b, pieces = work.nodes[i], work.nodes[j], work.pieces
    link, near = (a.x, a.y, b.x, b.y), margin + max(skin(work, a), skin(work, b))
    box = box_round(link, min(a.radius, b.radius) + near)
    peg = next_peg(pieces, 0, box)
    while peg >= 0:
        piece = pieces[peg // 2]
        x, y = peg_of(piece, peg % 2)
        along, nx, ny, offset = beside(link, x, y)
        side, gap = math.copysign(1.0, offset), abs(offset) - peg_reach(piece, a, b)
        if 0 < along < 1 and gap < near and not hangs_from(pieces, peg, a, b):
            key = a.point, key_of(PEG, 2 * joint * len(pieces) + peg)
            normal, law = (side * nx, side * ny, gap), law_of(work, piece)
            surface = side * 0.5 / direction(b.x - a.x, b.y - a.y)[2], 0.0, along
            add_contact(work, PEG, key, (i, j, GROUND), normal, surface, law, NO_ARMS)
        peg = next_peg(pieces, peg + 1, box)


@helper
def hangs_from(pieces: Column[Piece], peg: int, a: Node, b: Node) -> bool:
    """Has the link from a to b a pin in this peg? The peg then cannot stop it."""
    piece = pieces[peg // 2]
    (x, y), size = peg_of(piece, peg % 2), piece.radius + min(a.radius, b.radius) + tol.NO_DISTANCE
    by_a = a.inv_mass == 0 and direction(a.x - x, a.y - y)[2] < size
    return by_a or (b.inv_mass == 0 and direction(b.x - x, b.y - y)[2] < size)


@helper
def peg_reach(piece: Piece, a: Node, b: Node) -> float:
    return tol.LINK_REACH * (piece.radius + min(a.radius, b.radius))


@helper
def follow_track(work: Workspace, row: Constraint, h: float) -> None:
    """If a point will pass to another piece of its track, give its row the mean curvature."""
    node, pieces, own = work.nodes[row.a], work.pieces, work.pieces[row.piece]
    x, y = node.x + node.vx * h, node.y + node.vy * h
    row.half_curvature = face(own, node.x, node.y)[1]
    slide = h * (row.nx * node.vy - row.ny * node.vx)
    if abs(slide) < tol.LEAST_SLIDE * work.island.scale or not face(own, x, y)[2]:
        return
    box = box_round((x, y, x, y), node.radius + abs(row.gap) + abs(slide))
    k, gap_there = next_piece(pieces, 0, box), math.inf
    while k >= 0:
        line, _, is_buried = face(pieces[k], x, y)
        is_alike = line[0] * row.nx + line[1] * row.ny > tol.LIKE_NORMAL
        if is_alike and pieces[k].track == own.track and not is_buried:
            gap_there = min(gap_there, gap_to(line, x, y) - node.radius)
        k = next_piece(pieces, k + 1, box)
    if gap_there < math.inf:
        row.half_curvature = (gap_there - row.gap - h * gap_rate(work, row, 0.0)) / (slide * slide)
