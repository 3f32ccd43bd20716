"""After an interval, check that an island's motion was as true as the docs promise."""

import math

from ...core.jit import helper, inlined
from .. import tolerances as tol
from .energy import island_energy
from .linear.method import is_pile
from .nodes import usual_squared_speed
from .projection import survey_violations
from .workspace import FRICTION, Workspace


@helper
def check_accuracy(work: Workspace, share_of_frame: float) -> None:
    """If it was not, all its substeps count as inaccurate. Only then are velocities changed."""
    island, step = work.island, work.step
    work.energy.heat = max(work.energy.heat, 0.0)  # it cannot fall: that is the solver's error
    kinetic, energy = island_energy(work)
    error = abs(energy - work.energy.initial)
    is_out_of_place = survey_violations(work)[1] > tol.MOST_VIOLATION
    is_out = is_out_of_place or error > allowed_error(work, kinetic, share_of_frame)
    step.wants_more = is_out and would_more_substeps_help(work)
    if is_out or step.has_given_way:
        step.inaccurate = step.taken
    if step.inaccurate and energy > work.energy.projected:  # so that nothing blows up
        gain = (energy - work.energy.projected) / (kinetic + tol.NO_ENERGY)
        factor = math.sqrt(max(0.0, 1 - gain))
        for node in work.nodes[: island.nodes]:
            node.vx, node.vy, node.spin = node.vx * factor, node.vy * factor, node.spin * factor
    if island.held >= 0 and limit_speeds(work):
        step.inaccurate = step.taken


@inlined
def would_more_substeps_help(work: Workspace) -> bool:
    """A large net that hangs from taut ropes may need those that taut.py saved it."""
    step = work.step
    is_net = work.method.is_iterative and work.island.has_taut_rope and not is_pile(work)
    has_room = step.least_count < tol.MOST_NET_SUBSTEPS and 2 * step.shortest_mean <= step.longest
    return is_net and has_room and not (step.inaccurate or work.usage.stop_reason)


@helper
def allowed_error(work: Workspace, kinetic: float, share_of_frame: float) -> float:
    """In the island's energy, J."""
    island, is_net = work.island, work.method.is_iterative and not is_pile(work)
    share = tol.NET_ENERGY_ERROR * share_of_frame if is_net else tol.ENERGY_ERROR
    least = tol.LEAST_KINETIC * usual_squared_speed(work) * island.mass
    allowed = share * (kinetic + least) + tol.HEAT_ERROR * (
        work.energy.heat + abs(work.energy.work)
    )
    if is_pile(work):  # it sags and rises within the overlap that is allowed
        for row in work.rows[island.joint_rows : island.rows]:
            allowed += abs(row.force) * tol.PILE_VIOLATION * island.scale * (row.kind != FRICTION)
    return allowed


@helper
def limit_speeds(work: Workspace) -> bool:
    """For the island in the hand. Returns whether anything was too fast."""
    most, found = tol.HELD_SPEED * max(1.0, work.island.scale), False
    for node in work.nodes[: work.island.nodes]:
        speed = math.sqrt(node.vx * node.vx + node.vy * node.vy)
        if speed > most:
            node.vx, node.vy, found = node.vx * most / speed, node.vy * most / speed, True
    return found
