"""Attached points: each is fixed in a ball, a rod or a box, which is its *host*.

A host is known by the point at its centre. With its attached points it is one rigid body.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import checks, colors
from ...core.checks import FAR, XY, Array, require_within
from ...core.language import tr
from ...core.picture import Discs, Lines, Shape
from ..geometry import as_complex
from ..parts import MAX_MASS, Body, Kind, Parts, centers_of
from ..rebuild import Rebuild
from ..tables import Row, edited, table
from . import rigids
from .points import Point

BORROWED = 0.5  # of a host's inertia, at most: see `felt_masses`


class Attachment(Row):
    point: int
    host: int
    x: float  # m from the host's centre, as it is when the host's angle is 0
    y: float
    added: bool


def add_attachment(s: Parts, part: Any, position: XY, mass: float) -> int:
    host = s.turning_part("part", part, "attach a point to")
    place = checks.pair("position", position, unit="m")
    mass = checks.number("mass", mass, 0, MAX_MASS, "kg")
    arm = complex(*place) - complex(*s.positions[host])
    v = complex(*s.velocities[host]) + 1j * math.radians(s.spins[host]) * arm
    rows = table(Point, 1, mass=mass, x=place[0], y=place[1], vx=v.real, vy=v.imag)
    (point,) = s.add_points(rows, np.array([place]), (v.real, v.imag))
    local = arm * np.exp(-1j * s.turns[host])
    s.add("attachments", table(Attachment, 1, point=point, host=host, x=local.real, y=local.imag))
    s.note_motion()
    return point


def centers_of_bodies(s: Parts) -> Array:
    """Those of the rods and boxes, and then the balls that have attached points."""
    hosts = np.unique(s.attachments["host"])
    return np.append(centers_of(s.rigids), hosts[s.points["inertia"][hosts] > 0])


def felt_masses(s: Parts) -> Array:
    """Each point's mass (kg), where a light attached point has borrowed some from its host.

    A point must have a mass for a link to move it. The host's node gives up as much at that very
    place, so the body's mass, centre and inertia stay exact.
    """
    masses, rows = s.points["mass"].copy(), s.attachments
    if len(rows):
        mass, inertia = (each[rows["host"]] for each in rigids.masses_and_inertias(s))
        squares, counts = rows["x"] ** 2 + rows["y"] ** 2, np.bincount(rows["host"])[rows["host"]]
        borrowed = BORROWED / counts / (1 / mass + squares / inertia)
        masses[rows["point"]] = np.maximum(masses[rows["point"]], borrowed)
    return masses


def check(s: Parts) -> None:
    rows = s.attachments
    for column in ("point", "host"):
        require_within(f"a {column} in attachments", rows[column], 0, len(s.points) - 1)
    require_within("a place in attachments", np.hypot(rows["x"], rows["y"]), 0, 4 * FAR)
    members = np.append(rigids.points_of(s.rigids)[0], rows["point"])
    is_own = len(np.unique(members)) == len(members) and not s.can_spin()[rows["point"]].any()
    if not (is_own and s.can_spin()[rows["host"]].all() and (rows["host"] < rows["point"]).all()):
        raise ValueError("an attached point must follow one host, which is a ball, a rod or a box")


def put_back(rebuild: Rebuild) -> None:
    """Each goes wherever its host now is. One that has lost its host becomes a plain point."""
    new, rows = rebuild.new, rebuild.now.attachments[rebuild.added("attachments")]
    bonds = np.column_stack([rows["point"], rows["host"]])
    rebuild.bonds = np.vstack([rebuild.bonds, bonds])
    rows["point"], rows["host"] = rebuild.points[bonds].T
    is_whole = (rows["host"] >= 0) & new.can_spin()[rows["host"]]
    if len(loose := rows["point"][~is_whole]):
        rebuild.lost += [tr("the attachment of point {number}", number=i) for i in loose[:3]]
        new.points = edited(new.points, loose[new.points["mass"][loose] == 0], mass=1)
    rows = rows[is_whole]
    points, hosts, x, v = rows["point"], rows["host"], new.positions, as_complex(new.velocities)
    arms = (rows["x"] + 1j * rows["y"]) * np.exp(1j * new.turns[hosts])
    moves = (as_complex(x)[hosts] + arms).view(float).reshape(-1, 2) - x[points]
    moves[np.isclose(x[points] + moves, x[points], 1e-12, 1e-12)] = 0  # round-off changes no start
    x[points], new.anchors[points] = x[points] + moves, new.anchors[points] + moves
    speeds = v[hosts] + 1j * np.radians(new.spins[hosts]) * arms
    v[points] = np.where(np.isclose(speeds, v[points], 1e-12, 1e-12), v[points], speeds)
    new.add("attachments", rows)


def draw(s: Parts, unit: float) -> Iterator[Shape]:
    """A thin arm to each point that lies outside its host."""
    if len(rows := s.attachments):
        halves = rigids.half_sizes(s)[rows["host"]]
        beyond = np.maximum(np.abs(np.column_stack([rows["x"], rows["y"]])) - halves, 0)
        rows = rows[np.hypot(*beyond.T) > s.points["radius"][rows["host"]] + unit]
        ends = np.column_stack([rows["host"], rows["point"]])
        yield Lines(s.positions[ends], colors.GREY, 0.4 * unit)


def draw_points(
    s: Parts, groups: list[tuple[Body, Array, Array]], unit: float, shown: Array
) -> Iterator[Shape]:
    """On their hosts, with a light edge. One that has a mass is larger."""
    for body, points, _ in groups if len(s.attachments) else ():
        if len(own := np.intersect1d(points[shown[points]], s.attachments["point"])):
            radii = unit * np.where(s.points["mass"][own] > 0, 1.1, 0.45)
            radii = radii if body.dots is None else np.full(len(own), body.dots)
            yield Discs(s.positions[own], radii + 0.25 * unit * (radii > 0), colors.PAPER)
            yield Discs(s.positions[own], radii, body.color)


KIND = Kind("attachments", Attachment, {}, check, put_back)
