"""Free-body diagrams; a rod or a box as one thing; and what the newer parts refuse."""

import math
import warnings

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.core.lettering import lines_of
from verlet_nb.live.session.session import Session
from verlet_nb.world.classic import BeyondClassic

from . import textbook
from .bodies import G

pytestmark = pytest.mark.filterwarnings("error", "ignore:Deprecated in traitlets")


def listed(world, part):
    found = [(f.name, *f.position, *f.vector) for f in world.free_body(part)]
    return [pytest.approx(each, abs=1e-3) for each in sorted(found)]


def shapes(picture, kind):
    return [shape for shape in picture.shapes if isinstance(shape, kind)]


def texts(picture):
    return [text for shape in shapes(picture, vn.Labels) for text in shape.texts]


def test_a_weight_on_two_cables():
    world, weight = textbook.two_cables()
    pulls = [("tension", 4, 2, x, 49.05) for x in (-98.1, 98.1)]
    assert listed(world, weight) == [*pulls, ("weight", 4, 2, 0, -98.1)]
    assert texts(world.picture()).count("tension 110 N") == 2


def test_the_classic_solver_has_an_arrow_for_each_link_too():
    world = vn.World(solver="classic", friction=5)
    weight = world.point((4, 2), mass=10)
    for x in (2, 6):
        world.pin(hook := world.point((x, 3)))
        world.link(hook, weight)
    world.step(300)
    pulls = [f.vector for f in world.free_body(weight) if f.name == "tension"]
    assert np.hypot(*np.transpose(pulls)) == pytest.approx([109.7] * 2, rel=0.01)


def test_a_plank_on_a_fulcrum():
    world, plank, _ = textbook.plank_on_a_fulcrum()
    normals = [("normal", 0.75, 1, 0, -8 * G), ("normal", 1.5, 1, 0, 14 * G)]
    assert listed(world, plank) == [*normals, ("weight", 2.5, 1, 0, -6 * G)]
    assert world.forces(plank)["normal"] == pytest.approx((0, 6 * G), abs=1e-6)


def test_a_massive_pulley_has_a_pull_at_each_side():
    world = vn.Atwood(left_mass=1, right_mass=2, pulley_mass=2)
    pulls = [("tension", 3.45, 3.85, 0, -1.25 * G), ("tension", 4.55, 3.85, 0, -1.5 * G)]
    assert listed(world, 2)[:3] == [("pin", 4, 3.85, 0, 4.75 * G), *pulls]


def test_a_rod_in_a_corner_has_a_normal_force_from_each_side():
    world = vn.World(ground_friction=0.6)
    ladder = world.rod((0, 3), (2, 0), mass=4)
    world.contact(ladder, "walls", friction=0)
    push = 4 * G / 3
    forces = [("friction", 2, 0, -push, 0), ("normal", 0, 3, push, 0), ("normal", 2, 0, 0, 4 * G)]
    assert listed(world, ladder)[:3] == forces


@pytest.mark.parametrize("problem", textbook.PROBLEMS)
def test_the_picture_has_just_those_arrows_each_with_its_value(problem):
    world, part, *_ = problem()
    world.step(10)
    world.set(show_forces=True, isolated=[part])
    picture, forces = world.picture(), world.free_body(part)
    strokes = np.vstack([each.points for each in shapes(picture, vn.Arrows)]).reshape(-1, 5, 2)
    pushes = [force for force in forces if force.vector.any()]
    assert (
        len(strokes) == len(pushes)
        and np.hypot(*(strokes[:, 1] - strokes[:, 0]).T).min() > picture.width / 35
    )
    for force in pushes:
        at = strokes[np.isclose(strokes[:, 0], force.position).all(axis=1)]
        ways = np.angle((at[:, 1] - at[:, 0]) @ (1, 1j) / (force.vector @ (1, 1j)))
        assert np.abs(ways).min() < 1e-9
        assert f"{force.name} {np.hypot(*force.vector):.3g} N" in texts(picture)
    if isinstance(part, vn.Body):
        corners = world.positions[part.points][:4]
        outline = np.linspace(corners, np.roll(corners, 1, 0), 50).reshape(-1, 2)
        for (line,) in lines_of(picture, picture.shapes).values():
            low, high = np.reshape(line.box(), (2, 2))
            assert not ((low < outline) & (outline < high)).all(axis=1).any(), line.text


