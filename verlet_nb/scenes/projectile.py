"""A thrown ball."""

import cmath
import functools
import math
from typing import Any

import numpy as np

from .. import theory
from ..core import colors
from ..core.checks import XY, Array
from ..core.params import param
from ..core.picture import Discs, Lines, Picture
from ..world.world import World
from .exact import with_exact

TIMES = np.linspace(0, 1, 400) ** 2 * 30  # s, for drawing the exact path


class Projectile(World):
    """A 1 kg ball is thrown from x = 1 m, and its exact path is drawn beside it."""

    size = (10_000, 500)  # the picture fits itself to the throw
    ground_friction = 1.0  # like sand, so that it stays near where it lands
    show_grid = True
    speed: float = param(
        14, 0, 20, unit="m/s", valid=(-1e3, 1e3), rebuild=True, help="At the throw"
    )
    angle: float = param(55, 0, 90, unit="°", rebuild=True, help="Above level")  # type: ignore[assignment]
    height: float = param(1, 0, 12, unit="m", valid=(0, 1e5), rebuild=True, help="Of the throw")
    quadratic_drag: float = param(
        0, 0, 0.2, unit="1/m", valid=(0, 10), rebuild=True, help="Air slows it by this × speed²"
    )

    controls = ("speed", "angle", "gravity", "friction", "steps", "solver")
    units = {"x": "m", "y": "m", "range": "m"}
    _has_sides = False  # no wall cuts a throw short
    _start_names = ("speed", "angle", "height")
    _saved_names = {"flight": "_flight", "landing": "_landing"}

    _flight = "unknown"  # or "flying" or "landed"

    def reset(self) -> None:
        self._flight, self._landing = "flying", 0.0  # and at what x (m) it landed
        super().reset()

    def build(self) -> None:
        self.point((1, self.height), velocity=_launch(self.speed, self.angle))
        if self.quadratic_drag:
            air = functools.partial(_air, self.quadratic_drag)
            World.add_force(self, air, "drag", dissipative=True)

    def advance(self, dt: float) -> None:
        if self._flight == "flying":
            self._look_for_landing(dt)
        super().advance(dt)

    def _look_for_landing(self, dt: float) -> None:
        """The ground changes its speed at once, so work out beforehand where it will be met."""
        (x, y), (vx, vy) = self.positions[0].tolist(), self.velocities[0].tolist()
        if y > 2 * (abs(self.gravity) * dt - min(vy, 0)) * dt:
            return
        forces = World.forces(self, 0)
        in_air = [forces[name] for name in forces if name not in ("normal", "friction", "contact")]
        ax, ay = np.sum(in_air, axis=0) / self.masses[0]
        if y + vy * dt + ay * dt * dt * (1 if self.solver == "classic" else 0.5) <= 0:
            t = min(dt, _time_to_ground(max(y, 0), vy, ay))
            self._flight, self._landing = "landed", float(x + vx * t + ax * t * t / 2)

    def measure(self) -> dict[str, float]:
        """`range` is from the throw to where it first lands, or will; negative to the left."""
        x, y = self.positions[0].tolist()
        landing = self._landing if self._flight == "landed" else self._foreseen_landing()
        own = {"x": x, "y": y, "range": landing - 1}
        if self._flight == "unknown":  # in an old file
            own.pop("range", None)
        return own | super().measure()

    def _foreseen_landing(self) -> float:
        """At what x (m); or NaN, if anything but gravity and the air may act before then."""
        s = self._tables
        is_alone = len(s.points) == 1 and not len(s.obstacles) and not s.pinned[0]
        is_own = (
            len(s.forces) == bool(self.quadratic_drag) and type(self).wind_now is World.wind_now
        )
        if not (is_alone and is_own and self.held is None):
            return math.nan
        place, velocity = complex(*s.positions[0]), complex(*s.velocities[0])
        pull = complex(self.wind, -self.gravity)
        return _landing(place, velocity, pull, self.friction, self.quadratic_drag)

    def _plainest(self, values: dict[str, float]) -> dict[str, float]:
        if not {"speed", "angle"} <= values.keys():
            return {}
        speed, turn = cmath.polar(complex(*_launch(values["speed"], values["angle"])))
        return {"speed": speed, "angle": math.degrees(turn)}

    def bounds(self) -> tuple[float, float, float, float]:
        path = _path(*self._throw())
        (far, high), behind = path.max(axis=0, initial=0), 1.1 * path[:, 0].min(initial=0)
        needed = max(1.15 * far - behind, 1.9 * high) or 24  # a throw may be out of sight
        # It zooms in steps, or every throw would look as long as any other.
        width = next((step for step in (3, 6, 12, 24) if step >= needed), min(needed, 400))
        left = max(behind, 2 - width)
        return left, -0.02 * width, left + width, width / 1.6

    def picture(self) -> Picture:
        picture = super().picture()
        curve = Lines(_path(*self._throw()), colors.ORANGE, dashed=True)
        ghost = Discs(_exact([self.time], *self._throw()), picture.width / 60, colors.ORANGE)
        unless = "no exact solution in a wind" if self.wind else ""
        if self.quadratic_drag:
            words = "orange: the same throw with no quadratic drag"
            return with_exact(self, picture, curve, ghost, words=words, unless=unless)
        return with_exact(self, picture, curve, ghost, unless=unless)

    def _throw(self) -> tuple[XY, float, float, float]:
        return _launch(self.speed, self.angle), self.height, self.gravity, self.friction


