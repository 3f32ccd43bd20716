"""A scene that has finished says so, and a view offers only what can work."""

import numpy as np
import pandas
import pytest

import verlet_nb as vn
from verlet_nb import course
from verlet_nb.core import colors
from verlet_nb.live.controls import choose
from verlet_nb.live.session import graph
from verlet_nb.live.session.session import Session
from verlet_nb.scenes.catalog import SCENES

from ..models import Ball, words_in
from .test_session import file_of, played


def play(session, seconds):
    """As a view does, for as long as it plays."""
    end = session.time + seconds
    while session.playing and session.time < end:
        session.models[0].step(2)
        session.frame(moving=False)
    return session


def playing(model, seconds):
    session = Session([model])
    session.play()
    return play(session, seconds)


def drag(session, start, end):
    for action in (("press", start), ("move", end)):
        session.point(0, *action)
    for _ in range(30):
        session.frame(moving=False)
    session.point(0, "lift")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (vn.Projectile, "come to rest"),
        (vn.Incline, "come to rest"),
        (vn.Atwood, "come to rest"),
        (vn.Carts, "will not meet again"),
        (vn.FallingChain, "has fallen"),
        (lambda: vn.Orbit(speed=0.3), "hit the star"),
        (lambda: vn.Orbit(speed=3), "escaped"),
        (lambda: vn.Carts(walls=False), "left the picture"),
        *((lambda a=a: vn.Rolling(angle=a), "All three") for a in (2, 25, 35)),
    ],
)
def test_it_pauses_at_the_end_and_plays_again(make, words):
    session = playing(make(), 30)
    assert words in session.ending and not session.playing
    session.play_again()
    assert play(session, 0.1).playing and not session.ending and session.time < 0.2


def test_play_goes_on_past_the_end_and_a_slider_plays_from_the_start():
    session = playing(vn.Carts(), 30)
    ended = session.time
    session.play()
    assert play(session, 1).time > ended + 0.9 and session.ending
    session = playing(vn.Carts(), 30)
    session.set(left_mass=3)
    assert session.playing and session.time == 0
    session = playing(vn.Carts(), 30)
    session.pause()
    session.set(left_mass=3)
    assert not session.playing


def test_what_has_not_moved_or_is_the_user_s_own_has_no_end():
    class Own(vn.Projectile):
        pass

    added = vn.Projectile()
    added.disc((30, 1), 0.5)
    slow = vn.Pendulum(gravity=0.1, length=5)
    for model in (vn.Incline(angle=5), Own(), added, slow):
        assert playing(model, 30).playing


@pytest.mark.parametrize("angle", [25, 30, 35])
def test_all_three_bodies_stay_at_the_end_of_their_race(angle):
    run = vn.record(vn.Rolling(angle=angle), 8)
    assert [run[name][-1] for name in ("hoop", "disc", "sphere")] == pytest.approx(
        [5] * 3, abs=0.01
    )


@pytest.mark.parametrize("friction", [0.1, 0.3])
def test_the_block_slides_along_the_floor_with_the_friction_of_the_sliders(friction):
    block = vn.Incline(angle=30, kinetic_friction=friction)
    while block.positions[0, 0] < 5.7:
        block.step()
    before = block.velocities[0, 0]
    block.step(6)
    assert (before - block.velocities[0, 0]) / 0.1 == pytest.approx(friction * 9.81)


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("gap", [0, 0.1, 0.2, 0.3])
def test_the_first_level_can_be_won_with_two_cuts_by_a_finger(first, gap):
    assert course.play(1, [(0.5, first), (0.5 + gap, 1 - first)]).status == "won"


def test_a_rope_shorter_than_its_span_hangs_between_nearer_pins_and_says_so():
    with pytest.warns(UserWarning, match="the pins are only 1.9 m apart"):
        rope = vn.HangingRope(length=2)
    assert not vn.record(rope, 2)["compromise"].any()
    session = Session([vn.HangingRope()])
    session.set(length=2)
    assert not session.notice and "only 1.9 m apart" in words_in(session.pictures()[0])[0]


