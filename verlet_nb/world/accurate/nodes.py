"""Nodes: an island's working copies of its points."""

import math

from ...core.jit import helper, inlined, is_interrupted
from .. import tolerances as tol
from .pins import place_on_path
from .workspace import GROUND, INTERRUPTED, Node, Point, Workspace


@helper
def new_node(work: Workspace, i: int) -> Node:
    """Give point i the next node, which cannot spin or collide yet."""
    island, point = work.island, work.points[i]
    node, point.node, island.nodes = work.nodes[island.nodes], island.nodes, island.nodes + 1
    node.point, node.radius, node.rigid = i, point.radius, GROUND
    node.is_carried = node.collides = False
    node.spin = node.saved_spin = node.angle = node.inertia = node.inv_inertia = node.torque = 0.0
    node.sideways_stiffness, node.extent, node.slowing = 0.0, 0.0, 1.0
    return node


@helper
def load_node(work: Workspace, i: int) -> Node:
    """Copy point i into the island."""
    island, frame, point, node = work.island, work.frame, work.points[i], new_node(work, i)
    node.x, node.y = work.positions[i, 0], work.positions[i, 1]
    node.vx, node.vy = work.velocities[i, 0], work.velocities[i, 1]
    node.mass, node.collides = 0.0 if point.pinned else point.felt_mass, point.collides
    if i == frame.held:
        island.held = point.node
    added_fx, added_fy, island.has_load = point.fx, point.fy, island.has_load or not point.is_plain
    if len(work.added_forces):
        added_fx, added_fy = added_fx + work.added_forces[i, 0], added_fy + work.added_forces[i, 1]
    if point.rigid >= 0:  # see constraints/rigid.py
        node.is_carried = not (point.is_joined or i == frame.held or added_fx or added_fy)
        node.mass = 0.0 if node.is_carried else node.mass / 2
    if point.inertia > 0:
        node.inertia = point.inertia / 2 if point.rigid >= 0 else point.inertia
        node.inv_inertia, node.torque = 1 / node.inertia, added_torque(work, point)
        island.has_spin = True
        node.spin, node.angle = math.radians(work.spins[i]), work.turns[i]
    node.inv_mass = 1 / node.mass if node.mass else 0.0
    node.fx, node.fy = node.mass * frame.wind, -node.mass * frame.gravity
    if node.inv_mass > 0:
        node.fx, node.fy = node.fx + added_fx, node.fy + added_fy
    node.steady_fx, node.steady_fy = node.fx, node.fy
    if point.pinned:
        load_pin(work, node)
    return node


@inlined
def added_torque(work: Workspace, point: Point) -> float:
    """On a ball or a rigid body, N·m."""
    work.island.has_load |= not point.is_plain
    if point.turning < 0 or len(work.added_forces) == 0:
        return point.torque
    return point.torque + work.added_forces[point.turning, 0] * work.progress[point.turning].arm


@helper
def load_pin(work: Workspace, node: Node) -> None:
    """Note whether it moves. A driven one begins on its path."""
    island, i = work.island, node.point
    path = work.points[i].path
    if path >= 0 and work.usage.path_steps:
        share = work.step.time / work.frame.dt
        node.x = place_on_path(work, 2 * path, share)
        node.y = place_on_path(work, 2 * path + 1, share)
    elif node.x != work.anchors[i, 0] or node.y != work.anchors[i, 1] or node.vx or node.vy:
        island.has_moving_pin = island.has_speed_jump = True
    island.has_moving_pin = island.has_moving_pin or path >= 0


@helper
def node_of(work: Workspace, i: int) -> int:
    """The node of point i. A pin is copied into each island that needs it."""
    node = work.points[i].node
    if node >= work.island.nodes or work.nodes[node].point != i:
        load_node(work, i)
    return work.points[i].node


@helper
def store_nodes(work: Workspace) -> None:
    """Copy them back, but for the pins."""
    x, v = work.positions, work.velocities
    for node in work.nodes[1 : work.island.nodes]:
        i = node.point
        if node.extent > 0:  # a rigid body is stored as its points; its centre shows its turning
            body = work.points[i]
            if work.points[body.center].inertia == 0:
                work.turns[body.center] = node.angle + body.whole_turns
                work.spins[body.center] = math.degrees(node.spin)
            continue
        if node.inv_mass > 0 or node.is_carried:
            note_travel(work, node)
            x[i, 0], x[i, 1] = node.x, node.y
            v[i, 0], v[i, 1] = node.vx * node.slowing, node.vy * node.slowing
        if node.inv_inertia > 0:
            work.turns[i] = node.angle
            if node.spin != math.radians(work.spins[i]):  # else round-off must not change it
                work.spins[i] = math.degrees(node.spin)


@inlined
def scale_of_room(work: Workspace) -> float:
    """For points that have no size. A tighter tolerance is always the truer one."""
    return min(1.0, work.frame.width / tol.USUAL_WIDTH)


@inlined
def usual_squared_speed(work: Workspace) -> float:
    """For parts of this size, under this gravity: what "slow" is measured against, m²/s²."""
    scale, pull = work.island.scale, abs(work.frame.gravity) + abs(work.frame.wind)
    return scale * (scale + pull * tol.USUAL_FALL)


@inlined
def note_travel(work: Workspace, node: Node) -> None:
    """How far a shape has come in this interval: its candidate pairs allow for only so much."""
    i = node.point
    if work.points[i].has_shape and not work.step.has_jumped:
        dx, dy = node.x - work.positions[i, 0], node.y - work.positions[i, 1]
        work.usage.travel = max(work.usage.travel, math.sqrt(dx * dx + dy * dy))


@inlined
def must_stop(work: Workspace) -> bool:
    """Every loop that may be long asks this, so that a frame needs no limit to be interrupted."""
    usage = work.usage
    usage.unpolled += work.island.nodes
    if usage.unpolled > tol.POLLING:
        usage.unpolled = 0
        usage.stop_reason = INTERRUPTED if is_interrupted() else usage.stop_reason
    return usage.stop_reason != 0


@helper
def save_velocities(work: Workspace) -> None:
    for node in work.nodes[: work.island.nodes]:
        node.saved_vx, node.saved_vy, node.saved_spin = node.vx, node.vy, node.spin


@helper
def restore_velocities(work: Workspace) -> None:
    for node in work.nodes[: work.island.nodes]:
        node.vx, node.vy, node.spin = node.saved_vx, node.saved_vy, node.saved_spin


@helper
def farthest_move(work: Workspace, h: float) -> float:
    """How far (m) anything goes in h seconds, at most."""
    fastest = 0.0
    for node in work.nodes[: work.island.nodes]:
        if not node.is_carried:
            speed = abs(node.vx) + abs(node.vy) + abs(node.spin) * node.extent
            fastest = speed if speed > fastest else fastest
    return fastest * h
