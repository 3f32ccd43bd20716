"""The loop: a frame is cut into intervals, and each island is taken through each interval."""

import math

from ...core.jit import Column, by_reference, call_back, helper, inlined, kernel
from .. import tolerances as tol
from ..frame import Field, Fields, Frame
from .accuracy import check_accuracy
from .added_forces import ask_forces, back_up, begin_parts, end_part, judge_parts
from .collision.narrow_phase import find_contacts
from .energy import island_energy
from .forces import update_forces
from .hits.billiards import play_billiards
from .hits.jerks import resolve_jerks
from .islands import form_islands, load_island, store_island
from .log import WANTED, log_motion, log_totals
from .nodes import must_stop
from .pins import look_along_paths, move_pins, sample_paths, swap_path_velocities
from .projection import move_into_place, position_based_substep
from .reactions import find_reactions
from .shortcuts import can_play_billiards
from .step import move_island
from .stepsize import most_substeps, substeps_in
from .survey import total_energy
from .warm_start import load_cache, store_cache
from .workspace import COUNT_FRAME, MORE_REACH, MORE_SAMPLES, State, Workspace

# The tasks: let time pass; only move the parts into place; only find the forces.
MOVE, PROJECT, FIND_FORCES = range(3)
BUDGET = 300_000  # substeps × points in one call: an interrupt loses no more of a recording

# Why it stopped, if it did; the speed that the pairs must then allow for; the rows of the saved
# cache; the frames that were logged; and the Totals
Outcome = tuple[int, float, int, int, tuple[int, int, int, float, float, float, float]]


@kernel
def run(
    task: int, time: float, saved: int, least_speed: float, drives: int, callback: int,
    settings: Fields, state: Column[State], system: Fields, local_system: Fields, *tables: Field,
) -> Outcome:  # fmt: skip
    """Do the task in place, at this `time` (s). The cache has so many `saved` rows.

    With a log, move on for as many frames as that has rows, or until the BUDGET is spent.
    """
    s, frame = state[0], by_reference(Frame, settings)
    singles = frame, callback, s.step, s.energy, s.totals, s.usage, s.shortcuts
    own: Fields = (s.island, s.method) + system + singles + tables
    other: Fields = (s.local_island, s.local_method) + local_system + singles + tables
    work, local = by_reference(Workspace, own), by_reference(Workspace, other)
    totals, usage, logged = work.totals, work.usage, 0
    usage.saved, usage.stop_reason, usage.least_speed = saved, 0, least_speed
    usage.drives, usage.path_steps = drives, 0
    if task == MOVE:
        logged = move_frames(work, local, time)
    elif task == PROJECT:
        load_cache(work)
        move_islands(work, local, 0.0, form_islands(work, 0.0, 0.0), False)
    else:
        find_all_reactions(work, time)
    counts = totals.substeps, totals.inaccurate, totals.hits
    joules = totals.energy_before, totals.energy_after, totals.work, totals.heat
    return usage.stop_reason, usage.least_speed, usage.saved, logged, counts + joules


@inlined
def move_frames(work: Workspace, local: Workspace, time: float) -> int:
    """Returns how many were logged."""
    totals, logged, spent = work.totals, 0, 0
    totals.energy_after = total_energy(work)
    while True:
        move_frame(work, local, time)
        if len(work.log) == 0 or work.usage.stop_reason:
            return logged
        time += work.frame.dt
        log_totals(work, logged)
        if work.log[logged, WANTED] > 0:
            if len(work.tensions):
                find_all_reactions(work, time)
            if work.usage.stop_reason:
                return logged
            log_motion(work, logged)
        logged, spent = logged + 1, spent + (totals.substeps + 2) * (len(work.points) + 2)
        if logged == len(work.log) or spent > BUDGET:
            return logged


