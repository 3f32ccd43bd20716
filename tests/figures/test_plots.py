import io
import re

import matplotlib
import numpy as np
import pytest
import scipy.stats
from matplotlib import pyplot

import verlet_nb as vn
from verlet_nb import course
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
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("time (s)", "energy (J)")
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


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_matplotlib_s_styles():
    run = vn.record(Ball(), 1)
    (line,) = vn.plot(run, c="teal", ls="none", marker=".", lw=3, label="mine").lines
    assert (line.get_color(), line.get_linestyle(), line.get_marker()) == ("teal", "None", ".")
    assert legend(line.axes) == ["mine"] and line.get_linewidth() == 3
    table = vn.sweep(Ball(), 1, reduce=last, gravity=[4, 2], dt=[0.5, 0.25])
    assert vn.plot(table, cmap="gray").collections[0].get_cmap().name == "gray"
    pyplot.close("all")
    for data in (run, table):
        with pytest.raises(TypeError, match="colour"):
            vn.plot(data, colour="red")
    assert not pyplot.get_fignums()


def test_runs_are_laid_over_each_other_in_one_unit():
    earth, moon = vn.record(Ball(), 1), vn.record(Ball(gravity=1.62), 1)
    assert legend(vn.plot([earth, moon])) == ["gravity = 9.81 m/s²", "gravity = 1.62 m/s²"]
    assert legend(vn.plot({"Earth": earth, "Moon": moon})) == ["Earth", "Moon"]
    data = vn.Run({"t (ms)": [0, 250, 500], "Height (cm)": [200, np.nan, 80]})
    ax = vn.plot([earth, data], "height", labels=["model", "$1 to $2"])
    assert ax.lines[1].get_xydata().tolist() == [[0, 2], [0.5, 0.8]]
    assert ax.get_ylabel() == "height (m)" and ">$1 to $2<" in svg(ax)
    with pytest.raises(ValueError, match="'Pendulum' has no height"):
        vn.plot([earth, vn.record(vn.Pendulum(), 1)])
    with pytest.raises(ValueError, match="labels must be a list of 2"):
        vn.plot([earth, moon], labels=["one"])


def test_every_curve_of_a_family_has_its_own_look_and_label():
    values = {"gravity": [1, 2], "dt": [0.5, 0.25], "fails_at": [8, 9], "seed": [1, 2]}
    ax = vn.plot(vn.sweep(Lucky(), 1, reduce=last, **values), x="gravity")
    assert len(set(legend(ax))) == len({(c.get_color(), c.get_linestyle()) for c in ax.lines}) == 8
    ax.figure.canvas.draw()
    box = ax.get_legend().get_window_extent()
    assert ax.bbox.x1 <= box.x0 and box.x1 <= ax.figure.bbox.x1
    many = vn.plot(vn.sweep(Ball(), 0.1, gravity=range(60)))
    assert many.get_legend().get_title().get_text() == "some of the 60 curves"


class Lucky(Ball):
    seed: int = vn.param(0)

    def reset(self):
        self.y, self.v = 2.0 + self.seed**2, 0.0


def test_means_with_error_bars():
    table = vn.sweep(Lucky(), 1, reduce=last, gravity=[4, 2], seed=[0, 1, 2, 3])
    starts = [2, 3, 6, 11]
    mean, error = np.mean(starts), scipy.stats.sem(starts)
    (points, _, (bars,)) = vn.plot(table, x="gravity", over="seed").containers[0]
    assert points.get_xydata() == pytest.approx(np.array([(2, mean - 1), (4, mean - 2)]))
    assert bars.get_segments()[0][:, 1] == pytest.approx([mean - 1 - error, mean - 1 + error])
    ax = vn.plot(vn.sweep(Lucky(), 1, seed=range(4)), "height", over="seed")
    assert ax.lines[0].get_ydata()[0] == mean
    assert ax.collections[0].get_paths()[0].vertices[:, 1].max() == pytest.approx(mean + error)
    grid = vn.sweep(Lucky(), 1, reduce=last, gravity=[0, 2], dt=[0.5, 1], seed=range(4))
    assert np.ravel(vn.plot(grid, over="seed").collections[0].get_array())[0] == mean
    with pytest.raises(ValueError, match="Did you mean 'seed'"):
        vn.plot(table, over="sed")


@pytest.mark.parametrize("own_axes", [False, True])
def test_a_fit_is_drawn_on_the_data_s_clock_and_in_its_unit(own_axes):
    times, noise = np.linspace(0, 1, 40), np.random.default_rng(0).normal(0, 1, 40)
    data = vn.Run({"t": 5 + times, "y (cm)": 200 - 150 * times**2 + noise})
    result = vn.fit(Ball(), data, {"height": "y"}, "gravity")
    top, bottom = vn.plot(result, ax=pyplot.subplots()[1] if own_axes else None).figure.axes
    dots, line = (line.get_xydata() for line in top.lines)
    assert np.array_equal(dots[:, 1], data["y"])
    assert line[[0, -1]] == pytest.approx(np.array([(5, 200), (6, 50)]), abs=0.7)
    assert bottom.lines[0].get_ydata() == pytest.approx(noise, abs=0.7)
    assert (top.get_ylabel(), bottom.get_ylabel()) == ("y (cm)", "residual (cm)")
    assert re.fullmatch(r"gravity = \d\.\d+ ± 0\.00\d\d m/s²", top.get_title("left"))


def test_a_diagram_goes_on_the_user_s_axes():
    _, (left, right) = pyplot.subplots(1, 2)
    course.diagram("verlet", ax=right)
    assert right.texts and not left.texts and len(pyplot.get_fignums()) == 1


def test_exports_have_no_prompts():
    for model, kept in ((vn.Race(), "RK4"), (vn.CutTheRope(), "0 of 3 stars")):
        live = " ".join(t for shape in model.picture().shapes for t in getattr(shape, "texts", ()))
        assert re.search("click|Swipe", live)
        exported = " ".join(text.get_text() for text in vn.draw(model).texts)
        assert kept in exported and not re.search("click|Swipe", exported)


def test_a_curve_that_joins_others_takes_their_unit():
    ax = vn.plot(vn.record(vn.Pendulum(), 1), "angle")
    video = vn.Run({"t": [0, 1], "angle (rad)": [0, np.pi]})
    vn.plot(video, "angle", ax=ax, theory=lambda t: np.pi * t)
    assert ax.get_ylabel() == "angle (°)"
    assert [line.get_ydata()[-1] for line in ax.lines[1:]] == pytest.approx([180, 180])


def test_a_column_that_stands_in_for_time_keeps_its_name():
    table = vn.Run({"length (m)": [1, 4], "period (s)": [2, 4]}, time="length")
    assert vn.plot(table).get_xlabel() == "length (m)"
