"""Labels and arrows stay in their picture, and labels stay off each other. Matplotlib measures."""

import itertools

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

import verlet_nb as vn
from verlet_nb.core.lettering import lines_of
from verlet_nb.figures.painter import bare_axes, paint
from verlet_nb.live.session.pointer import Pointer
from verlet_nb.scenes.catalog import SCENES


def ladder():
    world = vn.World(ground_friction=0.5)
    world.segment((0.97, 0), (0.97, 4), friction=0)
    world.line([(1, 2.364), (2.5, 0)])
    return world


def require_clear(boxes, bounds):
    for left, bottom, right, top in boxes:
        assert bounds[0] <= left and bounds[1] <= bottom and right <= bounds[2] and top <= bounds[3]
    for a, b in itertools.combinations(boxes, 2):
        assert min(a[2], b[2]) <= max(a[0], b[0]) or min(a[3], b[3]) <= max(a[1], b[1])


def drawn_boxes(picture):
    ax = bare_axes(picture, 640)
    texts = [artist for artist in paint(ax, picture) if isinstance(artist, Text)]
    FigureCanvasAgg(ax.figure).draw()
    return [text.get_window_extent().padded(-0.5).extents for text in texts], ax.bbox.extents


@pytest.mark.parametrize("make", [*SCENES.values(), ladder], ids=[*SCENES, "ladder"])
def test_no_arrow_or_label_leaves_its_picture_or_covers_a_label(make):
    model = make()
    if isinstance(model, vn.World):
        model.set(show_forces=True, show_velocity=True)
    for moment in range(20 if make is not vn.Rain else 1):
        for zoom in (1.6, 1):  # as on a phone, and as usual
            picture = Pointer(model).measured(model.picture(), zoom)
            lines = lines_of(picture, picture.shapes, zoom).values()
            require_clear([line.box() for each in lines for line in each], picture.bounds)
        low, high = np.reshape(picture.bounds, (2, 2))
        for arrows in (shape for shape in picture.shapes if isinstance(shape, vn.Arrows)):
            tips = arrows.points[1::5]
            assert ((low <= tips) & (tips <= high)).all()
        if moment == 4:
            require_clear(*drawn_boxes(picture))
        model.step(30)


def test_balanced_forces_look_balanced():
    block = vn.Incline()
    block.step(240)  # it has come to rest on the floor
    arrows = [shape for shape in block.picture().shapes if isinstance(shape, vn.Arrows)]
    vectors = [each.points[1] - each.points[0] for each in arrows]
    assert len(vectors) == 2 and np.sum(vectors, axis=0) == pytest.approx([0, 0], abs=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_a_student_s_labels_are_whole_and_apart(seed):
    places = np.random.default_rng(seed).uniform((0, 0), (1.5, 1), (8, 2))
    labels = vn.Labels(places, [f"WIDE label {i}" for i in range(8)])
    caption = vn.Labels((7, 5), "a caption that is far too long for one line of this picture " * 2)
    boxes, bounds = drawn_boxes(vn.Picture(labels, caption, bounds=(0, 0, 8, 5)))
    assert len(boxes) == 10
    require_clear(boxes, bounds)


def test_a_label_that_has_left_the_picture_is_not_brought_back():
    picture = vn.Picture(vn.Labels((4, -9), "ball"), bounds=(0, 0, 8, 5))
    assert drawn_boxes(picture)[0][0][3] < 0


def test_a_legend_keeps_a_name_that_starts_with_an_underscore():
    run = vn.record(vn.Pendulum(), 0.1)
    texts = vn.plot([run, run], labels=["_hidden", "shown"]).get_legend().get_texts()
    assert [text.get_text().strip("\u200b") for text in texts] == ["_hidden", "shown"]


def test_a_heat_map_has_round_ticks():
    values = {"angle": np.linspace(-170, 170, 14), "length": [1, 2]}
    ax = vn.plot(vn.sweep(vn.Pendulum(), 0.02, reduce=lambda run: run["angle"][0], **values))
    assert [text.get_text() for text in ax.get_xticklabels()][::3] == ["−150", "0", "150"]
    assert ax.get_xticks()[3] == pytest.approx(6.5)
