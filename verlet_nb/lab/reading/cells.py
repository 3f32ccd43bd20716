"""Split lines into cells, and read a cell as a number. Nothing here guesses between two numbers."""

import csv
import datetime
import math
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ...core.checks import Array

SEPARATORS = ("\t", ";", "|", ",", " ")  # the first wins a tie; " " is any run of spaces and tabs
COMMENTS = ("#", "//", "%")
MISSING = {"", "-", "--", "---", "–", "—", "?", "na", "n/a", "nan", "null", "none"}
FAILED = re.compile(r"#(n/[ad]|nv|\S+[!?])")  # a spreadsheet's #DIV/0!, in any language
NUMERAL = re.compile(r"'?[-+−]?(?:(?:\d[\d.,'’\xa0\u202f]*|[.,]\d+)(?<=[\d.])(?:e[-+−]?\d+)?|inf)")
EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a fraction, or over a thousand?
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’\xa0\u202f ])\d{3}(?:\1\d{3})*")
CLOCK = re.compile(r"(?:(\d{4}-\d\d-\d\d)[T ])?(?:(\d+):)?(\d\d?):(\d\d(?:[.,]\d+)?)Z?")


def split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    """The cells of each line. Where a quoted cell spans lines, empty rows keep the count."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader, count = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    try:
        for row in reader:
            yield row
            count += 1
            while count < reader.line_num:
                yield []
                count += 1
    except csv.Error:
        raise ValueError(f"a cell in line {count + 1} never ends: is a quote left open?") from None


def is_number(cell: str) -> bool:
    """Is it a number, with either decimal mark; or a time of day?"""
    cell = cell.strip().removesuffix("°")  # as Tracker writes an angle
    return bool(NUMERAL.fullmatch(cell.lower()) or CLOCK.fullmatch(cell))


def is_missing(cell: str) -> bool:
    text = cell.strip().lower()
    return text in MISSING or bool(FAILED.fullmatch(text))


def is_comment(row: Sequence[str]) -> bool:
    return bool(row) and row[0].lstrip().startswith(COMMENTS) and not is_missing(row[0])


def separator_of(lines: list[str]) -> str:
    """The separator that leaves most digits in cells that are numbers."""

    def digits(separator: str) -> int:
        rows = (row for line in lines for row in split([line], separator) if len(row) > 1)
        if separator == " ":  # which also finds numbers in a note, such as "Tracks 1 to 3"
            rows = (row for row in rows if 2 * sum(map(is_number, row)) > len(row))
        numbers = (cell for row in rows for cell in row if is_number(cell))
        try:
            return sum(map(str.isdigit, "".join(numbers)))
        except ValueError:  # with the wrong one, a long line is one cell that is too long
            return -1

    return max(SEPARATORS, key=digits)


def decimal_of(columns: list[list[str]]) -> str:
    """The decimal mark that most of these numbers must have. The point, if none of them shows."""
    columns = [[cell.strip() for cell in column if is_number(cell)] for column in columns]
    clear = (cell for column in columns for cell in column if not EITHER.fullmatch(cell))
    marks = [re.findall("[.,]", cell) for cell in clear]
    last = [found[-1] for found in marks if found and found.count(found[-1]) == 1]
    if not last and any(map(_passes_a_thousand, columns)):
        return ","  # so that the user is asked
    return "," if last.count(",") > last.count(".") else "."


def _passes_a_thousand(column: list[str]) -> bool:
    """As in 850, 990, 1.120, where the point is hardly a decimal mark."""
    has_hundreds = any(re.fullmatch(r"[-+]?[1-9]\d\d", cell) for cell in column)
    return has_hundreds and any("." in cell and EITHER.fullmatch(cell) for cell in column)


def plain_numbers(cells: Sequence[str], decimal: str) -> Array | None:
    """All at once, which is quick. None unless each is empty or an ordinary number."""
    if decimal == ",":
        text = "\n".join(cells)
        if "." in text:
            return None
        cells = text.replace(",", ".").split("\n")
    try:
        return np.array([cell or "nan" for cell in cells], float)
    except ValueError:
        return None


def number(cell: str, decimal: str, is_sure: bool) -> float | None:
    """None if it is not one. 1,234 counts as thousands only if the user has given the `decimal`."""
    text = cell.strip().removeprefix("'").removesuffix("°").replace("−", "-")
    if is_missing(text):
        return math.nan
    whole, mark, fraction = text.partition(decimal)
    if (groups := GROUPED.fullmatch(whole)) and (is_sure or not EITHER.fullmatch(text)):
        whole = whole.replace(groups[1], "")
    if {".", ","} & set(whole + fraction):
        return None
    try:
        return float(f"{whole}.{fraction}" if mark else whole)
    except ValueError:
        return None


def clock_seconds(cell: str) -> tuple[int, float] | None:
    """The day, and the seconds since its midnight, of "12:30:05.2" or "2024-05-01 12:30:05"."""
    if not (parts := CLOCK.fullmatch(cell.strip())):
        return None
    date, hours, minutes, seconds = parts.groups()
    if not hours and (date or seconds.isdigit()):  # 12:30 may be hours or minutes
        return None
    day = datetime.date.fromisoformat(date).toordinal() if date else 0
    return day, 3600 * int(hours or 0) + 60 * int(minutes) + float(seconds.replace(",", "."))
