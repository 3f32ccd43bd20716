"""Lesson 9: load a student's recording of a pendulum, or say in one sentence why it will not do."""

from typing import Any

import numpy as np

from ..core.checks import Array
from ..core.language import mark, tr
from ..lab import units
from ..lab.reading.reader import read_csv
from ..lab.run import Run

NO_SWING = mark(
    "This lesson needs x and y from a video, an angle, or an angular velocity from a gyroscope, "
    "but the file has only: {names}."
)
OFF_PIVOT = mark(
    "In this file, x and y are not measured from the pivot, so put the origin of the axes on the "
    "pivot, with y upwards, and export the table again."
)
NO_UNIT = mark('The column {name} has no unit, so change its heading to "{name} (deg)" or (rad).')


def load_swing(
    path: Any, start: float | None = None, end: float | None = None, **options: Any
) -> Run | None:
    """The `angle` or the `angular_velocity` in a file, from `start` to `end` (s).

    It plots the whole recording, and shades that part. A file that will not do gives None.
    The `options` are those of `read_csv`, which its errors may ask for.
    """
    from ..figures.plots import plot

    try:
        whole = _swing_in(read_csv(path, **options))
        ax = plot(whole)
        part = whole.between(start, end)
        ax.axvspan(part.time[0], part.time[-1], alpha=0.15)
        part.period(part.names[0])  # the lesson's next step, so this is the place to fail
    except (ValueError, OSError) as error:
        print("✗", error)
        return None
    return part


def have(*results: Any) -> bool:
    """Can a cell run on these results of earlier cells? If one is None, this says so."""
    if is_missing := any(result is None for result in results):
        print("…", tr("Waiting for a result. Load a file that works, and run the cells below it."))
    return not is_missing


def _swing_in(file: Run) -> Run:
    name, values, unit = _measured(file)
    return Run({"time": file.time, name: values}, units={"time": file.units["time"], name: unit})


def _measured(file: Run) -> tuple[str, Array, str]:
    """The name that a Pendulum has for what was measured, the values, and their unit."""
    named = {name.lower(): name for name in file.names}
    if "x" in named and "y" in named:
        return "angle", _from_vertical(file[named["x"]], file[named["y"]]), "rad"
    for quantity, wanted in (("angle", "rad"), ("angular_velocity", "rad/s")):
        if found := [n for n in file.names if units.factor(file.units[n], wanted)]:
            # A gyroscope has three axes, and their magnitude, which varies less than the largest.
            name = max(found, key=lambda n: np.nanstd(file[n]))
            return quantity, file[name], file.units[name]
    if "angle" not in named:
        raise ValueError(tr(NO_SWING, names=", ".join(file.names)))
    if np.nanmax(np.abs(angles := file[named["angle"]])) <= 2 * np.pi:  # it could be radians
        raise ValueError(tr(NO_UNIT, name=named["angle"]))
    return "angle", angles, "°"


def _from_vertical(x: Array, y: Array) -> Array:
    """A bob keeps its distance from the pivot, and is mostly below it."""
    low, middle, high = np.nanpercentile(np.hypot(x, y), (10, 50, 90))
    if high - low > 0.05 * middle or np.nanmedian(y) >= 0:
        raise ValueError(tr(OFF_PIVOT))
    return np.arctan2(x, -y)
