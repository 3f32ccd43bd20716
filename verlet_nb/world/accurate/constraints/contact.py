"""The rows of one contact: one that keeps its gap open, and then one for its friction.

Rolling friction is a third. A contact that has stuck has the same three, with no bounds.
The *core* of a shape is its point, its link or its box, without its radius.
"""

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..warm_start import find_cached, warm_start
from ..workspace import (
    FACE,
    FRICTION,
    GROUND,
    PEG,
    ROUND,
    SIDE,
    STUCK,
    WELD,
    Constraint,
    Node,
    Workspace,
)
from .rows import add_block, new_row
from .surfaces import Law, agreed_law

Key = tuple[int, float]  # a point and a key in the warm-start cache
Normal = tuple[float, float, float]  # the direction from b to a, and the gap (m)
# The row's `half_curvature` and `tilt`; and how far along a link the contact is, from 0 to 1
Surface = tuple[float, float, float]
# From node a to the nearest place on its core; the same for b; and from that to the contact (m)
Arms = tuple[float, float, float, float, float]
FLAT, NO_ARMS = (0.0, 0.0, 0.0), (0.0, 0.0, 0.0, 0.0, 0.0)


@inlined
def skin(work: Workspace, node: Node) -> float:
    """What is this near (m) gets a row, touching or not. That covers any hit that is due."""
    speed, scale = abs(node.vx) + abs(node.vy) + abs(node.spin) * node.extent, work.island.scale
    return tol.SKIN * scale + min(2 * work.step.hit_window * speed, tol.EARLIEST_HIT * scale)


@helper
def add_contact(
    work: Workspace, kind: int, key: Key, nodes: tuple[int, int, int], normal: Normal,
    surface: Surface, law: Law, arms: Arms,
) -> Constraint:  # fmt: skip
    """Node a touches b, or the SIDE of the link from b to c. Or the link from a to b is on a PEG.

    Returns the contact's first row.
    """
    (a, b, c), (nx, ny, gap), (half_curvature, tilt, along) = nodes, normal, surface
    (ax, ay, bx, by, radius_b), p, q = arms, work.nodes[a], work.nodes[b]
    (kinetic, static, bounce, scenery), rolling, sticky, is_stuck = law, 0.0, 0.0, False
    if len(work.rules):
        kinetic, static, bounce, rolling, sticky = agreed_law(work, a, b, law)
        rolling *= p.radius * p.inv_inertia + q.radius * q.inv_inertia > 0  # only a ball rolls
        is_stuck = sticky > 0 and has_stuck(work, key, gap)
    share_a, share_b = (1 - along, along) if kind == PEG else (1.0, along - 1)
    radius_a = p.radius if kind != PEG else 0.0
    if p.is_carried:
        a, ax, ay = p.rigid, p.x - work.nodes[p.rigid].x, p.y - work.nodes[p.rigid].y
    # A point that cannot spin rubs at its centre, or angular momentum would be lost.
    if p.inv_inertia == 0 and not p.is_carried and (q.inv_inertia > 0 or kind == SIDE):
        radius_a, radius_b = 0.0, radius_b + radius_a
    elif kind == ROUND and q.inv_inertia == 0 and q.inv_mass > 0:
        radius_a, radius_b = radius_a + radius_b, 0.0
    has_ball = p.inv_inertia + q.inv_inertia > 0
    neither_spins = kind == ROUND and not has_ball and not p.is_carried  # so that cannot be done
    has_friction = static + rolling > 0 and not (neither_spins and p.radius * q.radius == 0)
    if is_stuck:  # two free points that cannot spin are then as if linked
        has_friction = not (neither_spins and p.inv_mass * q.inv_mass > 0)
    work.island.sides += kind == SIDE
    is_central = kind <= ROUND and work.nodes[a].extent + q.extent == 0
    for is_friction in range(2):
        if is_friction > has_friction:
            break
        row = new_row(work, FRICTION if is_friction else kind, a, b)
        gx, gy = row.nx, row.ny = (-ny, nx) if is_friction else (nx, ny)
        # Friction acts on the surfaces. That turns a ball, and twists a thick link.
        lever_a, lever_b = -radius_a * is_friction, -radius_b * (kind != SIDE) * is_friction
        tx, ty = radius_b * tilt * is_friction * nx, radius_b * tilt * is_friction * ny
        row.lever_a = add_block(work, row, a, share_a * gx, share_a * gy, ax, ay, lever_a)
        row.lever_b = add_block(work, row, b, share_b * gx + tx, share_b * gy + ty, bx, by, lever_b)
        if c != GROUND:
            add_block(work, row, c, -along * gx - tx, -along * gy - ty, 0.0, 0.0, 0.0)
        row.is_central = is_central and not (is_friction and has_ball)
        row.is_two_body, row.one_sided = kind != PEG and kind != SIDE, not is_friction
        row.inv_effective_mass = max(row.inv_effective_mass, tol.IMMOVABLE)
        warm_start(work, row, key[0], key[1] + is_friction)
        if is_friction:
            row.kinetic_mu, row.static_mu, row.is_smooth_in_hits = kinetic, static, neither_spins
            row.rows_back, work.island.has_friction = 1, True
        else:
            row.gap, row.half_curvature, row.tilt = gap, half_curvature, tilt
            row.core_distance, row.scenery = radius_b + radius_a, scenery
            row.bounce, row.is_sticky = bounce, sticky > 0
            work.island.is_elastic |= bounce == 1
    first = work.island.rows - 1 - has_friction
    if is_stuck or (rolling > 0 and has_friction):
        resist_turning(work, first, key, rolling, is_stuck)
    return work.rows[first]


