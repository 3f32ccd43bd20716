"""Axes for a figure, and curves on them, with their colours, their legend and their names."""

import math
import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import cbook, colormaps, figure, rc
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.text import Text

from ..core import colors
from ..core.checks import Array, brief
from ..core.language import mark, tr
from ..core.params import label
from ..lab import files
from ..lab.columns import heading
from ..lab.units import factor
from .fonts import give_fonts, teach_matplotlib


class Figure(figure.Figure):
    """A Figure whose `savefig` leaves an existing file whole if it fails or is interrupted."""

    def draw(self, renderer: Any) -> None:
        give_fonts(self.findobj(Text), self)  # the user may have added a title
        super().draw(renderer)

    def savefig(self, fname: Any, *args: Any, **options: Any) -> None:
        named = isinstance(fname, (str, os.PathLike))
        if named and Path(fname).suffix.lower() in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
            with files.atomic(fname) as scratch:
                super().savefig(scratch, *args, **options)
        else:  # an open file, or a format that depends on the file's name
            super().savefig(fname, *args, **options)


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


DASHES = ("-", "--", "-.", ":")
MAX_LABELS = len(colors.SERIES) * len(DASHES)  # as many as can be told apart


class Curve(NamedTuple):
    x: Array
    y: Array
    name: str  # of the quantity
    unit: str
    words: str = ""  # for the legend: which run it is
    look: dict[str, Any] = {}  # its usual style
    errors: Array | None = None  # bars if it has markers, or else a band
    origin: str = mark("simulation")  # for the legend, beside a theory

    def converted(self, size: float, unit: str) -> "Curve":
        errors = None if self.errors is None else size * self.errors
        return self._replace(y=size * self.y, unit=unit, errors=errors)


class Options(NamedTuple):
    """What the user asked `plot` for."""

    theory: Any
    ax: Any
    labels: Any
    style: dict[str, Any]


def draw_curves(
    curves: list[Curve], x_label: str, options: Options, is_series: bool = False, title: str = ""
) -> Axes:
    """`is_series` says that they follow one another, so that their colours may do so too."""
    style, theory = line_style(options.style), options.theory
    exact = _theory(theory, np.concatenate([curve.x for curve in curves])) if theory else None
    size, curves = _in_the_unit_of(options.ax, curves)
    y_label, captions = _y_label(curves), _captions(curves, style.pop("label", None), bool(theory))
    ax, count = axes_for(options.ax), len(curves)
    earlier = sum(line.get_gid() != "theory" and line.get_marker() != "_" for line in ax.lines)
    gap = 1 if count <= MAX_LABELS else math.ceil(count / 12)  # a legend must fit
    for i, (curve, caption) in enumerate(zip(curves, captions)):
        lap, place = divmod(earlier + i, len(colors.SERIES))
        look: dict[str, Any] = {
            "color": colors.SERIES[place],
            "linestyle": DASHES[lap % len(DASHES)],
        }
        if count > (len(colors.SERIES) if is_series else MAX_LABELS):
            look = {"color": colormaps["viridis"](0.9 * i / count)}
        caption = "\u200b" * caption.startswith("_") + caption  # or the legend would drop it
        look["label"] = caption if i % gap == 0 or i == count - 1 else ""
        _draw(ax, curve, look | curve.look | style)
    if exact:
        xs, ys = exact
        ax.plot(
            xs, size * ys, "--", color=colors.INK, linewidth=1.2, label=tr("theory"), gid="theory"
        )
    some = tr("some of the {count} curves", count=count) if gap > 1 else ""
    _legend(ax, "\n".join(filter(None, (title, some))), may_widen=options.ax is None)
    return labelled(gridded(ax), x_label, y_label)


def _in_the_unit_of(ax: Any, curves: list[Curve]) -> tuple[float, list[Curve]]:
    """Curves that join others must suit their axis. Returns the factor too."""
    shown = heading(ax.get_ylabel()).unit if isinstance(ax, Axes) and ax.lines else ""
    own = {curve.unit for curve in curves}
    if not shown or len(own) != 1 or not (size := factor(own.pop(), shown)):
        return 1, curves
    return size, [curve.converted(size, shown) for curve in curves]


def line_style(style: dict[str, Any]) -> dict[str, Any]:
    """With full names, such as linestyle for ls. It is checked before any figure is made."""
    style = cbook.normalize_kwargs(style, Line2D)
    try:
        Line2D([], [], **style)
    except AttributeError as error:
        raise TypeError(
            f"plot takes matplotlib's line styles, such as color, linestyle, marker and label: "
            f"{error}. For a title or limits, use the Axes that it returns: ax.set(title=...)."
        ) from None
    return style


