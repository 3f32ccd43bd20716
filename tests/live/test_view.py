"""The view's logic, with no browser. tests/browser checks that it paints."""

import asyncio
import base64
import gc
import html
import io
import re
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from ipywidgets.widgets import widget
from PIL import Image

import verlet_nb as vn
from verlet_nb import course
from verlet_nb.figures import offscreen
from verlet_nb.live.parts import VERSION_7, hint
from verlet_nb.live.session import export, history
from verlet_nb.live.thumbnail import thumbnail
from verlet_nb.scenes.catalog import SCENES

from ..models import Ball, fingerprint, front_of, words_in


def steps(view, count):
    for _ in range(count):
        view.step()


def session_of(view):
    return front_of(view).session


def said(view):
    """The HTML of the card over the picture."""
    return front_of(view).notices.words.value


def test_controls_come_from_the_parameters():
    controls = vn.View(vn.Rope()).controls
    assert list(controls)[:4] == ["gravity", "friction", "steps", "segment_length"]
    assert controls["gravity"].description == "gravity (m/s²)"
    assert getattr(controls["gravity"], *hint(""))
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
    assert "rules out" in said(view)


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
    assert "the ball burst" in view.error and "&lt;b&gt;" in said(view)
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
    moments = session_of(view).history.moments
    assert 800_000 * len(moments) < 1.05 * history.MEMORY
    assert moments[-1].time - moments[0].time == pytest.approx(20, abs=1)


@pytest.mark.parametrize("scene", SCENES.values())
def test_every_scene_paints_and_its_code_recreates_it(scene):
    model = scene(dt=0.01)
    view = vn.View(model, graph=list(model.measure())[:2])
    view.step()
    front_of(view).frame(moving=False)
    assert not view.error
    assert eval(view.code).model.settings() == model.settings()
    assert base64.b64decode(view._repr_mimebundle_()["image/png"]).startswith(b"\x89PNG")


@pytest.mark.parametrize("kind", sorted(export.KINDS.keys() - {"code", "link"}))
@pytest.mark.parametrize("count", [1, 2])
def test_exports(kind, count):
    models = (vn.Pendulum(length=1 + i) for i in range(count))
    view = vn.View(*models, graph="angle", histogram="speed")
    steps(view, 3)
    front_of(view).toolbar.exports[kind].click()
    found = re.findall(r'download=".*?\.(\w+)" href=".*?base64,(.*?)"', said(view))
    extension, content = found[0][0], base64.b64decode(found[0][1])
    assert len(found) == (count if extension in ("csv", "json") else 1)
    starts = {"png": b"\x89PNG", "pdf": b"%PDF", "svg": b"<?xml", "csv": b"\xef\xbb\xbftime (s)"}
    assert content.startswith((starts | {"gif": b"GIF89a"}).get(extension, fingerprint(view.model)))


def test_a_frame_before_an_export_does_not_offer_the_last_file_again():
    async def in_a_kernel():
        view = vn.View(vn.Pendulum())
        front = front_of(view)
        for kind, name in (("data", "pendulum-data.csv"), ("state", "pendulum-state.json")):
            front.toolbar.exports[kind].click()
            front.frame(moving=False)
            assert "vn-making" in said(view) and "vn-link" not in said(view)
            await asyncio.sleep(0.01)
            assert name in said(view) and "vn-making" not in said(view)

    with ThreadPoolExecutor() as thread:  # this one may have a loop already, for a browser
        thread.submit(asyncio.run, in_a_kernel()).result()


def test_close_frees_every_widget():
    vn.View(Ball()).close()
    gc.collect()
    open_ones = widget.Widget.widgets if VERSION_7 else widget._instances
    before = set(open_ones)
    vn.View(vn.Rain(), graph="drops").close()
    vn.gallery().close()
    with pytest.raises(ValueError, match="controls cannot be 'colour'"):
        vn.View(Ball(), controls=["colour"])
    assert set(open_ones) <= before


def coarse(png):
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return np.asarray(image.resize((32, 20), Image.Resampling.BOX), int)


@pytest.mark.parametrize("scene", SCENES.values())
def test_the_still_looks_like_matplotlib_s_picture(scene):
    model = scene()
    model.step(20)
    ours = coarse(thumbnail([model.picture()]))
    theirs = coarse(offscreen.still([model.picture()], [""], "png", 640))
    ink = np.abs(theirs - model.picture().background).sum()
    assert np.abs(ours - theirs).sum() < 0.25 * ink  # the lettering differs


