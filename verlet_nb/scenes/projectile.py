"""A thrown ball."""

import cmath
import functools
import math
from typing import Any

import numpy as np

from .. import theory
from ..core import colors
from ..core.checks import XY, Array
from ..core.jit import Floats, Vectors, helper, kernel
from ..core.language import tr
from ..core.params import describe, param
from ..core.picture import Discs, Labels, Lines, Picture, Polygons, Shape
from ..world.drawing import Dress
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed
from .props import xy

TIMES = np.linspace(0, 1, 400) ** 2 * 30  # s, for drawing the exact path


class Projectile(World):
    """A 1 kg ball is thrown from x = 1 m, and its exact path is drawn beside it."""

    size = (10_000, 500)  # the picture fits itself to the throw
    ground_friction = 1.0  # like sand, so that it stays near where it lands
    show_grid = True
    speed: float = param(
        14, 0, 20, unit="m/s", valid=(-1e3, 1e3), rebuild=True, start=True, help="The initial speed"
    )
    angle: float = param(
        55, 0, 90, unit="°", rebuild=True, start=True, help="The angle above the horizontal"
    )  # type: ignore[assignment]
    height: float = param(
        1, 0, 12, unit="m", valid=(0, 1e5), rebuild=True, start=True, help="The initial height"
    )
    quadratic_drag: float = param(
        0,
        0,
        0.2,
        unit="1/m",
        valid=(0, 10),
        rebuild=True,
        help="The air gives a deceleration of this × speed²",
    )

    controls = ("speed", "angle", "gravity", "friction", "steps", "solver")
    units = {"x": "m", "y": "m", "range": "m"}
    _has_sides = False  # no wall cuts a throw short
    _saved_names = {"flight": "_flight", "landing": "_landing"}

    _flight = "unknown"  # or "flying" or "landed"

    def reset(self) -> None:
        self._flight, self._landing = "flying", 0.0  # and at what x (m) it landed
        super().reset()

    def build(self) -> None:
        self.point((1, self.height), velocity=_launch(self.speed, self.angle))

    def _quadratic_drag(self) -> float:
        return self.quadratic_drag

    def advance(self, dt: float) -> None:
        if self._flight == "flying":
            self._look_for_landing(dt)
        super().advance(dt)

    def _unattended(self) -> float:
        """Until it may be near the ground. With air, it falls no faster than without."""
        if self._flight != "flying":
            return super()._unattended()
        y, vy = self.positions[0, 1], min(self.velocities[0, 1], 0)
        frames = _time_to_ground(max(y, 0), vy, -abs(self.gravity)) / self.dt - 4
        return min(super()._unattended(), max(frames, 0) if self._is_alone() else 0)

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

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        """`range` is from the throw to where it first lands, or will; negative to the left."""
        own = {"x": x[..., 0, 0], "y": x[..., 0, 1]}
        if self._flight == "unknown":  # in an old file
            return own
        landings = np.full(np.shape(time), self._landing if self._flight == "landed" else math.nan)
        if self._flight == "flying" and self._is_alone():
            places, velocities = (a[..., 0, :].reshape(-1, 2).copy() for a in (x, v))
            air = self.wind, -self.gravity, self.friction, self.quadratic_drag
            foresee(places, velocities, air, landings.reshape(-1))
        return own | {"range": landings - 1}

    def _is_alone(self) -> bool:
        """Will nothing but gravity and the air act on it until it lands?"""
        s = self._tables
        is_free = len(s.points) == 1 and not (
            s.pinned[0] or s.forces or any(map(len, (s.obstacles, s.loads, s.guides)))
        )
        return is_free and self.held is None and type(self).wind_now is World.wind_now

    def _unseen_start(self, measured: list[str]) -> dict[str, float]:
        return {"angle": 90} if measured == ["y"] else {}  # heights show no sideways speed

    def _plainest(self, values: dict[str, float]) -> dict[str, float]:
        if not {"speed", "angle"} <= values.keys():
            return {}
        speed, turn = cmath.polar(complex(*_launch(values["speed"], values["angle"])))
        return {"speed": speed, "angle": math.degrees(turn)}

    def _ending(self) -> str:
        left, _, right, _ = self._usual_bounds()
        is_gone = np.abs(self.positions[0]).max() > 4 * (right - left) + self.height
        return tr("The ball has gone far away.") * bool(is_gone)

    def bounds(self) -> Bounds:
        return framed(self, self._usual_bounds(), 1, math.inf)

    def _usual_bounds(self) -> Bounds:
        path = _path(*self._throw())
        (far, high), behind = path.max(axis=0, initial=0), 1.1 * path[:, 0].min(initial=0)
        needed = max(1.15 * far - behind, 1.9 * high) or 24  # a throw may be out of sight
        # It zooms in steps, or every throw would look as long as any other.
        width = next((step for step in (3, 6, 12, 24) if step >= needed), min(needed, 400))
        left = max(min(behind, 1 - 0.1 * width), 2 - width)  # with room for the launcher
        return left, -0.055 * width, left + width, 0.59 * width

    def _dress(self, bounds: Bounds, unit: float) -> Dress:
        ball = Discs(self.positions[0], 1.5 * unit, colors.BLUE)
        return {None: [*self._launcher(unit), *self._range_mark(unit)], 0: [ball]}

    def _launcher(self, unit: float) -> list[Shape]:
        """The ball leaves from the mouth of its barrel."""
        mouth, way = (
            complex(1, self.height),
            cmath.rect(math.copysign(1, self.speed), math.radians(self.angle)),
        )
        hub = mouth - 4.8 * unit * way
        foot = complex(hub.real, min(hub.imag, 0))
        stand = [hub - 1.2 * unit, hub + 1.2 * unit, foot + 2.6 * unit, foot - 2.6 * unit]
        return [
            Polygons(xy(stand), colors.GREY),
            Lines(xy([hub, mouth - 1.6 * unit * way]), colors.INK, 2.4 * unit),
            Lines(
                xy(mouth + unit * way * np.array([-0.4 - 1.5j, -0.4 + 1.5j])),
                colors.INK,
                0.9 * unit,
            ),
            Discs(xy([hub] * 2), [1.5 * unit, 0.45 * unit], [colors.BROWN, colors.PAPER]),
        ]

    def _range_mark(self, unit: float) -> list[Shape]:
        if self._flight != "landed":
            return []
        x, y = self._landing, 1.8 * unit
        lines = [[(1, y), (x, y)], [(1, 0), (1, 2 * y)], [(x, 0), (x, 4.5 * y)]]
        return [
            Lines(lines, colors.GREEN, 0.35 * unit),
            Polygons([(x, 4.5 * y), (x + 2 * y, 3.8 * y), (x, 3.1 * y)], colors.GREEN),
            Labels(((1 + x) / 2, 2.3 * y), describe("range", round(x - 1, 2), "m"), colors.GREEN),
        ]

    def _colors(self) -> dict[str, str]:
        return {"range": colors.GREEN}

    def picture(self) -> Picture:
        picture = super().picture()
        curve = Lines(_path(*self._throw()), colors.ORANGE, dashed=True)
        ghost = Discs(_exact([self.time], *self._throw()), picture.width / 46, colors.ORANGE)
        unless = tr("no exact solution in a wind") if self.wind else ""
        if self.quadratic_drag:
            words = tr("orange: the same throw with no quadratic drag")
            return with_exact(self, picture, curve, ghost, words=words, unless=unless)
        return with_exact(self, picture, curve, ghost, unless=unless)

    def _throw(self) -> tuple[XY, float, float, float]:
        return _launch(self.speed, self.angle), self.height, self.gravity, self.friction


