"""A rope on a pin."""

import math

import numpy as np

from ..core import colors
from ..core.checks import XY
from ..core.params import param
from ..core.picture import Discs
from ..core.start import is_students
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World
from .framing import framed

WINCH = 2.0  # m/s


class Rope(World):
    """A rope of 1 kg points, released from one side. Drag any point, or the pin."""

    friction = 0.25
    segment_length: float = param(
        0.16, 0.02, 0.3, unit="m", valid=(1e-3, 100), help="The length of each link"
    )
    segments: int = param(20, 1, 140, valid=(1, 100_000), rebuild=True, help="The number of links")
    end_mass: float = param(
        3,
        1,
        100,
        unit="kg",
        valid=(1e-3, 1e6),
        rebuild=True,
        help="The mass of the last point. The others have 1 kg each.",
    )

    controls = ("gravity", "friction", "steps", "segment_length", "solver")

    def build(self) -> None:
        width, height = self.size
        length = self.segments * self.segment_length
        top, lean = (width / 2, 0.9 * height), math.radians(60)
        reach = min(length, 0.54 * width, 1.7 * height)  # a longer rope starts in a loop
        end = (top[0] + reach * math.sin(lean), top[1] - reach * math.cos(lean))
        rope = self.rope(top, end, self.segments, length=length, end_mass=self.end_mass)
        x, y = self.positions.T
        if self.walls and (y.min() < 0 or x.min() < 0 or x.max() > width):
            self.positions = _laid_on_floor(top, self.segments, self.segment_length, width)
        self.pin(rope.points[0])

    def advance(self, dt: float) -> None:
        lengths, most = self.lengths[: self.segments], WINCH * dt / self.segments
        lengths += np.clip(self.segment_length - lengths, -most, most)
        super().advance(dt)

    def _unattended(self) -> float:
        is_paid_out = (self.lengths[: self.segments] == self.segment_length).all()
        return super()._unattended() if is_paid_out else 0

    def bounds(self) -> Bounds:
        """Close up, unless the rope needs the whole room, or shares it."""
        room, (width, height), s = super().bounds(), self.size, self._tables
        length = s.lengths[: self.segments].sum()
        share = max(0.24 * height + 0.85 * length, 1.15 * length) / (room[3] - room[1])
        is_alone = len(s.points) == self.segments + 1 and not len(s.obstacles)
        if share >= 1 or not is_alone or is_students(type(self)):
            return room
        top, half = 0.9 * height + 0.085 * share * height, share * width / 2
        return framed(
            self, (width / 2 - half, top - share * (room[3] - room[1]), width / 2 + half, top)
        )

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        """The weight at its end."""
        radius = unit * min(1.3 * self.end_mass ** (1 / 3), 5) * (self.end_mass > 1)
        return {self.segments: [Discs(self.positions[self.segments], radius, colors.BLUE)]}


def _laid_on_floor(top: XY, segments: int, link: float, width: float) -> list[XY]:
    """A rope too long for a loop slants down to the floor, and is folded to and fro along it."""
    places, way = [top], 1
    for _ in range(segments):
        x, y = places[-1]
        down = min(y, 0.8 * link)
        across = math.sqrt(link * link - down * down)
        way = way if 0 <= x + way * across <= width else -way
        places.append((x + way * across, y - down))
    return places
