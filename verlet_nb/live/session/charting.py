"""Gather what was played into a Chart."""

import itertools
import textwrap

import numpy as np

from ...core import colors
from ...core.checks import Array
from ...core.params import label, same
from ...lab import everyday
from ...lab.chart import Axis, Chart, Series
from ...lab.rows import Rows, units_of
from .history import History

ONE_CHANGE = 0.6  # s: changes of a setting this close together are one drag of its slider


def chart(
    history: History, names: list[str], captions: list[str], measured: dict[str, Array],
    start: float, end: float,
) -> Chart:  # fmt: skip
    """These measurements from `start` (s) to now, with an axis for each unit.

    `measured` holds rows of (time, value) from an experiment, which are shown up to `end` (s).
    """
    tables, units = history.tables(), units_of(history.models, names)
    axes, tones = [], itertools.cycle(colors.SERIES)
    for unit in dict.fromkeys(units.values()):
        group, series = [name for name in names if units[name] == unit], []
        for name in group:
            for rows, caption in zip(tables, captions):
                if name in rows.names or len(tables) == 1:
                    words = [label(name)] * (len(group) > 1 or not caption) + [caption]
                    data = _between(_column(rows, name, history), start, np.inf)
                    series.append(Series(", ".join(filter(None, words)), next(tones), data))
            if name in measured:
                words = [label(name)] * (len(group) > 1) + ["data"]
                data = _between(measured[name], start, end)
                series.append(Series(", ".join(words), colors.INK, data, dotted=True))
        axes.append(_axis(group, unit, series))
    changes = [change for change in _changes(history) if change[0] > start]
    return Chart(axes, history.now, changes)


def _column(rows: Rows, name: str, history: History) -> Array:
    """Rows of (time, value). A model that began at another time is put on the view's clock."""
    if name not in rows.names:
        return np.zeros((0, 2))
    data = rows.data[: rows.count, [0, 1 + rows.names.index(name)]]
    data[:, 1][~(np.abs(data[:, 1]) < 1e300)] = np.nan
    data[:, 0] += history.now - data[-1, 0]
    unseen = np.searchsorted(data[:, 0], np.add(history.jumps, 1e-9))
    unseen = unseen[(unseen > 0) & (unseen < len(data))]  # no line may cross what was not played
    gaps = (data[unseen - 1] + data[unseen]) * (0.5, np.nan)
    return np.insert(data, unseen, gaps, axis=0)


def _between(data: Array, start: float, end: float) -> Array:
    return data[slice(*np.searchsorted(data[:, 0], (start - 1e-9, end + 1e-9)))]


def _axis(names: list[str], unit: str, series: list[Series]) -> Axis:
    largest = max((np.fmax.reduce(np.abs(s.data[:, 1]), initial=0) for s in series), default=0)
    unit, many = everyday.unit_for(largest, unit)
    title = label(", ".join(names) if len(names) < 3 else "value", unit)
    return Axis(title, unit, [each._replace(data=each.data * (1, many)) for each in series])


def _changes(history: History) -> list[tuple[float, str]]:
    found: list[tuple[float, str]] = []
    last: tuple[float, set[str]] = (-np.inf, set())
    for (_, before), (time, after) in itertools.pairwise(history.settings()):
        new = {
            name: everyday.setting(model.parameters[name], now[name])
            for model, old, now in zip(history.models, before, after)
            for name in now
            if not same(old[name], now[name])
        }
        began = found.pop()[0] if time < last[0] + ONE_CHANGE and set(new) == last[1] else time
        found.append((began, textwrap.shorten(", ".join(new.values()), 40, placeholder=" …")))
        last = time, set(new)
    return found
