"""Newton's cradle."""

import math
from typing import Any

from .. import theory
from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Discs, Lines, Picture
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed
from .pendulum import hanging_angle

LENGTH, RADIUS = 1.0, 0.1  # m, of each string and each ball


class Cradle(World):
    """As many balls swing out as swing in: nothing else conserves both momentum and energy."""

    walls = False
    bounce = 1.0
    ground_friction = 0.0
    balls: int = param(5, 2, 8, valid=(2, 50), rebuild=True, help="The number of balls")
    lifted: int = param(
        1,
        1,
        4,
        valid=(1, 50),
        rebuild=True,
        help="The number of balls that are lifted and released",
    )
    angle: float = param(  # type: ignore[assignment]
        40, 5, 70, unit="°", valid=(0, 90), rebuild=True, help="The initial angle"
    )

    controls = ("lifted", "balls", "angle", "bounce", "gravity")
    units = {"left_angle": "°", "right_angle": "°"}

    def build(self) -> None:
        with self.body(color=colors.GREY, width=0.008):
            tops = [self.point(self._place(k, 0, 0)) for k in range(self.balls)]
            for k, top in enumerate(tops):
                place = self._place(k, -self.angle * (k < self.lifted))
                self.link(top, self.point(place, radius=RADIUS))
                self.pin(top)

    def _in_use(self) -> dict[str, float]:
        return {"lifted": min(self.lifted, self.balls)}

    def _place(self, k: int, angle: float, length: float = LENGTH) -> tuple[float, float]:
        """Of ball k. Height counts from the bottom of the swing."""
        turn, x = math.radians(angle), (2 * k + 1 - self.balls) * RADIUS
        return x + length * math.sin(turn), LENGTH - length * math.cos(turn)

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        """The angles of the first ball and the last."""
        left, right = (hanging_angle(x, k, self.balls + k) for k in (0, self.balls - 1))
        return {"left_angle": left, "right_angle": right}

    def bounds(self) -> Bounds:
        half = self.balls * RADIUS + LENGTH * max(0.7, math.sin(math.radians(self.angle))) + 0.1
        return framed(self, (-half, -0.3, half, LENGTH + 0.3))

    def picture(self) -> Picture:
        ends = [self._place(k, 0, 0) for k in (-1, self.balls)]
        picture = super().picture().add(Lines(ends, colors.BROWN, 0.05), behind=True)
        if self.friction or self.wind or self.gravity <= 0 or self.bounce < 1:
            return with_exact(self, picture, unless=tr("no exact solution for these settings"))
        angle = -theory.pendulum_angle(self.time, LENGTH, self.angle, self.gravity)
        swinging = range(self.balls)[:: 1 if angle < 0 else -1][: self.lifted]
        places = [self._place(k, angle * (k in swinging)) for k in range(self.balls)]
        return with_exact(self, picture, Discs(places, 1.18 * RADIUS, colors.ORANGE))

    def changed(self, name: str) -> None:
        super().changed(name)
        self.disturbed |= name == "bounce" and self.time > 0
