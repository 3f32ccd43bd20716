"""After an interval, check that an island's motion was as true as the docs promise."""

import math

from ...core.jit import helper
from .. import tolerances as tol
from .energy import island_energy
from .linear.method import is_approximate, is_pile
from .projection import survey_violations
from .workspace import Workspace


@helper
def check_accuracy(work: Workspace, share_of_frame: float) -> None:
    """If it was not, all its substeps count as inaccurate."""
    island, step, balance = work.island, work.step, work.energy
    kinetic, energy = island_energy(work)
    # The fallback, and a few sweeps, can make energy. That is taken back, so that nothing blows up.
    may_gain = step.inaccurate or is_approximate(work)
    gain = max(0.0, energy - balance.projected) if may_gain else 0.0
    scale = math.sqrt(max(0.0, 1 - gain / (kinetic + tol.NO_ENERGY)))
    if scale < 1 or island.held >= 0:
        slow_down(work, scale)
    is_net = work.method.is_iterative and not is_pile(work)
    share = tol.NET_ENERGY_ERROR * share_of_frame if is_net else tol.ENERGY_ERROR
    allowed = share * (kinetic + tol.LEAST_KINETIC * island.mass)
    allowed += tol.HEAT_ERROR * (abs(balance.heat) + abs(balance.work))
    is_energy_wrong = abs(energy - balance.initial) > allowed
    if (
        is_energy_wrong
        or island.spring_scale < 1
        or survey_violations(work)[1] > tol.MOST_VIOLATION
    ):
        step.inaccurate = step.taken


@helper
def slow_down(work: Workspace, scale: float) -> None:
    """Scale all velocities. An island that is in the hand also has a speed limit."""
    for node in work.nodes[: work.island.nodes]:
        own = scale
        if work.island.held >= 0:
            speed = math.sqrt(node.vx * node.vx + node.vy * node.vy)
            own = min(scale, tol.HELD_SPEED / (speed + tol.NO_SPEED))
        node.vx, node.vy, node.spin = node.vx * own, node.vy * own, node.spin * scale
