"""A block on a slope, with static and kinetic friction."""

import cmath
import math
from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Picture, Polygons
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed
from .props import block, outline

LENGTH, START, HALF, PLANK = 4.8, 0.9, 0.22, 0.03  # m: slope, block from its top, and half sizes


class Incline(World):
    """A block on a slope stays at rest if tan(angle) is at most the static friction."""

    show_forces = True
    ground_friction = 0.6  # for what you add: the block runs out onto a plank like its slope
    bounce = 0.0
    angle: float = param(  # type: ignore[assignment]
        25, 0, 50, unit="°", valid=(0, 80), rebuild=True, help="The angle of the slope"
    )
    mass: float = param(
        2, 0.5, 10, unit="kg", valid=(1e-6, 1e9), rebuild=True, help="The block's mass"
    )
    static_friction: float = param(
        0.4,
        0,
        1,
        valid=(0, 10),
        rebuild=True,
        help="The coefficient μ at rest. It is never less than the kinetic one.",
    )
    kinetic_friction: float = param(
        0.3, 0, 1, valid=(0, 10), rebuild=True, help="The coefficient μ while the block slides"
    )

    controls = ("angle", "static_friction", "kinetic_friction", "mass", "gravity")
    units = {"distance": "m", "speed": "m/s"}

    def build(self) -> None:
        static = self._in_use()["static_friction"]
        top, foot = (_xy(self._place(far, -PLANK)) for far in (-START, LENGTH - START))
        level = self._place(LENGTH - START, 0).imag - PLANK
        for ends in ((top, foot), ((foot[0], level), (self.size[0], level))):
            self.segment(*ends, PLANK, friction=self.kinetic_friction, static_friction=static)
        with self.body(dots=0):
            self.point(_xy(self._place(0, HALF)), self.mass, radius=HALF)

    def _in_use(self) -> dict[str, float]:
        return {"static_friction": max(self.static_friction, self.kinetic_friction)}

    def _idle_settings(self) -> list[str]:
        return [*super()._idle_settings(), "ground_friction"]

    def _downhill(self) -> complex:
        return cmath.exp(-1j * math.radians(self.angle))

    def _place(self, distance: float, height: float) -> complex:
        """A place as x + iy, from metres down the slope from the start, and above its surface."""
        foot = 1.2 + LENGTH * self._downhill().real + 0.001j
        return foot + (distance + START - LENGTH + 1j * height) * self._downhill()

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        way, (dx, dy) = self._downhill(), (x[..., 0, :] - _xy(self._place(0, HALF))).T
        return {"distance": dx * way.real + dy * way.imag, "speed": np.hypot(*v[..., 0, :].T)}

    def _acceleration(self) -> float:
        """In theory, m/s²."""
        sin, cos = math.sin(math.radians(self.angle)), math.cos(math.radians(self.angle))
        slides = sin > max(self.static_friction, self.kinetic_friction) * cos + 1e-9
        return self.gravity * (sin - self.kinetic_friction * cos) if slides else 0.0

    def _block(self, center: complex, edge: float = 0) -> Array:
        """Its outline. A heavier block is longer."""
        turn = self._downhill() if center.imag > HALF + 0.01 else 1
        length = 2 * HALF * min(max(math.sqrt(self.mass / 2), 0.6), 2.3)
        return outline(center, length + edge, 2 * HALF + edge, turn)

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        return {0: block(self._block(complex(*self.positions[0])), colors.BLUE, unit)}

    def bounds(self) -> Bounds:
        width = max(6.4, 2.1 * self._place(-START, 2 * HALF).imag)
        return framed(self, (1, -0.07 * width, 1 + width, 0.555 * width))

    def picture(self) -> Picture:
        top, foot = self._place(-START, 0), self._place(LENGTH - START, 0)
        wedge = Polygons([_xy(top), _xy(foot), (top.real, 0)], colors.STAND)
        picture = super().picture().add(wedge, behind=True)
        if self.friction or self.wind or self.gravity < 0:
            return with_exact(self, picture, unless=tr("no exact solution for these settings"))
        acceleration = self._acceleration()
        ghost = self._place(acceleration * self.time**2 / 2, HALF)
        shapes = [Polygons(self._block(ghost, 0.13), colors.ORANGE)] if ghost.imag > HALF else []
        words = tr("orange: in theory, a = {a:.2f} m/s²", a=acceleration)
        words = words if acceleration else tr("orange: in theory, the block stays at rest")
        return with_exact(self, picture, *shapes, words=words)


def _xy(place: complex) -> tuple[float, float]:
    return place.real, place.imag
