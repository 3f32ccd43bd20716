"""Rigid bodies: rods and boxes. Each is a few points, whose masses give it its true inertia."""

import cmath
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import checks, colors
from ...core.checks import FAR, TINY, XY, Array, require_within
from ...core.language import tr
from ...core.picture import Lines, Polygons, Shape
from ..geometry import as_complex
from ..parts import HUGE, MAX_MASS, MAX_SPEED, MAX_SPIN, Body, Kind, Part, Parts, centers_of
from ..rebuild import Rebuild
from ..tables import Row, table
from .links import add_links, link_style
from .points import Point

# For each point: its place, in halves of the width and the height, and its share of the mass
ROD = np.array([(-1, 0, 1 / 6), (0, 0, 2 / 3), (1, 0, 1 / 6)])
BOX = np.array([(-1, -1, 1 / 12), (1, -1, 1 / 12), (1, 1, 1 / 12), (-1, 1, 1 / 12), (0, 0, 2 / 3)])


class Rigid(Row):
    """A rod or a box."""

    a: int  # its first point. The others follow, as in ROD or BOX.
    width: float  # m
    height: float  # m; 0 for a rod
    solid: bool
    added: bool


def points_of(rigids: Array) -> tuple[Array, Array, Array]:
    """All their points, the row that each belongs to, and its place (m) along that one's sides."""
    counts = np.where(rigids["height"] > 0, len(BOX), len(ROD))
    rows = np.repeat(np.arange(len(rigids)), counts)
    nth, own = np.arange(len(rows)) - (counts.cumsum() - counts)[rows], rigids[rows]
    places = np.vstack([ROD, BOX])[nth + len(ROD) * (own["height"] > 0), :2]
    return own["a"] + nth, rows, places * np.column_stack([own["width"], own["height"]]) / 2


def half_sizes(s: Parts) -> Array:
    """(n, 2), m: half the width and the height of the rod or box of which each is the centre."""
    halves = np.zeros((len(s.points), 2))
    halves[centers_of(s.rigids)] = np.column_stack([s.rigids["width"], s.rigids["height"]]) / 2
    return halves


def masses_and_inertias(s: Parts) -> tuple[Array, Array]:
    """Of the part of which each point is the centre, with nothing attached: kg, and kg·m²."""
    masses, centers = s.points["mass"].copy(), centers_of(s.rigids)
    masses[centers] /= BOX[-1, 2]
    squares = s.points["inertia"] * s.points["radius"] ** 2 + (half_sizes(s) ** 2).sum(axis=1) / 3
    return masses, masses * squares


def follow_edits(s: Parts) -> None:
    """If the user has changed only the centre of a body, or its spin, the whole body follows.

    A body that is pinned at one point turns about that. After any other change, a rod's or a box's
    angle and spin follow its points.
    """
    x, v, spins = s.positions, s.velocities, s.spins
    pairs = (x, s.seen_positions), (v, s.seen_velocities), (spins, s.seen_spins)
    if all(now.tobytes() == was.tobytes() for now, was in pairs):
        return
    if not all((np.abs(now) <= HUGE).all() for now, _ in pairs) or spins[~s.can_spin()].any():
        return  # the next step will say what is wrong
    centers = s.centers()
    is_member, pivots = centers != np.arange(len(centers)), centers.copy()
    pivots[centers[s.pinned]] = np.flatnonzero(s.pinned)
    for now, was in pairs[:2]:
        is_edited = np.bincount(centers, is_member & (now != was).any(axis=1), len(x)) > 0
        follows = ~is_edited[centers]
        now[follows & is_member] += (now - was)[centers[follows & is_member]]
    follows &= np.isin(centers, centers[is_member]) & (spins != s.seen_spins)[centers]
    faster, z = np.radians(spins - s.seen_spins)[centers], as_complex(x)
    as_complex(v)[follows] += (1j * faster * (z - z[pivots[centers]]))[follows]
    measure_turning(s)


def measure_turning(s: Parts) -> None:
    """Make the angle and the spin of each rod and box those of its points, if they are not."""
    (points, rows, places), centers = points_of(s.rigids), centers_of(s.rigids)
    local, masses = places @ (1, 1j), s.points["mass"][points]
    x, v = (as_complex(each)[points] for each in (s.positions, s.velocities))
    x, v = x - as_complex(s.positions)[centers[rows]], v - as_complex(s.velocities)[centers[rows]]

    def total(values: Array) -> Array:
        return np.bincount(rows, masses * values, len(centers))

    ways = x * local.conjugate()
    more = np.angle((total(ways.real) + 1j * total(ways.imag)) * np.exp(-1j * s.turns[centers]))
    spins = np.degrees(total((v * x.conjugate()).imag) / total(np.abs(local) ** 2))
    s.turns = s.turns.copy()
    s.turns[centers] += more * (np.abs(more) > 1e-9)
    differs = ~np.isclose(spins, s.spins[centers], 1e-9, 1e-9)
    s.spins[centers[differs]] = spins[differs]
    s.note_motion()


