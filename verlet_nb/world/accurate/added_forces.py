"""Follow the user's own forces. The loop calls back to Python for them: see user_functions.py.

A frame is cut into *parts*, in each of which the forces are held at their values for its middle.
They are also sampled at both ends of the frame, to judge whether the parts were short enough.
"""

import math

from ...core.jit import call_back, helper, inlined
from .. import tolerances as tol
from .workspace import ASK_FORCES, REFUSE_STRONG, REFUSE_SUDDEN, Progress, Workspace


@inlined
def motion_of(work: Workspace, progress: Progress) -> tuple[float, float, float, float]:
    """Its x, y, vx and vy now."""
    i, arm, x, v = progress.point, progress.arm, work.positions, work.velocities
    if arm > 0:
        return arm * work.turns[i], 0.0, arm * math.radians(work.spins[i]), 0.0
    return x[i, 0], x[i, 1], v[i, 0], v[i, 1]


@helper
def ask_forces(work: Workspace, time: float, seconds: float, sample: int, must_do: bool) -> bool:
    """Set `added_forces` to those that are expected so many `seconds` on, at this `time` (s).

    Keep them as this `sample`. Returns False if one is too strong; if they `must_do`, that raises.
    """
    asked, n, forces, added = work.asked, len(work.progress), len(work.works), work.added_forces
    for i, progress in enumerate(work.progress):
        x, y, vx, vy = motion_of(work, progress)
        asked[i, 0], asked[i, 1] = x + vx * seconds, y + vy * seconds
        asked[n + i, 0] = vx + progress.ax * seconds if seconds else vx
        asked[n + i, 1] = vy + progress.ay * seconds if seconds else vy
        added[i, 0] = added[i, 1] = 0.0
    call_back(work.callback, ASK_FORCES, time, 0)
    for k in range(forces * n):
        fx, fy, i = asked[2 * n + k, 0], asked[2 * n + k, 1], k % n
        if work.progress[i].pinned:  # such as a sun's pull on itself
            fx = fy = 0.0
        elif not (abs(fx) < tol.STRONGEST and abs(fy) < tol.STRONGEST):
            if must_do:
                call_back(work.callback, REFUSE_STRONG, time, k)
            return False
        work.samples[sample * forces * n + k, 0], work.samples[sample * forces * n + k, 1] = fx, fy
        added[i, 0], added[i, 1] = added[i, 0] + fx, added[i, 1] + fy
    return True


@helper
def begin_parts(work: Workspace) -> None:
    """After the first sample. The first part is expected to go as these forces alone would."""
    frame, added = work.frame, work.added_forces
    for i, progress in enumerate(work.progress):
        progress.x, progress.y, progress.vx, progress.vy = motion_of(work, progress)
        progress.ax = progress.ay = 0.0
        progress.first_speed = max(abs(progress.vx), abs(progress.vy))
        if not progress.pinned:
            mass, air, is_point = progress.mass, frame.linear_drag, progress.arm == 0
            progress.ax = added[i, 0] / mass + (is_point * frame.wind - air * progress.vx)
            progress.ay = added[i, 1] / mass + (is_point * -frame.gravity - air * progress.vy)
    for force in range(len(work.works)):
        work.works[force, 0] = work.works[force, 1] = 0.0


@helper
def end_part(work: Workspace, sample: int, h: float) -> None:
    """Count each force's work in a part of h seconds. The next is expected to go likewise."""
    n, works = len(work.progress), work.works
    for i, progress in enumerate(work.progress):
        x, y, vx, vy = motion_of(work, progress)
        dx, dy = x - progress.x, y - progress.y
        for force in range(len(works)):
            k = (sample * len(works) + force) * n + i
            fx, fy = work.samples[k, 0], work.samples[k, 1]
            works[force, 0] += fx * dx + fy * dy
            works[force, 1] += max(abs(fx), abs(fy)) * max(abs(dx), abs(dy))
        progress.ax, progress.ay = (vx - progress.vx) / h, (vy - progress.vy) / h
        progress.x, progress.y, progress.vx, progress.vy = x, y, vx, vy


