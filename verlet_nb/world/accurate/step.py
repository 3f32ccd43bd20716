"""The method: velocity Verlet with constraints, known as RATTLE, for one island.

With h for the substep, a(x) for the acceleration from the forces, M for the masses, C(x) for the
gaps of the constraints and J for their gradients:

    kick    u  = v + a(x)·h/2 + M⁻¹·J(x)ᵀ·λ       with impulses λ such that C(x + u·h) = 0
    drift   x′ = x + u·h
    kick    v′ = u + a(x′)·h/2 + M⁻¹·J(x′)ᵀ·μ     with impulses μ such that J(x′)·v′ = 0

A contact is one-sided: C ≥ 0 and λ ≥ 0. The first kick keeps it from closing further than its gap,
but does not undo an overlap, and the second holds only the contacts that bear a force.

A substep ends early, at or just before a touch. If that touch is fast, it is a hit, which a later
substep resolves before its kick.

Throughout, a function's `h` is how long the nodes will move for. So h = 0 asks about this instant.
"""

import math

from ...core.jit import helper, inlined
from .collision.narrow_phase import update_contacts
from .constraints.joints import measure_joints
from .constraints.prepare import prepare_rows
from .constraints.rates import note_rates
from .energy import count_drag, count_hand_and_springs, count_impulses
from .forces import kick, update_forces
from .hits.detection import find_hits
from .hits.impact import resolve_hits
from .linear.method import is_pile
from .linear.solve import rate_tolerance, solve
from .nodes import must_stop, restore_velocities
from .shortcuts import can_measure_in_sweep, can_merge_kicks, is_at_rest, is_in_open_space
from .stepsize import propose_substep, review_substep, substeps_in
from .workspace import Workspace


@helper
def move_island(work: Workspace, local: Workspace, stop: float) -> None:
    """Take substeps until `stop` seconds into the frame, or until none is short enough."""
    step, was_at_rest = work.step, False
    while step.time < stop and not must_stop(work):
        if work.island.rows > work.island.joint_rows:
            play_hits(work, local)
        h = first_half_kick(work, stop - step.time)
        if h == 0:
            return
        drift(work, h)
        was_at_rest = advance_clock(work, h, stop, was_at_rest)
        if not is_in_open_space(work):
            update_contacts(work, h)
        update_forces(work)
        count_hand_and_springs(work, h / 2)
        if can_merge_kicks(work, stop):
            defer_second_half_kick(work, h)
        else:
            second_half_kick(work, h)


@inlined
def play_hits(work: Workspace, local: Workspace) -> None:
    """Those that are due now. They need the true velocities, so no kick may stay deferred."""
    note_rates(work, work.island.joint_rows)
    is_due = find_hits(work)
    if is_due and work.step.deferred_kick > 0:
        second_half_kick(work, 2 * work.step.deferred_kick)  # which notes the rates
        is_due = find_hits(work)
    if is_due:
        resolve_hits(work, local)


@helper
def first_half_kick(work: Workspace, time_left: float) -> float:
    """Find the velocities with which every constraint will hold after the drift.

    Only they can show whether the substep is too long, so it is done again, shorter, until it is
    not. Returns its length (s), or 0 if no substep is short enough.
    """
    deferred, h = work.step.deferred_kick, propose_substep(work, time_left)
    while h > 0:
        kick(work, deferred, h / 2, h)
        prepare_rows(work, deferred + h / 2, h, True)
        solved = work.island.rows == 0 or solve(work, h, rate_tolerance(work), False)
        allowed = review_substep(work, h, time_left, solved)
        if allowed >= h:
            if not work.method.measures_in_sweep:
                keep_forces(work, deferred + h / 2, h)
            break
        restore_velocities(work)
        h = allowed
    return h


@inlined
def drift(work: Workspace, h: float) -> None:
    """Move all nodes at their velocities for h seconds."""
    island, twice_kinetic, fastest_squared = work.island, 0.0, 0.0
    count_hand_and_springs(work, h / 2)
    for node in work.nodes[: island.nodes]:
        node.x, node.y = node.x + node.vx * h, node.y + node.vy * h
        square = node.vx * node.vx + node.vy * node.vy
        twice_kinetic += node.mass * square
        fastest_squared = square if square > fastest_squared else fastest_squared
    if island.has_spin:
        for node in work.nodes[: island.nodes]:
            node.angle += node.spin * h
            twice_kinetic += node.inertia * node.spin * node.spin
    if not island.only_rigid_links:
        for row in work.rows[: island.joint_rows]:
            row.rest += row.winch_speed * h
    count_drag(work, h, twice_kinetic)
    island.speed = math.sqrt(twice_kinetic / island.mass)
    island.wall_clearance -= math.sqrt(fastest_squared) * h


@inlined
def advance_clock(work: Workspace, h: float, stop: float, was_at_rest: bool) -> bool:
    """Returns whether the island is at rest. After two such substeps it sleeps until `stop`."""
    step, at_rest = work.step, is_at_rest(work)
    step.time = step.time + h if h < stop - step.time else stop
    if at_rest and was_at_rest:
        step.taken += substeps_in(stop - step.time, step.longest)
        step.time = stop
    return at_rest


@helper
def second_half_kick(work: Workspace, h: float) -> None:
    """Find the velocities at the substep's end, which stretch no link and no loaded contact.

    The gradients do not change in this solve, so a shorter substep could not help if it failed.
    """
    work.step.deferred_kick = 0.0
    measure_joints(work)
    kick(work, h / 2, 0.0, 0.0)
    if work.island.rows:
        prepare_rows(work, h / 2, h, False)
        solve(work, 0.0, rate_tolerance(work), False)
        keep_forces(work, h / 2, 0.0)


@inlined
def defer_second_half_kick(work: Workspace, h: float) -> None:
    """Leave it to the next substep's first half kick, which then gives both with one solve."""
    work.step.deferred_kick = h / 2
    work.method.measures_in_sweep = can_measure_in_sweep(work)
    if not work.method.measures_in_sweep:
        measure_joints(work)


@inlined
def keep_forces(work: Workspace, duration: float, h: float) -> None:
    """Count the work of impulses that took `duration` seconds. The next solve begins from them."""
    island, per_second = work.island, 1 / duration
    if not island.only_rigid_links or island.rows > island.joint_rows:
        count_impulses(work, h, False)
    # In a very short substep, stopping a slow contact looks like a huge force. A few sweeps could
    # not take that back in the next, so a pile believes such a substep only in proportion.
    belief = min(1.0, 2 * duration / work.step.size) if is_pile(work) else 1.0
    for row in work.rows[: island.rows]:
        force = row.impulse * per_second
        row.force = row.force + belief * (force - row.force) if belief < 1 and force else force
        if row.cached >= 0:
            work.cache[row.cached].force, work.cache[row.cached].rate = row.force, row.last_rate
