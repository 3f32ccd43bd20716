"""What a World is made of, and how to add to it one part at a time."""

import math
from typing import Any

import numpy as np

from .. import checks
from ..checks import FAR, TINY, XY, Array, brief, read_only
from ..compiled import kernel
from ..model import Model
from .tables import ANGLE, LINK, OBSTACLE, POINT, Room, edited, rows

MAX_POINTS, MAX_LINKS, MAX_OBSTACLES = 250_000, 500_000, 1000
MAX_MASS, MAX_SPEED = 1e9, 1e4  # kg, m/s
HUGE = 1e15  # m or m/s: motion may pass the limits on input, but only a slip goes past this


class Parts(Model):
    """Points, links, springs, angles, pins and obstacles. See World."""

    def _clear(self) -> None:
        self._positions, self._velocities = np.zeros((0, 2)), np.zeros((0, 2))
        self._anchors = np.zeros((0, 2))  # where each point's pin is, if it has one
        self._lengths, self._tensions = np.zeros(0), np.zeros(0)
        self._points, self._links = rows(POINT, 0), rows(LINK, 0)
        self._angles, self._obstacles = rows(ANGLE, 0), rows(OBSTACLE, 0)
        self._by_hand = False  # has it parts that `build` would not make again?

    def _note_start(self) -> None:
        """Make the present the state that Reset goes back to, unless it is beyond the limits."""
        places = np.where(self._points["pinned"][:, None], self._anchors, self._positions)
        if (np.abs(places) <= FAR).all() and (np.abs(self._velocities) <= MAX_SPEED).all():
            (x, y), (vx, vy) = places.T, self._velocities.T
            self._points = edited(self._points, slice(None), x=x, y=y, vx=vx, vy=vy)
        if ((self._lengths >= 0) & (self._lengths <= FAR)).all():
            self._links = edited(self._links, slice(None), built_length=self._lengths)

    def _rewind(self) -> None:
        """Put every part back as it was made."""
        made = self._points
        self._positions = np.column_stack([made["x"], made["y"]])
        self._velocities = np.column_stack([made["vx"], made["vy"]])
        self._anchors = self._positions.copy()
        self._points = edited(made, slice(None), pinned=made["built_pinned"])
        self._links = edited(self._links, slice(None), cut=False)
        self._lengths = self._links["built_length"].copy()
        self._tensions = np.zeros(len(self._links))

    @property
    def positions(self) -> Array:
        """(n, 2), m. Change it in place or assign to it; each step makes a new array."""
        return self._positions

    @positions.setter
    def positions(self, value: Any) -> None:
        self._positions = self._for_each_point("positions", value, FAR)

    @property
    def velocities(self) -> Array:
        """(n, 2), m/s. Change it in place or assign to it; each step makes a new array."""
        return self._velocities

    @velocities.setter
    def velocities(self, value: Any) -> None:
        self._velocities = self._for_each_point("velocities", value, MAX_SPEED)

    @property
    def masses(self) -> Array:
        """A copy of each point's mass, kg."""
        return read_only(self._points["mass"].copy())

    @property
    def pinned(self) -> Array:
        """A copy of whether each point is pinned."""
        return read_only(self._points["pinned"].copy())

    @property
    def links(self) -> Array:
        """(m, 2): a copy of the two points of each link and spring, cut ones included."""
        return read_only(np.column_stack([self._links["a"], self._links["b"]]))

    @property
    def intact(self) -> Array:
        """For each link, False once it is cut or torn."""
        return read_only(~self._links["cut"])

    @property
    def lengths(self) -> Array:
        """Each link's rest length, m. Change it in place to pay rope out, or to drive a spring."""
        return self._lengths

    @lengths.setter
    def lengths(self, value: Any) -> None:
        array = checks.floats("lengths", value)
        if array.shape != self._lengths.shape:
            raise ValueError(f"lengths must be {len(self._links)} numbers, not {brief(value)}")
        require_within("a length", array, 0, FAR)
        self._lengths = array

    def point(self, position: XY, mass: float = 1, velocity: XY = (0, 0), radius: float = 0) -> int:
        """Add a point (m, kg, m/s) and return its index. Points with a `radius` (m) collide."""
        place = checks.pair("position", position, unit="m")
        return self._add_points(np.array([place]), mass, velocity, radius)[0]

    def link(
        self,
        a: int,
        b: int,
        stiffness: float = 1,
        length: float | None = None,
        *,
        slack: bool = False,
        tear: float | None = None,
    ) -> int:
        """Keep two points `length` (m) apart, by default as they are now. Returns its index.

        `stiffness` runs from 0 to 1, which is rigid. A `slack` link resists only stretching.
        It breaks when its strain passes `tear` (0.5 is 50% longer).
        """
        style = link_style(stiffness, slack, tear)
        return self._add_link(a, b, length, style)

    def spring(
        self, a: int, b: int, k: float = 50, length: float | None = None, damping: float = 0
    ) -> int:
        """Join two points by a spring of `k` N/m and `damping` N·s/m. Returns its link index."""
        style = {
            "k": checks.number("k", k, TINY, 1e9, "N/m"),
            "damping": checks.number("damping", damping, 0, 1e9, "N·s/m"),
        }
        return self._add_link(a, b, length, style)

    def angle(self, a: int, b: int, c: int, stiffness: float = 1, limits: XY | None = None) -> None:
        """Keep the angle at `b` as it is now.

        With `limits=(least, most)`, c may swing freely about b by that many degrees from here,
        anticlockwise being positive.
        """
        a, b, c = self._distinct("an angle", a=a, b=b, c=c)
        stiffness = checks.number("stiffness", stiffness, 0, 1)
        low, high = (0, 0) if limits is None else checks.pair("limits", limits, -180, 180, "°")
        if low > high:
            raise ValueError(f"limits must be (least, most), not {brief(limits)}")
        u, v = self._positions[[a, c]] - self._positions[b]
        now = math.atan2(u[0] * v[1] - u[1] * v[0], u @ v)
        rest, play = now + math.radians(low + high) / 2, math.radians(high - low) / 2
        self._extend(
            _angles=rows(ANGLE, 1, a=a, b=b, c=c, rest=rest, play=play, stiffness=stiffness)
        )

    def pin(self, point: int, position: XY | None = None) -> None:
        """Fix a point where it is. With `position` (m), its pin moves there in the next step.

        Reset keeps the pin, unless the point was caught in mid-motion.
        """
        i = self._index("point", point)
        place = checks.pair("position", self._positions[i] if position is None else position)
        made = self._points[i]
        if self.time == 0 or (not made["pinned"] and (made["x"], made["y"]) == place):
            self._pin(i)
        elif not made["pinned"]:
            self._points = edited(self._points, i, pinned=True)
        self._anchors[i] = place

    def unpin(self, point: int) -> None:
        """Let a pinned point go. Reset pins it again, unless it was let go before time began."""
        i = self._index("point", point)
        built = self._points["built_pinned"][i] and self.time > 0
        points = edited(self._points, i, pinned=False, built_pinned=built)
        if self.time == 0:
            self._rebuilt(_points=points)
        else:
            self._points = points

    def disc(self, center: XY, radius: float) -> None:
        """Add a fixed disc (m) that points cannot enter: a peg or a bumper."""
        center = checks.pair("center", center, unit="m")
        self.segment(center, center, radius)

    def segment(self, start: XY, end: XY, radius: float = 0.03) -> None:
        """Add a fixed bar, `radius` (m) thick on each side, that points cannot cross."""
        (px, py), (qx, qy) = checks.pair("start", start), checks.pair("end", end)
        radius = checks.number("radius", radius, TINY, FAR, "m")
        require_room("obstacles", len(self._obstacles) + 1, MAX_OBSTACLES)
        self._extend(_obstacles=rows(OBSTACLE, 1, px=px, py=py, qx=qx, qy=qy, radius=radius))

    def _pin(self, points: Any) -> None:
        self._rebuilt(_points=edited(self._points, points, pinned=True, built_pinned=True))

    def _add_points(self, places: Array, mass: Any, velocity: Any, radius: Any) -> range:
        first, count = len(self._points), len(places)
        require_room("points", first + count, MAX_POINTS)
        vx, vy = checks.pair("velocity", velocity, -MAX_SPEED, MAX_SPEED, "m/s")
        mass = checks.number("mass", mass, TINY, MAX_MASS, "kg")
        radius = checks.number("radius", radius, 0, FAR, "m")
        x, y = places.T
        self._extend(
            _points=rows(POINT, count, mass=mass, radius=radius, x=x, y=y, vx=vx, vy=vy),
            _positions=places,
            _anchors=places,
            _velocities=np.full((count, 2), (vx, vy)),
        )
        return range(first, first + count)

    def _add_link(self, a: int, b: int, length: float | None, style: dict[str, Any]) -> int:
        a, b = self._distinct("a link", a=a, b=b)
        if length is not None:
            length = checks.number("length", length, 0, FAR, "m")
        return self._add_links([a], [b], style, length)[0]

    def _add_links(self, a: Any, b: Any, style: dict[str, Any], length: Any = None) -> range:
        first, count = len(self._links), len(a)
        require_room("links", first + count, MAX_LINKS)
        if length is None:
            length = np.hypot(*(self._positions[a] - self._positions[b]).T)
            require_within("the distance between a link's points", length, 0, FAR)
        new = rows(LINK, count, a=a, b=b, built_length=length, **style)
        self._extend(_links=new, _lengths=new["built_length"], _tensions=np.zeros(count))
        return range(first, first + count)

    def _extend(self, **more: Array) -> None:
        """Lengthen several arrays in one go, so that an interrupt cannot leave them unequal."""
        longer = {}
        for name, new in more.items():
            room = self._cache.get(name) or self._cache.setdefault(name, Room())
            longer[name] = room.extended(getattr(self, name), new)
        self._rebuilt(**longer)

    def _rebuilt(self, **arrays: Array) -> None:
        """Take a change to what the world is made of, noting if it comes from outside `build`."""
        vars(self).update(arrays, _by_hand=self._by_hand or not self._busy)

    def _index(self, name: str, value: Any) -> int:
        count = len(self._points)
        if count == 0:
            raise ValueError(f"{name} cannot be {brief(value)}: add points first, with point()")
        return checks.integer(f"{name}, the index of a point,", value, -count, count - 1) % count

    def _distinct(self, what: str, **points: Any) -> list[int]:
        indices = [self._index(name, value) for name, value in points.items()]
        if len(set(indices)) < len(indices):
            raise ValueError(f"{what} needs {len(indices)} different points, not {indices}")
        return indices

    def _for_each_point(self, name: str, value: Any, limit: float) -> Array:
        array = checks.points(name, value)
        if len(array) != len(self._points) or (np.abs(array) > limit).any():
            raise ValueError(
                f"{name} must be {len(self._points)} pairs within ±{limit:g}, not {brief(value)}"
            )
        return np.ascontiguousarray(array)

    def _refuse_nonsense(self) -> None:
        """The arrays can be edited in place, so look before the loops do."""
        if _all_sane(self._positions, self._velocities, self._lengths):
            return
        for name, least in (("positions", -HUGE), ("velocities", -HUGE), ("lengths", 0)):
            array = getattr(self, name)
            if len(wrong := np.argwhere(~((array >= least) & (array <= HUGE)))):
                where = tuple(wrong[0].tolist())
                raise ValueError(
                    f"{name}{list(where)} is {array[where]}: give it a finite value from "
                    f"{least:g} to {HUGE:g}, or reset()"
                )

    def _check_state(self) -> None:
        # Compiled loops do not check their indices, so a wrong file must be stopped here.
        points, links = len(self._points), len(self._links)
        shapes = {"positions": (points, 2), "velocities": (points, 2), "anchors": (points, 2)}
        for name, shape in {**shapes, "lengths": (links,), "tensions": (links,)}.items():
            if getattr(self, "_" + name).shape != shape:
                raise ValueError(f"{name} has shape {getattr(self, '_' + name).shape}, not {shape}")
        for name, table, ends in (("links", self._links, "ab"), ("angles", self._angles, "abc")):
            for end in ends:
                require_within(f"a point in {name}", table[end], 0, points - 1)
            require_within(f"a stiffness in {name}", table["stiffness"], 0, 1)
            if (table["a"] == table["b"]).any():
                raise ValueError(f"one of the {name} joins a point to itself")
        require_within("a mass", self._points["mass"], TINY, MAX_MASS)
        require_within("a radius", self._points["radius"], 0, FAR)
        require_within("a length", self._lengths, 0, FAR)
        for column in ("k", "damping", "tear"):
            require_within(f"a link's {column}", self._links[column], 0, 1e9)


