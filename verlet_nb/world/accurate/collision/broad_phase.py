"""Find the candidate pairs of an interval, with hashed grids: in time that is linear.

A shape is in the one cell that holds the bottom left of its bounding box. No box is larger than a
cell, so it can meet only those in the cells next to its own. Larger shapes have a coarser grid.
"""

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

GOLDEN = 0.618  # of the buckets lie between two lines of cells, which spreads the lines evenly


@helper
def find_pairs(work: Workspace, travel: float) -> None:
    """List the shapes that could touch, if each goes so far (m)."""
    usage, least, particle = work.usage, math.inf, 0.0
    usage.pairs = usage.heaped = 0
    if len(work.shapes) < 2:
        return
    for shape in work.shapes:
        set_bounding_box(work, shape, travel + margin_of(shape))
        if not shape.fixed:
            usage.allowed_travel = min(
                usage.allowed_travel, travel + tol.TRAVEL_MARGIN * shape.scale
            )
        least = min(least, shape.span) if shape.kind != PARTICLE else least
        particle = max(particle, shape.span) if shape.kind == PARTICLE else particle
    while least < math.inf and not usage.stop_reason:
        size, following = size_of_cells(work, max(least, particle))
        fill_grid(work, least, size)
        for k, shape in enumerate(work.shapes):
            if shape.span <= size and not usage.stop_reason:
                look_round(work, k, travel)
        least = following


@inlined
def size_of_cells(work: Workspace, least: float) -> tuple[float, float]:
    """For a grid whose smallest shape has this span (m); and the least span that is left over."""
    size, following, most = least, math.inf, tol.SPANS_A_GRID * least
    for shape in work.shapes:
        if shape.span <= most:
            size = max(size, shape.span)
        else:
            following = min(following, shape.span)
    return size, following


@inlined
def fill_grid(work: Workspace, least: float, size: float) -> None:
    """Sort its shapes by bucket. The entries of bucket b go from buckets[b] to buckets[b + 1]."""
    buckets, count = work.buckets, len(work.buckets) - 1
    for b in range(count + 1):
        buckets[b] = 0
    for shape in work.shapes:
        column, line = cell_of(shape.left / size), cell_of(shape.bottom / size)
        shape.bucket = (column + (line & (count - 1)) * stride_of(count)) & (count - 1)
        shape.entry = 0 if least <= shape.span <= size and shape.kind != PARTICLE else -1
        buckets[shape.bucket] += shape.entry + 1
    for b in range(count):
        buckets[b + 1] += buckets[b]
    for k, shape in enumerate(work.shapes):
        if shape.entry == 0:
            shape.entry = buckets[shape.bucket] = buckets[shape.bucket] - 1
            entry = work.cell_entries[shape.entry]
            entry.left, entry.bottom, entry.shape = shape.left, shape.bottom, k
            entry.right, entry.top = shape.right, shape.top


@inlined
def stride_of(buckets: int) -> int:
    return int(GOLDEN * buckets) | 1


@inlined
def look_round(work: Workspace, k: int, travel: float) -> None:
    """Pair a shape with those of this grid. One that is in it too looks only right and up."""
    one, buckets, count = work.shapes[k], work.buckets, len(work.buckets) - 1
    for line in range(-1 if one.entry < 0 else 0, 2):
        first = (one.bucket + line * stride_of(count) - 1) & (count - 1)
        stop = (first + 3) & (count - 1)
        start = buckets[first]
        end = buckets[stop] + buckets[count] * (stop < first)  # round the end of the table
        if line == 0 and one.entry >= 0:
            start = one.entry + 1 + buckets[count] * (one.bucket < first)
        for e in range(start, end):
            other = work.cell_entries[max(e if e < buckets[count] else e - buckets[count], 0)]
            across = (one.left <= other.right) & (other.left <= one.right)
            if across & (one.bottom <= other.top) & (other.bottom <= one.top):  # only one branch
                add_pair(work, k, other.shape, travel)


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
    x, first = work.positions, max(work.points[shape.a].first_member, 0)
    i, j = (first, first) if shape.kind == BOX else (int(shape.a), int(shape.b))
    corners = 0 if shape.kind != BOX else 3 if shape.is_thin else 4  # a rod's points are in line
    left, right = min(x[i, 0], x[j, 0]), max(x[i, 0], x[j, 0])
    bottom, top = min(x[i, 1], x[j, 1]), max(x[i, 1], x[j, 1])
    for i in range(first, first + corners):
        left, right = min(left, x[i, 0]), max(right, x[i, 0])
        bottom, top = min(bottom, x[i, 1]), max(top, x[i, 1])
    margin += shape.radius
    shape.left, shape.right = left - margin, right + margin
    shape.bottom, shape.top = bottom - margin, top + margin
    shape.span = max(right - left, top - bottom) + 2 * margin + tol.NO_DISTANCE


@inlined
def add_pair(work: Workspace, i: int, j: int, travel: float) -> None:
    """Unless they cannot collide. The simpler kind goes first."""
    usage, x = work.usage, work.positions
    i, j = max(i, j), min(i, j)  # the warm-start cache needs the same order each time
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
