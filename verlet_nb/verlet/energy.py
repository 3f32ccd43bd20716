"""Add up a World's energy."""

from typing import Any

from ..compiled import helper, kernel
from .geometry import direction, joint_error
from .workspace import Plan


@helper
def add_up(work: Any, lengths: Any, tensions: Any, gravity: float, wind: float) -> Any:
    """Set each island's energy, and return the kinetic and potential energy of all (J).

    Height counts from y = 0, and pins have none.
    """
    nodes, islands, kinetic, potential = work.nodes, work.islands, 0.0, 0.0
    for island in islands:
        island.energy = 0.0
    for p in nodes:
        if p.w > 0:
            moving = p.mass * (p.vx * p.vx + p.vy * p.vy) / 2
            raised = p.mass * (gravity * p.y - wind * p.x)
            kinetic, potential = kinetic + moving, potential + raised
            islands[p.island].energy += moving + raised
    for rod in work.rods:
        if rod.k > 0:
            potential += credit(work, rod, rod.k, excess(nodes, rod, lengths, rod.slack))
        elif rod.firm > 0:  # rigid, but between two pins, so that it gives a little
            potential += credit(work, rod, rod.firm, tensions[rod.link] / rod.firm)
    for spring in work.springs:
        potential += credit(work, spring, spring.k, excess(nodes, spring, lengths, False))
    for bend in work.bends:
        a, b, c = nodes[bend.a], nodes[bend.b], nodes[bend.c]
        error = joint_error(bend, a.x - b.x, a.y - b.y, c.x - b.x, c.y - b.y)
        potential += credit(work, bend, bend.k, error)
    return kinetic, potential


@helper
def credit(work: Any, part: Any, k: float, x: float) -> float:
    """Add ½kx² to the island of a rod, spring or bend, and return it."""
    stored = k * x * x / 2
    work.islands[work.nodes[part.b].island].energy += stored
    return stored


@helper
def excess(nodes: Any, link: Any, lengths: Any, slack: bool) -> float:
    """How much longer (m) a rod or spring is than at rest. A slack one is never too short."""
    a, b = nodes[link.a], nodes[link.b]
    longer = direction(b.x - a.x, b.y - a.y)[2] - lengths[link.link]
    return max(longer, 0.0) if slack else longer


@kernel
def survey(
    positions: Any, velocities: Any, lengths: Any, tensions: Any, gravity: float, *tables: Any
) -> tuple[float, float, float, float]:
    """Kinetic and potential energy (J), the worst strain of a rod and the greatest tension (N)."""
    plan, stretch, tension = Plan(*tables), 0.0, 0.0
    for i, p in enumerate(plan.nodes):
        p.x, p.y, p.vx, p.vy = positions[i, 0], positions[i, 1], velocities[i, 0], velocities[i, 1]
    kinetic, potential = add_up(plan, lengths, tensions, gravity, 0.0)
    for rod in plan.rods:
        tension = max(tension, tensions[rod.link])
        if lengths[rod.link] > 0:
            strain = excess(plan.nodes, rod, lengths, rod.slack) / lengths[rod.link]
            stretch = max(stretch, abs(strain))
    for spring in plan.springs:
        tension = max(tension, tensions[spring.link])
    return kinetic, potential, stretch, tension
