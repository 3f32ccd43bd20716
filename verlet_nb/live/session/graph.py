"""The live graph, bars and histogram, each a Picture whose unit is the height of a letter."""

import itertools
import math
import textwrap
from collections.abc import Iterator

import numpy as np

from ...core import colors
from ...core.checks import XY, Array
from ...core.colors import SOFT
from ...core.language import tr
from ...core.lettering import columns, width_of
from ...core.model import Model
from ...core.params import label, same
from ...core.picture import Discs, Labels, Lines, Picture, Polygons, Shape
from ...lab.chart import Axis, Chart, Series, axis_title, everyday_unit
from ...lab.histogram import Histogram
from ...lab.rows import Rows, units_of
from ...lab.units import setting, unit_for, written
from .history import History

ONE_CHANGE = 0.6  # s: changes of a setting this close together are one drag of its slider


def chart(
    history: History, names: dict[str, str], captions: list[str], measured: dict[str, Array],
    start: float, end: float,
) -> Chart:  # fmt: skip
    """These measurements, in these colours, from `start` (s) to now, with an axis for each unit.

    `measured` holds rows of (time, value) from an experiment, which are shown up to `end` (s).
    """
    tables, units = history.tables(), units_of(history.models, [*names])
    axes, tones = [], itertools.cycle(colors.SERIES)
    for unit in dict.fromkeys(units.values()):
        group, series = [name for name in names if units[name] == unit], []
        for name in group:
            for rows, caption in zip(tables, captions):
                if name in rows.names or len(tables) == 1:
                    words = [label(name)] * (len(group) > 1 or not caption) + [caption]
                    data = _between(_column(rows, name, history), start, np.inf)
                    tone = names[name] if len(tables) == 1 else next(tones)
                    series.append(Series(", ".join(filter(None, words)), tone, data))
            if name in measured:
                words = [label(name)] * (len(group) > 1) + [tr("data")]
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
    shown, many = everyday_unit((each.data[:, 1] for each in series), unit)
    series = [each._replace(data=each.data * (1, many)) for each in series]
    return Axis(axis_title(names, unit, shown), shown, series)


def _changes(history: History) -> list[tuple[float, str]]:
    found: list[tuple[float, str]] = []
    last: tuple[float, set[str]] = (-np.inf, set())
    for (_, before), (time, after) in itertools.pairwise(history.settings()):
        new = {
            name: setting(model.parameters[name], now[name])
            for model, old, now in zip(history.models, before, after)
            for name in now
            if not same(old[name], now[name])
        }
        began = found.pop()[0] if time < last[0] + ONE_CHANGE and set(new) == last[1] else time
        found.append((began, textwrap.shorten(", ".join(new.values()), 40, placeholder=" …")))
        last = time, set(new)
    return found


WINDOW = 10.0  # s
SIZE = (33.0, 20.0)  # until the page says how much room there is
LEFT, RIGHT, BOTTOM, LINE, LETTER = 4.0, 1.2, 3.0, 1.45, 0.58  # margins; a line; a letter's width
LEAST = 3.5  # the height of the lowest axis
LEAST_HISTOGRAM, LEAST_BAR, GAP = 8.5, 1.35, 0.45  # likewise; and between two charts
MAX_POINTS = 700


def window(now: float) -> tuple[float, float]:
    """The times (s) at the two ends of the graph."""
    return max(0, now - WINDOW), max(now, WINDOW)


def share(
    room: XY, smallest: float, chart: Chart | None, has_histogram: bool, bars: int
) -> dict[str, XY]:
    """The size of each chart, in its own letters, so that they fill the room one above another.

    Their letters shrink to make room, but only to the `smallest`. After that, the charts overflow.
    """
    for scale in np.linspace(min(1, max(room[0] / 24, smallest)), smallest, 8).tolist():
        width, height = max(room[0] / scale, 20), room[1] / scale
        least = {
            "graph": BOTTOM + sum(LEAST + head for head in _heads(chart, width)) if chart else 0,
            "histogram": LEAST_HISTOGRAM * has_histogram,
            "bars": (LEAST_BAR * bars + 2 * MARGIN) * bool(bars),
        }
        spare = height - sum(each + GAP for each in least.values() if each) + GAP
        if spare >= 0.1 * height:
            break
    growth = 1 + max(spare, 0) / (sum(least.values()) or 1)
    return {kind: (width, each * growth) for kind, each in least.items()}


