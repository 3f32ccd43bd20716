"""Run every lesson, unanswered and solved, and hold its prose to what its cells show."""

import ast
import re

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import verlet_nb as vn
from verlet_nb import course, simple
from verlet_nb.course import lessons
from verlet_nb.course.exercises import EXERCISES

# For each lesson: (words of the prose, what the solved cells must print for them to be true)
CLAIMS = [
    [
        ("2.46 times as long", "2.46 times as long"),
        ("Why do they differ?", r"gives 3\.20 m.\n.*3\.77 m.\n.*3\.27 m.\n.*3\.22 m"),
    ],
    [
        ("5.396 m", "previous = x, the stone falls 5.396 m"),
        ("exactly 4.905 m", "step_back, the stone falls 4.905 m"),
        (
            "only the computer's rounding",
            r"Euler: the planet ends [1-9][.\d]* m.*\nVerlet: .* [.\d]+e-1[2-6] m",
        ),
        ("until the method fails", r"dt 1\.99: .* is 1 m\n.*dt 2\.01: .* is \d\.\d+e\+08 m"),
        ("Euler gains energy", r"(?m)^Euler: it reaches [1-9]\d+\.\d+ m"),
        ("keep the size of the ellipse", r"(.*reaches 1\.5\d m from the star.*\n){3}RK4"),
        ("its ellipse shrinks", r"RK4: it reaches 1\.3\d m.*\nThe real orbit reaches 1\.50"),
        ("stays exactly the same", r"area by 4\.0.*\n(.*by 1\.0000\n){3}.*by 0\.97"),
        (
            "by 2 for both Euler methods, by 4 for Verlet and by 16",
            r"by 2\n.*by 2\n.*by 4\n.*by 4\n.*by 16",
        ),
    ],
    [
        ("about half the stretch", r"False +4 +0\.07.*\n.* 0\.03.*\n.* 0\.016.*\n.* 0\.006"),
        ("about 8% too long", r"( +True +\d+ +0\.082\d*\n){4}"),
    ],
    [
        ("adds only 0.6%", r"2\.0099 s +standard(.|\n)*2\.0215 s +double angle"),
        ("by 1.414", r"2\.8424 s +double length(.|\n)*1\.4212 s +double gravity"),
        ("no difference at all", r"2\.0099 s +double mass"),
        ("4.028 s²/m", r"slope 4\.028"),
        ("g = 9.80", "measures g = 9.80"),
        ("18% longer from 90°", r"90 +2\.367"),
        ("more than twice as long", r"170 +4\.89"),
        ("still 2.01 s", "period 2.01 s, decay rate 0.15"),
    ],
    [
        ("soon both ends are", r"repeat 1: the tip is 151(.|\n)*repeat 12: the tip is 0\.\d mm"),
        ("about a metre", r"chain: .* for 0\.00 m\nrope: .* for 0\.9\d m"),
    ],
    [
        ("1.02 m and reaches 3.2 m/s", r"1.02 m and reaches 3.2 m/s.\n.*gives 3.2 m/s"),
        ("really a parabola", "0.000 mm from the parabola"),
        ("at 27°", "cut at 27°"),
    ],
    [
        ("2.0 mm", "Earth: the smallest drop that slides is 2.0 mm"),
        ("Python writes as 3.82e-05", "H = 3.82e-05 m³/s²"),
        (
            "Here that is the larger loss",
            r"0\.132 µJ before, and 0\.093.*\n.*0\.87[78] µJ .* 0\.710",
        ),
        ("4.9 mm", "Moon: the smallest drop that slides is 4.9 mm"),
        ("a hundred times the tests", r" 4950 pairs(.|\n)* 499500 pairs"),
        ("only about ten times", r" 2\d\d by the grid\n.*\n.* 2\d{3} by the grid"),
    ],
    [("49.5 m/s", r"0\.004 +49\.5"), ("about 327 m", r"falls 327\.25.*\n.*falls 326\.95")],
    [
        ("must be the acceleration", r"sum gives 3\.216 m/s².\nYour formula gives 3\.216"),
        ("the amplitude is 0.90 m", "largest amplitude is 0.90 m"),
        ("natural frequency, 0.71 Hz", "natural frequency is 0.71 Hz"),
        ("the pendulum stays up", r"stays above 1\.1"),
    ],
    [
        ("this gives 0.844 m", r"formula gives 0\.844 m"),
        ("The fit warns you", "residuals of angle have a pattern"),
        ("an angle of 0.0024 rad", r"second fit: the root mean square is 0\.002[45] rad"),
        ("they agree", r"gives 0\.8200 m.\nThat is 0\.\d sigma"),
        ("It cannot.", "length and gravity cannot be told apart"),
        ("depends only on $g/L$", r"g / L = 11\.96"),
        ("Measure g.", r"g = 9\.82 ± 0\.02"),
    ],
    [
        ("The missing 3.375 J", r"from 6\.500 J to 3\.125 J.\n.* 3\.375 J.\n.*gives 1\.25"),
        ("comes back at 0.82 m/s", "the cart has -0.82 m/s"),
        ("The sphere wins", r"0\.852.*\n.*0\.852.*\n.*1\.136.*\n.*1\.136.*\n.*1\.217.*\n.*1\.217"),
        ("it makes no thermal energy here", "has made 0.000 J"),
        ("makes it come back", "rolls back at 0.49 m/s"),
    ],
    [
        ("The tension is 143 N", r"20°, the tension is 143 N(.|\n)*formula gives 143 N"),
        ("29 times the weight", r"At 1°, the tension is 28[01]\d N"),
        ("until the seesaw stays level", r"1\.6 m, the seesaw turns by 0°.\n.*24°.\n.*1\.60 m"),
        ("Four forces act on the plank", r"weight +-196\.2 .*\n(normal .*\n){3}Your formula"),
        ("The left support pushes harder", r"539\.[56] N × +0\.0 m.*\n.* 245\.[23] N × +4\.0"),
        ("Both sums are zero", r"= +-392\.4 .*\n.*= +0\.0 .*\n.*= +981\.0 .*\n.*= +-588\.6"),
    ],
]


