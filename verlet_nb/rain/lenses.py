"""Paint drops as little lenses. Each size and shape is worked out once, and then stamped.

A pixel is one 32-bit number here, so that a frame's drops blend in a few array operations.
"""

from functools import lru_cache

import numpy as np
from PIL import Image

from ..checks import Array
from .scenery import Scenery

SIZE_STEP = 1.1  # radii are rounded to powers of this
TURNS, ZONES = 16, 3  # directions for a tear's tail, and places across the pane to look from
LARGEST = 300  # pixels of radius


class Lenses:
    """Paints frames over one Scenery."""

    def __init__(self, scenery: Scenery) -> None:
        self.scenery = scenery
        self.stamp = lru_cache(maxsize=400)(self._stamp)

    def paint(self, mist: Array, places: Array, velocities: Array, radii: Array) -> Array:
        """RGB bytes. Places (x + iy, y down) and radii are in pixels, velocities in radii/s."""
        width, height = size = self.scenery.sharp.size
        wiped = Image.fromarray(mist).resize(size, Image.Resampling.BILINEAR)
        glass = Image.composite(self.scenery.clear, self.scenery.misted, wiped)
        pixels = np.frombuffer(bytearray(glass.tobytes()), "<u4")
        sizes = np.round(np.log(np.clip(radii, 1, LARGEST)) / np.log(SIZE_STEP)).astype(int)
        tails = np.searchsorted([1, 12, 40], np.abs(velocities)) * (radii > 3)
        turns = np.round(np.angle(-velocities) / (2 * np.pi) * TURNS).astype(int) % TURNS * (tails > 0)
        zones = np.where(radii > 6, np.clip(places.real / width * ZONES, 0, ZONES - 1), 1).astype(int)
        kinds = ((sizes * 4 + tails) * TURNS + turns) * ZONES + zones
        order = np.argsort(kinds, kind="stable")
        xs, ys = places.real.astype(np.int32), places.imag.astype(np.int32)
        for same in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1) if len(order) else ():
            dx, dy, color, clear = self.stamp(*(int(a[same[0]]) for a in (sizes, tails, turns, zones)))
            x, y = xs[same, None] + dx, ys[same, None] + dy
            on = (x.view(np.uint32) < width) & (y.view(np.uint32) < height)
            where = (y * width + x) * on
            under = pixels.take(where)
            red_blue = ((under & 0xFF00FF) * clear >> 8) & 0xFF00FF
            green = ((under & 0x00FF00) * clear >> 8) & 0x00FF00
            pixels[where[on]] = (red_blue + green + color)[on]
        return np.asarray(Image.frombytes("RGB", size, pixels.data, "raw", "RGBX"))

    def _stamp(self, size: int, tail: int, turn: int, zone: int) -> tuple[Array, ...]:
        """A drop's pixels: their offsets, their colour, and how much shows through (of 256)."""
        radius, stretch = SIZE_STEP**size, 1 + 0.4 * tail
        reach, fine = int(radius * stretch + 2), 3 if radius < 30 else 1
        side = (np.arange((2 * reach + 1) * fine) + 0.5) / fine - reach - 0.5
        back = np.exp(2j * np.pi * turn / TURNS)
        z = (side + 1j * side[:, None]) / radius / back
        along = np.where(z.real > 0, z.real / stretch, z.real)  # the tail is longer, and tapers
        taper = 1 - 0.06 * tail - 0.2 * tail * np.clip(along, 0, 1)
        lens = (along + 1j * z.imag / taper) * back  # the unit disc, y down
        cover = (np.abs(lens) < 1)[..., None]
        rgba = np.concatenate([self._shade(lens, radius, zone) * cover, 256.0 * cover], axis=-1)
        rgba = rgba.reshape(2 * reach + 1, fine, 2 * reach + 1, fine, 4).mean(axis=(1, 3))
        rgba *= min(0.97, 0.55 + 0.12 * radius)  # specks are faint
        rows, columns = np.nonzero(rgba[..., 3] > 4)
        r, g, b, alpha = rgba[rows, columns].T
        color = r.astype("<u4") | g.astype("<u4") << 8 | b.astype("<u4") << 16
        clear = (256 - np.ceil(alpha)).astype("<u4")
        return (columns - reach).astype(np.int32), (rows - reach).astype(np.int32), color, clear

    def _shade(self, lens: Array, radius: float, zone: int) -> Array:
        """The whole scene upside down, darkening to the rim, with a glint at the top left."""
        span = int(min(4 * radius + 8, 600))
        scene = np.asarray(self.scenery.sharp.resize((span, span), Image.Resampling.BOX))
        out = np.minimum(np.abs(lens), 1)
        look = 0.5 + 0.55j + 0.12 * (zone - 1) - lens * (0.42 + 0.16 * out**2)
        rows, columns = (np.clip(t * span, 0, span - 1).astype(int) for t in (look.imag, look.real))
        rim = np.clip((out - 0.68) / 0.32, 0, 1) ** 1.5 * (0.72 - 0.2 * np.clip(lens.imag, -1, 1))
        glint = np.exp(-(np.abs(lens + 0.36 + 0.46j) / 0.15) ** 2)
        light = (scene[rows, columns] * 1.12 + 12) * (1 - rim[..., None]) + 300 * glint[..., None]
        return np.clip(light, 0, 254)