def test_the_graph_s_menu_is_filled_after_the_first_picture_and_keeps_its_choice():
    view = vn.View(vn.Pendulum(), graph="energy")
    front_of(view).frame(moving=False)
    ticks = front_of(view).toolbar.ticks
    assert sorted(ticks) == sorted(view.model.measure())
    assert [name for name in ticks if ticks[name].value] == ["energy"]
    ticks["angle"].value = True
    assert [axis.title for axis in session_of(view).chart(session_of(view).graphed, 0, 1).axes] == [
        "energy (J)",
        "angle (°)",
    ]


def test_a_swipe_cuts_a_link_that_moves_against_it():
    world = vn.World(gravity=0)
    world.link(*(world.point((4.05, y), velocity=(-6, 0)) for y in (2, 3)))
    (pointer,) = session_of(vn.View(world)).pointers
    pointer.choose("cut")
    pointer.press((3, 2.5))
    pointer.move((4, 2.5))
    world.step()
    pointer.move((5, 2.5))
    assert not world.intact.any()


@pytest.mark.parametrize("frames", [0, 5])
def test_a_cut_before_play_is_part_of_the_start_until_a_second_reset(frames):
    rope = vn.Rope()
    rope.velocities[3] = 1, 0
    view = vn.View(rope, playing=False)
    session_of(view).choose_tool("cut")
    for action in (("press", (5, 5)), ("move", (5, 0)), ("lift",)):
        session_of(view).point(0, *action)
    for _ in range(frames):
        view.step()
    if frames:
        view.reset()
        assert not rope.intact.all() and "press Reset again" in said(view)
    view.reset()
    assert rope.intact.all() and rope.velocities[3, 0] == 1 and not said(view)


def test_reset_never_takes_away_a_part_that_was_added_after_a_press():
    view = vn.View(rope := vn.Rope(), playing=False)
    session_of(view).point(0, "press", tuple(rope.positions[3]))
    session_of(view).point(0, "lift")
    rope.point((1, 1))
    view.reset(), view.reset()
    assert len(rope.positions) == 22


def test_a_slider_that_loses_an_added_part_says_so_in_the_view():
    rope = vn.Rope()
    rope.link(20, rope.point((7, 2)))
    view = vn.View(rope)
    assert "what you added" in view.code
    for view.controls["segments"].value in (19, 18):  # as in a drag
        assert "could not put back" in said(view) and view.playing
    view.reset()
    assert not said(view)


def bar_texts(view):
    return words_in(session_of(view).charts((33, 20), 1, None)["bars"])


def test_energy_bars_are_turned_on_from_the_menu():
    view = vn.gallery("Incline").view
    steps(view, 30)
    front_of(view).toolbar.offer(session_of(view).measurements())
    front_of(view).toolbar.bars.value = True
    assert bar_texts(view)[::2] == ["kinetic", "gravitational", "elastic", "thermal", "sum"]
    assert "bars=['kinetic'" in view.code


def test_a_control_shows_the_value_in_use():
    for model, name, words in (
        (vn.Incline(static_friction=0.1), "static_friction", "0.3 in use"),
        (vn.Cloth(rows=24), "tear", "4.03 m/m in use"),
    ):
        assert front_of(vn.View(model)).controls.numbers[name].value == words
    view = vn.View(vn.Pendulum(gravity=1))
    front_of(view).controls.numbers["gravity"].value = "9,81 N/kg"
    assert view.model.gravity == 9.81


def test_the_swipe_that_starts_a_game_again_cuts_nothing():
    view = vn.View(game := vn.CutTheRope(level=2))
    game.step()
    game.status, game._ended = "lost", -1
    session = session_of(view)
    session.point(0, "press", (0, 4))
    session.point(0, "move", (8, 4))
    assert game.status == "playing" and game.intact.all()


def test_a_slip_in_a_rule_for_merging_shows_on_the_view():
    view = vn.View(course.Merging(rule=lambda r1, r2: r3, rate=300))  # noqa: F821
    steps(view, 120)
    assert "NameError" in view.error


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
    assert session_of(view).status() == ""
    view.model.lengths[0] = 0.5  # more than a winch can do at once
    steps(view, 60)
    assert not view.model.measure()["compromise"] and "inaccurate" in session_of(view).status()
    steps(view, 180)
    assert session_of(view).status() == ""


def fitted_in_centimetres():
    run = vn.record(vn.Pendulum(length=0.6, angle=20), 4, every=4, points=[1])
    data = vn.Run({"t (s)": 50 + run.time, "x (cm)": 100 * run["point_1_x"] + 7})
    start = vn.Pendulum(angle=15)
    return vn.fit(start, data, {"point_1_x": "x"}, ["length", "angle"], calibrate="offset"), run


