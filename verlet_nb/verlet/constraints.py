"""How the accurate solver holds links at their length and joints at their angle.

Each correction acts along the direction that the link had when the substep began (SHAKE).
Correcting along the new direction, as games do, is what drains their energy.
"""

from typing import Any

from ..compiled import helper
from .bends import read_bend, solve_bend
from .contacts import separate
from .geometry import direction
from .strands import EXACT, solve_strand
from .workspace import SOFT_LAG

MAX_SWEEPS, ANGLE_SWEEPS = 12, 4
MENDING = 1e-7  # s: a "substep" so short that only rigid links and contacts act in it


@helper
def constrain(work: Any, n_contacts: int, grip: float, h: float) -> float:
    """Sweep over angles, strands and contacts until all hold, or their sweeps are used up.

    Returns the worst strain found in the last sweep of a strand that never came right.
    """
    nodes, worst, moved = work.nodes, 0.0, 0.0
    for sweep in range(MAX_SWEEPS):
        busy = False
        if sweep < ANGLE_SWEEPS and h != MENDING:
            for bend in work.bends:
                if solve_bend(nodes, bend, h) > EXACT:
                    busy = work.islands[nodes[bend.b].island].rough = True
        for forwards in work.strands:
            strand = work.strands[forwards.mirror] if sweep % 2 else forwards
            # One that is done needs no more, unless a contact has moved it.
            if sweep == 0 or (sweep < strand.sweeps and (moved > 0 or not strand.done)):
                strain = solve_strand(nodes, work.rods, strand, sweep == 0, h == MENDING)
                strand.done = strand.alone and sweep > 0 and strain <= EXACT
                if sweep + 1 < strand.sweeps:
                    busy = busy or sweep == 0 or strain > EXACT
                elif strain > EXACT:
                    worst, work.islands[strand.island].rough = max(worst, strain), True
        moved = separate(nodes, work.contacts, n_contacts, grip)
        if not busy and (moved < 1e-7 or sweep >= 3):
            break
    return worst


@helper
def aim(work: Any, h: float) -> None:
    """Note each rod's and each bend's direction and goal at the start of a substep."""
    nodes = work.nodes
    for bend in work.bends:
        bend.before, bend.ax, bend.ay, bend.cx, bend.cy = read_bend(nodes, bend)
        bend.torque = 0.0
    lag = max(h, SOFT_LAG)
    for rod in work.rods:
        a, b = nodes[rod.a], nodes[rod.b]
        rod.nx, rod.ny, size = direction(b.x - a.x, b.y - a.y)
        rod.goal, rod.give, rod.pull = rod.length, 0.0, 0.0
        if rod.firm > 0:  # tension = k × (stretch + lag × its rate), written as a goal that gives
            rod.give = 1 / (rod.firm * h * lag)
            rod.goal += (1 - h / lag) * (size - rod.length)
