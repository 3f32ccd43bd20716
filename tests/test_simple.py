"""simple.py, against verlet-js's traces, the toolkit's own models, brute force and closed forms."""

import inspect
import itertools
import json
import math
import pickle

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb import simple

from .models import DATA, FUNCTIONS, SIMPLE, fingerprint, link_lengths

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
SOURCE = inspect.getsource(simple)
TRACES = json.loads((DATA / "verletjs-traces.json").read_text())


# The module


@pytest.mark.parametrize("cls", SIMPLE)
def test_it_works_when_pasted_into_a_cell(cls):
    cell = {"__name__": "__main__"}
    exec(SOURCE, cell)
    pasted, model = cell[cls.__name__](), cls()
    pasted.step(30), model.step(30)
    assert (pasted.positions == model.positions).all()


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_student_s_function_can_stand_in_for_any(name, monkeypatch):
    def mine(*arguments, **named):
        raise NotImplementedError

    monkeypatch.setattr(simple, name, mine)
    with pytest.raises(NotImplementedError):
        for model in (simple.Rope(), simple.Rope(verlet_js=True), simple.Chain(), simple.Rain()):
            model.hover((4, 4))
            model.step(120)


@pytest.mark.parametrize("cls", SIMPLE)
def test_files_sweeps_and_views_work(cls, tmp_path):
    model, path = cls(dt=0.02), tmp_path / "model.json"
    model.step(20)
    model.grab(model.positions[-1])
    vn.save(model, path)
    twins = vn.load(path), vn.load(path, cls), pickle.loads(pickle.dumps(model)), model.copy()
    for each in (model, *twins):
        each.step(10)
        assert type(each) is cls and fingerprint(each) == fingerprint(model)

    with pytest.raises(
        ValueError, match=f"holds a 'simple.{cls.__name__}', not a '{cls.__name__}'"
    ):
        vn.load(path, getattr(vn, cls.__name__))
    path.write_text(path.read_text().replace('"shape": [', '"shape": [1, ', 1))
    with pytest.raises(ValueError, match="cannot load"):
        vn.load(path)

    table = vn.sweep(model, 0.2, dt=[0.01, 0.02])
    assert not any(table.errors) and len(table.runs[0].time) == 21
    assert vn.View(model).code == f"vn.View(vn.simple.{cls.__name__}(dt=0.02))"


@pytest.mark.parametrize("cls", SIMPLE)
@pytest.mark.parametrize("seed", range(4))
def test_no_use_of_the_sliders_or_the_pointer_breaks_it(cls, seed):
    random, model = np.random.default_rng(seed), cls()
    specs = [spec for spec in cls.parameters.values() if spec.low is not None or spec.kind is bool]
    for _ in range(25):
        spec = specs[random.integers(len(specs))]
        ends = (False, True) if spec.kind is bool else (spec.kind(spec.low), spec.kind(spec.high))
        setattr(model, spec.name, ends[random.integers(2)])
        if len(model.positions):
            model.grab(model.positions[random.integers(len(model.positions))].tolist())
        for corner in random.integers(0, 2, (2, 2)) * (8, 4.8):
            model.drag(tuple(corner))
            model.step(2)
        model.release()
        model.step(2)
        assert (
            np.isfinite(list(model.measure().values())).all() and model.picture().shapes is not None
        )
        assert abs(model.positions).max(initial=0) < 100


# The rope


