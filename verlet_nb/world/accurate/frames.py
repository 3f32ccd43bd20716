"""Fill a frame with the accurate solver's substeps, each as long as is safe."""

import math

from ...core.jit import Vectors, helper, kernel, routine
from ..frame import Field, Fields, Frame
from ..geometry import direction
from .books import close_books, credit_alignment, credit_pushes, open_books
from .constraints import SLOPPY
from .drives import arrive
from .energy import add_up
from .energy_limit import limit_speed, remove_gain
from .forces import accelerate, ask_for_forces
from .links import align_strand
from .projection import project
from .rows import Strand, Workspace, load, store
from .substeps import begin_substep, end_substep, take_back

MAX_TURN = 0.1  # radians that a link may turn in a substep
MAX_STRESS = 0.5  # tension × h² / (mass × length); a taut rope goes unstable near 2
MAX_GROWTH = 1.05  # from one substep to the next; a seesawing one would shake a taut string
UNSOLVED = 1e-5  # a strain that the next substep, if much shorter, would turn into a kick
WRECKED = 0.5  # after a strain this large, the energy limit cannot wait for the end of the frame

# The seconds that are left, or -1 at the end. Then the number of substeps, the length of the last
# and the compromise; the five arguments of `books.enter`; and whether the tensions are means.
Outcome = tuple[float, int, float, float, float, float, float, float, float, bool]


@kernel
def advance(
    positions: Vectors, anchors: Vectors, resume: bool, settings: Fields, *tables: Field
) -> Outcome:
    """One frame, in place.

    If there are added forces, it stops in each substep. Fill them in, and call it with `resume`.
    """
    frame, work = Frame(*settings), Workspace(*tables)
    now = work.progress[0]
    if not resume:
        begin_frame(work, frame, positions, anchors)
    while resume or now.left > 0:
        if not resume:
            choose_substep(work)
            now.strain = begin_substep(work, frame, now.h)
            if len(work.pieces) and now.h > 1.5 * work.shortest and was_too_long(work):
                take_back(work)
                now.left, now.count = now.left + now.h, now.count - 1
                now.h, now.most = now.last_h, max(now.h / 2, work.shortest)
                now.retrying = True
                continue
            if now.driven:
                credit_pushes(work, frame, now.h)
            if len(work.exchange):
                ask_for_forces(work)
                return now.left, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, False
        deep, resume = end_substep(work, frame, now.h), False
        now.sloppy += deep or now.strain > SLOPPY or work.softening < 1
        if now.left == 0 or now.strain > WRECKED:
            settle(work, frame)
    store(work, positions, anchors)
    done, heat, removed, leaky = close_books(work, frame)
    compromise = max(now.sloppy, 1 if leaky else 0) / now.count
    books = now.energy_before, now.energy_after, done, heat, removed
    return (-1.0, now.count, now.h, compromise) + books + (now.stepped,)


@helper
def begin_frame(work: Workspace, frame: Frame, positions: Vectors, anchors: Vectors) -> None:
    now = work.progress[0]
    now.left, now.h, now.count, now.sloppy, now.stepped = frame.dt, 0.0, 0, 0, False
    now.longest = min(work.longest, frame.dt / max(1, len(work.paths) - 1))
    now.per_multiplier, now.most, now.retrying = 1.0, frame.dt, False
    for island in work.islands:
        island.rough, island.warming = work.softening < 1, island.damped
        island.stepped = island.jolted = False
        island.work = island.heat = island.removed = 0.0
    load(work, positions, anchors, frame)
    for attempt in range(2):  # again, if points had to be moved into place
        energy = open_books(work, frame)
        if attempt == 0:
            now.energy_before = energy
        now.projected = now.energy_before - energy
        if attempt or not project(work, frame):
            break
    outside = len(work.exchange) + len(work.paths) + len(work.tally)
    now.driven = now.stepped or frame.held >= 0 or outside > 0
    for link in work.links:
        link.multiplier = work.tensions[link.index]  # in newtons, until the first substep
        if link.k == 0:
            work.tensions[link.index] = 0.0
    accelerate(work, frame, work.longest)