def link_style(stiffness: Any, slack: Any = False, tear: Any = None) -> dict[str, Any]:
    """Checked columns for the table of links."""
    return {
        "stiffness": checks.number("stiffness", stiffness, 0, 1),
        "slack": checks.flag("slack", slack),
        "tear": 0 if tear is None else checks.number("tear", tear, TINY, 1e3),
    }


def require_room(what: str, total: int, limit: int) -> None:
    if total > limit:
        raise ValueError(f"that would make {total:,} {what}; a World holds at most {limit:,}")


def require_within(what: str, values: Array, low: float, high: float) -> None:
    outside = values[~((values >= low) & (values <= high))]
    if len(outside):
        raise ValueError(f"{what} is {outside[0]}, outside {low:g} to {high:g}")


@kernel
def _all_sane(positions: Any, velocities: Any, lengths: Any) -> bool:
    """Is all within HUGE? NumPy would take longer to say than a small world takes to step."""
    sane = 0  # a NaN fails every comparison
    for i in range(len(positions)):
        for axis in range(2):
            sane += (abs(positions[i, axis]) <= HUGE) & (abs(velocities[i, axis]) <= HUGE)
    for k in range(len(lengths)):
        sane += (lengths[k] >= 0) & (lengths[k] <= HUGE)
    return sane == 2 * len(positions) + len(lengths)
