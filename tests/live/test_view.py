"""The view's logic, with no browser. tests/browser checks that it paints."""

import base64
import gc
import io
import re

import numpy as np
import pytest
from ipywidgets.widgets import widget
from PIL import Image
from verlet_nb.live.bars import bars
from verlet_nb.live.graph import graph

import verlet_nb as vn
from verlet_nb.figures import offscreen
from verlet_nb.live import clock, export, history
from verlet_nb.live.thumbnail import thumbnail
from verlet_nb.scenes.catalog import SCENES

from ..models import Ball, fingerprint


def steps(view, count):
    for _ in range(count):
        view.step()


def test_controls_come_from_the_parameters():
    controls = vn.View(vn.Rope()).controls
    assert list(controls)[:4] == ["gravity", "friction", "steps", "segment_length"]
    assert controls["gravity"].description == "gravity (m/s²)" and controls["gravity"].tooltip
    assert list(vn.View(vn.Rope(), controls=["wind", "solver"]).controls) == ["wind", "solver"]


def test_sliders_and_code_stay_in_step():
    view = vn.View(vn.Rope())
    view.controls["gravity"].value = 3
    assert view.model.gravity == 3
    view.model.gravity = 274.5
    assert view.controls["gravity"].value == view.model.gravity == 274.5


def test_a_refused_slider_value_goes_back_and_play_goes_on():
    view = vn.View(vn.Chain(segments=2, limits=[(40, 90)]))
    view.controls["max_bend"].value = 10
    assert view.controls["max_bend"].value == 180 and view.playing
    assert "rules out" in view._panel.output.value


def test_side_by_side_shares_the_clock_and_the_common_sliders():
    earth, moon = vn.Pendulum(), vn.Pendulum(gravity=1.62, dt=1 / 120)
    view = vn.View(earth, moon)
    assert "gravity" not in view.controls
    view.controls["length"].value = 2
    steps(view, 6)
    assert earth.length == moon.length == 2 and moon.time == pytest.approx(earth.time)


def test_an_error_pauses_and_reset_recovers():
    view = vn.View(Ball(fails_at=0.01))
    steps(view, 2)
    assert "the ball burst" in view.error and "&lt;b&gt;" in view._panel.output.value
    view.reset()
    assert view.playing and not view.error and view.model.time == 0


def test_a_graph_does_not_hide_an_error_in_measure():
    class Misspelt(Ball):
        def measure(self):
            return {"height": self.yy}

    view = vn.View(Misspelt(), graph="height")
    view.step()
    assert "no attribute 'yy'" in view.error


def test_scrub_back_and_play_on_with_other_settings():
    view = vn.View(Ball(gravity=2))
    steps(view, 60)
    view.seek(0.5)
    assert (view.model.time, view.model.y) == pytest.approx((0.5, 1.75))
    view.model.gravity = 0
    steps(view, 12)
    assert view.run.time == pytest.approx(np.arange(43) / 60)
    assert view.run["height"][-1] == pytest.approx(1.55)


def test_the_timeline_s_memory_is_bounded():
    class Heavy(Ball):
        def reset(self):
            super().reset()
            self.ballast = np.zeros(100_000)

    view = vn.View(Heavy(dt=0.1))
    steps(view, 500)
    moments = view._player.history.moments
    assert 800_000 * len(moments) < 1.05 * history.MEMORY
    assert moments[-1][0].time - moments[0][0].time == pytest.approx(20, abs=1)


@pytest.mark.parametrize("scene", SCENES.values())
def test_every_scene_paints_and_its_code_recreates_it(scene):
    model = scene(dt=0.01)
    view = vn.View(model, graph=list(model.measure())[:2])
    view.step()
    view._paint(True)
    assert not view.error
    assert eval(view.code).model.settings() == model.settings()
    assert base64.b64decode(view._repr_mimebundle_()["image/png"]).startswith(b"\x89PNG")


