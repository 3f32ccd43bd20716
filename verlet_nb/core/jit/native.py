"""Get a loop from Numba's cache, once that is full. If Numba fails, say so and do without it."""

import functools
import importlib.util
import os
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from .. import browser
from . import cache
from .marks import Loop, unregistered

# Loops allocate nothing, so they can do without Numba's reference counts, which are slow.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
GIVEN_UP = "verlet_nb: running as plain Python, which is slower: "

loaded: dict[Loop, Any] = {}  # Numba's form of each loop
_lock = threading.RLock()  # a user's threads may all want the first one
_remade: set[Loop] = set()  # those whose cache was found damaged
_is_filling = False  # is this the process that compiles?
_failure = ""  # why Numba was given up


@functools.cache
def wanted() -> bool:
    """Is Numba installed, and not switched off by VERLET_NB_NUMBA=0?"""
    off = browser.INSIDE or os.environ.get("VERLET_NB_NUMBA") == "0"  # a search there is slow
    return not off and bool(importlib.util.find_spec("numba"))


def failure() -> str:
    """Why the loops run uncompiled although Numba is wanted; or ""."""
    return _failure


def compiling() -> bool:
    """Is the cache still to be filled? If no process is at work on it, this starts one."""
    if not wanted() or _failure or _is_filling or cache.background.is_ready:
        return False
    with _lock:
        try:
            return not cache.background.look()
        except Exception as error:
            give_up(str(error).removeprefix(GIVEN_UP))
            return False


def fill_cache(call_each_loop: Callable[[], None]) -> None:
    """Compile in this process, when no other is at it."""
    global _is_filling
    _is_filling = True
    try:
        if not _can_compile():
            return call_each_loop()
        with cache.lock():
            call_each_loop()
            if _remade:
                call_each_loop()
            if not _failure:
                (cache.cache_folder() / cache.READY).touch()
    finally:
        _is_filling = False


def _can_compile() -> bool:
    try:
        if wanted() and not _failure and importlib.import_module("numba").config.DISABLE_JIT:
            give_up("NUMBA_DISABLE_JIT is set")
    except Exception as error:  # it is too old for this NumPy, or its library is missing
        give_up(f"Numba cannot be imported ({_briefly(error)})")
    return wanted() and not _failure


def load(loop: Loop) -> Loop | None:
    """None means: run it as plain Python this time."""
    if not wanted() or _failure or compiling():
        return None
    with _lock:
        try:
            if loop not in loaded and _can_compile():
                loaded[loop] = _dispatcher(loop)
        except Exception as error:
            give_up(f"Numba cannot compile {loop.__name__} ({_briefly(error)})")
        return loaded.get(loop)


def failed(loop: Loop, error: Exception) -> None:
    """What `load` gave did not run. If it has never run, its cache may be damaged."""
    with _lock:
        if not (dispatcher := loaded.pop(loop, None)):  # it was not Numba's, or has been seen to
            return
        if loop in _remade or dispatcher.signatures or not _cached(loop):
            return give_up(f"Numba cannot compile {loop.__name__} ({_briefly(error)})")
        _remade.add(loop)
        cache.background.discard(_cached(loop))


def _cached(loop: Loop) -> list[Path]:
    module = loop.__module__.rpartition(".")[2]
    return [*cache.cache_folder().glob(f"*/{module}.{loop.__name__}-*.nb?")]


def _dispatcher(loop: Loop) -> Any:
    numba = importlib.import_module("numba")
    from . import helpers, references  # noqa: F401 (both need Numba, and teach it our marks)

    while unregistered:
        helpers.register(*unregistered[-1])
        unregistered.pop()
    users_choice, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache.cache_folder())
    try:
        return numba.njit(cache=True, **OPTIONS)(loop)
    finally:
        numba.config.CACHE_DIR = users_choice


def give_up(reason: str) -> None:
    global _failure
    if not _failure:
        _failure = reason
        print(GIVEN_UP + reason, file=sys.stderr)


def _briefly(error: Exception) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]
