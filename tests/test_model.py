"""Parameters, stepping and copying, as a student's own model gets them."""

import dataclasses
import inspect
import pickle

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.scenes.catalog import SCENES

from .models import Ball, fingerprint


def test_step_keeps_the_clock_and_reset_rewinds_it():
    ball = Ball()
    ball.step(30)
    assert (ball.time, ball.y) == pytest.approx((0.5, 2 - 9.81 / 8))
    ball.reset()
    assert (ball.time, ball.y) == (0, 2)


def test_a_parameter_is_declared_once():
    field = next(field for field in dataclasses.fields(Ball) if field.name == "gravity")
    assert (field.metadata["param"].unit, field.metadata["param"].high) == ("m/s²", 25)
    assert "gravity" in inspect.signature(Ball).parameters
    assert repr(Ball(gravity=np.float32(2))) == "Ball(gravity=2.0)"


def test_the_dataclass_decorator_does_no_harm():
    @dataclasses.dataclass
    class Counter(vn.Model):
        by: int = vn.param(2, 1, 5)

        def reset(self):
            self.count = 0

        def advance(self, dt):
            self.count += self.by

    counter = Counter(by=3)
    counter.step(2)
    assert counter.count == 6


def test_a_misspelt_name_suggests_the_right_one():
    with pytest.raises(TypeError, match="Did you mean 'gravity'"):
        vn.Rope(gravty=1)
    with pytest.raises(AttributeError, match="Did you mean 'segment_length'"):
        vn.Rope().segment_lenght = 1
    with pytest.raises(AttributeError, match="Did you mean 'Pendulum'"):
        _ = vn.Pendulm


def test_a_refused_value_changes_nothing():
    ball = Ball()
    with pytest.raises(ValueError, match="gravity must be a number from 0 to 100 m/s², not -1"):
        ball.set(dt=0.1, gravity=-1)
    assert ball.settings() == Ball().settings()


def test_only_some_parameters_rebuild():
    rope = vn.Rope()
    rope.step(5)
    rope.gravity = 40  # past the slider's end, which code may do
    assert rope.time > 0
    rope.segments = 5
    assert (rope.time, len(rope.positions)) == (0, 6)


def test_a_step_that_fails_is_undone():
    ball = Ball(fails_at=0.1)
    with pytest.raises(RuntimeError):
        ball.step(60)
    assert ball.y == pytest.approx(2 - 9.81 * ball.time**2 / 2)


def test_a_step_that_goes_non_finite_is_undone_and_explained():
    class Runaway(Ball):
        def advance(self, dt):
            self.y *= 1e200

    ball = Runaway()
    with pytest.raises(FloatingPointError, match="y became infinite or NaN at t = 0.017 s"):
        ball.step(5)
    assert ball.y == 2e200
    with pytest.raises(FloatingPointError, match="y became"):
        vn.record(Runaway(), 1)


@pytest.mark.parametrize("scene", SCENES.values())
def test_copies_and_pickles_go_on_alike(scene):
    model = scene()
    model.step(3)
    twins = [model.copy(), pickle.loads(pickle.dumps(model))]
    for each in (model, *twins):
        each.step(3)
    assert fingerprint(model) == fingerprint(twins[0]) == fingerprint(twins[1])


@pytest.mark.parametrize("scene", SCENES.values())
def test_every_control_has_help_and_every_dimension_a_unit(scene):
    assert all(spec.help for spec in scene.parameters.values())
    counts = {"substeps", "compromise", "hits", "stars", "won", "broken", "drops", "sliding"}
    assert scene().measure().keys() - scene.units.keys() <= counts


def test_a_misspelt_method_is_pointed_out():
    with pytest.warns(UserWarning, match="'advanse', but no 'advance'") as caught:

        class Slip(vn.Model):
            def advanse(self, dt):
                pass

    assert caught[0].filename == __file__


def test_a_constructor_of_one_s_own():
    class Polite(Ball):
        def __init__(me, height):
            super().__init__()
            me.start = me.y = height

    class Rude(Ball):
        def __init__(self):
            self.y = 1

    assert vn.record(Polite(5), 0)["height"].tolist() == [5]
    with pytest.raises(TypeError, match=r"must call super\(\).__init__\(\)"):
        vn.record(Rude())


@pytest.mark.parametrize(
    ("scene", "names"),
    [
        (vn.Rope, "masses pinned links intact strains tensions"),
        (vn.Rain, "positions velocities radii"),
    ],
)
def test_writing_in_a_copy_is_an_error_and_not_a_silence(scene, names):
    for name in names.split():
        with pytest.raises(ValueError, match="read-only"):
            getattr(scene(), name)[0] = 0


def test_a_failed_step_is_undone_in_an_array_with_named_columns():
    class Swarm(vn.Model):
        def reset(self):
            self.bees = np.zeros(3, [("x", float)])

        def advance(self, dt):
            self.bees["x"] += 1
            raise RuntimeError

    swarm = Swarm()
    with pytest.raises(RuntimeError):
        swarm.step()
    assert not swarm.bees["x"].any()
