"""read_csv: a file of measurements, or the zip that holds it, as a Run."""

import io
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import Any

from ...core import checks
from ...core.checks import brief
from .. import files
from ..columns import Table, measured
from ..run import Run, run_of
from .table import Body, layout_of


def read_csv(
    path: files.FilePath,
    time: str | int | None = None,
    *,
    units: dict[str, str] | None = None,
    rate: float | None = None,
    lines: tuple[int, int | None] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    member: str | None = None,
) -> Run:
    """Read what Tracker, phyphox, a data logger or a spreadsheet wrote. "x (m)" gives `data["x"]`.

    Most files need only their path, and an error says when one needs more: the `time` column,
    `units` such as {"t": "ms"}, the `rate` of frames (1/s), the first and last `lines`, the
    `separator`, the `decimal` mark, or the `member` of a zip.

    >>> vn.record(vn.Pendulum(), seconds=1).to_csv("swing.csv")
    >>> data = vn.read_csv("swing.csv")
    >>> len(data), data.units["angle"]
    (61, '°')
    """
    source = files.existing(path)
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise ValueError(f"separator must be one character, such as ';', not {brief(separator)}")
    if decimal is not None:
        checks.choice("decimal", decimal, (".", ","))
    first, last = _first_and_last(lines)
    try:
        text = lines_of(source, member)[:last]
        layout = layout_of(text if first == 1 else _from_line(text, first), separator, decimal)
        if first > 1 and not layout.header:  # the header is above the chosen lines
            layout = layout_of(text, separator, decimal)._replace(start=layout.start)
        table = Body(layout, decimal is not None).read(text)
        return run_of(measured(_as_recorded(table), time, units, rate), source.name)
    except ValueError as error:
        raise ValueError(f"cannot read {source.name!r}: {error}") from None


def _first_and_last(lines: Any) -> tuple[int, int | None]:
    if lines is None:
        return 1, None
    if not isinstance(lines, (tuple, list)) or len(lines) != 2:
        raise TypeError(f"lines must be (first, last), such as (1, 500), not {brief(lines)}")
    first = checks.integer("the first line", lines[0], 1)
    return first, None if lines[1] is None else checks.integer("the last line", lines[1], first)


def _from_line(text: list[str], first: int) -> list[str]:
    """Earlier lines become empty, so that the rest keep their numbers."""
    return [""] * min(first - 1, len(text)) + text[first - 1 :]


def _as_recorded(table: Table) -> Table:
    """`to_csv` writes the name tip_x as "tip x". Give such a file its own names back."""
    if table.headings[0].text != "time (s)" or not all(h.name.islower() for h in table.headings):
        return table
    return table._replace(
        headings=[h._replace(name=h.name.replace(" ", "_")) for h in table.headings]
    )


# Get the lines of a table from a file, or from the zip that holds it.

MAX_BYTES = 250_000_000  # of a file, and of what a zip unpacks to
MAX_LINES = 10_000_000
FULL_WIDTH = re.compile("[\uff01-\uff5e]+")  # digits and signs from a Chinese or Japanese keyboard
STAMP = r"(?m)^(\d\d:\d\d:\d\d\.\d{3}) -> "  # which Arduino's Serial Monitor puts before a line
OLD_EXCEL, ZIP = b"\xd0\xcf\x11\xe0", b"PK\x03\x04"
WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}  # Excel, Calc, Numbers
WORKBOOK = (
    "it is a workbook, not a text table. In Excel or LibreOffice, choose File, Save As, CSV. In "
    "Google Sheets, File, Download, CSV. In Numbers, File, Export To, CSV. In phyphox, Export "
    "Data, CSV."
)


def lines_of(path: Path, member: str | None) -> list[str]:
    _require_size("it", path.stat().st_size)
    content = path.read_bytes()
    if content.startswith(OLD_EXCEL):
        raise ValueError(WORKBOOK)
    if content.startswith(ZIP):
        content = _unpacked(content, member)
    elif member is not None:
        raise ValueError(f"member={checks.brief(member)} is for a zip, and this is not one")
    text = files.text_of(content).replace("\r\n", "\n").replace("\r", "\n")
    text = FULL_WIDTH.sub(lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    if not text.strip():
        raise ValueError("it is empty")
    if "\0" in text[:1000] or text.lstrip().startswith(("<", "{", "%PDF", "\x89PNG")):
        raise ValueError("it is not a text table. Export the data as CSV from the program.")
    if text.count("\n") > MAX_LINES:
        raise ValueError(f"it has more lines than the limit of {MAX_LINES:,}")
    return _unstamped(text).split("\n")


def _unstamped(text: str) -> str:
    """Beside one number, the stamp is the time. A table has its own."""
    if " -> " not in text:
        return text
    text = re.sub(STAMP + r"(?![-+]?[\d.]+ *$)", "", text)
    return re.sub(STAMP, r"\1\t", text)


def _require_size(what: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{what} has {size:,} bytes, and the limit is {MAX_BYTES:,}")


def _unpacked(content: bytes, member: str | None) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            name = _table_in(archive.namelist(), member)
            size = archive.getinfo(name).file_size
            _require_size(f"unpacked, its {name!r}", size)
            with archive.open(name) as file:
                return file.read(size + 1)  # no more than it claims to hold
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError(f"the zip cannot be unpacked: {error}") from None


def _table_in(names: list[str], member: str | None) -> str:
    if WORKBOOK_PARTS & set(names):
        raise ValueError(WORKBOOK)
    tables = [
        name
        for name in names
        if name.lower().endswith((".csv", ".tsv", ".txt"))
        and not {"meta", "__MACOSX"} & set(PurePosixPath(name).parts)
    ]
    if member is not None:
        return checks.choice("member", member, names)
    raw = [name for name in tables if PurePosixPath(name).name == "Raw Data.csv"]
    if len(raw or tables) == 1:
        return (raw or tables)[0]
    if not tables:
        raise ValueError(f"the zip holds no CSV file, only {checks.brief(names)}")
    raise ValueError(
        f"the zip holds {len(tables)} tables: {checks.brief(tables)}. "
        f"Choose one, as in member={tables[0]!r}."
    )
