"""Record a model as it runs."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import checks
from ..checks import Array, brief
from ..model import MAX_FRAMES, Model, require_model
from ..params import label
from ..state import State, is_finite
from . import files
from .swings import oscillation

MAX_BYTES = 10**9  # of a recording, a sweep or an animation


class Quantity(float):
    """A number that knows its name and unit, so that a sweep can label it."""

    name = unit = ""

    def called(self, name: str, unit: str) -> "Quantity":
        self.name, self.unit = name, unit
        return self


class Run:
    """What `record` returns: `run.time`, and `run["energy"]` for each measurement."""

    def __init__(self, model: Model, rows: "Rows", states: list[State]) -> None:
        self._model, self._states = model, states  # enough to play it again, for a strobe picture
        self._columns = rows.columns()
        self.time: Array = self._columns["time"]
        self.names: list[str] = list(self._columns)[1:]
        self.units = {name: model.units.get(name, "") for name in self.names} | {"time": "s"}
        self.settings = model.settings()
        self.positions: Any = None  # (samples, n, 2), or a list of (n, 2) if n varies

    def __getitem__(self, name: str) -> Array:
        if not isinstance(name, str) or name not in self._columns:
            advice = checks.suggest(name, self._columns)
            raise KeyError(f"this run has no measurement {brief(name)}. {advice}")
        return self._columns[name]

    def __len__(self) -> int:
        return len(self.time)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __repr__(self) -> str:
        span = f"{self.time[0]:g} to {self.time[-1]:g} s"
        lines = [f"Run of {self._model!r}: {len(self)} samples, {span}"]
        for name in self.names:
            low, high = np.fmin.reduce(self[name]), np.fmax.reduce(self[name])
            lines.append(f"  {label(name, self.units[name]):26}{low:>11.4g} to {high:.4g}")
        return "\n".join(lines)

    def period(self, name: str) -> float:
        """The mean period (s) of a measurement. ValueError if it does not oscillate."""
        return Quantity(oscillation(name, self.time, self[name]).period).called("period", "s")

    def amplitude(self, name: str) -> float:
        """Half the swing of a measurement, as it was at the start of the run."""
        found = oscillation(name, self.time, self[name])
        return Quantity(found.amplitude).called("amplitude", self.units[name])

    def decay_rate(self, name: str) -> float:
        """The rate (1/s) in: amplitude ∝ exp(-rate × time)."""
        found = oscillation(name, self.time, self[name])
        return Quantity(found.decay_rate).called("decay_rate", "1/s")

    def to_csv(self, path: files.FilePath, *, decimal_comma: bool = False) -> None:
        """Write a table with units in its header. `decimal_comma` writes 1,5;2 for 1.5,2."""
        files.destination(path)
        files.write(path, self._csv(decimal_comma))

    def to_dataframe(self) -> Any:
        """A pandas DataFrame, with the units in `attrs["units"]`."""
        return files.dataframe(*self._table())

    def _table(self) -> tuple[dict[str, Array], dict[str, str]]:
        columns, units = dict(self._columns), dict(self.units)
        if isinstance(self.positions, np.ndarray):
            for i, axis in np.ndindex(self.positions.shape[1:]):
                name = f"point_{i}_{'xy'[axis]}"
                columns[name], units[name] = self.positions[:, i, axis], "m"
        return columns, units

    def _csv(self, decimal_comma: bool = False) -> bytes:
        columns, units = self._table()
        rows = (row.tolist() for row in np.column_stack(list(columns.values())))
        return files.csv_bytes([label(name, units[name]) for name in columns], rows, decimal_comma)

    def _replay(self, times: Array) -> Iterator[Model]:
        """The model at each of these times, which must be in order."""
        model, restored = self._model.copy(), None
        for time in times:
            earlier = [state for state in self._states if state["time"] <= time + 1e-9]
            state = earlier[-1] if earlier else self._states[0]
            if state is not restored:
                model._restore(restored := state)
            model.step(max(0, round((time - model.time) / model.dt)))
            yield model


class Rows:
    """Measurements as they come, in one growing array. With `keep`, only the latest stay."""

    def __init__(self, room: int = 256, keep: int | None = None) -> None:
        self.names: tuple[str, ...] = ()
        self.data, self.count, self.keep = np.zeros((room, 1)), 0, keep

    def add(self, model: Model) -> None:
        values = model.measure()
        if not isinstance(values, dict) or "time" in values:
            raise TypeError(
                'measure() must return a dict such as {"height": 2.0}, without "time", '
                f"not {brief(values)}"
            )
        if tuple(values) != self.names:
            values = self._widen(values)
        if self.count == len(self.data):
            self._make_room()
        try:
            self.data[self.count] = [model.time, *values.values()]
        except (TypeError, ValueError):
            raise TypeError(f"each measurement must be one number, not {brief(values)}") from None
        self.count += 1

    def columns(self) -> dict[str, Array]:
        return dict(zip(("time", *map(str, self.names)), self.data[: self.count].T.copy()))

    def times(self) -> Array:
        return self.data[: self.count, 0]

    def _widen(self, values: dict[str, float]) -> dict[str, float]:
        """A measurement that comes or goes is NaN while it is missing."""
        new = tuple(name for name in values if name not in self.names)
        if new:
            self.data = np.pad(self.data, ((0, 0), (0, len(new))), constant_values=np.nan)
            self.names += new
        return {name: values.get(name, math.nan) for name in self.names}

    def _make_room(self) -> None:
        if self.keep and self.count >= 1.25 * self.keep:
            self.data[: self.keep], self.count = self.data[-self.keep :].copy(), self.keep
        else:
            self.data = np.pad(self.data, ((0, self.count // 4 + 1), (0, 0)))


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
    numbers = 2 * first.data.size + (
        2 * np.size(getattr(model, "positions", 0)) if positions else 0
    )
    return 8 * numbers * (frames_in(model, seconds) // checks.integer("every", every, 1) + 1)


def record(model: Model, seconds: float = 10, *, positions: bool = False, every: int = 1) -> Run:
    """Run a copy of `model` on from where it is, measuring now and every `every` frames."""
    require_model(model)
    return record_in_place(model.copy(), seconds, positions, every)


def record_in_place(runner: Any, seconds: float, positions: bool, every: int) -> Run:
    """`record`, of a copy that the Run may keep."""
    remedy = "Use fewer seconds, every=10 to keep one frame in ten, or positions=False."
    require_memory("this recording", recording_size(runner, seconds, positions, every), remedy)
    frames, every = frames_in(runner, seconds), int(every)
    start, rows, places, size = runner._snapshot(), Rows(frames // every + 1), [], 0
    step = runner._quick_step()
    for frame in range(frames + 1):
        if frame % every == 0:
            rows.add(runner)
            if positions:
                places.append(np.array(runner.positions, float).reshape(-1, 2))
                require_memory("this recording", size := size + places[-1].nbytes, remedy)
        if frame < frames:
            step()
    spoilt = any(not is_finite(vars(runner).get(n)) and is_finite(was) for n, was in start.items())
    runner._restore(start)
    if spoilt:
        runner.copy().step(frames)  # again with the guard on, which says where it went wrong
    runner._cache.clear()
    run = Run(runner, rows, [start])
    if positions:
        run.positions = np.array(places) if len(set(map(len, places))) == 1 else places
    return run