def read_labels(labels: Any, own: list[str]) -> list[str]:
    """The user's words for each run, or else our own."""
    labels = own if labels is None else [labels] if isinstance(labels, str) else labels
    if not isinstance(labels, (list, tuple, np.ndarray)) or len(labels) != len(own):
        raise ValueError(f"labels must be a list of {len(own)}, not {brief(labels)}")
    return [str(words) for words in labels]


def _draw(ax: Axes, curve: Curve, look: dict[str, Any]) -> None:
    look["label"] = look["label"] or None
    if curve.errors is not None and "marker" in curve.look:
        ax.errorbar(curve.x, curve.y, curve.errors, capsize=3, elinewidth=1, **look)
        return
    ax.plot(curve.x, curve.y, **look)
    if curve.errors is not None:
        low, high = curve.y - curve.errors, curve.y + curve.errors
        ax.fill_between(curve.x, low, high, color=look["color"], alpha=0.25, linewidth=0)


def _y_label(curves: list[Curve]) -> str:
    if not curves:
        raise ValueError("there is nothing to plot: name a measurement that measure() returns")
    quantities = list(dict.fromkeys((curve.name, curve.unit) for curve in curves))
    names, units = zip(*quantities)
    if len(set(units)) > 1:
        return ", ".join(label(*quantity) for quantity in quantities)
    return label(names if len(names) < 4 else "value", units[0])


def _captions(curves: list[Curve], given: Any, has_theory: bool) -> list[str]:
    several, mixed = len({c.name for c in curves}) > 1, len({c.unit for c in curves}) > 1
    captions = []
    for curve in curves:
        quantity = label(curve.name, curve.unit if mixed else "") if several or mixed else ""
        parts = quantity, "" if given is None else str(given), curve.words
        captions.append(", ".join(filter(None, parts)) or (tr(curve.origin) if has_theory else ""))
    return captions


def _legend(ax: Axes, title: str, may_widen: bool) -> None:
    """Where it would hide the curves, a figure of our own grows to hold it at the side."""
    if not (count := len(ax.get_legend_handles_labels()[0])):
        if title:
            ax.set_title(title, loc="right", fontsize="small", parse_math=False)
        return
    look: dict[str, Any] = {"edgecolor": "none", "fontsize": "small", "title_fontsize": "small"}
    ax.legend(title=title, frameon=True, loc="best", **look)
    if may_widen and (count > 6 or _is_in_the_way(ax)):
        look |= {"loc": "upper left", "bbox_to_anchor": (1, 1), "ncols": math.ceil(count / 16)}
        ax.legend(title=title, **look)
        figure: Any = ax.figure
        figure.set_figwidth(figure.get_figwidth() + _legend_box(ax).width / figure.dpi)


def _legend_box(ax: Any) -> Any:
    labelled(ax, "", "")  # which gives its words their fonts
    return ax.get_legend().get_window_extent()


def _is_in_the_way(ax: Axes) -> bool:
    box = _legend_box(ax)
    return any(box.count_contains(ax.transData.transform(line.get_xydata())) for line in ax.lines)


def _theory(function: Any, known: Array) -> tuple[Array, Array]:
    if known.dtype.kind not in "iuf":
        raise ValueError("a theory curve needs numbers on the x axis")
    xs = np.linspace(np.nanmin(known), np.nanmax(known), max(200, min(len(known), 5000)))
    try:
        return xs, np.broadcast_to(np.asarray(function(xs), float), xs.shape)
    except (TypeError, ValueError):  # written with `math` or `if`, for one number at a time
        return xs, np.array([function(x) for x in xs.tolist()], float)


def gridded(ax: Axes) -> Axes:
    ax.grid(True, color=colors.FAINT, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def labelled(ax: Axes, x_label: str, y_label: str) -> Axes:
    """Name the axes. See that a $ in a user's name stays a $, and that each letter has a font."""
    texts = [ax.set_xlabel(x_label, parse_math=False), ax.set_ylabel(y_label, parse_math=False)]
    legend = ax.get_legend()
    texts += [*ax.get_xticklabels(), *ax.get_yticklabels()]
    texts += [*legend.get_texts(), legend.get_title()] if legend else []
    for text in texts:
        if "$" in text.get_text() and "mathdefault" not in text.get_text():  # a log axis needs it
            text.set_parse_math(False)
    give_fonts(texts, ax.figure)
    return ax
