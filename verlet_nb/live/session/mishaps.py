"""When a model fails: say where, and take up a function that has been mended since."""

import inspect
import traceback
from pathlib import Path

from ...core.model import Model

PACKAGE = str(Path(__file__).parents[2])


def explain(error: BaseException) -> str:
    """An error in a few lines, with the last line of the user's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame
        for frame in frames
        if not frame.filename.startswith(PACKAGE)
        and "-packages" not in frame.filename
        and not frame.filename.endswith("contextlib.py")
    ]
    where = f"\nin {theirs[-1].name}, line {theirs[-1].lineno}: {theirs[-1].line}" if theirs else ""
    return f"{type(error).__name__}: {str(error)[:1000]}{where}"


def take_up_mended_functions(model: Model) -> None:
    """Running a function's cell again makes a new function, and a parameter holds the old one."""
    for name, old in model.settings().items():
        if inspect.isfunction(old) and old.__qualname__ == old.__name__:
            new = old.__globals__.get(old.__name__)
            if inspect.isfunction(new) and new.__name__ == old.__name__:
                model.set(**{name: new})
