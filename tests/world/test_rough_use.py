"""The accurate solver must be as hard to break as a toy."""

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.core.params import has_control
from verlet_nb.scenes.catalog import SCENES
from verlet_nb.world.accurate.solver import MAX_SUBSTEPS

WORLDS = [scene for scene in SCENES.values() if issubclass(scene, vn.World)]
DRIVEN = (vn.Spider, vn.Walker, vn.Tree)  # legs, a motor and gusts do work on these


def assert_gains_nothing(world, seconds):
    run = vn.record(world, seconds)
    energy, scale = run["energy"][1:], run["kinetic"].max() + abs(run["potential"]).max()
    assert np.isfinite(energy).all()
    assert (energy - np.minimum.accumulate(energy)).max() <= 0.01 * scale + 1e-9
    assert run["substeps"].max() <= MAX_SUBSTEPS + 1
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
    calm = vn.record(vn.Pendulum(), 2)
    assert not calm["compromise"].any() and not calm["energy_removed"].any()


@pytest.mark.parametrize("scene", WORLDS)
@pytest.mark.parametrize("solver", ["accurate", "classic"])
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
    model = scene()
    for _ in range(5):
        for name, spec in controls.items():
            ends = spec.choices or ((False, True) if spec.kind is bool else (spec.low, spec.high))
            setattr(model, name, ends[random.integers(len(ends))])
        model.step(4)
        measured = model.measure()
        assert np.isfinite(list(measured.values())).all(), model
        assert measured.get("substeps", 0) <= MAX_SUBSTEPS + 1, model
        model.picture()


@pytest.mark.parametrize(
    ("spokes", "hub_mass", "steps", "stretch"),
    [(50, 1, 16, 0.02), (6, 0.01, 64, 0.01), (20, 1e-4, 64, 1)],
)
def test_a_free_hub_with_many_spokes_holds_together(spokes, hub_mass, steps, stretch):
    world = vn.World(walls=False, steps=steps)
    hub = world.point((0, 0), hub_mass)
    for turn in np.linspace(0, 2 * np.pi, spokes, endpoint=False):
        world.link(hub, world.point((np.cos(turn), np.sin(turn))))
    world.pin(1)
    run = vn.record(world, 1)
    assert run["stretch"].max() < stretch and run["energy"].max() < run["energy"][0] + 1e-6
