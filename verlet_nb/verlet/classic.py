"""The classic game solver, after verlet-js: move every point, then nudge them back into shape.

Masses play no part, it eats energy, and more passes do not make it stiffer.
"""

import math
from typing import Any

import numpy as np

from ..checks import Array
from ..compiled import helper, kernel
from .geometry import away_from, direction, joint_error
from .tables import rows

# A link: its squared length, the square below which it is a special case, and its two points.
TIE = np.dtype([("square", "f8"), ("least", "f8"), ("gain", "f8"), ("a", "u4"), ("b", "u4")])
MAX_GAIN = 0.25  # with one or two passes, larger nudges overshoot and a cloth explodes


@kernel
def advance(
    positions: Any, velocities: Any, anchors: Any, x: Any, y: Any,
    radii: Any, ties: Any, angles: Any, pins: Any, obstacles: Any, pairs: Any,
    steps: int, frame: Any,
) -> None:  # fmt: skip
    """One frame, in place. `x` and `y` are room for the new positions while they settle."""
    coast(x, y, positions, velocities, radii, obstacles, frame)
    if frame.held >= 0:
        x[frame.held], y[frame.held] = frame.hand_x, frame.hand_y
    for _ in range(steps):
        relax_links(x, y, ties)
        relax_angles(x, y, angles, steps)
        push_out(x, y, positions, radii, obstacles, pairs)
        for pin in pins:
            x[pin], y[pin] = anchors[pin, 0], anchors[pin, 1]
    for i, radius in enumerate(radii):
        if frame.walls:
            x[i] = min(max(x[i], radius), frame.width - radius)
            y[i] = max(y[i], radius)
        velocities[i, 0] = (x[i] - positions[i, 0]) / frame.dt
        velocities[i, 1] = (y[i] - positions[i, 1]) / frame.dt
        positions[i, 0], positions[i, 1] = x[i], y[i]


@helper
def coast(
    x: Any, y: Any, positions: Any, velocities: Any, radii: Any, obstacles: Any, frame: Any
) -> None:
    """The Verlet step: each point repeats its last move, less friction, plus gravity."""
    dt, kept = frame.dt, math.exp(-frame.friction * frame.dt)
    for i, radius in enumerate(radii):
        dx, dy = velocities[i, 0] * dt * kept, velocities[i, 1] * dt * kept
        resting = frame.walls and positions[i, 1] <= radius
        for obstacle in obstacles:
            nx, ny, surface = away_from(obstacle, positions[i, 0], positions[i, 1])
            resting |= nx * positions[i, 0] + ny * positions[i, 1] < surface + radius + 2e-3
        if resting and dx * dx + dy * dy > 1e-10:
            dx, dy = dx * max(0.0, 1 - frame.grip), dy * max(0.0, 1 - frame.grip)
        x[i] = positions[i, 0] + dx + frame.wind * dt * dt
        y[i] = positions[i, 1] + dy - frame.gravity * dt * dt


@helper
def relax_links(x: Any, y: Any, ties: Any) -> None:
    """Nudge the ends of each link a little way towards their proper distance."""
    for tie in ties:
        a, b = tie.a, tie.b
        ax, ay, bx, by = x[a], y[a], x[b], y[b]
        dx, dy = ax - bx, ay - by
        square = dx * dx + dy * dy
        if square <= tie.least:
            if tie.least >= tie.square:  # a slack link, hanging loose
                continue
            dx, square = dx + 1e-9, tie.least  # the ends all but coincide: any direction will do
        nudge = (tie.square - square) / square * tie.gain
        x[a], y[a] = ax + dx * nudge, ay + dy * nudge
        x[b], y[b] = bx - dx * nudge, by - dy * nudge


