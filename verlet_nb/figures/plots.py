"""Plot runs and sweeps, with labels and units."""

import numbers
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes

from ..core import checks, colors
from ..core.checks import Array, brief
from ..core.params import describe, label
from ..lab.results import Sweep
from ..lab.run import Run
from .axes import axes_for

DASHES = ("-", "--", "-.", ":")
Curve = tuple[Any, Any, str]  # x, y and the words for the legend


def plot(
    data: Run | Sweep,
    y: Any = None,
    x: str | None = None,
    *,
    theory: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the quantity `y` (or a list of them) against `x`.

    Of a Run, `x` is time unless given. Of a Sweep, a measurement gives a curve for each run; a
    result of `reduce` is plotted against the swept parameter, or as a heat map if there are two
    and `x` names neither. `theory` is a function of x, laid over as a dashed line.

    >>> ax = vn.plot(vn.record(vn.Pendulum(), seconds=4), "angle")
    >>> ax.get_ylabel()
    'angle (°)'
    """
    if theory is not None and not callable(theory):
        raise TypeError(f"theory must be a function of the x values, not {brief(theory)}")
    if isinstance(data, Run):
        return _runs([("", data)], y, x, theory, ax)
    if not isinstance(data, Sweep):
        raise TypeError(f"plot takes what vn.record or vn.sweep returns, not {brief(data)}")
    return _sweep(data, y, x, theory, ax)


def _sweep(table: Sweep, y: Any, x: str | None, theory: Any, ax: Axes | None) -> Axes:
    varied = [name for name, tried in table.values.items() if len(tried) > 1] or list(table.values)
    rows = zip(table.settings, table.runs)
    runs = [(_words(table, row, varied), run) for row, run in rows if run]
    if not runs:
        raise ValueError(f"this sweep has no finished runs. {next(iter(table.errors), '')}")
    offered = [*table.results, *runs[0][1].names]
    names = checks.names("y", offered[:1] if y is None else y, offered)
    if not set(names) <= set(table.results):
        return _runs(runs, names, x, theory, ax)
    if x is None and len(varied) == 2 and len(names) == 1 and theory is None:
        return _heat_map(table, names[0], varied[0], varied[1], ax)
    x = checks.choice("x", varied[0] if x is None else x, [*table.values, *table.results])
    others = [name for name in varied if name != x] if x in varied else []
    return _results(table, names, x, others, theory, ax)


def _words(table: Sweep, settings: dict[str, Any], names: list[str]) -> str:
    return ", ".join(describe(name, settings[name], table.units[name]) for name in names)


def _runs(runs: list[tuple[str, Run]], y: Any, x: str | None, theory: Any, ax: Axes | None) -> Axes:
    first = runs[0][1]
    names = checks.names("y", first.names[:1] if y is None else y, [*first.names, "time"])
    x = checks.choice("x", "time" if x is None else x, [*first.names, "time"])
    curves = [
        (run[x], run[name], _legend(words, name, names, first.units))
        for words, run in runs
        for name in names
    ]
    ax = _curves(curves, label(x, first.units[x]), _axis(names, first.units), theory, ax)
    (left, _), (low, high) = ax.dataLim.intervalx, ax.dataLim.intervaly
    if high - low < 1e-3 * abs(high):  # zoomed in, a steady energy would look like a wild one
        ax.update_datalim([(left, 0.98 * high), (left, 1.02 * high)])
        ax.autoscale_view()
    return ax


def _results(
    table: Sweep, names: list[str], x: str, others: list[str], theory: Any, ax: Any
) -> Axes:
    families = np.array([_words(table, row, others) for row in table.settings])
    xs = table[x] if table[x].dtype.kind in "iuf" else np.array([str(v) for v in table[x]])
    curves: list[Curve] = []
    for words in dict.fromkeys(families.tolist()):
        rows = np.flatnonzero(families == words)
        rows = rows if xs.dtype.kind == "U" else rows[np.argsort(xs[rows])]
        curves += [(xs[rows], table[n][rows], _legend(words, n, names, table.units)) for n in names]
    style = {"marker": "o"} | ({"linestyle": "none"} if theory or xs.dtype.kind == "U" else {})
    return _curves(curves, label(x, table.units[x]), _axis(names, table.units), theory, ax, **style)


def _legend(words: str, name: str, names: list[str], units: dict[str, str]) -> str:
    mixed = len({units[each] for each in names}) > 1
    own = label(name, units[name] if mixed else "") if len(names) > 1 else ""
    return ", ".join(filter(None, (own, words)))


def _axis(names: list[str], units: dict[str, str]) -> str:
    if not names:
        raise ValueError("there is nothing to plot: name a measurement that measure() returns")
    if len({units[name] for name in names}) > 1:
        return ", ".join(label(name, units[name]) for name in names)
    return label(", ".join(names) if len(names) < 4 else "value", units[names[0]])


def _curves(
    curves: list[Curve], x_label: str, y_label: str, theory: Any, ax: Any, **style: Any
) -> Axes:
    exact = _theory(theory, np.concatenate([curve[0] for curve in curves])) if theory else None
    ax, many = axes_for(ax), len(curves) > len(colors.SERIES)
    earlier = sum(line.get_gid() != "theory" for line in ax.lines)  # so as to go on to new colours
    for i, (x, y, words) in enumerate(curves, earlier):
        lap, place = divmod(i, len(colors.SERIES))
        tone = colormaps["viridis"](0.9 * i / len(curves)) if many else colors.SERIES[place]
        look: dict[str, Any] = {"color": tone, "linestyle": DASHES[0 if many else lap % 4]} | style
        skipped = many and i % (len(curves) // 8 + 1) and i != len(curves) - 1  # a legend must fit
        ax.plot(
            x, y, label=None if skipped else words or ("simulation" if theory else None), **look
        )
    if exact:
        ax.plot(*exact, "--", color=colors.INK, linewidth=1.2, label="theory", gid="theory")
    if ax.get_legend_handles_labels()[0]:
        ax.legend(frameon=True, edgecolor="none", fontsize="small", loc="best")
    ax.grid(True, color=colors.FAINT, linewidth=0.6)
    ax.set_axisbelow(True)
    ax.spines[["top", "right"]].set_visible(False)
    return _labelled(ax, x_label, y_label)


def _theory(function: Any, known: Array) -> tuple[Array, Array]:
    if known.dtype.kind not in "iuf":
        raise ValueError("a theory curve needs numbers on the x axis")
    xs = np.linspace(np.nanmin(known), np.nanmax(known), max(200, min(len(known), 5000)))
    try:
        return xs, np.broadcast_to(np.asarray(function(xs), float), xs.shape)
    except (TypeError, ValueError):  # written with `math` or `if`, for one number at a time
        return xs, np.array([function(x) for x in xs.tolist()], float)


def _heat_map(table: Sweep, name: str, across: str, up: str, ax: Any) -> Axes:
    ticks = []
    for values in (table.values[across], table.values[up]):
        in_order = sorted(values) if all(isinstance(v, numbers.Real) for v in values) else values
        ticks.append({repr(v): f"{v:.4g}" if isinstance(v, float) else str(v) for v in in_order})
    xs, ys = ({key: i for i, key in enumerate(side)} for side in ticks)
    cells = np.full((len(ys), len(xs)), np.nan)
    for row, value in zip(table.settings, table[name]):
        cells[ys[repr(row[up])], xs[repr(row[across])]] = value
    ax = axes_for(ax)
    mesh = ax.pcolormesh(range(len(xs)), range(len(ys)), cells, cmap="viridis", shading="nearest")
    ax.figure.colorbar(mesh, ax=ax).set_label(label(name, table.units[name]), parse_math=False)
    for axis, side in zip((ax.xaxis, ax.yaxis), ticks):
        gap = len(side) // 11 + 1
        axis.set_ticks(range(0, len(side), gap), list(side.values())[::gap])
    return _labelled(ax, label(across, table.units[across]), label(up, table.units[up]))


def _labelled(ax: Axes, x_label: str, y_label: str) -> Axes:
    """Name the axes, and see that a $ in a user's name stays a $."""
    ax.set_xlabel(x_label, parse_math=False)
    ax.set_ylabel(y_label, parse_math=False)
    legend = ax.get_legend()
    texts = [*ax.get_xticklabels(), *ax.get_yticklabels(), *(legend.get_texts() if legend else ())]
    for text in texts:
        if "$" in text.get_text() and "mathdefault" not in text.get_text():  # a log axis needs it
            text.set_parse_math(False)
    return ax
