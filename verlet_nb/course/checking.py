"""Try a student's function on several inputs, and reply with a tick or a hint."""

import copy
import dataclasses
import difflib
import dis
import html
import inspect
import itertools
import math
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..core import checks
from ..core.checks import Array, brief
from ..core.language import mark, tr
from .exercises import EXERCISES, Key

CARET = mark("In Python, ^ is not a power. Use ** for that, as in x**2 or x**0.5.")
TIMES = mark("To multiply, Python needs a *, as in 2 * (a + b).")
COMMA = mark("Write a decimal with a point: 9.81, not 9,81.")
NAMES = mark("Check the spelling. The inputs of your function are: {names}.")
IMPORT = mark("Python does not know {name} yet. Put this line above your function: {line}.")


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
    return _judge(answer, "check")[0]


def ready(*answers: Callable[..., Any]) -> bool:
    """Can a cell run on these exercises' functions? If not, or if one is wrong, this says so."""
    judged = [(answer, *_judge(answer, "ready")) for answer in answers]
    waiting = ", ".join(_name(answer) for answer, _, usable in judged if not usable)
    wrong = ", ".join(_name(answer) for answer, verdict, _ in judged if not verdict)
    if waiting:
        print(
            "…",
            tr(
                "Waiting for {names}. Do the exercise, and then run this cell again.", names=waiting
            ),
        )
    elif wrong:
        print(tr("No check mark yet for {names}, so what follows shows the mistake.", names=wrong))
    return not waiting


def _judge(answer: Callable[..., Any], asker: str) -> tuple[Verdict, bool]:
    if not callable(answer):
        raise TypeError(
            f"{asker} takes the function itself, as in {asker}(relax), not {checks.brief(answer)}"
        )
    # A lambda, or a function with a second name, is known by the variable that holds it.
    variables = vars(sys.modules["__main__"]) | getattr(answer, "__globals__", {})
    names = [_name(answer), *(name for name in EXERCISES if variables.get(name) is answer)]
    if name := next(filter(EXERCISES.__contains__, names), None):
        verdict, is_usable = judge(answer, EXERCISES[name])
        if not verdict and (first := _unfinished(answer)):
            words = mark("This uses your {name}, which has no check mark yet. Finish that first.")
            return Verdict(verdict.mark, tr(words, name=first)), is_usable
        return verdict, is_usable
    near = difflib.get_close_matches(names[0], EXERCISES, 1)
    advice = (
        tr("Did you mean {name}?", name=near[0])
        if near
        else tr("Keep the name that the lesson gives it.")
    )
    return Verdict(
        "✗", tr("No exercise is called {name}. {advice}", name=names[0], advice=advice)
    ), False


def _unfinished(answer: Callable[..., Any]) -> str:
    """The name of another exercise that this answer calls, and that is not yet right; or none."""
    called = (step.argval for step in _steps(answer) if step.opname == "LOAD_GLOBAL")
    for name in filter(EXERCISES.__contains__, called):
        other = answer.__globals__.get(name)
        if (
            inspect.isfunction(other)
            and other is not answer
            and not judge(other, EXERCISES[name])[0]
        ):
            return name
    return ""


def _hint_for(answer: Callable[..., Any], error: BaseException) -> str:
    """For the slips of Python whose errors do not say what is wrong."""
    if isinstance(error, NameError) and inspect.isfunction(answer):
        if line := _import_for(error.name or ""):
            return tr(IMPORT, name=error.name, line=line)
        return tr(NAMES, names=", ".join(inspect.signature(answer).parameters))
    slips = {CARET: _has_caret(answer), TIMES: "not callable" in str(error)}
    slips[COMMA] = "unsupported operand" in str(error) and "'tuple'" in str(error)
    return next((tr(hint) for hint, fits in slips.items() if fits), "")


def _import_for(name: str) -> str:
    """The line that defines a usual name of mathematics, or none."""
    if len(name) > 1 and hasattr(math, name) and hasattr(np, name):  # NumPy's takes arrays too
        return f"from numpy import {name}"
    return {"math": "import math", "np": "import numpy as np"}.get(name, "")


