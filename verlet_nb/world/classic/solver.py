"""Hand a Structure to the classic solver's loops, and take the results back."""

import numpy as np

from ...core.checks import Array
from ..frame import Frame
from ..pairs import near_pairs
from ..structure import Structure
from . import relaxation
from .batches import Layout


class ClassicSolver:
    """Keeps the layout for as long as it fits."""

    layout: Layout | None = None

    def step(self, s: Structure, frame: Frame) -> None:
        """Move on by one frame, into new arrays."""
        layout = self.layout_for(s, frame.steps, frame.dt)
        order, numbers = layout.order, layout.numbers  # it numbers the points in its own way
        positions, velocities = s.positions.take(order, 0), s.velocities.take(order, 0)
        pairs, anchors = near_pairs(s, layout.solid, frame), s.anchors.take(layout.pins, 0)
        if frame.held >= 0:
            frame = frame._replace(held=int(numbers[frame.held]))
        x, y = np.empty((2, len(positions)))
        relaxation.advance(
            positions, velocities, anchors, x, y, layout.radii, layout.batches, layout.angles,
            numbers[layout.pins], s.obstacles, numbers[pairs], tuple(frame),
        )  # fmt: skip
        s.positions, s.velocities = positions.take(numbers, 0), velocities.take(numbers, 0)
        s.substeps, s.compromise = 1, 0.0

    def tensions(self, s: Structure, steps: int, dt: float) -> Array:
        """The forces (N) that would move the ends of each link as far as a frame's nudges do."""
        layout = self.layout_for(s, steps, dt)
        ratio = np.maximum(1 + s.strains(), layout.closest)
        return layout.newtons * (ratio - 1 / ratio)

    def layout_for(self, s: Structure, steps: int, dt: float) -> Layout:
        old = self.layout
        if old and old.made_for == (s.revision, steps, dt) and (old.lengths == s.lengths).all():
            return old
        self.layout = Layout(s, steps, dt)
        return self.layout
