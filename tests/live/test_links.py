"""A link holds a view's settings, as data."""

import html

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.core.params import has_control
from verlet_nb.live import picker
from verlet_nb.live.session import export
from verlet_nb.scenes import catalog

from ..models import Ball, front_of

LEVEL = {"sweet": (2, 3.5), "ropes": [((1, 4.6), 1.5)], "stars": [(3.5, 2.7)], "goal": (5, 0.55)}


def reopened(view):
    session = front_of(view).session
    session.export("link")
    assert not session.refusal
    return picker.linked(session.exported.link.partition("#")[2]).view


@pytest.mark.parametrize("name", [name for name in catalog.NAMES if name != "World"])
def test_any_setting_of_the_controls_comes_back(name):
    cls, random = catalog.named(name), np.random.default_rng(1)
    model = cls()
    for spec in filter(has_control, cls.parameters.values()):
        if spec.choices or spec.kind is bool:
            value = (options := spec.choices or (False, True))[random.integers(len(options))]
        else:
            value = spec.kind(spec.default + 0.1 * random.random() * (spec.high - spec.default))
        model.set(**{spec.name: value})
    again = reopened(vn.View(model)).model
    assert type(again) is cls and again.settings() == model.settings()


def test_several_models_and_the_view_s_own_settings_come_back():
    models = vn.Projectile(speed=7, size=(9, 5)), vn.Projectile(gravity=1.62)
    labels = ["Earth & <b>é</b>", "#2=2"]
    view = vn.View(*models, graph=["x", "y"], bars="kinetic", labels=labels, speed=0.25)
    again = reopened(view)
    assert again.code == view.code and again.speed == 0.25
    assert front_of(again).session.labels == labels


@pytest.mark.parametrize(
    "model",
    [vn.CutTheRope(level=LEVEL), vn.Chain(segments=2, limits=[(0, 9)]), vn.Rain(seed=2**63)],
)
def test_settings_with_no_control_come_back(model):
    again = reopened(vn.View(model)).model
    model.step(3), again.step(3)
    assert np.array_equal(again.positions, model.positions)


def test_a_link_may_be_typed_as_people_type():
    model = picker.linked("scene=Pendulum&show_forces=True&length=.5&gravity=1,62").view.model
    assert (model.show_forces, model.length, model.gravity) == (True, 0.5, 1.62)


def with_a_part():
    rope = vn.Rope()
    rope.point((1, 1))
    return rope


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (Ball, "only built-in scenes, and Ball"),
        (with_a_part, "what you added"),
        (lambda: vn.Rain(background=np.zeros((4, 4))), "your own background"),
    ],
)
def test_what_a_link_cannot_hold_is_not_dropped_in_silence(make, words):
    session = front_of(vn.View(make())).session
    session.export("link")
    assert words in session.refusal and not session.exported


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("scene=Rpoe", "scene cannot be 'Rpoe'"),
        ("scene=load", "scene cannot be 'load'"),
        ("gravity=1", "begins with scene="),
        ("scene=Rope&gravity=-1e9", "gravity must be a number from"),
        ("scene=Rope&gravity=NaN", "gravity must be a number from"),
        ("scene=Rope&gravity=print(1)", "not 'print(1)'"),
        ("scene=Rope&gravty=1", "gravty"),
        ("scene=Rope&segments=1e9", "segments must be"),
        ("scene=Rope&view.graph=<b>", "graph cannot be '<b>'"),
        ("scene=Pendulum&graph=angle", "write view.graph="),
        ("scene=Rope&view.speed=0", "speed must be"),
        ("scene=Rope&" * 7, "from 1 to 6"),
        ("scene=Rope&size=" + "[" * 9000, "size must be"),
        ("x" * (export.LONGEST + 1), "20,000 letters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_link_says_why_and_leaves_the_gallery_usable(link, words):
    gallery = picker.linked(link)
    said = gallery.children[1].children[0].value  # in place of a view, until it is closed
    assert words in html.unescape(said) and "cannot be opened" in said and "<b>" not in said
    assert gallery.view not in gallery.children and not gallery.view.playing
    gallery.picker.value = "Cloth"
    assert gallery.view.playing and gallery.children[1] is gallery.view
