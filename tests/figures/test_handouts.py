"""Figures that go into a handout: true, with mathematics, with fonts that can be edited."""

import errno
import io
import logging
import os
import shutil
import subprocess
import sys

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.collections import EllipseCollection

import verlet_nb as vn
from verlet_nb.core import browser
from verlet_nb.live.session.session import Session

from ..models import Ball
from .test_plots import svg


def steady(seconds):
    world = vn.World(gravity=0, walls=False)
    world.point((1, 2), velocity=(12, 0))
    return vn.record(world, seconds)


def flashes(ax):
    return np.array(
        [c.get_offsets()[0] for c in ax.collections if isinstance(c, EllipseCollection)]
    )


@pytest.mark.parametrize(
    ("asked", "interval", "count"),
    [({"flashes": 10}, 0.5 / 9, 10), ({"interval": 0.1}, 0.1, 6), ({"interval": 0.007}, 0.007, 72)],
)
def test_flashes_are_evenly_spaced_and_say_how_far_apart(asked, interval, count):
    ax = vn.draw(steady(0.5), **asked)
    assert flashes(ax)[:, 0] == pytest.approx(1 + 12 * interval * np.arange(count))
    assert ax.get_title("right") == f"flashes {interval:.4g} s apart"


def test_a_model_with_no_substeps_is_flashed_after_whole_frames():
    run = vn.record(Ball(gravity=1), 0.5)
    ax = vn.draw(run, flashes=8)
    assert np.diff(flashes(ax)[:, 1], 2) == pytest.approx([-((4 / 60) ** 2)] * 6)
    with pytest.raises(ValueError, match="whole number of this model's frames.*0.0333"):
        vn.draw(run, interval=0.025)


def test_all_the_arrows_of_a_strobe_picture_have_one_scale():
    world = vn.World(walls=False, show_velocity=True, size=(30, 20))
    world.point((2, 1), velocity=(8, 18))
    ax = vn.draw(vn.record(world, 3), flashes=5)
    arrows = [s for c in ax.collections for s in getattr(c, "get_segments", list)() if len(s) == 5]
    assert len(arrows) == 5 and np.ptp([arrow[1, 0] - arrow[0, 0] for arrow in arrows]) < 1e-9


def test_a_small_set_up_is_cropped_with_no_axes():
    world = vn.World(show_forces=True)
    world.box((2, 0.2))
    ax = vn.draw(world, crop=True)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    assert 0.5 < left < 1.7 and 2.3 < right < 3.5 and bottom < 0 < 0.4 < top < 1.2 and not ax.axison
    ax = vn.draw(vn.Picture(vn.Discs((5, 5), 1), bounds=(0, 0, 50, 50)), crop=True)
    assert 3 < ax.get_xlim()[0] < 4 < 6 < ax.get_xlim()[1] < 7


def test_what_a_user_writes_may_be_mathematics():
    run = vn.record(Ball(), 0.1)
    run["$y_1$ (m)"] = run["height"]
    ax = vn.plot([run, run], "$y_1$", labels=["$g_0$", "$m_2$"])
    assert ax.get_ylabel() == "$y_1$ (m)"
    ax.set_xlabel("$T^2$")
    assert "$" not in svg(ax).replace("<!-- $", "").replace("$ -->", "").replace("$ (m) -->", "")


def test_a_name_from_a_file_stays_text(tmp_path):
    path = tmp_path / "$a$.csv"
    path.write_text("t (s),$x_1$ (m)\n0,1\n0.5,2\n")
    run = vn.read_csv(path)
    words = svg(vn.plot([run, run]))
    assert ">$x_1$ (m)<" in words and ">$a$.csv<" in words


