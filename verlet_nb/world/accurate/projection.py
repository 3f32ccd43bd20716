"""Project positions: move the nodes to where the rigid rows fit best.

Otherwise a link that was made too short, or that the classic solver stretched, would be put right
in one substep and fling its ends away. It is also the fallback when no substep is short enough.

The solve finds velocities. So the real ones are set aside, and it is asked for those that would
close the gaps in PSEUDO_TIME.
"""

import math

from ...core.jit import helper
from .. import tolerances as tol
from .collision.narrow_phase import find_contacts
from .collision.time_of_impact import time_of_impact
from .constraints.joints import measure_joints, refresh_masses
from .constraints.rows import set_bounds
from .energy import count_hand_and_springs, island_energy
from .forces import kick, update_forces
from .linear.method import is_approximate
from .linear.solve import PSEUDO_TIME, solve
from .nodes import must_stop, restore_velocities, save_velocities
from .stepsize import substeps_in
from .workspace import ANGLE, FRICTION, LINK, Constraint, Workspace


@helper
def move_into_place(work: Workspace) -> bool:
    """Project what is out of place, and change no velocity. Returns whether the parts fit."""
    is_out, worst_before, _ = survey_violations(work)
    if not is_out:
        return True
    save_velocities(work)
    for node in work.nodes[: work.island.nodes]:
        node.vx = node.vy = node.spin = 0.0
    project(work, False)
    restore_velocities(work)
    measure_joints(work)
    find_contacts(work, 0.0)
    update_forces(work)
    worst, work.energy.projected = survey_violations(work)[1], island_energy(work)[1]
    if worst_before <= tol.MOST_VIOLATION:  # it was already as true as is promised
        work.energy.initial = work.energy.projected
    for row in work.rows[: work.island.permanent_rows]:
        if violation(work, row) > allowed_violation(
            work, row
        ):  # it keeps the size that it has, for now
            row.rest, row.gap, row.force = row.rest - row.gap, 0.0, 0.0
    return worst <= tol.MOST_VIOLATION


@helper
def position_based_substep(work: Workspace, stop: float) -> None:
    """A substep as games take it: kick, move, project, and take the velocity from the move.

    This motion is not physical, but it cannot blow up.
    """
    island, step, time_left = work.island, work.step, stop - work.step.time
    h = step.size = time_left / max(1, substeps_in(time_left, step.longest))
    kick(work, 0.0, h, h)
    for row in work.rows[: island.joint_rows]:
        row.rest, row.force = row.rest + row.winch_speed * h, 0.0
    for i, node in enumerate(work.nodes[: island.nodes]):
        pose, share = work.poses[i], h / PSEUDO_TIME
        pose.start_x, pose.start_y, pose.start_angle = node.x, node.y, node.angle
        node.vx, node.vy, node.spin = node.vx * share, node.vy * share, node.spin * share
    project(work, True)
    for i, node in enumerate(work.nodes[: island.nodes]):
        pose = work.poses[i]
        node.vx, node.vy = node.x / h - pose.start_x / h, node.y / h - pose.start_y / h
        node.spin = node.angle / h - pose.start_angle / h
    measure_joints(work)
    find_contacts(work, 0.0)
    count_hand_and_springs(work, h)
    update_forces(work)
    step.time = step.time + h if h < time_left else stop
    step.taken, step.inaccurate = step.taken + 1, step.inaccurate + 1


