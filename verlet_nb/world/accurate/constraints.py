"""Solve angles, links and contacts together. Each kind has a `prepare_…` and a `solve_…`.

Each correction acts along the direction that the link had when the substep began (SHAKE).
Correcting along the new direction, as games do, is what drains their energy.
"""

from ...core.jit import helper
from .angles import solve_angle
from .contacts import solve_contacts
from .links import EXACT, solve_strand
from .rows import Workspace

MAX_SWEEPS, ANGLE_SWEEPS = 12, 4
PROJECTING = 1e-7  # s: a "substep" so short that only rigid links and contacts act in it


@helper
def solve_constraints(work: Workspace, n_contacts: int, mu: float, h: float) -> float:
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
                strain = solve_strand(nodes, work.links, strand, sweep == 0, h == PROJECTING)
                strand.done = strand.alone and sweep > 0 and strain <= EXACT
                if sweep + 1 < strand.sweeps:
                    busy = busy or sweep == 0 or strain > EXACT
                elif strain > EXACT:
                    worst, work.islands[strand.island].rough = max(worst, strain), True
        moved = solve_contacts(nodes, work.contacts, n_contacts, mu)
        if not busy and (moved < 1e-7 or sweep >= 3):
            break
    return worst
