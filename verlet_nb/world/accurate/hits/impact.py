"""The law of a hit.

An *inelastic solve* finds the nearest velocities, by kinetic energy, that stretch no link and close
none of some contacts. One for all that touches gives the result of a hit with no bounce. Mirroring
the velocities in such solves gives the elastic result. `bounce` blends the two. For one contact,
that takes (1 - bounce²) of the energy of the closing motion.
"""

import math

from ....core.jit import helper
from ... import tolerances as tol
from ..constraints.rates import gap_rate, note_rates
from ..constraints.rows import apply_impulse
from ..energy import count_impulses
from ..linear.method import is_approximate, is_pile
from ..nodes import must_stop, note_travel
from ..workspace import GROUND, PEG, Workspace
from .detection import find_hits, group_rows, is_due, is_fast
from .friction import add_friction_afterwards, replay_with_friction, solve_with_friction
from .local import (
    copy_rows,
    normal_powers,
    restore_local_velocities,
    rubs_in_impact,
    scale_impulses,
    solve_local,
)  # fmt: skip


@helper
def resolve_hits(work: Workspace, local: Workspace) -> None:
    """Resolve the hits that are due now, and any that those make due. Call `find_hits` first."""
    island, bounce, energy_left, is_due_now = work.island, -1.0, 1.0, True
    for _ in range(tol.MOST_PILE_IMPACTS if is_pile(work) else tol.MOST_IMPACTS_AT_ONCE):
        if not is_due_now or work.step.stalling >= tol.MOST_STALLING:
            return
        last, bounce = bounce, group_rows(work)
        for row in work.rows[island.joint_rows : island.rows]:
            if row.first_in_group >= 0:
                resolve_impact(work, local, row.first_in_group, bounce)
        note_rates(work, 0)
        is_due_now, island.wall_clearance = find_hits(work), 0.0
        energy_left = (energy_left if bounce == last else 1.0) * (bounce * bounce)
        chatters = bounce < 1 and work.step.stalling > tol.CHATTER * island.rows
        if chatters or (is_pile(work) and energy_left < tol.COLLAPSED):
            # Inelastic collapse: these hits would never end, and their limit is not to part.
            is_due_now = False
            for row in work.rows[island.joint_rows : island.rows]:
                row.will_hit = row.will_hit and not (is_due(work, row) and row.bounce == bounce)
                is_due_now |= is_due(work, row)
    # Any that is still due ends the next substep at once.


@helper
def resolve_impact(work: Workspace, local: Workspace, first: int, bounce: float) -> None:
    """All the hits of the group that begins at this row."""
    contacts, most = begin_impact(work, first, bounce)
    is_caught = False
    if bounce == 0:
        work.totals.hits += choose_approaching(work, first)
    elif not reflect_all(work, local, first, most):
        # It would ring on. With any loss at all, that ends as if nothing had bounced.
        work.step.has_given_way |= bounce == 1
        is_caught, bounce = True, 0.0
    choose_all(work, first)
    island, is_large = work.island, contacts > tol.ROUTH_CONTACTS
    is_moving_pile = island.joint_rows == 0 and is_approximate(work)
    if is_large and is_moving_pile and bounce < 1 and island.has_friction:
        solve_with_friction(work, local, first, bounce)
    else:
        blend_results(work, local, first, bounce)
        if not has_friction(work, local):
            count_impulses(local, 0.0, True)
        elif is_large:
            add_friction_afterwards(work, local, first)
        else:
            replay_with_friction(work, local, first)
    is_pushed = island.has_moving_pin or island.has_speed_jump
    if is_caught and is_pushed and not is_pile(local) and choose_approaching(work, first):
        work.step.stalling = tol.MOST_STALLING  # a moving pin crushes it
    for block in local.blocks[: local.island.blocks]:
        note_travel(work, work.nodes[block.node])


