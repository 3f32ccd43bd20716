"""Run a model for every combination of some parameter values, with a row of results for each."""

import contextlib
import functools
import itertools
import math
import numbers
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any

import numpy as np

from ..core import checks, lettering, start
from ..core.checks import Array, brief
from ..core.copying import Parcel
from ..core.language import mark, tr
from ..core.model import Model, no_such_parameter, require_model, twin_of
from ..core.params import describe, header, label
from ..core.state import equal, size_of, snapshot, state_of
from . import files
from .record import first_row, progress, record_in_place, recording_size, require_memory
from .rows import points_of
from .run import EACH_POINT, Run, recorded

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
        self._titles = {name: model.parameters[name].title for name in values}

    def _label(self, name: str) -> str:
        return label(self._titles.get(name, name), self.units.get(name, ""))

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
            [self._label(name)]
            + [f"{value:.6g}" if isinstance(value, float) else str(value) for value in column[:20]]
            for name, column in self._columns().items()
        ]
        widths = [max(map(lettering.columns, column)) for column in texts]
        rows = (map(lettering.padded, row, widths) for row in zip(*texts))
        title = (
            tr("Sweep of {count} runs", count=len(self)) + tr(", interrupted") * self.interrupted
        )
        more = [tr("… and {count} more", count=len(self) - 20)] if len(self) > 20 else []
        return "\n".join([title, *("  " + "   ".join(row).rstrip() for row in rows), *more])

    def to_csv(self, path: files.FilePath, *, decimal_comma: bool = False) -> None:
        """Write a row of results for each run; or, with no `reduce`, all their samples."""
        files.destination(path)
        names, rows = self._export()
        headers = [header(name, self.units.get(name, "")) for name in names]
        files.write(path, files.csv_bytes(headers, rows, decimal_comma))

    def to_dataframe(self) -> Any:
        """The same table as a pandas DataFrame, with the units in `attrs["units"]`."""
        names, rows = self._export()
        if not rows or not isinstance(rows[0], files.Block):
            return files.dataframe(self._columns(), self.units)
        settings = (
            [block.first[k] for block in rows for _ in range(len(block.numbers))]
            for k in range(len(self.values))
        )
        samples = np.vstack([block.numbers for block in rows]).T
        return files.dataframe(dict(zip(names, [*settings, *samples])), self.units)

    def _columns(self) -> dict[str, list[Any]]:
        columns = {name: [row[name] for row in self.settings] for name in self.values}
        for name in self.results:
            columns[name] = [row.get(name, math.nan) for row in self._results]
        errors = "run_error" if "error" in columns else "error"
        return columns | ({errors: self.errors} if any(self.errors) else {})

    def _export(self) -> tuple[list[str], list[Any]]:
        """The names of the columns; and a row of results, or a Block of samples, for each run."""
        runs = [(settings, run) for settings, run in zip(self.settings, self.runs) if run]
        if self.results or not runs:
            return [*self._columns()], [*zip(*self._columns().values())]
        names = [*dict.fromkeys(name for _, run in runs for name in ("time", *run.names))]
        keys = [
            f"measured_{name}" if name in self.values else name for name in names
        ]  # two "angle"s
        self.units |= {key: runs[0][1].units.get(name, "") for key, name in zip(keys, names)}
        blocks = []
        for settings, run in runs:
            columns = [run._columns.get(name, run.time * math.nan) for name in names]
            blocks.append(files.Block([settings[n] for n in self.values], np.column_stack(columns)))
        return [*self.values, *keys], blocks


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


MAX_RUNS = 100_000


def sweep(
    model: Model,
    seconds: float = 10,
    *,
    reduce: Callable[[Run], Any] | None = None,
    units: dict[str, str] | None = None,
    executor: Any = None,
    positions: bool = False,
    every: int = 1,
    points: Any = (),
    **values: Any,
) -> Sweep:
    """Record a fresh copy of `model` for every combination of `values`: `length=[1, 2, 3]`.

    `reduce` turns each Run into a number or a dict of numbers, whose `units` you may name.
    `positions`, `every` and `points` are as for `record`.
    `executor` is any `concurrent.futures.Executor`. A combination that fails gets an error in
    its row, and an interrupt returns the rows that were finished.

    >>> def period(run):
    ...     return run.period("angle")
    >>> table = vn.sweep(vn.Pendulum(angle=10), seconds=10, length=[0.25, 1], reduce=period)
    >>> table["period"].round(3).tolist()
    [1.005, 2.01]
    """
    require_model(model)
    if reduce is not None and not callable(reduce):
        raise TypeError(f"reduce must be a function of a Run, not {brief(reduce)}")
    if executor is not None and not hasattr(executor, "submit"):
        raise TypeError(f"executor must be a concurrent.futures.Executor, not {brief(executor)}")
    if not isinstance(units, (dict, type(None))):
        raise TypeError(f'units must be a dict such as {{"height": "m"}}, not {brief(units)}')
    if "points" in model.parameters and not equal(points, ()):  # then that is what is meant
        values, points = values | {"points": points}, ()
    points = [*points] if isinstance(points, Iterable) else [points]
    table = Sweep(model, _lists(model, values))
    table.units |= units or {}
    total = math.prod(map(len, table.values.values()))
    if total > MAX_RUNS:
        raise ValueError(
            f"that is {total:,} runs, and the limit is {MAX_RUNS:,}. Use fewer values."
        )
    first = first_row(model, points_of(model, points))
    size = recording_size(model, first, seconds, positions, every)
    size = size // (1 if positions else 2) + 2 * size_of(state_of(model))
    require_memory("this sweep", total * size, "Use fewer values or seconds, or every=10.")
    combinations = [dict(zip(values, row)) for row in itertools.product(*table.values.values())]
    (origin, copies), how = twin_of(model, combinations), (seconds, positions, every, points)
    origin.reset()  # here, so that any warning is given once
    rows = [
        _Row(row, functools.partial(start.trial, origin, copy), how)
        for row, copy in zip(combinations, copies)
    ]
    _work(table, rows, reduce, executor)
    _report(table, total)
    return table


