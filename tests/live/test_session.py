"""A Session's commands, one case at a time, and the pictures that it gives."""

import io

import numpy as np
import pandas
import pytest
from PIL import Image

import verlet_nb as vn
from verlet_nb import course
from verlet_nb.lab import units
from verlet_nb.live.session import graph, pointer
from verlet_nb.live.session.session import Session

from ..models import Ball, words_in


def played(seconds, *models, graphed=()):
    session = Session(list(models or [vn.Pendulum()]), graphed)
    for _ in range(round(60 * seconds)):
        session.step()
    return session


def file_of(session, kind):
    session.export(kind)
    (content,) = session.exported.files.values()
    return io.BytesIO(content)


def graph_of(session, pointer=None):
    return session.charts(graph.SIZE, 1, pointer)["graph"]


def measure(session, start, end):
    session.choose_tool("ruler")
    for action in (("press", start), ("move", end), ("lift",)):
        session.point(0, *action)


def test_step_goes_on_from_a_rewind():
    session = played(7)
    session.seek(3.13)
    session.step()
    assert session.time == pytest.approx(3.15)


def test_no_exact_solution_is_claimed_after_a_rewind_past_a_change():
    session = played(2)
    session.set(gravity=20)
    session.seek(1)
    session.step()
    assert words_in(session.pictures()[0])[0] == "press Reset to compare with the exact solution"


def test_reset_is_not_advised_where_it_would_bring_no_exact_solution():
    session = played(0.1)
    session.set(friction=1)
    assert words_in(session.pictures()[0])[0] == "no exact solution for these settings"


def test_a_plain_rewind_keeps_the_exact_solution():
    session = played(2)
    session.seek(1)
    assert words_in(session.pictures()[0])[0] == "orange: the exact solution"


def test_exports_end_where_the_screen_does():
    session = played(3, graphed=["angle"])
    session.seek(1)
    assert pandas.read_csv(file_of(session, "data"))["time (s)"].max() == pytest.approx(1)
    assert file_of(session, "graph").read() == file_of(played(1, graphed=["angle"]), "graph").read()


def test_the_ruler_is_exported_and_an_old_link_goes():
    session = played(0.1, vn.Rope())
    plain = file_of(session, "picture").read()
    measure(session, (1, 1), (5, 4))
    assert session.exported is None
    assert file_of(session, "picture").read() != plain
    assert b"5 m" in file_of(session, "picture_svg").read()
    session.step()
    assert session.exported is None


def test_the_ruler_says_what_its_angles_are_measured_from():
    session = played(0, vn.World())
    measure(session, (5, 4), (1, 1))
    assert words_in(session.pictures()[0]) == [
        "5 m",
        "36.9° from horizontal",
        "53.1° from vertical",
    ]


def test_the_gif_is_what_was_just_played_at_its_real_speed():
    session = played(8, Ball(gravity=0.05))
    session.seek(7)
    shots, seconds = session.film()
    heights = np.array([pictures[0].shapes[0].centers[0, 1] for pictures in shots])
    assert heights == pytest.approx(2 - 0.025 * np.linspace(2, 7, 101) ** 2)
    gif = Image.open(file_of(session, "film"))
    lasts = sum(gif.seek(n) or gif.info["duration"] for n in range(gif.n_frames))
    assert lasts / 1000 == pytest.approx(seconds, abs=0.01) and seconds == 5.05
    assert session.time == pytest.approx(7)


def test_a_gif_of_nothing_is_refused_in_words():
    session = played(0)
    session.export("film")
    assert "Press Play first" in session.refusal and not session.error


def test_reset_takes_up_a_mended_function():
    notebook = {}
    exec("def rule(*_): return 1 / 0", notebook)
    session = played(0.1, course.Thrown(rule=notebook["rule"]))
    assert "ZeroDivisionError" in session.error and "in rule, line 1" in session.error
    exec("def rule(x, previous, a, dt): return 2 * x - previous + a * dt**2", notebook)
    session.reset()
    assert session.playing
    session.step()
    assert session.time > 0 and not session.error


@pytest.mark.parametrize("length", [0.2, 1, 5, 30])
def test_the_scale_bar_is_as_long_as_it_says(length):
    bounds = vn.Pendulum(length=length).picture().bounds
    bar, label = pointer.scale_bar(bounds, 1, backed=False)
    number, unit = label.texts[0].split()
    assert np.ptp(bar.points[:, 0]) == pytest.approx(float(number) * {"m": 1, "cm": 0.01}[unit])


