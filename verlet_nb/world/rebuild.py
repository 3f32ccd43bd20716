"""After `build`, put back the parts that the user added, and the changes to all parts.

The added parts follow the built ones, so their indices may move. Each kind puts back its own.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.changes import ThreeWayMerge
from ..core.checks import FAR, Array
from ..core.language import mark, tr
from .parts import LOOK, MAX_SPEED, MAX_SPIN, Applied, Kind, Parts

LIMITS = {"positions": (-FAR, FAR), "velocities": (-MAX_SPEED, MAX_SPEED), "lengths": (0, FAR)}
LIMITS |= {"spins": (-MAX_SPIN, MAX_SPIN)}
WORDS = dict.fromkeys(("anchors", "pinned"), mark("the pin of point {number}"))
WORDS |= {"cut": mark("the cut in link {number}")}


class Rebuild:
    """`was` is what `build` made last time, `now` that as the user left it, and `new` the latest.

    `points` and `links` have, for each one of `now`, its index in `new`; or -1.
    """

    def __init__(self, was: Parts, now: Parts, new: Parts, merge: ThreeWayMerge) -> None:
        self.was, self.now, self.new, self.merge, self.lost = was, now, new, merge, merge.lost
        self.points, self.links = _matching(was, now, new)
        self.bonds = np.zeros((0, 2), int)  # pairs of points of `now` that are in one rigid body
        self.drives = [d for d in now.active_drives() if not d.maker and not _has(was.drives, d)]

    def put_back(self, kinds: tuple[Kind, ...]) -> bool:
        """Returns whether any point has lost its index."""
        was, points = self.was, self.points
        for kind in kinds:
            kind.put_back(self)
        self._put_back_forces()
        self._put_back_drives()
        self._put_back_traced()
        self._put_back_bodies()
        added = self.added("points")
        return bool((points[added] != added).any() or (points[: len(was.points)] < 0).any())

    def added(self, kind: str) -> Array:
        """The indices of the user's parts of one kind."""
        built = len(getattr(self.was, kind))
        return built + np.flatnonzero(getattr(self.now, kind)["added"][built:])

    def joints(
        self, kind: str, ends: str, words: str, broken: Array | tuple[()] = ()
    ) -> tuple[Array, Array, list[Array], list[Array]]:
        """The user's links or angles that still have all their points, and are not `broken`.

        Returns their old indices, their new rows, and where their `ends` were and are now.
        """
        added = self.added(kind)
        rows = getattr(self.now, kind)[added]
        is_whole = np.logical_and.reduce([self.points[rows[end]] >= 0 for end in ends])
        is_whole &= ~np.isin(added, broken)
        self.lost += [tr(words, a=row["a"], b=row["b"]) for row in rows[~is_whole][:3]]
        added, rows = added[is_whole], rows[is_whole]
        before = [self.now.positions[rows[end]] for end in ends]
        for end in ends:
            rows[end] = self.points[rows[end]]
        return added, rows, before, [self.new.positions[rows[end]] for end in ends]

    def on_points(self, kind: str, ends: Sequence[str], words: Any) -> tuple[Array, Array]:
        """The old indices and the new rows of the user's parts that still have their points.

        An end that is negative is no point. `words` name one that is lost; or each row of all.
        """
        added = self.added(kind)
        rows, is_whole = getattr(self.now, kind)[added], np.ones(len(added), bool)
        for end in ends:
            is_point = rows[end] >= 0
            rows[end][is_point] = self.points[rows[end][is_point]]
            is_whole &= (rows[end] >= 0) | ~is_point
        names = np.broadcast_to(words, len(getattr(self.now, kind)))
        self.lost += names[added[~is_whole][:3]].tolist()
        return added[is_whole], rows[is_whole]

    def put_back_array(self, name: str, places: Array, own: list[int]) -> None:
        """`places` has each row's index in `new`. Added rows and `own` are wholly the user's."""
        built, wanted, fresh = (getattr(s, name) for s in (self.was, self.now, self.new))
        wanted, rows = wanted.copy(), len(built) + np.flatnonzero(places[len(built) :] >= 0)
        made = np.concatenate([built, wanted[len(built) :]])
        made[rows] = self.now.links["length"][rows] if name == "lengths" else fresh[places[rows]]
        low, high = LIMITS.get(name, (-np.inf, np.inf))
        wrong = np.argwhere(~((wanted >= low) & (wanted <= high)))[:, 0]
        wanted[wrong] = made[wrong]  # or Reset could not mend a world that fails
        own = [row for row in own if places[row] >= 0]
        fresh[places[own]] = wanted[own]
        lost = [*wrong[:3], *self.merge.rows(built, wanted[: len(built)], fresh, places)]
        self.lost += (tr(WORDS.get(name, name + "[{number}]"), number=row) for row in lost)
        ThreeWayMerge(insists=True).rows(made[rows], wanted[rows], fresh, places[rows])

    def _put_back_forces(self) -> None:
        numbers = [*self.points.tolist(), -1]
        for force in (each for each in self.now.forces[len(self.was.forces) :] if not each.maker):
            new = force._replace(point=numbers[force.point], against=numbers[force.against])
            if (new.point < 0, new.against < 0) == (force.point < 0, force.against < 0):
                self.new.forces += (new,)
            else:
                self.lost.append(force.name)

    def _put_back_drives(self) -> None:
        now, new = self.now, self.new
        for point in self.points[[i for i in self.was.driven if i not in now.driven]].tolist():
            if point in new.driven:
                new.set_pinned(point, new.pinned[point])
        for drive in self.drives:
            if (point := int(self.points[drive.point])) < 0:
                self.lost.append(tr("the drive of point {number}", number=drive.point))
                continue
            place = new.positions[point].copy()
            new.add_drive(drive._replace(point=point), drive.place(0.0))
            if (now.positions[drive.point] != now.anchors[drive.point]).any():  # moved off its path
                new.positions[point] = place

    def _put_back_traced(self) -> None:
        now, new, points = self.now, self.new, self.points
        if now.traced != self.was.traced:
            known = [i for i in now.traced if -len(new.points) <= i < len(points)]
            new.traced = [i if i < 0 else int(points[i]) for i in known if i < 0 or points[i] >= 0]
            self.lost += ["traced"] * (len(new.traced) < len(now.traced))

    def _put_back_bodies(self) -> None:
        was, now, new = self.was.bodies, self.now.bodies, self.new.bodies
        alike = len(was) == len(new)
        self.lost += ["bodies"] * (len(now) < len(was))
        for i, (made, wanted) in enumerate(zip(was, now)):
            for name in (name for name in LOOK if getattr(made, name) != getattr(wanted, name)):
                if alike:
                    setattr(new[i], name, getattr(wanted, name))
                else:
                    self.lost.append(f"bodies[{i}].{name}")
        for body in now[len(was) :]:  # last, since these objects are the user's
            spans = _renumbered(body.points, self.points), _renumbered(body.links, self.links)
            if any(spans):
                body.points, body.links = spans
                new.append(body)


def _has(drives: tuple[Applied, ...], drive: Applied) -> bool:
    return any((each.point, each.maker) == (drive.point, drive.maker) for each in drives)


def _matching(was: Parts, now: Parts, new: Parts) -> tuple[Array, Array]:
    """For each point and each link of `now`, the built one in `new` that is the same; or -1."""
    points, links = np.full(len(now.points), -1), np.full(len(now.links), -1)
    n, m = len(was.points), len(was.links)
    if n == len(new.points) and np.array_equal(was.ends(), new.ends()):
        points[:n], links[:m] = range(n), range(m)
    else:
        # Only those that stay in place. The last may have been meant as "the end", so not that.
        n = max(0, min(n - 1, len(new.points)))
        stays = np.isclose(was.positions[:n], new.positions[:n], 1e-9, 1e-9).all(axis=1)
        points[:n] = np.where(stays, range(n), -1)
    return points, links


def _renumbered(span: range, numbers: Array) -> range:
    kept = [number for number in numbers[span.start : span.stop].tolist() if number >= 0]
    before = int(numbers[: span.start].max(initial=-1)) + 1 if not kept else 0
    return range(kept[0], kept[-1] + 1) if kept else range(before, before)
