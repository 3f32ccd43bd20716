"""plot: runs, sweeps and fits, with labels and units."""

import numbers
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..core import checks, colors
from ..core.checks import Array, brief
from ..core.language import mark, tr
from ..core.model import Model
from ..core.params import Words, describe, label, option
from ..core.state import equal
from ..lab import columns, units
from ..lab.chart import axis_title, colors_for, everyday_unit
from ..lab.columns import FRAMES
from ..lab.fitting.fit import Fit, curves, reading, title
from ..lab.protocols import ColorsItsMeasurements
from ..lab.run import Run, Spectrum, source_of
from ..lab.sweep import Sweep
from ..scenes.catalog import title_of
from .axes import axes_for, gridded, labelled, stacked
from .curves import Across, Curve, Options, draw_curves, line_style, read_labels
from .fonts import literal
from .histograms import plot_histogram


def plot(
    data: Run | Sweep | Fit | Spectrum | list[Any] | dict[Any, Any],
    y: Any = None,
    x: str | None = None,
    *,
    theory: Any = None,
    ax: Axes | None = None,
    over: Any = None,
    labels: Any = None,
    histogram: str | None = None,
    **style: Any,
) -> Axes:
    """Plot the quantity `y` (or a list of them) against `x`, in any matplotlib `style`.

    Of a Run, or a list of them with `labels`, `x` is time unless given. Of a Sweep, a measurement
    gives a curve for each run; a result of `reduce` is plotted against the swept parameter, or as
    a heat map if there are two and `x` names neither. `over="seed"` gives means with error bars.
    A Fit comes with its residuals, and `run.spectrum(name)` is plotted against frequency.
    `theory` is a function of x, and of any other swept parameters that it names. It is dashed.
    Each unit gets a panel, and the first is returned. Small values are in a unit such as mm.
    `histogram` counts the points of a run's last sample by "radius" or by "speed". Its `theory` is
    a probability density.

    >>> ax = vn.plot(vn.record(vn.Pendulum(), seconds=4), "angle", color="teal")
    >>> ax.get_ylabel()
    'angle (°)'
    """
    if theory is not None and not callable(theory):
        raise TypeError(f"theory must be a function of the x values, not {brief(theory)}")
    if isinstance(y, Run):
        raise TypeError("give several runs as a list: vn.plot([first, second], y)")
    options = Options(theory, ax, labels, style)
    if histogram is not None:
        if not (y is None and x is None and over is None):
            raise ValueError("a histogram takes no y, no x and no over")
        runs = _runs_in([run for run in data.runs if run] if isinstance(data, Sweep) else data)
        captions = list(map(str, data)) if isinstance(data, dict) else differences(runs)
        return plot_histogram(runs, captions, histogram, options)
    if isinstance(data, Sweep):
        return plot_sweep(data, y, x, over, options)
    if over is not None:
        raise ValueError(f"over={brief(over)} is for a Sweep, which has a run for each value")
    if isinstance(data, Fit):
        if x not in (None, "time") or theory:
            raise ValueError("a fit is plotted against time, and takes no other x and no theory")
        return plot_fit(data, y, options)
    many = (
        [data]
        if isinstance(data, Spectrum)
        else [*data.values()]
        if isinstance(data, dict)
        else data
    )
    if isinstance(many, (list, tuple)) and many and all(isinstance(s, Spectrum) for s in many):
        if y is not None or x is not None:
            raise ValueError("a spectrum is plotted against frequency, and takes no y and no x")
        return plot_spectra(many, list(map(str, data)) if isinstance(data, dict) else None, options)
    runs = _runs_in(data)
    captions = list(map(str, data)) if isinstance(data, dict) else differences(runs)
    return plot_runs(runs, captions, y, x, options)


def _runs_in(data: Any) -> list[Run]:
    many = data.values() if isinstance(data, dict) else data
    runs = list(many) if isinstance(data, (dict, list, tuple)) else [data]
    if not runs or not all(isinstance(run, Run) for run in runs):
        raise TypeError(
            "plot takes what vn.record or vn.sweep returns, what vn.read_csv or vn.fit does, a "
            f"spectrum or a list of runs, not {brief(data)}"
        )
    return runs


DOTS = {"marker": ".", "markersize": 3, "linewidth": 0.6}  # real samples are shown one by one
FEW, MAX_DOTS = 60, 5000


def plot_runs(runs: list[Run], captions: list[str], y: Any, x: Any, options: Options) -> Axes:
    curves, across = curves_of(runs, read_labels(options.labels, captions), y, x)
    if len(runs) == 1 and isinstance(model := source_of(runs[0]), ColorsItsMeasurements):
        tones = colors_for(model, [curve.name for curve in curves])
        curves = [curve._replace(look={"color": tones[curve.name]}) for curve in curves]
    return not_zoomed_in(draw_curves(curves, across, options))


