"""Problems of a mechanics course, in at most eight plain lines. Each returns its world first."""

import numpy as np

import verlet_nb as vn


def block_on_block(pull=14):
    world = vn.World(show_forces=True)
    low = world.box((2, 0.25), (2, 0.5), mass=2, label="M")
    top = world.box((2, 0.7), (0.6, 0.4), mass=1, label="m", color="teal")
    world.contact(low, "floor", friction=0.1)
    world.contact(low, top, friction=0.2, static_friction=0.25)
    world.add_force((pull, 0), on=low, name="pull")
    return world, low, top


def ballistic_pendulum():
    world = vn.World()
    block = world.box((4, 1), (0.6, 0.4), mass=2)
    for corner, x in zip(block.points[2:4], (4.3, 3.7)):
        world.pin(hook := world.point((x, 3.2)))
        world.string(hook, corner)
    bullet = world.point((3.6, 1), mass=0.02, velocity=(300, 0), color="red")
    world.contact(bullet, sticky=True)
    return world, block, bullet


def follow_shot():
    world = vn.World()
    cue = world.ball((1, 0.1), velocity=(1, 0), spin=-np.degrees(1 / 0.1), color="tan")
    target = world.ball((2, 0.1), color="red")
    world.contact(cue, target, friction=0, bounce=1)
    return world, cue, target


def superball_and_clay():
    world = vn.World()
    superball, clay = (
        world.ball((3.9, 2.1), label="superball"),
        world.ball((4.1, 2.1), label="clay"),
    )
    world.contact(superball, "floor", bounce=0.9)
    world.contact(clay, "floor", sticky=True)
    world.contact(superball, clay, friction=0)
    return world, superball, clay


def ball_rolls_to_a_stop():
    world = vn.World(show_forces=True)
    ball = world.ball((1, 0.4), 0.4, velocity=(1, 0), spin=-np.degrees(1 / 0.4))
    world.contact(ball, "floor", rolling_friction=0.02)
    return world, ball


def disc_on_its_rim(degrees=1):
    world = vn.World(show_forces=True)
    turn = np.radians(degrees)
    disc = world.ball((4 + 0.8 * np.sin(turn), 4 - 0.8 * np.cos(turn)), 0.8, inertia="disc")
    world.pin(world.attach(disc, (4, 4)))
    return world, disc


def loaded_wheel(degrees=1):
    world = vn.World(ground_friction=1, show_forces=True)
    wheel, turn = world.ball((4, 1), 1, mass=3, inertia="disc"), np.radians(degrees)
    world.attach(wheel, (4 + 0.6 * np.sin(turn), 1 - 0.6 * np.cos(turn)), mass=1, color="red")
    return world, wheel


def beam_on_a_pivot():
    world = vn.World(show_forces=True)
    beam = world.rod((2, 3), (6, 3), mass=6)
    world.pin(world.attach(beam, (3, 3)))
    return world, beam


def yo_yo():
    world = vn.World(show_forces=True)
    top, wheel = world.point((4.1, 4.8)), world.ball((4, 3.8), 0.5, inertia="disc")
    world.pin(top)
    world.string(top, wheel, wound=0.1)
    return world, wheel


def spool():
    world = vn.World(ground_friction=1, show_forces=True)
    reel = world.ball((1.5, 0.6), 0.6, mass=2, inertia="disc")
    hand = world.point((4, 0.3))
    world.guide(hand, [(3, 0.3), (8, 0.3)])
    world.string(hand, reel, wound=0.3)
    world.add_force((3, 0), on=hand, name="pull")
    return world, reel, hand


def bungee_jump():
    world = vn.World(size=(64, 40))
    bridge, jumper = world.point((32, 38)), world.point((32, 38), mass=70)
    world.pin(bridge)
    world.spring(bridge, jumper, k=150, length=12, only="pull")
    return world, jumper


def block_hits_a_spring():
    world = vn.World(ground_friction=0)
    block, wall = world.box((3, 0.3), (0.8, 0.6), mass=2, velocity=(3, 0)), world.point((7, 0.3))
    world.pin(wall)
    world.spring(wall, world.attach(block, (3.4, 0.3)), k=100, length=1.5, only="push")
    return world, block


def bead_on_a_cycloid(start=0.5):
    world, turn = vn.World(show_forces=True), np.linspace(0, 2 * np.pi, 101)
    bead = world.point((1 + start - np.sin(start), 3 + np.cos(start)))
    world.guide(bead, np.column_stack([1 + turn - np.sin(turn), 3 + np.cos(turn)]))
    return world, bead


def car_on_a_loop():
    world, turn = vn.World(show_forces=True), np.linspace(0, 2 * np.pi, 121)
    ramp = [(x, 0.5 + 0.4 * (3.5 - x) ** 2) for x in np.linspace(0.3, 3.5, 30)]
    loop = np.column_stack([4.5 + np.sin(turn), 1.5 - np.cos(turn)])
    car = world.point(ramp[0], mass=2, radius=0.12)
    world.guide(
        car, [*ramp, (3.8, 0.5), (4.1, 0.5), (4.4, 0.5), *loop, (4.6, 0.5), (5, 0.5), (8, 0.5)]
    )
    return world, car


def motor_car():
    world = vn.World(ground_friction=1, show_forces=True)
    car = world.box((2, 0.6), (2, 0.5), mass=8)
    back, front = (world.ball((x, 0.3), 0.3, inertia="disc", color="grey") for x in (1.3, 2.7))
    for wheel in (back, front):
        world.link(wheel, world.attach(car, world.positions[wheel]))
    world.add_torque(back, -3, against=car, name="motor")
    return world, car


def two_cables():
    world = vn.World(show_forces=True)
    weight = world.point((4, 2), mass=10)
    for x in (2, 6):
        world.pin(hook := world.point((x, 3)))
        world.string(hook, weight)
    return world, weight


def plank_on_a_fulcrum():
    world = vn.World(show_forces=True)
    plank = world.rod((0.5, 1), (4.5, 1), mass=6)
    world.disc((1.5, 0.9), 0.1)
    return world, plank, world.box((0.75, 1.2), (0.4, 0.4), mass=8)


def box_on_a_table():
    world = vn.World(show_forces=True)
    world.segment((0.5, 2.47), (5, 2.47), friction=0.1)
    box, weight = world.box((2, 2.8), (1, 0.6), mass=4), world.point((5.4, 1.8), mass=2)
    world.string(world.attach(box, (2.5, 2.8)), weight, over=[world.disc((5.2, 2.6), 0.2)])
    return world, box, weight


PROBLEMS = [
    value for value in [*globals().values()] if getattr(value, "__module__", "") == __name__
]
