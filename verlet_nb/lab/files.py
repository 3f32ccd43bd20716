"""Write files whole or not at all."""

import contextlib
import csv
import io
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..checks import brief, flag

FilePath = str | os.PathLike[str]


def as_path(path: Any) -> Path:
    if not isinstance(path, (str, os.PathLike)) or not str(path):
        raise TypeError(f"path must be a file name or a Path, not {brief(path)}")
    return Path(path).expanduser()


def destination(path: FilePath) -> Path:
    """Check that a file can be written here, before any long work is spent on it."""
    target = as_path(path).resolve()  # through a link, so that the link survives
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {str(path)!r}: it is a folder; add a file name")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {str(path)!r}: there is no folder {target.parent}")
    if target.exists() and not target.is_file():
        raise OSError(f"cannot write {str(path)!r}: it is not an ordinary file")
    if not os.access(target.parent, os.W_OK) or (
        target.exists() and not os.access(target, os.W_OK)
    ):
        raise PermissionError(f"cannot write {str(path)!r}: it or its folder is read-only")
    return target


@contextlib.contextmanager
def atomic(path: FilePath) -> Iterator[Path]:
    """Yield a scratch file beside `path`, which takes its place only if the block succeeds."""
    target = destination(path)
    scratch = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
    try:
        yield scratch
        if target.exists():
            scratch.chmod(target.stat().st_mode)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def write(path: FilePath, content: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]], decimal_comma: bool) -> bytes:
    """A table as Excel likes it: UTF-8 with a BOM (or it garbles ² and °), and CRLF."""
    decimal_comma = flag("decimal_comma", decimal_comma)

    def cell(value: Any) -> str:
        if isinstance(value, (int, float)):
            text = "" if math.isnan(value) else repr(value)
            return text.replace(".", ",") if decimal_comma else text
        text = str(value)  # a spreadsheet would run text that starts like a formula
        return "'" + text if text.lstrip(" \n").startswith(tuple("=+-@\t\r")) else text

    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if decimal_comma else ",")
    writer.writerow(map(cell, header))
    writer.writerows(map(cell, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")


def dataframe(columns: dict[str, Any], units: dict[str, str]) -> Any:
    try:
        import pandas
    except ImportError:
        raise ImportError("to_dataframe needs pandas: pip install pandas, or use to_csv") from None
    frame = pandas.DataFrame(columns)
    frame.attrs["units"] = {name: units.get(name, "") for name in columns}
    return frame
