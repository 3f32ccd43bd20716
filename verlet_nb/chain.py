"""The joint chain: segments that follow a target, with no masses and no forces."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .core import checks, colors
from .core.checks import FAR, XY, Array, brief
from .core.jit import Floats, Vectors, helper, kernel
from .core.model import Model
from .core.params import param
from .core.picture import Discs, Lines, Picture, Shape
from .core.start import is_students

ARRIVED = 1e-4  # m


@kernel
def follow(
    points: Vectors, lengths: Floats, low: Floats, high: Floats, x: float, y: float, way: int
) -> None:
    """Put one end at (x, y); then put each point one segment on, towards where it used to be.

    `way` is -1 to go from the tip to the root, and 1 to go outwards. The bend at point j stays
    between low[j] and high[j].
    """
    count = len(points)
    i = 0 if way > 0 else count - 1
    ux, uy = points[i + way, 0] - points[i, 0], points[i + way, 1] - points[i, 1]
    points[i, 0], points[i, 1] = x, y
    for placed in range(1, count):
        dx, dy, length = points[i + way, 0] - x, points[i + way, 1] - y, lengths[min(i, i + way)]
        if abs(dx) + abs(dy) < 1e-9 * length:  # no direction of its own: carry straight on
            dx, dy = ux, uy
        if placed > 1 and high[i] - low[i] < 2 * math.pi:
            dx, dy = limit_bend(ux, uy, dx, dy, low[i], high[i], way)
        scale = length / math.sqrt(dx * dx + dy * dy)  # lesson 4's rule
        ux, uy = dx * scale, dy * scale
        i, x, y = i + way, x + ux, y + uy
        points[i, 0], points[i, 1] = x, y


@helper
def limit_bend(ux: float, uy: float, dx: float, dy: float, low: float, high: float, way: int) -> XY:
    """The direction nearest to d that bends from the last segment, u, by `low` to `high`."""
    bend = way * math.atan2(ux * dy - uy * dx, ux * dx + uy * dy)
    middle, half = (low + high) / 2, (high - low) / 2
    off = (bend - middle + math.pi) % (2 * math.pi) - math.pi
    turn = way * (middle + min(max(off, -half), half))
    cos, sin = math.cos(turn), math.sin(turn)
    return ux * cos - uy * sin, ux * sin + uy * cos


def fabrik(points: Array, lengths: Array, low: Array, high: Array, root: XY, target: XY) -> None:
    """Follow inwards from the target and outwards from the root, in turn, until the tip arrives."""
    for _ in range(min(20, 1 + 2000 // len(points))):
        follow(points, lengths, low, high, *target, -1)
        follow(points, lengths, low, high, *root, 1)
        if math.dist(points[-1], target) < ARRIVED:
            return
    closed = _close_gap(points, lengths, low[1:-1], high[1:-1], complex(*target) - complex(*root))
    if math.dist(closed[-1] + root, target) <= math.dist(points[-1], target) + 1e-9:
        points[:] = closed + root


def _close_gap(points: Array, lengths: Array, low: Array, high: Array, target: complex) -> Array:
    """Finish where FABRIK crawls (nearly straight) or sticks (in line with the target).

    Straighten or curl all the joints together until the chain spans the right distance, then
    swing it onto the target. Returns positions relative to the root.
    """
    sides = np.diff(points[:, 0] + 1j * points[:, 1])
    bends = np.angle(sides[1:] / sides[:-1])
    bends = np.where(bends < low - 1e-6, bends + 2 * np.pi, bends)  # -180° is also +180°
    bends = np.clip(np.where(bends > high + 1e-6, bends - 2 * np.pi, bends), low, high)

    def shape(angles: Array) -> Array:
        return np.cumsum(np.append(0, lengths * np.exp(1j * np.cumsum(np.append(0, angles)))))

    too_short = abs(shape(bends)[-1]) < abs(target)
    ring = 0 if too_short else math.copysign(1, bends.sum()) * _curled(lengths)
    extremes = np.clip(ring, low, high), np.clip(-ring, low, high)
    extreme = min(extremes, key=lambda angles: round(abs(shape(angles)[-1]) / lengths[0], 6))
    if (abs(shape(extreme)[-1]) < abs(target)) != too_short:
        for _ in range(40):
            middle = (bends + extreme) / 2
            same_side = (abs(shape(middle)[-1]) < abs(target)) == too_short
            bends, extreme = (middle, extreme) if same_side else (bends, middle)
    chain = shape(extreme)
    aimless = min(abs(target), abs(chain[-1])) < 1e-9
    chain *= np.exp(1j * np.angle(sides[0] if aimless else target / chain[-1]))
    return np.column_stack([chain.real, chain.imag])


def _curled(lengths: Array) -> Array:
    """The bends (radians) that bring the tip nearest to the root, if no joint has a limit.

    The segments before and after the middle one, by length, lie straight. They make a triangle with
    that one if they can, and otherwise fold back along the longest of the three.
    """
    count, bends = len(lengths), np.zeros(len(lengths) - 1)
    if lengths.min() == lengths.max():
        return bends + 2 * np.pi / count  # a ring bends least
    k = int(np.searchsorted(lengths.cumsum(), lengths.sum() / 2))
    before, middle, after = lengths[:k].sum(), lengths[k], lengths[k + 1 :].sum()
    for joint, near, far in ((k - 1, before, after), (k, after, before)):
        if near:
            bends[joint] = np.arccos(
                np.clip((far**2 - near**2 - middle**2) / (2 * near * middle), -1, 1)
            )
    return bends


MAX_SEGMENTS = 100_000
MEASURED, TRAIL = 8, 1200  # the most segments whose angles are measured; frames
PATHS = {  # from a phase in radians to a place in the square from -1 to 1
    "eight": lambda t: (math.sin(t), 0.7 * math.sin(2 * t)),
    "circle": lambda t: (0.7 * math.sin(t), -math.cos(t)),
    "line": lambda t: (math.sin(t), -0.5),
}


def _in_room(places: Any, size: XY) -> Array:
    return size * ((0.5, 0.45) + np.multiply((0.3, 0.33), places))


@functools.cache
def _whole(path: str) -> Array:
    return np.array([PATHS[path](phase) for phase in np.linspace(0, math.tau, 97)])


def _read_lengths(value: Any) -> tuple[float, ...] | None:
    if value is None:
        return None
    value = value.tolist() if isinstance(value, np.ndarray) else value
    if not isinstance(value, (list, tuple)) or not 1 <= len(value) <= MAX_SEGMENTS:
        raise TypeError(f"lengths must list 1 to {MAX_SEGMENTS:,} numbers (m), not {brief(value)}")
    return tuple(checks.number("each of lengths", each, 1e-4, 1e3, "m") for each in value)


def _read_path(value: Any) -> Any:
    if not callable(value):
        return checks.choice("path", value, (*PATHS, "none"))
    checks.function("path", value, "t")
    _place_on(value, 0.0)
    return value


def _place_on(path: Callable[[float], Any], time: float) -> XY:
    where = f"the path's position at t = {time:.3f} s"
    try:
        place = path(time)
    except TypeError as error:
        raise TypeError(f"{where} cannot be found: {error}") from error
    return checks.pair(where, place, unit="m")


def _read_limits(value: Any) -> tuple[XY | None, ...] | None:
    if value is None:
        return None
    if not isinstance(value, (list, tuple, np.ndarray)):
        raise TypeError(f"limits must be a list of (least, most) or None, not {brief(value)}")
    limits = tuple(
        v if v is None else checks.pair("each of limits", v, -180, 180, "°") for v in value
    )
    for limit in limits:
        if limit and limit[0] > limit[1]:
            raise ValueError(f"each of limits must be (least, most), not {limit}")
    return limits


@functools.lru_cache(maxsize=8)
def _bend_ranges(segments: int, max_bend: float, limits: Any) -> tuple[Array, Array]:
    """The least and the most bend at each point, in radians."""
    low, high = np.full((2, segments + 1), [[-max_bend], [max_bend]])
    if limits is not None and len(limits) != segments - 1:
        raise ValueError(
            f"limits must have one entry for each of the {segments - 1} joints between "
            f"{segments} segments, not {len(limits)}"
        )
    for joint, limit in enumerate(limits or (), 1):
        if limit:
            low[joint], high[joint] = max(limit[0], low[joint]), min(limit[1], high[joint])
            if low[joint] > high[joint]:
                raise ValueError(f"max_bend={max_bend:g} rules out the limits {limit}")
    return np.radians(low), np.radians(high)


def _fitted(points: Array, start: XY, low: Array, high: Array) -> Array:
    """The picture's bounds: from `low` to `high`, or more while the chain does not fit in that."""
    margin = 0.1 * (high - low)
    fixed = np.clip(start, low + margin, high - margin)  # the place that zooming leaves still
    offsets = points - fixed
    needed = max((offsets / (high - fixed)).max(), (offsets / (low - fixed)).max(), 1)
    more = 1.06 * (needed - 1)
    return np.concatenate([low + more * (low - fixed), high + more * (high - fixed)])