def not_zoomed_in(panels: list[Axes]) -> Axes:
    """Zoomed in, a steady energy would look like a wild one. Returns the first."""
    for ax in panels:
        (left, _), (low, high) = ax.dataLim.intervalx, ax.dataLim.intervaly
        if high - low < 1e-3 * abs(high):
            ax.update_datalim([(left, 0.98 * high), (left, 1.02 * high)])
            ax.autoscale_view()
    return panels[0]


def curves_of(runs: list[Run], captions: list[str], y: Any, x: Any) -> tuple[list[Curve], Across]:
    """A curve for each `y` that a run has, against `x` in the unit of the first run."""
    names, x = _chosen("y", runs[0].names[:1] if y is None else y, runs), "time" if x is None else x
    x = _own_name(runs[0], x) or checks.choice("x", x, [*runs[0].names, "time"])
    curves: list[Curve] = []
    x_unit, spelt = runs[0].units[x], dict[str, str]()
    for run, words in zip(runs, captions):
        own = {name: found for name in names if (found := _own_name(run, name))}
        if (names and not own) or not _own_name(run, x):
            raise ValueError(
                f"the run {words!r} has no {x if own else ' or '.join(names)}, only "
                f"{', '.join(run.names[:20])}. If the runs use other names, list them all as y."
            )
        xs = run[x] * _x_factor(run.units[x], x_unit)
        spelt = {name: _shown(run, own[name]) for name in own} | spelt
        new = [Curve(xs, run[n], spelt[n], _shown(run, run.units[n]), words) for n in own]
        curves += new if isinstance(source_of(run), Model) else map(_as_samples, new)
    known = {curve.name: curve.unit for curve in curves if curve.unit}  # for a column with none
    return [c._replace(unit=c.unit or known.get(c.name, "")) for c in curves], _across(runs[0], x)


def _across(run: Run, x: str) -> Across:
    """A column that only stands in for the time, such as a length, keeps its own name."""
    name, unit = x, run.units[x]
    if x == "time" and unit not in ("s", FRAMES):
        name = next((own for own, name in run.units.aliases.items() if name == x), x)
    return Across(x, _shown(run, name), _shown(run, unit))


def _shown(run: Run, words: str) -> str:
    """A name or a unit from a file is only text. In what a user wrote, $…$ is mathematics."""
    return literal(words) if words in run._read else words


def _as_samples(curve: Curve) -> Curve:
    """A blank cell is no gap in the motion, so the line goes on across it."""
    known = np.isfinite(curve.x) & np.isfinite(curve.y)
    look = DOTS if known.sum() <= MAX_DOTS else {"linewidth": 0.6}
    if known.sum() < FEW:
        look = DOTS | {"markersize": 9}
    return curve._replace(x=curve.x[known], y=curve.y[known], look=look, origin=mark("data"))


def _own_name(run: Run, name: Any) -> str | None:
    try:
        run[name]
    except KeyError:
        return None
    return run.units.name_for(name) or name


def _chosen(what: str, given: Any, runs: list[Run]) -> list[str]:
    listed = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    for name in listed:
        if not any(_own_name(run, name) for run in runs):
            checks.choice(what, name, [*runs[0].names, "time"])
    return listed


def _x_factor(unit: str, wanted: str) -> float:
    if (size := units.factor(unit, wanted)) is None and unit and wanted:
        raise ValueError(f"the runs cannot share an x axis: {brief(unit)} is not {brief(wanted)}")
    return size or 1


def differences(runs: list[Run]) -> list[str]:
    """For each run, words for what sets it apart: its settings, its model or its file."""
    sources = [source_of(run) for run in runs]
    models = [source for source in sources if isinstance(source, Model)]
    captions = []
    for run, source in zip(runs, sources):
        if not isinstance(source, Model):
            captions.append(literal(source))
            continue
        alike = [model for model in models if type(model) is type(source)]
        parts = [] if len(alike) == len(runs) else [title_of(type(source))]
        for name, value in run.settings.items():
            if not all(equal(value, getattr(model, name)) for model in alike):
                parts.append(describe((spec := source.parameters[name]).title, value, spec.unit))
        captions.append(", ".join(parts) or tr("run"))
    return columns.numbered(captions) if len(runs) > 1 else [""]


