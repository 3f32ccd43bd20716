"""Race: the five integrators on one orbit or one spring."""

import math
from typing import Any, ClassVar

import numpy as np

from ..core import checks, colors
from ..core.checks import XY, Array
from ..core.language import tr
from ..core.model import Model
from ..core.params import option, param
from ..core.picture import Discs, Labels, Lines, Picture, Shape
from ..integrators import METHODS, integrate

KEYS = [name.lower().replace("-", "_").replace(" ", "_") for name in METHODS]
TONES = (colors.RED, colors.ORANGE, colors.SKY, colors.BLUE, colors.GREEN)
PULL = 4.0  # GM in m³/s² for the orbit, and k/m in 1/s² for the spring
LOST = 100.0  # m: a runner this far out has left the race


class Race(Model):
    """Five integrators start together, and only some stay on the true path.

    Override `acceleration` and `potential` for a law of your own.
    """

    system: str = param("orbit", choices=("orbit", "spring"), rebuild=True, help="The force law")
    time_step: float = param(
        0.05, 0.005, 0.5, unit="s", valid=(1e-3, 10), help="The time step of every method"
    )

    _shown: ClassVar[list[int]] = [*range(len(METHODS))]  # the methods that are drawn and measured

    controls = ("time_step", "system")
    units = dict.fromkeys(KEYS, "J/kg")
    _saved_names = {
        "positions": "positions", "velocities": "velocities",
        "paths": "_paths", "time_owed": "_owed",
    }  # fmt: skip

    def acceleration(self, x: Array) -> Array:
        """m/s² at the position x = (x, y)."""
        return -PULL * x / (np.hypot(*x) ** 3 + 1e-12 if self.system == "orbit" else 1)

    def potential(self, x: Array) -> float:
        """Potential energy, J/kg."""
        return -PULL / (np.hypot(*x) + 1e-12) if self.system == "orbit" else PULL * (x @ x) / 2

    def reset(self) -> None:
        self.line_up((1.5, 0))

    def line_up(self, position: XY) -> None:
        """Start all five from `position` (m), a little too slow for a circle."""
        x = np.array(checks.pair("position", position, -LOST, LOST, "m"))
        speed = 0.85 * np.sqrt(np.hypot(*self.acceleration(x)) / (np.hypot(*x) + 1e-12))
        self.positions = np.tile(x, (len(METHODS), 1))
        self.velocities = np.tile(speed * np.array([-x[1], x[0]]), (len(METHODS), 1))
        self._paths, self._owed = self.positions[:, None].copy(), 0.0

    def advance(self, dt: float) -> None:
        due, self._owed = divmod(self._owed + dt + 1e-12, self.time_step)
        if not due:
            return
        positions, velocities = self.positions.copy(), self.velocities.copy()
        for i, method in enumerate(METHODS.values()):
            if math.hypot(*positions[i].tolist()) < LOST:
                start = positions[i], velocities[i]
                _, xs, vs = integrate(method, self.acceleration, *start, self.time_step, int(due))
                positions[i], velocities[i] = xs[-1], vs[-1]
        self.positions, self.velocities = positions, velocities
        self._paths = np.concatenate([self._paths[:, -150:], positions[:, None]], axis=1)

    def measure(self) -> dict[str, float]:
        """Each runner's energy, which ought to stay as it began."""
        runners = ((KEYS[i], self.positions[i], self.velocities[i]) for i in self._shown)
        return {key: float(v @ v / 2 + self.potential(x)) for key, x, v in runners}

    def _colors(self) -> dict[str, str]:
        return dict(zip(KEYS, TONES))

    def grab(self, position: XY) -> Any:
        self.line_up(position)

    def drag(self, position: XY) -> None:
        self.line_up(position)

    def picture(self) -> Picture:
        shown = self._shown
        rows = [(-5.45, 2.5 - 0.38 * i) for i in range(len(shown))]
        tones, names = [TONES[i] for i in shown], [option([*METHODS][i]) for i in shown]
        shapes: list[Shape] = [
            Discs((0, 0), 0.18 if self.system == "orbit" else 0.05, colors.INK),
            Lines(self._paths[shown], tones, 0.04, alpha=0.6),
            Discs(self.positions[shown], np.take([0.13, 0.13, 0.2, 0.13, 0.08], shown), tones),
            Discs(rows, 0.09, tones),
            Labels(np.add(rows, (0.22, 0)), names, align="left"),
            Labels(
                (-5.55, -2.65),
                tr("click to choose a new start"),
                colors.GREY,
                align="left",
                prompt=True,
            ),
        ]
        return Picture(*shapes, bounds=(-5.8, -3, 3.8, 3))
