"""The arrows on a World's picture: velocities, and a free-body diagram."""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from ..core import colors
from ..core.checks import XY, Array
from ..core.language import rounded, tr, word
from ..core.picture import Arrows, Labels, Lines, Shape, shared_scale
from .forces import Forces
from .free_body import Force, free_body
from .labelling import Bounds, Labeller
from .structure import Structure

MAX_ARROWS = 40  # parts that get them
MAX_NAMED, MAX_NAMED_ALONE = 10, 40  # arrows that each get a label; and so many on isolated parts
# In hundredths of the picture's width. A shorter arrow is enlarged, but stays in order of size.
SHORTEST, LEAST = 6, 4.5
TONES = {
    "weight": colors.INK, "tension": "#b0185c", "spring": "#b0185c", "normal": colors.BLUE,
    "contact": colors.BLUE, "friction": "#8c3b00", "drag": "#00727a", "wind": colors.GREY,
    "pin": "#5b3f94", "hinge": "#5b3f94",
}  # fmt: skip
OTHER_TONES = (colors.RED, "#6b7a00", colors.PINK)
XY_OF = np.array([1, 1j])  # times this, (x, y) is x + iy
TURN = np.linspace(-2, 2, 25)  # radians along a torque's arrow


def with_room(bounds: Bounds) -> Bounds:
    """Most of it is below, for the weight of what lies on the floor. The shape stays."""
    left, bottom, right, top = bounds
    across, up = right - left, top - bottom
    return left - 0.1 * across, bottom - 0.17 * up, right + 0.1 * across, top + 0.03 * up


def draw(
    s: Structure, show_velocity: bool, forces: Forces | None, isolated: Array, labeller: Labeller
) -> Iterator[Shape]:
    """`isolated` has the centres of the only parts whose forces are wanted, or is empty."""
    bounds, unit = labeller.bounds, labeller.unit
    parts, left_out = _chosen_parts(s, bounds)
    top = bounds[3] - 11 * unit  # of the keys
    if show_velocity and len(parts):
        yield from _velocity_arrows(s, parts, labeller, top)
        top -= 4 * unit
    if forces:
        parts = isolated if len(isolated) else parts
        found = [each for part in parts.tolist() for each in free_body(s, forces, part)]
        most = MAX_NAMED_ALONE if len(isolated) else MAX_NAMED
        yield from _force_arrows(found, len(found) <= most, labeller, top)
    if left_out and (show_velocity or not len(isolated)):
        corner = bounds[2] - 2.5 * unit, bounds[3] - 7 * unit
        yield Labels(corner, left_out, colors.GREY, align="right")


def _chosen_parts(s: Structure, bounds: Bounds) -> tuple[Array, str]:
    """The centres of those that get arrows, and words to say if any in the picture do not."""
    (low, high), centers = np.reshape(bounds, (2, 2)), s.centers()
    is_inside = (np.abs(2 * s.positions - low - high) < 0.96 * (high - low)).all(axis=1)
    moves = np.bincount(centers, ~s.pinned, len(centers)) > 0
    free = np.flatnonzero(moves & is_inside)
    masses = np.bincount(centers, s.points["mass"], len(centers))[free]
    heavy = free[masses >= masses.max(initial=0) / 200]  # not the light string between two weights
    chosen = heavy[:: -(math.ceil(len(heavy) / MAX_ARROWS) or 1)]
    words = tr("arrows on {some} of {all:,} points", some=len(chosen), all=len(free))
    return chosen, words * (len(chosen) < len(free))


def _fitting(value: float, length: float, at: Array, vectors: Array, bounds: Bounds) -> float:
    """What an arrow of this `length` (m) stands for: `value`, or more if any would not fit."""
    low, high = np.reshape(bounds, (2, 2))
    room = 0.97 * np.where(vectors > 0, high - at, at - low)
    room[room < 0.01 * (high - low)] = np.inf  # no scale would help one that is at the edge
    return _round_up(max(value, length * (np.abs(vectors) / room).max()))


def _velocity_arrows(
    s: Structure, points: Array, labeller: Labeller, top: float
) -> Iterator[Shape]:
    bounds, unit = labeller.bounds, labeller.unit
    at, velocities, length = s.positions[points], s.velocities[points], 12.5 * unit
    speed = shared_scale("m/s", _fitting(5, length, at, velocities, bounds))
    yield Arrows(at, velocities * length / speed, colors.GREEN, 0.28 * unit)
    labeller.keep_clear(at @ XY_OF, (at + velocities * length / speed) @ XY_OF)
    yield from _arrow_key(f"{_figures(speed)} m/s", length, colors.GREEN, (bounds[2], top), unit)


