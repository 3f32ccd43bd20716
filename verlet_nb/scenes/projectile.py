"""A thrown ball."""

import functools
import math
from typing import Any

import numpy as np

from .. import theory
from ..core import colors
from ..core.checks import XY, Array
from ..core.params import param
from ..core.picture import Discs, Lines, Picture
from ..world.world import World
from .exact import with_exact

TIMES = np.linspace(0, 1, 400) ** 2 * 30  # s, for drawing the exact path


class Projectile(World):
    """A 1 kg ball is thrown from x = 1 m, and its exact path is drawn beside it."""

    size = (10_000, 500)  # so that no wall cuts a throw short; the picture fits itself to it
    ground_friction = 1.0  # like sand, so that it stays near where it lands
    show_grid = True
    speed: float = param(14, 0, 20, unit="m/s", valid=(0, 1e3), rebuild=True, help="At the throw")
    angle: float = param(55, 0, 90, unit="°", rebuild=True, help="Above level")  # type: ignore[assignment]
    height: float = param(1, 0, 12, unit="m", valid=(0, 1e5), rebuild=True, help="Of the throw")

    controls = ("speed", "angle", "gravity", "friction", "steps", "solver")
    units = {"x": "m", "y": "m"}

    def build(self) -> None:
        self.point((1, self.height), velocity=_launch(self.speed, self.angle))

    def measure(self) -> dict[str, float]:
        return dict(zip("xy", self.positions[0].tolist())) | super().measure()

    def bounds(self) -> tuple[float, float, float, float]:
        far, high = _path(*self._throw()).max(axis=0, initial=0)
        width = min(max(24, 1.15 * far, 1.9 * high), 400)
        return 0, -0.02 * width, width, width / 1.6

    def picture(self) -> Picture:
        picture = super().picture()
        curve = Lines(_path(*self._throw()), colors.ORANGE, dashed=True)
        ghost = Discs(_exact([self.time], *self._throw()), picture.width / 60, colors.ORANGE)
        unless = "no exact solution in a wind" if self.wind else ""
        return with_exact(self, picture, curve, ghost, unless=unless)

    def _throw(self) -> tuple[XY, float, float, float]:
        return _launch(self.speed, self.angle), self.height, self.gravity, self.friction


def _launch(speed: float, angle: float) -> XY:
    return speed * math.cos(math.radians(angle)), speed * math.sin(math.radians(angle))


def _exact(times: Any, velocity: XY, height: float, gravity: float, friction: float) -> Array:
    """Where theory puts the ball at these times, for as long as it is in the air."""
    path = theory.projectile(times, velocity, gravity, friction) + (1, height)
    return path[(path[:, 1] >= 0) & (path[:, 1] < 1e4)]


@functools.lru_cache
def _path(*throw: Any) -> Array:
    return _exact(TIMES, *throw)
