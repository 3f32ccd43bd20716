"""Sample the paths of drives. A table of paths has a row for each time, and x and y for each."""

from typing import Any

from ..core.checks import FAR
from ..core.jit import Vectors, helper, kernel
from . import tolerances as tol
from .parts import Applied

REAL = (float, int)


def sample(drives: list[Applied], time: float, seconds: float, count: int, paths: Any) -> None:
    """Fill in `count` + 1 rows, at equal steps through so many `seconds` from this `time` on."""
    for column, drive in enumerate(drives):
        function, across, up = drive.function, 2 * column, 2 * column + 1
        for k in range(count + 1):
            now = time + seconds * k / count
            try:  # `place` takes any form and explains a wrong one, but is several times slower
                x, y = function(now)
            except (TypeError, ValueError):
                x = y = None
            if not (isinstance(x, REAL) and isinstance(y, REAL) and abs(x) + abs(y) <= FAR):
                x, y = drive.place(now)
            paths[k, across], paths[k, up] = x, y


@helper
def is_smooth(paths: Vectors, count: int, drives: int) -> bool:
    """Are `count` steps enough? For a sine wave, third differences are (ωh)² times the first."""
    for column in range(2 * drives):
        largest = jerk = last = before_last = 0.0
        for k in range(count):
            move = paths[k + 1, column] - paths[k, column]
            if k > 1:
                jerk = max(jerk, abs(move - 2 * last + before_last))
            largest, last, before_last = max(largest, abs(move)), move, last
        if jerk > tol.PATH_PHASE * tol.PATH_PHASE * largest + tol.NO_DISTANCE:
            return False
    return True


@kernel
def is_all_smooth(paths: Vectors, drives: int) -> bool:
    return is_smooth(paths, len(paths) - 1, drives)
