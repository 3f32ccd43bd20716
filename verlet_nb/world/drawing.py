"""The picture of a World: ground, obstacles, bodies and the optional overlays."""

import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..core import colors
from ..core.checks import XY, Array
from ..core.language import mark, tr
from ..core.picture import Discs, Labels, Lines, Paths, Picture, Polygons, Shape, extent
from . import arrows
from .forces import Forces
from .kinds import attachments, guides, links, obstacles, points, rigids, strings
from .labelling import Bounds, Labeller
from .parts import Body
from .structure import Structure

SHADES = 12  # links of one shade join into one path, which a browser draws far faster
# A scene's own shapes: for a point's index, those that stand for its part; for None, scenery.
Dress = dict[int | None, list[Shape]]


class Options(NamedTuple):
    """What the picture needs, besides the Structure."""

    bounds: Bounds
    floor: XY | None  # from what x to what x, if it has one
    color_by: str
    show_grid: bool
    show_velocity: bool
    forces: Forces | None  # if they are shown
    trail: Array  # (frames, points, 2)
    tensions: Array  # N, if they are shown
    notes_strays: bool  # points that have left the picture
    isolated: tuple[int, ...]
    dress: Callable[[Bounds, float], Dress]  # from the bounds, and a hundredth of their width


def picture(s: Structure, options: Options) -> Picture:
    if options.show_velocity or options.forces:
        options = options._replace(bounds=arrows.with_room(options.bounds))
    left, bottom, right, top = bounds = options.bounds
    unit = max(right - left, 1.6 * (top - bottom)) / 100  # sizes are shares of the picture
    shapes = [*_grid(bounds)] if options.show_grid else []
    dress = options.dress(bounds, unit)
    shapes += [*_scenery(s, options), *dress.pop(None, ()), *guides.draw(s, unit)]
    if len(options.trail) > 1:
        tones = _trail_colors(s, options.trail.shape[1])
        shapes.append(Lines(options.trail.swapaxes(0, 1), tones, 0.35 * unit, alpha=0.5))
    shapes += _bodies(s, options, unit, np.ones(len(s.points), bool))
    shapes += (dressed := [shape for own in dress.values() for shape in own])
    outlines = [shape.points for shape in dressed if isinstance(shape, Paths)]
    isolated, labeller = _isolated(s, options), Labeller(s, bounds, unit, outlines)
    if len(isolated):  # fade all, and draw those again
        veil = np.array([(left, bottom), (right, bottom), (right, top), (left, top)])
        shapes.append(Polygons(21 * veil - 20 * veil.mean(axis=0), colors.PAPER, alpha=0.7))
        shapes += _bodies(s, options, unit, np.isin(s.centers(), isolated))
        shapes += (shape for point in isolated.tolist() for shape in dress.get(point, ()))
    if options.show_velocity or options.forces:
        shapes += arrows.draw(s, options.show_velocity, options.forces, isolated, labeller)
    shapes += _names(s, isolated, labeller)
    shapes += _out_of_sight(s, bounds, unit) if options.notes_strays else ()
    return Picture(*shapes, bounds=bounds)


def extents(s: Structure) -> list[Array]:
    """Boxes that hold its points, its obstacles and its guides."""
    shapes = [Discs(s.positions, s.points["radius"]), *obstacles.draw(s), *guides.draw(s, 1)]
    return [extent(shape) for shape in shapes if shape.count]


def _isolated(s: Structure, options: Options) -> Array:
    """The centres of those parts. One that a new setting has taken away is left out."""
    count = len(s.points) * bool(options.forces)
    chosen = [point for point in options.isolated if -count <= point < count]
    return np.unique(s.centers()[chosen]) if chosen else np.zeros(0, np.intp)


def _names(s: Structure, isolated: Array, labeller: Labeller) -> Iterator[Shape]:
    for body in (body for body in s.bodies if body.label and len(body.points)):
        middle = s.positions[body.points.start : body.points.stop].mean(axis=0) @ (1, 1j)
        is_faded = len(isolated) and s.part("", body.points[0]) not in isolated
        rim = middle + 1j * s.points["radius"][body.points[0]] * (len(body.points) == 1)
        yield from labeller.label(body.label, rim, 1j, colors.GREY if is_faded else colors.INK)


