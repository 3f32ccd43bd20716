"""World: points and links under gravity, with a floor, walls and a hand.

This file is its public face. The data is in a Structure, and a solver moves that on.
"""

import contextlib
import inspect
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, ClassVar

import numpy as np

from ..core import checks, colors, start
from ..core.checks import FAR, XY, Array, brief, read_only
from ..core.copying import leads_to
from ..core.language import mark, tr
from ..core.model import Model
from ..core.params import param
from ..core.picture import Picture, shared_bounds
from ..core.state import cache, replace_state, state_of
from . import builders, drawing, forces, free_body, hand, potentials
from .accurate.solver import AccurateSolver
from .classic import ClassicSolver, beyond_classic
from .forces import Forces
from .frame import Frame, frame_for
from .free_body import Force
from .kinds import angles, attachments, guides, links, obstacles, points, rigids, strings, surfaces
from .labelling import Bounds
from .parts import LOOK, MAX_SPEED, MAX_SPIN, Applied, Body, Part, point_for
from .structure import SAVED, Structure

SOLVERS = {"accurate": AccurateSolver, "classic": ClassicSolver}
SETTINGS = operator.itemgetter(  # all at once: one by one costs a tenth of a small frame
    "steps", "gravity", "friction", "ground_friction", "bounce", "walls", "size"
)
TRAIL = 240  # frames
SKIPPED = {"step", "advance", "measure", "wind_now", "positions", "velocities"}  # by `_step_many`


class Hideable:
    """Like `property`, but a subclass's own attribute hides it, as it would hide a method."""

    def __init__(self, read: Callable[[Any], Array]) -> None:
        self.read, self.__doc__ = read, read.__doc__

    def __get__(self, world: Any, owner: type | None = None) -> Any:
        return self if world is None else self.read(world)


