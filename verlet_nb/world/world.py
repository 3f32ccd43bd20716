"""World: points and links under gravity, with a floor, walls and a hand.

This file is its public face. The data is in a Structure, and a solver moves that on.
"""

import contextlib
import inspect
import operator
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np

from ..core import checks, newer
from ..core.checks import FAR, XY, Array, brief, read_only
from ..core.model import Model, is_busy, saved_names
from ..core.params import param
from ..core.picture import Picture, shared_bounds
from ..core.state import cache, replace_state, state_of
from . import applied, books, builders, companions, drawing, free_body, hand, setup
from .accurate.solver import AccurateSolver
from .classic.solver import ClassicSolver
from .frame import Frame, frame_for
from .geometry import crossed
from .parts import LOOK, Body
from .structure import MAX_SPEED, SAVED, Structure

SOLVERS = {"accurate": AccurateSolver, "classic": ClassicSolver}
SETTINGS = operator.itemgetter(  # all at once: one by one costs a tenth of a small frame
    "steps", "gravity", "friction", "ground_friction", "bounce", "walls", "size"
)
TRAIL = 240  # frames
BOOKS = ("gravitational", "elastic", "thermal", "work")


class World(Model):
    """Points joined by links, springs and angles. Lengths are in metres, with y up.

    Fill one with `point`, `link`, `pin` and the builders, or subclass it and do that in `build`.
    The floor is at y = 0 and the walls at x = 0 and x = size[0]; there is no ceiling.

    >>> world = vn.World()
    >>> top, bob = world.point((4, 4)), world.point((4, 3), mass=2)
    >>> link = world.link(top, bob)
    >>> world.pin(top)
    >>> world.step(60)
    >>> print(f"{world.tensions[link]:.2f} N")
    19.62 N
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
        choices=tuple(SOLVERS),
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
    show_forces: bool = param(False, help="A free-body diagram: an arrow for each force")
    show_trail: bool = param(False, help="The recent path of the traced points")
    show_grid: bool = param(False, help="Lines one metre apart")
    size: XY = param((8, 5), unit="m", valid=(1e-3, FAR), rebuild=True, help="Width and height")
    walls: bool = param(True, help="A floor and two walls")

    controls: ClassVar[tuple[str, ...]] = ("gravity", "friction", "steps", "solver")
    tools: ClassVar[tuple[str, ...]] = ("grab", "cut", "pin")
    _notes_strays_ = True  # does its picture say where points have gone, if they leave it?
    units = {
        "kinetic": "J", "potential": "J", "energy": "J", "stretch": "m/m", "tension": "N",
        "energy_removed": "J", **dict.fromkeys(BOOKS, "J"),
    }  # fmt: skip

    _newer_: ClassVar[tuple[str, ...]] = ("add_force", "drive", "forces")
    _saved_ = {name: f"_World__structure.{name}" for name in SAVED} | {
        "held": "held", "hand": "_hand", "disturbed": "disturbed", "trail": "_trail",
    }  # fmt: skip

    def __post_init__(self) -> None:
        self.__structure = Structure()  # two underscores, so that no subclass can use its name
        super().__post_init__()

    # Starting

    def build(self) -> None:
        """Add a scene's parts to the empty world. Runs at the start and at every reset."""

    def reset(self) -> None:
        """Clear the world, run `build`, and put back what was added from outside."""
        self.__structure = Structure()
        self.held: int | None = None  # the point in the hand
        self.disturbed = False  # has anything but its own motion changed it since the start?
        self._hand, self._trail = (0.0, 0.0), np.zeros((0, 0, 2))
        self.build()

    def _restart_(self, reset: Callable[[], None]) -> None:
        old, attributes = self.__structure, vars(self).copy()
        setup.note_start(old)
        companions.note_growth(old, attributes)
        super()._restart_(reset)
        if (new := self.__structure) is not old:  # unless a subclass's `reset` left out super()
            setup.note_built(new)
            in_place = setup.put_back(old, new)
            new.companions = companions.put_back(old.companions, attributes, vars(self), in_place)
            self.__watch_own_attributes()

    def __watch_own_attributes(self) -> None:
        declared = {path.partition(".")[0] for path in saved_names(type(self)).values()}
        companions.note_sizes(self.__structure, vars(self), state_of(self).keys() - declared)

    def set(self, **values: Any) -> None:
        """Change several parameters at once. If any value is refused, none changes."""
        if is_busy(self) or not values:
            return super().set(**values)
        with setup.own_changes(self.__structure):
            super().set(**values)

    def changed(self, name: str) -> None:
        if name in ("gravity", "friction", "wind") and self.time > 0:
            self.disturbed = True

    # One frame

    def _advance_(self, dt: float) -> None:
        s = self.__structure
        if not s.begun:
            setup.begin(s)
        if s.sizes:  # a subclass has attributes of its own
            companions.note_growth(s, vars(self))
        self.advance(dt)
        if s.sizes:
            companions.note_sizes(self.__structure, vars(self), s.sizes)

    def advance(self, dt: float) -> None:
        s, own = self.__structure, self.__dict__  # a parameter is read faster from there
        s.require_sane()
        if self.held is not None:
            self.__move_held_pin(0 if self.solver == "classic" else dt)
        if own["solver"] == "classic" and not s.relaxed:  # which cannot open the books itself
            energy = World.measure(self)["energy"]
            books.enter(s, energy, energy, 0, 0, 0)
        self.__solver(own["solver"]).step(s, self.__frame(dt), own["time"])
        if s.forces and not s.is_sane():
            raise FloatingPointError(applied.BLOWN_UP)
        if s.can_tear and len(torn := s.overstrained()):
            self.unlink(torn)
        if own["show_trail"] or len(self._trail):
            self.__extend_trail()

    def wind_now(self) -> float:
        """The sideways push (m/s²) in this frame. Override it for gusts."""
        return self.wind

    def __frame(self, dt: float) -> Frame:
        held = -1 if self.held is None or self.__structure.pinned[self.held] else self.held
        wind = float(self.wind_now())
        return frame_for(float(dt), wind, held, self._hand, SETTINGS(self.__dict__))

    def __solver(self, name: str) -> Any:
        try:
            return cache(self)[name]
        except KeyError:
            return cache(self).setdefault(name, SOLVERS[name]())

    def __extend_trail(self) -> None:
        """Note where the traced points are; or drop the trail, if it is no longer shown."""
        s = self.__structure
        traced = [s.index("each of traced", point) for point in s.traced if len(s.points)]
        now = s.positions.take(traced, 0)[None]
        fits = self._trail.shape[1:] == now.shape[1:]
        self._trail = np.concatenate([self._trail[1 - TRAIL :], now]) if fits else now
        if not self.show_trail:
            self._trail = self._trail[:0]

    # Adding parts

    def point(self, position: XY, mass: float = 1, velocity: XY = (0, 0), radius: float = 0) -> int:
        """Add a point (m, kg, m/s) and return its index. Points with a `radius` (m) collide."""
        place = np.array([checks.pair("position", position, unit="m")])
        return builders.points(self.__to_edit(), place, mass, radius, velocity)[0]

    def link(
        self, a: int, b: int, stiffness: float = 1, length: float | None = None,
        *, slack: bool = False, tear: float | None = None,
    ) -> int:  # fmt: skip
        """Keep two points `length` (m) apart, by default as they are now. Returns its index.

        `stiffness` runs from 0 to 1, which is rigid. A `slack` link resists only stretching.
        It breaks when its strain passes `tear` (0.5 is 50% longer).
        """
        style = builders.link_style(stiffness, slack, tear)
        return builders.link(self.__to_edit(), a, b, length, style)

    def spring(
        self, a: int, b: int, k: float = 50, length: float | None = None, damping: float = 0
    ) -> int:
        """Join two points by a spring of `k` N/m and `damping` N·s/m. Returns its link index."""
        return builders.link(self.__to_edit(), a, b, length, builders.spring_style(k, damping))

    def angle(self, a: int, b: int, c: int, stiffness: float = 1, limits: XY | None = None) -> None:
        """Keep the angle at `b` as it is now.

        With `limits=(least, most)`, c may swing freely about b by that many degrees from here,
        anticlockwise being positive.
        """
        builders.angle(self.__to_edit(), a, b, c, stiffness, limits)

    def pin(self, point: int, position: XY | None = None) -> None:
        """Fix a point where it is. With `position` (m), its pin moves there in the next step.

        Reset keeps the pin, unless the point was caught in mid-motion.
        """
        s = self.__to_edit()
        i = s.index("point", point)
        place = checks.pair("position", s.positions[i] if position is None else position)
        unmoved = not s.pinned[i] and (s.points["x"][i], s.points["y"][i]) == place
        s.set_anchor(i, place)
        s.set_pinned(i, True, from_start=self.time == 0 or unmoved)

    def unpin(self, point: int) -> None:
        """Let a pinned point go. Reset pins it again, unless it was let go before time began."""
        s = self.__to_edit()
        s.set_pinned(s.index("point", point), False, from_start=self.time == 0)

    def disc(
        self, center: XY, radius: float,
        *, friction: float | None = None, static_friction: float | None = None,
    ) -> None:  # fmt: skip
        """Add a fixed disc (m): a peg or a bumper. Its friction is as for a `segment`."""
        center = checks.pair("center", center, unit="m")
        if friction is static_friction is None:  # all that a subclass's `segment` may take
            return self.segment(center, center, radius)
        builders.segment(self.__to_edit(), center, center, radius, friction, static_friction)

    def segment(
        self, start: XY, end: XY, radius: float = 0.03,
        *, friction: float | None = None, static_friction: float | None = None,
    ) -> None:  # fmt: skip
        """Add a fixed bar, `radius` (m) thick on each side.

        Bars end to end make a smooth track, if each turns by under 30° and they are not too coarse.
        `friction` is Coulomb's μ while sliding, by default the world's `ground_friction`.
        `static_friction` is μ at rest, by default the same.
        """
        builders.segment(self.__to_edit(), start, end, radius, friction, static_friction)

    def add_force(
        self, force: Callable[[Array, Array, float], Any], name: str | None = None,
        *, dissipative: bool = False,
    ) -> None:  # fmt: skip
        """Add `force(x, v, t)`: from positions and velocities, both (n, 2), to newtons, (n, 2).

        What it does counts as `work`; or, if it is `dissipative`, what it takes as `thermal`.

        >>> world = vn.World(walls=False)
        >>> ball = world.point((0, 0), mass=2)
        >>> world.add_force(lambda x, v, t: -10 * v, name="water")
        >>> world.step(180)
        >>> print(f"{world.velocities[ball, 1]:.3f} m/s")
        -1.962 m/s
        """
        self.__to_edit().add_force(applied.force(force, name, dissipative))

    def drive(self, point: int, path: Callable[[float], XY]) -> None:
        """Pin a point to `path(t)`, which gives its (x, y) in metres. `pin` or `unpin` ends that.

        >>> world = vn.World()
        >>> world.drive(world.point((1, 4)), lambda t: (1 + 2 * t, 4))
        >>> world.step(60)
        >>> world.positions.round(6).tolist()
        [[3.0, 4.0]]
        """
        s = self.__to_edit()
        checks.function("path", path, "t")
        drive = applied.Applied(path, point=s.index("point", point))
        s.add_drive(drive, applied.place(drive, self.time))

    def __to_edit(self) -> Structure:
        """The structure, told whether the change is the model's own or comes from outside."""
        self.__structure.outside = not is_busy(self)
        return self.__structure

    # Builders. They return a Body, and take its look as keywords: color, width, dots and fill.

    @contextlib.contextmanager
    def body(self, **look: Any) -> Iterator[Body]:
        """`with world.body(color="red"):` gives one look to all that the block adds.

        If the block fails, nothing of it stays.
        """
        for name in look:
            checks.choice("a body's look", name, LOOK)
        body = Body(range(0), range(0), **look)
        attributes, before = state_of(self), self.__structure.checkpoint()
        try:
            yield body
        except BaseException:
            replace_state(self, attributes)
            self.__structure = before
            raise
        body.points = range(len(before.points), len(self.__structure.points))
        body.links = range(len(before.links), len(self.__structure.links))
        self.bodies.append(body)

    def line(
        self, positions: Any, stiffness: float = 1, *, closed: bool = False, mass: float = 1,
        radius: float = 0, slack: bool = False, tear: float | None = None, **look: Any,
    ) -> Body:  # fmt: skip
        """Points of `mass` (kg) at `positions` (m), each linked to the next."""
        style = builders.link_style(stiffness, slack, tear)
        with self.__body_of(World.line, look) as body:
            builders.line(self.__to_edit(), positions, closed, mass, radius, style)
        return body

    def rope(
        self, start: XY | int, end: XY | int, segments: int = 20, stiffness: float = 1,
        *, length: float | None = None, mass: float = 1, end_mass: float | None = None,
        radius: float = 0, slack: bool = False, tear: float | None = None, **look: Any,
    ) -> Body:  # fmt: skip
        """A rope between two ends, each a position (m) or the index of a point to tie it to.

        A `length` (m) longer than the gap makes it sag. `mass` (kg) is that of each new point,
        and `end_mass` that of the last. Nothing is pinned.

        >>> world = vn.World()
        >>> rope = world.rope((4, 4), (6, 4), segments=10, color="teal")
        >>> world.pin(rope.points[0])
        >>> rope.points
        range(0, 11)
        """
        s, style = self.__to_edit(), builders.link_style(stiffness, slack, tear)
        with self.__body_of(World.rope, look) as body:
            builders.rope(s, start, end, segments, length, mass, end_mass, radius, style)
        return body

    def cloth(
        self, corner: XY, columns: int = 16, rows: int = 12, spacing: float = 0.2,
        stiffness: float = 1, *, pin_every: int = 3, mass: float = 1, slack: bool = False,
        tear: float | None = None, **look: Any,
    ) -> Body:  # fmt: skip
        """A net of points `spacing` (m) apart, row by row from its top left `corner`.

        The top row is pinned at both ends and at every `pin_every`-th point; 0 pins nothing.
        """
        style = builders.link_style(stiffness, slack, tear)
        with self.__body_of(World.cloth, look) as body:
            builders.cloth(self.__to_edit(), corner, columns, rows, spacing, pin_every, mass, style)
        return body

    def tire(
        self, center: XY, radius: float = 0.5, segments: int = 16, stiffness: float = 1,
        *, spokes: float = 0.3, mass: float = 1, **look: Any,
    ) -> Body:  # fmt: skip
        """A ring of tread on a hub, which is its last point. `spokes` is their stiffness."""
        style = builders.link_style(stiffness)
        with self.__body_of(World.tire, look) as body:
            builders.tire(self.__to_edit(), center, radius, segments, spokes, mass, style)
        return body

    def __body_of(self, builder: Any, look: dict[str, Any]) -> Any:
        """`body` for a builder, where what is no look may be a misspelt argument."""
        for name in look.keys() - LOOK:
            known = [*list(inspect.signature(builder).parameters)[1:-1], *LOOK]
            advice = checks.suggest(name, known)
            raise TypeError(f"{builder.__name__}() has no argument {name!r}. {advice}")
        return self.body(**look)

    # Reading and changing

    @property
    def positions(self) -> Array:
        """(n, 2), m. Change it in place or assign to it; each step makes a new array."""
        return self.__structure.positions

    @positions.setter
    def positions(self, value: Any) -> None:
        self.__structure.positions = self.__for_each_point("positions", value, FAR)

    @property
    def velocities(self) -> Array:
        """(n, 2), m/s. Change it in place or assign to it; each step makes a new array."""
        return self.__structure.velocities

    @velocities.setter
    def velocities(self, value: Any) -> None:
        self.__structure.velocities = self.__for_each_point("velocities", value, MAX_SPEED)

    def __for_each_point(self, name: str, value: Any, limit: float) -> Array:
        array, count = checks.points(name, value), len(self.__structure.points)
        if len(array) != count or (np.abs(array) > limit).any():
            raise ValueError(f"{name} must be {count} pairs within ±{limit:g}, not {brief(value)}")
        return np.ascontiguousarray(array)

    @property
    def lengths(self) -> Array:
        """Each link's rest length, m. Change it in place to pay rope out, or to drive a spring."""
        return self.__structure.lengths

    @lengths.setter
    def lengths(self, value: Any) -> None:
        array = checks.floats("lengths", value)
        if array.shape != self.lengths.shape:
            raise ValueError(f"lengths must be {len(self.lengths)} numbers, not {brief(value)}")
        checks.require_within("a length", array, 0, FAR)
        self.__structure.lengths = array

    @property
    def bodies(self) -> list[Body]:
        """What the builders have made."""
        return self.__structure.bodies

    @bodies.setter
    def bodies(self, bodies: list[Body]) -> None:
        self.__structure.bodies = bodies

    @property
    def traced(self) -> list[int]:
        """The points that leave a trail."""
        return self.__structure.traced

    @traced.setter
    def traced(self, points: Any) -> None:
        given = np.ravel(points).tolist()
        self.__structure.traced = [checks.integer("each of traced", point) for point in given]

    @property
    def masses(self) -> Array:
        """A copy of each point's mass, kg."""
        return read_only(self.__structure.points["mass"].copy())

    @property
    def pinned(self) -> Array:
        """A copy of whether each point is pinned."""
        return read_only(self.__structure.pinned.copy())

    @property
    def links(self) -> Array:
        """(m, 2): a copy of the two points of each link and spring, cut ones included."""
        return read_only(self.__structure.ends())

    @property
    def intact(self) -> Array:
        """For each link, False once it is cut or torn."""
        return read_only(~self.__structure.cut)

    @property
    def strains(self) -> Array:
        """How much longer each link is than at rest, as a fraction; 0 if it is cut."""
        return read_only(self.__structure.strains())

    @property
    def tensions(self) -> Array:
        """The force in each link and spring in the last frame, N. Negative is a push."""
        return read_only(np.where(self.__structure.cut, 0, self.__tensions()))

    def __tensions(self) -> Array:
        if self.solver == "classic":  # which has no forces, and so estimates them
            return self.__solver("classic").tensions(self.__structure, self.steps, self.dt)
        return self.__structure.tensions

    def forces(self, point: int) -> dict[str, XY]:
        """Every force (N) on a point now, by name. They add up to its mass × its acceleration.

        >>> world = vn.World()
        >>> forces = world.forces(world.point((4, 0), mass=2))
        >>> print(f"{forces['weight'][1]:.2f} N and {forces['normal'][1]:.2f} N")
        -19.62 N and 19.62 N
        """
        point = self.__structure.index("point", point)
        return free_body.on_point(self.__structure, self.__all_forces(), point)

    def __all_forces(self) -> free_body.Forces:
        solver, frame = self.__solver(self.solver), self.__frame(self.dt)
        return free_body.forces(self.__structure, solver, frame, self.time)

    def measure(self) -> dict[str, float]:
        """Energies (J), the worst stretch and tension, and how hard the solver had to work.

        `energy` + `thermal` + `energy_removed` - `work` stays constant. `compromise` is the share
        of the last frame's substeps in which the solver was out by more than it promises.
        """
        s, own = self.__structure, self.__dict__
        tensions = s.tensions if own["solver"] == "accurate" else self.__tensions()
        found = self.__solver("accurate").survey(s, tensions, own["gravity"])
        kinetic, gravitational, elastic, stretch, tension = found
        energy = kinetic + (potential := gravitational + elastic)
        work, removed = books.balance(s, energy)
        measured = {
            "kinetic": kinetic, "potential": potential, "energy": energy,
            "stretch": stretch, "tension": tension,
            "substeps": s.substeps, "compromise": s.compromise, "energy_removed": removed,
            "gravitational": gravitational, "elastic": elastic, "thermal": s.thermal, "work": work,
        }  # fmt: skip
        return newer.without_taken(self, measured, BOOKS) if self._students_ else measured

    def bounds(self) -> tuple[float, float, float, float]:
        """The part of the plane to show: left, bottom, right, top (m)."""
        width, height = self.size
        return 0, -0.03 * height if self.walls else 0, width, height

    def picture(self) -> Picture:
        bounds = shared_bounds() or self.bounds()
        options = drawing.Options(
            bounds, self.size if self.walls else None, self.color_by, self.show_grid,
            self.show_velocity, self.__all_forces() if self.show_forces else {}, self._trail,
            self.tensions if self.color_by == "tension" else np.zeros(0), self._notes_strays_,
        )  # fmt: skip
        return drawing.picture(self.__structure, options)

    # The pointer

    def nearest(self, position: XY) -> int | None:
        """The point that a pointer here would take, or None if there is none in reach."""
        place = checks.pair("position", position, unit="m")
        return hand.nearest(self.__structure, place, shared_bounds() or self.bounds())

    def hover(self, position: XY | None) -> XY | None:
        point = self.nearest(position) if self.held is None and position is not None else self.held
        return None if point is None else tuple(self.__structure.positions[point])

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
        if self.held is not None:
            self.__structure.require_sane()
            setup.begin(self.__structure)  # what the hand does is no part of the start
            self.__move_held_pin(0)
            self.__solver("accurate").pose(self.__structure, self.__frame(self.dt))

    def __move_held_pin(self, dt: float) -> None:
        s = self.__structure
        if self.held is not None and s.pinned[self.held] and self.held not in s.driven:
            goal = np.clip(self._hand, 0, (self.size[0], FAR)) if self.walls else self._hand
            hand.move_pin(s, self.held, np.array(goal), dt)

    def cut(self, p: XY, q: XY) -> list[int]:
        """Cut every link that the stroke from p to q (m) crosses, and return their indices."""
        s, p, q = self.__structure, checks.pair("p", p, unit="m"), checks.pair("q", q, unit="m")
        starts, ends = s.positions[s.links["a"]], s.positions[s.links["b"]]
        hit = np.flatnonzero(crossed(starts, ends, p, q) & ~s.cut).tolist()
        if hit:
            self.unlink(hit)
        return hit

    def unlink(self, links: Any) -> None:
        """Cut one link, or a list of them, by index. Reset mends them."""
        many, last = isinstance(links, (list, tuple, range, set)), len(self.__structure.links) - 1
        given = links if many else np.ravel(links).tolist()
        if last < 0 and len(given):
            raise ValueError(f"there is no link {brief(links)}: this world has none yet")
        self.__structure.cut_links([checks.integer("a link's index", k, 0, last) for k in given])
        self.disturbed = True

    def toggle_pin(self, position: XY) -> None:
        """Pin the nearest point in reach, or unpin it. Reset undoes this."""
        s, point = self.__structure, self.nearest(position)
        if point is not None:
            self.disturbed = True
            s.set_anchor(point, s.positions[point])
            s.set_pinned(point, not s.pinned[point], from_start=False)

    def _check_(self) -> None:
        self.__structure.require_consistent()
        if self.held is not None:
            self.held = checks.integer("held", self.held, 0, len(self.__structure.points) - 1)
        self._hand = checks.pair("hand", self._hand)
        companions.note_growth(self.__structure, vars(self))  # it is being saved, or was loaded
        self.__watch_own_attributes()

    def _check_savable_(self) -> None:
        def built() -> tuple[applied.Applied, ...]:
            twin = self.copy()
            twin.reset()
            return twin.__structure.forces + twin.__structure.drives

        applied.require_built(self.__structure.forces + self.__structure.drives, built)

    def _caveat_(self) -> str:
        if not self.__structure.compromise:
            return ""
        remedy = "the accurate solver" if self.solver == "classic" else "more steps"
        return f"The solver is making a compromise, so trust these numbers less. Try {remedy}."

    def _has_added_functions_(self) -> bool:
        """Has it a force or a drive besides those of a built-in scene?"""
        s = self.__structure
        origins = (getattr(each.function, "func", each.function) for each in s.forces + s.drives)
        return not all(str(getattr(f, "__module__", "")).startswith("verlet_nb.") for f in origins)

    def _has_additions_(self) -> bool:
        return self.__structure.has_additions
