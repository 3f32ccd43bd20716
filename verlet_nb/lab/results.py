"""Sweep: a table with a row for each run."""

import math
import numbers
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..core import checks
from ..core.checks import Array, brief
from ..core.model import Model
from ..core.params import label
from . import files, tabular
from .run import Run

Settings = dict[str, Any]


class Sweep:
    """What `sweep` returns: one row for each combination, and `table["name"]` for each column."""

    def __init__(self, model: Model, values: dict[str, list[Any]]) -> None:
        self.values = values  # of each swept parameter
        self.settings: list[Settings] = []  # of each row
        self.runs: list[Run | None] = []  # None where the model failed
        self.errors: list[str] = []  # "" where all went well
        self.interrupted = False
        self.units = model.units | {name: model.parameters[name].unit for name in values}
        self._results: list[dict[str, float]] = []

    @property
    def results(self) -> list[str]:
        """The names of the numbers that `reduce` returned."""
        return list(dict.fromkeys(name for row in self._results for name in row))

    def __getitem__(self, name: str) -> Array:
        columns = self._columns()
        if not isinstance(name, str) or name not in columns:
            raise KeyError(
                f"this sweep has no column {brief(name)}. {checks.suggest(name, columns)}"
            )
        plain = all(isinstance(value, (numbers.Real, str)) for value in columns[name])
        return np.array(columns[name]) if plain else np.fromiter(columns[name], object)

    def __len__(self) -> int:
        return len(self.settings)

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns())

    def __repr__(self) -> str:
        texts = [
            [label(name, self.units.get(name, ""))]
            + [f"{value:.6g}" if isinstance(value, float) else str(value) for value in column[:20]]
            for name, column in self._columns().items()
        ]
        rows = zip(*([text.ljust(max(map(len, column))) for text in column] for column in texts))
        title = f"Sweep of {len(self)} runs" + (", interrupted" if self.interrupted else "")
        more = [f"… and {len(self) - 20} more"] if len(self) > 20 else []
        return "\n".join([title, *("  " + "   ".join(row).rstrip() for row in rows), *more])

    def to_csv(self, path: files.FilePath, *, decimal_comma: bool = False) -> None:
        """Write a row of results for each run; or, with no `reduce`, all their samples."""
        files.destination(path)
        columns = self._export()
        header = [label(name, self.units.get(name, "")) for name in columns]
        files.write(path, tabular.csv_bytes(header, zip(*columns.values()), decimal_comma))

    def to_dataframe(self) -> Any:
        """The same table as a pandas DataFrame, with the units in `attrs["units"]`."""
        return tabular.dataframe(self._export(), self.units)

    def _columns(self) -> dict[str, list[Any]]:
        columns = {name: [row[name] for row in self.settings] for name in self.values}
        for name in self.results:
            columns[name] = [row.get(name, math.nan) for row in self._results]
        errors = "run_error" if "error" in columns else "error"
        return columns | ({errors: self.errors} if any(self.errors) else {})

    def _export(self) -> dict[str, list[Any]]:
        runs = [(settings, run) for settings, run in zip(self.settings, self.runs) if run]
        if self.results or not runs:
            return self._columns()
        columns = {name: [s[name] for s, run in runs for _ in run.time] for name in self.values}
        for name in dict.fromkeys(name for _, run in runs for name in ("time", *run.names)):
            key = f"measured_{name}" if name in self.values else name  # a pendulum has two "angle"s
            parts = [run[name] if name in run.units else run.time * math.nan for _, run in runs]
            columns[key] = np.concatenate(parts).tolist()
            self.units[key] = runs[0][1].units.get(name, "")
        return columns


def add_row(table: Sweep, settings: Settings, get: Callable[[], Run], reduce: Any) -> None:
    run, results, error = None, {}, ""
    try:
        run = get()
        results = _named(table, reduce(run), reduce) if reduce else {}
    except Exception as failure:
        error = f"{type(failure).__name__}: {failure}"
    rows = (table.settings, table.runs, table.errors, table._results)
    try:
        for column, value in zip(rows, (settings, run, error, results)):
            column.append(value)  # type: ignore[attr-defined]
    finally:  # an interrupt must not leave half a row
        for column in rows:
            del column[len(table._results) :]


def _named(table: Sweep, returned: Any, reduce: Any) -> dict[str, float]:
    if not isinstance(returned, dict):
        name = getattr(returned, "name", "") or getattr(reduce, "__name__", "<lambda>")
        returned = {name.replace("<lambda>", "result"): returned}
    results = {}
    for name, value in returned.items():
        if not isinstance(value, (numbers.Real, np.bool_)):
            raise TypeError(f"reduce must return a number or a dict of numbers, not {brief(value)}")
        key = f"measured_{name}" if name in table.values else str(name)
        results[key] = float(value)
        table.units.setdefault(key, getattr(value, "unit", table.units.get(name, "")))
    return results
