"""The angle at a point b, from a to c. Its gap is how far it may yet turn towards its `side`."""

import numpy as np

from ....core.checks import Array
from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...geometry import joint_offset
from ...kinds.attachments import felt_masses
from ...parts import Parts
from ...tables import edited, table
from ..nodes import node_of
from ..workspace import ANGLE, Constraint, Joint, Node, Workspace
from .link import squared_frequency
from .rows import add_block, new_cached_joint_row


def plan_angles(s: Parts) -> Array:
    """An angle with limits is two one-sided Joints."""
    if not len(s.angles):
        return table(Joint, 0)
    made = s.angles[(s.angles["stiffness"] > 0) & (s.angles["play"] < np.pi - tol.NO_ANGLE)]
    made = made[~(s.pinned[made["a"]] & s.pinned[made["b"]] & s.pinned[made["c"]])]
    sides = np.repeat([1, -1], [len(made), int(np.count_nonzero(made["play"]))])
    made = np.concatenate([made, made[made["play"] > 0]])
    points = edited(s.points, slice(None), mass=felt_masses(s))
    a, b, c = (points[made[end]] for end in "abc")
    arm_a, arm_c = (np.hypot(p["x"] - b["x"], p["y"] - b["y"]) + tol.NO_DISTANCE for p in (a, c))
    inv_inertia = 1 / (a["mass"] * arm_a**2) + 1 / (c["mass"] * arm_c**2)
    inv_inertia += (1 / arm_a + 1 / arm_c) ** 2 / b["mass"]
    own = {name: made[name] for name in ("a", "b", "c", "rest", "play")}
    own |= {"spring_constant": squared_frequency(made["stiffness"]) / inv_inertia, "side": sides}
    return table(Joint, len(made), kind=ANGLE, chain=-1, one_sided=made["play"] > 0, **own)


@inlined
def add_angle(work: Workspace, j: int, a: int, b: int) -> None:
    row = new_cached_joint_row(work, j, ANGLE, a, b, 0)
    add_block(work, row, node_of(work, work.joints[j].c), 1.0, 0.0, 0.0, 0.0, 0.0)


@helper
def measure_angle(work: Workspace, row: Constraint) -> None:
    joint, blocks, first = work.joints[row.joint], work.blocks, row.first_block
    at_a, at_b, at_c = blocks[first], blocks[first + 1], blocks[first + 2]
    a, b, c = work.nodes[at_a.node], work.nodes[at_b.node], work.nodes[at_c.node]
    ux, uy, vx, vy = a.x - b.x, a.y - b.y, c.x - b.x, c.y - b.y
    row.gap = row.rest - joint.side * joint_offset(joint, ux, uy, vx, vy)
    u = joint.side / (ux * ux + uy * uy + tol.NO_AREA)
    v = joint.side / (vx * vx + vy * vy + tol.NO_AREA)
    at_a.gx, at_a.gy, at_c.gx, at_c.gy = -uy * u, ux * u, vy * v, -vx * v
    at_b.gx, at_b.gy = -at_a.gx - at_c.gx, -at_a.gy - at_c.gy
    at_ends = a.inv_mass * abs(u) + c.inv_mass * abs(v)
    at_joint = b.inv_mass * (at_b.gx * at_b.gx + at_b.gy * at_b.gy)
    row.inv_effective_mass = at_ends + at_joint + tol.IMMOVABLE


@inlined
def angle_curvature_term(work: Workspace, row: Constraint, h: float) -> float:
    a, b = work.nodes[row.a], work.nodes[row.b]
    c = work.nodes[work.blocks[row.first_block + 2].node]
    return work.joints[row.joint].side * (arm_term(a, b, h) - arm_term(c, b, h))


@inlined
def arm_term(end: Node, joint: Node, h: float) -> float:
    """Half the angular acceleration of the arm from a joint to its end."""
    dx, dy, ux, uy = end.x - joint.x, end.y - joint.y, end.vx - joint.vx, end.vy - joint.vy
    square = dx * dx + dy * dy + tol.NO_AREA
    turning, growing = (dx * uy - dy * ux) / square, (dx * ux + dy * uy) / square
    growth = max(tol.LEAST_GROWTH, 1 + h * growing)
    return -turning * (growing / growth + h * turning * turning / 3)
