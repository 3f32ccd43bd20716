"""Building, cutting, pinning, colliding and the pointer."""

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.core import jit
from verlet_nb.scenes.catalog import SCENES

from ..models import fingerprint, link_lengths

both_solvers = pytest.mark.parametrize("solver", ["accurate", "classic"])


def test_builders_return_bodies_with_their_own_look():
    world = vn.World()
    line = world.line([(1, 1), (2, 1), (2, 2)], closed=True, color="red")
    rope = world.rope(line.points[0], (1, 4), 5)
    cloth = world.cloth((3, 4), 4, 3)
    tire = world.tire((6, 2), segments=6)
    counts = [(len(body.points), len(body.links)) for body in (line, rope, cloth, tire)]
    assert counts == [(3, 3), (5, 5), (12, 17), (7, 12)]
    tire.color = "#00ff00"
    shown = {bytes(shape.colors[0]).hex() for shape in world.picture().shapes}
    assert {"ff0000", "00ff00"} <= shown


def test_a_long_rope_starts_sagging_with_true_lengths():
    world = vn.World()
    world.rope((1, 4), (3, 4), 12, length=3)
    assert link_lengths(world.positions) == pytest.approx(0.25)
    assert world.positions[-1] == pytest.approx([3, 4])
    assert world.positions[6, 1] < 3.5


def test_a_failed_block_leaves_nothing():
    world = vn.World()
    before = fingerprint(world)
    with pytest.raises(ValueError, match="different points"), world.body():
        world.link(world.point((1, 1)), 0)
    assert fingerprint(world) == before


def test_reset_keeps_parts_added_by_hand_and_mends_them():
    world = vn.World()
    world.pin(world.rope((4, 4), (6, 4), 4).points[0])
    world.velocities[-1] = 0, 1
    first = vn.record(world, 1, positions=True).positions
    world.step(20)
    world.unlink(1)
    world.toggle_pin(world.positions[0])
    world.reset()
    assert np.array_equal(vn.record(world, 1, positions=True).positions, first)


@both_solvers
def test_a_dragged_point_comes_to_the_pointer(solver):
    rope = vn.Rope(solver=solver, friction=2)
    assert rope.grab((0.5, 0.5)) is None
    assert rope.grab(rope.positions[-1] + 0.05) == 20
    rope.drag((3, 3))
    rope.step(150)
    assert rope.positions[-1] == pytest.approx([3, 3], abs=0.15)


@both_solvers
def test_a_dragged_pin_stays_where_it_is_left(solver):
    rope = vn.Rope(solver=solver)
    rope.grab(rope.positions[0])
    rope.drag((2, 4))
    rope.step(60)
    rope.release()
    rope.step(30)
    assert rope.positions[0] == pytest.approx([2, 4], abs=1e-3)


def test_posing_moves_no_clock_and_keeps_lengths():
    rope = vn.Rope()
    rope.grab(rope.positions[-1])
    rope.drag((4, 2.5))
    for _ in range(4):
        rope.pose()
    assert rope.time == 0
    assert rope.positions[-1] == pytest.approx([4, 2.5], abs=0.05)
    assert rope.measure()["stretch"] < 0.01


def test_segment_length_pays_the_rope_out():
    rope = vn.Rope()
    rope.step(30)
    rope.segment_length = 0.2
    assert rope.time == pytest.approx(0.5)
    run = vn.record(rope, 1, positions=True)
    assert np.abs(np.diff(run.positions, axis=0)).max() < 0.2
    assert link_lengths(run.positions[-1]) == pytest.approx(0.2, rel=1e-6)


@both_solvers
def test_cut(solver):
    world = vn.World(solver=solver)
    world.pin(world.rope((4, 4), (4, 2), 4).points[0])
    assert world.cut((5, 3.2), (6, 3.2)) == []
    assert world.cut((3, 3.2), (5, 3.2)) == [1]
    assert world.cut((3, 3.2), (5, 3.2)) == []
    world.step(90)
    assert world.positions[1, 1] > 3.4 and world.positions[2, 1] < 1.1


@both_solvers
def test_a_link_tears_past_its_strain(solver):
    def survives(speed):
        world = vn.World(solver=solver, gravity=0, walls=False)
        world.link(world.point((0, 0)), world.point((1, 0), velocity=(speed, 0)), 0.1, tear=0.3)
        world.step(30)
        return world.intact[0]

    assert survives(1) and not survives(40)


