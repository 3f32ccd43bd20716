"""Hand a Structure to the loop in frames.py, and take the results back."""

import time as clock
from typing import Any, NamedTuple

import numpy as np

from ...core import jit
from ...core.checks import Array
from ...core.language import mark, tr
from .. import reactions
from .. import tolerances as tol
from ..frame import Frame
from ..structure import Structure
from ..tables import table
from ..tracks import make_pieces
from . import frames, log, survey
from . import workspace as w
from .constraints.link import acting_links, wind_links
from .plan import make_plan
from .user_functions import MEDDLING, NO_FUNCTIONS, UserFunctions

NONE, NO_CACHE = np.zeros((0, 2)), np.zeros((0, 3))
IN_ONE_PLACE = mark(
    "many balls or boxes lie inside each other, and cannot be parted. Give each its own place."
)


Totals = tuple[int, int, int, float, float, float, float]  # as in workspace.py
# s in a call with the user's functions, so that an interrupt loses little; and in one that waits
# for the compiler, so that it changes over soon
PATIENCE = 0.05
TICK = 1e-6  # s: added to a time, in case the clock has not moved


class Motion(NamedTuple):
    """The arrays of a Structure that a frame changes."""

    positions: Array
    velocities: Array
    tensions: Array
    jerks: Array
    spins: Array
    turns: Array
    wraps: Array
    memories: Array

    def store(self, s: Structure) -> None:
        s.positions, s.velocities, s.tensions, s.jerks, s.spins, s.turns, s.wraps, s.memories = self


class Request(NamedTuple):
    """These arrays of a Workspace."""

    anchors: Array
    old_lengths: Array
    lengths: Array
    reactions: Array = NONE
    log: Array = NONE


