"""Hand a Structure to the classic solver's loops, and take the results back."""

import numpy as np

from ...core.checks import Array
from .. import applied, books, free_body
from ..frame import Frame
from ..pairs import near_pairs
from ..structure import Structure
from ..tracks import make_pieces
from . import relaxation
from .batches import Layout

NO_ROWS = np.zeros((0, 2))


class ClassicSolver:
    """Keeps the layout for as long as it fits. It takes added forces and drives once a frame."""

    layout: Layout | None = None
    obstacles: Array | None = None  # that `pieces` were made of

    def step(self, s: Structure, frame: Frame, time: float) -> None:
        """Move on by one frame, into new arrays."""
        layout, smooth = self.layout_for(s, frame.steps, frame.dt), True
        if self.obstacles is not s.obstacles:
            self.pieces, self.obstacles = make_pieces(s.obstacles), s.obstacles
        if s.driven:
            paths, smooth = applied.sample(s.active_drives(), time, frame.dt, 4, 4)
            s.set_anchor(s.driven, paths[-1].reshape(-1, 2))
        own = [applied.newtons(f, s.positions, s.velocities, time, s.pinned) for f in s.forces]
        order, numbers = layout.order, layout.numbers  # it numbers the points in its own way
        pushes = (sum(own) / s.points["mass"][:, None]).take(order, 0) if own else NO_ROWS
        positions, velocities = s.positions.take(order, 0), s.velocities.take(order, 0)
        pairs, anchors = near_pairs(s, layout.solid, frame), s.anchors.take(layout.pins, 0)
        if frame.held >= 0:
            frame = frame._replace(held=int(numbers[frame.held]))
        x, y = np.empty((2, len(positions)))
        work, heat = relaxation.advance(
            positions, velocities, anchors, x, y, layout.radii, layout.masses, layout.batches,
            layout.angles, numbers[layout.pins], self.pieces, layout.links, numbers[pairs], pushes,
            tuple(frame),
        )  # fmt: skip
        s.positions, s.velocities = positions.take(numbers, 0), velocities.take(numbers, 0)
        s.wound, s.substeps, s.compromise = layout.lengths, 1, 0.0 if smooth else 1.0
        for force, newtons in zip(s.forces, own):
            done = float((newtons * s.velocities)[~s.pinned].sum()) * frame.dt
            work, heat = (work, heat - done) if force.dissipative else (work + done, heat)
        books.enter_relaxed(s, work, heat)

    def reactions(self, s: Structure, frame: Frame, time: float, known: Array) -> free_body.Forces:
        """It has no forces. This is the one that would do what its nudges do in a trial frame."""
        trial = s.snapshot()
        self.step(trial, frame, time)
        rest = s.points["mass"][:, None] * (trial.velocities - s.velocities) / frame.dt - known
        rest[np.abs(rest) < 1e-9 * np.abs(known).max(initial=0)] = 0  # round-off
        linked = np.isin(np.arange(len(rest)), s.ends()[~s.cut])[:, None]
        return {"tension": rest * linked, "contact": rest * ~linked}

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
