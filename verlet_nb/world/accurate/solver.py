"""Hand a Structure to the accurate solver's loops, and take the results back."""

import functools
import math

import numpy as np

from ...core.checks import Array
from ..frame import Frame
from ..pairs import near_pairs, solid_points
from ..structure import Structure
from ..tables import table
from . import energy, projection, substeps
from .plan import fastest_spring, make_plan
from .rows import Contact

MAX_SUBSTEPS = 1024  # in a frame, unless `steps` itself asks for more
MAX_WORK = 500_000  # points × substeps in a frame, likewise
SPRING_STEP = 0.25  # radians of the fastest spring's vibration in a substep


class AccurateSolver:
    """Keeps its tables until the structure's parts, pins or cuts change."""

    def __init__(self) -> None:
        self.revision: object = None
        self.frame: Frame | None = None  # that `prepare` was last called with
        self.contacts = table(Contact, 0)

    def step(self, s: Structure, frame: Frame) -> None:
        """Move on by one frame, into new arrays."""
        if frame is not self.frame or self.revision is not s.revision or len(self.solid) > 1:
            self.prepare(s, frame)
        positions, velocities, tensions = s.positions.copy(), s.velocities.copy(), s.tensions.copy()
        count, sloppy, removed = substeps.advance(
            positions, velocities, s.anchors, self.settings, *self.fields, s.lengths, tensions
        )
        s.positions, s.velocities, s.tensions = positions, velocities, tensions
        s.substeps, s.compromise = count, sloppy / count
        s.energy_removed += removed

    def pose(self, s: Structure, frame: Frame) -> None:
        """Bring the held point or pin to the hand, with no time passing. What moves is at rest."""
        self.prepare(s, frame)
        positions, tensions = s.positions.copy(), s.tensions.copy()
        projection.pose(positions, s.anchors, self.settings, *self.fields, s.lengths, tensions)
        s.velocities[np.hypot(*(positions - s.positions).T) > 1e-3] = 0
        s.positions = positions

    def survey(self, s: Structure, tensions: Array, gravity: float) -> tuple[float, ...]:
        """Kinetic and potential energy, stretch and tension. It serves for either solver."""
        if self.revision is not s.revision:
            self.replan(s)
        return energy.survey(s.positions, s.velocities, s.lengths, tensions, gravity, *self.plan)

    def replan(self, s: Structure) -> None:
        self.plan, self.solid = make_plan(s), solid_points(s)
        nodes, _, _, springs, _, islands = self.plan
        self.fastest, points = fastest_spring(nodes, springs), len(nodes)
        self.carried = islands["mass"][nodes["island"]]  # kg, by a hand that holds each point
        self.fixed_contacts = 3 * points + min(len(s.obstacles) * points, 16 * points + 4096)
        self.frame = None
        self.revision = s.revision

    def prepare(self, s: Structure, frame: Frame) -> None:
        """Make the `fields` of a Workspace, but for the last two."""
        if self.revision is not s.revision:
            self.replan(s)
        pairs = near_pairs(s, self.solid, frame)
        if len(self.contacts) < self.fixed_contacts + len(pairs):
            self.contacts = table(Contact, self.fixed_contacts + 2 * len(pairs))
        limits = _substep_limits(frame.dt, frame.steps, len(s.points), self.fastest)
        held_mass = float(self.carried[frame.held]) if frame.held >= 0 else 1.0
        self.fields = (*self.plan, s.obstacles, pairs, self.contacts, *limits, held_mass)
        self.settings, self.frame = tuple(frame), frame


@functools.lru_cache
def _substep_limits(dt: float, steps: int, points: int, fastest: float) -> tuple[float, ...]:
    """A Workspace's `longest`, `shortest` and `softening`."""
    most = max(steps, min(MAX_SUBSTEPS, MAX_WORK // (points or 1)))
    wanted = max(steps, math.ceil(dt * fastest / SPRING_STEP))
    return dt / min(wanted, most), dt / most, 1 / max(1.0, (dt / most * fastest) ** 2)
