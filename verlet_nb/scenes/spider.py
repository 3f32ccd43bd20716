"""A spider that walks about on its web."""

import numpy as np

from ..core import colors
from ..core.picture import Discs, Lines, Picture
from ..world.labelling import Bounds
from ..world.world import World
from .framing import framed
from .props import xy

SPOKES, RINGS, CENTER = 12, 6, 4 + 2.5j
STANCE = 0.5 * np.exp(1j * np.radians([30, 70, 110, 150, -30, -70, -110, -150]))  # feet, m
BONE, PACE = 0.42, 0.45  # half a leg, m; m/s


class Spider(World):
    """The spider is one heavy point. Its feet hold knots of the web, and its legs pull on them."""

    walls = False
    gravity = 4.0
    friction = 1.0
    steps = 4

    controls = ("gravity", "wind", "friction", "solver")
    _saved_names = {"spider": "_spider", "heading": "_heading", "feet": "_feet"}

    def build(self) -> None:
        turns = np.exp(2j * np.pi * (np.arange(SPOKES) + 0.5) / SPOKES)
        with self.body(color=colors.GREY, width=0.016, dots=0):
            hub = self.point((CENTER.real, CENTER.imag))
            inner = [hub] * SPOKES
            for ring in range(1, RINGS + 1):
                places = CENTER + turns * 0.33 * ring
                knots = [self.point((z.real, z.imag)) for z in places]
                for i, knot in enumerate(knots):
                    self.link(inner[i], knot, 0.25, length=0.3)
                    self.link(knots[i - 1], knot, 0.05)
                inner = knots
            for knot, turn in zip(inner, turns):  # guy lines to the edge of the picture
                z = CENTER + turn * min(3.9 / abs(turn.real), 2.4 / abs(turn.imag))
                self.pin(self.rope(knot, (z.real, z.imag), 1, 0.25).points[0])
        with self.body(dots=0):
            self._spider = self.point((CENTER.real, CENTER.imag), mass=6)
        self._heading, self._feet = 0.0, [-1] * len(STANCE)  # each foot's knot; -1 for none

    def _spots(self) -> np.ndarray:
        """Every point's position, as x + iy."""
        return self.positions @ (1, 1j)

    def advance(self, dt: float) -> None:
        spots = self._spots()
        me, knots = spots[self._spider], spots[: 1 + SPOKES * RINGS]
        goal = knots[0] + 1.3 * np.exp(0.35j * self.time) * np.sin(0.5 * self.time + 1)
        self._heading += np.clip(np.angle((goal - me) / np.exp(1j * self._heading)), -1, 1) * 2 * dt
        forward = np.exp(1j * self._heading)
        self._place_feet(me, knots, forward)
        way = forward if max(self._feet) >= 0 else np.exp(1j * np.angle(knots[0] - me))
        self._pull(way, dt)
        super().advance(dt)

    def _place_feet(self, me: complex, knots: np.ndarray, forward: complex) -> None:
        for leg, wanted in enumerate(me + STANCE * forward):
            foot, nearest = self._feet[leg], int(np.abs(knots - wanted - 0.1 * forward).argmin())
            if foot < 0 or abs(knots[foot] - wanted) > 0.3:  # left behind: take a step
                self._feet[leg] = nearest if abs(knots[nearest] - me) < 2 * BONE else -1

    def _pull(self, way: complex, dt: float) -> None:
        """Bear its weight and speed it along `way`. The knots that it holds are pulled back."""
        held = [foot for foot in self._feet if foot >= 0] or [0]  # or else it climbs its thread
        speed = self.velocities[self._spider] @ (1, 1j)
        slip = speed - (self.velocities[held] @ (1, 1j)).mean()
        kick = xy((12 * (PACE * way - slip) + 1j * self.gravity - self.wind) * min(dt, 1 / 30))
        self.velocities[self._spider] += kick
        np.subtract.at(self.velocities, held, kick * min(1, 6 / len(held)))

    def bounds(self) -> Bounds:
        return framed(self, (-0.25, -0.16, 8.25, 5.16))

    def picture(self) -> Picture:
        spots, forward = self._spots(), np.exp(1j * self._heading)
        me, feet = spots[self._spider], np.array(self._feet)
        toes = np.where(feet >= 0, spots[feet], me + STANCE * forward) - me
        bulge = np.sqrt(np.maximum(0, BONE**2 - np.abs(toes / 2) ** 2)) * 0.6
        knees = toes / 2 - 1j * np.exp(1j * np.angle(toes)) * bulge * np.sign((STANCE**2).imag)
        legs = me + np.column_stack([0 * toes, knees, toes])
        trunk = me + forward * np.array([-0.2, 0.02, 0.13])
        eyes = me + forward * np.array([0.16 + 0.035j, 0.16 - 0.035j])
        thread = np.array([me, spots[0]] if feet.max() < 0 else [], complex)
        shapes = [
            Lines(xy(thread), colors.GREY),
            Lines(xy(legs), colors.INK, 0.035),
            Discs(xy(trunk), [0.17, 0.11, 0.075], colors.INK),
            Discs(xy(trunk[0]), 0.06, colors.RED),
            Discs(xy(eyes), 0.02, "white"),
        ]
        return super().picture().add(*shapes)
