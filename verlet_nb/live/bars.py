"""Live bars: a Picture like the graph's, with one bar for each measurement and their sum."""

import itertools

import numpy as np

from ..core import colors
from ..core.model import Model
from ..core.params import label
from ..core.picture import Labels, Lines, Picture, Polygons, Shape
from ..lab.rows import Rows, units_of

LEFT, RIGHT, ROW, TEXT = 110, 226, 20, 12  # in units of which the picture is 300 wide
Bar = tuple[str, float, str]  # its words, value and colour


def bars(models: list[Model], tables: list[Rows], names: list[str], captions: list[str]) -> Picture:
    """Those of one unit share a scale, which holds all that the view has played."""
    shapes: list[Shape] = []
    top, tones = -4.0, dict(zip(names, itertools.cycle(colors.SERIES)))
    units = units_of(models, names)
    for unit in dict.fromkeys(units.values()):
        group = [name for name in names if units[name] == unit]
        summed = unit == "J" and len(group) > 1 and not {"energy", "work"} & {*group}
        summed = summed and not ("potential" in group and {"gravitational", "elastic"} & {*group})
        values = [_values(model, rows, group, summed) for model, rows in zip(models, tables)]
        known = np.nan_to_num(np.concatenate(values), posinf=0, neginf=0)
        low, high = known.min(initial=0), known.max(initial=0)
        for caption, data in zip(captions, values):
            if len(models) > 1:
                shapes.append(Labels((8, top - ROW / 2), caption[:44], size=TEXT, align="left"))
                top -= ROW
            words = [*map(label, group), "sum"]
            for bar in zip(words, data[-1].tolist(), [*map(tones.__getitem__, group), colors.GREY]):
                shapes += _bar(bar, unit, low, max(high, low + 1e-12), top)
                top -= ROW
            top -= 6
    return Picture(*shapes, bounds=(0, min(top, -90), 300, 0))  # a screen is no flatter


def _values(model: Model, rows: Rows, names: list[str], summed: bool) -> np.ndarray:
    """A column for each name, and maybe their sum. The last row is the present."""
    now, past = model.measure(), rows.data[: rows.count]
    data = np.full((len(past) + 1, len(names)), np.nan)
    for k, name in enumerate(names):
        data[:-1, k] = past[:, 1 + rows.names.index(name)] if name in rows.names else np.nan
        data[-1, k] = now.get(name, np.nan)
    return np.column_stack([data, data.sum(axis=1)]) if summed else data


def _bar(bar: Bar, unit: str, low: float, high: float, top: float) -> list[Shape]:
    (words, value, tone), known = bar, abs(bar[1]) < 1e300
    value = value if known and abs(value) > 1e-5 * (high - low) else 0.0  # not round-off
    zero, end = (LEFT + (x - low) / (high - low) * (RIGHT - LEFT) for x in (0, value))
    upper, lower, middle = top - 3, top - ROW + 3, top - ROW / 2
    return [
        Polygons([(LEFT, upper), (RIGHT, upper), (RIGHT, lower), (LEFT, lower)], "#efede6"),
        Polygons([(zero, upper), (end, upper), (end, lower), (zero, lower)], tone),
        Lines([(zero, top), (zero, top - ROW)], colors.GREY, 1),
        Labels((8, middle), words[:15], size=TEXT, align="left"),
        Labels((292, middle), f"{value:.4g} {unit}" if known else "–", size=TEXT, align="right"),
    ]
