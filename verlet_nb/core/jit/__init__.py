"""Run loops through Numba when it is installed and works, and as they stand when not.

Both ways give the same bits, so a simulation can change over in mid-swing. That lets a view
start at once, uncompiled, while another process fills the cache.
"""

from .cache import cache_folder, compile_in_background, compiling, wanted, warm_up_command
from .callbacks import Callback, call_back
from .kernels import GIVEN_UP, failure, kernel, uncompiled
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

__all__ = [
    "GIVEN_UP", "Callback", "Column", "Floats", "Pairs", "Scratch", "Vectors", "by_reference",
    "cache_folder", "call_back", "compile_in_background", "compiling", "failure", "helper",
    "inlined", "is_interrupted", "kernel", "uncompiled", "wanted", "warm_up_command",
]  # fmt: skip
