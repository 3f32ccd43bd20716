"""Make a table of measurements into a time axis and named columns with units."""

import numbers
import re
from typing import Any, NamedTuple

import numpy as np

from ..core import checks, notices
from ..core.checks import Array, brief
from . import headings
from .headings import Heading
from .units import factor

FRAMES = "frames"  # the unit of a time axis that still needs a `rate`
COUNTS = re.compile(r"frames?|slice|samples?|index|step|n|nr|no", re.IGNORECASE)


class Table(NamedTuple):
    """Columns of numbers, as they stand in a file or a DataFrame."""

    headings: list[Heading]
    columns: list[Array]
    lines: Array | None = None  # in the file, of each row


class Measured(NamedTuple):
    columns: dict[str, Array]  # "time" comes first
    units: dict[str, str]
    aliases: dict[str, str]  # other spellings of the names


def measured(table: Table, time: Any, units: Any, rate: Any) -> Measured:
    """The arguments are those of `read_csv`."""
    rate = None if rate is None else checks.number("rate", rate, 1e-9, unit="1/s")
    table = _with_units(table, units)
    if time is None and rate and not any(map(headings.is_time, table.headings)):
        table, time = _counted(table)
    clocks, kept = _choose(table, time)
    clock, times = table.headings[clocks[0]], _one_clock(table, clocks)
    rows = _in_order(times, table, [table.columns[i] for i in kept])
    scale, time_unit = _time_scale(clock, times[rows], rate)
    own, *names = headings.short_names([clock, *(table.headings[i] for i in kept)])
    _, *names = headings.numbered(["time", *names])
    found = Measured({"time": times[rows] * scale}, {"time": time_unit}, {})
    found.aliases.update(dict.fromkeys((own, clock.name, clock.text), "time"))
    for name, i in zip(names, kept):
        found.columns[name], found.units[name] = table.columns[i][rows], table.headings[i].unit
        found.aliases.update(dict.fromkeys(table.headings[i][:2], name))
    return found


def _index(table: Table, argument: str, name: Any) -> int:
    """The column that a user means by a name, a whole heading or a number from 0."""
    if isinstance(name, numbers.Integral):
        return checks.integer(argument, name, 0, len(table.columns) - 1)
    short = headings.short_names(table.headings)
    for spellings in (short, *zip(*(column[:2] for column in table.headings))):
        if (found := headings.find(name, spellings)) is not None:
            return spellings.index(found)
    raise ValueError(f"{argument} cannot be {brief(name)}. {checks.suggest(name, short[:40])}")


def _with_units(table: Table, units: Any) -> Table:
    if units is None:
        return table
    if not isinstance(units, dict) or not all(isinstance(unit, str) for unit in units.values()):
        raise TypeError(f'units must be a dict such as {{"x": "cm"}}, not {brief(units)}')
    columns = list(table.headings)
    for name, unit in units.items():
        i = _index(table, "a name in units", name)
        columns[i] = columns[i]._replace(unit=unit)
    return table._replace(headings=columns)


def _counted(table: Table) -> tuple[Table, int]:
    """With a rate and no times: the column of frame numbers, or else a count of the rows."""
    for i, column in enumerate(table.headings):
        if COUNTS.fullmatch(column.name) and column.name != "N":
            return table, i
    count = np.arange(len(table.columns[0]), dtype=float)
    every = [*table.headings, Heading("row", "row", "")], [*table.columns, count]
    return Table(*every, table.lines), len(table.columns)


def _choose(table: Table, time: Any) -> tuple[list[int], list[int]]:
    """The columns of times, and those that go with them."""
    every = range(len(table.columns))
    clocks = [i for i in every if headings.is_time(table.headings[i])]
    if len(clocks) > 1 or clocks != [0]:  # further on, a T is more often a period or a temperature
        shouted = all(h.name.isupper() and h.name not in ("L", "M") for h in table.headings)
        clocks = [i for i in clocks if table.headings[i].name != "T" or shouted]
    if time is not None:
        chosen = _index(table, "time", time)
        if chosen in clocks and _are_runs(table, clocks):
            place = clocks.index(chosen)
            every = every[chosen if place else 0 : [*clocks, None][place + 1]]
        clocks = [chosen]
    elif not clocks:
        names, texts = headings.short_names(table.headings), [h.text for h in table.headings[:12]]
        raise ValueError(
            f"no column looks like the time: they are {', '.join(map(brief, texts))}. Choose "
            f"one, as in time={names[0]!r}. For frames or samples, give how many there are in a "
            "second, as in rate=30."
        )
    elif not _are_runs(table, clocks):  # such as a date beside the seconds
        clocks = [max(clocks, key=lambda i: bool(table.headings[i].unit))]
    return clocks, sorted(set(every) - set(clocks))


