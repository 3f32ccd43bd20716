"""Rigid bodies. A rod or a box is a few points in the Structure, and one spinning node here.

That node holds the mass of the points, and *carries* them along. A point that has a force or a
joint of its own keeps half its mass instead, and is *welded* to the body by two rows.

A ball that has attached points gets such a node too. The ball's own node is welded to it, and
keeps half its inertia as well, so a third row makes the two turn alike.
"""

import math

import numpy as np

from ....core.checks import Array
from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...kinds.attachments import centers_of_bodies
from ...kinds.rigids import points_of
from ...parts import Parts
from ...tables import table
from ..nodes import added_torque, new_node, node_of
from ..workspace import WELD, Constraint, Joint, Node, Workspace
from .rows import new_cached_joint_row


def plan_rigid_bodies(s: Parts, points: Array, masses: Array) -> None:
    """Fill in the plan's `points`, and give each body the mass of its pinned points."""
    if s.has_bodies:
        n, fixed, centers = len(s.points), s.attachments, centers_of_bodies(s)
        (own, _, places), balls = points_of(s.rigids), centers[len(s.rigids) :]
        members = np.concatenate([own, balls, fixed["point"]])
        points["center"][n:], number = centers, np.zeros(n, np.intp)
        number[centers] = range(len(centers))
        rows = number[points["center"][members]]
        points["rigid"][members], points["is_joined"][balls] = n + rows, True
        points["local_x"][own], points["local_y"][own] = places.T
        points["local_x"][fixed["point"]] = fixed["x"]
        points["local_y"][fixed["point"]] = fixed["y"]
        points["collides"][np.append(own[places[:, 0] == 0], fixed["point"])] = False
        masses[n:] = np.bincount(rows, (s.points["mass"] * s.pinned)[members])
        order = np.argsort(rows, kind="stable")
        members, is_first = members[order], np.diff(rows[order], prepend=-1) > 0
        points["first_member"][n:] = members[is_first]
        points["next_member"][members[:-1]] = np.where(is_first[1:], -1, members[1:])


def plan_welds(points: Array) -> Array:
    members = np.flatnonzero(points["rigid"] >= 0)
    body = points["rigid"][members]
    return table(Joint, len(members), kind=WELD, a=body, b=members, c=members, chain=-1)


@helper
def load_rigid_body(work: Workspace, i: int) -> None:
    """Give it a node, with the rigid motion that is nearest to that of its points."""
    own, frame = work.points[i], work.frame
    k = own.first_member
    while k >= 0:
        node_of(work, k)
        k = work.points[k].next_member
    body = new_node(work, i)
    fit_translation(work, body)
    fit_rotation(work, body)
    body.inv_mass, body.inv_inertia = 1 / body.mass, 1 / body.inertia
    body.fx = body.steady_fx = body.mass * frame.wind
    body.fy = body.steady_fy = -body.mass * frame.gravity
    body.torque = added_torque(work, own)
    own.whole_turns = math.tau * math.floor((work.turns[own.center] - body.angle) / math.tau + 0.5)
    work.island.has_spin = work.island.has_rigid_body = True


@inlined
def carried_mass(work: Workspace, i: int) -> float:
    """What its rigid body holds of the mass of point i."""
    return work.points[i].mass - work.nodes[work.points[i].node].mass


@inlined
def fit_translation(work: Workspace, body: Node) -> None:
    """It is at the centre of the mass that it holds, which need not be the centre of its box."""
    own, x, v = work.points[body.point], work.positions, work.velocities
    mass = cx = cy = vx = vy = local_x = local_y = 0.0
    i = own.first_member
    while i >= 0:
        point, m = work.points[i], carried_mass(work, i)
        cx, cy, vx, vy = cx + m * x[i, 0], cy + m * x[i, 1], vx + m * v[i, 0], vy + m * v[i, 1]
        mass, local_x, local_y = mass + m, local_x + m * point.local_x, local_y + m * point.local_y
        i = point.next_member
    body.mass, body.x, body.y, body.vx, body.vy = mass, cx / mass, cy / mass, vx / mass, vy / mass
    body.center_x, body.center_y = -(local_x / mass), -(local_y / mass)


@inlined
def fit_rotation(work: Workspace, body: Node) -> None:
    own, x, v = work.points[body.point], work.positions, work.velocities
    cos = sin = inertia = momentum = twice_kinetic = 0.0
    i = own.first_member
    while i >= 0:
        point, m = work.points[i], carried_mass(work, i)
        node, lx, ly = work.nodes[point.node], point.local_x, point.local_y
        lx, ly = lx + body.center_x, ly + body.center_y
        node.rigid, node.local_x, node.local_y = own.node, lx, ly
        dx, dy, ux, uy = x[i, 0] - body.x, x[i, 1] - body.y, v[i, 0] - body.vx, v[i, 1] - body.vy
        cos, sin = cos + m * (lx * dx + ly * dy), sin + m * (lx * dy - ly * dx)
        inertia, momentum = inertia + m * (lx * lx + ly * ly), momentum + m * (dx * uy - dy * ux)
        twice_kinetic += m * (ux * ux + uy * uy)
        body.extent = max(body.extent, math.sqrt(lx * lx + ly * ly), point.radius)
        i = point.next_member
    ball = work.nodes[work.points[own.center].node]  # if it is none, it has no inertia
    inertia, momentum = inertia + ball.inertia, momentum + ball.inertia * ball.spin
    twice_kinetic += ball.inertia * ball.spin * ball.spin
    body.angle = ball.angle if ball.inertia > 0 else math.atan2(sin, cos)
    body.spin, body.inertia = momentum / inertia, inertia
    lost = (twice_kinetic - momentum * body.spin) / 2  # if one point alone was given a push
    if lost > tol.FIT_ROUND_OFF * twice_kinetic + tol.NO_SPECIFIC_ENERGY * body.mass:
        work.energy.heat += lost


