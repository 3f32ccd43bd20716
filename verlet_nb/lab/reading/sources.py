"""Get the lines of a table from a text file, a zip, a workbook or a serial monitor's log."""

import csv
import datetime
import io
import itertools
import re
import unicodedata
import warnings
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np

from ...core import browser, checks
from ...core.checks import brief
from .. import files
from .table import MAX_CELLS

MAX_BYTES = 250_000_000  # of a file, and of what a zip unpacks to
MAX_LINES = 10_000_000
FULL_WIDTH = re.compile("[\uff01-\uff5e]+")  # digits and signs from a Chinese or Japanese keyboard
FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)><[^/]')  # in a sheet's XML
OLD_EXCEL, ZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"


class Text(NamedTuple):
    lines: list[str]  # those before the chosen ones are empty, so that the rest keep their numbers
    above: list[str]  # and here they are
    separator: str | None = None  # where the source settles it
    decimal: str | None = None
    stamps: dict[int, str] = {}  # the time of day at which a line, counted from 1, arrived
    names: list[str] = []  # of the columns, if they stand in no line


def text_in(path: Path, member: str | None, encoding: str | None, chosen: slice) -> Text:
    """From here on, a workbook is text too, so that both have the same rules."""
    _require_size("it", path.stat().st_size)
    text, *known = _whole_text(path.read_bytes(), member, encoding)
    text = FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    if text.count("\n") > MAX_LINES:
        raise ValueError(f"it has more lines than the limit of {MAX_LINES:,}")
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    above = lines[: chosen.start]
    lines = [""] * len(above) + lines[chosen]
    if not (first := next(filter(str.strip, lines), "")):
        raise ValueError("it is empty" + " in the chosen lines" * bool(text.strip()))
    if "\0" in text[:1000] or first.lstrip().startswith(("<", "{", "%PDF", "\x89PNG")):
        raise ValueError("it is not a text table. Export the data as CSV from the program.")
    return _unlabelled(_unstamped(Text(lines, above, *known)))


def _whole_text(content: bytes, member: str | None, encoding: str | None) -> tuple[Any, ...]:
    """And its separator and decimal mark, if they are known."""
    if content.startswith(OLD_EXCEL):
        return _sheet(content, member)
    if content.startswith(ZIP):
        try:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                if _is_workbook(archive):
                    return _sheet(content, member)
                content = _unpacked(archive, member)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ValueError(f"the zip cannot be unpacked: {error}") from None
    elif member is not None:
        raise ValueError(f"member={brief(member)} is for a zip or a workbook, and this is text")
    return (files.text_of(content, encoding),)


