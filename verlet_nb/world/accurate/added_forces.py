"""Follow the user's own forces, which are Python, and so cannot be called from the loop.

The frame is cut into parts, and the loop is called for each part with the forces held steady.
"""

import contextlib
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ...core.checks import Array
from .. import tolerances as tol
from ..forces import newtons, places_at
from ..frame import Frame
from ..structure import Structure

# Finite differences that look ahead by three samples: six times a slope, and a second derivative
SLOPE_WEIGHTS, CURVATURE_WEIGHTS = (18, -9, 2), (-5, 4, -1)
MEDDLING = "an added force cannot add, pin or cut parts: do that in advance()"


class Motion(NamedTuple):
    """The arrays of a Structure that a frame changes."""

    positions: Array
    velocities: Array
    tensions: Array
    jerks: Array
    spins: Array
    turns: Array
    wraps: Array
    memories: Array

    def store(self, s: Structure) -> None:
        s.positions, s.velocities, s.tensions, s.jerks, s.spins, s.turns, s.wraps, s.memories = self


Totals = tuple[int, int, int, float, float, float, float]  # as in workspace.py
# Moves on with these added forces (N), from one time in the frame to another (s)
Move = Callable[[Motion, Array, float, float], tuple[Motion, Totals]]


class AddedForces:
    """Calls the user's functions, which may look at the world meanwhile."""

    is_calling = False

    @contextlib.contextmanager
    def calling(self) -> Iterator[None]:
        try:
            self.is_calling = True
            yield
        finally:
            self.is_calling = False

    def now(self, s: Structure, time: float) -> tuple[Array, Array, Array]:
        """The velocities, with those of the drives; the added forces; the drives' accelerations."""
        velocities, (pushes, accelerations) = s.velocities.copy(), np.zeros((2, *s.positions.shape))
        with self.calling():
            for each in s.forces:
                pushes += newtons(each, s.positions, s.velocities, time, s.pinned)
            pushes[s.pinned] = 0
            for drive in s.active_drives():  # from a cubic that looks only ahead: it may begin now
                places = places_at(drive, (time + tol.PATH_MOMENT * np.arange(4)).tolist())
                velocities[drive.point] = (
                    SLOPE_WEIGHTS @ (places[1:] - places[0]) / (6 * tol.PATH_MOMENT)
                )
                accelerations[drive.point] = (
                    CURVATURE_WEIGHTS @ (places[1:] - places[0]) / tol.PATH_MOMENT**2
                )
        return velocities, pushes, accelerations

    def follow(
        self, s: Structure, frame: Frame, time: float, move: Move, start: Motion, scale: float
    ) -> tuple[Motion, Totals]:
        """Cut the frame into ever more parts, until the added forces change little in each."""
        count, difference = frame.steps, math.inf
        while True:
            affordable = tol.MOST_FORCE_SAMPLES / (len(s.points) * len(s.forces) + 1)
            last_try = 2 * count > min(tol.MOST_PARTS, affordable)
            with self.calling(), contextlib.suppress(*() if last_try else (FloatingPointError,)):
                moved, totals, seen = _in_parts(s, frame, time, move, start, count)
                h, last_time = frame.dt / count, time if last_try else None
                followed, difference = _is_followed(
                    s, seen / scale, scale, h, difference, last_time
                )
                if followed:
                    return moved, totals
                if last_try:  # all its substeps were inaccurate
                    return moved, (totals[0], totals[0], *totals[2:])
            count *= 2


def _in_parts(
    s: Structure, frame: Frame, time: float, move: Move, moved: Motion, count: int
) -> tuple[Motion, Totals, Array]:
    """The forces are steady in each part, at their values for its middle.

    Last come their accelerations (m/s²) at the frame's start, in each part and at its end.
    """
    h, revision, seen, totals = frame.dt / count, s.revision, [], []
    inv_masses = (~s.pinned / s.points["mass"])[:, None]

    def ask(x: Array, v: Array, seconds: float) -> Array:
        seen.append(each := [newtons(f, x, v, time + seconds, s.pinned).copy() for f in s.forces])
        if s.revision is not revision:
            raise RuntimeError(MEDDLING)
        return sum(each[1:], each[0])

    x, v = moved.positions, moved.velocities
    steady = ((frame.wind, -frame.gravity) - frame.linear_drag * v) * (inv_masses > 0)
    places, gain = [x], (ask(x, v, 0.0) * inv_masses + steady) * h
    for part in range(count):
        pushes = ask(x + v * (h / 2), v + gain * 0.5, (part + 0.5) * h)
        moved, outcome = move(
            moved, pushes, part * h, (part + 1) * h if part + 1 < count else frame.dt
        )
        x, v, gain = moved.positions, moved.velocities, moved.velocities - v
        places.append(x)
        totals.append(outcome)
    ask(x, v, frame.dt)
    substeps, inaccurate, hits, before, after, work, heat = (
        sum(column[1:], column[0]) for column in zip(*totals)
    )
    pushes, drags = np.array(seen), [f.dissipative for f in s.forces]
    stores = [f.potential is not None for f in s.forces]
    if any(drags) or any(stores):
        moves = np.diff(places, axis=0) * (inv_masses > 0)
        done = np.einsum("tfpa,tpa->f", pushes[1:-1], moves)
        dragged = float(done[drags].sum())
        dragged = min(dragged, 0.0)  # if they give energy, that is work
        work, heat = work - dragged - float(done[stores].sum()), heat - dragged
    return moved, (substeps, inaccurate, hits, before, after, work, heat), pushes * inv_masses


def _is_followed(
    s: Structure, a: Array, scale: float, h: float, last: float, time: float | None
) -> tuple[bool, float]:
    """Were parts of h seconds short enough? Also returns the next try's `last`.

    That is the worst second difference of the accelerations `a`, over the `scale`, which are by
    time, force, point and axis. With a `time`, this is the last try.
    """
    a[0], a[-1] = 2 * a[0] - a[1], 2 * a[-1] - a[-2]  # these were only half a part from the next
    differences = abs(a[2:] - 2 * a[1:-1] + a[:-2]).max(axis=3)
    differences[[0, -1]] /= 2
    if (worst := differences.max(initial=0)) * h < tol.NO_KICK:
        return True, worst
    # For a sine wave, second differences are (ωh)² times the values.
    smooth = tol.FORCE_PHASE_SQUARED * abs(a).max(axis=(0, 3)) + tol.NO_KICK / h
    swinging = (differences > smooth).mean(axis=0) > 0.5
    jumps = abs(worst - last) < tol.SAME_JUMP * worst  # more parts make no jump smaller
    gained = jumps * h * abs(a.sum(axis=0)).max(axis=2)
    speeds = tol.USUAL_SPEED + abs(s.velocities).max(axis=1) / scale + gained
    sudden = differences.max(axis=0) * h / 2 > tol.KICK_ERROR * speeds
    if time is None:
        return not sudden.any() and (jumps or not swinging.any()), worst
    for which, point in np.argwhere(sudden & (swinging | (not jumps))):
        raise FloatingPointError(
            f"the force {s.forces[which].name!r} on point {point} changes too fast to be followed "
            f"at t = {time:.3f} s, even in {len(differences):,} substeps, so that frame was "
            "undone. Use a smaller dt, a weaker or smoother force, or a heavier point."
        )
    return jumps or not swinging.any(), worst
