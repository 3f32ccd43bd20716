"""A uniform plank on a pivot, with a weight on each side."""

from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Picture, Polygons
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed

X, Y, HALF = 4, 1.2, 3  # m: the pivot, and half the plank's length


def _mass(default: float, help: str) -> Any:
    return param(default, 1, 50, unit="kg", valid=(1e-3, 1e6), rebuild=True, help=help)


def _distance(default: float, help: str) -> Any:
    return param(default, 0.25, 2.5, unit="m", valid=(0, 2.5), rebuild=True, help=help)


class Seesaw(World):
    """A seesaw balances when the torques about its pivot add up to zero."""

    show_forces = True
    bounce = 0.0
    ground_friction = 0.0  # or an end that has landed would keep a sideways force
    left_mass: float = _mass(20, "The mass on the left")
    left_distance: float = _distance(2, "From the pivot to the mass on the left")
    right_mass: float = _mass(25, "The mass on the right")
    right_distance: float = _distance(1.25, "From the pivot to the mass on the right")
    plank_mass: float = _mass(10, "The mass of the plank")
    offset: float = param(
        0, -0.5, 0.5, unit="m", valid=(-0.5, 0.5), rebuild=True,
        help="From the pivot to the middle of the plank. Positive is to the right.",
    )  # fmt: skip

    controls = ("left_mass", "left_distance", "right_mass", "right_distance", "offset")
    tools = ("grab",)
    units = {"angle": "°"}

    def build(self) -> None:
        middle = X + self.offset
        plank = self.rod(
            (middle - HALF, Y), (middle + HALF, Y), self.plank_mass, color=colors.BROWN
        )
        self.pin(self.attach(plank, (X, Y)))
        for x, mass in self._weights():
            with self.body(dots=0.07 * mass ** (1 / 3) if mass < 100 else 0.33):
                self.attach(plank, (X + x, Y), mass)

    def _weights(self) -> list[tuple[float, float]]:
        """For each: how far (m) it is to the right of the pivot, and its mass."""
        return [(-self.left_distance, self.left_mass), (self.right_distance, self.right_mass)]

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        dx, dy = (x[..., 2, :] - x[..., 0, :]).T
        return {"angle": np.degrees(np.arctan2(dy, dx))}

    def bounds(self) -> Bounds:
        return framed(self, (0.55, -0.13, 7.45, 4.2))

    def picture(self) -> Picture:
        stand = Polygons([(X, Y), (X - 0.45, 0), (X + 0.45, 0)], colors.STAND)
        moments = [x * mass for x, mass in (*self._weights(), (self.offset, self.plank_mass))]
        words = tr(
            "torques when level: {left:.4g} N·m anticlockwise, {right:.4g} N·m clockwise",
            left=self.gravity * sum(-moment for moment in moments if moment < 0),
            right=self.gravity * sum(moment for moment in moments if moment > 0),
        )
        return with_exact(self, super().picture().add(stand, behind=True), words=words)
