"""Lay a World out for the classic solver, so that the processor can relax several links at once.

Links that share no point can be relaxed in any order. So they are sorted into levels of such links,
and the points are renumbered until a level of a cloth is one run: a to b, a + 1 to b + 1, and so
on. The result is exactly that of taking the links one by one, in the order they were made.
"""

from typing import Any

import numpy as np

from ..checks import Array
from ..compiled import kernel
from .classic import MAX_GAIN
from .tables import Index, columns, edited, rows

RUN = columns(  # of like links
    a=Index, b=Index, count=Index,
    gain=float,  # a nudge moves each end by about 2 × gain × the excess length
    target=float,  # gain × length²
    least=float,  # a squared distance under this counts as this; for a slack link, length²
)  # fmt: skip


class Ties:
    """A World's parts as `classic.advance` wants them, kept until the world changes.

    Point i of the world is point `numbers[i]` of the solver, and `order` leads back.
    """

    def __init__(
        self, points: Array, links: Array, angles: Array, lengths: Array, steps: int, dt: float
    ) -> None:
        self._made_for = (points, links, angles), lengths.copy(), (steps, dt)
        self.order, levels = _levels(links, len(points))
        numbers = self.numbers = np.argsort(self.order)
        self.radii, self.pins = points["radius"][self.order], np.flatnonzero(points["pinned"])
        self.angles = edited(angles, slice(None), **{end: numbers[angles[end]] for end in "abc"})

        gain, masses = _gains(points, links, steps, dt), points["mass"]
        both = masses[links["a"]] + masses[links["b"]]
        self._newtons = gain * steps * lengths * both / (2 * dt**2)
        self._closest = np.where(links["slack"], 1, 0.2)  # share of the length; it caps the push

        lengths = lengths.round(12)  # or round-off would make the links of a cloth all differ
        target, least = gain * lengths**2, np.maximum(self._closest * lengths, 1e-12) ** 2
        a, b = numbers[links["a"]], numbers[links["b"]]
        each = rows(RUN, len(links), a=a, b=b, gain=gain, target=target, least=least)
        in_order = np.lexsort((a, b - a, levels))
        self.runs = _joined(each.take(in_order[~links["cut"][in_order]]))

    def suits(
        self, points: Array, links: Array, angles: Array, lengths: Array, steps: int, dt: float
    ) -> bool:
        """Was it made for these? Tables are replaced when they change, but lengths are edited."""
        old, old_lengths, settings = self._made_for
        same_tables = old[0] is points and old[1] is links and old[2] is angles
        return same_tables and settings == (steps, dt) and np.array_equal(old_lengths, lengths)

    def tensions(self, strains: Array) -> Array:
        """The forces (N) that would move the ends of each link as far as a frame's nudges do."""
        ratio = np.maximum(1 + strains, self._closest)
        return self._newtons * (ratio - 1 / ratio)


def _gains(points: Array, links: Array, steps: int, dt: float) -> Array:
    """Each link's gain. A spring acts as the link that would pull its lighter free end as hard."""
    lightness = ~points["pinned"] / points["mass"]
    springy = links["k"] * dt**2 / 2 * np.maximum(lightness[links["a"]], lightness[links["b"]])
    return np.minimum(np.minimum(links["stiffness"] + springy, 1) / steps, MAX_GAIN)


def _levels(links: Array, points: int) -> tuple[Array, Array]:
    """The points in the order that a pass finishes with them, and each link's level in the next.

    Both then run along the diagonals of a cloth. Cut links count, so that a tear spoils few runs.
    """
    a, b = links["a"].copy(), links["b"].copy()
    latest, levels = np.zeros(points, np.int32), np.zeros(len(links), np.int32)
    find_levels(a, b, latest, levels)
    order = np.argsort(latest, kind="stable")
    find_levels(a, b, latest, levels)
    return order, levels


@kernel
def find_levels(a: Any, b: Any, latest: Any, levels: Any) -> None:
    """A link's level is one more than that of the last link before it to share a point."""
    for k in range(len(a)):
        levels[k] = max(latest[a[k]], latest[b[k]]) + 1
        latest[a[k]] = latest[b[k]] = levels[k]


def _joined(links: Array) -> Array:
    """Single links, joined into runs wherever one carries on from the last."""
    last, this = links[:-1], links[1:]
    carries_on = (this["a"] == last["a"] + 1) & (this["b"] == last["b"] + 1)
    for column in ("gain", "target", "least"):
        carries_on &= this[column] == last[column]
    firsts = np.flatnonzero(np.append(True, ~carries_on)[: len(links)])
    return edited(links.take(firsts), slice(None), count=np.diff(firsts, append=len(links)))