class Chain(Model):
    """Segments joined end to end, whose tip goes to a target.

    It starts straight down from `start`. `positions[0]` is the root and `positions[-1]` the tip.

    >>> chain = vn.Chain(segments=10)
    >>> chain.move_to((5, 3))
    >>> chain.positions[-1].tolist()
    [5.0, 3.0]
    """

    segments: int = param(
        16, 1, 200, valid=(1, MAX_SEGMENTS), rebuild=True, help="The number of links"
    )
    segment_length: float = param(
        0.2, 0.02, 1, unit="m", valid=(1e-4, 1e3), help="The length of each link"
    )
    lengths: Any = param(
        None,
        unit="m",
        convert=_read_lengths,
        rebuild=True,
        help="A length for each link, in place of segments and segment_length",
    )
    fixed: bool = param(False, help="Keep the root at its start")
    method: str = param(
        "follow",
        choices=("follow", "fabrik"),
        help="With a fixed root: follow makes one pass, and FABRIK goes on until the tip arrives",
    )
    max_bend: float = param(
        180, 0, 180, unit="°", valid=(0, 180), help="The largest angle by which a joint may bend"
    )
    limits: Any = param(
        None,
        convert=_read_limits,
        help="(least, most) or None for each joint from the root, in degrees anticlockwise",
    )
    path: Any = param(
        "eight",
        choices=(*PATHS, "none"),
        convert=_read_path,
        help="Where the tip goes when the pointer is away",
    )
    show_trail: bool = param(False, help="The recent path of the tip")
    start: XY = param(
        (4, 4), unit="m", valid=(-FAR, FAR), rebuild=True, help="The position of the root"
    )
    size: XY = param((8, 5), unit="m", valid=(1e-3, FAR), help="The width and height of the room")

    controls = ("segments", "segment_length", "max_bend", "fixed", "method", "path")
    units = {"miss": "m", "tip_x": "m", "tip_y": "m"} | {f"angle_{k}": "°" for k in range(MEASURED)}
    _saved_names = {"positions": "_positions", "target": "target", "steered": "_steered"}
    _saved_names |= {"trail": "_trail"}

    def reset(self) -> None:
        lengths = self._lengths()
        far = (
            np.append(0, lengths.cumsum())
            if self.lengths
            else np.arange(len(lengths) + 1) * lengths[0]
        )
        self._positions, self._trail = self.start + np.outer(far, (0, -1)), np.zeros((0, 2))
        if self.limits:
            self._refit()
        self.target: XY = tuple(self._positions[-1].tolist())
        self._steered = False  # by the pointer or by `move_to`, and so not by the path

    @property
    def positions(self) -> Array:
        """(segments + 1, 2), m. Each move makes a new array."""
        return self._positions

    @property
    def bends(self) -> Array:
        """The turn at each joint between two segments, degrees anticlockwise."""
        sides = np.diff(self._positions[:, 0] + 1j * self._positions[:, 1])
        return np.degrees(np.angle(sides[1:] / sides[:-1]))

    @property
    def angles(self) -> Array:
        """The first segment's direction, from the x axis, and then the `bends`. You may set it."""
        dx, dy = self._positions[1] - self._positions[0]
        return checks.read_only(np.append(math.degrees(math.atan2(dy, dx)), self.bends))

    @angles.setter
    def angles(self, value: Any) -> None:
        lengths, angles = self._lengths(), np.radians(checks.floats("angles", value))
        if angles.shape != lengths.shape:
            raise ValueError(f"angles must be {len(lengths)} numbers (°), not {brief(value)}")
        low, high = (ends[1:-1] for ends in self._ranges())
        for k in np.flatnonzero((angles[1:] - low + 1e-9) % math.tau > high - low + 2e-9)[:1]:
            raise ValueError(
                f"angles[{k + 1}] must be within its joint's limits, {math.degrees(low[k]):g}° to "
                f"{math.degrees(high[k]):g}°, not {math.degrees(angles[k + 1]):g}°"
            )
        z = np.append(0, np.cumsum(lengths * np.exp(1j * angles.cumsum())))
        self._positions = self._positions[0] + np.column_stack([z.real, z.imag])
        self.target, self._steered = tuple(self._positions[-1].tolist()), True

    def move_to(self, target: XY) -> None:
        """Send the tip to `target` (m) now. It stays the target until `release`."""
        self.target, self._steered = checks.pair("target", target, unit="m"), True
        self.pose()

    def pose(self) -> None:
        # Both can be edited from outside, so look before the loops do.
        points = checks.floats("positions", self._positions)
        target = checks.pair("target", self.target, unit="m")
        rules = self._lengths(), *self._ranges()
        if self.fixed and self.method == "fabrik":
            fabrik(points, *rules, self.start, target)
        else:
            follow(points, *rules, *target, -1)
            if self.fixed:
                points = self.start + (points - points[0])
        self._positions = points

    def advance(self, dt: float) -> None:
        if not self._steered and self.path != "none":
            self._walk_path(dt)
        self.pose()
        if self.show_trail or len(self._trail):
            self._trail = np.vstack([self._trail, self._positions[-1]])[-TRAIL:][
                : TRAIL * self.show_trail
            ]

    def changed(self, name: str) -> None:
        whole = (
            len(self._positions) == len(self._lengths()) + 1
        )  # or else it is about to be rebuilt
        if whole and name in ("segment_length", "max_bend", "limits", "fixed"):
            self._refit()

    def measure(self) -> dict[str, float]:
        x, y = self._positions[-1].tolist()
        angles = self.angles.tolist() if len(self._positions) <= MEASURED + 1 else []
        tip = {"miss": math.dist((x, y), self.target), "tip_x": x, "tip_y": y}
        return tip | {f"angle_{k}": angle for k, angle in enumerate(angles)}

    def hover(self, position: XY | None) -> XY | None:
        if position is None:
            self.release()
        else:
            self.drag(position)
        return None

    def grab(self, position: XY) -> None:
        self.drag(position)

    def drag(self, position: XY) -> None:
        # Beyond the usual picture, the zoom would carry the pointer farther, and so on for ever.
        corners = *self._usual_corners(), self.start
        place = checks.pair("target", position, unit="m")
        x, y = np.clip(place, np.min(corners, axis=0), np.max(corners, axis=0)).tolist()
        self.target, self._steered = (x, y), True

    def release(self) -> None:
        self._steered = False

    def picture(self) -> Picture:
        points, count = self._positions, len(self._positions) - 1
        bounds = _fitted(points, self.start, *self._usual_corners())
        unit = max(bounds[2:] - bounds[:2]) / 100
        if count <= 40:
            tones: Any = np.resize(colors.rgb([colors.BLUE, colors.SKY]), (count, 3))
        else:
            tones = colors.ramp(np.linspace(0, 1, count), (colors.BLUE, colors.GREEN, colors.PINK))
        width = min(2.6 * unit, max(0.7 * self._lengths().min(), 0.9 * unit))
        shapes: list[Shape] = [
            Lines(self._route(), colors.FAINT, 0.5 * unit),
            Lines(self._trail, colors.PINK, 0.4 * unit),
            Lines([points[-1], self.target], colors.GREY, dashed=True),
            Lines(np.stack([points[:-1], points[1:]], axis=1), tones, width),
            Discs(points if count <= 40 else [], 0.22 * width, colors.PAPER),
            Discs(self.target, 2.2 * unit, colors.RED, ring=True),
        ]
        if self.fixed:
            shapes += [
                Discs(self.start, 1.6 * unit, colors.INK),
                Discs(self.start, unit / 2, "white"),
            ]
        return Picture(*shapes, bounds=bounds)

    def _usual_corners(self) -> Array:
        """A free chain on a built-in path needs only the middle of its room."""
        is_free = not self.fixed and self.path in (*PATHS,) and not self.lengths
        is_free &= not is_students(type(self))  # which may draw anywhere
        return np.multiply([(0.11, 0.07), (0.89, 0.85)] if is_free else [(0, 0), (1, 1)], self.size)

    def _route(self) -> Any:
        """The whole of a built-in path, while the tip is on it."""
        if self._steered or self.path not in (*PATHS,):
            return []
        return _in_room(_whole(self.path), self.size)

    def _walk_path(self, dt: float) -> None:
        if callable(self.path):
            self.target = _place_on(self.path, self.time + dt)
            return
        goal = _in_room(PATHS[self.path](1.2 * (self.time + dt)), self.size)
        gap, most = math.dist(goal, self.target), 0.7 * self.size[0] * dt  # glide back, do not jump
        behind = (self.target - goal) * max(0, 1 - most / (gap + 1e-300))
        self.target = tuple((goal + behind).tolist())

    def _lengths(self) -> Array:
        return (
            np.array(self.lengths) if self.lengths else np.full(self.segments, self.segment_length)
        )

    def _in_use(self) -> dict[str, float]:
        lengths = self._lengths()
        return {"segments": len(lengths), "segment_length": float(lengths.mean())}

    def _ranges(self) -> tuple[Array, Array]:
        return _bend_ranges(len(self.lengths or ()) or self.segments, self.max_bend, self.limits)

    def _refit(self) -> None:
        """Make the chain obey its settings, keeping its shape as far as they allow."""
        sides = self._positions - self._positions[0]
        root: XY = self.start if self.fixed else tuple(self._positions[0].tolist())
        points = root + sides * (self._lengths()[0] / math.hypot(*sides[1]))
        follow(points, self._lengths(), *self._ranges(), *root, 1)
        if not np.allclose(points, self._positions, 0, 1e-12):  # round-off is no change of start
            self._positions = points

    def _check_savable(self) -> None:
        if callable(self.path):
            raise ValueError('a file holds no functions, so set path="none" first')

    def _check_state(self) -> None:
        if self._positions.shape != ((count := len(self._lengths())) + 1, 2):
            raise ValueError(f"it has {len(self._positions)} positions for {count} segments")
        if self._trail.shape[1:] != (2,):
            raise ValueError(f"trail has shape {self._trail.shape}, not (any, 2)")
        if not np.diff(self._positions, axis=0).any(axis=1).all():
            raise ValueError("two neighbouring positions are the same")
        self.target = checks.pair("target", self.target)
