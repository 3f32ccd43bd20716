"""Two carts that collide on a smooth track."""

from typing import Any

import numpy as np

from ..core import colors
from ..core.checks import Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Discs, Labels, Lines, Picture, Polygons, Shape
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .props import block, marks, outline, xy

STARTS, GAP, WIDTH, HEIGHT = (2.6, 5.4), 1.9, 0.9, 0.5  # m
WHEEL, SLAB, FAR_APART = 0.13, 0.17, 7.0  # m: a radius, the height of 1 kg, and when it is over
CENTERS, TONES = [4, 9], (colors.BLUE, colors.GREEN)
OUTLINE = np.array([(-1, 0), (1, 0), (1, 2), (-1, 2)]) * (WIDTH / 2 + 0.06, HEIGHT / 2 + 0.03)


class Carts(World):
    """Momentum is conserved in every collision. Kinetic energy is conserved if bounce is 1."""

    size = (8, 3)
    ground_friction = 0.0
    bounce = 1.0
    left_mass: float = param(
        1, 0.5, 5, unit="kg", valid=(1e-3, 1e6), rebuild=True, help="The mass on the left"
    )
    right_mass: float = param(
        2, 0.5, 5, unit="kg", valid=(1e-3, 1e6), rebuild=True, help="The mass on the right"
    )
    left_speed: float = param(
        1,
        -3,
        3,
        unit="m/s",
        valid=(-100, 100),
        rebuild=True,
        start=True,
        help="The initial velocity. Positive is to the right.",
    )
    right_speed: float = param(
        0,
        -3,
        3,
        unit="m/s",
        valid=(-100, 100),
        rebuild=True,
        start=True,
        help="The initial velocity. Positive is to the right.",
    )

    gap: float = param(
        GAP, 0.1, 4, unit="m", valid=(1e-4, 1e4), rebuild=True, start=True,
        help="The initial distance between the carts",
    )  # fmt: skip

    controls = ("left_mass", "right_mass", "left_speed", "right_speed", "bounce")
    tools = ("grab",)
    units = {"left_velocity": "m/s", "right_velocity": "m/s"}
    _has_sides = False  # a wall would change the momentum

    def build(self) -> None:
        masses, speeds = (self.left_mass, self.right_mass), (self.left_speed, self.right_speed)
        for x, mass, speed, color in zip(self._starts(), masses, speeds, TONES):
            World.box(
                self, (x, HEIGHT / 2), (WIDTH, HEIGHT), mass, velocity=(speed, 0), color=color
            )

    def _starts(self) -> tuple[float, float]:
        return STARTS[0] - (self.gap - GAP) / 2, STARTS[1] + (self.gap - GAP) / 2

    def changed(self, name: str) -> None:
        super().changed(name)
        self.disturbed |= name in ("bounce", "ground_friction") and self.time > 0

    def _usual_view(self) -> dict[str, Any]:
        return {"graph": ["momentum_x", "kinetic"]}

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"left_velocity": v[..., 4, 0], "right_velocity": v[..., 9, 0]}  # of their centres

    def _unseen_start(self, measured: list[str]) -> dict[str, float]:
        """One cart's motion cannot tell the other's speed from `bounce`. One at rest stays so."""
        for side, center, other in zip(("left", "right"), CENTERS, ("right_speed", "left_speed")):
            own = {f"{side}_velocity", f"point_{center}_x", f"point_{center}_vx"}
            if own.issuperset(measured) and not getattr(self, other):
                return {other: 0}
        return {}

    def _colors(self) -> dict[str, str]:
        return dict(zip(("left_velocity", "right_velocity"), TONES))

    def _ending(self) -> str:
        (left, right), speeds = self.positions[CENTERS, 0], self.velocities[CENTERS, 0]
        has_parted = abs(right - left) > FAR_APART and (right - left) * (speeds[1] - speeds[0]) > 0
        return tr("The carts have parted, and will not meet again.") * bool(has_parted)

    def bounds(self) -> Bounds:
        """It follows the carts, and widens as they part."""
        (width, height), x = self.size, self.positions[:10, 0]
        margin = max(0.3, 0.05 * np.ptp(x))
        low, high = x.min() - margin, x.max() + margin
        left = min(max(0.1 * width, high - 0.8 * width), low)
        right = max(left + 0.8 * width, high)
        scale = (right - left) / width
        return left, -0.36 * height * scale, right, 1.08 * height * scale

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        """The boxes slide on y = 0, so the wheels and the track are drawn below that."""
        size = max(1, unit / 0.1)  # carts that are far apart are enlarged, or they would be specks
        left, right, rail = bounds[0] - 100 * unit, bounds[2] + 100 * unit, -1.4 * WHEEL * size
        track = [
            Polygons([(left, 0), (right, 0), (right, rail), (left, rail)], colors.PAPER),
            Lines([(left, rail - unit / 2), (right, rail - unit / 2)], colors.GREY, unit),
            *marks(bounds[0] + 3 * unit, bounds[2] - 3 * unit, rail - unit, unit),
        ]
        carts: Dress = {CENTERS[k]: self._cart(k, size, unit) for k in (0, 1)}
        return carts | {None: track * self.walls}

    def _cart(self, k: int, size: float, unit: float) -> list[Shape]:
        """With a load that is as high as it is heavy, in slabs of 1 kg if the sliders allow."""
        z, masses = self.positions[5 * k : 5 * k + 2] @ (1, 1j), (self.left_mass, self.right_mass)
        base, turn, slab = z.mean(), size * (z[1] - z[0]) / WIDTH, SLAB / max(1, max(masses) / 5)
        high = slab * masses[k]
        load = outline(base + 1j * turn * (HEIGHT + high / 2), 0.6, high, turn)
        levels = HEIGHT + SLAB * np.arange(1, masses[k] if slab == SLAB else 0)
        hubs = base + turn * (np.array([-0.27, 0.27]) - 0.4j * WHEEL)
        spokes = np.outer((0.8, -0.8), size * WHEEL * np.exp(-1j * base.real / (size * WHEEL)))
        words = f"{masses[k]:g} kg, {self.velocities[CENTERS[k], 0].round(2) + 0.0:.2f} m/s"
        return [
            Polygons(load, TONES[k]),
            Lines(xy(base + turn * np.add.outer(1j * levels, (-0.3, 0.3))), colors.PAPER),
            *block(outline(base + 0.5j * turn * HEIGHT, WIDTH, HEIGHT, turn), TONES[k], unit),
            Discs(xy(hubs), size * WHEEL, colors.INK),
            Lines(xy(hubs[:, None] + spokes.T), colors.PAPER, 0.35 * unit),
            Labels(xy(base + 1j * (size * (HEIGHT + high) + 3 * unit)), words, TONES[k]),
        ]

    def picture(self) -> Picture:
        picture = super().picture()
        if self.friction or self.wind or self.ground_friction or self.gravity < 0 or not self.walls:
            return with_exact(self, picture, unless=tr("no exact solution for these settings"))
        return self._with_theory(picture)

    def _with_theory(self, picture: Picture) -> Picture:
        before, total = (self.left_speed, self.right_speed), self.left_mass + self.right_mass
        closing = max(before[0] - before[1], 0)
        change = (1 + self.bounce) * closing / total
        after = before[0] - change * self.right_mass, before[1] + change * self.left_mass
        until = min(self.time, self.gap / closing) if closing else self.time
        places = [
            x + u * until + v * (self.time - until)
            for x, u, v in zip(self._starts(), before, after)
        ]
        ghosts = Polygons([OUTLINE + (x, 0) for x in places], colors.ORANGE)
        words = tr(
            "orange: in theory, {left:.2f} and {right:.2f} m/s after the collision",
            left=after[0],
            right=after[1],
        )
        if until == self.time:  # the result is for the class to predict
            words = "" if closing else tr("orange: in theory, no collision")
        return with_exact(self, picture, ghosts, words=words)
