"""A chain bridge that breaks under load."""

from ..core import colors
from ..core.params import param
from ..core.picture import Picture, Polygons
from ..world.world import World


class Bridge(World):
    """A ball rolls onto a chain of 1 kg beads. A link snaps at 12% strain, about 1,900 N."""

    friction = 0.3
    color_by = "tension"
    load: float = param(
        30, 1, 200, unit="kg", valid=(0.1, 1e5), rebuild=True, help="The ball's mass"
    )
    sag: float = param(4, 0.5, 20, unit="%", valid=(0, 100), rebuild=True, help="Spare chain")

    controls = ("load", "sag", "gravity", "solver")

    def build(self) -> None:
        ends, length = ((1.2, 3), (6.8, 3)), 5.6 * (1 + self.sag / 100)
        chain = self.rope(*ends, 24, length=length, radius=0.06, tear=0.12)
        chain.color, chain.width, chain.dots = colors.INK, 0.1, 0.03
        self.pin(chain.points[0])
        self.pin(chain.points[-1])
        with self.body(color=colors.GREY):
            self.point((1.9, 3.25), mass=self.load, radius=0.35)

    def measure(self) -> dict[str, float]:
        return {"broken": int((~self.intact).sum())} | super().measure()

    def picture(self) -> Picture:
        cliffs = [[(0, 0), (0.8, 0), (1.2, 3), (0, 3)], [(8, 0), (7.2, 0), (6.8, 3), (8, 3)]]
        return super().picture().add(Polygons(cliffs, "#e8e3d5"), behind=True)