def _landing(
    place: complex, velocity: complex, pull: complex, friction: float, drag: float
) -> float:
    """The x (m) at which a flight meets y = 0, or NaN if it takes too long. Vectors are x + iy."""

    def acceleration(v: complex) -> complex:
        return pull - (friction + drag * abs(v)) * v

    for _ in range(2000):
        a = acceleration(velocity)
        time = _time_to_ground(place.imag, velocity.imag, a.imag)
        rate = friction + drag * abs(velocity) + math.sqrt(drag * abs(pull))  # 1/s, of the air
        if not rate or abs(time) * rate < 1e-3:  # the acceleration is now as good as constant
            return (place + velocity * time + a * time**2 / 2).real if time < math.inf else math.nan
        if pull.imag >= 0 and velocity.imag >= 0:
            break
        h = min(time, 0.15 / rate)  # a step of Runge and Kutta
        b = acceleration(velocity + a * h / 2)
        c = acceleration(velocity + b * h / 2)
        place += velocity * h + (a + b + c) * h * h / 6
        velocity += (a + 2 * b + 2 * c + acceleration(velocity + c * h)) * h / 6
    return math.nan


def _time_to_ground(y: float, vy: float, ay: float) -> float:
    """In s, at a constant acceleration. Infinite if it never gets there."""
    if (squared := vy * vy - 2 * ay * y) < 0 or (vy >= 0 and ay >= 0):
        return math.inf
    down = math.sqrt(squared)
    return -(vy + down) / ay if vy > 0 else 2 * y / max(down - vy, 1e-300)


def _air(drag: float, x: Array, v: Array, time: float) -> Array:
    """The quadratic drag (N) on the ball, which is the first point."""
    force = np.zeros_like(v)
    force[0] = -drag * math.hypot(*v[0]) * v[0]
    return force


def _launch(speed: float, angle: float) -> XY:
    return speed * math.cos(math.radians(angle)), speed * math.sin(math.radians(angle))


def _exact(times: Any, velocity: XY, height: float, gravity: float, friction: float) -> Array:
    """Where theory puts the ball at these times, for as long as it is in the air."""
    path = theory.projectile(times, velocity, gravity, friction) + (1, height)
    return path[(path[:, 1] >= 0) & (path[:, 1] < 1e4)]


@functools.lru_cache
def _path(*throw: Any) -> Array:
    return _exact(TIMES, *throw)
