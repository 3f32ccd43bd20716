"""The lessons as an nbgrader course: one assignment for each, in which each check earns a point."""

import json
from pathlib import Path
from typing import Any

from ..core.language import tr
from . import lessons
from .exercises import EXERCISES

Cell = dict[str, Any]
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
CHECKS = {name: f"course.check({name})" for name in EXERCISES} | {"planet": "planet.check(my_g)"}
SETTINGS = """c = get_config()

c.CourseDirectory.course_id = "verlet"
c.ClearSolutions.code_stub = {{"python": {stub}}}  # raises nothing in Run All
c.Execute.timeout = 60  # seconds for a cell, after which it is stopped
c.Autograde.exporter_class = "verlet_nb.course.marking.NameCheck"  # says which file to rename

# So that a lesson from the site earns its marks too, and each 0 is explained
c.Autograde.sanitize_preprocessors.prepend(["verlet_nb.course.marking.AddTests"])
c.Autograde.autograde_preprocessors.append("verlet_nb.course.marking.TellWhy")
"""


def course_files(folder: Path) -> dict[Path, bytes]:
    stub = json.dumps("# " + tr("Your answer goes here."))
    found = {folder / "nbgrader_config.py": SETTINGS.format(stub=stub).encode()}
    for name, content in ({n: assignment(n) for n in lessons.names()} | lessons.added()).items():
        place = folder / "source" / Path(name).stem
        found |= {place / name: content} | lessons.own_language(place)
    return found


def assignment(name: str) -> bytes:
    """An exercise with no single answer has a solution for the teacher, but no points."""
    notebook, cells, exercises = lessons.lesson(name), [], lessons.solutions()
    for cell, solved in zip(notebook["cells"], lessons.lesson(name, True)["cells"]):
        key = cell.get("id")
        if key in exercises:
            cell = _cell(key, _with_solution(key, cell["source"], solved["source"]))
        cells.append(cell)
        if key in CHECKS:
            note = tr("One point. This is an error until the answer is right.").replace("\n", " ")
            test = f"# {note}\nverdict = {CHECKS[key]}\nassert verdict, verdict"
            cells.append(_cell(f"{key}-test", test, points=1))
    return lessons.as_file(notebook | {"cells": cells})


def _with_solution(key: str, blank: str, answer: str) -> str:
    """Once nbgrader has taken the solution out, the cell is again the one of the lesson."""
    if key not in EXERCISES:
        return f"{blank}\n{BEGIN}\n{answer}\n{END}"
    (head, _, rest), body = blank.partition("\n"), answer.partition("\n")[2].rpartition("\n\n\n")[0]
    return f"{head}\n    {BEGIN}\n{body}\n    {END}\n{rest}"


def _cell(key: str, source: str, points: int = 0) -> Cell:
    """A cell for an answer; or, with points, a test that students cannot change."""
    test = bool(points)
    role = {"grade": test, "locked": test, "solution": not test, "task": False}
    marks = {"grade_id": key, "schema_version": 3} | role | ({"points": points} if test else {})
    return {
        "cell_type": "code", "id": key, "metadata": {"nbgrader": marks},
        "execution_count": None, "outputs": [], "source": source,
    }  # fmt: skip
