"""Plot a Sweep: as a family of runs, as results against a parameter, or as a heat map."""

import numbers
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes

from ..core import checks
from ..core.checks import Array
from ..core.params import describe, label
from ..lab.results import Sweep
from .axes import axes_for
from .curves import Curve, Options, draw_curves, labelled, read_labels
from .run_plots import curves_of, not_zoomed_in


class Groups(NamedTuple):
    """The rows of a sweep. Those that differ only in what is averaged over are one group."""

    table: Sweep
    rows: list[list[int]]
    varied: list[str]  # the parameters that set the groups apart
    over: list[str]

    def words(self, rows: list[int], names: list[str]) -> str:
        settings, units = self.table.settings[rows[0]], self.table.units
        return ", ".join(describe(name, settings[name], units[name]) for name in names)

    def column(self, name: str) -> tuple[Array, Array | None]:
        """A value for each group, and its standard error if it is a mean."""
        values = self.table[name]
        if not self.over or name in self.table.values:
            return values[[rows[0] for rows in self.rows]], None
        means, errors = np.array([_mean(values[rows]) for rows in self.rows]).T
        return means, errors

    def title(self) -> str:
        return f"mean over {', '.join(map(label, self.over))} ± standard error" if self.over else ""


def plot_sweep(table: Sweep, y: Any, x: Any, over: Any, options: Options) -> Axes:
    first = next((run for run in table.runs if run), None)
    if first is None:
        raise ValueError(f"this sweep has no finished runs. {next(iter(table.errors), '')}")
    groups = _grouped(table, [] if over is None else checks.names("over", over, table.values))
    offered, varied = [*table.results, *first.names], groups.varied
    names = checks.names("y", offered[:1] if y is None else y, offered)
    if not set(names) <= set(table.results):
        return _family(groups, names, x, options)
    if x is None and len(varied) == 2 and len(names) == 1 and options.theory is None:
        return _heat_map(groups, names[0], options)
    if x is None and not varied:
        raise ValueError(f"with over={over!r}, no parameter is left for x. Sweep one more.")
    known = [name for name in (*table.values, *table.results) if name not in groups.over]
    return _results(
        groups, names, checks.choice("x", varied[0] if x is None else x, known), options
    )


def _grouped(table: Sweep, over: list[str]) -> Groups:
    rest = [name for name in table.values if name not in over]
    rows: dict[Any, list[int]] = {}
    for i, settings in enumerate(table.settings):
        rows.setdefault(repr([settings[name] for name in rest]) if over else i, []).append(i)
    varied = [name for name in rest if len(table.values[name]) > 1] or rest
    return Groups(table, list(rows.values()), varied, over)


def _mean(values: Array) -> tuple[Array, Array]:
    """Down the first axis, with its standard error. A run that failed is left out."""
    count = np.sum(~np.isnan(values), axis=0)
    with np.errstate(all="ignore"):  # one run has no error, and none has no mean
        mean = np.nansum(values, axis=0) / count
        return mean, np.sqrt(np.nansum((values - mean) ** 2, axis=0) / (count * (count - 1)))


def _family(groups: Groups, names: list[str], x: Any, options: Options) -> Axes:
    """A curve for each run, or for the mean of each group."""
    runs = groups.table.runs
    finished = [rows for rows in groups.rows if any(runs[i] for i in rows)]
    captions = read_labels(options.labels, [groups.words(rows, groups.varied) for rows in finished])
    curves: list[Curve] = []
    for rows, words in zip(finished, captions):
        own = [run for i in rows if (run := runs[i])]
        each, x_label = curves_of(own, [words] * len(own), names, x)
        if groups.over:
            each = [_mean_curve([c for c in each if c.name == name]) for name in names]
        curves += each
    ax = draw_curves(
        curves, x_label, options, len(groups.varied) == len(names) == 1, groups.title()
    )
    return not_zoomed_in(ax)


def _mean_curve(curves: list[Curve]) -> Curve:
    if len({len(curve.x) for curve in curves}) > 1:
        raise ValueError("these runs have different times, so they have no mean. Use reduce.")
    y, errors = _mean(np.array([curve.y for curve in curves]))
    return curves[0]._replace(
        x=_mean(np.array([curve.x for curve in curves]))[0], y=y, errors=errors
    )


def _results(groups: Groups, names: list[str], x: str, options: Options) -> Axes:
    """Results against `x`, with a curve for each combination of the other parameters."""
    units, xs = groups.table.units, groups.column(x)[0]
    others = [name for name in groups.varied if name != x] if x in groups.varied else []
    families = np.array([groups.words(rows, others) for rows in groups.rows])
    own = list(dict.fromkeys(families.tolist()))
    is_text = xs.dtype.kind not in "iuf"
    xs = np.array([str(value) for value in xs]) if is_text else xs
    look = {"marker": "o"} | ({"linestyle": "none"} if options.theory or is_text else {})
    columns, curves = {name: groups.column(name) for name in names}, []
    for family, words in zip(own, read_labels(options.labels, own)):
        rows = np.flatnonzero(families == family)
        rows = rows if is_text else rows[np.argsort(xs[rows])]
        for name, (ys, errors) in columns.items():
            bars = None if errors is None else errors[rows]
            curves.append(Curve(xs[rows], ys[rows], name, units[name], words, look, bars))
    is_series = len(others) == len(names) == 1
    return draw_curves(curves, label(x, units[x]), options, is_series, groups.title())


def _heat_map(groups: Groups, name: str, options: Options) -> Axes:
    table, (across, up), ticks = groups.table, groups.varied, []
    if wrong := options.style.keys() - {"cmap", "vmin", "vmax", "norm", "alpha"}:
        raise TypeError(
            f"a heat map takes cmap, vmin, vmax, norm and alpha, not {min(wrong)}. "
            f"For curves, give x={across!r}."
        )
    for values in (table.values[across], table.values[up]):
        in_order = sorted(values) if all(isinstance(v, numbers.Real) for v in values) else values
        ticks.append({repr(v): f"{v:.4g}" if isinstance(v, float) else str(v) for v in in_order})
    xs, ys = ({key: i for i, key in enumerate(side)} for side in ticks)
    cells = np.full((len(ys), len(xs)), np.nan)
    for rows, value in zip(groups.rows, groups.column(name)[0]):
        row = table.settings[rows[0]]
        cells[ys[repr(row[up])], xs[repr(row[across])]] = value
    look: dict[str, Any] = {"cmap": "viridis"} | options.style
    ax = axes_for(options.ax)
    mesh = ax.pcolormesh(range(len(xs)), range(len(ys)), cells, shading="nearest", **look)
    words = label(f"mean {name}" if groups.over else name, table.units[name])
    labelled(ax.figure.colorbar(mesh, ax=ax).ax, "", words)
    for axis, side in zip((ax.xaxis, ax.yaxis), ticks):
        gap = len(side) // 11 + 1
        axis.set_ticks(range(0, len(side), gap), list(side.values())[::gap])
    return labelled(ax, label(across, table.units[across]), label(up, table.units[up]))
