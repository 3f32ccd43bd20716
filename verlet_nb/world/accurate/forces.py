"""The forces that are no constraints: weight, wind, drag, springs and the hand."""

import math

from ...core.jit import helper, inlined
from .. import tolerances as tol
from ..geometry import direction
from .constraints.link import measure_spring
from .pins import set_pin_velocities
from .workspace import Workspace


@inlined
def kick(work: Workspace, ending: float, beginning: float, h: float) -> None:
    """Let the forces act for the `ending` seconds of one substep and the next's `beginning`.

    The old velocities are saved. The pins get their mean velocities for a move of h seconds; or
    for 0, their velocities now. Air drag is applied exactly.
    """
    island, friction = work.island, work.frame.linear_drag
    kept = math.exp(-friction * (ending + beginning)) if friction > 0 else 1.0
    for node in work.nodes[: island.nodes]:
        node.saved_vx, node.saved_vy = node.vx, node.vy
        if node.inv_mass > 0:
            gain = node.inv_mass * (ending * kept + beginning)
            node.vx, node.vy = node.vx * kept + gain * node.fx, node.vy * kept + gain * node.fy
    if work.frame.drag > 0:
        # As much time at the last speed would give the same drag, while friction slows it too.
        seconds = (1 / (kept + tol.NO_DECAY) - 1) / friction if kept < 1 else ending + beginning
        apply_quadratic_drag(work, seconds, beginning)
    if island.has_spin:
        for node in work.nodes[: island.nodes]:
            gain = node.inv_inertia * (ending * kept + beginning)
            node.saved_spin, node.spin = node.spin, node.spin * kept + gain * node.torque
    if island.has_moving_pin:
        set_pin_velocities(work, h)


@helper
def apply_quadratic_drag(work: Workspace, seconds: float, beginning: float) -> None:
    """dv/dt = -drag × v² gives v / (1 + drag × v × t). It comes before the `beginning` kick."""
    for node in work.nodes[: work.island.nodes]:
        if node.inv_mass > 0:
            vx = node.vx - node.inv_mass * beginning * node.fx
            vy = node.vy - node.inv_mass * beginning * node.fy
            slowing = work.frame.drag * math.sqrt(vx * vx + vy * vy) * seconds
            node.vx -= vx * slowing / (1 + slowing)
            node.vy -= vy * slowing / (1 + slowing)


@inlined
def update_forces(work: Workspace) -> None:
    """Work out each node's force where it is now."""
    island, nodes = work.island, work.nodes
    if island.springs == 0 and island.held < 0:
        return
    for node in nodes[: island.nodes]:
        node.fx, node.fy = node.steady_fx, node.steady_fy
    for spring in work.springs[: island.springs]:
        a, b = nodes[spring.a], nodes[spring.b]
        measure_spring(spring, a, b)
        fx, fy = spring.force * spring.nx, spring.force * spring.ny
        a.fx, a.fy, b.fx, b.fy = a.fx + fx, a.fy + fy, b.fx - fx, b.fy - fy
    if island.held >= 0:
        pull_by_hand(work)


@helper
def pull_by_hand(work: Workspace) -> None:
    """Draw the held node, and all that is joined to it, towards the hand: a damped spring."""
    island, frame, h = work.island, work.frame, work.step.size
    node = work.nodes[island.held]
    mass_ratio = work.assemblies[work.points[node.point].assembly].mass * node.inv_mass
    spring = min(mass_ratio * tol.HAND_FREQUENCY**2, tol.HAND_STABLE_SPRING / (h * h))
    damper = min(2 * mass_ratio * tol.HAND_FREQUENCY, tol.HAND_STABLE_DAMPER / h)
    ax = spring * (frame.hand_x - node.x) - damper * node.vx
    ay = spring * (frame.hand_y - node.y) - damper * node.vy
    nx, ny, wanted = direction(ax, ay + frame.gravity)
    strength = tol.HAND_STRENGTH * max(1.0, island.scale)
    most = min(mass_ratio, tol.HAND_LOAD) * strength + 2 * mass_ratio * abs(frame.gravity)
    force = node.mass * min(wanted, most)
    island.hand_fx, island.hand_fy = nx * force, ny * force
    node.fx, node.fy = node.fx + island.hand_fx, node.fy + island.hand_fy
