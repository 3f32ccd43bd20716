"""Run loops compiled where that can be done, and as they stand where not.

Both ways give the same bits, so a simulation can change over in mid-swing. That lets everything
start at once, uncompiled, while another process fills Numba's cache.
"""

from .cache import warm_up_command
from .callbacks import Callback, call_back
from .kernels import kernel, uncompiled
from .marks import (
    Column,
    Floats,
    Pairs,
    Scratch,
    Vectors,
    by_reference,
    helper,
    inlined,
    is_interrupted,
)
from .native import GIVEN_UP, compiling, failure, fill_cache, wanted

__all__ = [
    "GIVEN_UP", "Callback", "Column", "Floats", "Pairs", "Scratch", "Vectors", "by_reference",
    "call_back", "compiling", "failure", "fill_cache", "helper", "inlined", "is_interrupted",
    "kernel", "uncompiled", "wanted", "warm_up_command",
]  # fmt: skip
