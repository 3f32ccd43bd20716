import inspect

import numpy as np
import pytest
from nbconvert.filters import markdown2html

import verlet_nb as vn
from verlet_nb import cli, course, simple
from verlet_nb.course import lessons
from verlet_nb.course.exercises import EXERCISES
from verlet_nb.course.planet import STUDENT, gravity_of

from ..models import link_lengths


def solution(name):
    names = {"np": np, "course": course, "follow": vn.simple.follow}
    exec(lessons.solutions()[name], names)
    return names[name]


def called(name, function):
    def answer(*arguments):
        return function(*arguments)

    answer.__name__ = name
    return answer


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_and_each_mistake_gets_its_own_hint(name):
    assert course.check(solution(name))
    ours, theirs = map(inspect.signature, (EXERCISES[name].right, solution(name)))
    assert list(ours.parameters) == list(theirs.parameters)  # a reply names them
    for mistake, hint in EXERCISES[name].mistakes:
        assert repr(course.check(called(name, mistake))) == f"✗ {hint}"
    for blank in (None, ...):
        assert course.check(called(name, lambda *_, blank=blank: blank)).mark == "…"


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("verlet_step", lambda x, old, a, dt: x + (x - old) + a * dt, "dt squared"),
        ("verlet_step", lambda x, old, a, dt: x + (x - old) - a * dt * dt, "Wrong sign"),
        ("merged_radius", lambda a, b: b + a, "Add the volumes"),
        ("merged_radius", lambda a, b: a ^ 3 + b ^ 3, "stopped with TypeError"),
        ("pair_count", lambda n: 7, "pair_count(n=2) gives 7, and should give 1."),
        ("relax", lambda p, q, n: p, "should give ((0.3, 0.4), (2.7, 3.6))"),
        ("pair_count", lambda n: "<b>", "gives the text '<b>'"),
    ],
)
def test_replies(name, answer, words):
    verdict = course.check(called(name, answer))
    assert not verdict and words in repr(verdict) and "<b>" not in verdict._repr_html_()


def written(source):
    names = {"np": np}
    exec(f"def {source}", names)
    return names[source.partition("(")[0]]


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("pair_count(n): n * (n - 1) / 2", "✗ The return is missing"),
        ("pair_count(n): pairs = n * (n - 1) / 2; return", "✗ The return is missing"),
        ("relax(p, q, length): p += q", "✗ The return is missing"),
        (
            "pair_count(n): print(n * (n - 1) / 2)",
            "✗ pair_count must return its answer. Use return",
        ),
        ("pair_count(n): return print(n * (n - 1) / 2)", "in place of print"),
        ("pair_count(n): print(n); return ...", "in place of print"),
        (
            "rebound(y, v, keep):\n if y < 0 and v < 0: return -keep * v",
            "y=1, v=-2, keep=0.8) retu",
        ),
        ("pair_count(n): return (n ^ 2 - n) / 2", "✗ In Python, ^ is not a power"),  # no error
        ("slowdown(g): return (9.81 / g) ^ 0.5", "✗ In Python, ^ is not a power"),
        ("strain(p, q, n): d = q - p; d ^= 2; return d", "✗ In Python, ^ is not a power"),
        ("pair_count(n): return n(n - 1) / 2", "✗ To multiply, Python needs a *"),
        ("slowdown(g): return (9,81 / g) ** 0.5", "✗ Write a decimal with a point"),
        ("rope_length(a, b): return a * c", "The inputs of your function are: a, b."),
        ("rope_length(a, b): return a * e", "Check the spelling"),
        ("slowdown(g): return sqrt(9.81 / g)", "above your function: from numpy import sqrt."),
        ("slowdown(g): return math.sqrt(9.81 / g)", "above your function: import math."),
        (
            "second_pass(x, root, length): return follow(root, x[1], length) + x\n"
            "def follow(leader, old, length): return ...",
            "✗ This uses your follow, which has no check mark yet.",
        ),
        ("pair_count(n): pass", "… pair_count returns nothing yet"),
        ("pair_count(n): 'print n^2'; ...", "… pair_count returns nothing yet"),
        ("pair_count(n): pairs = n; return ...", "… pair_count returns nothing yet"),
        ("pair_count(n): print(n); return (n**2 - n) / 2  # not n^2", "✓"),
    ],
)
def test_slips_of_python(source, words):
    assert words in repr(course.check(written(source)))