@helper
def begin_impact(work: Workspace, first: int, bounce: float) -> tuple[int, int]:
    """Save the group's velocities. Returns its contacts, and the most reflections that it may need.

    A blow needs one for each row that it crosses, and π·√(mass ratio) for a light body that is
    caught. One that is still going after several times as many cannot get out of the group.
    """
    r, rows, contacts, lightest, heaviest = first, 0, 0, 0.0, math.inf
    while r >= 0:
        row = work.rows[r]
        for k in range(row.first_block, row.stop_block):
            node = work.nodes[work.blocks[k].node]
            node.saved_vx, node.saved_vy, node.saved_spin = node.vx, node.vy, node.spin
            if node.inv_mass > 0:
                lightest, heaviest = max(lightest, node.inv_mass), min(heaviest, node.inv_mass)
        row.elastic_impulse, rows, contacts = (
            0.0,
            rows + 1,
            contacts + (r >= work.island.joint_rows),
        )
        r = row.next_in_group
    crossings = tol.ELASTIC_CROSSINGS if bounce == 1 else tol.CROSSINGS
    needed = rows + int(math.pi * math.sqrt(lightest / heaviest))
    return contacts, crossings * needed + tol.SPARE_REFLECTION_WORK // rows


@helper
def blend_results(work: Workspace, local: Workspace, first: int, bounce: float) -> None:
    """Go from the elastic result to its blend with the inelastic one."""
    copy_rows(work, local, first, False)
    restore_local_velocities(local)
    if bounce < 1:
        solve_local(local, not (is_pile(local) and is_approximate(work)))
    for row in local.rows[: local.island.rows]:
        blend = (1 - bounce) * row.impulse + bounce * work.rows[row.original].elastic_impulse
        apply_impulse(local, row, blend - row.impulse)
        row.impulse = work.rows[row.original].smooth_impulse = blend


@helper
def reflect_all(work: Workspace, local: Workspace, first: int, most: int) -> bool:
    """The elastic result, by "generalized reflections". Returns False if `most` are too few.

    Stop the contacts that approach, and give those impulses again: that mirrors the velocities,
    and keeps the kinetic energy. Repeat until none approaches. So a blow runs along a cradle.
    """
    for _ in range(most):
        hits = choose_approaching(work, first)
        if hits == 0 or must_stop(work):
            return True
        work.totals.hits += hits
        copy_rows(work, local, first, False)
        solve_local(local, True)
        before, after = normal_powers(local)
        if not after > before:  # nothing can give way
            break
        scale_impulses(local, 2 * before / (before - after))  # 2, if the solve was exact
        for row in local.rows[: local.island.rows]:
            work.rows[row.original].elastic_impulse += row.impulse
    return False


@helper
def choose_approaching(work: Workspace, first: int) -> int:
    """The joints, the contacts that hit, and what is stuck or rests on something fixed.

    Returns the hits. Two corners of a box that land together are one hit.
    """
    r, hits, last_a, last_b = first, 0, -1, -1
    while r >= 0:
        row = work.rows[r]
        if r >= work.island.joint_rows:
            is_hit = is_fast(work, row, gap_rate(work, row, 0.0))
            is_hit &= row.one_sided or (row.will_hit and row.force == 0)  # as it sticks
            is_fixed = row.a == GROUND or row.b == GROUND or row.kind == PEG
            row.in_impact = is_hit or (is_fixed and row.force > 0) or not row.one_sided
            if is_hit and (row.a != last_a or row.b != last_b):
                hits, last_a, last_b = hits + 1, row.a, row.b
        r = row.next_in_group
    return hits


@helper
def choose_all(work: Workspace, first: int) -> None:
    r = first
    while r >= 0:
        work.rows[r].in_impact, r = True, work.rows[r].next_in_group


@helper
def has_friction(work: Workspace, local: Workspace) -> bool:
    """Does any contact that is pressed in this hit slide, before it or after it?"""
    for row in local.rows[local.island.joint_rows : local.island.rows]:
        if row.impulse != 0 and rubs_in_impact(work, row.original):
            friction = work.rows[row.original + 1]
            sliding = max(abs(friction.last_rate), abs(gap_rate(work, friction, 0.0)))
            if sliding > tol.RATE_ERROR * abs(row.impulse) * row.inv_effective_mass:  # or round-off
                return True
    return False
