"""The accurate solver's method: velocity Verlet with constraints (RATTLE).

A substep is `begin_substep` and then `end_substep`. Added forces are worked out between the two.
See rows.py for the columns, such as a point's `w`, which is 1/mass.
"""

import math

from ...core.jit import helper, routine
from ..frame import Frame
from .angles import prepare_angles
from .books import credit_alignment, credit_pushes, credit_reactions, drag_heat, open_tally
from .collisions import prepare_contacts
from .constraints import solve_constraints
from .contacts import bounce_all, close_contacts
from .drives import steer
from .forces import accelerate, damp_springs
from .impacts import resolve_impacts
from .links import align_strand
from .rows import Workspace

PILE_ROUNDS = 100  # of `bounce_all`, at the end of a frame


@helper
def begin_substep(work: Workspace, frame: Frame, h: float) -> float:
    """Move the points on by `h` seconds. Returns the worst strain that the last sweep found."""
    kept, driven = speed_kept(frame, h), work.progress[0].driven
    prepare_angles(work.nodes, work.angles)
    if len(work.pieces):
        for p in work.nodes:
            p.vx0, p.vy0 = p.vx, p.vy
    if driven:
        steer(work, frame, h)
        open_tally(work, frame, h)

    damp_springs(work, h / 2)
    for p in work.nodes:  # half a kick to the velocity, then a drift of the position
        if p.w > 0:  # not pinned
            p.vx, p.vy = p.vx * kept + p.ax * (h / 2), p.vy * kept + p.ay * (h / 2)
        p.x0, p.y0 = p.x, p.y
        p.x, p.y = p.x + p.vx * h, p.y + p.vy * h

    prepare_contacts(work, frame, h)
    if len(work.pairs):
        resolve_impacts(work, frame, h)
    strain = solve_constraints(work, frame, h)

    for p in work.nodes:  # its velocity is whatever got it there
        p.vx, p.vy = (p.x - p.x0) * (1 / h), (p.y - p.y0) * (1 / h)
        if len(work.pairs):
            p.vx, p.vy = p.vx + p.lag_x * (1 / h), p.vy + p.lag_y * (1 / h)
    return strain


@helper
def end_substep(work: Workspace, frame: Frame, h: float) -> bool:
    """Bring the velocities up to the same time. Returns whether a contact is left too deep."""
    kept, driven = speed_kept(frame, h), work.progress[0].driven
    accelerate(work, frame, h)
    if driven:
        credit_pushes(work, frame, h)

    warming = drag_heat(frame.friction, h) if frame.friction > 0 else 0.0
    for p in work.nodes:  # the other half of the kick
        if p.w > 0:
            if warming:
                p.dragged += warming * (p.vx * p.vx + p.vy * p.vy)
            p.vx, p.vy = (p.vx + p.ax * (h / 2)) * kept, (p.vy + p.ay * (h / 2)) * kept
    damp_springs(work, h / 2)

    hard, deep = close_contacts(work)
    rebound(work, 5 if hard else 1, h)
    if len(work.pairs) and work.progress[0].left == 0:
        calm_piles(work, h)
    if driven:
        credit_reactions(work, h)
    return deep


@helper
def take_back(work: Workspace) -> None:
    """Undo `begin_substep`. That can be done only where there are obstacles."""
    for p in work.nodes:
        p.x, p.y, p.vx, p.vy = p.x0, p.y0, p.vx0, p.vy0


@helper
def speed_kept(frame: Frame, h: float) -> float:
    """The share of its speed that air drag leaves a point in half a substep."""
    return math.exp(-frame.friction * h / 2) if frame.friction > 0 else 1.0


@helper
def rebound(work: Workspace, rounds: int, h: float) -> None:
    """Bounce what touched. A hard hit is passed on through the links, so a body bounces whole."""
    for done in range(rounds):
        if done:
            for strand in work.strands:
                align_strand(work.nodes, work.links, strand)
            if work.progress[0].driven:
                credit_alignment(work)
        bounce_all(work, h)


@routine
def calm_piles(work: Workspace, h: float) -> None:
    """One round leaves the last half kick in the top of a pile, which would seem to be sinking."""
    for _ in range(PILE_ROUNDS):
        if bounce_all(work, h) < 1e-6:
            break
