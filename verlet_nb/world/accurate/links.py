"""Hold a whole strand of links at their lengths in one go.

Pulling on one link changes only its own length and its two neighbours'. So the multipliers that
correct them all solve a tridiagonal system. Thomas's algorithm does that in two passes:

    -lower × change[k - 1] + diagonal × change[k] - upper × change[k + 1] = error
"""

import math

from ...core.jit import helper, routine
from ..geometry import direction
from .rows import SOFT_LAG, Link, Links, Node, Nodes, Strand

PROJECTING = 1e-7  # s: a "substep" so short that only rigid links and contacts act in it
EXACT = 1e-9  # the strain at which a strand counts as solved
STEADY = 0.98  # the cosine of the largest turn after which an old direction is still good


@routine
def solve_strand(nodes: Nodes, links: Links, strand: Strand, first: bool, h: float) -> float:
    """One Newton step for a whole strand. Returns the worst strain that it found."""
    # With a call for each case, the compiler can drop from each loop what its case does not need.
    if first and strand.plain and h != PROJECTING:
        worst = eliminate_strand(nodes, links, strand, True, True, h)
    else:
        worst = eliminate_strand(nodes, links, strand, first, False, h)
    if first or worst > EXACT:
        pull_strand(nodes, links, strand)
    return worst


@helper
def eliminate_strand(
    nodes: Nodes, links: Links, strand: Strand, first: bool, plain: bool, h: float
) -> float:
    """The forward pass. Each row is multiplied by its link's size, which saves a division."""
    worst = turn = 0.0
    gx_last = gy_last = ux_last = uy_last = change = inverse = 0.0
    b, afresh = nodes[links[strand.start].a], not plain and h == PROJECTING
    for k in range(strand.start, strand.stop):
        link = links[k]
        a, b = b, nodes[link.b]
        if first:
            prepare_link(link, a, b, plain, h)
        gx, gy, size, error, own = linearise(link, a, b, first, plain, afresh)
        ux, uy = link.ux, link.uy
        diagonal = link.w * (gx * ux + gy * uy) + own
        lower, upper = a.w * (gx * ux_last + gy * uy_last), a.w * (gx_last * ux + gy_last * uy)
        strain, turned = abs(error) * link.inverse, abs(link.nx * gy - link.ny * gx) * link.inverse
        worst, turn = strain if strain > worst else worst, turned if turned > turn else turn
        change, inverse = eliminate(
            link, b.w * size, error * size, diagonal, change, inverse, lower, upper
        )
        gx_last, gy_last, ux_last, uy_last = gx, gy, ux, uy
    strand.turn = turn
    return worst


@helper
def prepare_link(link: Link, a: Node, b: Node, plain: bool, h: float) -> None:
    """Note a link's direction at the start of the substep, and its goal."""
    dx, dy = b.x0 - a.x0, b.y0 - a.y0
    link.goal, link.compliance, link.multiplier = link.length, 0.0, 0.0
    if plain:  # n need not be exactly one long: that only scales the multiplier
        link.nx, link.ny = dx * link.inverse, dy * link.inverse
        return
    link.nx, link.ny, size = direction(dx, dy)
    link.goal += link.rate * h
    if link.k > 0:  # tension = k × (stretch + lag × its rate), written as a soft goal
        lag = max(h, SOFT_LAG)
        link.compliance = 1 / (link.k * h * lag)
        link.goal += (1 - h / lag) * (size - link.length)


@helper
def linearise(
    link: Link, a: Node, b: Node, first: bool, plain: bool, afresh: bool
) -> tuple[float, float, float, float, float]:
    """A link's length is measured along g, from a to b as they are now. Choose u, to pull along.

    Returns g, its size, the error (m), and the size × how much its own multiplier changes that.
    """
    gx, gy = b.x - a.x, b.y - a.y
    size = math.sqrt(gx * gx + gy * gy)
    error = size - link.goal if plain else size - link.goal - link.compliance * link.multiplier
    link.ux, link.uy = link.nx, link.ny
    # After a big swing or stretch the old direction is unsafe: take the new, and lose energy.
    if afresh or gx * link.nx + gy * link.ny <= STEADY * size or abs(error) * link.inverse > 0.2:
        gx, gy, _ = direction(gx, gy)
        link.ux, link.uy, gx, gy = gx, gy, gx * max(size, 1e-12), gy * max(size, 1e-12)
        size = max(size, 1e-12)
    if plain:
        return gx, gy, size, error, 0.0
    if link.slack and (link.multiplier * link.w + error) * link.inverse < (-1e-4 if first else 0.0):
        return 0.0, 0.0, size, -link.multiplier * link.w, link.w * size  # it would push: let it go
    return gx, gy, size, error, link.compliance * size