@inlined
def add_weld(work: Workspace, j: int, body: int, point: int) -> None:
    if not work.nodes[point].is_carried:
        for axis in range(2):
            new_cached_joint_row(work, j, WELD, body, point, axis)
    if work.nodes[point].inertia > 0:
        row = new_cached_joint_row(work, j, WELD, body, point, 2)
        row.nx = row.ny = 0.0  # it acts along no axis
        for block, sign in (
            (work.blocks[row.first_block], 1),
            (work.blocks[row.stop_block - 1], -1),
        ):
            block.gx, block.gy, block.g_angle = 0.0, 0.0, sign * work.nodes[point].radius


@helper
def measure_weld(work: Workspace, row: Constraint) -> None:
    """A weld's gap is how far its place on the body is beyond its point, along one axis."""
    body, node, block = work.nodes[row.a], work.nodes[row.b], work.blocks[row.first_block]
    if row.nx == row.ny:  # or how far the body's rim has turned beyond the ball's
        row.gap = row.rest + node.radius * (body.angle - node.angle)
        row.inv_effective_mass = (body.inv_inertia + node.inv_inertia) * node.radius * node.radius
        return
    cos, sin = math.cos(body.angle), math.sin(body.angle)
    rx, ry = node.local_x * cos - node.local_y * sin, node.local_x * sin + node.local_y * cos
    lever = rx * row.ny - ry * row.nx
    block.rx, block.ry, block.g_angle = rx, ry, lever
    row.gap = row.rest + row.nx * (body.x + rx - node.x) + row.ny * (body.y + ry - node.y)
    row.inv_effective_mass = body.inv_mass + node.inv_mass + body.inv_inertia * lever * lever


@helper
def place_carried_points(work: Workspace, h: float) -> None:
    """Put them in place, with their mean velocities for a move of h seconds."""
    for i in range(work.island.nodes - 1, 0, -1):  # a body comes after the points that it carries
        node = work.nodes[i]
        if node.extent > 0:
            node.cos, node.sin = math.cos(node.angle), math.sin(node.angle)
        elif node.is_carried:
            body = work.nodes[node.rigid]
            rx = node.local_x * body.cos - node.local_y * body.sin
            ry = node.local_x * body.sin + node.local_y * body.cos
            node.x, node.y, half_turn = body.x + rx, body.y + ry, body.spin * h / 2
            # The chord of its arc: sin(turn) / h and (1 - cos(turn)) / h, to third order
            onward = body.spin / (1 + 2 / 3 * half_turn * half_turn)
            inward = body.spin * half_turn / (1 + half_turn * half_turn / 3)
            node.vx = body.vx - onward * ry - inward * rx
            node.vy = body.vy + onward * rx - inward * ry


@helper
def add_rigid_rates(
    work: Workspace, per_second: float, turning_squared: float, vibration_squared: float,
    swing: float,
) -> tuple[float, float, float]:  # fmt: skip
    """Add the rigid bodies to these three measures of stepsize.py."""
    for node in work.nodes[: work.island.nodes]:
        if node.extent > 0:
            turning_squared = max(turning_squared, node.spin * node.spin)
    for row in work.rows[: work.island.permanent_rows]:
        if row.kind == WELD:  # a load turns a body back into line, as tension does a link
            body = work.nodes[row.a]
            stiffness = abs(row.impulse) * per_second * body.extent  # N·m per radian
            vibration_squared = max(vibration_squared, 4 * stiffness * body.inv_inertia)
            swing += stiffness * body.spin * body.spin
    return turning_squared, vibration_squared, swing


@helper
def internal_force(work: Workspace, node: Node, seconds: float) -> tuple[float, float]:
    """The force that moves a point's carried mass. Its body got its velocity in these `seconds`."""
    i, body, frame = node.point, work.nodes[node.rigid], work.frame
    ax = ay = 0.0
    if not work.points[i].pinned:
        rx, ry, centripetal = node.x - body.x, node.y - body.y, body.saved_spin * body.saved_spin
        ax = (body.vx - body.spin * ry) / seconds - centripetal * rx
        ay = (body.vy + body.spin * rx) / seconds - centripetal * ry
    m, vx, vy = carried_mass(work, i), work.velocities[i, 0], work.velocities[i, 1]
    air = frame.linear_drag
    return m * (ax - frame.wind + air * vx), m * (ay + frame.gravity + air * vy)
