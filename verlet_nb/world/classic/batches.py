"""Lay a Structure out so that the processor can relax several links at once.

Links that share no point can be relaxed in any order. So they are sorted into levels of such links,
and the points are renumbered until a level of a cloth is one batch. The result is exactly that of
taking the links one by one, in the order they were made.
"""

import numpy as np

from ...core.checks import Array
from ...core.jit import Column, kernel
from ..pairs import NO_PAIRS, solid_points
from ..structure import Structure
from ..tables import edited, table
from .relaxation import MAX_GAIN, Batch


class Layout:
    """A Structure as `relaxation.advance` wants it.

    Point i of the structure is point `numbers[i]` of the solver, and `order` leads back.
    """

    def __init__(self, s: Structure, steps: int, dt: float) -> None:
        points, links, angles = s.points, s.links, s.angles
        self.made_for, self.lengths = (s.revision, steps, dt), s.lengths.copy()
        self.order, levels = _levels(links, len(points))
        numbers = self.numbers = np.argsort(self.order)
        self.radii, self.pins = points["radius"][self.order], np.flatnonzero(s.pinned)
        self.angles = edited(angles, slice(None), **{end: numbers[angles[end]] for end in "abc"})
        self.solid, self.masses = solid_points(s), (points["mass"] * ~s.pinned)[self.order]
        self.links = numbers[s.ends()[~s.cut] if len(s.obstacles) else NO_PAIRS]

        gain, masses = _gains(s, steps, dt), points["mass"]
        both = masses[links["a"]] + masses[links["b"]]
        self.newtons = gain * steps * s.lengths * both / (2 * dt**2)  # for estimating tensions
        self.closest = np.where(links["slack"], 1, 0.2)  # share of the length; it caps the push

        lengths = s.lengths.round(12)  # or round-off would make the links of a cloth all differ
        target, least = gain * lengths**2, np.maximum(self.closest * lengths, 1e-12) ** 2
        a, b = numbers[links["a"]], numbers[links["b"]]
        each = table(Batch, len(links), a=a, b=b, gain=gain, target=target, least=least)
        in_order = np.lexsort((a, b - a, levels))
        self.batches = _joined(each.take(in_order[~s.cut[in_order]]))


def _gains(s: Structure, steps: int, dt: float) -> Array:
    """Each link's gain. A spring acts as the link that would pull its lighter free end as hard."""
    links, lightness = s.links, ~s.pinned / s.points["mass"]
    springy = links["k"] * dt**2 / 2 * np.maximum(lightness[links["a"]], lightness[links["b"]])
    return np.minimum(np.minimum(links["stiffness"] + springy, 1) / steps, MAX_GAIN)


def _levels(links: Array, points: int) -> tuple[Array, Array]:
    """The points in the order that a pass finishes with them, and each link's level in the next.

    Both then run along the diagonals of a cloth. Cut links count, so a tear spoils few batches.
    """
    a, b = links["a"].copy(), links["b"].copy()
    latest, levels = np.zeros(points, np.int32), np.zeros(len(links), np.int32)
    find_levels(a, b, latest, levels)
    order = np.argsort(latest, kind="stable")
    find_levels(a, b, latest, levels)
    return order, levels


@kernel
def find_levels(a: Column[int], b: Column[int], latest: Column[int], levels: Column[int]) -> None:
    """A link's level is one more than that of the last link before it to share a point."""
    for k in range(len(a)):
        levels[k] = max(latest[a[k]], latest[b[k]]) + 1
        latest[a[k]] = latest[b[k]] = levels[k]


def _joined(links: Array) -> Array:
    """Single links, joined into batches wherever one carries on from the last."""
    last, this = links[:-1], links[1:]
    carries_on = (this["a"] == last["a"] + 1) & (this["b"] == last["b"] + 1)
    for column in ("gain", "target", "least"):
        carries_on &= this[column] == last[column]
    firsts = np.flatnonzero(np.append(True, ~carries_on)[: len(links)])
    return edited(links.take(firsts), slice(None), count=np.diff(firsts, append=len(links)))
