"""Run: what was measured, as a model ran or in a real experiment."""

import copy
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core import checks, notices
from ..core.checks import Array, brief
from ..core.language import tr
from ..core.lettering import columns as width_of
from ..core.lettering import padded
from ..core.model import Model
from ..core.params import header, label
from ..core.state import Snapshot, restore
from . import files, signals
from .columns import FRAMES, Measured, as_column, find, heading, measured, table_of
from .oscillation import Oscillation
from .protocols import converges
from .rows import Rows, coordinate, coordinate_unit, points_named, unit_of
from .units import full_turn


class Quantity(float):
    """A number that knows its name and unit, so that a sweep can label it."""

    name = unit = ""

    def called(self, name: str, unit: str) -> "Quantity":
        self.name, self.unit = name, unit
        return self


class Spectrum(tuple[Array, Array]):
    """Frequencies (Hz) and amplitudes, with the name and unit of what swings, for `plot`."""

    name = unit = ""


EACH_POINT = "positions", "velocities", "radii"  # what a Run may keep of every point


class Units(dict[str, str]):
    """The unit of each column, under any spelling of its name."""

    def __init__(self, units: dict[str, str], aliases: dict[str, str]) -> None:
        super().__init__(units)
        self.aliases = aliases

    def name_for(self, name: object) -> str | None:
        if own := find(name, self):
            return own
        alias = find(name, self.aliases)
        return self.aliases[alias] if alias else None

    def __missing__(self, name: str) -> str:
        if own := self.name_for(name):
            return self[own]
        if coordinate(name):
            return coordinate_unit(name)
        raise KeyError(name)


