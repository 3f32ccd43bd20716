"""Drops as little lenses. Each size and shape is worked out once, to be stamped many times."""

import cmath
import math
from functools import lru_cache

import numpy as np
from PIL import Image

from ..core.checks import Array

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