@pytest.mark.parametrize(
    ("source", "runs", "words"),
    [
        ("relax(p, q, n): return ...", False, "Waiting for relax."),
        ("relax(p, q, n): return p", False, "Waiting for relax."),
        ("relax(p, q, n): return 1 / 0", False, "Waiting for relax."),
        ("relax(p, q, n): return p, q", True, "No check mark yet for relax,"),
    ],
)
def test_a_cell_waits_for_an_answer_and_says_if_it_is_wrong(source, runs, words, capsys):
    assert course.ready(solution("share"), solution("relax")) and not capsys.readouterr().out
    assert course.ready(solution("share"), written(source)) == runs
    assert words in capsys.readouterr().out


def test_three_dots_in_a_loop_are_no_mistake():
    def second_pass(x, root, length):
        x[1] = ...

    assert "Replace the ..." in repr(course.check(second_pass))


def test_show_gives_the_source_as_code_whatever_is_in_it():
    def tricky():
        return "```<b>"

    shown = course.show(simple.frame, tricky)
    page = markdown2html(shown._repr_markdown_())
    assert repr(shown).startswith(inspect.getsource(simple.frame))
    assert 'class="k">def' in page and "&lt;b&gt;" in page and "<b>" not in page


DEMOS = {
    "verlet_step": course.Thrown,
    "relax": course.Beads,
    "period": course.Timed,
    "follow": course.Follower,
    "flight": course.Aimed,
    "merged_radius": course.Merging,
}


@pytest.mark.parametrize("name", DEMOS)
def test_a_demo_waits_for_an_answer_and_then_runs_on_it(name):
    for rule, waits in ((lambda *_: ..., True), (solution(name), False)):
        model = DEMOS[name](rule=rule)
        model.step(20)
        texts = [shape.texts for shape in model.picture().shapes if isinstance(shape, vn.Labels)]
        assert ("Waiting" in str(texts)) == waits


def test_the_demos_do_what_the_lessons_say():
    ball = vn.record(course.Thrown(rule=solution("verlet_step")), 30)["height"]
    assert ball.min() >= 0.15 and ball[-300:].max() < ball[:300].max()
    beads = [course.Beads(rule=solution("relax"), passes=passes) for passes in (1, 20)]
    few, many = (vn.record(rope, 2)["stretch"].max() for rope in beads)
    assert few > 5 * many
    snake = course.Follower(rule=solution("follow"))
    snake.step(30)
    assert link_lengths(snake.positions) == pytest.approx(0.15)
    for rule, honest in ((solution("merged_radius"), True), (lambda a, b: a + b, False)):
        books = vn.record(course.Merging(rule=rule), 3)
        assert (abs(books["created"][-1]) < 1e-9 * books["fallen"][-1]) == honest


def test_the_mystery_planet_can_be_measured_and_shows_no_g():
    assert course.MysteryPlanet(seed=1).check(4.42) and course.MysteryPlanet(seed=2).check(19.21)
    planet = course.MysteryPlanet(seed=7)
    assert not hasattr(planet, "reveal") and str(gravity_of(7)) not in str(vars(planet))
    g = 4 * np.pi**2 / vn.record(planet, 10).period("angle") ** 2
    assert planet.check(g) and "there and back" in repr(planet.check(4 * g))
    assert not planet.check(9.81) and planet.check(...).mark == "…"
    misses = [g * ratio for ratio in np.geomspace(0.1, 10, 200) if abs(ratio - 1) > 0.02]
    assert len({repr(planet.check(guess)) for guess in misses}) == 1  # so no guess leads to g


