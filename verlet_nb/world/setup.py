"""What Reset keeps. It clears the world, runs `build`, and puts back what came from outside.

That is the parts marked `added` and, if there are any, the changes made to the built parts before
they began to move. A Structure holds those as two sets of values: `built_…` and `start_…`.
"""

import collections
import contextlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from ..core import notices
from ..core.checks import FAR, Array
from ..core.state import equal
from . import applied
from .geometry import opening
from .parts import LOOK, Body
from .structure import MAX_SPEED, Structure
from .tables import edited

ARRAYS = ("positions", "velocities", "lengths")


def note_built(s: Structure) -> None:
    """Take the present as what `build` makes."""
    for name, now in _present(s).items():
        vars(s).update({f"built_{name}": now, f"start_{name}": now})
    s.built_looks = s.start_looks = _looks(s.bodies)
    s.built_pinned, s.start_pinned = s.pinned.copy(), s.pinned.copy()
    s.built_traced, s.begun = [*s.traced], False
    s.forces = tuple(force._replace(built=True) for force in s.forces)
    s.drives = tuple(drive._replace(built=True) for drive in s.drives)


def begin(s: Structure) -> None:
    """It is about to move for the first time."""
    note_start(s)
    s.begun = True


def note_start(s: Structure) -> None:
    """Take the present as the start, unless it has begun to move, or is beyond the limits."""
    if s.begun or not s.has_additions:
        return
    places, velocities, lengths = _present(s).values()
    _note(s, "start_looks", _looks(s.bodies[: len(s.built_looks)]))
    if (np.abs(places) <= FAR).all() and (np.abs(velocities) <= MAX_SPEED).all():
        _note(s, "start_positions", places[: len(s.built_positions)])
        _note(s, "start_velocities", velocities[: len(s.built_positions)])
        (x, y), (vx, vy) = places.T, velocities.T
        _remake(s, "points", {"x": x, "y": y, "vx": vx, "vy": vy})
    if ((lengths >= 0) & (lengths <= FAR)).all():
        _note(s, "start_lengths", lengths[: len(s.built_lengths)])
        measured = s.links["measured"] & (lengths == s.links["length"])
        _remake(s, "links", {"length": lengths, "measured": measured})


@contextlib.contextmanager
def own_changes(s: Structure) -> Iterator[None]:
    """What this block does to the built parts is the model's own work, as if `build` did it."""
    note_start(s)
    if s.begun:
        yield
        return
    before = _present(s)
    yield
    for name, now in _present(s).items():
        was = before[name]
        if equal(was, now):
            continue
        built, start = getattr(s, f"built_{name}"), getattr(s, f"start_{name}")
        now = now[: len(built)]
        changed = (now != was[: len(built)]) & np.isfinite(now)
        setattr(s, f"built_{name}", np.where(changed, now, built))
        setattr(s, f"start_{name}", np.where(changed, now, start))


def put_back(old: Structure, new: Structure) -> bool:
    """Give `new`, just built, what `old` had from outside. True if the added points keep their
    indices.
    """
    if not old.has_additions:
        return True
    lost: collections.Counter[str] = collections.Counter()
    points, links = _matching(old, new)
    lost["starting position"] = _put_back_values(old, new, "positions", points)
    lost["starting velocity"] = _put_back_values(old, new, "velocities", points)
    lost["starting length"] = _put_back_values(old, new, "lengths", links)
    new.outside = True
    lost["pin"] = _put_back_pins(old, new, points)
    _put_back_parts(old, new, points, links, lost)
    lost["drive"] = _put_back_functions(old, new, points)
    new.outside, new.has_additions = False, True
    lost["traced point"] = _put_back_traced(old, new, points)
    lost["body's look"] = _put_back_looks(old, new)
    if +lost:
        things = (f"{n} {name}{'' if n == 1 else 's'}" for name, n in (+lost).items())
        notices.say(
            f"Reset could not put back {', '.join(things).replace('ys', 'ies')}, which came from "
            "outside: the points concerned are gone, or are now built differently. Make the change "
            "again, or make it in the build() of a subclass.",
            notices.NotPutBack,
        )
    for body in old.bodies[len(old.built_looks) :]:  # last, since these objects are the user's
        spans = _renumbered(body.points, points), _renumbered(body.links, links)
        if any(spans):
            body.points, body.links = spans
            new.bodies.append(body)
    return bool((points == np.arange(len(points)))[old.points["added"]].all())


def _present(s: Structure) -> dict[str, Array]:
    places = np.where(s.pinned[:, None], s.anchors, s.positions)
    return dict(zip(ARRAYS, (places, s.velocities.copy(), s.lengths.copy())))


def _looks(bodies: list[Body]) -> list[tuple[Any, ...]]:
    return [tuple(getattr(body, name) for name in LOOK) for body in bodies]


def _note(s: Structure, name: str, value: Any) -> None:
    """Keep the old object if it is right: `start_…` is mostly `built_…` itself, and saved once."""
    if not equal(value, getattr(s, name)):
        setattr(s, name, value)


def _remake(s: Structure, kind: str, columns: dict[str, Array]) -> None:
    """Change the added parts, as if they had been made with these values."""
    rows = getattr(s, kind)
    added = rows["added"]
    if added.any() and any((rows[name] != new)[added].any() for name, new in columns.items()):
        rows = edited(rows, added, **{name: new[added] for name, new in columns.items()})
        vars(s).update({kind: rows}, revision=object())