def _lists(model: Model, values: dict[str, Any]) -> dict[str, list[Any]]:
    if not values:
        raise TypeError("sweep needs values to try, such as gravity=[1.62, 9.81]")
    lists = {}
    for name, given in values.items():
        if name not in model.parameters:
            raise TypeError(no_such_parameter(model, name))
        single = isinstance(given, (str, dict)) or not isinstance(given, Iterable)
        listed = [given] if single else list(itertools.islice(given, MAX_RUNS + 1))
        if not listed:
            raise ValueError(f"{name} needs at least one value, not {brief(given)}")
        lists[name] = [v.item() if isinstance(v, np.generic) else v for v in listed]
    return lists


class _Row:
    """One run of a sweep. Its model is made here, and an executor's worker only steps it."""

    def __init__(self, settings: Settings, make: Callable[[], Model], how: tuple[Any, ...]) -> None:
        self.settings, self.make, self.how = settings, make, how
        self.future: Any = None

    def send(self, executor: Any) -> None:
        try:
            self.parcel = Parcel(self.make())
        except Exception:  # `run` will meet the same error, and the table will show it
            return
        self.future = executor.submit(_samples, self.parcel, *self.how)

    def run(self) -> Run:
        if not self.future:
            return _record(self.make(), *self.how)
        (columns, others), model = self.future.result(), self.parcel.model
        run = recorded(model, columns, [snapshot(model)])
        vars(run).update(others)
        return run


def _record(model: Model, seconds: float, positions: bool, every: int, points: list[int]) -> Run:
    return record_in_place(model, seconds, positions, every, None, points_of(model, points))


def _samples(parcel: Parcel, *how: Any) -> Any:
    """Only numbers go back: a class that came back would overwrite the notebook's own."""
    run = _record(parcel.model, *how)
    others = {name: getattr(run, name) for name in (*EACH_POINT, "_caveat")}
    return {name: run[name] for name in ("time", *run.names)}, others


def _work(table: Sweep, rows: list[_Row], reduce: Any, executor: Any) -> None:
    try:
        for row in rows if executor else ():
            row.send(executor)
        with progress(tr("sweep"), len(rows)) as bar:
            for row in rows:
                add_row(table, row.settings, row.run, reduce)
                bar.update()
    except KeyboardInterrupt:
        table.interrupted = True
        finished = [row for row in rows[len(table) :] if row.future and _has_finished(row.future)]
        with contextlib.suppress(KeyboardInterrupt):  # a second one stops this too
            for row in finished:
                add_row(table, row.settings, row.run, reduce)


def _has_finished(future: Any) -> bool:
    """If not, cancel it. Jupyter interrupts a pool's workers too, and their runs then fail."""
    if not future.done():
        future.cancel()
        return False
    stopped = (KeyboardInterrupt, BrokenExecutor)
    return not future.cancelled() and not isinstance(future.exception(), stopped)


def _report(table: Sweep, total: int) -> None:
    caveats = ["" if run is None else run._caveat for run in table.runs]
    failed = mark("{some} of {all} runs failed (see .errors). At {where}: {cause}")
    doubtful = mark("{some} of {all} runs are in doubt. At {where}: {cause}")
    for words, causes in ((failed, table.errors), (doubtful, caveats)):
        if rows := [k for k in range(len(table)) if causes[k]]:
            where = ", ".join(describe(*setting) for setting in table.settings[rows[0]].items())
            warnings.warn(
                tr(words, some=len(rows), all=total, where=where, cause=causes[rows[0]]),
                stacklevel=3,
            )
    if table.interrupted:
        warnings.warn(
            tr("interrupted: kept {some} of {all} runs", some=len(table), all=total), stacklevel=3
        )
