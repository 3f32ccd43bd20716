"""Lay a World's links out for the classic solver."""

from typing import Any

import numpy as np

from ..checks import Array
from ..compiled import kernel
from .classic import MAX_GAIN
from .tables import rows

TIE = np.dtype([  # a link
    ("gain", "f8"),  # the share of its error that one nudge mends, at each end
    ("target", "f8"),  # gain × length²
    ("least", "f8"),  # a squared distance under this counts as this; for a slack link, length²
    ("a", "u4"), ("b", "u4"),  # unsigned, so that Numba need not allow for negative indices
])  # fmt: skip


class Ties:
    """A World's links and pins as `classic.advance` wants them, kept until the world changes."""

    def __init__(self, points: Array, links: Array, lengths: Array, steps: int, dt: float) -> None:
        self._made_for = points, links, lengths.copy(), (steps, dt)
        self.pins, self.radii = np.flatnonzero(points["pinned"]), points["radius"].copy()
        a, b, masses = links["a"], links["b"], points["mass"]
        # A spring acts as the link that would pull its lighter free end as hard.
        lightness = ~points["pinned"] / masses
        springy = links["k"] * dt**2 / 2 * np.maximum(lightness[a], lightness[b])
        gain = np.minimum(np.minimum(links["stiffness"] + springy, 1) / steps, MAX_GAIN)
        self._closest = np.where(links["slack"], 1, 0.2)  # share of the length; it caps the push
        self._newtons = gain * steps * lengths * (masses[a] + masses[b]) / (2 * dt**2)
        target, least = gain * lengths**2, np.maximum(self._closest * lengths, 1e-12) ** 2
        ties = rows(TIE, len(links), a=a, b=b, gain=gain, target=target, least=least)
        self.ties = ties.take(_quick_order(links, len(points)))

    def suits(self, points: Array, links: Array, lengths: Array, steps: int, dt: float) -> bool:
        old_points, old_links, old_lengths, settings = self._made_for
        same_tables = old_points is points and old_links is links
        return same_tables and settings == (steps, dt) and np.array_equal(old_lengths, lengths)

    def tensions(self, strains: Array) -> Array:
        """The forces (N) that would move the ends of each link as far as a frame's nudges do."""
        ratio = np.maximum(1 + strains, self._closest)
        return self._newtons * (ratio - 1 / ratio)


def _quick_order(links: Array, points: int) -> Array:
    """The uncut links, in an order that gives exactly the result of the order of creation.

    Links on one level share no point, so the processor can overlap them: several times as fast.
    Sorting in blocks keeps their points in its cache.
    """
    live = np.flatnonzero(~links["cut"])
    levels = np.zeros(len(live), np.int32)
    find_levels(links["a"][live], links["b"][live], np.zeros(points, np.int32), levels)
    return live[np.lexsort((levels, live // max(1024, len(links) // 16)))]


@kernel
def find_levels(a: Any, b: Any, latest: Any, levels: Any) -> None:
    """A link's level is one more than that of the last link before it to share a point."""
    for k in range(len(a)):
        levels[k] = max(latest[a[k]], latest[b[k]]) + 1
        latest[a[k]] = latest[b[k]] = levels[k]
