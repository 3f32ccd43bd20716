"""Draw a Histogram with matplotlib, for `plot` and for a view's export."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..core import checks, colors
from ..core.language import tr
from ..lab.histogram import QUANTITIES, Histogram, histogram, values_in
from ..lab.run import Run, source_of
from .axes import axes_for, gridded, legible
from .curves import Options, name_axis, read_labels


def plot_histogram(runs: list[Run], captions: list[str], name: Any, options: Options) -> Axes:
    """Of each run's last sample."""
    source = QUANTITIES[checks.choice("histogram", name, QUANTITIES)][0]
    if any(getattr(run, source) is None for run in runs):
        raise ValueError(
            f"a histogram of {name} needs `run.{source}`. Record with positions=True, from a model "
            f"that has {source}."
        )
    samples = [values_in(name, getattr(run, source)[-1], source_of(run)) for run in runs]
    found = histogram(name, samples, [options.theory] * len(runs), [*map(source_of, runs)])
    captions = read_labels(options.labels, captions)
    return draw_histogram(axes_for(options.ax), found, captions, runs[0].time[-1], options.style)


def draw_histogram(
    ax: Axes, found: Histogram, captions: list[str], time: float, style: dict[str, Any]
) -> Axes:
    drawn, is_alone = list[Any](), len(found.counts) == 1
    many = name_axis(ax.xaxis, [found.name], found.unit, [found.edges])
    edges, curves = many * found.edges, [curve * (many, 1) for curve in found.curves]
    for k, counts in enumerate(found.counts):
        look: dict[str, Any] = {"color": colors.SERIES[k % len(colors.SERIES)]}
        look |= {"alpha": 0.85 if is_alone else 0.5, "edgecolor": "white", "linewidth": 0.5} | style
        bars = ax.bar(edges[:-1], counts, edges[1], align="edge", **look)
        drawn.append((bars, style.get("label", captions[k] or tr("simulation"))))
    lines = [ax.plot(*curve.T, "--", color=colors.INK, gid="theory")[0] for curve in curves]
    drawn += [(line, tr("theory")) for line in lines[:1]]
    marks = {words: ax.axvline(many * x, color=colors.RED) for words, x in found.thresholds}
    drawn += [(line, words) for words, line in marks.items()]
    if len(drawn) > 1:
        ax.legend(*zip(*drawn), edgecolor="none", fontsize="small")
    ax.set_xlim(0, edges[-1])
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_ylabel(tr("count at t = {time:.3g} s", time=time))
    return legible(gridded(ax))
