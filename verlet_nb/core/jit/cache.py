"""Where compiled loops are kept, and the process that compiles them in the background."""

import contextlib
import functools
import importlib.util
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from .. import browser

PACKAGE = Path(__file__).parents[2]
# The signs of a file with loops, or with their tables
MARKS = b"@kernel", b"@helper", b"@inlined", b"(Row)", b"class Row:", b"class Frame"

_worker: Any = None  # the process that is compiling, if there is one


def wanted() -> bool:
    """Is Numba installed, and not switched off by VERLET_NB_NUMBA=0?"""
    off = browser.INSIDE or os.environ.get("VERLET_NB_NUMBA") == "0"  # a search there is slow
    return not off and bool(importlib.util.find_spec("numba"))


@functools.cache
def cache_folder() -> Path | None:
    """Where compiled loops are kept: in the user's cache, since the install may be read-only.

    Numba notices a change only in a kernel's own file, so the name covers all files with loops
    or their constants. It covers the processor too, since several kinds of computer may share a
    home folder.
    """
    import hashlib
    from importlib.metadata import version

    try:
        digest = hashlib.sha256(f"{sys.version} {version('numba')} {__file__}".encode())
        llvm = import_module("llvmlite.binding")
        processor = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
        digest.update(f"{processor} {llvm.get_host_cpu_features().flatten()}".encode())
        for path in sorted(PACKAGE.rglob("*.py")):
            source = path.read_bytes()
            is_known = path.name == "tolerances.py" or path.parent.name == "jit"
            if is_known or any(mark in source for mark in MARKS):
                digest.update(source + str(path.stat().st_mtime).encode())
        home = os.environ.get("NUMBA_CACHE_DIR") or import_module("platformdirs").user_cache_dir()
        folder = Path(home) / "verlet_nb" / digest.hexdigest()[:16]
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError, ImportError):
        return None
    return folder if os.access(folder, os.W_OK) else None


def warm_up_command() -> list[str]:
    """Starts a process that fills the cache. It looks for modules just where this one does."""
    code = "import sys; sys.path[:] = sys.argv[1:]; from verlet_nb.cli.warmup import main; main()"
    return [sys.executable, "-c", code, *map(str, sys.path), str(PACKAGE.parent)]


def compile_in_background() -> None:
    """Start that process, unless the cache is full. Loops run uncompiled meanwhile."""
    global _worker
    folder = cache_folder() if wanted() and _worker is None else None
    if folder and not (folder / "ready").exists():
        from subprocess import DEVNULL, Popen

        with contextlib.suppress(OSError):
            _worker = Popen(warm_up_command(), stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)


def compiling() -> bool:
    """Is the background process still at work?"""
    return _worker is not None and _worker.poll() is None
