"""Read a file as text, and write one whole or not at all."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..core.checks import brief

FilePath = str | os.PathLike[str]


def as_path(path: Any) -> Path:
    if not isinstance(path, (str, os.PathLike)) or not str(path):
        raise TypeError(f"path must be a file name or a Path, not {brief(path)}")
    return Path(path).expanduser()


def existing(path: FilePath) -> Path:
    source = as_path(path)
    if not source.is_file():
        raise FileNotFoundError(f"there is no file {str(source)!r} (looking from {source.cwd()})")
    return source


def text_of(content: bytes) -> str:
    """By its BOM; or else as UTF-8 if it is that; or else as the "ANSI" of Western Windows."""
    from bs4 import UnicodeDammit  # it follows this order, where a detector's guess garbles ° and −

    encodings = ["utf-8", "windows-1252", "latin-1"]
    return str(UnicodeDammit(content, user_encodings=encodings).unicode_markup) if content else ""


def destination(path: FilePath) -> Path:
    """Check that a file can be written here, before any long work is spent on it."""
    target = as_path(path).resolve()  # through a link, so that the link survives
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {str(path)!r}: it is a folder; add a file name")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {str(path)!r}: there is no folder {target.parent}")
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write {str(path)!r}: it is not an ordinary file")
    if not all(os.access(each, os.W_OK) for each in (target.parent, target) if each.exists()):
        raise PermissionError(f"cannot write {str(path)!r}: it or its folder is read-only")
    if target.exists():
        with _unless_in_use(path):
            target.open("r+b").close()  # os.access knows nothing of Windows's locks
    return target


@contextlib.contextmanager
def _unless_in_use(path: FilePath) -> Iterator[None]:
    """Windows refuses to change a file that is open in a program such as Excel."""
    try:
        yield
    except PermissionError:
        words = "it is in use, or protected. Close it in the other program, and try again."
        raise PermissionError(f"cannot write {str(path)!r}: {words}") from None


@contextlib.contextmanager
def atomic(path: FilePath) -> Iterator[Path]:
    """Yield a scratch file beside `path`, which takes its place only if the block succeeds."""
    target = destination(path)
    scratch = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
    try:
        yield scratch
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        with _unless_in_use(path):
            scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write(path: FilePath, content: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content)
