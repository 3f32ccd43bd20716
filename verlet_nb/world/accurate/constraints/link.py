"""Links, hinges and springs.

A link is one row. One of no length is a hinge, which has a row for x and one for y. A spring is a
force, and its damper a soft row.
"""

import math

import numpy as np

from ....core.checks import Array
from ....core.jit import Column, helper, inlined
from ... import tolerances as tol
from ...geometry import direction
from ...kinds.attachments import felt_masses
from ...parts import Parts
from ...tables import table
from ..linear.chains import find_chains
from ..workspace import DAMPER, HINGE, LINK, SPRING, Constraint, Joint, Node, Spring, Workspace
from .rows import new_cached_joint_row, new_joint_row


def acting_links(s: Parts) -> Array:
    """Which of the Structure's links are whole, can move something, and are no strings."""
    return ~s.cut & ~s.links["string"] & ~s.pinned[s.ends()].all(axis=1)


def plan_springs(s: Parts) -> list[Array]:
    """The Joints of the springs, and those of their dampers."""
    found = []
    for kind, column, name in ((SPRING, "k", "spring_constant"), (DAMPER, "damping", "damping")):
        if s.links[column].any():
            link = np.flatnonzero(acting_links(s) & (s.links[column] > 0))
            made = s.links[link]
            own = {"a": made["a"], "b": made["b"], "c": made["a"], name: made[column]}
            own |= {"side": 1.0 * made["slack"] - made["pushes"], "beside": made["k"]}
            found.append(table(Joint, len(link), kind=kind, link=link, chain=-1, **own))
    return found


def plan_links(s: Parts) -> Array:
    """Their Joints, chain by chain."""
    link, a, b, chain = find_chains(s, np.flatnonzero(acting_links(s) & (s.links["stiffness"] > 0)))
    made, masses = s.links[link], felt_masses(s)
    stiffness = np.minimum(made["stiffness"], np.where(made["tear"] > 0, tol.TEARABLE, 1))
    k = squared_frequency(stiffness) / (1 / masses[a] + 1 / masses[b])
    own = {"a": a, "b": b, "c": a, "spring_constant": k, "one_sided": made["slack"]}
    return table(Joint, len(link), kind=LINK, link=link, chain=chain, **own)


def squared_frequency(stiffness: Array) -> Array:
    """The squared frequency (1/s²) that a stiffness from 0 to 1 stands for; 0 for rigid."""
    soft = np.where(stiffness < 1, stiffness, 0)
    return tol.SOFT_FREQUENCY**2 * soft / (1 - soft)


def wind_links(
    joints: Array, scales: Array, was: Array, wanted: Array, dt: float
) -> tuple[Array, bool]:
    """The links' lengths after a frame, and whether all are as `wanted`. A jump takes a while."""
    rigid, lengths = (
        joints[(joints["chain"] >= 0) & (joints["spring_constant"] == 0)],
        wanted.copy(),
    )
    changes = np.abs(wanted - was)[rigid["link"]]
    totals = np.bincount(rigid["chain"], changes)[rigid["chain"]]
    scale = np.minimum(scales[rigid["a"]], scales[rigid["b"]])
    most = tol.WINCH_SPEED * dt * np.where(scale < np.inf, np.maximum(scale, 1), 1)
    late = (totals > most + tol.NO_DISTANCE) & (changes > 0)
    k = rigid["link"][late]
    lengths[k] = was[k] + (wanted - was)[k] * most[late] / totals[late]
    return lengths, len(k) == 0


@inlined
def add_link(work: Workspace, j: int, a: int, b: int) -> None:
    """Or a damper. A rigid link is wound to a new length through the frame; others jump to it."""
    joint = work.joints[j]
    length, old_length = work.lengths[joint.link], work.old_lengths[joint.link]
    is_rigid = joint.kind == LINK and joint.spring_constant == 0 and not joint.one_sided
    if is_rigid and max(length, old_length) <= tol.HINGE_LENGTH:
        for axis in range(2):
            new_cached_joint_row(work, j, HINGE, a, b, axis)
        return
    row = new_joint_row(work, j, joint.kind, a, b, 0)
    row.chain_goes_on = j + 1 < len(work.joints) and work.joints[j + 1].chain == joint.chain
    row.cached, row.rest = -1, length
    row.force = work.tensions[joint.link] if joint.kind == LINK else 0.0
    if row.damping == 0 and abs(length - old_length) > tol.NO_LENGTH:
        row.winch_speed = (length - old_length) / work.frame.dt
        row.rest = old_length + row.winch_speed * work.step.time
        work.island.has_speed_jump = True


@inlined
def add_spring(work: Workspace, j: int, a: int, b: int) -> None:
    island, joint = work.island, work.joints[j]
    spring, island.springs = work.springs[island.springs], island.springs + 1
    spring.a, spring.b, spring.joint, spring.side = a, b, j, joint.side
    spring.spring_constant, spring.length = (
        joint.spring_constant * island.spring_scale,
        work.lengths[joint.link],
    )


@inlined
def measure_link(nodes: Column[Node], row: Constraint) -> None:
    a, b = nodes[row.a], nodes[row.b]
    dx, dy = b.x - a.x, b.y - a.y
    length = math.sqrt(dx * dx + dy * dy)
    if length > tol.HINGE_LENGTH:
        scale = 1 / length
        row.nx, row.ny, row.half_curvature = dx * scale, dy * scale, -0.5 * scale
    else:
        row.nx, row.ny, _ = direction(dx, dy)
        row.half_curvature = 0.0
    row.gap = row.rest - length


@helper
def measure_hinge(nodes: Column[Node], row: Constraint) -> None:
    a, b = nodes[row.a], nodes[row.b]
    row.gap = row.rest + row.nx * (a.x - b.x) + row.ny * (a.y - b.y)


@inlined
def measure_spring(spring: Spring, a: Node, b: Node) -> None:
    spring.nx, spring.ny, length = direction(b.x - a.x, b.y - a.y)
    spring.gap = spring.length - length
    if spring.side * spring.gap > 0:  # it acts only on the other side of its length
        spring.gap = 0.0
    spring.force = -spring.spring_constant * spring.gap


@helper
def bound_damper(work: Workspace, row: Constraint, duration: float) -> None:
    """That of a one-sided spring acts only with the spring, and at most cancels its force."""
    joint = work.joints[row.joint]
    if joint.side != 0:
        most = max(-joint.side * row.gap, 0.0) * joint.beside * duration
        onward = tol.UNBOUNDED if most > 0 else 0.0
        row.low, row.high = (-most, onward) if joint.side > 0 else (-onward, most)
        row.impulse = min(max(row.impulse, row.low), row.high)
        row.is_free = row.low < row.impulse < row.high