@helper
def relax_angles(x: Any, y: Any, angles: Any, steps: int) -> None:
    """Turn the three points of each angle about one another."""
    for angle in angles:
        a, b, c = angle.a, angle.b, angle.c
        error = joint_error(angle, x[a] - x[b], y[a] - y[b], x[c] - x[b], y[c] - y[b])
        error *= min(angle.stiffness / steps, MAX_GAIN)
        cos, sin = math.cos(error), math.sin(error)
        for point, center, way in ((a, b, 1), (c, b, -1), (b, a, 1), (b, c, -1)):
            dx, dy = x[point] - x[center], y[point] - y[center]
            x[point] = x[center] + dx * cos - dy * sin * way
            y[point] = y[center] + dx * sin * way + dy * cos


@helper
def push_out(x: Any, y: Any, before: Any, radii: Any, obstacles: Any, pairs: Any) -> None:
    """Part what overlaps, on the side that each point came from, so that nothing tunnels."""
    for k in range(len(pairs)):
        i, j = pairs[k, 0], pairs[k, 1]
        nx, ny, _ = direction(before[i, 0] - before[j, 0], before[i, 1] - before[j, 1])
        depth = radii[i] + radii[j] - nx * (x[i] - x[j]) - ny * (y[i] - y[j])
        if depth > 0:
            x[i], y[i] = x[i] + nx * depth / 2, y[i] + ny * depth / 2
            x[j], y[j] = x[j] - nx * depth / 2, y[j] - ny * depth / 2
    for obstacle in obstacles:
        for i, radius in enumerate(radii):
            nx, ny, surface = away_from(obstacle, before[i, 0], before[i, 1])
            depth = surface + radius - (nx * x[i] + ny * y[i])
            if depth > 0:
                x[i], y[i] = x[i] + nx * depth, y[i] + ny * depth


@kernel
def find_levels(a: Any, b: Any, latest: Any, levels: Any) -> None:
    """A link's level is one more than that of the last link before it to share a point."""
    for k in range(len(a)):
        levels[k] = max(latest[a[k]], latest[b[k]]) + 1
        latest[a[k]] = latest[b[k]] = levels[k]


class Ties:
    """A World's links and pins as `advance` wants them, kept until the world changes."""

    def __init__(self, points: Array, links: Array, lengths: Array, steps: int, dt: float) -> None:
        self._made_for = points, links, lengths.copy(), (steps, dt)
        self.pins, self.radii = np.flatnonzero(points["pinned"]), points["radius"].copy()
        a, b, masses = links["a"], links["b"], points["mass"]
        # A spring acts as the link that would pull its lighter free end as hard.
        lightness = ~points["pinned"] / masses
        springy = links["k"] * dt**2 / 2 * np.maximum(lightness[a], lightness[b])
        gain = np.minimum(np.minimum(links["stiffness"] + springy, 1) / steps, MAX_GAIN)
        self._closest = np.where(links["slack"], 1, 0.2)  # as a share of the length
        self._newtons = gain * steps * lengths * (masses[a] + masses[b]) / (2 * dt**2)
        order = _quick_order(links, len(points))
        columns = {"square": lengths**2, "least": (self._closest * lengths) ** 2, "gain": gain}
        self.ties = rows(TIE, len(links), a=a, b=b, **columns)[order]

    def suits(self, points: Array, links: Array, lengths: Array, steps: int, dt: float) -> bool:
        old_points, old_links, old_lengths, settings = self._made_for
        same_tables = old_points is points and old_links is links
        return same_tables and settings == (steps, dt) and np.array_equal(old_lengths, lengths)

    def tensions(self, strains: Array) -> Array:
        """The forces (N) that would move the ends of each link as far as a frame's nudges do."""
        ratio = np.maximum(1 + strains, self._closest)
        return self._newtons * (ratio - 1 / ratio)


def _quick_order(links: Array, points: int) -> Array:
    """The uncut links, in an order that gives exactly the result of the order of creation.

    Links on one level share no point, so the processor can overlap them: several times as fast.
    Sorting in blocks keeps their points in its cache.
    """
    live = np.flatnonzero(~links["cut"])
    levels = np.zeros(len(live), np.int32)
    find_levels(links["a"][live], links["b"][live], np.zeros(points, np.int32), levels)
    return live[np.lexsort((levels, live // max(1024, len(links) // 16)))]
