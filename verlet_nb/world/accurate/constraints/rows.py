"""Rows. Each constraint is one or more rows of the Jacobian J, and all kinds are solved alike.

A row has a *gap*, which a positive impulse widens. For a contact that is the distance between the
surfaces. For a link it is how much too short the link is, so that its force is a tension. The
row's *blocks* hold the gap's gradient, one for each node. Its *rate* is how fast the gap grows.

A solve finds the impulses for which each row's *error* is 0:

    error = rate + bias + compliance × impulse

Or else the impulse is at its `low` bound and the error is positive, as for a contact that parts; or
it is at its `high` bound and the error is negative.
"""

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..warm_start import key_of, warm_start
from ..workspace import ANGLE, DAMPER, GROUND, LINK, MORE_ROWS, Constraint, Workspace


@inlined
def new_row(work: Workspace, kind: int, a: int, b: int) -> Constraint:
    """Add a rigid row with no blocks."""
    island = work.island
    if island.rows == len(work.rows):  # the work will be done again, so any row may be spoilt
        work.usage.stop_reason, island.rows = MORE_ROWS, island.rows - 1
        island.blocks = work.rows[island.rows].first_block
    row, island.rows = work.rows[island.rows], island.rows + 1
    row.kind, row.a, row.b = kind, a, b
    row.first_block = row.stop_block = island.blocks
    row.spring_constant = row.damping = row.winch_speed = 0.0
    row.gap = row.half_curvature = row.inv_effective_mass = 0.0
    row.chain_goes_on = row.will_hit = row.is_two_body = row.is_sticky = False
    row.bounce = work.frame.bounce
    return row


@inlined
def add_block(
    work: Workspace, row: Constraint, i: int, gx: float, gy: float,
    rx: float, ry: float, more_lever: float,
) -> float:  # fmt: skip
    """Give the newest row a gradient (gx, gy) at node i. Returns its lever arm (m) there.

    It acts at (rx, ry) from the node. `more_lever` adds to the arm, as a ball's radius does.
    """
    island, node, lever = work.island, work.nodes[i], rx * gy - ry * gx + more_lever
    if i != GROUND:
        block, moves = work.blocks[island.blocks], node.inv_mass + node.inv_inertia > 0
        if block.node != i or block.row != island.rows - 1 or block.moves != moves:
            block.node, block.row, block.moves = i, island.rows - 1, moves
            work.method.ordered_blocks = 0  # the order of elimination no longer holds
        block.gx, block.gy, block.g_angle, block.rx, block.ry = gx, gy, lever, rx, ry
        row.stop_block = island.blocks = island.blocks + 1
        turning = node.inv_inertia * lever * lever
        row.inv_effective_mass += node.inv_mass * (gx * gx + gy * gy) + turning
    return lever


@inlined
def new_joint_row(work: Workspace, j: int, kind: int, a: int, b: int, axis: int) -> Constraint:
    """Add a permanent row for joint j, between two nodes. Until it is measured, n is this axis."""
    joint, row = work.joints[j], new_row(work, kind, a, b)
    row.nx, row.ny, row.impulse = 1.0 - axis, 1.0 * axis, 0.0
    add_block(work, row, a, row.nx, row.ny, 0.0, 0.0, 0.0)
    add_block(work, row, b, -row.nx, -row.ny, 0.0, 0.0, 0.0)
    row.joint, row.one_sided, row.is_central = j, joint.one_sided, joint.kind in (LINK, DAMPER)
    row.spring_constant = joint.spring_constant
    row.damping = joint.damping + joint.spring_constant * max(
        tol.SOFT_DAMPING_TIME, work.step.longest
    )
    set_bounds(row, True)
    if kind != LINK or joint.spring_constant != 0 or joint.one_sided:
        work.island.only_rigid_links = False
    return row


@helper
def new_cached_joint_row(
    work: Workspace, j: int, kind: int, a: int, b: int, axis: int
) -> Constraint:
    """Likewise, for a joint that has no tension in the Structure to begin from."""
    row = new_joint_row(work, j, kind, a, b, axis)
    row.rest = work.joints[j].play
    warm_start(work, row, work.joints[j].b, key_of(ANGLE, j) + axis)
    return row


@inlined
def set_bounds(row: Constraint, takes_part: bool) -> None:
    """Give a row its natural bounds; or else bounds of 0, which take it out of the solve."""
    row.low = -tol.UNBOUNDED if takes_part and not row.one_sided else 0.0
    row.high = tol.UNBOUNDED if takes_part else 0.0
    row.impulse = min(max(row.impulse, row.low), row.high)
    row.is_free = row.impulse > row.low


@inlined
def apply_impulse(work: Workspace, row: Constraint, impulse: float) -> None:
    """Change the nodes' velocities by this impulse along the row's gradient."""
    if row.is_central:
        a, b, x, y = work.nodes[row.a], work.nodes[row.b], impulse * row.nx, impulse * row.ny
        a.vx, a.vy = a.vx + a.inv_mass * x, a.vy + a.inv_mass * y
        b.vx, b.vy = b.vx - b.inv_mass * x, b.vy - b.inv_mass * y
    else:
        apply_general_impulse(work, row, impulse)


@inlined
def apply_impulses(work: Workspace, times: float) -> None:
    """Apply each row's impulse so many times."""
    for row in work.rows[: work.island.rows]:
        if row.impulse != 0:
            apply_impulse(work, row, times * row.impulse)


@helper
def apply_general_impulse(work: Workspace, row: Constraint, impulse: float) -> None:
    if row.is_two_body:
        a, b, x, y = work.nodes[row.a], work.nodes[row.b], impulse * row.nx, impulse * row.ny
        a.vx, a.vy = a.vx + a.inv_mass * x, a.vy + a.inv_mass * y
        b.vx, b.vy = b.vx - b.inv_mass * x, b.vy - b.inv_mass * y
        a.spin += a.inv_inertia * impulse * row.lever_a
        b.spin += b.inv_inertia * impulse * row.lever_b
        return
    for k in range(row.first_block, row.stop_block):
        block = work.blocks[k]
        node = work.nodes[block.node]
        node.vx += node.inv_mass * impulse * block.gx
        node.vy += node.inv_mass * impulse * block.gy
        node.spin += node.inv_inertia * impulse * block.g_angle
