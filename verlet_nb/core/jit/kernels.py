"""Call a loop: compiled if that can be done, and else as plain Python."""

import contextlib
import functools
import sys
import threading
from collections.abc import Callable, Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from .cache import cache_folder, compiling, wanted
from .callbacks import Raised
from .marks import F, Scratch, unregistered
from .plain import for_python

# Loops allocate nothing, so they can do without Numba's reference counts, which are slow.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
GIVEN_UP = "running as plain Python, which is slower: "

_lock = threading.RLock()  # a user's threads may all want the first compilation
_suspended = False
_failure = ""  # why Numba was given up


def kernel(function: F) -> F:
    """Mark a loop that Python calls. It takes numbers, tuples, arrays and tables.

    Results go into plain arrays. A table (an array with named columns, read as `row.name`) is
    input or scratch: Python must never change one, nor rely on what a loop wrote in it.
    """
    fast = None
    scratch = [i for i, kind in enumerate(function.__annotations__.values()) if kind is Scratch]

    @functools.wraps(function)
    def run(*args: Any) -> Any:
        nonlocal fast
        try:
            if fast is not None and not _suspended:
                try:
                    return fast(*args)
                except Exception:  # a loop raises only `Raised`, so Numba failed before running it
                    fast = None
            return run_slowly(args)
        except Raised as raised:
            error = raised.args[0]
        raise error

    def run_slowly(args: tuple[Any, ...]) -> Any:
        """Compile it first; or run it as it is."""
        nonlocal fast
        if not (_suspended or _failure or compiling()) and _numba():
            with _lock:
                for attempt in _attempts(function):
                    try:
                        result = (compiled := attempt())(*args)
                    except Exception as error:
                        trouble = _briefly(error)
                    else:
                        fast = compiled
                        return result
                if not _failure:
                    _give_up(f"Numba cannot compile {function.__name__} ({trouble})")
        plain = for_python(args)
        for i in scratch:
            plain[i] = plain[i].tolist()  # a list is quicker still
        return function(*plain)

    return run  # type: ignore[return-value]


def failure() -> str:
    """Why the loops run uncompiled although Numba is wanted; or ""."""
    return _failure


@functools.cache
def _numba() -> Any:
    with _lock:
        try:
            numba = import_module("numba") if wanted() and not _failure else None
            if numba and numba.config.DISABLE_JIT:
                return _give_up("NUMBA_DISABLE_JIT is set")
            return numba
        except Exception as error:  # too old for this NumPy, or its library is missing
            return _give_up(f"Numba cannot be imported ({_briefly(error)})")


def _attempts(function: Callable[..., Any]) -> Iterator[Callable[[], Any]]:
    """Ways to get a compiled loop: from the cache, with the cache made anew, and without it."""
    if _failure:  # in another thread, while this one waited
        return
    folder, name = cache_folder(), function.__name__
    module = function.__module__.rpartition(".")[2]
    cached = [*folder.glob(f"*/{module}.{name}-*.nb?")] if folder else []
    if not cached:
        _tell(f"compiling {name} (first use only)…")
    if folder:
        yield functools.partial(_compile, function, folder)
    if cached:
        _tell(f"compiling {name} again, as its cache is damaged…")
        with contextlib.suppress(OSError):
            for path in cached:
                path.unlink()
        yield functools.partial(_compile, function, folder)
    yield functools.partial(_compile, function, None)


def _compile(function: Callable[..., Any], folder: Path | None) -> Any:
    numba = _numba()
    from . import helpers, references  # noqa: F401 (both need Numba, and teach it our marks)

    while unregistered:
        helpers.register(*unregistered[-1])
        unregistered.pop()
    users_choice, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(cache=folder is not None, **OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_choice


def _give_up(reason: str) -> None:
    global _failure
    _failure = reason
    _tell(GIVEN_UP + reason)


def _briefly(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]


def _tell(words: str) -> None:
    print(f"verlet_nb: {words}", file=sys.stderr)


@contextlib.contextmanager
def uncompiled() -> Iterator[None]:
    """Run loops as plain Python within this block."""
    global _suspended
    was, _suspended = _suspended, True
    try:
        yield
    finally:
        _suspended = was
