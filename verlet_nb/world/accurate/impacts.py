"""Play out the hits between points one at a time, so that a blow runs along a row.

Solved all at once, a Newton's cradle would move off as one lump.
"""

from ...core.jit import helper, routine
from ..frame import Frame
from .collisions import meet_obstacle
from .contacts import accumulate_impulse, along_normal, along_surface, inverse_mass, is_hit, overlap
from .rows import PAIR, Contact, Node, Workspace

MAX_ROUNDS = 32  # in a substep; any hits that are left are taken without a bounce


@routine
def resolve_impacts(work: Workspace, frame: Frame, h: float) -> None:
    for _ in range(MAX_ROUNDS):
        hits = 0
        for k in range(work.progress[0].contacts):
            c = work.contacts[k]
            a, b = work.nodes[c.a], work.nodes[c.b]
            if (c.kind == PAIR or a.struck) and resolve_impact(c, a, b, frame, h):
                island, hits = work.islands[a.island], hits + 1
                island.rough = island.warming = True
        if hits == 0:
            break
        for i in range(len(work.nodes) if len(work.pieces) else 0):
            if work.nodes[i].struck and work.nodes[i].w > 0:
                meet_obstacle(work, i, frame, h)


@helper
def resolve_impact(c: Contact, a: Node, b: Node, frame: Frame, h: float) -> bool:
    """Bounce a contact, if it is a hit. Two points do not rub: they cannot be set spinning."""
    depth = overlap(c, a, b)
    closing = -along_normal(c, a.vx, a.vy, b.vx, b.vy)
    if depth <= 0 or frame.bounce == 0 or not is_hit(c, a, b, closing, h):
        return False
    slide = 0.0 if c.kind == PAIR else along_surface(c, a.vx, a.vy, b.vx, b.vy)
    w, since = inverse_mass(c, a, b), min(depth / closing, h)
    jx, jy = accumulate_impulse(c, (1 + frame.bounce) * closing / w, slide / w)
    deflect(a, jx, jy, since, h)
    deflect(b, jx * c.share_b, jy * c.share_b, since, h)
    c.normal = c.tangent = c.rebound = 0.0
    return True


@helper
def deflect(p: Node, jx: float, jy: float, since: float, h: float) -> None:
    """Redo a point's drift, as if it had had an impulse (N·s) `since` seconds before the end."""
    p.vx, p.vy = p.vx + p.w * jx, p.vy + p.w * jy
    p.x, p.y = p.x + p.w * jx * since, p.y + p.w * jy * since
    p.lag_x, p.lag_y, p.struck = p.x0 + p.vx * h - p.x, p.y0 + p.vy * h - p.y, True
