"""A chain bridge that breaks under load."""

import numpy as np

from ..core import colors
from ..core.language import tr
from ..core.params import param
from ..core.picture import Discs, Labels, Picture, Polygons
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World

SEGMENTS, STRAIN, TENSION = 24, 0.12, 1900  # links, and what snaps one: the last is in N


class Bridge(World):
    """A ball rolls onto a chain of 1 kg beads. A link breaks at 12% strain, about 1,900 N."""

    friction = 0.3
    color_by = "tension"
    load: float = param(
        30, 1, 200, unit="kg", valid=(0.1, 1e5), rebuild=True, help="The ball's mass"
    )
    sag: float = param(
        4,
        0.5,
        20,
        unit="%",
        valid=(0, 100),
        rebuild=True,
        help="How much longer the chain is than the gap",
    )

    controls = ("load", "sag", "gravity", "solver")

    def build(self) -> None:
        ends, length = ((1.2, 3), (6.8, 3)), 5.6 * (1 + self.sag / 100)
        chain = self.rope(*ends, SEGMENTS, length=length, radius=0.06, stiffness=0.9)
        chain.color, chain.width, chain.dots = colors.INK, 0.1, 0.03
        self.pin(chain.points[0])
        self.pin(chain.points[-1])
        with self.body(color=colors.GREY):
            self.point((1.9, 3.25), mass=self.load, radius=0.35)

    def advance(self, dt: float) -> None:
        super().advance(dt)
        # A classic link stretches that much under a tenth of the load, so go by its tension.
        loads = self.tensions / TENSION if self.solver == "classic" else self.strains / STRAIN
        if len(snapped := (loads[:SEGMENTS] > 1).nonzero()[0]):
            self.unlink(snapped)

    def measure(self) -> dict[str, float]:
        return {"broken": int((~self.intact).sum())} | super().measure()

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        """The heavier the ball, the darker."""
        ball, shade = SEGMENTS + 1, colors.ramp(np.array([self.load / 200]), (colors.GREY, "black"))
        place = self.positions[ball]
        return {
            ball: [
                Discs(place, 0.35, shade),
                Labels(place, f"{self.load:g} kg", "white", size=0.19),
            ]
        }

    def picture(self) -> Picture:
        cliffs = [[(0, 0), (0.8, 0), (1.2, 3), (0, 3)], [(8, 0), (7.2, 0), (6.8, 3), (8, 3)]]
        picture = super().picture().add(Polygons(cliffs, colors.STAND), behind=True)
        note = Labels((4, 4.7), tr("the classic solver ignores the load's mass"), colors.GREY)
        return picture.add(note) if self.solver == "classic" else picture
