"""A planet goes round a fixed star."""

import functools
import math
from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Lines, Picture
from ..world.world import World
from .exact import with_exact

STAR = 0.12  # m: its radius


class Orbit(World):
    """A force of strength / r² pulls a 1 kg planet. Energy and angular momentum are conserved."""

    gravity = 0.0
    walls = False
    bounce = 0.0
    show_trail = True
    strength: float = param(
        6, 2, 12, unit="m³/s²", valid=(1e-6, 1e6), rebuild=True, help="G × the star's mass"
    )
    distance: float = param(
        2, 1, 3, unit="m", valid=(0.3, 1e3), rebuild=True, help="The initial distance from the star"
    )
    speed: float = param(
        1.3,
        0.7,
        3,
        unit="m/s",
        valid=(-1e3, 1e3),
        rebuild=True,
        help="The initial speed, perpendicular to the force",
    )

    controls = ("speed", "distance", "strength", "friction", "steps", "solver")
    tools = ("grab",)
    units = {"separation": "m"}

    def build(self) -> None:
        self.point((self.distance, 0), velocity=(0, self.speed), radius=STAR / 2)
        with self.body(color=colors.RED):
            self.pin(self.point((0, 0), radius=STAR))
        self.traced = [0]
        energy = functools.partial(_energy, self.strength)
        World.add_force(self, functools.partial(_pull, self.strength), "gravity", potential=energy)

    def _usual_charts(self) -> dict[str, Any]:
        return {"graph": ["kinetic", "potential", "energy"]}

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"separation": np.hypot(*(x[..., 0, :] - x[..., 1, :]).T)}

    def _conic(self) -> Array:
        """Kepler's path, as far as ten times the first distance."""
        across = (
            self.distance * self.speed
        ) ** 2 / self.strength  # m, at right angles to the start
        angles = np.linspace(-math.pi, math.pi, 361)
        divisors = 1 + (across / self.distance - 1) * np.cos(angles)
        near = divisors > across / (10 * self.distance)
        return (
            across / divisors[near, None] * np.column_stack([np.cos(angles), np.sin(angles)])[near]
        )

    def bounds(self) -> tuple[float, float, float, float]:
        path = np.vstack([self._conic(), (self.distance, 0), (0, 0)]).clip(
            -6 * self.distance, 3 * self.distance
        )
        left, right = path[:, 0].min(), path[:, 0].max()
        half = 1.25 * max((right - left) / 3.2, np.abs(path[:, 1]).max())
        return (left + right) / 2 - 1.6 * half, -half, (left + right) / 2 + 1.6 * half, half

    def picture(self) -> Picture:
        unless = tr("no exact solution for these settings") * bool(
            self.friction or self.wind or self.gravity
        )
        path = Lines(self._conic(), colors.ORANGE, dashed=True)
        return with_exact(
            self, super().picture(), path, words=tr("dashed: Kepler's path"), unless=unless
        )


def _pull(strength: float, x: Array, v: Array, time: float) -> Array:
    """On the planet, which is the first point; and back on the star, in case that is let go."""
    dx, dy, force = x.item(2) - x.item(0), x.item(3) - x.item(1), np.zeros(x.shape)
    each = strength / math.hypot(dx, dy) ** 3  # plain numbers are several times quicker than arrays
    force[0, 0], force[0, 1], force[1, 0], force[1, 1] = (
        each * dx,
        each * dy,
        -each * dx,
        -each * dy,
    )
    return force


def _energy(strength: float, x: Array) -> float:
    return -strength / math.dist(*x[:2].tolist())
