"""Try a student's function on several inputs, and reply with a tick or a hint."""

import copy
import dataclasses
import html
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ..core import checks
from .exercises import EXERCISES, Exercise


@dataclasses.dataclass(frozen=True)
class Verdict:
    """The reply to an answer. It is true if the answer is right."""

    mark: str  # ✓, ✗, or … for no answer yet
    words: str

    def __bool__(self) -> bool:
        return self.mark == "✓"

    def __repr__(self) -> str:
        return f"{self.mark} {self.words}"

    def _repr_html_(self) -> str:
        tone = {"✓": "#009e73", "✗": "#d55e00"}.get(self.mark, "#7b8594")
        style = f"border-left: 4px solid {tone}; padding: 4px 10px"
        return f'<div style="{style}">{html.escape(repr(self))}</div>'


def check(answer: Callable[..., Any]) -> Verdict:
    """Judge the function that an exercise asks for. Its name says which exercise that is."""
    if not callable(answer):
        raise TypeError(
            f"check takes the function itself, as in check(relax), not {checks.brief(answer)}"
        )
    name = checks.choice("the function's name", getattr(answer, "__name__", ""), EXERCISES)
    exercise, results = EXERCISES[name], []
    for case in exercise.cases:
        try:
            results.append(answer(*copy.deepcopy(case)))
        except Exception as error:
            call = _call(name, exercise, case)
            return Verdict("✗", f"{call} stopped with {type(error).__name__}: {error}")
    if all(result is None or result is ... for result in results):
        return Verdict("…", f"{name} returns nothing yet. Replace the ... with your answer.")
    right = _agreement(exercise.right, exercise, results)
    if all(right):
        return Verdict("✓", f"Right, on all {len(right)} inputs tried.")
    for mistake, hint in exercise.mistakes:
        if all(_agreement(mistake, exercise, results)):
            return Verdict("✗", hint)
    case, result = exercise.cases[right.index(False)], results[right.index(False)]
    gives = f"{_call(name, exercise, case)} gives {_show(result)}"
    return Verdict("✗", f"{gives}, and should give {_show(exercise.right(*case))}.")


def _agreement(function: Callable[..., Any], exercise: Exercise, results: list[Any]) -> list[bool]:
    return [_close(got, function(*case)) for got, case in zip(results, exercise.cases)]


def _close(got: Any, wanted: Any) -> bool:
    try:
        got, wanted = np.array(got, float), np.array(wanted, float)
    except (TypeError, ValueError):
        return False
    # Loose enough for 3.14 as π, and far tighter than any mistake in a formula.
    return got.shape == wanted.shape and np.allclose(got, wanted, rtol=2e-3, atol=1e-9)


def _call(name: str, exercise: Exercise, case: tuple[Any, ...]) -> str:
    given = zip(inspect.signature(exercise.right).parameters, case)
    return f"{name}({', '.join(f'{key}={_show(value)}' for key, value in given)})"


def _show(value: Any) -> str:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (tuple, list)) and len(value) < 10:
        return f"({', '.join(map(_show, value))})"
    return f"{value:.5g}" if isinstance(value, float) else checks.brief(value)
