"""Collect a model's measurements, a row for each moment."""

import contextlib
import copy
import math
import re
from collections.abc import Iterable
from typing import Any, cast

import numpy as np

from ..core import checks
from ..core.checks import Array, brief
from ..core.model import Model
from ..world.parts import point_for
from .protocols import ManyFrames, Spinning

AXES = "x", "y", "vx", "vy", "angle", "spin"
UNITS = "m", "m", "m/s", "m/s", "°", "°/s"


def coordinate(name: object) -> tuple[int, int] | None:
    """The point and the axis in AXES that a name such as "point_3_vy" stands for."""
    parts = (
        re.fullmatch(r"point_(\d{1,9})_(v?[xy]|angle|spin)", name)
        if isinstance(name, str)
        else None
    )
    return (int(parts[1]), AXES.index(parts[2])) if parts else None


def unit_of(model: Model, name: str) -> str:
    return model.units.get(name, coordinate_unit(name))


def coordinate_unit(name: str) -> str:
    place = coordinate(name)
    return "" if place is None else UNITS[place[1]]


def units_of(models: list[Model], names: list[str]) -> dict[str, str]:
    """For each name, the unit from the first model that gives it one."""
    return {name: next(filter(None, (unit_of(m, name) for m in models)), "") for name in names}


def points_of(model: Model, points: Any) -> list[int]:
    """One index of its `positions`, or several, as a list. -1 is the last.

    A rod or a box stands for its centre.
    """
    listed = list(points) if isinstance(points, Iterable) else [points]
    listed = [point_for("a point", each) for each in listed]
    count = len(getattr(model, "positions", ())) if listed else 0
    if listed and not count:
        raise ValueError(f"a point's coordinates come from `positions`, and {model!r} has none")
    return [checks.integer("a point", point, -count, count - 1) % count for point in listed]


def points_named(model: Model, names: Iterable[Any]) -> list[int]:
    """The points whose coordinates are among these names, unless the model measures them itself."""
    places = {name: place for name in names if (place := coordinate(name))}
    own = model.measure() if places else {}
    for name in (name for name, place in places.items() if place[1] > 1 and name not in own):
        if not hasattr(model, "velocities"):
            raise ValueError(f"{name} comes from `velocities`, and {model!r} has none")
    points = points_of(model, sorted({p[0] for name, p in places.items() if name not in own}))
    for name, (point, axis) in places.items():
        if axis > 3 and name not in own and point not in spinning(model, points):
            raise ValueError(f"{name} needs a ball, or the center of a rod or a box")
    return points


def spinning(model: Any, points: list[int]) -> list[int]:
    """Those of these points that have an angle and a spin."""
    can_spin = model._can_spin() if points and isinstance(model, Spinning) else ()
    return [point for point in points if point < len(can_spin) and can_spin[point]]


def turnings(turning: Array, points: list[int]) -> dict[str, Any]:
    """For one frame or many."""
    columns = {"angle": np.degrees(turning[..., points, 0]), "spin": turning[..., points, 1]}
    return {f"point_{i}_{n}": columns[n][..., k] for k, i in enumerate(points) for n in columns}


def beside_positions(model: Any, name: str) -> Array | None:
    """A copy of its "velocities" or its "radii", if it has one for each of its positions."""
    count = len(model.positions)
    with contextlib.suppress(AttributeError, TypeError, ValueError):
        values = np.array(getattr(model, name), float)
        if values.shape == ((count,) if name == "radii" else (count, 2)):
            return values
    return None


def coordinates(x: Array, v: Array | None, points: Iterable[int]) -> dict[str, Any]:
    """For one frame or many. Those of a point that has gone, as a raindrop may, are missing."""
    arrays = [x] if v is None else [x, v]
    here = (point for point in points if point < x.shape[-2])
    axes = list(enumerate(AXES[: 2 * len(arrays)]))
    return {f"point_{i}_{name}": arrays[k // 2][..., i, k % 2] for i in here for k, name in axes}


class Rows:
    """Measurements as they come, in one growing array. With `keep`, only the latest stay."""

    def __init__(
        self, room: int = 256, keep: int | None = None, points: Iterable[int] = ()
    ) -> None:
        self.points = list(points)  # whose coordinates count as measurements
        self.spinning: list[int] = []  # those of them that have an angle too
        self.names: tuple[str, ...] = ()
        self.data, self.count, self.keep = np.zeros((room, 1)), 0, keep

    def add(self, model: Model) -> None:
        values = model.measure()
        if not isinstance(values, dict) or "time" in values:
            raise TypeError(
                'measure() must return a dict such as {"height": 2.0}, without "time", '
                f"not {brief(values)}"
            )
        if self.points:
            x = np.reshape(getattr(model, "positions", ()), (-1, 2))
            values = values | coordinates(x, beside_positions(model, "velocities"), self.points)
            self.spinning = spinning(model, self.points)
            if self.spinning:
                values |= turnings(cast(Spinning, model)._turning(), self.spinning)
        if tuple(values) != self.names:
            values = self._widen(values)
        if self.count == len(self.data):
            self._make_room()
        try:
            self.data[self.count] = (model.time, *values.values())
        except (TypeError, ValueError):
            raise TypeError(f"each measurement must be one number, not {brief(values)}") from None
        self.count += 1

    def reserve(self, more: int) -> None:
        self.data = np.concatenate([self.data, np.zeros((more, self.data.shape[1]))])

    def extend(self, frames: ManyFrames) -> None:
        """`add` for many frames. There must be room for them."""
        values = frames.measured | coordinates(frames.positions, frames.velocities, self.points)
        values |= turnings(frames.turning, self.spinning)
        values = values if tuple(values) == self.names else self._widen(values)
        rows = self.data[self.count : self.count + len(frames.times)]
        for k, column in enumerate((frames.times, *values.values())):
            rows[:, k] = column
        self.count += len(rows)

    def up_to(self, model: Model) -> "Rows":
        """A copy of the rows from before the model's time, and then one of the model as it is."""
        rows = copy.copy(self)
        rows.count, rows.keep = int(np.searchsorted(self.times(), model.time - 1e-9)), None
        rows.data = np.pad(self.data[: rows.count], ((0, 1), (0, 0)))
        rows.add(model)
        return rows

    def columns(self) -> dict[str, Array]:
        return dict(zip(("time", *map(str, self.names)), self.data[: self.count].T.copy()))

    def times(self) -> Array:
        return self.data[: self.count, 0]

    def _widen(self, values: dict[str, Any]) -> dict[str, Any]:
        """A measurement that comes or goes is NaN while it is missing."""
        new = tuple(name for name in values if name not in self.names)
        if new:
            self.data = np.hstack([self.data, np.full((len(self.data), len(new)), np.nan)])
            self.names += new
        return {name: values.get(name, math.nan) for name in self.names}

    def _make_room(self) -> None:
        if self.keep and self.count >= 1.25 * self.keep:
            self.data[: self.keep], self.count = self.data[-self.keep :].copy(), self.keep
        else:
            self.reserve(self.count // 4 + 1)
