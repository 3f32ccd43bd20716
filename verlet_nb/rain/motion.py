"""How drops move in one frame. Vectors are complex numbers, x + iy, so a turn is a product."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..core.checks import Array
from ..theory import CAP_SIDE, CAP_VOLUME, DENSITY, HOLD, VISCOSITY, damped_travel

# Half the density of air (kg/m³), times a drag coefficient. That is small, since a drop lies in the
# slow air next to the glass. docs/methods.md compares it with measurements.
AIR = 0.5 * 1.2 * 0.2
MOBILITY = 0.01  # a steady drop has viscosity × speed = MOBILITY × net force / volume^⅓
DIRT_HOLD = 0.6  # at dirt = 1 the glass holds up to this share more, or less
DIRT_TURN = 0.9  # and turns a drop by up to this many radians

Moves = tuple[Array, Array, Array]  # which drops move, how far, and their new velocities


class Conditions(NamedTuple):
    """What the laws need to know: Rain's parameters of these names, and its dice."""

    gravity: float
    friction: float
    wind: float
    dirt: float
    trails: float
    seed: int
    random: "np.random.Generator"


def physical(pane: Conditions, places: Array, velocities: Array, radii: Array, dt: float) -> Moves:
    """A drop sticks until weight and wind beat the glass's hold; past that, viscosity limits it."""
    moving = np.flatnonzero((velocities != 0) | (radii > smallest_mover(pane)))
    r, v = radii[moving], velocities[moving]
    volume = CAP_VOLUME * r**3
    mass = DENSITY * volume
    drive = AIR * CAP_SIDE * r**2 * pane.wind * abs(pane.wind) - 1j * mass * pane.gravity
    grime, slant = pane.dirt * dirt_map(pane.seed, places[moving])
    hold = pane.friction * HOLD * r * (1 + DIRT_HOLD * grime)
    heading = np.angle(np.where(drive == 0, v, drive)) + DIRT_TURN * slant * min(1, pane.friction)
    heading = np.exp(1j * heading)
    acceleration = (np.abs(drive) - hold) / mass * heading
    drag = pane.friction * VISCOSITY * np.cbrt(volume) / (MOBILITY * mass)  # 1/s
    coast, fall = damped_travel(drag, dt)  # exact, so that friction = 0 is true free fall
    move, v = v * coast + acceleration * fall, v * (1 - drag * coast) + acceleration * coast
    held = np.abs(drive) < hold  # the hold can stop a drop, but cannot push it back
    move[held & ((move / heading).real <= 0)] = 0
    v[held & ((v / heading).real <= 0)] = 0
    return moving, move, v


def smallest_mover(pane: Conditions) -> float:
    """No drop under this radius (m) can let go, even on the cleanest spot."""
    weight, wind = DENSITY * CAP_VOLUME * pane.gravity, AIR * CAP_SIDE * pane.wind**2
    hold = pane.friction * HOLD * (1 - DIRT_HOLD * pane.dirt)
    if hold == 0:
        return 0.0
    # (weight·r³)² + (wind·r²)² = (hold·r)², a quadratic in r²
    return hold * (2 / (wind**2 + (wind**4 + (2 * weight * hold) ** 2) ** 0.5 + 1e-300)) ** 0.5


def classic(pane: Conditions, places: Array, velocities: Array, radii: Array, dt: float) -> Moves:
    """The game rule: gravity, less a friction that is partly random and larger for small drops."""
    luck = pane.random.uniform(0.5, 1.5, len(radii))
    friction = pane.friction * 9.81 * (0.8 + luck * 0.0004 / radii)
    old = -velocities.imag
    speed = np.maximum(0, old + (pane.gravity - friction) * dt)
    moving = np.flatnonzero((speed > 0) | (velocities != 0))
    sideways = 0.01 * pane.wind * (speed[moving] > 0)
    move = (sideways - 0.5j * (np.maximum(old[moving], 0) + speed[moving])) * dt
    return moving, move, sideways - 1j * speed[moving]


def dirt_map(seed: int, places: Array) -> Array:
    """Two smooth, fixed, random fields from -1 to 1, at these places: (2, n)."""
    kx, ky, phase = _waves(seed)
    waves = np.sin(kx * places.real + ky * places.imag + phase, dtype=np.float32)  # far faster
    return np.clip(waves.sum(axis=1, dtype=float) / 4, -1, 1)


@lru_cache(maxsize=8)
def _waves(seed: int) -> tuple[Array, Array, Array]:
    random, shape = np.random.default_rng([seed, 1]), (2, 8, 1)
    k = 2 * np.pi / random.uniform(0.005, 0.025, shape) * np.exp(2j * np.pi * random.random(shape))
    return k.real, k.imag, random.uniform(0, 2 * np.pi, shape)


def trail(pane: Conditions, ends: Array, moves: Array, radii: Array) -> tuple[Array, Array, Array]:
    """The droplets that sliding drops leave behind: (whose each is, its place, its radius)."""
    far = np.abs(moves)
    expected = pane.trails * min(1, pane.friction) * far / (1.5 * radii) * (radii > 3e-4)
    counts = pane.random.poisson(expected)
    if not counts.any():  # as in most frames
        return np.zeros(0, np.intp), ends[:0], radii[:0]
    whose = np.repeat(np.arange(len(radii)), np.minimum(counts, 8).astype(np.intp))
    size, along, aside = pane.random.random((3, len(whose)))
    small = radii[whose] * (0.16 + 0.22 * size)
    behind = (
        1.25 * (radii[whose] + small) + along * far[whose] + 0.5j * (aside - 0.5) * radii[whose]
    )
    return whose, ends[whose] - behind * moves[whose] / far[whose], small
