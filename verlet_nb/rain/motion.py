"""How drops move in one frame. Vectors are complex numbers, x + iy, so a turn is a product."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..checks import Array
from ..theory import CAP_SIDE, CAP_VOLUME, DENSITY, HOLD, VISCOSITY, _decayed

if TYPE_CHECKING:
    from .rain import Rain

AIR = 0.5 * 1.2  # kg/m³: half the density of air, with a drag coefficient of 1
MOBILITY = 0.01  # a steady drop has viscosity × speed = MOBILITY × net force / volume^⅓
DIRT_HOLD = 0.6  # at dirt = 1 the glass holds up to this share more, or less
DIRT_TURN = 0.9  # and turns a drop by up to this many radians

Moves = tuple[Array, Array, Array]  # which drops move, how far, and their new velocities


def physical(rain: "Rain", places: Array, velocities: Array, radii: Array, dt: float) -> Moves:
    """A drop sticks until weight and wind beat the glass's hold; past that, viscosity limits it.

    Lesson 6's c is CAP_VOLUME, and its k is HOLD.
    """
    moving = np.flatnonzero((velocities != 0) | (radii > smallest_mover(rain)))
    r, v = radii[moving], velocities[moving]
    volume = CAP_VOLUME * r**3
    mass = DENSITY * volume
    drive = AIR * CAP_SIDE * r**2 * rain.wind * abs(rain.wind) - 1j * mass * rain.gravity
    grime, slant = rain.dirt * dirt_map(rain.seed, places[moving])
    hold = rain.friction * HOLD * r * (1 + DIRT_HOLD * grime)
    heading = np.angle(np.where(drive == 0, v, drive)) + DIRT_TURN * slant * min(1, rain.friction)
    heading = np.exp(1j * heading)
    acceleration = (np.abs(drive) - hold) / mass * heading
    drag = rain.friction * VISCOSITY * np.cbrt(volume) / (MOBILITY * mass)  # 1/s
    coast, fall = _decayed(drag, dt)  # exact, so that friction = 0 is true free fall
    move, v = v * coast + acceleration * fall, v * (1 - drag * coast) + acceleration * coast
    held = np.abs(drive) < hold  # the hold can stop a drop, but cannot push it back
    move[held & ((move / heading).real <= 0)] = 0
    v[held & ((v / heading).real <= 0)] = 0
    return moving, move, v


def smallest_mover(rain: "Rain") -> float:
    """No drop under this radius (m) can let go, even on the cleanest spot."""
    weight, wind = DENSITY * CAP_VOLUME * rain.gravity, AIR * CAP_SIDE * rain.wind**2
    hold = rain.friction * HOLD * (1 - DIRT_HOLD * rain.dirt)
    if hold == 0:
        return 0.0
    # (weight·r³)² + (wind·r²)² = (hold·r)², a quadratic in r²
    return hold * (2 / (wind**2 + (wind**4 + (2 * weight * hold) ** 2) ** 0.5 + 1e-300)) ** 0.5


def classic(rain: "Rain", places: Array, velocities: Array, radii: Array, dt: float) -> Moves:
    """The game rule: gravity, less a friction that is partly random and larger for small drops."""
    luck = rain._random.uniform(0.5, 1.5, len(radii))
    friction = rain.friction * 9.81 * (0.8 + luck * 0.0004 / radii)
    old = -velocities.imag
    speed = np.maximum(0, old + (rain.gravity - friction) * dt)
    moving = np.flatnonzero((speed > 0) | (velocities != 0))
    sideways = 0.01 * rain.wind * (speed[moving] > 0)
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


def trail(rain: "Rain", ends: Array, moves: Array, radii: Array) -> tuple[Array, Array, Array]:
    """The droplets that sliding drops leave behind: (whose each is, its place, its radius)."""
    far = np.abs(moves)
    expected = rain.trails * min(1, rain.friction) * far / (1.5 * radii) * (radii > 3e-4)
    whose = np.repeat(np.arange(len(radii)), np.minimum(rain._random.poisson(expected), 8))
    size, along, aside = rain._random.random((3, len(whose)))
    small = radii[whose] * (0.16 + 0.22 * size)
    behind = (
        1.25 * (radii[whose] + small) + along * far[whose] + 0.5j * (aside - 0.5) * radii[whose]
    )
    return whose, ends[whose] - behind * moves[whose] / far[whose], small