@kernel
def foresee(x: Vectors, v: Vectors, air: Bounds, landings: Floats) -> None:
    """The x (m) at which each flight lands. `air` is the pull (x and y), friction and drag."""
    for k in range(len(landings)):
        place, velocity = complex(x[k, 0], x[k, 1]), complex(v[k, 0], v[k, 1])
        landings[k] = _landing(place, velocity, complex(air[0], air[1]), air[2], air[3])


@helper
def _landing(
    place: complex, velocity: complex, pull: complex, friction: float, drag: float
) -> float:
    """NaN if it takes too long. Vectors are x + iy."""
    for _ in range(2000):
        a = _acceleration(velocity, pull, friction, drag)
        time = _time_to_ground(place.imag, velocity.imag, a.imag)
        rate = friction + drag * _size(velocity) + math.sqrt(drag * _size(pull))  # 1/s, of the air
        if not rate or abs(time) * rate < 1e-3:  # the acceleration is now as good as constant
            x = place.real + (velocity.real + a.real * time / 2) * time
            return x if time < math.inf else math.nan
        if pull.imag >= 0 and velocity.imag >= 0:
            break
        h = min(time, 0.15 / rate)  # a step of Runge and Kutta
        b = _acceleration(velocity + a * (h / 2), pull, friction, drag)
        c = _acceleration(velocity + b * (h / 2), pull, friction, drag)
        d = _acceleration(velocity + c * h, pull, friction, drag)
        place += velocity * h + (a + b + c) * (h * h / 6)
        velocity += (a + 2 * b + 2 * c + d) * (h / 6)
    return math.nan


@helper
def _acceleration(velocity: complex, pull: complex, friction: float, drag: float) -> complex:
    return pull - (friction + drag * _size(velocity)) * velocity


@helper
def _size(z: complex) -> float:
    return math.sqrt(z.real * z.real + z.imag * z.imag)  # `abs` gives other bits with Numba


@helper
def _time_to_ground(y: float, vy: float, ay: float) -> float:
    """In s, at a constant acceleration. Infinite if it never gets there."""
    squared = vy * vy - 2 * ay * y
    if squared < 0 or (vy >= 0 and ay >= 0):
        return math.inf
    down = math.sqrt(squared)
    return -(vy + down) / ay if vy > 0 else 2 * y / max(down - vy, 1e-300)


def _launch(speed: float, angle: float) -> XY:
    return speed * math.cos(math.radians(angle)), speed * math.sin(math.radians(angle))


def _exact(times: Any, velocity: XY, height: float, gravity: float, friction: float) -> Array:
    """Where theory puts the ball at these times, for as long as it is in the air."""
    path = theory.projectile(times, velocity, gravity, friction) + (1, height)
    return path[(path[:, 1] >= 0) & (path[:, 1] < 1e4)]


@functools.lru_cache
def _path(*throw: Any) -> Array:
    return _exact(TIMES, *throw)