def _heads(chart: Chart, width: float) -> list[float]:
    """The height of each axis's title and key."""
    keys = (_key_places(axis, width) for axis in chart.axes)
    return [LINE * (key[-1][1] + 1 if key else 1) + 0.9 for key in keys]


def graph(chart: Chart, size: XY = SIZE, pointer: float | None = None) -> Picture:
    """With a readout of each curve: at the `pointer`'s x, or else of the present."""
    width, (start, end), heads = size[0], window(chart.now), _heads(chart, size[0])
    tall = max(LEAST, (size[1] - BOTTOM - sum(heads)) / len(heads))
    scales = [round_ticks(*axis.limits(), max(2, int(tall / 2.2))) for axis in chart.axes]
    sides, when = (_left_of(np.concatenate(scales)), width - RIGHT), None
    if pointer is not None:
        when = _sampled(chart, float(np.interp(pointer, sides, (start, end))))

    def x_of(time: Array | float) -> Array:
        return sides[0] + (np.asarray(time) - start) / WINDOW * (sides[1] - sides[0])

    gap = 1 if width > 26 else 2
    seconds = np.arange(math.ceil(start / gap - 1e-6), (start + WINDOW) / gap + 1e-6) * gap
    shapes: list[Shape] = []
    top = 0.0
    for axis, ticks, head in zip(chart.axes, scales, heads):
        box, key = (sides[0], top - head - tall, sides[1], top - head), _key_places(axis, width)
        shapes += [*_key(axis, key, top - 1.05, when), *_grid(box, x_of(seconds), ticks)]
        for time, _ in chart.changes[-20:]:
            shapes.append(_upright(float(x_of(time)), box, colors.GREY, dashed=True))
        for series in axis.series:
            y = np.interp(series.data[:, 1], ticks[[0, -1]], box[1::2])
            shapes += _curve(series, np.column_stack([x_of(series.data[:, 0]), y]), when)
        if when is not None:
            shapes.append(_upright(float(x_of(when)), box, colors.INK))
        top = box[1]
    change = chart.changes[-1][1] if chart.changes and when is None else ""
    shapes += _time_axis(x_of(seconds), seconds, width, top, when, change)
    return Picture(*shapes, bounds=(0, top - BOTTOM, width, 0))


def _left_of(ticks: Array) -> float:
    """The margin that their numbers need."""
    return max(LEFT, 0.6 + max(width_of(_written(tick, "")) for tick in ticks))


def _cut_to(words: str, width: float) -> str:
    """Letters never shrink, so that a projector shows them all. Words are cut short instead."""
    while width_of(words) > width and len(words) > 1:
        words = f"{words[:-2]}…"
    return words


def round_ticks(low: float, high: float, most: int) -> Array:
    """Multiples of 1, 2 or 5 times a power of ten that span a range, in about `most` steps."""
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(power * k for k in (1, 2, 5, 10) if power * k * most >= (high - low) * 0.999)
    return np.arange(math.floor(low / step + 1e-3), math.ceil(high / step - 1e-3) + 1) * step


def _sampled(chart: Chart, time: float) -> float:
    """The nearest time at which the first curve has a value, so that the readout is exact."""
    curves = (s.data[:, 0] for axis in chart.axes for s in axis.series if len(s.data))
    times = next(curves, np.array([chart.now]))
    return float(times[np.abs(times - time).argmin()])


def _index(series: Series, when: float | None) -> int:
    return -1 if when is None else int(np.abs(series.data[:, 0] - when).argmin())


def _words(axis: Axis, series: Series) -> str:
    """A lone curve is named by its axis."""
    return series.words[:36] if len(axis.series) > 1 else ""


def _key_places(axis: Axis, width: float) -> list[tuple[float, int]]:
    """The x and the line of each entry of the key, which runs on from the axis's title."""
    x, line, places = 2 + LETTER * columns(axis.title), 0, []
    for series in axis.series:
        room = 2.4 + LETTER * (
            columns(_words(axis, series)) + (8 + len(axis.unit)) * (not series.dotted)
        )
        x, line = (0.6, line + 1) if x + room > width + 1 else (x, line)
        places.append((x, line))
        x += room
    return places