@pytest.mark.parametrize(
    "typed",
    [r"$\nonsense$", "$$", "$x^$", "$" + "{" * 900 + "$", "a\n$b\n$", r"单摆 $\frac{1$", "$_$"],
)
def test_nothing_that_is_typed_stops_a_figure(typed):
    ax = vn.plot(vn.record(Ball(), 0.1), label=typed)
    ax.set(title=typed, xlabel=typed)
    for kind in ("png", "pdf"):
        ax.figure.savefig(out := io.BytesIO(), format=kind, bbox_inches="tight")
        assert len(out.getvalue()) > 2000


@pytest.mark.parametrize("language", ["zh", "en"])
def test_mathematics_beside_chinese_has_every_letter(speak, caplog, language):
    speak(language)
    ax = vn.plot(vn.record(Ball(), 0.1), label=r"初速度 $v_{初}$")
    ax.set_title(r"单摆 é ő $\theta$ (°)")
    with caplog.at_level(logging.WARNING):
        ax.figure.savefig(io.BytesIO())
    assert "glyph" not in caplog.text and "单摆" in ax.get_title()


@pytest.mark.parametrize("own_axes", [False, True])
def test_each_unit_has_its_own_axis(own_axes):
    run = vn.record(vn.Pendulum(), 1)
    run["torque (N·m)"], run["swing (rad)"] = run["tension"], np.radians(run["angle"])
    names = ["angle", "kinetic", "torque", "potential", "swing"]
    ax = vn.plot(run, names, ax=pyplot.subplots()[1] if own_axes else None)
    panels = ax.figure.axes
    assert [p.get_ylabel() for p in panels] == ["angle (°)", "energy (J)", "torque (N·m)"]
    assert [p.get_xlabel() for p in panels] == ["", "", "time (s)"] and ax is panels[0]
    assert ax.lines[1].get_ydata() == pytest.approx(run["angle"])


def test_a_curve_of_another_unit_gets_a_second_axis_beside_the_first():
    run = vn.record(vn.Pendulum(), 1)
    first = vn.plot(run, "angle")
    second = vn.plot(run, "kinetic", ax=first)
    assert (first.get_ylabel(), second.get_ylabel()) == ("angle (°)", "kinetic energy (J)")
    assert first.lines[0].get_color() != second.lines[0].get_color()


def test_an_axis_has_an_everyday_unit_as_in_a_view():
    spring = vn.Spring(amplitude=0.005)
    run = vn.record(spring, 1)
    ax = vn.plot(run, "displacement", theory=lambda t: -0.005 * np.cos(20**0.5 * t))
    assert [line.get_ydata()[0] for line in ax.lines] == pytest.approx([-5, -5])
    (axis,) = Session([spring]).chart(["displacement"], 0, 1).axes
    assert ax.get_ylabel() == axis.title == "displacement (mm)"
    ax.set_ylabel("$y$")
    vn.plot(vn.record(vn.Spring(), 1), "displacement", ax=ax)
    assert ax.lines[-1].get_ydata()[0] == pytest.approx(-600) and ax.get_ylabel() == "$y$"
    ax = pyplot.subplots(subplot_kw={"ylabel": "y (m)"})[1]
    assert vn.plot(run, "displacement", ax=ax).lines[0].get_ydata()[0] == pytest.approx(-0.005)
    rain = vn.record(vn.Rain(), 0.1, positions=True)
    assert vn.plot(rain, histogram="radius").get_xlabel() == "radius (mm)"


def test_a_theory_takes_the_swept_parameters_that_it_names():
    table = vn.sweep(
        vn.Pendulum(angle=5),
        9,
        reduce=lambda run: run.period("angle"),
        length=[1, 2],
        gravity=[4, 9],
    )
    for theory in (vn.theory.pendulum_period, lambda gravity, x: 2 * np.pi * (x / gravity) ** 0.5):
        ax = vn.plot(table, x="length", theory=theory)
        assert len(ax.lines) == 4
        for dots, curve in zip(ax.lines[:2], ax.lines[2:]):
            assert curve.get_ydata()[[0, -1]] == pytest.approx(dots.get_ydata(), rel=1e-3)
            assert curve.get_color() == dots.get_color()
    with pytest.raises(TypeError, match="theory needs mu, and can be given only length, gravity"):
        vn.plot(table, x="length", theory=lambda length, mu: mu)


