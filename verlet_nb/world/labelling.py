"""Find a place for each label on a World's picture, near what it names and clear of the rest."""

import functools
from typing import Any

import numpy as np

from ..core.checks import Array
from ..core.lettering import MOST, width_of
from ..core.picture import Labels, Lines, Shape, zoom
from .geometry import as_complex
from .kinds import rigids, strings
from .parts import centers_of
from .structure import Structure

Bounds = tuple[float, float, float, float]
# These are in hundredths of the picture's width.
HEIGHT = 100 / 42  # of the usual lettering
DISTANCES = np.array([0.6, 2, 4, 7, 11])  # from a place to the nearest edge of its label
CAPTION = 5  # at the top, left free for a scene's own words
NEAR = 2.5  # so far from its place, a label needs no line
COVERING, CROSSING = 30, 14  # a label goes so much farther to clear an outline or an arrow; a link
WAYS = np.exp(2j * np.pi * np.arange(12) / 12)
MOST_AVOIDED = 40  # bodies, or links and obstacles; in a crowd there is no clear place anyway
SAMPLES = np.linspace(0, 1, 48)  # along each line


class Labeller:
    """Places are x + iy. `unit` (m) is a hundredth of the picture's width.

    `outlines` are paths (n, 2) of what a scene draws in place of its parts.
    """

    def __init__(self, s: Structure, bounds: Bounds, unit: float, outlines: list[Array]) -> None:
        self.s, self.bounds, self.unit, self.outlines, self.count = s, bounds, unit, outlines, 0
        self.taken = np.zeros((0, 2), complex)  # the middle and the half size of each label

    @functools.cached_property
    def marks(self) -> list[tuple[Array, float]]:
        """Places along all that is to be kept clear, each set with the cost of covering it."""
        s, z = self.s, as_complex(self.s.positions)
        rows, dots = s.rigids[:MOST_AVOIDED], np.flatnonzero(s.centers() == np.arange(len(z)))
        corners = rigids.outlines(s, rows)
        dots = np.setdiff1d(dots, centers_of(s.rigids))[:MOST_AVOIDED]
        radii = np.maximum(s.points["radius"][dots], 1.2 * self.unit)
        rims = z[dots, None] + np.outer(radii, np.exp(2j * np.pi * SAMPLES))
        outlines = np.append(_along(corners, np.roll(corners, 1, axis=1)), rims)
        bars = (s.obstacles[f"{end}x"] + 1j * s.obstacles[f"{end}y"] for end in "pq")
        straight = z[s.ends()[~s.cut & ~s.links["string"]]]
        lines = _along(*np.vstack([straight, np.column_stack([*bars])])[:MOST_AVOIDED].T)
        tied = np.flatnonzero(~s.cut & s.links["string"])[:MOST_AVOIDED].tolist()
        return [
            (np.concatenate([outlines, *map(_along_path, self.outlines)]), COVERING),
            (
                np.concatenate([lines, *(_along_path(strings.outline(s, k)) for k in tied)]),
                CROSSING,
            ),
        ]

    def keep_clear(self, starts: Array, ends: Array) -> None:
        self.marks.append((_along(starts, ends), COVERING))

    def label(self, words: str, place: complex, way: complex, color: str) -> list[Shape]:
        """It would rather lie this `way` from its place. If it is far, a thin line leads to it."""
        half = self.unit * zoom() * HEIGHT * complex(width_of(words) + 0.3, 1.2) / 2
        ways = WAYS if self.count < MOST else np.array([way])
        reach = np.minimum(*(size / (np.abs(part) + 1e-9) for size, part in _xy(half, ways)))
        middles = (place + ways * (reach + self.unit * DISTANCES[:, None])).ravel()
        costs = (DISTANCES[:, None] + 1.5 * np.abs(ways - way)).ravel()
        if self.count < MOST:
            costs += self._cost_of_covering(middles, half)
            self.taken = np.vstack([self.taken, (middles[costs.argmin()], half)])
        best, self.count = middles[costs.argmin()], self.count + 1
        edge = complex(*(np.clip(p, b - h, b + h) for p, b, h in _xy(place, best, half)))
        ends = [(z.real, z.imag) for z in (place, edge) if abs(edge - place) > NEAR * self.unit]
        return [Lines(ends, color, 0.12 * self.unit), Labels((best.real, best.imag), words, color)]

    def _cost_of_covering(self, middles: Array, half: complex) -> Array:
        left, bottom, right, top = self.bounds
        top -= CAPTION * self.unit
        whole = complex(right - left, top - bottom) / 2
        is_inside = _within(middles - complex(left, bottom) - whole, whole - half)
        others = _within(middles[:, None] - self.taken[:, 0], self.taken[:, 1] + half)
        costs = 2 * COVERING * (~is_inside + others.any(axis=1) * 1.0)
        for places, cost in self.marks:
            near = places[
                np.abs(places - middles[0]) < 4 * abs(half) + 2 * self.unit * DISTANCES[-1]
            ]
            costs += cost * _within(middles[:, None] - near, half).any(axis=1)
        return costs


def _xy(*places: Any) -> list[list[Any]]:
    return [[z.real for z in places], [z.imag for z in places]]


def _within(offsets: Array, half: Array | complex) -> Array:
    return (np.abs(offsets.real) < half.real) & (np.abs(offsets.imag) < half.imag)


def _along_path(path: Array) -> Array:
    z = path @ (1, 1j)
    return _along(z[:-1], z[1:])


def _along(starts: Array, ends: Array) -> Array:
    return (starts[..., None] + (ends - starts)[..., None] * SAMPLES).ravel()
