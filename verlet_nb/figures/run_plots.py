"""Plot one Run, or several laid over each other."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..core import checks
from ..core.checks import brief
from ..core.model import Model
from ..core.params import describe, label
from ..core.state import equal
from ..lab import headings, units
from ..lab.columns import FRAMES
from ..lab.run import Run, source_of
from ..scenes.catalog import name_of
from .curves import Curve, Options, draw_curves, read_labels

DOTS = {"marker": ".", "markersize": 3, "linewidth": 0.6}  # real samples are shown one by one
FEW, MAX_DOTS = 60, 5000


def plot_runs(runs: list[Run], captions: list[str], y: Any, x: Any, options: Options) -> Axes:
    curves, x_label = curves_of(runs, read_labels(options.labels, captions), y, x)
    return not_zoomed_in(draw_curves(curves, x_label, options))


def not_zoomed_in(ax: Axes) -> Axes:
    """Zoomed in, a steady energy would look like a wild one."""
    (left, _), (low, high) = ax.dataLim.intervalx, ax.dataLim.intervaly
    if high - low < 1e-3 * abs(high):
        ax.update_datalim([(left, 0.98 * high), (left, 1.02 * high)])
        ax.autoscale_view()
    return ax


def curves_of(runs: list[Run], captions: list[str], y: Any, x: Any) -> tuple[list[Curve], str]:
    """A curve for each `y` that a run has, in the units of earlier runs; and the x axis's label."""
    names, x = _chosen("y", runs[0].names[:1] if y is None else y, runs), "time" if x is None else x
    x = _own_name(runs[0], x) or checks.choice("x", x, [*runs[0].names, "time"])
    curves: list[Curve] = []
    x_unit, spelt, earlier = runs[0].units[x], dict[str, str](), dict[str, None]()
    for run, words in zip(runs, captions):
        own = {name: found for name in names if (found := _own_name(run, name))}
        if (names and not own) or not _own_name(run, x):
            raise ValueError(
                f"the run {words!r} has no {x if own else ' or '.join(names)}, only "
                f"{', '.join(run.names[:20])}. If the runs use other names, list them all as y."
            )
        xs = run[x] * _x_factor(run.units[x], x_unit)
        new = [Curve(xs, run[n], spelt.setdefault(n, own[n]), run.units[n], words) for n in own]
        new = [_converted(curve, list(earlier)) for curve in new]
        earlier |= {curve.unit: None for curve in new}
        curves += new if isinstance(source_of(run), Model) else map(_as_samples, new)
    known = {curve.name: curve.unit for curve in curves if curve.unit}  # for a column with none
    return [c._replace(unit=c.unit or known.get(c.name, "")) for c in curves], _x_label(runs[0], x)


def _x_label(run: Run, x: str) -> str:
    """A column that only stands in for the time, such as a length, keeps its own name."""
    unit = run.units[x]
    if x == "time" and unit not in ("s", FRAMES):
        x = next((own for own, name in run.units.aliases.items() if name == x), x)
    return label(x, unit)


def _converted(curve: Curve, wanted: list[str]) -> Curve:
    for unit in () if curve.unit in wanted else wanted:
        if size := units.factor(curve.unit, unit):
            return curve.converted(size, unit)
    return curve


def _as_samples(curve: Curve) -> Curve:
    """A blank cell is no gap in the motion, so the line goes on across it."""
    known = np.isfinite(curve.x) & np.isfinite(curve.y)
    look = DOTS if known.sum() <= MAX_DOTS else {"linewidth": 0.6}
    if known.sum() < FEW:
        look = DOTS | {"markersize": 9}
    return curve._replace(x=curve.x[known], y=curve.y[known], look=look, origin="data")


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
            captions.append(source)
            continue
        alike = [model for model in models if type(model) is type(source)]
        parts = [] if len(alike) == len(runs) else [name_of(type(source))]
        for name, value in run.settings.items():
            if not all(equal(value, getattr(model, name)) for model in alike):
                parts.append(describe(name, value, source.parameters[name].unit))
        captions.append(", ".join(parts) or "run")
    return headings.numbered(captions) if len(runs) > 1 else [""]
