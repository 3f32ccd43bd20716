"""Hold a whole strand of links at their lengths in one go.

Pulling on one link changes only its own length and its two neighbours'. So the multipliers that
correct them all solve a tridiagonal system. Thomas's algorithm does that in two passes:

    -lower × change[k - 1] + diagonal × change[k] - upper × change[k + 1] = error
"""

from ...core.jit import helper
from ..geometry import direction
from .rows import SOFT_LAG, Link, Links, Node, Nodes, Strand

EXACT = 1e-9  # the strain at which a strand counts as solved
STEADY = 0.98  # the cosine of the largest turn after which an old direction is still good


@helper
def prepare_links(nodes: Nodes, links: Links, h: float) -> None:
    """Note each link's direction and goal at the start of a substep."""
    lag = max(h, SOFT_LAG)
    for link in links:
        a, b = nodes[link.a], nodes[link.b]
        link.nx, link.ny, size = direction(b.x - a.x, b.y - a.y)
        link.goal, link.compliance, link.multiplier = link.length, 0.0, 0.0
        if link.k_used > 0:  # tension = k × (stretch + lag × its rate), written as a soft goal
            link.compliance = 1 / (link.k_used * h * lag)
            link.goal += (1 - h / lag) * (size - link.length)


@helper
def solve_strand(nodes: Nodes, links: Links, strand: Strand, first: bool, afresh: bool) -> float:
    """One Newton step for a whole strand. Returns the worst strain that it found."""
    worst = 0.0
    gx_last = gy_last = ux_last = uy_last = change = inverse = 0.0
    for k in range(strand.start, strand.stop):
        link = links[k]
        a, b = nodes[link.a], nodes[link.b]
        gx, gy, error, own = linearise(link, a, b, first, afresh)
        diagonal = link.w * (gx * link.ux + gy * link.uy) + own
        lower = a.w * (gx * ux_last + gy * uy_last)
        upper = a.w * (gx_last * link.ux + gy_last * link.uy)
        worst = max(worst, abs(error) * link.inverse)
        change, inverse = eliminate(link, b.w, error, diagonal, change, inverse, lower, upper)
        gx_last, gy_last, ux_last, uy_last = gx, gy, link.ux, link.uy
    if first or worst > EXACT:
        pull_strand(nodes, links, strand, substitute(links, strand))
    return worst


@helper
def linearise(
    link: Link, a: Node, b: Node, first: bool, afresh: bool
) -> tuple[float, float, float, float]:
    """A link's length is measured along g, its direction now, but it pulls along u. Choose u.

    Returns g, the error (m), and how much its own multiplier changes that besides.
    """
    gx, gy, size = direction(b.x - a.x, b.y - a.y)
    error = size - link.goal - link.compliance * link.multiplier
    # After a big swing or stretch the old direction is unsafe: take the new, and lose energy.
    wild = afresh or gx * link.nx + gy * link.ny < STEADY or abs(error) * link.inverse > 0.2
    link.ux, link.uy = (gx, gy) if wild else (link.nx, link.ny)
    if link.slack and (link.multiplier * link.w + error) * link.inverse < (-1e-4 if first else 0.0):
        return 0.0, 0.0, -link.multiplier * link.w, link.w  # it would push: let it go
    return gx, gy, error, link.compliance


@helper
def eliminate(
    link: Link, w: float, error: float, diagonal: float, change: float, inverse: float,
    lower: float, upper: float,
) -> tuple[float, float]:  # fmt: skip
    """One row of Thomas's algorithm. `change` and `inverse` come from the row before."""
    link.carry = upper * inverse
    # The pivot is at least the far end's 1/mass, `w`, unless a tangle has spoilt the directions.
    inverse = 1 / max(diagonal - lower * link.carry, 0.97 * w + 1e-10 * diagonal)
    link.change = (error + lower * change) * inverse
    return link.change, inverse


@helper
def substitute(links: Links, strand: Strand) -> bool:
    """Finish Thomas's algorithm. Returns whether any link's multiplier changes by a lot."""
    large, carried = False, 0.0
    for k in range(strand.stop - 1, strand.start - 1, -1):
        link = links[k]
        link.change += carried
        carried = link.carry * link.change
        if abs(link.change) * link.w > 0.1 * link.length:
            large = True
    return large


@helper
def pull_strand(nodes: Nodes, links: Links, strand: Strand, large: bool) -> None:
    """Move the points by the change in each link's multiplier."""
    share = trusted_share(nodes, links, strand) if large else 1.0
    for k in range(strand.start, strand.stop):
        link = links[k]
        a, b, change = nodes[link.a], nodes[link.b], share * link.change
        link.multiplier += change
        a.x += a.w * change * link.ux
        a.y += a.w * change * link.uy
        b.x -= b.w * change * link.ux
        b.y -= b.w * change * link.uy


@helper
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


@helper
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
    substitute(links, strand)
    for k in range(strand.start, strand.stop):
        link = links[k]
        kick_pair(nodes[link.a], nodes[link.b], link.change * link.ux, link.change * link.uy)


@helper
def kick_pair(a: Node, b: Node, jx: float, jy: float) -> None:
    """Give `a` an impulse (N·s) and `b` the opposite one."""
    a.vx += a.w * jx
    a.vy += a.w * jy
    b.vx -= b.w * jx
    b.vy -= b.w * jy
