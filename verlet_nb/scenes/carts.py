"""Two carts that collide on a smooth track."""

from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Labels, Picture, Polygons
from ..world.world import World
from .exact import with_exact

STARTS, WIDTH, HEIGHT = (2.6, 5.4), 0.9, 0.5  # m
OUTLINE = np.array([(-1, 0), (1, 0), (1, 2), (-1, 2)]) * (WIDTH / 2 + 0.05, HEIGHT / 2 + 0.025)


class Carts(World):
    """Momentum is conserved in every collision. Kinetic energy is conserved if bounce is 1."""

    size = (8, 3)
    ground_friction = 0.0
    bounce = 1.0
    show_grid = True
    left_mass: float = param(
        1, 0.5, 5, unit="kg", valid=(1e-3, 1e6), rebuild=True, help="The mass on the left"
    )
    right_mass: float = param(
        2, 0.5, 5, unit="kg", valid=(1e-3, 1e6), rebuild=True, help="The mass on the right"
    )
    left_speed: float = param(
        1,
        -3,
        3,
        unit="m/s",
        valid=(-100, 100),
        rebuild=True,
        start=True,
        help="The initial velocity. Positive is to the right.",
    )
    right_speed: float = param(
        0,
        -3,
        3,
        unit="m/s",
        valid=(-100, 100),
        rebuild=True,
        start=True,
        help="The initial velocity. Positive is to the right.",
    )

    controls = ("left_mass", "right_mass", "left_speed", "right_speed", "bounce")
    tools = ("grab",)
    units = {"left_velocity": "m/s", "right_velocity": "m/s"}
    _has_sides = False  # a wall would change the momentum

    def build(self) -> None:
        masses, speeds = (self.left_mass, self.right_mass), (self.left_speed, self.right_speed)
        for x, mass, speed, color in zip(STARTS, masses, speeds, (colors.BLUE, colors.GREEN)):
            World.box(
                self, (x, HEIGHT / 2), (WIDTH, HEIGHT), mass, velocity=(speed, 0), color=color
            )

    def changed(self, name: str) -> None:
        super().changed(name)
        self.disturbed |= name in ("bounce", "ground_friction") and self.time > 0

    def _usual_charts(self) -> dict[str, Any]:
        return {"graph": ["momentum_x", "kinetic"]}

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"left_velocity": v[..., 4, 0], "right_velocity": v[..., 9, 0]}  # of their centres

    def bounds(self) -> tuple[float, float, float, float]:
        """It follows the carts, and widens as they part."""
        (width, height), x = self.size, self.positions[:10, 0]
        low, high = x.min() - 0.3, x.max() + 0.3
        left = min(max(0, high - width), low)
        right = max(left + width, high)
        scale = (right - left) / width
        return left, -0.1 * height * scale, right, height * scale

    def picture(self) -> Picture:
        picture, masses = super().picture(), (self.left_mass, self.right_mass)
        centers, speeds = self.positions[[4, 9]], self.velocities[[4, 9], 0].round(2) + 0.0
        above = HEIGHT / 2 + picture.height / 12
        words = [f"{mass:g} kg, {speed:.2f} m/s" for mass, speed in zip(masses, speeds)]
        picture = picture.add(Labels(centers + (0, above), words, colors.INK))
        if self.friction or self.wind or self.ground_friction or self.gravity < 0 or not self.walls:
            return with_exact(self, picture, unless=tr("no exact solution for these settings"))
        return self._with_theory(picture)

    def _with_theory(self, picture: Picture) -> Picture:
        before, total = (self.left_speed, self.right_speed), self.left_mass + self.right_mass
        closing = max(before[0] - before[1], 0)
        change = (1 + self.bounce) * closing / total
        after = before[0] - change * self.right_mass, before[1] + change * self.left_mass
        until = min(self.time, (STARTS[1] - STARTS[0] - WIDTH) / closing) if closing else self.time
        places = [x + u * until + v * (self.time - until) for x, u, v in zip(STARTS, before, after)]
        ghosts = Polygons([OUTLINE + (x, 0) for x in places], colors.ORANGE)
        words = tr(
            "orange: in theory, {left:.2f} and {right:.2f} m/s after the collision",
            left=after[0],
            right=after[1],
        )
        words = words if closing else tr("orange: in theory, no collision")
        return with_exact(self, picture, ghosts, words=words)
