"""Play out the hits between points one at a time, so that a blow runs along a row.

Solved all at once, a Newton's cradle would move off as one lump.
"""

from ...core.jit import helper, routine
from ..frame import Frame
from .books import credit_pin
from .collisions import meet_obstacle
from .contacts import accumulate_impulse, along_normal, along_surface, inverse_mass, is_hit, overlap
from .rows import PAIR, Contact, Node, Workspace

MAX_ROUNDS = 32  # in a substep; any hits that are left are taken without a bounce


@routine
def resolve_impacts(work: Workspace, frame: Frame, h: float) -> None:
    for k in range(len(work.pairs)):  # a wall could throw one of a close pair at the other
        c = work.contacts[k]
        a, b = work.nodes[c.a], work.nodes[c.b]
        moves = (abs(a.vx) + abs(a.vy) + abs(b.vx) + abs(b.vy)) * h
        if along_normal(c, a.x, a.y, b.x, b.y) < c.surface + moves:
            a.struck = b.struck = True
    for _ in range(MAX_ROUNDS):
        for i in range(len(work.nodes) if len(work.pieces) else 0):
            if work.nodes[i].struck and work.nodes[i].w > 0:
                meet_obstacle(work, i, frame, h)
        hits = 0
        for k in range(work.progress[0].contacts):
            c = work.contacts[k]
            if (c.kind == PAIR or work.nodes[c.a].struck) and resolve_impact(work, c, frame, h):
                hits += 1
        if hits == 0:
            break


@helper
def resolve_impact(work: Workspace, c: Contact, frame: Frame, h: float) -> bool:
    """Bounce a contact, if it is a hit. Two points do not rub: they cannot be set spinning."""
    a, b = work.nodes[c.a], work.nodes[c.b]
    depth = overlap(c, a, b)
    closing = -along_normal(c, a.vx, a.vy, b.vx, b.vy)
    if depth <= 0 or frame.bounce == 0 or not is_hit(c, a, b, closing, h):
        return False
    slide = 0.0 if c.kind == PAIR else along_surface(c, a.vx, a.vy, b.vx, b.vy)
    w, since = inverse_mass(c, a, b), min(depth / closing, h)
    jx, jy = accumulate_impulse(c, (1 + frame.bounce) * closing / w, slide / w)
    deflect(a, jx, jy, since, h)
    deflect(b, jx * c.share_b, jy * c.share_b, since, h)
    credit_pin(work, a, jx, jy)
    credit_pin(work, b, jx * c.share_b, jy * c.share_b)
    work.islands[a.island].rough = work.islands[a.island].warming = True
    c.normal = c.tangent = c.rebound = 0.0
    return True


@helper
def deflect(p: Node, jx: float, jy: float, since: float, h: float) -> None:
    """Redo a point's drift, as if it had had an impulse (N·s) `since` seconds before the end."""
    p.vx, p.vy = p.vx + p.w * jx, p.vy + p.w * jy
    p.x, p.y = p.x + p.w * jx * since, p.y + p.w * jy * since
    p.lag_x, p.lag_y, p.struck = p.x0 + p.vx * h - p.x, p.y0 + p.vy * h - p.y, True
