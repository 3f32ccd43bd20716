"""Stop the accurate solver from making energy: after a rough frame, take back what was gained."""

import math

from ...core.jit import helper
from ..frame import Frame
from .energy import add_up
from .forces import HAND_STRENGTH
from .rows import Nodes, Workspace

HELD_SPEED = 25.0  # m/s: the limit for whatever is joined to the point in the hand


@helper
def note_energy(work: Workspace, frame: Frame) -> None:
    """Before a frame: allow each island the energy that it has."""
    add_up(work, work.lengths, work.tensions, frame.gravity, frame.wind)
    for island in work.islands:
        island.allowed = island.energy
    for p in work.nodes:
        p.x_first, p.y_first = p.x, p.y


@helper
def remove_gain(work: Workspace, frame: Frame) -> float:
    """Slow each rough island that has too much. Returns the energy taken, J."""
    removed, rough = limit_speed(work.nodes, frame.held), False
    for island in work.islands:
        rough = rough or island.rough
    if not rough:
        return removed
    allow_for_work(work, frame)
    add_up(work, work.lengths, work.tensions, frame.gravity, frame.wind)
    # What rests on a soft link or an angle still carries the last half kick of its weight.
    still = 0.6 * work.longest * math.sqrt(frame.gravity * frame.gravity + frame.wind * frame.wind)
    for keep_momentum in (True, False):  # if calming its shaking will do, a body keeps its flight
        gained = False
        for island in work.islands:
            gained = gained or (island.rough and island.energy > island.allowed)
        if gained:
            find_mean_velocity(work, keep_momentum)
            removed += slow_down(work, still)
    return removed


@helper
def limit_speed(nodes: Nodes, held: int) -> float:
    """A shaken rope would crack at the speed of sound. Returns the energy taken out, J."""
    removed = 0.0
    if held >= 0:
        for p in nodes:
            square = p.vx * p.vx + p.vy * p.vy
            if square > HELD_SPEED**2 and p.w > 0 and p.island == nodes[held].island:
                share = HELD_SPEED / math.sqrt(square)
                p.vx, p.vy = p.vx * share, p.vy * share
                removed += p.mass * (square - HELD_SPEED**2) / 2
    return removed


@helper
def allow_for_work(work: Workspace, frame: Frame) -> None:
    """The hand and a moving pin do work: at most their greatest force, times how far they went."""
    for i, p in enumerate(work.nodes):
        if p.w == 0 or i == frame.held:
            island, dx, dy = work.islands[p.island], p.x - p.x_first, p.y - p.y_first
            force = island.mass * (HAND_STRENGTH + 2 * abs(frame.gravity))
            island.allowed += force * math.sqrt(dx * dx + dy * dy)
            p.x_first, p.y_first = p.x, p.y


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
def slow_down(work: Workspace, still: float) -> float:
    """Take each island's gain from its motion about that velocity, down to `still` (m/s)."""
    islands, removed = work.islands, 0.0
    for island in islands:
        island.kinetic = 0.0
    for p in work.nodes:
        if p.w > 0:
            ux, uy = p.vx - islands[p.island].vx, p.vy - islands[p.island].vy
            islands[p.island].kinetic += p.mass * (ux * ux + uy * uy) / 2
    for island in islands:
        gain = island.energy - island.allowed if island.rough else 0.0
        taken = max(0.0, min(gain, island.kinetic - island.mass * still * still / 2))
        island.slowing = 1 - math.sqrt(1 - taken / island.kinetic) if taken > 0 else 0.0
        island.energy, removed = island.energy - taken, removed + taken
    for p in work.nodes:
        if p.w > 0:
            island = islands[p.island]
            p.vx -= (p.vx - island.vx) * island.slowing
            p.vy -= (p.vy - island.vy) * island.slowing
    return removed
