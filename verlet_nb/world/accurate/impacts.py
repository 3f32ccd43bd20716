"""Changes of velocity that take no time: hits, and jerks (impulsive tensions) on links.

Both are made of *inelastic solves*. Such a solve finds the nearest velocities, by kinetic energy,
that stretch no link and that give each contact `in_impact` at least its `target_rate`.
"""

from ...core.jit import helper, inlined
from .. import tolerances as tol
from .constraints.contact import choose_friction
from .constraints.rates import curvature_term, gap_rate, note_rates
from .constraints.rows import apply_impulse, set_bounds
from .energy import count_impulses, heat_of_impact
from .linear.method import is_pile
from .linear.solve import rate_tolerance, solve
from .nodes import restore_velocities, save_velocities
from .pins import set_pin_velocities
from .workspace import FRICTION, GROUND, LINK, PEG, STRING, Constraint, Workspace


@helper
def resolve_hits(work: Workspace) -> None:
    """Resolve the hits that are due now. Friction in one hit may cause another."""
    if work.island.rows > work.island.joint_rows:
        note_rates(work, work.island.joint_rows)
        for _ in range(1 if is_pile(work) else tol.MOST_IMPACTS_AT_ONCE):
            if not find_hits(work):
                break
            resolve_impact(work)


@helper
def resolve_impact(work: Workspace) -> None:
    """All the hits that are due, together.

    The elastic result and the inelastic one are trials without friction, each from the velocities
    before the hit. They only decide how fast each contact is to part. The last solve is real.
    """
    note_rates(work, 0)
    save_velocities(work)
    choose_closed_rows(work)  # the joints stay so; each trial chooses its own contacts
    if work.frame.bounce > 0:
        find_elastic_result(work)
    choose_touching_contacts(work)
    if work.frame.bounce > 0:
        restore_velocities(work)
        solve_inelastic(work, False)
        blend_target_rates(work)
    reach_target_rates(work)
    count_impulses(work, 0.0, True)
    work.island.wall_clearance = 0.0
    for row in work.rows[work.island.joint_rows : work.island.rows]:
        closing = -row.last_rate  # one that still closes is left to the substep, with no bounce
        row.will_hit = is_fast(work, row, closing) and not is_due(work, row, closing)


@helper
def find_elastic_result(work: Workspace) -> None:
    """Stop the contacts that approach, and give those impulses again ("generalized reflections").

    That mirrors the velocities, and keeps the kinetic energy. It is repeated until no contact
    approaches, so that a blow runs along a Newton's cradle; or until the allowance is spent.
    """
    allowance = tol.MOST_REFLECTION_WORK // (work.island.rows + tol.SOLVE_OVERHEAD)
    for _ in range(max(tol.LEAST_REFLECTIONS, allowance - work.step.reflections)):
        work.step.reflections += 1
        if not choose_approaching_contacts(work):
            break
        solve_inelastic(work, False)
        for row in work.rows[: work.island.rows]:
            if row.impulse != 0:
                apply_impulse(work, row, row.impulse)
                row.was_reflected = True
    for row in work.rows[work.island.joint_rows : work.island.rows]:
        row.elastic_rate = gap_rate(work, row, 0.0)


@helper
def blend_target_rates(work: Workspace) -> None:
    """`bounce` goes from the inelastic result, which the nodes have now, to the elastic one."""
    bounce = work.frame.bounce
    for row in work.rows[work.island.joint_rows : work.island.rows]:
        if row.was_reflected or row.impulse > 0:
            blend = (1 - bounce) * gap_rate(work, row, 0.0) + bounce * row.elastic_rate
            row.target_rate = max(0.0, blend)


@helper
def reach_target_rates(work: Workspace) -> None:
    """With friction; or, if that would make energy, without; or else with no bounce either."""
    island = work.island
    round_off = island.mass * island.speed * (tol.IMPACT_ROUND_OFF * island.speed + tol.LEAST_HIT)
    for attempt in range(3):
        restore_velocities(work)
        solve_inelastic(work, attempt == 0)
        if heat_of_impact(work) >= -round_off:
            break
        if attempt == 1:
            for row in work.rows[island.joint_rows : island.rows]:
                row.target_rate = 0.0


@helper
def solve_inelastic(work: Workspace, with_friction: bool) -> None:
    prepare_inelastic(work, with_friction)
    solve(work, 0.0, rate_tolerance(work), False)


@helper
def prepare_inelastic(work: Workspace, with_friction: bool) -> None:
    island, rows = work.island, work.rows
    for r, row in enumerate(rows[: island.rows]):
        row.impulse, row.compliance = 0.0, tol.LEAST_COMPLIANCE * row.inv_effective_mass
        row.bias = row.winch_speed if r < island.joint_rows else -row.target_rate
        set_bounds(row, row.in_impact and row.kind != FRICTION)
        if row.kind == FRICTION:
            choose_friction(row)
            if not with_friction or (row.is_smooth_in_hits and rows[r - 1].will_hit):
                row.mu = 0.0


