"""Guides: a point stays on a smooth curve, as a bead does on its wire.

The curve is a cubic spline through its *knots*. Its parameter is the length of their chords.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import checks, colors
from ...core.checks import FAR, Array, brief, require_within
from ...core.language import tr
from ...core.picture import Lines, Shape
from ..geometry import as_complex
from ..parts import MAX_FRICTION, Kind, Parts
from ..rebuild import Rebuild
from ..tables import Row, table

MOST_KNOTS = 10_000  # of one guide
SAME_PLACE = 1e-6  # of a curve's length: so near, its two ends are one, and so are two knots
REACH = 0.01  # of a curve's length: from so far, a point is put on it
SWEEPS = 60  # of Jacobi's method for the spline: each at least halves the error
DRAWN = 200  # places on a curve, at least


class Guide(Row):
    point: int
    count: int  # of its knots. If the last is the first, the curve is closed.
    friction: float
    added: bool


class Knot(Row):
    """They are in the order of their guides."""

    x: float
    y: float
    added: bool


def add_guide(s: Parts, part: Any, positions: Any, friction: float) -> None:
    point, friction = s.index("part", part), checks.number("friction", friction, 0, MAX_FRICTION)
    if point in s.guides["point"]:
        raise ValueError(f"point {point} is on a guide already")
    knots = _distinct(positions)
    nearest, length = _nearest(spline(knots), complex(*s.positions[point]))
    if (far := abs(nearest - complex(*s.positions[point]))) > REACH * length:
        raise ValueError(
            f"point {point} must start on its guide, but is {far:.3g} m from it. The nearest "
            f"place is ({nearest.real:.4g}, {nearest.imag:.4g})."
        )
    s.positions[point] = nearest.real, nearest.imag
    s.was_read = True  # so that the rest of its body follows
    s.add("knots", table(Knot, len(knots), x=knots.real, y=knots.imag))
    s.add("guides", table(Guide, 1, point=point, count=len(knots), friction=friction))


def _distinct(positions: Any) -> Array:
    """As x + iy, with none that repeats the one before."""
    given = checks.points("positions", positions)
    require_within("each of positions", given, -FAR, FAR)
    knots = as_complex(np.ascontiguousarray(given))
    chords = np.abs(np.diff(knots))
    least = SAME_PLACE * chords.sum()
    knots = knots[np.append(True, chords > least / MOST_KNOTS)[: len(knots)]]
    if not 2 <= len(knots) <= MOST_KNOTS:
        raise ValueError(
            f"positions must be 2 to {MOST_KNOTS:,} different places (x, y), not {brief(positions)}"
        )
    if abs(knots[-1] - knots[0]) <= least:
        knots[-1] = knots[0]
    if (np.abs(np.angle(np.diff(knots)[1:] / np.diff(knots)[:-1])) > 3).any():
        raise ValueError(f"a guide cannot turn straight back, as {brief(positions)} does")
    return knots


def spline(knots: Array) -> tuple[Array, ...]:
    """Where (m) each piece starts, and the last ends; then its four coefficients, as x + iy."""
    is_closed, chords = knots[0] == knots[-1], np.abs(np.diff(knots))
    slopes, before = np.diff(knots) / chords, np.roll(chords, 1)
    pulls, bends = 6 * (slopes - np.roll(slopes, 1)), np.zeros(len(knots), complex)
    for _ in range(SWEEPS * (len(knots) > 2)):  # for the second derivatives
        sums = pulls - before * np.roll(bends[:-1], 1) - chords * bends[1:]
        bends[:-1] = sums / (2 * (before + chords))
        bends[[0, -1]] = bends[0] if is_closed else bends[[1, -2]]  # an end piece is a parabola
    firsts = slopes - chords * (2 * bends[:-1] + bends[1:]) / 6
    starts = np.append(0, chords.cumsum())
    return starts, knots[:-1], firsts, bends[:-1] / 2, np.diff(bends) / (6 * chords)


def places_on(curve: tuple[Array, ...], least: int) -> Array:
    """At least so many places (x + iy) along a spline."""
    starts, a, b, c, d = (each[:, None] for each in curve)
    t = np.diff(starts, axis=0) * np.linspace(0, 1, least // len(a) + 2)
    return (a + t * (b + t * (c + t * d))).ravel()


def _nearest(curve: tuple[Array, ...], place: complex) -> tuple[complex, float]:
    """The place on it that is nearest, or this very one if that is as near; and its length."""
    places, length = places_on(curve, MOST_KNOTS), curve[0][-1]
    chords = np.diff(places)
    shares = ((place - places[:-1]) * chords.conj()).real / (np.abs(chords) ** 2 + 1e-300)
    feet = places[:-1] + chords * shares.clip(0, 1)
    nearest = feet[np.abs(feet - place).argmin()]
    return place if abs(nearest - place) < SAME_PLACE * length else nearest, length


def knots_of(s: Parts) -> list[Array]:
    """Those of each guide, as x + iy."""
    return np.split(s.knots["x"] + 1j * s.knots["y"], s.guides["count"].cumsum())[:-1]


def check(s: Parts) -> None:
    require_within("a point in guides", s.guides["point"], 0, len(s.points) - 1)
    require_within("a count in guides", s.guides["count"], 2, MOST_KNOTS)
    require_within("a friction in guides", s.guides["friction"], 0, MAX_FRICTION)
    if s.guides["count"].sum() != len(s.knots) or not all(np.diff(k).all() for k in knots_of(s)):
        raise ValueError("each guide must have its count of knots, with no two in a row alike")


def put_back(rebuild: Rebuild) -> None:
    now = rebuild.now
    kept, rows = rebuild.on_points("guides", ["point"], tr("a guide"))
    owners = np.repeat(np.arange(len(now.guides)), now.guides["count"])
    rebuild.new.add("knots", now.knots[np.isin(owners, kept)])
    rebuild.new.add("guides", rows)


def draw(s: Parts, unit: float) -> Iterator[Shape]:
    """The curves are worked out once, and one that several beads share is drawn once."""
    if len(s.guides):
        if s.wires[0] is not s.knots:
            curves = {knots.tobytes(): knots for knots in knots_of(s)}.values()
            lines = [places_on(spline(knots), DRAWN) for knots in curves]
            s.wires = s.knots, np.concatenate(lines).view(float).reshape(-1, 2), [*map(len, lines)]
        yield Lines(s.wires[1], colors.GREY, 0.4 * unit, counts=s.wires[2])


KIND = Kind("guides", Guide, {}, check, put_back, lambda s: tr("guides") * bool(len(s.guides)))
KNOTS = Kind("knots", Knot, {}, lambda s: None, lambda rebuild: None)  # they go with their guides
