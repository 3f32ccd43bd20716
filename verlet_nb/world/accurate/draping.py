"""Solve a strand together with the obstacles that it lies on.

Taking links and contacts in turn, a light string over a pulley would never take up its load. So
each link's row of the tridiagonal system gets a second one, for a contact of the link or of one of
its ends. Thomas's algorithm then runs as in `links.py`, but on 2×2 blocks.
"""

from ...core.jit import helper, routine
from ..frame import Frame
from .collisions import follow_surface
from .contacts import overlap
from .links import linearise
from .pegs import follow_peg
from .rows import PEG, Bar, Contact, Strand, Workspace

Block = tuple[float, float, float, float]  # a 2×2 matrix, row by row
NOTHING = (0.0, 0.0, 0.0, 0.0)


@routine
def choose_contacts(work: Workspace, strand: Strand, frame: Frame) -> bool:
    """Give each link a contact that is pressing, if one is left for it. Has any link got one?"""
    taken, found = -1, False
    for k in range(strand.start, strand.stop):
        bar = work.bars[k]
        bar.solved = -1
        for latest in (bar.contact, work.nodes[bar.a].contact, work.nodes[bar.b].contact):
            index = latest
            while index >= 0 and bar.solved < 0:
                if work.contacts[index].normal > 0 and index != taken:
                    bar.solved, found = index, True
                index = work.contacts[index].earlier
        taken = bar.solved
        if taken >= 0 and work.contacts[taken].kind == PEG:
            follow_peg(work, work.contacts[taken])
        elif taken >= 0:
            follow_surface(work, work.contacts[taken], frame)
    return found


@routine
def solve_draped(work: Workspace, strand: Strand, afresh: bool) -> float:
    """One Newton step for a strand and its chosen contacts. Returns the worst strain found."""
    worst = 0.0
    for attempt in range(4):  # again, if a contact would have had to pull
        worst, pulling = eliminate_blocks(work, strand, attempt == 0, afresh), False
        along = across = 0.0
        for k in range(strand.stop - 1, strand.start - 1, -1):
            bar = work.bars[k]
            bar.along, bar.across = bar.along - along, bar.across - across
            along, across = times((bar.c11, bar.c12, bar.c21, bar.c22), bar.along, bar.across)
            if (
                bar.solved >= 0
                and not bar.lifted
                and -bar.across > work.contacts[bar.solved].normal
            ):
                bar.lifted = pulling = True
        if not pulling:
            break
    pull_draped(work, strand)
    return worst


@helper
def eliminate_blocks(work: Workspace, strand: Strand, first: bool, afresh: bool) -> float:
    """The forward pass. A row of a block is a constraint's gradient at one end of the link."""
    worst = along = across = 0.0
    measure_last = push_last = inverse = NOTHING
    for k in range(strand.start, strand.stop):
        link, bar = work.links[k], work.bars[k]
        a, b, bar.lifted = work.nodes[link.a], work.nodes[link.b], bar.lifted and not first
        gx, gy, size, error, own = linearise(link, a, b, False, False, afresh)
        gx, gy, own = gx / size, gy / size, own / size
        mx = my = nx = ny = at_a = at_b = on_a = on_b = depth = 0.0
        if bar.solved >= 0:
            c = work.contacts[bar.solved]
            nx, ny, (on_a, on_b) = c.nx, c.ny, shares(c, bar, c.share_b)
            mx, my, (at_a, at_b) = c.gx, c.gy, shares(c, bar, c.along)
            depth = overlap(c, work.nodes[c.a], work.nodes[c.b]) * (mx * nx + my * ny)
            if bar.lifted:
                mx, my, depth = 0.0, 0.0, -c.normal
        measure_a, measure_b = (gx, gy, at_a * mx, at_a * my), (-gx, -gy, at_b * mx, at_b * my)
        push_a = (link.ux, link.uy, on_a * nx, on_a * ny)
        push_b = (-link.ux, -link.uy, on_b * nx, on_b * ny)
        carry = product(inverse, dots(measure_last, push_a, a.w))
        bar.c11, bar.c12, bar.c21, bar.c22 = carry
        lower = dots(measure_a, push_last, a.w)
        near, far, used = (
            dots(measure_a, push_a, a.w),
            dots(measure_b, push_b, b.w),
            product(lower, carry),
        )
        free = 1.0 if mx == 0 and my == 0 else 0.0  # so that this row just says across = depth
        inverse = inverted(
            max(near[0] + far[0] + own - used[0], 0.97 * b.w + 1e-10 * link.w),
            near[1] + far[1] - used[1],
            near[2] + far[2] - used[2],
            near[3] + far[3] + free - used[3],
            free + 1e-9 * (near[3] + far[3]),
        )
        along, across = times(lower, along, across)
        bar.along, bar.across = along, across = times(inverse, error - along, depth - across)
        worst, measure_last, push_last = max(worst, abs(error) * link.inverse), measure_b, push_b
    return worst


