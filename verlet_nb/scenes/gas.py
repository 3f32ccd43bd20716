"""A gas of hard discs in a closed box."""

import math
from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Labels, Lines, Picture
from ..world.parts import Body
from ..world.world import World

COVER = 0.08  # the share of the box that the discs take up
LID = 0.03  # m: half its thickness


class Gas(World):
    """All discs start at one speed. Collisions soon give them Maxwell's distribution of speeds."""

    gravity = 0.0
    bounce = 1.0
    ground_friction = 0.0
    count: int = param(
        100,
        10,
        400,
        valid=(1, 20_000),
        rebuild=True,
        help="The number of discs. Each has a mass of 1 kg.",
    )
    speed: float = param(
        2, 0.5, 6, unit="m/s", valid=(0, 100), rebuild=True, help="The initial speed"
    )
    seed: int = param(0, valid=(0, 2**32), rebuild=True, help="Each seed gives other directions")

    controls = ("count", "speed", "gravity", "bounce")
    tools = ("grab",)
    units = {"mean_speed": "m/s", "rms_speed": "m/s"}

    def build(self) -> None:
        (width, height), count = self.size, self.count
        self.segment((0, height + LID), (width, height + LID), LID)
        columns = min(count, math.ceil(math.sqrt(count * width / height)))
        across, up = width / columns, height / math.ceil(count / columns)
        radius = min(math.sqrt(COVER / math.pi * width * height / count), 0.4 * across, 0.4 * up)
        headings = np.random.default_rng(self.seed).uniform(0, math.tau, count)
        for k, heading in enumerate(headings.tolist()):
            place = (k % columns + 0.5) * across, (k // columns + 0.5) * up
            velocity = self.speed * math.cos(heading), self.speed * math.sin(heading)
            self.point(place, velocity=velocity, radius=radius)
        self.bodies.append(Body(range(count - 1, count), range(0), colors.RED))  # one to follow

    def _usual_view(self) -> dict[str, Any]:
        return {"histogram": "speed"}

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        squares = v[..., : self.count, 0] ** 2 + v[..., : self.count, 1] ** 2
        return {"mean_speed": np.sqrt(squares).mean(-1), "rms_speed": np.sqrt(squares.mean(-1))}

    def _density(self, name: str) -> Any:
        """Maxwell's, in two dimensions, for the energy that it has now."""
        square = float((self.velocities[: self.count] ** 2).sum()) / self.count
        if name != "speed" or square < 1e-12 or self.bounce < 1:
            return None
        return lambda speed: 2 * speed / square * math.exp(-speed * speed / square)

    def bounds(self) -> tuple[float, float, float, float]:
        width, height = self.size
        return -0.06 * width, -0.09 * height, 1.06 * width, 1.1 * height

    def picture(self) -> Picture:
        (width, height), seen = (
            self.size,
            self._measure_scene(self.positions, self.velocities, self.time),
        )
        sides = Lines(
            [[(x, 0), (x, height + LID)] for x in (-LID, width + LID)], colors.GREY, 2 * LID
        )
        ratio = seen["mean_speed"] / (seen["rms_speed"] or math.nan)
        words = tr("mean speed / rms speed = {ratio:.2f}", ratio=ratio)
        if self.bounce == 1 and not self.friction:
            words += tr(" (theory: {ratio:.2f})", ratio=math.sqrt(math.pi) / 2)
        note = Labels(
            (0.02 * width, 1.055 * height),
            words if seen["rms_speed"] else "",
            colors.INK,
            align="left",
        )
        return super().picture().add(sides, note)
