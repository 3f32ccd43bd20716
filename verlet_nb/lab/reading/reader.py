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
    path: files.FilePath, time: str | int | None = None,
    *, units: dict[str, str] | None = None, rate: float | None = None,
    lines: tuple[int, int | None] | None = None, separator: str | None = None,
    decimal: str | None = None, member: str | None = None, encoding: str | None = None,
) -> Run:  # fmt: skip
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
    try:
        b"a".decode("utf-8" if encoding is None else encoding, "ignore")
    except (LookupError, TypeError):
        known = "a known one, such as 'gbk', 'shift_jis' or 'cp1251'"
        raise ValueError(f"encoding must be {known}, not {brief(encoding)}") from None
    chosen = _chosen(lines)
    try:
        found = text_in(source, member, encoding, chosen)
        separator, decimal = found.separator or separator, decimal or found.decimal
        layout = layout_of(found.lines, separator, decimal, found.names, found.above)
        table = _as_recorded(RowReader(layout, decimal != found.decimal).read(found.lines))
        table = _stamped(table, found, time is None and rate is None)
        run = run_of(measured(table, time, units, rate), source.name)
    except ValueError as error:
        raise ValueError(f"cannot read {source.name!r}: {error}") from None
    run._words, run._read = table.words, frozenset([*run.units.aliases, *run.units.values(), *run])
    return run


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


def _chosen(lines: Any) -> slice:
    lines = (1, None) if lines is None else lines
    if not isinstance(lines, (tuple, list)) or len(lines) != 2:
        raise TypeError(f"lines must be (first, last), such as (1, 500), not {brief(lines)}")
    first, last = checks.integer("the first line", lines[0], 1), lines[1]
    return slice(first - 1, None if last is None else checks.integer("the last line", last, first))


def _as_recorded(table: Table) -> Table:
    """`to_csv` writes the name tip_x as "tip x". Give such a file its own names back."""
    if table.headings[0].text != "time (s)" or not all(h.name.islower() for h in table.headings):
        return table
    named = [column._replace(name=column.name.replace(" ", "_")) for column in table.headings]
    return table._replace(headings=named)
