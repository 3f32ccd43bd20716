"""Paint drops on the glass. Most lie still, so only the tiles that change are painted again."""

import numpy as np

from ..core.checks import Array
from .lenses import REACH, Lenses
from .scenery import TILE, Scenery, blocks, dimmed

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
