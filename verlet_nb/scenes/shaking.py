"""The path of a pin that a scene shakes. Unlike a lambda, a sweep's other processes can find it."""

import functools
import math
from collections.abc import Callable

from ..core.checks import XY


def shaking(middle: XY, amplitude: float, frequency: float) -> Callable[[float], XY]:
    """Up and down about `middle`, by `amplitude` (m) at `frequency` (Hz)."""
    return functools.partial(_place, middle, amplitude, frequency)


def _place(middle: XY, amplitude: float, frequency: float, time: float) -> XY:
    return middle[0], middle[1] + amplitude * math.sin(2 * math.pi * frequency * time)
