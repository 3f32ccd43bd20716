"""Find a table's shape among titles and notes: its header, its first row and its numbers."""

import re
from collections import Counter
from typing import NamedTuple

from ...core import notices
from ...core.checks import brief
from .. import headings, units
from ..headings import Heading
from . import cells
from .cells import is_comment, is_missing, is_number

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
    separator = separator or cells.separator_of([s for s in sample if not is_comment([s])])
    rows = [row for line in sample for row in cells.split([line], separator)]
    numeric = _numeric_columns(rows)
    head = list(cells.split(lines[: top[-1] + 1] if top else [], separator))
    start = next((i for i, row in enumerate(head) if is_data(row, numeric)), None)
    if start is None:
        shown = f"Line {top[-1] + 1} is {brief(lines[top[-1]])}. " if top else ""
        raise ValueError(
            f"no rows of numbers were found. {shown}Each cell must be a number alone, with the "
            "names once, in a line above. If the separator is unusual, give it as separator=."
        )
    data = [row for row in rows if is_data(row, numeric)]
    decimal = decimal or cells.decimal_of([[r[i] for r in data if i < len(r)] for i in numeric])
    if separator == " ":
        head[:start] = (_spaced_header(line) for line in lines[:start])
    header, columns, below = _header(head[:start], numeric)
    # A first row with a slip in it must not pass for a title.
    start = next((i for i in below if _is_flawed_row(head[i], header, numeric)), start)
    width = len(columns) or Counter(map(len, data)).most_common(1)[0][0]
    columns += [headings.heading("")] * (width - len(columns))
    named = [c if c.name else headings.heading(f"column {i + 1}") for i, c in enumerate(columns)]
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
        if headings.is_time(column):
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
        timed = any(headings.is_time(headings.heading(name)) for name in names)
        words = sum(not is_number(name) for name in names)
        is_sure = timed and not all(units.is_known(name.strip(" ()[]")) for name in names)
        return min(words, max(2, len(numeric) // 2)), is_sure, not _are_units(rows[i]), timed, i

    best = max(range(len(rows)), key=merit, default=None)
    if best is None or merit(best)[0] < min(2, len(numeric)):
        return [], [], []
    columns = [headings.heading(cell) for cell in rows[best]]
    for row in filter(_are_units, rows[best + 1 :]):
        for i, unit in enumerate(row[: len(columns)]):
            columns[i] = columns[i]._replace(unit=unit.strip(" ()[]-") or columns[i].unit)
    return rows[best], columns, places[best + 1 :]


def _are_units(row: list[str]) -> bool:
    filled = [cell.strip() for cell in row if cell.strip()]
    known = sum(cell[0] in "([" or units.is_known(cell) for cell in filled)
    return known >= len(filled) / 2 and not any(
        headings.TIME.fullmatch(cell.lower()) or " " in cell.strip("()[] ") for cell in filled
    )
