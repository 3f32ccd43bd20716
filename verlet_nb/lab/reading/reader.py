"""read_csv: a file of measurements, as a Run."""

from typing import Any

import numpy as np

from ...core import checks
from ...core.checks import brief
from .. import files
from ..columns import Table, heading, is_time, measured
from ..run import Run, run_of
from .sources import Text, text_in
from .table import RowReader, clock_seconds, layout_of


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
    encoding: str | None = None,
) -> Run:
    """Read what Tracker, phyphox, a data logger or a spreadsheet wrote. "x (m)" gives `data["x"]`.

    Most files need only their path, and an error says when one needs more: the `time` column,
    `units` such as {"t": "ms"}, the `rate` of frames (1/s), the first and last `lines`, the
    `separator`, the `decimal` mark, the `member` of a zip or a workbook, or the text's `encoding`.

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
    if encoding is not None:
        _require_encoding(encoding)
    first, last = _first_and_last(lines)
    try:
        found = text_in(source, member, encoding)
        text, separator, decimal = (
            found.lines[:last],
            found.separator or separator,
            decimal or found.decimal,
        )
        layout = layout_of(
            text if first == 1 else _from_line(text, first), separator, decimal, found.names
        )
        if first > 1 and not layout.header:  # the header is above the chosen lines
            layout = layout_of(text, separator, decimal)._replace(start=layout.start)
        table = _as_recorded(RowReader(layout, decimal != found.decimal).read(text))
        table = _stamped(table, found, time is None and rate is None)
        run = run_of(measured(table, time, units, rate), source.name)
        run._words = table.words
        return run
    except ValueError as error:
        raise ValueError(f"cannot read {source.name!r}: {error}") from None


def _require_encoding(encoding: Any) -> None:
    try:
        b"a".decode(encoding, "ignore")
    except (LookupError, TypeError):
        example = "such as 'gbk', 'shift_jis' or 'cp1251'"
        raise ValueError(
            f"encoding must be a known one, {example}, not {brief(encoding)}"
        ) from None


def _stamped(table: Table, found: Text, needs_time: bool) -> Table:
    """A serial monitor's stamps are the time, unless the table has its own, which is truer."""
    if not found.stamps or table.lines is None:
        return table
    if any(map(is_time, table.headings)) or not (needs_time or len(table.columns) == 1):
        return table._replace(words=(*table.words, "the serial monitor's time stamps"))
    clocks = [clock_seconds(found.stamps.get(line, "")) or (0, np.nan) for line in table.lines]
    seconds = np.array(clocks)[:, 1]
    since = (seconds - np.fmin.reduce(seconds)).round(9)
    named = [  # the stamps are the first column
        heading(f"column {i + 2}") if column.text == f"column {i + 1}" else column
        for i, column in enumerate(table.headings)
    ]
    return Table([heading("time (s)"), *named], [since, *table.columns], *table[2:])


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
