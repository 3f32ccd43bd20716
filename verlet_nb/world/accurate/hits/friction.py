"""Friction in a hit.

A hit takes no time, but it has a course: the surfaces may slide, stick, and slide back, as the
normal impulse grows. So it is followed in small increments of impulse, which is Routh's method.
"""

from ....core.jit import helper
from ... import tolerances as tol
from ..constraints.contact import choose_friction
from ..constraints.rates import gap_rate
from ..energy import count_impulses
from ..linear.gauss_seidel import gauss_seidel
from ..linear.solve import rate_tolerance
from ..workspace import FRICTION, Workspace
from .local import (
    ask_for_rate,
    copy_rows,
    normal_powers,
    restore_local_velocities,
    scale_impulses,
    solve_local,
)  # fmt: skip


@helper
def replay_with_friction(work: Workspace, local: Workspace, first: int) -> None:
    """From the result with no friction: take each contact from its first rate to that one."""
    before, after = normal_powers(local)
    returned = min(1.0, after * after / (before * before)) if before < 0 else 0.0  # bounce²
    copy_rows(work, local, first, True)
    for row in local.rows[: local.island.rows]:
        row.target_rate = row.last_rate
    restore_local_velocities(local)
    for row in local.rows[: local.island.rows]:
        row.start_rate = row.last_rate
        if row.kind != FRICTION and row.one_sided and work.rows[row.original].smooth_impulse == 0:
            most = -row.winch_speed  # it is only kept from closing
            row.start_rate, row.target_rate = min(row.start_rate, most), min(row.target_rate, most)
    heat, work_done = work.energy.heat, work.energy.work
    if not replay_at_once(local):
        work.energy.heat, work.energy.work = heat, work_done
        restore_local_velocities(local)
        replay_in_increments(local, returned)


@helper
def replay_at_once(local: Workspace) -> bool:
    """One increment is enough unless sliding turns back. A small last one shows whether it does."""
    normal_work, gross, slip = 0.0, 0.0, tol.SLIP * local.island.scale
    for share in (1 - 1 / tol.LEAST_INCREMENTS, 1.0):
        solve_increment(local, share, False)
        before, after = normal_powers(local)
        normal_work, gross = normal_work + (before + after) / 2, gross + abs(before)
        for row in local.rows[: local.island.rows]:
            slid = row.kind == FRICTION and abs(row.start_rate) > slip
            if slid and row.impulse * row.start_rate > 0:  # its friction pushes onward
                is_stuck = abs(gap_rate(local, row, 0.0)) <= slip
                if share < 1 or not is_stuck:
                    return False
        count_impulses(local, 0.0, True)
    return normal_work <= tol.IMPACT_ROUND_OFF * gross


@helper
def replay_in_increments(local: Workspace, returned: float) -> None:
    """It ends early once the contacts have `returned` this share of the energy that they took.

    That is Stronge's rule. Without it, a bounce with friction could make energy.
    """
    stored = most_stored = 0.0
    count = max(tol.INCREMENT_WORK // max(local.island.rows, 4), tol.LEAST_INCREMENTS)
    for k in range(1, count + 1):
        solve_increment(local, k / count, k > 1)
        before, after = normal_powers(local)
        given, left = (before + after) / 2, stored - (1 - returned) * most_stored
        is_last = given > max(left, 0.0) and after > 0
        if is_last:
            scale_impulses(local, max(left, 0.0) / given)
        count_impulses(local, 0.0, True)
        if is_last:
            break
        stored -= given
        most_stored = max(most_stored, stored)


@helper
def solve_increment(local: Workspace, share: float, is_like_last: bool) -> None:
    """Go on to this share of the way from each row's start rate to its target.

    If this increment `is_like_last`, the solve begins from that one's impulses.
    """
    for row in local.rows[: local.island.rows]:
        last = row.impulse if is_like_last else 0.0
        if row.kind == FRICTION:
            ask_for_rate(row, 0.0)
            choose_friction(local, row)
        else:
            ask_for_rate(row, row.start_rate + share * (row.target_rate - row.start_rate))
        row.impulse, row.is_free = last, last > row.low
    solve_local(local, True)


@helper
def add_friction_afterwards(work: Workspace, local: Workspace, first: int) -> None:
    """Where there are too many contacts to follow, friction slows the sliding that is left."""
    count_impulses(local, 0.0, True)
    copy_rows(work, local, first, True)
    for row in local.rows[local.island.joint_rows : local.island.rows]:
        if row.kind == FRICTION:
            choose_friction(local, row)
        else:  # it has had this impulse, which bounds its friction
            row.impulse = row.smooth_impulse = work.rows[row.original].smooth_impulse
            row.low = row.impulse if row.one_sided else row.low
    gauss_seidel(local, 0.0, rate_tolerance(local), tol.FRICTION_SWEEPS)
    for row in local.rows[local.island.joint_rows : local.island.rows]:
        if row.kind != FRICTION:
            row.impulse -= row.smooth_impulse
    count_impulses(local, 0.0, True)


@helper
def solve_with_friction(work: Workspace, local: Workspace, first: int, bounce: float) -> None:
    """A moving pile gets only a few sweeps anyway, so one solve does for the blend and friction.

    This begins from the elastic result. Each contact is to part at least `bounce` times as fast.
    """
    copy_rows(work, local, first, True)
    for row in local.rows[local.island.joint_rows : local.island.rows]:
        row.bias = 0.0 if row.kind == FRICTION else -bounce * max(row.last_rate, 0.0)
    restore_local_velocities(local)
    for row in local.rows[local.island.joint_rows : local.island.rows]:
        if row.kind == FRICTION:
            choose_friction(local, row)
    gauss_seidel(local, 0.0, rate_tolerance(local), tol.PILE_SWEEPS)
    before = after = 0.0
    for row in local.rows[: local.island.rows]:
        before += row.impulse * (row.last_rate + row.winch_speed)
        after += row.impulse * (gap_rate(local, row, 0.0) + row.winch_speed)
    if before + after > 0 and after > before:  # a bounce with friction must not make energy
        scale_impulses(local, max(2 * before / (before - after), 0.0))
    count_impulses(local, 0.0, True)