def _matching(old: Structure, new: Structure) -> tuple[Array, Array]:
    """For each old point and link, the built one in `new` that is the same; or -1."""
    points, links = np.full(len(old.points), -1), np.full(len(old.links), -1)
    n, m = len(old.built_positions), len(old.built_lengths)
    if n == len(new.points) and np.array_equal(old.ends()[:m], new.ends()):
        points[:n], links[:m] = range(n), range(m)
    else:
        # Only those that stay in place. The last may have been meant as "the end", so not that.
        n = max(0, min(n - 1, len(new.points)))
        stays = np.isclose(old.built_positions[:n], new.built_positions[:n], 1e-9, 1e-9).all(axis=1)
        points[:n] = np.where(stays, range(n), -1)
    return points, links


def _put_back_values(old: Structure, new: Structure, name: str, numbers: Array) -> int:
    """A starting value holds unless `build` now makes another. Returns how many did not hold."""
    built, start = getattr(old, f"built_{name}"), getattr(old, f"start_{name}")
    if np.array_equal(built, start):
        return 0

    def agree(a: Array, b: Array) -> Any:
        return np.isclose(a, b, 1e-12, 1e-12).all(axis=tuple(range(1, a.ndim)))

    changed = np.unique(np.nonzero(built != start)[0])
    was = changed[numbers[changed] >= 0]
    now = getattr(new, f"built_{name}")[numbers[was]]
    was = was[agree(now, built[was]) | agree(now, start[was])]
    getattr(new, name)[numbers[was]] = start[was]
    if name == "positions":
        new.set_anchor(numbers[was], start[was])
    return len(changed) - len(was)


def _put_back_pins(old: Structure, new: Structure, points: Array) -> int:
    changed = np.flatnonzero(old.start_pinned[: len(old.built_pinned)] != old.built_pinned)
    kept = changed[points[changed] >= 0]
    for was, now in zip(kept, points[kept]):
        new.set_anchor(now, new.positions[now])
        new.set_pinned(now, old.start_pinned[was], from_start=True)
    return len(changed) - len(kept)


def _put_back_parts(
    old: Structure, new: Structure, points: Array, links: Array, lost: dict[str, int]
) -> None:
    """Add the parts again, and note their new numbers in `points` and `links`."""
    added = old.points["added"]
    before = np.column_stack([old.points["x"], old.points["y"]])
    rows, pinned = old.points[added], old.start_pinned[added]
    speeds = np.column_stack([rows["vx"], rows["vy"]])
    points[added] = new.add_points(rows, before[added], speeds, pinned)
    new.add("obstacles", old.obstacles[old.obstacles["added"]])

    # What took its length or angle from built points takes it from where they are now.
    before[: len(old.start_positions)] = old.start_positions
    after = _present(new)["positions"]
    for kind, ends in (("links", "ab"), ("angles", "abc")):
        rows = getattr(old, kind)
        held = np.logical_and.reduce([points[rows[end]] >= 0 for end in ends])
        lost[kind[:-1]] = int((rows["added"] & ~held).sum())
        chosen = rows["added"] & held
        rows = rows[chosen]
        was = [before[rows[end]] for end in ends]
        for end in ends:
            rows[end] = points[rows[end]]
        now = [after[rows[end]] for end in ends]
        if kind == "links":
            longer = np.hypot(*(now[0] - now[1]).T) - np.hypot(*(was[0] - was[1]).T)
            rows["length"] = np.clip(rows["length"] + longer * rows["measured"], 0, FAR)
            links[chosen] = new.add_links(rows)
        else:
            rows["rest"] += opening(*now) - opening(*was)
            new.add(kind, rows)


def _put_back_functions(old: Structure, new: Structure, points: Array) -> int:
    for force in old.forces:
        if force.added:
            new.add_force(force)
    drives = [drive for drive in old.drives if drive.added]
    kept = [drive._replace(point=int(points[drive.point])) for drive in drives]
    for drive in kept:
        if drive.point >= 0:
            new.add_drive(drive, applied.place(drive, 0.0))
    return sum(drive.point < 0 for drive in kept)


def _put_back_traced(old: Structure, new: Structure, points: Array) -> int:
    if old.traced == old.built_traced:
        return 0
    known = [i for i in old.traced if -len(new.points) <= i < len(points)]
    new.traced = [i if i < 0 else int(points[i]) for i in known if i < 0 or points[i] >= 0]
    return len(old.traced) - len(new.traced)


def _put_back_looks(old: Structure, new: Structure) -> int:
    looks = list(zip(old.built_looks, old.start_looks))
    if len(old.built_looks) != len(new.bodies):
        return sum(built != start for built, start in looks)
    for body, (built, start) in zip(new.bodies, looks):
        for name, made, wanted in zip(LOOK, built, start):
            if wanted != made:
                setattr(body, name, wanted)
    return 0


def _renumbered(span: range, numbers: Array) -> range:
    kept = [number for number in numbers[span.start : span.stop].tolist() if number >= 0]
    before = int(numbers[: span.start].max(initial=-1)) + 1 if not kept else 0
    return range(kept[0], kept[-1] + 1) if kept else range(before, before)
