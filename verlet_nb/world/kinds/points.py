"""Points, and balls, which are points that spin."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import checks, colors, notices
from ...core.checks import FAR, TINY, XY, Array, require_within
from ...core.language import mark, tr
from ...core.picture import Discs, Lines, Shape
from ..parts import HUGE, MAX_MASS, MAX_SPEED, MAX_SPIN, Body, Kind, Parts
from ..rebuild import Rebuild
from ..tables import Row, table

INERTIAS = {"sphere": 2 / 5, "disc": 1 / 2, "shell": 2 / 3, "hoop": 1.0}  # over mass × radius²
OUTSIDE = mark(
    "Point {number} is at ({x:g}, {y:g}), beyond the floor or a wall, so it is moved inside. "
    "Move it, or change `size`, or set walls=False."
)
STATE = {
    "positions": np.zeros((0, 2)),  # m
    "velocities": np.zeros((0, 2)),  # m/s
    "anchors": np.zeros((0, 2)),  # where each point's pin is, if it has one
    "pinned": np.zeros(0, bool),
    "spins": np.zeros(0),  # °/s
    "turns": np.zeros(0),  # radians of each point that can spin, with whole turns; never edited
}


class Point(Row):
    mass: float  # kg
    radius: float  # m; points that have one collide
    inertia: float  # of a ball, over mass × radius²; any other point has 0, and does not spin
    x: float  # m: where it was made
    y: float
    vx: float  # m/s, likewise
    vy: float
    added: bool


def add_points(
    s: Parts, places: Array, mass: Any, radius: Any = 0, velocity: Any = (0, 0),
    inertia: float = 0,
) -> range:  # fmt: skip
    vx, vy = checks.pair("velocity", velocity, -MAX_SPEED, MAX_SPEED, "m/s")
    mass = checks.number("mass", mass, TINY, MAX_MASS, "kg")
    radius = checks.number("radius", radius, 0, FAR, "m")
    x, y = places.T
    rows = table(Point, len(places), mass=mass, radius=radius, x=x, y=y, vx=vx, vy=vy)
    rows["inertia"] = inertia
    return s.add_points(rows, places, (vx, vy))


def add_ball(
    s: Parts, position: XY, radius: float, mass: float, inertia: Any, velocity: XY, spin: float
) -> int:
    place = np.array([checks.pair("position", position, unit="m")])
    radius = checks.number("radius", radius, TINY, FAR, "m")
    spin = checks.number("spin", spin, -MAX_SPIN, MAX_SPIN, "°/s")
    if isinstance(inertia, str):
        inertia = INERTIAS[checks.choice("inertia", inertia, tuple(INERTIAS))]
    inertia = checks.number("inertia, over mass × radius²,", inertia, 1e-6, 1e6)
    (index,) = add_points(s, place, mass, radius, velocity, inertia)
    s.spins[index] = spin
    return index


def check(s: Parts) -> None:
    require_within("an inertia", s.points["inertia"], 0, 1e9 * (s.points["radius"].any()))
    require_within("a mass", s.points["mass"], 0, MAX_MASS)
    is_attached = np.isin(np.arange(len(s.points)), s.attachments["point"])
    require_within("a mass", s.points["mass"][~is_attached], TINY, MAX_MASS)
    require_within("a radius", s.points["radius"], 0, FAR)


def check_spins(s: Parts) -> None:
    spins = s.can_spin()
    for i in np.flatnonzero(~(np.abs(s.spins) <= HUGE * spins))[:1]:
        remedy = f"give it a finite value within ±{MAX_SPIN:g}, or reset()"
        if not spins[i]:
            remedy = "only a ball, or the center of a rod or a box, has a spin, so set it to 0"
        raise ValueError(f"spins[{i}] is {s.spins[i]}: {remedy}")


def put_back(rebuild: Rebuild) -> None:
    added, new = rebuild.added("points"), rebuild.new
    rows = rebuild.now.points[added]
    places, speeds = (np.column_stack([rows[x], rows[y]]) for x, y in ("xy", ("vx", "vy")))
    rebuild.points[added] = new.add_points(rows, places, speeds)
    for name in STATE:
        rebuild.put_back_array(name, rebuild.points, [drive.point for drive in rebuild.drives])


def warn_if_outside(s: Parts, left: float, right: float) -> None:
    """Of the floor, or of the walls at these x (m). A solver will move such a point inside."""
    (x, y), margin = s.positions.T, 1e-4 * min(right - left, 1.0)
    is_outside = (y < -margin) | (x < left - margin) | (x > right + margin)
    for i in np.flatnonzero(is_outside & ~s.pinned & ~s.is_attached())[:1]:  # those touch nothing
        notices.say(tr(OUTSIDE, number=i, x=x[i], y=y[i]))


def beyond_classic(s: Parts) -> str:
    return tr("balls") if s.points["inertia"].any() else ""


def draw(s: Parts, body: Body, points: Array, unit: float, shown: Array) -> Shape:
    """`points` has a row for each of some bodies that are all like this one."""
    radii, masses = s.points["radius"][points], s.points["mass"][points]
    usual: Array | float | None = body.dots
    if usual is None:  # heavier points look bigger, and a crowd is left out
        counts = (masses > 0) & ~s.pinned[points]  # a pin's mass has no effect
        least = np.where(counts, masses, np.inf).min(axis=1, keepdims=True)
        heft = np.clip(np.cbrt(masses * counts / least), 1, 3)
        count = points.shape[1]
        usual = unit * heft * (1.3 if count < 8 else 0.7) * ((count <= 60) | (heft > 1))
    radii = np.where((radii > 0) & (body.dots is None), radii, usual) * shown[points]
    return Discs(s.positions[points[radii > 0]], radii[radii > 0], body.color)


def draw_spokes(s: Parts, unit: float, shown: Array) -> Iterator[Shape]:
    """A line on each ball, which shows its turning; and the hole in a hoop."""
    if len(balls := np.flatnonzero(s.points["inertia"] * shown)):
        radii, turns, middles = s.points["radius"][balls], s.turns[balls], s.positions[balls]
        rims = middles + 0.9 * radii[:, None] * np.column_stack([np.cos(turns), np.sin(turns)])
        hoops = s.points["inertia"][balls] == 1
        yield Discs(middles[hoops], 0.7 * radii[hoops], colors.PAPER)
        yield Lines(np.stack([middles, rims], 1), colors.PAPER, min(0.5 * unit, radii.mean() / 4))


KIND = Kind("points", Point, STATE, check, put_back, beyond_classic)