def add_rod(s: Parts, start: XY | Part, end: XY | Part, mass: float, *motion: Any) -> None:
    """An end that is given as a point is hinged to that point."""
    (first, p), (last, q) = s.point_or_place("start", start), s.point_or_place("end", end)
    if not TINY <= abs(q - p) <= FAR:
        raise ValueError(f"a rod's ends must be {TINY:g} to {FAR:g} m apart, not {abs(q - p):g}")
    new = _add(s, np.array([p, (p + q) / 2, q]), (abs(q - p), 0), cmath.phase(q - p), mass, *motion)
    for given, own in ((first, new[0]), (last, new[-1])):
        if given is not None:
            add_links(s, [given], [own], link_style(1), 0)


def add_box(s: Parts, center: XY, size: XY, mass: float, angle: float, *motion: Any) -> None:
    middle = complex(*checks.pair("center", center, unit="m"))
    size = checks.pair("size", size, TINY, FAR, "m")
    turn = math.radians(checks.number("angle", angle, -1e6, 1e6, "°"))
    places = middle + cmath.exp(1j * turn) * (BOX[:, :2] * size @ (0.5, 0.5j))
    _add(s, places, size, turn, mass, *motion)


def _add(
    s: Parts, places: Array, size: XY, turn: float, mass: float, velocity: XY, spin: float,
    solid: bool,
) -> range:  # fmt: skip
    """`places` are x + iy, and `turn` is its angle in radians."""
    shares = (BOX if size[1] else ROD)[:, 2]
    masses = checks.number("mass", mass, TINY / shares.min(), MAX_MASS, "kg") * shares
    spin, is_center = checks.number("spin", spin, -MAX_SPIN, MAX_SPIN, "°/s"), shares > 0.5
    v = complex(*checks.pair("velocity", velocity, -MAX_SPEED, MAX_SPEED, "m/s"))
    x, v = places.view(float).reshape(-1, 2), v + 1j * math.radians(spin) * (places - places.mean())
    require_within("the speed that its spin gives it", np.abs(v), 0, MAX_SPEED)
    rows = table(Point, len(x), mass=masses, x=x[:, 0], y=x[:, 1], vx=v.real, vy=v.imag)
    solid, speeds = checks.flag("solid", solid), v.view(float).reshape(-1, 2)
    new = s.add_points(rows, x, speeds, np.where(is_center, spin, 0), np.where(is_center, turn, 0))
    s.add("rigids", table(Rigid, 1, a=new[0], width=size[0], height=size[1], solid=solid))
    if not s.has_bodies:
        s.note_motion()
    return new


def check(s: Parts) -> None:
    require_within("a width in rigids", s.rigids["width"], TINY, FAR)
    require_within("a height in rigids", s.rigids["height"], 0, FAR)
    require_within("a point in rigids", members := points_of(s.rigids)[0], 0, len(s.points) - 1)
    if (np.diff(members) <= 0).any():
        raise ValueError("rigids must be in the order of their points, and share none")


def put_back(rebuild: Rebuild) -> None:
    rows = rebuild.now.rigids[rebuild.added("rigids")]
    members, owners, _ = points_of(rows)
    rebuild.bonds = np.column_stack([members, rows["a"][owners]])
    rows["a"] = rebuild.points[rows["a"]]
    rebuild.new.add("rigids", rows)
    rebuild.new.spins[~rebuild.new.can_spin()] = 0
    measure_turning(rebuild.new)


def beyond_classic(s: Parts) -> str:
    return tr("rods or boxes") if len(s.rigids) else ""


def points_under(s: Parts, place: XY, reach: float) -> Array:
    """The points of the bodies at this place. A rod is `reach` (m) thick on each side."""
    (points, rows, _), z = points_of(s.rigids), s.positions @ (1, 1j) - complex(*place)
    first, size = z[s.rigids["a"]], s.rigids["width"] + 1j * s.rigids["height"]
    seen = -first * np.exp(-1j * np.angle(z[s.rigids["a"] + 1] - first)) - size / 2
    on = (abs(seen.real) <= size.real / 2) & (abs(seen.imag) <= np.maximum(size.imag / 2, reach))
    return points[on[rows]]


def outlines(s: Parts, rigids: Array) -> Array:
    """The four corners of each, as x + iy. A rod has each end twice."""
    corners = np.where(rigids["height"][:, None] > 0, (0, 1, 2, 3), (0, 2, 2, 0))
    return as_complex(s.positions)[rigids["a"][:, None] + corners]


def draw(
    s: Parts, groups: list[tuple[Body, Array, Array]], unit: float, shown: Array
) -> Iterator[Shape]:
    """`groups` are bodies, each with its points and links. All that look alike are one shape."""
    heights, looks = (
        dict(s.rigids[shown[s.rigids["a"]]][["a", "height"]].tolist()),
        defaultdict(list),
    )
    for body, points, _ in groups if heights else ():
        for first in heights.keys() & points.tolist():
            looks[heights[first] > 0, body.color, body.width, body.fill].append(first)
    for (is_box, color, width, fill), firsts in looks.items():
        lines = s.positions[np.add.outer(firsts, (0, 1, 2, 3, 0) if is_box else (0, 2))]
        if is_box:
            yield Polygons(lines[:, :4], fill or colors.pale(color))
        if width != 0:
            yield Lines(lines, color, width or unit * (0.25 if is_box else 0.9))


KIND = Kind("rigids", Rigid, {}, check, put_back, beyond_classic)
