"""Run a model for every combination of some parameter values."""

import contextlib
import functools
import itertools
import math
import numbers
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from .. import checks
from ..checks import Array, brief
from ..model import Model, require_model
from ..params import describe, label
from ..state import size_of
from . import files
from .run import Run, record_in_place, recording_size, require_memory

MAX_RUNS = 100_000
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
        title = f"Sweep of {len(self)} runs" + ", interrupted" * self.interrupted
        more = [f"… and {len(self) - 20} more"] * (len(self) > 20)
        return "\n".join([title, *("  " + "   ".join(row).rstrip() for row in rows), *more])

    def to_csv(self, path: files.FilePath, *, decimal_comma: bool = False) -> None:
        """Write a row of results for each run; or, with no `reduce`, all their samples."""
        files.destination(path)
        columns = self._export()
        header = [label(name, self.units.get(name, "")) for name in columns]
        files.write(path, files.csv_bytes(header, zip(*columns.values()), decimal_comma))

    def to_dataframe(self) -> Any:
        """The same table as a pandas DataFrame, with the units in `attrs["units"]`."""
        return files.dataframe(self._export(), self.units)

    def _columns(self) -> dict[str, list[Any]]:
        columns = {name: [row[name] for row in self.settings] for name in self.values}
        for name in self.results:
            columns[name] = [row.get(name, math.nan) for row in self._results]
        return columns | ({"error": self.errors} if any(self.errors) else {})

    def _export(self) -> dict[str, list[Any]]:
        runs = [(settings, run) for settings, run in zip(self.settings, self.runs) if run]
        if self.results or not runs:
            return self._columns()
        columns = {name: [s[name] for s, run in runs for _ in run.time] for name in self.values}
        for name in dict.fromkeys(name for _, run in runs for name in run._columns):
            key = f"measured_{name}" if name in self.values else name  # a pendulum has two "angle"s
            parts = [run._columns.get(name, run.time * math.nan) for _, run in runs]
            columns[key] = np.concatenate(parts).tolist()
            self.units[key] = runs[0][1].units.get(name, "")
        return columns

    def _add(self, settings: Settings, get: Callable[[], Run], reduce: Any) -> None:
        run, results, error = None, {}, ""
        try:
            run = get()
            results = self._named(reduce(run), reduce) if reduce else {}
        except Exception as failure:
            error = f"{type(failure).__name__}: {failure}"
        rows = (self.settings, self.runs, self.errors, self._results)
        try:
            for column, value in zip(rows, (settings, run, error, results)):
                column.append(value)  # type: ignore[attr-defined]
        finally:  # an interrupt must not leave half a row
            for column in rows:
                del column[len(self._results) :]

    def _named(self, returned: Any, reduce: Any) -> dict[str, float]:
        if not isinstance(returned, dict):
            name = getattr(returned, "name", "") or getattr(reduce, "__name__", "<lambda>")
            returned = {name.replace("<lambda>", "result"): returned}
        results = {}
        for name, value in returned.items():
            if not isinstance(value, (numbers.Real, np.bool_)):
                raise TypeError(
                    f"reduce must return a number or a dict of numbers, not {brief(value)}"
                )
            key = f"measured_{name}" if name in self.values or name == "error" else str(name)
            results[key] = float(value)
            self.units.setdefault(key, getattr(value, "unit", self.units.get(name, "")))
        return results


def sweep(
    model: Model,
    seconds: float = 10,
    *,
    reduce: Callable[[Run], Any] | None = None,
    units: dict[str, str] | None = None,
    executor: Any = None,
    positions: bool = False,
    every: int = 1,
    **values: Any,
) -> Sweep:
    """Record a fresh copy of `model` for every combination of `values`: `length=[1, 2, 3]`.

    `reduce` turns each Run into a number or a dict of numbers, whose `units` you may name.
    `executor` is any `concurrent.futures.Executor`. A combination that fails gets an error in
    its row, and an interrupt returns the rows that were finished.
    """
    require_model(model)
    if reduce is not None and not callable(reduce):
        raise TypeError(f"reduce must be a function of a Run, not {brief(reduce)}")
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}")
    if not isinstance(units, (dict, type(None))):
        raise TypeError(f'units must be a dict such as {{"height": "m"}}, not {brief(units)}')
    table = Sweep(model, _lists(model, values))
    table.units |= units or {}
    total = math.prod(map(len, table.values.values()))
    if total > MAX_RUNS:
        raise ValueError(
            f"that is {total:,} runs, and the limit is {MAX_RUNS:,}. Use fewer values."
        )
    size = recording_size(model, seconds, positions, every) // 2 + 2 * size_of(model._state())
    require_memory("this sweep", total * size, "Use fewer values or seconds, or every=10.")
    combinations = [dict(zip(values, row)) for row in itertools.product(*table.values.values())]
    _work(table, model.copy(), combinations, (seconds, positions, every), reduce, executor)
    _report(table, total)
    return table


def _lists(model: Model, values: dict[str, Any]) -> dict[str, list[Any]]:
    if not values:
        raise TypeError("sweep needs values to try, such as gravity=[1.62, 9.81]")
    lists = {}
    for name, given in values.items():
        if name not in model.parameters:
            raise TypeError(model._no_such(name))
        single = isinstance(given, (str, dict)) or not isinstance(given, Iterable)
        listed = [given] if single else list(itertools.islice(given, MAX_RUNS + 1))
        if not listed:
            raise ValueError(f"{name} needs at least one value, not {brief(given)}")
        lists[name] = [v.item() if isinstance(v, np.generic) else v for v in listed]
    return lists


def _run_one(model: Model, settings: Settings, seconds: float, positions: bool, every: int) -> Run:
    fresh = model.copy(**settings)
    fresh.reset()
    return record_in_place(fresh, seconds, positions, every)


def _work(
    table: Sweep,
    model: Model,
    todo: list[Settings],
    how: tuple[Any, ...],
    reduce: Any,
    executor: Any,
) -> None:
    futures = []
    try:
        for settings in todo if executor else ():
            futures.append(executor.submit(_run_one, model, settings, *how))
        with _progress(len(todo)) as tick:
            for i, settings in enumerate(todo):
                here = functools.partial(_run_one, model, settings, *how)
                table._add(settings, futures[i].result if futures else here, reduce)
                tick()
    except KeyboardInterrupt:
        table.interrupted = True
        for settings, future in list(zip(todo, futures))[len(table) :]:
            if not future.cancel() and future.done():
                table._add(settings, future.result, reduce)


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[], Any]]:
    """A bar that appears once the work has taken two seconds."""
    try:
        from tqdm import tqdm
    except ImportError:
        start, done = time.monotonic(), itertools.count(1)

        def tick() -> None:
            count = next(done)
            if time.monotonic() > start + 2:
                print(f"\rsweep: {count}/{total}", end="\n" * (count == total), flush=True)

        yield tick
    else:
        with tqdm(total=total, desc="sweep", unit="run", delay=2, file=sys.stdout) as bar:
            yield bar.update


def _report(table: Sweep, total: int) -> None:
    failed = [(settings, error) for settings, error in zip(table.settings, table.errors) if error]
    if failed:
        where = ", ".join(describe(name, value) for name, value in failed[0][0].items())
        warnings.warn(
            f"{len(failed)} of {total} runs failed (see .errors). At {where}: {failed[0][1]}",
            stacklevel=3,
        )
    if table.interrupted:
        warnings.warn(f"interrupted: kept {len(table)} of {total} runs", stacklevel=3)