@helper
def find_hits(work: Workspace) -> bool:
    """Mark the contacts that will hit. Returns whether any of them is due now."""
    due = False
    for row in work.rows[work.island.joint_rows : work.island.rows]:
        row.will_hit = is_fast(work, row, -row.last_rate)
        due = due or (row.will_hit and is_due(work, row, -row.last_rate))
    return due


@helper
def is_fast(work: Workspace, row: Constraint, closing: float) -> bool:
    """Will a contact that closes at this speed (m/s) arrive as a hit?

    It will not if it is only pressed on, as by its weight: a ball would never come to rest. Bounces
    that last only a few substeps cannot be followed, so this limit falls with more `steps`.
    """
    if closing <= tol.LEAST_HIT or row.kind == FRICTION:
        return False
    a, b = work.nodes[row.a], work.nodes[row.b]
    on_a = abs(a.inv_mass * (row.nx * a.fx + row.ny * a.fy))  # m/s²
    on_b = abs(b.inv_mass * (row.nx * b.fx + row.ny * b.fy))
    in_pile = a.inv_mass * (abs(a.fx) + abs(a.fy)) if is_pile(work) else 0.0  # it presses all ways
    least = tol.LEAST_HIT + tol.PRESSING_SUBSTEPS * max(on_a, on_b, in_pile) * work.step.longest
    if closing <= least:
        return False
    # On a curved surface it may only skim past: v² falls by 2 × acceleration × distance.
    skimming = 4 * max(curvature_term(work, row, 0.0), 0.0) * max(row.gap, 0.0)
    return closing * closing - skimming > least * least


@inlined
def is_due(work: Workspace, row: Constraint, closing: float) -> bool:
    return row.gap <= tol.TOUCH + closing * work.step.hit_window


@helper
def choose_closed_rows(work: Workspace) -> None:
    """Take all rows that are rigid and have no gap, but not the contacts that will hit."""
    for row in work.rows[: work.island.rows]:
        is_closed = not row.one_sided or row.gap <= tol.TOUCH or row.force > 0
        row.in_impact = row.damping == 0 and is_closed and not row.will_hit
        row.was_reflected, row.target_rate = False, 0.0


@helper
def choose_approaching_contacts(work: Workspace) -> bool:
    """Returns whether there are any. What rests on something fixed stays on it."""
    found = False
    for row in work.rows[work.island.joint_rows : work.island.rows]:
        closing = -gap_rate(work, row, 0.0)
        hits = is_fast(work, row, closing) and is_due(work, row, closing)
        is_fixed = row.a == GROUND or row.b == GROUND or row.kind == PEG
        row.in_impact, found = hits or (is_fixed and row.force > 0), found or hits
    return found


@helper
def choose_touching_contacts(work: Workspace) -> None:
    for row in work.rows[work.island.joint_rows : work.island.rows]:
        hits = row.will_hit and is_due(work, row, -row.last_rate)
        row.in_impact = hits or row.gap <= tol.TOUCH or row.force > 0 or row.was_reflected


@helper
def resolve_jerks(work: Workspace) -> None:
    """Before the first substep, let the links take up a push, or a new speed of a pin or winch."""
    island = work.island
    note_rates(work, 0)
    save_velocities(work)
    if island.has_moving_pin:
        set_pin_velocities(work, 0.0)
    if island.rows and (island.has_moving_pin or island.has_speed_jump or is_stretching(work)):
        stop_stretching(work)
        island.wall_clearance = 0.0
        count_impulses(work, 0.0, True)
        if island.has_speed_jump and work.step.time == 0:
            store_jerks(work)


@helper
def is_stretching(work: Workspace) -> bool:
    """Does any rigid joint stretch faster than the last solve may have left it?"""
    share = tol.NET_STRETCHING if work.method.is_iterative else tol.STRETCHING
    least, found = share * work.island.speed + tol.LEAST_STRETCHING, False
    for row in work.rows[: work.island.joint_rows]:
        stretching = -row.last_rate if row.one_sided else abs(row.last_rate)
        found = found or (stretching > least and row.damping == 0)
    return found


@helper
def stop_stretching(work: Workspace) -> None:
    """An inelastic solve that leaves out the hits. Call `note_rates` first."""
    find_hits(work)
    choose_closed_rows(work)
    solve_inelastic(work, True)


@helper
def store_jerks(work: Workspace) -> None:
    for row in work.rows[: work.island.joint_rows]:
        if row.kind == LINK:
            work.jerks[work.joints[row.joint].link] = row.impulse / work.frame.dt
        elif row.kind == STRING:
            work.jerks[work.waypoints[row.waypoint].link] = row.impulse / work.frame.dt
