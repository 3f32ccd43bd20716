"""Run: what was measured as a model ran."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core import checks
from ..core.checks import Array, brief
from ..core.model import Model
from ..core.params import label
from ..core.state import Snapshot, restore
from . import files, tabular
from .oscillation import oscillation
from .rows import Rows


class Quantity(float):
    """A number that knows its name and unit, so that a sweep can label it."""

    name = unit = ""

    def called(self, name: str, unit: str) -> "Quantity":
        self.name, self.unit = name, unit
        return self


class Run:
    """What `record` returns: `run.time`, and `run["energy"]` for each measurement."""

    def __init__(self, model: Model, rows: Rows, moments: list[Snapshot]) -> None:
        self._model, self._moments = model, moments  # enough to `replay` it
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
        files.write(path, csv_bytes(self, decimal_comma))

    def to_dataframe(self) -> Any:
        """A pandas DataFrame, with the units in `attrs["units"]`."""
        return tabular.dataframe(*self._table())

    def _table(self) -> tuple[dict[str, Array], dict[str, str]]:
        columns, units = dict(self._columns), dict(self.units)
        if isinstance(self.positions, np.ndarray):
            for i, axis in np.ndindex(self.positions.shape[1:]):
                name = f"point_{i}_{'xy'[axis]}"
                columns[name], units[name] = self.positions[:, i, axis], "m"
        return columns, units


def csv_bytes(run: Run, decimal_comma: bool = False) -> bytes:
    columns, units = run._table()
    rows = (row.tolist() for row in np.column_stack(list(columns.values())))
    header = [label(name, units[name]) for name in columns]
    return tabular.csv_bytes(header, rows, decimal_comma)


def replay(run: Run, count: int) -> Iterator[Model]:
    """The model at `count` even times, in order, ending where the run does."""
    model, moments, restored = run._model.copy(), run._moments, None
    for time in np.linspace(run.time[-1], max(run.time[0], moments[0].time), count)[::-1]:
        earlier = [moment for moment in moments if moment.time <= time + 1e-9]
        moment = earlier[-1] if earlier else moments[0]
        if moment is not restored:
            restore(model, restored := moment)
        model.step(max(0, round((time - model.time) / model.dt)))
        yield model
