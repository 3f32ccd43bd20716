"""Record a model as it runs, having first checked that the recording will fit."""

from typing import Any

import numpy as np

from ..core import checks, slips, undo
from ..core.model import MAX_FRAMES, Model, require_model
from ..core.state import Snapshot, cache, restore, snapshot, turned_non_finite
from .rows import Rows
from .run import Run

MAX_BYTES = 10**9  # of a recording, a sweep or an animation
REMEDY = "Use fewer seconds, every=10 to keep one frame in ten, or positions=False."


def record(model: Model, seconds: float = 10, *, positions: bool = False, every: int = 1) -> Run:
    """Run a copy of `model` on from where it is, measuring now and every `every` frames.

    >>> run = vn.record(vn.Pendulum(length=1, angle=10), seconds=10)
    >>> print(f"{run.period('angle'):.3f} s")
    2.010 s
    """
    require_model(model)
    return record_in_place(model.copy(), seconds, positions, every)


def record_in_place(runner: Any, seconds: float, positions: bool, every: int) -> Run:
    """`record`, of a copy that the Run may keep."""
    require_memory("this recording", recording_size(runner, seconds, positions, every), REMEDY)
    frames, every = frames_in(runner, seconds), int(every)
    start, rows, places, size = snapshot(runner), Rows(frames // every + 1), [], 0
    undo.switch_off(runner)
    with slips.watching_class(runner):
        for frame in range(frames + 1):
            if frame % every == 0:
                rows.add(runner)
                if positions:
                    places.append(np.array(runner.positions, float).reshape(-1, 2))
                    size += places[-1].nbytes  # their number may grow, as in rain
                    require_memory("this recording", size, REMEDY)
            if frame < frames:
                runner.step()
    _rewind(runner, start, frames)
    run = Run(runner, rows, [start])
    if positions:
        run.positions = np.array(places) if len(set(map(len, places))) == 1 else places
    return run


def _rewind(runner: Model, start: Snapshot, frames: int) -> None:
    """Go back to the start. Steps with no undo do not look for NaN, so look now."""
    spoilt = turned_non_finite(vars(runner), start.state)
    restore(runner, start)
    cache(runner).clear()
    if spoilt:
        runner.copy().step(frames)  # ordinary steps, which say where it went wrong


def frames_in(model: Model, seconds: float) -> int:
    seconds = checks.number("seconds", seconds, 0, unit="s")
    if seconds / model.dt > MAX_FRAMES:
        raise ValueError(
            f"seconds={seconds:g} is {seconds / model.dt:,.0f} frames, and the limit is "
            f"{MAX_FRAMES:,}. Use fewer seconds or a larger dt."
        )
    return round(seconds / model.dt)


def require_memory(what: str, size: float, remedy: str) -> None:
    if size > MAX_BYTES:
        limit = f"the limit is {MAX_BYTES / 1e9:g} GB"
        raise ValueError(f"{what} would take {size / 1e9:,.1f} GB, and {limit}. {remedy}")


def recording_size(model: Model, seconds: float, positions: bool, every: int) -> int:
    """The bytes that `record` would need."""
    if checks.flag("positions", positions) and not hasattr(model, "positions"):
        raise ValueError(f"positions=True needs a `positions` array, and {model!r} has none")
    first = Rows(1)
    first.add(model)
    numbers = first.data.size + (np.size(getattr(model, "positions", 0)) if positions else 0)
    samples = frames_in(model, seconds) // checks.integer("every", every, 1) + 1
    return 2 * 8 * numbers * samples  # they are copied once, at the end
