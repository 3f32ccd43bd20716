"""Whole bodies in one call: a line of segments, a rope, a cloth and a tire."""

import contextlib
import dataclasses
import inspect
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import checks, colors
from ..checks import FAR, TINY, XY, brief
from ..state import Shared
from .parts import MAX_MASS, MAX_POINTS, Parts, link_style, require_room, require_within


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
            value = checks.number(name, value, 0, FAR, "m")
        elif name not in ("points", "links", *LOOK):
            raise AttributeError(f"a Body has no {name!r}. {checks.suggest(name, LOOK)}")
        object.__setattr__(self, name, value)


LOOK = ("color", "width", "dots", "fill")


class Builders(Parts):
    """Builders return a Body, and take its look as keywords: color, width, dots and fill."""

    bodies: list[Body]

    @contextlib.contextmanager
    def body(self, **look: Any) -> Iterator[Body]:
        """`with world.body(color="red"):` gives one look to all that the block adds.

        If the block fails, nothing of it stays.
        """
        for name in look:
            checks.choice("a body's look", name, LOOK)
        body = Body(range(0), range(0), **look)
        before = self._state() | {"bodies": self.bodies.copy()}  # arrays only grow: no copy needed
        try:
            yield body
        except BaseException:
            self._restore(before)
            raise
        body.points = range(len(before["_points"]), len(self._points))
        body.links = range(len(before["_links"]), len(self._links))
        self.bodies.append(body)

    def line(
        self,
        positions: Any,
        stiffness: float = 1,
        *,
        closed: bool = False,
        mass: float = 1,
        radius: float = 0,
        slack: bool = False,
        tear: float | None = None,
        **look: Any,
    ) -> Body:
        """Points of `mass` (kg) at `positions` (m), each linked to the next."""
        places = checks.points("positions", positions)
        least = 3 if checks.flag("closed", closed) else 2
        if len(places) < least or np.abs(places).max() > FAR:
            raise ValueError(
                f"positions must be {least} or more (x, y) within ±{FAR:g}, not {brief(positions)}"
            )
        with self._body_of(self.line, look) as body:
            a = np.array(self._add_points(places, mass, (0, 0), radius))
            ends = (a, np.roll(a, -1)) if closed else (a[:-1], a[1:])
            links = self._add_links(*ends, link_style(stiffness, slack, tear))
            _require_clearance(radius, self._lengths[links.start :])
        return body

    def rope(
        self,
        start: XY | int,
        end: XY | int,
        segments: int = 20,
        stiffness: float = 1,
        *,
        length: float | None = None,
        mass: float = 1,
        end_mass: float | None = None,
        radius: float = 0,
        slack: bool = False,
        tear: float | None = None,
        **look: Any,
    ) -> Body:
        """A rope between two ends, each a position (m) or the index of a point to tie it to.

        A `length` (m) longer than the gap makes it sag. `mass` (kg) is that of each new point,
        and `end_mass` that of the last. Nothing is pinned: `world.pin(rope.points[0])` hangs it up.
        """
        segments = checks.integer("segments", segments, 1, MAX_POINTS - 1)
        (first, p), (last, q) = self._end("start", start), self._end("end", end)
        if first is not None and first == last:
            raise ValueError(f"a rope needs two different points, not {first} at both ends")
        gap = abs(q - p)
        length = gap if length is None else checks.number("length", length, TINY, FAR, "m")
        places = _arc(p, q, length, segments)
        places = places[int(first is not None) : segments + int(last is None)]
        weighted = end_mass is not None
        if weighted:
            checks.number("end_mass", end_mass, TINY, MAX_MASS, "kg")
        if weighted and last is not None:
            raise ValueError(f"end_mass is for a loose end, but this one is tied to point {last}")
        with self._body_of(self.rope, look) as body:
            new = list(self._add_points(places[: -1 if weighted else None], mass, (0, 0), radius))
            if weighted:
                new += self._add_points(places[-1:], end_mass, (0, 0), radius)
            path = [i for i in (first, *new, last) if i is not None]
            style = link_style(stiffness, slack, tear)
            links = self._add_links(path[:-1], path[1:], style, length / segments)
            _require_clearance(radius, self._lengths[links.start :])
        return body

    def cloth(
        self,
        corner: XY,
        columns: int = 16,
        rows: int = 12,
        spacing: float = 0.2,
        stiffness: float = 1,
        *,
        pin_every: int = 3,
        mass: float = 1,
        slack: bool = False,
        tear: float | None = None,
        **look: Any,
    ) -> Body:
        """A net of points `spacing` (m) apart, row by row from its top left `corner`.

        The top row is pinned at both ends and at every `pin_every`-th point; 0 pins nothing.
        """
        left, top = checks.pair("corner", corner, unit="m")
        columns = checks.integer("columns", columns, 2, MAX_POINTS)
        rows = checks.integer("rows", rows, 2, MAX_POINTS)
        spacing = checks.number("spacing", spacing, TINY, FAR / max(columns, rows), "m")
        pin_every = checks.integer("pin_every", pin_every, 0)
        require_room("points", columns * rows, MAX_POINTS)
        down, across = np.indices((rows, columns)).reshape(2, -1) * spacing
        places = np.column_stack([left + across, top - down])
        with self._body_of(self.cloth, look) as body:
            net = np.reshape(self._add_points(places, mass, (0, 0), 0), (rows, columns))
            for threads in (net, net.T):
                a, b = threads[:, :-1].ravel(), threads[:, 1:].ravel()
                self._add_links(a, b, link_style(stiffness, slack, tear))
            if pin_every:
                self._pin([*net[0, ::pin_every], net[0, -1]])
        return body

    def tire(
        self,
        center: XY,
        radius: float = 0.5,
        segments: int = 16,
        stiffness: float = 1,
        *,
        spokes: float = 0.3,
        mass: float = 1,
        **look: Any,
    ) -> Body:
        """A ring of tread on a hub, which is its last point. `spokes` is their stiffness."""
        center = checks.pair("center", center, unit="m")
        radius = checks.number("radius", radius, TINY, FAR, "m")
        segments = checks.integer("segments", segments, 3, 1000)
        spoke = link_style(checks.number("spokes", spokes, 0, 1))
        turns = np.arange(segments) * 2 * np.pi / segments
        places = center + radius * np.column_stack([np.cos(turns), np.sin(turns)])
        with self._body_of(self.tire, look) as body:
            rim = np.array(self._add_points(places, mass, (0, 0), 0))
            hub = self.point(center, mass)
            self._add_links(rim, np.roll(rim, -1), link_style(stiffness))
            self._add_links(rim, np.full(segments, hub), spoke)
            if segments > 6:  # without braces, the tread folds over between two spokes
                self._add_links(rim, np.roll(rim, -(segments // 4 + 1)), spoke)
        return body

    def _body_of(self, builder: Any, look: dict[str, Any]) -> Any:
        """`body` for a builder, where what is no look may be a misspelt argument."""
        for name in look:
            if name not in LOOK:
                known = [*list(inspect.signature(builder).parameters)[:-1], *LOOK]
                advice = checks.suggest(name, known)
                raise TypeError(f"{builder.__name__}() has no argument {name!r}. {advice}")
        return self.body(**look)

    def _end(self, name: str, end: Any) -> tuple[int | None, complex]:
        if isinstance(end, (int, np.integer)):
            index = self._index(name, end)
            return index, complex(*self._positions[index])
        return None, complex(*checks.pair(name, end, unit="m"))

    def _check_state(self) -> None:
        super()._check_state()
        for body in self.bodies:
            if not isinstance(body, Body):
                raise ValueError(f"bodies holds {brief(body)}, which is no body")
            for name, table in (("points", self._points), ("links", self._links)):
                span = getattr(body, name)
                ends = np.array([span.start, span.stop])
                require_within(f"an end of a body's {name}", ends, 0, len(table))


def _require_clearance(radius: float, lengths: checks.Array) -> None:
    """Linked points may overlap, but those two links apart collide, and must have room not to."""
    most = (lengths[:-1] + lengths[1:]).min(initial=np.inf) / 2
    if radius > most * (1 + 1e-9):
        raise ValueError(
            f"radius must be at most the length of a segment, {most:.3g} m, not {radius:g}: the "
            "points would push each other apart. For a thick look, use width=."
        )


def _arc(p: complex, q: complex, length: float, segments: int) -> checks.Array:
    """The points of equal segments from p to q, sagging in a circular arc if there is slack."""
    gap, low, high = abs(q - p), 0.0, 2 * np.pi / segments
    path = np.linspace(0, 1, segments + 1) * (q - p)
    if length > gap and segments > 1:
        for _ in range(60):  # bisect for the turn at each joint that spans the gap
            turn = (low + high) / 2
            span = length / segments * np.sin(segments * turn / 2) / np.sin(turn / 2)
            low, high = (turn, high) if span > gap else (low, turn)
        turn *= 1 if q.real >= p.real else -1  # so that it sags and does not arch
        headings = np.angle(q - p) + turn * (np.arange(segments) - (segments - 1) / 2)
        path = np.append(0, np.cumsum(length / segments * np.exp(1j * headings)))
    return np.column_stack([p.real + path.real, p.imag + path.imag])
