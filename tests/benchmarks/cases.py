"""The worlds that are timed beside other engines: kind ones and unkind ones."""

import math

import numpy as np

import verlet_nb as vn

from ..world import bodies


def falling_balls(count, seed=0):
    """Of radius 0.15 m, with the default bounce and friction, in rows of twenty."""
    world, random = vn.World(), np.random.default_rng(seed)
    for k in range(count):
        x = 0.38 * (k % 20 + 1) + random.uniform(-0.03, 0.03)
        world.ball((x, 0.4 + 0.35 * (k // 20)), 0.15)
    return world


def gas(count, gravity):
    world = bodies.gas(count)
    world.gravity = gravity
    return world


def default_cloth():
    world = vn.World()
    world.cloth((2, 4))
    return world


def large_cloth(pin_every, side=50, solver="accurate", lean=25):
    world = vn.World(size=(20, 20), solver=solver)
    world.cloth((5, 18), side, side, 0.1, pin_every=pin_every)
    drop, lean = 18 - world.positions[:, 1], math.radians(lean)
    world.positions += drop[:, None] * (math.sin(lean), 1 - math.cos(lean))  # so that it swings
    return world


def weighted_rope():
    world = vn.World(walls=False)
    world.pin(world.rope((0, 0), (3 * 0.5**0.5, -3 * 0.5**0.5), 139, end_mass=100).points[0])
    return world


def solid_rope(links=100):
    """Almost upright, so that it falls on itself."""
    world = vn.World()
    world.rope((4, 0.2), (4.3, 4.7), links, solid=True)
    return world


def pendulum_with_force():
    world = vn.Pendulum()
    world.add_force(lambda x, v, t: -0.1 * v)
    return world


def pendulum_with_drive():
    world = vn.Pendulum()
    world.drive(0, lambda t: (0.05 * math.sin(3 * t), 1))
    return world


CROWDS = {
    "100 balls": lambda: falling_balls(100),
    "300 balls": lambda: falling_balls(300),
    "50 boxes": bodies.pile,
    "gas of 200": lambda: gas(200, 0),
    "gas of 200, with gravity": lambda: gas(200, 9.81),
    "gas of 2,000": lambda: gas(2000, 0),
    "gas of 2,000, with gravity": lambda: gas(2000, 9.81),
}
CLOTHS = {
    "default cloth": default_cloth,
    "50×50, every sixth pinned": lambda: large_cloth(6),
    "50×50, top row pinned": lambda: large_cloth(1),
}
RECORDED = {
    "Pendulum": vn.Pendulum,
    "with a force": pendulum_with_force,
    "with a drive": pendulum_with_drive,
    "Orbit": vn.Orbit,
}
