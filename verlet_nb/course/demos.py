"""The lessons' own models. Most run on a student's function, `rule`, and say if it is unwritten."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import simple
from ..core import checks, colors
from ..core.checks import XY, Array, brief
from ..core.language import mark, tr
from ..core.model import Model
from ..core.params import param
from ..core.picture import Discs, Labels, Lines, Picture, span
from ..rain.rain import Rain
from ..scenes.cut_the_rope import CutTheRope
from ..scenes.pendulum import Pendulum, bob_at
from ..scenes.race import Race
from ..world.world import World

BOUNDS = (0, 0, 8, 5)


def _read_rule(rule: Any) -> Any:
    if rule is not None and not callable(rule):
        raise TypeError(f"rule must be your function itself, without (), not {brief(rule)}")
    return rule


class Ruled(Model):
    """A model with a `rule`."""

    rule: Any = param(None, convert=_read_rule, help="Your function")

    def _ask(self, shape: tuple[int, ...], *arguments: Any) -> Any:
        """The rule's result as an array of this shape, or None if it has none yet."""
        result = self.rule(*arguments) if self.rule else None
        self._waiting = result is None or result is ...
        if self._waiting:
            return None
        array = checks.floats(tr("what your function returns"), result)
        if array.shape != shape:
            wanted = (tr("one number"), tr("an (x, y)"), tr("two points"))[len(shape)]
            words = mark("your function should return {wanted}, not {value}")
            raise ValueError(tr(words, wanted=wanted, value=brief(result)))
        return array

    def _noted(self, picture: Picture) -> Picture:
        """The picture, with a reminder if the rule is still unwritten."""
        if not getattr(self, "_waiting", False):
            return picture
        left, bottom, right, _ = picture.bounds
        place = (left + right) / 2, bottom + 0.12 * picture.height
        words = tr("Waiting for your function: write it, run its cell, then run this one again.")
        card = Lines([(left, place[1]), (right, place[1])], "white", span(picture) / 20, alpha=0.9)
        return picture.add(card, Labels(place, words, colors.RED))


def _rule_for_two_points(model: Ruled, shape: tuple[int, ...]) -> Callable[..., Any]:
    """The model's rule, for a loop of simple.py. While it is unwritten, it moves nothing."""

    def rule(p: Array, q: Array, length: float) -> Any:
        result = model._ask(shape, p.copy(), q.copy(), length)
        unmoved = q if shape == (2,) else (p, q)
        return unmoved if result is None else result

    return rule


class Thrown(Ruled):
    """A ball in a box, moved by rule(x, previous, a, dt). Drag it and let go to throw it."""

    gravity: float = param(9.81, 0, 25, unit="m/s²", help="Earth 9.81, Moon 1.62")

    units = {"height": "m"}

    def reset(self) -> None:
        self.x, self.previous = np.array([[1, 3], [1 - 3 * self.dt, 3 - 4 * self.dt]])
        self.path, self.hand = [self.x], np.zeros(0)

    def advance(self, dt: float) -> None:
        a = np.array([0, -self.gravity])
        new = self._ask((2,), self.x.copy(), self.previous.copy(), a, dt)
        if len(self.hand):
            self.x, self.previous = (self.x + self.hand) / 2, self.x
        elif new is not None:  # a hit sends the ball back the way it came, a little slower
            inside = np.minimum(simple.keep_inside(new, radius=0.15), 50)
            turned = inside + 0.9 * np.clip(new - self.x, -1, 1)
            self.x, self.previous = inside, np.where(inside == new, self.x, turned)
        self.path = [*self.path[-90:], self.x]

    def grab(self, position: XY) -> None:
        self.drag(position)

    def drag(self, position: XY) -> None:
        self.hand = np.array(checks.pair("position", position))

    def release(self) -> None:
        self.hand = np.zeros(0)

    def measure(self) -> dict[str, float]:
        return {"height": float(self.x[1])}

    def picture(self) -> Picture:
        dots, ball = Discs(self.path, 0.025, colors.ORANGE), Discs(self.x, 0.15)
        return self._noted(Picture(dots, ball, bounds=BOUNDS))


class Beads(Ruled):
    """A rope that rule(p, q, length) holds together. Click and drag to move its pin."""

    passes: int = param(8, 1, 30, valid=(1, 1000), help="The number of passes in each frame")
    gravity: float = param(9.81, 0, 25, unit="m/s²", help="Earth 9.81, Moon 1.62")

    units = {"stretch": "m/m"}
    LINK = 0.3

    def reset(self) -> None:
        self.pin: XY = (4.0, 4.5)
        self.positions = self.pin + np.arange(11)[:, None] * (self.LINK, 0)
        self.previous = self.positions.copy()

    def advance(self, dt: float) -> None:
        move, a = 0.995 * (self.positions - self.previous), np.array([0, -self.gravity])
        x = simple.verlet_step(self.positions, self.positions - move, a, dt)
        links = [(i, i + 1, self.LINK) for i in range(len(x) - 1)]
        rule = _rule_for_two_points(self, (2, 2))
        x = simple.relax_all(x, links, {0: self.pin}, self.passes, rule)
        if not self._waiting:
            self.positions, self.previous = x, self.positions

    def grab(self, position: XY) -> None:
        self.drag(position)

    def drag(self, position: XY) -> None:
        self.pin = checks.pair("position", position)

    def measure(self) -> dict[str, float]:
        return {"stretch": np.hypot(*np.diff(self.positions, axis=0).T).mean() / self.LINK - 1}

    def picture(self) -> Picture:
        rope, beads = Lines(self.positions, colors.BLUE, 0.035), Discs(self.positions, 0.07)
        return self._noted(Picture(rope, beads, Discs(self.pin, 0.1, colors.INK), bounds=BOUNDS))


