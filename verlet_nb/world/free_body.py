"""The forces on one part, each where it acts. Places and forces are x + iy here."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.checks import Array
from . import reactions as r
from .forces import ALWAYS, Forces
from .structure import Structure

ROUND_OFF = 1e-7  # of the largest force on a part: a smaller one is the solver's error
PARALLEL = 1 - 1e-4  # the cosine between two normals of one flat contact, at least
NAMES = {r.HINGED: "hinge", r.NUDGES: "contact"}  # where they say more than those of `forces`


class Force(NamedTuple):
    """One thing that acts on a part."""

    name: str
    position: Array  # m: where it acts
    vector: Array  # N
    torque: float = 0.0  # N·m, anticlockwise: a couple that comes with it, as from a motor


Single = tuple[str, complex, complex, float]  # a Force


def free_body(s: Structure, forces: Forces, center: int) -> list[Force]:
    """Of the part that has this centre."""
    members, rows = forces.of_part(center)
    places = dict(zip(members, (s.positions[members] @ (1, 1j)).tolist()))
    size = max(s.points["radius"][center], *(abs(z - places[center]) for z in places.values()))
    found = [*_of_the_surroundings(s, forces, center, places), *_of_joints(rows)]
    found += [each for touching in _contacts(rows) for each in _of_contact(touching, size)]
    for name, pushes in (*forces.added, ("pin", forces.by_name["pin"])):
        found += [(name, places[i], complex(*pushes[i]), 0.0) for i in members]
    for name, point, push, torque in forces.loads(members):
        found.append((name, places[point], push, torque))
    arm = size or math.inf
    least = ROUND_OFF * max(max(abs(push), abs(torque) / arm) for *_, push, torque in found)
    return [
        Force(name, _xy(place), _xy(push), float(torque) if abs(torque) / arm > least else 0.0)
        for name, place, push, torque in found
        if max(abs(push), abs(torque) / arm) > least
    ]


def by_name(found: list[Force]) -> dict[str, tuple[float, float]]:
    sums = defaultdict(lambda: np.zeros(2), {name: np.zeros(2) for name in ALWAYS})
    for force in found:
        if force.vector.any():
            sums[force.name] += force.vector
    return {name: (float(fx), float(fy)) for name, (fx, fy) in sums.items()}


def _of_the_surroundings(
    s: Structure, forces: Forces, center: int, places: dict[int, complex]
) -> Iterator[Single]:
    """Weight, wind and drag: at the part's centre, and at each mass that is attached to it."""
    attached = [i for i in places if forces.is_attached[i]]
    for name in ("weight", "wind", "drag"):
        pushes = {i: complex(*forces.by_name[name][i]) for i in places}
        for_attached = [(name, places[i], pushes.pop(i), 0.0) for i in attached]
        torque = sum(_cross(places[i] - places[center], push) for i, push in pushes.items())
        torque = torque + forces.spin_drag[center] if name == "drag" else 0.0
        yield from [(name, places[center], sum(pushes.values(), 0j), torque), *for_attached]


def _of_joints(rows: list[list[float]]) -> Iterator[Single]:
    """One for each link, leg of a string, hinge and angle, at each place where that acts."""
    sums: dict[tuple[float, ...], complex] = defaultdict(complex)
    for row in rows:
        if row[r.NAME] not in (r.NORMAL, r.RUBBING, r.INTERNAL):
            sums[row[r.NAME], row[r.SOURCE], row[r.X], row[r.Y]] += _force(row)
    for (name, _, x, y), push in sums.items():
        yield NAMES.get(int(name), r.NAMES[int(name)]), complex(x, y), push, 0.0


def _contacts(rows: list[list[float]]) -> list[list[list[float]]]:
    """The rows of each thing that it touches. A bowl that it touches at two slopes is two."""
    groups: list[list[list[float]]] = []
    for row in (row for row in rows if row[r.NAME] in (r.NORMAL, r.RUBBING)):
        for group in groups:
            cosine = row[r.NX] * group[0][r.NX] + row[r.NY] * group[0][r.NY]
            if row[r.SOURCE] == group[0][r.SOURCE] and abs(cosine) > PARALLEL:
                group.append(row)
                break
        else:
            groups.append([row])
    return groups


def _of_contact(rows: list[list[float]], size: float) -> Iterator[Single]:
    """One normal force and one friction, at the centre of pressure.

    That is where they have the moment of all the rows. So rolling friction moves it forwards. Only
    what has stuck can need a place outside the part's `size` (m); it then gets a couple instead.
    """
    n = complex(rows[0][r.NX], rows[0][r.NY])
    pressing, rubbing = ([row for row in rows if row[r.NAME] == k] for k in (r.NORMAL, r.RUBBING))
    normal, friction = (sum(map(_force, each), 0j) for each in (pressing, rubbing))
    place = sum(map(_place, pressing or rows)) / len(pressing or rows)
    line = next((_place(row) for row in rubbing if _force(row)), place)
    aside = n * ((line - place) / n).real  # a point that cannot spin rubs at its own centre
    moment = sum(_cross(_place(row) - place, _force(row)) + row[r.TORQUE] for row in rows)
    moment, each_metre = moment - _cross(aside, friction), _cross(1j * n, normal + friction)
    if abs(moment) < 2 * size * abs(each_metre):
        place, moment = place + 1j * n * moment / each_metre, 0.0
    yield from [("normal", place, normal, 0.0), ("friction", place + aside, friction, moment)]


def _place(row: list[float]) -> complex:
    return complex(row[r.X], row[r.Y])


def _force(row: list[float]) -> complex:
    return complex(row[r.FX], row[r.FY])


def _cross(arm: complex, force: complex) -> float:
    return (arm.conjugate() * force).imag


def _xy(z: complex) -> Array:
    return np.array([z.real + 0.0, z.imag + 0.0])