def judge(answer: Callable[..., Any], exercise: Key) -> tuple[Verdict, bool]:
    """The verdict, and whether the answer gives numbers of the right shape, even wrong ones."""
    name, results = _name(answer), []
    for case in exercise.cases:
        try:
            results.append(answer(*copy.deepcopy(case)))
        except (Exception, SystemExit) as error:
            if any(step.argval is ... for step in _steps(answer)):  # in the middle of a loop, say
                return _no_result(answer, exercise, [...] * len(exercise.cases)), False
            cause = f"{type(error).__name__}: {error}"
            words = tr("{call} stopped with {error}", call=_call(name, exercise, case), error=cause)
            return Verdict("✗", f"{_hint_for(answer, error)} {words}".lstrip()), False
    if any(result is None or result is ... for result in results):
        return _no_result(answer, exercise, results), False
    for text in filter(_has_text, results):
        words = mark("{name} gives the text {text}. It must give numbers.")
        return Verdict("✗", tr(words, name=name, text=_show(text))), False
    wanted = _on_all(exercise.right, exercise)
    shapes = (_shape(got) == _shape(right) for got, right in zip(results, wanted))
    return _compare(answer, exercise, results), all(shapes)


def _no_result(answer: Callable[..., Any], exercise: Key, results: list[Any]) -> Verdict:
    """Why an answer gave None, or still gives the three dots, for some of the inputs."""
    name = _name(answer)
    empty = [case for case, got in zip(exercise.cases, results) if got is None or got is ...]
    if len(empty) < len(results):
        call = _call(name, exercise, empty[0])
        return Verdict(
            "✗", tr("{call} returns nothing. Each branch of an if needs a return.", call=call)
        )
    if any(step.argval == "print" and "LOAD_GLOBAL" in step.opname for step in _steps(answer)):
        return Verdict(
            "✗", tr("{name} must return its answer. Use return in place of print.", name=name)
        )
    if results[0] is None and _lacks_return(answer):
        return Verdict(
            "✗", tr("The return is missing: {name} must end with return and its answer.", name=name)
        )
    return Verdict(
        "…", tr("{name} returns nothing yet. Replace the ... with your answer.", name=name)
    )


def _compare(answer: Callable[..., Any], exercise: Key, results: list[Any]) -> Verdict:
    right = agreement(exercise.right, exercise, results)
    if all(right):
        return Verdict("✓", tr("Right, on all {count} inputs tried.", count=len(right)))
    if _has_caret(answer):  # between whole numbers it gives no error, only a wrong number
        return Verdict("✗", tr(CARET))
    for mistake, hint in exercise.mistakes:
        if all(agreement(mistake, exercise, results)):
            return Verdict("✗", tr(hint))
    miss = right.index(False)
    call = _call(_name(answer), exercise, exercise.cases[miss])
    got, wanted = _show(results[miss]), _show(_on_all(exercise.right, exercise)[miss])
    words = mark("{call} gives {value}, and should give {right}.")
    return Verdict("✗", tr(words, call=call, value=got, right=wanted))


def _steps(answer: Callable[..., Any]) -> list[dis.Instruction]:
    """Its bytecode, in which a comment or a docstring cannot be taken for code."""
    return list(dis.get_instructions(answer)) if inspect.isfunction(answer) else []


def _has_caret(answer: Callable[..., Any]) -> bool:
    return any("XOR" in step.opname or step.argrepr in ("^", "^=") for step in _steps(answer))


def _lacks_return(answer: Callable[..., Any]) -> bool:
    """Does it work with its arguments, and yet return nothing that it has worked out?"""
    names = [step.opname for step in _steps(answer)]
    returned = (last for last, name in itertools.pairwise(names) if name == "RETURN_VALUE")
    return any("LOAD_FAST" in name for name in names) and all("CONST" in last for last in returned)


def agreement(function: Callable[..., Any], exercise: Key, results: list[Any]) -> list[bool]:
    """For each case: is the result what `function` gives?"""
    wanted = _on_all(function, exercise)
    size = max(np.abs(np.array(each, float)).max(initial=0) for each in wanted)
    noise = 1e-13 * (size or 1)  # round-off, where a result should be zero
    return [_close(got, each, exercise.tolerance, noise) for got, each in zip(results, wanted)]


def _on_all(function: Callable[..., Any], exercise: Key) -> list[Any]:
    return [function(*copy.deepcopy(case)) for case in exercise.cases]


