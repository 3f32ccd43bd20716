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
from .rows import OBSTACLE, PEG, Strand, Workspace

MAX_SWEEPS, ANGLE_SWEEPS = 12, 4
SLOPPY = 1e-3  # a substep that leaves a larger strain than this counts as a compromise
BENT = 0.01  # and so does one that leaves a rigid angle out by this many radians


@helper
def solve_constraints(work: Workspace, frame: Frame, h: float) -> float:
    """Sweep over angles, strands and contacts until all hold, or their sweeps are used up.

    Returns the worst strain found in the last sweep of a strand that never came right.
    """
    nodes, worst, moved = work.nodes, 0.0, 0.0
    for sweep in range(MAX_SWEEPS):
        busy, stirred = False, sweep < 2 or moved > 1e-4
        if sweep < ANGLE_SWEEPS and h != PROJECTING:
            for angle in work.angles:
                error = solve_angle(nodes, angle, h)
                if error > EXACT:
                    busy = work.islands[nodes[angle.b].island].rough = True
                if sweep + 1 == ANGLE_SWEEPS and angle.k == 0 and error > BENT:
                    worst = max(worst, 2 * SLOPPY)
        for forwards in work.strands:
            strand = work.strands[forwards.mirror] if sweep % 2 else forwards
            # One that is done needs no more, unless a contact has moved it.
            if sweep == 0 or (sweep < strand.sweeps and (moved > 0 or not strand.done)):
                strain = sweep_strand(work, strand, sweep == 0, frame, h)
                stirred = stirred or strain > SLOPPY
                if sweep + 1 < strand.sweeps:
                    busy = busy or sweep == 0 or strain > EXACT
                elif strain > EXACT:
                    worst, work.islands[strand.island].rough = max(worst, strain), True
        moved = solve_contacts(work, stirred or not busy or sweep + 1 == MAX_SWEEPS, frame, h)
        if not busy and moved < (1e-7 if sweep < 3 else 2e-6):
            break
    return max(worst, 2 * SLOPPY) if len(work.pieces) and stop_short(work) else worst


@helper
def sweep_strand(work: Workspace, strand: Strand, first: bool, frame: Frame, h: float) -> float:
    """Solve a strand once, with any obstacles that it lies on. Returns the strain that it found."""
    if not first and len(work.bars) and strand.alone and choose_contacts(work, strand, frame):
        strand.strain = solve_draped(work, strand, h == PROJECTING)
    else:
        strand.strain = solve_strand(work.nodes, work.links, strand, first, h)
    strand.done = strand.alone and not first and strand.strain <= EXACT
    return strand.strain


@helper
def solve_contacts(work: Workspace, search: bool, frame: Frame, h: float) -> float:
    """Solve the known contacts, and then any that a `search` finds. Returns the largest move, m."""
    now, nodes, moved, solved = work.progress[0], work.nodes, 0.0, 0
    for look in range(2 if search and len(work.pieces) else 1):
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