def _key(
    axis: Axis, places: list[tuple[float, int]], top: float, when: float | None
) -> Iterator[Shape]:
    yield Labels((0.6, top), axis.title, size=1.05, align="left")
    low, high = axis.limits()
    for series, (x, line) in zip(axis.series, places):
        y, words = top - LINE * line, _words(axis, series)
        if series.dotted:
            yield Discs([(x + dx, y) for dx in (0.1, 0.5, 0.9)], 0.13, series.color)
        else:
            value = series.data[_index(series, when), 1] if len(series.data) else math.nan
            value = 0 if abs(value) < 1e-5 * (high - low) else value  # not round-off
            number = "–" if math.isnan(value) else _written(value, axis.unit)
            words = f"{words}: {number}" if words else number
            yield Lines([(x, y), (x + 1, y)], series.color, 0.3)
        yield Labels((x + 1.5, y), words, size=1, align="left")


def _grid(box: tuple[float, ...], xs: Array, ticks: Array) -> Iterator[Shape]:
    left, bottom, right, top = box
    ys = np.linspace(bottom, top, len(ticks))
    lines = [[(left, y), (right, y)] for y in ys] + [[(x, bottom), (x, top)] for x in xs]
    yield Lines(lines, colors.FAINT, 0.07)
    zero = [[(left, y), (right, y)] for y in ys[ticks == 0]]
    yield Lines([[(left, top), (left, bottom), (right, bottom)], *zero], colors.GREY, 0.08)
    numbers = [_written(tick, "") for tick in ticks]
    yield Labels([(left - 0.4, y) for y in ys], numbers, SOFT, size=1, align="right")


def _written(value: float, unit: str) -> str:
    return written(value, unit).replace("e-0", "e-").replace("e+0", "e").replace("-", "−")


def _upright(x: float, box: tuple[float, ...], color: str, dashed: bool = False) -> Shape:
    return Lines([(x, box[1]), (x, box[3])], color, 0.09, dashed=dashed)