def test_a_long_pendulum_does_not_look_like_a_short_one():
    def bar_on_screen(length):
        picture = Session([vn.Pendulum(length=length)]).pictures()[0]
        return picture.shapes[-1].texts[0], np.ptp(picture.shapes[-2].points[:, 0]) / picture.width

    (short, wide), (long, narrow) = bar_on_screen(1), bar_on_screen(5)
    assert short == long == "1 m" and wide == pytest.approx(5 * narrow)


def test_like_worlds_side_by_side_share_one_scale():
    models = vn.Pendulum(length=1), vn.Pendulum(length=3)
    own = [model.picture().bounds for model in models]
    short, long = Session(list(models)).pictures()
    assert short.bounds == long.bounds == pytest.approx(own[1]) and own[0] != own[1]
    assert models[0].picture().bounds == own[0]
    short, long = Session([vn.Pendulum(), vn.Pendulum(length=100)]).pictures()
    assert short.bounds == own[0]


def test_a_model_that_is_off_the_clock_says_so():
    session = played(2, vn.Pendulum(), vn.Pendulum(length=2))
    session.models[1].length = 1  # which restarts it alone
    session.step()
    assert session.captions() == ["", "2.00 s behind"]
    session.reset()
    assert session.captions() == ["", ""]


def test_no_curve_is_drawn_across_frames_that_other_code_stepped():
    def pieces():
        curve = next(s for s in graph_of(session).shapes if getattr(s, "width", 0) == 0.17)
        return curve.counts.tolist()[::-1]

    session = played(1, graphed=["angle"])
    session.models[0].step(180)
    assert pieces() == [61, 1]
    session.step()
    assert pieces() == [61, 2]
    session.seek(0.5)
    for _ in range(60):
        session.step()
    assert pieces() == [91]


def test_an_exported_graph_does_not_magnify_round_off():
    session = played(2, graphed=["energy"])
    blue = np.asarray(Image.open(file_of(session, "graph")).convert("RGB")) == (0, 114, 178)
    assert 0 < np.count_nonzero(blue.all(axis=2).any(axis=1)) < 6  # rows of pixels


@pytest.mark.parametrize(
    "metres, words", [(0.0007, "0.7 mm"), (0.123, "12.3 cm"), (0.9999, "1 m"), (2e-6, "2 µm")]
)
def test_lengths_are_said_as_people_say_them(metres, words):
    assert units.length(metres) == words


def test_ticks_are_round_and_span_the_data():
    chance = np.random.default_rng(3)
    for low, span in zip(chance.normal(size=300) * 50, 10 ** chance.uniform(-3, 4, 300)):
        ticks = graph.round_ticks(low, low + span, 5)
        step = ticks[1] - ticks[0]
        assert f"{step:.2e}"[:4] in ("1.00", "2.00", "5.00") and 3 <= len(ticks) <= 7
        assert ticks / step == pytest.approx(np.round(ticks / step), abs=1e-3)
        assert ticks[0] <= low + 1e-3 * step and low + span <= ticks[-1] + 1e-3 * step


def test_the_graph_reads_out_the_value_under_the_pointer():
    session = played(4, graphed=["angle"])
    x = graph.LEFT + 0.25 * (graph.SIZE[0] - graph.LEFT - graph.RIGHT)
    words = words_in(graph_of(session, x))
    angle = vn.theory.pendulum_angle(2.5, 1, 45, 9.81)
    assert words[0] == "angle (°)" and words[-1] == "time (s): read at 2.50 s"
    assert float(words[1].strip("°").replace("−", "-")) == pytest.approx(angle, abs=0.02)


def press_keys(session, *keys):
    for key in keys:
        session.point(0, "key", key, False)
        session.frame(moving=False)


def test_the_keyboard_cuts_and_pins():
    world = vn.World(gravity=0)
    world.link(world.point((4.32, 2.5)), world.point((4.32, 4)))
    session = Session([world])
    session.choose_tool("pin")
    press_keys(session, "ArrowRight", "ArrowRight", " ")
    assert world.pinned.tolist() == [True, False]
    session.choose_tool("cut")
    press_keys(session, *["ArrowUp"] * 4, "Enter", *["ArrowRight"] * 4, "Enter")
    assert not world.intact.any() and not session.pointers[0].down
