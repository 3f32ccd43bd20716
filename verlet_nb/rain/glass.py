"""How Rain looks: drops as little lenses before a misted view; or a diagram of its grid.

Each size and shape of drop is worked out once, to be stamped many times. Most drops lie still, so
only the tiles that change are painted again.
"""

import cmath
import math
from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from ..core import colors, picture
from ..core.checks import XY, Array
from ..core.grid import Grid
from ..core.language import tr
from ..core.picture import Discs, Labels, Lines, Picture, Polygons, Shape, detail
from .merging import Drops, xy

SKY = ("#16264d", "#2f4f86", "#7c7fae", "#ee9c78", "#ffd79a", "#ffd79a", "#ffd79a")
TILE = 4  # cells of mist across the least part that is painted again
# The mist is shown in twelve steps. The eye sees no difference, and half as much is repainted.
SHADES = (np.round(np.arange(256) / 255 * 12) * 255 / 12).astype(np.uint8)
LAMPS = ("#ffb347", "#ffd98a", "#ff6b52", "#fff1d0", "#5fd4c4", "#ffb347")


class Scenery:
    """A backdrop at the size of the picture. With no photo, a town at dusk.

    The mist has `cells` rows and columns, each `cell` pixels across.
    """

    def __init__(self, photo: Array | None, cells: tuple[int, ...], cell: int) -> None:
        self.cell, size = cell, (cell * cells[1], cell * cells[0])
        sharp, glow = _town() if photo is None else (Image.fromarray(photo), None)
        self.sharp = ImageOps.fit(sharp, size)
        blur = max(size) / 100
        clear: Any = self.sharp.filter(ImageFilter.GaussianBlur(blur))
        if glow:
            clear = ImageChops.screen(clear, ImageOps.fit(glow, size))
        hazy = clear.filter(ImageFilter.GaussianBlur(0.7 * blur))
        misted = Image.blend(hazy, Image.new("RGB", size, "#c5cfdf"), 0.2)
        self._clear, self._misted = (blocks(_packed(each), cell).copy() for each in (clear, misted))
        self.glass = np.pad(_packed(misted), [(0, -count % TILE * cell) for count in cells])
        self._shown = np.zeros(cells, np.uint16)  # the mist that `glass` shows

    def show(self, mist: Array, stale: Array) -> None:
        """Make `glass` the view through this mist, and mark the tiles that change as `stale`."""
        soft = _softened(SHADES.take(mist))
        cells = np.divmod(np.flatnonzero(soft != self._shown), soft.shape[1])
        wiped = soft[cells].astype("<u4")[:, None, None]
        both = dimmed(self._clear[cells], wiped) + dimmed(self._misted[cells], 256 - wiped)
        stale[cells[0] // TILE, cells[1] // TILE] = True
        blocks(self.glass, self.cell)[cells], self._shown = both, soft


def _softened(mist: Array) -> Array:
    """The mean of each cell and the eight round it. Pillow's blur takes four times as long."""
    for _ in range(2):
        wide = np.concatenate([mist[:1], mist, mist[-1:]], dtype=np.uint16)
        mist = (wide[:-2] + wide[1:-1] + wide[2:]).T
    return mist // 9


def _packed(image: Any) -> Array:
    """An image with each pixel as one 32-bit number, so that few array operations blend it."""
    return np.asarray(image.convert("RGBX")).view("<u4")[..., 0]


def dimmed(pixels: Array, share: Array) -> Array:
    """Packed pixels times share/256. Red and blue are far enough apart to multiply together."""
    return ((pixels & 0xFF00FF) * share >> 8) & 0xFF00FF | ((pixels & 0xFF00) * share >> 8) & 0xFF00


def blocks(pixels: Array, side: int) -> Array:
    """A view of the pixels as squares: (row, column, y in the square, x in the square)."""
    return pixels.reshape(-1, side, pixels.shape[1] // side, side).swapaxes(1, 2)


@lru_cache(maxsize=1)
def _town() -> tuple[Any, Any]:
    """The town, and the discs that its lamps become when out of focus."""
    width, height, random = 960, 600, np.random.default_rng(7)
    sky = colors.ramp(np.linspace(0, 1, height), SKY)
    town = Image.fromarray(np.ascontiguousarray(np.broadcast_to(sky[:, None], (height, width, 3))))
    pen = ImageDraw.Draw(town)
    pen.ellipse((620, 300, 700, 380), "#fff3c9")
    for tone, lowest, tallest, lit in (("#5b5578", 420, 320, 0), ("#1d2238", 480, 290, 0.3)):
        left = -20
        while left < width:
            right = left + int(random.integers(45, 100))
            top = lowest if 540 < left < 700 else int(random.integers(tallest, lowest))
            pen.rectangle((left, top, right, height), tone)
            for x in range(left + 8, right - 10, 15):
                for y in range(top + 12, 520, 22):
                    if random.random() < lit:
                        pen.rectangle((x, y, x + 7, y + 11), "#ffce7a")
            left = right + int(random.integers(0, 22))
    pen.rectangle((0, 530, width, height), "#0f1322")
    glow = np.zeros((height, width, 3), np.float32)
    for _ in range(60):
        x, y = int(random.integers(0, width)), int(np.clip(random.normal(495, 55), 0, height - 1))
        tone, radius = LAMPS[random.integers(len(LAMPS))], random.uniform(14, 32)
        pen.ellipse((x - 5, y - 5, x + 5, y + 5), tone)
        box = slice(max(0, y - 36), y + 36), slice(max(0, x - 36), x + 36)
        rows, columns = np.ogrid[:height, :width]
        disc = np.clip((radius - np.hypot(columns[:, box[1]] - x, rows[box[0]] - y)) / 3, 0, 1)
        glow[box] += disc[..., None] * colors.rgb(tone)[0] * random.uniform(0.2, 0.55)
    return town, Image.fromarray(np.clip(glow, 0, 255).astype(np.uint8))


SIZE_STEP = 1.1  # radii are rounded to powers of this
TURNS, ZONES = 16, 3  # directions for a tear's tail, and places across the pane to look from
LARGEST = 300  # pixels of radius
LOOKS = round(math.log(LARGEST, SIZE_STEP)) + 1, 4, TURNS, ZONES  # sizes, tails, turns and zones
SIZES, TAILS, _, _ = np.indices(LOOKS).reshape(4, -1)
REACH = (SIZE_STEP**SIZES * (1 + 0.4 * TAILS) + 2).astype(int)  # pixels from each kind's centre


class Lenses:
    """The stamps of drops in front of one sharp image. A kind is a number for one look."""

    def __init__(self, sharp: Image.Image) -> None:
        self.sharp = sharp
        self.stamp = lru_cache(maxsize=600)(self._stamp)
        self._scene = lru_cache(maxsize=None)(self._shrunk)

    def kinds(self, places: Array, velocities: Array, radii: Array) -> Array:
        """Smaller drops get smaller numbers. Places and radii are in pixels, speeds in radii/s."""
        sizes = np.round(np.log(np.clip(radii, 1, LARGEST)) / np.log(SIZE_STEP)).astype(int)
        tails = np.searchsorted([1, 12, 40], np.abs(velocities)) * (radii > 3)
        turns, tailed = np.zeros_like(sizes), np.flatnonzero(tails)
        turns[tailed] = np.round(np.angle(-velocities[tailed]) / (2 * np.pi) * TURNS) % TURNS
        across = places.real / self.sharp.width
        zones = np.where(radii > 8, np.clip(across * ZONES, 0, ZONES - 1), 1).astype(int)
        return np.ravel_multi_index((sizes, tails, turns, zones), LOOKS)

    def _stamp(self, kind: int) -> Array:
        """A row for each pixel: dx, dy, its packed colour, and how much shows through, of 256."""
        size, tail, turn, zone = map(int, np.unravel_index(kind, LOOKS))
        radius, stretch, reach = SIZE_STEP**size, 1 + 0.4 * tail, int(REACH[kind])
        fine, across = 3 if radius < 12 else 2 if radius < 30 else 1, 2 * reach + 1
        side = (np.arange(across * fine, dtype=np.float32) + 0.5) / fine - reach - 0.5
        back = cmath.exp(2j * math.pi * turn / TURNS)
        z = (side + 1j * side[:, None]) * (1 / radius / back)
        along = np.where(z.real > 0, z.real / stretch, z.real)  # the tail is longer, and tapers
        aside = z.imag / (1 - 0.06 * tail - 0.2 * tail * np.clip(along, 0, 1))
        rows, columns = inside = np.nonzero(along**2 + aside**2 < 1)
        lens = (along[inside] + 1j * aside[inside]) * back  # the unit disc, y down
        pixel = rows // fine * across + columns // fine
        samples = (*self._shade(lens, radius, zone).T, np.full(len(lens), 256))
        rgba = np.array([np.bincount(pixel, each) for each in samples], float)
        rgba *= min(0.97, 0.55 + 115 * radius / max(self.sharp.size)) / fine**2  # specks are faint
        seen = np.flatnonzero(rgba[3] > 4)
        (r, g, b), clear = rgba[:3, seen].astype(int), 256 - np.ceil(rgba[3, seen])
        table = seen % across - reach, seen // across - reach, r | g << 8 | b << 16, clear
        return np.column_stack(table).astype("<i4")

    def _shrunk(self, span: int) -> Array:
        return np.asarray(self.sharp.resize((span, span), Image.Resampling.BOX))

    def _shade(self, lens: Array, radius: float, zone: int) -> Array:
        """The whole scene upside down, darkening to the rim, with a glint at the top left."""
        span = int(min(4 * radius + 8, 600))
        scene, out = self._scene(span), np.abs(lens)
        look = 0.5 + 0.55j + 0.12 * (zone - 1) - lens * (0.42 + 0.16 * out**2)
        rows, columns = (np.clip(t * span, 0, span - 1).astype(int) for t in (look.imag, look.real))
        rim = np.clip((out - 0.68) / 0.32, 0, 1) ** 1.5 * (0.72 - 0.2 * np.clip(lens.imag, -1, 1))
        glint = np.exp(-((np.abs(lens + 0.36 + 0.46j) / 0.15) ** 2))
        light = (scene[rows, columns] * 1.12 + 12) * (1 - rim[..., None]) + 300 * glint[..., None]
        return np.clip(light, 0, 254)


SHIFT = 2048  # pixels added to a place, so that none is negative
BITS = 12  # for each of y and x in a mark, which is a drop as it is painted: its kind, y and x


class WetGlass:
    """Paints frames over one Scenery. A frame does not depend on those before it."""

    def __init__(self, scenery: Scenery) -> None:
        self.scenery, self._lenses = scenery, Lenses(scenery.sharp)
        self._tile = TILE * scenery.cell  # pixels
        self._frame = scenery.glass.copy()
        self._marks = np.zeros(0, np.int64)  # the drops in that frame, each as one number
        self._stale: Array = np.zeros(blocks(self._frame, self._tile).shape[:2], bool)

    def paint(self, mist: Array, places: Array, velocities: Array, radii: Array) -> Array:
        """RGBX bytes. Places (x + iy, y down) and radii are in pixels, velocities in radii/s."""
        kinds = self._lenses.kinds(places, velocities, radii)
        (width, height), reach = self.scenery.sharp.size, REACH[kinds]
        ys = np.clip(places.imag, -reach, height + reach - 1).astype(int)
        xs = np.clip(places.real, -reach, width + reach - 1).astype(int)
        marks = np.sort((kinds.astype(np.int64) << BITS | ys + SHIFT) << BITS | xs + SHIFT)
        marks = np.concatenate([marks[:1], marks[1:][marks[1:] > marks[:-1]]])  # each once

        self.scenery.show(mist, self._stale)
        changed = np.setxor1d(marks, self._marks, assume_unique=True)
        for top, bottom, left, right in self._boxes(changed).T.tolist():
            self._stale[top:bottom, left:right] = True
        self._marks = marks
        self._repaint(marks[self._on_stale_tiles(marks)])
        self._stale[:] = False
        return self._frame[:height, :width].copy().view(np.uint8).reshape(height, width, 4)

    def _boxes(self, marks: Array) -> Array:
        """The tiles that each drop may cover: rows of top, bottom, left and right."""
        (kinds, ys, xs), (rows, columns) = _unpacked(marks), self._stale.shape
        reach, far = REACH[kinds], REACH[kinds] + self._tile
        edges = np.array([ys - reach, ys + far, xs - reach, xs + far]) // self._tile
        return np.minimum(np.maximum(edges, 0), [[rows], [rows], [columns], [columns]])

    def _on_stale_tiles(self, marks: Array) -> Array:
        """A summed-area table counts the stale tiles in every box at once."""
        sums = np.zeros(np.add(self._stale.shape, 1), int)
        sums[1:, 1:] = self._stale.cumsum(0).cumsum(1)
        top, bottom, left, right = self._boxes(marks)
        return sums[bottom, right] - sums[top, right] > sums[bottom, left] - sums[top, left]

    def _repaint(self, marks: Array) -> None:
        """Stamp these drops on a scrap of glass, the largest on top, and keep its stale tiles."""
        (kinds, ys, xs), tiles = _unpacked(marks), np.nonzero(self._stale)
        margin = 2 * REACH[kinds].max(initial=0)  # saves clipping each drop at the edges
        height, width = self._frame.shape
        scrap = np.empty((height + 2 * margin, width + 2 * margin), "<u4")
        pane = blocks(scrap[margin:, margin:][:height, :width], self._tile)
        pane[tiles] = blocks(self.scenery.glass, self._tile)[tiles]
        if stamps := [*map(self._lenses.stamp, kinds.tolist())]:
            (dx, dy, color, clear), stride = np.concatenate(stamps).T.copy(), scrap.shape[1]
            centers = np.repeat((ys + margin) * stride + xs + margin, [*map(len, stamps)])
            where = centers + (dy * stride + dx)
            scrap.put(where, dimmed(scrap.take(where), clear.view("<u4")) + color.view("<u4"))
        blocks(self._frame, self._tile)[tiles] = pane[tiles]


def _unpacked(marks: Array) -> tuple[Array, Array, Array]:
    """A mark needs 64 bits, but indices have only 32 in a browser."""
    last = (1 << BITS) - 1
    kinds, ys, xs = np.array([marks >> 2 * BITS, marks >> BITS & last, marks & last], np.intp)
    return kinds, ys - SHIFT, xs - SHIFT


CELL = 4  # pixels across one cell of mist, in full detail


def wet_glass(drops: Drops, size: XY, mist: Array, photo: Any, cache: dict[str, Any]) -> Picture:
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
    return Picture(picture.Image(pixels), bounds=(0, 0, *size))


def diagram(drops: Drops, size: XY, pairs: Array) -> Picture:
    (width, height), places, radii = size, xy(drops.places), drops.radii
    shapes: list[Shape] = [_cells(Grid(places, radii), width, height)] if len(radii) else []
    count, sliding = len(radii), drops.velocities != 0
    words = tr(
        "{drops:,} drops: the grid tests {some:,} of {all:,} pairs",
        drops=count,
        some=len(pairs),
        all=count * (count - 1) // 2,
    )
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