class Run:
    """Measurements over time: `run.time`, and `run["energy"]` for each.

    `record` and `read_csv` return one. To make one, give a DataFrame or a dict of arrays; the
    other arguments are those of `read_csv`.

    >>> data = vn.Run({"t": [0, 0.5, 1], "x (cm)": [0, 2, 8]})
    >>> data["x"].tolist(), data.units["x"]
    ([0.0, 2.0, 8.0], 'cm')
    """

    interrupted = False  # was `record` stopped early?
    _words: tuple[str, ...] = ()  # the columns of its file that hold no measurement
    _read: frozenset[str] = frozenset()  # its names that come from a file, and so are only text
    _caveat = ""  # says when the model was first less true than it promises

    def __init__(
        self,
        data: Any,
        time: str | int | None = None,
        *,
        units: dict[str, str] | None = None,
        rate: float | None = None,
    ) -> None:
        table = table_of(data)
        try:
            self._fill(measured(table, time, units, rate), "measurements")
        except ValueError as error:
            raise ValueError(f"cannot make a Run: {error}") from None

    def _fill(self, found: Measured, source: Model | str) -> None:
        self._columns, self._source = found.columns, source
        self._moments: list[Snapshot] = []  # with a model, enough to `replay` it
        self.time: Array = self._columns["time"]
        self.names: list[str] = list(self._columns)[1:]
        self.units = Units(found.units, found.aliases)
        self.settings = source.settings() if isinstance(source, Model) else {}
        self.positions: Any = None  # (samples, n, 2), or a list of (n, 2) if n varies
        self.velocities: Any = None  # likewise
        self.radii: Any = None  # (samples, n), or a list

    def __getitem__(self, name: str) -> Array:
        if (own := self.units.name_for(name)) in self._columns:
            return self._columns[own]
        advice = checks.suggest(name, self._columns)
        if place := coordinate(name):
            kept = self.positions if place[1] < 2 else self.velocities
            if isinstance(kept, np.ndarray) and place[0] < kept.shape[1] and place[1] < 4:
                return kept[:, place[0], place[1] % 2]
            advice = f"If the model has that point, record it with points=[{place[0]}]."
        raise KeyError(f"this run has no measurement {brief(name)}. {advice}")

    def __setitem__(self, name: str, values: Any) -> None:
        """Add a column, or replace one: `data["angle (rad)"] = np.arctan2(x, -y)`."""
        if not isinstance(name, str):
            raise TypeError(f'a column needs a name such as "x (m)", not {brief(name)}')
        column, (array, _) = heading(name), as_column(name, values)
        own = column.name if column.name in self.units else self.units.aliases.get(column.name)
        if own == "time":
            raise ValueError("the times of a run cannot be replaced. Make a new one with vn.Run.")
        if len(array) != len(self):
            raise ValueError(f"{name} must have {len(self)} values, not {len(array)}")
        own = own or column.name
        self._columns[own], self.units[own] = array, column.unit or self.units.get(own, "")
        self.names = list(self._columns)[1:]

    def __contains__(self, name: object) -> bool:
        return self.units.name_for(name) in self.names

    def __len__(self) -> int:
        return len(self.time)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __repr__(self) -> str:
        span = tr(
            "{low} to {high}",
            low=f"{self.time[0]:g}",
            high=f"{self.time[-1]:g} {self.units['time']}".strip(),
        )
        source = self._source if isinstance(self._source, str) else repr(self._source)
        lines = [
            tr(
                "Run of {source}: {count} samples, {span}",
                source=source,
                count=len(self),
                span=span,
            )
        ]
        titles = [label(name, self.units[name]) for name in self.names]
        width = max([26, *map(width_of, titles)])
        for name, title in zip(self.names, titles):
            low, high = np.fmin.reduce(self[name]), np.fmax.reduce(self[name])
            lines.append(
                f"  {padded(title, width)}"
                + tr("{low} to {high}", low=f"{low:>11.4g}", high=f"{high:.4g}")
            )
        if self._words:
            lines.append(tr("Left out: {names}", names=", ".join(self._words)))
        return "\n".join(lines)

    def between(self, start: float | None = None, end: float | None = None) -> "Run":
        """A new Run of the samples from `start` to `end` (s), at the times that they had."""
        low = -np.inf if start is None else checks.number("start", start, unit="s")
        high = np.inf if end is None else checks.number("end", end, unit="s")
        slack = 1e-9 * max(1, self.time[-1] - self.time[0])  # a sum of frames is not exact
        rows = slice(*np.searchsorted(self.time, (low - slack, high + slack)))
        if rows.start >= rows.stop:
            raise ValueError(
                f"there are no samples from {low:g} to {high:g}: this run goes from "
                f"{self.time[0]:g} to {self.time[-1]:g} {self.units['time']}"
            )
        part = copy.copy(self)
        part._columns = {name: column[rows].copy() for name, column in self._columns.items()}
        part.time, part.names = part._columns["time"], list(self.names)
        part.units, part.settings = copy.copy(self.units), dict(self.settings)
        for name in EACH_POINT:
            setattr(
                part, name, None if (kept := getattr(self, name)) is None else kept[rows].copy()
            )
        return part

    def period(self, name: str) -> float:
        """The mean period (s) of a measurement. ValueError if it does not oscillate."""
        return Quantity(self._oscillation(name).period()).called("period", "s")

    def amplitude(self, name: str) -> float:
        """Half the swing of a measurement: where it settles if it does, or else at the start."""
        return Quantity(self._oscillation(name).amplitude()).called("amplitude", self.units[name])

    def decay_rate(self, name: str) -> float:
        """The rate (1/s) in: amplitude ∝ exp(-rate × time)."""
        return Quantity(self._oscillation(name).decay_rate()).called("decay_rate", "1/s")

    def _oscillation(self, name: str) -> Oscillation:
        model = self._source if isinstance(self._source, Model) else None
        return Oscillation(name, *_signal(self, name), model)

    def spectrum(self, name: str) -> Spectrum:
        """Frequencies (Hz), and the amplitude at each. A steady sine's peak is its amplitude.

        >>> frequencies, amplitudes = vn.record(vn.Pendulum(angle=5), 20).spectrum("angle")
        >>> print(f"{amplitudes.max():.1f}° at {frequencies[amplitudes.argmax()]:.2f} Hz")
        5.0° at 0.50 Hz
        """
        times, values, turn = _signal(self, name)
        if len(times) < 4:
            raise ValueError(f"a spectrum needs at least 4 samples, and {name} has {len(times)}")
        values = signals.unwrapped(times, values, turn)
        found = Spectrum(signals.spectrum(times, values))
        found.name, found.unit = self.units.name_for(name) or name, self.units[name]
        return found

    def to_csv(self, path: files.FilePath, *, decimal_comma: bool = False) -> None:
        """Write a table with units in its header. `decimal_comma` writes 1,5;2 for 1.5,2."""
        files.destination(path)
        columns, units = self._table()
        headers = [header(name, units[name]) for name in columns]
        block = files.Block((), np.column_stack([*columns.values()]))
        files.write(path, files.csv_bytes(headers, [block], decimal_comma))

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


