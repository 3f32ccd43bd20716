"""Strings: links with no mass that run over pulleys.

A string is straight *legs*, with an arc round each pulley between them. For each pulley, `wraps`
has the heading (radians) of the leg that comes in, that of the leg that goes out, and a mark. The
headings count whole turns, so sense × (out - in) is the angle of the arc. While that is negative,
the string has lifted off. On a ball, mark + radius × (heading - the ball's turn) is how far along
the string (m) the tangent at that heading is. So the string does not slip.

A string that is *wound* on a ball has that ball as its last pulley, and no leg after it. Its mark
is then counted from the string's length.
"""

import cmath
import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import checks, colors
from ...core.checks import FAR, TINY, Array, brief, require_within
from ...core.language import tr
from ...core.picture import Discs, Lines, Shape
from ..geometry import tangent
from ..parts import Body, Kind, Part, Parts
from ..rebuild import Rebuild
from ..tables import Row, edited, table

MOST_PULLEYS = 1000  # of one string
WOUND = "#d9b991"  # the colour of a string on its ball
STATE = {"wraps": np.zeros((0, 3))}  # never edited


class Pulley(Row):
    """What a string runs over: a ball, another point, or a fixed disc. They are in its order."""

    link: int
    point: int  # -1 for a fixed disc,
    x: float  # which has its centre here
    y: float
    radius: float  # m; negative if the string runs clockwise round it
    sense: float  # 1 for anticlockwise, or -1: the radius of a point may be 0
    wound: bool  # does the string end on it?
    added: bool


def add_string(s: Parts, a: Part, b: Part, over: Any, length: Any, wound: Any) -> int:
    ends = s.distinct("a string", a=a, b=b)
    if not isinstance(over, (list, tuple, range, np.ndarray)) or len(over) > MOST_PULLEYS:
        raise TypeError(
            f"over must list up to {MOST_PULLEYS} pulleys, such as [ball], not {brief(over)}"
        )
    if wound is not None and not s.points["inertia"][ends[1]]:
        ends, over = ends[::-1], over[::-1]
    pulleys = np.concatenate([table(Pulley, 0), *(_pulley(s, each) for each in over)])
    pulleys = pulleys.astype(s.pulleys.dtype)
    balls = [i for i in pulleys["point"].tolist() if i >= 0 and s.points["inertia"][i]]
    if len(set(balls)) < len(balls) or (wound is not None and ends[1] in balls):
        raise ValueError(f"a string can pass each ball once, but over is {brief(over)}")
    pulleys["sense"] = senses(*circles(s, ends, pulleys))
    pulleys["link"], pulleys["radius"] = len(s.links), pulleys["radius"] * pulleys["sense"]
    if wound is not None:
        axle = _axle(s, ends[1], wound, *circles(s, ends, pulleys))
        pulleys = np.concatenate([pulleys, axle], dtype=pulleys.dtype)
    _require_legs(*circles(s, ends, pulleys), [ends[0], *over, ends[1]])
    wraps, taut = lay(s, ends, pulleys)
    if not (measured := length is None):
        length = checks.number("length", length, 0, FAR, "m")
        if length < taut * (1 - 1e-3):
            raise ValueError(f"length must be at least {taut:.4g} m to reach, not {length:g}")
    link = {"a": ends[0], "b": ends[1], "length": length or taut, "measured": measured}
    style = {"stiffness": 1, "slack": True, "string": True}
    (index,) = s.add_links(edited(np.zeros(1, s.links.dtype), 0, **link, **style))
    s.add("pulleys", pulleys, wraps=wraps)
    return index


def _pulley(s: Parts, given: Any) -> Array:
    """From the index of a point, or the centre of a fixed disc."""
    if isinstance(given, Body) or np.ndim(given) == 0:
        point = s.index("each of over", given)
        return table(Pulley, 1, point=point, radius=s.points["radius"][point])
    (x, y), fixed = checks.pair("each of over", given, unit="m"), s.obstacles
    here = [np.hypot(fixed[f"{end}x"] - x, fixed[f"{end}y"] - y) < 1e-9 for end in "pq"]
    if not (radii := fixed["radius"][here[0] | here[1]]).size:
        raise ValueError(f"over names a disc at {brief(given)}, but none has its centre there")
    return table(Pulley, 1, point=-1, x=x, y=y, radius=radii.max())


def _axle(s: Parts, ball: int, wound: Any, centers: list[complex], radii: list[float]) -> Array:
    """Of the two tangents, a positive radius takes the one that is nearer to level or upright."""
    if not s.points["inertia"][ball]:
        raise ValueError("a string can be wound only on a ball, and neither a nor b is one")
    if abs(wound := checks.number("wound", wound, -FAR, FAR, "m")) < TINY:
        raise ValueError(f"wound must be a radius of at least {TINY:g} m, not {wound:g}")
    way = centers[-1] - centers[-2]
    if abs(way) <= abs(wound) and len(centers) == 2:
        raise ValueError(
            f"the string's other end is {abs(way):.3g} m from the ball's centre, so wound must be "
            f"less than that, not {wound:g}"
        )
    nearest = round(2 * cmath.phase(way) / math.pi) * math.pi / 2
    anticlockwise, clockwise = (
        abs(tangent(way.real, way.imag, radius - radii[-2], nearest)[0] - nearest)
        for radius in (abs(wound), -abs(wound))
    )
    radius = wound if anticlockwise < clockwise - 1e-9 else -wound
    own = {"link": len(s.links), "point": ball, "radius": radius, "sense": math.copysign(1, radius)}
    return table(Pulley, 1, **own, wound=True)