def test_each_name_has_its_own_planet(monkeypatch, capsys):
    assert course.MysteryPlanet(name=" ").check(4.42).mark == "…"
    assert len({gravity_of(f"student {number}") for number in range(30)}) > 27
    planet = course.MysteryPlanet(name="José  Pérez", angle=2)
    g = 4 * np.pi**2 / vn.record(planet, 10).period("angle") ** 2
    assert cli.main(["--planets", "jose_perez"]) == 0
    assert float(capsys.readouterr().out.split()[1]) == pytest.approx(g, rel=1e-3)
    for student, earns in {
        "jose": True,
        "JosePerez": True,
        "perez.jose": True,
        "jo": False,
    }.items():
        monkeypatch.setenv(STUDENT, student)
        assert bool(planet.check(g)) == earns
    assert not course.MysteryPlanet(seed=1).check(4.42)


@pytest.mark.parametrize(
    ("code", "reply"),
    [
        ("def pair_count(n): raise SystemExit(1)", "✗ pair_count(n=2) stopped with SystemExit"),
        ("def pair_count(n): return str(n * (n - 1) / 2)", "✗ pair_count gives the text '1.0'"),
        ("def pairs_count(n): return 1\nanswer = pairs_count", "Did you mean pair_count?"),
        ("pair_count = lambda n: n * (n - 1) / 2", "✓"),
        ("def mine(n): return n * (n - 1) / 2\npair_count = mine", "✓"),
    ],
)
def test_an_odd_answer_gets_a_reply(code, reply):
    exec(code, names := {})
    assert reply in repr(course.check(names.get("answer") or names["pair_count"]))


def kinetic(mass, speed):
    return mass * speed**2 / 2


def test_a_teacher_s_own_exercise():
    hints = {"<b>The half</b> is missing.": lambda m, v: m * v**2}
    own = course.Exercise(kinetic, [(2, 3), (0.5, 10)], hints)
    assert own.check(lambda m, v: 0.5 * m * v * v)
    hinted = own.check(lambda m, v: v * v * m)
    assert repr(hinted) == "✗ <b>The half</b> is missing." and "<b>" not in hinted._repr_html_()
    assert "(mass=2, speed=3) gives 6, and should give 9." in repr(own.check(lambda m, v: m * v))
    assert own.check(lambda m, v: ...).mark == "…" and not own.check(lambda m: m)
    with pytest.raises(TypeError, match="the function itself"):
        own.check(9)


def test_an_own_exercise_at_any_scale_and_tolerance():
    photon = course.Exercise(lambda f: 6.626e-34 * f, [0, 1e3, 5e14])
    assert photon.check(lambda f: 6.63e-34 * f)
    assert not photon.check(lambda f: 0) and not photon.check(lambda f: 6.626e-34 * f * (f > 1e4))
    assert course.Exercise(np.sin, [np.pi, 1]).check(lambda x: round(np.sin(x), 6))
    assert not course.Exercise(np.sin, [1], tolerance=1e-6).check(lambda x: 0.8415)
    assert course.Exercise(np.sin, [1], tolerance=0.1).check(lambda x: 0.8)


def test_no_function_can_change_an_own_exercise_s_cases():
    def doubled(x):
        x *= 2
        return x

    own = course.Exercise(doubled, [np.ones(2)])
    assert all(own.check(answer) for answer in (doubled, lambda x: 2 * x, doubled))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((9, [1]), "right must be a function, not 9"),
        ((kinetic, []), "cases must be a list"),
        ((kinetic, [1, 2]), r"right must give numbers, but for \(1,\).*speed"),
        ((lambda x: None, [1]), "right must give finite numbers"),
        ((lambda x: "yes", [1]), "right must give numbers"),
        ((kinetic, [(1, 2)], [kinetic]), "hints must be"),
        ((kinetic, [(1, 2)], {"Oh": 3}), "hint 'Oh' must be a function"),
        ((kinetic, [(1, 2)], {"Square": lambda m, v: m * v}), "'Square' is right in every case"),
    ],
)
def test_a_faulty_exercise_is_refused_at_once(arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        course.Exercise(*arguments)
