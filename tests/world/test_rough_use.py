"""The accurate solver must be as hard to break as a toy."""

import re

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.core.params import has_control
from verlet_nb.scenes.catalog import SCENES
from verlet_nb.world.tolerances import MOST_SUBSTEPS

from .setups import ONLY_ACCURATE, SCENES_AND_SOLVERS

pytestmark = pytest.mark.filterwarnings("ignore:Some frames are inaccurate")
DRIVEN = (vn.Spider, vn.Walker, vn.Tree)  # legs, a motor and gusts do work on these


def assert_gains_nothing(world, seconds):
    run = vn.record(world, seconds)
    energy, scale = run["energy"][1:], run["kinetic"].max() + abs(run["potential"]).max()
    assert np.isfinite(energy).all()
    assert (energy - np.minimum.accumulate(energy)).max() <= 0.01 * scale + 1e-9
    assert run["substeps"].max() <= MOST_SUBSTEPS + 1
    return run


def taut(world):
    rope = world.rope((1, 4), (7, 4), 20)
    world.pin(0)
    world.pin(rope.points[-1])


def loop(world):
    turns = np.linspace(0, 2 * np.pi, 14, endpoint=False)
    world.pin(
        world.line((4, 3) + np.column_stack([np.cos(turns), np.sin(turns)]), closed=True).points[0]
    )


def over_braced(world):
    points = [world.point(place) for place in np.random.default_rng(1).uniform(2, 4, (6, 2))]
    for a in points:
        for b in points[:a]:
            world.link(a, b)


def impossible(world):
    a, b, c = world.line([(3, 3), (4, 3), (4, 4)]).points
    world.link(a, c, length=3)


def too_short(world):
    rope = world.rope((1, 4), (7, 4), 10, length=3)
    world.pin(0)
    world.pin(rope.points[-1])


def thrown(world):
    world.tire((4, 3), segments=8)
    world.velocities[:] = 80, -30


@pytest.mark.parametrize("build", [taut, loop, over_braced, impossible, too_short, thrown])
def test_hard_cases_gain_no_energy(build):
    world = vn.World(bounce=1)
    build(world)
    world.step(30)  # what starts out of place is first eased into it
    assert_gains_nothing(world, 2)
    assert (world.positions > -0.01).all() and (world.positions[:, 0] < 8.01).all()


def test_a_chain_that_starts_under_the_floor_stays_finite():
    chain = vn.FallingChain(gravity=0, wind=-15, steps=64, walls=True, length=1, segments=141)
    chain.step(2)
    assert np.abs(chain.positions).max() < 5


def test_measure_shows_a_compromise():
    world = vn.World()
    impossible(world)
    world.step(60)
    assert world.measure()["compromise"] > 0.5
    assert world.measure()["stretch"] > 0.1
    assert not vn.record(vn.Pendulum(), 2)["compromise"].any()


@pytest.mark.filterwarnings("error")
def test_record_sweep_and_fit_warn_of_a_compromise():
    world, words = vn.World(), r"trust these numbers less.*First at t = 0\.0167 s"
    impossible(world)
    with pytest.warns(UserWarning, match=words):
        data = vn.record(world, 0.3, every=3)
    with pytest.warns(UserWarning, match="2 of 2 runs are in doubt. At gravity.*" + words):
        vn.sweep(world, 0.1, gravity=[1, 2])
    with pytest.warns(UserWarning) as heard:
        vn.fit(world, data, "kinetic", "gravity")
    assert any(re.search(words, str(warning.message)) for warning in heard)


@pytest.mark.parametrize(("scene", "solver"), SCENES_AND_SOLVERS)
def test_violent_dragging(scene, solver):
    world, random = scene(solver=solver), np.random.default_rng(2)
    left, bottom, right, top = world.bounds()
    for point in (-1, 0):
        world.grab(world.positions[point])
        for _ in range(6):
            world.drag(random.uniform((left, bottom), (right, top)))
            world.step(2)
        world.release()
    assert np.abs(world.positions).max() < 100
    if solver == "accurate" and scene not in DRIVEN:
        world.step(10)
        assert_gains_nothing(world, 0.3)
    world.picture()


@pytest.mark.parametrize("scene", SCENES.values())
def test_corners_of_the_sliders(scene):
    random = np.random.default_rng(3)
    controls = {name: spec for name, spec in scene.parameters.items() if has_control(spec)}
    if scene in ONLY_ACCURATE:
        del controls["solver"]
    model = scene()
    for _ in range(5):
        for name, spec in controls.items():
            ends = spec.choices or ((False, True) if spec.kind is bool else (spec.low, spec.high))
            setattr(model, name, ends[random.integers(len(ends))])
        model.step(4)
        measured = model.measure()
        if isinstance(model, vn.Projectile) and not model.gravity:
            del measured["range"]  # it may never land
        assert np.isfinite(list(measured.values())).all(), model
        assert measured.get("substeps", 0) <= MOST_SUBSTEPS + 1, model
        model.picture()


def test_a_stranger_s_trouble_changes_nothing():
    alone, together = vn.World(), vn.World()
    for world in (alone, together):
        world.link(world.point((7, 4)), world.point((6.5, 4), radius=0.1))
        world.pin(0)
    impossible(together)
    together.point((1, 4), velocity=(0, -40), radius=0.1)
    alone.step(60), together.step(60)
    assert together.positions[1] == pytest.approx(alone.positions[1], abs=1e-6)


def test_no_contact_is_left_out_however_many_there_are():
    world = vn.World(walls=False, bounce=0)
    for turn in np.linspace(np.pi, 2 * np.pi, 40):  # a cup of pegs, which all touch the ball
        world.disc((0.51 * np.cos(turn), 0.51 * np.sin(turn)), 0.01, friction=0)
    world.point((0, 0), radius=0.5)
    world.step(30)
    assert world.positions[0] == pytest.approx([0, 0], abs=1e-6)
    assert world.forces(0)["normal"] == pytest.approx((0, 9.81), abs=1e-6)


def test_a_link_of_no_length_is_a_hinge():
    plain, hinged = vn.World(walls=False), vn.World(walls=False)
    plain.line([(0, 0), (1, 0), (2, 0)])
    (
        hinged.line([(0, 0), (1, 0)], mass=0.5),
        hinged.link(hinged.point((1, 0), 0.5), hinged.point((2, 0))),
    )
    hinged.link(1, 2)
    for world in (plain, hinged):
        world.pin(0)
        world.step(60)
    assert hinged.positions[-1] == pytest.approx(plain.positions[-1], abs=1e-3)
    assert hinged.tensions[:2] == pytest.approx(plain.tensions, rel=1e-3)
    halves = [np.sum([*hinged.forces(i).values()], axis=0) for i in (1, 2)]
    assert halves[0] == pytest.approx(halves[1], rel=1e-3)