def read(name):
    return nbformat.read(lessons.SOURCE / name, 4)


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def run(notebook, folder):
    """All that the cells print and show, as text."""
    NotebookClient(notebook, store_widget_state=False).execute(cwd=str(folder))
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    texts = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in outputs]
    warned = [c for c in notebook.cells if "'stderr'" in str(c.get("outputs"))]
    assert all(re.search(r"(first|both) = vn\.fit", cell.source) for cell in warned)  # on purpose
    return "".join(text + "\n" * ("data" in out) for text, out in zip(texts, outputs))


@pytest.mark.parametrize("name", lessons.names())
def test_a_lesson_is_a_valid_notebook_with_no_outputs(name):
    nbformat.validate(notebook := read(name))
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_every_exercise_has_one_cell_and_one_solution():
    ids = [cell.id for name in lessons.names() for cell in read(name).cells]
    assert sorted(i for i in ids if not i.startswith("cell-")) == sorted(lessons.solutions())
    assert EXERCISES.keys() <= lessons.solutions().keys()


def test_homework_that_was_set_with_a_release_can_still_be_answered():
    """A teacher's course tests these names, also in a lesson that comes from a newer site."""
    released = """rope_length slowdown verlet_step step_back velocity strain relax share period
        g_from_slope follow clamp swing_speed flight merged_radius merged_speed pair_count rebound
        air_drag slope_acceleration spring_force natural_frequency length_from_period
        root_mean_square sigmas_apart shared_velocity velocity_after rolling_acceleration"""
    assert set(released.split()) <= EXERCISES.keys()


def test_no_class_is_written_before_lesson_7_explains_it():
    for name in lessons.names()[:7]:
        assert not any(re.search(r"^class ", code, re.M) for code in sources(read(name), "code"))


def defined_in(lesson, name):
    """A class or a function of a solved lesson, with the functions that it runs on."""
    names = {"np": np, "vn": vn, "simple": simple, "course": course}
    for source in sources(
        nbformat.reads(lessons.as_file(lessons.lesson(lessons.names()[lesson], True)), 4), "code"
    ):
        kept = [n for n in ast.parse(source).body if isinstance(n, (ast.ClassDef, ast.FunctionDef))]
        exec(compile(ast.Module(kept, []), "cell", "exec"), names)
    return names[name]


