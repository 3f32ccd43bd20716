"""A walking machine with Theo Jansen's leg, all driven by one crank."""

import numpy as np

from ..core import colors
from ..core.params import param
from ..core.picture import Discs, Lines, Polygons
from ..core.start import is_students
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World
from .framing import framed
from .props import marks

SCALE = 0.013  # m for each unit of Jansen's lengths
AXLE, HIP, CRANK = 2.2 + 1.25j, -38 - 7.8j, 15
# Each joint is where two bars meet: (name, from, length, from, length, which of the two crossings)
LEG = (
    ("top", "crank", 50, "hip", 41.5, -1),
    ("knee", "crank", 61.9, "hip", 39.3, 1),
    ("back", "top", 55.8, "hip", 40.1, -1),
    ("heel", "back", 39.4, "knee", 36.7, -1),
    ("foot", "heel", 65.7, "knee", 49, -1),
)


class Walker(World):
    """A machine walks on three pairs of legs, a third of a turn apart. It turns back at a wall."""

    ground_friction = 1.0
    bounce = 0.0
    show_trail = True
    speed: float = param(25, 0, 50, unit="rpm", valid=(-200, 200), help="How fast the crank turns")

    controls = ("speed", "gravity", "ground_friction", "solver")
    _saved_names = {
        "crank_angle": "_turn", "direction": "_way",
        "frame_points": "_frame", "motor_links": "_motor",
    }  # fmt: skip

    def build(self) -> None:
        self._turn, self._way = 0.0, -1
        with self.body(color=colors.INK, dots=0.04):
            axle, *self._frame = (self._joint(z, 4) for z in (0, HIP, -HIP.conjugate(), 45j))
            for i, corner in enumerate(self._frame):
                self.link(axle, corner)
                self.link(corner, self._frame[i - 1])
            pins = [self._joint(CRANK * np.exp(2j * np.pi * i / 3), 2) for i in range(3)]
            for i, pin in enumerate(pins):
                self.link(axle, pin)
                self.link(pin, pins[i - 1])
        for pin, color in zip(pins, (colors.SKY, colors.ORANGE, colors.BLUE)):
            with self.body(color=color, width=0.035, dots=0.03):
                self._leg(pin, self._frame[0], 1)
                self._leg(pin, self._frame[1], -1)
        with self.body(width=0):  # the motor: springs whose lengths say where the crank should be
            self._motor = [self.spring(pins[0], corner, 6e4, damping=200) for corner in self._frame]

    def _joint(self, z: complex, mass: float) -> int:
        return self.point(((AXLE + SCALE * z).real, (AXLE + SCALE * z).imag), mass)

    def _leg(self, crank: int, hip: int, side: int) -> None:
        joints = {"crank": crank, "hip": hip}
        for name, a, from_a, b, from_b, crossing in LEG:
            p, q = (self.positions[[joints[a], joints[b]]] @ (1, 1j) - AXLE) / SCALE
            gap = abs(q - p)
            angle = np.arccos((from_a**2 + gap**2 - from_b**2) / (2 * from_a * gap))
            place = p + from_a * (q - p) / gap * np.exp(1j * angle * crossing * side)
            joints[name] = self._joint(place, 0.5)
            self.link(joints[a], joints[name])
            self.link(joints[b], joints[name])

    def advance(self, dt: float) -> None:
        x = self.positions[0, 0]
        self._way = 1 if x > self.size[0] - 1.8 else -1 if x < 1.8 else self._way
        self._turn += self._way * self.speed * 2 * np.pi / 60 * dt
        corners = np.array([HIP, -HIP.conjugate(), 45j])
        self.lengths[self._motor] = SCALE * np.abs(CRANK * np.exp(1j * self._turn) - corners)
        super().advance(dt)

    def bounds(self) -> Bounds:
        """It follows the machine, but more slowly, so that it shows little beyond a wall."""
        if is_students(type(self)):  # which may draw anywhere in the room
            return super().bounds()
        middle = self.size[0] / 2 + 0.75 * (self.positions[0, 0] - self.size[0] / 2)
        return framed(self, (middle - 2.2, -0.5, middle + 2.2, 2.25))

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        """The legs at the back are faded. Each at the front has its two rigid triangles filled."""
        dress: Dress = {None: marks(max(bounds[0], 0), min(bounds[2], self.size[0]), 0, unit)}
        if self.color_by != "body":
            return dress
        (frame, _, _, front), x = self.bodies[:4], self.positions
        bars = [x[self.links[body.links][self.intact[body.links]]] for body in self.bodies[:4]]
        legs = zip(self._frame, front.points[:: len(LEG)])
        corners = np.reshape([[hip, k, k + 2, k + 1, k + 3, k + 4] for hip, k in legs], (4, 3))
        dress[front.points[0]] = [
            Lines(np.concatenate(bars[1:3]), colors.PAPER, 0.065, alpha=0.75),
            Lines(bars[0], frame.color, 0.03),
            Polygons(x[corners], front.color, alpha=0.35),
            Lines(bars[3], front.color, 0.035),
            Discs(x[frame.points], 0.04, frame.color),
        ]
        return dress
