"""Hand each joint to the module of its kind. A new kind needs a line here, and one in rates.py."""

from ....core.checks import Array
from ....core.jit import helper
from ...parts import Parts
from ..nodes import node_of
from ..workspace import ANGLE, GUIDE, HINGE, LINK, SPRING, STRING, WELD, Workspace
from .angle import add_angle, measure_angle, plan_angles
from .guide import add_guide, plan_guides
from .link import add_link, add_spring, measure_hinge, measure_link, plan_links, plan_springs
from .rigid import add_weld, measure_weld, plan_welds
from .string import add_waypoint, plan_strings, store_wraps


def plan_joints(s: Parts, points: Array, moves: Array) -> tuple[list[Array], Array, Array]:
    """A table of Joints for each kind; the Waypoints; the curves. `moves` says which points can."""
    (strings, waypoints), (guides, curves) = plan_strings(s, moves), plan_guides(s)
    joints = [*plan_springs(s), plan_links(s), plan_angles(s), strings, plan_welds(points), guides]
    return joints, waypoints, curves


@helper
def add_joint(work: Workspace, j: int) -> None:
    """Copy joint j into the island."""
    joint = work.joints[j]
    a, b = node_of(work, joint.a), node_of(work, joint.b)
    if joint.kind == SPRING:
        add_spring(work, j, a, b)
    elif joint.kind == STRING:
        add_waypoint(work, joint, b)
    elif joint.kind == WELD:
        add_weld(work, j, a, b)
    elif joint.kind == ANGLE:
        add_angle(work, j, a, b)
    elif joint.kind == GUIDE:
        add_guide(work, j)
    else:
        add_link(work, j, a, b)


@helper
def measure_joints(work: Workspace) -> None:
    """Work out the gaps and gradients of the permanent rows, where the nodes are now."""
    method, nodes, blocks = work.method, work.nodes, work.blocks
    method.is_factored = method.measures_in_sweep = False
    needs_blocks = not method.is_iterative  # of a link, a sweep reads only n
    for row in work.rows[: work.island.permanent_rows]:
        if row.kind == ANGLE:
            measure_angle(work, row)
        elif row.kind == WELD:
            measure_weld(work, row)
        elif row.kind == HINGE:
            measure_hinge(nodes, row)
        else:
            measure_link(nodes, row)
            if needs_blocks:
                at_a, at_b = blocks[row.first_block], blocks[row.first_block + 1]
                at_a.gx, at_a.gy, at_b.gx, at_b.gy = row.nx, row.ny, -row.nx, -row.ny


@helper
def refresh_masses(work: Workspace) -> None:
    """After a change in the nodes' inverse masses. Measure the joints next."""
    for row in work.rows[: work.island.permanent_rows]:
        row.inv_effective_mass = work.nodes[row.a].inv_mass + work.nodes[row.b].inv_mass


@helper
def store_joints(work: Workspace) -> None:
    """Copy back what the Structure keeps of them."""
    store_wraps(work)
    for row in work.rows[: work.island.joint_rows]:
        if row.kind == LINK:
            work.tensions[work.joints[row.joint].link] = row.force
