"""Make a table of measurements into a time axis and named columns with units."""

import itertools
import numbers
import re
from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ..core import checks, notices
from ..core.checks import Array, brief
from ..core.language import tr
from . import units
from .units import factor

BRACKETS = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\]")
TRAILING_UNIT = re.compile(r"(.+?)(\s+/\s+|\s*/\s*|\s+in\s+|,\s*|_| )(\S+)")
SUFFIX = re.compile(  # units that are hardly ever part of a name: theta_rad, Dist cm, timeMs
    r"(.+?)(?:[_ ]|(?<=[a-z])(?=[A-Z]))((?i:rad|radians|deg|degrees|cm|mm|km|kg|ms)|(?<=_)m)"
)
RUN = re.compile(r"^[^:]+:\s*(?=\S)|\s*\b(?:run|trial)\s*#?\s*\d+\s*", re.IGNORECASE)
TIMES = (
    "t|time|times|timestamp|time stamp|elapsed|elapsed time|time elapsed|zeit|temps|tiempo|tempo|"
    "tijd|tid|aika|czas|čas|zaman|idő|время|час|时间|時間|시간"
)
TIME = re.compile(rf"({TIMES}) ?\d*")


class Heading(NamedTuple):
    text: str  # as it was written
    name: str
    unit: str


def heading(text: str) -> Heading:
    """The unit may be written "x (m)", "x [m]", "x / m", "x in m" or "x_cm"."""
    words = " ".join(text.split()).removeprefix("'")  # which to_csv puts before a formula
    if found := [*BRACKETS.finditer(words)]:
        last = found[-1]
        name = " ".join(f"{words[: last.start()]} {words[last.end() :]}".split())
        unit = (last[1] or last[2] or "").strip()
        return Heading(text, name or words, "" if unit == "t" else unit or _own_unit(name))  # x(t)
    if parts := TRAILING_UNIT.fullmatch(words):
        name, joint, unit = parts.groups()
        is_sure = joint not in ("_", " ") or TIME.fullmatch(plain(name))  # "mass_g" may be a name
        if joint == " / " or (is_sure and units.is_known(unit)):
            return Heading(text, name, unit)
    if parts := SUFFIX.fullmatch(words):  # it stays in the name, since x_cm may stand beside x
        return Heading(
            text, parts[1] if TIME.fullmatch(plain(parts[1])) else words, parts[2].lower()
        )
    return Heading(text, words, _own_unit(words))


def _own_unit(name: str) -> str:
    """An Arduino's "millis" is both a name and a unit; so is the start of "seconds_elapsed"."""
    unit, _, rest = plain(name).partition(" ")
    is_clock = len(unit) > 1 and unit not in ("min", "us", "ns", "hr") and factor(unit, "s")
    return unit if is_clock and (not rest or TIME.fullmatch(rest)) else ""


def plain(name: str) -> str:
    """A name without its letter case, and with spaces for underscores."""
    return " ".join(name.replace("_", " ").casefold().split())


def find(name: object, names: Iterable[str]) -> str | None:
    """The one of `names` that is meant: an equal one, or else the only one that is spelt alike."""
    if not isinstance(name, str):
        return None
    names = list(names)
    alike = [name] if name in names else [each for each in names if plain(each) == plain(name)]
    return alike[0] if len(alike) == 1 else None


def is_time(column: Heading) -> bool:
    name = plain(RUN.sub("", column.name))
    if (
        column.unit
        and factor(column.unit, "s") is None
        and (len(name) == 1 or units.is_known(column.unit))
    ):
        return False  # as "T (°C)"
    return bool(TIME.fullmatch(name) or _own_unit(name))


def short_names(columns: list[Heading]) -> list[str]:
    """The names, less a "Latest: " or a "Run #1" that they all have. Equal ones are numbered."""
    names = [column.name for column in columns]
    marks = {tuple(RUN.findall(name)) for name in names}
    if len(marks) == 1 and all(RUN.sub("", name) for name in names):
        names = [RUN.sub(" ", name).strip() for name in names]
    return numbered(names)


