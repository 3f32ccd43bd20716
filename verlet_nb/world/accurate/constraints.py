"""Solve angles, links and contacts together. Each kind has a `prepare_…` and a `solve_…`.

Each correction acts along the direction that the link had when the substep began (SHAKE).
Correcting along the new direction, as games do, is what drains their energy.
"""

from ...core.jit import helper, routine
from ..frame import Frame
from .angles import solve_angle
from .collisions import follow_surface, meet_obstacle, stop_short
from .contacts import solve_contact
from .draping import choose_contacts, solve_draped
from .links import EXACT, PROJECTING, solve_strand
from .pegs import follow_peg, meet_peg
from .rows import OBSTACLE, PEG, Workspace

MAX_SWEEPS, ANGLE_SWEEPS = 12, 4
SLOPPY = 1e-3  # a substep that leaves a larger strain than this counts as a compromise


@helper
def solve_constraints(work: Workspace, frame: Frame, h: float) -> float:
    """Sweep over angles, strands and contacts until all hold, or their sweeps are used up.

    Returns the worst strain found in the last sweep of a strand that never came right.
    """
    nodes, worst, moved = work.nodes, 0.0, 0.0
    for sweep in range(MAX_SWEEPS):
        busy = False
        if sweep < ANGLE_SWEEPS and h != PROJECTING:
            for angle in work.angles:
                if solve_angle(nodes, angle, h) > EXACT:
                    busy = work.islands[nodes[angle.b].island].rough = True
        for forwards in work.strands:
            strand = work.strands[forwards.mirror] if sweep % 2 else forwards
            # One that is done needs no more, unless a contact has moved it.
            if sweep == 0 or (sweep < strand.sweeps and (moved > 0 or not strand.done)):
                if (
                    sweep
                    and len(work.bars)
                    and strand.alone
                    and choose_contacts(work, strand, frame)
                ):
                    strain = solve_draped(work, strand, h == PROJECTING)
                else:
                    strain = solve_strand(nodes, work.links, strand, sweep == 0, h)
                strand.strain, strand.done = strain, strand.alone and sweep > 0 and strain <= EXACT
                if sweep + 1 < strand.sweeps:
                    busy = busy or sweep == 0 or strain > EXACT
                elif strain > EXACT:
                    worst, work.islands[strand.island].rough = max(worst, strain), True
        moved = solve_contacts(work, frame, h)
        if not busy and moved < (1e-7 if sweep < 3 else 2e-6):
            break
    return max(worst, 2 * SLOPPY) if len(work.pieces) and stop_short(work) else worst


@helper
def solve_contacts(work: Workspace, frame: Frame, h: float) -> float:
    """Solve the known contacts, and then any new ones. Returns the largest move, in metres."""
    now, nodes, moved, solved = work.progress[0], work.nodes, 0.0, 0
    for look in range(2 if len(work.pieces) else 1):
        if look:
            find_contacts(work, frame, h)
        for k in range(solved, now.contacts):
            c = work.contacts[k]
            if c.kind == OBSTACLE:
                follow_surface(work, c, frame)
            elif c.kind == PEG:
                follow_peg(work, c)
            if h == PROJECTING:
                c.mu = c.static_mu = 0.0
            moved = max(moved, solve_contact(c, nodes[c.a], nodes[c.b]))
        solved = now.contacts
    return moved


@routine
def find_contacts(work: Workspace, frame: Frame, h: float) -> None:
    """Add a contact for each point and each link that has come up against an obstacle."""
    for i, p in enumerate(work.nodes):
        if p.w > 0:
            meet_obstacle(work, i, frame, h)
    for bar in work.bars:
        meet_peg(work, bar, frame, h)
