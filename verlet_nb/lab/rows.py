"""Collect a model's measurements, a row for each moment."""

import math

import numpy as np

from ..core.checks import Array, brief
from ..core.model import Model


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
            self.data[self.count] = (model.time, *values.values())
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
            self.data = np.hstack([self.data, np.full((len(self.data), len(new)), np.nan)])
            self.names += new
        return {name: values.get(name, math.nan) for name in self.names}

    def _make_room(self) -> None:
        if self.keep and self.count >= 1.25 * self.keep:
            self.data[: self.keep], self.count = self.data[-self.keep :].copy(), self.keep
        else:
            self.data = np.pad(self.data, ((0, self.count // 4 + 1), (0, 0)))
