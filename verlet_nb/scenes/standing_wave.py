"""Standing waves on a rope that is shaken at one end."""

import math
from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Lines, Picture
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed
from .spring import shaking

LENGTH, SEGMENTS = 6.0, 48  # m; links


class StandingWave(World):
    """The left end of an elastic rope is shaken. At some frequencies, a large wave stands still."""

    walls = False
    gravity = 0.0
    friction = 0.6
    frequency: float = param(
        1.5,
        0.1,
        3,
        unit="Hz",
        valid=(0, 1e3),
        rebuild=True,
        help="How often the end moves up and down",
    )
    amplitude: float = param(
        0.2, 0, 0.3, unit="m", valid=(0, 1e3), rebuild=True, help="How far the end moves each way"
    )
    tension: float = param(
        3.6, 1, 10, unit="N", valid=(1e-3, 1e6), rebuild=True, help="The tension in the rope"
    )
    density: float = param(
        0.1,
        0.05,
        0.3,
        unit="kg/m",
        valid=(1e-4, 1e3),
        rebuild=True,
        help="The rope's mass per metre",
    )

    controls = ("frequency", "amplitude", "tension", "density", "friction")
    presets = {
        name: {"frequency": frequency, "tension": 3.6, "density": 0.1}
        for name, frequency in (("1 loop", 0.5), ("2", 1), ("3", 1.5), ("between", 1.75))
    }
    units = {"displacement": "m"}

    def build(self) -> None:
        gap = LENGTH / SEGMENTS
        with self.body(width=0, dots=0):  # `picture` draws a rope, and not 48 coils
            beads = [self.point((gap * i, 0), self.density * gap) for i in range(SEGMENTS + 1)]
            for a, b in zip(beads, beads[1:]):  # with no rest length, a wave of any size is linear
                self.spring(a, b, self.tension / gap, length=0)
        World.drive(self, beads[0], shaking((0, 0), self.amplitude, self.frequency))
        self.pin(beads[-1])
        self.traced = [SEGMENTS // 2]

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"displacement": np.abs(x[..., : SEGMENTS + 1, 1]).max(-1)}

    def bounds(self) -> Bounds:
        return framed(self, (-0.4, -2.125, LENGTH + 0.4, 2.125))

    def picture(self) -> Picture:
        links = self.positions[self.links[:SEGMENTS][self.intact[:SEGMENTS]]]
        picture = super().picture().add(Lines(links, colors.BLUE, 0.06), behind=True)
        if self.gravity or self.wind or not self.friction or not self.frequency:
            return with_exact(self, picture, unless=tr("no steady wave for these settings"))
        x, speed = np.linspace(0, LENGTH, 193), math.sqrt(self.tension / self.density)
        gap, turning = LENGTH / SEGMENTS, 2 * math.pi * self.frequency
        # Drag makes the wave number complex, and the arcsine allows for the rope being beads.
        k = 2 / gap * np.arcsin(np.sqrt(turning * (turning + 1j * self.friction)) * gap / speed / 2)
        there, back = np.exp(1j * k * x), np.exp(1j * k * (2 * LENGTH - x))
        height = self.amplitude * np.abs((there - back) / (there[0] - back[0]))
        outline = Lines([np.column_stack([x, way * height]) for way in (1, -1)], colors.ORANGE)
        return with_exact(self, picture, outline, words=tr("orange: the steady wave in theory"))
