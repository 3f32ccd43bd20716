"""A yo-yo unwinds from its string."""

from typing import Any

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Discs, Picture
from ..world.kinds.points import INERTIAS
from ..world.world import World
from .exact import with_exact

X, TOP, START, RADIUS = 4, 4.5, 3.5, 0.5  # m


class YoYo(World):
    """A yo-yo of inertia k·m·R², on an axle of radius r, falls at g/(1 + k·R²/r²)."""

    show_forces = True
    bounce = 0.0
    axle: float = param(
        0.1, 0.05, 0.4, unit="m", valid=(1e-3, RADIUS), rebuild=True,
        help="The radius r of the axle. The yo-yo's own radius R is 0.5 m.",
    )  # fmt: skip
    inertia: str = param("disc", choices=tuple(INERTIAS), rebuild=True, help="The yo-yo's shape")
    mass: float = param(
        1, 0.1, 10, unit="kg", valid=(1e-6, 1e9), rebuild=True, help="The yo-yo's mass"
    )

    controls = ("axle", "inertia", "mass", "gravity")
    units = {"fall": "m", "speed": "m/s"}

    def build(self) -> None:
        wheel = self.ball((X, START), RADIUS, self.mass, self.inertia, color=colors.SKY)
        self.pin(top := self.point((X + self.axle, TOP)))
        self.string(top, wheel, wound=self.axle)

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"fall": START - x[..., 0, 1], "speed": abs(v[..., 0, 1])}

    def _ending(self) -> str:
        return tr("The yo-yo has reached the floor.") * bool(self.positions[0, 1] < RADIUS + 1e-3)

    def picture(self) -> Picture:
        picture = super().picture()
        if self.friction or self.wind or self.gravity < 0:
            return with_exact(self, picture, unless=tr("no exact solution for these settings"))
        acceleration = self.gravity / (1 + INERTIAS[self.inertia] * (RADIUS / self.axle) ** 2)
        height = START - acceleration * self.time**2 / 2
        ghost = [Discs((X, height), 1.12 * RADIUS, colors.ORANGE)] if height > RADIUS else []
        words = tr("orange: in theory, a = {a:.3g} m/s²", a=acceleration)
        return with_exact(self, picture, *ghost, words=words)
