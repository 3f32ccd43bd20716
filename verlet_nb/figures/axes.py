"""Figures and their axes."""

import io
import os
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import figure, rc, rc_context, rcParams, rcParamsDefault
from matplotlib.axes import Axes
from matplotlib.text import Text

from ..core import colors
from ..core.checks import brief
from ..lab import files
from .fonts import are_truetype, give_fonts, teach_matplotlib

EDITABLE = {"pdf.fonttype": 42, "ps.fonttype": 42, "svg.fonttype": "none"}  # text stays text


class Figure(figure.Figure):
    """No text stops it from being drawn. Its `savefig` writes a file whole, or not at all."""

    def draw(self, renderer: Any) -> None:
        give_fonts(self.findobj(Text), self)  # the user may have added a title
        super().draw(renderer)

    def savefig(self, fname: Any, *args: Any, **options: Any) -> None:
        if not isinstance(fname, (str, os.PathLike)):
            give_fonts(texts := self.findobj(Text), self)
            names: Any = EDITABLE if are_truetype(texts) else ["svg.fonttype"]
            wanted: Any = {n: EDITABLE[n] for n in names if rcParams[n] == rcParamsDefault[n]}
            with rc_context(wanted):
                return super().savefig(fname, *args, **options)
        path, out = os.fspath(fname), io.BytesIO()
        if not options.get("format"):
            if not Path(path).suffix:  # as matplotlib does
                path = f"{path.rstrip('.')}.{rcParams['savefig.format']}"
            options["format"] = Path(path).suffix[1:].lower()
        files.destination(path)
        self.savefig(out, *args, **options)
        files.write(path, out.getvalue())


def new_figure(size: tuple[float, float]) -> Any:
    """From pyplot, so that a notebook shows it once. `size` is in inches."""
    from matplotlib import pyplot

    teach_matplotlib()
    return pyplot.figure(figsize=size, layout="constrained", FigureClass=Figure)


def use_small_figures() -> None:
    rc("figure", figsize=(7, 3), autolayout=True)
    teach_matplotlib()


def axes_for(ax: Any, size: tuple[float, float] = (6.4, 4)) -> Axes:
    """The user's Axes, or new ones."""
    if ax is None:
        return new_figure(size).add_subplot()
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes, not {brief(ax)}")
    return ax


def stacked(ax: Any, heights: list[float], tall: float) -> list[Axes]:
    """Panels that share an x axis: in place of the user's Axes, or in a figure `tall` inches."""
    if ax is None:
        figure = new_figure((6.4, tall))
        return [
            *figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)[:, 0]
        ]
    panels = [axes_for(ax)]
    if len(heights) == 1:
        return panels
    if place := ax.get_subplotspec():
        parts = place.subgridspec(len(heights), 1, height_ratios=heights)
        ax.set_subplotspec(parts[0])
        panels += [ax.figure.add_subplot(parts[k], sharex=ax) for k in range(1, len(heights))]
    else:
        left, bottom, width, height = ax.get_position().bounds
        shares = height * np.divide(heights, sum(heights))
        boxes = [
            (left, bottom + height - end, width, 0.9 * each)
            for each, end in zip(shares, shares.cumsum())
        ]
        ax.set_position(boxes[0])
        panels += [ax.figure.add_axes(box, sharex=ax) for box in boxes[1:]]
    for panel in panels[:-1]:
        panel.tick_params(labelbottom=False)
    return panels


def gridded(ax: Axes) -> Axes:
    ax.grid(True, color=colors.FAINT, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def labelled(ax: Axes, x_label: str, y_label: str) -> Axes:
    """Name the axes, and see that all their words can be drawn, also in the user's own figure."""
    ax.set(xlabel=x_label, ylabel=y_label)
    return legible(ax)


def legible(ax: Axes) -> Axes:
    give_fonts(ax.findobj(Text), ax.figure)
    return ax
