"""A neighbour grid: find the discs that touch without testing every pair."""

import itertools
from collections.abc import Iterator

import numpy as np

from .checks import Array

Pairs = tuple[Array, Array]
BATCH = 50_000  # pairs that are looked at together
FEW = 20_000  # pairs: up to this many, it is quicker to test them all


class Grid:
    """Discs sorted into square cells. Build it once, and ask it about any of the discs."""

    def __init__(self, centers: Array, radii: Array) -> None:
        self.centers, self.radii = centers, radii
        x, y = centers.T.copy()
        self.corner = np.array([x.min(), y.min()])
        width, height = x.max() - self.corner[0], y.max() - self.corner[1]
        # A cell fits an ordinary disc, and grows if need be to keep to a few cells for each disc.
        ordinary, most = min(radii.max(), 4 * radii.mean()), 16 * len(radii) + 1000
        self.cell = float(
            max(2 * ordinary, (width * height / most) ** 0.5, (width + height) / most)
        )
        self.cell = max(self.cell, 1e-9)
        self.columns = ((x - self.corner[0]) / self.cell).astype(np.int32)
        self.rows = ((y - self.corner[1]) / self.cell).astype(np.int32)
        self.width, self.height = int(self.columns.max()) + 1, int(self.rows.max()) + 1
        self.keys = (self.rows * self.width + self.columns).astype(np.intp)

    def move(self, discs: Array, centers: Array, radii: Array) -> None:
        """Give a few discs new centres and radii. The grid writes in the arrays it was given."""
        self.centers[discs], self.radii[discs] = centers, radii
        last = (self.width - 1, self.height - 1)
        columns, rows = ((centers - self.corner) / self.cell).clip(0, last).astype(np.int32).T
        self.columns[discs], self.rows[discs] = columns, rows
        self.keys[discs] = rows * self.width + columns

    def candidates(self) -> Pairs:
        """The pairs worth testing, each once."""
        return _joined(self._candidate_batches(self._seeking(None, None), None))

    def touching(self, active: Array | None = None, present: Array | None = None) -> Pairs:
        """The pairs whose centres are no farther apart than the sum of their radii.

        The masks narrow that to the pairs with an `active` disc, and of discs that are `present`.
        """
        return _joined(self.touching_batches(active, present))

    def touching_batches(self, active: Array | None, present: Array | None) -> Iterator[Pairs]:
        """`touching`, a part at a time: long paths make very many pairs."""
        active = self._seeking(active, present)
        few = np.count_nonzero(active) * len(active) <= FEW
        batches = [self._near(active, present)] if few else self._candidate_batches(active, present)
        for i, j in batches:
            dx, dy = (self.centers.take(i, 0) - self.centers.take(j, 0)).T
            touch = dx * dx + dy * dy <= (self.radii[i] + self.radii[j]) ** 2
            yield i[touch], j[touch]

    def _seeking(self, active: Array | None, present: Array | None) -> Array:
        """An outsize disc is always active, because its neighbours would not see it."""
        radii = self.radii
        active = np.ones(len(radii), bool) if active is None else active | (radii > self.cell / 2)
        return active if present is None else active & present

    def _near(self, active: Array, present: Array | None) -> Pairs:
        """Candidates for a few discs, in the order in which the cells would give them."""
        seekers, x = np.flatnonzero(active), self.centers[:, 0]
        near = np.abs(x[seekers, None] - x) <= self.radii[seekers, None] + self.radii
        i, j = np.divmod(np.flatnonzero(near if present is None else near & present), len(x))
        order = np.lexsort((self.keys[j], i))
        return self._once(seekers[i[order]], j[order], active)

    def _once(self, i: Array, j: Array, active: Array) -> Pairs:
        """Of two active discs, the larger reports the pair."""
        mine, other = self.radii[i], self.radii[j]
        once = (mine > other) | ((mine == other) & (i > j)) | ~active[j]
        return i[once], j[once]

    def _candidate_batches(self, active: Array, present: Array | None) -> Iterator[Pairs]:
        """An ordinary disc looks in its own cell and the eight round it. Others look farther."""
        seekers, first, stop = self._strips_round(np.flatnonzero(active))
        # Sorting is the slow part, so leave out the discs in cells where no one looks.
        searched = np.zeros(self.width * self.height, bool)
        if (stop - first).sum() < len(searched):
            searched[_ranges(first, stop)[1]] = True
        else:
            searched[:] = True
        inside = np.flatnonzero(searched.take(self.keys))
        inside = inside if present is None else inside[present[inside]]
        # By cell, then by index. That takes 64 bits, though an index has only 32 in a browser.
        ranked = np.sort(self.keys[inside].astype(np.int64) << 32 | inside)
        first, stop = np.searchsorted(ranked, np.array([first, stop], np.int64) << 32)
        for part in _batches(stop - first):
            visit, place = _ranges(first[part], stop[part])
            found = (ranked[place] & 0xFFFFFFFF).astype(np.intp, copy=False)
            yield self._once(seekers[part][visit], found, active)

    def _strips_round(self, discs: Array) -> tuple[Array, Array, Array]:
        """Every run of cells in a row that a disc must look in: (disc, first cell, last + 1)."""
        reach = np.clip(np.ceil(2 * self.radii[discs] / self.cell), 1, self.width + self.height)
        reach = reach.astype(np.intp)
        rows, columns = self.rows[discs], self.columns[discs]
        which, row = _ranges(np.maximum(rows - reach, 0), np.minimum(rows + reach + 1, self.height))
        left = np.maximum(columns - reach, 0)[which]
        right = np.minimum(columns + reach + 1, self.width)[which]
        return discs[which], row * self.width + left, row * self.width + right


def _batches(counts: Array) -> list[slice]:
    """Slices of `counts` that each add up to about BATCH."""
    if (total := counts.sum()) <= BATCH:
        return [slice(None)]
    cuts = np.searchsorted(counts.cumsum(), range(BATCH, total, BATCH)).tolist()
    return [slice(*ends) for ends in itertools.pairwise([0, *cuts, None])]


def _joined(batches: Iterator[Pairs]) -> Pairs:
    found = list(batches)
    return found[0] if len(found) == 1 else tuple(np.concatenate(found, axis=1))


def _ranges(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Every (k, value) with value in range(starts[k], stops[k])."""
    counts = stops - starts
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (stops - np.cumsum(counts))[which]