def _force_arrows(found: list[Force], few: bool, labeller: Labeller, top: float) -> Iterator[Shape]:
    """An arrow for each. If they are `few`, each has its name and value; else there is a key."""
    bounds, unit, names = labeller.bounds, labeller.unit, [force.name for force in found]
    others = zip((n for n in dict.fromkeys(names) if n not in TONES), itertools.cycle(OTHER_TONES))
    tones, width = dict(others) | TONES, (0.5 if few else 0.24) * unit
    notes: list[tuple[str, complex, complex, str]] = []  # as for `Labeller.label`
    if pushes := [force for force in found if force.vector.any()]:
        # Friction is a fraction of the weight, so a lone block gets a scale at which that shows.
        length = (23 if len(pushes) <= 3 and "normal" in names else 13 if few else 7) * unit
        tails, arrows, newtons = _to_scale(pushes, length, bounds)
        sizes = np.hypot(*arrows.T)
        if few and sizes.min() < SHORTEST * unit:
            arrows *= np.maximum(LEAST * unit / sizes + 1 - LEAST / SHORTEST, 1)[:, None]
            place = bounds[2] - 2.5 * unit, top - 3.2 * unit
            yield Labels(place, tr("small forces enlarged"), colors.GREY, align="right")
        for name in dict.fromkeys(force.name for force in pushes):
            own = [force.name == name for force in pushes]
            yield Arrows(tails[own], arrows[own], tones[name], width)
        yield from _arrow_key(f"{_figures(newtons)} N", length, colors.INK, (bounds[2], top), unit)
        labeller.keep_clear(tails @ XY_OF, tips := (tails + arrows) @ XY_OF)
        for force, tip in zip(pushes, tips):
            push = force.vector @ XY_OF
            notes.append((_words(force, abs(push), "N"), tip, push / abs(push), tones[force.name]))
    for force in (force for force in found if force.torque):
        arc = force.position @ XY_OF + 4 * unit * np.exp(1j * np.sign(force.torque) * TURN) * 1j
        back = (arc[-4] - arc[-1]) * np.array([1 + 0.5j, 0, 1 - 0.5j])  # its head
        places = np.append(arc, arc[-1] + back).view(float).reshape(-1, 2)
        yield Lines(places, tones[force.name], width, counts=[len(arc), len(back)])
        labeller.keep_clear(arc[:-1], arc[1:])
        words = _words(force, abs(force.torque), "N·m")
        notes.append((words, arc[len(arc) // 2], 1j, tones[force.name]))
    if few:
        yield from itertools.chain(*itertools.starmap(labeller.label, notes))
    else:
        yield from _key({name: tones[name] for name in names}, bounds, unit, top)


def _to_scale(forces: list[Force], length: float, bounds: Bounds) -> tuple[Array, Array, float]:
    """Their tails and their arrows (m), and the newtons that this `length` (m) stands for."""
    tails, vectors = (np.array(each) for each in zip(*((f.position, f.vector) for f in forces)))
    sizes = np.hypot(*vectors.T)
    # The scale goes by weight if it can, so that it stays still while the other forces change.
    weight = max((size for size, f in zip(sizes, forces) if f.name == "weight"), default=0)
    usual = weight or 10.0 ** math.ceil(math.log10(sizes.max() / 2))
    newtons = _fitting(max(usual, sizes.max() / 3.5), length, tails, vectors, bounds)
    newtons = shared_scale("N", newtons)
    return tails, vectors * length / newtons, newtons


def _title(name: str) -> str:
    return word("force", "pointer" if name == "hand" else name)


def _words(force: Force, value: float, unit: str) -> str:
    return f"{_title(force.name)} {_figures(value)} {unit}"


def _key(tones: dict[str, str], bounds: Bounds, unit: float, top: float) -> Iterator[Shape]:
    right = bounds[2] - 2.5 * unit
    for row, (name, tone) in enumerate(tones.items(), 1):
        yield Labels((right, top - 3.2 * unit * row), _title(name), tone, align="right")
    place, words = (right, bounds[1] + 6.5 * unit), tr("Click a part to see only its forces")
    yield Labels(place, words, colors.GREY, align="right", prompt=True)


def _arrow_key(words: str, length: float, tone: str, corner: XY, unit: float) -> Iterator[Shape]:
    """A bar as long as the arrow for so much."""
    right, y = corner[0] - 2.5 * unit, corner[1]
    ends = [(right - length, y), (right, y)]
    yield Lines([ends, *([(x, y - 0.6 * unit), (x, y + 0.6 * unit)] for x, _ in ends)], tone)
    yield Labels((right - length - unit, y), words, tone, align="right")


def _round_up(value: float) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return next(m * decade for m in (1, 1.5, 2, 3, 5, 7, 10) if m * decade >= value * (1 - 1e-9))


def _figures(value: float) -> str:
    return rounded(value) if 100 <= value < 1e7 else f"{value:.3g}"