def test_a_planet_that_is_dragged_at_the_start_has_the_speed_that_is_shown():
    session = Session([orbit := vn.Orbit()])
    drag(session, (2, 0), (0, 1.5))
    assert orbit.velocities[0] == pytest.approx((-1.3, 0), abs=1e-3)
    session.play()
    assert not play(session, 10).ending
    assert orbit.measure()["angular_momentum"] == pytest.approx(1.5 * 1.3, rel=1e-3)


def test_the_planet_s_sectors_have_equal_areas():
    orbit = vn.Orbit()
    orbit.step(230)
    (sectors,) = (s for s in orbit.picture().shapes if isinstance(s, vn.Polygons) and s.count > 1)
    paths = [path @ (1, 1j) for path in sectors.split()]
    areas = [(z.conj() * np.roll(z, -1)).imag.sum() / 2 for z in paths[:-1]]
    assert len(areas) > 7 and areas == pytest.approx([2 * 1.3 / 2 * 0.2] * len(areas), rel=0.002)


def test_a_drag_at_the_start_gives_way_quietly_to_a_new_angle():
    session = Session([block := vn.Incline()])
    x, y = block.positions[0]
    drag(session, (x, y), (x + 1, y + 1))
    assert block.positions[0, 0] > x + 0.5
    session.set(angle=35)
    assert not session.notice and (block.positions == vn.Incline(angle=35).positions).all()


@pytest.mark.filterwarnings("ignore:the rope is too short")
@pytest.mark.parametrize("scene", SCENES.values())
def test_every_choice_that_is_offered_works(scene):
    main, more = choose([scene()], None)
    for spec in (scene.parameters[name] for name in main + more):
        for value in spec.choices or [not spec.default] * (spec.kind is bool):
            session = Session([scene()])
            session.set(**{spec.name: value})
            session.step()
            assert not (session.error or session.refusal), (spec.name, value)
            assert "=" not in session.notice  # which would be Python


def test_the_classic_solver_is_offered_only_where_it_can_work():
    offered = [
        scene for scene in (vn.Rope, vn.Atwood, vn.Carts) if "solver" in vn.View(scene()).controls
    ]
    assert offered == [vn.Rope]


def test_reset_takes_up_a_function_that_was_wrong_but_raised_nothing():
    notebook = {}
    exec("def rule(x, previous, a, dt): return x", notebook)
    earlier = course.Thrown(rule=notebook["rule"])
    exec("def rule(x, previous, a, dt): return x + 0", notebook)
    kept, session = earlier.rule, played(0.1, course.Thrown(rule=notebook["rule"]), earlier)
    exec("def rule(x, previous, a, dt): return 2 * x - previous + a * dt**2", notebook)
    session.reset()
    assert [model.rule for model in session.models] == [notebook["rule"], kept]


def test_with_only_bars_shown_the_graph_button_gives_the_bars():
    session = played(0.2)
    session.choose_bars(True)
    assert file_of(session, "graph").read() == file_of(session, "bars").read()


def test_the_data_say_from_when_they_begin():
    session = played(260, Ball(gravity=0))
    first = pandas.read_csv(file_of(session, "data"))["time (s)"][0]
    assert session.exported.since == pytest.approx(first) and first > 0


def test_the_bars_of_an_orbit_add_up_to_its_energy():
    session = played(1, orbit := vn.Orbit())
    session.choose_bars(True)
    words = words_in(session.charts(graph.SIZE, 1, None)["bars"])
    assert float(words[-1].split()[0]) == pytest.approx(orbit.measure()["energy"], rel=1e-3)


def test_the_graph_s_menu_has_the_physics_first():
    names = played(0).measurements()
    assert names[0] == "angle" and names.index("substeps") > names.index("center_y")


def test_a_curve_has_the_colour_of_its_body_and_no_other_curve_has():
    session = played(0.1, vn.Carts(), graphed=["kinetic", "right_velocity", "left_velocity"])
    kinetic, *carts = (
        s.color for axis in session.chart(session.graphed, 0, 1).axes for s in axis.series
    )
    assert carts == [body.color for body in session.models[0].bodies[::-1]]
    assert kinetic not in (*carts, colors.ORANGE)


def test_the_falling_chain_plays_slowly_unless_a_speed_is_given():
    assert [vn.View(vn.FallingChain(), **given).speed for given in ({}, {"speed": 1})] == [0.25, 1]