@pytest.mark.parametrize("kind", export.KINDS)
@pytest.mark.parametrize("count", [1, 2])
def test_exports(kind, count):
    view = vn.View(*(vn.Pendulum(length=1 + i) for i in range(count)), graph="angle")
    steps(view, 3)
    view._panel.kind.value = kind
    view._panel.export.click()
    found = re.findall(r'download=".*?\.(\w+)" href=".*?base64,(.*?)"', view._panel.output.value)
    extension, content = found[0][0], base64.b64decode(found[0][1])
    assert len(found) == (count if extension in ("csv", "json") else 1)
    starts = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml", "csv": b"\xef\xbb\xbftime (s)"}
    assert content.startswith(starts.get(extension, fingerprint(view.model)))


def test_close_frees_every_widget():
    vn.View(Ball()).close()
    gc.collect()
    before = set(widget._instances)
    vn.View(vn.Rain(), graph="drops").close()
    vn.gallery().close()
    assert set(widget._instances) <= before


class Wall:
    """A clock that only moves when told to."""

    now = 100.0

    def monotonic(self):
        return self.now


@pytest.fixture
def wall(monkeypatch):
    monkeypatch.setattr(clock, "time", Wall())
    return clock.time


def paced(wall, gaps, speed=1, cost=0.0):
    pace, count = clock.Pace(), 0

    def step():
        wall.now += cost

    for gap in gaps:
        wall.now += gap
        count += pace.run(step, 1 / 60, speed)
    return count, pace.share


@pytest.mark.parametrize("speed", [0.1, 1, 2])
def test_time_keeps_pace_at_any_frame_rate(wall, speed):
    gaps = np.random.default_rng(1).uniform(0.005, 0.15, 200)
    count, share = paced(wall, gaps, speed)
    assert count / 60 == pytest.approx(speed * gaps.sum(), rel=0.01) and share == 1


def test_a_stall_causes_no_jump(wall):
    assert paced(wall, [1 / 30] * 30 + [5])[0] == 62


def test_too_much_work_slows_it_down_and_it_knows(wall):
    assert paced(wall, [0.02] * 100, cost=0.04)[1] == pytest.approx(1 / 60 / 0.06, rel=0.1)


def coarse(png):
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return np.asarray(image.resize((32, 20), Image.Resampling.BOX), int)


@pytest.mark.parametrize("scene", SCENES.values())
def test_the_still_looks_like_matplotlib_s_picture(scene):
    model = scene()
    model.step(20)
    ours = coarse(thumbnail([model.picture()]))
    theirs = coarse(offscreen.still([model], "png", 640))
    ink = np.abs(theirs - model.picture().background).sum()
    assert np.abs(ours - theirs).sum() < 0.25 * ink  # lettering and dashes differ


def test_the_graph_s_menu_is_filled_after_the_first_picture_and_keeps_its_choice():
    view = vn.View(vn.Pendulum(), graph="energy")
    view._frame()
    menu = view._panel.graphed
    assert menu.value == ("energy",)
    assert sorted(names for _, names in menu.options[1:]) == sorted(zip(view.model.measure()))


def frame_starts(costs):
    timer, starts = clock.Clock(None, None), [0.0]
    for cost in costs:
        end = starts[-1] + cost
        starts.append(end + timer._rest(starts[-1], end))
    return np.array(starts)


def test_slow_frames_are_made_up_for_but_never_in_a_burst():
    starts = frame_starts(([0.05] + [0.015] * 9) * 30)
    assert starts[-1] == pytest.approx(300 / 30) and np.diff(starts).min() > 1 / 60
    assert np.diff(frame_starts([5] + [0.001] * 30))[-20:] == pytest.approx(1 / 30)


def test_an_overloaded_view_leaves_the_kernel_a_third_of_its_time():
    assert np.diff(frame_starts([0.1] * 10)) == pytest.approx(0.15)


def test_a_swipe_cuts_a_link_that_moves_against_it():
    world = vn.World(gravity=0)
    world.link(*(world.point((4.05, y), velocity=(-6, 0)) for y in (2, 3)))
    (pointer,) = vn.View(world)._pointers
    pointer.choose("cut")
    pointer.press((3, 2.5))
    pointer.move((4, 2.5))
    world.step()
    pointer.move((5, 2.5))
    assert not world.intact.any()