def _read_parts(given: Any, what: str = "isolated") -> tuple[int, ...]:
    """One part or a list, as indices."""
    parts, name = np.ravel(np.array(given, object)).tolist(), f"each of {what}"
    return tuple(checks.integer(name, point_for(name, each)) for each in parts)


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
        0,
        0,
        3,
        unit="1/s",
        valid=(0, 1e4),
        help="Air drag. It multiplies a speed by exp(-friction × time).",
    )
    steps: int = param(
        16,
        1,
        64,
        valid=(1, 1024),
        help="Time steps (accurate solver) or passes (classic solver) in each frame",
    )
    solver: str = param(
        "accurate",
        choices=tuple(SOLVERS),
        help="Accurate conserves energy and lengths. Classic, from browser games, stretches.",
    )
    ground_friction: float = param(
        0.2,
        0,
        1,
        valid=(0, 10),
        help="The coefficient μ (accurate solver), or the speed lost in a frame (classic solver)",
    )
    bounce: float = param(
        0.3, 0, 1, valid=(0, 1), help="The coefficient of restitution (accurate solver only)"
    )
    wind: float = param(
        0, -15, 15, unit="m/s²", valid=(-1e4, 1e4), help="A constant acceleration to the right"
    )
    color_by: str = param(
        "body", choices=("body", "strain", "tension"), help="What the colour of a link shows"
    )
    show_velocity: bool = param(False, help="A green arrow for the velocity of each point")
    show_forces: bool = param(False, help="A free-body diagram: an arrow for each force")
    isolated: Any = param((), convert=_read_parts, help="The only parts whose forces are shown")
    show_trail: bool = param(False, help="The recent path of the traced points")
    show_grid: bool = param(False, help="Lines one metre apart")
    size: XY = param(
        (8, 5), unit="m", valid=(1e-3, FAR), rebuild=True, help="The width and height of the room"
    )
    walls: bool = param(True, help="A floor and two walls")

    controls: ClassVar[tuple[str, ...]] = ("gravity", "friction", "steps", "solver")
    tools: ClassVar[tuple[str, ...]] = ("grab", "cut", "pin")
    _has_sides = True  # with `walls`, is there more than the floor?
    _notes_strays = True  # does its picture say where points have gone, if they leave it?
    units = {
        "kinetic": "J", "potential": "J", "energy": "J", "stretch": "m/m", "tension": "N",
        "energy_removed": "J", "gravitational": "J", "elastic": "J", "thermal": "J", "work": "J",
        "rotational": "J", "momentum_x": "kg·m/s", "momentum_y": "kg·m/s",
        "angular_momentum": "kg·m²/s", "center_x": "m", "center_y": "m",
    }  # fmt: skip

    _saved_names = {name: f"_tables.{name}" for name in SAVED} | {
        "held": "held", "hand": "_hand", "disturbed": "disturbed", "trail": "_trail",
    }  # fmt: skip

    def __post_init__(self) -> None:
        self._tables = Structure()  # in case a subclass's `reset` leaves out super()
        super().__post_init__()

    # Starting

    def build(self) -> None:
        """Add a scene's parts to the empty world. Runs at the start and at every reset."""

    def reset(self) -> None:
        """Clear the world and run `build`. What you added, or set at the start, comes back."""
        self._tables = Structure()
        self.held: int | None = None  # the point in the hand
        self.disturbed = False  # has anything but its own motion changed it since the start?
        self._hand, self._trail = (0.0, 0.0), np.zeros((0, 0, 2))
        self.build()
        s = self._tables  # `build` may have moved points, and a pin goes where its point is
        s.follow_edits()
        s.set_anchor(~s.pinned, s.positions[~s.pinned])

    def changed(self, name: str) -> None:
        if name in ("gravity", "friction", "wind") and self.time > 0:
            self.disturbed = True
        for part in self.isolated if name == "isolated" else ():
            self._tables.index("each of isolated", part)

    # One frame

    def advance(self, dt: float) -> None:
        s, own = self._tables, self.__dict__  # a parameter is read faster from there
        s.require_sane()
        self._look_at_new_points()
        if self.held is not None:
            self.disturbed = True
            self._move_held_pin(0 if self.solver == "classic" else dt)
        if own["solver"] == "classic" and not s.relaxed:  # which cannot measure its energy itself
            energy = World.measure(self)["energy"]
            s.count_frame(energy, energy, 0, 0)
        self._solver_named(own["solver"]).step(s, self._next_frame(dt), own["time"])
        self._note_speed()
        if s.can_tear and len(torn := links.overstrained(s)):
            self.unlink(torn)
        if own["show_trail"] or len(self._trail):
            self._extend_trail()

    def _note_speed(self) -> None:
        self._tables.note_speed()
        if self._tables.forces and self._tables.fastest == math.inf:
            raise FloatingPointError(tr(forces.BLOWN_UP))

    def _look_at_new_points(self) -> None:
        """In the first frame, and after any is added or the walls are switched on."""
        s = self._tables
        if s.looked_at != (seen := len(s.points) * self.__dict__["walls"]):
            s.looked_at = seen
            if seen:
                points.warn_if_outside(s, *self._floor())

    def wind_now(self) -> float:
        """The sideways push (m/s²) in this frame. Override it for gusts."""
        return self.wind

    def _quadratic_drag(self) -> float:
        """The air slows each point by this (1/m) × its speed²."""
        return 0.0

    def _next_frame(self, dt: float) -> Frame:
        held = -1 if self.held is None or self._tables.pinned[self.held] else self.held
        air = float(self.wind_now()), self._quadratic_drag()
        return frame_for(float(dt), air, held, self._hand, self._has_sides, SETTINGS(self.__dict__))

    def _solver_named(self, name: str) -> Any:
        try:
            return cache(self)[name]
        except KeyError:
            return cache(self).setdefault(name, SOLVERS[name]())

    def _extend_trail(self) -> None:
        """Note where the traced points are; or drop the trail, if it is no longer shown."""
        s = self._tables
        traced = [s.index("each of traced", point) for point in s.traced if len(s.points)]
        now = s.positions.take(traced, 0)[None]
        fits = self._trail.shape[1:] == now.shape[1:]
        self._trail = np.concatenate([self._trail[1 - TRAIL :], now]) if fits else now
        if not self.show_trail:
            self._trail = self._trail[:0]

    # Adding parts

    def point(
        self, position: XY, mass: float = 1, velocity: XY = (0, 0), radius: float = 0,
        *, label: str = "", color: Any = None,
    ) -> int:  # fmt: skip
        """Add a point (m, kg, m/s) and return its index. Points with a `radius` (m) collide."""
        place, look = np.array([checks.pair("position", position, unit="m")]), _look(label, color)
        return self._dressed(
            points.add_points(self._to_add_to(), place, mass, radius, velocity)[0], look
        )

    def _dressed(self, point: int, look: Body | None) -> int:
        if look:
            look.points, look.links = range(point, point + 1), range(0)
            self.bodies.append(look)
        return point

    def ball(
        self, position: XY, radius: float = 0.1, mass: float = 1, inertia: str | float = "sphere",
        *, velocity: XY = (0, 0), spin: float = 0, label: str = "", color: Any = None,
    ) -> int:  # fmt: skip
        """Add a point that spins (m, kg, m/s, °/s), and return its index. Pinned, it is a pulley.

        `inertia` is "sphere", "disc", "shell" or "hoop", or I / (mass × radius²) as a number.

        >>> world = vn.World()
        >>> ball = world.ball((1, 0.1), velocity=(1.4, 0))
        >>> world.step(60)
        >>> print(f"It rolls at {world.velocities[ball, 0]:.3f} m/s")
        It rolls at 1.000 m/s
        """
        look, s = _look(label, color), self._to_add_to()
        return self._dressed(
            points.add_ball(s, position, radius, mass, inertia, velocity, spin), look
        )

    def attach(
        self, part: Part, position: XY, mass: float = 0, *, label: str = "", color: Any = None
    ) -> int:
        """Add a point (m, kg) that is fixed in a ball, a rod or a box, and return its index.

        Pin it for a pivot, tie things to it, or give it a mass. It touches nothing itself.

        >>> world = vn.World()
        >>> disc = world.ball((4, 3), radius=0.5, inertia="disc")
        >>> world.pin(world.attach(disc, (4, 3.5)))
        >>> print(f"{world.forces(disc)['pin'][1]:.2f} N")
        9.81 N
        """
        look, s = _look(label, color), self._to_add_to()
        s.require_sane()
        return self._dressed(attachments.add_attachment(s, part, position, mass), look)

    def link(
        self, a: Part, b: Part, stiffness: float = 1, length: float | None = None,
        *, slack: bool = False, tear: float | None = None, solid: bool = False,
    ) -> int:  # fmt: skip
        """Keep two points `length` (m) apart, by default as they are now. Returns its index.

        `stiffness` runs from 0 to 1, which is rigid. A `slack` link resists only stretching.
        It breaks when its strain passes `tear` (0.5 is 50% longer). A `solid` one stops points
        that have a radius, rods, boxes and other solid links.
        """
        style = links.link_style(stiffness, slack, tear, solid)
        return links.add_link(self._to_add_to(), a, b, length, style)

    def spring(
        self, a: Part, b: Part, k: float = 50, length: float | None = None, damping: float = 0,
        *, only: str | None = None,
    ) -> int:  # fmt: skip
        """Join two points by a spring of `k` N/m and `damping` N·s/m. Returns its link index.

        With `only="pull"` it is a bungee cord. With `only="push"` it is a bumper, fixed at a.
        """
        return links.add_link(self._to_add_to(), a, b, length, links.spring_style(k, damping, only))

    def string(
        self, a: Part, b: Part, over: Any = (), length: float | None = None,
        *, wound: float | None = None,
    ) -> int:  # fmt: skip
        """Tie a string of no mass from a to b, taut or of `length` (m). Returns its link index.

        It runs `over` these in turn: balls, on which it does not slip, and other points or fixed
        discs, on which it slides freely. Name a disc by its centre, which `disc` returns.

        With `wound`, it is wound on the ball at its end, at that radius (m), on the side that it
        comes from. A negative radius takes the other side. It never runs out.

        >>> world = vn.World()
        >>> light, heavy = world.point((3.5, 2)), world.point((4.5, 2), mass=2)
        >>> string = world.string(light, heavy, over=[world.disc((4, 4), 0.5)])
        >>> print(f"{world.tensions[string]:.2f} N")
        13.08 N
        """
        self._tables.require_sane()
        return strings.add_string(self._to_add_to(), a, b, over, length, wound)

    def guide(self, part: Part, positions: Any, friction: float = 0) -> None:
        """Keep a point on a smooth curve through these `positions` (m), as a bead on a wire.

        The curve may cross itself, and is closed if it ends where it begins. `friction` is μ.
        The point is put on the curve, if it is within 1% of the curve's length from it.
        """
        guides.add_guide(self._to_add_to(), part, positions, friction)

    def contact(
        self, a: Part, b: Part | str | None = None,
        *, friction: float | None = None, static_friction: float | None = None,
        bounce: float | None = None, rolling_friction: float | None = None,
        sticky: bool | None = None,
    ) -> None:  # fmt: skip
        """Give a pair of surfaces their own coefficients. b may be "floor" or "walls".

        With no b, they hold for all that a touches. `rolling_friction` × the normal force × a
        ball's radius is the torque that resists its rolling. What is `sticky` stays on for good.

        >>> world = vn.World()
        >>> box = world.box((1, 0.2), velocity=(2, 0))
        >>> world.contact(box, "floor", friction=0.5)
        >>> print(f"{world.forces(box)['friction'][0]:.3f} N")
        -4.905 N
        """
        surfaces.add_surface(
            self._to_add_to(), a, b, sticky, friction=friction, static_friction=static_friction,
            bounce=bounce, rolling_friction=rolling_friction,
        )  # fmt: skip

    def angle(
        self, a: Part, b: Part, c: Part, stiffness: float = 1, limits: XY | None = None
    ) -> None:
        """Keep the angle at `b` as it is now.

        With `limits=(least, most)`, c may swing freely about b by that many degrees from here,
        anticlockwise being positive.
        """
        angles.add_angle(self._to_add_to(), a, b, c, stiffness, limits)

    def pin(self, point: Part, position: XY | None = None) -> None:
        """Fix a point where it is. With `position` (m), its pin moves there in the next step."""
        s = self._followed()
        i = s.index("point", point)
        place = checks.pair("position", s.positions[i] if position is None else position)
        s.set_anchor(i, place)
        s.set_pinned(i, True)

    def unpin(self, point: Part) -> None:
        """Let a pinned point go."""
        self._tables.set_pinned(self._tables.index("point", point), False)

    def disc(
        self, center: XY, radius: float,
        *, friction: float | None = None, static_friction: float | None = None,
        bounce: float | None = None,
    ) -> XY:  # fmt: skip
        """Add a fixed disc (m), and return its centre. Its surface is as for a `segment`."""
        center = checks.pair("center", center, unit="m")
        surface = {"friction": friction, "static_friction": static_friction, "bounce": bounce}
        obstacles.add_segment(self._to_add_to(), center, center, radius, **surface)
        return center

    def segment(
        self, start: XY, end: XY, radius: float = 0.03,
        *, friction: float | None = None, static_friction: float | None = None,
        bounce: float | None = None,
    ) -> None:  # fmt: skip
        """Add a fixed bar, `radius` (m) thick on each side.

        Bars end to end make a smooth track, if each turns by under 30° and they are not too coarse.
        `friction` is Coulomb's μ while sliding, by default the world's `ground_friction`.
        `static_friction` is μ at rest, by default the same. `bounce` is by default the world's.
        """
        surface = {"friction": friction, "static_friction": static_friction, "bounce": bounce}
        obstacles.add_segment(self._to_add_to(), start, end, radius, **surface)

    def add_force(
        self, force: XY | Callable[[Array, Array, float], Any], name: str | None = None,
        *, on: Part | None = None, dissipative: bool = False,
        potential: Callable[[Array], float] | None = None,
    ) -> None:  # fmt: skip
        """Add a force `on` one part: (fx, fy) in newtons, or a function `force(x, v, t)` for that.

        With no part, x and v are those of all the points, (n, 2), and so is the result.
        What it does counts as `work`; or, if it is `dissipative`, what it takes as `thermal`.
        Or give its `potential(x)`, in joules, to count that as energy.

        >>> world = vn.World(walls=False)
        >>> ball = world.point((0, 0), mass=2)
        >>> world.add_force(lambda x, v, t: -10 * v, on=ball, name="water")
        >>> world.step(180)
        >>> print(f"{world.velocities[ball, 1]:.3f} m/s")
        -1.962 m/s
        """
        forces.add_force(self._to_add_to(), force, name, on, dissipative, potential)

    def add_torque(
        self, part: Part, torque: float | Callable[[float, float, float], float],
        against: Part | None = None, name: str | None = None, *, dissipative: bool = False,
    ) -> None:  # fmt: skip
        """Turn a ball, a rod or a box anticlockwise: by N·m, or by `torque(angle, spin, t)`.

        A part that it acts `against` gets the opposite torque, as a car does from its motor. The
        angle (°) and the spin (°/s) are then measured from that part's.

        >>> world = vn.World()
        >>> wheel = world.ball((4, 3), radius=1, mass=2, inertia="disc")
        >>> world.pin(wheel)
        >>> world.add_torque(wheel, 3)
        >>> world.step(60)
        >>> print(f"{world.measure()['work']:.2f} J")
        4.50 J
        """
        forces.add_torque(self._to_add_to(), part, torque, against, name, dissipative)

    def drive(self, point: Part, path: Callable[[float], XY]) -> None:
        """Pin a point to `path(t)`, which gives its (x, y) in metres. `pin` or `unpin` ends that.

        >>> world = vn.World()
        >>> world.drive(world.point((1, 4)), lambda t: (1 + 2 * t, 4))
        >>> world.step(60)
        >>> world.positions.round(6).tolist()
        [[3.0, 4.0]]
        """
        s = self._to_add_to()
        checks.function("path", path, "t")
        drive = Applied(path, point=s.index("point", point))
        s.add_drive(drive, drive.place(self.time))

    def _to_add_to(self) -> Structure:
        """The structure, told whether the new part is the model's own or the user's."""
        self._tables.maker = self._busy
        if not self._busy and not self._saved_start.grown:
            start.update(self, grown=True)
        return self._followed() if self._tables.was_read else self._tables

    def _followed(self, lends: bool = False) -> Structure:
        """The structure, with each body whole again after an edit of its centre or its spin.

        If it `lends` an array, the user may then edit that.
        """
        s = self._tables
        s.follow_edits()
        s.was_read = lends
        return s

    # Builders. They return a Body, and take its look as keywords: color, width, dots, fill, label.

    @contextlib.contextmanager
    def body(self, **look: Any) -> Iterator[Body]:
        """`with world.body(color="red"):` gives one look to all that the block adds.

        If the block fails, nothing of it stays.
        """
        for name in look:
            checks.choice("a body's look", name, LOOK)
        body = Body(range(0), range(0), **look)
        attributes, before = state_of(self), self._tables.checkpoint()
        try:
            yield body
        except BaseException:
            replace_state(self, attributes, self._saved_start)
            self._tables = before
            raise
        body.points = range(len(before.points), len(self._tables.points))
        body.links = range(len(before.links), len(self._tables.links))
        self.bodies.append(body)

    def line(
        self, positions: Any, stiffness: float = 1, *, closed: bool = False, mass: float = 1,
        radius: float = 0, slack: bool = False, tear: float | None = None, solid: bool = False,
        **look: Any,
    ) -> Body:  # fmt: skip
        """Points of `mass` (kg) at `positions` (m), each linked to the next."""
        style = links.link_style(stiffness, slack, tear, solid)
        with self._body_of(World.line, look) as body:
            builders.line(self._to_add_to(), positions, closed, mass, radius, style)
        return body

    def rope(
        self, start: XY | Part, end: XY | Part, segments: int = 20, stiffness: float = 1,
        *, length: float | None = None, mass: float = 1, end_mass: float | None = None,
        radius: float = 0, slack: bool = False, tear: float | None = None, solid: bool = False,
        **look: Any,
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
        s, style = self._to_add_to(), links.link_style(stiffness, slack, tear, solid)
        with self._body_of(World.rope, look) as body:
            builders.rope(s, start, end, segments, length, mass, end_mass, radius, style)
        return body

    def cloth(
        self, corner: XY, columns: int = 16, rows: int = 12, spacing: float = 0.2,
        stiffness: float = 1, *, pin_every: int = 3, mass: float = 1, slack: bool = False,
        tear: float | None = None, solid: bool = False, **look: Any,
    ) -> Body:  # fmt: skip
        """A net of points `spacing` (m) apart, row by row from its top left `corner`.

        The top row is pinned at both ends and at every `pin_every`-th point; 0 pins nothing.
        """
        style = links.link_style(stiffness, slack, tear, solid)
        with self._body_of(World.cloth, look) as body:
            builders.cloth(
                self._to_add_to(), corner, columns, rows, spacing, pin_every, mass, style
            )
        return body

    def tire(
        self, center: XY, radius: float = 0.5, segments: int = 16, stiffness: float = 1,
        *, spokes: float = 0.3, mass: float = 1, solid: bool = False, **look: Any,
    ) -> Body:  # fmt: skip
        """A ring of tread on a hub, which is its last point. `spokes` is their stiffness."""
        style = links.link_style(stiffness, solid=solid)
        with self._body_of(World.tire, look) as body:
            builders.tire(self._to_add_to(), center, radius, segments, spokes, mass, style)
        return body

    def rod(
        self, start: XY | Part, end: XY | Part, mass: float = 1,
        *, velocity: XY = (0, 0), spin: float = 0, solid: bool = True, **look: Any,
    ) -> Body:  # fmt: skip
        """A thin, uniform rod of `mass` (kg) in all. Its points are an end, its centre and an end.

        Each end is a position (m), or the index of a point to hinge it to. `velocity` (m/s) is that
        of its centre, and `spin` is in °/s.
        """
        with self._body_of(World.rod, look) as body:
            rigids.add_rod(self._to_add_to(), start, end, mass, velocity, spin, solid)
        body.is_rigid = True
        return body

    def box(
        self, center: XY, size: XY = (0.6, 0.4), mass: float = 1, angle: float = 0,
        *, velocity: XY = (0, 0), spin: float = 0, solid: bool = True, **look: Any,
    ) -> Body:  # fmt: skip
        """A uniform box of this width and height (m) and `mass` (kg), turned by `angle` degrees.

        Its points are its corners, anticlockwise from the bottom left, and then its centre.
        """
        with self._body_of(World.box, look) as body:
            rigids.add_box(self._to_add_to(), center, size, mass, angle, velocity, spin, solid)
        body.is_rigid = True
        return body

    def _body_of(self, builder: Any, look: dict[str, Any]) -> Any:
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
        return self._followed(True).positions

    @positions.setter
    def positions(self, value: Any) -> None:
        self._followed(True).positions = self._for_each_point("positions", value, FAR)

    @property
    def velocities(self) -> Array:
        """(n, 2), m/s. Change it in place or assign to it; each step makes a new array."""
        return self._followed(True).velocities

    @velocities.setter
    def velocities(self, value: Any) -> None:
        self._followed(True).velocities = self._for_each_point("velocities", value, MAX_SPEED)

    @property
    def spins(self) -> Array:
        """°/s anticlockwise, of each ball and each rod's or box's centre. Change it likewise."""
        return vars(self).get("spins", self._followed(True).spins)

    @spins.setter
    def spins(self, value: Any) -> None:
        s = self._followed(True)
        if start.is_students(type(self)) and not s.can_spin().any():  # it is the class's own name
            vars(self)["spins"] = value
        else:
            s.spins = _numbers("spins", value, len(s.spins), -MAX_SPIN, MAX_SPIN)

    def _for_each_point(self, name: str, value: Any, limit: float) -> Array:
        array, count = checks.points(name, value), len(self._tables.points)
        if len(array) != count or (np.abs(array) > limit).any():
            raise ValueError(f"{name} must be {count} pairs within ±{limit:g}, not {brief(value)}")
        return np.ascontiguousarray(array)

    @property
    def lengths(self) -> Array:
        """Each link's rest length, m. Change it in place to pay rope out, or to drive a spring."""
        return self._tables.lengths

    @lengths.setter
    def lengths(self, value: Any) -> None:
        self._tables.lengths = _numbers("lengths", value, len(self.lengths), 0, FAR)

    @property
    def bodies(self) -> list[Body]:
        """What the builders have made."""
        return self._tables.bodies

    @bodies.setter
    def bodies(self, bodies: list[Body]) -> None:
        self._tables.bodies = bodies

    @property
    def traced(self) -> list[int]:
        """The points that leave a trail."""
        return self._tables.traced

    @traced.setter
    def traced(self, points: Any) -> None:
        self._tables.traced = [*_read_parts(points, "traced")]

    @Hideable
    def radii(self) -> Array:
        """A copy of each point's radius, m."""
        return read_only(self._tables.points["radius"].copy())

    @property
    def masses(self) -> Array:
        """A copy of each point's mass, kg."""
        return read_only(self._tables.points["mass"].copy())

    @property
    def pinned(self) -> Array:
        """A copy of whether each point is pinned."""
        return read_only(self._tables.pinned.copy())

    @property
    def links(self) -> Array:
        """(m, 2): a copy of the two points of each link and spring, cut ones included."""
        return read_only(self._tables.ends())

    @property
    def intact(self) -> Array:
        """For each link, False once it is cut or torn."""
        return read_only(~self._tables.cut)

    @property
    def strains(self) -> Array:
        """How much longer each link is than at rest, as a fraction; 0 if it is cut."""
        return read_only(links.strains(self._followed()))

    @property
    def tensions(self) -> Array:
        """The force in each link now, N. Negative is a push. A string has its greatest."""
        return read_only(np.where(self._tables.cut, 0, self._link_tensions()))

    def _link_tensions(self) -> Array:
        if self.solver == "classic":  # which has no forces, and so estimates them
            return self._solver_named("classic").tensions(self._tables, self.steps, self.dt)
        frame = self._next_frame(self.dt)
        return self._solver_named("accurate").solve_forces(self._followed(), frame, self.time)[0]

    def forces(self, point: Part) -> dict[str, XY]:
        """Every force (N) on a part now, by name. They add up to its mass × its acceleration.

        >>> world = vn.World()
        >>> forces = world.forces(world.point((4, 0), mass=2))
        >>> print(f"{forces['weight'][1]:.2f} N and {forces['normal'][1]:.2f} N")
        -19.62 N and 19.62 N
        """
        s, index = self._tables, self._tables.index("point", point)
        if isinstance(point, Body) or (
            s.points["inertia"][index] and index in s.attachments["host"]
        ):
            return free_body.by_name(World.free_body(self, index))
        return self._all_forces().on_point(index)

    def free_body(self, part: Part) -> list[Force]:
        """Each thing that acts on a part now: its `name`, `position` (m) and `vector` (N).

        A motor's has a `torque` (N·m) instead. A point of a rigid body stands for the whole.

        >>> world = vn.World()
        >>> weight = world.point((4, 2), mass=10)
        >>> for x in (2, 6):
        ...     world.pin(hook := world.point((x, 3)))
        ...     _ = world.string(hook, weight)
        >>> [(force.name, force.vector.round().tolist()) for force in world.free_body(weight)]
        [('weight', [0.0, -98.0]), ('tension', [98.0, 49.0]), ('tension', [-98.0, 49.0])]
        """
        center = self._tables.part("part", part)
        return free_body.free_body(self._tables, self._all_forces(), center)

    def _all_forces(self) -> Forces:
        solver, frame = self._solver_named(self.solver), self._next_frame(self.dt)
        return forces.now(self._tables, solver, frame, self.time, cache(self))

    def measure(self) -> dict[str, float]:
        """Energies (J), momenta, the worst stretch and tension, and how hard the solver worked.

        `energy` + `thermal` + `energy_removed` - `work` stays constant. `compromise` is the share
        of the last frame's substeps in which the solver was out by more than it promises.
        """
        s, own = self._followed(), self.__dict__
        tensions = self._link_tensions() if len(s.links) else s.tensions
        found = self._solver_named("accurate").survey(s, tensions, own["gravity"])
        added = potentials.stored(s, s.positions) if s.forces else 0.0
        work, removed = s.balance(found[0] + (found[1] + found[2]) + added)
        measured = _named(found, added, s.substeps, s.compromise, s.thermal, work, removed, s.hits)
        scene = self._measure_scene(s.positions, s.velocities, own["time"])
        return {name: float(value) for name, value in scene.items()} | measured

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        """A scene's own measurements, of one frame or of many: x and v are (..., n, 2)."""
        return {}

    def _unattended(self) -> float:
        """For how many frames from now `advance` will do nothing but move the points."""
        s = self._tables
        if s.can_tear or self.held is not None or self.solver == "classic":
            return 0
        if (s.forces or s.driven) and _is_watched(self):
            return 0
        is_steady = (s.lengths == s.wound).all() and (s.anchors == s.positions)[s.pinned].all()
        return math.inf if is_steady else 0

    def _step_many(self, wanted: Array) -> tuple[Any, ...] | None:
        if "skips nothing" not in (known := cache(self)):
            known["skips nothing"] = _skips_nothing(self)
        if not (count := known["skips nothing"] and int(min(len(wanted), self._unattended()))):
            return None
        self._tables.require_sane()
        self._look_at_new_points()
        solver, frame = self._solver_named("accurate"), self._next_frame(self.dt)
        sums, found, added, motion = solver.step_many(
            self._tables, frame, self.time, wanted[:count]
        )
        x, v, turning = motion
        self._note_speed()
        times = np.append(self.time, np.full(sums.shape[1], self.dt)).cumsum()[1:]
        self.time, kept = float(times[-1]), wanted[: len(times)]
        measured = self._measure_scene(x, v, times[kept]) | _named(found, added, *sums[:, kept])
        doubtful = [(time, _inaccurate(self.solver)) for time in times[sums[1] > 0][:1]]
        return len(times), times[kept], measured, x, v, doubtful, turning

    def bounds(self) -> tuple[float, float, float, float]:
        """The part of the plane to show: left, bottom, right, top (m)."""
        width, height = self.size
        return 0, -0.03 * height if self.walls else 0, width, height

    def picture(self) -> Picture:
        bounds = shared_bounds() or self.bounds()
        options = drawing.Options(
            bounds, self._floor() if self.walls else None, self.color_by, self.show_grid,
            self.show_velocity, self._all_forces() if self.show_forces else None, self._trail,
            self.tensions if self.color_by == "tension" else np.zeros(0), self._notes_strays,
            self.isolated, self._dress,
        )  # fmt: skip
        return drawing.picture(self._followed(), options)

    def _dress(self, bounds: Bounds, unit: float) -> drawing.Dress:
        """A scene's own shapes, which go under the arrows. `unit` (m) is 1% of the picture."""
        return {}

    def _floor(self) -> XY:
        """From what x to what x (m) it reaches."""
        return (0, self.size[0]) if self._has_sides else (-FAR, FAR)

    # The pointer

    def nearest(self, position: XY) -> int | None:
        """The point that a pointer here would take, or None if there is none in reach."""
        place = checks.pair("position", position, unit="m")
        return hand.nearest(self._followed(), place, shared_bounds() or self.bounds())

    def hover(self, position: XY | None) -> XY | None:
        point = self.nearest(position) if self.held is None and position is not None else self.held
        return None if point is None else tuple(self._tables.positions[point])

    def grab(self, position: XY) -> int | None:
        """Take hold of the nearest point or pin in reach, and return its index."""
        self.held = self.nearest(position)
        self._disturb(self.held is not None)
        self.drag(position)
        return self.held

    def drag(self, position: XY) -> None:
        """Move the hand to `position` (m); the point follows as the world steps."""
        self._hand = checks.pair("position", position, unit="m")

    def release(self) -> None:
        self.held, self._hand = None, (0.0, 0.0)

    def _disturb(self, really: bool = True) -> None:
        """Before the first step, a change is part of the start."""
        self.disturbed = self.disturbed or (really and self._saved_start.begun is not None)

    def pose(self) -> None:
        if self.held is not None:
            self._tables.require_sane()
            self._move_held_pin(0)
            self._solver_named("accurate").pose(self._tables, self._next_frame(self.dt))

    def _move_held_pin(self, dt: float) -> None:
        s = self._tables
        if self.held is not None and s.pinned[self.held] and self.held not in s.driven:
            left, right = self._floor()
            goal = np.clip(self._hand, (left, 0), (right, FAR)) if self.walls else self._hand
            hand.move_pin(s, self.held, np.array(goal), dt)

    def cut(self, p: XY, q: XY) -> list[int]:
        """Cut every link that the stroke from p to q (m) crosses, and return their indices."""
        p, q = checks.pair("p", p, unit="m"), checks.pair("q", q, unit="m")
        if hit := links.crossed_by(self._tables, p, q):
            self.unlink(hit)
        return hit

    def unlink(self, links: Any) -> None:
        """Cut one link, or a list of them, by index."""
        many, last = isinstance(links, (list, tuple, range, set)), len(self._tables.links) - 1
        given = links if many else np.ravel(links).tolist()
        if last < 0 and len(given):
            raise ValueError(f"there is no link {brief(links)}: this world has none yet")
        self._tables.cut_links([checks.integer("a link's index", k, 0, last) for k in given])
        self._disturb()

    def toggle_pin(self, position: XY) -> None:
        """Pin the nearest point in reach, or unpin it."""
        s, point = self._tables, self.nearest(position)
        if point is not None:
            self._disturb()
            s.set_anchor(point, s.positions[point])
            s.set_pinned(point, not s.pinned[point])

    # For the protocols of saved files, the fit, the recorder and the view

    def _turning(self) -> Array:
        s = self._followed()
        return np.column_stack([s.turns, s.spins])

    def _can_spin(self) -> Array:
        return self._tables.can_spin()

    def _can_isolate(self) -> bool:
        return self.show_forces

    def _isolate_at(self, position: XY) -> None:
        """Or show every part again, if there is none here, or it is isolated already."""
        point = self.nearest(position)
        parts = () if point is None else (self._tables.part("point", point),)
        self.isolated = () if parts == self.isolated else parts

    def _check_state(self) -> None:
        self._tables.require_consistent()
        if self.held is not None:
            self.held = checks.integer("held", self.held, 0, len(self._tables.points) - 1)
        self._hand = checks.pair("hand", self._hand)

    def _check_savable(self) -> None:
        self._followed()

        def built() -> tuple[Applied, ...]:
            twin = self.copy()
            twin.reset()
            return twin._tables.forces + twin._tables.drives

        begun = (start.settled(self).begun or {}).get("_tables", self._tables)
        ended = tuple(drive for drive in begun.drives if not drive.maker)  # but Reset has them
        forces.require_built(self._tables.forces + self._tables.drives + ended, built)

    def _without_scenery(self) -> tuple[dict[str, Any], str]:
        words = mark("The data pass through the model's floor or walls, so the fit has no walls.")
        return {"walls": False} if self.walls else {}, words

    def _converges(self) -> bool:
        return self.solver == "accurate"

    def _is_driven(self) -> bool:
        return bool(self._tables.driven)

    def _idle_settings(self) -> list[str]:
        fails = self.solver == "accurate" and beyond_classic(self._tables)
        is_outdoors = not self.walls and not self.parameters["walls"].default  # not built in a room
        return ["solver"] * bool(fails) + ["walls"] * is_outdoors

    def _caveat(self) -> str:
        return _inaccurate(self.solver) if self._tables.compromise else ""


def _look(label: str, color: Any) -> Body | None:
    """For a point that is given one."""
    if label == "" and color is None:
        return None
    return Body(range(0), range(0), colors.BLUE if color is None else color, label=label)


def _inaccurate(solver: str) -> str:
    if solver == "classic":
        return tr(
            "Some frames are inaccurate, so trust these numbers less. Try the accurate solver."
        )
    return tr(
        "Some frames are inaccurate, so trust these numbers less. Check that the parts fit "
        "together, or try more steps."
    )


def _named(
    found: Any, added: Any, substeps: Any, compromise: Any, thermal: Any, work: Any, removed: Any,
    hits: Any,
) -> dict[str, Any]:  # fmt: skip
    """What every World measures, from the solver's survey and the `added` potential energy."""
    kinetic, gravitational, elastic, stretch, tension, rotational, px, py, angular, x, y = found
    return {
        "kinetic": kinetic, "potential": gravitational + elastic + added,
        "energy": kinetic + (gravitational + elastic) + added,
        "stretch": stretch, "tension": tension,
        "substeps": substeps, "compromise": compromise, "energy_removed": removed,
        "gravitational": gravitational, "elastic": elastic, "thermal": thermal, "work": work,
        "rotational": rotational, "momentum_x": px, "momentum_y": py,
        "angular_momentum": angular, "center_x": x, "center_y": y, "hits": hits,
    }  # fmt: skip


def _skips_nothing(world: World) -> bool:
    """Would `_step_many` leave out no one's code? A scene's `advance` may say when it is idle."""
    for own in (vars(each) for each in (world, *type(world).__mro__) if each not in World.__mro__):
        if (SKIPPED & own.keys()) - ({"advance"} if "_unattended" in own else set()):
            return False
    return all(getattr(World, name) is value for name, value in _AS_WRITTEN.items())


def _is_watched(world: World) -> bool:
    """Could an added force or a drive look at the world? That must then be kept up to date."""
    s, kept = world._tables, cache(world)
    if kept.get("watched", (None,))[0] != (applied := s.forces + s.drives):
        arrays = (part for part in vars(s).values() if isinstance(part, np.ndarray))
        ours = {id(part): part for part in (world, s, *arrays)}
        functions = [f for each in applied for f in (each.function, each.potential) if f]
        kept["watched"] = applied, any(leads_to(f, ours, lambda part: True) for f in functions)
    return kept["watched"][1]


_AS_WRITTEN = {name: getattr(World, name) for name in SKIPPED}


def _numbers(name: str, value: Any, count: int, least: float, most: float) -> Array:
    array = checks.floats(name, value)
    if array.shape != (count,):
        raise ValueError(f"{name} must be {count} numbers, not {brief(value)}")
    checks.require_within(f"a {name[:-1]}", array, least, most)
    return array
