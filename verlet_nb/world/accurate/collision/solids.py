"""The narrow phase for pairs of shapes: discs, solid links, rods and boxes.

What is near gets rows. Every pair also gets the direction in which it is apart, and how far it may
close that way. No substep goes beyond that, so nothing passes through anything at any speed.
"""

import math

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...geometry import direction
from ...obstacles import beside, box_round, next_peg, peg_of
from ..constraints.contact import FLAT, add_contact, skin
from ..constraints.surfaces import law_of, usual_law
from ..warm_start import key_of
from ..workspace import (
    BOX,
    DISC,
    FACE,
    GROUND,
    ROUND,
    SIDE,
    SOLID_LINK,
    Node,
    Pair,
    Shape,
    Workspace,
)

Size = tuple[float, float]  # half the width and half the height of a box, m
Face = tuple[float, float, float, float, float]  # gap, normal, and the box's half sizes along both


@inlined
def pair_touches(work: Workspace, pair: Pair, margin: float) -> None:
    """Give two shapes their rows, if they are within their skins and the `margin` (m)."""
    a, b, c = work.nodes[pair.a], work.nodes[pair.b], work.nodes[pair.c]
    near = margin + skin(work, a) + max(skin(work, b), skin(work, c))
    if pair.both_discs:  # most are far apart, and time_of_impact.py needs nothing of them
        dx, dy, reach = a.x - b.x, a.y - b.y, a.radius + b.radius + near
        if dx * dx + dy * dy >= reach * reach:
            return
    if work.shapes[pair.one].kind == BOX:
        gap, thickness = boxes_touch(work, pair, near)
    else:
        gap, thickness = point_touches_shape(work, pair, near)
    pair.safe_approach = safe_approach(work, gap, near, thickness)


@inlined
def safe_approach(work: Workspace, gap: float, near: float, thickness: float) -> float:
    """It stops within the skin. What has a row is held by that, and must only not pass through."""
    half_skin = tol.SKIN * work.island.scale / 2
    return max(gap - half_skin, half_skin) + (thickness / 2 if gap < near else 0.0)


@helper
def point_touches_shape(work: Workspace, pair: Pair, near: float) -> tuple[float, float]:
    """Returns their gap and their thickness (m)."""
    one, other = work.shapes[pair.one], work.shapes[pair.other]
    a, b, c = work.nodes[pair.a], work.nodes[pair.b], work.nodes[pair.c]
    reach = one.radius + other.radius
    if one.kind != DISC and (one.is_thin or other.is_thin):
        reach = max(reach, tol.LINE_GAP * min(one.scale, other.scale))
    kind, far_end, needs_row, tilt, along, bx, by = ROUND, GROUND, True, 0.0, 0.0, 0.0, 0.0
    if other.kind == BOX:
        (nx, ny, distance), (bx, by), is_face = from_box(b, other, a.x, a.y)
        kind = FACE if is_face else ROUND
    elif other.kind == SOLID_LINK:
        along, nx, ny, offset = beside((b.x, b.y, c.x, c.y), a.x, a.y)
        side, tip = math.copysign(1.0, -offset), c if along > 0.5 else b
        kind, far_end, nx, ny, distance = SIDE, pair.c, side * nx, side * ny, abs(offset)
        tilt = side / (direction(c.x - b.x, c.y - b.y)[2] + tol.NO_LENGTH)
        if not tol.LINK_TIP < along < 1 - tol.LINK_TIP:  # its end is a shape of its own
            needs_row, (nx, ny, distance) = False, direction(a.x - tip.x, a.y - tip.y)
    else:
        nx, ny, distance = direction(a.x - b.x, a.y - b.y)
    pair.nx, pair.ny, gap = nx, ny, distance - reach
    if gap < near and needs_row:
        half_curvature = 0.5 / max(distance, reach, tol.NO_DISTANCE) if kind == ROUND else 0.0
        key, nodes = (a.point, key_of(ROUND, pair.other)), (pair.a, pair.b, far_end)
        law, arms = usual_law(work, 0), (0.0, 0.0, bx, by, distance - a.radius)
        add_contact(work, kind, key, nodes, (nx, ny, gap), (half_curvature, tilt, along), law, arms)
    return gap, reach + min(other.half_width, other.half_height)