@inlined
def move_frame(work: Workspace, local: Workspace, time: float) -> None:
    """Move on from this `time` (s), and fill in the Totals."""
    totals, is_followed = work.totals, True
    if work.usage.drives:
        most = most_substeps(work.frame.steps, len(work.positions))
        is_followed = sample_paths(work, time, most)
    if len(work.works):
        is_followed &= move_with_forces(work, local, time)
    else:
        begin_frame(work)
        move_world(work, local, 0.0, work.frame.dt)
    if not is_followed:
        totals.substeps = totals.inaccurate = max(totals.substeps, 1)
    totals.energy_before, totals.energy_after = totals.energy_after, total_energy(work)
    store_cache(work)


@helper
def begin_frame(work: Workspace) -> None:
    totals = work.totals
    totals.substeps = totals.inaccurate = totals.hits = 0
    totals.work = totals.heat = 0.0
    for link in range(len(work.jerks)):
        work.jerks[link] = 0.0
    load_cache(work)


@helper
def move_with_forces(work: Workspace, local: Workspace, time: float) -> bool:
    """Cut the frame into ever more parts, until the added forces change little in each.

    Returns False if no number of parts that it can afford is enough.
    """
    parts, worst, each = work.frame.steps, math.inf, len(work.works) * len(work.progress)
    back_up(work, False)
    while True:
        is_last_try = 2 * parts > min(tol.MOST_PARTS, tol.MOST_FORCE_SAMPLES / (each + 1))
        if (parts + 2) * each > len(work.samples):
            work.usage.stop_reason = MORE_SAMPLES
        elif move_in_parts(work, local, time, parts, is_last_try):
            is_followed, worst = judge_parts(work, time, parts, worst, is_last_try)
            if is_followed or is_last_try:
                call_back(work.callback, COUNT_FRAME, time, 0)
                return is_followed
        if work.usage.stop_reason:
            return False
        back_up(work, True)
        parts *= 2


@inlined
def move_in_parts(
    work: Workspace, local: Workspace, time: float, parts: int, is_last_try: bool
) -> bool:
    """Returns False if it had to stop, as when the motion blew up."""
    dt, h = work.frame.dt, work.frame.dt / parts
    begin_frame(work)
    ask_forces(work, time, 0.0, 0, True)
    begin_parts(work)
    for part in range(parts):
        if not ask_forces(work, time + (part + 0.5) * h, h / 2, part + 1, is_last_try):
            return False
        move_world(work, local, part * h, (part + 1) * h if part + 1 < parts else dt)
        if work.usage.stop_reason:
            return False
        end_part(work, part + 1, h)
    return ask_forces(work, time + dt, 0.0, parts + 1, is_last_try)


@helper
def move_world(work: Workspace, local: Workspace, time: float, stop: float) -> None:
    """Take all islands from this `time` in the frame to `stop` (s)."""
    usage = work.usage
    while time < stop and not usage.stop_reason:
        end = form_islands(work, time, stop)
        move_islands(work, local, time, end, True)
        if usage.travel > usage.allowed_travel and not usage.stop_reason:
            usage.stop_reason, usage.least_speed = MORE_REACH, 2 * usage.travel / (end - time)
        move_pins(work, end)
        time = end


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
        step.least_count, hits = frame.steps, totals.hits
        while True:
            load_island(work, k)
            if time_passes and can_play_billiards(work):
                play_billiards(work, local, end)
            if step.time < end or not time_passes:
                take_substeps(work, local, end, time_passes)
            if not step.wants_more:
                break
            step.least_count, totals.hits = 2 * step.least_count, hits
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
def find_all_reactions(work: Workspace, time: float) -> None:
    if len(work.works):
        ask_forces(work, time, 0.0, 0, True)
    if work.usage.drives:
        look_along_paths(work, time)
        swap_path_velocities(work)
    load_cache(work)
    work.usage.reactions = 0
    form_islands(work, 0.0, 0.0)
    work.step.least_count = work.frame.steps
    for k, assembly in enumerate(work.assemblies):
        if assembly.parent == k and not work.usage.stop_reason:
            load_island(work, k)
            find_contacts(work, 0.0)
            update_forces(work)
            find_reactions(work)
    if work.usage.drives:
        swap_path_velocities(work)
