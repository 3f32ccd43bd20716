"""The forces of links, contacts and the hand at this moment, for `forces` and `tensions`.

The solve finds velocities and impulses. So the real velocities are set aside, and each node gets
the velocity that its acceleration would give it from rest in PSEUDO_TIME. The rows' impulses over
that time are their forces.
"""

import math

from ...core.jit import helper, inlined
from .. import tolerances as tol
from .constraints.contact import choose_friction, is_sliding
from .constraints.rates import curvature_term, note_rates
from .constraints.rigid import add_internal_force, share_among_corners
from .constraints.rows import set_bounds
from .hits.jerks import stop_stretching
from .linear.solve import PSEUDO_TIME, solve
from .nodes import save_velocities
from .workspace import (
    ANGLE,
    BENDING_FORCE,
    DAMPER,
    FRICTION,
    FRICTION_FORCE,
    GROUND,
    HAND_FORCE,
    HINGE,
    INTERNAL_FORCE,
    LINK,
    NORMAL_FORCE,
    STRING,
    TENSION,
    WELD,
    Constraint,
    Workspace,
)  # fmt: skip


@helper
def find_reactions(work: Workspace) -> None:
    note_rates(work, 0)
    stop_stretching(work)  # the user may have set any velocities
    note_rates(work, 0)
    least = tol.LEAST_ACCELERATION * work.island.scale * PSEUDO_TIME
    largest = max(prepare_forces(work), accelerate_freely(work), least)
    share = tol.NET_FORCE_ERROR if work.method.is_iterative else tol.FORCE_ERROR
    solve(work, 0.0, share * largest, True)
    for row in work.rows[: work.island.rows]:
        row.force = row.impulse / PSEUDO_TIME
    write_tensions(work)
    if len(work.named_forces):
        write_named_forces(work)


@helper
def prepare_forces(work: Workspace) -> float:
    """Ask that no closed gap accelerate. Returns the largest bias of a row that bears a force."""
    largest = 0.0
    for row in work.rows[: work.island.rows]:
        prepare_force(work, row)
        if row.is_free and row.kind != FRICTION:
            largest = max(largest, abs(row.bias))
    return largest


@inlined
def prepare_force(work: Workspace, row: Constraint) -> None:
    row.impulse, row.bias = row.force * PSEUDO_TIME, 0.0
    row.compliance = tol.LEAST_COMPLIANCE * row.inv_effective_mass
    scale = work.island.scale
    if row.damping == 0 and abs(row.last_rate) < (tol.STILL if row.force else tol.SLIP) * scale:
        row.last_rate = 0.0
    if row.damping > 0:  # its force is known
        force = -row.spring_constant * row.gap - row.damping * row.last_rate
        force = max(force, 0.0) if row.one_sided else force
        row.impulse = row.low = row.high = force * PSEUDO_TIME
        row.is_free = False
        return
    row.bias = 2 * curvature_term(work, row, 0.0) * PSEUDO_TIME
    if row.kind == FRICTION:
        choose_friction(work, row)
        if is_sliding(work, row):  # so that it stays at its bound
            row.bias = row.last_rate * tol.OVERWHELMING
    else:
        is_on_winch = row.kind in (LINK, STRING) and row.force > 0
        is_parting = row.last_rate > 0 and not is_on_winch
        is_closed = row.gap <= (tol.LOADED_GAP if row.force > 0 else tol.RESTING_GAP) * scale
        set_bounds(row, (is_closed and not is_parting) or not row.one_sided)
    # Where contacts could share a load in many ways, they keep their way. And a taut rope would
    # give way under its huge tension, if the compliance acted on all of that.
    if row.kind >= FRICTION or work.island.has_taut_rope:
        row.bias -= row.compliance * row.impulse


@helper
def accelerate_freely(work: Workspace) -> float:
    """Set the velocities aside, for those that the forces alone would give. Returns the largest."""
    frame, largest = work.frame, 0.0
    save_velocities(work)
    for node in work.nodes[1 : work.island.nodes]:
        ax, ay, path = 0.0, 0.0, work.points[node.point].path
        if node.inv_mass > 0:
            air = frame.linear_drag + frame.drag * math.sqrt(node.vx * node.vx + node.vy * node.vy)
            ax = node.inv_mass * node.fx - air * node.vx
            ay = node.inv_mass * node.fy - air * node.vy
        elif path >= 0:  # see `pins.look_along_paths`
            ax, ay = work.paths[1, 2 * path], work.paths[1, 2 * path + 1]
        node.vx, node.vy = ax * PSEUDO_TIME, ay * PSEUDO_TIME
        node.spin *= -frame.linear_drag * PSEUDO_TIME
        largest = max(largest, abs(node.vx) + abs(node.vy))
    return largest


@helper
def write_tensions(work: Workspace) -> None:
    tensions = work.tensions
    for spring in work.springs[: work.island.springs]:
        tensions[work.joints[spring.joint].link] = spring.force
    for row in work.rows[: work.island.joint_rows]:
        if row.kind == STRING:  # it has that of its tautest span
            link = work.waypoints[row.waypoint].link
            tensions[link] = max(tensions[link], row.force + work.jerks[link])
        elif row.kind in (LINK, DAMPER, HINGE):
            link = work.joints[row.joint].link
            more = work.jerks[link] if row.kind == LINK else tensions[link]  # a damper's spring
            if row.kind == HINGE:  # the size of its force: the row for y adds to that for x
                more = math.sqrt(row.force * row.force + row.ny * more * more) - row.force
            tensions[link] = row.force + more


@helper
def write_named_forces(work: Workspace) -> None:
    """All but those of links and springs, which follow from their tensions."""
    island, named = work.island, work.named_forces
    for row in work.rows[: island.rows]:
        if row.kind in (LINK, DAMPER):
            continue
        column = column_for(row.kind)
        for block in work.blocks[row.first_block : row.stop_block]:
            node, fx, fy = work.nodes[block.node], row.force * block.gx, row.force * block.gy
            if node.extent == 0:
                named[node.point, column] += fx
                named[node.point, column + 1] += fy
            elif row.kind != WELD:
                share_among_corners(work, node, (block.rx, block.ry), (fx, fy), column)
    for node in work.nodes[1 : island.nodes]:
        if node.rigid != GROUND:
            add_internal_force(work, node, PSEUDO_TIME)
        elif node.slowing > 1:  # a taut rope bears what the added inertia does
            added = (node.mass - work.points[node.point].mass) / PSEUDO_TIME
            named[node.point, TENSION] -= added * node.vx
            named[node.point, TENSION + 1] -= added * node.vy
    if island.held >= 0:
        point = work.nodes[island.held].point
        named[point, HAND_FORCE], named[point, HAND_FORCE + 1] = island.hand_fx, island.hand_fy


@inlined
def column_for(kind: int) -> int:
    if kind in (HINGE, STRING):
        return TENSION
    if kind == WELD:
        return INTERNAL_FORCE
    if kind == ANGLE:
        return BENDING_FORCE
    return FRICTION_FORCE if kind == FRICTION else NORMAL_FORCE
