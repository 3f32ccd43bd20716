"""The accurate solver: velocity Verlet with constraints (RATTLE), in several substeps a frame.

`substep` is the method. The rest chooses how long each may be, and runs a frame of them.
See rows.py for the columns, such as a point's `w`, which is 1/mass.
"""

import math

from ...core.jit import Vectors, helper, kernel
from ..frame import Field, Fields, Frame
from .angles import prepare_angles
from .constraints import solve_constraints
from .contacts import bounce, prepare_contacts, resolve_impacts
from .energy_limit import note_energy, remove_gain
from .forces import accelerate, damp_springs
from .links import align_strand, prepare_links
from .projection import project
from .rows import Workspace, load, store

MAX_TURN = 0.1  # radians that a link may turn in a substep
MAX_STRESS = 0.5  # tension × h² / (mass × length); a taut rope goes unstable near 2
MAX_GROWTH = 1.05  # from one substep to the next; a seesawing one would shake a taut string
SLOPPY = 1e-3  # a substep that leaves a larger strain than this counts as a compromise
WRECKED = 0.5  # and after one this large, the energy limit cannot wait for the end of the frame


@helper
def substep(work: Workspace, frame: Frame, h: float) -> float:
    """Move on by `h` seconds. Returns the worst strain that the last sweep still found."""
    kept = math.exp(-frame.friction * h / 2) if frame.friction > 0 else 1.0
    prepare_angles(work.nodes, work.angles)
    prepare_links(work.nodes, work.links, h)

    damp_springs(work, h / 2)
    for p in work.nodes:  # half a kick to the velocity, then a drift of the position
        if p.w > 0:  # not pinned
            p.vx, p.vy = p.vx * kept + p.ax * h / 2, p.vy * kept + p.ay * h / 2
        p.x0, p.y0, p.supported, p.struck = p.x, p.y, False, False
        p.x, p.y = p.x + p.vx * h, p.y + p.vy * h

    n_contacts = prepare_contacts(work, frame, h)
    resolve_impacts(work, n_contacts, frame, h)
    strain = solve_constraints(work, n_contacts, frame.mu, h)

    for p in work.nodes:  # its velocity is whatever got it there
        p.vx, p.vy = (p.x - p.x0) * (1 / h), (p.y - p.y0) * (1 / h)
    accelerate(work, frame, h)
    for p in work.nodes:  # the other half of the kick
        if p.w > 0:
            p.vx, p.vy = (p.vx + p.ax * h / 2) * kept, (p.vy + p.ay * h / 2) * kept
    damp_springs(work, h / 2)

    rebound(work, n_contacts, frame.mu, h)
    return strain


@helper
def rebound(work: Workspace, n_contacts: int, mu: float, h: float) -> None:
    """Bounce what touched. A hard hit is passed on through the links, so a body bounces whole."""
    rounds = 1
    for k in range(n_contacts):
        contact = work.contacts[k]
        if contact.normal > 0:
            work.islands[work.nodes[contact.a].island].rough = True
            rounds = 5 if contact.rebound > 0.2 else rounds
    for done in range(rounds):
        if done:
            for strand in work.strands:
                align_strand(work.nodes, work.links, strand)
        bounce(work.nodes, work.contacts, n_contacts, mu, h)


@helper
def safe_step(work: Workspace, per_multiplier: float) -> float:
    """The longest substep in which no link turns too far or is too taut to stay stable."""
    nodes, links, h = work.nodes, work.links, work.longest
    for strand in work.strands:
        rate = 0.0  # 1/h², at least
        most = MAX_STRESS if strand.alone else 3 * MAX_STRESS  # a net damps itself
        stress = per_multiplier / most
        for k in range(strand.start, strand.stop):
            link = links[k]
            a, b = nodes[link.a], nodes[link.b]
            sideways = link.nx * (b.vy - a.vy) - link.ny * (b.vx - a.vx)
            turning = sideways * link.inverse * (1 / MAX_TURN)
            taut = abs(link.multiplier) * stress * link.w * link.inverse
            rate = max(rate, turning * turning, taut)
        if rate * work.longest * work.longest > 1:
            work.islands[strand.island].rough = True
            # A net is never solved exactly, so it would go on asking for more.
            floor = work.shortest if strand.alone else max(work.shortest, work.longest / 4)
            h = min(h, max(1 / math.sqrt(rate), floor))
    return h


@helper
def run_substeps(work: Workspace, frame: Frame) -> tuple[int, int, float]:
    """Fill a frame with substeps. Returns their count, the compromises and the energy removed."""
    for link in work.links:
        link.multiplier = work.tensions[link.index]  # in newtons, until the first substep
    accelerate(work, frame, work.longest)

    left, h, count, sloppy, removed = frame.dt, 0.0, 0, 0, 0.0
    per_multiplier = 1.0  # newtons of tension for each unit of a link's multiplier
    while left > 0:
        most = min(safe_step(work, per_multiplier), MAX_GROWTH * h if count else left)
        remaining = max(1, math.ceil(left / most - 1e-6))
        h, last = left / remaining, h
        strain = substep(work, frame, h)
        sloppy += strain > SLOPPY or work.softening < 1
        per_multiplier = 2 / (h * (h + last))  # it also answers the last substep's closing kick
        left, count = (remaining - 1) * h, count + 1
        if left == 0 or strain > WRECKED:
            finish_links(work, per_multiplier, h)
            removed += remove_gain(work, frame)
    return count, sloppy, removed


@helper
def finish_links(work: Workspace, per_multiplier: float, h: float) -> None:
    """Note the tensions, and stop the links stretching, which the next substep would have done."""
    for strand in work.strands:
        align_strand(work.nodes, work.links, strand)
    for link in work.links:
        newtons = per_multiplier if link.k == 0 else 1 / (h * h)
        work.tensions[link.index] = link.multiplier * newtons


@kernel
def advance(
    positions: Vectors, velocities: Vectors, anchors: Vectors, settings: Fields, *tables: Field
) -> tuple[int, int, float]:
    """One frame, in place. Returns what `run_substeps` does."""
    frame, work = Frame(*settings), Workspace(*tables)
    for island in work.islands:
        island.rough = work.softening < 1
    load(work.nodes, positions, velocities, anchors, frame)
    project(work, frame)
    note_energy(work, frame)
    report = run_substeps(work, frame)
    store(work.nodes, positions, velocities, anchors)
    return report
