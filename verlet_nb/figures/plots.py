"""plot: runs, sweeps and fits, with labels and units."""

from typing import Any

from matplotlib.axes import Axes

from ..core.checks import brief
from ..lab.fitting.result import Fit
from ..lab.results import Sweep
from ..lab.run import Run
from .curves import Options
from .fit_plots import plot_fit
from .run_plots import differences, plot_runs
from .sweep_plots import plot_sweep


def plot(
    data: Run | Sweep | Fit | list[Run] | dict[Any, Run],
    y: Any = None,
    x: str | None = None,
    *,
    theory: Any = None,
    ax: Axes | None = None,
    over: Any = None,
    labels: Any = None,
    **style: Any,
) -> Axes:
    """Plot the quantity `y` (or a list of them) against `x`, in any matplotlib `style`.

    Of a Run, or a list of them with `labels`, `x` is time unless given. Of a Sweep, a measurement
    gives a curve for each run; a result of `reduce` is plotted against the swept parameter, or as
    a heat map if there are two and `x` names neither. `over="seed"` gives means with error bars.
    A Fit comes with its residuals. `theory` is a function of x, laid over as a dashed line.

    >>> ax = vn.plot(vn.record(vn.Pendulum(), seconds=4), "angle", color="teal")
    >>> ax.get_ylabel()
    'angle (°)'
    """
    if theory is not None and not callable(theory):
        raise TypeError(f"theory must be a function of the x values, not {brief(theory)}")
    if isinstance(y, Run):
        raise TypeError("give several runs as a list: vn.plot([first, second], y)")
    options = Options(theory, ax, labels, style)
    if isinstance(data, Sweep):
        return plot_sweep(data, y, x, over, options)
    if over is not None:
        raise ValueError(f"over={brief(over)} is for a Sweep, which has a run for each value")
    if isinstance(data, Fit):
        if x not in (None, "time") or theory:
            raise ValueError("a fit is plotted against time, and takes no other x and no theory")
        return plot_fit(data, y, options)
    runs = _runs_in(data)
    captions = list(map(str, data)) if isinstance(data, dict) else differences(runs)
    return plot_runs(runs, captions, y, x, options)


def _runs_in(data: Any) -> list[Run]:
    many = data.values() if isinstance(data, dict) else data
    runs = list(many) if isinstance(data, (dict, list, tuple)) else [data]
    if not runs or not all(isinstance(run, Run) for run in runs):
        raise TypeError(
            "plot takes what vn.record or vn.sweep returns, what vn.read_csv or vn.fit does, or a "
            f"list of runs, not {brief(data)}"
        )
    return runs
