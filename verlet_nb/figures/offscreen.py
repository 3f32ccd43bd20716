"""A view's exports, as the bytes of a file. They bypass pyplot, so a callback may make them.

Their words are as on the screen, which sets no mathematics.
"""

import io
import itertools
from collections.abc import Iterator
from typing import Any

from matplotlib.text import Text

from ..core import lettering
from ..core.colors import GREY, INK
from ..core.language import tr
from ..core.params import label
from ..core.picture import Picture
from ..lab.chart import Axis, Chart
from ..lab.histogram import Histogram
from . import films
from .axes import Figure, gridded, labelled
from .fonts import give_fonts, literal
from .histograms import draw_histogram
from .painter import bare_axes, paint

CAPTION = 0.4  # inches above each picture
MAX_NAMED = 6  # changes of a setting


def still(pictures: list[Picture], captions: list[str], kind: str, width: int) -> bytes:
    """The pictures side by side, `width` pixels in all."""
    figure = _sheet(pictures, captions)
    for ax, picture in zip(figure.axes, pictures):
        paint(ax, picture)
    return _bytes(figure, kind, dpi=round(width / 6.4 / len(pictures)))


def film(shots: Iterator[list[Picture]], seconds: float, captions: list[str]) -> bytes:
    """A GIF with each shot's pictures side by side."""
    first = next(shots)
    figure = _sheet(first, captions)
    figure.set_dpi(min(100, 160 // len(first)))

    def painted() -> Iterator[Any]:
        for pictures in itertools.chain([first], shots):
            artists = [each for pair in zip(figure.axes, pictures) for each in paint(*pair)]
            yield figure
            for artist in artists:
                artist.remove()

    return films.gif(painted(), seconds)


def _sheet(pictures: list[Picture], captions: list[str]) -> Any:
    """A figure with bare axes for each picture, under its caption."""
    figure: Any = bare_axes(pictures[0], 640).figure
    figure.axes[0].remove()
    (width, height), count, strip = figure.get_size_inches(), len(pictures), CAPTION * any(captions)
    figure.set_size_inches(width * count, height + strip)
    share = height / (height + strip)
    for i, words in enumerate(captions):
        figure.add_axes((i / count, 0, 1 / count, share), frameon=False, xticks=[], yticks=[])
        place = (i + 0.5) / count, (1 + share) / 2
        figure.text(*place, words, color=INK, size=14, ha="center", va="center", parse_math=False)
    give_fonts(figure.findobj(Text), figure)
    return figure


def graph(chart: Chart, kind: str) -> bytes:
    """One panel for each axis, with its key above it, where it hides no curve."""
    if not chart.axes:
        raise ValueError("there is nothing to graph: measure() returns no measurement")
    figure = Figure((6.4, 1.6 + 2.4 * len(chart.axes)), layout="constrained")
    panels = figure.subplots(len(chart.axes), sharex=True, squeeze=False)[:, 0]
    for ax, axis in zip(panels, chart.axes):
        _panel(ax, axis, chart.changes)
        labelled(gridded(ax), label("time", "s") if ax is panels[-1] else "", literal(axis.title))
    if named := [f"{time:.2f} s: {words}" for time, words in chart.changes[-MAX_NAMED:]]:
        words = "\n".join([tr("Dashed lines"), *named])
        figure.supxlabel(words, x=0.02, ha="left", size="small", color=INK, parse_math=False)
        figure.set_figheight(figure.get_figheight() + 0.16 * (len(named) + 1))
    return _bytes(figure, kind, dpi=200)


def histogram(found: Histogram, captions: list[str], time: float, kind: str) -> bytes:
    figure = Figure((6.4, 4), layout="constrained")
    draw_histogram(figure.add_subplot(), found, [*map(literal, captions)], time, {})
    return _bytes(figure, kind, dpi=200)


def _panel(ax: Any, axis: Axis, changes: list[tuple[float, str]]) -> None:
    lines = []
    for series in axis.series:
        dots = {"marker": ".", "linestyle": "", "markersize": 3, "zorder": 1.5}
        look = dots if series.dotted else {"marker": "o"} if len(series.data) == 1 else {}
        lines += ax.plot(*series.data.T, color=series.color, **look)
    low, high = axis.limits()
    ax.set_ylim(low - 0.05 * (high - low), high + 0.05 * (high - low))
    for time, _ in changes:
        ax.axvline(time, color=GREY, linestyle="--", linewidth=0.8)
    if len(lines) > 1:
        words = [literal(series.words) for series in axis.series]
        columns = max(1, min(4, 75 // (max(map(lettering.columns, words)) + 8)))
        above = {"loc": "lower left", "bbox_to_anchor": (0, 1), "frameon": False}
        ax.legend(lines, words, ncols=columns, fontsize="small", **above)


def _bytes(figure: Any, kind: str, dpi: int) -> bytes:
    out = io.BytesIO()
    figure.savefig(out, format=kind, dpi=dpi)
    return out.getvalue()
