"""Move points into place without giving them speed: before a frame, and while paused."""

import math

from ...core.jit import Floats, Vectors, helper, kernel, routine
from ..frame import Field, Fields, Frame
from ..geometry import direction
from .collisions import prepare_contacts
from .constraints import find_contacts, solve_constraints
from .contacts import overlap
from .links import PROJECTING
from .rows import PEG, Links, Nodes, Strand, Workspace, load

SMALL = 1e-3  # m: shorter links are judged as if they were this long


@routine
def project(work: Workspace, frame: Frame) -> bool:
    """Ease what starts out of place towards its place. Returns whether anything was.

    Otherwise a link that was made too short, or that the classic solver stretched, would be put
    right in one substep and fling its ends away.
    """
    needed = False
    for strand in work.strands:
        needed = set_lengths(work, strand, frame.dt) or needed
    prepare_contacts(work, frame, 0.0)
    if len(work.pieces):
        find_contacts(work, frame, 0.0)
    for k in range(work.progress[0].contacts):
        c = work.contacts[k]
        c.crept = 0.0
        needed = needed or overlap(c, work.nodes[c.a], work.nodes[c.b]) > (
            1e-5 if c.kind == PEG else 1e-3
        )
    if needed:
        weigh(work, len(work.pieces) > 0)
        solve_constraints(work, frame, PROJECTING)
        weigh(work, False)
    return needed


@helper
def weigh(work: Workspace, alike: bool) -> None:
    """Give the points their masses, or all 1 kg: a light string could not lift a weight at once."""
    for p in work.nodes:
        if p.w > 0:
            p.w = 1.0 if alike else 1 / p.mass
    for link in work.links:
        link.w = work.nodes[link.a].w + work.nodes[link.b].w


@helper
def set_lengths(work: Workspace, strand: Strand, dt: float) -> bool:
    """Choose the length at which each link starts this frame. True if any is far from it."""
    nodes, links, island = work.nodes, work.links, work.islands[strand.island]
    spread, off = let_out(nodes, links, strand, work.wound), False
    strand.plain = strand.stiff
    for k in range(strand.start, strand.stop):
        link = links[k]
        a, b = nodes[link.a], nodes[link.b]
        link.nx, link.ny, size = direction(b.x - a.x, b.y - a.y)  # for the first `safe_step`
        was, wanted = work.wound[link.index], work.lengths[link.index]
        link.length, link.rate = was * spread if link.rigid else wanted, 0.0
        scale = max(link.length, SMALL)
        link.inverse = 1 / scale
        if link.rigid:
            if abs(wanted - was) > 1e-12 and spread == 1:
                link.rate, island.stepped, work.progress[0].stepped = (
                    (wanted - was) / dt,
                    True,
                    True,
                )
            island.jolted |= abs(link.nx * (b.vx - a.vx) + link.ny * (b.vy - a.vy)) > 1e-6
            excess = max(size - link.length, 0.0) if link.slack else size - link.length
            off = off or abs(excess) > (1e-6 if strand.alone and link.k == 0 else 0.02) * scale
            strand.plain &= link.rate == 0 and abs(size * link.inverse - 1) < 0.005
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
        load(work, positions, positions, frame)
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
