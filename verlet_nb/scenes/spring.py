"""A mass on a spring."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import theory
from ..core import colors
from ..core.checks import XY, Array
from ..core.language import tr
from ..core.params import param
from ..core.picture import Discs, Lines, Picture, span
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed
from .props import heft


class Spring(World):
    """A mass hangs from a spring, and is released below its equilibrium position, y = 0.

    With a `drive_amplitude`, the top of the spring is shaken up and down.
    """

    walls = False
    k: float = param(
        20, 5, 200, unit="N/m", valid=(1e-3, 1e9), rebuild=True, help="The spring constant"
    )
    mass: float = param(
        1,
        0.1,
        5,
        unit="kg",
        valid=(1e-6, 1e9),
        rebuild=True,
        help="The mass that hangs from the spring",
    )
    damping: float = param(
        0,
        0,
        10,
        unit="N·s/m",
        valid=(0, 1e9),
        rebuild=True,
        help="The damping force, divided by the speed",
    )
    amplitude: float = param(
        0.6,
        0,
        1.2,
        unit="m",
        valid=(-1e3, 1e3),
        rebuild=True,
        start=True,
        help="The initial displacement, downwards",
    )
    drive_amplitude: float = param(
        0, 0, 0.2, unit="m", valid=(0, 1e3), rebuild=True, help="How far the top moves each way"
    )
    drive_frequency: float = param(
        0.7,
        0.1,
        2,
        unit="Hz",
        valid=(0, 1e3),
        rebuild=True,
        help="How often the top moves up and down",
    )
    velocity: float = param(
        0,
        -3,
        3,
        unit="m/s",
        valid=(-1e3, 1e3),
        rebuild=True,
        start=True,
        help="The initial velocity, upwards",
    )

    controls = ("k", "mass", "damping", "amplitude", "steps", "solver")
    units = {"displacement": "m", "velocity": "m/s"}
    _saved_names = {"hanging_length": "_hanging"}

    def build(self) -> None:
        self._hanging = 1.5 * max(1, _reach(self)) + max(0, self._sag())  # its length at rest
        top = self.point((0, self._hanging), self.mass)
        bob = self.point((0, -self.amplitude), self.mass, (0, self.velocity))
        self.spring(top, bob, self.k, self._hanging - self._sag(), self.damping)
        self.pin(top)
        if self.drive_amplitude:
            World.drive(self, top, functools.partial(_top, self))

    def _sag(self) -> float:
        """How far (m) the weight stretches the spring."""
        return self.mass * self.gravity / self.k

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"displacement": x[..., 1, 1], "velocity": v[..., 1, 1]}

    def bounds(self) -> Bounds:
        low, high = -1.4 * max(1, _reach(self)), 1.15 * self._hanging
        return framed(self, (-0.8 * (high - low), low, 0.8 * (high - low), high))

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        return {1: [Discs(self.positions[1], 2.8 * unit * heft(self.mass), colors.BLUE)]}

    def picture(self) -> Picture:
        # The exact motion to come is drawn as a wave that runs towards the mass.
        right, ahead = self.bounds()[2], np.linspace(0, 3, 181)
        ys = _exact(self, self.time + ahead)
        wave = Lines(np.column_stack([0.3 * right * ahead, ys]), colors.ORANGE)
        rest = Lines([(-right, 0), (right, 0)], colors.GREY, dashed=True, alpha=0.5)
        picture = super().picture().add(rest, behind=True)
        ghost = Discs((0, ys[0]), span(picture) * (0.028 * heft(self.mass) + 0.007), colors.ORANGE)
        unless = tr("no exact solution in a wind") if self.wind else ""
        so_far = np.linspace(0, self.time, 999)
        if self.drive_amplitude and _exact(self, so_far).max() > self._hanging:
            unless = tr("no exact solution once the mass has passed the top")
        return with_exact(self, picture, wave, ghost, unless=unless)


def shaking(middle: XY, amplitude: float, frequency: float) -> Callable[[float], XY]:
    """Up and down about `middle`, by `amplitude` (m) at `frequency` (Hz)."""
    return functools.partial(_place, middle, amplitude, frequency)


def _top(spring: Spring, time: float) -> XY:
    """It reads the spring's length from the state, which may have come from a file."""
    return _place((0, spring._hanging), spring.drive_amplitude, spring.drive_frequency, time)


def _place(middle: XY, amplitude: float, frequency: float, time: float) -> XY:
    return middle[0], middle[1] + amplitude * math.sin(2 * math.pi * frequency * time)


def _reach(spring: Spring) -> float:
    """How far (m) it would swing with no damping, and as far again as a drive can take it."""
    k, mass = spring.k, spring.mass
    damping = spring.damping + spring.friction * mass
    gain = min(40, theory.resonance(spring.drive_frequency, k, mass, damping + 1e-9))
    free = np.hypot(spring.amplitude, spring.velocity * np.sqrt(mass / k))
    return float(free + 1.3 * spring.drive_amplitude * gain)


def _exact(spring: Spring, times: Array) -> Array:
    """The steady answer to the drive, plus the free motion that makes it start as it does."""
    size, k, mass = spring.drive_amplitude, spring.k, spring.mass
    damping, turning = spring.damping + spring.friction * mass, 2 * np.pi * spring.drive_frequency

    def free(t: Array) -> Array:
        return theory.spring(t, 1, k, mass, damping)

    released = -spring.amplitude * free(times)
    if not size and not spring.velocity:
        return released
    tick = 1e-4 * np.sqrt(mass / k)
    struck = (free(times - tick) - free(times + tick)) / (2 * tick) * mass / k  # for each m/s
    undriven = released + spring.velocity * struck
    if not size:
        return undriven
    opposing = k - mass * turning**2 + 1j * damping * turning
    if abs(opposing) < 1e-6 * k:  # at resonance with no damping, so look just beside it
        turning *= 1 + 1e-6
        opposing = k - mass * turning**2
    steady = size * (k + 1j * spring.damping * turning) / opposing
    start = steady.imag * free(times) + turning * steady.real * struck
    return undriven + (steady * np.exp(1j * turning * times)).imag - start
