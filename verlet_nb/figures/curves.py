"""Curves on axes, with their units, their colours, their legend and their theory."""

import inspect
import math
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from matplotlib import cbook, colormaps
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..core import colors
from ..core.checks import Array, brief
from ..core.language import mark, tr
from ..core.params import label
from ..lab.chart import axis_title, everyday_unit, quantity
from ..lab.columns import heading
from ..lab.units import factor
from .axes import gridded, legible, stacked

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
    settings: dict[str, Any] = {}  # of a sweep's other parameters, which a theory may take

    def converted(self, size: float, unit: str) -> "Curve":
        errors = None if self.errors is None else size * self.errors
        return self._replace(y=size * self.y, unit=unit, errors=errors)


class Options(NamedTuple):
    """What the user asked `plot` for."""

    theory: Any
    ax: Any
    labels: Any
    style: dict[str, Any]


class Across(NamedTuple):
    """What is along the x axis."""

    name: str  # in Python
    title: str
    unit: str


def draw_curves(
    curves: list[Curve], x: Across, options: Options, is_series: bool = False, title: str = ""
) -> list[Axes]:
    """A panel for each unit. `is_series` lets their colours follow one another, as they do."""
    if not curves:
        raise ValueError("there is nothing to plot: name a measurement that measure() returns")
    style, groups = line_style(options.style), _by_unit(curves)
    given, theories = style.pop("label", None), _theories(options.theory, x.name, groups[0])
    panels = stacked(options.ax, [1] * len(groups), 4 if len(groups) == 1 else 1 + 2 * len(groups))
    if len(groups) == 1 and _has_another_unit(panels[0], groups[0][0].unit):
        panels = [panels[0].twinx()]
    first = options.ax if options.ax and len(groups) == 1 else panels[-1]
    across = name_axis(first.xaxis, [x.title], x.unit, [curve.x for curve in curves])
    for ax, group in zip(panels, groups):
        up = name_axis(ax.yaxis, [c.name for c in group], group[0].unit, [c.y for c in group])
        scaled = [
            c.converted(up, c.unit)._replace(x=c.x * across if across != 1 else c.x) for c in group
        ]
        captions = _captions(group, given, bool(theories))
        tones, some = _draw_all(ax, scaled, captions, style, is_series)
        for k, (i, xs, ys) in enumerate(theories):
            look: Any = {"color": tones[i] if len(theories) > 1 else colors.INK, "linewidth": 1.2}
            ax.plot(
                across * xs, up * ys, "--", label=None if k else tr("theory"), gid="theory", **look
            )
        _legend(ax, "\n".join(filter(None, (title, some))), may_widen=options.ax is None)
        legible(gridded(ax) if ax is options.ax or first is panels[-1] else ax)
        for each in (first, ax) if ax is not first and len(groups) == 1 else ():
            if len(each.lines) == 1:  # which says whose axis it is
                each.yaxis.label.set_color(each.lines[0].get_color())
        theories, title = [], ""  # they belong to the first panel
    return panels


def _by_unit(curves: list[Curve]) -> list[list[Curve]]:
    """Those of one quantity are converted to the unit of the first."""
    groups: dict[str, list[Curve]] = {}
    for curve in curves:
        unit = next((own for own in groups if _factor(curve.unit, own)), curve.unit)
        groups.setdefault(unit, []).append(curve.converted(_factor(curve.unit, unit) or 1, unit))
    return [*groups.values()]


def _factor(unit: str, wanted: str) -> float | None:
    return factor(unit, wanted) if quantity(unit) == quantity(wanted) else None


class _Named(NamedTuple):
    names: list[str]
    unit: str
    words: str  # its label, unless the user has changed that


_named: "weakref.WeakKeyDictionary[Any, _Named]" = weakref.WeakKeyDictionary()  # by Axis


def _naming_of(axis: Any) -> _Named:
    return _named.get(axis) or _Named([], heading(axis.get_label_text()).unit, "")


def _has_another_unit(ax: Axes, unit: str) -> bool:
    shown = _naming_of(ax.yaxis).unit
    return bool(ax.has_data() and unit and shown and not _factor(unit, shown))


def name_axis(axis: Any, names: list[str], unit: str, columns: list[Array]) -> float:
    """Label it, in the unit that it has or an everyday one. Returns what to multiply values by."""
    earlier = _naming_of(axis)
    if size := earlier.unit and _factor(unit, earlier.unit):
        shown, names = earlier.unit, [*earlier.names, *names]
    else:
        shown, size = (unit, 1) if axis.axes.has_data() else everyday_unit(columns, unit)
    words = axis_title(names, unit, shown)
    if axis.get_label_text() == earlier.words or shown != earlier.unit or not shown:
        axis.set_label_text(words)
    _named[axis] = _Named(names, shown, words)
    return size


