"""Rain: drops land on a pane, stick, merge, slide and drain away."""

import math
from typing import Any

import numpy as np

from ..core import checks, notices, start
from ..core.checks import XY, Array, brief, read_only
from ..core.grid import Grid
from ..core.language import tr
from ..core.model import Model
from ..core.params import param
from ..core.picture import Picture
from ..core.state import cache
from ..theory import CAP_VOLUME, critical_radius
from . import mist, motion
from .merging import Drops, Rule, merge_all, xy
from .motion import Conditions
from .photo import read_background

MAX_DROPS = 2_000_000
MIN_RADIUS, MAX_RADIUS = 1e-6, 1.0  # m


class Rain(Model):
    """Drops stick, merge and run down a window. Click to add one.

    The pane's bottom left corner is (0, 0), and a drop's radius is that of its footprint.
    It starts with drops on it, unless `start_wet` is False or `rate` is 0.

    >>> rain = vn.Rain(rate=0)
    >>> rain.add([(0.05, 0.05), (0.051, 0.05)], radius=0.001)
    >>> rain.step()
    >>> rain.radii.round(5).tolist()
    [0.00126]
    """

    rate: float = param(90, 0, 600, unit="1/s", valid=(0, 1e5), help="New drops each second")
    drop_size: float = param(
        0.0007, 0.0002, 0.0015, unit="m", valid=(1e-5, 0.01), help="The mean radius of a new drop"
    )
    gravity: float = param(9.81, 0, 25, unit="m/s²", valid=(0, 1e3), help="Earth 9.81, Moon 1.62")
    friction: float = param(
        1,
        0,
        3,
        valid=(0, 1e3),
        help="Multiplies adhesion and drag. 1 is water on glass, and 0 is free fall.",
    )
    wind: float = param(
        0, -20, 20, unit="m/s", valid=(-100, 100), help="The speed of the air along the pane"
    )
    dirt: float = param(
        0.5, 0, 1, valid=(0, 1), help="How uneven the adhesion is. 0 is clean glass."
    )
    trails: float = param(0.6, 0, 1, valid=(0, 1), help="How many droplets a sliding drop leaves")
    motion: str = param(
        "physical",
        choices=("physical", "classic"),
        help="Surface tension, or a game's random friction",
    )
    merge: str = param(
        "volume", choices=("volume", "area"), help="What is conserved when two drops merge"
    )
    style: str = param("glass", choices=("glass", "diagram"), help="The diagram shows the grid")
    size: XY = param(
        (0.16, 0.10),
        unit="m",
        valid=(1e-3, 100),
        rebuild=True,
        help="The width and height of the pane",
    )
    seed: int = param(0, valid=(0, 2**64), rebuild=True, help="Picks the random drops")
    background: Any = param(None, convert=read_background, help="A photo's path, or its pixels")
    start_wet: bool = param(True, rebuild=True, help="Start as if it had been raining for a while")

    controls = ("rate", "drop_size", "gravity", "friction", "wind", "dirt", "trails")
    presets = {
        "drizzle": {"rate": 60, "drop_size": 0.0004, "wind": 0},
        "shower": {"rate": 90, "drop_size": 0.0007, "wind": 0},
        "downpour": {"rate": 250, "drop_size": 0.0008, "wind": 4.5},
        "storm": {"rate": 500, "drop_size": 0.0009, "wind": 13},
    }
    units = {
        "fallen": "m³", "on_glass": "m³", "drained": "m³", "created": "m³",
        "mean_radius": "m", "largest_radius": "m", "top_speed": "m/s",
    }  # fmt: skip
    _saved_names = {
        "positions": "_places", "velocities": "_velocities", "radii": "_radii",
        "checked_drops": "_checked_drops", "added": "_added", "random": "_random",
        "fallen": "_fallen", "drained": "_drained", "created": "_created", "mist": "_mist",
    }  # fmt: skip

    def reset(self) -> None:
        self._random = np.random.default_rng(self.seed)
        self._places, self._velocities = np.zeros((2, 0), complex)
        self._radii = np.zeros(0)
        self._checked_drops = 0  # those before this index are known not to overlap
        # Sums of r³. The user's drops have their own, so that Reset can put them back on any pane.
        self._fallen = self._added = self._drained = self._created = 0.0
        self._mist = mist.fresh(self.size)
        if self.rate > 0 and self.start_wet:
            self._wet()

    def changed(self, name: str) -> None:
        if name == "size":
            built, begun, *_ = start.settled(self)
            added = xy((begun or built)["_places"][len(built["_places"]) :])
            if lost := int((added > self.size).any(axis=1).sum()):
                words = tr(
                    "{count} added drop(s) will drain at once: the pane is now too small.",
                    count=lost,
                )
                notices.say(words, notices.NotPutBack)

    @property
    def positions(self) -> Array:
        """A copy of the drops' centres: (n, 2), m."""
        return read_only(xy(self._places.copy()))

    @property
    def velocities(self) -> Array:
        """A copy of their velocities: (n, 2), m/s."""
        return read_only(xy(self._velocities.copy()))

    @property
    def radii(self) -> Array:
        """A copy of their radii, m."""
        return read_only(self._radii.copy())

    def add(self, position: Any, radius: Any = 0.002, velocity: XY = (0, 0)) -> None:
        """Put a drop, or a list of them, on the glass. Any that touch merge in the next step.

        Reset keeps the drops that were added at time 0.
        """
        places, radii = checks.points("position", position), checks.floats("radius", radius).ravel()
        speed = complex(*checks.pair("velocity", velocity, -1e3, 1e3, "m/s"))
        if ((places < 0) | (places > self.size)).any():
            raise ValueError(
                f"position must be on the pane, (0, 0) to {self.size}, not {brief(position)}"
            )
        in_range = (radii >= MIN_RADIUS) & (radii <= MAX_RADIUS)
        if len(radii) not in (1, len(places)) or not in_range.all():
            raise ValueError(
                f"radius must be from {MIN_RADIUS:g} to {MAX_RADIUS:g} m (0.002 is 2 mm), one for "
                f"all or one each, not {brief(radius)}"
            )
        self._land(places[:, 0] + 1j * places[:, 1], np.resize(radii, len(places)), speed)

    def merged_radius(self, r1: float, r2: float) -> float:
        """The radius (m) of the drop that two make. Override it to try a rule of your own."""
        return (r1**3 + r2**3) ** (1 / 3) if self.merge == "volume" else math.hypot(r1, r2)

    def neighbours(self) -> Array:
        """The pairs of drops that the grid would test, out of all n(n-1)/2: (pairs, 2)."""
        if len(self._radii) == 0:
            return np.zeros((0, 2), int)
        return np.column_stack(Grid(self.positions, self._radii).candidates())

    def advance(self, dt: float) -> None:
        """Slide, wipe the mist, leave trails, take new rain, merge, and drain."""
        moving, moves = self._slide(dt)
        ends, radii, landed_from = self._places[moving], self._radii[moving], len(self._radii)
        self._mist = mist.wiped(self._mist, self.size, ends, moves, radii, self.time, dt)
        if self.motion == "physical" and self.trails > 0:
            self._shed(moving, moves)
        self._shower(self._random.poisson(self.rate * dt))
        self._merge_and_drain(moving, moves, landed_from)

    def measure(self) -> dict[str, float]:
        """The water's books (fallen + created = on_glass + drained), and the drops' sizes."""
        radii = self._radii
        return {
            "drops": len(radii),
            "sliding": int(np.count_nonzero(self._velocities)),
            "fallen": CAP_VOLUME * (self._fallen + self._added),
            "on_glass": CAP_VOLUME * float((radii * radii * radii).sum()),
            "drained": CAP_VOLUME * self._drained,
            "created": CAP_VOLUME * self._created,
            "mean_radius": float(radii.sum()) / max(1, len(radii)),
            "largest_radius": float(radii.max(initial=0)),
            "top_speed": float(np.abs(self._velocities).max(initial=0)),
        }

    def grab(self, position: XY) -> None:
        """A click adds a drop that is just big enough to run, on Earth."""
        self._dab(position, 0.0025)

    def drag(self, position: XY) -> None:
        """A drag sprays small ones."""
        self._dab(position, 0.0012)

    def picture(self) -> Picture:
        from . import glass  # Pillow is slow to load

        drops = Drops(self._places, self._velocities, self._radii)
        if self.style == "glass":
            return glass.wet_glass(drops, self.size, self._mist, self.background, cache(self))
        return glass.diagram(drops, self.size, self.neighbours())

    def _thresholds(self, name: str) -> dict[str, float]:
        """On clean glass. Dirt lets some drops go sooner, and holds others for longer."""
        radius = motion.smallest_mover(self._conditions()._replace(dirt=0))
        return (
            {tr("critical radius"): radius} if (name, self.motion) == ("radius", "physical") else {}
        )

    def _conditions(self) -> Conditions:
        given = self.gravity, self.friction, self.wind, self.dirt, self.trails, self.seed
        return Conditions(*given, self._random)

    def _slide(self, dt: float) -> tuple[Array, Array]:
        """Move the drops that the glass cannot hold. Returns which they are, and their moves."""
        law = motion.physical if self.motion == "physical" else motion.classic
        drops = self._places, self._velocities, self._radii
        moving, moves, velocities = law(self._conditions(), *drops, dt)
        self._velocities[moving] = velocities
        self._places[moving] += moves
        return moving[moves != 0], moves[moves != 0]

    def _shed(self, moving: Array, moves: Array) -> None:
        """Leave droplets behind the sliding drops, which shrink by as much."""
        radii = self._radii[moving]
        whose, places, small = motion.trail(self._conditions(), self._places[moving], moves, radii)
        if len(whose):
            shed = np.bincount(whose, small**3, len(moving))
            self._radii[moving] = np.where(shed > 0, np.cbrt(radii**3 - shed), radii)
            self._append(places, small, 0)

    def _dab(self, position: XY, radius: float) -> None:
        x, y = np.clip(checks.pair("position", position, unit="m"), 0, self.size)
        self._land(np.array([complex(x, y)]), np.array([radius]))

    def _append(self, places: Array, radii: Array, velocity: complex) -> None:
        total = len(self._radii) + len(radii)
        if total > MAX_DROPS:
            raise ValueError(f"that would make {total:,} drops; Rain holds at most {MAX_DROPS:,}")
        if len(radii):
            vars(self).update(
                _places=np.concatenate([self._places, places]),
                _velocities=np.concatenate([self._velocities, np.full(len(radii), velocity)]),
                _radii=np.concatenate([self._radii, radii]),
            )

    def _land(self, places: Array, radii: Array, velocity: complex = 0) -> None:
        self._append(places, radii, velocity)
        if self._busy:
            self._fallen += float((radii**3).sum())
        else:
            self._added += float((radii**3).sum())

    def _shower(self, count: int) -> None:
        """Land drops anywhere. Their sizes fall off exponentially, as Marshall and Palmer found."""
        x, y = self._random.random((2, count))
        sizes = 0.4 + 0.6 * np.minimum(self._random.exponential(size=count), 6)
        self._land(x * self.size[0] + 1j * y * self.size[1], self.drop_size * sizes)

    def _wet(self) -> None:
        """Start as if it had been raining a while, with a few drops about to run."""
        width, height = self.size
        count = int(min(8 * self.rate, 0.025 * width * height / self.drop_size**2, MAX_DROPS / 4))
        self._shower(count)
        x, y = self._random.random((2, min(count // 150, 1000)))
        ripe = np.full(len(x), min(1.3 * critical_radius(), 4 * self.drop_size))
        self._land(x * width + 1j * (0.6 + 0.4 * y) * height, ripe)
        self._merge_and_drain(np.zeros(0, int), np.zeros(0, complex), 0)
        # Those well past the critical size get a nudge, so that they have tails from the start.
        self._velocities[self._radii > motion.smallest_mover(self._conditions()) / 0.7] = -1e-3j

    def _merge_and_drain(self, moving: Array, moves: Array, landed_from: int) -> None:
        places, _, radii = drops = Drops(self._places, self._velocities, self._radii)
        rule = Rule(self.merged_radius, to_center=self.merge == "volume")
        alive, made = merge_all(rule, drops, moving, moves, self._checked_drops, landed_from)
        x, y, (width, height) = places.real, places.imag, self.size
        edge = np.flatnonzero((y < 0) | (x < 0) | (x > width) | (y > height))
        beyond = np.maximum.reduce([-y[edge], -x[edge], x[edge] - width, y[edge] - height])
        gone = edge[(beyond > radii[edge]) & alive[edge]]
        self._drained += float((radii[gone] ** 3).sum())
        self._created += made
        alive[gone] = False
        left = np.flatnonzero(alive)
        self._places, self._velocities, self._radii = (array.take(left) for array in drops)
        self._checked_drops = len(self._radii)

    def _check_state(self) -> None:
        count = len(self._radii)
        if not (self._places.shape == self._velocities.shape == self._radii.shape == (count,)):
            raise ValueError(f"it has {count} radii, but not as many places and velocities")
        if not (self._radii > 0).all():
            raise ValueError(f"a drop has a radius of {self._radii.min()}")
        if self._mist.shape != mist.fresh(self.size).shape:
            raise ValueError(f"its mist has shape {self._mist.shape}, which does not fit its size")
        checks.integer("checked_drops", self._checked_drops, 0, count)
