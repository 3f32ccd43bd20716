"""The arrows on a World's picture: velocities, and a free-body diagram."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..core import colors
from ..core.checks import XY, Array
from ..core.language import rounded, tr, word
from ..core.lettering import columns
from ..core.picture import Arrows, Labels, Lines, Shape
from .kinds import rigids
from .structure import Structure

MAX_ARROWS = 40  # points that get them
MAX_NAMED = 3  # points whose arrows each get a label; more have a key
TONES = {
    "weight": colors.INK, "tension": "#b0185c", "spring": "#b0185c", "normal": colors.BLUE,
    "contact": colors.BLUE, "friction": colors.BROWN, "drag": "#00727a", "wind": colors.GREY,
}  # fmt: skip
OTHER_TONES = (colors.PINK, "#7a5aa6", "#6b7a00")
Bounds = tuple[float, float, float, float]


def with_room(bounds: Bounds) -> Bounds:
    """Most of it is below, for the weight of what lies on the floor. The shape stays."""
    left, bottom, right, top = bounds
    across, up = right - left, top - bottom
    return left - 0.1 * across, bottom - 0.17 * up, right + 0.1 * across, top + 0.03 * up


def draw(
    s: Structure, show_velocity: bool, forces: dict[str, Array], bounds: Bounds, unit: float
) -> Iterator[Shape]:
    if not (show_velocity or forces) or s.pinned.all():
        return
    forces = rigids.gather_forces(s, forces)
    points, left_out = _chosen_points(s, forces, bounds)
    top = bounds[3] - 11 * unit  # of the keys
    if show_velocity and len(points):
        yield from _velocity_arrows(s, points, bounds, unit, top)
        top -= 4 * unit
    if forces and len(points):
        yield from _force_arrows(s, points, forces, bounds, unit, top)
    if left_out:
        corner = bounds[2] - 2.5 * unit, bounds[3] - 7 * unit
        yield Labels(corner, left_out, colors.GREY, align="right")


def _chosen_points(s: Structure, forces: dict[str, Array], bounds: Bounds) -> tuple[Array, str]:
    """The points that get arrows, and words to say if any in the picture are left out."""
    low, high = np.reshape(bounds, (2, 2))
    is_inside = (np.abs(2 * s.positions - low - high) < 0.96 * (high - low)).all(axis=1)
    counts, (points, shown) = ~s.pinned, rigids.shows_forces(s, forces)
    counts[points] = shown
    free = np.flatnonzero(counts & is_inside)
    masses = s.points["mass"][free]
    heavy = free[masses >= masses.max(initial=0) / 200]  # not the light string between two weights
    chosen = heavy[:: -(len(heavy) // MAX_ARROWS + 1)]
    words = tr("arrows on {some} of {all:,} points", some=len(chosen), all=len(free))
    return chosen, words * (len(chosen) < len(free))


def _fitting(value: float, length: float, at: Array, vectors: Array, bounds: Bounds) -> float:
    """What an arrow of this `length` (m) stands for: `value`, or more if any would not fit."""
    low, high = np.reshape(bounds, (2, 2))
    room = 0.97 * np.where(vectors > 0, high - at, at - low)
    return _round_up(max(value, length * (np.abs(vectors) / room).max()))


def _velocity_arrows(
    s: Structure, points: Array, bounds: Bounds, unit: float, top: float
) -> Iterator[Shape]:
    at, velocities, length = s.positions[points], s.velocities[points], 12.5 * unit
    speed = _fitting(5, length, at, velocities, bounds)
    yield Arrows(at, velocities * length / speed, colors.GREEN, 0.28 * unit)
    yield from _arrow_key(f"{_figures(speed)} m/s", length, colors.GREEN, (bounds[2], top), unit)


def _force_arrows(
    s: Structure, points: Array, forces: dict[str, Array], bounds: Bounds, unit: float, top: float
) -> Iterator[Shape]:
    """An arrow for each force on these points, all to one scale, which is drawn too."""
    sizes = {name: np.hypot(*pushes[points].T) for name, pushes in forces.items()}
    most, few = max(size.max() for size in sizes.values()), len(points) <= MAX_NAMED
    if not 1e-7 * s.points["mass"][points].max() < most < math.inf:  # only round-off
        return
    # The scale goes by weight if it can, so that it stays still while the other forces change.
    usual, length = (
        sizes["weight"].max() or 10.0 ** math.ceil(math.log10(most / 2)),
        (11 if few else 7) * unit,
    )
    every = np.array([pushes[points] for pushes in forces.values()])
    newtons = _fitting(max(usual, most / 3.5), length, s.positions[points], every, bounds)
    scale = length / newtons  # m for each newton
    others, key, middle = itertools.cycle(OTHER_TONES), [], s.positions[points, 0].mean()
    for name, size in sizes.items():
        tone, shown = TONES.get(name) or (next(others) if size.any() else ""), size > 1e-3 * most
        if shown.any():
            at, arrows = s.positions[points[shown]], forces[name][points[shown]] * scale
            yield Arrows(at, arrows, tone, (0.4 if few else 0.24) * unit)
            title = word("force", "pointer" if name == "hand" else name)
            key.append((title, tone))
            for tail, arrow, value in zip(at, arrows, size[shown]) if few else ():
                words = f"{title} {_figures(value)} N"
                # Keep clear of the other points, or else of a link that runs on past the arrow.
                side = (tail[0] - middle) or arrow[0] * (-1 if tone == colors.RED else 1)
                place, align = _beside(tail, arrow, side, columns(words), unit)
                yield Labels(place, words, tone, align=align)
    yield from _arrow_key(f"{_figures(newtons)} N", length, colors.INK, (bounds[2], top), unit)
    for row, (words, tone) in enumerate(() if few else key, 1):
        yield Labels((bounds[2] - 2.5 * unit, top - 3.2 * unit * row), words, tone, align="right")


def _beside(tail: Array, arrow: Array, side: float, letters: int, unit: float) -> tuple[Array, str]:
    """Where a label goes by an arrow's tip, and how it is aligned: to one `side` if it is steep."""
    length, width = math.hypot(*arrow), 1.32 * unit * letters
    way = arrow / length
    place = tail + way * max(length, 3.5 * unit)
    if abs(way[0]) >= 0.75:  # it may lie along a slope, so lift the label's far end clear of that
        side = way[0]
        place[1] += max(0, way[1]) * 0.7 * width + math.copysign(unit, way[1])
    leftwards = side < -1e-9 * unit
    place[0] += (-1.4 if leftwards else 1.4) * unit
    return place, "right" if leftwards else "left"


def _arrow_key(words: str, length: float, tone: str, corner: XY, unit: float) -> Iterator[Shape]:
    """A bar as long as the arrow for so much."""
    right, y = corner[0] - 2.5 * unit, corner[1]
    ends = [(right - length, y), (right, y)]
    yield Lines([ends, *([(x, y - 0.6 * unit), (x, y + 0.6 * unit)] for x, _ in ends)], tone)
    yield Labels((right - length - unit, y), words, tone, align="right")


def _round_up(value: float) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return next(m * decade for m in (1, 1.5, 2, 3, 5, 7, 10) if m * decade >= value * (1 - 1e-9))


def _figures(value: float) -> str:
    return rounded(value) if 100 <= value < 1e7 else f"{value:.3g}"
