"""Rows: how fast a gap changes, what an impulse does, and the rows of links and angles."""

import math

from ...core.jit import helper
from ..geometry import direction, joint_offset
from .tables import ANGLE, GROUND, HINGE, NO_ROWS, PEG, Constraint, Node, Nodes, Workspace

UNBOUNDED = 1e300
RIGID = 1e7  # rad/s: how fast a rigid link would make its two points vibrate
SMALL = 1e-6  # m: a shorter link has no direction to speak of


@helper
def rate_of(work: Workspace, row: Constraint, h: float) -> float:
    """How fast the gap grows, on average, if the nodes keep their velocities for h seconds."""
    return plain_rate(work.nodes, row, h) if row.plain else general_rate(work, row, h)


@helper
def plain_rate(nodes: Nodes, row: Constraint, h: float) -> float:
    a, b = nodes[row.a], nodes[row.b]
    ux, uy = a.vx - b.vx, a.vy - b.vy
    across = row.nx * uy - row.ny * ux
    lean = h * row.curve * across  # half the angle that it turns by
    return row.nx * ux + row.ny * uy + lean * across * (1 + lean * lean)


@helper
def general_rate(work: Workspace, row: Constraint, h: float) -> float:
    rate = h * bend_of(work, row, h) if h > 0 else 0.0
    for t in range(row.first, row.stop):
        term = work.terms[t]
        rate += term.gx * work.nodes[term.node].vx + term.gy * work.nodes[term.node].vy
    return rate


@helper
def bend_of(work: Workspace, row: Constraint, h: float) -> float:
    """Half the gap's acceleration, if the nodes keep their velocities."""
    a, b = work.nodes[row.a], work.nodes[row.b]
    if row.kind == ANGLE:
        c = work.nodes[work.terms[row.first + 2].node]
        return work.joints[row.source].side * (arm_bend(a, b, h) - arm_bend(c, b, h))
    if row.kind == PEG:
        return 2 * row.curve * (b.vx * a.vy - b.vy * a.vx)
    across = row.nx * (a.vy - b.vy) - row.ny * (a.vx - b.vx)
    return row.curve * across * across


@helper
def arm_bend(end: Node, joint: Node, h: float) -> float:
    """Half the angular acceleration of the arm from a joint to its end."""
    dx, dy, ux, uy = end.x - joint.x, end.y - joint.y, end.vx - joint.vx, end.vy - joint.vy
    square = dx * dx + dy * dy + 1e-12
    turning, growing = (dx * uy - dy * ux) / square, (dx * ux + dy * uy) / square
    return -turning * (growing / max(0.5, 1 + h * growing) + h * turning * turning / 3)


@helper
def push(work: Workspace, row: Constraint, impulse: float) -> None:
    """Give the nodes this impulse along the row's gradient."""
    if row.plain:
        a, b, x, y = work.nodes[row.a], work.nodes[row.b], impulse * row.nx, impulse * row.ny
        a.vx, a.vy = a.vx + a.w * x, a.vy + a.w * y
        b.vx, b.vy = b.vx - b.w * x, b.vy - b.w * y
    else:
        general_push(work, row, impulse)


@helper
def general_push(work: Workspace, row: Constraint, impulse: float) -> None:
    for term in work.terms[row.first : row.stop]:
        p = work.nodes[term.node]
        p.vx, p.vy = p.vx + p.w * impulse * term.gx, p.vy + p.w * impulse * term.gy


@helper
def switch(row: Constraint, on: bool) -> None:
    """Give a row its natural bounds, or else take it out of the solve. Friction has none yet."""
    row.low = -UNBOUNDED if on and not row.one_sided else 0.0
    row.high = UNBOUNDED if on else 0.0
    row.impulse = min(max(row.impulse, row.low), row.high)
    row.free = row.impulse > row.low


@helper
def keep_velocities(work: Workspace) -> None:
    for p in work.nodes[: work.island[0].nodes]:
        p.vx0, p.vy0 = p.vx, p.vy


@helper
def restore_velocities(work: Workspace) -> None:
    for p in work.nodes[: work.island[0].nodes]:
        p.vx, p.vy = p.vx0, p.vy0


# Making rows


@helper
def new_row(work: Workspace, kind: int, a: int, b: int) -> Constraint:
    """Add a rigid row with no terms."""
    island = work.island[0]
    if island.rows == len(work.rows):  # the work will be done again, so any row may be spoilt
        island.full, island.rows = NO_ROWS, island.rows - 1
        island.terms = work.rows[island.rows].first
    row, island.rows = work.rows[island.rows], island.rows + 1
    row.kind, row.a, row.b, row.first, row.stop = kind, a, b, island.terms, island.terms
    row.k = row.damping = row.speed = row.curve = row.weight = row.gap = 0.0
    row.onward = row.fast = False
    return row


