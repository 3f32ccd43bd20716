"""Obstacles: fixed discs and segments. The solvers see them as the pieces of ../tracks.py."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import checks, colors
from ...core.checks import FAR, TINY, XY, require_within
from ...core.picture import Discs, Lines, Shape
from ..parts import Kind, Parts
from ..rebuild import Rebuild
from ..tables import Row, table
from .surfaces import MOST, coefficients


class Obstacle(Row):
    """Everything within `radius` of the segment from p to q. A disc has p = q."""

    px: float
    py: float
    qx: float
    qy: float
    radius: float
    friction: float  # kinetic; -1 for the world's
    static_friction: float  # -1 for the same as that
    bounce: float  # -1 for the world's
    added: bool


def add_segment(s: Parts, start: XY, end: XY, radius: float, **given: Any) -> None:
    (px, py), (qx, qy) = checks.pair("start", start), checks.pair("end", end)
    radius = checks.number("radius", radius, TINY, FAR, "m")
    surface = {"radius": radius} | coefficients(**given)
    s.add("obstacles", table(Obstacle, 1, px=px, py=py, qx=qx, qy=qy, **surface))


def check(s: Parts) -> None:
    for column in ("friction", "static_friction", "bounce"):
        require_within(f"an obstacle's {column}", s.obstacles[column], -1, MOST[column])


def put_back(rebuild: Rebuild) -> None:
    rebuild.new.add("obstacles", rebuild.now.obstacles[rebuild.added("obstacles")])


def draw(s: Parts) -> Iterator[Shape]:
    ends = np.column_stack([s.obstacles[name] for name in ("px", "py", "qx", "qy")])
    for radius in np.unique(s.obstacles["radius"]).tolist():  # a track is one shape, however fine
        alike = ends.reshape(-1, 2, 2)[s.obstacles["radius"] == radius]
        yield Lines(alike, colors.GREY, 2 * radius)
        yield Discs(alike.reshape(-1, 2), radius, colors.GREY)


KIND = Kind("obstacles", Obstacle, {}, check, put_back)
