"""The real nbgrader, from release to the export of grades."""

import csv
import json
import os
import subprocess
import sys
import sysconfig

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from verlet_nb import cli
from verlet_nb.course import Exercise, homework, lessons
from verlet_nb.course.planet import gravity_of

pytest.importorskip("nbgrader")
LESSON = "07_build_your_own"
STUB = "# Your answer goes here."


def nbgrader(folder, *arguments, home):
    command = [sys.executable, "-m", "nbgrader", *arguments, f"--Exchange.root={home / 'exchange'}"]
    private = {f"JUPYTER_{name}_DIR": str(home / name) for name in ("DATA", "CONFIG")}
    private["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]  # for alembic
    result = subprocess.run(command, cwd=folder, env=os.environ | private, capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return result.stderr.decode()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    home = tmp_path_factory.mktemp("school")
    (home / "exchange").mkdir()
    assert cli.main([str(home / "course"), "--nbgrader"]) == 0
    nbgrader(home / "course", "generate_assignment", "*", home=home)
    return home / "course"


@pytest.mark.parametrize("name", lessons.names())
def test_students_get_the_lesson_and_a_test_for_each_check(course, name):
    released = nbformat.read(course / "release" / name.removesuffix(".ipynb") / name, 4).cells
    tests = [cell for cell in released if cell.metadata.get("nbgrader", {}).get("grade")]
    rest = [cell.source for cell in released if cell not in tests]
    rest = ["\n".join(line for line in each.split("\n") if STUB not in line) for each in rest]
    assert rest == [cell.source for cell in nbformat.read(lessons.SOURCE / name, 4).cells]
    assert len(tests) == "".join(rest).count(".check(") - "".join(rest).count("`course.check(")
    assert all(cell.metadata.nbgrader.points == 1 and not cell.metadata.editable for cell in tests)


@pytest.mark.parametrize("name", lessons.names())
def test_the_solutions_pass_the_tests(name):
    cells = {c["id"]: "".join(c["source"]) for c in json.loads(homework.assignment(name))["cells"]}
    names = {}
    for key in filter(homework.EXERCISES.__contains__, cells):
        exec(f"import numpy as np\nfrom verlet_nb import course\n{cells[key]}", names)
        exec(cells[f"{key}-test"], names)
        assert names["verdict"].mark == "✓"


RIGHT = {
    "rebound": "return -keep * v if y < 0 and v < 0 else v",
    "air_drag": "return -c * abs(v) * v",
}
STUDENTS = {
    "right": (RIGHT, 2),
    "wrong": ({"rebound": "return v / 0", "air_drag": "return -c * v * v"}, 0),
    "blank": ({}, 0),
    "endless": (RIGHT | {"air_drag": "import time\n    while True: time.sleep(1)"}, 1),
}


def hand_in(course, student, lesson, notebook, up_to=None):
    if up_to:
        del notebook.cells[[cell.id for cell in notebook.cells].index(up_to) :]
    (course / "submitted" / student / lesson).mkdir(parents=True)
    nbformat.write(notebook, course / "submitted" / student / lesson / f"{lesson}.ipynb")


def test_a_copied_planet_earns_nothing(course):
    lesson = "03_pendulum_lab"
    answer = f'planet = course.MysteryPlanet(name="One")\nmy_g = {gravity_of("one")}'
    notebook = new_notebook(cells=[new_code_cell(f"from verlet_nb import course\n{answer}")])
    for student in ("one", "two"):
        hand_in(course, student, lesson, notebook)
    said = nbgrader(course, "autograde", lesson, home=course.parent)
    assert "two gets 0 for planet-test: ✗ This is the planet of 'One'" in said
    assert "one gets 0 for planet-test" not in said and "one gets 0 for period-test" in said


def test_a_file_with_another_name_is_named_and_the_others_are_marked(course):
    lesson, empty = "00_start_here", new_notebook(cells=[new_code_cell("")])
    for student in ("twice", "once"):
        hand_in(course, student, lesson, empty)
    path = course / "submitted" / "twice" / lesson / f"{lesson}.ipynb"
    path.rename(path.with_stem(f"{lesson} (1)"))
    said = nbgrader(course, "autograde", lesson, home=course.parent)
    assert f'{lesson} (1).ipynb" to "{lesson}.ipynb"' in said and "Traceback" not in said
    assert "once gets 0" in said and not (course / "autograded" / "twice").exists()


def test_a_teacher_s_hint_is_printed_for_the_feedback(monkeypatch, capsys):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert not Exercise(lambda x: x / 2, [3], {"Halve it.": lambda x: x}).check(lambda x: x)
    assert capsys.readouterr().out == "✗ Halve it.\n"


def test_from_release_to_grades(course):
    home = course.parent
    nbgrader(course, "release_assignment", LESSON, home=home)
    desk, where = home / "desk", ["--course", "verlet"]
    desk.mkdir()
    nbgrader(desk, "fetch_assignment", LESSON, *where, home=home)
    path = desk / LESSON / f"{LESSON}.ipynb"
    fetched = path.read_text(encoding="utf-8")
    for student, (answers, _) in STUDENTS.items():
        notebook = nbformat.reads(fetched, 4)
        if student != "right":  # the plots that follow the exercises need to run only once
            del notebook.cells[[cell.id for cell in notebook.cells].index("cell-14") :]
        for cell in notebook.cells:
            cell.source = cell.source.replace(STUB, answers.get(cell.id, STUB))
            if cell.id == "air_drag-test" and student == "wrong":
                cell.source = "pass"  # which must not earn the point
        if student == "blank":  # as downloaded from the site
            notebook.metadata.kernelspec = {"name": "python", "display_name": "Python (Pyodide)"}
        # One goes through the exchange. The others are put in place, as if they had come by mail.
        handed_in = path.parent if student == "right" else course / "submitted" / student / LESSON
        handed_in.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, handed_in / path.name)
    hand_in(
        course,
        "site",
        LESSON,
        nbformat.reads(lessons.as_file(lessons.lesson(path.name, True)), 4),
        "cell-14",
    )
    nbgrader(desk, "submit", LESSON, *where, "--student", "right", home=home)
    nbgrader(course, "collect", LESSON, home=home)
    nbgrader(course, "autograde", LESSON, "--student=endless", "--Execute.timeout=8", home=home)
    said = nbgrader(course, "autograde", LESSON, home=home)  # the others
    assert said.count("blank gets 0 for rebound-test: … rebound returns nothing yet") == 1
    nbgrader(course, "export", "--assignment", f"['{LESSON}']", home=home)
    with (course / "grades.csv").open(encoding="utf-8") as file:
        grades = {
            row["student_id"]: (row["score"], row["max_score"]) for row in csv.DictReader(file)
        }
    assert grades["site"] == ("2.0", "2.0")
    assert all(grades[name] == (f"{points}.0", "2.0") for name, (_, points) in STUDENTS.items())
    marked = (course / "autograded" / "wrong" / LESSON / path.name).read_text(encoding="utf-8")
    assert "has no sign, so a falling ball" in marked


def test_a_teacher_s_changes_are_kept(tmp_path, capsys):
    (tmp_path / "nbgrader_config.py").write_text("# mine")
    assert cli.main([str(tmp_path), "--nbgrader"]) == 0
    assert (tmp_path / "nbgrader_config.py").read_text() == "# mine"
    said = capsys.readouterr().out
    assert f"{len(lessons.names())} files written, 1 left" in said and "marking.AddTests" in said


@pytest.mark.long
def test_a_translated_course_gives_the_same_marks(tmp_path, speak):
    (tmp_path / "exchange").mkdir()
    course, name = tmp_path / "course", lessons.names()[0]
    assert cli.main([str(course), "--nbgrader", "--language", "zh"]) == 0
    solved = nbformat.reads(lessons.as_file(lessons.lesson(name, True)), 4)
    speak("en")
    nbgrader(course, "generate_assignment", name[:-6], home=tmp_path)
    released = (course / "release" / name[:-6] / name).read_text("utf-8")
    assert "Your answer goes here" not in released and "set_language" in released
    hand_in(course, "student", name[:-6], solved)
    nbgrader(course, "autograde", name[:-6], home=tmp_path)
    nbgrader(course, "export", home=tmp_path)
    (row,) = csv.DictReader((course / "grades.csv").read_text().splitlines())
    assert row["score"] == row["max_score"] == "2.0"