@helper
def add_term(work: Workspace, row: Constraint, node: int, gx: float, gy: float) -> None:
    """Lengthen the newest row. The order of the rows stands for as long as the terms are alike."""
    island, w = work.island[0], work.nodes[node].w
    if node != GROUND:
        term = work.terms[island.terms]
        if term.node != node or term.row != island.rows - 1 or term.moves != (w > 0):
            term.node, term.row, term.moves, island.ordered = node, island.rows - 1, w > 0, 0
        term.gx, term.gy = gx, gy
        row.stop = island.terms = island.terms + 1
        row.weight += w * (gx * gx + gy * gy)


@helper
def recall(work: Workspace, point: int, key: float) -> int:
    """The Memory with this point and key. It is a new one, of no force, if there was none."""
    island, k = work.island[0], work.points[point].memory
    while k >= 0 and work.memories[k].key != key:
        k = work.memories[k].next
    if k < 0 and island.memories == len(work.memories):
        island.full, k = NO_ROWS, 0
    elif k < 0:
        k, island.memories = island.memories, island.memories + 1
        new = work.memories[k]
        new.force, new.rate, new.point, new.key = 0.0, 0.0, point, key
        new.next, work.points[point].memory = work.points[point].memory, k
    work.memories[k].used = True
    return k


@helper
def key_of(kind: int, number: int) -> float:
    """Tells a row from the others of its point. The next key is that of its friction."""
    return 32.0 * number + 2 * kind


@helper
def measure_joints(work: Workspace) -> None:
    """Work out the gaps and gradients of the joints, where the nodes are now."""
    island, terms = work.island[0], work.terms
    island.factored, island.stale, with_terms = False, False, not island.swept
    for row in work.rows[: island.joints]:
        if row.kind == ANGLE:
            measure_angle(work, row)
        elif row.kind == HINGE:
            a, b = work.nodes[row.a], work.nodes[row.b]
            row.gap = row.length + row.nx * (a.x - b.x) + row.ny * (a.y - b.y)
        else:
            measure_link(work.nodes, row)
            if with_terms:
                at_a, at_b = terms[row.first], terms[row.first + 1]
                at_a.gx, at_a.gy, at_b.gx, at_b.gy = row.nx, row.ny, -row.nx, -row.ny


@helper
def measure_link(nodes: Nodes, row: Constraint) -> None:
    """A link's gap is how much too short it is, so that its force is a tension."""
    a, b = nodes[row.a], nodes[row.b]
    dx, dy = b.x - a.x, b.y - a.y
    size = math.sqrt(dx * dx + dy * dy)
    if size > SMALL:
        scale = 1 / size
        row.nx, row.ny, row.curve = dx * scale, dy * scale, -0.5 * scale
    else:
        row.nx, row.ny, _ = direction(dx, dy)
        row.curve = 0.0
    row.gap = row.length - size


@helper
def measure_angle(work: Workspace, row: Constraint) -> None:
    """An angle's gap is how far it may yet turn towards its `side`."""
    joint, terms = work.joints[row.source], work.terms
    at_a, at_b, at_c = terms[row.first], terms[row.first + 1], terms[row.first + 2]
    a, b, c = work.nodes[at_a.node], work.nodes[at_b.node], work.nodes[at_c.node]
    ux, uy, vx, vy = a.x - b.x, a.y - b.y, c.x - b.x, c.y - b.y
    row.gap = row.length - joint.side * joint_offset(joint, ux, uy, vx, vy)
    u, v = joint.side / (ux * ux + uy * uy + 1e-12), joint.side / (vx * vx + vy * vy + 1e-12)
    at_a.gx, at_a.gy, at_c.gx, at_c.gy = -uy * u, ux * u, vy * v, -vx * v
    at_b.gx, at_b.gy = -at_a.gx - at_c.gx, -at_a.gy - at_c.gy
    row.weight = a.w * abs(u) + c.w * abs(v) + b.w * (at_b.gx * at_b.gx + at_b.gy * at_b.gy) + 1e-30


@helper
def stored(row: Constraint, gap: float) -> float:
    """The elastic energy (J) of a spring or a soft row at this gap."""
    return 0.0 if row.one_sided and gap > 0 else row.k * gap * gap / 2
