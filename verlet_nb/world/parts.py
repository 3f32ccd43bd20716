"""What every kind of part stands on. Each kind has its own module in kinds/.

A part that is `added` is the user's, so Reset puts it back.
"""

import dataclasses
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..core import checks, colors
from ..core.checks import XY, Array, brief
from ..core.copying import Shared
from .tables import Room, Row, table

MAX_MASS, MAX_SPEED, MAX_SPIN, MAX_FRICTION = 1e9, 1e4, 1e7, 10  # kg, m/s, °/s, μ
MOST = {"points": 250_000, "links": 500_000, "obstacles": 1000}
HUGE = 1e15  # m or m/s: motion may pass the limits on input, but only a slip goes past this
LOOK = ("color", "width", "dots", "fill")


class Kind(NamedTuple):
    """A kind of part: all that the rest of the package needs to know of it."""

    name: str  # of its table, in a Structure and in a file
    row: type[Row]
    state: dict[str, Array]  # the arrays that have a row for each part, as they are with none
    check: Callable[["Parts"], None]  # raises ValueError if what came from a file is impossible
    put_back: Callable[[Any], None]  # gets a Rebuild, and adds the user's parts to it
    beyond_classic: Callable[["Parts"], str] = lambda s: ""  # names any that need RATTLE


class Applied(NamedTuple):
    """An added force, or a drive."""

    function: Callable[..., Any]
    name: str = ""  # of a force,
    dissipative: bool = False  # and whether what it takes is heat
    potential: Callable[..., Any] | None = None  # of a force that has one
    point: int = -1  # that a drive moves
    maker: str = ""  # the model's method that added it; "" for the user

    def place(self, time: float) -> checks.XY:
        """Where (m) a drive's path is at this time."""
        given = self.function(time)
        try:
            return checks.pair("its result", given, unit="m")
        except (TypeError, ValueError) as error:
            where = f"the path of point {self.point} at t = {time:.3f} s"
            raise type(error)(f"{where}: {error}") from None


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


class Parts:
    """Tables of parts, which are replaced and never edited, and the arrays of their state.

    Each kind's module describes its own. The values that come here have been checked.
    """

    points: Array
    links: Array
    pulleys: Array
    rigids: Array
    angles: Array
    obstacles: Array
    positions: Array
    velocities: Array
    anchors: Array
    pinned: Array
    spins: Array
    turns: Array
    lengths: Array
    wound: Array
    cut: Array
    tensions: Array
    jerks: Array
    wraps: Array

    def __init__(self, kinds: tuple[Kind, ...]) -> None:
        for kind in kinds:
            setattr(self, kind.name, table(kind.row, 0))
            vars(self).update({name: empty.copy() for name, empty in kind.state.items()})
        self.bodies: list[Body] = []
        self.traced = [-1]
        self.forces: tuple[Applied, ...] = ()
        self.drives: tuple[Applied, ...] = ()
        self.driven: list[int] = []  # the pins that still follow their drives; never edited

        self.maker = "reset"  # the model's method that is adding parts; "" for the user
        self.revision = object()  # replaced when parts, pins or cuts change: solvers then replan
        self.lent = False  # does a snapshot share its pins and cuts?
        self.rooms: dict[str, Room] = {}

    def add(self, kind: str, rows: Array, **state: Any) -> range:
        """Lengthen a table and its state in one go, so that an interrupt cannot part them."""
        first, longer = len(getattr(self, kind)), {}
        require_room(kind, first + len(rows))
        rows["added"] = not self.maker
        for name, values in (state | {kind: rows}).items():
            room = self.rooms.get(name) or self.rooms.setdefault(name, Room())
            longer[name] = room.extended(getattr(self, name), len(rows), values)
        vars(self).update(longer, revision=object())
        return range(first, first + len(rows))

    def add_points(self, points: Array, places: Array, speeds: Any) -> range:
        state = {"positions": places, "anchors": places, "velocities": speeds}
        vars(self).pop("motion", None)
        return self.add("points", points, **state, pinned=False, spins=0, turns=0)

    def add_links(self, links: Array) -> range:
        vars(self).pop("can_tear", None)
        state = dict.fromkeys(("lengths", "wound"), links["length"])
        return self.add("links", links, **state, cut=False, tensions=0, jerks=0)

    def add_force(self, force: Applied) -> None:
        self.forces += (force._replace(maker=self.maker),)

    def add_drive(self, drive: Applied, place: XY) -> None:
        """Pin a point to a path, which is now at `place`. It replaces any that the point had."""
        point, others = drive.point, [each for each in self.drives if each.point != drive.point]
        self.set_pinned(point, True)
        self.set_anchor(point, place)
        self.positions[point] = place
        self.drives = (*others, drive._replace(maker=self.maker))
        self.driven, self.revision = [*self.driven, point], object()

    def set_pinned(self, point: int, pinned: bool) -> None:
        """Pin a point or let it go. Either ends its drive."""
        self.stop_sharing()
        if point in self.driven:
            self.driven, self.revision = [i for i in self.driven if i != point], object()
            self.drives = tuple(d for d in self.drives if d.point != point or d.maker == "reset")
        if self.pinned[point] != pinned:
            self.revision = object()
            self.pinned[point] = pinned

    def set_anchor(self, point: Any, place: Any) -> None:
        self.stop_sharing()
        self.anchors[point] = place

    def cut_links(self, links: Any, cut: bool = True) -> None:
        self.stop_sharing()
        self.revision = object()
        self.cut[links] = cut

    def stop_sharing(self) -> None:
        """Call this before editing pins or cuts in place."""
        if self.lent:
            names = "anchors", "pinned", "cut"
            vars(self).update({name: getattr(self, name).copy() for name in names}, lent=False)

    def active_drives(self) -> list[Applied]:
        drives = {drive.point: drive for drive in self.drives}
        return [drives[point] for point in self.driven]

    def index(self, name: str, value: Any) -> int:
        """`value` as the index of a point, from 0."""
        count = len(self.points)
        if count == 0:
            raise ValueError(f"{name} cannot be {brief(value)}: add points first, with point()")
        return checks.integer(f"{name}, the index of a point,", value, -count, count - 1) % count

    def ends(self) -> Array:
        """The two points of each link: (m, 2)."""
        return np.column_stack([self.links["a"], self.links["b"]])

    def distinct(self, what: str, **given: Any) -> list[int]:
        """The indices of these points, which `what` is to join."""
        indices = [self.index(name, value) for name, value in given.items()]
        if len(set(indices)) < len(indices):
            raise ValueError(f"{what} needs {len(indices)} different points, not {indices}")
        return indices

    def point_or_place(self, name: str, end: Any) -> tuple[int | None, complex]:
        """An end of a rope or a rod: the point that it is tied to, if any, and its x + iy."""
        if isinstance(end, (int, np.integer)):
            index = self.index(name, end)
            return index, complex(*self.positions[index])
        return None, complex(*checks.pair(name, end, unit="m"))


def require_room(kind: str, total: int) -> None:
    if total > MOST.get(kind, total):
        raise ValueError(f"that would make {total:,} {kind}; a World holds at most {MOST[kind]:,}")