@helper
def from_box(
    body: Node, box: Shape, x: float, y: float
) -> tuple[tuple[float, float, float], tuple[float, float], bool]:
    """The direction and distance from a box to (x, y); the arm there; and whether it is a face."""
    cos, sin, (cx, cy) = body.cos, body.sin, center_of(body)
    u, v = (x - cx) * cos + (y - cy) * sin, (y - cy) * cos - (x - cx) * sin
    out_u, out_v = abs(u) - box.half_width, abs(v) - box.half_height
    nu, nv, distance = (1.0, 0.0, out_u) if out_u > out_v else (0.0, 1.0, out_v)
    is_corner = min(out_u, out_v) >= 0 and distance > tol.NO_DISTANCE
    if is_corner:
        nu, nv, distance = direction(out_u, out_v)
    nu, nv = math.copysign(nu, u), math.copysign(nv, v)
    nx, ny = nu * cos - nv * sin, nu * sin + nv * cos
    arm = x - distance * nx - body.x, y - distance * ny - body.y
    return (nx, ny, distance), arm, not is_corner


@helper
def center_of(body: Node) -> tuple[float, float]:
    """Of its box."""
    dx = body.center_x * body.cos - body.center_y * body.sin
    dy = body.center_x * body.sin + body.center_y * body.cos
    return body.x + dx, body.y + dy


@helper
def separating_face(p: Node, size: Size, q: Node, other: Size, scale: float) -> Face:
    """The face of box p from which box q is farthest."""
    (px, py), (qx, qy) = center_of(p), center_of(q)
    u, v = (qx - px) * p.cos + (qy - py) * p.sin, (qy - py) * p.cos - (qx - px) * p.sin
    cos, sin = abs(p.cos * q.cos + p.sin * q.sin), abs(p.cos * q.sin - p.sin * q.cos)
    gap_u = abs(u) - size[0] - cos * other[0] - sin * other[1]
    gap_u -= 2 * tol.BETTER_FACE * scale * (size[1] == 0)  # the tip of a rod is a poor face
    gap_v = abs(v) - size[1] - sin * other[0] - cos * other[1]
    if gap_u > gap_v:
        return gap_u, math.copysign(1.0, u) * p.cos, math.copysign(1.0, u) * p.sin, size[0], size[1]
    return gap_v, -math.copysign(1.0, v) * p.sin, math.copysign(1.0, v) * p.cos, size[1], size[0]


