"""An exercise of a teacher's own, judged like those of the lessons."""

import copy
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ..core import checks
from ..core.checks import Array, brief
from .checking import Verdict, agreement, judge
from .exercises import Key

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
        return judge(answer, self._key)[0]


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
