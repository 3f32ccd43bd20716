"""Worlds that a teacher might build, in which links and contacts meet."""

import numpy as np

import verlet_nb as vn
from verlet_nb.scenes.catalog import SCENES


def coupled_pendulums(knot=1e-3):
    """Two bobs hang from knots in one string, and one is lifted by 0.3 radians."""
    world = vn.World()
    left, a, b, right = world.line([(3, 4), (3.6, 3.7), (4.4, 3.7), (5, 4)], mass=knot).points
    world.pin(left), world.pin(right)
    world.link(a, world.point((3.6 + np.sin(0.3), 3.7 - np.cos(0.3))))
    world.link(b, world.point((4.4, 2.7)))
    return world


def knot(ratio):
    """Three weights swing from one knot."""
    world = vn.World(walls=False)
    top, middle = world.point((0, 0)), world.point((0.3, -0.9), 1 / ratio)
    world.link(top, middle), world.pin(top)
    for place in ((1.1, -1.4), (0.2, -1.9), (-0.2, -1.3)):
        world.link(middle, world.point(place))
    return world


def flail(ratio):
    """A weight is let go level, on three rods whose joints are light."""
    world = vn.World(walls=False)
    world.pin(world.rope((0, 0), (1.5, 0), 3, mass=1 / ratio, end_mass=1).points[0])
    return world


def hub(ratio, spokes=50):
    world = vn.World(walls=False)
    center = world.point((0, 0), 1 / ratio)
    for turn in np.linspace(0, 2 * np.pi, spokes, endpoint=False):
        world.link(center, world.point((np.cos(turn), np.sin(turn))))
    world.pin(1)
    return world


def truss(bays, load, joint=1):
    """A cantilever of bays 1 m square, pinned at its two left points and loaded at the last."""
    world = vn.World(walls=False)
    for i in range(bays + 1):
        top, foot = world.point((i, 1), joint), world.point((i, 0), load if i == bays else joint)
        world.link(top, foot)
        for a, b in ((top - 2, top), (foot - 2, foot), (top - 2, foot)) if i else ():
            world.link(a, b)
    world.pin(0), world.pin(1)
    return world


def swinging_truss(ratio):
    """With both diagonals in each bay, so that some of its links are needless."""
    world = truss(4, 1, 1 / ratio)
    for bay in range(4):
        world.link(2 * bay + 1, 2 * bay + 2)
    world.unpin(1)
    return world


def linkage(ratio):
    """Four bars, whose middle one carries a weight on a triangle."""
    world = vn.World(walls=False)
    left, a, b, right = world.line(
        [(0, 0), (0.5, 0.1), (1.9, -1), (1.6, 0.3)], mass=1 / ratio
    ).points
    weight = world.point((1, -1.1))
    world.link(a, weight), world.link(b, weight), world.pin(left), world.pin(right)
    return world


def cloth(*size, **style):
    """Let go from a lean of 25°."""
    world, lean = vn.World(walls=False), np.radians(25)
    world.cloth((0, 0), *size, **style)
    world.positions -= world.positions[:, 1:] * (np.sin(lean), 1 - np.cos(lean))
    return world


def whip(links=50):
    world = vn.World(walls=False)
    world.pin(world.rope((0, 0), (2, 0), links).points[0])
    return world


def ladder():
    """It leans on a smooth wall."""
    world = vn.World(ground_friction=0.4)
    world.segment((0.97, 0), (0.97, 4), friction=0)
    world.line([(1, 2.364), (2.847, 0)])
    return world


def pyramid(rows=4):
    """Of balls, whose lowest row only the floor's friction holds in."""
    world = vn.World(ground_friction=0.6)
    for row in range(rows):
        for k in range(rows - row):
            world.point((3 + 0.1 * row + 0.2 * k, 0.1 + 0.1 * 3**0.5 * row), radius=0.1)
    return world


def string_on_a_peg(points=30, string=0.01, heavy=2, radius=0.3, friction=0.5):
    """A string of this mass in all, with 1 kg on its left end and a heavier weight on its right."""
    world, along = vn.World(walls=False), np.linspace(-2, 1 + np.pi * radius, points)
    world.disc((0, 0), radius, friction=friction)
    turn = np.clip(along / radius, 0, np.pi)
    places = radius * np.column_stack([-np.cos(turn), np.sin(turn)])
    places[:, 1] -= np.abs(along - turn * radius)
    line = world.line(places[1:-1], mass=string / (points - 2)).points
    world.link(line[0], world.point(places[0], 1))
    world.link(line[-1], world.point(places[-1], heavy))
    return world