@helper
def pull_draped(work: Workspace, strand: Strand) -> None:
    """Move the points by the changes in the multipliers; less, if a link would turn too far."""
    worst, x_last, y_last = 1.0, 0.0, 0.0
    for k in range(strand.start, strand.stop):
        link, (ax, ay, bx, by) = work.links[k], pulls(work, k)
        sideways = work.nodes[link.a].w * (link.ux * (ay + y_last) - link.uy * (ax + x_last))
        worst, x_last, y_last = max(worst, abs(sideways) * link.inverse / 0.3), bx, by
    for k in range(strand.start, strand.stop):
        link, bar = work.links[k], work.bars[k]
        bar.along, bar.across = bar.along / worst, bar.across / worst
        a, b, (ax, ay, bx, by) = work.nodes[link.a], work.nodes[link.b], pulls(work, k)
        a.x, a.y, b.x, b.y = a.x + a.w * ax, a.y + a.w * ay, b.x + b.w * bx, b.y + b.w * by
        link.multiplier += bar.along
        if bar.solved >= 0:
            c = work.contacts[bar.solved]
            c.normal = max(0.0, c.normal + bar.across)


@helper
def pulls(work: Workspace, k: int) -> Block:
    """What the changes in link k's two multipliers do to its ends, a and b."""
    link, bar = work.links[k], work.bars[k]
    x, y = bar.along * link.ux, bar.along * link.uy
    if bar.solved < 0:
        return x, y, -x, -y
    c = work.contacts[bar.solved]
    (on_a, on_b), more = shares(c, bar, c.share_b), max(bar.across, -c.normal)
    out_x, out_y = more * c.nx, more * c.ny
    return x + on_a * out_x, y + on_a * out_y, on_b * out_x - x, on_b * out_y - y


@helper
def shares(c: Contact, bar: Bar, along: float) -> tuple[float, float]:
    """How a contact is shared between the two ends of a link."""
    place = along if c.kind == PEG else 1.0 * (c.a == bar.b)
    return 1 - place, place


@helper
def dots(p: Block, q: Block, w: float) -> Block:
    """w × the dot product of each row of p with each row of q."""
    return product(p, (w * q[0], w * q[2], w * q[1], w * q[3]))


@helper
def product(p: Block, q: Block) -> Block:
    left, right = times(p, q[0], q[2]), times(p, q[1], q[3])
    return left[0], right[0], left[1], right[1]


@helper
def times(p: Block, x: float, y: float) -> tuple[float, float]:
    return p[0] * x + p[1] * y, p[2] * x + p[3] * y


@helper
def inverted(a: float, b: float, c: float, d: float, least: float) -> Block:
    """The inverse. A contact whose pivot is under `least` is implied by the others: leave it."""
    pivot = d - c * b / a
    if pivot < least / 2 or pivot <= 0:
        return 1 / a, 0.0, 0.0, 0.0
    return d / (a * pivot), -b / (a * pivot), -c / (a * pivot), 1 / pivot