@both_solvers
def test_a_slack_link_pulls_and_never_pushes(solver):
    world = vn.World(solver=solver)
    world.link(world.point((4, 3)), world.point((4.2, 4)), slack=True)
    world.pin(0)
    heights = vn.record(world, 2, positions=True).positions[:, 1, 1]
    assert heights[30] == pytest.approx(4 - 9.81 / 8, abs=0.05)
    assert heights.min() > 1.7


@both_solvers
def test_wind_leans_a_pendulum(solver):
    pendulum = vn.Pendulum(solver=solver, wind=9.81, friction=4, angle=0)
    pendulum.step(400)
    assert pendulum.measure()["angle"] == pytest.approx(45, abs=0.1)


@both_solvers
def test_a_rope_drapes_over_a_peg(solver):
    world = vn.World(solver=solver, friction=2)
    world.disc((4, 3), 0.4)
    world.rope((2.5, 3.6), (5.5, 3.6), 16, radius=0.08)
    world.step(200)
    assert world.positions[8] == pytest.approx([4, 3.48], abs=0.05)
    assert (world.positions[[0, -1], 1] < 2.5).all()


@both_solvers
@pytest.mark.parametrize("speed", [5, 50, 500])
@pytest.mark.parametrize("barrier", ["segment", "disc", "point"])
def test_nothing_tunnels(solver, speed, barrier):
    world = vn.World(solver=solver, gravity=0, walls=False, bounce=0)
    world.point((4, 0), velocity=(speed, 0), radius=0.02)
    if barrier == "segment":
        world.segment((5, -1), (5, 1), 0.01)
    elif barrier == "disc":
        world.disc((5, 0), 0.05)
    else:
        world.pin(world.point((5, 0), radius=0.02))
    world.step(30)
    assert world.positions[0, 0] < 5


def test_an_elastic_collision_follows_the_textbook():
    world = vn.World(gravity=0, bounce=1, walls=False)
    world.point((0, 0), mass=1, velocity=(2, 0), radius=0.2)
    world.point((1, 0), mass=3, radius=0.2)
    world.step(40)
    assert world.velocities[:, 0] == pytest.approx([-1, 1], abs=1e-6)


def test_joint_limits_hold():
    world = vn.World(friction=1)
    wall, root, tip = world.line([(3, 4), (4, 4), (5, 4)]).points
    world.angle(wall, root, tip, limits=(-30, 10))
    world.pin(wall)
    world.pin(root)
    world.step(240)
    assert np.degrees(np.arcsin(world.positions[tip, 1] - 4)) == pytest.approx(-30, abs=0.1)


@pytest.mark.parametrize("overlay", ["show_velocity", "show_forces", "show_trail", "show_grid"])
def test_overlays_add_to_the_picture(overlay):
    plain, rich = vn.Rope(), vn.Rope(**{overlay: True})
    plain.step(3)
    rich.step(3)
    assert len(rich.picture().shapes) > len(plain.picture().shapes)


@both_solvers
def test_an_empty_world_works(solver):
    world = vn.World(solver=solver, show_trail=True, show_forces=True, color_by="tension")
    assert world.grab((1, 1)) is None
    world.step(3)
    assert world.cut((0, 0), (8, 5)) == []
    assert world.measure()["energy"] == 0
    assert world.picture().width == pytest.approx(9.6)


def test_traced_takes_one_point_and_refuses_a_wrong_one():
    pendulum = vn.Pendulum(show_trail=True)
    pendulum.traced = 1
    pendulum.step(3)
    assert pendulum.picture().shapes
    pendulum.traced = [7]
    with pytest.raises(ValueError, match="traced.*not 7"):
        pendulum.step()


@pytest.mark.parametrize(
    "change",
    [
        lambda world: world.pin(-1),
        lambda world: world.unpin(0),
        lambda world: world.pin(0, (4.2, 4.5)),
    ],
)
def test_reset_keeps_a_change_of_pins_in_a_scene(change):
    rope = vn.Rope()
    change(rope)
    rope.step()
    pinned, places = rope.pinned, rope.positions[rope.pinned]
    rope.reset()
    rope.step()
    assert (rope.pinned == pinned).all() and (rope.positions[pinned] == places).all()


