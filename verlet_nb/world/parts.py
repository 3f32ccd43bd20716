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
MAX_FORCE = 1e15  # N, or N·m
MOST = {"points": 250_000, "links": 500_000, "obstacles": 1000, "knots": 500_000}
HUGE = 1e15  # m or m/s: motion may pass the limits on input, but only a slip goes past this
LOOK = ("color", "width", "dots", "fill", "label")


class Kind(NamedTuple):
    """A kind of part: all that the rest of the package needs to know of it."""

    name: str  # of its table, in a Structure and in a file
    row: type[Row]
    state: dict[str, Array]  # the arrays that have a row for each part, as they are with none
    check: Callable[["Parts"], None]  # raises ValueError if what came from a file is impossible
    put_back: Callable[[Any], None]  # gets a Rebuild, and adds the user's parts to it
    beyond_classic: Callable[["Parts"], str] = lambda s: ""  # names any that need RATTLE


class Applied(NamedTuple):
    """An added force or torque, or a drive."""

    function: Callable[..., Any]
    name: str = ""  # of a force,
    dissipative: bool = False  # and whether what it takes is heat
    potential: Callable[..., Any] | None = None  # of a force that has one
    point: int = -1  # that it acts on; -1 for a force on all points
    maker: str = ""  # the model's method that added it; "" for the user
    is_torque: bool = False
    against: int = -1  # the part that takes a torque's reaction

    def ends(self) -> list[tuple[int, int]]:
        """The parts that a torque turns, each with its sign."""
        return [(self.point, 1), (self.against, -1)][: 1 + (self.against >= 0)]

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
    label: str = dataclasses.field(default="", repr=False)  # its name in the picture
    is_rigid: bool = dataclasses.field(default=False, repr=False)  # is it a rod or a box?

    @property
    def center(self) -> int:
        """The index of the point at the centre of a rod or a box."""
        if not self.is_rigid:
            raise AttributeError("only a rod or a box has a center. Use one of this body's points.")
        return self.points[1 if len(self.points) == 3 else 4]

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "color" or (name == "fill" and value is not None):
            value = colors.css(colors.one(name, value))
        elif name in ("width", "dots") and value is not None:
            value = checks.number(name, value, 0, checks.FAR, "m")
        elif name == "label" and not isinstance(value, str):
            raise TypeError(f'label must be text, such as "m₁", not {brief(value)}')
        elif name not in ("points", "links", "is_rigid", *LOOK):
            raise AttributeError(f"a Body has no {name!r}. {checks.suggest(name, LOOK)}")
        object.__setattr__(self, name, value)


