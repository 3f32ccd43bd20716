"""A rope, a joint chain and rain, each in a few plain functions.

Units are metres and seconds, and y is up. An array of points has one row, (x, y), for each point.
To change a rule, paste this file into a cell and edit it. Or put your own function in the place
of any of these: `simple.relax = my_relax`.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

import verlet_nb as vn

Array = np.ndarray
XY = tuple[float, float]
Links = list[tuple[int, int, float]]  # the rows of two points, and the length between them
Places = dict[int, XY]  # the row of a point: where it is held
INK, BLUE, RED = "#26303b", "#0072b2", "#d55e00"


# THE ROPE. Move every point as if it were free, and then correct the links.
def verlet_step(x: Array, previous: Array, a: Array, dt: float) -> Array:
    """The next position: repeat the last move, and add the effect of the acceleration `a`."""
    return x + (x - previous) + a * dt**2


def slow_down(move: Array, x: Array, friction: float, dt: float) -> Array:
    """What is left of each point's last move after the air (`friction`, 1/s) and the floor."""
    move = move * math.exp(-friction * dt)
    move[x[:, 1] <= 0] *= 0.8  # a point on the floor loses a fifth more
    return move


def keep_inside(x: Array, radius: float = 0) -> Array:
    """Put back the points that have passed the floor (y = 0) or a wall (x = 0 and x = 8)."""
    return np.clip(x, (radius, radius), (8 - radius, np.inf))


def relax(p: Array, q: Array, length: float) -> tuple[Array, Array]:
    """The two ends of a link, after each has moved by half of its excess length."""
    gap = q - p
    distance = math.hypot(gap[0], gap[1]) or length  # if it is 0, do not divide by it
    move = gap * ((distance - length) / distance / 2)
    return p + move, q - move


def nudge(p: Array, q: Array, length: float, steps: int, stiffness: float = 1) -> tuple:
    """verlet-js's form of `relax`. It compares squared lengths, and divides by `steps`."""
    gap = q - p
    squared = max(gap.dot(gap), length**2 / 25)  # or a crushed link would explode
    gain = min(stiffness / steps, 0.25)  # more would overshoot
    move = gap * ((squared - length**2) / squared * gain)
    return p + move, q - move


def relax_all(x: Array, links: Links, pins: Places, steps: int, rule: Callable) -> Array:
    """Correct each link by `rule`, then each pin. That disturbs other links, so repeat it."""
    points = list(x)
    for _ in range(steps):
        for a, b, length in links:
            points[a], points[b] = rule(points[a], points[b], length)
        for point, place in pins.items():
            points[point] = np.array(place, float)
    return np.array(points)


def frame(
    x: Array, previous: Array, links: Links, pins: Places, hand: Places,
    gravity: float, friction: float, steps: int, rule: Callable, dt: float,
) -> Array:  # fmt: skip
    """Where the points are one frame later. They are at `x` now, and were at `previous`."""
    move = slow_down(x - previous, x, friction, dt)
    x = verlet_step(x, x - move, np.array([0, -gravity]), dt)
    for point, place in hand.items():
        x[point] = place
    x = relax_all(x, links, pins, steps, rule)
    return keep_inside(x)


def nearest(x: Array, place: XY) -> int | None:
    """The row of the point that is nearest to `place`, or None if all are over 0.3 m away."""
    distances = np.linalg.norm(x - place, axis=1)
    return int(distances.argmin()) if distances.min() <= 0.3 else None


