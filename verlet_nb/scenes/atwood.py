"""Atwood's machine: two weights on a light string over a pulley."""

from typing import Any

from ..core import colors
from ..core.checks import TINY, Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Picture, Polygons
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed
from .props import block, outline

X, Y, RADIUS = 4, 3.85, 0.55  # m, of the pulley
START, SIZE = 1.6, 0.17  # m: the height and the radius of each weight


class Atwood(World):
    """The heavier weight falls at g × (the difference of the masses) / (their sum + M/2)."""

    show_forces = True
    bounce = 0.0
    left_mass: float = param(
        1, 0.5, 3, unit="kg", valid=(1e-3, 1e6), rebuild=True, help="The mass on the left"
    )
    right_mass: float = param(
        1.2, 0.5, 3, unit="kg", valid=(1e-3, 1e6), rebuild=True, help="The mass on the right"
    )
    pulley_mass: float = param(
        0,
        0,
        5,
        unit="kg",
        valid=(0, 1e6),
        rebuild=True,
        help="The mass M of the pulley, a uniform disc. With 0, it is a smooth peg.",
    )

    controls = ("left_mass", "right_mass", "pulley_mass", "gravity", "friction")
    units = {"fall": "m", "velocity": "m/s"}

    def build(self) -> None:
        with self.body(color=colors.SKY):
            left = self.point((X - RADIUS, START), self.left_mass, radius=SIZE)
            right = self.point((X + RADIUS, START), self.right_mass, radius=SIZE)
        if self.pulley_mass:
            with self.body(color=colors.GREY):
                pulley = World.ball(self, (X, Y), RADIUS, max(self.pulley_mass, TINY), "disc")
            self.pin(pulley)
        World.string(self, left, right, [pulley if self.pulley_mass else self.disc((X, Y), RADIUS)])
        beam = Y - RADIUS - 0.03  # it keeps the weights from going round the pulley
        self.segment((0, beam), (self.size[0], beam))

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"fall": START - x[..., 1, 1], "velocity": -v[..., 1, 1]}  # of the right weight

    def _colors(self) -> dict[str, str]:
        return {"fall": colors.BLUE}

    def bounds(self) -> Bounds:
        return framed(self, (0.3, -0.15, 7.7, 4.5))

    def _weights(self, places: Any, edge: float = 0) -> list[Array]:
        """Their outlines. The heavier is the wider, but stays clear of the other."""
        masses = self.left_mass, self.right_mass
        widths = (2 * SIZE * min((mass / min(masses)) ** 0.65, 3.2) for mass in masses)
        return [outline(complex(*p), w + edge, 2 * SIZE + edge) for p, w in zip(places, widths)]

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        weights = zip(self._weights(self.positions[:2]), (colors.GREEN, colors.BLUE))
        return {k: block(corners, color, unit) for k, (corners, color) in enumerate(weights)}

    def picture(self) -> Picture:
        picture, total = super().picture(), self.left_mass + self.right_mass + self.pulley_mass / 2
        if self.friction or self.wind or self.gravity < 0:
            return with_exact(self, picture, unless=tr("no exact solution for these settings"))
        acceleration = self.gravity * (self.right_mass - self.left_mass) / total
        fall = acceleration * self.time**2 / 2
        ghosts = [(X - RADIUS, START + fall), (X + RADIUS, START - fall)]
        shapes = (
            [Polygons(self._weights(ghosts, 0.14), colors.ORANGE)]
            if abs(fall) < START - SIZE
            else []
        )
        words = tr("orange: in theory, a = {a:.3g} m/s²", a=abs(acceleration))
        return with_exact(self, picture, *shapes, words=words)