def _require_size(what: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{what} has {size:,} bytes, and the limit is {MAX_BYTES:,}")


def _chosen(tables: list[str], kind: str) -> str:
    """The only one, or phyphox's raw data."""
    raw = [name for name in tables if PurePosixPath(name).stem == "Raw Data"]
    if len(raw or tables) != 1:
        remedy = f": {brief(tables)}. Choose one, as in member={tables[0]!r}" if tables else ""
        raise ValueError(f"the {kind} holds {len(tables)} tables{remedy}.")
    return (raw or tables)[0]


def _unpacked(archive: zipfile.ZipFile, member: str | None) -> bytes:
    names = archive.namelist()
    tables = [
        name
        for name in names
        if name.lower().endswith((".csv", ".tsv", ".txt"))
        and not {"meta", "__MACOSX"} & set(PurePosixPath(name).parts)
    ]
    name = _chosen(tables, "zip") if member is None else checks.choice("member", member, names)
    size = archive.getinfo(name).file_size
    _require_size(f"unpacked, its {name!r}", size)
    with archive.open(name) as file:
        return file.read(size + 1)  # no more than it claims to hold


# Workbooks


def _is_workbook(archive: zipfile.ZipFile) -> bool:
    """If so, check its size: the library makes room for every cell up to the farthest."""
    names = archive.namelist()
    if "Index/Document.iwa" in names:
        raise ValueError("it is a Numbers document. In Numbers, choose File, Export To, CSV.")
    if not {"[Content_Types].xml", "mimetype"} & set(names):
        return False
    _require_size("unpacked, it", sum(part.file_size for part in archive.infolist()))
    for name in (name for name in names if name.startswith("xl/worksheets/sheet")):
        cells = FILLED_CELL.findall(archive.read(name)) or [(b"A", b"1")]
        last = max({letters.rjust(3, b"@") for letters, _ in cells})
        columns = sum((letter - 64) * 26**i for i, letter in enumerate(last[::-1]))
        if columns * int(cells[-1][1]) > MAX_CELLS:
            raise ValueError(f"a sheet has more cells than the limit of {MAX_CELLS:,}")
    return True


def _sheet(content: bytes, member: str | None) -> tuple[str, str | None, str | None]:
    """As lines with tabs, each with the number of its row; then the separator and decimal mark."""
    try:
        from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum
    except ImportError:
        advice = browser.how_to_get("python-calamine")
        raise ImportError(f"a workbook needs python-calamine: {advice}. Or use CSV.") from None
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        names = names if member is None else [checks.choice("member", member, book.sheet_names)]
        with warnings.catch_warnings():  # about an option that Pyodide's version does not have
            warnings.filterwarnings("ignore", "The default load_merged_cells")
            sheets = {name: _filled_rows(book.get_sheet_by_name(name)) for name in names}
    except CalamineError as error:
        raise ValueError(f"the workbook is damaged or has a password: {error}") from None
    cells = {name: itertools.chain(*sheets[name].values()) for name in names}
    numbers = {name: [c for c in cells[name] if type(c) in (int, float)] for name in names}
    tables = [name for name in names if numbers[name]] or [name for name in names if sheets[name]]
    rows = sheets[name := _chosen(tables, "workbook")]
    columns, out = [_as_text(column) for column in zip(*rows.values())], io.StringIO()
    csv.writer(out, delimiter="\t", lineterminator="\n").writerows(zip(*columns))
    is_split = len(columns) > 1  # or else it may be a whole CSV file, opened in one column
    lines = dict(zip(rows, out.getvalue().split("\n") if is_split else columns[0]))
    text = "\n".join(lines.get(number, "") for number in range(max(lines) + 1))
    return text, "\t" if is_split else None, "." if any(x % 1 for x in numbers[name]) else None


def _filled_rows(sheet: Any) -> dict[int, list[Any]]:
    """By their numbers from 0, and without empty columns on the left."""
    rows = enumerate(sheet.iter_rows() if sheet.start else ())
    return {number: row for number, row in rows if row.count("") < len(row)}


def _as_text(column: tuple[Any, ...]) -> list[str]:
    """As a spreadsheet would show the cells. It takes a typed 0:05 for five minutes."""
    spans = {i: span for i, cell in enumerate(column) if (span := _seconds(cell)) is not None}
    steps = np.diff([*spans.values()]).round(3)
    if len(set(steps)) > 1 and 0 < steps.mean() < 0.003:
        raise ValueError("its times are read only to 1 ms, which is too coarse. Give seconds.")
    texts = [" ".join(str(int(c) if type(c) is float and not c % 1 else c).split()) for c in column]
    has_seconds = any(span % 60 for span in spans.values())
    for i, span in spans.items():
        minutes, seconds = divmod(round(span, 3), 60)
        texts[i] = f"{minutes // 60:.0f}:{minutes % 60:02.0f}" + f":{seconds:06.3f}" * has_seconds
    if datetime.datetime in map(type, column):  # among which a bare date is midnight
        return [t + " 00:00:00" * (type(c) is datetime.date) for t, c in zip(texts, column)]
    return texts


def _seconds(cell: Any) -> float | None:
    if isinstance(cell, datetime.time):
        return 3600 * cell.hour + 60 * cell.minute + cell.second + cell.microsecond / 1e6
    return cell.total_seconds() if isinstance(cell, datetime.timedelta) else None


# What a program prints, line by line

STAMP = re.compile(r"(\d\d:\d\d:\d\d\.\d{3}) -> ")  # which Arduino's Serial Monitor puts first
LABELLED = re.compile(  # t:20, or "Distance = 12.5 cm"
    r"([^\W\d][^:=,;|\t]{0,40}?) *[:=]\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?|nan|ovf|-?inf)"
    r"( ?[^\d\s:=,;|]{1,8}(?=[,;|\t]|\s*$| +[^\s:=]+ *[:=]))?[,;|\s]*"
)


def _unstamped(text: Text) -> Text:
    stamps = {}
    for i, line in enumerate(text.lines):
        if " -> " in line and (stamp := STAMP.match(line)):
            text.lines[i], stamps[i + 1] = line[stamp.end() :], stamp[1]
    return text._replace(stamps=stamps)


def _unlabelled(text: Text) -> Text:
    """Lines that name each of their numbers become a table, with the names above it."""

    def pairs(line: str) -> dict[str, str]:
        line = line.strip()
        found = list(LABELLED.finditer(line)) if len(line) < 2000 else []
        is_whole = sum(len(pair[0]) for pair in found) == len(line)
        return {pair[1]: pair[2] + (pair[3] or "") for pair in found if is_whole}

    sample = [*filter(str.strip, text.lines)]
    sample = sample[:: len(sample) // 200 + 1]
    if 2 * sum(bool(pairs(line)) for line in sample) <= len(sample):
        return text
    rows = [pairs(line) for line in text.lines]
    names = list(dict.fromkeys(name for row in rows for name in row))[:200]
    lines = [
        "\t".join(row.get(name, "") for name in names) if row else " ".join(line.split())
        for row, line in zip(rows, text.lines)
    ]
    return text._replace(lines=lines, separator="\t", decimal=".", names=names)
