"""Find the hits that are due, and give each the *group* of rows that it can pass through."""

import math

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...geometry import find_root
from ..constraints.rates import curvature_term
from ..linear.method import is_approximate, is_pile
from ..workspace import FRICTION, Constraint, Workspace


@helper
def find_hits(work: Workspace) -> bool:
    """Mark the contacts that will hit. Returns whether any is due now. Call `note_rates` first."""
    due, work.step.expects_hit = False, False
    for row in work.rows[work.island.joint_rows : work.island.rows]:
        row.will_hit = is_fast(work, row, row.last_rate)
        if row.bounce == 1 and row.kind != FRICTION and row.force == 0 and not row.will_hit:
            # It may yet turn round within the substep, and then not even a slow touch may be lost.
            is_open = row.gap > tol.TOUCH * work.island.scale
            row.will_hit = is_open or row.last_rate > least_hit(work, row)
        if row.will_hit:
            due, work.step.expects_hit = due or is_due(work, row), True
    return due


@inlined
def is_fast(work: Workspace, row: Constraint, rate: float) -> bool:
    """Will a contact whose gap grows at this rate (m/s) arrive as a hit?

    A guide, or a contact that has stuck, must stop a motion either way.
    """
    closing = -rate if row.one_sided else abs(rate)
    if closing <= tol.LEAST_HIT * work.island.scale or row.kind == FRICTION:
        return False
    least = least_hit(work, row)
    if closing <= least:
        return False
    # On a curved surface it may only skim past: v² falls by 2 × acceleration × distance.
    skimming = 4 * max(curvature_term(work, row, 0.0), 0.0) * max(row.gap, 0.0)
    return closing * closing - skimming > least * least


@inlined
def least_hit(work: Workspace, row: Constraint) -> float:
    """The speed (m/s) under which a contact is only pressed on, as by its weight.

    A ball's bounces would go on for ever, ever shorter. They are left out when all that remain
    would end within a few substeps, or when they would be too low to open the contact.
    """
    a, b, scale = work.nodes[row.a], work.nodes[row.b], work.island.scale
    on_a = abs(a.inv_mass * (row.nx * a.fx + row.ny * a.fy))  # m/s²
    on_b = abs(b.inv_mass * (row.nx * b.fx + row.ny * b.fy))
    in_pile = a.inv_mass * (abs(a.fx) + abs(a.fy)) if is_pile(work) else 0.0  # it presses all ways
    pressing, dying = max(on_a, on_b, in_pile), min(1.0, 2 * (1 - row.bounce))
    ending = tol.PRESSING_SUBSTEPS * dying * pressing * work.step.longest
    error = (tol.STILL if is_approximate(work) else tol.LEAST_HIT) * scale
    error += (tol.ELASTIC_HIT_SHARE if row.bounce == 1 else tol.HIT_SHARE) * work.island.speed
    return error + max(ending, math.sqrt(2 * pressing * tol.TOUCH * scale))


@inlined
def is_due(work: Workspace, row: Constraint) -> bool:
    """Is this a hit that happens now?"""
    if not (row.will_hit and row.one_sided):
        return row.will_hit
    scale, window = work.island.scale, 0.0 if row.is_sticky else work.step.hit_window
    early = min(-row.last_rate * window, tol.EARLIEST_HIT * scale)
    return row.last_rate < 0 and row.gap <= tol.TOUCH * scale + early


@inlined
def is_closed(work: Workspace, row: Constraint) -> bool:
    """Is it a rigid joint that is taut, or a contact that touches?"""
    has_no_gap = not row.one_sided or row.gap <= tol.TOUCH * work.island.scale or row.force > 0
    return has_no_gap and row.damping == 0


@helper
def group_rows(work: Workspace) -> float:
    """Sort the closed rows and the due hits into groups that share moving nodes.

    One due hit of each group gets `first_in_group`. Friction goes with its contact, unlisted.
    Returns the least bounce of the hits. Contacts with another wait for their own turn, unless
    they bear a load.
    """
    rows, groups, bounce = work.rows[: work.island.rows], work.groups, 1.0
    for row in rows[work.island.joint_rows :]:
        bounce = min(bounce, row.bounce) if is_due(work, row) else bounce
    for block in work.blocks[: work.island.blocks]:
        groups[block.node].parent, groups[block.node].first_row = block.node, -1
    for row in rows:
        row.first_in_group = -1
        row.in_impact = row.kind != FRICTION and (is_closed(work, row) or is_due(work, row))
        if row.in_impact and row.bounce != bounce and row.one_sided and row.kind > FRICTION:
            row.in_impact = row.force > 0 and not row.will_hit
        if row.in_impact:
            root = root_of(work, row)
            for block in work.blocks[row.first_block : row.stop_block]:
                if block.moves:
                    groups[find_root(groups, block.node)].parent = root
    for r in range(len(rows) - 1, -1, -1):
        if rows[r].in_impact and root_of(work, rows[r]) >= 0:
            group = groups[root_of(work, rows[r])]
            rows[r].next_in_group, group.first_row = group.first_row, r
    for row in rows[work.island.joint_rows :]:
        if row.in_impact and is_due(work, row) and root_of(work, row) >= 0:
            group = groups[root_of(work, row)]
            row.first_in_group, group.first_row = group.first_row, -1
    return bounce


@helper
def root_of(work: Workspace, row: Constraint) -> int:
    """The node that stands for the group of its first moving node; or -1 if none moves."""
    for block in work.blocks[row.first_block : row.stop_block]:
        if block.moves:
            return find_root(work.groups, block.node)
    return -1
