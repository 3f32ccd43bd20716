"""Find the candidate pairs of an interval, with a hashed grid: in time that is linear."""

import math

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..workspace import (
    BOX,
    CORNER,
    DISC,
    HEAPED,
    MORE_PAIRS,
    PARTICLE,
    SOLID_LINK,
    Shape,
    Workspace,
)

COLUMN_PRIME, LINE_PRIME = 7919, 104_729  # for the hash


@helper
def find_pairs(work: Workspace, travel: float) -> None:
    """List the shapes that could touch, if each goes so far (m)."""
    shapes, buckets, sides, areas, used = work.shapes, work.buckets, 0.0, 0.0, 0
    work.usage.pairs = work.usage.heaped = 0
    if len(shapes) < 2:
        return
    for shape in shapes:
        set_bounding_box(work, shape, travel + margin_of(shape))
        if not shape.fixed:
            allowed = travel + tol.TRAVEL_MARGIN * shape.scale
            work.usage.allowed_travel = min(work.usage.allowed_travel, allowed)
        width, height = shape.right - shape.left, shape.top - shape.bottom
        sides, areas = sides + width + height, areas + width * height
    scale = 1 / max(
        tol.CELL_SIZE * sides / len(shapes), math.sqrt(areas / len(shapes)), tol.NO_DISTANCE
    )
    for bucket in range(len(buckets)):
        buckets[bucket] = -1
    for k, shape in enumerate(shapes):
        shape.column, shape.line = cell_of(shape.left * scale), cell_of(shape.bottom * scale)
        for column in range(shape.column, cell_of(shape.right * scale) + 1):
            for line in range(shape.line, cell_of(shape.top * scale) + 1):
                if used < len(work.cell_entries) and work.usage.stop_reason != HEAPED:
                    enter_cell(work, k, column, line, used, travel)
                    used += 1


@inlined
def margin_of(shape: Shape) -> float:
    """Covers its skin, and the gap that it keeps from a line (m)."""
    if shape.kind == PARTICLE:
        return 0.0
    return (
        tol.PAIR_MARGIN + (0.0 if shape.kind == DISC else tol.LINE_GAP * shape.is_thin)
    ) * shape.scale


@inlined
def cell_of(place: float) -> int:
    return math.floor(place if abs(place) < tol.LAST_CELL else math.copysign(tol.LAST_CELL, place))


@inlined
def set_bounding_box(work: Workspace, shape: Shape, margin: float) -> None:
    x, body = work.positions, work.points[shape.a]
    i, j = (body.first_point, body.first_point) if shape.kind == BOX else (shape.a, shape.b)
    left, right = min(x[i, 0], x[j, 0]), max(x[i, 0], x[j, 0])
    bottom, top = min(x[i, 1], x[j, 1]), max(x[i, 1], x[j, 1])
    for i in range(body.first_point, body.stop_point):
        left, right = min(left, x[i, 0]), max(right, x[i, 0])
        bottom, top = min(bottom, x[i, 1]), max(top, x[i, 1])
    margin += shape.radius
    shape.left, shape.right = left - margin, right + margin
    shape.bottom, shape.top = bottom - margin, top + margin


@inlined
def enter_cell(work: Workspace, k: int, column: int, line: int, entry: int, travel: float) -> None:
    """Put a shape in a cell. It meets another in the first cell that they share."""
    entries, one = work.cell_entries, work.shapes[k]
    bucket = (column * COLUMN_PRIME + line * LINE_PRIME) & (len(work.buckets) - 1)
    e = work.buckets[bucket]
    while e >= 0:
        cell = entries[e]
        other, e = work.shapes[cell.shape], cell.next
        is_first = (column == max(one.column, other.column)) & (line == max(one.line, other.line))
        across = (one.left <= other.right) & (other.left <= one.right)
        up = (one.bottom <= other.top) & (other.bottom <= one.top)
        if is_first & across & up & (cell.column == column) & (cell.line == line):  # one branch
            add_pair(work, k, cell.shape, travel)
    if one.kind == PARTICLE:  # these come last, and do not meet each other
        return
    new = entries[entry]
    new.shape, new.column, new.line, new.next = k, column, line, work.buckets[bucket]
    work.buckets[bucket] = entry


@inlined
def add_pair(work: Workspace, i: int, j: int, travel: float) -> None:
    """Unless they cannot collide. The simpler kind goes first."""
    usage, x = work.usage, work.positions
    i, j = (i, j) if work.shapes[i].kind < work.shapes[j].kind else (j, i)
    one, other = work.shapes[i], work.shapes[j]
    if other.kind == DISC:
        dx, dy = x[one.a, 0] - x[other.a, 0], x[one.a, 1] - x[other.a, 1]
        reach = one.radius + other.radius + 2 * travel + margin_of(one) + margin_of(other)
        if dx * dx + dy * dy > reach * reach:
            return
    # A solid link is met by points alone, and that is all that a corner is for.
    needless = one.kind == SOLID_LINK or (
        other.kind != SOLID_LINK and CORNER in (one.kind, other.kind)
    )
    if needless or (one.fixed and other.fixed):
        return
    if is_excluded(work, one.owner_a, other.owner_a) or is_excluded(
        work, one.owner_a, other.owner_b
    ):
        return
    usage.heaped += is_heaped(one, other)
    if usage.heaped > tol.MOST_HEAPED + tol.HEAPED_A_SHAPE * len(work.shapes):
        usage.stop_reason = HEAPED
    elif usage.pairs == len(work.pairs):
        usage.stop_reason = MORE_PAIRS
    else:
        pair, usage.pairs = work.pairs[usage.pairs], usage.pairs + 1
        pair.one, pair.other, pair.both_discs = i, j, other.kind == DISC


@inlined
def is_heaped(one: Shape, other: Shape) -> bool:
    """Does the centre of each of two discs or boxes lie inside the other?"""
    dx = (one.left + one.right - other.left - other.right) / 2
    dy = (one.bottom + one.top - other.bottom - other.top) / 2
    depth = min(
        one.radius + min(one.half_width, one.half_height),
        other.radius + min(other.half_width, other.half_height),
    )
    return other.kind != SOLID_LINK and dx * dx + dy * dy < depth * depth


@helper
def is_excluded(work: Workspace, i: int, j: int) -> bool:
    key, low, high = min(i, j) * len(work.shapes) + max(i, j), 0, len(work.excluded_pairs)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if work.excluded_pairs[middle] < key else (low, middle)
    return i == j or (low < len(work.excluded_pairs) and work.excluded_pairs[low] == key)
