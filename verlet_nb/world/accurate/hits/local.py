"""Copy some of an island's rows into a system of their own, and solve that.

`local` is a second Workspace. It has its own rows and its own factor, and shares the nodes.
"""

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..constraints.rates import gap_rate, note_rates
from ..constraints.rows import add_block, apply_impulses, new_row, set_bounds
from ..linear.friction import begin_friction
from ..linear.gauss_seidel import gauss_seidel
from ..linear.method import choose_method
from ..linear.newton import newton
from ..linear.solve import rate_tolerance
from ..workspace import FRICTION, SIDE, Constraint, Workspace


@helper
def copy_rows(work: Workspace, local: Workspace, first: int, with_friction: bool) -> None:
    """Of the group that begins at this row, those `in_impact`: set for an inelastic solve."""
    island, r, last = local.island, first, -1
    island.rows = island.joint_rows = island.blocks = island.sides = 0
    island.has_friction = local.method.is_iterative = local.method.is_factored = False
    island.scale, island.speed = work.island.scale, work.island.speed
    island.nodes = work.island.nodes
    island.has_moving_pin = work.island.has_moving_pin
    while r >= 0:
        row = work.rows[r]
        if row.in_impact:
            if last >= 0:
                local.rows[island.rows - 1].chain_goes_on &= r == last + 1
            copy_row(work, local, r)
            island.joint_rows, last = island.joint_rows + (r < work.island.joint_rows), r
            if with_friction and rubs_in_impact(work, r):
                copy_row(work, local, r + 1)
                island.has_friction = True
        r = row.next_in_group
    if island.rows:
        local.rows[island.rows - 1].chain_goes_on = False


@inlined
def rubs_in_impact(work: Workspace, r: int) -> bool:
    if r + 1 == work.island.rows or work.rows[r + 1].kind != FRICTION:
        return False
    return not (work.rows[r + 1].is_smooth_in_hits and work.rows[r].will_hit)


@helper
def copy_row(work: Workspace, local: Workspace, r: int) -> None:
    row = work.rows[r]
    copy = new_row(local, row.kind, row.a, row.b)
    for block in work.blocks[row.first_block : row.stop_block]:
        sign = 1.0 if block.node == row.a else -1.0  # a sweep keeps only n up to date
        gx, gy = (sign * row.nx, sign * row.ny) if row.is_central else (block.gx, block.gy)
        add_block(local, copy, block.node, gx, gy, 0.0, 0.0, block.g_angle)
    local.island.sides += row.kind == SIDE
    copy.inv_effective_mass, copy.original = row.inv_effective_mass, r
    copy.nx, copy.ny, copy.lever_a, copy.lever_b = row.nx, row.ny, row.lever_a, row.lever_b
    copy.is_central, copy.is_two_body = row.is_central, row.is_two_body
    copy.one_sided, copy.chain_goes_on = row.one_sided, row.chain_goes_on
    copy.kinetic_mu, copy.static_mu, copy.rows_back = row.kinetic_mu, row.static_mu, 1
    copy.bounce = row.bounce
    copy.winch_speed, copy.last_rate = row.winch_speed, gap_rate(work, row, 0.0)
    ask_for_rate(copy, -row.winch_speed)


@inlined
def ask_for_rate(row: Constraint, rate: float) -> None:
    """In the next solve, from no impulse: this rate (m/s), or for a one-sided row at least this."""
    row.impulse, row.bias = 0.0, -rate
    row.compliance = tol.LEAST_COMPLIANCE * row.inv_effective_mass
    set_bounds(row, row.kind != FRICTION)


@helper
def solve_local(local: Workspace, exactly: bool) -> None:
    """By Newton's method, if that is asked for and works. Sweeps never make energy."""
    tolerance = rate_tolerance(local)
    if local.island.has_friction:
        begin_friction(local, False)
        apply_impulses(local, 1.0)
    if exactly and local.island.rows > 1:
        choose_method(local)
        rounds = tol.NEWTON_ROUNDS + local.island.rows  # a blow may free one contact in each
        if not local.method.is_iterative and newton(local, 0.0, tolerance, rounds):
            return
    gauss_seidel(local, 0.0, tolerance, tol.IMPACT_SWEEPS if exactly else tol.PILE_SWEEPS)


@helper
def normal_powers(local: Workspace) -> tuple[float, float]:
    """The sum of impulse × rate, but for friction: before the solve, and after it (J).

    The work of those impulses is the mean of the two.
    """
    before = after = 0.0
    for row in local.rows[: local.island.rows]:
        if row.kind != FRICTION and row.impulse != 0:
            before += row.impulse * (row.last_rate + row.winch_speed)
            after += row.impulse * (gap_rate(local, row, 0.0) + row.winch_speed)
    return before, after


@helper
def scale_impulses(local: Workspace, factor: float) -> None:
    """As if the solve had given so many times the impulses."""
    apply_impulses(local, factor - 1)
    for row in local.rows[: local.island.rows]:
        row.impulse *= factor


@helper
def restore_local_velocities(local: Workspace) -> None:
    """And note the rows' rates again."""
    for block in local.blocks[: local.island.blocks]:
        node = local.nodes[block.node]
        node.vx, node.vy, node.spin = node.saved_vx, node.saved_vy, node.saved_spin
    note_rates(local, 0)
