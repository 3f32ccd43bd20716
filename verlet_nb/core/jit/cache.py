"""Where compiled loops are kept, and the process that compiles them in the background.

That process holds a lock on the folder, so that all who share a home folder compile once. It goes
on after a script has ended, or a short script would never get compiled loops.
"""

import atexit
import functools
import os
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from . import sources

READY = "ready"  # a file in the folder: it has every loop
STARTED = "started"  # another, whose date is when a process was last started for that
HEAD_START = 20  # s that such a process has to take the lock
PAUSE = 0.25  # s between looks at the folder


@functools.cache
def cache_folder() -> Path:
    """Where compiled loops are kept: in the user's cache, since the install may be read-only.

    Numba notices a change only in a kernel's own file, so the name covers all files with loops. It
    covers the processor too, since several kinds of computer may share a home folder.
    """
    from importlib.metadata import version

    llvm = import_module("llvmlite.binding")
    processor = os.environ.get("NUMBA_CPU_NAME") or llvm.get_host_cpu_name()
    features = llvm.get_host_cpu_features().flatten()
    dates = sorted(path.stat().st_mtime for path in sources.files())  # Numba compares them too
    install = sys.version, version("numba"), os.path.abspath(__file__), dates
    folder = cache_home() / sources.fingerprint(*install, processor, features)
    folder.mkdir(exist_ok=True)
    return folder


@functools.cache
def cache_home() -> Path:
    """The user's folder for this package; or if that cannot be written, one for this process."""
    return lasting_home() or _temporary_home()


def lasting_home() -> Path | None:
    try:
        home = os.environ.get("NUMBA_CACHE_DIR") or import_module("platformdirs").user_cache_dir()
        (folder := Path(home).absolute() / "verlet_nb").mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return None
    return folder if os.access(folder, os.W_OK) else None


def _temporary_home() -> Path:
    import shutil
    import tempfile

    folder = Path(tempfile.mkdtemp(), "verlet_nb")
    folder.mkdir()
    atexit.register(shutil.rmtree, folder.parent, ignore_errors=True)
    atexit.register(lambda: background.process and background.process.kill())
    return folder


def lock() -> Any:
    """The system releases it if its holder is killed."""
    return import_module("filelock").FileLock(cache_folder() / "lock")


def is_our_turn() -> bool:
    """To start the process. Of all who ask at once, as in a pool, only one gets a yes."""
    started = cache_folder() / STARTED
    try:
        with lock().acquire(blocking=False):
            if started.exists() and abs(time.time() - started.stat().st_mtime) < HEAD_START:
                return False
            started.touch()
            return True
    except TimeoutError:
        return False


def warm_up_command() -> list[str]:
    """Starts a process that fills the cache."""
    return command_to_call("verlet_nb.cli.warmup", "main()")


def command_to_call(module: str, call: str) -> list[str]:
    """Starts a Python that looks for modules just where this one does."""
    code = f"import sys; sys.path[:] = sys.argv[1:]; import {module} as it; it.{call}"
    paths = [*sys.path, str(sources.PACKAGE.parent)]
    return [sys.executable, "-c", code, *map(os.path.abspath, paths)]


class Background:
    """Sees to it that some process fills the cache, and never waits for it."""

    def __init__(self) -> None:
        self.process: Any = None  # the one that was started from here
        self.is_ready, self.next_look = False, 0.0
        atexit.register(self.let_go)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self.let_go)

    def look(self) -> bool:
        """Is the cache full? Raises a RuntimeError with the cause, if our process has failed."""
        if not self.is_ready and time.monotonic() >= self.next_look:
            has_ended = self.process and self.process.poll() is not None
            self.is_ready = (cache_folder() / READY).exists()
            if has_ended and not self.is_ready:
                raise RuntimeError(self.last_words())
            if not (self.is_ready or self.process) and is_our_turn():
                self.start()
            self.next_look = time.monotonic() + PAUSE
        return self.is_ready

    def start(self) -> None:
        """In a group of its own, so that interrupting a cell does not end it."""
        import subprocess
        import tempfile

        self.errors = tempfile.TemporaryFile()  # noqa: SIM115 (`let_go` closes it)
        self.process = subprocess.Popen(
            warm_up_command(), stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
            stderr=self.errors, cwd=cache_home(), start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            env=os.environ | {"NUMBA_CACHE_DIR": str(cache_home().parent)},
        )  # fmt: skip

    def last_words(self) -> str:
        self.errors.seek(0)
        if not (code := self.process.returncode):
            return "the package has changed since it was imported, so restart Python"
        lines = self.errors.read().decode(errors="replace").splitlines()
        return lines[-1] if lines else f"the compiler ended with code {code}"

    def let_go(self) -> None:
        if self.process:
            self.process.returncode = 0  # or Python would warn that it still runs
            self.errors.close()
            self.process = None

    def discard(self, paths: list[Path]) -> None:
        """Have these damaged files made again."""
        for path in (cache_folder() / READY, cache_folder() / STARTED, *paths):
            path.unlink(missing_ok=True)
        self.let_go()
        self.is_ready, self.next_look = False, 0.0


background = Background()
