"""World: points and links under gravity, with a floor, walls and a hand."""

import math
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from .. import checks
from ..checks import FAR, XY, Array, read_only
from ..params import param
from ..picture import Picture
from ..state import State
from . import looks, stepping
from .builders import Builders
from .geometry import crossed
from .tables import edited

PIN_RATE, PIN_SPEED = 20.0, 15.0  # rad/s and m/s: how a dragged pin follows, when accurate
TRAIL = 240  # frames


class World(Builders):
    """Points joined by links, springs and angles. Lengths are in metres, with y up.

    Fill one with `point`, `link`, `pin` and the builders, or subclass it and do that in `build`.
    The floor is at y = 0 and the walls at x = 0 and x = size[0]; there is no ceiling.
    """

    gravity: float = param(
        9.81, 0, 25, unit="m/s²", valid=(-1e4, 1e4), help="Earth 9.81, Moon 1.62"
    )
    friction: float = param(
        0, 0, 3, unit="1/s", valid=(0, 1e4), help="Air drag: speed shrinks by exp(-friction × time)"
    )
    steps: int = param(
        16,
        1,
        64,
        valid=(1, 1024),
        help="Substeps (accurate) or relaxation passes (classic) a frame",
    )
    solver: str = param(
        "accurate",
        choices=("accurate", "classic"),
        help="Accurate keeps energy and lengths; classic is the stretchy method of browser games",
    )
    ground_friction: float = param(
        0.2, 0, 1, valid=(0, 10), help="Coulomb's μ (accurate), or the speed lost a frame (classic)"
    )
    bounce: float = param(
        0.3, 0, 1, valid=(0, 1), help="The share of speed kept in a hit (accurate)"
    )
    wind: float = param(
        0, -15, 15, unit="m/s²", valid=(-1e4, 1e4), help="A steady push to the right"
    )
    color_by: str = param(
        "body", choices=("body", "strain", "tension"), help="What the colour of a link shows"
    )
    show_velocity: bool = param(False, help="Green arrows: where each point is heading")
    show_forces: bool = param(False, help="Grey arrows: weight. Red: the pull of the links")
    show_trail: bool = param(False, help="The recent path of the traced points")
    show_grid: bool = param(False, help="Lines one metre apart")
    size: XY = param((8, 5), unit="m", valid=(1e-3, FAR), rebuild=True, help="Width and height")
    walls: bool = param(True, help="A floor and two walls")

    controls: ClassVar[tuple[str, ...]] = ("gravity", "friction", "steps", "solver")
    tools: ClassVar[tuple[str, ...]] = ("grab", "cut", "pin")
    units = {
        "kinetic": "J", "potential": "J", "energy": "J", "stretch": "m/m", "tension": "N",
        "energy_removed": "J",
    }  # fmt: skip

    def build(self) -> None:
        """Add a scene's parts to the empty world. Runs at the start and at every reset."""

    def reset(self) -> None:
        """Go back to the start. Parts and pins that were added from outside `build` are kept.

        A scene loses them when a parameter rebuilds it, or if it has a `reset` of its own.
        """
        by_hand = vars(self).get("_by_hand", False)  # not set yet, the first time
        if by_hand and self._untouched():
            self._note_start()
        self.held: int | None = None  # the point in the hand
        self.disturbed = False  # has anything but its own motion changed it since the start?
        self._hand, self._trail = (0.0, 0.0), np.zeros((0, 0, 2))
        self._substeps, self._compromise, self._removed = 0, 0.0, 0.0
        if by_hand and type(self).reset is World.reset:
            self._rewind()
        else:
            self._clear()
            self.bodies = []
            self.traced = [-1]
            self.build()

    def changed(self, name: str) -> None:
        if self.parameters[name].rebuild and type(self).build is not World.build:
            self._by_hand = False
        if name in ("gravity", "friction", "wind") and self.time > 0:
            self.disturbed = True

    def advance(self, dt: float) -> None:
        self._refuse_nonsense()
        if self.held is not None and self._points["pinned"][self.held]:
            self._move_pin(self.held, 0 if self.solver == "classic" else dt)
        stepping.step(self, dt)
        self._tear()
        if self.show_trail or len(self._trail):
            self._extend_trail()

    def wind_now(self) -> float:
        """The sideways push (m/s²) in this frame. Override it for gusts."""
        return self.wind

    @property
    def traced(self) -> list[int]:
        """The points that leave a trail."""
        return vars(self)["traced"]

    @traced.setter
    def traced(self, points: Any) -> None:
        given = np.ravel(points).tolist()
        vars(self)["traced"] = [checks.integer("each of traced", point) for point in given]

    @property
    def tensions(self) -> Array:
        """The force in each link and spring in the last frame, N. Negative is a push."""
        return read_only(np.where(self._links["cut"], 0, stepping.tensions(self)))

    @property
    def strains(self) -> Array:
        """How much longer each link is than at rest, as a fraction; 0 if it is cut."""
        links, lengths = self._links, self._lengths
        dx, dy = (self._positions.take(links["b"], 0) - self._positions.take(links["a"], 0)).T
        counts, ratios = (lengths > 0) & ~links["cut"], np.ones(len(links))
        np.divide(np.sqrt(dx * dx + dy * dy), lengths, out=ratios, where=counts)
        return read_only(ratios - 1)

    def measure(self) -> dict[str, float]:
        """Energies, the worst stretch and tension, and how hard the solver had to work.

        `compromise` is the share of the last frame's substeps that left links over 0.1% out or had
        to soften a spring. `energy_removed` is all that the solver has taken out to stay stable.
        """
        kinetic, potential, stretch, tension = stepping.survey(self)
        return {
            "kinetic": kinetic, "potential": potential, "energy": kinetic + potential,
            "stretch": stretch, "tension": tension,
            "substeps": self._substeps, "compromise": self._compromise,
            "energy_removed": self._removed,
        }  # fmt: skip

    def bounds(self) -> tuple[float, float, float, float]:
        """The part of the plane to show: left, bottom, right, top (m)."""
        width, height = self.size
        return 0, -0.03 * height if self.walls else 0, width, height

    def picture(self) -> Picture:
        return looks.picture(self)

    # The pointer

    def nearest(self, position: XY) -> int | None:
        """The point that a pointer here would take, or None if there is none in reach."""
        offsets = self._positions - checks.pair("position", position, unit="m")
        if len(offsets) == 0:
            return None
        left, bottom, right, top = self.bounds()
        distances = np.hypot(*offsets.T) - self._points["radius"]
        best = int(distances.argmin())
        return best if distances[best] <= 0.04 * max(right - left, top - bottom) else None

    def hover(self, position: XY | None) -> XY | None:
        point = self.nearest(position) if self.held is None and position is not None else self.held
        return None if point is None else tuple(self._positions[point])

    def grab(self, position: XY) -> int | None:
        """Take hold of the nearest point or pin in reach, and return its index."""
        self.held = self.nearest(position)
        self.disturbed = self.disturbed or self.held is not None
        self.drag(position)
        return self.held

    def drag(self, position: XY) -> None:
        """Move the hand to `position` (m); the point follows as the world steps."""
        self._hand = checks.pair("position", position, unit="m")

    def release(self) -> None:
        self.held = None

    def pose(self) -> None:
        if self.held is None:
            return
        self._refuse_nonsense()
        if self._points["pinned"][self.held]:
            self._move_pin(self.held, 0)
        posed = stepping.pose(self)
        self._velocities[np.hypot(*(posed - self._positions).T) > 1e-3] = 0
        self._positions = posed

    def cut(self, p: XY, q: XY) -> list[int]:
        """Cut every link that the stroke from p to q (m) crosses, and return their indices."""
        p, q = checks.pair("p", p, unit="m"), checks.pair("q", q, unit="m")
        starts, ends = self._positions[self._links["a"]], self._positions[self._links["b"]]
        hit = np.flatnonzero(crossed(starts, ends, p, q) & self.intact).tolist()
        if hit:
            self.unlink(hit)
        return hit

    def unlink(self, links: Any) -> None:
        """Cut one link, or a list of them, by index. Reset mends them."""
        many, last = isinstance(links, (list, tuple, range, set)), len(self._links) - 1
        given = links if many else np.ravel(links).tolist()
        if last < 0 and len(given):
            raise ValueError(f"there is no link {checks.brief(links)}: this world has none yet")
        chosen = [checks.integer("a link's index", k, 0, last) for k in given]
        self._links, self.disturbed = edited(self._links, chosen, cut=True), True

    def toggle_pin(self, position: XY) -> None:
        """Pin the nearest point in reach, or unpin it. Reset undoes this."""
        point = self.nearest(position)
        if point is not None:
            self._points = edited(self._points, point, pinned=not self._points["pinned"][point])
            self._anchors[point], self.disturbed = self._positions[point], True

    def _before_step(self) -> State:
        # World's own step replaces arrays and edits none, but for the anchor of a held pin.
        may_edit = self._has_own_ways() or self.held is not None
        before = self._snapshot() if may_edit else self._state()
        if self._by_hand and self._untouched():  # now, before a subclass's `advance` kicks it
            self._note_start()
        return before

    def _has_own_ways(self) -> bool:
        """Might a subclass do more in a step than the solver does?"""
        cls = type(self)
        return (cls.step, cls.advance, cls.wind_now) != (World.step, World.advance, World.wind_now)

    def _quick_step(self) -> Callable[[], None]:
        """If the solver alone acts on this world, its work need be prepared only once."""
        eventful = self.held is not None or self.show_trail or len(self._trail)
        changing = self._links["tear"].any() or np.count_nonzero(self._points["radius"]) > 1
        if self._has_own_ways() or eventful or changing or self.solver == "classic":
            return super()._quick_step()
        self._refuse_nonsense()
        return stepping.steady_step(self)

    def _untouched(self) -> bool:
        """Has it yet to take a step, or be handled?"""
        return self._substeps == 0 and not self.disturbed

    def _move_pin(self, point: int, dt: float) -> None:
        """Send a held pin after the hand: at once if `dt` is 0, or else without a jerk."""
        here, hand = self._positions[point], np.array(self._hand)
        if self.walls:
            hand = np.clip(hand, 0, (self.size[0], FAR))
        if dt:  # a critically damped spring, solved for the end of the frame
            pull = self._velocities[point] + PIN_RATE**2 * dt * (hand - here)
            velocity = pull / (1 + PIN_RATE * dt) ** 2
            hand = here + velocity * dt * PIN_SPEED / max(math.hypot(*velocity), PIN_SPEED)
        self._anchors[point] = hand

    def _tear(self) -> None:
        links = self._links
        if self._cache.get("untearable") is links:  # looking costs as much as a small world's step
            return
        if not links["tear"].any():
            self._cache["untearable"] = links
        elif (torn := (links["tear"] > 0) & (self.strains > links["tear"])).any():
            self.unlink(np.flatnonzero(torn))

    def _extend_trail(self) -> None:
        """Note where the traced points are; or drop the trail, if it is no longer shown."""
        traced = self.traced if len(self._positions) else []
        now = self._positions[[self._index("each of traced", point) for point in traced]][None]
        fits = self._trail.shape[1:] == now.shape[1:]
        self._trail = np.concatenate([self._trail[1 - TRAIL :], now]) if fits else now
        if not self.show_trail:
            self._trail = self._trail[:0]

    def _check_state(self) -> None:
        super()._check_state()
        last = len(self._points) - 1
        if self.held is not None:
            checks.integer("held", self.held, 0, last)
        for point in self.traced if last >= 0 else ():
            self._index("each of traced", point)
        self._hand = checks.pair("hand", self._hand)
