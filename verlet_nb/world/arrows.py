"""The arrows on a World's picture: velocities, and a free-body diagram."""

import itertools
import math
from collections.abc import Iterable, Iterator

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.params import label
from ..core.picture import Arrows, Labels, Lines, Shape
from .structure import Structure

MAX_ARROWS = 40  # points that get them
MAX_NAMED = 3  # points whose arrows each get a label; more have a key
TONES = {
    "weight": colors.INK, "tension": "#b0185c", "spring": "#b0185c", "normal": colors.BLUE,
    "contact": colors.BLUE, "friction": colors.BROWN, "drag": "#00727a", "wind": colors.GREY,
}  # fmt: skip
OTHER_TONES = (colors.PINK, "#7a5aa6", "#6b7a00")
Bounds = tuple[float, float, float, float]


def chosen_points(s: Structure) -> tuple[Array, str]:
    """The points that get arrows, and words to say if any are left out."""
    free = np.flatnonzero(~s.pinned)
    masses = s.points["mass"][free]
    heavy = free[masses >= masses.max(initial=0) / 200]  # not the light string between two weights
    chosen = heavy[:: -(len(heavy) // MAX_ARROWS + 1)]
    return chosen, f"arrows on {len(chosen)} of {len(free):,} points" * (len(chosen) < len(free))


def velocities(s: Structure, points: Array, unit: float) -> Shape:
    return Arrows(s.positions[points], s.velocities[points] * 2.5 * unit, colors.GREEN, 0.28 * unit)


def free_body(
    s: Structure, points: Array, forces: dict[str, Array], bounds: Bounds, unit: float
) -> Iterator[Shape]:
    """An arrow for each force on these points, all to one scale, which is drawn too."""
    sizes = {name: np.hypot(*pushes[points].T) for name, pushes in forces.items()}
    most, few = max(size.max() for size in sizes.values()), len(points) <= MAX_NAMED
    # The scale goes by weight if it can, so that it stays still while the other forces change.
    weight = sizes["weight"].max()
    decade = 10.0 ** math.ceil(math.log10(max(most / 2, 1e-9)))
    newtons = _round_up(max(weight, most / 2.5, 1e-9)) if weight else decade
    scale = (15 if few else 8) * unit / newtons  # m for each newton
    others, key, middle = itertools.cycle(OTHER_TONES), [], s.positions[points, 0].mean()
    for name, size in sizes.items():
        tone, shown = TONES.get(name) or (next(others) if size.any() else ""), size > 1e-3 * most
        if shown.any():
            at, arrows = s.positions[points[shown]], forces[name][points[shown]] * scale
            yield Arrows(at, arrows, tone, (0.4 if few else 0.24) * unit)
            key.append((label(name), tone))
            for tail, arrow, value in zip(at, arrows, size[shown]) if few else ():
                words = f"{label(name)} {_figures(value)} N"
                # Keep clear of the other points, or else of a link that runs on past the arrow.
                side = (tail[0] - middle) or arrow[0] * (-1 if tone == colors.RED else 1)
                place, align = _beside(tail, arrow, side, len(words), bounds, unit)
                yield Labels(place, words, tone, align=align)
    yield from _key(newtons, scale, () if few else key, bounds, unit)


def _beside(
    tail: Array, arrow: Array, side: float, letters: int, bounds: Bounds, unit: float
) -> tuple[Array, str]:
    """Where a label goes by an arrow's tip, and how it is aligned: to one `side` if it is steep."""
    length, width = math.hypot(*arrow), 1.32 * unit * letters
    way = arrow / length
    place = tail + way * max(length, 3.5 * unit)
    if abs(way[0]) >= 0.75:  # it may lie along a slope, so lift the label's far end clear of that
        side = way[0]
        place[1] += max(0, way[1]) * 0.7 * width + math.copysign(unit, way[1])
    leftwards = side < -1e-9 * unit
    place[0] += (-1.4 if leftwards else 1.4) * unit
    least = bounds[0] + width * leftwards, bounds[1] + 2 * unit
    most = bounds[2] - width * (not leftwards), bounds[3] - 2 * unit
    return np.clip(place, least, most), "right" if leftwards else "left"


def _key(
    newtons: float, scale: float, names: Iterable[tuple[str, str]], bounds: Bounds, unit: float
) -> Iterator[Shape]:
    """A bar as long as the arrow for so many `newtons`, and under it each name in its colour."""
    right, top = bounds[2] - 2.5 * unit, bounds[3] - 11 * unit
    ends = [(right - newtons * scale, top), (right, top)]
    ticks = [[(x, y - 0.6 * unit), (x, y + 0.6 * unit)] for x, y in ends]
    yield Lines([ends, *ticks], colors.INK)
    yield Labels((ends[0][0] - unit, top), f"{_figures(newtons)} N", align="right")
    for row, (words, tone) in enumerate(names, 1):
        yield Labels((right, top - 3.2 * unit * row), words, tone, align="right")


def _round_up(value: float) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return next(m * decade for m in (1, 1.5, 2, 3, 5, 7, 10) if m * decade >= value * (1 - 1e-9))


def _figures(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e7 else f"{value:.3g}"
