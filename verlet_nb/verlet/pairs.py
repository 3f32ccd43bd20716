"""Find the points that might collide in a frame, so that neither solver tests every pair."""

from typing import TYPE_CHECKING

import numpy as np

from ..checks import Array
from ..grid import Grid

if TYPE_CHECKING:
    from .world import World

NO_PAIRS = np.zeros((0, 2), dtype=np.int64)


def near_pairs(world: "World", dt: float) -> Array:
    """The points with a radius that might touch within `dt`, leaving out linked ones: (n, 2)."""
    points, links = world._points, world._links
    if world._cache.get("no pairs") is points:
        return NO_PAIRS
    solid = np.flatnonzero(points["radius"] > 0)
    if len(solid) < 2:
        world._cache["no pairs"] = points
        return NO_PAIRS
    radii, moves = points["radius"][solid], np.hypot(*world._velocities[solid].T) * dt
    # One that lies still now may be struck and fly off within the frame.
    reach = 1.25 * radii + moves + np.minimum(moves.max(), 2 * radii) + abs(world.gravity) * dt**2
    i, j = (solid[side] for side in Grid(world._positions[solid], reach).touching())
    a, b = (links[end][~links["cut"]].astype(np.int64) for end in "ab")
    count = len(points)
    linked = np.isin(i * count + j, np.concatenate([a * count + b, b * count + a]))
    keep = ~linked & ~(points["pinned"][i] & points["pinned"][j])
    return np.column_stack([i[keep], j[keep]]).astype(np.int64)
