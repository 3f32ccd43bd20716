"""Read the rows under a table's header, and say which lines were not rows of it."""

import itertools
from collections.abc import Iterator

import numpy as np

from ...core import notices
from ...core.checks import Array, brief
from ..columns import Table
from . import cells
from .cells import is_comment, is_missing, is_number
from .layout import Layout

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
        rows = itertools.islice(
            enumerate(cells.split(lines, layout.separator), 1), layout.start, None
        )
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
        columns = [cells.plain_numbers(texts[i], self.layout.decimal) for i in self.layout.numeric]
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
            value = cells.number(cell, self.layout.decimal, self.decimal_given)
            if value is None and (clock := cells.clock_seconds(cell)):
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
        readings = {mark: cells.number(cell, mark, True) for mark in ".,"}
        if None not in readings.values():
            options = (f"{value:g} (decimal={mark!r})" for mark, value in readings.items())
            return f"{where} may be {' or '.join(options)}. Say which."
        if any(value is not None for value in readings.values()):
            return (
                f"{where} does not have the decimal mark {self.layout.decimal!r}. Use one mark "
                "all through the file, and give it as decimal=."
            )
        if cells.CLOCK.fullmatch(cell.strip()):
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
