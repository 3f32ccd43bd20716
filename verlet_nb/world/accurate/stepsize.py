"""The choice of h, the length of a substep.

1. `set_step_limits` gives an island its longest substep: dt / steps, or less for a stiff spring,
   strong drag, a fast drive or shapes that may land on each other. It also sets the shortest,
   which bounds the work of a frame.
2. `propose_substep` tries the size that the last substep recommended.
3. `review_substep` looks at the velocities that the trial gave. It refuses a substep that is
   unstable, that could not be solved, or that goes past a touch. Otherwise it recommends the next
   size, for accuracy.

If no substep is short enough, the rest of the interval takes `projection.position_based_substep`.
"""

import math

from ...core.jit import helper, inlined
from .. import tolerances as tol
from .collision.time_of_impact import time_of_impact
from .constraints.rigid import add_rigid_rates
from .linear.method import is_pile
from .nodes import usual_squared_speed
from .shortcuts import can_reuse_step_size, has_bare_links, is_in_open_space
from .workspace import FRICTION, Workspace


@helper
def most_substeps(steps: int, points: int) -> int:
    """How many a frame may take. A large island gets fewer, unless `steps` asks for more."""
    if_small = 2 * tol.MOST_SUBSTEPS // max(points, 2)
    if_large = min(tol.USUAL_MOST_SUBSTEPS, tol.MOST_POINT_SUBSTEPS // max(points, 1))
    return max(steps, if_small, if_large)


@inlined
def substeps_in(seconds: float, h: float) -> int:
    """How many substeps of h seconds that takes. Round-off adds none."""
    return math.ceil(seconds / h - tol.SUBSTEP_ROUND_OFF)


@helper
def set_step_limits(work: Workspace, spring_frequency: float, last_size: float) -> None:
    """`last_size` (s) is what the island's last substep recommended, or 0 for the longest."""
    island, step, frame = work.island, work.step, work.frame
    for_springs = math.ceil(frame.dt * spring_frequency / tol.SPRING_PHASE)
    for_drag = math.ceil(frame.dt * frame.drag * island.speed / tol.DRAG_SHARE)
    wanted = max(step.least_count, for_springs, for_drag, work.usage.path_steps)
    most = most_substeps(frame.steps, island.nodes - 1)
    step.longest, step.shortest_mean = frame.dt / min(wanted, most), frame.dt / most
    step.size = step.last_wanted = min(last_size, step.longest) if last_size > 0 else step.longest
    step.has_given_way = max(for_springs, for_drag) > most
    # Springs are softened until they vibrate by one radian in the shortest substep.
    phase = step.shortest_mean * spring_frequency
    island.spring_scale = 1 / max(1.0, phase * step.shortest_mean * spring_frequency)


@helper
def longest_fall(work: Workspace, distance: float) -> float:
    """The substep h (s) for which the steady acceleration × h² is this distance (m)."""
    pull = abs(work.frame.gravity) + abs(work.frame.wind)
    return math.sqrt(distance * work.island.scale / pull) if pull > 0 else math.inf


@helper
def limit_for_pairs(work: Workspace) -> None:
    """Shapes that may land on each other must not fall far in a substep, however few `steps`."""
    step = work.step
    step.longest = max(min(step.longest, longest_fall(work, tol.PAIR_FALL)), step.shortest_mean)
    step.size, step.last_wanted = min(step.size, step.longest), min(step.last_wanted, step.longest)


@inlined
def propose_substep(work: Workspace, time_left: float) -> float:
    """The first length (s) to try. A whole number of those fills the time that is left."""
    step = work.step
    # A whip may have very short substeps for a moment, until only the reserve is left.
    spare = max(1.0, step.budget - (step.taken - step.cut_short))
    shortest = (
        tol.SHORTEST_SUBSTEP if spare > tol.BUDGET_RESERVE * step.budget else time_left / spare
    )
    step.shortest_now, step.ends_at_touch = min(shortest, step.longest), False
    return time_left / max(1, substeps_in(time_left, max(step.size, step.shortest_now)))


@inlined
def review_substep(work: Workspace, h: float, time_left: float, solved: bool) -> float:
    """Returns h if the substep may be taken; else a shorter one to try, or 0 if none will do."""
    step = work.step
    if step.stalling >= tol.MOST_STALLING:
        return 0.0
    stable = wanted = h * tol.RETRY_SHARE  # if it could not be solved, its velocities say nothing
    if solved:
        stable, wanted = stable_and_wanted_sizes(work, h)
    if h > tol.STABILITY_MARGIN * stable:
        if h <= step.shortest_now or stable < 0:
            return 0.0
        step.size = max(stable, h / tol.MOST_SHRINKING)
        if step.size <= step.shortest_now:
            return step.shortest_now
        return time_left / math.ceil(time_left / step.size)
    share = 1.0 if is_in_open_space(work) else time_of_impact(work, h)
    if share < 1 and h > tol.SHORTEST_SUBSTEP:
        step.ends_at_touch = True
        return max(h * share, tol.SHORTEST_SUBSTEP)
    accept_substep(work, h, wanted)
    return h


@inlined
def accept_substep(work: Workspace, h: float, wanted: float) -> None:
    """Count it, and choose the size of the next from the one that this one `wanted`."""
    step = work.step
    # Follow the trend: a size that lagged would lose energy each time that it fell and rose again.
    trend = wanted / step.last_wanted if max(wanted, step.last_wanted) < step.longest else 1.0
    predicted = wanted * min(max(trend, tol.LEAST_TREND), tol.MOST_TREND)
    least, most = tol.LEAST_CHANGE * step.size, min(tol.MOST_GROWTH * step.size, step.longest)
    step.size = min(max(predicted, least), most)
    step.last_wanted = wanted
    step.taken, step.cut_short = step.taken + 1, step.cut_short + step.ends_at_touch
    if h <= tol.INSTANT:
        step.stalling += work.island.rows
    # Each stop costs as much as the island is large. So a crowd plays a hit a little early, if
    # that saves one: see `is_due`. A pile that loses energy in its hits always does.
    crowding = step.cut_short * (work.island.nodes + tol.SUBSTEP_OVERHEAD) / tol.CROWDED
    share = 1.0 if is_pile(work) and not work.island.is_elastic else crowding * crowding
    step.hit_window = max(tol.INSTANT, step.longest * min(1.0, share))


@inlined
def stable_and_wanted_sizes(work: Workspace, h: float) -> tuple[float, float]:
    """The longest substep that is stable, or -1 if none is; and the longest that is accurate."""
    island, step = work.island, work.step
    if can_reuse_step_size(work):
        step.unchecked -= 1
        return step.longest, step.longest
    per_second = 1 / (step.deferred_kick + h / 2)  # from an impulse to a force
    turning_squared, swing, light_turning = survey_rows(work, per_second)
    vibration_squared = heaviest = 0.0
    for node in work.nodes[: island.nodes]:
        vibration_squared = max(vibration_squared, 2 * node.inv_mass * node.sideways_stiffness)
        heaviest, node.sideways_stiffness = max(heaviest, node.mass * (node.slowing == 1)), 0.0
    if island.has_rigid_body:
        turning_squared, vibration_squared, swing = add_rigid_rates(
            work, per_second, turning_squared, vibration_squared, swing
        )

    # Stability: nothing may turn far in a substep, and no taut string vibrate far.
    turning, vibration = math.sqrt(turning_squared), math.sqrt(vibration_squared)  # rad/s
    is_too_taut = vibration * step.shortest_mean > tol.STABILITY_MARGIN * tol.MOST_VIBRATION
    if is_too_taut and h <= step.shortest_mean:
        return -1.0, -1.0
    stable = 1 / max(turning / tol.MOST_TURN, vibration / tol.MOST_VIBRATION, tol.LEAST_RATE)

    if is_pile(work):  # nor may a pile fall far, since sweeps do not catch all of that
        stable = min(stable, longest_fall(work, tol.PILE_FALL))

    # Accuracy: above a certain rate of swing, the substeps shorten in proportion.
    refinement = refinement_factor(work, swing, math.sqrt(light_turning * heaviest))
    if stable > tol.SAFE_STABILITY * step.longest and refinement < tol.SAFE_REFINEMENT:
        step.unchecked = tol.UNCHECKED_IN_NET if work.method.is_iterative else tol.UNCHECKED
    return stable, min(stable, step.longest / max(refinement, 1.0))


@inlined
def survey_rows(work: Workspace, per_second: float) -> tuple[float, float, float]:
    """Look at the rows that bear a load and that curve, and add up each node's sideways stiffness.

    Returns the greatest (rate of turning)² of a rigid row. Then, of the two-sided ones: the sum of
    sideways stiffness × (sideways speed)², and the greatest (rate of turning)² / effective mass.
    """
    nodes, all_rigid = work.nodes, has_bare_links(work)
    turning_squared = swing = light_turning = 0.0
    # What stops a slow contact in a very short substep is a small blow, and no lasting force.
    for_contacts = min(per_second, 2 / work.step.shortest_mean)
    for row in work.rows[: work.island.rows]:
        if row.impulse != 0 and row.half_curvature != 0:
            a, b, curvature = nodes[row.a], nodes[row.b], 2 * abs(row.half_curvature)
            sideways = row.nx * (a.vy - b.vy) - row.ny * (a.vx - b.vx)
            force = abs(row.impulse) * (per_second if row.kind < FRICTION else for_contacts)
            stiffness = force * curvature  # for a link, tension / length
            a.sideways_stiffness += stiffness
            b.sideways_stiffness += stiffness
            if all_rigid or row.damping == 0:
                square = sideways * sideways * curvature * curvature
                turning_squared = square if square > turning_squared else turning_squared
                if not row.one_sided:
                    swing += stiffness * sideways * sideways
                    light = square * row.inv_effective_mass
                    light_turning = light if light > light_turning else light_turning
    return turning_squared, swing, light_turning


@inlined
def refinement_factor(work: Workspace, swing: float, peak_turning_rate: float) -> float:
    """By how much the longest substep must be divided, if this is above 1, to keep the energy."""
    island = work.island
    # A link of tension T and length L has sideways stiffness T/L. For a mass m on it, T/(m·L) is
    # ω² of its swing. This is the mean of that, by kinetic energy, of which about (h·ω)² is error.
    slow = tol.SLOW_SHARE * usual_squared_speed(work)
    swing_rate = math.sqrt(swing / (island.mass * (island.speed * island.speed + slow)))
    limit = tol.MOST_SWING_RATE
    if island.joint_rows > 1:
        limit = min(tol.LEAST_SWING_RATE + island.joint_rows / tol.JOINTS_A_SWING_RATE, limit)
    # A light joint hardly counts in that mean, but whips round when its links come into line.
    for_light_joints = peak_turning_rate / tol.PEAK_TURNING_RATE if island.only_rigid_links else 0.0
    return max(swing_rate / limit, for_light_joints)
