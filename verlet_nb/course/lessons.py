"""The lesson notebooks: where they are, their solved forms, and copying them out."""

import json
import os
import re
from pathlib import Path

from ..lab import files

_PACKAGE = Path(__file__).parent.parent
# A wheel has them inside the package, and a checkout beside it.
SOURCE = (_PACKAGE if (_PACKAGE / "notebooks").is_dir() else _PACKAGE.parent) / "notebooks"
PROJECTOR = "teacher/projector.ipynb"


def names() -> list[str]:
    return sorted(path.name for path in SOURCE.glob("*.ipynb"))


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


def solved(name: str) -> bytes:
    """A lesson with its exercises filled in."""
    notebook, answers = json.loads((SOURCE / name).read_bytes()), solutions()
    for cell in notebook["cells"]:
        if cell["id"] in answers:
            cell["source"] = answers[cell["id"]].splitlines(keepends=True)
    return json.dumps(notebook, indent=1).encode()


def copy_out(folder: Path, with_solutions: bool) -> tuple[int, int]:
    """Copy what is not there yet. Returns how many were copied, and how many left alone."""
    wanted = {folder / name: (SOURCE / name).read_bytes() for name in names()}
    if with_solutions:
        wanted |= {folder / "solutions" / name: solved(name) for name in names()}
    return write_new(wanted)


def write_new(wanted: dict[Path, bytes]) -> tuple[int, int]:
    """Write the files that are not there yet. Returns how many that is, and how many are not."""
    new = {path: content for path, content in wanted.items() if not os.path.lexists(path)}
    for path, content in new.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write(path, content)
    return len(new), len(wanted) - len(new)