@pytest.mark.parametrize("scene", [s for s in TRACES if not s["angles"]], ids=lambda s: s["name"])
def test_the_checkbox_gives_verlet_js(scene, monkeypatch):
    nudge, stiffnesses = (
        simple.nudge,
        itertools.cycle([link["stiffness"] for link in scene["links"]]),
    )
    monkeypatch.setattr(
        simple, "nudge", lambda *link, steps: nudge(*link, steps, stiffness=next(stiffnesses))
    )
    rope = simple.Rope(verlet_js=True, **{n: scene[n] for n in ("gravity", "friction", "steps")})
    points = scene["points"]
    rope.positions, rope.previous = np.array(points, float), np.array(points, float)
    ends = [(link["a"], link["b"]) for link in scene["links"]]
    rope.links = [(a, b, math.dist(points[a], points[b])) for a, b in ends]
    rope.pins = {pin: points[pin] for pin in scene["pins"]}
    if drag := scene.get("drag"):
        rope.grab(points[drag["point"]])
        rope.drag(drag["to"])
    for frame in range(1, 121):
        rope.step()
        if drag and frame == drag["frames"]:
            rope.release()
        if expected := scene["positions_after"].get(str(frame)):
            assert abs(rope.positions - expected).max() < 1e-9
    assert expected


@pytest.mark.parametrize("name", ["gravity", "friction", "steps", "segment_length"])
def test_each_slider_moves_the_rope_by_what_one_can_see_within_two_seconds(name):
    """From the default to the farther end of the slider. 0.3 m is about 25 pixels."""
    rope, spec = simple.Rope(), simple.Rope.parameters[name]
    rope.step(120)
    usual = vn.record(rope, 2, positions=True).positions
    ends = [rope.copy(**{name: spec.kind(end)}) for end in (spec.low, spec.high)]
    gaps = [abs(vn.record(end, 2, positions=True).positions - usual).max() for end in ends]
    assert max(gaps) > 0.3 and name in rope.controls


def hanging(**values):
    rope = simple.Rope(friction=4, segments=10, **values)
    rope.step(300)
    return rope.measure()["stretch"]


def test_more_steps_make_it_stiffer_except_in_verlet_js():
    stretches = [hanging(steps=steps) for steps in (1, 2, 4, 8, 16)]
    assert all(few > 1.9 * many for few, many in itertools.pairwise(stretches))
    assert hanging(steps=16, verlet_js=True) == pytest.approx(hanging(verlet_js=True), rel=1e-3)
    assert hanging(steps=1, verlet_js=True) < 1  # the original explodes


def test_a_hanging_rope_swings_with_the_period_of_a_chain():
    rope = simple.Rope(friction=0, steps=32, segments=10, segment_length=0.1)
    rope.positions = (4, 4.5) - np.outer(np.arange(11), (0.005, 0.1))
    rope.previous = rope.positions.copy()
    rope.step(300)  # the higher modes die first
    # A bead at the end stands for half a link more of rope.
    assert vn.record(rope, 6).period("tip_x") == pytest.approx(
        vn.theory.chain_period(1.05), rel=0.01
    )


@pytest.mark.parametrize(("segments", "length"), [(1, 0.02), (20, 0.3), (40, 0.3), (1000, 4)])
def test_it_starts_inside_the_walls_and_unstretched(segments, length):
    x = simple.Rope(segments=segments, segment_length=length).positions
    assert (simple.keep_inside(x) == x).all() and link_lengths(x) == pytest.approx(length)


@pytest.mark.parametrize("verlet_js", [False, True])
def test_two_points_in_one_place_do_no_harm(verlet_js):
    rope = simple.Rope(verlet_js=verlet_js, segments=3, friction=3)
    rope.positions[2] = rope.previous[2] = rope.positions[3]
    rope.step(120)
    assert link_lengths(rope.positions) == pytest.approx(0.16, rel=0.05)


def test_the_pointer_takes_only_a_point_in_reach():
    rope, twin = simple.Rope(), simple.Rope()
    assert rope.hover((7.3, 4.4)) == (7.2, 4.5) and rope.hover((7.3, 4)) is None
    rope.grab((7.2, 4.5))  # and never let go
    rope.grab((1, 1)), rope.drag((2, 2)), rope.step(), twin.step()
    assert (rope.positions == twin.positions).all()


