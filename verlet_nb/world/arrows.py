"""The arrows on a World's picture: velocities, and a free-body diagram."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.params import label
from ..core.picture import Arrows, Labels, Lines, Shape
from .structure import Structure

MAX_ARROWS = 40  # points that get them
MAX_NAMED = 3  # points whose arrows each get a label; more have a key
LONGEST = 26  # hundredths of the picture's width
TONES = {
    "weight": colors.INK, "tension": colors.RED, "spring": colors.RED, "normal": colors.BLUE,
    "contact": colors.BLUE, "friction": colors.BROWN, "drag": colors.SKY, "wind": colors.GREY,
}  # fmt: skip
OTHER_TONES = (colors.PINK, "#7a5aa6", "#00727a")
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
    most = max(size.max(initial=0) for size in sizes.values())
    # The scale goes by weight if it can, so that it stays still while the other forces change.
    weight, few = sizes["weight"].max(initial=0), len(points) <= MAX_NAMED
    bar = _round_up(max(weight, most / (LONGEST / 10 if weight else 1), 1e-9))
    scale = (11 if few else 7) * unit / bar  # m for each newton
    others, key = itertools.cycle(OTHER_TONES), []
    for name, size in sizes.items():
        tone, shown = TONES.get(name) or (next(others) if size.any() else ""), size > 1e-3 * most
        if shown.any():
            at, arrows = s.positions[points[shown]], forces[name][points[shown]] * scale
            yield Arrows(at, arrows, tone, (0.36 if few else 0.24) * unit)
            key.append((label(name), tone))
            for tail, arrow, newtons in zip(at, arrows, size[shown]) if few else ():
                yield _beside(
                    tail, arrow, f"{label(name)} {_figures(newtons)} N", tone, bounds, unit
                )
    right, top = bounds[2] - 2.5 * unit, bounds[3] - 7.5 * unit
    ends = [(right - bar * scale, top), (right, top)]
    ticks = [[(x, y - 0.6 * unit), (x, y + 0.6 * unit)] for x, y in ends]
    yield Lines([ends, *ticks], colors.INK)
    yield Labels((ends[0][0] - unit, top), f"{_figures(bar)} N", align="right")
    for row, (words, tone) in enumerate(() if few else key, 1):
        yield Labels((right, top - 3.2 * unit * row), words, tone, align="right")


def _beside(tail: Array, arrow: Array, words: str, tone: str, bounds: Bounds, unit: float) -> Shape:
    """A label just past an arrow's tip, and inside the picture."""
    length = math.hypot(*arrow)
    way, half = arrow / length, 0.68 * unit * len(words)
    edge = min(half / (abs(way[0]) + 1e-9), 1.4 * unit / (abs(way[1]) + 1e-9))
    middle = tail + way * (max(length, 2.5 * unit) + unit + edge)
    middle[0] += way[0] * (half - abs(way[0]) * edge)
    margin = np.array([half, 2 * unit])
    return Labels(np.clip(middle, bounds[:2] + margin, bounds[2:] - margin), words, tone)


def _round_up(value: float) -> float:
    """To 1, 2 or 5 times a power of ten."""
    decade = 10.0 ** math.floor(math.log10(value))
    return next(m * decade for m in (1, 2, 5, 10) if m * decade >= value * (1 - 1e-9))


def _figures(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e7 else f"{value:.3g}"
