"""Run a model for every combination of some parameter values."""

import contextlib
import functools
import itertools
import math
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import BrokenExecutor
from typing import Any

import numpy as np

from ..core.checks import brief
from ..core.model import Model, require_model
from ..core.params import describe
from ..core.slips import no_such_parameter
from ..core.state import size_of, state_of
from .progress import progress
from .recording import record_in_place, recording_size, require_memory
from .results import Sweep, add_row
from .run import Run
from .starts import Settings, Starts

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
    **values: Any,
) -> Sweep:
    """Record a fresh copy of `model` for every combination of `values`: `length=[1, 2, 3]`.

    `reduce` turns each Run into a number or a dict of numbers, whose `units` you may name.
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
    table = Sweep(model, _lists(model, values))
    table.units |= units or {}
    total = math.prod(map(len, table.values.values()))
    if total > MAX_RUNS:
        raise ValueError(
            f"that is {total:,} runs, and the limit is {MAX_RUNS:,}. Use fewer values."
        )
    size = recording_size(model, seconds, positions, every) // 2 + 2 * size_of(state_of(model))
    require_memory("this sweep", total * size, "Use fewer values or seconds, or every=10.")
    combinations = [dict(zip(values, row)) for row in itertools.product(*table.values.values())]
    starts = Starts(model, combinations)
    _work(table, starts, combinations, (seconds, positions, every), reduce, executor)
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


def _run_one(starts: Starts, row: Settings, seconds: float, positions: bool, every: int) -> Run:
    return record_in_place(starts.make(row), seconds, positions, every)


def _work(
    table: Sweep,
    starts: Starts,
    todo: list[Settings],
    how: tuple[Any, ...],
    reduce: Any,
    executor: Any,
) -> None:
    futures = {}
    try:
        for i, row in enumerate(todo if executor else ()):
            if row is not starts.own_row:  # which stays here: pickling would part its slices
                futures[i] = executor.submit(_run_one, starts, row, *how)
        with progress("sweep", len(todo)) as tick:
            for i, row in enumerate(todo):
                here = functools.partial(_run_one, starts, row, *how)
                add_row(table, row, futures[i].result if i in futures else here, reduce)
                tick()
    except KeyboardInterrupt:
        table.interrupted, done = True, len(table)
        finished = [i for i, future in futures.items() if i >= done and _has_finished(future)]
        with contextlib.suppress(KeyboardInterrupt):  # a second one stops this too
            for i in finished:
                add_row(table, todo[i], futures[i].result, reduce)


def _has_finished(future: Any) -> bool:
    """If not, cancel it. Jupyter interrupts a pool's workers too, and their runs then fail."""
    if not future.done():
        future.cancel()
        return False
    stopped = (KeyboardInterrupt, BrokenExecutor)
    return not future.cancelled() and not isinstance(future.exception(), stopped)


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