def test_a_fit_plays_with_its_data_on_the_graph_in_the_model_s_units_and_time():
    result, truth = fitted_in_centimetres()
    view = vn.View(result)
    assert session_of(view).graphed == ["point_1_x"]
    assert (
        pytest.approx(np.array([truth.time, truth["point_1_x"]]), abs=1e-5)
        == session_of(view).data["point_1_x"].T
    )
    steps(view, 240)
    assert view.run["point_1_x"][::4] == pytest.approx(truth["point_1_x"], abs=1e-5)
    line, dots = session_of(view).chart(["point_1_x"], 0, 10).axes[0].series
    assert dots.dotted and dots.data == pytest.approx(line.data[::4], abs=1e-5)


def test_playing_a_fit_leaves_the_result_alone():
    result, _ = fitted_in_centimetres()
    view = vn.View(result, vn.Pendulum(length=2), controls=["length"], graph="angle")
    steps(view, 3)
    view.controls["length"].value = 3
    assert (result.model.time, result.model.length) == (0, result.values["length"])
    assert not view.error and session_of(view).graphed == ["angle"]


def test_a_fit_s_exported_graph_has_its_data():
    view = vn.View(fitted_in_centimetres()[0])
    steps(view, 120)
    front_of(view).toolbar.exports["graph"].click()
    with_data = said(view)
    session_of(view).data.clear()
    front_of(view).toolbar.exports["graph"].click()
    assert "vn-link" in with_data and "vn-link" in said(view) and said(view) != with_data


def test_one_point_s_coordinate_can_be_graphed():
    view = vn.View(vn.Rope(), graph="point_5_y")
    steps(view, 3)
    assert view.run["point_5_y"][-1] == view.model.positions[5, 1]
    assert view.run.units["point_5_y"] == "m"


@pytest.mark.parametrize(
    "typed, value, shown",
    [
        ("1,62", 1.62, "1.62 m/s²"),
        (" 1.62 m/s² ", 1.62, "1.62 m/s²"),
        ("274", 274, "274 m/s²"),
        ("−3", -3, "-3 m/s²"),
        ("1e-3", 0.001, "0.001 m/s²"),
        ("9,80665", 9.80665, "9.80665 m/s²"),
    ],
)
def test_a_typed_number_is_taken_as_typed(typed, value, shown):
    view = vn.View(vn.Rope())
    number = front_of(view).controls.numbers["gravity"]
    number.value = typed
    assert view.model.gravity == view.controls["gravity"].value == value
    assert number.value == shown and not said(view)


@pytest.mark.parametrize(
    "name, typed, words",
    [
        ("gravity", "moon", "must be a number, such as 1.5 or 1,5, not 'moon'"),
        ("gravity", "", "must be a number"),
        ("gravity", "1,000.5", "must be a number"),
        ("gravity", "nan", "must be a number"),
        ("gravity", "3 kg", "not '3 kg'"),
        ("gravity", "<b>", "not '<b>'"),
        ("friction", "-1", "not -1"),
        ("steps", "2,5", "must be a whole number"),
        ("steps", "1,000", "must be a whole number"),
        ("steps", "0", "not 0"),
    ],
)
def test_any_other_text_is_refused_in_words(name, typed, words):
    view = vn.View(vn.Rope())
    number = front_of(view).controls.numbers[name]
    before = number.value, view.model.settings()
    number.value = typed
    assert words in html.unescape(said(view)) and name in said(view) and "<b>" not in said(view)
    assert (number.value, view.model.settings()) == before and view.playing


def test_a_small_size_is_read_and_typed_in_millimetres():
    view = vn.View(vn.Rain())
    number = front_of(view).controls.numbers["drop_size"]
    assert number.value == "0.7 mm"
    for number.value, metres in (("0,9", 0.0009), ("0.05 cm", 0.0005), ("0.0011 m", 0.0011)):
        assert view.model.drop_size == metres


def test_the_timeline_s_handle_tells_the_truth():
    view = vn.View(vn.Pendulum())
    timeline = front_of(view).transport.timeline
    steps(view, 396)
    assert timeline.value == timeline.max
    timeline.value = timeline.max // 2
    assert view.model.time == pytest.approx(3.3, abs=0.02)
    view.seek(0)
    assert timeline.value == 0 and view.model.time == 0
    view.seek(99)
    assert timeline.value == timeline.max and view.model.time == pytest.approx(6.6)
    view.seek(4.6)
    view.reset()
    assert timeline.value == 0 and "t = 0.00 s" in front_of(view).transport.time.value
