"""The live graph: a Picture like any other, 300 units wide, with a panel for each unit."""

import numpy as np

from .. import colors
from ..lab.rows import Rows
from ..model import Model
from ..params import label
from ..picture import Labels, Lines, Picture, Shape

WINDOW = 10.0  # s
LEFT, RIGHT, PANEL, LINE, TEXT = 62, 292, 100, 16, 12


def graph(
    models: list[Model], tables: list[Rows], names: list[str], captions: list[str]
) -> Picture:
    """The last ten seconds of these measurements, with a readout of each."""
    now, top = models[0].time, -4.0
    start, shapes, tones = max(0, now - WINDOW), [], iter(colors.SERIES * 100)
    units = {name: next((m.units[name] for m in models if name in m.units), "") for name in names}
    for unit in dict.fromkeys(units.values()):
        curves = []
        for name in (name for name in names if units[name] == unit):
            for model, rows, caption in zip(models, tables, captions):
                shown = slice(*np.searchsorted(rows.times(), (start, model.time + 1e-9)))
                known = name in rows.names
                data = (
                    rows.data[shown][:, [0, 1 + rows.names.index(name)]]
                    if known
                    else np.zeros((0, 2))
                )
                data, tone = data[np.abs(data[:, 1]) < 1e300], next(tones)
                words = label(name) + f", {caption.split(' = ')[-1]}" * (len(models) > 1)
                value = f"{data[-1, 1]:.5g} {unit}" if len(data) else "–"
                top -= LINE
                shapes += [
                    Lines([(8, top + 8), (20, top + 8)], tone, 3),
                    Labels((26, top + 8), words[:28], size=TEXT, align="left"),
                    Labels((RIGHT, top + 8), value, size=TEXT, align="right"),
                ]
                curves.append((data[:: len(data) // 700 + 1], tone))
        shapes += _panel(curves, start, top - 8)
        top -= PANEL + 16
    ticks = [f"{start + WINDOW * share:.1f} s" for share in (0, 0.5, 1)]
    places = [(x, top - 4) for x in (LEFT + 8, (LEFT + RIGHT) / 2, RIGHT - 16)]
    shapes.append(Labels(places, ticks, colors.GREY, size=TEXT))
    return Picture(*shapes, bounds=(0, top - 14, 300, 0))


def _panel(curves: list[tuple[np.ndarray, str]], start: float, top: float) -> list[Shape]:
    values = np.concatenate([data[:, 1] for data, _ in curves])
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    # Never zoom in on round-off, or a steady energy would look like a wild one.
    middle, half = (low + high) / 2, max((high - low) / 2, 0.02 * max(abs(low), abs(high))) or 1
    levels = [top - PANEL * share for share in (0, 0.5, 1)]
    ticks = [f"{v * (abs(v) > half / 500) + 0:.3g}" for v in (middle + half, middle, middle - half)]
    shapes: list[Shape] = [
        Lines([[(LEFT, y), (RIGHT, y)] for y in levels], colors.FAINT, 1),
        Labels([(LEFT - 5, y) for y in levels], ticks, colors.GREY, size=TEXT, align="right"),
    ]
    scale = (RIGHT - LEFT) / WINDOW, PANEL / 2 / half
    lines = [
        Lines((data - (start, middle)) * scale + (LEFT, levels[1]), tone, 1.6)
        for data, tone in curves
    ]
    return shapes + list(lines)
