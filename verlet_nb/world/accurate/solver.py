"""Hand a Structure to the accurate solver's loops, and take the results back."""

import functools
import math

import numpy as np

from ...core import jit
from ...core.checks import Array
from .. import forces
from ..frame import Fields, Frame, near_pairs, solid_points
from ..obstacles import make_pieces
from ..parts import table
from ..structure import Structure
from . import energy, frames, projection
from .plan import fastest_spring, make_bars, make_plan, wound_on
from .rows import BENDING, DRAG, FRICTION, HAND, NORMAL, PLACE, PUSH, VELOCITY, Contact, Progress

MAX_SUBSTEPS = 1024  # in a frame, unless `steps` itself asks for more
MAX_WORK = 500_000  # points × substeps in a frame, likewise
SPRING_STEP = 0.25  # radians of the fastest spring's vibration in a substep
NO_ROWS = np.zeros((0, 2))
TALLIED = {"normal": NORMAL, "friction": FRICTION, "bending": BENDING, "hand": HAND}


class AccurateSolver:
    """Keeps its tables until the structure's parts, pins or cuts change."""

    def __init__(self) -> None:
        self.revision: object = None
        self.frame: Frame | None = None  # that `prepare` was last called with
        self.obstacles: Array | None = None  # that `pieces` were made of
        self.contacts, self.progress = table(Contact, 0), table(Progress, 1)
        self.waiting = False  # for an added force, in the middle of a frame

    def step(self, s: Structure, frame: Frame, time: float) -> None:
        """Move on by one frame, into new arrays."""
        if frame is not self.frame or self.revision is not s.revision or len(self.solid) > 1:
            self.prepare(s, frame)
        wound, paths, followed = s.wound, NO_ROWS, True
        if s.lengths.tobytes() != wound.tobytes():
            wound, followed = self.wind(s, frame.dt)
        if s.driven:
            paths, smooth = self.sample(s, frame, time)
            s.set_anchor(s.driven, paths[-1].reshape(-1, 2))
            followed = followed and smooth
        positions, velocities, tensions = s.positions.copy(), s.velocities.copy(), s.tensions.copy()
        arrays = s.wound, wound, tensions, velocities, paths, NO_ROWS
        outcome = self.run(s, time, positions, s.anchors, self.settings, arrays)
        _, s.substeps, _, compromise, before, after, work, heat, removed, s.averaged = outcome
        s.positions, s.velocities, s.tensions = positions, velocities, tensions
        s.wound, s.compromise = wound, compromise if followed else 1.0
        s.book(before, after, work, heat, removed)

    def run(
        self, s: Structure, time: float, positions: Array, anchors: Array,
        settings: tuple[float, ...], arrays: tuple[Array, ...],
    ) -> frames.Outcome:  # fmt: skip
        """Run a frame's loop. `arrays` are those of a Workspace from `wound` to `tally`."""
        fields = self.fields + arrays
        if not s.forces:
            return frames.advance(positions, anchors, False, settings, *fields, NO_ROWS)
        return self.run_with_forces(s, time, positions, anchors, settings, fields)

    def run_with_forces(
        self, s: Structure, time: float, positions: Array, anchors: Array,
        settings: tuple[float, ...], fields: Fields,
    ) -> frames.Outcome:  # fmt: skip
        """The loop stops in each substep, for the added forces to be filled in."""
        exchange, left, seen = np.zeros((len(positions), DRAG + 2)), settings[0], []
        x, v, push, drag = (exchange[:, k : k + 2] for k in (PLACE, VELOCITY, PUSH, DRAG))
        x[:], v[:], given, revision = s.positions, s.velocities, exchange[:, PUSH:], s.revision
        try:
            self.waiting = True
            with jit.unchanging():
                while left >= 0:
                    given.fill(0)
                    for force in s.forces:
                        total = drag if force.dissipative else push
                        total += forces.newtons(force, x, v, time + settings[0] - left, s.pinned)
                    if s.revision is not revision:
                        raise RuntimeError(forces.MEDDLING)
                    seen.append(given.copy())
                    resume = len(seen) > 1
                    outcome = frames.advance(
                        positions, anchors, resume, settings, *fields, exchange
                    )
                    left = outcome[0]
        finally:
            self.waiting = False
        masses = np.where(s.pinned, np.inf, s.points["mass"])
        if forces.too_quick(seen, masses, s.velocities, settings[0]):
            return (*outcome[:3], 1.0, *outcome[4:])
        return outcome

    def wind(self, s: Structure, dt: float) -> tuple[Array, bool]:
        """The lengths after `dt`, and whether they are those wanted. The first are just taken."""
        if s.substeps == 0:
            s.wound = s.lengths.copy()
        return wound_on(self.plan, s.wound, s.lengths, dt)

    def sample(self, s: Structure, frame: Frame, time: float) -> tuple[Array, bool]:
        least, most = (round(frame.dt / h) for h in self.limits[:2])
        return forces.sample(s.active_drives(), time, frame.dt, least, most)

    def reactions(self, s: Structure, frame: Frame, time: float, known: Array) -> forces.Forces:
        """The forces of links, contacts and the hand, from trial substeps that change nothing.

        The first substep only finishes a kick. So go back to now from two later ones.
        """
        self.prepare(s, frame)
        (early, first), (late, second) = (self.trial(s, frame, time, count) for count in (2, 4))
        tensions, *tallied = (_back(*two, early / (late - early)) for two in zip(first, second))
        return forces.of_links(s, tensions[:, 0]) | dict(zip(TALLIED, tallied))

    def trial(
        self, s: Structure, frame: Frame, time: float, count: int
    ) -> tuple[float, list[Array]]:
        """When (s from now) the last of `count` substeps begins; its tensions and tally."""
        frame = frame._replace(dt=count * self.limits[0])
        paths = self.sample(s, frame, time)[0] if s.driven else NO_ROWS
        anchors, tally = s.positions + s.velocities * frame.dt, np.zeros((len(s.points), HAND + 2))
        lengths, tensions = self.wind(s, 0)[0], s.tensions.copy()
        arrays = s.wound, lengths, tensions, s.velocities.copy(), paths, tally
        h = self.run(s, time, s.positions.copy(), anchors, tuple(frame), arrays)[2]
        tallied = [tally[:, column : column + 2] / h for column in TALLIED.values()]
        return frame.dt - h, [tensions[:, None], *tallied]

    def pose(self, s: Structure, frame: Frame) -> None:
        """Bring the held point or pin to the hand, with no time passing. What moves is at rest."""
        self.prepare(s, frame)
        positions, lengths = s.positions.copy(), self.wind(s, 0)[0]
        arrays = s.wound, lengths, s.tensions, s.velocities, NO_ROWS, NO_ROWS, NO_ROWS
        projection.pose(positions, s.anchors, self.settings, *self.fields, *arrays)
        s.velocities[np.hypot(*(positions - s.positions).T) > 1e-3] = 0
        s.positions = positions

    def survey(self, s: Structure, tensions: Array, gravity: float) -> tuple[float, ...]:
        """The three energies, stretch and tension. It serves for either solver."""
        if self.waiting:  # an added force is asking, and these tables are in use
            return AccurateSolver().survey(s, tensions, gravity)
        if self.revision is not s.revision:
            self.replan(s)
        return energy.survey(s.positions, s.velocities, s.lengths, tensions, gravity, *self.plan)

    def replan(self, s: Structure) -> None:
        self.plan, self.solid = make_plan(s), solid_points(s)
        self.bars = make_bars(s, self.plan)
        nodes, _, _, springs, _, islands = self.plan
        self.fastest, points = fastest_spring(nodes, springs), len(nodes)
        self.carried = islands["mass"][nodes["island"]]  # kg, by a hand that holds each point
        self.fixed_contacts = 3 * points + 4 * (points + len(self.bars)) * (len(s.obstacles) > 0)
        self.frame = None
        self.revision = s.revision

    def prepare(self, s: Structure, frame: Frame) -> None:
        """Make the `fields` of a Workspace, as far as `held_mass`."""
        if self.revision is not s.revision:
            self.replan(s)
        if self.obstacles is not s.obstacles:
            self.pieces, self.obstacles = make_pieces(s.obstacles), s.obstacles
        pairs = near_pairs(s, self.solid, frame)
        if len(self.contacts) < self.fixed_contacts + len(pairs):
            self.contacts = table(Contact, self.fixed_contacts + 2 * len(pairs))
        held_mass = float(self.carried[frame.held]) if frame.held >= 0 else 1.0
        self.limits = _substep_limits(frame.dt, frame.steps, len(s.points), self.fastest)
        tables = self.pieces, self.bars, self.progress, pairs, self.contacts
        self.fields = *self.plan, *tables, *self.limits, held_mass
        self.settings, self.frame = tuple(frame), frame


def _back(first: Array, second: Array, steps: float) -> Array:
    """The rows as they were some `steps` before `first`, wherever they are changing smoothly."""
    change = (second - first) * steps
    smooth = np.linalg.norm(change, axis=1) < 0.05 * np.linalg.norm(first, axis=1)
    return first - change * smooth[:, None]


@functools.lru_cache
def _substep_limits(dt: float, steps: int, points: int, fastest: float) -> tuple[float, ...]:
    """A Workspace's `longest`, `shortest` and `softening`."""
    most = max(steps, min(MAX_SUBSTEPS, MAX_WORK // (points or 1)))
    wanted = max(steps, math.ceil(dt * fastest / SPRING_STEP))
    return dt / min(wanted, most), dt / most, 1 / max(1.0, (dt / most * fastest) ** 2)