class AccurateSolver:
    """Keeps its tables until the structure's parts, pins or cuts change."""

    shortcuts_off: tuple[str, ...] = ()  # names in `Shortcuts`, for tests

    def __init__(self) -> None:
        self.revision: object = None
        self.obstacles: Array | None = None  # that `pieces` were made of
        self.tables: tuple[Any, ...] = ()  # what `frames.run` takes, as far as `saved_cache`
        self.rows = self.entries = self.pairs = 0  # how many of each they hold
        self.listed = tol.SPARE_ROWS  # rows for reactions
        self.frame: Frame | None = None  # that `settings` were made of
        self.logged = 0  # frames, in the last call of the loop
        self.functions: UserFunctions | None = None
        self.is_running = False  # if so, it is one of those that calls
        self.at_once = 1  # frames that may be asked for in one call, if PATIENCE limits it

    def step(self, s: Structure, frame: Frame, time: float) -> None:
        """Move on by one frame, into new arrays."""
        self.prepare(s, frame)
        lengths, followed = self.wind(s, frame.dt)
        substeps, inaccurate, hits, before, after, work, heat = self.move(s, time, lengths, NONE)
        if s.forces:
            first, last, more_work, more_heat = self.added_joules()[0]
            before, after, work, heat = (
                before + first,
                after + last,
                work + more_work,
                heat + more_heat,
            )
        s.wound, s.substeps = lengths, max(1, substeps)
        s.compromise = inaccurate / s.substeps if followed else 1.0
        s.hits += hits
        s.count_frame(before, after, work, heat)

    def motion_of(self, s: Structure) -> Motion:
        x, v = s.positions, s.velocities
        return Motion(x, v, s.tensions, s.jerks, s.spins, s.turns, s.wraps, s.memories)

    def move(self, s: Structure, time: float, lengths: Array, rows: Array) -> Totals:
        """By a frame; or by several, with these `rows` as their log."""
        request = Request(s.anchors.copy() if s.driven else s.anchors, s.wound, lengths, log=rows)
        motion, totals = self.run(frames.MOVE, time, request, self.motion_of(s))
        motion.store(s)
        if s.has_bodies:
            s.note_motion()
        s.anchors = request.anchors
        return totals

    def added_joules(self) -> list[list[float]]:
        return self.functions.joules if self.functions else []

    def step_many(
        self, s: Structure, frame: Frame, time: float, wanted: Array
    ) -> tuple[Array, tuple[Array, ...], Array | float, Array]:
        """Move on by up to as many frames as `wanted` has, in which nothing but motion happens.

        Returns a column for each frame: its substeps, compromise, thermal, work, energy_removed and
        hits. Then for those that are wanted: the survey, the energy of the added potentials, and
        the motion: positions, velocities, and each point's turn and spin.
        """
        self.prepare(s, frame)
        n, count = len(s.points), frames.BUDGET // (frame.steps * (len(s.points) + 2)) + 1
        is_paced = self.functions or jit.compiling()
        count, began = min(count, self.at_once) if is_paced else count, clock.perf_counter()
        rows = np.zeros((min(len(wanted), count), log.MOTION + log.EACH_POINT * n + len(s.links)))
        rows[:, log.WANTED] = wanted[: len(rows)]
        self.move(s, time, s.wound, rows)
        self.at_once = 1 + int(self.logged * PATIENCE / (clock.perf_counter() - began + TICK))
        rows = rows[: self.logged]
        kept, added = rows[:, log.WANTED] > 0, np.array(self.added_joules())
        if s.forces:
            rows[:, log.SURVEY - 4 : log.SURVEY] += added
        substeps, inaccurate, hits, *joules = rows[:, log.TOTALS : log.SURVEY].T
        substeps, rows = np.maximum(substeps, 1), rows[kept]
        s.substeps, s.compromise = int(substeps[-1]), float(inaccurate[-1] / substeps[-1])
        motion = rows[:, log.MOTION : log.MOTION + log.EACH_POINT * n].reshape(len(rows), 3, n, 2)
        hits = s.hits + hits.cumsum()
        s.hits = int(hits[-1])
        sums = np.array([substeps, inaccurate / substeps, *s.count_frames(*joules), hits])
        stored = added[kept, 1] if s.forces else 0.0
        return sums, tuple(rows[:, log.SURVEY : log.MOTION].T), stored, motion.swapaxes(0, 1)

    def run(
        self, task: int, time: float, request: Request, motion: Motion
    ) -> tuple[Motion, Totals]:
        """Do a task on a copy of the motion."""
        (x, v, tensions, jerks, spins, turns, wraps, cache), least_speed = motion, 0.0
        while True:
            new: tuple[Array, ...] = x.copy(), v.copy(), tensions.copy(), jerks.copy()
            new += (spins.copy(), turns.copy(), wraps.copy()) if self.turns else motion[4:-1]
            outcome = self.call(task, time, least_speed, cache, new + request)
            stop_reason, needed_speed, saved, self.logged, totals = outcome
            if not stop_reason:
                cache = self.saved_cache[:saved].copy() if saved else NO_CACHE
                return Motion._make((*new, cache)), totals
            if stop_reason == w.MORE_REACH:  # of many frames, only that one must have it
                request = request._replace(log=request.log[: max(self.logged, 1)])
                least_speed = 0.0 if self.logged else needed_speed

    def call(
        self, task: int, time: float, least_speed: float, cache: Array, arrays: tuple[Array, ...]
    ) -> frames.Outcome:
        """If the loop stops because a table is too small, that is made larger."""
        while (saved := len(cache)) > self.rows:
            self.make_room(w.MORE_ROWS)
        if saved:
            self.saved_cache[:saved] = cache
        drives, handle, shared = 0, 0, NO_FUNCTIONS
        if own := self.functions:
            drives, handle, shared = len(own.drives), own.callback.handle, own.arrays()
        numbers = task, float(time), saved, least_speed, drives, handle, self.settings
        try:
            self.is_running = True
            outcome = frames.run(*numbers, *self.tables, *arrays, *shared)
        except BaseException:
            self.tables = ()  # an interrupt may have left sums in them, which must start at zero
            raise
        finally:
            self.is_running = False
        if outcome[0] in (w.MORE_ROWS, w.MORE_ENTRIES, w.MORE_PAIRS):
            self.make_room(outcome[0])
        elif outcome[0] == w.MORE_REACTIONS:
            self.listed *= 4
        elif outcome[0] == w.MORE_SAMPLES and own:
            own.samples = np.zeros((2 * len(own.samples), 2))
        elif outcome[0] == w.HEAPED and task != frames.FIND_FORCES:
            raise ValueError(tr(IN_ONE_PLACE))
        return outcome

    def make_room(self, needed: int) -> None:
        if needed == w.MORE_ROWS:  # many shapes get there at once, not by a dozen tries
            self.rows = max(2 * self.rows, self.pairs)
        self.entries *= 4 if needed == w.MORE_ENTRIES else 1
        self.pairs *= 2 if needed == w.MORE_PAIRS else 1
        self.make_tables()

    def wind(self, s: Structure, dt: float) -> tuple[Array, bool]:
        """The lengths after `dt`, and whether they are those wanted. The first are just taken."""
        if s.lengths.tobytes() == s.wound.tobytes():
            return s.wound, True
        if s.substeps == 0:
            s.wound = s.lengths.copy()
        return wind_links(self.plan.joints, self.plan.points["scale"], s.wound, s.lengths, dt)

    def solve_forces(
        self, s: Structure, frame: Frame, time: float, listed: bool = False
    ) -> tuple[Array, Array]:
        """The tensions now; and if they are wanted, the other forces, as in ../reactions.py."""
        # If an added force is asking, or an edit has left a NaN, the last frame's have to do.
        solvable, x = not self.is_running and s.is_sane(), s.positions
        self.replan(s)
        if solvable:
            self.prepare(s, frame)
        while True:
            tensions, lengths = s.tensions * self.acting, self.wind(s, 0)[0]
            named = np.zeros((self.listed, reactions.COLUMNS)) if listed else NONE
            v = s.velocities.copy() if s.driven else s.velocities
            arrays = x, v, tensions, s.jerks, s.spins, s.turns, s.wraps
            request = Request(x, lengths, lengths, named)
            stop_reason = (
                solvable
                and self.call(frames.FIND_FORCES, time, 0.0, s.memories, arrays + request)[0]
            )
            if stop_reason in (0, w.HEAPED):  # the next step says what is wrong
                return tensions, named[named.any(axis=1)] if listed else named

    def reactions(self, s: Structure, frame: Frame, time: float, known: Array) -> Array:
        """The forces of links, contacts and the hand."""
        tensions, listed = self.solve_forces(s, frame, time, True)
        return np.vstack([reactions.of_links(s, tensions), listed])

    def pose(self, s: Structure, frame: Frame) -> None:
        """Bring the held point or pin to the hand, with no time passing. What moves is at rest."""
        self.prepare(s, frame)
        self.functions = None  # they have no part in this
        lengths, stride = self.wind(s, 0)[0], frame.width / tol.STRIDES_A_WIDTH
        request, x = Request(s.anchors, lengths, lengths), s.positions
        posed = self.motion_of(s)._replace(positions=np.where(s.pinned[:, None], s.anchors, x))
        for _ in range(tol.POSE_STRIDES if frame.held >= 0 else 1):
            x = posed.positions
            way = np.subtract((frame.hand_x, frame.hand_y), x[frame.held]) * (frame.held >= 0)
            x[frame.held] += way * stride / max(np.hypot(*way), stride)
            new = self.run(frames.PROJECT, 0.0, request, posed)[0]
            posed = posed._replace(positions=new.positions, turns=new.turns, wraps=new.wraps)
        moved = np.hypot(*(posed.positions - s.positions).T) > tol.POSE_MOVE * stride
        s.velocities[moved], s.spins[moved] = 0, 0
        s.positions, s.turns, s.wraps = posed.positions, posed.turns, posed.wraps
        s.note_motion()

    def survey(self, s: Structure, tensions: Array, gravity: float) -> tuple[float, ...]:
        """What `survey.survey_of` gives. It serves for either solver."""
        self.replan(s)
        x, v, points, joints = s.positions, s.velocities, self.plan.points, self.plan.joints
        return survey.survey(points, joints, x, v, s.spins, s.lengths, tensions, gravity)

    def replan(self, s: Structure) -> None:
        if self.revision is not s.revision:
            self.plan, self.tables = make_plan(s), ()
            self.turns = bool(len(s.pulleys) or s.can_spin().any())
            self.acting = 1.0 * acting_links(s)
            self.revision = s.revision

    def prepare(self, s: Structure, frame: Frame) -> None:
        if self.is_running:
            raise RuntimeError(MEDDLING.format("move the world"))
        self.replan(s)
        if not (s.forces or s.driven):
            self.functions = None
        elif not (self.functions and self.functions.serves(s, frame)):
            self.functions = UserFunctions(s, frame)
        if self.obstacles is not s.obstacles:
            self.tables, self.pieces, self.obstacles = (), make_pieces(s.obstacles), s.obstacles
        if self.frame is not frame:
            self.frame, self.settings = frame, tuple(frame)
        if not self.tables:
            self.rows = max(self.rows, len(self.plan.joints) + tol.SPARE_ROWS)
            self.entries = max(self.entries, 2 * self.rows)
            self.pairs = max(self.pairs, len(self.plan.shapes))
            self.make_tables()

    def make_tables(self) -> None:
        plan, rows, nodes = self.plan, self.rows, len(self.plan.points) + 1
        state = table(w.State, 1)
        state["shortcuts"] = tuple(n not in self.shortcuts_off for n in w.Shortcuts.__annotations__)
        buckets = max(1 << (2 * len(plan.shapes)).bit_length(), tol.LEAST_BUCKETS)
        springs = int(np.count_nonzero(plan.joints["kind"] == w.SPRING))
        self.saved_cache = np.zeros((rows, 3))
        system, local_system = (
            (
                table(w.Constraint, rows), table(w.Block, 3 * rows + 2 * len(plan.waypoints)),
                table(w.Pivot, rows), np.zeros(rows, np.uint32), table(w.Entry, self.entries),
            )
            for _ in range(2)
        )  # fmt: skip
        self.tables = (
            state, system, local_system, *plan, self.pieces,
            table(w.CellEntry, len(plan.shapes)), np.zeros(buckets + 1, np.int32),
            table(w.Pair, self.pairs),
            table(w.Node, nodes), table(w.Pose, nodes), table(w.NodeGroup, nodes),
            table(w.Flight, nodes), np.zeros(2 * nodes, np.int32), table(w.Spring, springs),
            table(w.Contact, rows), table(w.CacheEntry, rows), self.saved_cache,
        )  # fmt: skip
