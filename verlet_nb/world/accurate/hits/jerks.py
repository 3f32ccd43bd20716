"""Jerks: the impulsive tensions with which links take up a push, or a new speed of a pin or winch.

A link that is jerked taut does not bounce, so this is an inelastic solve.
"""

from ....core.jit import helper
from ... import tolerances as tol
from ..constraints.contact import choose_friction
from ..constraints.rates import note_rates
from ..constraints.rows import set_bounds
from ..energy import count_impulses
from ..linear.solve import rate_tolerance, solve
from ..nodes import save_velocities
from ..pins import set_pin_velocities
from ..workspace import FRICTION, LINK, STRING, Workspace
from .detection import find_hits, is_closed
from .local import ask_for_rate


@helper
def resolve_jerks(work: Workspace) -> None:
    """Before the first substep of an interval."""
    island, energy = work.island, work.energy
    note_rates(work, 0)
    save_velocities(work)
    if island.has_moving_pin:
        set_pin_velocities(work, 0.0)
    is_pulled = island.has_moving_pin or island.has_speed_jump
    if island.rows and (is_pulled or is_stretching(work)):
        heat = energy.heat
        stop_stretching(work)
        island.wall_clearance = 0.0
        count_impulses(work, 0.0, True)
        if work.method.is_iterative and not is_pulled:  # the sweeps themselves may have left that
            energy.heat = heat
        if island.has_speed_jump and work.step.time == 0:
            store_jerks(work)


@helper
def is_stretching(work: Workspace) -> bool:
    """Does any rigid joint stretch faster than the last solve may have left it?"""
    share, found = tol.NET_STRETCHING if work.method.is_iterative else tol.STRETCHING, False
    least = share * work.island.speed + tol.LEAST_STRETCHING * work.island.scale
    for row in work.rows[: work.island.joint_rows]:
        stretching = -row.last_rate if row.one_sided else abs(row.last_rate)
        found = found or (stretching > least and row.damping == 0)
    return found


@helper
def stop_stretching(work: Workspace) -> None:
    """An inelastic solve for all that is closed, but for the hits. Call `note_rates` first."""
    find_hits(work)
    for row in work.rows[: work.island.rows]:
        ask_for_rate(row, -row.winch_speed)
        if row.kind == FRICTION:
            choose_friction(work, row)
        elif row.will_hit or not is_closed(work, row):
            set_bounds(row, False)
    solve(work, 0.0, rate_tolerance(work), False)


@helper
def store_jerks(work: Workspace) -> None:
    for row in work.rows[: work.island.joint_rows]:
        if row.kind == LINK:
            work.jerks[work.joints[row.joint].link] = row.impulse / work.frame.dt
        elif row.kind == STRING:
            work.jerks[work.waypoints[row.waypoint].link] = row.impulse / work.frame.dt
