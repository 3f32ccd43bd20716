"""A thrown ball."""

import math

import numpy as np

from ... import colors, theory
from ...params import param
from ...picture import Discs, Lines, Picture
from ..world import World
from .exact import with_exact


class Projectile(World):
    """A 1 kg ball is thrown from x = 1 m, and bounces when it lands."""

    size = (24, 15)
    bounce = 0.6
    show_grid = True
    speed: float = param(14, 0, 20, unit="m/s", valid=(0, 1e3), rebuild=True, help="At the throw")
    angle: float = param(55, 0, 90, unit="°", rebuild=True, help="Above level")  # type: ignore[assignment]
    height: float = param(1, 0, 12, unit="m", valid=(0, 1e5), rebuild=True, help="Of the throw")

    controls = ("speed", "angle", "gravity", "friction", "steps", "solver")
    units = {"x": "m", "y": "m"}

    def build(self) -> None:
        with self.body(dots=self.size[0] / 90):
            self.point((1, self.height), velocity=self.launch())

    def launch(self) -> tuple[float, float]:
        turn = math.radians(self.angle)
        return self.speed * math.cos(turn), self.speed * math.sin(turn)

    def measure(self) -> dict[str, float]:
        return dict(zip("xy", self.positions[0].tolist())) | super().measure()

    def picture(self) -> Picture:
        times = np.append(np.linspace(0, 1, 400) ** 2 * 30, self.time)
        path = theory.projectile(times, self.launch(), self.gravity, self.friction) + (
            1,
            self.height,
        )
        flying = (path[:, 1] >= 0) & (path[:, 0] <= self.size[0]) & (path[:, 1] < 1e4)
        curve = Lines(path[:-1][flying[:-1]], colors.ORANGE, dashed=True)
        ghost = Discs(path[-1:][flying[-1:]], self.size[0] / 60, colors.ORANGE)
        unless = "no exact solution in a wind" * bool(self.wind)
        return with_exact(self, super().picture(), curve, ghost, unless=unless)
