"""Call a loop: compiled if that can be done at once, and else as plain Python."""

import contextlib
import functools
from collections.abc import Iterator
from typing import Any

from .. import browser
from . import native, plain, wasm
from .callbacks import Raised
from .marks import F, Loop

KERNELS: list[Loop] = []
_load = wasm.load if browser.INSIDE else native.load
_suspended = False


def kernel(loop: F) -> F:
    """Mark a loop that Python calls. It takes numbers, tuples, arrays and tables.

    Each argument always has the same type, and an array's dtype is the same on every computer.
    Results go into plain arrays. A table (an array with named columns, read as `row.name`) is
    input or scratch: Python must never change one, nor rely on what a loop wrote in it.
    """
    fast = None
    KERNELS.append(loop)

    @functools.wraps(loop)
    def run(*args: Any) -> Any:
        nonlocal fast
        try:
            if not _suspended and (fast := fast or _load(loop)):
                try:
                    return fast(*args)
                except Exception as trouble:  # a loop raises only `Raised`, so it has not begun
                    fast = None
                    native.failed(loop, trouble)
            return plain.run(loop, args)
        except Raised as raised:
            error = raised.args[0]
        raise error

    return run  # type: ignore[return-value]


@contextlib.contextmanager
def uncompiled() -> Iterator[None]:
    """Run loops as plain Python within this block."""
    global _suspended
    was, _suspended = _suspended, True
    try:
        yield
    finally:
        _suspended = was
