"""Atwood's machine: two weights on a light string over a smooth peg."""

import cmath
import functools
import math

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.params import param
from ..core.picture import Discs, Lines, Picture
from ..world.world import World
from .exact import with_exact

PEG, RADIUS = 4 + 3.85j, 0.55  # m, as x + iy
START, SIZE = 1.6, 0.17  # m: the height and the radius of each weight
LENGTH = 2 * (PEG.imag - START) + math.pi * RADIUS


class Atwood(World):
    """The heavier weight falls at g × (the difference of the masses) / (their sum)."""

    show_forces = True
    bounce = 0.0
    left_mass: float = param(
        1, 0.5, 3, unit="kg", valid=(1e-3, 1e6), rebuild=True, help="The weight on the left"
    )
    right_mass: float = param(
        1.2, 0.5, 3, unit="kg", valid=(1e-3, 1e6), rebuild=True, help="The weight on the right"
    )

    controls = ("left_mass", "right_mass", "gravity", "friction")
    tools = ("grab", "pin")
    units = {"fall": "m", "velocity": "m/s"}

    def build(self) -> None:
        self.disc((PEG.real, PEG.imag), RADIUS)
        beam = PEG.imag - RADIUS - 0.03  # it keeps the weights from going round the peg
        self.segment((0, beam), (self.size[0], beam))
        with self.body(color=colors.SKY):
            self.point((PEG.real - RADIUS, START), self.left_mass, radius=SIZE)
            self.point((PEG.real + RADIUS, START), self.right_mass, radius=SIZE)
        # A rope of links would have mass, and would rattle over the peg. So the string is a force.
        World.add_force(self, functools.partial(_string, self), "tension", dissipative=True)

    def measure(self) -> dict[str, float]:
        """The right weight's `fall` and downward `velocity`, and the string's `tension`."""
        x, v = self.positions, self.velocities
        own = {"fall": START - float(x[1, 1]), "velocity": -float(v[1, 1])}
        return own | super().measure() | {"tension": math.hypot(*_string(self, x, v, 0)[1])}

    def picture(self) -> Picture:
        left, right = self.positions[:2] @ (1, 1j)
        over = PEG + RADIUS * np.exp(1j * np.linspace(_leaves(left, -1), _leaves(right, 1), 24))
        string = Lines([(z.real, z.imag) for z in (left, *over, right)], colors.BROWN, 0.05)
        picture, total = (
            super().picture().add(string, behind=True),
            self.left_mass + self.right_mass,
        )
        if self.friction or self.wind or self.gravity < 0:
            return with_exact(self, picture, unless="no exact solution for these settings")
        acceleration = self.gravity * (self.right_mass - self.left_mass) / total
        fall = acceleration * self.time**2 / 2
        ghosts = [(PEG.real - RADIUS, START + fall), (PEG.real + RADIUS, START - fall)]
        shapes = [Discs(ghosts, 1.3 * SIZE, colors.ORANGE)] if abs(fall) < START - SIZE else []
        words = f"orange: in theory, a = {abs(acceleration):.3g} m/s²"
        return with_exact(self, picture, *shapes, words=words)


def _leaves(weight: complex, side: int) -> float:
    """The angle at which the string leaves the peg, for the left (-1) or right (1) weight."""
    from_below = cmath.phase((weight - PEG) * 1j)
    return (
        from_below + math.pi / 2 - side * (math.pi - math.acos(min(1, RADIUS / abs(weight - PEG))))
    )


def _string(machine: Atwood, x: Array, v: Array, time: float) -> Array:
    """The pull (N) on each weight, from a damped spring that is as stiff as the substeps allow."""
    stretch, rate, ways, force = -LENGTH, 0.0, [], np.zeros_like(x)
    for side, place, velocity in zip((-1, 1), (x[:2] @ (1, 1j)).tolist(), v[:2].tolist()):
        angle = _leaves(place, side)
        ways.append(way := side * 1j * cmath.exp(1j * angle))  # from the weight to the peg
        stretch += abs(PEG + RADIUS * cmath.exp(1j * angle) - place) - side * RADIUS * angle
        rate -= way.real * velocity[0] + way.imag * velocity[1]
    mass = 1 / (1 / machine.left_mass + 1 / machine.right_mass)
    speed = max(0.3, 0.05 * machine.steps * (machine.solver == "accurate")) / machine.dt  # rad/s
    taut = 2 * machine.gravity + speed**2 * stretch  # it is LENGTH long when it bears the weights
    tension = mass * max(0, taut + min(2 * speed * rate, 3 * taut))  # the damper fades in
    force[:2] = [(tension * way.real, tension * way.imag) for way in ways]
    return force