def _draw_all(
    ax: Axes, curves: list[Curve], captions: list[str], style: dict[str, Any], is_series: bool
) -> tuple[list[Any], str]:
    """Returns their colours, and words for the legend if it cannot name them all."""
    twins = (each for each in ax.figure.axes if each.bbox.bounds == ax.bbox.bounds)
    lines = (line for each in twins for line in each.lines)
    earlier = sum(line.get_gid() != "theory" and line.get_marker() != "_" for line in lines)
    count, tones = len(curves), []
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
        look |= {
            name: v for name, v in curve.look.items() if name != "color" or not earlier
        } | style
        tones.append(look["color"])
        _draw(ax, curve, look)
    return tones, tr("some of the {count} curves", count=count) if gap > 1 else ""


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


def _captions(curves: list[Curve], given: Any, has_theory: bool) -> list[str]:
    several, captions = len({curve.name for curve in curves}) > 1, []
    for curve in curves:
        parts = label(curve.name) * several, "" if given is None else str(given), curve.words
        captions.append(", ".join(filter(None, parts)) or (tr(curve.origin) if has_theory else ""))
    return captions


def _legend(ax: Axes, title: str, may_widen: bool) -> None:
    """Where it would hide the curves, a figure of our own grows to hold it at the side."""
    if not (count := len(ax.get_legend_handles_labels()[0])):
        if title:
            ax.set_title(title, loc="right", fontsize="small")
        return
    look: dict[str, Any] = {"edgecolor": "none", "fontsize": "small", "title_fontsize": "small"}
    ax.legend(title=title, frameon=True, loc="best", **look)
    if may_widen and (count > 6 or _is_in_the_way(ax)):
        look |= {"loc": "upper left", "bbox_to_anchor": (1, 1), "ncols": math.ceil(count / 16)}
        ax.legend(title=title, **look)
        figure: Any = ax.figure
        figure.set_figwidth(figure.get_figwidth() + _legend_box(ax).width / figure.dpi)


def _legend_box(ax: Any) -> Any:
    legible(ax)
    return ax.get_legend().get_window_extent()


def _is_in_the_way(ax: Axes) -> bool:
    box = _legend_box(ax)
    return any(box.count_contains(ax.transData.transform(line.get_xydata())) for line in ax.lines)


def _theories(function: Any, x: str, curves: list[Curve]) -> list[tuple[int, Array, Array]]:
    """One for each set of the settings that `function` takes: its first curve's index, x and y."""
    if not function:
        return []
    known, found = np.concatenate([curve.x for curve in curves]), {}
    if known.dtype.kind not in "iuf":
        raise ValueError("a theory curve needs numbers on the x axis")
    xs = np.linspace(np.nanmin(known), np.nanmax(known), max(200, min(len(known), 5000)))
    for i, curve in enumerate(curves):
        of_x, taken = _of_x(function, x, curve.settings)
        if repr(taken) not in found:
            try:
                ys = np.broadcast_to(np.asarray(of_x(xs), float), xs.shape)
            except (TypeError, ValueError):  # written with `math` or `if`, for one number at a time
                ys = np.array([of_x(each) for each in xs.tolist()], float)
            found[repr(taken)] = i, xs, ys
    return [*found.values()]


def _of_x(function: Any, x: str, settings: dict[str, Any]) -> tuple[Callable[[Any], Any], Any]:
    """As a function of x alone, and the settings that it takes by name."""
    try:
        specs = inspect.signature(function).parameters.values()
    except ValueError:  # a built-in one
        return function, {}
    names = [p.name for p in specs if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
    takes_all = any(p.kind == p.VAR_KEYWORD for p in specs)
    taken = {name: value for name, value in settings.items() if name in names or takes_all}
    if not names or any(p.kind == p.POSITIONAL_ONLY for p in specs):
        return function, {}
    slot = x if x in names else next((name for name in names if name not in taken), None)
    needed = [p.name for p in specs if p.name in names and p.default is p.empty]
    if lacking := [name for name in needed if name not in (*taken, slot)]:
        raise TypeError(
            f"theory needs {', '.join(lacking)}, and can be given only {', '.join([x, *settings])}."
            " Name its arguments so, or give the others a default."
        )
    return lambda xs: function(**taken, **({slot: xs} if slot else {})), taken