def test_a_slider_that_loses_an_added_part_says_so_in_the_view():
    rope = vn.Rope()
    rope.link(20, rope.point((7, 2)))
    view = vn.View(rope)
    assert "the parts that you added" in view.code
    for view.controls["segments"].value in (19, 18):  # as in a drag
        assert "could not put back" in view._panel.output.value and view.playing
    view.reset()
    assert not view._panel.output.value


def bar_texts(view):
    shown = bars(view.models, view._player.history.rows, view._panel.barred, view._panel.captions())
    return [text for shape in shown.shapes for text in getattr(shape, "texts", ())]


def test_bars_show_the_present_and_add_up_only_what_can_be_added():
    view = vn.View(vn.Incline(angle=30), bars=["kinetic", "gravitational", "thermal"])
    start = bar_texts(view)
    steps(view, 30)
    assert start[:2] == ["kinetic", "0 J"] and start[-2] == "sum"
    assert bar_texts(view)[1] == f"{view.model.measure()['kinetic']:.4g} J"
    assert bar_texts(view)[-1] == start[-1]
    view.seek(0)
    assert bar_texts(view) == start
    assert (
        view.code == "vn.View(vn.Incline(angle=30.0), bars=['kinetic', 'gravitational', 'thermal'])"
    )
    for names in (["kinetic", "energy"], ["work", "thermal"], ["potential", "elastic"], "distance"):
        assert "sum" not in bar_texts(vn.View(vn.Incline(), bars=names))
    assert bar_texts(vn.View(vn.Incline(), vn.Rain(), bars="thermal"))[-1] == "–"
    with pytest.raises(ValueError, match="bars cannot be 'heat'"):
        vn.View(vn.Incline(), bars=["heat"])


def test_a_compromise_is_announced_for_long_enough_to_be_read():
    view = vn.View(vn.Pendulum(), playing=False)
    steps(view, 2)
    assert view._status() == ""
    view.model.lengths[0] = 0.5  # more than a winch can do at once
    steps(view, 60)
    assert not view.model.measure()["compromise"] and "compromise" in view._status()
    steps(view, 180)
    assert view._status() == ""


def fitted_in_centimetres():
    run = vn.record(vn.Pendulum(length=0.6, angle=20), 4, every=4, points=[1])
    data = vn.Run({"t (s)": 50 + run.time, "x (cm)": 100 * run["point_1_x"] + 7})
    start = vn.Pendulum(angle=15)
    return vn.fit(start, data, {"point_1_x": "x"}, ["length", "angle"], calibrate="offset"), run


def test_a_fit_plays_with_its_data_on_the_graph_in_the_model_s_units_and_time():
    result, truth = fitted_in_centimetres()
    view = vn.View(result)
    assert view._panel.graphed.value == ("point_1_x",)
    assert (
        pytest.approx(np.array([truth.time, truth["point_1_x"]]), abs=1e-5)
        == view._data["point_1_x"].T
    )
    steps(view, 240)
    assert view.run["point_1_x"][::4] == pytest.approx(truth["point_1_x"], abs=1e-5)
    shown = graph(view.models, view._player.history.rows, ["point_1_x"], [""], view._data)
    dots, line = shown.shapes[-3:-1]
    assert dots.centers == pytest.approx(line.points[::4], abs=0.01)


def test_playing_a_fit_leaves_the_result_alone():
    result, _ = fitted_in_centimetres()
    view = vn.View(result, vn.Pendulum(length=2), controls=["length"], graph="angle")
    steps(view, 3)
    view.controls["length"].value = 3
    assert (result.model.time, result.model.length) == (0, result.values["length"])
    assert not view.error and view._panel.graphed.value == ("angle",)


def test_a_fit_s_exported_graph_has_its_data():
    view = vn.View(fitted_in_centimetres()[0])
    steps(view, 120)
    with_data, without = (
        offscreen.graph(view.runs, ["point_1_x"], [""], "png", data) for data in (view._data, {})
    )
    assert with_data != without
    view._panel.kind.value = "graph (PNG)"
    view._export()
    assert base64.b64encode(with_data).decode() in view._panel.output.value


def test_one_point_s_coordinate_can_be_graphed():
    view = vn.View(vn.Rope(), graph="point_5_y")
    steps(view, 3)
    assert view.run["point_5_y"][-1] == view.model.positions[5, 1]
    assert view.run.units["point_5_y"] == "m"
