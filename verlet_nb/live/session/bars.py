"""Live bars: a Picture like the graph's, with one bar for each measurement and their sum."""

import itertools

import numpy as np

from ...core import colors
from ...core.checks import XY, Array
from ...core.model import Model
from ...core.params import label
from ...core.picture import Labels, Lines, Picture, Polygons, Shape
from ...lab import everyday
from ...lab.rows import Rows, units_of

LEFT, RIGHT, MARGIN = 8.5, 6.5, 0.7  # in heights of a letter
Bar = tuple[str, float, str]  # its words, value and colour


def bars(
    models: list[Model], tables: list[Rows], names: list[str], captions: list[str], size: XY
) -> Picture:
    """Those of one unit share a scale, which holds all that the view has played."""
    rows: list[str | tuple[Bar, str, float, float]] = []  # a caption, or a bar and its scale
    tones, units = dict(zip(names, itertools.cycle(colors.SERIES))), units_of(models, names)
    for unit in dict.fromkeys(units.values()):
        group = [name for name in names if units[name] == unit]
        values = [_values(table, group, _can_be_added(group, unit)) for table in tables]
        known = np.nan_to_num(np.concatenate(values), posinf=0, neginf=0)
        low, high = known.min(initial=0), known.max(initial=0)
        words, inks = [*map(label, group), "sum"], [*map(tones.__getitem__, group), colors.GREY]
        for caption, data in zip(captions, values):
            rows += [caption] * (len(models) > 1)
            rows += [(bar, unit, low, high) for bar in zip(words, data[-1].tolist(), inks)]
    width, height = size[0], max(size[1], 1.4 * len(rows) + 2 * MARGIN)
    tall = min(3.2, (height - 2 * MARGIN) / len(rows))
    shapes: list[Shape] = []
    for i, row in enumerate(rows):
        y = height / 2 + tall * ((len(rows) - 1) / 2 - i)
        if isinstance(row, str):
            shapes.append(Labels((MARGIN, y), row[:44], size=1, align="left"))
        else:
            shapes += _bar(*row, width, y, tall)
    return Picture(*shapes, bounds=(0, 0, width, height))


def _can_be_added(names: list[str], unit: str) -> bool:
    """Are they energies that do not overlap?"""
    twice = "potential" in names and {"gravitational", "elastic"} & {*names}
    return unit == "J" and len(names) > 1 and not ({"energy", "work"} & {*names} or twice)


def _values(rows: Rows, names: list[str], summed: bool) -> Array:
    """A column for each name, and maybe their sum."""
    data = np.full((rows.count, len(names)), np.nan)
    for k, name in enumerate(names):
        if name in rows.names:
            data[:, k] = rows.data[: rows.count, 1 + rows.names.index(name)]
    return np.column_stack([data, data.sum(axis=1)]) if summed else data


def _bar(
    bar: Bar, unit: str, low: float, high: float, width: float, y: float, tall: float
) -> list[Shape]:
    (words, value, tone), known = bar, abs(bar[1]) < 1e300
    value = value if known and abs(value) > 1e-5 * (high - low) else 0.0  # not round-off
    right, (unit, many) = width - RIGHT, everyday.unit_for(max(high, -low), unit)
    zero, end = (LEFT + (x - low) / (high - low or 1) * (right - LEFT) for x in (0, value))
    upper, lower = y + 0.35 * tall, y - 0.35 * tall
    number = everyday.written(value * many, unit) if known else "–"
    return [
        Polygons([(LEFT, upper), (right, upper), (right, lower), (LEFT, lower)], "#efede6"),
        Polygons([(zero, upper), (end, upper), (end, lower), (zero, lower)], tone),
        Lines([(zero, y + tall / 2), (zero, y - tall / 2)], colors.GREY, 0.08),
        Labels((MARGIN, y), words[:15], size=1, align="left"),
        Labels((width - MARGIN, y), number, size=1, align="right"),
    ]
