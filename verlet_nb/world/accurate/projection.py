"""Move points into place without giving them speed: before a frame, and while paused."""

import math

from ...core.jit import Floats, Vectors, helper, kernel
from ..frame import Field, Fields, Frame
from ..geometry import direction
from .constraints import PROJECTING, solve_constraints
from .contacts import overlap, prepare_contacts
from .links import prepare_links
from .rows import Links, Nodes, Strand, Workspace, load

SMALL = 1e-3  # m: shorter links are judged as if they were this long


@helper
def project(work: Workspace, frame: Frame) -> None:
    """Ease what starts out of place towards its place.

    Otherwise a link that was just shortened, or that the classic solver stretched, would be put
    right in one substep and fling its ends away.
    """
    needed = False
    for strand in work.strands:
        needed = set_lengths(work.nodes, work.links, strand, work.lengths) or needed
    n_contacts = prepare_contacts(work, frame, 0.0)
    for k in range(n_contacts):
        c = work.contacts[k]
        needed = needed or overlap(c, work.nodes[c.a], work.nodes[c.b]) > 1e-3
    if needed:
        prepare_links(work.nodes, work.links, PROJECTING)
        solve_constraints(work, n_contacts, 0.0, PROJECTING)


@helper
def set_lengths(nodes: Nodes, links: Links, strand: Strand, lengths: Floats) -> bool:
    """Choose the length at which to hold each link for this frame. True if any is far from it."""
    spread, off = let_out(nodes, links, strand, lengths), False
    for k in range(strand.start, strand.stop):
        link = links[k]
        a, b = nodes[link.a], nodes[link.b]
        link.nx, link.ny, size = direction(b.x - a.x, b.y - a.y)  # for the first `safe_step`
        link.length = lengths[link.index] * (spread if link.k == 0 else 1.0)
        scale = max(link.length, SMALL)
        link.inverse = 1 / scale
        if link.k == 0:
            excess = max(size - link.length, 0.0) if link.slack else size - link.length
            off = off or abs(excess) > (1e-6 if strand.alone and link.k_used == 0 else 0.02) * scale
            if abs(excess) > 0.05 * scale:
                link.length = size - math.copysign(max(0.05 * scale, 0.2 * abs(excess)), excess)
    return off


@helper
def let_out(nodes: Nodes, links: Links, strand: Strand, lengths: Floats) -> float:
    """By how much a strand must be lengthened to reach between its pins: usually 1."""
    first, last = nodes[links[strand.start].a], nodes[links[strand.stop - 1].b]
    if first.w > 0 or last.w > 0:
        return 1.0
    total = 1e-12
    for k in range(strand.start, strand.stop):
        total += lengths[links[k].index]
    return max(1.0, direction(last.x - first.x, last.y - first.y)[2] / total)


@kernel
def pose(positions: Vectors, anchors: Vectors, settings: Fields, *tables: Field) -> None:
    """Bring the held point or pin towards the hand and let the links follow, in place."""
    frame, work = Frame(*settings), Workspace(*tables)
    for attempt in range(48):  # small strides, and then a few rounds for the links alone
        load(work.nodes, positions, positions, positions, frame)
        for i, p in enumerate(work.nodes):
            if p.w == 0:
                p.x, p.y = anchors[i, 0], anchors[i, 1]
            elif i == frame.held and attempt < 36 and attempt % 2 == 0:
                nx, ny, far = direction(frame.hand_x - p.x, frame.hand_y - p.y)
                stride = min(far, frame.width / 40)
                p.x, p.y = p.x + nx * stride, p.y + ny * stride
        project(work, frame)
        for i, p in enumerate(work.nodes):
            positions[i, 0], positions[i, 1] = p.x, p.y
