"""The classic game solver, after verlet-js: move every point, then nudge them back into shape.

Its links ignore mass, it eats energy, and more passes do not make it stiffer.
"""

import math

from ...core.jit import Column, Floats, Pairs, Scratch, Vectors, helper, kernel
from ..frame import Fields, Frame
from ..geometry import joint_error
from ..parts import Angle
from ..tables import Index, Row
from ..tracks import Piece
from .collisions import keep_inside, lift_links, part_pairs, push_out, rubbing

# This moves each end by half the excess, as lesson 2's `relax` does. With one or two passes, a
# larger nudge would overshoot, and a cloth explode.
MAX_GAIN = 0.25
MAX_TURN = 1 / 16  # of an angle's error in a pass. With much more, a tree explodes.
STOPPED = 1e-10  # m²: a point whose squared move in a frame is no more feels no ground friction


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
    positions: Vectors, velocities: Vectors, anchors: Vectors, x: Scratch, y: Scratch,
    radii: Floats, masses: Floats, batches: Column[Batch], angles: Column[Angle], pins: Column[int],
    pieces: Column[Piece], links: Pairs[int], pairs: Pairs[int], pushes: Vectors, settings: Fields,
) -> tuple[float, float]:  # fmt: skip
    """One frame, in place. Returns the work of the wind and the heat of friction, J.

    `x` and `y` are room for the new positions while they settle.
    """
    frame, blown = Frame(*settings), 0.0
    heat = ground_friction(positions, velocities, radii, masses, pieces, frame)
    integrate(x, y, positions, velocities, pushes, frame)
    if frame.held >= 0:
        x[frame.held], y[frame.held] = frame.hand_x, frame.hand_y
    separate_coincident(x, y, batches)
    for _ in range(frame.steps):
        relax_links(x, y, batches)
        relax_angles(x, y, angles, frame.steps)
        part_pairs(x, y, positions, radii, pairs)
        if len(pieces):
            lift_links(x, y, positions, radii, pieces, links)
            push_out(x, y, positions, radii, pieces)
        for k, pin in enumerate(pins):
            x[pin], y[pin] = anchors[k, 0], anchors[k, 1]
    if frame.walls:
        keep_inside(x, y, radii, frame.width)
    for i in range(len(x)):  # its velocity is whatever got it there
        velocities[i, 0] = (x[i] - positions[i, 0]) * (1 / frame.dt)
        velocities[i, 1] = (y[i] - positions[i, 1]) * (1 / frame.dt)
        positions[i, 0], positions[i, 1] = x[i], y[i]
    for i in range(len(x) if frame.wind else 0):
        blown += masses[i] * frame.wind * velocities[i, 0] * frame.dt
    return blown, heat


@helper
def ground_friction(
    positions: Vectors, velocities: Vectors, radii: Floats, masses: Floats, pieces: Column[Piece],
    frame: Frame,
) -> float:  # fmt: skip
    """What lies on the floor or on an obstacle loses a share of its speed.

    Returns the kinetic energy (J) that this and the air take.
    """
    in_air, heat = math.exp(-2 * frame.friction * frame.dt), 0.0  # the share of it that is kept
    for i, radius in enumerate(radii):
        x, y, vx, vy, kept = (
            positions[i, 0],
            positions[i, 1],
            velocities[i, 0],
            velocities[i, 1],
            1.0,
        )
        square = vx * vx + vy * vy
        if (y <= radius or len(pieces)) and square * in_air * frame.dt * frame.dt > STOPPED:
            kept = 1 - rubbing(pieces, x, y, radius, frame)
            velocities[i, 0], velocities[i, 1] = vx * kept, vy * kept
        heat += masses[i] * square * (1 - in_air * kept * kept)
    return heat / 2


@helper
def integrate(
    x: Floats, y: Floats, positions: Vectors, velocities: Vectors, pushes: Vectors, frame: Frame
) -> None:
    """The Verlet step: each point repeats its last move, less friction, plus gravity.

    The last move, lesson 1's x - previous, is kept here as velocity × dt.
    """
    dt, kept = frame.dt, math.exp(-frame.friction * frame.dt)
    for i in range(len(x)):
        x[i] = positions[i, 0] + velocities[i, 0] * dt * kept + frame.wind * dt * dt
        y[i] = positions[i, 1] + velocities[i, 1] * dt * kept - frame.gravity * dt * dt
    for i in range(len(pushes)):  # the accelerations of any added forces
        x[i], y[i] = x[i] + pushes[i, 0] * dt * dt, y[i] + pushes[i, 1] * dt * dt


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
            square = dx * dx + dy * dy
            nudge = target / (least if least > square else square) - gain  # quicker than max()
            dx, dy = dx * nudge, dy * nudge
            x[a], y[a] = ax + dx, ay + dy
            x[b], y[b] = bx - dx, by - dy


@helper
def relax_angles(x: Floats, y: Floats, angles: Column[Angle], steps: int) -> None:
    """Turn the three points of each angle about one another."""
    for angle in angles:
        a, b, c = angle.a, angle.b, angle.c
        error = joint_error(angle, x[a] - x[b], y[a] - y[b], x[c] - x[b], y[c] - y[b])
        error *= min(angle.stiffness / steps, MAX_TURN)
        cos, sin = math.cos(error), math.sin(error)
        for point, center, way in ((a, b, 1), (c, b, -1), (b, a, 1), (b, c, -1)):
            dx, dy = x[point] - x[center], y[point] - y[center]
            x[point] = x[center] + dx * cos - dy * sin * way
            y[point] = y[center] + dx * sin * way + dy * cos