def _trail_colors(s: Structure, count: int) -> Any:
    """Those of their bodies."""
    traced = [point % len(s.points) for point in s.traced[:count]]
    tones = [next((b.color for b in s.bodies if i in b.points), colors.BLUE) for i in traced]
    return np.vstack([*map(colors.rgb, tones)]) if len(tones) == count > 0 else colors.BLUE


def _grid(bounds: tuple[float, ...]) -> Iterator[Shape]:
    left, bottom, right, top = bounds
    gap = 10.0 ** max(0, math.ceil(math.log10(max(right - left, top - bottom) / 30)))
    xs = np.arange(math.ceil(left / gap), right / gap) * gap
    ys = np.arange(math.ceil(bottom / gap), top / gap) * gap
    yield Lines([[(x, bottom), (x, top)] for x in xs], colors.FAINT, (right - left) / 600)
    yield Lines([[(left, y), (right, y)] for y in ys], colors.FAINT, (right - left) / 600)
    margin = (right - left) / 100
    yield Labels(
        (right - margin, top - 2.5 * margin),
        tr("grid: {gap:g} m", gap=gap),
        colors.GREY,
        align="right",
    )


def _scenery(s: Structure, options: Options) -> Iterator[Shape]:
    if options.floor:
        left, bottom, right, top = options.bounds  # far beyond these, since a view may zoom out
        far = 10 * max(right - left, top - bottom)
        west, east, up = left - far, right + far, max(top, 0) + far
        left, right = np.clip(options.floor, west, east)
        room = [(left, up), (left, 0), (right, 0), (right, up)]
        yield Polygons([*room, (east, up), (east, -far), (west, -far), (west, up)], colors.GROUND)
    yield from obstacles.draw(s)


def _bodies(s: Structure, options: Options, unit: float, shown: Array) -> Iterator[Shape]:
    """Unless all points are `shown`, no link is."""
    (shades, key), groups, is_whole = _shades(s, options), _groups(s), shown.all()
    is_loose = np.ones(len(s.points), bool)  # and so no part of a rod or a box
    is_loose[rigids.points_of(s.rigids)[0] if len(s.rigids) else []] = False
    yield from attachments.draw(s, unit) if is_whole else ()
    yield from rigids.draw(s, groups, unit, shown)
    has_dot = shown & ~s.is_attached()
    runs = _alike(
        s, [(body, own if body.dots else own[is_loose[own]], joins) for body, own, joins in groups]
    )
    for body, dotted, joins in runs * bool(is_whole):
        if body.fill and np.count_nonzero(loose := is_loose[dotted[0]]) > 2:
            yield Polygons(_outline(s.positions[dotted[0][loose]]), body.fill)
        if body.width != 0 and len(joins[0]):
            yield from links.draw(s, body, joins, shades, unit)
    for body, dotted, _ in runs:
        if len(dotted[0]):
            yield points.draw(s, body, np.array(dotted), unit, has_dot)
    yield from points.draw_spokes(s, unit, shown)
    if options.forces:  # pale, like a box, so that the arrows on it can be seen
        large = shown & (s.points["radius"] > 2.5 * unit) & (s.points["inertia"] > 0)
        yield Discs(
            s.positions[large], s.points["radius"][large] - 0.3 * unit, colors.PAPER, alpha=0.6
        )
    yield from strings.draw_axles(s, shown)
    yield from attachments.draw_points(s, groups, unit, shown)
    pins = s.positions[s.pinned & shown]
    size = unit * (0.85 if np.count_nonzero(s.pinned) < 15 else 0.5)
    yield from [Discs(pins, size, colors.INK), Discs(pins, 0.4 * size, colors.PAPER)]
    if key:
        yield from _key(options, key, unit)