def plot_spectra(spectra: Any, captions: list[str] | None, options: Options) -> Axes:
    """The axis ends a little beyond the last peak, since most of a spectrum is usually empty."""
    own = [literal(s.name) if len(spectra) > 1 else "" for s in spectra]
    captions, curves = read_labels(options.labels, captions or columns.numbered(own)), []
    name = Words(tr("amplitude of {name}", name=label(literal(spectra[0].name))))
    name = name if len(set(own)) == 1 else Words(label("amplitude"))
    for spectrum, words in zip(spectra, captions):
        curves.append(Curve(spectrum[0], spectrum[1], name, literal(spectrum.unit), words))
    ax = draw_curves(curves, Across("frequency", "frequency", "Hz"), options)[0]
    peaks = (c.x[c.y >= max(0.02 * c.y.max(), min(6 * np.median(c.y), c.y.max()))] for c in curves)
    end = min(1.5 * max(x.max() for x in peaks), max(c.x[-1] for c in curves))
    if end and options.ax is None:
        ax.set_xlim(0, end)
    return ax


class Groups(NamedTuple):
    """The rows of a sweep. Those that differ only in what is averaged over are one group."""

    table: Sweep
    rows: list[list[int]]
    varied: list[str]  # the parameters that set the groups apart
    over: list[str]

    def words(self, rows: list[int], names: list[str]) -> str:
        words = []
        for name in names:
            value, (unit, many) = self.table.settings[rows[0]][name], self.unit(name)
            words.append(
                describe(self.table._titles[name], value * many if many != 1 else value, unit)
            )
        return ", ".join(words)

    def unit(self, name: str) -> tuple[str, float]:
        """The everyday unit of a swept parameter, and what to multiply its values by."""
        values = self.table.values[name]
        are_numbers = all(isinstance(value, numbers.Real) for value in values)
        return everyday_unit(
            [np.array(values, float)] if are_numbers else [], self.table.units[name]
        )

    def settings(self, rows: list[int], names: list[str]) -> dict[str, Any]:
        """Of these parameters, and of those that have only one value."""
        given = self.table.settings[rows[0]].items()
        return {name: v for name, v in given if name in names or len(self.table.values[name]) == 1}

    def column(self, name: str) -> tuple[Array, Array | None]:
        """A value for each group, and its standard error if it is a mean."""
        values = self.table[name]
        if not self.over or name in self.table.values:
            return values[[rows[0] for rows in self.rows]], None
        means, errors = np.array([_mean(values[rows]) for rows in self.rows]).T
        return means, errors

    def title(self) -> str:
        names = label([self.table._titles[name] for name in self.over])
        return tr("mean over {names} ± standard error", names=names) if self.over else ""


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
        each, across = curves_of(own, [words] * len(own), names, x)
        if groups.over:
            each = [_mean_curve([c for c in each if c.name == name]) for name in names]
        curves += [c._replace(settings=groups.settings(rows, groups.varied)) for c in each]
    is_series = len(groups.varied) == len(names) == 1
    return not_zoomed_in(draw_curves(curves, across, options, is_series, groups.title()))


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
    xs = np.array([option(value) for value in xs.tolist()]) if is_text else xs
    look = {"marker": "o"} | ({"linestyle": "none"} if options.theory or is_text else {})
    columns, curves = {name: groups.column(name) for name in names}, []
    for family, words in zip(own, read_labels(options.labels, own)):
        rows = np.flatnonzero(families == family)
        rows = rows if is_text else rows[np.argsort(xs[rows])]
        settings = groups.settings(groups.rows[rows[0]], others)
        settings.pop(x, None)
        for name, (ys, errors) in columns.items():
            bars = None if errors is None else errors[rows]
            curve = Curve(xs[rows], ys[rows], name, units[name], words, look, bars)
            curves.append(curve._replace(settings=settings))
    is_series = len(others) == len(names) == 1
    across = Across(x, groups.table._titles.get(x, x), units.get(x, ""))
    return draw_curves(curves, across, options, is_series, groups.title())[0]


