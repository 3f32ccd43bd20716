"""The forces of links, contacts and the hand at this moment, for `forces` and `tensions`.

The solve finds velocities and impulses. So the real velocities are set aside, and each node gets
the velocity that its acceleration would give it from rest in PSEUDO_TIME. The rows' impulses over
that time are their forces.
"""

import math

from ...core.jit import helper, inlined
from .. import tolerances as tol
from ..reactions import (
    BENDING,
    HAND,
    HINGED,
    INERTIA,
    INTERNAL,
    NAME,
    NORMAL,
    ON_BODY,
    POINT,
    PULL,
    RUBBING,
    SOURCE,
    X,
    Y,
)
from .constraints.contact import choose_friction, is_sliding
from .constraints.link import bound_damper
from .constraints.rates import curvature_term, note_rates
from .constraints.rigid import internal_force
from .constraints.rows import set_bounds
from .hits.jerks import stop_stretching
from .linear.solve import PSEUDO_TIME, solve
from .nodes import save_velocities
from .workspace import (
    ANGLE,
    DAMPER,
    FRICTION,
    GROUND,
    HINGE,
    LINK,
    MORE_REACTIONS,
    STRING,
    STUCK,
    WELD,
    WIRE,
    Block,
    Constraint,
    Node,
    Workspace,
)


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
    if len(work.reactions):
        list_reactions(work)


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
        row.impulse = force * PSEUDO_TIME
        if row.kind == DAMPER:
            bound_damper(work, row, PSEUDO_TIME)
        row.low = row.high = row.impulse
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
        driven = node.inv_inertia * node.torque * PSEUDO_TIME
        node.spin = node.spin * (-frame.linear_drag * PSEUDO_TIME) + driven
        largest = max(
            largest, abs(node.vx) + abs(node.vy), abs(driven) * (node.radius + node.extent)
        )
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
def list_reactions(work: Workspace) -> None:
    """All but those of links and springs, which follow from their tensions."""
    island, normal = work.island, work.rows[0]
    for row in work.rows[: island.rows]:
        normal = normal if row.kind in (FRICTION, STUCK) else row
        if row.kind == STRING:
            list_pulls(work, row)
        elif row.kind not in (LINK, DAMPER):
            for block in work.blocks[row.first_block : row.stop_block]:
                list_block(work, row, block, normal)
    for node in work.nodes[1 : island.nodes]:
        if node.rigid != GROUND:
            fx, fy = internal_force(work, node, PSEUDO_TIME)
            note(work, node, INTERNAL, 0, (0.0, 0.0, fx, fy, 0.0, 0.0, 0.0))
        elif node.slowing > 1:  # a taut rope bears what the added inertia does
            added = (node.mass - work.points[node.point].mass) / PSEUDO_TIME
            pull = 0.0, 0.0, -added * node.vx, -added * node.vy, 0.0, 0.0, 0.0
            note(work, node, INERTIA, 0, pull)
    if island.held >= 0:
        pull = 0.0, 0.0, island.hand_fx, island.hand_fy, 0.0, 0.0, 0.0
        note(work, work.nodes[island.held], HAND, 0, pull)


@helper
def list_pulls(work: Workspace, span: Constraint) -> None:
    """Each leg pulls at both its ends, where it leaves their rims."""
    k = span.waypoint
    while True:
        here = work.waypoints[k]
        there, ux, uy = work.waypoints[here.next], here.leg_x, here.leg_y
        for end, force in ((here, span.force), (there, -span.force)):
            pull = end.radius * uy, -end.radius * ux, force * ux, force * uy, 0.0, 0.0, 0.0
            if end.node != GROUND:
                note(work, work.nodes[end.node], PULL, k, pull)
        if there.ends_span:
            return
        k = here.next


@helper
def list_block(work: Workspace, row: Constraint, block: Block, normal: Constraint) -> None:
    """`normal` is the first row of the contact, if it is part of one."""
    node, gx, gy, rx, ry = work.nodes[block.node], block.gx, block.gy, block.rx, block.ry
    name, source, nx, ny = NORMAL if row.kind == normal.kind else RUBBING, 0, 0.0, 0.0
    if row.kind in (HINGE, ANGLE, WELD):
        name, source = INTERNAL if row.kind == WELD else HINGED, row.joint
        name = BENDING if row.kind == ANGLE else name
    else:
        other = work.nodes[normal.b if block.node == normal.a else normal.a]
        source = normal.scenery if normal.scenery else work.points[other.point].center
        nx, ny = normal.nx, normal.ny
    across, lever = nx * gy - ny * gx, block.g_angle - (rx * gy - ry * gx)
    if name == RUBBING and across != 0:  # along the normal, as far as gives it its lever arm
        rx, ry, lever = rx + nx * lever / across, ry + ny * lever / across, 0.0
    elif name == NORMAL and node.inertia > 0 and source != WIRE:  # on a ball's rim
        rx, ry = rx - node.radius * gx, ry - node.radius * gy
    if row.kind != WELD or node.extent == 0:
        force = rx, ry, row.force * gx, row.force * gy, row.force * lever, nx, ny
        note(work, node, name, source, force)


@helper
def note(work: Workspace, node: Node, name: int, source: int, force: tuple[float, ...]) -> None:
    """`force` has the columns from X on, but its place is measured from the node."""
    usage, listed = work.usage, work.reactions
    if usage.reactions == len(listed):
        usage.stop_reason = usage.stop_reason if usage.stop_reason else MORE_REACTIONS
    elif force[2] != 0 or force[3] != 0 or force[4] != 0:
        k, usage.reactions = usage.reactions, usage.reactions + 1
        listed[k, POINT] = float(work.points[node.point].center if node.extent else node.point)
        listed[k, ON_BODY], listed[k, NAME] = 1.0 if node.extent else 0.0, float(name)
        for column in range(len(force)):
            listed[k, X + column] = force[column]
        listed[k, SOURCE], listed[k, X], listed[k, Y] = (
            float(source),
            node.x + force[0],
            node.y + force[1],
        )
