"""Paint drops as little lenses. Each size and shape is worked out once, and then stamped."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from ..core.checks import Array
from .scenery import Scenery, dimmed

SIZE_STEP = 1.1  # radii are rounded to powers of this
TURNS, ZONES = 16, 3  # directions for a tear's tail, and places across the pane to look from
LARGEST = 300  # pixels of radius


class Stamp(NamedTuple):
    """The pixels of one drop."""

    reach: int  # no offset is larger
    dx: Array
    dy: Array
    color: Array  # packed, and already dimmed by how much of the pixel the drop covers
    clear: Array  # how much of what is behind shows through, of 256


class Lenses:
    """Paints frames over one Scenery."""

    def __init__(self, scenery: Scenery) -> None:
        self.scenery = scenery
        self.stamp = lru_cache(maxsize=400)(self._stamp)

    def paint(self, mist: Array, places: Array, velocities: Array, radii: Array) -> Array:
        """RGBX bytes. Places (x + iy, y down) and radii are in pixels, velocities in radii/s."""
        glass, stamps = self.scenery.through(mist), self._sorted(places, velocities, radii)
        # A margin saves clipping each drop at the edges.
        (height, width), reach = glass.shape, max((stamp.reach for stamp, _ in stamps), default=0)
        padded = np.empty((height + 4 * reach, width + 4 * reach), "<u4")
        pane = padded[2 * reach :, 2 * reach :][:height, :width]
        pane[:], pixels, stride = glass, padded.ravel(), padded.shape[1]
        xs = np.clip(places.real, -reach, width + reach - 1).astype(int) + 2 * reach
        ys = np.clip(places.imag, -reach, height + reach - 1).astype(int) + 2 * reach
        centers = ys * stride + xs
        for stamp, drops in stamps:
            where = centers[drops, None] + (stamp.dy * stride + stamp.dx)
            pixels[where] = dimmed(pixels.take(where), stamp.clear) + stamp.color
        return pane.copy().view(np.uint8).reshape(height, width, 4)

    def _sorted(self, places: Array, velocities: Array, radii: Array) -> list[tuple[Stamp, Array]]:
        """The drops in groups that look alike, smallest first."""
        sizes = np.round(np.log(np.clip(radii, 1, LARGEST)) / np.log(SIZE_STEP)).astype(int)
        tails = np.searchsorted([1, 12, 40], np.abs(velocities)) * (radii > 3)
        turns = (
            np.round(np.angle(-velocities) / (2 * np.pi) * TURNS).astype(int) % TURNS * (tails > 0)
        )
        across = places.real / self.scenery.sharp.width
        zones = np.where(radii > 8, np.clip(across * ZONES, 0, ZONES - 1), 1).astype(int)
        kinds = ((sizes * 4 + tails) * TURNS + turns) * ZONES + zones
        order = np.argsort(kinds, kind="stable")
        starts = np.flatnonzero(np.diff(kinds[order], prepend=-1))
        looks = zip(*(column[order[starts]].tolist() for column in (sizes, tails, turns, zones)))
        return [
            (self.stamp(*look), drops) for look, drops in zip(looks, np.split(order, starts[1:]))
        ]

    def _stamp(self, size: int, tail: int, turn: int, zone: int) -> Stamp:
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
        return Stamp(reach, columns - reach, rows - reach, color, clear)

    def _shade(self, lens: Array, radius: float, zone: int) -> Array:
        """The whole scene upside down, darkening to the rim, with a glint at the top left."""
        span = int(min(4 * radius + 8, 600))
        scene = np.asarray(self.scenery.sharp.resize((span, span), Image.Resampling.BOX))
        out = np.minimum(np.abs(lens), 1)
        look = 0.5 + 0.55j + 0.12 * (zone - 1) - lens * (0.42 + 0.16 * out**2)
        rows, columns = (np.clip(t * span, 0, span - 1).astype(int) for t in (look.imag, look.real))
        rim = np.clip((out - 0.68) / 0.32, 0, 1) ** 1.5 * (0.72 - 0.2 * np.clip(lens.imag, -1, 1))
        glint = np.exp(-((np.abs(lens + 0.36 + 0.46j) / 0.15) ** 2))
        light = (scene[rows, columns] * 1.12 + 12) * (1 - rim[..., None]) + 300 * glint[..., None]
        return np.clip(light, 0, 254)
