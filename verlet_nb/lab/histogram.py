"""Count how many points have each radius, or each speed."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..core import checks
from ..core.checks import Array, brief
from .protocols import HasThreshold
from .rows import beside_positions

QUANTITIES = {"radius": ("radii", "m"), "speed": ("velocities", "m/s")}  # their source and unit
Density = Callable[[Any], Any]  # of probability, for each metre or each m/s


class Histogram(NamedTuple):
    name: str
    unit: str
    edges: Array
    counts: list[Array]  # for each model or run,
    curves: list[Array]  # and rows of (x, count) in theory; there may be none
    thresholds: list[tuple[str, float]]  # the caption and the value of each vertical line


def values_in(name: str, kept: Array, model: Any) -> Array:
    """From one frame's radii or velocities. Pins do not count, nor does a radius of 0."""
    values = kept if name == "radius" else np.hypot(*kept.T)
    pinned = np.asarray(getattr(model, "pinned", False))
    counts = np.isfinite(values) & ((values > 0) | (name != "radius"))
    return values[
        counts & ~pinned if pinned.shape == values.shape and pinned.dtype == bool else counts
    ]


def values_of(model: Any, name: Any) -> Array:
    """A model's present ones."""
    source = QUANTITIES[checks.choice("histogram", name, QUANTITIES)][0]
    kept = beside_positions(model, source) if hasattr(model, "positions") else None
    if kept is None:
        raise ValueError(f"a histogram of {name} needs `positions` and `{source}` in {model!r}")
    return values_in(name, kept, model)


def histogram(
    name: str, samples: list[Array], theories: list[Density | None], models: list[Any],
    widest: float = 0,
) -> Histogram:  # fmt: skip
    """The bins have a round width, and go from 0 to the greatest value, or to `widest`."""
    most = max(widest, *(values.max(initial=0) for values in samples)) or 1.0
    own = (m._thresholds(name).items() for m in models if isinstance(m, HasThreshold))
    # One that is far beyond all the values would leave no room for the bars.
    marks = sorted({(words, x) for each in own for words, x in each if 0 < x <= 3 * most})
    most = max([most, *(1.05 * x for _, x in marks)])
    wanted = most / min(max(1.5 * math.sqrt(max(map(len, samples))), 8), 40)
    decade = 10.0 ** math.floor(math.log10(wanted))
    width = next(decade * k for k in (1, 2, 2.5, 5, 10) if decade * k >= wanted)
    edges = width * np.arange(math.floor(most / width + 1e-6) + 2)
    x, curves = np.linspace(0, edges[-1], 121)[1:], []
    for values, theory in zip(samples, theories):
        if theory:
            curves.append(np.column_stack([x, _densities(theory, x) * len(values) * width]))
    counts = [np.histogram(values * (1 + 1e-9), edges)[0] for values in samples]  # round-off
    return Histogram(name, QUANTITIES[name][1], edges, counts, curves, marks)


def _densities(theory: Density, x: Array) -> Array:
    densities = [theory(value) for value in x.tolist()]  # so that it may use `math` or `if`
    try:
        return np.array(densities, float).reshape(x.shape)
    except (TypeError, ValueError):
        raise TypeError(f"theory must return one number, not {brief(densities[0])}") from None
