"""What a World is made of. A part that is `added` is the user's, so Reset puts it back."""

import dataclasses
from typing import Any

from ..core import checks, colors
from ..core.copying import Shared
from .tables import Row

MAX_MASS, MAX_SPEED, MAX_FRICTION = 1e9, 1e4, 10  # kg, m/s, μ


class Point(Row):
    mass: float  # kg
    radius: float  # m; points that have one collide
    x: float  # m: where it was made
    y: float
    vx: float  # m/s, likewise
    vy: float
    added: bool


class Link(Row):
    a: int
    b: int
    length: float  # m, as it was made
    stiffness: float  # from 0 to 1, which is rigid; 0 for a spring
    k: float  # N/m of a spring; 0 for any other link
    damping: float  # N·s/m, likewise
    tear: float  # the strain at which it breaks; 0 for never
    slack: bool  # it only pulls
    measured: bool  # its length was not given, but is the distance between its points
    added: bool


class Angle(Row):
    a: int
    b: int  # the joint
    c: int
    rest: float  # radians from a to c
    play: float  # radians each way from `rest` in which it is free
    stiffness: float
    added: bool


class Obstacle(Row):
    """Everything within `radius` of the segment from p to q. A disc has p = q."""

    px: float
    py: float
    qx: float
    qy: float
    radius: float
    friction: float  # kinetic; -1 for the world's
    static_friction: float  # -1 for the same as that
    added: bool


LOOK = ("color", "width", "dots", "fill")


@dataclasses.dataclass(slots=True)
class Body(Shared):
    """The points and links that one builder made, and their look, which you may change."""

    points: range
    links: range
    color: Any = colors.BLUE
    width: float | None = None  # of its links, m; None suits the picture and 0 hides them
    dots: float | None = None  # the radius drawn for its points, m; likewise
    fill: Any = None  # a colour for the area inside its points

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "color" or (name == "fill" and value is not None):
            value = colors.css(colors.one(name, value))
        elif name in ("width", "dots") and value is not None:
            value = checks.number(name, value, 0, checks.FAR, "m")
        elif name not in ("points", "links", *LOOK):
            raise AttributeError(f"a Body has no {name!r}. {checks.suggest(name, LOOK)}")
        object.__setattr__(self, name, value)