def test_a_curve_has_the_colour_of_its_body():
    race = vn.Rolling()
    ax = vn.plot(vn.record(race, 0.2), ["hoop", "disc", "sphere"])
    assert [line.get_color() for line in ax.lines] == [body.color for body in race.bodies]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_fonts_can_be_edited_and_the_user_s_settings_stay(tmp_path, speak, language):
    speak(language)
    figure, before = vn.plot(vn.record(Ball(), 0.1)).figure, dict(matplotlib.rcParams)
    session = Session([vn.Pendulum()], ["angle"])
    files = [tmp_path / f"plot.{kind}" for kind in ("pdf", "eps", "svg")]
    contents = [figure.savefig(path) or path.read_bytes() for path in files]
    for kind in ("graph_pdf", "picture_pdf", "picture_svg"):
        session.export(kind)
        contents += session.exported.files.values()
    for content in contents:
        assert b"/Type3" not in content
        assert any(word in content for word in (b"/CIDFontType2", b"/FontType 42", b"</text>"))
    assert dict(matplotlib.rcParams) == before


WAYS = {
    "plot.pdf": lambda path: vn.draw(vn.Rope()).figure.savefig(path),
    "plot.eps": lambda path: vn.draw(vn.Rope()).figure.savefig(path),
    "run.csv": lambda path: vn.record(vn.Rope(), 1).to_csv(path),
    "rope.json": lambda path: vn.save(vn.Rope(), path),
    "rope.mp4": lambda path: vn.animate(vn.Rope(), path, 0.2, width=99),
    "rope.gif": lambda path: vn.animate(vn.Rope(), path, 0.2, width=99),
}


@pytest.mark.parametrize("name", WAYS)
@pytest.mark.parametrize("cause", [errno.ENOSPC, errno.EROFS])
def test_an_error_names_the_user_s_file_and_the_cause(tmp_path, monkeypatch, name, cause):
    def refuse(path, *_):
        raise OSError(cause, os.strerror(cause), str(path))

    if name.endswith("mp4") and not shutil.which("ffmpeg"):
        pytest.skip("there is no ffmpeg")
    (path := tmp_path / name).write_text("homework")
    monkeypatch.setattr(type(path), "write_bytes", refuse)
    with pytest.raises(OSError, match=f"cannot write '.*{name}': {os.strerror(cause)}$") as error:
        WAYS[name](path)
    assert error.value.errno == cause
    assert path.read_text() == "homework" and os.listdir(tmp_path) == [name]


@pytest.mark.parametrize("inside", [False, True])
@pytest.mark.parametrize("comma", [False, True])
def test_a_sweep_s_samples_are_written_exactly(tmp_path, monkeypatch, inside, comma):
    pandas = pytest.importorskip("pandas")
    table = vn.sweep(
        vn.Projectile(wind=0.1), 0.1, solver=["accurate", "classic"], speed=[1.5, 2e-7]
    )
    table.runs[0]["x"][1], table.runs[1]["x"][1] = np.nan, np.inf
    monkeypatch.setattr(browser, "INSIDE", inside)
    table.to_csv(tmp_path / "all.csv", decimal_comma=comma)
    marks = {"sep": ";", "decimal": ","} if comma else {}
    back = pandas.read_csv(tmp_path / "all.csv", float_precision="round_trip", **marks)
    pandas.testing.assert_frame_equal(
        back.set_axis(table.to_dataframe().columns, axis=1), table.to_dataframe(), check_exact=True
    )


def test_a_sweep_leaves_the_way_of_starting_workers_open():
    code = (
        "import multiprocessing, verlet_nb as vn; vn.sweep(vn.Pendulum(), 0.1, length=[1, 2]);"
        "print(multiprocessing.get_start_method(allow_none=True))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split()[-1] == "None"
