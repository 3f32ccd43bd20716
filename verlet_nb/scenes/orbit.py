"""A planet goes round a fixed star."""

import functools
import math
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
from .framing import framed
from .props import xy

STAR = 0.12  # m: its radius
SECTOR = 0.2  # s in which each is swept
YELLOW = "#ffc933"


class Orbit(World):
    """A force of strength / r² pulls a 1 kg planet. It sweeps out equal areas in equal times."""

    gravity = 0.0
    walls = False
    bounce = 0.0
    show_trail = True
    strength: float = param(
        6, 2, 12, unit="m³/s²", valid=(1e-6, 1e6), rebuild=True, help="G × the star's mass"
    )
    distance: float = param(
        2, 1, 3, unit="m", valid=(0.3, 1e3), rebuild=True, help="The initial distance from the star"
    )
    speed: float = param(
        1.3,
        0.7,
        3,
        unit="m/s",
        valid=(-1e3, 1e3),
        rebuild=True,
        help="The initial speed, perpendicular to the force",
    )

    controls = ("speed", "distance", "strength", "friction", "steps", "solver")
    tools = ("grab",)
    units = {"separation": "m"}

    def build(self) -> None:
        self.point((self.distance, 0), velocity=(0, self.speed), radius=STAR / 2)
        with self.body(color=colors.RED):
            self.pin(self.point((0, 0), radius=STAR))
        self.traced = [0]
        energy = functools.partial(_energy, self.strength)
        World.add_force(self, functools.partial(_pull, self.strength), "gravity", potential=energy)

    def _usual_view(self) -> dict[str, Any]:
        return {"graph": ["kinetic", "potential", "energy"]}

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"separation": np.hypot(*(x[..., 0, :] - x[..., 1, :]).T)}

    def _conic(self) -> Array:
        """Kepler's path, as far as ten times the first distance."""
        across = (
            self.distance * self.speed
        ) ** 2 / self.strength  # m, at right angles to the start
        angles = np.linspace(-math.pi, math.pi, 361)
        divisors = 1 + (across / self.distance - 1) * np.cos(angles)
        near = divisors > across / (10 * self.distance)
        return (
            across / divisors[near, None] * np.column_stack([np.cos(angles), np.sin(angles)])[near]
        )

    def pose(self) -> None:
        """A planet that is put elsewhere before the start is launched from there."""
        super().pose()
        if self.held == 0 and not self.time:
            way = np.exp(1j * np.angle(complex(*(self.positions[0] - self.positions[1]))))
            self.velocities[0] = xy(1j * way * self.speed)

    def _ending(self) -> str:
        far = math.dist(*self.positions[:2].tolist())
        if far < 1.501 * STAR:
            return tr("The planet has hit the star.")
        is_free = (self.velocities[0] ** 2).sum() / 2 >= self.strength / far and not self.friction
        is_blown = math.hypot(self.wind, self.gravity) > self.strength / far**2
        has_left = far > 5 * self.distance and (is_free or is_blown)
        return tr("The planet has escaped from the star.") * bool(has_left)

    def bounds(self) -> Bounds:
        path = np.vstack([self._conic(), (self.distance, 0), (0, 0)])
        path = path.clip(-2.5 * self.distance, 2.5 * self.distance)
        left, right = path[:, 0].min(), path[:, 0].max()
        half, middle = (
            1.25 * max((right - left) / 3.2, np.abs(path[:, 1]).max()),
            (left + right) / 2,
        )
        return framed(
            self, (middle - 1.6 * half, -half, middle + 1.6 * half, half), 2, math.inf, 0.06
        )

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        """Both are drawn larger than they are, if they would be too small to see."""
        planet, star = self.positions[:2] @ (1, 1j)
        size, radius = max(1.05 * STAR, 1.8 * unit), max(STAR / 2, 1.5 * unit)
        night = np.exp(1j * (np.angle(planet - star) + np.linspace(-1, 1, 17) * math.pi / 2))
        glow = Discs(xy([star] * 2), [2.2 * size, 1.5 * size], YELLOW, alpha=0.25)
        return {
            None: self._swept(star),
            1: [glow, Discs(xy(star), size, YELLOW)],
            0: [
                Discs(xy(planet), radius, colors.SKY),
                Polygons(xy(planet + radius * night), colors.BLUE),
            ],
        }

    def _swept(self, star: complex) -> list[Shape]:
        """Kepler's second law: every other sector of the last turn is shaded."""
        if not self._trail.size:
            return []
        path, frames = self._trail[:, 0] @ (1, 1j), max(1, round(SECTOR / self.dt))
        angles = np.unwrap(np.angle(path - star))
        path = path[np.flatnonzero(np.abs(angles - angles[-1]) < math.tau)[0] :]
        first = -(round(self.time / self.dt) - len(path) + 1) % (2 * frames)
        arcs = (path[k : k + frames + 1] for k in range(first, len(path) - 1, 2 * frames))
        return [Polygons([xy(np.append(arc, star)) for arc in arcs], colors.SKY, alpha=0.35)]

    def picture(self) -> Picture:
        unless = tr("no exact solution for these settings") * bool(
            self.friction or self.wind or self.gravity
        )
        path = Lines(self._conic(), colors.ORANGE, dashed=True)
        picture, frames = super().picture(), max(1, round(SECTOR / self.dt))
        place = picture.bounds[0] + picture.width / 40, picture.bounds[1] + picture.width / 35
        words = tr("each sector takes {time:.2g} s", time=frames * self.dt) * self.show_trail
        picture = picture.add(Labels(place, words, colors.BLUE, align="left"))
        return with_exact(self, picture, path, words=tr("dashed: Kepler's path"), unless=unless)


def _pull(strength: float, x: Array, v: Array, time: float) -> Array:
    """On the planet, which is the first point; and back on the star, in case that is let go."""
    dx, dy, force = x.item(2) - x.item(0), x.item(3) - x.item(1), np.zeros(x.shape)
    each = strength / math.hypot(dx, dy) ** 3  # plain numbers are several times quicker than arrays
    force[0, 0], force[0, 1], force[1, 0], force[1, 1] = (
        each * dx,
        each * dy,
        -each * dx,
        -each * dy,
    )
    return force


def _energy(strength: float, x: Array) -> float:
    return -strength / math.dist(*x[:2].tolist())