def test_lesson_2_s_whole_loop_is_the_simple_rope():
    ropes = (
        course.MyRope(rule=defined_in(2, "my_frame"), segment_length=0.25),
        simple.Rope(segment_length=0.25),
    )
    for rope in ropes:
        rope.grab(rope.positions[-1])
        rope.drag((6, 1))
        rope.step(20)
        rope.release()
        rope.step(30)
    assert ropes[0].positions == pytest.approx(ropes[1].positions, abs=1e-9)


def test_lesson_4_s_whole_loop_is_the_chain_with_its_limits():
    mine = course.MyChain(
        rule=defined_in(4, "my_frame"), segments=20, segment_length=0.16, max_bend=25
    )
    chain = vn.Chain(segments=20, segment_length=0.16, max_bend=25, fixed=True)
    for target in np.random.default_rng(1).uniform(1, 5, (20, 2)):
        mine.move_to(target), chain.move_to(target)
        assert mine.positions == pytest.approx(chain.positions, abs=1e-9)


@pytest.mark.parametrize(
    ("method", "max_bend", "jumps"),
    [("follow", 10, True), ("follow", 30, False), ("fabrik", 10, False)],
)
def test_lesson_4_s_chain_jumps_and_is_cured(method, max_bend, jumps):
    chain = vn.Chain(segments=20, segment_length=0.16, fixed=True, method=method, max_bend=max_bend)
    moves = abs(np.diff(vn.record(chain, 6, positions=True).positions[30:], axis=0))
    assert (moves.max() > 0.2) == jumps


def test_lesson_4_s_arm_turns_smoothly():
    (source,) = (c for c in sources(read(lessons.names()[4]), "code") if "def flower" in c)
    exec(source.rpartition("\n")[0], names := {"np": np, "vn": vn})  # the last line is the view
    run = vn.record(names["arm"], 30)
    assert max(abs(np.diff(run[f"angle_{k}"])).max() for k in (0, 1)) < 5


def test_lesson_6_s_drop_has_the_volume_and_the_surface_energy_of_a_cap():
    """By Young's equation, wetting the glass gives back γ cos θ for each square metre."""
    cos = np.cos(np.radians(52))
    assert vn.theory.drop_volume(1) == pytest.approx(0.827, abs=5e-4)
    assert np.pi * (2 / (1 + cos) - cos) == pytest.approx(1.95, abs=6e-3)


@pytest.mark.parametrize("gravity", [9.81, 20])
def test_lesson_6_s_histogram_is_cut_off_at_its_red_line(gravity):
    run = vn.record(vn.Rain(dirt=0, drop_size=0.001, gravity=gravity), 5, positions=True, every=60)
    (line,) = vn.plot(run, histogram="radius").lines
    critical, at_rest = np.sqrt(3.82e-5 / gravity), ~run.velocities[-1].any(axis=1)
    assert line.get_xdata()[0] == pytest.approx(1000 * critical, rel=1e-3)  # mm
    # One drop may have merged in the last frame, and not yet have begun to slide.
    assert 0.9 * critical < np.sort(run.radii[-1][at_rest])[-2] < critical


def test_lesson_9_shows_nothing_of_an_earlier_file(tmp_path):
    notebook = nbformat.reads(lessons.as_file(lessons.lesson(lessons.names()[9], True)), 4)
    (tmp_path / "mine.csv").write_text("t (s),a (m/s²)\n0,1\n0.1,2\n")
    ids, code = [cell.id for cell in notebook.cells], nbformat.v4.new_code_cell
    load = notebook.cells[ids.index("cell-7")].source
    later = [c for c in notebook.cells[ids.index("cell-7") + 1 : -1] if c.cell_type == "code"]
    stale = "data = first = result = 'of an earlier file'"
    notebook.cells = [
        notebook.cells[1],
        code(stale),
        code(load.replace("simulated_swing", "mine")),
        *later,
    ]
    shown = run(notebook, tmp_path)
    assert shown.count("✗") == 1 and "but the file has only: a." in shown
    assert shown.count("Waiting for a result") == 7 and "The fit gives" not in shown


def test_lesson_6_s_whole_loop_keeps_its_water_and_levels_off():
    run = vn.record(course.MyRain(rule=defined_in(6, "my_frame")), 15)
    assert run["fallen"] == pytest.approx(run["on_glass"] + run["drained"], rel=1e-12, abs=0)
    assert run["on_glass"][0] == 0 and run["on_glass"][-1] < run["fallen"][-1] / 2


