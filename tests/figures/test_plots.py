import io

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot

import verlet_nb as vn
from verlet_nb.scenes.catalog import SCENES

from ..models import Ball


def last(run):
    return {"height": run["height"][-1]}


def svg(ax):
    out = io.StringIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(out, format="svg")
    return out.getvalue()


def test_a_run_against_time_and_as_a_phase_portrait():
    run, before = vn.record(vn.Pendulum(), 1), matplotlib.rcParams.copy()
    ax = vn.plot(run, ["kinetic", "potential"])
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("time (s)", "kinetic, potential (J)")
    assert np.array_equal(ax.lines[1].get_ydata(), run["potential"])
    _, mine = pyplot.subplots()
    assert vn.plot(run, "angular_velocity", "angle", ax=mine) is mine
    assert np.array_equal(mine.lines[0].get_xdata(), run["angle"])
    assert len(pyplot.get_fignums()) == 2 and matplotlib.rcParams == before


def test_a_sweep_as_a_family_and_with_theory():
    family = vn.plot(vn.sweep(Ball(), 1, gravity=[1.62, 9.81]), "height")
    assert family.get_legend_handles_labels()[1] == ["gravity = 1.62 m/s²", "gravity = 9.81 m/s²"]
    ax = vn.plot(vn.sweep(Ball(), 1, reduce=last, gravity=[4, 2]), theory=lambda g: 2 - g / 2)
    points, theory = (line.get_xydata() for line in ax.lines)
    assert points == pytest.approx(np.array([(2, 1), (4, 0)])) == theory[[0, -1]]
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("gravity (m/s²)", "height (m)")


def test_two_parameters_make_a_heat_map():
    ax = vn.plot(vn.sweep(Ball(), 1, reduce=last, gravity=[4, 2, 0], dt=[0.5, 0.25]))
    cells = np.reshape(ax.collections[0].get_array(), (2, 3))
    assert cells.tolist() == [[2, 1, 0], [2, 1, 0]]
    assert ax.figure.axes[1].get_ylabel() == "height (m)"


def test_dollars_stay_dollars_and_log_axes_stay_typeset():
    class Shop(Ball):
        kind = vn.param("$a$", choices=("$a$", r"$\nonsense$"))

        def measure(self):
            return {"from $1 to $2": 10**self.y}

        def picture(self):
            return vn.Picture(vn.Labels((0, 0), r"$\nonsense$"), bounds=(-1, -1, 1, 1))

    ax = vn.plot(vn.sweep(Shop(), 1, kind=Shop.parameters["kind"].choices))
    ax.set_yscale("log")
    assert ">from $1 to $2<" in svg(ax) and r">kind = $\nonsense$<" in svg(ax)
    assert ">$\\mathdefault" not in svg(ax)
    assert r">$\nonsense$<" in svg(vn.draw(Shop()))


def test_draw_puts_shapes_where_they_belong():
    shapes = vn.Discs((1, 1), 0.3, "red"), vn.Lines([(2, 0), (2, 2)], "blue", 0.2)
    ax = vn.draw(vn.Picture(*shapes, bounds=(0, 0, 3, 2), background="white"))
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3]
    red, blue, white = (255, 0, 0), (0, 0, 255), (255, 255, 255)
    for place, tone in {
        (1, 1.27): red,
        (1, 1.33): white,
        (2.08, 1): blue,
        (2.12, 1): white,
    }.items():
        x, y = ax.transData.transform(place).astype(int)
        assert tuple(pixels[y, x]) == tone


@pytest.mark.parametrize("scene", SCENES.values())
def test_every_scene_is_vector_where_its_picture_is(scene):
    model = scene()
    assert ("<image" in svg(vn.draw(model))) == (scene is vn.Rain)


def test_a_strobe_picture():
    ax = vn.draw(vn.record(Ball(), 0.5), flashes=4)
    heights = [collection.get_offsets()[0, 1] for collection in ax.collections]
    assert heights == pytest.approx(2 - 9.81 * np.linspace(0, 0.5, 4) ** 2 / 2)


def test_a_steady_energy_looks_steady():
    run = vn.record(vn.Pendulum(), 3)
    ax = vn.plot(run, "energy")
    assert np.ptp(ax.get_ylim()) > 0.03 * run["energy"][0]
    ax.relim(), ax.autoscale()
    assert np.ptp(ax.get_ylim()) < 1e-4 * run["energy"][0]