@helper
def back_up(work: Workspace, restore: bool) -> None:
    """Copy the motion to `backup`; or from it, so that the frame can be done again."""
    backup, k = work.backup, 0
    for vectors, columns in ((work.positions, 2), (work.velocities, 2), (work.wraps, 3)):
        for i in range(len(vectors)):
            for axis in range(columns):
                backup[k] = vectors[i, axis] = backup[k] if restore else vectors[i, axis]
                k += 1
    for numbers in (work.tensions, work.jerks, work.spins, work.turns):
        for i in range(len(numbers)):
            backup[k] = numbers[i] = backup[k] if restore else numbers[i]
            k += 1


@helper
def judge_parts(
    work: Workspace, time: float, parts: int, last_worst: float, is_last_try: bool
) -> tuple[bool, float]:
    """Were so many parts enough? Also returns the next try's `last_worst`.

    That is the worst second difference of the accelerations (m/s²), over the world's scale.
    """
    n, h, scale, worst = len(work.progress), work.frame.dt / parts, scale_for_forces(work), 0.0
    count = len(work.works) * n  # of samples at each time
    for k in range(count):
        extend_ends(work, k, count, parts)
        worst = max(
            worst, worst_difference(work, k, count, parts) / work.progress[k % n].mass / scale
        )
    if worst * h < tol.NO_KICK:
        return True, worst
    is_jump = abs(worst - last_worst) < tol.SAME_JUMP * worst  # more parts make no jump smaller
    is_followed = True
    for k in range(count):
        swings, is_sudden = judge_force(work, k, parts, scale, is_jump)
        if is_last_try and is_sudden and (swings or not is_jump):
            call_back(work.callback, REFUSE_SUDDEN, time, k)
        is_followed &= (is_jump or not swings) and (is_last_try or not is_sudden)
    return is_followed, worst


@helper
def scale_for_forces(work: Workspace) -> float:
    """A world that is smaller than 1 m is followed more closely."""
    extent = 0.0
    for assembly in work.assemblies:
        extent = max(extent, tol.USUAL_ASSEMBLY * assembly.scale)
    return min(extent if extent > 0 else 1.0, work.frame.width, 1.0)


@inlined
def extend_ends(work: Workspace, k: int, count: int, parts: int) -> None:
    """The samples at the frame's ends were only half a part from the next."""
    samples, last = work.samples, k + (parts + 1) * count
    for axis in range(2):
        samples[k, axis] = 2 * samples[k, axis] - samples[k + count, axis]
        samples[last, axis] = 2 * samples[last, axis] - samples[last - count, axis]


@inlined
def second_difference(work: Workspace, k: int, count: int, part: int, parts: int) -> float:
    """Of one force on one point, N."""
    f, j = work.samples, k + (part + 1) * count
    across = abs(f[j + count, 0] - 2 * f[j, 0] + f[j - count, 0])
    up = abs(f[j + count, 1] - 2 * f[j, 1] + f[j - count, 1])
    return max(across, up) / (2 if part == 0 or part == parts - 1 else 1)


@helper
def worst_difference(work: Workspace, k: int, count: int, parts: int) -> float:
    worst = 0.0
    for part in range(parts):
        worst = max(worst, second_difference(work, k, count, part, parts))
    return worst


@helper
def judge_force(
    work: Workspace, k: int, parts: int, scale: float, is_jump: bool
) -> tuple[bool, bool]:
    """For one force on one point: does it swing too fast, and does it change too suddenly?"""
    n, h, samples = len(work.progress), work.frame.dt / parts, work.samples
    count, progress = len(work.works) * n, work.progress[k % n]
    mass, largest, sum_x, sum_y, rough = progress.mass * scale, 0.0, 0.0, 0.0, 0
    for j in range(k, k + (parts + 2) * count, count):
        largest = max(largest, abs(samples[j, 0]), abs(samples[j, 1]))
        sum_x, sum_y = sum_x + samples[j, 0], sum_y + samples[j, 1]
    # For a sine wave, second differences are (ωh)² times the values.
    smooth = tol.FORCE_PHASE_SQUARED * largest + mass * tol.NO_KICK / h
    for part in range(parts):
        rough += second_difference(work, k, count, part, parts) > smooth
    speed = tol.USUAL_SPEED + progress.first_speed / scale
    speed += is_jump * h * max(abs(sum_x), abs(sum_y)) / mass
    kick = worst_difference(work, k, count, parts) / mass * h / 2
    return 2 * rough > parts, kick > tol.KICK_ERROR * speed
