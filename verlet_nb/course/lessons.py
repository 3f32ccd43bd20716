"""The lesson notebooks: where they are, their solved and translated forms, and copying them out."""

import json
import os
import re
from pathlib import Path
from typing import Any

from ..core import language
from ..lab import files
from . import translating

_PACKAGE = Path(__file__).parent.parent
# A wheel has them inside the package, and a checkout beside it.
SOURCE = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
Notebook = dict[str, Any]
PROJECTOR = "teacher/projector.ipynb"
LESSONS = [
    "00_start_here", "01_verlet_integration", "02_constraints", "03_pendulum_lab",
    "04_joint_chain", "05_cut_the_rope", "06_raindrops", "07_build_your_own",
    "08_forces_and_resonance", "09_measure_a_pendulum", "10_collisions_and_rolling",
    "11_statics_and_torque",
]  # fmt: skip


def names() -> list[str]:
    """Our lessons, but for any that a teacher has taken out of a fork."""
    return [name for stem in LESSONS if (SOURCE / (name := f"{stem}.ipynb")).exists()]


def added() -> dict[str, bytes]:
    """A teacher's own notebooks beside them. These are only ever copied."""
    paths = sorted(SOURCE.glob("[!.]*.ipynb"))
    return {path.name: path.read_bytes() for path in paths if path.stem not in LESSONS}


def title(path: Path) -> str:
    """A notebook's first heading, or else its name."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        text = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "markdown")
    except (ValueError, LookupError, TypeError):  # Jupyter says what is wrong when it is opened
        return path.stem
    heading = re.search(r"^# (.+)", text, flags=re.MULTILINE)
    return heading[1] if heading else path.stem


def solutions() -> dict[str, str]:
    """The worked answer to each exercise, by the id of its cell."""
    text = (SOURCE / "teacher" / "solutions.py").read_text(encoding="utf-8")
    _, *parts = re.split(r"^# %% (\S+)\n", text, flags=re.MULTILINE)
    return {name: source.strip() for name, source in zip(parts[::2], parts[1::2])}


def english(name: str, answers: dict[str, str] | None = None) -> Notebook:
    """A lesson as it is written; with `answers`, its exercises are filled in."""
    notebook = json.loads((SOURCE / name).read_bytes())
    for cell in notebook["cells"]:
        cell["source"] = (answers or {}).get(cell.get("id"), "".join(cell["source"]))
    return notebook


def reword(notebook: Notebook, translate: translating.Translate) -> None:
    for cell in notebook["cells"]:
        change = translating.code if cell["cell_type"] == "code" else translating.prose
        cell["source"] = change(cell["source"], translate)


def lesson(name: str, is_solved: bool = False) -> Notebook:
    """A lesson in the present language, which its first code cell then sets."""
    notebook, chosen = english(name, solutions() if is_solved else None), language.current()
    if chosen is not language.ENGLISH:
        reword(notebook, language.tr)
        notebook["cells"][0]["source"] += f"\n\n*{language.credit()}*" if language.credit() else ""
        _set_language(notebook, chosen.name)
    return notebook


def _set_language(notebook: Notebook, name: str) -> None:
    """Below the imports. A teacher may have put other cells before them."""
    imports = re.compile(r"^import verlet_nb as vn\n((import|from) .*\n)*\n?", re.MULTILINE)
    line = f"vn.set_language({json.dumps(name)})\n"
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code" and (found := imports.search(source := cell["source"])):
            cell["source"] = source[: found.end()] + line + source[found.end() :]
            return


def as_file(notebook: Notebook) -> bytes:
    cells = [cell | {"source": cell["source"].splitlines(True)} for cell in notebook["cells"]]
    return (json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False) + "\n").encode()


def own_language(folder: Path) -> dict[Path, bytes]:
    """A teacher's own .po file, which a lesson needs beside it."""
    chosen = language.current()
    return {folder / chosen.name: chosen.file.read_bytes()} if chosen.file and chosen.is_own else {}


def copy_out(folder: Path, with_solutions: bool) -> tuple[int, int]:
    """Copy what is not there yet. Returns how many were copied, and how many left alone."""
    wanted = {folder / name: content for name, content in added().items()}
    for place, is_solved in [(folder, False), (folder / "solutions", True)][: 1 + with_solutions]:
        wanted |= {place / name: as_file(lesson(name, is_solved)) for name in names()}
        wanted |= own_language(place)
    return write_new(wanted)


def write_new(wanted: dict[Path, bytes]) -> tuple[int, int]:
    """Write the files that are not there yet. Returns how many that is, and how many are not."""
    new = {path: content for path, content in wanted.items() if not os.path.lexists(path)}
    for path, content in new.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write(path, content)
    return len(new), len(wanted) - len(new)