@helper
def boxes_touch(work: Workspace, pair: Pair, near: float) -> tuple[float, float]:
    """Find the face that parts them best, and clip the other's nearest edge to it, as Box2D does.

    Returns their gap and their thickness (m).
    """
    one, other, a, b = work.shapes[pair.one], work.shapes[pair.other], pair.a, pair.b
    scale = min(one.scale, other.scale)
    padding = tol.LINE_GAP * scale / 2 if one.is_thin and other.is_thin else 0.0  # for two rods
    size = one.half_width + padding, one.half_height + padding
    other_size = other.half_width + padding, other.half_height + padding
    face = separating_face(work.nodes[b], other_size, work.nodes[a], size, scale)
    own = separating_face(work.nodes[a], size, work.nodes[b], other_size, scale)
    swapped, thickness = own[0] > face[0] + tol.BETTER_FACE * scale, min(size) + min(other_size)
    if swapped:
        a, b, face, size = b, a, own, other_size
    (gap, nx, ny, depth, half_length), p, q = face, work.nodes[a], work.nodes[b]
    pair.nx, pair.ny = (-nx, -ny) if swapped else (nx, ny)
    if gap >= near:
        return gap, thickness
    along, out, half_along, half_out = incident_edge(p, size, q, face)
    if abs(along) - abs(half_along) > half_length - min(tol.FLUSH * scale, half_length / 2):
        return gap, 0.0
    first, (qx, qy), law = work.island.rows, center_of(q), usual_law(work, 0)
    for k in range(2):
        end = math.copysign(1.0, half_along) * (1 if (k == 1) != swapped else -1)
        place = min(max(along + end * half_along, -half_length), half_length)
        share = (place - along) / half_along if abs(half_along) > tol.NO_DISTANCE else end
        height = out + share * half_out
        x, y = qx + depth * nx - place * ny, qy + depth * ny + place * nx
        arms = x + height * nx - p.x, y + height * ny - p.y, x - q.x, y - q.y, height
        key = work.nodes[pair.a].point, key_of(FACE + k, pair.other)
        add_contact(work, FACE, key, (a, b, GROUND), (nx, ny, height), FLAT, law, arms)
    if not (work.usage.stop_reason or work.rows[first].is_sticky):  # or the rows may not pair up
        match_cached_forces(work, first, (work.island.rows - first) // 2)
    return gap, thickness


@helper
def incident_edge(p: Node, size: Size, q: Node, face: Face) -> tuple[float, float, float, float]:
    """The edge of box p that lies most against a face of q: its middle, and half its length.

    Both are given along the face, and out of it.
    """
    (px, py), (qx, qy), (_, nx, ny, depth, _) = center_of(p), center_of(q), face
    cos, sin = p.cos * nx + p.sin * ny, p.sin * nx - p.cos * ny
    if abs(cos) > abs(sin) and size[1] > 0:
        inward, half_along, half_out = -math.copysign(size[0], cos), cos * size[1], -sin * size[1]
        along, out = inward * sin, inward * cos
    else:
        inward, half_along, half_out = math.copysign(size[1], sin), sin * size[0], cos * size[0]
        along, out = inward * cos, -inward * sin
    along += (py - qy) * nx - (px - qx) * ny
    out += (px - qx) * nx + (py - qy) * ny - depth
    return along, out, half_along, half_out


@helper
def match_cached_forces(work: Workspace, first: int, count: int) -> None:
    """Two contacts of `count` rows each are known by their sides, which change as a box turns.

    So if the one that is open was given a force, that is the other's.
    """
    one, other, flush = work.rows[first], work.rows[first + count], tol.FLUSH * work.island.scale
    if (one.force > 0 and one.gap > flush) or (other.force > 0 and other.gap > flush):
        for r in range(first, first + count):
            one, other = work.rows[r], work.rows[r + count]
            one.force, other.force = other.force, one.force
            one.last_rate, other.last_rate = other.last_rate, one.last_rate


@helper
def box_touches_pegs(work: Workspace, i: int, margin: float) -> None:
    """Give rigid body i rows for the pegs at its faces. Its corners are nodes of their own."""
    body, pieces = work.nodes[i], work.pieces
    shape = work.shapes[work.points[body.point].shape]
    near = margin + skin(work, body)
    box = box_round((body.x, body.y, body.x, body.y), body.extent + near)
    peg = next_peg(pieces, 0, box)
    while peg >= 0:
        piece = pieces[peg // 2]
        x, y = peg_of(piece, peg % 2)
        (nx, ny, distance), (bx, by), is_face = from_box(body, shape, x, y)
        gap = distance - piece.radius
        if gap < near and is_face and not is_pinned_in(work, body, x, y, piece.radius):
            key, law = (body.point, key_of(ROUND, -1 - peg)), law_of(work, piece)
            nodes, arms = (GROUND, i, GROUND), (0.0, 0.0, bx, by, 0.0)
            row = add_contact(work, FACE, key, nodes, (nx, ny, gap), FLAT, law, arms)
            row.core_distance = distance
        peg = next_peg(pieces, peg + 1, box)


@helper
def is_pinned_in(work: Workspace, body: Node, x: float, y: float, radius: float) -> bool:
    """Has a rigid body a pin in the peg at (x, y)? The peg then cannot stop it."""
    i = work.points[body.point].first_member
    while i >= 0:
        dx, dy = work.positions[i, 0] - x, work.positions[i, 1] - y
        if work.points[i].pinned and dx * dx + dy * dy < radius * radius * (1 + tol.ON_RIM):
            return True
        i = work.points[i].next_member
    return False