@helper
def eliminate(
    link: Link, w: float, error: float, diagonal: float, change: float, inverse: float,
    lower: float, upper: float,
) -> tuple[float, float]:  # fmt: skip
    """One row of Thomas's algorithm. `change` and `inverse` come from the row before."""
    link.carry = upper * inverse
    # The pivot is at least the far end's 1/mass, `w`, unless a tangle has spoilt the directions.
    pivot, least = diagonal - lower * link.carry, 0.97 * w + 1e-10 * diagonal
    inverse = 1 / (pivot if pivot > least else least)
    link.change = (error + lower * change) * inverse
    return link.change, inverse


@helper
def pull_strand(nodes: Nodes, links: Links, strand: Strand) -> None:
    """Finish Thomas's algorithm, and move the points by the change in each link's multiplier."""
    carried = largest = stress = x_next = y_next = 0.0
    for back in range(strand.stop - strand.start):
        link = links[max(strand.stop - 1 - back, 0)]  # the compiler then knows it is not negative
        change = link.change = link.change + carried
        link.multiplier += change
        carried, scale = link.carry * change, link.w * link.inverse
        size, load = abs(change) * scale, abs(link.multiplier) * scale
        largest, stress = size if size > largest else largest, load if load > stress else stress
        b, x, y = nodes[link.b], change * link.ux, change * link.uy
        shift(b, x_next - x, y_next - y)
        x_next, y_next = x, y
    shift(nodes[links[strand.start].a], x_next, y_next)
    strand.stress = stress
    if largest > 0.1:
        too_much = 1 - trusted_share(nodes, links, strand)
        for k in range(strand.start, strand.stop):
            link, change = links[k], too_much * links[k].change
            link.multiplier -= change
            shift(nodes[link.a], -change * link.ux, -change * link.uy)
            shift(nodes[link.b], change * link.ux, change * link.uy)


@helper
def shift(p: Node, x: float, y: float) -> None:
    p.x, p.y = p.x + p.w * x, p.y + p.w * y


@routine
def trusted_share(nodes: Nodes, links: Links, strand: Strand) -> float:
    """Newton's step assumes that no link turns much. Shorten it until that is true."""
    worst = 1.0
    for k in range(strand.start, strand.stop):
        link, sideways = links[k], 0.0
        a, b = nodes[link.a], nodes[link.b]
        for j, w in ((k - 1, a.w), (k + 1, b.w)):
            if strand.start <= j < strand.stop:
                sideways += w * links[j].change * (link.ux * links[j].uy - link.uy * links[j].ux)
        worst = max(worst, abs(sideways) * link.inverse / 0.3)
    return 1 / worst


@routine
def align_strand(nodes: Nodes, links: Links, strand: Strand) -> None:
    """Take out the part of the velocities that would stretch the links (RATTLE)."""
    change = inverse = ux_last = uy_last = 0.0
    for k in range(strand.start, strand.stop):
        link = links[k]
        a, b = nodes[link.a], nodes[link.b]
        link.ux, link.uy, _ = direction(b.x - a.x, b.y - a.y)
        rate = link.rate
        if link.slack and link.multiplier <= 0:
            link.ux = link.uy = rate = 0.0
        error = link.ux * (b.vx - a.vx) + link.uy * (b.vy - a.vy) - rate
        coupling = a.w * (link.ux * ux_last + link.uy * uy_last)
        diagonal = link.w + 2 * link.compliance
        change, inverse = eliminate(link, b.w, error, diagonal, change, inverse, coupling, coupling)
        ux_last, uy_last = link.ux, link.uy
    carried = 0.0
    for k in range(strand.stop - 1, strand.start - 1, -1):
        link = links[k]
        link.change += carried
        carried = link.carry * link.change
        kick_pair(nodes[link.a], nodes[link.b], link.change * link.ux, link.change * link.uy)


@helper
def kick_pair(a: Node, b: Node, jx: float, jy: float) -> None:
    """Give `a` an impulse (N·s) and `b` the opposite one."""
    a.vx += a.w * jx
    a.vy += a.w * jy
    b.vx -= b.w * jx
    b.vy -= b.w * jy
