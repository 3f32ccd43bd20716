"""Run every lesson, unanswered and solved, and hold its prose to what its cells show."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from verlet_nb.course import lessons
from verlet_nb.course.exercises import EXERCISES

# For each lesson: (words of the prose, what a cell must print for them to be true)
CLAIMS = [
    [("2.46 times as long", "2.46 times as long")],
    [
        ("5.396 m", "x = -5.396 m"),
        ("359 times", r"Euler +energy from 1.0000 to 358\.9"),
        ("by about 10%", "from 0.9091 to 1.1111"),
        ("by 1%", "from 0.9900 to 1.0000"),
        ("slowly losing", "RK4 +energy from 0.9999"),
        (
            "by 2 for both Euler methods, by 4 for Verlet and by 16",
            r"by 2\n.*by 2\n.*by 4\n.*by 16",
        ),
    ],
    [
        ("13.5% too long", r"classic +4 +0\.135.*\n.*\n.*\n +classic +32 +0\.135"),
        ("divides the error by four", r"0\.00102.*\n.*0\.000255"),
        ("a few parts in a million", r"16 +3\.9\d*e-06"),
    ],
    [
        ("adds only 0.6%", r"standard +2\.0099 s(.|\n)*angle +2\.0215"),
        ("by 1.414", r"length +2\.8424(.|\n)*gravity +1\.4212"),
        ("no difference at all", r"mass +2\.0099"),
        ("4.028 s²/m", r"slope 4\.028"),
        ("18% longer from 90°", r"90 +2\.367"),
        ("more than twice as long", r"170 +4\.89"),
        ("still 2.01 s", "period 2.01 s, decay rate 0.15"),
    ],
    [
        ("about a metre", r"chain coasts 0\.00 m\nthe rope coasts 0\.9\d m"),
        ("0.6 m out", r"root off by 0\.60.*\n.*tip off by 0\.60.*\n.*0\.000 m, tip off by 0\.000"),
    ],
    [
        ("1.02 m and reaches 3.2 m/s", "1.02 m and reaches 3.2 m/s"),
        ("really a parabola", "0.000 mm from the parabola"),
        ("at 27°", "cut at 27°"),
    ],
    [
        ("all three drop 0.441 m", r"\[0.441 0.441 0.441\]"),
        ("smallest does not move", r"\[0\. +0\.05 +0\.18"),
        ("2.0 mm", "Earth 2.0 mm"),
        ("4.9 mm", "Moon 4.9 mm"),
        ("1.26 mm", "1.26 mm, with 100%"),
        ("41% more water", "1.41 mm, with 141%"),
        ("only about ten times", r"tests: \[ +3\d{3} +\d+ +3\d{4} "),
    ],
    [("49.5 m/s", r"0\.004 +49\.5"), ("about 327 m", r"falls 327\.25.*\n.*falls 326\.95")],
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
    assert not [out for out in outputs if out.get("name") == "stderr"]
    return "".join(text + "\n" * ("data" in out) for text, out in zip(texts, outputs))


@pytest.mark.parametrize("name", lessons.names())
def test_form(name):
    notebook = read(name)
    nbformat.validate(notebook)
    code, prose = sources(notebook, "code"), "\n".join(sources(notebook, "markdown"))
    words = re.findall(r"[A-Za-z][\w'-]*", re.sub(r"\$\$.*?\$\$|\$.*?\$", "", prose))
    assert 900 <= len(words) <= 1500
    assert all(
        part in prose for part in ("**Goals:**", "**Assumes:**", "**Time:**", "Predict", "$$")
    )
    assert "vn.View(" in "".join(code[:2]) and "course.diagram(" in "".join(code)
    assert max(len(source.splitlines()) for source in code) < 15
    assert sum(cell.id in lessons.solutions() for cell in notebook.cells) >= 3
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)


def test_every_exercise_has_one_cell_and_one_solution():
    ids = [cell.id for name in lessons.names() for cell in read(name).cells]
    assert sorted(i for i in ids if not i.startswith("cell-")) == sorted(lessons.solutions())
    assert EXERCISES.keys() <= lessons.solutions().keys()


@pytest.mark.parametrize(
    ("name", "claims"), [*zip(lessons.names(), CLAIMS, strict=True)], ids=lessons.names()
)
def test_unanswered(name, claims, tmp_path):
    notebook = read(name)
    shown, prose = run(notebook, tmp_path), "".join(sources(notebook, "markdown"))
    assert "✓" not in shown and "✗" not in shown and "returns nothing yet" in shown
    for words, pattern in claims:
        assert words in prose and re.search(pattern, shown), (words, shown)
    for cell in notebook.cells:
        if cell.cell_type == "code":  # each figure shows exactly once
            draws = re.search(r"vn\.(plot|draw)|plt\.subplots|diagram\(", cell.source)
            assert str(cell.outputs).count("<Figure size") == bool(draws)


@pytest.mark.parametrize("name", lessons.names())
def test_solved(name, tmp_path):
    notebook = nbformat.reads(lessons.solved(name).decode(), 4)
    shown = run(notebook, tmp_path)
    assert shown.count("✓") == "".join(sources(notebook, "code")).count(".check(") > 0
    assert "rope" not in name or "won, with 3 of the stars" in shown