def _name(answer: Callable[..., Any]) -> str:
    return getattr(answer, "__name__", "answer").replace("<lambda>", "answer")


def _has_text(result: Any) -> bool:
    """NumPy would take "9.0" for a number."""
    if isinstance(result, (tuple, list)):
        return any(map(_has_text, result))
    kind = result.dtype.kind if isinstance(result, np.ndarray) else ""
    return isinstance(result, (str, bytes)) or kind in ("U", "S")


def _shape(result: Any) -> tuple[int, ...] | None:
    try:
        return np.array(result, float).shape
    except (TypeError, ValueError):
        return None


def _close(got: Any, wanted: Any, tolerance: float, noise: float) -> bool:
    if _shape(got) != _shape(wanted):
        return False
    return np.allclose(np.array(got, float), wanted, rtol=tolerance, atol=noise)


def _call(name: str, exercise: Key, case: tuple[Any, ...]) -> str:
    named = inspect.isfunction(exercise.right)
    keys = [f"{key}=" for key in inspect.signature(exercise.right).parameters] if named else []
    given = zip(keys if len(keys) >= len(case) else [""] * len(case), case)
    return f"{name}({', '.join(key + _show(value) for key, value in given)})"


def _show(value: Any) -> str:
    if isinstance(value, (np.ndarray, np.generic)):
        value = value.tolist()
    if isinstance(value, (tuple, list)) and len(value) < 10:
        return f"({', '.join(map(_show, value))})"
    return f"{value:.5g}" if isinstance(value, float) else checks.brief(value)


Function = Callable[..., Any]


class Exercise:
    """`right` gives the right answer, and each of the `cases` holds one set of its arguments.

    `hints` has, for each hint, the wrong function that earns it. `tolerance` is a share.

    >>> from verlet_nb import course
    >>> energy = course.Exercise(
    ...     lambda mass, speed: mass * speed**2 / 2,
    ...     cases=[(2, 3), (0.5, 10)],
    ...     hints={"The half is missing.": lambda mass, speed: mass * speed**2},
    ... )
    >>> energy.check(lambda m, v: m * v * v)
    ✗ The half is missing.
    """

    def __init__(
        self,
        right: Function,
        cases: Any,
        hints: Mapping[str, Function] | None = None,
        *,
        tolerance: float = 0.002,
    ) -> None:
        if not isinstance(cases, (list, tuple, range, np.ndarray)) or not len(cases):
            raise TypeError(f"cases must be a list such as [(2, 3), (1, 5)], not {brief(cases)}")
        if not isinstance(hints := {} if hints is None else hints, Mapping):
            raise TypeError(f'hints must be {{"a hint": its wrong function}}, not {brief(hints)}')
        cases = [case if isinstance(case, tuple) else (case,) for case in copy.deepcopy(cases)]
        mistakes = [(wrong, str(hint)) for hint, wrong in hints.items()]
        self._key = Key(cases, right, mistakes, checks.number("tolerance", tolerance, 1e-12, 0.5))
        for case, result in zip(cases, _results("right", right, cases)):
            if not np.isfinite(result).all():
                raise ValueError(f"right must give finite numbers, and does not for {brief(case)}")
        for wrong, hint in mistakes:
            name = f"the function of the hint {brief(hint)}"
            if all(agreement(right, self._key, _results(name, wrong, cases))):
                raise ValueError(f"{name} is right in every case. Add a case that shows its fault.")

    def check(self, answer: Function) -> Verdict:
        """Judge a student's function, and reply with a tick or a hint."""
        if not callable(answer):
            raise TypeError(f"check takes the function itself, without (), not {brief(answer)}")
        verdict = judge(answer, self._key)[0]
        if not verdict and os.environ.get("NBGRADER_EXECUTION"):
            print(verdict)  # for the feedback, since `assert` shows nothing of it
        return verdict


def _results(name: str, function: Function, cases: list[tuple[Any, ...]]) -> list[Array]:
    """Try a teacher's function now, so that its error does not come up in front of a student."""
    if not callable(function):
        raise TypeError(f"{name} must be a function, not {brief(function)}")
    results = []
    for case in cases:
        try:
            results.append(np.array(function(*copy.deepcopy(case)), float))
        except Exception as error:
            raise ValueError(f"{name} must give numbers, but for {brief(case)}: {error}") from None
    return results
