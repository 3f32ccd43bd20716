"""Get the lines of a table from a file, or from the zip that holds it."""

import io
import re
import unicodedata
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from ...core import checks
from .. import files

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