def random_world(random):
    """Parts of every kind that touch, pull and turn each other; and their masses and inertias.

    Nothing can lie on a rod that lies flat: how the two would share a load is not determined.
    """
    world = vn.World(friction=random.uniform(0, 1), wind=random.uniform(-2, 2), bounce=0)
    world.segment((0, 0.8), (4, 0.1), friction=0.3)
    parts, inertias = [], []
    for k in range(6):
        x, y, mass = 0.8 + 1.1 * k, random.uniform(1.3, 2), random.uniform(0.5, 3)
        if k % 3 == 0:
            part, square = world.box((x, y), (0.7, 0.4), mass, random.uniform(0, 90)), 0.65 / 12
        elif k % 3 == 1:
            part, square = world.ball((x, y), 0.3, mass, "disc"), 0.045
            world.contact(part, rolling_friction=random.uniform(0, 0.1))
        else:
            part, square = world.rod((x - 0.4, y), (x + 0.4, y), mass, solid=False), 0.64 / 12
        parts.append(part), inertias.append((mass, mass * square))

    def on(k):
        center = getattr(parts[k], "center", parts[k])
        return world.attach(parts[k], world.positions[center] + random.uniform(-0.2, 0.2, 2))

    order = random.permutation(6)
    world.link(on(order[0]), on(order[1]))
    world.spring(on(order[1]), on(order[2]), k=20, length=1, damping=1, only="pull")
    world.pin(on(order[3]))
    world.pin(hook := world.point((2, 4)))
    world.string(hook, parts[1], wound=0.1)
    world.add_force(tuple(random.normal(0, 5, 2)), on=on(order[4]))
    world.add_torque(parts[order[5]], random.normal(0, 0.3), against=parts[order[0]])
    world.contact(parts[order[4]], "floor", sticky=True)
    return world, parts, inertias


@pytest.mark.parametrize("seed", range(12))
def test_the_arrows_add_up_to_m_a_and_their_moment_to_i_alpha(seed):
    world, parts, inertias = random_world(np.random.default_rng(seed))
    centers, compared = [getattr(part, "center", part) for part in parts], 0
    for _ in range(8):
        world.step(12)
        before, later = world.copy(dt=1e-4, steps=1), world.copy(dt=1e-4, steps=1)
        before.step(2), later.step(3)
        if later.measure()["hits"] > world.measure()["hits"]:
            continue
        a, alpha = (getattr(later, n) - getattr(before, n) for n in ("velocities", "spins"))
        for center, (mass, inertia) in zip(centers, inertias):
            forces, (x, y) = before.free_body(center), before.positions[center]
            error = 0.01 * sum(np.hypot(*f.vector) for f in forces)
            moment = sum(
                (f.position[0] - x) * f.vector[1] - (f.position[1] - y) * f.vector[0] + f.torque
                for f in forces
            )
            assert sum(f.vector for f in forces) == pytest.approx(
                mass * a[center] / 1e-4, abs=error
            )
            assert moment == pytest.approx(
                inertia * np.radians(alpha[center]) / 1e-4, abs=error / 5
            )
        compared += 1
    measured = world.measure()
    assert compared > 4 and abs(measured["energy_removed"]) < 0.005 * measured["thermal"]


def test_a_click_isolates_a_body_and_disturbs_nothing():
    world, low, top = textbook.block_on_block()
    session, before = Session([world]), world.positions.copy()
    for place, wanted in (((2.7, 0.2), (low.center,)), ((2, 0.75), (top.center,)), ((6, 4), ())):
        for action in (("press", place), ("move", (place[0] + 0.01, place[1])), ("lift",)):
            session.point(0, *action)
            session.frame(False)
        session.reset()
        assert world.isolated == wanted and not session.error and not session.notice
    assert np.array_equal(world.positions, before) and not world.disturbed
    session.point(0, "press", (2, 0.7)), session.point(0, "move", (2, 1.5))
    assert world.held == top.center