class Rope(vn.Model):
    """A rope to drag. Stretched links turn red. Relaxation loses energy, even at friction 0."""

    gravity: float = vn.param(9.81, 0, 25, unit="m/s²", valid=(0, 1000), help="The Moon has 1.62")
    friction: float = vn.param(0.1, 0, 5, unit="1/s", valid=(0, 1000), help="The drag of the air")
    steps: int = vn.param(8, 1, 32, valid=(1, 1000), help="The number of passes in each frame")
    segment_length: float = vn.param(0.16, 0.02, 0.3, unit="m", valid=(0.001, 4), rebuild=True)
    segments: int = vn.param(20, 1, 40, valid=(1, 1000), rebuild=True, help="The number of links")
    verlet_js: bool = vn.param(False, help="Divide each correction by the number of passes")
    controls = ("gravity", "friction", "steps", "segment_length", "verlet_js")
    units = {"stretch": "m/m", "tip_x": "m", "tip_y": "m"}

    def reset(self) -> None:
        across = min(self.segment_length, 3.8 / self.segments)  # a long rope starts as a zigzag
        down = math.sqrt(self.segment_length**2 - across**2)
        zigzag = [(4 + i * across, 4.5 - i % 2 * down) for i in range(self.segments + 1)]
        self.positions, self.previous = np.array(zigzag), np.array(zigzag)
        self.links = [(i, i + 1, self.segment_length) for i in range(self.segments)]
        self.pins: Places = {0: zigzag[0]}
        self.release()

    def advance(self, dt: float) -> None:
        rule = partial(nudge, steps=self.steps) if self.verlet_js else relax
        state = self.positions, self.previous, self.links, self.pins, self.hand
        new = frame(*state, self.gravity, self.friction, self.steps, rule, dt)
        self.previous, self.positions = self.positions, new

    def hover(self, position: XY | None) -> XY | None:
        point = None if position is None else nearest(self.positions, position)
        return None if point is None else tuple(self.positions[point])

    def grab(self, position: XY) -> None:
        self.held, self.hand = nearest(self.positions, position), Places()
        self.drag(position)

    def drag(self, position: XY) -> None:
        if self.held is not None:
            holder = self.pins if self.held in self.pins else self.hand
            holder[self.held] = position

    def release(self) -> None:
        self.held, self.hand = None, Places()

    def strains(self) -> Array:
        x = self.positions
        return np.array([math.dist(x[a], x[b]) / length - 1 for a, b, length in self.links])

    def measure(self) -> dict[str, float]:
        tip_x, tip_y = self.positions[-1].tolist()
        return {"stretch": float(self.strains().max(initial=0)), "tip_x": tip_x, "tip_y": tip_y}

    def picture(self) -> vn.Picture:
        x, redness = self.positions, np.tanh(20 * abs(self.strains()))
        colors = np.outer(1 - redness, (0, 0.45, 0.85)) + np.outer(redness, (0.95, 0.15, 0.15))
        floor = vn.Lines([(0, -0.15), (8, -0.15)], "lightgrey", 0.2)
        links = vn.Lines([(x[a], x[b]) for a, b, _ in self.links], colors, 0.09)
        beads, pins = vn.Discs(x, 0.02, "white"), vn.Discs(x[list(self.pins)], 0.1, INK)
        return vn.Picture(floor, links, beads, pins, bounds=(0, -0.2, 8, 4.8))


# THE JOINT CHAIN. It has no masses and no forces: each point only follows the next.
def follow(leader: Array, old: Array, length: float) -> Array:
    """The place that is `length` from `leader`, in the direction of the follower's `old` place."""
    back = old - leader
    return leader + back * (length / math.hypot(back[0], back[1]))


def pull(x: Array, target: XY, length: float, rule: Callable) -> Array:
    """Put the tip, which is the last point, at `target`. Each other point follows by `rule`."""
    leader = np.array(target, float)
    ahead, new = leader + (x[-1] - x[-2]), [leader]
    for old in reversed(x[:-1]):
        if math.dist(leader.tolist(), old.tolist()) < 1e-9 * length:  # no direction: go straight on
            old = leader + (leader - ahead)
        ahead, leader = leader, rule(leader, old, length)
        new.append(leader)
    return np.array(new[::-1])


def shift(x: Array, root: XY) -> Array:
    """Move the whole chain, without turning it, until its first point is at `root`."""
    return x + (root - x[0])


class Chain(vn.Model):
    """A chain whose tip follows the pointer, or else draws a figure of eight."""

    segments: int = vn.param(
        139, 1, 200, valid=(1, 10_000), rebuild=True, help="The number of links"
    )
    segment_length: float = vn.param(0.02, 0.005, 0.05, unit="m", valid=(0.001, 4))
    fixed: bool = vn.param(True, help="Shift the chain back after each pull, to hold its root")
    units = {"tip_x": "m", "tip_y": "m"}

    def reset(self) -> None:
        down = np.arange(self.segments + 1) * self.segment_length
        self.positions = np.array([(4, 4 - distance) for distance in down])
        self.target: XY | None = None

    def advance(self, dt: float) -> None:
        eight = np.array([4 + 2.2 * math.sin(self.time), 2.6 + 1.1 * math.sin(2 * self.time)])
        glide = 0.8 * self.positions[-1] + 0.2 * eight
        target = glide if self.target is None else self.target
        x = pull(self.positions, target, self.segment_length, follow)
        self.positions = shift(x, (4, 4)) if self.fixed else x

    def move_to(self, target: XY) -> None:
        """Pull the tip to `target` now, and again in each later frame."""
        self.target = target
        self.advance(0)

    def hover(self, position: XY | None) -> None:
        self.target = position

    grab = drag = hover

    def measure(self) -> dict[str, float]:
        return {"tip_x": float(self.positions[-1, 0]), "tip_y": float(self.positions[-1, 1])}

    def picture(self) -> vn.Picture:
        ends = vn.Discs(self.positions[[0, -1]], 0.09, [INK, RED])
        return vn.Picture(vn.Lines(self.positions, BLUE, 0.07), ends, bounds=(0, 0, 8, 5))


