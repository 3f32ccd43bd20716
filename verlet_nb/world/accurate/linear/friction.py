"""Coulomb's law as bounds: a friction's impulse is at most μ times that of its contact."""

import math

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..constraints.contact import is_sliding
from ..constraints.rows import apply_impulse
from ..workspace import FRICTION, Constraint, Workspace


@inlined
def normal_impulse(work: Workspace, r: int) -> float:
    """Of the contact that friction r belongs to. A guide's may have either sign."""
    return abs(work.rows[r - work.rows[r].rows_back].impulse)


@helper
def begin_friction(work: Workspace, approximate: bool) -> None:
    """Before a solve. What slides begins at its bound, against the motion."""
    rows = work.rows
    for r in range(work.island.joint_rows, work.island.rows):
        row = rows[r]
        if row.kind == FRICTION:
            limit = row.mu * normal_impulse(work, r)
            row.low, row.high = -limit, limit
            # Sweeps leave all contacts sliding a little, and find the bound by themselves.
            if is_sliding(work, row) and not approximate:
                row.impulse = math.copysign(limit, -row.last_rate)
            row.is_free = abs(row.impulse) < limit * (1 - tol.AT_BOUND)
            if not row.is_free:
                row.impulse = math.copysign(limit, row.impulse)


@helper
def update_friction(work: Workspace, tolerance: float, rounds: int, worst_error: float) -> bool:
    """Between steps of Newton's method. Returns whether that calls for another step."""
    island, rows, has_slipped, slip = work.island, work.rows, False, tol.SLIP * work.island.scale
    bounds_move = rounds < tol.FRICTION_ROUNDS and update_idle_bounds(work, tolerance)
    for r in range(island.joint_rows, island.rows):
        row = rows[r]
        if row.kind != FRICTION:
            continue
        if bounds_move:
            limit = row.mu * normal_impulse(work, r)
            if rounds >= tol.UNDAMPED_FRICTION_ROUNDS:  # it could swing to and fro
                limit = (limit + row.high) / 2
            move_bounds(work, row, limit, tolerance)
        elif worst_error <= tolerance and row.mu > row.kinetic_mu and abs(row.error) > slip:
            row.mu, has_slipped = row.kinetic_mu, has_slipped or row.high > 0  # static did not hold
            move_bounds(work, row, row.mu * normal_impulse(work, r), tolerance)
    return bounds_move or has_slipped


@inlined
def update_idle_bounds(work: Workspace, tolerance: float) -> bool:
    """Update the bounds that hold no impulse back. Returns whether any other is out of date."""
    rows, largest, furthest = work.rows, 0.0, 0.0
    for r in range(work.island.joint_rows, work.island.rows):
        row = rows[r]
        if row.kind == FRICTION:
            limit = row.mu * normal_impulse(work, r)
            largest = max(largest, limit)
            if abs(row.impulse) > limit or (not row.is_free and abs(row.error) > tolerance):
                furthest = max(furthest, abs(limit - row.high))
            else:
                row.low, row.high = -limit, limit
    return furthest > tol.FRICTION_ERROR * largest


@helper
def move_bounds(work: Workspace, row: Constraint, limit: float, tolerance: float) -> None:
    impulse = min(max(row.impulse, -limit), limit)
    if not row.is_free and abs(row.error) > tolerance and (row.high > 0 or is_sliding(work, row)):
        impulse = math.copysign(limit, -row.error)  # it goes on sliding
    elif not (row.is_free and abs(row.impulse) >= row.high and limit > 0):  # unless just released
        row.is_free = abs(impulse) < limit
    apply_impulse(work, row, impulse - row.impulse)
    row.low, row.high, row.impulse = -limit, limit, impulse


@inlined
def friction_limit(wanted: float, normal: float, mu: float, kinetic_mu: float) -> float:
    """In a sweep: static friction if that is enough for the `wanted` impulse, and else kinetic."""
    return (mu if abs(wanted) <= mu * normal else kinetic_mu) * normal
