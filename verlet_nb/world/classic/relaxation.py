"""The classic game solver, after verlet-js: move every point, then nudge them back into shape.

Its links ignore mass, it eats energy, and more passes do not make it stiffer.
"""

import math

from ...core.jit import Column, Floats, Pairs, Vectors, helper, kernel
from ..frame import Fields, Frame
from ..geometry import away_from, direction, joint_error
from ..parts import Angle, Obstacle
from ..tables import Index, Row

# This moves each end by half the excess, as lesson 2's `relax` does. With one or two passes, a
# larger nudge would overshoot, and a cloth explode.
MAX_GAIN = 0.25


class Batch(Row):
    """Like links that share no point: from a to b, from a + 1 to b + 1, and so on."""

    a: Index
    b: Index
    count: Index
    gain: float  # a nudge moves each end by about 2 × gain × the excess length
    target: float  # gain × length²
    least: float  # a squared distance under this counts as this; for a slack link, length²


@kernel
def advance(
    positions: Vectors, velocities: Vectors, anchors: Vectors, x: Floats, y: Floats, radii: Floats,
    batches: Column[Batch], angles: Column[Angle], pins: Column[int], obstacles: Column[Obstacle],
    pairs: Pairs[int], settings: Fields,
) -> None:  # fmt: skip
    """One frame, in place. `x` and `y` are room for the new positions while they settle."""
    frame = Frame(*settings)
    ground_friction(positions, velocities, radii, obstacles, frame)
    integrate(x, y, positions, velocities, frame)
    if frame.held >= 0:
        x[frame.held], y[frame.held] = frame.hand_x, frame.hand_y
    separate_coincident(x, y, batches)
    for _ in range(frame.steps):
        relax_links(x, y, batches)
        relax_angles(x, y, angles, frame.steps)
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
def ground_friction(
    positions: Vectors,
    velocities: Vectors,
    radii: Floats,
    obstacles: Column[Obstacle],
    frame: Frame,
) -> None:
    """What lies on the floor or on an obstacle loses a share of its speed."""
    kept = max(0.0, 1 - frame.mu)
    for i, radius in enumerate(radii):
        resting = frame.walls and positions[i, 1] <= radius
        for obstacle in obstacles:
            nx, ny, surface = away_from(obstacle, positions[i, 0], positions[i, 1])
            resting |= nx * positions[i, 0] + ny * positions[i, 1] < surface + radius + 2e-3
        if resting:
            velocities[i, 0], velocities[i, 1] = velocities[i, 0] * kept, velocities[i, 1] * kept


@helper
def integrate(x: Floats, y: Floats, positions: Vectors, velocities: Vectors, frame: Frame) -> None:
    """The Verlet step: each point repeats its last move, less friction, plus gravity.

    The last move, lesson 1's x - previous, is kept here as velocity × dt.
    """
    dt, kept = frame.dt, math.exp(-frame.friction * frame.dt)
    for i in range(len(x)):
        x[i] = positions[i, 0] + velocities[i, 0] * dt * kept + frame.wind * dt * dt
        y[i] = positions[i, 1] + velocities[i, 1] * dt * kept - frame.gravity * dt * dt


@helper
def separate_coincident(x: Floats, y: Floats, batches: Column[Batch]) -> None:
    """Two linked points in the very same place have no direction to be nudged in: give them one."""
    for batch in batches:
        for k in range(batch.count):
            a, b = batch.a + k, batch.b + k
            if x[a] == x[b] and y[a] == y[b] and batch.target > 0:
                x[a] += 1e-9


@helper
def relax_links(x: Floats, y: Floats, batches: Column[Batch]) -> None:
    """Nudge the ends of each link a little way towards their proper distance."""
    for batch in batches:
        first_a, first_b, gain, target, least = (
            batch.a,
            batch.b,
            batch.gain,
            batch.target,
            batch.least,
        )
        for k in range(batch.count):
            a, b = first_a + k, first_b + k
            ax, ay, bx, by = x[a], y[a], x[b], y[b]
            dx, dy = ax - bx, ay - by
            # This is gain × (length² - distance²) / distance², which needs no square root.
            nudge = target / max(dx * dx + dy * dy, least) - gain
            x[a], y[a] = ax + dx * nudge, ay + dy * nudge
            x[b], y[b] = bx - dx * nudge, by - dy * nudge


@helper
def relax_angles(x: Floats, y: Floats, angles: Column[Angle], steps: int) -> None:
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
def push_out(
    x: Floats,
    y: Floats,
    before: Vectors,
    radii: Floats,
    obstacles: Column[Obstacle],
    pairs: Pairs[int],
) -> None:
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
def keep_inside(x: Floats, y: Floats, radii: Floats, width: float) -> None:
    """Put what has passed the floor or a wall back on it."""
    for i in range(len(x)):
        x[i] = min(max(x[i], radii[i]), width - radii[i])
        y[i] = max(y[i], radii[i])
