"""The accurate solver: velocity Verlet with constraints (RATTLE), in several substeps a frame.

`substep` is the method. The rest chooses how long each may be, and runs a frame of them.
`work` is a Workspace: see there for the columns, such as a point's `w`, which is 1/mass.
"""

import math
from typing import Any

from ..compiled import helper, kernel
from .constraints import aim, constrain
from .contacts import bounce, find_contacts, knock
from .forces import accelerate, damp_springs
from .guard import note_energy, remove_gain
from .mending import mend
from .strands import align_strand
from .workspace import Frame, Workspace, load, store

MAX_TURN = 0.1  # radians that a link may turn in a substep
MAX_STRESS = 0.5  # tension × h² / (mass × length); a taut rope goes unstable near 2
MAX_GROWTH = 1.05  # from one substep to the next; a seesawing one would shake a taut string
SLOPPY = 1e-3  # a substep that leaves a larger strain than this counts as a compromise
WRECKED = 0.5  # and after one this large, the energy guard cannot wait for the end of the frame


@helper
def substep(work: Any, frame: Any, h: float) -> float:
    """Move on by `h` seconds. Returns the worst strain that the last sweep still found."""
    kept = math.exp(-frame.friction * h / 2) if frame.friction > 0 else 1.0
    aim(work, h)

    damp_springs(work, h / 2)
    for p in work.nodes:  # half a kick to the velocity, then a drift of the position
        if p.w > 0:  # not pinned
            p.vx, p.vy = p.vx * kept + p.ax * h / 2, p.vy * kept + p.ay * h / 2
        p.x0, p.y0, p.bears, p.knocked = p.x, p.y, False, False
        p.x, p.y = p.x + p.vx * h, p.y + p.vy * h

    n_contacts = find_contacts(work, frame, h)
    knock(work, n_contacts, frame, h)
    strain = constrain(work, n_contacts, frame.grip, h)

    for p in work.nodes:  # its velocity is whatever got it there
        p.vx, p.vy = (p.x - p.x0) * (1 / h), (p.y - p.y0) * (1 / h)
    accelerate(work, frame, h)
    for p in work.nodes:  # the other half of the kick
        if p.w > 0:
            p.vx, p.vy = (p.vx + p.ax * h / 2) * kept, (p.vy + p.ay * h / 2) * kept
    damp_springs(work, h / 2)

    rebound(work, n_contacts, frame.grip, h)
    return strain


@helper
def rebound(work: Any, n_contacts: int, grip: float, h: float) -> None:
    """Bounce what touched. A hard hit is passed on through the links, so a body bounces whole."""
    rounds = 1
    for k in range(n_contacts):
        contact = work.contacts[k]
        if contact.push > 0:
            work.islands[work.nodes[contact.a].island].rough = True
            rounds = 5 if contact.rebound > 0.2 else rounds
    for done in range(rounds):
        if done:
            for strand in work.strands:
                align_strand(work.nodes, work.rods, strand)
        bounce(work.nodes, work.contacts, n_contacts, grip, h)


@helper
def safe_step(work: Any, per_pull: float, frame: Any) -> float:
    """The longest substep in which no link turns too far or is too taut to stay stable."""
    nodes, rods, h = work.nodes, work.rods, frame.longest
    for strand in work.strands:
        rate = 0.0  # 1/h², at least
        stress = per_pull / (MAX_STRESS if strand.alone else 3 * MAX_STRESS)  # a net damps itself
        for k in range(strand.start, strand.stop):
            rod = rods[k]
            a, b = nodes[rod.a], nodes[rod.b]
            sideways = rod.nx * (b.vy - a.vy) - rod.ny * (b.vx - a.vx)
            turning = sideways * rod.inverse * (1 / MAX_TURN)
            rate = max(rate, turning * turning, abs(rod.pull) * stress * rod.w * rod.inverse)
        if rate * frame.longest * frame.longest > 1:
            work.islands[strand.island].rough = True
            # A net is never solved exactly, so it would go on asking for more.
            floor = frame.shortest if strand.alone else max(frame.shortest, frame.longest / 4)
            h = min(h, max(1 / math.sqrt(rate), floor))
    return h


@helper
def run_substeps(work: Any, frame: Any) -> tuple[int, int, float]:
    """Fill a frame with substeps. Returns their count, the compromises and the energy removed."""
    for rod in work.rods:
        rod.pull = work.tensions[rod.link]  # in newtons, until the first substep
    accelerate(work, frame, frame.longest)

    left, h, count, sloppy, removed = frame.dt, 0.0, 0, 0, 0.0
    per_pull = 1.0  # newtons of tension for each unit of a rod's pull
    while left > 0:
        most = min(safe_step(work, per_pull, frame), MAX_GROWTH * h if count else left)
        remaining = max(1, math.ceil(left / most - 1e-6))
        h, last = left / remaining, h
        strain = substep(work, frame, h)
        sloppy += strain > SLOPPY or frame.softening < 1
        per_pull = 2 / (h * (h + last))  # a pull also answers the last substep's closing kick
        left, count = (remaining - 1) * h, count + 1
        if left == 0 or strain > WRECKED:
            finish_rods(work, per_pull, h)
            removed += remove_gain(work, frame)
    return count, sloppy, removed


@helper
def finish_rods(work: Any, per_pull: float, h: float) -> None:
    """Note the tensions, and stop the rods stretching, which the next substep would have done."""
    for strand in work.strands:
        align_strand(work.nodes, work.rods, strand)
    for rod in work.rods:
        work.tensions[rod.link] = rod.pull * (per_pull if rod.k == 0 else 1 / (h * h))


@kernel
def advance(positions: Any, velocities: Any, anchors: Any, settings: Any, *tables: Any) -> Any:
    """One frame, in place. Returns what `run_substeps` does."""
    frame, work = Frame(*settings), Workspace(*tables)
    for island in work.islands:
        island.rough = frame.softening < 1
    load(work.nodes, positions, velocities, anchors, frame)
    mend(work, frame)
    note_energy(work, frame)
    report = run_substeps(work, frame)
    store(work.nodes, positions, velocities, anchors)
    return report
