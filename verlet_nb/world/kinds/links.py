"""Links and springs. A string is a link too, but strings.py has all that is its own."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...core import checks, colors
from ...core.checks import FAR, TINY, XY, Array, require_within
from ...core.language import mark, tr
from ...core.picture import Lines, Shape
from ..geometry import as_complex, components, crossed
from ..parts import Body, Kind, Part, Parts
from ..rebuild import Rebuild
from ..tables import Row, table
from . import strings

Style = dict[str, Any]  # checked columns for the table of links
NAMED = mark("the link from point {a} to {b}")
RESIZED = mark("the length of the link from point {a} to {b}")
# Only a solver writes `wound`, `tensions` and `jerks`, and never in place.
STATE = {
    "lengths": np.zeros(0),  # m, at rest
    "wound": np.zeros(0),  # m: the lengths that the last frame reached
    "cut": np.zeros(0, bool),
    "tensions": np.zeros(0),  # N, from which the next frame begins
    "jerks": np.zeros(0),  # N: the mean with which it took up a new speed of a pin or a winch
}


class Link(Row):
    a: int
    b: int
    length: float  # m, as it was made
    stiffness: float  # from 0 to 1, which is rigid; 0 for a spring
    k: float  # N/m of a spring; 0 for any other link
    damping: float  # N·s/m, likewise
    tear: float  # the strain at which it breaks; 0 for never
    slack: bool  # it only pulls
    pushes: bool  # it is a spring that only pushes
    solid: bool  # other things cannot pass through it
    string: bool  # it runs from a to b over its pulleys, if it has any
    measured: bool  # its length was not given, but is the distance between its points
    added: bool


def link_style(stiffness: Any, slack: Any = False, tear: Any = None, solid: Any = False) -> Style:
    return {
        "solid": checks.flag("solid", solid),
        "stiffness": checks.number("stiffness", stiffness, 0, 1),
        "slack": checks.flag("slack", slack),
        "tear": 0 if tear is None else checks.number("tear", tear, TINY, 1e3),
    }


def spring_style(k: Any, damping: Any, only: Any) -> Style:
    only = only if only is None else checks.choice("only", only, ("pull", "push"))
    return {
        "slack": only == "pull",
        "pushes": only == "push",
        "k": checks.number("k", k, TINY, 1e9, "N/m"),
        "damping": checks.number("damping", damping, 0, 1e9, "N·s/m"),
    }


def add_links(s: Parts, a: Any, b: Any, style: Style, length: Any = None) -> range:
    if measured := length is None:
        length = np.hypot(*(s.positions.take(a, 0) - s.positions.take(b, 0)).T)
        require_within("the distance between a link's points", length, 0, FAR)
    return s.add_links(table(Link, len(a), a=a, b=b, length=length, measured=measured, **style))


def add_link(s: Parts, a: Part, b: Part, length: float | None, style: Style) -> int:
    a, b = s.distinct("a link", a=a, b=b)
    if length is not None:
        length = checks.number("length", length, 0, FAR, "m")
    return add_links(s, [a], [b], style, length)[0]


def strains(s: Parts) -> Array:
    """How much longer each link is than at rest, as a fraction; 0 if it is cut."""
    links, positions, ratios = s.links, s.positions, np.ones(len(s.links))
    dx, dy = (positions.take(links["b"], 0) - positions.take(links["a"], 0)).T
    counts = (s.lengths > 0) & ~s.cut
    np.divide(np.sqrt(dx * dx + dy * dy), s.lengths, out=ratios, where=counts)
    for k in np.flatnonzero(links["string"] & counts).tolist():
        ratios[k] = strings.course(s, k)[1] / s.lengths[k]
    return ratios - 1


def overstrained(s: Parts) -> Array:
    """The links that are stretched past their `tear`."""
    return np.flatnonzero((s.links["tear"] > 0) & (strains(s) > s.links["tear"]))


def crossed_by(s: Parts, p: XY, q: XY) -> list[int]:
    """The whole links that a stroke from p to q crosses."""
    across = crossed(s.positions[s.links["a"]], s.positions[s.links["b"]], p, q)
    for k in np.flatnonzero(s.links["string"]).tolist():
        line = strings.outline(s, k)
        across[k] = crossed(line[:-1], line[1:], p, q).any()
    return np.flatnonzero(across & ~s.cut).tolist()


def check(s: Parts) -> None:
    check_joints(s, "links", "ab")
    for lengths in (s.lengths, s.wound, s.links["length"]):
        require_within("a length", lengths, 0, FAR)
    for column in ("k", "damping", "tear"):
        require_within(f"a link's {column}", s.links[column], 0, 1e9)


def check_joints(s: Parts, kind: str, ends: str) -> None:
    """What links and angles have in common."""
    rows = getattr(s, kind)
    for end in ends:
        require_within(f"a point in {kind}", rows[end], 0, len(s.points) - 1)
    require_within(f"a stiffness in {kind}", rows["stiffness"], 0, 1)
    if (rows["a"] == rows["b"]).any():
        raise ValueError(f"one of the {kind} joins a point to itself")


def put_back(rebuild: Rebuild) -> None:
    """What hangs on a part that has moved goes with it, so that its links keep their lengths.

    Where that cannot be, a link that took its length from its points takes it anew, and is named.
    """
    _move_what_hangs(rebuild)
    added, rows, before, after = rebuild.joints("links", "ab", NAMED, strings.broken(rebuild))
    longer = np.hypot(*(after[0] - after[1]).T) - np.hypot(*(before[0] - before[1]).T)
    for k in np.flatnonzero(rows["string"]).tolist():
        longer[k] = strings.put_back_pulleys(rebuild, added[k], len(rebuild.new.links) + k)
    must_fit = rows["measured"] & (rows["k"] == 0)  # a spring just stretches
    changes = must_fit & (np.abs(longer) > 1e-9 * rows["length"] + 1e-12)
    rebuild.lost += [tr(RESIZED, a=row["a"], b=row["b"]) for row in rows[changes][:3]]
    rows["length"] = np.clip(rows["length"] + np.where(changes, longer, 0), 0, FAR)
    rebuild.links[added] = rebuild.new.add_links(rows)
    for name in ("lengths", "cut"):
        rebuild.put_back_array(name, rebuild.links, [])


def _move_what_hangs(rebuild: Rebuild) -> None:
    """Move each set of the user's joined points with no pin, if all that holds it moved alike."""
    now, new, places = rebuild.now, rebuild.new, rebuild.points
    added = rebuild.added("links")
    ends = now.ends()[added[now.links["k"][added] == 0]]
    ends = ends[(places[ends] >= 0).all(axis=1)]
    is_own = np.isin(np.arange(len(now.points)), rebuild.added("points"))
    inner, ties = ends[is_own[ends].all(axis=1)], ends[is_own[ends].sum(axis=1) == 1]
    if not len(ties):
        return
    sets = components(len(is_own), *np.vstack([inner, rebuild.bonds]).T)
    own, held_by = np.where(is_own[ties[:, :1]], ties, ties[:, ::-1]).T
    moves = new.positions[places[held_by]] - now.positions[held_by]
    for first in np.unique(sets[own[moves.any(axis=1)]]).tolist():
        members, shifts = places[sets == first], moves[sets[own] == first]
        if not new.pinned[members].any() and np.allclose(shifts, shifts[0], 1e-9, 1e-12):
            new.positions[members] += shifts[0]
            new.anchors[members] += shifts[0]


