"""The classic solver, against positions measured from verlet-js itself (commit 3293d40)."""

import json

import numpy as np
import pytest

import verlet_nb as vn

from ..models import DATA

TRACES = json.loads((DATA / "verletjs-traces.json").read_text())


@pytest.mark.parametrize("scene", TRACES, ids=[scene["name"] for scene in TRACES])
def test_matches_verlet_js(scene):
    settings = ("size", "gravity", "friction", "ground_friction", "steps")
    world = vn.World(solver="classic", **{name: scene[name] for name in settings})
    for position in scene["points"]:
        world.point(position)
    for link in scene["links"]:
        world.link(**link)
    for angle in scene["angles"]:
        world.angle(**angle)
    for point in scene["pins"]:
        world.pin(point)
    if drag := scene.get("drag"):
        assert world.grab(scene["points"][drag["point"]]) == drag["point"]
        world.drag(drag["to"])
    expected = {int(frame): places for frame, places in scene["positions_after"].items()}
    for frame in range(1, max(expected) + 1):
        world.step()
        if drag and frame == drag["frames"]:
            world.release()
        if frame in expected:
            assert np.abs(world.positions - expected[frame]).max() < 1e-6


@pytest.mark.parametrize("steps", [1, 2])
def test_a_cloth_survives_few_passes(steps):
    cloth = vn.Cloth(steps=steps, stiffness=1, tear=0)
    cloth.step(300)
    assert cloth.measure()["stretch"] < 1


@pytest.mark.parametrize("solver", ["classic", "accurate"])
def test_coincident_points_part(solver):
    world = vn.World(solver=solver, gravity=0, friction=3)
    a, b, c = (world.point((4, 3)) for _ in range(3))
    world.link(a, b, length=0.5)
    world.link(b, c)
    world.step(240)
    assert np.linalg.norm(world.positions[a] - world.positions[b]) == pytest.approx(0.5, abs=0.01)


def test_more_passes_do_not_stiffen_it():
    def stretch(steps):
        rope = vn.Rope(solver="classic", steps=steps, friction=3, segments=10, segment_length=0.1)
        rope.step(300)
        return rope.measure()["stretch"]

    assert stretch(64) == pytest.approx(stretch(4), rel=0.02)
    assert stretch(64) > 0.1


def test_it_eats_a_pendulum_s_energy():
    energy = vn.record(vn.Pendulum(angle=90, solver="classic"), 60)["energy"]
    assert energy[-1] < 0.05 * energy[0]


@pytest.mark.parametrize("seed", range(5))
def test_sorting_the_links_changes_nothing(seed):
    """A net with stray links and cuts, against the method written out one link at a time."""
    random = np.random.default_rng(seed)
    world = vn.World(solver="classic", gravity=0, walls=False, steps=8)
    world.cloth((0, 0), 14, 11, 0.25, pin_every=0)
    for _ in range(2 * seed):
        world.link(*random.choice(154, 2, replace=False))
    world.unlink(random.choice(len(world.lengths), 3 * seed))
    world.positions += random.normal(0, 0.03, (154, 2))
    x = world.positions.copy()
    for _ in range(8):
        for (a, b), length in zip(world.links[world.intact], world.lengths[world.intact]):
            d = x[a] - x[b]
            nudge = d * (length**2 - d @ d) / (d @ d) / 8
            x[a], x[b] = x[a] + nudge, x[b] - nudge
    world.step()
    assert np.abs(world.positions - x).max() < 1e-11  # lengths are rounded to 1e-12 m
