"""Stop the accurate solver from making energy: after a rough frame, take back what was gained."""

import math

from ...core.jit import helper, routine
from ..frame import Frame
from .rows import Island, Workspace

HELD_SPEED = 25.0  # m/s: the limit for whatever is joined to the point in the hand


@helper
def gain(island: Island) -> float:
    """The joules that a rough island has, beyond what it had and the work that was done on it."""
    return island.energy - island.start - island.work if island.rough else 0.0


@routine
def remove_gain(work: Workspace, frame: Frame) -> bool:
    """Slow each island that has gained energy. Returns whether there was any."""
    # What rests on a soft link or an angle still carries the last half kick of its weight.
    still = 0.6 * work.longest * math.sqrt(frame.gravity * frame.gravity + frame.wind * frame.wind)
    slowed = False
    for keep_momentum in (True, False):  # if calming its shaking will do, a body keeps its flight
        gained = False
        for island in work.islands:
            gained = gained or gain(island) > 0
        if gained:
            find_mean_velocity(work, keep_momentum)
            slow_down(work, still)
            slowed = True
    return slowed


@helper
def limit_speed(work: Workspace, held: int) -> None:
    """A shaken rope would crack at the speed of sound."""
    if held >= 0:
        for p in work.nodes:
            square = p.vx * p.vx + p.vy * p.vy
            if square > HELD_SPEED**2 and p.w > 0 and p.island == work.nodes[held].island:
                share = HELD_SPEED / math.sqrt(square)
                p.vx, p.vy = p.vx * share, p.vy * share
                work.islands[p.island].removed += p.mass * (square - HELD_SPEED**2) / 2
                work.islands[p.island].rough = True


@helper
def find_mean_velocity(work: Workspace, keep_momentum: bool) -> None:
    """The velocity that each island is to keep. What hangs from a pin has none."""
    for island in work.islands:
        island.vx = island.vy = 0.0
    for p in work.nodes:
        island = work.islands[p.island]
        if keep_momentum and not island.pinned:
            island.vx += p.vx * p.mass / island.mass
            island.vy += p.vy * p.mass / island.mass


@helper
def slow_down(work: Workspace, still: float) -> None:
    """Take each island's gain from its motion about that velocity, down to `still` (m/s)."""
    islands = work.islands
    for island in islands:
        island.kinetic = 0.0
    for p in work.nodes:
        if p.w > 0:
            ux, uy = p.vx - islands[p.island].vx, p.vy - islands[p.island].vy
            islands[p.island].kinetic += p.mass * (ux * ux + uy * uy) / 2
    for island in islands:
        taken = max(0.0, min(gain(island), island.kinetic - island.mass * still * still / 2))
        island.slowing = 1 - math.sqrt(1 - taken / island.kinetic) if taken > 0 else 0.0
        island.energy -= taken
    for p in work.nodes:
        if p.w > 0:
            island = islands[p.island]
            p.vx -= (p.vx - island.vx) * island.slowing
            p.vy -= (p.vy - island.vy) * island.slowing