@helper
def choose_substep(work: Workspace) -> None:
    """Share the rest of the frame out into equal substeps, and take the first."""
    now = work.progress[0]
    # The multipliers of a substep that was taken back are no guide.
    most = now.most if now.retrying else min(safe_step(work), now.most)
    now.retrying = False
    remaining = max(1, math.ceil(now.left / most - 1e-6))
    now.h, now.last_h = now.left / remaining, now.h
    now.left, now.count = (remaining - 1) * now.h, now.count + 1
    now.most = MAX_GROWTH * now.h
    # A multiplier also answers the last substep's closing kick.
    now.per_multiplier = 2 / (now.h * (now.h + now.last_h))


@helper
def safe_step(work: Workspace) -> float:
    """The longest substep in which no link turns too far or is too taut to stay stable."""
    now = work.progress[0]
    h = now.longest
    for strand in work.strands:
        if strand.alone or now.count == 0:
            turning, stress = turning_and_stress(work, strand)
        else:  # for a net, what its last sweep saw is near enough, and far quicker
            turning, stress = strand.turn / now.h, strand.stress
        most = MAX_STRESS if strand.alone else 3 * MAX_STRESS  # a net damps itself
        rate = max(turning * turning / MAX_TURN**2, stress * now.per_multiplier / most)  # 1/h²
        if rate * work.longest * work.longest > 1:
            work.islands[strand.island].rough = True
            # A net is never solved exactly, so it would go on asking for more.
            floor = work.shortest if strand.alone else max(work.shortest, work.longest / 4)
            h = min(h, max(1 / math.sqrt(rate), floor))
    return h


@helper
def turning_and_stress(work: Workspace, strand: Strand) -> tuple[float, float]:
    """The most that any of its links has of each: rad/s, and multiplier × w / length."""
    turning = stress = 0.0
    for k in range(strand.start, strand.stop):
        link = work.links[k]
        a, b = work.nodes[link.a], work.nodes[link.b]
        sideways = link.nx * (b.vy - a.vy) - link.ny * (b.vx - a.vx)
        turning = max(turning, abs(sideways) * link.inverse)
        stress = max(stress, abs(link.multiplier) * link.w * link.inverse)
    return turning, stress


@routine
def was_too_long(work: Workspace) -> bool:
    """A light string on a peg is thrown off by one bad substep, and nothing warns of its load."""
    for strand in work.strands:
        if strand.alone and (
            strand.strain > UNSOLVED or turning_and_stress(work, strand)[1] > 2 * MAX_STRESS
        ):
            work.islands[strand.island].rough = True
            return True
    return False


@helper
def settle(work: Workspace, frame: Frame) -> None:
    """Stop the links stretching, as the next substep would; and take back any energy gained."""
    now = work.progress[0]
    if now.left == 0:
        arrive(work, frame)
    for strand in work.strands:
        align_strand(work.nodes, work.links, strand)
    if now.driven:
        credit_alignment(work)
    note_tensions(work, frame)
    limit_speed(work, frame.held)
    for attempt in range(2):  # again, if some was taken back
        kinetic, gravitational, elastic, now.blown_after = add_up(
            work, work.lengths, work.tensions, frame.gravity, frame.wind
        )
        now.energy_after = kinetic + (gravitational + elastic)
        if attempt or not remove_gain(work, frame):
            break


@helper
def note_tensions(work: Workspace, frame: Frame) -> None:
    """Those of the last substep; or the frame's mean, if a pin or a winch changed speed before."""
    now, nodes = work.progress[0], work.nodes
    for link in work.links:
        if link.k == 0 and work.islands[nodes[link.a].island].stepped:
            impulse = work.tensions[link.index] + link.change
            work.tensions[link.index] = impulse / frame.dt if now.left == 0 else impulse
        else:
            newtons = now.per_multiplier if link.rigid else 1 / (now.h * now.h)
            size = (1 + link.nx * link.nx + link.ny * link.ny) / 2  # of n, which is nearly 1
            work.tensions[link.index] = link.multiplier * size * newtons
    for spring in work.springs:
        if spring.damping > 0:
            a, b = nodes[spring.a], nodes[spring.b]
            nx, ny, _ = direction(b.x - a.x, b.y - a.y)
            parting = nx * (b.vx - a.vx) + ny * (b.vy - a.vy)
            work.tensions[spring.index] += spring.damping * parting
