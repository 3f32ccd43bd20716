"""Steps for nbgrader's autograde, so that correct work never gets a 0 in silence."""

import os
import re
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade

from .planet import STUDENT


class NameCheck(NotebookExporter):
    """Leave unmarked a student whose notebook has another name, as after a second download.

    nbgrader would give a traceback, and 0. Its exporter is the one part that it lets us replace
    after it has found the notebooks and before it begins to mark them.
    """

    def __init__(self, parent: Any, **options: Any) -> None:
        super().__init__(parent=parent, **options)
        course = parent.coursedir
        for folder, paths in sorted(parent.assignments.items()):
            source = course.format_path(course.source_directory, ".", Path(folder).name)
            wanted = sorted(path.name for path in Path(source).glob("*.ipynb"))
            if wanted and not any(Path(path).name in wanted for path in paths):
                found = " or ".join(f'"{path}"' for path in sorted(paths))
                words = 'Not marked: rename %s to "%s", and run autograde again.'
                parent.log.error(words, found, '" or "'.join(wanted))
                del parent.assignments[folder]


class AddTests(NbGraderPreprocessor):
    """Give a notebook the test cells that it lacks. A lesson from the site has none."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        about = resources["nbgrader"]
        os.environ[STUDENT] = about["student"]  # which the kernel inherits
        present = {cell.metadata.nbgrader.get("grade_id") for cell in nb.cells if is_grade(cell)}
        with Gradebook(about["db_url"]) as book:
            notebook = book.find_notebook(about["notebook"], about["assignment"])
            points = {cell.name: cell.max_score for cell in notebook.grade_cells}
            by_hand = {cell.name for cell in notebook.solution_cells}
            for source in notebook.source_cells:
                if source.name in points.keys() - present - by_hand:
                    test = _test(source.name, source.source, points[source.name], nb.nbformat_minor)
                    nb.cells.insert(_place(nb.cells, source.name.removesuffix("-test")), test)
        return nb, resources


def _test(name: str, source: str, points: float, version: int) -> Any:
    role = {"grade": True, "locked": True, "solution": False, "task": False, "schema_version": 3}
    cell = new_code_cell(source, metadata={"nbgrader": role | {"grade_id": name, "points": points}})
    if version < 5:  # cells had no id then
        del cell["id"]
    return cell


def _place(cells: list[Any], exercise: str) -> int:
    """After the last cell that answers or checks the exercise: a later one may reuse its name."""
    name = re.escape(exercise)
    answer = re.compile(rf"^def {name}\(|check\({name}\)|\b{name}\.check\(", re.MULTILINE)
    found = [i for i, c in enumerate(cells) if c.cell_type == "code" and answer.search(c.source)]
    return found[-1] + 1 if found else len(cells)


class TellWhy(NbGraderPreprocessor):
    """Tell the teacher the reason for each point that is lost."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        told = resources.setdefault("told", set())  # nbgrader reads its settings twice
        for output in cell.get("outputs", ()) if is_grade(cell) else ():
            if output.output_type == "error" and index not in told:
                told.add(index)
                student, test = resources["nbgrader"]["student"], cell.metadata.nbgrader.grade_id
                self.log.warning(
                    "%s gets 0 for %s: %s", student, test, output.evalue or output.ename
                )
        return cell, resources