def _require_legs(centers: list[complex], radii: list[float], names: list[Any]) -> None:
    for k in range(len(centers) - 1 if len(centers) > 2 else 0):
        apart, least = abs(centers[k + 1] - centers[k]), abs(radii[k + 1] - radii[k])
        if apart < max(least * (1 - 1e-9), 1e-9):
            one, other = (
                f"{'the disc at' if np.ndim(name) else 'point'} {brief(name)}"
                for name in names[k : k + 2]
            )
            raise ValueError(
                f"the string cannot run from {one} to {other}, as one is inside the other: they "
                f"are {apart:.3g} m apart, and must be more than {least:.3g} m apart"
            )


def pulleys_of(s: Parts, link: int) -> slice:
    return slice(*np.searchsorted(s.pulleys["link"], (link, link + 1)).tolist())


def circles(s: Parts, ends: Any, pulleys: Array) -> tuple[list[complex], list[float]]:
    """The centres (x + iy) and the radii of all that a string meets, with its two ends."""
    a, b = (complex(*s.positions[end].tolist()) for end in ends)
    middle = [
        complex(x, y) if point < 0 else complex(*s.positions[point].tolist())
        for point, x, y in zip(*(pulleys[name].tolist() for name in ("point", "x", "y")))
    ]
    is_tied = not pulleys["wound"][-1:].any()
    return [a, *middle, *[b] * is_tied], [0.0, *pulleys["radius"].tolist(), *[0.0] * is_tied]


def senses(centers: list[complex], radii: list[float]) -> list[float]:
    """Which way round each pulley the string goes: the way that it must turn there."""
    found = []
    for before, here, after, radius in zip(centers, centers[1:], centers[2:], radii[1:]):
        into, out, chord = here - before, after - here, after - before
        turn, goes_on = (out * into.conjugate()).imag, (out * into.conjugate()).real > 0
        if goes_on and abs(turn) <= (radius + 1e-9) * abs(chord) and chord.real:
            turn = -chord.real  # the pulley is in its straight way, so it goes over the top
        found.append(math.copysign(1, turn) * (abs(turn) > 1e-12))
    # One that goes straight back, as in a tackle, turns as its neighbour does.
    return [next((x for x in found[k:] + found[k::-1] if x), -1.0) for k in range(len(found))]


def lay(s: Parts, ends: Any, pulleys: Array) -> tuple[Array, float]:
    """The `wraps` and the length (m) of a string that is laid taut over all these pulleys."""
    centers, radii = circles(s, ends, pulleys)
    way = centers[1] - centers[0]
    (into, length), wraps = tangent(way.real, way.imag, radii[1], 0.0), np.zeros((len(pulleys), 3))
    for k, (point, sense) in enumerate(pulleys[["point", "sense"]].tolist(), 1):
        if k + 1 == len(centers):  # it is wound on this one
            wraps[-1] = into, into, -radii[k] * (into - s.turns[point])
            break
        way, near = centers[k + 1] - centers[k], into + sense * (math.pi - 1e-9)
        out, leg = tangent(way.real, way.imag, radii[k + 1] - radii[k], near)
        wraps[k - 1] = into, out, length - radii[k] * (into - (s.turns[point] if point >= 0 else 0))
        into, length = out, length + radii[k] * (out - into) + leg
    return wraps, length


def course(s: Parts, link: int) -> tuple[list[list[complex]], float]:
    """Places (x + iy) round each thing that a string touches now, and its length (m) if taut.

    What has been unwound from a ball does not count.
    """
    own, row = pulleys_of(s, link), s.links[link]
    pulleys, wraps = s.pulleys[own], s.wraps[own]
    touches = pulleys["sense"] * (wraps[:, 1] - wraps[:, 0]) >= 0
    centers, radii = circles(s, (row["a"], row["b"]), pulleys[touches])
    known, arcs, length = [(0.0, 0.0), *wraps[touches, :2].tolist(), (0.0, 0.0)], [], 0.0
    if not all(map(cmath.isfinite, centers)):
        return [centers], math.nan
    into = 0.0
    for k, (here, there) in enumerate(itertools.pairwise(centers)):
        step = (there - here).real, (there - here).imag, radii[k + 1] - radii[k]
        out, leg = tangent(*step, known[k][1])
        chords = min(1 + int(6 * abs(out - into)), 200) if radii[k] else 0
        headings = (into + (out - into) * j / max(chords, 1) for j in range(chords + 1))
        arcs.append([here - 1j * cmath.rect(radii[k], heading) for heading in headings])
        length, into = length + radii[k] * (out - into) + leg, tangent(*step, known[k + 1][0])[0]
    if radii[-1]:
        length -= radii[-1] * (into - s.turns[row["b"]]) + wraps[-1, 2]
    return [*arcs, [centers[-1] - 1j * cmath.rect(radii[-1], into)]], length


