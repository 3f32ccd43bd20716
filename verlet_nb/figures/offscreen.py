"""Figures as the bytes of a PNG, SVG or PDF. They bypass pyplot, so a callback may make them."""

import io
from typing import Any

from ..core.checks import Array
from ..core.colors import INK
from ..core.model import Model, picture_of
from ..lab.run import Run
from .axes import Figure
from .painter import bare_axes, paint
from .plots import plot


def still(models: list[Model], kind: str, width: int) -> bytes:
    """The models' pictures side by side, `width` pixels in all."""
    pictures = [picture_of(model) for model in models]
    ax, count = bare_axes(pictures[0], 640), len(models)
    figure: Any = ax.figure
    figure.set_figwidth(figure.get_figwidth() * count)
    for i, picture in enumerate(pictures):
        ax = figure.add_axes((0, 0, 1, 1), frameon=False, xticks=[], yticks=[]) if i else ax
        ax.set_position((i / count, 0, 1 / count, 1))
        paint(ax, picture)
    return _bytes(figure, kind, dpi=round(width / 6.4 / count))


def graph(
    runs: list[Run], names: list[str], captions: list[str], kind: str, data: dict[str, Array]
) -> bytes:
    """These measurements of each run against time; with none, the first that each has.

    `data` holds rows of (time, value) for any that were also measured in an experiment.
    """
    figure = Figure((6.4, 4), layout="constrained")
    ax = figure.add_subplot()
    for run, caption in zip(runs, captions):
        before, own = len(ax.lines), [name for name in names if name in run.names] or run.names[:1]
        plot(run, own, ax=ax)
        for line, name in zip(ax.lines[before:], own):
            line.set_label(f"{name}, {caption or 'simulation'}")
    for name in (measured := [name for name in names if name in data]):
        times = data[name][:, 0]
        dots = data[name][(runs[0].time[0] <= times) & (times <= runs[0].time[-1])]
        ax.plot(*dots.T, ".", color=INK, markersize=3, label=f"{name}, data", zorder=1.5)
    if len(runs) > 1 or measured:  # a single run keeps the legend that `plot` gave it
        for words in ax.legend().get_texts():
            words.set_parse_math(False)
    return _bytes(figure, kind, dpi=200)


def _bytes(figure: Any, kind: str, dpi: int) -> bytes:
    out = io.BytesIO()
    figure.savefig(out, format=kind, dpi=dpi)
    return out.getvalue()
