"""The classic game solver, after verlet-js: move every point, then nudge them back into shape.

Its links ignore mass, it eats energy, and more passes do not make it stiffer.
"""

import math
from typing import Any

from ..compiled import helper, kernel
from .geometry import away_from, direction, joint_error

# This moves each end by half the excess, as lesson 2's `relax` does. With one or two passes, a
# larger nudge would overshoot, and a cloth explode.
MAX_GAIN = 0.25


@kernel
def advance(
    positions: Any, velocities: Any, anchors: Any, x: Any, y: Any,
    radii: Any, runs: Any, angles: Any, pins: Any, obstacles: Any, pairs: Any,
    steps: int, frame: Any,
) -> None:  # fmt: skip
    """One frame, in place. `x` and `y` are room for the new positions while they settle."""
    rub(positions, velocities, radii, obstacles, frame)
    coast(x, y, positions, velocities, frame)
    if frame.held >= 0:
        x[frame.held], y[frame.held] = frame.hand_x, frame.hand_y
    part_twins(x, y, runs)
    for _ in range(steps):
        relax_links(x, y, runs)
        relax_angles(x, y, angles, steps)
        push_out(x, y, positions, radii, obstacles, pairs)
        for k, pin in enumerate(pins):
            x[pin], y[pin] = anchors[k, 0], anchors[k, 1]
    if frame.walls:
        keep_inside(x, y, radii, frame.width)
    for i in range(len(x)):  # its velocity is whatever got it there
        velocities[i, 0] = (x[i] - positions[i, 0]) * (1 / frame.dt)
        velocities[i, 1] = (y[i] - positions[i, 1]) * (1 / frame.dt)
        positions[i, 0], positions[i, 1] = x[i], y[i]


@helper
def rub(positions: Any, velocities: Any, radii: Any, obstacles: Any, frame: Any) -> None:
    """What lies on the floor or on an obstacle loses a share of its speed."""
    kept = max(0.0, 1 - frame.grip)
    for i, radius in enumerate(radii):
        resting = frame.walls and positions[i, 1] <= radius
        for obstacle in obstacles:
            nx, ny, surface = away_from(obstacle, positions[i, 0], positions[i, 1])
            resting |= nx * positions[i, 0] + ny * positions[i, 1] < surface + radius + 2e-3
        if resting:
            velocities[i, 0], velocities[i, 1] = velocities[i, 0] * kept, velocities[i, 1] * kept


@helper
def coast(x: Any, y: Any, positions: Any, velocities: Any, frame: Any) -> None:
    """The Verlet step: each point repeats its last move, less friction, plus gravity.

    The last move, lesson 1's x - previous, is kept here as velocity × dt.
    """
    dt, kept = frame.dt, math.exp(-frame.friction * frame.dt)
    for i in range(len(x)):
        x[i] = positions[i, 0] + velocities[i, 0] * dt * kept + frame.wind * dt * dt
        y[i] = positions[i, 1] + velocities[i, 1] * dt * kept - frame.gravity * dt * dt


@helper
def part_twins(x: Any, y: Any, runs: Any) -> None:
    """Two linked points in the very same place have no direction to be nudged in: give them one."""
    for run in runs:
        for k in range(run.count):
            a, b = run.a + k, run.b + k
            if x[a] == x[b] and y[a] == y[b] and run.target > 0:
                x[a] += 1e-9


@helper
def relax_links(x: Any, y: Any, runs: Any) -> None:
    """Nudge the ends of each link a little way towards their proper distance."""
    for run in runs:
        first_a, first_b, gain, target, least = run.a, run.b, run.gain, run.target, run.least
        for k in range(run.count):
            a, b = first_a + k, first_b + k
            ax, ay, bx, by = x[a], y[a], x[b], y[b]
            dx, dy = ax - bx, ay - by
            # This is gain × (length² - distance²) / distance², which needs no square root.
            nudge = target / max(dx * dx + dy * dy, least) - gain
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


@helper
def keep_inside(x: Any, y: Any, radii: Any, width: float) -> None:
    """Put what has passed the floor or a wall back on it."""
    for i in range(len(x)):
        x[i] = min(max(x[i], radii[i]), width - radii[i])
        y[i] = max(y[i], radii[i])
