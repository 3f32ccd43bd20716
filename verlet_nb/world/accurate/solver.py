"""Hand a Structure to the accurate solver's loop, and take the results back."""

import functools
from typing import Any

import numpy as np

from ...core.checks import Array
from .. import forces
from ..forces import Motion
from ..frame import Frame, near_pairs, solid_points
from ..obstacles import make_pieces
from ..parts import table
from ..structure import Structure
from . import books, frames, tables
from .forces import TALLIED
from .islands import most_substeps
from .plan import make_plan, wound_on

NO_ROWS = np.zeros((0, 2))
STRIDES = 18  # towards the hand, in one pose


class AccurateSolver:
    """Keeps its tables until the structure's parts, pins or cuts change."""

    def __init__(self) -> None:
        self.revision: object = None
        self.obstacles: Array | None = None  # that `pieces` were made of
        self.room: tuple[Array, ...] = ()  # a Workspace's tables, as far as `remembered`
        self.rows = self.entries = self.couples = 0  # how many of each they hold
        self.solved: tuple[object, Array, Array] = (None, NO_ROWS, NO_ROWS)  # see `solve_forces`
        self.caller = forces.Caller()

    def step(self, s: Structure, frame: Frame, time: float) -> None:
        """Move on by one frame, into new arrays."""
        self.prepare(s, frame)
        (wound, followed), paths = self.wind(s, frame.dt), NO_ROWS
        if s.driven:
            most = most_substeps(frame.steps, len(s.points))
            paths, smooth = forces.sample(s.active_drives(), time, frame.dt, frame.steps, most)
            s.set_anchor(s.driven, paths[-1].reshape(-1, 2))
            followed = followed and smooth
        move = functools.partial(self.run, frames.MOVE, (s.anchors, s.wound, wound, paths, NO_ROWS))
        was = Motion(s.positions, s.velocities, s.tensions, np.zeros(len(wound)), s.memories)
        if s.forces:
            moved, sums = self.caller.follow(s, frame, time, move, was)
        else:
            moved, sums = move(was, NO_ROWS, 0.0, frame.dt)
        s.positions, s.velocities, s.tensions, s.jerks, s.memories = moved
        s.wound, s.substeps = wound, max(1, sums[0])
        s.compromise = sums[1] / s.substeps if followed else 1.0
        s.book(*sums[2:])

    def run(
        self, task: int, given: tuple[Array, ...], was: Motion, pushes: Array,
        start: float = 0.0, stop: float = 0.0,
    ) -> tuple[Motion, Any]:  # fmt: skip
        """Returns new arrays, and the Outcome's sums. `given` is a Workspace's from `anchors`."""
        while len(was.memories) > self.rows:
            self.make_room(2 * self.rows, self.entries)
        while True:
            if count := len(was.memories):
                self.room[-1][:count] = was.memories
            arrays = was[0].copy(), was[1].copy(), was[2].copy(), was[3].copy()
            fields = *self.room, self.pairs, *arrays, *given, pushes
            full, count, *sums = frames.run(task, start, stop, count, self.settings, *fields)
            if not full:
                return Motion(*arrays, self.room[-1][:count].copy()), sums
            more_rows, given[-1][:] = full == tables.NO_ROWS, 0  # the tally must begin again
            self.make_room(self.rows * (1 + more_rows), self.entries * (1 if more_rows else 4))

    def wind(self, s: Structure, dt: float) -> tuple[Array, bool]:
        """The lengths after `dt`, and whether they are those wanted. The first are just taken."""
        if s.lengths.tobytes() == s.wound.tobytes():
            return s.wound, True
        if s.substeps == 0:
            s.wound = s.lengths.copy()
        return wound_on(self.plan[1], s.wound, s.lengths, dt)

    def solve_forces(self, s: Structure, frame: Frame, time: float) -> tuple[Array, Array]:
        """The tensions now, and the tally of other forces. They are kept until anything changes."""
        if self.caller.is_calling:  # an added force asks for what depends on itself
            return s.tensions, np.zeros((len(s.points), 2 * len(TALLIED)))
        v, pushes = self.caller.now(s, time) if s.forces or s.driven else (s.velocities, NO_ROWS)
        state = s.positions, v, s.lengths, s.tensions, s.jerks, pushes
        key = frame, s.revision, [array.tobytes() for array in state]
        if key != self.solved[0]:
            self.prepare(s, frame)
            lengths, tally = self.wind(s, 0)[0], np.zeros((len(v), 2 * len(TALLIED)))
            now = Motion(s.positions, v, s.tensions * self.acts, s.jerks, s.memories)
            given = s.positions, lengths, lengths, NO_ROWS, tally
            self.solved = key, self.run(frames.FORCES, given, now, pushes)[0].tensions, tally
        return self.solved[1:]

    def reactions(self, s: Structure, frame: Frame, time: float, known: Array) -> forces.Forces:
        """The forces of links, contacts and the hand."""
        tensions, tally = self.solve_forces(s, frame, time)
        tallied = {name: tally[:, 2 * k : 2 * k + 2] for k, name in enumerate(TALLIED)}
        pulls = forces.of_links(s, tensions)
        return pulls | tallied | {"tension": pulls["tension"] + tallied["tension"]}

    def pose(self, s: Structure, frame: Frame) -> None:
        """Bring the held point or pin to the hand, with no time passing. What moves is at rest."""
        self.prepare(s, frame)
        x, stride = np.where(s.pinned[:, None], s.anchors, s.positions), frame.width / 40  # m
        given = s.anchors, *[self.wind(s, 0)[0]] * 2, NO_ROWS, NO_ROWS
        for _ in range(STRIDES if frame.held >= 0 else 1):
            way = np.subtract((frame.hand_x, frame.hand_y), x[frame.held]) * (frame.held >= 0)
            x[frame.held] += way * stride / max(np.hypot(*way), stride)
            now = Motion(x, s.velocities, s.tensions, s.jerks, s.memories)
            x = self.run(frames.EASE, given, now, NO_ROWS)[0].positions
        s.velocities[np.hypot(*(x - s.positions).T) > 1e-3] = 0
        s.positions = x

    def survey(self, s: Structure, tensions: Array, gravity: float) -> tuple[float, ...]:
        """The three energies, stretch and tension. It serves for either solver."""
        self.replan(s)
        return books.survey(*self.plan[:2], s.positions, s.velocities, s.lengths, tensions, gravity)

    def replan(self, s: Structure) -> None:
        if self.revision is not s.revision:
            self.plan, self.solid, self.room = make_plan(s), solid_points(s), ()
            self.acts = ~s.cut & ~s.pinned[s.ends()].all(axis=1)  # of each link
            self.revision = s.revision

    def prepare(self, s: Structure, frame: Frame) -> None:
        self.replan(s)
        if self.obstacles is not s.obstacles:
            self.room, self.pieces, self.obstacles = (), make_pieces(s.obstacles), s.obstacles
        self.pairs, self.settings = near_pairs(s, self.solid, frame), tuple(frame)
        if len(self.pairs) > self.couples:
            self.room, self.couples = (), 2 * len(self.pairs)
        if not self.room:
            rows = max(self.rows, len(self.plan[1]) + 16)
            self.make_room(rows, max(self.entries, 2 * rows))

    def make_room(self, rows: int, entries: int) -> None:
        springs = int(np.count_nonzero(self.plan[1]["kind"] == tables.SPRING))
        sizes = [
            (tables.Island, 1), (tables.Node, len(self.plan[0]) + 1), (tables.Constraint, springs),
            (tables.Constraint, rows), (tables.Term, 3 * rows), (tables.Pivot, rows),
            (tables.Entry, entries), (tables.Memory, rows), (tables.Couple, self.couples),
        ]  # fmt: skip
        scratch = (table(row, count) for row, count in sizes)
        self.room = *self.plan, self.pieces, *scratch, np.zeros((rows, 3))
        self.rows, self.entries = rows, entries
