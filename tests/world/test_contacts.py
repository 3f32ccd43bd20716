"""Tracks, pegs, hits, friction and piles, against what the smooth, ideal thing does."""

import numpy as np
import pytest

import verlet_nb as vn

from . import errors
from .errors import G, lay_track, smooth_world

both_solvers = pytest.mark.parametrize("solver", ["accurate", "classic"])


@both_solvers
@pytest.mark.parametrize(
    ("pieces", "ball", "speed"),
    [
        ([(0, 5), (5, 10)], 0, 10),
        ([(x, x + 0.25) for x in np.arange(28) / 4], 0.05, 3),
        ([(0, 3.1), (6.5, 3), (6, 10)], 0.05, 7),  # overlapping, and one backwards
    ],
)
def test_the_joints_of_a_flat_track_are_not_felt(solver, pieces, ball, speed):
    world = smooth_world(solver=solver)
    for left, right in pieces:
        world.segment((left, 0), (right, 0))
    world.point((0.013, 0.03 + ball), velocity=(speed, 0), radius=ball)
    run = vn.record(world, 6.9 / speed, positions=True)
    assert run.positions[:, 0, 1] == pytest.approx(0.03 + ball, abs=1e-6)
    assert run["kinetic"] == pytest.approx(speed**2 / 2, rel=1e-4)


@pytest.mark.parametrize("radius", [0.03, 0.001])
def test_a_fine_bowl_gives_the_height_back(radius):
    coarse, fine, finest = (errors.bowl(segments, radius) for segments in (8, 200, 1000))
    assert max(finest, fine) < 1e-4 < coarse


def test_a_loop_needs_a_speed_of_root_5gr_and_pushes_as_a_circle_does():
    assert errors.loop_normal_force() < 0.01
    leaves = (5 * 0.95**2 - 2) / 3  # the height at which the slower one does; it then flies freely
    for share, top in ((1.02, 1), (0.95, leaves + leaves * (1 - leaves**2) / 2)):
        run = vn.record(errors.loop(share * np.sqrt(5 * G)), 0.9, positions=True)
        assert run.positions[:, 0, 1].max() == pytest.approx(top, abs=1e-3)


@pytest.mark.parametrize("segments", [0, 90])
def test_a_point_leaves_a_smooth_dome_at_two_thirds_of_its_height(segments):
    world, turns = smooth_world(dt=1 / 240, steps=4), np.linspace(-0.5, 2, segments + 1)
    world.disc((0, 0), 1) if segments == 0 else lay_track(world, 0.97j * np.exp(-1j * turns))
    world.point((0, 1), velocity=(0.05, 0))
    world.step(4)
    while world.forces(0)["normal"][1] > 0:
        world.step()
    assert world.positions[0, 1] == pytest.approx(2 / 3, abs=0.01)


@pytest.mark.parametrize("segments", [16, 24])
def test_a_coarse_loop_keeps_the_energy_too(segments):
    energy = vn.record(errors.loop(8, segments), 3)["energy"]
    assert energy == pytest.approx(energy[0], rel=1e-3)


@pytest.mark.parametrize(("angle", "slides"), [(26, False), (27.5, True)])
def test_a_crate_has_the_static_friction_of_a_point(angle, slides):
    turn = np.radians(angle)  # tilt gravity, and not the slope
    world = vn.World(walls=False, gravity=G * np.cos(turn), wind=G * np.sin(turn))
    world.segment((-5, -0.03), (50, -0.03), friction=0.2, static_friction=0.5)
    world.line([(0, 0), (1, 0), (1, 0.5), (0, 0.5)], closed=True)
    world.link(0, 2), world.link(1, 3)
    world.step(60)
    before = world.velocities[0, 0]
    world.step(30)
    exact = slides * (world.wind - 0.2 * world.gravity)
    assert 2 * (world.velocities[0, 0] - before) == pytest.approx(exact, abs=0.01)
    assert (world.positions[0, 0] > 0.001) == slides


def test_a_block_at_exactly_its_angle_of_friction_stays():
    assert vn.record(vn.Incline(angle=45, static_friction=1), 1)["distance"].max() < 1e-9