@helper
def has_stuck(work: Workspace, key: Key, gap: float) -> bool:
    """A sticky contact has, once it touches; and it stays so for as long as it bears a force."""
    bears_force = work.cache[find_cached(work, key[0], key[1])].force != 0
    return bears_force or gap <= tol.RESTING_GAP * work.island.scale


@helper
def resist_turning(work: Workspace, first: int, key: Key, rolling: float, is_stuck: bool) -> None:
    """Give the contact that begins at this row its third row, if both sides can take a torque."""
    normal = work.rows[first]
    a, b = work.nodes[normal.a], work.nodes[normal.b]
    arm = min(turning_arm(a, is_stuck), turning_arm(b, is_stuck))
    if 0 < arm < tol.UNBOUNDED and normal.is_two_body:
        row = new_row(work, FRICTION, normal.a, normal.b)
        add_block(work, row, normal.a, 0.0, 0.0, 0.0, 0.0, arm)
        add_block(work, row, normal.b, 0.0, 0.0, 0.0, 0.0, -arm)
        row.nx, row.ny, row.is_central, row.one_sided = 0.0, 0.0, False, False
        row.kinetic_mu, row.static_mu, row.rows_back = rolling, rolling, 2
        warm_start(work, row, key[0], key[1] + 0.5)
    for row in work.rows[first : work.island.rows]:
        row.is_two_body = False  # or the first two would be packed, and solved without the third
        if is_stuck:
            row.kind = STUCK if row.kind == FRICTION else row.kind
            row.one_sided, row.is_sticky, row.bounce = False, True, 0.0


@inlined
def turning_arm(node: Node, is_stuck: bool) -> float:
    """A ball's radius (m); 0 for a free point, which can take no torque; and else no limit."""
    if node.inv_inertia == 0:
        return 0.0 if node.inv_mass > 0 else tol.UNBOUNDED
    return node.radius + node.extent if is_stuck or node.radius > 0 else tol.UNBOUNDED


@helper
def is_sliding(work: Workspace, friction: Constraint) -> bool:
    return abs(friction.last_rate) > tol.SLIP * work.island.scale


@helper
def choose_friction(work: Workspace, friction: Constraint) -> None:
    friction.mu = friction.kinetic_mu if is_sliding(work, friction) else friction.static_mu


@inlined
def peg_curvature_term(row: Constraint, a: Node, b: Node) -> float:
    return 2 * row.half_curvature * (b.vx * a.vy - b.vy * a.vx)


@helper
def turning_curvature_term(work: Workspace, row: Constraint, h: float) -> float:
    """For a row between places on things that turn: their own circles, and then the surface's."""
    total, sideways, node = 0.0, 0.0, work.nodes[row.b]
    for k in range(row.first_block, row.stop_block):
        block = work.blocks[k]
        node, outward = work.nodes[block.node], block.gx * block.rx + block.gy * block.ry
        onward = block.rx * block.gy - block.ry * block.gx
        total -= node.spin * node.spin * (outward / 2 + h * node.spin * onward / 6)
        sideways += block.gx * node.vy - block.gy * node.vx + node.spin * outward
    if row.kind in (WELD, FRICTION, STUCK):
        return total
    b = work.nodes[row.b]
    turning = b.spin if row.kind == FACE else 0.0  # rad/s, of the normal
    if row.kind == SIDE:  # the last block is that of the link's far end
        turning = row.tilt * (row.nx * (node.vx - b.vx) + row.ny * (node.vy - b.vy))
    total += row.half_curvature * sideways * sideways
    return total + turning * (sideways - turning * row.core_distance / 2)
