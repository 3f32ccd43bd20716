"""Read a file as text, write one whole or not at all, and export a table."""

import contextlib
import csv
import io
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from ..core import browser, notices
from ..core.checks import brief, flag
from ..core.language import tr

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


def text_of(content: bytes, encoding: str | None = None) -> str:
    """With no `encoding`: by its BOM; or as UTF-8 if it is that; or as Western Windows text."""
    if encoding is not None:
        return content.decode(encoding).removeprefix("\ufeff")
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


EXCEL_COLUMNS, EXCEL_ROWS = 16_384, 1_048_576


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]], decimal_comma: bool) -> bytes:
    """A table as Excel likes it: UTF-8 with a BOM (or it garbles ² and °), and CRLF."""
    decimal_comma = flag("decimal_comma", decimal_comma)

    def cell(value: Any) -> str:
        if isinstance(value, (int, float)) and value != -math.inf:
            text = "" if math.isnan(value) else repr(value)
            return text.replace(".", ",") if decimal_comma else text
        text = str(value)  # a spreadsheet would run text that starts like a formula
        return "'" + text if text.lstrip(" \n").startswith(tuple("=+-@\t\r")) else text

    out = io.StringIO()
    writer = csv.writer(out, delimiter=";" if decimal_comma else ",")
    writer.writerow(map(cell, header))
    for row in rows:
        # A row of finite numbers needs no look at each cell. "nan" and "inf" hold "n".
        line = ",".join(map(repr, row)) if {*map(type, row)} == {float} else "n"
        if "n" in line:
            writer.writerow(map(cell, row))
        else:
            out.write(
                (line.replace(",", ";").replace(".", ",") if decimal_comma else line) + "\r\n"
            )
    text = out.getvalue()
    _say_if_too_large(len(header), text.count("\r\n"))
    return text.encode("utf-8-sig")


def _say_if_too_large(columns: int, rows: int) -> None:
    for what, count, most in (
        (tr("columns"), columns, EXCEL_COLUMNS),
        (tr("rows"), rows, EXCEL_ROWS),
    ):
        if count > most:
            notices.say(
                tr(
                    "This table has {count:,} {what}, and Excel holds only {most:,}.",
                    count=count,
                    what=what,
                    most=most,
                )
            )


def dataframe(columns: dict[str, Any], units: dict[str, str]) -> Any:
    try:
        import pandas
    except ImportError:
        advice = browser.how_to_get("pandas")
        raise ImportError(f"to_dataframe needs pandas: {advice}. Or use to_csv.") from None
    frame = pandas.DataFrame(columns)
    frame.attrs["units"] = {name: units.get(name, "") for name in columns}
    return frame