def draw(
    s: Parts, body: Body, each: list[Array], shades: Array | None, unit: float
) -> Iterator[Shape]:
    """The links of `each` of some bodies that are all like this one.

    `shades` go from 0 to 1, if the colour is to show a quantity.
    """
    rows, positions, links = s.links, s.positions, np.concatenate(each)
    width = body.width or unit * min(0.6, max(0.07, 5 / math.sqrt(len(each[0]))))
    sprung = rows["k"][links] > 0
    if sprung.any():
        ends = positions[s.ends()[links[sprung]]]
        # Turns that are too close together would look like a band.
        usual = np.median(s.lengths[links[sprung]]) or np.median(np.hypot(*np.diff(ends, axis=1).T))
        turns = int(np.clip(usual / (2.5 * unit), 1, 7))
        is_loose = np.hypot(*(ends[:, 1] - ends[:, 0]).T) < s.lengths[links[sprung]]
        is_loose &= rows["slack"][links[sprung]]
        if is_loose.any():  # a cord that only pulls
            yield strings.draw(s, body, links[sprung][is_loose], None, unit, colors.GREY)
        yield from _plates(s, links[sprung], ends, unit)
        ends = ends[~is_loose]
        yield Lines(_coils(ends, min(1.2 * unit, usual / 4), turns), colors.GREY, 0.6 * width)
        links = links[~sprung]
    if len(tied := links[rows["string"][links]]):
        yield strings.draw(s, body, tied, shades, unit)
    links = links[~rows["string"][links]]
    a, b = rows["a"][links], rows["b"][links]
    shade = np.zeros(len(links), int) if shades is None else shades[links]
    first = np.ones(len(links), bool)  # of a path: it does not carry on from the link before
    first[1:] = (a[1:] != b[:-1]) | (shade[1:] != shade[:-1])
    starts = np.flatnonzero(first)
    path = np.insert(b, starts, a[starts])
    color = body.color if shades is None else colors.ramp(shade[starts])
    counts = np.diff(starts, append=len(links)) + 1
    yield Lines(positions.take(path, 0), color, width, counts=counts)


def _plates(s: Parts, links: Array, ends: Array, unit: float) -> Iterator[Shape]:
    """A spring that only pushes ends in a plate. This moves its second end in `ends` to there."""
    if (pushes := s.links["pushes"][links]).any():
        p, q = (as_complex(ends.reshape(-1, 2))[k::2] for k in (0, 1))
        way = np.exp(1j * np.angle(q - p))
        q += way * np.minimum(s.lengths[links] - np.abs(q - p), 0) * pushes
        plates = (q[:, None] + 2j * unit * np.outer(way, (-1, 1)))[pushes]
        yield Lines(plates.view(float).reshape(-1, 2, 2), colors.GREY, 0.5 * unit)


def _coils(ends: Array, half_width: float, turns: int) -> Array:
    """A zigzag for each pair of ends."""
    along = np.concatenate([[0], np.linspace(0.1, 0.9, 2 * turns + 2), [1]])
    aside = np.concatenate([[0, 0], np.resize([1, -1], 2 * turns), [0, 0]]) * half_width
    p, q = (ends[:, side, 0, None] + 1j * ends[:, side, 1, None] for side in (0, 1))
    zigzag = p + (q - p) * along + 1j * np.exp(1j * np.angle(q - p)) * aside
    return np.stack([zigzag.real, zigzag.imag], axis=-1)


def beyond_classic(s: Parts) -> str:
    is_one_sided = (s.links["k"] > 0) & (s.links["slack"] | s.links["pushes"]) & ~s.cut
    return tr("springs that only pull or push") * bool(is_one_sided.any())


KIND = Kind("links", Link, STATE, check, put_back, beyond_classic)
