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
from ...core.language import mark, tr
from .. import units
from ..columns import TIME, Heading, Table, heading, is_time, plain

SEPARATORS = ("\t", ";", "|", ",", " ")  # the first wins a tie; " " is any run of spaces and tabs
COMMENTS = ("#", "//", "%")
MISSING = {"", "-", "--", "---", "–", "—", "?", "na", "n/a", "nan", "null", "none", "ovf"}
TRUTHS = {"true": 1.0, "false": 0.0}
FAILED = re.compile(r"#(n/[ad]|nv|\S+[!?])")  # a spreadsheet's #DIV/0!, in any language
NUMERAL = re.compile(
    r"'?[-+−]?(?:(?:\d[\d.,'’\xa0\u202f]*|[.,]\d+)(?<=[\d.])(?:e[-+−]?\d+)?|inf|infinity|∞)"
)
SUFFIXED = re.compile(r"([-+−]?[\d.,]*\d(?:[eE][-+]?\d+)?) ?([^\d\s.,][^\s\d]*2?)")  # 12.5°, 3 cm
EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")  # 1,234: a fraction, or over a thousand?
GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([.,'’\xa0\u202f ])\d{3}(?:\1\d{3})*")
CLOCK = re.compile(r"(?:(\d{4}-\d\d-\d\d)[T ])?(?:(\d+):)?(\d\d?):(\d\d(?:[.,]\d+|:\d{3})?)Z?")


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


def without_unit(cell: str) -> tuple[str, str]:
    """A cell's text, and the unit that follows its number, if one does."""
    parts = SUFFIXED.fullmatch(cell := cell.strip())
    return (parts[1], parts[2]) if parts and units.is_known(parts[2]) else (cell, "")


def is_number(cell: str) -> bool:
    """Is it a number, with either decimal mark; or a time of day; or true or false?"""
    text = without_unit(cell)[0]
    return bool(NUMERAL.fullmatch(text.lower()) or CLOCK.fullmatch(text) or text.lower() in TRUTHS)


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
    columns = [[without_unit(cell)[0] for cell in column if is_number(cell)] for column in columns]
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
    text = cell.strip().removeprefix("'").replace("−", "-").replace("∞", "inf")
    if is_missing(text) or text.lower() in TRUTHS:
        return TRUTHS.get(text.lower(), math.nan)
    whole, point, fraction = text.partition(decimal)
    if (groups := GROUPED.fullmatch(whole)) and (is_sure or not EITHER.fullmatch(text)):
        whole = whole.replace(groups[1], "")
    if {".", ","} & set(whole + fraction):
        return None
    try:
        return float(f"{whole}.{fraction}" if point else whole)
    except ValueError:
        return None


def clock_seconds(cell: str, unit: str = "") -> tuple[int, float] | None:
    """The day, and the seconds since its midnight, of "12:30:05.2" or "2024-05-01 12:30:05".

    12:30 may be hours or minutes, so it needs a `unit` such as "h:min" or "min:s".
    """
    if not (parts := CLOCK.fullmatch(cell.strip())):
        return None
    date, hours, minutes, seconds = parts.groups()
    if not hours and (date or (seconds.isdigit() and not re.match(r"(?i)m\w*:", unit))):
        if not (date or re.match(r"(?i)h\w*:", unit)):
            return None
        hours, minutes, seconds = minutes, seconds, "0"
    day = datetime.date.fromisoformat(date).toordinal() if date else 0
    return day, 3600 * int(hours or 0) + 60 * int(minutes) + float(re.sub("[,:]", ".", seconds))


SAMPLE = 100_000  # characters from the top of a file, and as many from all through it


class Layout(NamedTuple):
    separator: str
    decimal: str
    start: int  # the index of the first line of numbers
    header: list[str]  # its cells; empty if there is no header
    headings: list[Heading]  # of every column
    numeric: list[int]  # the columns that hold numbers, or nothing
    suffixes: dict[int, str]  # the unit that a column has in its cells


def layout_of(
    lines: list[str], separator: str | None, decimal: str | None, names: list[str], above: list[str]
) -> Layout:
    """The source may give the columns' `names`. The lines `above` may lend only a header."""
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
            f"no rows of numbers were found. {shown}Each cell must be one number, with the "
            "names in a line above. If the separator is unusual, give it as separator=."
        )
    data = [row for row in rows if is_data(row, numeric)]
    decimal = decimal or decimal_of([[r[i] for r in data if i < len(r)] for i in numeric])
    usual = Counter(map(len, data)).most_common(1)[0][0]
    header, columns, below = _header(lines[:start], separator, numeric, usual)
    is_cut = separator == "," and "." not in "".join(data[0])  # by decimal commas, perhaps
    fits = len(header) == usual or (separator != " " and (len(header) > usual or is_cut))
    if not fits and not any(TIME.fullmatch(plain(c.name)) for c in columns):  # it is a title
        header, columns, below = [], [], []
    if not header:
        worded = (line for line in reversed(above) if re.search(r"[^\W\deE]", line))
        worded = (line for line in worded if not is_data(next(split([line], separator)), numeric))
        lent = _header([*itertools.islice(worded, 5)][::-1], separator, numeric, usual)
        if len(lent[0]) == usual and (separator != " " or any(map(is_time, lent[1]))):
            header, columns = lent[:2]
    if names:
        header, columns, below = list(names), [heading(name) for name in names], []
    # A first row with a slip in it must not pass for a title.
    start = next((i for i in below if _is_flawed_row(head[i], header, numeric)), start)
    width = len(columns) or usual
    columns += [heading("")] * (width - len(columns))
    named = [c if c.name else heading(f"column {i + 1}") for i, c in enumerate(columns)]
    suffixes, kept = {}, []
    for i, column in enumerate(named):
        cells = [row[i] for row in data if i < len(row) and not is_missing(row[i])]
        if i in numeric or (columns[i].name and not cells):
            kept.append(i)
            suffixes[i] = next(filter(None, (without_unit(cell)[1] for cell in cells)), column.unit)
            named[i] = column._replace(unit=suffixes[i])
    return Layout(separator, decimal, start, header, named, kept, suffixes)


def _is_flawed_row(row: list[str], header: list[str], numeric: list[int]) -> bool:
    has_number = any(is_number(row[i]) for i in numeric if i < len(row))
    return has_number and len(row) >= len(header) and not is_comment(row) and not _are_units(row)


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
    lines: list[str], separator: str, numeric: list[int], width: int
) -> tuple[list[str], list[Heading], list[int]]:
    """The row that names most of the numbers; its headings, with units; the lines under it."""
    above = list(split(lines, separator))
    places = [i for i, row in enumerate(above) if any(map(str.strip, row))][-5:]
    for i in (i for i in places if separator == " " or len(above[i]) == 1):
        pieces = _spaced_header(lines[i])  # a header is often typed with spaces, whatever its rows
        is_sure = any(is_time(heading(p)) for p in pieces) or i == places[-1] and _are_units(pieces)
        above[i] = pieces if separator == " " or (len(pieces) == width and is_sure) else above[i]
    rows = [[re.sub(r"^\s*(#+|//|%)\s*", "", above[i][0]), *above[i][1:]] for i in places]

    def merit(i: int) -> tuple[int, ...]:
        names = [rows[i][k] for k in numeric if k < len(rows[i]) and rows[i][k].strip()]
        words, is_names = sum(not is_number(name) for name in names), not _are_units(rows[i])
        timed = any(is_time(heading(name)) for name in names)
        says_time = any(TIME.fullmatch(plain(heading(name).name)) for name in names)
        is_sure = timed and not all(units.is_known(name.strip(" ()[]")) for name in names)
        return min(words, max(2, len(numeric) // 2)), says_time, is_sure, is_names, timed, i

    best = max(range(len(rows)), key=merit, default=None)
    if best is None or merit(best)[0] < min(2, len(numeric)):
        return [], [], []
    columns = [heading(cell) for cell in rows[best]]
    clock = next((k for k, column in enumerate(columns) if is_time(column)), -1)
    for row in rows[best + 1 :]:
        if _are_units(row) or (0 <= clock < len(row) and units.factor(row[clock].strip(), "s")):
            for i, unit in enumerate(row[: len(columns)]):
                columns[i] = columns[i]._replace(unit=unit.strip(" ()[]-") or columns[i].unit)
    is_alike = best and merit(best)[1] and merit(best - 1)[:2] == merit(best)[:2]
    if is_alike and len(names := rows[best - 1]) == len(columns):  # names above their symbols
        pairs = zip(columns, names)
        columns = [c._replace(text=c.name, name=name.strip() or c.name) for c, name in pairs]
    return rows[best], columns, places[best + 1 :]


def _are_units(row: list[str]) -> bool:
    filled = [cell.strip() for cell in row if cell.strip()]
    known = sum(cell[0] in "([" or units.is_known(cell) for cell in filled)
    is_name = (TIME.fullmatch(cell.lower()) or " " in cell.strip("()[] ") for cell in filled)
    return known >= len(filled) / 2 and not any(is_name)


MAX_CELLS = 100_000_000
BLOCK = 2_000  # cells read at one time: with many more, Python's garbage collector slows it down
WORDS = mark("Left out the column {name}: most of it is not numbers. Line {line} has {text}.")
ANOTHER = mark(
    "Another table starts in line {line}, with {text}, and was left out. "
    "lines=({line}, None) reads it."
)
Row = tuple[int, list[str]]  # a line's number, and its cells


class RowReader:
    """Reads blocks of plain numbers all at once, and any other block cell by cell."""

    def __init__(self, layout: Layout, decimal_given: bool) -> None:
        self.layout, self.decimal_given, self.width = layout, decimal_given, len(layout.headings)
        self.notes: list[Row] = []
        self.ended = False  # has another table begun?
        self.lines: list[str] = []
        self.others: dict[int, Row] = {}  # of each column of words: a line and a cell with a digit
        self.clocks: dict[int, dict[int, str]] = {}  # of each column: its times of day, by line
        self.day = 0  # the first date, from which they count

    def read(self, lines: list[str]) -> Table:
        layout, self.lines = self.layout, lines
        if self.width * (len(lines) - layout.start - lines.count("")) > MAX_CELLS:
            raise ValueError(f"it has more cells than the limit of {MAX_CELLS:,}")
        rows = itertools.islice(enumerate(split(lines, layout.separator), 1), layout.start, None)
        filled, blocks, height = (row for row in rows if row[1]), [], max(20, BLOCK // self.width)
        while not self.ended and (block := list(itertools.islice(filled, height))):
            quick = self._at_once(block)
            blocks.append(self._one_by_one(block) if quick is None else quick)
        numbers, *columns = np.concatenate(blocks, axis=1)
        self._report()
        named = [layout.headings[i] for i in layout.numeric]
        for k, i in ((k, i) for k, i in enumerate(layout.numeric) if i in self.clocks):
            named[k], columns[k] = named[k]._replace(unit="s"), self._elapsed(i, columns[k])
        others = (h.text for i, h in enumerate(layout.headings) if i not in layout.numeric)
        words = tuple(text for text in others if text in layout.header)
        return Table(named, columns, numbers.astype(int), words)

    def _elapsed(self, column: int, seconds: Array) -> Array:
        """Times of day count from the first. Among plain seconds, 1:00.5 is 60.5."""
        known, named = seconds[np.isfinite(seconds)], self.layout.headings[column]
        if len(known) == len(self.clocks[column]):
            return (seconds - known[0]).round(9)
        line, cell = next(iter(self.clocks[column].items()))
        is_seconds = ":" in named.unit or units.factor(named.unit or "s", "s") == 1
        if "-" in cell or not (is_time(named) and is_seconds):
            where = f"{brief(cell)} in line {line}, under {brief(named.text)},"
            raise ValueError(f"{where} is a date or a time, among plain numbers. Type it again.")
        return seconds

    def _at_once(self, block: list[Row]) -> Array | None:
        """The line numbers, and then each column."""
        numbers, rows = zip(*block)
        if set(map(len, rows)) != {self.width}:
            return None
        if 0 not in self.layout.numeric and any(map(is_comment, rows)):  # else it is no number
            return None
        flat = list(itertools.chain.from_iterable(rows))
        texts = [flat[i :: self.width] for i in range(self.width)]
        columns = [plain_numbers(texts[i], self.layout.decimal) for i in self.layout.numeric]
        if any(column is None for column in columns):
            return None
        if len(self.layout.numeric) + len(self.others) < self.width:
            for line, row in zip(numbers, rows):
                self._look_at_words(line, row)
        return np.array([numbers, *columns])

    def _look_at_words(self, line: int, row: list[str]) -> None:
        for i, cell in enumerate(row[: self.width]):
            if i not in self.layout.suffixes and i not in self.others and re.search(r"\d", cell):
                self.others[i] = line, [cell]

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
            first = "".join(row[: self.layout.numeric[0] + 1]).strip()
            labelled = first[:1].isalpha() and row[self.layout.numeric[0] :][:1] == [
                first
            ]  # "mean"
            if numbers and not labelled:
                yield line, row
                continue
            self.notes.append((line, row))
            if len(set(filled)) > 1 and not numbers and self._starts_a_table(line):
                self.ended = True
                return

    def _starts_a_table(self, line: int) -> bool:
        """Is this line of words a header? Not if the rows go on below it as they did above."""
        layout = self.layout
        clock = next((i for i in layout.numeric if is_time(layout.headings[i])), layout.numeric[0])
        sides = self.lines[max(layout.start, line - 20) : line], self.lines[line : line + 20]
        rows = (split(lines, layout.separator) for lines in sides)
        above, below = ([row for row in side if is_data(row, layout.numeric)] for side in rows)
        if not above or not below:
            return False
        if len(below[0]) != len(above[-1]) or not self.lines[line - 2].strip(" \t,;"):
            return True
        cells = (row[clock] if clock < len(row) else "" for row in (above[0], above[-1], below[0]))
        early, last, first = (self._read(clock, cell) or 0 for cell in cells)
        return first < last if early <= last else first > last

    def _read(self, column: int, cell: str, line: int = 0) -> float | None:
        text, unit = without_unit(cell)
        value = number(text, self.layout.decimal, self.decimal_given)
        if value is None and (clock := clock_seconds(cell, self.layout.suffixes[column])):
            if line:
                self.clocks.setdefault(column, {})[line] = cell
            self.day = self.day or clock[0]
            return 86400 * (clock[0] and clock[0] - self.day) + clock[1]
        size = units.factor(unit, self.layout.suffixes[column]) if unit else 1
        return None if value is None or size is None else value * size

    def _values(self, line: int, row: list[str]) -> Iterator[float]:
        too_few = self.layout.separator == " " and len(row) < self.width
        if too_few or any(map(str.strip, row[self.width :])):
            raise ValueError(self._wrong_width(line, row))
        self._look_at_words(line, row)
        for i in self.layout.numeric:
            cell = row[i] if i < len(row) else ""
            if (value := self._read(i, cell, line)) is None:
                raise ValueError(self._not_a_number(line, i, cell))
            yield value

    def _wrong_width(self, line: int, row: list[str]) -> str:
        words = f"line {line} has {len(row)} cells, and the table has {self.width} columns. "
        if self.layout.separator == ",":
            words += "If commas are both separators and decimal marks, export it with semicolons. "
        return words + f"Mend it, give the separator=, or stop before it: lines=(1, {line - 1})."

    def _not_a_number(self, line: int, column: int, cell: str) -> str:
        where = f"{brief(cell)} in line {line}, under {brief(self.layout.headings[column].text)},"
        readings = {sign: number(cell, sign, True) for sign in ".,"}
        if None not in readings.values():
            options = (f"{value:g} (decimal={sign!r})" for sign, value in readings.items())
            return f"{where} may be {' or '.join(options)}. Say which."
        if any(value is not None for value in readings.values()):
            cure = "Use one mark all through the file, and give it as decimal=."
            return f"{where} does not have the decimal mark {self.layout.decimal!r}. {cure}"
        if CLOCK.fullmatch(cell.strip()):
            cure = "Say which in the heading, as (h:min) or (min:s)."
            return f"{where} may be hours and minutes, or minutes and seconds. {cure}"
        cure = f"Mend it, empty it, or choose the lines to read, as in lines=(1, {line - 1})."
        return f"{where} is not a number. {cure}"

    def _report(self) -> None:
        for i, (line, (cell,)) in self.others.items():
            name = brief(self.layout.headings[i].text)
            notices.say(tr(WORDS, name=name, line=line, text=brief(cell)))
        if self.ended:
            line, row = self.notes.pop()
            notices.say(tr(ANOTHER, line=line, text=brief(row)))
        for line, row in self.notes[:1]:
            words = tr("Left out as a note: line {line}, {text}", line=line, text=brief(row))
            more = len(self.notes) - 1
            notices.say(words + tr(", and {count} more", count=more) * bool(more))