def numbered(names: list[str]) -> list[str]:
    taken, seen, unique = set(names), Counter[str](), []
    for name in names:
        seen[name] += 1
        if seen[name] > 1:
            options = (f"{name} {n}" for n in itertools.count(seen[name]))
            taken.add(name := next(option for option in options if option not in taken))
        unique.append(name)
    return unique


FRAMES = "frames"  # the unit of a time axis that still needs a `rate`
COUNTS = re.compile(r"frames?|slice|samples?|index|step|n|nr|no", re.IGNORECASE)


class Table(NamedTuple):
    """Columns of numbers, as they stand in a file or a DataFrame."""

    headings: list[Heading]
    columns: list[Array]
    lines: Array | None = None  # in the file, of each row
    words: tuple[str, ...] = ()  # the headings of the other columns


class Measured(NamedTuple):
    columns: dict[str, Array]  # "time" comes first
    units: dict[str, str]
    aliases: dict[str, str]  # other spellings of the names


def measured(table: Table, time: Any, units: Any, rate: Any) -> Measured:
    """The arguments are those of `read_csv`."""
    rate = None if rate is None else checks.number("rate", rate, 1e-9, unit="1/s")
    table = _with_units(table, units)
    if time is None and rate and not any(map(is_time, table.headings)):
        table, time = _counted(table)
    clocks, kept = _choose(table, time)
    clock, times = table.headings[clocks[0]], _one_clock(table, clocks)
    rows = _in_order(times, table, [table.columns[i] for i in kept])
    scale, time_unit = _time_scale(clock, times[rows], rate)
    own, *names = short_names([clock, *(table.headings[i] for i in kept)])
    _, *names = numbered(["time", *names])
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
    short = short_names(table.headings)
    for spellings in (short, *zip(*(column[:2] for column in table.headings))):
        if (found := find(name, spellings)) is not None:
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
    clocks = [i for i in every if is_time(table.headings[i])]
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
        names, texts = short_names(table.headings), [h.text for h in table.headings[:12]]
        raise ValueError(
            f"no column looks like the time: they are {', '.join(map(brief, texts))}. Choose "
            f"one, as in time={names[0]!r}. For frames or samples, give how many there are in a "
            "second, as in rate=30."
            + ("" if "".join(texts).isascii() else " If the names are garbled, give the encoding=.")
        )
    elif not _are_runs(table, clocks):  # such as a date beside the seconds
        clocks = [max(clocks, key=lambda i: bool(factor(table.headings[i].unit, "s")))]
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
            names = short_names(table.headings)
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
        notices.say(
            tr(
                "Left out because they have no time: {count} rows, from {place}",
                count=len(lost),
                place=_place(table, lost[0]),
            )
        )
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
        if is_time(clock) and not COUNTS.fullmatch(clock.unit):
            raise ValueError(
                f"the unit of {brief(clock.text)} is not one that is known. Give it as s, ms, µs, "
                f"ns, min or h, as in units={{{clock.name!r}: 'ms'}}. For counts, give rate=."
            )
        return 1, FRAMES if COUNTS.fullmatch(clock.unit or clock.name) else clock.unit
    if len(times) > 2 and np.median(np.diff(times)) >= 5:
        notices.say(
            tr(
                "{name!r} has no unit, and rises in steps too large to be taken as seconds. "
                "Give its unit, as in {example}.",
                name=clock.name,
                example=f"units={ {clock.name: 'ms'} }",
            )
        )
        return 1, ""
    are_whole = len(times) > 1 and (times == times.round()).all()  # as a logger's milliseconds are
    return 1, "" if are_whole else "s"


def _place(table: Table, row: Any) -> str:
    return (
        tr("row {number}", number=row)
        if table.lines is None
        else tr("line {number}", number=table.lines[row])
    )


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
        column, (array, unit) = heading(str(name)), as_column(name, values)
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
