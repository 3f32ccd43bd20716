"""In every scene, the subject stays in sight and large enough to see, until the scene has ended."""

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.core.picture import span
from verlet_nb.live.controls import choose
from verlet_nb.live.session.session import Session
from verlet_nb.scenes.catalog import SCENES

# The points that are the subject, if not all are.
SUBJECTS = {vn.Race: [2, 3], vn.CutTheRope: [0], vn.Rain: []}  # Euler is meant to be lost
LEAST = 0.025  # of the picture's width: 20 pixels on a projector


def drawn_size(picture, places):
    """The subject's own extent, or else that of the largest disc or block on one of its points."""
    discs = (shape for shape in picture.shapes if isinstance(shape, vn.Discs))
    on_it = [d.radii[(d.centers[:, None] == places).all(axis=2).any(axis=1)] for d in discs]
    blocks = (s.points[:4] for s in picture.shapes if isinstance(s, vn.Polygons))
    on_it += [[np.ptp(b, axis=0).max() / 2] for b in blocks if np.allclose(b.mean(0), places[0])]
    extent = np.ptp(places, axis=0).max() if len(places) > 2 else 0
    return max(extent, 2 * np.concatenate([[0], *on_it]).max()) / span(picture)


def watch(model, seconds, looks):
    """Play it as a view would, and look at it now and then. Returns how it ended, if it did."""
    session = Session([model])
    for _ in range(looks):
        with session.guarded():
            model.step(round(seconds / looks / model.dt))
        session.frame(moving=False)
        (picture,), where = session.pictures(), f"{model} at {model.time:.1f} s"
        assert not session.error, where
        if session.ending:
            return session.ending
        if len(places := model.positions[SUBJECTS.get(type(model), slice(None))]):
            low, high = np.reshape(picture.bounds, (2, 2)) + [[-1e-3], [1e-3]]  # a point on a wall
            assert ((low <= places) & (places <= high)).all(), f"{where} is out of sight"
            assert drawn_size(picture, places) > LEAST, f"{where} is too small"
    return ""


def slider_ends(scene):
    main, more = choose([scene()], None)
    specs = [scene.parameters[name] for name in main + more]
    return [{spec.name: end} for spec in specs if spec.high for end in (spec.low, spec.high)]


@pytest.mark.filterwarnings("ignore:the rope is too short")
@pytest.mark.parametrize("seconds", [1.5, pytest.param(12, marks=pytest.mark.long)])
@pytest.mark.parametrize("scene", SCENES.values())
def test_at_both_ends_of_every_slider(scene, seconds):
    for settings in slider_ends(scene):
        watch(scene(**settings), seconds, round(2 * seconds))


@pytest.mark.parametrize("scene", SCENES.values())
def test_after_five_minutes(scene):
    watch(scene(), 300, 300)
