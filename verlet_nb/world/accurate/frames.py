"""The loop: a frame is cut into intervals, and each island is taken through each interval."""

from ...core.jit import Column, by_reference, helper, kernel
from ..frame import Field, Fields, Frame
from .accuracy import check_accuracy
from .collision.narrow_phase import find_contacts
from .energy import island_energy
from .forces import update_forces
from .hits.billiards import play_billiards
from .hits.jerks import resolve_jerks
from .islands import form_islands, load_island, store_island
from .log import WANTED, log_motion, log_totals
from .nodes import must_stop
from .pins import move_pins
from .projection import move_into_place, position_based_substep
from .reactions import find_reactions
from .shortcuts import can_play_billiards
from .step import move_island
from .stepsize import substeps_in
from .survey import total_energy
from .warm_start import load_cache, store_cache
from .workspace import MORE_REACH, State, Workspace

# The tasks: let time pass; only move the parts into place; only find the forces.
MOVE, PROJECT, FIND_FORCES = range(3)
BUDGET = 300_000  # substeps × points in one call: an interrupt loses no more of a recording

# Why it stopped, if it did; the speed that the pairs must then allow for; the rows of the saved
# cache; the frames that were logged; and the Totals
Outcome = tuple[int, float, int, int, tuple[int, int, int, float, float, float, float]]


@kernel
def run(
    task: int, start: float, stop: float, saved: int, least_speed: float, settings: Fields,
    state: Column[State], system: Fields, local_system: Fields, *tables: Field,
) -> Outcome:  # fmt: skip
    """Do the task in place. A move is from `start` to `stop` seconds into the frame.

    The cache has so many `saved` rows. With a log, move on for as many frames as that has rows,
    or until the BUDGET is spent.
    """
    s = state[0]
    singles = by_reference(Frame, settings), s.step, s.energy, s.totals, s.usage, s.shortcuts
    own: Fields = (s.island, s.method) + system + singles + tables
    other: Fields = (s.local_island, s.local_method) + local_system + singles + tables
    work, local = by_reference(Workspace, own), by_reference(Workspace, other)
    totals, usage, logged, spent = work.totals, work.usage, 0, 0
    usage.saved, usage.stop_reason, usage.least_speed = saved, 0, least_speed
    totals.energy_after = total_energy(work) if task == MOVE and start == 0 else 0.0
    while True:
        if task != FIND_FORCES:
            move_world(work, local, start, stop, task == MOVE)
        is_wanted = len(work.log) > 0 and work.log[logged, WANTED] > 0
        if len(work.log):
            log_totals(work, logged)
        if task == FIND_FORCES or (is_wanted and len(work.tensions) > 0):
            find_all_reactions(work)
        if len(work.log) == 0 or usage.stop_reason:
            break
        if is_wanted:
            log_motion(work, logged)
        logged, spent = logged + 1, spent + (totals.substeps + 2) * (len(work.points) + 2)
        if logged == len(work.log) or spent > BUDGET:
            break
    counts = totals.substeps, totals.inaccurate, totals.hits
    joules = totals.energy_before, totals.energy_after, totals.work, totals.heat
    return usage.stop_reason, usage.least_speed, usage.saved, logged, counts + joules


@helper
def move_world(
    work: Workspace, local: Workspace, start: float, stop: float, time_passes: bool
) -> None:
    """Take all islands from `start` to `stop` seconds into the frame, and fill in the Totals."""
    totals, time = work.totals, start
    totals.substeps = totals.inaccurate = totals.hits = 0
    totals.work = totals.heat = 0.0
    if start == 0:
        for link in range(len(work.jerks)):
            work.jerks[link] = 0.0
    totals.energy_before = totals.energy_after
    load_cache(work)
    while not work.usage.stop_reason:
        end = form_islands(work, time, stop)
        move_islands(work, local, time, end, time_passes)
        if not time_passes:
            return
        if work.usage.travel > work.usage.allowed_travel and not work.usage.stop_reason:
            work.usage.stop_reason = MORE_REACH
            work.usage.least_speed = 2 * work.usage.travel / (end - time)
        move_pins(work, end)
        if end >= stop:
            break
        time = end
    totals.energy_after = total_energy(work) if stop == work.frame.dt else 0.0
    store_cache(work)


@helper
def move_islands(
    work: Workspace, local: Workspace, start: float, end: float, time_passes: bool
) -> None:
    """Through one interval. It counts as many substeps as the island that took most."""
    totals, step, frame, substeps, inaccurate = work.totals, work.step, work.frame, 0, 0
    for k, assembly in enumerate(work.assemblies):
        if assembly.parent != k or work.usage.stop_reason:
            continue
        if not assembly.needs_substeps:
            substeps = max(substeps, substeps_in((end - start) * frame.steps, frame.dt))
            continue
        load_island(work, k)
        if time_passes and can_play_billiards(work):
            play_billiards(work, local, end)
        if step.time < end or not time_passes:
            take_substeps(work, local, end, time_passes)
        store_island(work)
        substeps, inaccurate = max(substeps, step.taken), max(inaccurate, step.inaccurate)
        totals.work, totals.heat = totals.work + work.energy.work, totals.heat + work.energy.heat
    totals.substeps, totals.inaccurate = totals.substeps + substeps, totals.inaccurate + inaccurate


@helper
def take_substeps(work: Workspace, local: Workspace, end: float, time_passes: bool) -> None:
    """Take the island that is loaded through the rest of the interval."""
    step, time_left = work.step, end - work.step.time
    find_contacts(work, 0.0)
    update_forces(work)
    work.energy.initial = work.energy.projected = island_energy(work)[1]
    parts_fit = move_into_place(work)
    if time_passes:
        step.budget = step.taken + time_left / step.shortest_mean
        resolve_jerks(work)
        if parts_fit:
            move_island(work, local, end)
        while step.time < end and not must_stop(work):  # no fit, or no substep was short enough
            position_based_substep(work, end)
        check_accuracy(work, time_left / work.frame.dt)


@helper
def find_all_reactions(work: Workspace) -> None:
    load_cache(work)
    form_islands(work, 0.0, 0.0)
    for k, assembly in enumerate(work.assemblies):
        if assembly.parent == k and not work.usage.stop_reason:
            load_island(work, k)
            find_contacts(work, 0.0)
            update_forces(work)
            find_reactions(work)
