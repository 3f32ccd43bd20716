"""Keep the accurate solver's books: the work that is done on each island, and the heat made in it.

Work, and the heat of drag and of dampers, are added up as force × distance. The heat of hits,
rubbing and soft parts is what else the island has lost in a frame that had some.
"""

import math

from ...core.jit import helper, routine
from ..frame import Frame
from ..geometry import direction
from .energy import add_up
from .rows import BENDING, DRAG, FRICTION, HAND, NORMAL, PUSH, Node, Workspace

LEAKY = 0.01  # of an island's kinetic energy: a frame that loses more to the solver is a compromise


@helper
def open_books(work: Workspace, frame: Frame) -> float:
    """Note the energy that each island starts with. Returns their sum, J."""
    now = work.progress[0]
    kinetic, gravitational, elastic, now.blown = add_up(
        work, work.lengths, work.tensions, frame.gravity, frame.wind
    )
    for island in work.islands:
        island.start = island.energy
    return kinetic + (gravitational + elastic)


@helper
def credit_pushes(work: Workspace, frame: Frame, h: float) -> None:
    """The work of the hand and of added forces over half of a substep, at its mean velocity."""
    now, own = work.progress[0], work.exchange
    if frame.held >= 0:
        p = work.nodes[frame.held]
        work.islands[p.island].work += (now.hand_fx * p.vx + now.hand_fy * p.vy) * h / 2
    for i in range(len(own)):
        p = work.nodes[i]
        if p.w > 0:
            island = work.islands[p.island]
            island.work += (own[i, PUSH] * p.vx + own[i, PUSH + 1] * p.vy) * h / 2
            island.heat -= (own[i, DRAG] * p.vx + own[i, DRAG + 1] * p.vy) * h / 2


@helper
def open_tally(work: Workspace, frame: Frame, h: float) -> None:
    """Start a substep's tally, with the pull that the hand began it with."""
    for i in range(len(work.tally)):
        for column in range(HAND + 2):
            work.tally[i, column] = 0.0
    if frame.held >= 0:
        note(work, frame.held, HAND, work.progress[0].hand_fx * h, work.progress[0].hand_fy * h)


@routine
def credit_reactions(work: Workspace, h: float) -> None:
    """Go through a substep's impulses, for the work of pins and winches, and for the tally."""
    nodes, now = work.nodes, work.progress[0]
    for link in work.links:
        credit_link(work, link.a, link.b, link.ux, link.uy, link.multiplier / h, link.rate)
        link.length += link.rate * h
        if link.k == 0:  # `note_tensions` makes a force of this
            work.tensions[link.index] += link.multiplier / h
    for spring in work.springs:
        a, b = nodes[spring.a], nodes[spring.b]
        nx, ny, size = direction((b.x + b.x0 - a.x - a.x0) / 2, (b.y + b.y0 - a.y - a.y0) / 2)
        pull = spring.k * (size - work.lengths[spring.index]) * work.softening * h
        credit_pin(work, a, pull * nx, pull * ny)
        credit_pin(work, b, -pull * nx, -pull * ny)
    for angle in work.angles:
        turn = -angle.multiplier / h
        note(work, angle.a, BENDING, turn * angle.ax, turn * angle.ay)
        note(work, angle.b, BENDING, -turn * (angle.ax + angle.cx), -turn * (angle.ay + angle.cy))
        note(work, angle.c, BENDING, turn * angle.cx, turn * angle.cy)
    for k in range(now.contacts):
        c = work.contacts[k]
        for i, share in ((c.a, c.share_a / h), (c.b, c.share_b / h)):
            if c.normal > 0:
                note(work, i, NORMAL, share * c.normal * c.gx, share * c.normal * c.gy)
                note(work, i, FRICTION, -share * c.tangent * c.gy, share * c.tangent * c.gx)
    for i, p in enumerate(nodes):
        work.velocities[i, 0], work.velocities[i, 1] = (
            (p.x - p.x0 + p.lag_x) / h,
            (p.y - p.y0 + p.lag_y) / h,
        )


@routine
def credit_alignment(work: Workspace) -> None:
    """The work of pins and winches in the impulses that `align_strand` has just given."""
    for link in work.links:
        credit_link(work, link.a, link.b, link.ux, link.uy, link.change, link.rate)


@helper
def credit_link(
    work: Workspace, a: int, b: int, ux: float, uy: float, impulse: float, rate: float
) -> None:
    """The work that a link's winch and its pins do with this impulse (N·s) of tension."""
    work.islands[work.nodes[a].island].work -= impulse * rate
    note(work, a, -1, impulse * ux, impulse * uy)
    note(work, b, -1, -impulse * ux, -impulse * uy)


@helper
def note(work: Workspace, i: int, column: int, jx: float, jy: float) -> None:
    """An impulse on point i, between this substep's move and the last. Column -1 is no tally's."""
    p = work.nodes[i]
    if p.w == 0:
        vx, vy = (p.vx + work.velocities[i, 0]) / 2, (p.vy + work.velocities[i, 1]) / 2
        work.islands[p.island].work -= jx * vx + jy * vy
    if column >= 0 and len(work.tally):
        work.tally[i, column] += jx
        work.tally[i, column + 1] += jy


@helper
def credit_pin(work: Workspace, p: Node, jx: float, jy: float) -> None:
    """If `p` is a pin, the work that it does against this impulse in this substep's move."""
    if p.w == 0:
        work.islands[p.island].work -= jx * p.vx + jy * p.vy


@helper
def drag_heat(friction: float, h: float) -> float:
    """The joules that air drag takes in a substep, for each kg × (m/s)²."""
    return 2 * math.tanh(friction * h / 2)


@helper
def close_books(work: Workspace, frame: Frame) -> tuple[float, float, float, bool]:
    """The frame's work, heat and energy removed (J), and whether the last is too much.

    Each island's energy is up to date. In a calm one, the method's own tiny error is not booked.
    """
    now, leaky = work.progress[0], False
    done, heat, removed, all_slight = now.blown_after - now.blown, 0.0, 0.0, 0.0
    for i in range(len(work.nodes) if frame.friction > 0 else 0):
        p = work.nodes[i]
        work.islands[p.island].heat += p.mass * p.dragged if p.w > 0 else 0.0
    for island in work.islands:
        lost = island.start + island.work - island.heat - island.removed - island.energy
        slight = LEAKY * max(island.kinetic, abs(island.work)) + 1e-4 * island.mass
        calm = not island.rough and abs(lost) < 1e-4 * (island.kinetic + island.mass)
        if lost > -slight and (island.warming or (island.jolted and not island.stepped)):
            island.heat += lost
        elif island.stepped and not island.rough:  # a pin or a winch changed speed in an instant
            island.work -= lost
        elif not calm:
            island.removed += lost
            leaky |= island.rough and abs(island.removed) > slight
        done, heat, removed = done + island.work, heat + island.heat, removed + island.removed
        all_slight += slight
    return done, heat, removed + now.projected, leaky or abs(now.projected) > all_slight