Part = int | Body  # the index of a point; or a rod or a box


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
    attachments: Array
    surfaces: Array
    guides: Array
    knots: Array
    loads: Array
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
        self.load_names: tuple[str, ...] = ()
        self.drives: tuple[Applied, ...] = ()
        self.driven: list[int] = []  # the pins that still follow their drives; never edited

        self.maker = "reset"  # the model's method that is adding parts; "" for the user
        self.revision = object()  # replaced when parts, pins or cuts change: solvers then replan
        self.lent = False  # does a snapshot share its pins and cuts?
        self.was_read = False  # has the user been given its motion, since `follow_edits`?
        self.rooms: dict[str, Room] = {}
        self.wires: tuple[Any, ...] = (None,)  # the guides as they are drawn, with their knots
        self.has_bodies = False  # that are several points: a rod, a box, or a ball with more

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

    def add_points(
        self, points: Array, places: Array, speeds: Any, spins: Any = 0, turns: Any = 0
    ) -> range:
        state = {"positions": places, "anchors": places, "velocities": speeds}
        if self.has_bodies:
            state |= {"seen_positions": places, "seen_velocities": speeds, "seen_spins": spins}
        vars(self).pop("motion", None)
        return self.add("points", points, **state, pinned=False, spins=spins, turns=turns)

    def note_motion(self) -> None:
        """Keep copies, from which `rigids.follow_edits` can tell what the user changes."""
        self.has_bodies = bool(len(self.rigids) or len(self.attachments))
        if self.has_bodies:
            self.seen_positions, self.seen_velocities = (
                self.positions.copy(),
                self.velocities.copy(),
            )
            self.seen_spins = self.spins.copy()

    def add_links(self, links: Array) -> range:
        vars(self).pop("can_tear", None)
        state = dict.fromkeys(("lengths", "wound"), links["length"])
        return self.add("links", links, **state, cut=False, tensions=0, jerks=0)

    def add_force(self, force: Applied) -> None:
        self.forces += (force._replace(maker=self.maker),)
        self.revision = object()

    def turned_by_functions(self) -> list[int]:
        return sorted({part for each in self.forces if each.is_torque for part, _ in each.ends()})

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
        """`value` as the index of a point, from 0. A rod or a box stands for its centre."""
        count = len(self.points)
        is_body, value = isinstance(value, Body), point_for(name, value)
        if is_body and not self.is_rigid_center(value):
            raise ValueError(f"{name} is a rod or a box of another world")
        if count == 0:
            raise ValueError(f"{name} cannot be {brief(value)}: add points first, with point()")
        return checks.integer(f"{name}, the index of a point,", value, -count, count - 1) % count

    def part(self, name: str, value: Any) -> int:
        """Likewise, but any point of a rigid body stands for the centre of that."""
        point, fixed, firsts = self.index(name, value), self.attachments, self.rigids["a"]
        k = int(np.searchsorted(fixed["point"], point))
        if k < len(fixed) and fixed["point"][k] == point:
            return int(fixed["host"][k])
        if (k := int(np.searchsorted(firsts, point, "right")) - 1) >= 0:
            count, middle = (5, 4) if self.rigids["height"][k] else (3, 1)
            return int(firsts[k]) + middle if point < firsts[k] + count else point
        return point

    def centers(self) -> Array:
        """The `part` of every point."""
        centers = np.arange(len(self.points))
        if self.has_bodies:
            firsts, is_box = self.rigids["a"], self.rigids["height"] > 0
            for own, count, middle in ((firsts[is_box], 5, 4), (firsts[~is_box], 3, 1)):
                centers[np.add.outer(own, range(count))] = own[:, None] + middle
            centers[self.attachments["point"]] = self.attachments["host"]
        return centers

    def is_rigid_center(self, point: int) -> bool:
        k = int(np.searchsorted(self.rigids["a"], point, "right")) - 1
        return k >= 0 and point == centers_of(self.rigids[k])

    def can_spin(self) -> Array:
        """For each point: is it a ball, or the centre of a rod or a box?"""
        spins = self.points["inertia"] > 0
        if len(self.rigids):
            spins[centers_of(self.rigids)] = True
        return spins

    def is_attached(self) -> Array:
        """For each point: is it fixed in a ball, a rod or a box by `attach`?"""
        found = np.zeros(len(self.points), bool)
        found[self.attachments["point"]] = True
        return found

    def turning_part(self, name: str, value: Any, verb: str) -> int:
        part = self.part(name, value)
        if not (self.points["inertia"][part] or self.is_rigid_center(part)):
            raise ValueError(
                f"{name} is point {part}, which cannot turn. You can {verb} a ball, a rod or a box."
            )
        return part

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
        if isinstance(end, (int, np.integer, Body)):
            index = self.index(name, end)
            return index, complex(*self.positions[index])
        return None, complex(*checks.pair(name, end, unit="m"))


def centers_of(rigids: Array) -> Array:
    """The point at the centre of each: the last of a box's five, or the second of a rod's three."""
    return rigids["a"] + np.where(rigids["height"] > 0, 4, 1)


def point_for(name: str, part: Any) -> Any:
    """The centre of a rod or a box. What is no Body is left for the caller to check."""
    if not isinstance(part, Body):
        return part
    if not part.is_rigid:
        raise TypeError(
            f"{name} must be a point, a rod or a box, and this body is none. Give one of its "
            "points, such as body.points[0]."
        )
    return part.center


def require_room(kind: str, total: int) -> None:
    if total > MOST.get(kind, total):
        raise ValueError(f"that would make {total:,} {kind}; a World holds at most {MOST[kind]:,}")