def _groups(s: Structure) -> list[tuple[Body, Array, Array]]:
    """Each body, with the points and the links that have its look. Last come those of no body."""
    point_free, link_free = np.ones(len(s.points), bool), ~s.cut
    groups: list[tuple[Body, Array, Array]] = []
    for body in s.bodies[::-1]:  # an outer body, finished later, gives its look to inner ones
        own, joins = (np.arange(span.start, span.stop) for span in (body.points, body.links))
        groups.append((body, own[point_free[own]], joins[link_free[joins]]))
        point_free[own], link_free[joins] = False, False
    loose = Body(range(0), range(0))
    return [*groups[::-1], (loose, np.flatnonzero(point_free), np.flatnonzero(link_free))]


def _alike(s: Structure, groups: list[tuple[Body, Array, Array]]) -> list[tuple[Body, Any, Any]]:
    """Runs of bodies that can be drawn as one: the first, and the points and the links of each."""
    sprung, runs, last = s.links["k"] > 0, list[tuple[Body, Any, Any]](), None
    for body, own, joins in groups:
        look = body.color, body.width, body.dots, len(own), len(joins)
        is_plain = not (
            body.fill or np.count_nonzero(sprung[joins])
        )  # or it has a shape of its own
        if not (is_plain and look == last):
            runs.append((body, [], []))
        runs[-1][1].append(own)
        runs[-1][2].append(joins)
        last = look if is_plain else None
    return runs


def _shades(s: Structure, options: Options) -> tuple[Array | None, str]:
    """Each link's shade from 0 to 1, and the words for the hottest."""
    if options.color_by == "body":
        return None, ""
    strain = options.color_by == "strain"
    values = np.maximum(links.strains(s), 0) if strain else np.abs(options.tensions)
    tears = s.links["tear"].max(initial=0) if strain else 0
    most = max(values.max(initial=0), 0.01 if strain else 1e-6)
    decade = 10.0 ** math.floor(math.log10(most))
    full = tears or next(m * decade for m in (1, 2, 5, 10) if m * decade >= most)
    # The square root spreads out the small values, which are most of them.
    shades = np.minimum(np.sqrt(values / full) * SHADES, SHADES - 1).astype(int)
    words = mark("{most:.0%} strain") if strain else mark("{most:g} N, pull or push")
    return shades / (SHADES - 1), tr(words, most=full)


def _key(options: Options, words: str, unit: float) -> Iterator[Shape]:
    left, bottom = options.bounds[:2]
    xs, y = left + unit * (4.5 + np.arange(SHADES + 1)), bottom + 4.5 * unit
    bar = np.column_stack([xs, np.full(SHADES + 1, y)])
    yield Lines(np.stack([bar[:-1], bar[1:]], 1), colors.ramp(np.linspace(0, 1, SHADES)), unit)
    yield Labels((xs[0] - 1.2 * unit, y), "0", colors.GREY, align="right")
    yield Labels((xs[-1] + 1.2 * unit, y), words, colors.GREY, align="left")


def _outline(places: Array) -> Array:
    """The points in order round their middle, leaving out a hub."""
    offsets = places - places.mean(axis=0)
    far = np.hypot(*offsets.T)
    rim = far >= 0.5 * np.median(far)
    return places[rim][np.argsort(np.arctan2(offsets[rim, 1], offsets[rim, 0]))]


def _out_of_sight(s: Structure, bounds: tuple[float, ...], unit: float) -> Iterator[Shape]:
    """Say where the points have gone, if some are well outside the picture."""
    (left, bottom, right, top), (x, y), margin = bounds, s.positions.T, 3 * unit
    sides = {
        "↑": y > top + margin, "↓": y < bottom - margin,
        "←": x < left - margin, "→": x > right + margin,
    }  # fmt: skip
    if where := " ".join(arrow for arrow, outside in sides.items() if outside.any()):
        count = np.logical_or.reduce([*sides.values()]).sum()
        words = tr("points outside the picture: {count:,} {where}", count=count, where=where)
        yield Labels((left + 2.5 * unit, top - 7 * unit), words, colors.GREY, align="left")