def test_lesson_7_s_ball_rests_on_the_floor_and_each_bounce_keeps_its_share():
    bouncer = defined_in(7, "Bouncer")
    run = vn.record(bouncer(gravity=9.81), 60)
    assert run["height"].min() == 0 and run["height"][-60:].max() < 1e-6
    stairs = np.unique(run["energy"].round(9))[::-1][:5]
    assert stairs == pytest.approx(19.62 * 0.64 ** np.arange(5))
    assert vn.record(bouncer(keep=1), 30)["energy"] == pytest.approx(2 * 1.62)


def test_lesson_3_s_tension():
    run = vn.record(vn.Pendulum(angle=60, length=2, mass=3), 2)
    angle, speed = np.radians(run["angle"]), 2 * np.radians(run["angular_velocity"])
    tension = 3 * 9.81 * np.cos(angle) + 3 * speed**2 / 2
    assert run["tension"][1:] == pytest.approx(tension[1:], rel=5e-3)


def built_in_lesson_11(start, first_line):
    """The variables of the cell that starts so, once a student has changed its first line."""
    (source,) = (c for c in sources(read(lessons.names()[11]), "code") if c.startswith(start))
    names = {"np": np, "vn": vn}
    exec("\n".join([first_line, *source.splitlines()[1:-1]]), names)  # the last line is the view
    return names


@pytest.mark.parametrize(
    ("start", "first_line", "world", "stays"),
    [
        ("x = 1", "x = 4.6", "world", True),
        ("x = 1", "x = 4.7", "world", False),
        ("angle = 65", "angle = 51.4", "room", True),
        ("angle = 65", "angle = 51.2", "room", False),
    ],
)
def test_lesson_11_s_plank_tips_and_its_ladder_slips(start, first_line, world, stays):
    model = built_in_lesson_11(start, first_line)[world]
    before = model.positions.copy()
    model.step(180)
    moved = np.abs(model.positions - before).max()
    assert moved < 1e-3 if stays else moved > 0.1


def test_lesson_11_s_seesaw_and_yo_yo():
    assert vn.record(vn.Seesaw(), 2)["angle"][-1] > 10  # anticlockwise, so the left side is down
    assert abs(vn.record(vn.Seesaw(offset=0.5, right_distance=1.4), 5)["angle"]).max() < 0.01
    for axle, acceleration in ((0.1, 0.727), (0.5, 6.54)):
        speed = vn.record(vn.YoYo(axle=axle), 0.5)["speed"][-1]
        assert speed / 0.5 == pytest.approx(acceleration, abs=5e-4)


def test_lesson_11_hides_an_answer_for_each_prediction():
    prose = "".join(sources(read(lessons.names()[11]), "markdown"))
    assert re.findall("Predict:|<details>", prose) == ["Predict:", "<details>"] * 7


@pytest.mark.parametrize("name", lessons.names())
def test_each_prediction_has_a_hidden_answer(name):
    prose = "".join(sources(read(name), "markdown"))
    assert prose.count("<details>") >= prose.count("**Predict") > 0


@pytest.mark.parametrize("name", lessons.names())
def test_unanswered(name, tmp_path):
    shown = run(read(name), tmp_path)
    assert "✓" not in shown and "✗" not in shown and "returns nothing yet" in shown


@pytest.mark.parametrize(
    ("name", "claims"), [*zip(lessons.names(), CLAIMS, strict=True)], ids=lessons.names()
)
def test_solved(name, claims, tmp_path):
    notebook = nbformat.reads(lessons.as_file(lessons.lesson(name, True)).decode(), 4)
    shown, prose = run(notebook, tmp_path), "".join(sources(notebook, "markdown"))
    assert shown.count("✓") == "".join(sources(notebook, "code")).count(".check(") > 0
    assert "Waiting" not in shown and "No check mark" not in shown
    assert "rope" not in name or "won, with 3 of the stars" in shown
    for words, pattern in claims:
        assert words in prose and re.search(pattern, shown), (words, shown)
    for cell in notebook.cells:
        if cell.cell_type == "code":  # each figure shows exactly once
            draws = re.search(
                r"(vn\.plot|draw|plt\.(subplots|plot|bar|loglog)|diagram|load_swing)\(", cell.source
            )
            assert str(cell.outputs).count("<Figure size") == bool(draws)
