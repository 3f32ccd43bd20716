"""Work that the solver may leave out, because it would change little or nothing.

Each short cut is one predicate here, and has a switch in `Shortcuts`. The method is whole without
them: tests/world/test_shortcuts.py switches them off, and compares the results.
"""

from ...core.jit import helper, inlined
from .. import tolerances as tol
from .linear.method import is_pile
from .nodes import farthest_move
from .workspace import Assembly, Workspace


@inlined
def can_fly(work: Workspace, interval: float) -> bool:
    """Free flight: may the lone points that will touch nothing cross this interval in one move?

    Verlet's method is exact for a steady force. Drag is not steady.
    """
    has_drag = work.frame.linear_drag != 0 or work.frame.drag != 0
    return work.shortcuts.free_flight and interval > 0 and not has_drag


@inlined
def can_batch(work: Workspace, assembly: Assembly) -> bool:
    """Batching: may this lone point share an island with others? Each island has its cost."""
    is_lone = assembly.first_pair < 0 and assembly.first_joint == assembly.stop_joint
    return work.shortcuts.batching and is_lone and assembly.needs_substeps


@helper
def can_play_billiards(work: Workspace) -> bool:
    """Billiards: is it only free discs, all with one steady acceleration?"""
    island, frame = work.island, work.frame
    if frame.linear_drag or frame.drag or len(work.added_forces) or island.held >= 0:
        return False
    if island.has_load or island.first_guide >= 0:
        return False
    if island.rows or island.springs or island.first_string >= 0 or island.has_rigid_body:
        return False
    for node in work.nodes[1 : island.nodes]:
        if node.inv_mass == 0:
            return False
    return work.shortcuts.billiards


@inlined
def is_at_rest(work: Workspace) -> bool:
    """Sleeping: does it lie still on something, with nothing to disturb it in this interval?"""
    island = work.island
    if island.rows == island.joint_rows or not work.shortcuts.sleeping:
        return False
    if island.has_moving_pin or island.has_speed_jump or island.held >= 0:
        return False
    limit = (tol.PILE_REST_SPEED if is_pile(work) else tol.REST_SPEED) * island.scale
    return island.speed < limit and farthest_move(work, 1.0) < limit


@inlined
def is_far_from_walls(work: Workspace) -> bool:
    """Wall clearance: was it so far from them at the last look that it cannot be there yet?"""
    is_far = work.shortcuts.wall_clearance and work.island.wall_clearance > 0
    return is_far or not work.frame.walls


@inlined
def is_in_open_space(work: Workspace) -> bool:
    """Open space: has it only permanent rows and nothing to touch, so that it need not look?"""
    island = work.island
    if len(work.pieces) or island.first_pair >= 0 or island.rows != island.permanent_rows:
        return False
    has_geometry = max(island.first_string, island.first_guide) >= 0 or island.has_rigid_body
    return work.shortcuts.open_space and not has_geometry and is_far_from_walls(work)


@inlined
def can_reuse_contacts(work: Workspace, h: float) -> bool:
    """Contact reuse: is it a pile that will hardly have moved, after h more seconds?"""
    island = work.island
    if not (work.shortcuts.contact_reuse and island.joint_rows == 0 and is_pile(work)):
        return False
    return island.travel + farthest_move(work, h) < tol.CONTACT_REUSE * island.scale


@inlined
def has_bare_links(work: Workspace) -> bool:
    """Are its rows, if it has any, all those of rigid links? Three short cuts need that."""
    return work.island.only_rigid_links and work.island.rows == work.island.joint_rows


@inlined
def can_reuse_step_size(work: Workspace) -> bool:
    """Step size reuse: did a recent check find the longest substep more than safe?"""
    return work.shortcuts.step_size_reuse and work.step.unchecked > 0 and has_bare_links(work)


@inlined
def can_merge_kicks(work: Workspace, stop: float) -> bool:
    """Merged kicks: can one solve serve for this second half kick and the next first one?

    Both have the same gradients, and no velocity is needed between them, except at the `stop`, or
    for a hit: see `play_hits`.
    """
    if not (work.shortcuts.merged_kicks and work.step.time < stop):
        return False
    is_lossy_pile = work.island.joint_rows == 0 and is_pile(work) and not work.island.is_elastic
    return has_bare_links(work) or is_lossy_pile


@inlined
def can_measure_in_sweep(work: Workspace) -> bool:
    """Measuring in the sweep: may the next sweep over a net measure and prepare its own links?

    There that costs almost nothing, since each link waits for the last one's division anyway.
    """
    return work.shortcuts.measuring_in_sweep and work.method.is_iterative and has_bare_links(work)


@inlined
def can_steady_taut_ropes(work: Workspace) -> bool:
    """Taut ropes: are all pins and winches still, so that taut.py may slow their vibration?"""
    island = work.island
    return work.shortcuts.taut_ropes and not (island.has_moving_pin or island.has_speed_jump)


@helper
def can_sweep_once(work: Workspace) -> bool:
    """Single sweep: is it a net so soft that its links hardly feel each other in a substep?"""
    island = work.island
    if island.joint_rows <= tol.SOFT_NET_ROWS or island.first_pair >= 0 or island.first_string >= 0:
        return False
    for row in work.rows[: island.joint_rows]:
        coupling = row.damping * row.inv_effective_mass * work.step.longest
        if not (row.is_central and 0 < coupling < tol.SOFT_NET_COUPLING):
            return False
    return work.shortcuts.single_sweep
