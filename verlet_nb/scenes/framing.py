"""Keep a scene's subject in sight."""

import numpy as np

from ..core.checks import Array
from ..core.state import cache
from ..world.labelling import Bounds
from ..world.world import World


def framed(
    world: World, usual: Bounds, count: int | None = None, most: float = 3, margin: float = 0.03
) -> Bounds:
    """The `usual` bounds, zoomed out as far as the first `count` points need. The shape stays.

    They keep a `margin`, which is a share of the width. It follows them for at most `most` times
    the usual size, and does not follow cut pieces that fall for ever. While a point is held, the
    picture stands still, since each zoom would carry the pointer farther.
    """
    if world.held is None or "framed" not in cache(world):
        cache(world)["framed"] = _around(world, usual, count, most, margin)
    return cache(world)["framed"]


def _around(world: World, usual: Bounds, count: int | None, most: float, margin: float) -> Bounds:
    s, (low, high) = world._tables, np.reshape(usual, (2, 2))
    places, size = s.positions[:count], high - low
    places = places[np.isfinite(places).all(axis=1)]
    if not len(places) or (s.cut.any() and not world.walls):
        return usual
    places = places.clip(low - (most - 1) * size, high + (most - 1) * size)
    margin *= size[0] * _zoom(low, high, places, 0)[0]
    zoom, low, high = _zoom(low, high, places, margin)
    if zoom == 1:
        return usual
    left, bottom = (low + high - zoom * size) / 2
    bottom = low[1] if world.walls else bottom  # the spare room goes to the sky
    return left, bottom, left + zoom * size[0], bottom + zoom * size[1]


def _zoom(low: Array, high: Array, places: Array, margin: float) -> tuple[float, Array, Array]:
    """And the corners of a box that holds both the picture and the places."""
    least = np.minimum(low, places.min(axis=0) - margin)
    most = np.maximum(high, places.max(axis=0) + margin)
    return ((most - least) / (high - low)).max(), least, most