def _curve(series: Series, points: Array, when: float | None) -> Iterator[Shape]:
    known = np.isfinite(points[:, 1])
    kept = np.flatnonzero(known)[:: -(len(points) // MAX_POINTS + 1)]  # back from the present
    if series.dotted:
        yield Discs(points[kept], 0.13, series.color)
        return
    gaps = np.flatnonzero(np.diff(np.cumsum(~known)[kept])) + 1
    yield Lines(np.split(points[kept], gaps), series.color, 0.17)
    if len(points) and known[index := _index(series, when)]:
        yield Discs(points[index], 0.3, series.color)


def _time_axis(
    xs: Array, seconds: Array, width: float, y: float, when: float | None, change: str
) -> list[Shape]:
    """`change` says what the latest dashed line is. Down here, it hides no curve."""
    middle, numbers = (LEFT + width - RIGHT) / 2, [f"{second:.0f}" for second in seconds]
    title = label("time", "s") if when is None else tr("time (s): read at {time:.2f} s", time=when)
    ticks, y = Labels([(x, y - 0.9) for x in xs], numbers, SOFT, size=1), y - 2.15
    if not change:
        return [ticks, Labels((middle, y), title, size=1.05)]
    words = _cut_to(tr("dashed line: {change}", change=change), width - 1.5 - width_of(title))
    return [
        ticks,
        Labels((0.6, y), title, size=1.05, align="left"),
        Labels((width - 0.6, y), words, SOFT, size=1, align="right"),
    ]


BAR_LEFT, BAR_RIGHT, MARGIN = 8.5, 6.5, 0.7  # in heights of a letter
Bar = tuple[str, float, str]  # its words, value and colour
BarRow = str | tuple[Bar, str, float, float]  # a caption; or a bar, its unit and its scale


def bar_rows(
    models: list[Model], tables: list[Rows], tones: dict[str, str], captions: list[str]
) -> list[BarRow]:
    """Bars of one unit share a scale, which holds all that the view has played."""
    rows: list[BarRow] = []
    names, units = [*tones], units_of(models, [*tones])
    for unit in dict.fromkeys(units.values()):
        group = [name for name in names if units[name] == unit]
        values = [_values(table, group, _can_be_added(group, unit)) for table in tables]
        known = np.nan_to_num(np.concatenate(values), posinf=0, neginf=0)
        low, high = known.min(initial=0), known.max(initial=0)
        words, inks = [*map(label, group), tr("sum")], [*map(tones.__getitem__, group), colors.GREY]
        for caption, data in zip(captions, values):
            rows += [caption] * (len(models) > 1)
            rows += [(bar, unit, low, high) for bar in zip(words, data[-1].tolist(), inks)]
    return rows


def bars(rows: list[BarRow], size: XY) -> Picture:
    width, height = size[0], max(size[1], LEAST_BAR * len(rows) + 2 * MARGIN)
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
    left, right = max(BAR_LEFT, 0.3 * width), width - BAR_RIGHT
    unit, many = unit_for(max(high, -low), unit)
    zero, end = (left + (x - low) / (high - low or 1) * (right - left) for x in (0, value))
    upper, lower = y + 0.35 * tall, y - 0.35 * tall
    number = written(value * many, unit) if known else "–"
    return [
        Polygons([(left, upper), (right, upper), (right, lower), (left, lower)], "#efede6"),
        Polygons([(zero, upper), (end, upper), (end, lower), (zero, lower)], tone),
        Lines([(zero, y + tall / 2), (zero, y - tall / 2)], colors.GREY, 0.08),
        Labels((MARGIN, y), _cut_to(words[:30], left), size=1, align="left"),
        Labels((width - MARGIN, y), number, size=1, align="right"),
    ]


def histogram(found: Histogram, captions: list[str], tallest: float, size: XY) -> Picture:
    """Several models' bars stand side by side in each bin."""
    (width, height), (unit, many) = size, unit_for(found.edges[-1], found.unit)
    left, bottom, right, top = box = LEFT, BOTTOM, width - RIGHT, max(height, LEAST_HISTOGRAM) - 2.4
    ticks = round_ticks(0, max(tallest, 5), min(5, max(2, int((top - bottom) / 2.2))))
    marks = round_ticks(0, found.edges[-1] * many, max(2, int(width / 5)))

    def placed(x: Array, y: Array) -> Array:
        xs = np.interp(x * many, marks[[0, -1]], (left, right))
        return np.stack(np.broadcast_arrays(xs, np.interp(y, ticks[[0, -1]], (bottom, top))), -1)

    xs = np.linspace(left, right, len(marks))
    shapes = [
        *_grid(box, xs, ticks),
        Labels((0.6, top + 1.35), tr("count"), size=1.05, align="left"),
    ]
    share, key = 0.9 * found.edges[1] / len(found.counts), []
    for k, (counts, words, tone) in enumerate(zip(found.counts, captions, colors.SERIES)):
        x = found.edges[:-1, None] + 0.05 * found.edges[1] + share * (k + np.array([0, 1, 1, 0]))
        shapes.append(Polygons(placed(x, np.outer(counts, (0, 0, 1, 1)))[counts > 0], tone))
        key += [(words, tone)] * (len(found.counts) > 1)
    shapes += [
        Lines(placed(*c[np.isfinite(c[:, 1])].T), colors.ORANGE, 0.2, dashed=True)
        for c in found.curves
    ]
    key += [(tr("dashed: in theory"), colors.THEORY_WORDS)] * bool(found.curves)
    for _, at in found.thresholds:
        shapes.append(Lines(placed(np.array([at, at]), ticks[[0, -1]]), colors.RED, 0.2))
    key += [(words, colors.RED) for words in dict(found.thresholds)]
    for row, (words, tone) in enumerate(key):
        place = right - 0.3, top + 1.35 - LINE * row
        shapes.append(Labels(place, words[:36], tone, size=1, align="right"))
    numbers = [_written(mark, "") for mark in marks]
    shapes.append(Labels([(x, bottom - 0.9) for x in xs], numbers, SOFT, size=1))
    shapes.append(Labels(((left + right) / 2, bottom - 2.15), label(found.name, unit), size=1.05))
    return Picture(*shapes, bounds=(0, 0, width, top + 2.4))