class Timed(Ruled, Pendulum):
    """A pendulum, and an orange ring that swings with the period rule(length, g)."""

    def picture(self) -> Picture:
        picture, period = World.picture(self), self._ask((), self.length, self.gravity or 1e-9)
        if period:
            ring = bob_at(self.length, self.angle * math.cos(2 * math.pi * self.time / period))
            rod = Lines([(0, self.length), ring], colors.ORANGE, dashed=True)
            picture = picture.add(rod, Discs(ring, picture.width / 40, colors.ORANGE), behind=True)
        return self._noted(picture)


class Follower(Ruled):
    """A chain that rule(leader, old, length) drags after the pointer."""

    segment_length: float = param(
        0.15, 0.05, 0.4, unit="m", valid=(1e-3, 10), help="The length of each link"
    )

    def reset(self) -> None:
        self.positions = (4, 2.5) - np.arange(31)[:, None] * (self.segment_length, 0)
        self.pointer: XY | None = None

    def advance(self, dt: float) -> None:
        t = 1.2 * self.time
        target = self.pointer or (4 + 3 * math.sin(t), 2.5 + 1.6 * math.sin(2 * t))
        tail_first, rule = self.positions[::-1], _rule_for_two_points(self, (2,))
        self.positions = simple.pull(tail_first, target, self.segment_length, rule)[::-1].copy()

    def hover(self, position: XY | None) -> XY | None:
        self.pointer = None if position is None else checks.pair("position", position)
        return None

    def drag(self, position: XY) -> None:
        self.hover(position)

    def picture(self) -> Picture:
        share = np.linspace(0, 1, len(self.positions))
        body = Discs(self.positions, 0.11 - 0.07 * share, colors.ramp(share))
        return self._noted(Picture(Lines(self.positions, colors.GREY), body, bounds=BOUNDS))


class Aimed(Ruled, CutTheRope):
    """Cut the Rope, with dots where rule(x, y, vx, vy, g, t) says that the sweet would fly."""

    def picture(self) -> Picture:
        now = *self.positions[0].tolist(), *self.velocities[0].tolist(), self.gravity
        dots = [self._ask((2,), *now, tenths / 10) for tenths in range(1, 18)]
        if self.status != "playing" or any(dot is None for dot in dots):
            return self._noted(super().picture())
        return super().picture().add(Discs(dots, 0.035, colors.BLUE))


class Merging(Ruled, Rain):
    """Rain whose drops merge by rule(r1, r2)."""

    def merged_radius(self, r1: float, r2: float) -> float:
        if self._busy == "reset":  # a slip in the rule should show on the view, once there is one
            return super().merged_radius(r1, r2)
        radius = self._ask((), r1, r2)
        return max(r1, r2) if radius is None else min(float(radius), 1.0)

    def picture(self) -> Picture:
        return self._noted(super().picture())


class Planets(Race):
    """One planet is moved by Euler's method, and the other by Verlet's."""

    _shown = [0, 2]


class WholeLoop(Ruled):
    """A model whose every frame is rule(model, dt)."""

    def advance(self, dt: float) -> None:
        if self.rule:
            self.rule(self, dt)


class MyRope(WholeLoop, simple.Rope):
    """The simple rope, moved by rule(rope, dt)."""


def limit_bend(
    ahead: Array, leader: Array, follower: Array, most: float, rule: Callable[..., Any]
) -> Array:
    """Turn the follower about its leader, until its bend in degrees is `rule(bend, most)`."""
    first, second = leader - ahead, follower - leader
    straight = math.degrees(math.atan2(first[1], first[0]))  # the direction with no bend
    bend = (math.degrees(math.atan2(second[1], second[0])) - straight + 180) % 360 - 180
    angle = math.radians(straight + rule(bend, most))
    return leader + math.hypot(*second) * np.array([math.cos(angle), math.sin(angle)])


class MyChain(WholeLoop, simple.Chain):
    """The simple chain, moved by rule(chain, dt)."""

    max_bend: float = param(
        30, 0, 180, unit="°", help="The largest angle by which a joint may bend"
    )


class MyRain(WholeLoop, simple.Rain):
    """The simple rain, moved by rule(rain, dt)."""


def play(level: Any, cuts: list[tuple[float, int]], seconds: float | None = None) -> CutTheRope:
    """Play a level with `cuts`, each a (time in s, number of the rope from 0).

    Returns the game after `seconds`; by default when it ends, or 3 s after the last cut.
    """
    game = CutTheRope(level=level, show_trail=True)
    ropes = [body for body in game.bodies if body.links]
    plan = sorted(checks.points("cuts", cuts).tolist())
    last = max((time for time, _ in plan), default=0)
    end = checks.number("seconds", last + 3 if seconds is None else seconds, 0, 600, "s")
    for time, number in plan:
        links = ropes[checks.integer("a rope's number", number, 0, len(ropes) - 1)].links
        game.step(max(0, round((min(time, end) - game.time) / game.dt)))
        if time <= end and game.status == "playing":
            a, b = game.positions[game.links[links[len(links) // 2]]]
            across = 0.01 * (b - a)[::-1] * (1, -1)
            game.cut((a + b) / 2 - across, (a + b) / 2 + across)
    while game.time < end - game.dt / 2 and (seconds is not None or game.status == "playing"):
        game.step()
    return game