def _are_runs(table: Table, clocks: list[int]) -> bool:
    """Are these the times of runs side by side, each followed by its own measurements?"""
    return len(clocks) > 1 and bool(np.diff([*clocks, len(table.columns)]).min() > 1)


def _one_clock(table: Table, clocks: list[int]) -> Array:
    """Runs side by side share a time axis only if their times agree."""
    times = table.columns[clocks[0]]
    for i in clocks[1:]:
        differ = np.abs(table.columns[i] - times) > 1e-9
        if differ.any() or table.headings[i].unit != table.headings[clocks[0]].unit:
            names = headings.short_names(table.headings)
            raise ValueError(
                f"it holds {len(clocks)} runs side by side, and their times differ in "
                f"{_place(table, differ.argmax())}. Choose one run, as in "
                f"time={names[clocks[0]]!r} or time={names[i]!r}."
            )
        times = np.where(np.isnan(times), table.columns[i], times)
    return times


def _in_order(times: Array, table: Table, kept: list[Array]) -> Array:
    """The rows that have a time, from the earliest."""
    rows, untimed = np.flatnonzero(np.isfinite(times)), np.flatnonzero(~np.isfinite(times))
    if not len(rows):
        raise ValueError("there are no times in it. Name another column with time=.")
    lost = untimed[np.isfinite([column[untimed] for column in (times, *kept)]).any(axis=0)]
    if len(lost):
        notices.say(f"Left out for want of a time: {len(lost)} rows, from {_place(table, lost[0])}")
    steps = np.diff(times[rows])
    if (steps >= 0).all() or (steps <= 0).all():
        return rows if times[rows[0]] <= times[rows[-1]] else rows[::-1]
    last, back = rows[(steps < 0).argmax() :][:2]
    remedy = "Sort the rows, or take one run at a time."
    if table.lines is not None:
        first_run = f"lines=(1, {table.lines[last]})"
        remedy = f"If a new run starts there, read one at a time, as in {first_run}."
    raise ValueError(
        f"the time goes back from {times[last]:g} to {times[back]:g} in {_place(table, back)}. "
        + remedy
    )


def _time_scale(clock: Heading, times: Array, rate: float | None) -> tuple[float, str]:
    """What the times are multiplied by, and the unit that they then have."""
    seconds = factor(clock.unit, "s")
    if rate and seconds:
        raise ValueError(f"rate={rate:g} is for frame numbers, and {clock.name!r} is a time")
    if rate or seconds:
        return seconds or 1 / (rate or 1), "s"
    if clock.unit or COUNTS.fullmatch(clock.name):
        return 1, clock.unit or FRAMES
    if len(times) > 20 and (times % 1 == 0).all() and np.median(np.diff(times)) >= 5:
        notices.say(
            f"{clock.name!r} has no unit, and is taken as seconds, though it rises in large whole "
            f"steps. Give its unit to settle that, as in units={{{clock.name!r}: 'ms'}}."
        )
    return 1, "s"


def _place(table: Table, row: Any) -> str:
    return f"row {row}" if table.lines is None else f"line {table.lines[row]}"


def table_of(data: Any) -> Table:
    """A dict of arrays, a DataFrame or an array with named fields, as a Table."""
    fields = getattr(getattr(data, "dtype", None), "names", None)
    if not fields and not hasattr(data, "items"):
        raise TypeError(
            f'a Run is made from a DataFrame or a dict such as {{"time": t, "x (m)": x}}, '
            f"not {brief(data)}"
        )
    pairs = [(name, data[name]) for name in fields] if fields else list(data.items())
    if getattr(getattr(data, "index", None), "name", None):
        pairs.insert(0, (data.index.name, data.index))
    known, table = getattr(data, "attrs", {}).get("units", {}), Table([], [])
    for name, values in pairs:
        column, (array, unit) = headings.heading(str(name)), as_column(name, values)
        table.headings.append(column._replace(unit=unit or known.get(name) or column.unit))
        table.columns.append(array)
    if len(lengths := {len(column) for column in table.columns}) != 1:
        raise ValueError(f"a Run needs columns of one length, not of {sorted(lengths)}")
    return table


def as_column(name: Any, values: Any) -> tuple[Array, str]:
    """A new array of floats; and "s" if they were dates or durations, which count in seconds."""
    try:
        array = np.asarray(values)
        if array.ndim == 1 and array.dtype.kind in "Mm":
            since = array - array[:1] if array.dtype.kind == "M" else array
            return since / np.timedelta64(1, "s"), "s"
        if array.ndim == 1 and array.dtype.kind != "c":
            return array.astype(float), ""
    except (TypeError, ValueError):
        pass
    raise TypeError(f"column {brief(name)} must be a list of numbers, not {brief(values)}")
