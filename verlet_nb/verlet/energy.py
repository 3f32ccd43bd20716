"""A World's energy, and the guard that stops the accurate solver from making any."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..checks import Array
from ..compiled import kernel
from .geometry import direction, joint_error

if TYPE_CHECKING:
    from .plan import Plan


@kernel
def survey(
    positions: Any, velocities: Any, lengths: Any, tensions: Any,
    nodes: Any, rods: Any, springs: Any, bends: Any, gravity: float, wind: float, islands: Any,
) -> tuple[float, float, float, float]:  # fmt: skip
    """Kinetic and potential energy (J), the worst strain of a link and the greatest tension (N).

    Each island's total energy is added to `islands`. Height counts from y = 0; pins have none.
    """
    kinetic = potential = stretch = tension = 0.0
    for i, p in enumerate(nodes):
        if p.w > 0:
            vx, vy = velocities[i, 0], velocities[i, 1]
            moving = p.mass * (vx * vx + vy * vy) / 2
            stored = p.mass * (gravity * positions[i, 1] - wind * positions[i, 0])
            kinetic, potential = kinetic + moving, potential + stored
            islands[p.island] += moving + stored
    for k in range(len(rods) + len(springs)):
        is_rod = k < len(rods)
        if is_rod:
            rod = rods[k]
            a, b, link, constant, slack = rod.a, rod.b, rod.link, rod.k, rod.slack
            hidden = tensions[link] ** 2 / (2 * rod.firm) if rod.firm > rod.k else 0.0  # in a span
        else:
            spring = springs[k - len(rods)]
            a, b, link, constant, slack = spring.a, spring.b, spring.link, spring.k, False
            hidden = 0.0
        size = direction(positions[b, 0] - positions[a, 0], positions[b, 1] - positions[a, 1])[2]
        excess = max(size - lengths[link], 0.0) if slack else size - lengths[link]
        stored = constant * excess * excess / 2 + hidden
        potential += stored
        islands[nodes[a].island] += stored
        tension = max(tension, tensions[link])
        if is_rod and lengths[link] > 0:
            stretch = max(stretch, abs(excess) / lengths[link])
    for bend in bends:
        x, y = positions[bend.b, 0], positions[bend.b, 1]
        ux, uy = positions[bend.a, 0] - x, positions[bend.a, 1] - y
        error = joint_error(bend, ux, uy, positions[bend.c, 0] - x, positions[bend.c, 1] - y)
        potential += bend.k * error * error / 2
        islands[nodes[bend.b].island] += bend.k * error * error / 2
    return kinetic, potential, stretch, tension


def remove_gain(plan: "Plan", velocities: Array, gain: Array, still: float) -> float:
    """Slow each island until it has lost its `gain` (J), keeping its momentum if that will do.

    A speed under `still` (m/s) counts as rest, and is left. Returns the energy removed.
    """
    island = plan.nodes["island"]
    mass = plan.nodes["mass"] * (plan.nodes["w"] > 0)

    def total(values: Array) -> Array:
        return np.bincount(island, mass * values, len(gain))

    masses = total(np.ones(1)) + 1e-300
    drift = np.column_stack([total(v) / masses for v in velocities.T])
    drift[island[mass == 0]] = 0  # what hangs from a pin has no momentum to keep
    removed = 0.0
    for about in (drift[island], 0):
        relative = (velocities - about) * (mass > 0)[:, None]
        kinetic = total((relative**2).sum(axis=1)) / 2
        taken = np.clip(kinetic - masses * still**2 / 2, 0, gain)
        velocities -= relative * (1 - np.sqrt(1 - taken / (kinetic + 1e-300)))[island, None]
        gain, removed = gain - taken, removed + taken.sum()
    return float(removed)
