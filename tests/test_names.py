"""A subclass's names follow ordinary Python, and a clash that would change the physics is named."""

import pytest

import verlet_nb as vn

from .lab.students_2 import Spinner, Tachometer
from .models import Ball

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("name", ["forces", "drive", "add_force"])
@pytest.mark.parametrize(
    ("scene", "settings"),
    [
        (vn.Spring, {"drive_amplitude": 0.1}),
        (vn.Projectile, {"quadratic_drag": 0.1, "speed": 1}),
        (vn.StandingWave, {}),
        (vn.Atwood, {}),
    ],
)
def test_built_in_code_does_not_notice_a_hidden_method(scene, settings, name):
    mine, plain = type("Mine", (scene,), {name: 3})(**settings), scene(**settings)
    for model in (mine, plain):
        model.step(40)
    assert mine.measure() == plain.measure() and mine.picture().shapes


def test_a_model_s_own_code_may_hide_a_method():
    spinner = Spinner()
    spinner.step(2)
    assert spinner.forces == [0, 2 / 60]


def test_a_plain_value_is_a_new_default_whatever_reads_it():
    class Pushed(vn.Pendulum):
        angular_velocity = 90

        def measure(self):
            return super().measure() | {"start": self.angular_velocity}

    measured = Pushed().measure()
    assert measured["angular_velocity"] == pytest.approx(90) and measured["start"] == 90


def test_a_clash_that_would_change_the_physics_is_an_error():
    with pytest.raises(AttributeError, match="own 'angular_velocity'.*'my_angular_velocity'"):
        Tachometer().step()
    with pytest.raises(TypeError, match="own 'velocity', which is a parameter"):
        type("Mine", (vn.Spring,), {"velocity": property(lambda self: 3)})
    with pytest.raises(AttributeError, match="own '_tables'"):
        type("Mine", (vn.World,), {"build": lambda self: setattr(self, "_tables", [])})()


def test_a_model_s_own_code_may_make_attributes_anywhere():
    def mark(model):
        model.hit = True

    class Target(Ball):
        def grab(self, position):
            mark(self)
            self.gravity0, self.fails = 1, 2

    target = Target()
    target.grab((0, 0))
    assert target.hit
    with pytest.raises(AttributeError, match="Did you mean 'gravity'"):
        target.gravty = 3


@pytest.mark.parametrize("method", ["step", "kick"])
def test_a_misspelt_parameter_in_a_method_gets_a_hint(method):
    class Slip(Ball):
        def advance(self, dt=0):
            self.gravty = 3

        kick = advance

    with pytest.warns(UserWarning, match="'gravty'.*Did you mean 'gravity'"):
        getattr(Slip(), method)()