def outline(s: Parts, link: int) -> Array:
    """The line (n, 2) that is drawn, and that a stroke cuts. The legs of a slack string sag."""
    arcs, length = course(s, link)
    legs = sum(abs(there[0] - here[-1]) for here, there in itertools.pairwise(arcs))
    spare = max((s.lengths[link] - length) / (legs + 1e-9) - 1e-6, 0.0)  # for each metre
    shares, places = [k / 12 for k in range(1, 12)] if spare else [], arcs[0]
    for arc in arcs[1:]:
        leg = arc[0] - places[-1]
        depth = abs(leg) * math.sqrt(spare * (3 / 8 + spare / 4))  # of a parabola, near enough
        down = -1j * cmath.exp(1j * cmath.phase(leg if leg.real >= -1e-9 else -leg))
        places += [places[-1] + u * (leg + 4 * (1 - u) * depth * down) for u in shares] + arc
    return np.array(places).view(float).reshape(-1, 2)


def check(s: Parts) -> None:
    require_within("a point in pulleys", s.pulleys["point"], -1, len(s.points) - 1)
    require_within("a link in pulleys", links := s.pulleys["link"], 0, len(s.links) - 1)
    if not s.links["string"][links].all() or (np.diff(links) < 0).any():
        raise ValueError("pulleys must belong to strings, and be in their order")
    is_last = (np.diff(links, append=-1) != 0) & (s.pulleys["point"] == s.links["b"][links])
    if (s.pulleys["wound"] & ~(is_last & (s.pulleys["radius"] != 0))).any():
        raise ValueError("a string can be wound only on its last pulley, which is its end b")


def broken(rebuild: Rebuild) -> Array:
    """The strings that have lost a pulley."""
    over = rebuild.now.pulleys[rebuild.now.pulleys["point"] >= 0]
    return over["link"][rebuild.points[over["point"]] < 0]


def put_back_pulleys(rebuild: Rebuild, link: int, index: int) -> float:
    """For a string that is to have this `index`. Returns how much longer (m) its way has become."""
    now, new, points = rebuild.now, rebuild.new, rebuild.points
    own, ends = pulleys_of(now, link), now.ends()[link]
    pulleys, moves = now.pulleys[own].copy(), now.pulleys["point"][own] >= 0
    wraps, length = lay(now, ends, pulleys)
    pulleys["link"], pulleys["point"][moves] = index, points[pulleys["point"][moves]]
    rims = moves & ~pulleys["wound"]
    pulleys["radius"][rims] = (new.points["radius"][pulleys["point"]] * pulleys["sense"])[rims]
    new_wraps, new_length = lay(new, points[ends], pulleys)
    wraps = now.wraps[own] + np.nan_to_num(new_wraps - wraps)
    new.add("pulleys", pulleys, wraps=wraps)
    return new_length - length


def beyond_classic(s: Parts) -> str:
    return tr("strings") if (s.links["string"] & ~s.cut).any() else ""


def draw_axles(s: Parts, shown: Array) -> Iterator[Shape]:
    """Each with the last of its string, which its ball would hide."""
    rows = s.pulleys
    if len(rows) and len(axles := rows[rows["wound"] & shown[rows["point"]]]):
        for link, point in axles[~s.cut[axles["link"]]][["link", "point"]].tolist():
            *_, before, end = outline(s, link) @ (1, 1j)
            radius = s.points["radius"][point]
            places = end + np.array(
                [0, min(radius / (abs(before - end) + TINY), 1) * (before - end)]
            )
            yield Lines(places.view(float).reshape(-1, 2), WOUND, radius / 20)
        yield Discs(s.positions[axles["point"]], np.abs(axles["radius"]), WOUND)


def draw(
    s: Parts, body: Body, links: Array, shades: Array | None, unit: float, usual: str = colors.BROWN
) -> Shape:
    color = usual if shades is None else colors.ramp(shades[links])
    lines = [outline(s, link) for link in links.tolist()]
    return Lines(np.concatenate(lines), color, body.width or 0.35 * unit, counts=[*map(len, lines)])


def lay_again(s: Parts, first: int) -> None:
    """From this pulley on: strings that were tied in mid-motion, when their balls had turned."""
    for link in np.unique(s.pulleys["link"][first:]).tolist():
        own = pulleys_of(s, link)
        s.wraps[own] = lay(s, s.ends()[link], s.pulleys[own])[0]


def put_back(rebuild: Rebuild) -> None:
    """The user's own come back with their links. A built one stays as a paused drag wound it."""
    was, now, new = (s.wraps for s in (rebuild.was, rebuild.now, rebuild.new))
    if np.array_equal(was, new[: len(was)]) and not np.array_equal(was, now[: len(was)]):
        rebuild.new.wraps = np.vstack([now[: len(was)], new[len(was) :]])


KIND = Kind("pulleys", Pulley, STATE, check, put_back, beyond_classic)