def _heat_map(groups: Groups, name: str, options: Options) -> Axes:
    table, (across, up), ticks = groups.table, groups.varied, []
    if wrong := options.style.keys() - {"cmap", "vmin", "vmax", "norm", "alpha"}:
        raise TypeError(
            f"a heat map takes cmap, vmin, vmax, norm and alpha, not {min(wrong)}. "
            f"For curves, give x={across!r}."
        )
    for swept in (across, up):
        values, many = table.values[swept], groups.unit(swept)[1]
        in_order = sorted(values) if all(isinstance(v, numbers.Real) for v in values) else values
        ticks.append({repr(v): v * many if many != 1 else v for v in in_order})
    xs, ys = ({key: i for i, key in enumerate(side)} for side in ticks)
    cells = np.full((len(ys), len(xs)), np.nan)
    for rows, value in zip(groups.rows, groups.column(name)[0]):
        row = table.settings[rows[0]]
        cells[ys[repr(row[up])], xs[repr(row[across])]] = value
    look: dict[str, Any] = {"cmap": "viridis"} | options.style
    has_limits = look.keys() & {"vmin", "vmax", "norm"}  # which are in the result's own unit
    (unit, many), ax = (
        everyday_unit([] if has_limits else [cells], table.units[name]),
        axes_for(options.ax),
    )
    mesh = ax.pcolormesh(range(len(xs)), range(len(ys)), cells * many, shading="nearest", **look)
    words = Words(tr("mean {name}", name=label(name))) if groups.over else name
    labelled(ax.figure.colorbar(mesh, ax=ax).ax, "", axis_title([words], table.units[name], unit))
    for axis, side in zip((ax.xaxis, ax.yaxis), ticks):
        axis.set_ticks(*_ticks([*side.values()]))
    return labelled(ax, *(label(table._titles[n], groups.unit(n)[0]) for n in (across, up)))


def _ticks(values: Any) -> tuple[Any, list[str]]:
    """For a heat map: each cell's own value; or round ones, if the cells are many and even."""
    words = [f"{value:.4g}" if isinstance(value, float) else option(value) for value in values]
    if len(words) > 6 and all(isinstance(value, numbers.Real) for value in values):
        values = np.unique(values)
        if len(values) == len(words) and np.ptp(np.diff(values)) < 1e-6 * np.ptp(values):
            steps = MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(values[0], values[-1])
            places = (np.asarray(steps) - values[0]) / (values[1] - values[0])
            shown = np.abs(places - (len(words) - 1) / 2) <= len(words) / 2
            return places[shown], [
                f"{step:g}".replace("-", "−") for step in np.asarray(steps)[shown]
            ]
    gap = len(words) // 11 + 1
    return range(0, len(words), gap), words[::gap]


def plot_fit(fit: Fit, y: Any, options: Options) -> Axes:
    """Returns the first Axes. The user's style is that of the model's line."""
    columns = fit.residuals.names
    chosen = columns if y is None else checks.names("y", y, columns)
    shown = [curve for curve in curves(fit) if curve[0].column in chosen]
    data_words, fit_words = read_labels(options.labels, [tr("data"), tr("fit")])
    line: dict[str, Any] = {"color": colors.RED, "linewidth": 1.1, "label": fit_words}
    line |= line_style(options.style)
    if options.ax is not None and len(shown) > 1:
        raise ValueError(
            f"ax has room for one column, and this fit has {len(shown)}. Choose one, as y."
        )
    panels = stacked(options.ax, [3, 1] * len(shown), 1 + 3.6 * len(shown))
    pairs = [*zip(panels[::2], panels[1::2])]
    for (top, bottom), (target, residuals, times, values) in zip(pairs, shown):
        size = float(np.clip(70 / np.sqrt(len(residuals)), 2, 6))
        dots: dict[str, Any] = {"markersize": size, "color": colors.BLUE, "markeredgewidth": 0}
        dots["rasterized"] = len(residuals) > 20_000  # or a PDF would be huge
        kept, (unit, many) = target.kept, everyday_unit([target.values], target.unit)
        fine, finer = everyday_unit([residuals[kept]], target.unit)
        top.plot(target.times[kept], many * target.values[kept], "o", label=data_words, **dots)
        top.plot(times, many * values, **line)
        if not kept.all():
            left_out = target.times[~kept], many * target.values[~kept]
            top.plot(*left_out, "x", color=colors.GREY, markersize=4, label=tr("left out"))
        bottom.plot(target.times[kept], finer * residuals[kept], "o", **dots)
        bottom.axhline(0, color=line["color"], linewidth=0.8)
        time = label("time", "s") * (bottom is panels[-1])
        labelled(gridded(bottom), time, literal(label("residual", fine)))
        if top is pairs[0][0]:
            _heading(top, fit)
        labelled(gridded(top), "", label(_shown(fit.residuals, target.column), literal(unit)))
    return pairs[0][0]


def _heading(ax: Axes, fit: Fit) -> None:
    """The values and the legend go above the Axes, where they hide no data."""
    titles = (
        title(fit, n) if n in fit.model.parameters else literal(title(fit, n)) for n in fit.values
    )
    readings = [
        f"{words} = {literal(reading(fit, name))}" for words, name in zip(titles, fit.values)
    ]
    rows = [",   ".join(readings[i : i + 2]) for i in range(0, len(readings), 2)]
    ax.set_title("\n".join(rows), loc="left", fontsize="small")
    ax.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, fontsize="small",
              frameon=False)  # fmt: skip
