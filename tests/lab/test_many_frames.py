"""A recording takes many frames in one call. It must give just what stepping gives."""

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.scenes.catalog import SCENES
from verlet_nb.world.accurate import frames, solver

from ..benchmarks.cases import pendulum_with_drive, pendulum_with_force
from ..world.test_bodies import workshop

WORLDS = [scene for scene in SCENES.values() if issubclass(scene, vn.World)]


def dragged():
    return vn.Projectile(quadratic_drag=0.1, speed=4, friction=0.2, wind=1)


def shaken():
    """Its force and its drive both need more samples than a frame begins with."""
    world = vn.World(walls=False)
    world.link(world.point((0, 0)), world.ball((0.1, 1)))
    world.point((3, 0.1))
    world.drive(0, lambda t: (0, 0.02 * np.sin(300 * t)))
    world.add_force(lambda x, v, t: -1e4 * x * (0, 1) * (x[:, :1] > 2), potential=stiff_spring)
    world.add_force(lambda x, v, t: -0.2 * v, dissipative=True)
    return world


def stiff_spring(x):
    return 5e3 * x[2, 1] ** 2


def watched(look):
    """Its force reads the world itself, which must then be up to date in every frame."""

    class Watched(vn.Pendulum):
        def build(self):
            super().build()
            self.add_force(look(self))

        def pull(self, x, v, t):
            return -self.velocities

    return Watched


WITH_FUNCTIONS = [
    pendulum_with_force, pendulum_with_drive, shaken,
    watched(lambda world: lambda x, v, t: -world.time * v), watched(lambda world: world.pull),
]  # fmt: skip


def stepped(model, count):
    rows = [(model.time, model.measure(), model.positions.copy(), model.velocities.copy())]
    for _ in range(count):
        model.step()
        rows.append((model.time, model.measure(), model.positions.copy(), model.velocities.copy()))
    return rows


@pytest.fixture
def calls(monkeypatch):
    """The task of each call of the loop."""
    tasks, run = [], frames.run
    monkeypatch.setattr(frames, "run", lambda *args: tasks.append(args[0]) or run(*args))
    return tasks


@pytest.mark.filterwarnings("ignore:Some frames are inaccurate")
@pytest.mark.parametrize("every", [1, 7])
@pytest.mark.parametrize("make", [*WORLDS, workshop, dragged, *WITH_FUNCTIONS])
def test_a_recording_has_the_bits_of_stepping(make, every):
    run = vn.record(make(), 1.25, positions=True, every=every)
    times, measured, x, v = zip(*stepped(make(), 75)[::every])
    assert run.time.tolist() == list(times) and run.names == list(measured[0])
    for name in run.names:
        np.testing.assert_array_equal(run[name], [row[name] for row in measured], name)
    assert all(map(np.array_equal, [*run.positions, *run.velocities], x + v))


def test_it_goes_on_from_an_edit():
    rope = vn.Rope()
    rope.step(10)
    rope.velocities[-1] += 1
    rope.gravity, rope.segment_length = 3, 0.17
    run = vn.record(rope, 1)
    assert {name: run[name][-1] for name in run} == stepped(rope, 60)[-1][1]


@pytest.mark.parametrize("make", [vn.Pendulum, vn.DoublePendulum, vn.Rope, dragged])
def test_few_calls_are_needed(make, calls):
    vn.record(make(), 10)
    assert calls.count(frames.MOVE) < 30


@pytest.mark.parametrize("make", [vn.Orbit, pendulum_with_force, pendulum_with_drive, shaken])
def test_functions_are_called_from_within_the_loop(make, calls, monkeypatch):
    monkeypatch.setattr(solver, "PATIENCE", 1000)
    vn.record(make(), 1)
    assert len(calls) < 12


def test_no_call_is_long_so_an_interrupt_is_heard(calls):
    vn.record(vn.Rope(segments=100, segment_length=0.03, steps=64), 5)
    assert calls.count(frames.MOVE) >= 300 * 64 * 100 / frames.BUDGET


@pytest.mark.parametrize("name", ["advance", "measure", "wind_now", "step"])
@pytest.mark.parametrize("how", ["subclass", "mixin", "patch"])
@pytest.mark.parametrize("scene", [vn.Pendulum, vn.Rope])
def test_no_one_s_code_is_skipped(scene, how, name, monkeypatch):
    times, usual = set(), getattr(vn.World if how == "patch" else scene, name)

    def watched(self, *args):
        times.add(self.time)
        return usual(self, *args)

    if how == "patch":
        monkeypatch.setattr(vn.World, name, watched)
    elif how == "mixin":
        scene = type("Mine", (type("Mixin", (), {name: watched}), scene), {})
    else:
        scene = type("Mine", (scene,), {name: watched})
    vn.record(scene(), 1)
    assert len(times) >= 60


def test_a_compromise_is_reported_with_its_time():
    rope = vn.HangingRope(span=6)
    rope.lengths *= 0.5
    with pytest.warns(UserWarning, match=r"inaccurate.*First at t = 0\.0167 s"):
        vn.record(rope, 0.1)
