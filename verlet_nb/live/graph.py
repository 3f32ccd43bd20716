"""The live graph: a Picture like any other, 300 units wide, with a panel for each unit."""

import itertools

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.model import Model
from ..core.params import label
from ..core.picture import Discs, Labels, Lines, Picture, Shape
from ..lab.rows import Rows, units_of

WINDOW = 10.0  # s
LEFT, RIGHT, PANEL, LINE, TEXT = 62, 292, 100, 16, 12
DOT, MAX_DOTS = 1.1, 600


def graph(
    models: list[Model],
    tables: list[Rows],
    names: list[str],
    captions: list[str],
    measured: dict[str, Array],
) -> Picture:
    """The last ten seconds of these measurements, with a readout of each.

    `measured` holds rows of (time, value) from an experiment, which are drawn as dots.
    """
    start, top = max(0, models[0].time - WINDOW), -4.0
    shapes: list[Shape] = []
    tones = itertools.cycle(colors.SERIES)
    units = units_of(models, names)
    for unit in dict.fromkeys(units.values()):
        curves, dots = [], np.zeros((0, 2))
        for name in (name for name in names if units[name] == unit):
            for model, rows, caption in zip(models, tables, captions):
                data, tone = _samples(rows, name, start, model.time), next(tones)
                whose = f", {caption.split(' = ')[-1]}" if len(models) > 1 else ""
                value = f"{data[-1, 1]:.5g} {unit}" if len(data) else "–"
                top -= LINE
                shapes += _readout(label(name) + whose, value, tone, top + 8)
                curves.append((data[:: len(data) // 700 + 1], tone))
            if name in measured:
                dots = np.vstack([dots, _in_window(measured[name], start)])
                top -= LINE
                shapes += _key(f"{label(name)}, data", top + 8)
        shapes += _panel(curves, dots, start, top - 8)
        top -= PANEL + 16
    ticks = [f"{start + WINDOW * share:.1f} s" for share in (0, 0.5, 1)]
    places = [(x, top - 4) for x in (LEFT + 8, (LEFT + RIGHT) / 2, RIGHT - 16)]
    shapes.append(Labels(places, ticks, colors.GREY, size=TEXT))
    return Picture(*shapes, bounds=(0, top - 14, 300, 0))


def _samples(rows: Rows, name: str, start: float, end: float) -> Array:
    """The (time, value) of a measurement from `start` to `end`, wherever it is finite."""
    if name not in rows.names:
        return np.zeros((0, 2))
    shown = slice(*np.searchsorted(rows.times(), (start, end + 1e-9)))
    data = rows.data[shown][:, [0, 1 + rows.names.index(name)]]
    return data[np.abs(data[:, 1]) < 1e300]


def _in_window(data: Array, start: float) -> Array:
    shown = data[slice(*np.searchsorted(data[:, 0], (start, start + WINDOW)))]
    return shown[:: len(shown) // MAX_DOTS + 1]


def _key(words: str, y: float) -> list[Shape]:
    dots = Discs([(x, y) for x in (9, 14, 19)], DOT, colors.INK)
    return [dots, Labels((26, y), words[:28], size=TEXT, align="left")]


def _readout(words: str, value: str, tone: str, y: float) -> list[Shape]:
    return [
        Lines([(8, y), (20, y)], tone, 3),
        Labels((26, y), words[:28], size=TEXT, align="left"),
        Labels((RIGHT, y), value, size=TEXT, align="right"),
    ]


def _panel(curves: list[tuple[Array, str]], dots: Array, start: float, top: float) -> list[Shape]:
    values = np.concatenate([dots[:, 1], *(data[:, 1] for data, _ in curves)])
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    # Never zoom in on round-off, or a steady energy would look like a wild one.
    middle, half = (low + high) / 2, max((high - low) / 2, 0.02 * max(abs(low), abs(high))) or 1
    levels = [top - PANEL * share for share in (0, 0.5, 1)]
    marks = (middle + half, middle, middle - half)
    ticks = [f"{mark:.3g}" if abs(mark) > half / 500 else "0" for mark in marks]
    shapes: list[Shape] = [
        Lines([[(LEFT, y), (RIGHT, y)] for y in levels], colors.FAINT, 1),
        Labels([(LEFT - 5, y) for y in levels], ticks, colors.GREY, size=TEXT, align="right"),
    ]
    scale = (RIGHT - LEFT) / WINDOW, PANEL / 2 / half
    shapes.append(Discs((dots - (start, middle)) * scale + (LEFT, levels[1]), DOT, colors.INK))
    for data, tone in curves:
        shapes.append(Lines((data - (start, middle)) * scale + (LEFT, levels[1]), tone, 1.6))
    return shapes
