"""The accurate solver at its default 16 steps, against closed forms and SciPy."""

import numpy as np
import pytest

import verlet_nb as vn

from . import errors
from .errors import G


@pytest.mark.parametrize("length", [0.25, 1, 5])
@pytest.mark.parametrize("angle", [5, 90, 150, 170])
@pytest.mark.parametrize(("gravity", "mass"), [(1.62, 1e-3), (G, 500)])
def test_pendulum_period_and_energy(length, angle, gravity, mass):
    period, energy = errors.pendulum(length, angle, gravity, mass)
    assert period < (1e-3 if angle == 170 else 1e-4)
    assert energy < 1e-4


def test_double_pendulum_keeps_its_energy_and_follows_scipy():
    assert errors.double_pendulum_energy() < 1e-3
    assert errors.double_pendulum_tip() < 1e-3


@pytest.mark.parametrize("error", [errors.projectile, errors.spring])
@pytest.mark.parametrize("loss", [0, 0.8])
def test_closed_forms(error, loss):
    assert error(loss) < 1e-4


@pytest.mark.parametrize(
    ("error", "loss"), [(errors.projectile, 0.8), (errors.spring, 0), (errors.spring, 0.8)]
)
def test_second_order(error, loss):
    assert error(loss, 8) / error(loss, 16) == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("points", [20, 140])
def test_a_weighted_rope_does_not_stretch(points):
    assert errors.weighted_rope(points) < 1e-3


def test_catenary():
    assert errors.catenary() < 0.005


@pytest.mark.parametrize("mode", [1, 2, 3])
def test_modes_of_a_hanging_chain(mode):
    assert errors.chain_mode(mode) < 0.01


@pytest.mark.parametrize("segments", [41, 101])
def test_a_folded_chain_beats_free_fall(segments):
    assert 0.84 < errors.folded_chain(segments) < 0.89


def test_tension_at_rest():
    world = vn.World()
    world.pin(world.rope((4, 4), (4, 2), 10, end_mass=5).points[0])
    world.step(10)
    assert world.tensions == pytest.approx(G * np.arange(14, 4, -1), rel=0.005)


@pytest.mark.parametrize("angle", [30, 90, 150])
def test_tension_at_the_bottom_of_a_swing(angle):
    assert errors.swing_tension(angle) < 0.005


def test_a_free_body_keeps_its_momentum():
    world = vn.World(gravity=0, walls=False)
    world.tire((0, 0), segments=7)
    world.rope(0, (2, 1), 6, end_mass=9)
    world.spring(1, 12, k=30, damping=1)
    world.angle(8, 9, 10, 0.5)
    world.velocities = np.random.default_rng(0).normal(size=world.positions.shape)
    before = world.masses @ world.velocities
    world.step(120)
    assert world.masses @ world.velocities == pytest.approx(before, abs=1e-8)


@pytest.mark.parametrize("part", ["link", "angle"])
def test_stiffness_means_the_same_at_any_step_count(part):
    def droop(steps):
        world = vn.World(steps=steps, friction=5)
        wall, root, tip = world.line([(3, 4), (4, 4), (5, 4)], 0.1 if part == "link" else 1).points
        if part == "angle":
            world.angle(wall, root, tip, 0.5)
        world.pin(wall)
        world.pin(root)
        world.step(600)
        return 4 - world.positions[tip, 1] - (part == "link")

    assert droop(16) > 1e-3
    assert [droop(4), droop(64)] == pytest.approx([droop(16)] * 2, rel=0.02)


@pytest.mark.parametrize("bounce", [0.5, 1])
def test_bounce(bounce):
    world = vn.World(bounce=bounce)
    world.point((4, 2))
    heights = vn.record(world, 1.5, positions=True).positions[:, 0, 1]
    assert heights[40:].max() == pytest.approx(2 * bounce**2, rel=0.01)


def test_coulomb_friction():
    world = vn.World(ground_friction=0.4)
    world.point((1, 0), velocity=(4, 0))
    world.step(120)
    assert world.positions[0, 0] - 1 == pytest.approx(4**2 / (2 * 0.4 * G), rel=0.005)


@pytest.mark.parametrize("change", [{"steps": 3}, {"dt": 1 / 200}, {"solver": "classic"}])
def test_a_change_in_mid_swing_keeps_the_velocities(change):
    pendulum = vn.Pendulum(angle=60)
    pendulum.step(32)
    before = pendulum.velocities.copy()
    for settings in (change, {"steps": 16, "dt": 1 / 60, "solver": "accurate"}):
        pendulum.set(**settings)
        pendulum.step()
        assert np.hypot(*pendulum.velocities[1]) == pytest.approx(np.hypot(*before[1]), rel=0.02)


@pytest.mark.parametrize(("string", "heavy"), [(1e-3, 2), (1e-3, 1.2), (3e-4, 3), (1e-4, 2)])
def test_an_atwood_machine_with_a_light_string(string, heavy):
    world, turns = vn.World(ground_friction=0, walls=False), np.linspace(np.pi, 0, 24)
    world.disc((4, 4), 0.3)
    left, right = ([(x, y) for y in np.arange(3.2, 3.99, 0.04)] for x in (3.7, 4.3))
    over = 4 + 0.3 * np.column_stack([np.cos(turns), np.sin(turns)])
    path = world.line([*left, *over, *right[::-1]], mass=string).points
    world.link(path[0], world.point((3.7, 3), mass=1))
    world.link(path[-1], world.point((4.3, 3), mass=heavy))
    energy = world.measure()["energy"]
    world.step(24)
    exact = G * (heavy - 1) / world.masses.sum() * 0.4**2 / 2
    assert 3 - world.positions[-1, 1] == pytest.approx(exact, rel=0.01)
    assert world.measure()["energy"] < energy + 0.01


@pytest.mark.parametrize("gap", [0, 1e-4, 0.01])
@pytest.mark.parametrize("struck", [1, 2])
def test_newton_s_cradle(gap, struck):
    world = vn.World(bounce=1, gravity=0)
    for i in range(5):
        x, speed = 2 + (0.5 + gap) * i - 0.31 * (i < struck), 2 * (i < struck)
        world.point((x, 2), radius=0.25, velocity=(speed, 0))
    world.step(30)
    assert world.velocities[:, 0] == pytest.approx([0] * (5 - struck) + [2] * struck, abs=1e-9)


@pytest.mark.parametrize("speed", [10, 20])
def test_no_wall_cuts_a_throw_short(speed):
    ball = vn.Projectile(speed=speed, angle=45, height=0)
    run = vn.record(ball, speed * 2**0.5 / G)
    assert run["x"][-1] - 1 == pytest.approx(speed**2 / G, rel=0.01)
    assert run["x"][-1] < ball.picture().bounds[2]


@pytest.mark.parametrize("seed", range(10))
def test_a_gas_of_elastic_balls_keeps_its_energy(seed):
    random = np.random.default_rng(seed)
    gas = vn.World(bounce=1, ground_friction=0, gravity=0, size=(2, 2))
    gas.segment((0, 2), (2, 2))
    for place in 0.3 + 0.45 * np.indices((4, 4)).reshape(2, -1).T:
        gas.point(place, radius=0.17, velocity=2 * random.normal(size=2))
    energy = vn.record(gas, 3)["energy"]
    assert energy == pytest.approx(energy[0], rel=1e-3)