@helper
def project(work: Workspace, is_moving: bool) -> None:
    """Levenberg's method: a round that makes the fit worse is done again with softer rows.

    If the island `is_moving`, the first round includes its move, and so may be worse.
    """
    compliance = tol.FALLBACK_COMPLIANCE if is_moving else tol.PROJECTION_COMPLIANCE
    last, scale = math.inf, work.island.scale
    work.island.wall_clearance, work.step.has_jumped = 0.0, True
    set_masses(work, True)
    for attempt in range(tol.PROJECTION_ROUNDS + 1):
        measure_joints(work)
        find_contacts(work, tol.PROJECTION_MARGIN * scale)
        is_out, _, squares = survey_violations(work)
        has_settled = not is_out or squares > (1 - tol.LEAST_PROGRESS) * last
        if squares > last:
            undo_move(work)
            compliance, last = tol.LEVENBERG_FACTOR * compliance, math.inf
        elif attempt == tol.PROJECTION_ROUNDS or (attempt > 0 and has_settled) or must_stop(work):
            break
        else:
            prepare_projection(work, compliance)
            solve(work, 0.0, tol.LEAST_RATE_ERROR * scale, False)
            move(work, time_of_impact(work, PSEUDO_TIME))
            compliance, last = compliance / 2, math.inf if is_moving and attempt == 0 else squares
    set_masses(work, False)


@helper
def prepare_projection(work: Workspace, relative_compliance: float) -> None:
    for row in work.rows[: work.island.rows]:
        row.impulse, row.bias, row.mu = 0.0, row.gap / PSEUDO_TIME, 0.0
        row.compliance = relative_compliance * row.inv_effective_mass
        set_bounds(row, row.damping == 0 and row.kind != FRICTION)


@helper
def move(work: Workspace, share: float) -> None:
    """Go this share of the way, and stop there. A pin goes all the way."""
    for i, node in enumerate(work.nodes[: work.island.nodes]):
        pose, seconds = work.poses[i], (share if node.inv_mass > 0 else 1.0) * PSEUDO_TIME
        pose.x, pose.y, pose.angle = node.x, node.y, node.angle
        node.x, node.y = node.x + seconds * node.vx, node.y + seconds * node.vy
        node.angle += share * PSEUDO_TIME * node.spin
        node.vx = node.vy = node.spin = 0.0


@helper
def undo_move(work: Workspace) -> None:
    for i, node in enumerate(work.nodes[: work.island.nodes]):
        node.x, node.y, node.angle = work.poses[i].x, work.poses[i].y, work.poses[i].angle


@helper
def set_masses(work: Workspace, alike: bool) -> None:
    """Make all nodes discs of 1 kg, or a light string could lift no weight; or undo that."""
    for i, node in enumerate(work.nodes[: work.island.nodes]):
        if node.inv_mass > 0:
            equal = tol.HELD_INVERSE_MASS if i == work.island.held else 1.0
            node.inv_mass = equal if alike else 1 / node.mass
        if node.inv_inertia > 0:
            size = node.radius + node.extent
            node.inv_inertia = 2 / (size * size) if alike else 1 / node.inertia
    refresh_masses(work)


@helper
def violation(work: Workspace, row: Constraint) -> float:
    """How far a rigid row is out: a link's strain, tens of radians, or metres / scale."""
    if row.damping > 0 or row.kind == FRICTION:
        return 0.0
    out = max(-row.gap, 0.0) if row.one_sided else abs(row.gap)
    frequency = tol.RIGID_FREQUENCY
    out -= 2 * abs(row.force) * row.inv_effective_mass / (frequency * frequency)  # from its load
    if row.kind == LINK:
        return out / max(row.rest, tol.LEAST_STRAIN_LENGTH * work.island.scale)
    return out / (tol.ANGLE_SCALE if row.kind == ANGLE else work.island.scale)


@helper
def allowed_violation(work: Workspace, row: Constraint) -> float:
    """What the substeps themselves may leave."""
    if row.kind < FRICTION:
        return tol.NET_VIOLATION if is_approximate(work) else tol.JOINT_VIOLATION
    return tol.PILE_VIOLATION if is_approximate(work) else tol.CONTACT_VIOLATION


@helper
def survey_violations(work: Workspace) -> tuple[bool, float, float]:
    """Is any more than is allowed? The worst; and the sum of effective mass × gap²."""
    is_out, worst, squares = False, 0.0, 0.0
    for row in work.rows[: work.island.rows]:
        size = violation(work, row)
        if size > tol.NO_VIOLATION:
            is_out, worst = is_out or size > allowed_violation(work, row), max(worst, size)
            squares += row.gap * row.gap / row.inv_effective_mass
    return is_out, worst, squares