def block_on_a_table(links, radius=0.2):
    """2 kg on a smooth table is pulled over a peg by 1 kg, on a string of 0.1 g points."""
    world = vn.World(walls=False, ground_friction=0)
    world.disc((0, 0), radius)
    world.segment((-3, radius - 0.13), (-0.5, radius - 0.13))
    along = np.linspace(-1.5, 0.3 + np.pi / 2 * radius, links + 1)
    turn = np.clip(along / radius, 0, np.pi / 2)
    places = 1j * np.exp(-1j * turn) * (radius - 1j * (along - turn * radius))
    places = np.column_stack([places.real, places.imag])
    line = world.line(places[1:-1], mass=1e-4).points
    world.link(world.point(places[0], 2, radius=0.1), line[0])
    world.link(line[-1], world.point(places[-1], 1))
    return world


def double_four_bar():
    """IFToMM's benchmark: three upright rods and two level ones, whose top sets off at 1 m/s."""
    world = vn.World(walls=False)
    spin = -np.degrees(1)
    cranks = [
        world.rod((x, 0), (x, 1), velocity=(0.5, 0), spin=spin, solid=False) for x in range(3)
    ]
    for crank in cranks:
        world.pin(crank.points[0])
    for left, right in zip(cranks, cranks[1:]):
        world.rod(left.points[-1], right.points[-1], velocity=(1, 0), solid=False)
    return world


def playground(seed, size=1.0):
    """Four random set-ups side by side. Gravity grows with the size, so the times stay."""
    random = np.random.default_rng(seed)
    surfaces = {"bounce": random.choice([0, 0.3, 0.9]), "ground_friction": random.choice([0, 0.3])}
    world = vn.World(gravity=9.81 * size, size=(8 * size, 5 * size), **surfaces)
    for k, kind in enumerate(random.integers(7, size=4)):
        middle, mass = (1.2 + 1.8 * k, random.uniform(0.6, 2)), 10 ** random.uniform(-1, 1)
        velocity = 2 * size * random.normal(size=2)

        def at(dx, dy, middle=middle):
            return size * np.add(middle, (dx, dy))

        if kind == 0:
            world.ball(at(0, 0), size * random.uniform(0.1, 0.4), mass, velocity=velocity)
        elif kind == 1:
            sides = size * random.uniform(0.3, 0.7, 2)
            world.box(at(0, 0), sides, mass, random.uniform(0, 90), velocity=velocity)
        elif kind == 2:
            world.rod(at(-0.5, 0), at(0.5, 0.3), mass, velocity=velocity)
            world.rod(at(-0.3, 0.9), at(0.5, 0.7), mass)
        elif kind == 3:
            rope = world.rope(at(-0.6, 0), at(0.6, 0), 4, length=1.3 * size, solid=True)
            world.pin(rope.points[0]), world.pin(rope.points[-1])
            world.box(at(0, 0.3), (0.3 * size, 0.3 * size), mass)
        elif kind == 4:
            world.pin(pulley := world.ball(at(0, 1), 0.2 * size, mass, "disc"))
            world.string(world.point(at(-0.2, 0)), world.point(at(0.2, 0.3), mass), over=[pulley])
        elif kind == 5:
            world.segment(at(-0.6, 0), at(0.6, -0.3), 0.03 * size)
            world.point(at(-0.3, 0.4), mass, radius=size * random.choice([0, 0.1]))
        else:
            world.pin(top := world.point(at(0, 1)))
            world.spring(top, world.point(at(0.3, 0.2), mass, velocity, 0.1 * size))
    return world


ONLY_ACCURATE = (vn.Atwood, vn.Carts, vn.Rolling, vn.Seesaw, vn.YoYo)
SCENES_AND_SOLVERS = [
    (scene, solver)
    for scene in SCENES.values()
    for solver in ("accurate", "classic")
    if issubclass(scene, vn.World) and (solver == "accurate" or scene not in ONLY_ACCURATE)
]
