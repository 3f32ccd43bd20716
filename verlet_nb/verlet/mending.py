"""Move points into place without giving them speed: before a frame, and while paused."""

import math
from typing import Any

from ..compiled import helper, kernel
from .constraints import MENDING, aim, constrain
from .contacts import find_contacts, overlap
from .geometry import direction
from .workspace import Workspace, load

SMALL = 1e-3  # m: shorter links are judged as if they were this long


@helper
def mend(work: Any, frame: Any) -> None:
    """Ease what starts out of place towards its place.

    Otherwise a link that was just shortened, or that the classic solver stretched, would be put
    right in one substep and fling its ends away.
    """
    needed = False
    for strand in work.strands:
        needed = set_lengths(work.nodes, work.rods, strand, work.lengths) or needed
    n_contacts = find_contacts(work, frame, 0.0)
    for k in range(n_contacts):
        c = work.contacts[k]
        needed = needed or overlap(c, work.nodes[c.a], work.nodes[c.b]) > 1e-3
    if needed:
        aim(work, MENDING)
        constrain(work, n_contacts, 0.0, MENDING)


@helper
def set_lengths(nodes: Any, rods: Any, strand: Any, lengths: Any) -> bool:
    """Choose the length at which to hold each rod for this frame. True if any is far from it."""
    spread, off = let_out(nodes, rods, strand, lengths), False
    for k in range(strand.start, strand.stop):
        rod = rods[k]
        a, b = nodes[rod.a], nodes[rod.b]
        rod.nx, rod.ny, size = direction(b.x - a.x, b.y - a.y)  # for the first `safe_step`
        rod.length = lengths[rod.link] * (spread if rod.k == 0 else 1.0)
        scale = max(rod.length, SMALL)
        rod.inverse = 1 / scale
        if rod.k == 0:
            excess = max(size - rod.length, 0.0) if rod.slack else size - rod.length
            off = off or abs(excess) > (1e-6 if strand.alone and rod.firm == 0 else 0.02) * scale
            if abs(excess) > 0.05 * scale:
                rod.length = size - math.copysign(max(0.05 * scale, 0.2 * abs(excess)), excess)
    return off


@helper
def let_out(nodes: Any, rods: Any, strand: Any, lengths: Any) -> float:
    """By how much a strand must be lengthened to reach between its pins: usually 1."""
    first, last = nodes[rods[strand.start].a], nodes[rods[strand.stop - 1].b]
    if first.w > 0 or last.w > 0:
        return 1.0
    total = 1e-12
    for k in range(strand.start, strand.stop):
        total += lengths[rods[k].link]
    return max(1.0, direction(last.x - first.x, last.y - first.y)[2] / total)


@kernel
def settle(positions: Any, anchors: Any, frame: Any, *arrays: Any) -> None:
    """Bring the held point or pin towards the hand and let the links follow, in place."""
    work = Workspace(*arrays)
    for attempt in range(48):  # small strides, and then a few rounds for the links alone
        load(work.nodes, positions, positions, positions, frame)
        for i, p in enumerate(work.nodes):
            if p.w == 0:
                p.x, p.y = anchors[i, 0], anchors[i, 1]
            elif i == frame.held and attempt < 36 and attempt % 2 == 0:
                nx, ny, far = direction(frame.hand_x - p.x, frame.hand_y - p.y)
                stride = min(far, frame.width / 40)
                p.x, p.y = p.x + nx * stride, p.y + ny * stride
        mend(work, frame)
        for i, p in enumerate(work.nodes):
            positions[i, 0], positions[i, 1] = p.x, p.y
