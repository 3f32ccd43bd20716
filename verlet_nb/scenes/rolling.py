"""A hoop, a disc and a sphere race down a slope."""

import cmath
import math
from typing import Any

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import label, param
from ..core.picture import Discs, Labels, Picture
from ..world.kinds.points import INERTIAS
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed

RACERS = {"hoop": colors.PINK, "disc": colors.GREEN, "sphere": colors.BLUE}
LENGTH, RADIUS, PLANK, LANE = 5.0, 0.25, 0.03, 0.95  # m: the race, two half sizes, between lanes


class Rolling(World):
    """A body with a moment of inertia k·m·r² rolls with the acceleration g·sin(angle)/(1 + k)."""

    walls = False
    ground_friction = 0.6
    bounce = 0.0
    angle: float = param(  # type: ignore[assignment]
        10, 2, 35, unit="°", valid=(0, 60), rebuild=True, help="The angle of the slope"
    )
    mass: float = param(
        1, 0.1, 10, unit="kg", valid=(1e-6, 1e9), rebuild=True, help="The mass of each body"
    )

    controls = ("angle", "ground_friction", "mass", "gravity")
    tools = ("grab",)
    units = dict.fromkeys(RACERS, "m")

    def build(self) -> None:
        for lane, (name, color) in enumerate(RACERS.items()):
            end, floor = LENGTH + RADIUS + PLANK, -RADIUS - PLANK
            corner = self._place(lane, end, floor)
            self.segment(self._place(lane, -0.4, floor), corner, PLANK)
            for far in (end, -0.4):  # a stop is smooth, or a body that spins would climb it
                stop = self._place(lane, far, floor), self._place(lane, far, RADIUS)
                self.segment(*stop, PLANK, friction=0)
            with self.body(color=color):
                World.ball(self, self._place(lane, 0), RADIUS, self.mass, name)

    def changed(self, name: str) -> None:
        super().changed(name)
        self.disturbed |= name == "ground_friction" and self.time > 0

    def _downhill(self) -> complex:
        return cmath.exp(-1j * math.radians(self.angle))

    def _place(self, lane: int, distance: float, height: float = 0) -> tuple[float, float]:
        """From metres down the slope from the start, and above the path of a ball's centre."""
        way = self._downhill()
        place = (distance + 1j * height) * way - 1j * (lane * LANE / way.real + LENGTH * way.imag)
        return place.real, place.imag + 2 * LANE / way.real

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        """How far each has gone down the slope."""
        way, moves = self._downhill(), x[..., :3, :] - [self._place(lane, 0) for lane in range(3)]
        return dict(zip(RACERS, (moves[..., 0] * way.real + moves[..., 1] * way.imag).T))

    def _acceleration(self, name: str) -> float:
        """In theory, m/s². It slips if friction is too little."""
        cos, sin = self._downhill().real, -self._downhill().imag
        return self.gravity * max(sin / (1 + INERTIAS[name]), sin - self.ground_friction * cos)

    def _colors(self) -> dict[str, str]:
        return RACERS

    def _ending(self) -> str:
        gone = self._measure_scene(self.positions, self.velocities, self.time).values()
        is_over = all(abs(far - LENGTH) < 0.01 for far in gone)
        return tr("All three have reached the end.") * is_over

    def bounds(self) -> Bounds:
        height = self._place(0, 0)[1] + 1.7
        width, middle = max(7.6, 1.6 * height), self._place(0, LENGTH)[0] / 2 - 0.45
        return framed(self, (middle - width / 2, -0.75, middle + width / 2, height - 0.6))

    def picture(self) -> Picture:
        places = [self._place(lane, -0.6) for lane in range(3)]
        names = Labels(places, list(map(label, RACERS)), [*RACERS.values()], align="right")
        picture = super().picture().add(names)
        if self.friction or self.wind or self.gravity < 0:
            return with_exact(self, picture, unless=tr("no exact solution for these settings"))
        rates = [self._acceleration(name) for name in RACERS]
        ghosts = [self._place(k, min(a * self.time**2 / 2, LENGTH)) for k, a in enumerate(rates)]
        words = tr("orange: in theory, a = {a} m/s²", a=", ".join(f"{a:.3g}" for a in rates))
        shapes = [Discs(ghosts, 1.2 * RADIUS, colors.ORANGE)] if self.bounce == 0 else []
        return with_exact(self, picture, *shapes, words=words)
