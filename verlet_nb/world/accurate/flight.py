"""The short cut of free flight: what will touch nothing crosses an interval in one move."""

import math

from ...core.jit import helper, inlined
from .. import tolerances as tol
from ..obstacles import box_round, meeting, next_piece
from .nodes import scale_of_room
from .workspace import Pair, Workspace


@helper
def fly_lone_points(work: Workspace, seconds: float) -> None:
    """Move each island that has only such points. It then needs no substeps."""
    assemblies, work_done = work.assemblies, 0.0
    for k, each in enumerate(assemblies):  # an island's first assembly comes before its others
        first, i = assemblies[each.parent], work.members[each.first_member]
        if each.parent == k or not first.needs_substeps:
            is_free = each.first_joint == each.stop_joint and has_clear_path(work, i, seconds)
            first.needs_substeps = not is_free
    for each in assemblies:
        first, k = assemblies[each.parent], each.first_pair
        while k >= 0 and not first.needs_substeps:  # only a first assembly has pairs
            first.needs_substeps, k = may_meet(work, work.pairs[k], seconds), work.pairs[k].next
        if not first.needs_substeps:
            work_done += fly(work, work.members[each.first_member], seconds)
    work.totals.work += work_done


@inlined
def may_meet(work: Workspace, pair: Pair, seconds: float) -> bool:
    """Two free discs have the same acceleration, so each sees the other go in a straight line."""
    one, other, x, v = (
        work.shapes[pair.one],
        work.shapes[pair.other],
        work.positions,
        work.velocities,
    )
    if not pair.both_discs or one.fixed or other.fixed or len(work.added_forces):
        return True
    i, j = one.a, other.a
    dx, dy = x[i, 0] - x[j, 0], x[i, 1] - x[j, 1]
    path = dx, dy, dx + (v[i, 0] - v[j, 0]) * seconds, dy + (v[i, 1] - v[j, 1]) * seconds
    return meeting(path, one.radius + other.radius + tol.SKIN * min(one.scale, other.scale))[0] <= 1


@inlined
def added_acceleration(work: Workspace, i: int) -> tuple[float, float]:
    """From the wind and the added forces, m/s²."""
    if len(work.added_forces) == 0:
        return work.frame.wind, 0.0
    mass = work.points[i].mass
    return work.frame.wind + work.added_forces[i, 0] / mass, work.added_forces[i, 1] / mass


@inlined
def has_clear_path(work: Workspace, i: int, seconds: float) -> bool:
    """Is this point free, and far from the walls and the obstacles?"""
    frame, x, y = work.frame, work.positions[i, 0], work.positions[i, 1]
    if work.points[i].pinned or i == frame.held or not work.points[i].is_plain:
        return False
    ax, ay = added_acceleration(work, i)
    path = x, y, x + work.velocities[i, 0] * seconds, y + work.velocities[i, 1] * seconds
    sag = (abs(ax) + abs(ay - frame.gravity)) * seconds * seconds / 2
    scale = work.points[i].scale
    skin = tol.SKIN * (scale if scale < math.inf else scale_of_room(work))
    box = left, bottom, right, _ = box_round(path, work.points[i].radius + skin + sag)
    if frame.walls and not (bottom > 0 and left > frame.left and right < frame.right):
        return False
    return next_piece(work.pieces, 0, box) < 0


@inlined
def fly(work: Workspace, i: int, seconds: float) -> float:
    """Returns the work (J) of the wind and the added forces."""
    x, v, (ax, added_ay) = work.positions, work.velocities, added_acceleration(work, i)
    ay = added_ay - work.frame.gravity
    dx, dy = (v[i, 0] + ax * seconds / 2) * seconds, (v[i, 1] + ay * seconds / 2) * seconds
    x[i, 0], x[i, 1] = x[i, 0] + dx, x[i, 1] + dy
    v[i, 0], v[i, 1] = v[i, 0] + ax * seconds, v[i, 1] + ay * seconds
    if work.points[i].inertia > 0:
        work.turns[i] += math.radians(work.spins[i]) * seconds
    return work.points[i].mass * (ax * dx + added_ay * dy)