def test_a_sharp_corner_is_still_a_hit():
    world = smooth_world(bounce=0, gravity=0)
    lay_track(world, np.array([0, 2, 2 + 2 * np.exp(1j * np.pi / 3)]))
    world.point((1, 0.03), velocity=(2, 0))
    world.step(45)
    assert np.hypot(*world.velocities[0]) == pytest.approx(2 * np.cos(np.pi / 3), rel=0.01)


@both_solvers
@pytest.mark.parametrize("other", ["peg", "ball", "end of a bar"])
@pytest.mark.parametrize("speed", [1, 10, 300])
def test_a_near_miss_is_a_miss(solver, other, speed):
    world = smooth_world(solver=solver, gravity=0)
    world.point((0.003, 0.151), velocity=(speed, 0), radius=0.05)
    if other == "ball":
        world.point((1, 0), radius=0.1)
    else:
        world.segment((1, 0), (1, 0 if other == "peg" else -2), 0.1)
    world.step(90)
    assert world.velocities[0] == pytest.approx([speed, 0], abs=1e-9 * speed)


@pytest.mark.parametrize("other", ["peg", "ball"])
@pytest.mark.parametrize("miss", [0.05, 0.15, 0.199])
def test_a_glancing_elastic_hit_keeps_its_energy_and_has_the_right_angle(other, miss):
    world = vn.World(bounce=1, gravity=0, walls=False)
    world.point((0, miss), velocity=(10, 0), radius=0.1)
    world.disc((1, 0), 0.1, friction=0) if other == "peg" else world.point((1, 0), radius=0.1)
    world.step(20)
    normal = np.array([-np.sqrt(0.04 - miss**2), miss]) / 0.2
    after = (10, 0) - (2 if other == "peg" else 1) * 10 * normal[0] * normal
    assert world.velocities[0] == pytest.approx(after, abs=1e-3)
    assert world.measure()["energy"] == pytest.approx(50)


@pytest.mark.parametrize("speed", [0.02, 0.001])
def test_slow_balls_on_a_smooth_floor_swap_speeds(speed):
    world = vn.World(bounce=1, ground_friction=0)
    world.point((1, 0.1), velocity=(speed, 0), radius=0.1)
    world.point((1.2 + speed / 2, 0.1), radius=0.1)
    world.step(60)
    assert world.velocities[:, 0] == pytest.approx([0, speed], abs=1e-9)


@both_solvers
@pytest.mark.parametrize("seed", range(6))
def test_nothing_gets_out_of_a_closed_track(solver, seed):
    """A star with sharp points, or a ring; thin or thick; slow or fast."""
    random = np.random.default_rng(seed)
    count = (10, 24, 300)[seed % 3]
    radii = np.resize([1, 3] if count == 10 else [2], count + 1)
    corners = radii * np.exp(2j * np.pi * np.arange(count + 1) / count)
    world = smooth_world(solver=solver, bounce=random.random())
    lay_track(world, corners, (0.03, 0.001)[seed % 2])
    for k, speed in enumerate((3, 30, 300, 3000)):
        world.point(
            (0.2 * k - 0.3, 0), velocity=speed * random.normal(size=2), radius=0.02 * (k % 2)
        )
    places = vn.record(world, 1, positions=True).positions @ (1, 1j)
    sides = corners[:, None, None] - places
    assert np.angle(sides[1:] / sides[:-1]).sum(axis=0) == pytest.approx(
        2 * np.pi
    )  # it winds round


@both_solvers
@pytest.mark.parametrize("segments", [20, 21, 61])
@pytest.mark.parametrize("radius", [0.03, 0.05, 0.1, 0.2])
def test_no_rope_slips_through_a_peg(solver, segments, radius):
    world = vn.World(solver=solver, friction=1, ground_friction=0.5)
    world.disc((4, 3), radius)
    world.rope((2.5, 3.05 + radius), (5.5, 3.05 + radius), segments)
    world.step(180 if solver == "accurate" else 90)  # with no static friction, that one slides off
    x, y = world.positions.T
    assert y.max() > 3 + 0.9 * radius and max(y[0], y[-1]) < 2.6 and x.min() < 4 < x.max()