def test_a_pin_is_drawn_at_one_size():
    def radii(mass):
        world = vn.World()
        world.pin(world.point((1, 1)))
        world.point((2, 2), mass)
        return [shape.radii.tolist() for shape in shapes(world.picture(), vn.Discs)]

    assert radii(0.01) == radii(1)


def test_labels_and_colours(tmp_path):
    world = vn.World()
    world.point((1, 1), label="$a", color="red"), world.ball((2, 2), label="<b>")
    world.rod((3, 3), (4, 3), label="l"), world.box((5, 1), label="m₁", color="teal")
    vn.save(world, tmp_path / "w.json")
    (loaded := vn.load(tmp_path / "w.json")).reset()
    assert texts(loaded.picture()) == ["$a", "<b>", "l", "m₁"] and loaded.bodies[3].center == 9
    assert [255, 0, 0] in [shape.colors[0].tolist() for shape in shapes(loaded.picture(), vn.Discs)]


@pytest.mark.parametrize("scene", [vn.Incline, vn.YoYo])
def test_the_label_of_a_high_arrow_stays_under_the_caption(scene):
    picture = scene().picture()
    heights = {s.texts[0]: s.positions[0, 1] for s in shapes(picture, vn.Labels) if s.texts}
    caption = next(y for words, y in heights.items() if "in theory" in words)
    assert max(y for words, y in heights.items() if " N" in words) < caption - picture.width / 40


MAKERS = {
    "box": lambda world: world.box((0, 0)).center,
    "rod": lambda world: world.rod((-1, 0), (1, 0)).center,
    "ball": lambda world: world.ball((0, 0)),
}


@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
@pytest.mark.parametrize("looks_first", [False, True])
def test_an_edit_of_the_centre_moves_the_whole_body(make, looks_first, tmp_path):
    world = vn.World(gravity=0, walls=False)
    center = make(world)
    rim = world.attach(center, (0.1, 0))
    x, v, spins = world.positions, world.velocities, world.spins
    x[center], v[center], spins[center] = (1, 2), (3, 0), 450
    if looks_first:
        assert world.velocities[rim] == pytest.approx([3, 0.1 * math.radians(450)])
    world.step(30)
    vn.save(world, tmp_path / "w.json")
    for each in (world, vn.load(tmp_path / "w.json")):
        each.reset()
        run = vn.record(each, 1, points=[center, rim])
        assert run[f"point_{center}_angle"] == pytest.approx(450 * run.time)
        assert run[f"point_{center}_spin"] == pytest.approx(450) and not run["thermal"].any()
        assert [run[f"point_{rim}_{axis}"][-1] for axis in "xy"] == pytest.approx([4, 2.1])
    assert run.units[f"point_{center}_spin"] == "°/s" and f"point_{rim}_spin" not in run.names


def test_a_spin_turns_a_pinned_body_about_its_pin():
    world, beam = textbook.beam_on_a_pivot()
    world.gravity, world.spins[beam.center] = 0, 90
    world.step(60)
    assert world.positions[beam.center] == pytest.approx([3, 4], abs=1e-5)


def test_a_view_graphs_an_angle():
    world, beam = textbook.beam_on_a_pivot()
    assert vn.View(world, graph=f"point_{beam.center}_angle", playing=False)._repr_mimebundle_()
    with pytest.raises(ValueError, match="point_0_spin needs a ball"):
        vn.View(world, graph="point_0_spin")


def test_what_is_added_to_a_scene_follows_it_through_a_sweep():
    scene = vn.YoYo(gravity=0)
    scene.add_torque(0, -0.1)
    rim = scene.attach(0, (4.5, 3.6))
    table = vn.sweep(scene, 1, points=[0, rim], mass=[1, 2], reduce=lambda run: run["fall"][-1])
    assert table["result"] == pytest.approx([-0.01 / (2 * m * 0.135) for m in (1, 2)], rel=1e-3)


def test_what_has_lost_its_part_is_named():
    rope = vn.Rope(segments=8)
    rope.add_force((1, 0), on=8, name="push"), rope.contact(8, bounce=1)
    rope.add_force(lambda x, v, t: -v, on=7, name="water")
    with pytest.warns(Warning, match="a contact, push, water"):
        rope.segments = 3
    assert "push" not in rope.forces(3)