# The chain


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_chain_is_vn_chain_to_round_off(fixed, seed):
    settings = {"segments": 139, "segment_length": 0.02, "fixed": fixed}
    mine, chain = simple.Chain(**settings), vn.Chain(**settings)
    onto_itself = [(4, 1.24), (4, 2), (4, 4)][seed]  # a follower is then at its leader
    for target in [onto_itself, *np.random.default_rng(seed).uniform(0, 8, (15, 2))]:
        for each in (mine, chain):
            each.move_to(target)
            each.step(2)
        assert abs(mine.positions - chain.positions).max() < 1e-12


def test_a_fixed_chain_s_tip_reaches_a_still_pointer():
    chain = simple.Chain()
    chain.hover((5.5, 3))
    chain.step(60)
    assert chain.positions[[0, -1]] == pytest.approx(np.array([(4, 4), (5.5, 3)]), abs=1e-6)


# The rain


def scattered(seed):
    random = np.random.default_rng(seed)
    n = [0, 1, 40, 300][seed % 4]
    radii = random.uniform(2e-4, 2e-3, n) * np.where(random.random(n) < 0.02, 6, 1)
    return random.uniform(-0.03, 0.03, (n, 2)), radii, random.random(n)


@pytest.mark.parametrize("seed", range(12))
def test_the_grid_finds_the_pairs_that_brute_force_finds(seed):
    x, radii, _ = scattered(seed)
    pairs = itertools.combinations(range(len(x)), 2)
    expected = [(i, j) for i, j in pairs if math.dist(x[i], x[j]) <= radii[i] + radii[j]]
    assert sorted(simple.touching(x, radii)) == expected


@pytest.mark.parametrize("seed", [2, 3, 7])
def test_merging_keeps_water_momentum_and_the_centre_of_mass(seed):
    def totals(x, radii, speeds):
        return np.r_[(radii**3).sum(), radii**3 @ speeds, radii**3 @ x]

    before = scattered(seed)
    after = simple.merge(*before)
    assert len(after[0]) < len(before[0])
    assert totals(*after) == pytest.approx(totals(*before), rel=1e-12, abs=0)


@pytest.mark.parametrize("settings", [{}, {"wind": -8, "rate": 200}, {"friction": 0}])
def test_the_rain_keeps_its_water(settings):
    run = vn.record(simple.Rain(seed=1, **settings), 6)
    assert run["fallen"] == pytest.approx(run["on_glass"] + run["drained"], rel=1e-12, abs=0)
    assert run["drained"][-1] > 0


def one_drop(radius, frames, **settings):
    pane = simple.Rain(rate=0, **settings)
    pane.add([(0.04, 50)], [radius])
    pane.step(frames)
    return pane.positions[0] - (0.04, 50), pane.speeds[0]


@pytest.mark.parametrize("gravity", [1.62, 9.81, 25])
def test_a_drop_slides_from_the_critical_radius_at_vn_rain_s_speed(gravity):
    critical = vn.theory.critical_radius(gravity)
    assert one_drop(0.999 * critical, 5, gravity=gravity)[1] == 0
    assert one_drop(1.001 * critical, 5, gravity=gravity)[1] > 0
    pane = vn.Rain(rate=0, dirt=0, trails=0, gravity=gravity, size=(0.1, 9), style="diagram")
    pane.add((0.05, 8.9), 1.3 * critical)
    pane.step(180)
    speed = one_drop(1.3 * critical, 180, gravity=gravity)[1]
    assert speed == pytest.approx(-pane.velocities[0, 1], rel=5e-3)  # constants of three figures


def test_with_no_friction_all_drops_fall_alike_and_the_wind_slants_them():
    for radius in (1e-4, 5e-3):
        (across, up), speed = one_drop(radius, 12, friction=0, wind=1)
        assert speed == pytest.approx(math.hypot(9.81, 1) * 0.2)
        assert across / up == pytest.approx(-1 / 9.81)
