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
from ..parts import MAX_MASS, MAX_SPEED, MAX_SPIN, Body, Kind, Parts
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


def add_rod(s: Parts, start: XY | int, end: XY | int, mass: float, *motion: Any) -> None:
    """An end that is given as a point is hinged to that point."""
    (first, p), (last, q) = s.point_or_place("start", start), s.point_or_place("end", end)
    if not TINY <= abs(q - p) <= FAR:
        raise ValueError(f"a rod's ends must be {TINY:g} to {FAR:g} m apart, not {abs(q - p):g}")
    new = _add(s, np.array([p, (p + q) / 2, q]), (abs(q - p), 0), mass, *motion)
    for given, own in ((first, new[0]), (last, new[-1])):
        if given is not None:
            add_links(s, [given], [own], link_style(1), 0)


def add_box(s: Parts, center: XY, size: XY, mass: float, angle: float, *motion: Any) -> None:
    middle = complex(*checks.pair("center", center, unit="m"))
    size = checks.pair("size", size, TINY, FAR, "m")
    turn = cmath.exp(1j * math.radians(checks.number("angle", angle, -1e6, 1e6, "°")))
    _add(s, middle + turn * (BOX[:, :2] * size @ (0.5, 0.5j)), size, mass, *motion)


def _add(
    s: Parts, places: Array, size: XY, mass: float, velocity: XY, spin: float, solid: bool
) -> range:
    """`places` are x + iy."""
    shares = (BOX if size[1] else ROD)[:, 2]
    masses = checks.number("mass", mass, TINY / shares.min(), MAX_MASS, "kg") * shares
    spin = math.radians(checks.number("spin", spin, -MAX_SPIN, MAX_SPIN, "°/s"))
    v = complex(*checks.pair("velocity", velocity, -MAX_SPEED, MAX_SPEED, "m/s"))
    x, v = places.view(float).reshape(-1, 2), v + 1j * spin * (places - places.mean())
    require_within("the speed that its spin gives it", np.abs(v), 0, MAX_SPEED)
    rows = table(Point, len(x), mass=masses, x=x[:, 0], y=x[:, 1], vx=v.real, vy=v.imag)
    new, solid = s.add_points(rows, x, v.view(float).reshape(-1, 2)), checks.flag("solid", solid)
    s.add("rigids", table(Rigid, 1, a=new[0], width=size[0], height=size[1], solid=solid))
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


def beyond_classic(s: Parts) -> str:
    return tr("rods or boxes") if len(s.rigids) else ""


def points_under(s: Parts, place: XY, reach: float) -> Array:
    """The points of the bodies at this place. A rod is `reach` (m) thick on each side."""
    (points, rows, _), z = points_of(s.rigids), s.positions @ (1, 1j) - complex(*place)
    first, size = z[s.rigids["a"]], s.rigids["width"] + 1j * s.rigids["height"]
    seen = -first * np.exp(-1j * np.angle(z[s.rigids["a"] + 1] - first)) - size / 2
    on = (abs(seen.real) <= size.real / 2) & (abs(seen.imag) <= np.maximum(size.imag / 2, reach))
    return points[on[rows]]


def draw(s: Parts, groups: list[tuple[Body, Array, Array]], unit: float) -> Iterator[Shape]:
    """`groups` are bodies, each with its points and links. All that look alike are one shape."""
    heights, looks = dict(s.rigids[["a", "height"]].tolist()), defaultdict(list)
    for body, points, _ in groups if heights else ():
        for first in heights.keys() & points.tolist():
            looks[heights[first] > 0, body.color, body.width, body.fill].append(first)
    for (is_box, color, width, fill), firsts in looks.items():
        lines = s.positions[np.add.outer(firsts, (0, 1, 2, 3, 0) if is_box else (0, 2))]
        if is_box:
            yield Polygons(lines[:, :4], fill or colors.rgb(color) * 0.3 / 255 + 0.7)
        if width != 0:
            yield Lines(lines, color, width or unit * (0.25 if is_box else 0.9))


def gather_forces(s: Parts, forces: dict[str, Array]) -> dict[str, Array]:
    """A rod or a box is one body: its weight acts at its centre, and its inner forces cancel."""
    if not (forces and len(s.rigids)):
        return forces
    points, rows, places = points_of(s.rigids)
    centers, forces = points[~places.any(axis=1)][rows], dict(forces)
    for name in ("weight", "wind", "drag"):
        shares, forces[name] = forces[name][points], forces[name].copy()
        forces[name][points] = 0
        np.add.at(forces[name], centers, shares)
    del forces["internal"]
    return forces


def shows_forces(s: Parts, forces: dict[str, Array]) -> tuple[Array, Array]:
    """The bodies' points, and whether each gets arrows: a centre does, and what is pushed."""
    points, _, places = points_of(s.rigids)
    pushed = sum((np.abs(pushes[points]).sum(axis=1) for pushes in forces.values()), 0 * points)
    return points, ~places.any(axis=1) | (pushed > 1e-6 * s.points["mass"][points])


KIND = Kind("rigids", Rigid, {}, check, put_back, beyond_classic)
