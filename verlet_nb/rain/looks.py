"""The two pictures of Rain: wet glass, and a diagram of the neighbour grid."""

from typing import TYPE_CHECKING

import numpy as np

from .. import colors
from ..grid import Grid
from ..picture import Discs, Image, Labels, Lines, Picture, Polygons, Shape

if TYPE_CHECKING:
    from .rain import Rain


def glass(rain: "Rain") -> Picture:
    from .lenses import Lenses  # these two import Pillow, which is slow to load
    from .scenery import Scenery

    (width, height), cells = rain.size, rain._mist.shape
    photo, lenses = rain._cache.get("lenses", (None, None))
    if lenses is None or photo is not rain.background or lenses.scenery.cells != cells:
        lenses = Lenses(Scenery(rain.background, cells))
        rain._cache["lenses"] = rain.background, lenses
    scale = max(lenses.scenery.sharp.size) / max(rain.size)  # pixels a metre
    places = (rain._places - 1j * height).conj() * scale
    pixels = lenses.paint(
        rain._mist, places, rain._velocities.conj() / rain._radii, rain._radii * scale
    )
    return Picture(Image(pixels), bounds=(0, 0, width, height))


def diagram(rain: "Rain") -> Picture:
    (width, height), places, radii = rain.size, rain.positions, rain._radii
    shapes: list[Shape] = [_cells(Grid(places, radii), width, height)] if len(radii) else []
    pairs, count = rain.neighbours(), len(radii)
    sliding = rain._velocities != 0
    words = f"{count:,} drops: the grid tests {len(pairs):,} of {count * (count - 1) // 2:,} pairs"
    strip = max(width / 1.6, height) / 14
    shapes += [
        Lines(places[pairs[:20_000]], colors.ORANGE, max(rain.size) / 1000, alpha=0.6),
        Discs(places[~sliding], radii[~sliding], colors.BLUE),
        Discs(places[sliding], radii[sliding], colors.RED),
        Polygons([(0, 0), (width, 0), (width, strip), (0, strip)], colors.PAPER, alpha=0.92),
        Labels((width / 2, strip / 2), words),
    ]
    return Picture(*shapes, bounds=(0, 0, width, height))


def _cells(grid: Grid, width: float, height: float) -> Shape:
    xs = np.arange(grid.corner[0] % grid.cell, width, grid.cell)[:500]
    ys = np.arange(grid.corner[1] % grid.cell, height, grid.cell)[:500]
    lines = [[(x, 0), (x, height)] for x in xs] + [[(0, y), (width, y)] for y in ys]
    return Lines(lines, colors.FAINT)
