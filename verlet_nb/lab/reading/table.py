"""Find a table among titles and notes, and read its rows. Nothing guesses between two numbers."""

import csv
import datetime
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...core import notices
from ...core.checks import Array, brief
from .. import units
from ..columns import TIME, Heading, Table, heading, is_time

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


# Find a table's shape among titles and notes: its header, its first row and its numbers.

SAMPLE = 100_000  # characters from the top of a file, and as many from all through it


class Layout(NamedTuple):
    separator: str
    decimal: str
    start: int  # the index of the first line of numbers
    header: list[str]  # its cells; empty if there is no header
    headings: list[Heading]  # of every column
    numeric: list[int]  # the columns that hold numbers


def layout_of(lines: list[str], separator: str | None, decimal: str | None) -> Layout:
    filled = [i for i, line in enumerate(lines) if line.strip(" \t,;")]
    count = max(20, SAMPLE * len(filled) // (sum(map(len, lines)) + 1))
    top, spread = filled[:count], filled[:: len(filled) // count + 1]
    sample = [lines[i] for i in sorted({*top, *spread})]
    separator = separator or separator_of([s for s in sample if not is_comment([s])])
    rows = [row for line in sample for row in split([line], separator)]
    numeric = _numeric_columns(rows)
    head = list(split(lines[: top[-1] + 1] if top else [], separator))
    start = next((i for i, row in enumerate(head) if is_data(row, numeric)), None)
    if start is None:
        shown = f"Line {top[-1] + 1} is {brief(lines[top[-1]])}. " if top else ""
        raise ValueError(
            f"no rows of numbers were found. {shown}Each cell must be a number alone, with the "
            "names once, in a line above. If the separator is unusual, give it as separator=."
        )
    data = [row for row in rows if is_data(row, numeric)]
    decimal = decimal or decimal_of([[r[i] for r in data if i < len(r)] for i in numeric])
    if separator == " ":
        head[:start] = (_spaced_header(line) for line in lines[:start])
    header, columns, below = _header(head[:start], numeric)
    # A first row with a slip in it must not pass for a title.
    start = next((i for i in below if _is_flawed_row(head[i], header, numeric)), start)
    width = len(columns) or Counter(map(len, data)).most_common(1)[0][0]
    columns += [heading("")] * (width - len(columns))
    named = [c if c.name else heading(f"column {i + 1}") for i, c in enumerate(columns)]
    for i, column in enumerate(named):
        if i not in numeric and i < len(head[start]):
            _look_for_unit(head[start][i], start + 1, column)
        elif not column.unit and any(row[i].endswith("°") for row in data if i < len(row)):
            named[i] = column._replace(unit="°")
    return Layout(separator, decimal, start, header, named, [i for i in numeric if i < width])


def _is_flawed_row(row: list[str], header: list[str], numeric: list[int]) -> bool:
    has_number = any(is_number(row[i]) for i in numeric if i < len(row))
    return has_number and len(row) >= len(header) and not is_comment(row) and not _are_units(row)


def _look_for_unit(cell: str, line: int, column: Heading) -> None:
    """A column of words is passed over quietly. But "2.5 cm" was meant as a number."""
    if (parts := re.fullmatch(r"[-+]?[\d.,]+\s*(\D+)", cell.strip())) and units.is_known(parts[1]):
        words = (
            f"{brief(cell)} in line {line} has its unit in the cell. Remove the units from that "
            f"column, and call it '{column.name} ({parts[1]})'."
        )
        if is_time(column):
            raise ValueError(words)
        notices.say(f"Left out {brief(column.text)}: {words}")


def _numeric_columns(rows: list[list[str]]) -> list[int]:
    """Those with more numbers than words, in the rows that look most like data."""
    rows = [row for row in rows if not is_comment(row)]
    counts = [sum(map(is_number, row)) for row in rows]
    least = min(2, max(counts, default=0)) or 1
    votes: Counter[int] = Counter()
    for row in (row for row, count in zip(rows, counts) if count >= least):
        for i, cell in enumerate(row):
            votes[i] += 0 if is_missing(cell) else 2 if is_number(cell) else -1
    return sorted(i for i, vote in votes.items() if vote > 0)


def is_data(row: list[str], numeric: list[int]) -> bool:
    """Has it numbers where they belong, and few words there? One number alone may be a title."""
    filled = [row[i] for i in numeric if i < len(row) and not is_missing(row[i])]
    count = sum(map(is_number, filled))
    alone = count == 1 and len(numeric) > 1 and (len(row) == 1 or len(filled) > 1)
    return count > len(filled) / 2 and not alone and not is_comment(row)


def _spaced_header(line: str) -> list[str]:
    """Between spaces, a unit or a quoted name stays in one piece."""
    line = line.strip().lstrip("#%/ ")
    if "\t" in line:
        return line.split("\t")
    pieces = re.findall(r'"[^"]*"|\S+(?: (?:\([^)]*\)|\[[^]]*\]|/ \S+)(?<!\)\)))?', line)
    if all(piece[0] in "([" for piece in pieces):
        return line.split()
    return [piece.strip('"') for piece in pieces]


def _header(
    above: list[list[str]], numeric: list[int]
) -> tuple[list[str], list[Heading], list[int]]:
    """The row that names most of the numbers; its headings, with units; the lines under it."""
    places = [i for i, row in enumerate(above) if any(map(str.strip, row))][-5:]
    rows = [[re.sub(r"^\s*(#+|//|%)\s*", "", above[i][0]), *above[i][1:]] for i in places]

    def merit(i: int) -> tuple[int, bool, bool, bool, int]:
        names = [rows[i][k] for k in numeric if k < len(rows[i]) and rows[i][k].strip()]
        timed = any(is_time(heading(name)) for name in names)
        words = sum(not is_number(name) for name in names)
        is_sure = timed and not all(units.is_known(name.strip(" ()[]")) for name in names)
        return min(words, max(2, len(numeric) // 2)), is_sure, not _are_units(rows[i]), timed, i

    best = max(range(len(rows)), key=merit, default=None)
    if best is None or merit(best)[0] < min(2, len(numeric)):
        return [], [], []
    columns = [heading(cell) for cell in rows[best]]
    for row in filter(_are_units, rows[best + 1 :]):
        for i, unit in enumerate(row[: len(columns)]):
            columns[i] = columns[i]._replace(unit=unit.strip(" ()[]-") or columns[i].unit)
    return rows[best], columns, places[best + 1 :]


def _are_units(row: list[str]) -> bool:
    filled = [cell.strip() for cell in row if cell.strip()]
    known = sum(cell[0] in "([" or units.is_known(cell) for cell in filled)
    return known >= len(filled) / 2 and not any(
        TIME.fullmatch(cell.lower()) or " " in cell.strip("()[] ") for cell in filled
    )


# Read the rows under a table's header, and say which lines were not rows of it.

MAX_CELLS = 100_000_000
BLOCK = 2_000  # cells read at one time: with many more, Python's garbage collector slows it down
Row = tuple[int, list[str]]  # a line's number, and its cells


class Body:
    """Reads blocks of plain numbers all at once, and any other block cell by cell."""

    def __init__(self, layout: Layout, decimal_given: bool) -> None:
        self.layout, self.decimal_given, self.width = layout, decimal_given, len(layout.headings)
        self.notes: list[Row] = []
        self.ended = False  # has another table begun?
        self.first_clocks: dict[int, tuple[int, float]] = {}  # of each column of times of day

    def read(self, lines: list[str]) -> Table:
        layout = self.layout
        if self.width * (len(lines) - layout.start) > MAX_CELLS:
            raise ValueError(f"it has more cells than the limit of {MAX_CELLS:,}")
        rows = itertools.islice(enumerate(split(lines, layout.separator), 1), layout.start, None)
        blocks, height = [], max(20, BLOCK // self.width)
        while not self.ended and (block := list(itertools.islice(rows, height))):
            quick = self._at_once(block)
            blocks.append(self._one_by_one(block) if quick is None else quick)
        numbers, *columns = np.concatenate(blocks, axis=1)
        self._report()
        named = [layout.headings[i] for i in layout.numeric]
        named = [
            column._replace(unit="s") if i in self.first_clocks else column
            for i, column in zip(layout.numeric, named)
        ]
        return Table(named, columns, numbers.astype(int))

    def _at_once(self, block: list[Row]) -> Array | None:
        """The line numbers, and then each column."""
        numbers, rows = [line for line, row in block if row], [row for _, row in block if row]
        if set(map(len, rows)) != {self.width}:
            return None
        if 0 not in self.layout.numeric and any(map(is_comment, rows)):  # else it is no number
            return None
        flat = list(itertools.chain.from_iterable(rows))
        texts = [flat[i :: self.width] for i in range(self.width)]
        columns = [plain_numbers(texts[i], self.layout.decimal) for i in self.layout.numeric]
        return None if any(column is None for column in columns) else np.array([numbers, *columns])

    def _one_by_one(self, block: list[Row]) -> Array:
        values = [[line, *self._values(line, row)] for line, row in self._data(block)]
        return np.array(values).reshape(-1, 1 + len(self.layout.numeric)).T

    def _data(self, block: list[Row]) -> Iterator[Row]:
        """Leave out empty rows, comments, notes and a repeated header. Stop at another table."""
        for line, row in block:
            filled = [cell for cell in row if not is_missing(cell)]
            if not filled or is_comment(row) or row == self.layout.header:
                continue
            numbers = sum(map(is_number, filled))
            labelled = self.layout.numeric[0] == 0 and row[0].strip()[:1].isalpha()  # as "mean" is
            if numbers and not labelled:
                yield line, row
                continue
            self.notes.append((line, row))
            if len(filled) > 1 and not numbers and self.layout.separator != " ":
                self.ended = True
                return

    def _values(self, line: int, row: list[str]) -> Iterator[float]:
        too_few = self.layout.separator == " " and len(row) < self.width
        if too_few or any(map(str.strip, row[self.width :])):
            raise ValueError(self._wrong_width(line, row))
        for i in self.layout.numeric:
            cell = row[i] if i < len(row) else ""
            value = number(cell, self.layout.decimal, self.decimal_given)
            if value is None and (clock := clock_seconds(cell)):
                day, second = self.first_clocks.setdefault(i, clock)
                value = round(86400 * (clock[0] - day) + clock[1] - second, 9)
            if value is None:
                raise ValueError(self._not_a_number(line, i, cell))
            yield value

    def _wrong_width(self, line: int, row: list[str]) -> str:
        words = f"line {line} has {len(row)} cells, and the table has {self.width} columns. "
        if self.layout.separator == ",":
            words += "If commas are both separators and decimal marks, export it with semicolons. "
        return words + f"Mend it, give the separator=, or stop before it: lines=(1, {line - 1})."

    def _not_a_number(self, line: int, column: int, cell: str) -> str:
        where = f"{brief(cell)} in line {line}, under {brief(self.layout.headings[column].text)},"
        readings = {mark: number(cell, mark, True) for mark in ".,"}
        if None not in readings.values():
            options = (f"{value:g} (decimal={mark!r})" for mark, value in readings.items())
            return f"{where} may be {' or '.join(options)}. Say which."
        if any(value is not None for value in readings.values()):
            return (
                f"{where} does not have the decimal mark {self.layout.decimal!r}. Use one mark "
                "all through the file, and give it as decimal=."
            )
        if CLOCK.fullmatch(cell.strip()):
            return f"{where} may be hours and minutes, or minutes and seconds. Write it as h:mm:ss."
        return (
            f"{where} is not a number. Mend it, empty it, or choose the lines to read, as in "
            f"lines=(1, {line - 1})."
        )

    def _report(self) -> None:
        if self.ended:
            line, row = self.notes.pop()
            notices.say(
                f"Another table starts in line {line}, with {brief(row)}, and was left out. "
                f"lines=({line}, None) reads it."
            )
        if self.notes:
            line, row = self.notes[0]
            more = f", and {len(self.notes) - 1} more" if len(self.notes) > 1 else ""
            notices.say(f"Left out as a note: line {line}, {brief(row)}{more}")
