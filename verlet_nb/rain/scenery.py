"""What is behind the glass: sharp for the drops, blurred for wiped glass, and misted."""

from functools import lru_cache
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageOps

from ..core import colors
from ..core.checks import Array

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
