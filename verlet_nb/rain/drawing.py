"""The two pictures of Rain: wet glass, and a diagram of the neighbour grid."""

from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import XY, Array
from ..core.grid import Grid
from ..core.picture import Discs, Image, Labels, Lines, Picture, Polygons, Shape, detail
from .merging import Drops, xy

CELL = 4  # pixels across one cell of mist, in full detail


def glass(drops: Drops, size: XY, mist: Array, photo: Any, cache: dict[str, Any]) -> Picture:
    from .scenery import Scenery  # these two import Pillow, which is slow to load
    from .wet_glass import WetGlass

    made_for, cells, painters = cache.get("painters", (None, None, {}))
    if made_for is not photo or cells != mist.shape:
        painters = {}
    cell = max(1, round(CELL * detail()))
    # Taken out while it paints, so that an interrupt leaves no half-painted frame behind.
    painter = painters.pop(cell, None) or WetGlass(Scenery(photo, mist.shape, cell))
    scale = max(painter.scenery.sharp.size) / max(size)  # pixels a metre
    places = (drops.places - 1j * size[1]).conj() * scale
    pixels = painter.paint(mist, places, drops.velocities.conj() / drops.radii, drops.radii * scale)
    cache["painters"] = photo, mist.shape, painters | {cell: painter}
    return Picture(Image(pixels), bounds=(0, 0, *size))


def diagram(drops: Drops, size: XY, pairs: Array) -> Picture:
    (width, height), places, radii = size, xy(drops.places), drops.radii
    shapes: list[Shape] = [_cells(Grid(places, radii), width, height)] if len(radii) else []
    count, sliding = len(radii), drops.velocities != 0
    words = f"{count:,} drops: the grid tests {len(pairs):,} of {count * (count - 1) // 2:,} pairs"
    strip = max(width / 1.6, height) / 14
    shapes += [
        Lines(places[pairs[:20_000]], colors.ORANGE, max(size) / 1000, alpha=0.6),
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
