"""Structure: all the data of a World. Solvers move it on, and `drawing` makes its picture."""

import copy
import functools
import math
from typing import Any

import numpy as np

from ..core import checks
from ..core.changes import ThreeWayMerge
from ..core.checks import Array, brief, require_within
from ..core.jit import Column, Pairs, kernel
from ..core.state import IndexedParts
from .kinds import KINDS, attachments, points, rigids, strings
from .parts import HUGE, MAX_SPEED, Body, Parts
from .rebuild import Rebuild

TABLES = [kind.name for kind in KINDS]
ARRAYS = [name for kind in KINDS for name in (kind.name, *kind.state)]
SAVED = [*ARRAYS, "bodies", "traced", "driven", "memories", "substeps", "compromise"]
SAVED += ["energy_removed", "thermal", "work", "booked", "relaxed", "hits", "load_names"]


class Structure(Parts, IndexedParts):
    """The parts of all kinds, with their undo, their checks and their energy balance."""

    def __init__(self) -> None:
        super().__init__(KINDS)
        self.memories = np.zeros((0, 3))  # the accurate solver's warm-start cache; never edited
        self.substeps, self.compromise = 0, 0.0  # of the last frame
        self.looked_at = 0  # so many points are known to be within the walls
        self.hits = 0  # since the start
        self.fastest = 0.0  # m/s along an axis: motion may pass the limit that holds for an edit

        # The energy balance; see `balance`.
        self.thermal = self.work = self.energy_removed = 0.0
        self.booked: float | None = None
        self.relaxed = False

    def snapshot(self, *motion: Array) -> "Structure":
        """One is taken in every frame, so it borrows what seldom changes."""
        self.lent = True
        twin = object.__new__(Structure)
        twin.__dict__ = self.__dict__.copy()
        twin.traced, twin.bodies, twin.rooms = [*self.traced], [*self.bodies], {}
        vars(twin).update(zip(self.motion, motion))
        return twin

    def checkpoint(self) -> "Structure":
        """A quick copy, good for taking back new parts, pins and cuts, but not motion."""
        was_lent, twin = self.lent, self.snapshot()
        self.lent, twin.pinned, twin.cut = was_lent, self.pinned.copy(), self.cut.copy()
        return twin

    def contents(self) -> dict[str, Any]:
        names = *ARRAYS, "bodies", "traced", "forces", "drives", "driven", "load_names"
        return {name: getattr(self, name) for name in names}

    def count(self) -> int:
        return sum(len(getattr(self, name)) for name in (*TABLES, "bodies", "forces", "drives"))

    def freeze(self, built: "Structure") -> None:
        """The bodies that the user added stay the user's own objects."""
        self.follow_edits()
        self.bodies[: len(built.bodies)] = map(copy.copy, self.bodies[: len(built.bodies)])

    def extended(self, later: "Structure") -> "Structure":
        """The parts that `advance` added come too, so that every part keeps its index."""
        twin = self.snapshot()
        for name in ARRAYS:
            rows = getattr(self, name)
            more = getattr(later, name)[len(rows) :]
            setattr(twin, name, np.concatenate([rows, more], dtype=rows.dtype))
        vars(twin).pop("motion", None)
        twin.bodies += later.bodies[len(self.bodies) :]
        twin.forces, twin.load_names, twin.maker = later.forces, later.load_names, ""
        twin.note_motion()
        strings.lay_again(twin, len(self.pulleys))
        for drive in later.active_drives():
            if not drive.maker and drive not in self.active_drives():
                twin.add_drive(drive, twin.positions[drive.point])
        return twin

    def take_changes(self, was: "Structure", now: "Structure", merge: ThreeWayMerge) -> bool:
        self.stop_sharing()
        self.maker, self.revision = "", object()
        self.turns = self.turns.copy()  # what `build` made shares it
        renumbered = Rebuild(was, now, self, merge).put_back(KINDS)
        self.note_motion()
        return renumbered

    def follow_edits(self) -> None:
        if self.has_bodies:
            rigids.follow_edits(self)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"rooms": {}}

    # The energy balance: energy + thermal + energy_removed - work stays as it was at the start.
    # The solvers add to `thermal` and `work` in each frame, and say what energy they leave:
    # `booked`. Any difference from that came from an edit between two frames, which is work.
    # After a classic frame it came from the relaxation, which has no forces to account with.

    def balance(self, energy: float) -> tuple[float, float]:
        """`work` and `energy_removed` (J), now that it has this much energy."""
        gained = 0.0 if self.booked is None else energy - self.booked
        return (
            (self.work, self.energy_removed - gained)
            if self.relaxed
            else (self.work + gained, self.energy_removed)
        )

    def count_frame(self, before: float, after: float, work: float, heat: float) -> None:
        """Count a frame of the accurate solver. All are in joules."""
        if before != self.booked:
            self.work, self.energy_removed = self.balance(before)
        self.booked, self.relaxed = after, False
        self.work, self.thermal = self.work + work, self.thermal + heat
        self.energy_removed += before + work - heat - after

    def count_frames(self, before: Array, after: Array, work: Array, heat: Array) -> Array:
        """For frames with no edit between. Returns their thermal, work and energy_removed."""
        self.count_frame(float(before[0]), float(before[0]), 0.0, 0.0)
        first = [[self.thermal], [self.work], [self.energy_removed]]
        sums = np.hstack([first, [heat, work, before + work - heat - after]]).cumsum(axis=1)[:, 1:]
        self.thermal, self.work, self.energy_removed = sums[:, -1].tolist()
        self.booked = float(after[-1])
        return sums

    def count_classic_frame(self, work: float, heat: float) -> None:
        self.booked, self.relaxed = (self.booked or 0.0) + work - heat, True
        self.work, self.thermal = self.work + work, self.thermal + heat

    @functools.cached_property
    def motion(self) -> tuple[str, ...]:  # type: ignore[override]
        spins = ("spins",) if len(self.rigids) or self.points["inertia"].any() else ()
        return "positions", "velocities", "lengths", *spins

    @functools.cached_property
    def can_tear(self) -> bool:
        """Kept, since looking would cost as much as a small world's step."""
        return bool(self.links["tear"].any())

    def is_sane(self) -> bool:
        return _fastest(self.positions, self.velocities, self.lengths) <= HUGE

    def note_speed(self) -> None:
        self.fastest = _fastest(self.positions, self.velocities, self.lengths)

    def require_sane(self) -> None:
        """Users can edit the arrays in place, so look before the loops do."""
        is_checked = self.has_bodies and self.spins.tobytes() == self.seen_spins.tobytes()
        if not is_checked and np.count_nonzero(self.spins):  # any() would cost more
            points.check_spins(self)
        self.follow_edits()
        speed = min(max(MAX_SPEED, self.fastest), HUGE)
        if _fastest(self.positions, self.velocities, self.lengths) <= speed:
            return
        limits = {"positions": (-HUGE, HUGE), "velocities": (-speed, speed), "lengths": (0, HUGE)}
        for name, (least, most) in limits.items():
            array = getattr(self, name)
            if len(wrong := np.argwhere(~((array >= least) & (array <= most)))):
                where = tuple(wrong[0].tolist())
                raise ValueError(
                    f"{name}{list(where)} is {array[where]}: give it a finite value from "
                    f"{least:g} to {most:g}, or reset()"
                )

    def require_consistent(self) -> None:
        """Compiled loops do not check their indices, so a wrong file must be stopped here."""
        vars(self).pop("can_tear", None), vars(self).pop("motion", None)
        n, m = len(self.points), len(self.links)
        for kind in KINDS:
            for name, empty in kind.state.items():
                shape = (len(getattr(self, kind.name)), *empty.shape[1:])
                if getattr(self, name).shape != shape:
                    raise ValueError(f"{name} has shape {getattr(self, name).shape}, not {shape}")
            kind.check(self)
        points.check_spins(self)
        self.note_motion()
        self.fastest = float(np.abs(self.velocities).max(initial=0))
        if self.memories.shape[1:] != (3,):
            raise ValueError(f"memories has shape {self.memories.shape}, not (any, 3)")
        bodies = len(attachments.centers_of_bodies(self))
        require_within("a point in memories", self.memories[:, 0], 0, n + bodies - 1)
        self.hits = checks.integer("hits", self.hits, 0)
        if self.booked is not None:
            self.booked = checks.number("booked", self.booked)
        drivable = {drive.point for drive in self.drives} & {*np.flatnonzero(self.pinned).tolist()}
        driven = (checks.choice("a driven point", point, drivable) for point in self.driven)
        self.driven = [*dict.fromkeys(driven)]
        for point in self.traced if n else ():
            self.index("each of traced", point)
        for body in self.bodies:
            if not isinstance(body, Body):
                raise ValueError(f"bodies holds {brief(body)}, which is no body")
            for name, span, count in (("points", body.points, n), ("links", body.links, m)):
                ends = np.array([span.start, span.stop])
                require_within(f"an end of a body's {name}", ends, 0, count)
            if body.is_rigid and not (
                len(body.points) in (3, 5) and self.is_rigid_center(body.center)
            ):
                raise ValueError(f"{brief(body)} is marked as rigid, but is no rod or box")


@kernel
def _fastest(positions: Pairs[float], velocities: Pairs[float], lengths: Column[float]) -> float:
    """The greatest speed along an axis; or infinity, unless all is within HUGE.

    NumPy would take longer to say than a small world takes to step.
    """
    sane, fastest = 0, 0.0  # a NaN fails every comparison
    for i in range(len(positions)):
        for axis in range(2):
            speed = abs(velocities[i, axis])
            sane += (abs(positions[i, axis]) <= HUGE) & (speed <= HUGE)
            fastest = speed if speed > fastest else fastest
    for k in range(len(lengths)):
        sane += (lengths[k] >= 0) & (lengths[k] <= HUGE)
    return fastest if sane == 2 * len(positions) + len(lengths) else math.inf