SLIPS = {
    "world.attach(point, (1, 1))": "point 0, which cannot turn",
    "world.attach(ball, (1, 1), mass=-1)": "mass must be a number from 0",
    "world.contact(box, box.points[0], friction=1)": "needs two parts",
    "world.contact(box, 'ceiling', friction=1)": "'floor', 'walls'",
    "world.contact(box, 'floor')": "at least one of",
    "world.contact(box, bounce=2)": "bounce must be a number from 0 to 1",
    "world.contact(box, friction=1, static_friction=0.5)": "at least friction",
    "world.contact(box, 'floor', rolling_friction=0.1)": "needs a ball",
    "world.contact(rope, bounce=1)": "Give one of its points",
    "world.string(point, box, wound=0.1)": "only on a ball",
    "world.string(point, ball, wound=5)": "must be less than that",
    "world.string(point, ball, wound=0)": "at least",
    "world.spring(point, ball, only='both')": "'pull', 'push'",
    "world.guide(point, [(0, 0), (9, 0)])": "is 1 m from it",
    "world.guide(point, [(1, 1), (1, 1)])": "different places",
    "world.guide(point, [(0, 1), (2, 1), (0.5, 1)])": "straight back",
    "world.add_torque(point, 1)": "cannot turn",
    "world.add_torque(ball, 1, against=ball)": "two parts",
    "world.add_torque(ball, lambda t: 1)": "angle, spin, t",
    "world.add_torque(ball, 'big')": "must be a number",
    "world.add_force((1, 0), on=ball, dissipative=True)": "give a function",
    "world.add_force((1, 2, 3), on=ball)": "if it is no function",
    "world.ball((1, 1), color='nocolour')": "nocolour",
    "world.point((1, 1), label=3)": "label must be text",
    "world.isolated = [99]": "each of isolated",
    "world.free_body(vn.World().rod((0, 0), (1, 1)))": "another world",
    "rope.center": "only a rod or a box",
}


@pytest.mark.parametrize(("code", "words"), SLIPS.items())
def test_slips_are_named_and_change_nothing(code, words):
    world = vn.World()
    point, ball, box = world.point((1, 1)), world.ball((2, 2)), world.box((4, 1))
    names = {"vn": vn, "world": world, "point": point, "ball": ball, "box": box}
    names["rope"] = world.rope((6, 1), (7, 1))
    count = world._tables.count()
    with pytest.raises((ValueError, TypeError, AttributeError), match=words):
        exec(code, names)
    world.step()
    assert world._tables.count() == count and world.isolated == ()


@pytest.mark.parametrize("result", [None, math.nan, (1, 2, 3)])
def test_a_wrong_result_names_its_function(result):
    for add in (
        lambda world: world.add_torque(0, lambda *_: result, name="mine"),
        lambda world: world.add_force(lambda *_: result, on=0, name="mine"),
    ):
        (world := vn.World()).ball((1, 1))
        add(world)
        with pytest.raises((TypeError, ValueError), match="'mine'"):
            world.step()
        assert world.time == 0


@pytest.mark.parametrize(
    ("add", "words"),
    [
        (lambda world: world.guide(0, [(0, 1), (2, 1)]), "guides"),
        (lambda world: world.contact(0, friction=0), "contact"),
        (lambda world: world.spring(0, 1, only="pull"), "only pull"),
    ],
)
def test_the_classic_solver_says_what_it_cannot_do(add, words):
    world = vn.World(solver="classic")
    world.point((1, 1)), world.point((2, 2)), add(world)
    with pytest.raises(BeyondClassic, match=words):
        world.step()


@pytest.mark.parametrize("problem", textbook.PROBLEMS)
def test_the_pointer_can_drag_any_point_about(problem):
    world, random = problem()[0], np.random.default_rng(0)
    start = world.measure()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for point in random.permutation(len(world.positions))[:4]:
            world.grab(world.positions[point])
            world.drag(random.uniform((1, 1), (7, 4)))
            world.pose() if point % 2 else world.step(15)
            world.release()
            world.step(15)
    end = world.measure()
    assert end["kinetic"] < start["kinetic"] + 1e3 * world.masses.sum()
    assert end["compromise"] == 0 and world.picture()
