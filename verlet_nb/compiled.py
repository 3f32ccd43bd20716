"""Run loops through Numba when it is installed, and as they stand when it is not.

Both ways give the same bits, so a simulation can change over in mid-swing. That lets a view
start at once, uncompiled, while another process fills the cache.
"""

import contextlib
import dataclasses
import functools
import importlib.util
import os
import sys
import weakref
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

F = TypeVar("F", bound=Callable[..., Any])

# Loops allocate nothing, so they can do without Numba's reference counts, which are dear.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

WARM_UP, HOME = (sys.executable, "-m", "verlet_nb.warmup"), Path(__file__).parent.parent

_rows: dict[int, list[Any]] = {}  # tables as Python objects, by id, for as long as they live
_helpers: list[Callable[..., Any]] = []  # not yet made known to Numba
_worker: Any = None  # the process that is compiling, if there is one
_suspended = False


def helper(function: F) -> F:
    """Mark a function that kernels call."""
    _helpers.append(function)
    return function


def kernel(function: F) -> F:
    """Mark a loop that Python calls. It takes numbers, tuples, arrays and tables.

    Results go into plain arrays. A table (an array with named columns, read as `row.name`) is
    input or scratch: Python must never change one, nor rely on what a loop wrote in it.
    """
    fast = None

    @functools.wraps(function)
    def run(*args: Any) -> Any:
        nonlocal fast
        if _suspended or (fast is None and (compiling() or _numba() is None)):
            return function(*map(_for_python, args))
        if fast is None:
            fast = _compile(function)
        return fast(*args)

    return run  # type: ignore[return-value]


def _for_python(arg: Any) -> Any:
    """Python reads memoryviews and slotted objects several times faster than array elements."""
    if not isinstance(arg, np.ndarray):
        return arg
    if not arg.dtype.names:
        return arg.data
    if id(arg) not in _rows:
        row = _row_class(arg.dtype.names)
        # First, or an interrupt could leave these rows for the next array that gets this id.
        weakref.finalize(arg, _rows.pop, id(arg), None)
        _rows[id(arg)] = [row(*values) for values in arg.tolist()]
    return _rows[id(arg)]


@functools.cache
def _row_class(names: tuple[str, ...]) -> type:
    return dataclasses.make_dataclass("Row", names, slots=True)


def wanted() -> bool:
    """Is Numba installed, and not switched off by VERLET_NB_NUMBA=0?"""
    return os.environ.get("VERLET_NB_NUMBA") != "0" and bool(importlib.util.find_spec("numba"))


@functools.cache
def _numba() -> Any:
    try:
        return importlib.import_module("numba") if wanted() else None
    except ImportError:  # installed, but not for this version of NumPy
        return None


def _compile(function: Callable[..., Any]) -> Any:
    numba, folder = _numba(), cache_folder()
    while _helpers:
        numba.extending.register_jitable(forceinline=True, **OPTIONS)(_helpers.pop())
    users_choice, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        fast = numba.njit(cache=folder is not None, **OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_choice
    if folder is None or not any(folder.glob(f"*/*.{function.__name__}-*.nbi")):
        print(f"verlet_nb: compiling {function.__name__} (first use only)…", file=sys.stderr)
    return fast


@functools.cache
def cache_folder() -> Path | None:
    """Where compiled loops are kept: in the user's cache, since the install may be read-only.

    Numba notices a change only in a kernel's own file, so the name covers all files with loops.
    """
    import hashlib
    from importlib.metadata import version

    digest = hashlib.sha256(f"{sys.version} {version('numba')} {__file__}".encode())
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if any(mark in source for mark in (b"@kernel", b"@helper", b"np.dtype(")):
            digest.update(source + str(path.stat().st_mtime).encode())
    homes = ("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "LOCALAPPDATA")
    try:
        home = next(filter(None, map(os.environ.get, homes)), None) or Path.home() / ".cache"
        folder = Path(home) / "verlet_nb" / digest.hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder if os.access(folder, os.W_OK) else None


def compile_in_background() -> None:
    """Start a process that fills the cache, unless it is full. Loops run uncompiled meanwhile."""
    global _worker
    folder = cache_folder() if wanted() and _worker is None else None
    if folder and not (folder / "ready").exists():
        import subprocess

        with contextlib.suppress(OSError):
            _worker = subprocess.Popen(
                WARM_UP,
                cwd=HOME,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )


def compiling() -> bool:
    """Is the background process still at work?"""
    return _worker is not None and _worker.poll() is None


@contextlib.contextmanager
def uncompiled() -> Iterator[None]:
    """Run loops as plain Python within this block."""
    global _suspended
    was, _suspended = _suspended, True
    try:
        yield
    finally:
        _suspended = was
