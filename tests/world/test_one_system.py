"""Where links, contacts and hits meet, at the default settings."""

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.scenes.catalog import SCENES

from . import errors, setups
from .errors import G, smooth_world

WORLDS = [scene for scene in SCENES.values() if issubclass(scene, vn.World)]


# Energy


def test_two_pendulums_on_one_string_keep_their_swing():
    assert errors.energy_range(setups.coupled_pendulums(), 30) < 1e-3


@pytest.mark.parametrize("ratio", [1, 30, 1000])
@pytest.mark.parametrize(
    "make", [setups.knot, setups.flail, setups.hub, setups.swinging_truss, setups.linkage]
)
def test_a_frame_keeps_its_energy(make, ratio):
    assert errors.energy_range(make(ratio), 10) < 1e-3


def test_the_default_cloth_keeps_its_energy():
    assert errors.energy_range(setups.cloth(), 10) < 1e-3


@pytest.mark.parametrize(("make", "seconds"), [(vn.FallingChain, 20), (setups.whip, 10)])
def test_a_cracking_chain_keeps_its_energy(make, seconds):
    assert errors.energy_range(make(), seconds) < 0.01


# Hits


@pytest.mark.parametrize("bounce", [0, 0.3, 0.8, 1])
def test_a_tethered_ball_bounces_as_a_free_one_does(bounce):
    right = bounce**2, 1 - bounce**2
    assert errors.tethered_bounce(bounce) == pytest.approx(right, rel=1e-3, abs=1e-7)


@pytest.mark.parametrize(("bounce", "speeds"), [(1, (0, 1)), (0.3, (0.35, 0.65)), (0, (0.5, 0.5))])
def test_linked_points_are_hit_as_one_body(bounce, speeds):
    world = smooth_world(gravity=0, bounce=bounce)
    world.point((0, 0), 2, (1, 0), 0.1)
    world.line([(0.53, 0), (1.53, 0)], radius=0.1)
    world.step(40)
    assert world.velocities[:, 0] == pytest.approx([*speeds, speeds[1]], abs=1e-6)


def test_a_square_hit_on_two_touching_balls_is_symmetric():
    world = smooth_world(gravity=0, bounce=1)
    world.point((0, 0), velocity=(2, 0), radius=0.1)
    world.point((0.5, 0.1), radius=0.1), world.point((0.5, -0.1), radius=0.1)
    world.step(20)
    right = [(-0.4, 0), (1.2, 0.4 * 3**0.5), (1.2, -0.4 * 3**0.5)]
    assert world.velocities == pytest.approx(np.array(right), abs=1e-6)


@pytest.mark.parametrize("struck", [1, 2, 3])
def test_a_hanging_cradle(struck):
    world = vn.World(bounce=1)
    for i in range(5):
        lean = -0.5 * (i < struck)
        top = world.point((3 + 0.2 * i, 4))
        ball = world.point((3 + 0.2 * i + np.sin(lean), 4 - np.cos(lean)), radius=0.1)
        world.link(top, ball), world.pin(top)
    heights = vn.record(world, 1.2, positions=True).positions[45:, 1::2, 1].max(axis=0) - 3
    right = [0] * (5 - struck) + [1 - np.cos(0.5)] * struck
    assert heights == pytest.approx(right, abs=1e-4)


@pytest.mark.parametrize("off_center", [0, 0.03])
def test_an_elastic_ball_comes_out_of_a_wedge(off_center):
    world, half = smooth_world(bounce=1), 3 * np.tan(np.radians(3))
    world.segment((0, 0), (-half, 3), 0.01), world.segment((0, 0), (half, 3), 0.01)
    world.point((off_center, 3), radius=0.05)
    run = vn.record(world, 2, positions=True)
    assert run["energy"] == pytest.approx(3 * G, rel=1e-3)
    assert run.positions[50:, 0, 1].max() > 2.9


# Static friction


@pytest.mark.parametrize("make", [setups.ladder, setups.pyramid, setups.string_on_a_peg])
def test_what_static_friction_holds_does_not_creep(make):
    assert errors.creep(make) < 1e-4


@pytest.mark.parametrize(("share", "stands"), [(1.01, True), (0.99, False)])
def test_a_ladder_needs_the_textbook_s_friction(share, stands):
    world = setups.ladder()
    world.ground_friction = share * 1.847 / 2.364 / 2
    world.step(60)
    assert (abs(world.positions[1, 0] - 2.847) < 1e-6) == stands


# Forces


def test_the_tension_of_a_light_string_on_a_peg_is_steadier_with_shorter_links():
    ripples = [errors.ripple(links) for links in (40, 150, 600)]
    assert ripples[0] > 2 * ripples[1] > 4 * ripples[2] and ripples[2] < 0.05


@pytest.mark.parametrize("frames", [0, 30])
def test_the_normal_forces_in_a_stack(frames):
    world = vn.World()
    world.point((4, 0.1), radius=0.1), world.point((4, 0.3), radius=0.1)
    world.step(frames)
    for ball in (0, 1):  # the floor's push and the upper ball's add up
        assert world.forces(ball)["normal"] == pytest.approx((0, G))


@pytest.mark.parametrize("frames", [0, 30])
def test_the_forces_at_a_light_knot(frames):
    world = vn.World()
    left, knot, right = world.line([(3, 4), (4, 3.5), (5, 4)], mass=0.1).points
    load = world.point((4, 2.5), 10)
    world.link(knot, load), world.pin(left), world.pin(right)
    world.step(frames)
    assert world.forces(load)["tension"] == pytest.approx((0, 10 * G))
    assert world.tensions == pytest.approx([10.1 * G * 1.25**0.5] * 2 + [10 * G])
    assert world.forces(left)["pin"] == pytest.approx((-10.1 * G, (10.1 / 2 + 0.1) * G))


def test_a_truss_has_the_steady_forces_of_statics():
    world = setups.truss(bays=6, load=10)
    moment = G * (10 * 6 + 2 * sum(range(1, 6)) + 6)  # about its upper pin
    for _ in range(60):
        assert world.tensions.min() == pytest.approx(-moment, rel=1e-6)
        world.step()


def test_a_pendulum_has_its_tension_from_the_start():
    run = vn.record(vn.Pendulum(angle=10), 2)
    exact = G * (3 * np.cos(np.radians(run["angle"])) - 2 * np.cos(np.radians(10)))
    assert run["tension"] == pytest.approx(exact, rel=1e-5)


def test_the_forces_follow_an_edit_or_a_slider_at_once():
    pendulum = vn.Pendulum(angle=0)
    pendulum.step()
    assert pendulum.tensions[0] == pytest.approx(G)
    pendulum.velocities[1, 0], pendulum.gravity = 2, 5
    assert pendulum.tensions[0] == pendulum.measure()["tension"] == pytest.approx(5 + 4)


def test_a_load_at_rest_on_a_soft_link_has_no_velocity():
    world = vn.World()
    world.link(world.point((4, 4)), world.point((4, 3)), 0.5)
    world.pin(0)
    world.step(120)
    assert np.abs(world.velocities).max() < 1e-9
    assert world.tensions[0] == pytest.approx(G)


# Limits


@pytest.mark.parametrize("scene", WORLDS)
def test_no_scene_makes_a_compromise_in_its_first_minute(scene):
    assert not vn.record(scene(), 60)["compromise"].any()
