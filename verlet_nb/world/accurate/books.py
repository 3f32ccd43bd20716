"""Energy: what a World has, the work that is done on an island, and the heat that is made in it.

Work and heat are impulse × mean velocity. So neither holds any of the solver's own error.
"""

from ...core.jit import Column, Floats, Vectors, helper, kernel
from ..geometry import direction, joint_offset
from .rows import rate_of, stored
from .tables import ANGLE, DAMPER, LINK, Joint, Point, Workspace


@helper
def book(work: Workspace, h: float, sudden: bool) -> None:
    """Book the impulses of a solve, which was for a move of h seconds, or for velocities."""
    island = work.island[0]
    for row in work.rows[: island.rows]:
        if sudden or row.one_sided or row.damping > 0 or row.speed != 0:  # others do no work
            rate = rate_of(work, row, h)
            done, row.before = row.impulse * (row.before + rate) / 2, rate
            if row.speed != 0:
                island.work += done
            elif row.k > 0 and h > 0:
                island.heat -= done + stored(row, row.gap + h * rate) - stored(row, row.gap)
            else:
                island.heat -= done
    for term in work.terms[: island.terms if island.driven else 0]:
        if not term.moves:
            p, row = work.nodes[term.node], work.rows[term.row]
            way = 1.0 if term.node == row.a else -1.0
            gx, gy = (way * row.nx, way * row.ny) if row.plain else (term.gx, term.gy)
            island.work -= row.impulse * (gx * (p.vx + p.vx0) + gy * (p.vy + p.vy0)) / 2


@helper
def heat_of(work: Workspace) -> float:
    """The joules that the impulses of a hit take."""
    heat = 0.0
    for row in work.rows[: work.island[0].rows]:
        heat -= row.impulse * ((row.before + rate_of(work, row, 0.0)) / 2 + row.speed)
    return heat


@helper
def book_pulls(work: Workspace, seconds: float) -> None:
    """The work of the hand, and of the moving pins against their springs."""
    island = work.island[0]
    if island.held >= 0:
        p = work.nodes[island.held]
        island.work += (island.hand_x * p.vx + island.hand_y * p.vy) * seconds
    for spring in work.springs[: island.springs if island.driven else 0]:
        for p, way in ((work.nodes[spring.a], -seconds), (work.nodes[spring.b], seconds)):
            if p.w == 0:
                island.work += way * spring.force * (spring.nx * p.vx + spring.ny * p.vy)


@helper
def island_energy(work: Workspace) -> tuple[float, float]:
    """Its kinetic energy, and all its energy with the heat and less the work: that should stay."""
    island, kinetic, potential = work.island[0], 0.0, 0.0
    for p in work.nodes[: island.nodes]:
        kinetic += p.mass * (p.vx * p.vx + p.vy * p.vy) / 2
        potential -= p.steady_x * p.x + p.steady_y * p.y
    for spring in work.springs[: island.springs]:
        potential += stored(spring, spring.gap)
    for row in work.rows[: 0 if island.simple else island.joints]:
        potential += stored(row, row.gap)
    return kinetic, kinetic + potential + island.heat - island.work


@helper
def add_up(
    points: Column[Point], joints: Column[Joint], positions: Vectors, velocities: Vectors,
    lengths: Floats, gravity: float, with_stretch: bool,
) -> tuple[float, float, float, float]:  # fmt: skip
    """A World's kinetic, gravitational and elastic energy (J), and the worst strain of a link.

    Height counts from y = 0, and pins have no energy.
    """
    kinetic = gravitational = elastic = stretch = 0.0
    for i, point in enumerate(points):
        if point.body >= 0:
            vx, vy = velocities[i, 0], velocities[i, 1]
            kinetic += point.mass * (vx * vx + vy * vy) / 2
            gravitational += point.mass * gravity * positions[i, 1]
    for joint in joints:
        if joint.k > 0 or (with_stretch and joint.kind == LINK):
            x, y = positions[joint.b, 0], positions[joint.b, 1]
            ux, uy = positions[joint.a, 0] - x, positions[joint.a, 1] - y
            if joint.kind == ANGLE:
                vx, vy = positions[joint.c, 0] - x, positions[joint.c, 1] - y
                excess = joint.side * joint_offset(joint, ux, uy, vx, vy) - joint.play
            else:
                excess = direction(ux, uy)[2] - lengths[joint.index]
            excess = max(excess, 0.0) if joint.one_sided else excess
            elastic += joint.k * excess * excess / 2
            if joint.kind == LINK and lengths[joint.index] > 0:
                stretch = max(stretch, abs(excess) / lengths[joint.index])
    return kinetic, gravitational, elastic, stretch


@kernel
def survey(
    points: Column[Point], joints: Column[Joint], positions: Vectors, velocities: Vectors,
    lengths: Floats, tensions: Floats, gravity: float,
) -> tuple[float, float, float, float, float]:  # fmt: skip
    """What `add_up` gives, and the greatest of the tensions (N)."""
    tension = 0.0
    for joint in joints:
        tension = max(tension, tensions[joint.index] if joint.kind < DAMPER else 0.0)
    return add_up(points, joints, positions, velocities, lengths, gravity, True) + (tension,)
