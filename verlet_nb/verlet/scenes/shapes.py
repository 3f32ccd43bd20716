"""Soft and rigid things to throw about."""

from ... import colors
from ..world import World


class Shapes(World):
    """Two tires, a triangle and a crate tumble down a ramp."""

    friction = 0.05
    ground_friction = 0.5
    steps = 6

    controls = ("gravity", "ground_friction", "bounce", "steps", "solver")

    def build(self) -> None:
        self.segment((0, 2.3), (2.9, 1.1), 0.06)
        self.tire((0.9, 3.2), 0.6, 14, spokes=0.2, color=colors.BLUE, fill="#d7e9f4", dots=0)
        self.tire((6.6, 3.9), 0.5, 8, spokes=0.02, color=colors.GREEN, fill="#d3efe6")
        self.line([(2.2, 3.6), (3.1, 3.9), (2.4, 4.6)], closed=True, color=colors.RED, fill="#f8e0cf")
        with self.body(color=colors.BROWN, fill="#f3e2bd"):
            a, b, c, d = self.line([(4.6, 2.4), (5.4, 2.8), (5, 3.6), (4.2, 3.2)], closed=True).points
            self.link(a, c)
            self.link(b, d)
