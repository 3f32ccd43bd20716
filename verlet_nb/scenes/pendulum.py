"""One pendulum, and two double ones."""

import functools
import math
from typing import Any

import numpy as np

from .. import theory
from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Discs, Lines, Picture, span
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .props import heft


def bob_at(length: float, angle: float) -> tuple[float, float]:
    """Where (m) a Pendulum's bob is at this angle (°)."""
    turn = math.radians(angle)
    return length * math.sin(turn), length * (1 - math.cos(turn))


def hanging_angle(x: Array, top: int, bob: int) -> Array:
    """In degrees from straight down, for positions of shape (..., n, 2)."""
    across, down = x[..., bob, 0] - x[..., top, 0], x[..., top, 1] - x[..., bob, 1]
    return np.arctan2(across, down) * (180 / math.pi)


@functools.lru_cache
def _release(length: float, angle: float, spin: float, gravity: float) -> tuple[float, float]:
    """A push of `spin` (°/s) is like an earlier release: from what angle (°), how long ago (s)?"""
    if spin == 0:
        return angle, 0.0
    cos = math.cos(math.radians(angle)) - math.radians(spin) ** 2 * length / (2 * gravity)
    widest = math.degrees(math.acos(max(cos, -1)))
    early, late = 0.0, theory.pendulum_period(length, widest, gravity) / 2 if widest < 180 else 0
    while late - early > 1e-9:  # bisect the swing from the right to the left
        ago = (early + late) / 2
        passed = theory.pendulum_angle(ago, length, widest, gravity) < angle
        early, late = (early, ago) if passed else (ago, late)
    return widest, math.copysign(late, -spin)


class Pendulum(World):
    """A mass on a rigid rod. Height and energy are measured from the lowest point."""

    walls = False
    length: float = param(
        1, 0.25, 5, unit="m", valid=(1e-3, 1e3), rebuild=True, help="The length of the rod"
    )
    angle: float = param(  # type: ignore[assignment]
        45, 0, 179, unit="°", valid=(-180, 180), rebuild=True, start=True, help="The initial angle"
    )
    mass: float = param(
        1, 0.1, 10, unit="kg", valid=(1e-6, 1e9), rebuild=True, help="The mass of the bob"
    )
    angular_velocity: float = param(
        0,
        -400,
        400,
        unit="°/s",
        valid=(-1e5, 1e5),
        rebuild=True,
        start=True,
        help="The initial angular velocity",
    )

    controls = ("length", "angle", "gravity", "friction", "steps", "solver")
    units = {"angle": "°", "angular_velocity": "°/s"}

    def build(self) -> None:
        pivot = self.point((0, self.length), self.mass)
        x, y = bob_at(self.length, self.angle)
        spin = math.radians(self.angular_velocity)
        with self.body(dots=self.bounds()[2] / 28):
            velocity = (spin * (self.length - y) + 0.0, spin * x + 0.0)
            self.link(pivot, self.point((x, y), self.mass, velocity))
        self.pin(pivot)

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        return {1: [Discs(self.positions[1], self._bob(unit), self.bodies[0].color)]}

    def _bob(self, unit: float) -> float:
        """Its radius (m) in the picture."""
        return 3.3 * unit * heft(self.mass)

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        (dx, dy), (vx, vy) = (x[..., 1, :] - x[..., 0, :]).T, (v[..., 1, :] - v[..., 0, :]).T
        spin = (dx * vy - dy * vx) / (dx * dx + dy * dy + 1e-300)  # the pivot may be moving too
        return {"angle": hanging_angle(x, 0, 1), "angular_velocity": spin * (180 / math.pi)}

    def bounds(self) -> Bounds:
        size = max(self.length, 0.8)
        above = min(max(self._highest_reach() - self.length + 0.25 * size, 0.3 * size), 1.2 * size)
        half = 0.8 * (above + 1.2 * size)
        return -half, self.length - 1.2 * size, half, self.length + above

    def _highest_reach(self) -> float:
        """How high (m) the bob can rise, from its start or from where a hand has left it."""
        if len(self.positions) != 2 or self.wind or self.gravity <= 0:
            return math.inf
        push = math.radians(self.angular_velocity) * self.length
        speed = math.hypot(*self.velocities[1]) if self.held is None else 0
        states = (bob_at(self.length, self.angle)[1], push), (float(self.positions[1, 1]), speed)
        return max(y + v * v / (2 * self.gravity) for y, v in states)

    def picture(self) -> Picture:
        picture = super().picture()
        if self.friction or self.wind or self.gravity <= 0:
            return with_exact(self, picture, unless=tr("no exact solution for these settings"))
        widest, ago = _release(self.length, self.angle, self.angular_velocity, self.gravity)
        if abs(widest) == 180:
            return with_exact(
                self, picture, unless=tr("no exact solution for a swing over the top")
            )
        angle = theory.pendulum_angle(self.time + ago, self.length, widest, self.gravity)
        bob, unit = bob_at(self.length, angle), span(picture) / 100
        rod = Lines([(0, self.length), bob], colors.ORANGE, dashed=True)
        ghost = Discs(bob, self._bob(unit) + 0.9 * unit, colors.ORANGE)
        return with_exact(self, picture, rod, ghost)


class DoublePendulum(World):
    """Two double pendulums, with 1 kg masses, start almost together. The energy is their sum."""

    walls = False
    show_trail = True
    length: float = param(
        1, 0.25, 3, unit="m", valid=(1e-3, 1e3), rebuild=True, help="The length of each rod"
    )
    upper: float = param(
        120, 0, 180, unit="°", rebuild=True, start=True, help="The initial angle of the upper rod"
    )
    lower: float = param(
        150, 0, 180, unit="°", rebuild=True, start=True, help="The initial angle of the lower rod"
    )
    offset: float = param(
        0.01, 0, 0.5, unit="°", rebuild=True, help="How much higher the second pendulum starts"
    )

    controls = ("upper", "lower", "offset", "gravity", "friction", "solver")
    units = {"upper_angle": "°", "lower_angle": "°", "separation": "m"}

    def build(self) -> None:
        for offset, color in ((0, colors.BLUE), (self.offset, colors.RED)):
            places = [(0.0, 0.0)]
            for angle in map(math.radians, (self.upper, self.lower + offset)):
                x, y = places[-1]
                places.append(
                    (x + self.length * math.sin(angle), y - self.length * math.cos(angle))
                )
            self.pin(self.line(places, color=color).points[0])
        self.traced = [2, 5]

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        separation = np.hypot(*(x[..., 2, :] - x[..., 5, :]).T)
        upper, lower = hanging_angle(x, 0, 1), hanging_angle(x, 1, 2)
        return {"upper_angle": upper, "lower_angle": lower, "separation": separation}

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        masses = [(body.points[1:], body.color) for body in self.bodies[:2]]
        return {
            k: [Discs(self.positions[k], 1.9 * unit, tone)] for own, tone in masses for k in own
        }

    def bounds(self) -> Bounds:
        half = 2.2 * self.length
        return -1.6 * half, -half, 1.6 * half, half
