"""Atwood's machine: two weights on a string over a smooth peg."""

import numpy as np

from ..core import colors
from ..core.params import param
from ..core.picture import Discs, Picture
from ..world.world import World
from .exact import with_exact

PEG, RADIUS = (4, 4.05), 0.5  # m
START, SIZE = 1.75, 0.16  # m: the height and the radius of each weight
STRING = 0.002  # of the two weights' mass. A lighter one needs more substeps.


class Atwood(World):
    """The heavier weight falls at g × (difference of the masses) / (their sum)."""

    show_forces = True
    bounce = 0.0
    left_mass: float = param(
        1, 0.5, 3, unit="kg", valid=(1e-2, 1e6), rebuild=True, help="The weight on the left"
    )
    right_mass: float = param(
        1.2, 0.5, 3, unit="kg", valid=(1e-2, 1e6), rebuild=True, help="The weight on the right"
    )

    controls = ("left_mass", "right_mass", "gravity", "friction")
    units = {"fall": "m", "velocity": "m/s"}

    def build(self) -> None:
        self.disc(PEG, RADIUS, friction=0)
        with self.body(color=colors.SKY):
            left = self.point((PEG[0] - RADIUS, START), self.left_mass, radius=SIZE)
            right = self.point((PEG[0] + RADIUS, START), self.right_mass, radius=SIZE)
        turns = np.linspace(np.pi, 0, 9)
        over = PEG + RADIUS * np.column_stack([np.cos(turns), np.sin(turns)])
        drops = np.arange(1, 10)[:, None] * (0, np.hypot(*(over[1] - over[0])))
        places = np.vstack([over[0] - drops[::-1], over, over[-1] - drops])
        each = STRING * (self.left_mass + self.right_mass) / len(places)
        with self.body(color=colors.BROWN, dots=0, width=0.025):
            string = self.line(places, mass=each).points
            self.link(left, string[0])
            self.link(string[-1], right)
        self.traced = [right]

    def measure(self) -> dict[str, float]:
        own = {
            "fall": START - float(self.positions[1, 1]),
            "velocity": -float(self.velocities[1, 1]),
        }
        return own | super().measure()

    def picture(self) -> Picture:
        picture, total = super().picture(), self.left_mass + self.right_mass
        if self.friction or self.wind or self.gravity < 0:
            return with_exact(self, picture, unless="no exact solution for these settings")
        acceleration = self.gravity * (self.right_mass - self.left_mass) / total
        fall = acceleration * self.time**2 / 2
        ghosts = [(PEG[0] - RADIUS, START + fall), (PEG[0] + RADIUS, START - fall)]
        shapes = [Discs(ghosts, 1.3 * SIZE, colors.ORANGE)] if abs(fall) < START - SIZE else []
        words = f"orange: in theory, a = {abs(acceleration):.3g} m/s²"
        return with_exact(self, picture, *shapes, words=words)