def run_of(found: Measured, source: Model | str) -> Run:
    run = Run.__new__(Run)
    run._fill(found, source)
    return run


def recorded(model: Model, columns: dict[str, Array], moments: list[Snapshot]) -> Run:
    """The Run of a model, which it keeps."""
    units = {name: unit_of(model, name) for name in list(columns)[1:]} | {"time": "s"}
    run = run_of(Measured(columns, units, {}), model)
    run._moments = moments
    return run


def source_of(run: Run) -> Model | str:
    """The model that was recorded, or the name of the file that was read."""
    return run._source


def require_seconds(run: Run, what: str) -> None:
    if (unit := run.units["time"]) == "s":
        return
    name = next((own for own, name in run.units.aliases.items() if name == "time"), "t")
    remedy = f"Give their unit when you read the data, as in units={{{name!r}: 'ms'}} or 's'."
    if unit == FRAMES:
        remedy = "Read the file with how many frames there are in a second, as in rate=30."
    are = f"are in {unit}" if unit else "have no unit"
    raise ValueError(f"{what} needs times in seconds, and these {are}. {remedy}")


def _signal(run: Run, name: str) -> tuple[Array, Array, float | None]:
    """Times, values, and a whole turn if they are angles; if they can show an oscillation."""
    times, values = signals.samples(run.time, run[name])
    require_seconds(run, "an oscillation")
    if isinstance(run._source, Model) and len(times) > 3 and _is_aliased(run, name, times, values):
        raise ValueError(
            f"{name} swings too fast for samples that are {times[1] - times[0]:.3g} s apart, and "
            f"would look slower than it is. Record it with a smaller dt, such as "
            f"dt={(times[1] - times[0]) / 20:.1g}, and with every=1."
        )
    return (
        times,
        values,
        full_turn(run.units[name]) if run.units[name] else signals.turn_shown(values),
    )


def _is_aliased(run: Run, name: str, times: Array, values: Array) -> bool:
    """The samples cannot tell, so a copy of the model is watched between a few of them."""
    model, name = source_of(run), run.units.name_for(name) or name
    if not isinstance(model, Model) or not (name in model.measure() or coordinate(name)):
        return False
    restore(model := model.copy(), run._moments[0])
    size, rows = np.ptp(values), Rows(points=points_named(model, [name]))
    with notices.collected():
        rows.add(model)
        while model.time < times[-1] and np.ptp(rows.columns()[name]) < size / 5:  # till it swings
            model.step(1 + rows.count // 4)
            rows.add(model)
        if not _moves_between(model, name, times, values):
            return False
        model.step(max(0, round((times[0] - model.time) / model.dt)))  # a quick start may die away
        return _moves_between(model, name, times, values)


def _moves_between(model: Model, name: str, times: Array, values: Array) -> bool:
    """Over the next four samples, does it stray far from straight lines between them?"""
    step, rows = np.median(np.diff(times)), Rows(points=points_named(model, [name]))
    twin = model.copy()
    vars(twin)["dt"] = step / (parts := max(7, round(step / model.dt)))  # `set` may restart it
    for _ in range(4 * parts + 1):
        rows.add(twin)
        twin.step()
    when, fine = rows.times(), rows.columns()[name]
    fine = signals.unwrapped(when, fine, full_turn(unit_of(model, name)))
    strays = np.abs(fine - np.interp(when, when[::parts], fine[::parts])).max()
    if not strays > max(0.3 * np.ptp(fine), 0.05 * np.ptp(values), 1e-9 * np.abs(fine).max()):
        return False
    # A student's model may change with its dt, and then this says nothing about the recording.
    same = np.abs(fine - np.interp(when, times, values))[::parts].max() < 0.2 * np.ptp(fine)
    return converges(model) or bool(same)


def replay(run: Run, times: Array) -> Iterator[Model]:
    """The model that was recorded, at these rising times (s). They may lie between frames."""
    assert isinstance(run._source, Model)
    model, moments, restored = run._source.copy(), run._moments, None
    for time in times.tolist():
        earlier = [moment for moment in moments if moment.time <= time + 1e-9]
        moment = earlier[-1] if earlier else moments[0]
        if moment is not restored:
            restore(model, restored := moment)
        model.step(max(0, math.floor((time - model.time) / model.dt + 1e-3)))
        if (rest := time - model.time) < 1e-3 * model.dt:
            yield model
        else:
            vars(twin := model.copy())["dt"] = rest  # `set` may restart it
            twin.step()
            yield twin
