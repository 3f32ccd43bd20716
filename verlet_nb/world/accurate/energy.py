"""Add up a World's energy."""

from ...core.jit import Floats, Vectors, helper, kernel
from ..frame import Field
from ..geometry import direction, joint_error
from .rows import Angle, Link, Nodes, Plan, Spring, Workspace


@helper
def add_up(
    work: Plan | Workspace, lengths: Floats, tensions: Floats, gravity: float, wind: float
) -> tuple[float, float, float, float]:
    """Set each island's energy. Returns the kinetic, gravitational and elastic energy of all (J).

    Height counts from y = 0, and pins have none. Last comes the work that the wind would do in
    blowing all here from x = 0, which an island's energy allows for.
    """
    nodes, islands = work.nodes, work.islands
    kinetic = gravitational = elastic = blown = 0.0
    for island in islands:
        island.energy = island.kinetic = 0.0
    for p in nodes:
        if p.w > 0:
            moving, raised = p.mass * (p.vx * p.vx + p.vy * p.vy) / 2, p.mass * gravity * p.y
            kinetic, gravitational = kinetic + moving, gravitational + raised
            blown += p.mass * wind * p.x
            islands[p.island].energy += moving + raised - p.mass * wind * p.x
            islands[p.island].kinetic += moving
    for strand in work.strands:
        for k in range(strand.start, strand.start if strand.stiff else strand.stop):
            link = work.links[k]
            if not link.rigid:
                elastic += credit(work, link, link.k, excess(nodes, link, lengths, link.slack))
            elif link.k > 0:  # rigid, but between two pins, so that it gives a little
                elastic += credit(work, link, link.k, tensions[link.index] / link.k)
    for spring in work.springs:
        elastic += credit(work, spring, spring.k, excess(nodes, spring, lengths, False))
    for angle in work.angles:
        a, b, c = nodes[angle.a], nodes[angle.b], nodes[angle.c]
        error = joint_error(angle, a.x - b.x, a.y - b.y, c.x - b.x, c.y - b.y)
        elastic += credit(work, angle, angle.k, error)
    return kinetic, gravitational, elastic, blown


@helper
def credit(work: Plan | Workspace, part: Link | Spring | Angle, k: float, x: float) -> float:
    """Add ½kx² to the island of a link, spring or angle, and return it."""
    stored = k * x * x / 2
    work.islands[work.nodes[part.b].island].energy += stored
    return stored


@helper
def excess(nodes: Nodes, link: Link | Spring, lengths: Floats, slack: bool) -> float:
    """How much longer (m) a link or spring is than at rest. A slack one is never too short."""
    a, b = nodes[link.a], nodes[link.b]
    longer = direction(b.x - a.x, b.y - a.y)[2] - lengths[link.index]
    return max(longer, 0.0) if slack else longer


@kernel
def survey(
    positions: Vectors,
    velocities: Vectors,
    lengths: Floats,
    tensions: Floats,
    gravity: float,
    *tables: Field,
) -> tuple[float, float, float, float, float]:
    """The three energies (J), the worst strain of a link and the greatest tension (N)."""
    plan, stretch, tension = Plan(*tables), 0.0, 0.0
    for i, p in enumerate(plan.nodes):
        p.x, p.y, p.vx, p.vy = positions[i, 0], positions[i, 1], velocities[i, 0], velocities[i, 1]
    kinetic, gravitational, elastic, _ = add_up(plan, lengths, tensions, gravity, 0.0)
    for link in plan.links:
        tension = max(tension, tensions[link.index])
        if lengths[link.index] > 0:
            strain = excess(plan.nodes, link, lengths, link.slack) / lengths[link.index]
            stretch = max(stretch, abs(strain))
    for spring in plan.springs:
        tension = max(tension, tensions[spring.index])
    return kinetic, gravitational, elastic, stretch, tension
