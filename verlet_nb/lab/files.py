"""Read a file as text, write one whole or not at all, and export a table."""

import codecs
import contextlib
import csv
import io
import json
import math
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..core import browser, notices
from ..core.checks import Array, brief, flag
from ..core.language import current, tr

FilePath = str | os.PathLike[str]
OLD_ENCODINGS = {  # in which Excel saves a CSV, in each language that is not Western
    "zh": "gbk", "zh_TW": "cp950", "ja": "cp932", "ko": "cp949", "el": "cp1253", "tr": "cp1254",
    "ru": "cp1251", "uk": "cp1251", "pl": "cp1250", "cs": "cp1250", "hu": "cp1250",
}  # fmt: skip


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
    """With no `encoding`: by its BOM; or as UTF-8 if it is that; or as older Windows text."""
    if encoding is not None:
        return content.decode(encoding).removeprefix("\ufeff")
    from bs4 import UnicodeDammit  # it follows this order, where a detector's guess garbles ° and −

    locale = current().locale
    old = OLD_ENCODINGS.get(locale) or OLD_ENCODINGS.get(locale[:2], "windows-1252")
    encodings = ["utf-8", old, "latin-1"]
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
def _naming(path: FilePath) -> Iterator[None]:
    """The system's own error would name the scratch file, or no file."""
    try:
        yield
    except OSError as error:
        named = type(error)(f"cannot write {str(path)!r}: {error.strerror or error}")
        named.errno = error.errno
        raise named from None


@contextlib.contextmanager
def atomic(path: FilePath) -> Iterator[Path]:
    """Yield a scratch file beside `path`, which takes its place only if the block succeeds."""
    target = destination(path)
    scratch = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
    try:
        with _naming(path):
            scratch.touch()  # before any long work
            yield scratch
            if target.exists():
                scratch.chmod(target.stat().st_mode)
        with _unless_in_use(path):
            scratch.replace(target)
    finally:
        with contextlib.suppress(OSError):  # it is gone, or was never made
            scratch.unlink()


def write(path: FilePath, content: bytes) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(content)


EXCEL_COLUMNS, EXCEL_ROWS = 16_384, 1_048_576


class Block(NamedTuple):
    """Many rows, each of which has the same `first` cells, and then a row of the `numbers`."""

    first: Sequence[Any]
    numbers: Array


def csv_bytes(header: Sequence[str], rows: Iterable[Sequence[Any]], decimal_comma: bool) -> bytes:
    """A table as Excel likes it: UTF-8 with a BOM (or it garbles ² and °), and CRLF.

    Each of `rows` is a row of cells, or a Block.
    """
    decimal_comma = flag("decimal_comma", decimal_comma)

    def cell(value: Any) -> str:
        if isinstance(value, (int, float)) and value != -math.inf:
            text = "" if math.isnan(value) else repr(value)
            return text.replace(".", ",") if decimal_comma else text
        text = str(value)  # a spreadsheet would run text that starts like a formula
        return "'" + text if text.lstrip(" \n").startswith(tuple("=+-@\t\r")) else text

    def line(row: Iterable[Any]) -> bytes:
        out = io.StringIO()
        csv.writer(out, delimiter=";" if decimal_comma else ",").writerow(map(cell, row))
        return out.getvalue().encode()

    pieces, count = [codecs.BOM_UTF8, line(header)], 1
    for row in rows:
        count += len(row.numbers) if isinstance(row, Block) else 1
        if not isinstance(row, Block):
            pieces.append(line(row))
        elif np.isinf(row.numbers).any():
            pieces += (line([*row.first, *each]) for each in row.numbers.tolist())
        else:
            start = line([*row.first, ""]).removesuffix(b"\r\n") if row.first else b""
            pieces += _lines_of(row.numbers, start, decimal_comma)
    _say_if_too_large(len(header), count)
    return b"".join(pieces)


def _lines_of(numbers: Array, start: bytes, decimal_comma: bool) -> Iterator[bytes]:
    """By way of JSON, since msgspec writes floats ten times as fast as Python. A site lacks it."""
    for k in range(0, len(numbers), 1000):
        rows = numbers[k : k + 1000].tolist()
        if browser.INSIDE:
            text = json.dumps(rows, separators=(",", ":")).encode().replace(b"NaN", b"")
        else:
            from msgspec.json import encode

            text = encode(rows).replace(b"null", b"")
        text = text[2:-2].replace(b"],[", b"\n")
        text = text.translate(bytes.maketrans(b",.", b";,")) if decimal_comma else text
        yield start + text.replace(b"\n", b"\r\n" + start) + b"\r\n"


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
