"""Read a column's heading, such as "Angle (rad) Run #2", as a name and a unit."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from . import units

BRACKETS = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\]")
TRAILING_UNIT = re.compile(r"(.+?)(\s+/\s+|\s*/\s*|\s+in\s+|,\s*|_| )(\S+)")
SUFFIX = re.compile(  # units that are hardly ever part of a name: theta_rad, Dist cm, timeMs
    r"(.+?)(?:[_ ]|(?<=[a-z])(?=[A-Z]))((?i:rad|radians|deg|degrees|cm|mm|km|kg|ms)|(?<=_)m)"
)
RUN = re.compile(r"^[^:]+:\s+|\s*\b(?:run|trial)\s*#?\s*\d+\s*", re.IGNORECASE)
TIMES = (
    "t|time|times|timestamp|time stamp|elapsed|elapsed time|time elapsed|zeit|temps|tiempo|tempo|"
    "tijd|tid|aika|czas|čas|zaman|idő|время|час|时间|時間|시간"
)
TIME = re.compile(rf"({TIMES}) ?\d*")
CLOCKS = ("seconds", "sec", "secs", "millis", "milliseconds", "ms", "micros", "microseconds")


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
    """An Arduino's "millis" is both a name and a unit."""
    return name.lower() if name.lower() in CLOCKS else ""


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
    in_time = not column.unit or column.unit == "S" or units.factor(column.unit, "s") is not None
    return in_time and (name in CLOCKS or TIME.fullmatch(name) is not None)  # not "T (°C)"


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