@pytest.mark.parametrize("scene", [s for s in SCENES.values() if issubclass(s, vn.World)])
def test_a_scene_with_an_added_part_plays_the_same_after_a_reset(scene):
    world, ends = scene(), []
    world.disc((-9, -9), 0.1)
    for _ in range(2):
        world.step(20)
        ends.append(world.positions)
        world.reset()
    assert np.array_equal(*ends)


def test_a_spring_too_stiff_to_follow_says_so_and_still_bears_the_weight():
    world = vn.World(friction=50)
    top, bob = world.point((4, 4)), world.point((4, 3), mass=1e-3)
    world.spring(top, bob, k=1e9)
    world.pin(top)
    world.step(60)
    assert world.measure()["compromise"] == 1
    assert world.tensions[0] == pytest.approx(9.81e-3, rel=1e-3)


def hung():
    world = vn.World()
    world.pin(world.rope((4, 4), (6, 4), 4).points[0])
    return world


def test_reset_lets_go_of_a_point_caught_in_mid_motion_but_not_of_a_new_rope():
    world = hung()
    world.step(30)
    world.pin(4)
    world.pin(world.rope((1, 4), (2, 4), 2).points[0])
    world.reset()
    assert np.flatnonzero(world.pinned).tolist() == [0, 5]


def test_lengths_set_before_the_start_are_kept():
    world = hung()
    world.lengths *= 2
    world.step()
    world.reset()
    assert world.lengths.tolist() == [1] * 4


@pytest.mark.parametrize("name", ["positions", "velocities", "lengths"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -1e300])
def test_a_silly_edit_in_place_is_named_and_reset_mends_it(name, value):
    world = hung()
    world.grab((6, 4))
    getattr(world, name)[2] = value
    for move in (world.step, world.pose):
        with pytest.raises(ValueError, match=rf"{name}\[2"):
            move()
    world.reset()
    world.step()
    assert world.positions[-1] == pytest.approx((6, 4), abs=0.01)


@pytest.mark.parametrize("scene", [vn.Ragdoll, vn.Atwood])
def test_a_world_with_a_nan_can_still_be_measured(scene):
    world = scene()
    world.add_force(lambda x, v, t: 0 * x)
    world.link(0, 1)
    world.positions[1] = np.nan
    with jit.uncompiled():
        assert np.isnan(world.measure()["energy"])


def test_the_limit_on_speed_holds_for_an_edit_in_place_but_not_for_motion():
    world = vn.World(walls=False, gravity=1e4)
    world.point((0, 0))
    world.velocities[0] = 2e4, 0
    with pytest.raises(ValueError, match=r"velocities\[0, 0\] is 20000.0.*-10000 to 10000"):
        world.step()
    world.velocities[0] = 0
    world.step(120)
    assert world.velocities[0, 1] == pytest.approx(-2e4)


def test_traced_takes_a_body_s_points_and_is_saved(tmp_path):
    world = hung()
    world.traced = world.bodies[0].points
    vn.save(world, tmp_path / "a.json")
    assert vn.load(tmp_path / "a.json").traced == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        ("world.rope((1, 4), (3, 4), radius=0.11)", "at most the length of a segment, 0.1 m"),
        ("world.line([(1, 1), (1.1, 1), (1.2, 1)], radius=0.2)", "not 0.2"),
        ("world.rope((1, 4), (3, 4), segmets=3)", "Did you mean 'segments'"),
        ("world.rope((1, 4), (3, 4), end_mass=-1)", "end_mass must"),
        ("world.lengths = [1, 1, -1, 1]", "a length is -1"),
        ("world.lengths = 3", "must be 4 numbers"),
        ("world.step = 5", "Did you mean 'steps'"),
        ("vn.World().unlink(0)", "has none yet"),
        ("c = vn.Chain(); c.positions[3] = np.nan; c.step()", "positions must be finite"),
    ],
)
def test_slips_are_named_and_change_nothing(slip, words):
    world = hung()
    with pytest.raises((ValueError, TypeError, AttributeError), match=words):
        exec(slip)
    world.step()
    assert world.lengths.tolist() == [0.5] * 4
