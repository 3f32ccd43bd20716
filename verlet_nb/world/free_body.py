"""Every force on every point, by name. It is worked out on demand, so stepping pays nothing."""

from typing import Protocol

import numpy as np

from ..core.checks import Array
from . import applied
from .frame import Frame
from .structure import Structure

Forces = dict[str, Array]  # each is (n, 2), in newtons
ALWAYS = ("weight", "tension", "normal", "friction")  # the others are named only where they act


class Solver(Protocol):
    def reactions(self, s: Structure, frame: Frame, time: float, known: Array) -> Forces:
        """The forces of links, contacts and the hand. `known` is the sum of all others."""


def forces(s: Structure, solver: Solver, frame: Frame, time: float) -> Forces:
    s.require_sane()
    masses = s.points["mass"][:, None]
    found = {name: np.zeros_like(s.positions) for name in ALWAYS} | {
        "weight": masses * (0, -frame.gravity),
        "wind": masses * (frame.wind, 0),
        "drag": -frame.friction * masses * s.velocities,
    }
    own = [
        (f.name, applied.newtons(f, s.positions, s.velocities, time, s.pinned)) for f in s.forces
    ]
    found |= solver.reactions(
        s, frame, time, sum([*found.values(), *(f for _, f in own)], masses * 0)
    )
    for name, pushes in own:
        found[name] = found.get(name, 0) + pushes
    found["pin"] = found.get("pin", 0) - sum(found.values()) * s.pinned[:, None]
    return found


def of_links(s: Structure, tensions: Array) -> Forces:
    """The pulls of links that have these tensions (N), and those of springs."""
    sprung = s.links["k"] > 0
    if s.averaged:  # only the last frame knows how a pin or a winch is speeding up
        tensions = np.where(sprung, tensions, s.tensions)
    a, b = s.ends().T
    along = s.positions[b] - s.positions[a]
    sizes = np.hypot(*along.T)
    along /= sizes[:, None] + 1e-300
    parting = (along * (s.velocities[b] - s.velocities[a])).sum(axis=1)
    hooke = s.links["k"] * (sizes - s.lengths) + s.links["damping"] * parting
    found = {}
    for name, newtons in (("tension", tensions * ~sprung), ("spring", hooke * sprung)):
        pulls, found[name] = along * (newtons * ~s.cut)[:, None], np.zeros_like(s.positions)
        np.add.at(found[name], a, pulls)
        np.add.at(found[name], b, -pulls)
    return found


def on_point(s: Structure, found: Forces, point: int) -> dict[str, tuple[float, float]]:
    named = {*ALWAYS, *(force.name for force in s.forces)}
    pairs = {name: (pushes[point] + 0.0).tolist() for name, pushes in found.items()}  # not -0.0
    return {name: (fx, fy) for name, (fx, fy) in pairs.items() if name in named or fx or fy}