@both_solvers
@pytest.mark.parametrize("speed", [3, 100])
def test_a_thrown_rod_is_stopped_by_a_thin_peg(solver, speed):
    world = smooth_world(solver=solver, gravity=0, bounce=0)
    world.disc((1, 0), 0.01)
    world.link(*(world.point((0, y), velocity=(speed, 0)) for y in (-1, 1)))
    world.step(40)
    assert world.positions[:, 0].mean() < 1


@both_solvers
def test_a_pendulum_hung_from_an_obstacle_swings_freely(solver):
    plain, mounted = vn.Pendulum(solver=solver), vn.Pendulum(solver=solver)
    mounted.disc((0.02, 0.95), 0.1)
    assert vn.record(mounted, 2)["angle"] == pytest.approx(vn.record(plain, 2)["angle"], abs=1e-4)


@pytest.mark.parametrize(
    ("points", "string", "heavy", "radius"),
    [(100, 0.01, 10, 0.3), (100, 0.01, 10, 0.1), (50, 0.001, 2, 0.3), (20, 0.01, 10, 0.3)],
)
def test_an_atwood_machine_with_a_great_load(points, string, heavy, radius):
    assert errors.atwood(points, string, heavy, radius) < 0.01


def test_friction_on_a_peg_follows_the_capstan_equation():
    grip = np.exp(0.1 * np.pi)
    falling = errors.over_a_peg(40, 0.01, 2, 0.3, friction=0.1)
    assert falling == pytest.approx(G * (2 - grip) / (2 + grip), rel=0.02)


@pytest.mark.parametrize("kind", ["segment", "disc"])
def test_each_obstacle_has_its_own_friction(kind):
    world = vn.World(walls=False, ground_friction=0.8)
    for k, own in enumerate([{"friction": 0.4}, {}]):
        if kind == "segment":
            world.segment((20 * k - 1, -0.03), (20 * k + 9, -0.03), **own)
        else:
            world.disc((2e5 * k, -4e4), 4e4, **own)  # large enough to be flat
        world.point(((20 if kind == "segment" else 2e5) * k, 0), velocity=(4, 0))
    start = world.positions[:, 0].copy()
    world.step(90)
    assert world.positions[:, 0] - start == pytest.approx(8 / G / np.array([0.4, 0.8]), rel=1e-3)


@pytest.mark.parametrize("angle", [20, 26.5, 26.7, 40])
def test_static_friction_holds_to_its_angle_and_then_kinetic_takes_over(angle):
    run = vn.record(vn.Incline(angle=angle, static_friction=0.5, kinetic_friction=0.3), 1)
    sin, cos = np.sin(np.radians(angle)), np.cos(np.radians(angle))
    exact = G * (sin - 0.3 * cos) * run.time**2 / 2 * (sin > 0.5 * cos)
    assert run["distance"] == pytest.approx(exact, abs=1e-6)


@pytest.mark.parametrize("top", [1, 10, 1000])
def test_a_stack_stands_at_its_height(top):
    world = vn.World()
    for k, mass in enumerate([1, 1, 1, 1, top]):
        world.point((4, 0.1 + 0.2 * k), mass, radius=0.1)
    world.step(120)
    assert world.positions[4, 1] == pytest.approx(0.9, abs=1e-6)
    assert world.forces(4)["normal"] == pytest.approx((0, top * G))


def test_a_pile_of_bouncy_balls_comes_to_rest():
    world, random = vn.World(bounce=0.8, size=(1.5, 5)), np.random.default_rng(0)
    for k in range(48):
        place = 0.15 + 0.24 * (k % 6) + random.uniform(-0.01, 0.01), 0.3 + 0.25 * (k // 6)
        world.point(place, radius=0.1)
    world.step(1200)
    assert np.hypot(*world.velocities.T).max() < 1e-3


def test_classic_ground_friction_leaves_a_point_that_has_nearly_stopped():
    world = vn.World(solver="classic", gravity=0)
    world.point((1, 0), velocity=(0.06, 0))
    move, x = 1e-3, 1.0
    for _ in range(120):
        move *= 0.8 if move * move > 1e-10 else 1
        x += move
    world.step(120)
    assert world.positions[0, 0] == pytest.approx(x, abs=1e-11)
