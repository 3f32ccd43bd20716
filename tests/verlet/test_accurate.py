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


@pytest.mark.parametrize("links", [20, 50])
def test_a_whipping_chain_keeps_its_energy(links):
    assert errors.whip(links) < 0.05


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
