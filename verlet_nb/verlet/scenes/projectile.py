"""A thrown ball."""

import math
from typing import Any

import numpy as np

from ... import colors, theory
from ...params import param
from ...picture import Discs, Lines, Picture
from ..world import World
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
        self.point((1, self.height), velocity=self.launch())

    def launch(self) -> tuple[float, float]:
        turn = math.radians(self.angle)
        return self.speed * math.cos(turn), self.speed * math.sin(turn)

    def measure(self) -> dict[str, float]:
        return dict(zip("xy", self.positions[0].tolist())) | super().measure()

    def exact(self, times: Any) -> np.ndarray:
        """Where theory puts it at these times, for as long as it is in the air."""
        path = theory.projectile(times, self.launch(), self.gravity, self.friction)
        path += (1, self.height)
        return path[(path[:, 1] >= 0) & (path[:, 1] < 1e4)]

    def bounds(self) -> tuple[float, float, float, float]:
        far, high = self.exact(TIMES).max(axis=0, initial=0)
        width = min(max(24, 1.15 * far, 1.9 * high), 400)
        return 0, -0.02 * width, width, width / 1.6

    def picture(self) -> Picture:
        curve = Lines(self.exact(TIMES), colors.ORANGE, dashed=True)
        ghost = Discs(self.exact([self.time]), self.bounds()[2] / 60, colors.ORANGE)
        unless = "no exact solution in a wind" * bool(self.wind)
        return with_exact(self, super().picture(), curve, ghost, unless=unless)
