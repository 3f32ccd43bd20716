"""Plot a Fit: the data with the model over them, and the residuals underneath."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..core import checks, colors
from ..core.params import label
from ..lab.fitting.result import Fit, curves, reading
from .axes import axes_for, new_figure
from .curves import Options, gridded, labelled, line_style, read_labels
from .fonts import give_fonts


def plot_fit(fit: Fit, y: Any, options: Options) -> Axes:
    """Returns the first Axes. The user's style is that of the model's line."""
    columns = fit.residuals.names
    chosen = columns if y is None else checks.names("y", y, columns)
    shown = [curve for curve in curves(fit) if curve[0].column in chosen]
    data_words, fit_words = read_labels(options.labels, ["data", "fit"])
    line: dict[str, Any] = {"color": colors.RED, "linewidth": 1.1, "label": fit_words}
    line |= line_style(options.style)
    pairs = _pairs_of_axes(options.ax, len(shown))
    for (top, bottom), (target, misses, times, values) in zip(pairs, shown):
        size = float(np.clip(70 / np.sqrt(len(misses)), 2, 6))
        dots: dict[str, Any] = {"markersize": size, "color": colors.BLUE, "markeredgewidth": 0}
        dots["rasterized"] = len(misses) > 20_000  # or a PDF would be huge
        top.plot(target.times, target.values, "o", label=data_words, **dots)
        top.plot(times, values, **line)
        bottom.plot(target.times, misses, "o", **dots)
        bottom.axhline(0, color=line["color"], linewidth=0.8)
        top.tick_params(labelbottom=False)
        labelled(gridded(bottom), "time (s)", label("residual", target.unit))
        if top is pairs[0][0]:
            _heading(top, fit)
        labelled(gridded(top), "", label(target.column, target.unit))
    return pairs[0][0]


def _heading(ax: Axes, fit: Fit) -> None:
    """The values and the legend go above the Axes, where they hide no data."""
    readings = [f"{label(name)} = {reading(fit, name)}" for name in fit.values]
    rows = [",   ".join(readings[i : i + 2]) for i in range(0, len(readings), 2)]
    title = ax.set_title("\n".join(rows), loc="left", fontsize="small", parse_math=False)
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, fontsize="small",
              frameon=False)  # fmt: skip
    give_fonts([title], ax.figure)


def _pairs_of_axes(ax: Any, count: int) -> list[tuple[Axes, Axes]]:
    if ax is None:
        figure = new_figure((6.4, 1 + 3.6 * count))
        every = figure.subplots(2 * count, sharex=True, height_ratios=[3, 1] * count)
        return list(zip(every[::2], every[1::2]))
    if count > 1:
        raise ValueError(f"ax has room for one column, and this fit has {count}. Choose one, as y.")
    if place := axes_for(ax).get_subplotspec():
        parts = place.subgridspec(2, 1, height_ratios=[3, 1])
        ax.set_subplotspec(parts[0])
        return [(ax, ax.figure.add_subplot(parts[1], sharex=ax))]
    left, bottom, width, height = ax.get_position().bounds
    ax.set_position((left, bottom + 0.3 * height, width, 0.7 * height))
    return [(ax, ax.figure.add_axes((left, bottom, width, 0.25 * height), sharex=ax))]
