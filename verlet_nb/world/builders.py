"""Things that are made of many points and links. World's methods describe each one."""

from typing import Any

import numpy as np

from ..core import checks
from ..core.checks import FAR, TINY, XY, Array, brief
from .kinds.links import Style, add_links, link_style
from .kinds.points import add_points
from .parts import MAX_MASS, MOST, Part, Parts, require_room


def line(s: Parts, positions: Any, closed: bool, mass: float, radius: float, style: Style) -> None:
    places = checks.points("positions", positions)
    least = 3 if checks.flag("closed", closed) else 2
    if len(places) < least or np.abs(places).max() > FAR:
        raise ValueError(
            f"positions must be {least} or more (x, y) within ±{FAR:g}, not {brief(positions)}"
        )
    a = np.array(add_points(s, places, mass, radius))
    new = add_links(s, a, np.roll(a, -1), style) if closed else add_links(s, a[:-1], a[1:], style)
    _require_clearance(radius, s.lengths[new.start :])


def rope(
    s: Parts, start: XY | Part, end: XY | Part, segments: int, length: float | None,
    mass: float, end_mass: float | None, radius: float, style: Style,
) -> None:  # fmt: skip
    segments = checks.integer("segments", segments, 1, MOST["points"] - 1)
    (first, p), (last, q) = s.point_or_place("start", start), s.point_or_place("end", end)
    if first is not None and first == last:
        raise ValueError(f"a rope needs two different points, not {first} at both ends")
    length = abs(q - p) if length is None else checks.number("length", length, TINY, FAR, "m")
    places = _arc(p, q, length, segments)[int(first is not None) : segments + int(last is None)]
    if weighted := end_mass is not None:
        checks.number("end_mass", end_mass, TINY, MAX_MASS, "kg")
    if weighted and last is not None:
        raise ValueError(f"end_mass is for a loose end, but this one is tied to point {last}")
    new = list(add_points(s, places[: -1 if weighted else None], mass, radius))
    if weighted:
        new += add_points(s, places[-1:], end_mass, radius)
    path = [i for i in (first, *new, last) if i is not None]
    joined = add_links(s, path[:-1], path[1:], style, length / segments)
    _require_clearance(radius, s.lengths[joined.start :])


def cloth(
    s: Parts, corner: XY, columns: int, rows: int, spacing: float,
    pin_every: int, mass: float, style: Style,
) -> None:  # fmt: skip
    left, top = checks.pair("corner", corner, unit="m")
    columns = checks.integer("columns", columns, 2, MOST["points"])
    rows = checks.integer("rows", rows, 2, MOST["points"])
    spacing = checks.number("spacing", spacing, TINY, FAR / max(columns, rows), "m")
    pin_every = checks.integer("pin_every", pin_every, 0)
    require_room("points", columns * rows)
    down, across = np.indices((rows, columns)).reshape(2, -1) * spacing
    net = np.reshape(
        add_points(s, np.column_stack([left + across, top - down]), mass), (rows, columns)
    )
    for threads in (net, net.T):
        add_links(s, threads[:, :-1].ravel(), threads[:, 1:].ravel(), style)
    for point in [*net[0, ::pin_every], net[0, -1]] if pin_every else ():
        s.set_pinned(point, True)


def tire(
    s: Parts, center: XY, radius: float, segments: int, spokes: float, mass: float, style: Style
) -> None:
    center = checks.pair("center", center, unit="m")
    radius = checks.number("radius", radius, TINY, FAR, "m")
    segments = checks.integer("segments", segments, 3, 1000)
    spoke = link_style(checks.number("spokes", spokes, 0, 1))
    turns = np.arange(segments) * 2 * np.pi / segments
    places = center + radius * np.column_stack([np.cos(turns), np.sin(turns)])
    rim, (hub,) = np.array(add_points(s, places, mass)), add_points(s, np.array([center]), mass)
    add_links(s, rim, np.roll(rim, -1), style)
    add_links(s, rim, np.full(segments, hub), spoke)
    if segments > 6:  # without braces, the tread folds over between two spokes
        add_links(s, rim, np.roll(rim, -(segments // 4 + 1)), spoke)


def _require_clearance(radius: float, lengths: Array) -> None:
    """Linked points may overlap, but those two links apart collide, and must have room not to."""
    most = (lengths[:-1] + lengths[1:]).min(initial=np.inf) / 2
    if radius > most * (1 + 1e-9):
        raise ValueError(
            f"radius must be at most the length of a segment, {most:.3g} m, not {radius:g}: the "
            "points would push each other apart. For a thick look, use width=."
        )


def _arc(p: complex, q: complex, length: float, segments: int) -> Array:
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
