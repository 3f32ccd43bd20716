"""Record a model as it runs, having first checked that the recording will fit."""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ..core import checks, notices
from ..core.language import tr
from ..core.model import MAX_FRAMES, Model, require_model
from ..core.start import is_students
from ..core.state import (
    Snapshot,
    cache,
    copied,
    equal,
    restore,
    snapshot,
    switch_undo_off,
    turned_non_finite,
)
from .protocols import ManyFrames, Simulation
from .rows import Rows, beside_positions, points_of
from .run import EACH_POINT, Run, recorded

MAX_BYTES = 10**9  # of a recording, a sweep or an animation
REMEDY = "Use fewer seconds, every=10 to keep one frame in ten, or positions=False."


def record(
    model: Model,
    seconds: float = 10,
    *,
    positions: bool = False,
    every: int = 1,
    until: Callable[[Any], Any] | None = None,
    points: Any = (),
) -> Run:
    """Run a copy of `model` on from where it is, measuring now and every `every` frames.

    It stops early after a frame for which `until(model)` is true. `points=[3]` also measures
    "point_3_x", "point_3_y", "point_3_vx" and "point_3_vy". With `positions`, the Run keeps the
    positions, velocities and radii of all points. An interrupt returns the run so far.

    >>> run = vn.record(vn.Pendulum(length=1, angle=10), seconds=10)
    >>> print(f"{run.period('angle'):.3f} s")
    2.010 s
    """
    require_model(model)
    if until is not None:
        checks.function("until", until, "model")
    how = positions, every, until, points_of(model, points)
    run = record_in_place(model.copy(), seconds, *how, keeps_part=True)
    if run.interrupted:
        notices.say(
            tr(
                "interrupted: kept {some:g} of {all:g} s",
                some=run.time[-1] - run.time[0],
                all=seconds,
            )
        )
    if run._caveat:
        notices.say(run._caveat)
    return run


def record_in_place(
    runner: Any,
    seconds: float,
    positions: bool,
    every: int,
    until: Callable[[Any], Any] | None = None,
    points: Sequence[int] = (),
    keeps_part: bool = False,
) -> Run:
    """`record`, of a copy that the Run may keep. With `keeps_part`, an interrupt only ends it."""
    start, rows = snapshot(runner), first_row(runner, points)
    size = recording_size(runner, rows, seconds, positions, every)
    require_memory("this recording", size, REMEDY)
    frames, every = frames_in(runner, seconds), int(every)
    rows.reserve(frames // every + 1)
    motion, wanted = _Motion(runner if positions else None), np.zeros(frames + 1, bool)
    motion.add()
    switch_undo_off(runner)
    simulation = isinstance(runner, Simulation)
    wanted[::every], caveats, interrupted, is_over, frame = True, list[Any](), False, False, 0
    try:
        with _watching_class(runner):
            while frame < frames and not is_over:
                if simulation and not until and (some := runner._step_many(wanted[frame + 1 :])):
                    many = ManyFrames(*some)
                    motion.extend(many)
                    rows.extend(many)
                    frame, caveats = frame + many.taken, caveats or many.caveats
                    continue
                runner.step()
                frame, is_over = frame + 1, bool(until and until(runner))
                if simulation and not caveats and (words := runner._caveat()):
                    caveats = [(runner.time, words)]
                if wanted[frame] or is_over:
                    motion.add()
                    rows.add(runner)
    except KeyboardInterrupt:
        if not keeps_part:
            raise
        interrupted = True
    if until and not is_over and not interrupted:
        notices.say(
            tr(
                "`until` was not yet true after seconds={seconds:g}, so the run ends there.",
                seconds=seconds,
            )
        )
    _rewind(runner, start, frame)
    run = recorded(runner, rows.columns(), [start])
    run._caveat = "".join(
        tr("{notice} (First at t = {time:.3g} s.)", notice=words, time=time)
        for time, words in caveats
    )
    run.interrupted = interrupted
    vars(run).update(motion.arrays(rows.count))
    return run


class _Motion:
    """Collects a model's positions, and its velocities and radii if it has them."""

    def __init__(self, model: Any) -> None:
        self.model, self.size = model, 0
        self.samples: dict[str, list[Any]] = {name: [] for name in EACH_POINT}

    def add(self) -> None:
        if self.model is not None:
            x = np.array(self.model.positions, float).reshape(-1, 2)
            self._keep([x], [beside_positions(self.model, "velocities")])

    def extend(self, many: ManyFrames) -> None:
        if self.model is not None and len(many.times):
            self._keep(list(many.positions.copy()), list(many.velocities.copy()))

    def _keep(self, positions: list[Any], velocities: list[Any]) -> None:
        radii, earlier = beside_positions(self.model, "radii"), self.samples["radii"]
        if earlier and equal(earlier[-1], radii):  # a World's never change, and then take no room
            radii = earlier[-1]
        for name, more in zip(EACH_POINT, (positions, velocities, [radii] * len(positions))):
            self.samples[name] += more
        self.size += 2 * positions[0].nbytes * len(positions)  # their number may grow, as in rain
        require_memory("this recording", self.size, REMEDY)

    def arrays(self, count: int) -> dict[str, Any]:
        """Each is one array, or a list of arrays if the number of points varies."""
        found: dict[str, Any] = {}
        for name in EACH_POINT:
            samples = self.samples.pop(name)[:count]
            if samples and not any(sample is None for sample in samples):
                found[name] = np.array(samples) if len({*map(len, samples)}) == 1 else samples
        return found


@contextlib.contextmanager
def _watching_class(model: Model) -> Iterator[None]:
    """Warn if the block edits a list or array of the model's class: all its copies share that."""
    shared = {
        name: value
        for base in filter(is_students, type(model).__mro__)
        for name, value in vars(base).items()
        if isinstance(value, (list, dict, set, np.ndarray)) and not hasattr(base.__base__, name)
        if not name.startswith("__")
    }
    before = copied(model, shared)
    yield
    for name in (name for name in shared if not equal(shared[name], before[name])):
        notices.say(
            tr(
                "{model}.{name} belongs to the class, so every run goes on from the last. Make it "
                "in reset(), as self.{name} = ...",
                model=type(model).__name__,
                name=name,
            )
        )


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


def first_row(model: Model, points: Sequence[int]) -> Rows:
    rows = Rows(1, points=points)
    rows.add(model)
    return rows


def recording_size(model: Model, first: Rows, seconds: float, positions: bool, every: int) -> int:
    """The bytes that `record` would need."""
    if checks.flag("positions", positions) and not hasattr(model, "positions"):
        raise ValueError(f"positions=True needs a `positions` array, and {model!r} has none")
    numbers = first.data.size + (np.size(getattr(model, "positions", 0)) if positions else 0)
    samples = frames_in(model, seconds) // checks.integer("every", every, 1) + 1
    return 2 * 8 * numbers * samples  # with velocities, or with the copy at the end


DELAY = 2  # s: quick work shows nothing


def progress(title: str, total: int | None = None) -> Any:
    """A tqdm bar that counts runs."""
    from tqdm import tqdm

    class Bar(tqdm):
        monitor_interval = 0  # no thread, which a browser could not start

    Bar.set_lock(threading.RLock())  # its own would settle how multiprocessing starts its workers

    form = None if total else tr("{desc}: {n} runs in {elapsed}{postfix}")
    return Bar(
        None, title, total, file=sys.stdout, unit=" " + tr("runs"), bar_format=form, delay=DELAY
    )