# THE RAIN. Drops land and stick. Those that touch merge, and the large ones slide.
def slide(v: Array, r: Array, gravity: float, wind: float, friction: float, dt: float) -> Array:
    """The next speeds of drops of radius `r`. The two constants are typical of water on glass."""
    adhesion = friction * 3.82e-5 / r**2  # m/s²: a force proportional to r, over the mass
    drag = friction * 1.14e-4 / r**2  # 1/s
    v = v + (math.hypot(gravity, wind) - adhesion) * dt
    return np.maximum(v, 0) / (1 + drag * dt)  # the glass can stop a drop, but not push it back


def neighbours(x: Array, cell: float) -> list[tuple[int, int]]:
    """The pairs of points that share a cell of a square grid, or are in cells that touch."""
    grid: dict[tuple[int, int], list[int]] = {}  # the points so far, by column and row
    cells = np.floor(x / cell).astype(int)
    pairs = []
    for j, (column, row) in enumerate(cells.tolist()):
        for near in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
            for i in grid.get(near, ()):
                pairs.append((i, j))
        grid.setdefault((column, row), []).append(j)
    return pairs


def touching(x: Array, radii: Array) -> list[tuple[int, int]]:
    """The pairs of drops that touch. No drop is wider than a cell, so they must be neighbours."""
    points, r = x.tolist(), radii.tolist()  # one number at a time, lists are faster than arrays
    pairs = neighbours(x, 2 * max(r, default=1))
    return [(i, j) for i, j in pairs if math.dist(points[i], points[j]) <= r[i] + r[j]]


def merged_radius(r1: float, r2: float) -> float:
    """The radius of one drop that holds the water of two."""
    return (r1**3 + r2**3) ** (1 / 3)


def merge(x: Array, radii: Array, speeds: Array) -> tuple[Array, Array, Array]:
    """Make one drop of each pair that touches. It keeps their momentum and centre of mass."""
    x, radii, speeds = x.copy(), radii.copy(), speeds.copy()
    for i, j in touching(x, radii):
        if radii[i] > 0 and radii[j] > 0:  # neither has just gone into another
            m1, m2 = radii[i] ** 3, radii[j] ** 3  # the masses are proportional to these
            x[i] = (m1 * x[i] + m2 * x[j]) / (m1 + m2)
            speeds[i] = (m1 * speeds[i] + m2 * speeds[j]) / (m1 + m2)
            radii[i], radii[j] = merged_radius(radii[i], radii[j]), 0
    return x[radii > 0], radii[radii > 0], speeds[radii > 0]


class Rain(vn.Model):
    """A pane of glass, 8 cm by 5 cm, that starts dry. Sliding drops are red."""

    rate: float = vn.param(40, 0, 200, unit="1/s", valid=(0, 1000), help="New drops each second")
    gravity: float = vn.param(9.81, 0, 25, unit="m/s²", valid=(0, 1000), help="The Moon has 1.62")
    friction: float = vn.param(1, 0, 3, valid=(0, 1000), help="1 is glass, and 0 is free fall")
    wind: float = vn.param(0, -10, 10, unit="m/s²", valid=(-1000, 1000), help="A sideways push")
    seed: int = vn.param(0, valid=(0, 2**64), rebuild=True, help="Picks the random drops")
    units = {"fallen": "m³", "on_glass": "m³", "drained": "m³"}

    def reset(self) -> None:
        self.random = np.random.default_rng(self.seed)
        self.positions, self.radii, self.speeds = np.zeros((0, 2)), np.zeros(0), np.zeros(0)
        self.fallen = self.drained = 0.0

    def add(self, positions: Array, radii: Array) -> None:
        self.positions = np.vstack([self.positions, positions])
        self.radii = np.append(self.radii, radii)
        self.speeds = np.append(self.speeds, np.zeros_like(radii))
        self.fallen += vn.theory.drop_volume(radii).sum()

    def advance(self, dt: float) -> None:
        n = self.random.poisson(self.rate * dt)
        self.add(self.random.random((n, 2)) * (0.08, 0.05), self.random.uniform(8e-4, 17e-4, n))
        speeds = slide(self.speeds, self.radii, self.gravity, self.wind, self.friction, dt)
        slant = math.atan2(self.wind, self.gravity)
        x = self.positions + np.outer(speeds * dt, (math.sin(slant), -math.cos(slant)))
        stays = (x[:, 0] >= 0) & (x[:, 0] <= 0.08) & (x[:, 1] >= 0)
        self.drained += vn.theory.drop_volume(self.radii[~stays]).sum()
        self.positions, self.radii, self.speeds = merge(x[stays], self.radii[stays], speeds[stays])

    def measure(self) -> dict[str, float]:
        water = {"fallen": self.fallen, "on_glass": vn.theory.drop_volume(self.radii).sum()}
        return water | {"drained": self.drained, "drops": len(self.radii)}

    def picture(self) -> vn.Picture:
        colors = np.where(self.speeds > 0, RED, BLUE)
        return vn.Picture(vn.Discs(self.positions, self.radii, colors), bounds=(0, 0, 0.08, 0.05))
