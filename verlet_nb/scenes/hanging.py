"""Two old puzzles about chains: the shape of a hanging one, and the speed of a falling one."""

from typing import Any

import numpy as np

from .. import theory
from ..core import colors, notices
from ..core.checks import Array
from ..core.language import mark, tr
from ..core.params import param
from ..core.picture import Discs, Labels, Lines, Picture
from ..world.labelling import Bounds
from ..world.world import World
from .exact import with_exact
from .framing import framed

TOO_SHORT = mark("the rope is too short, so the pins are only {span:.3g} m apart")


class HangingRope(World):
    """A rope between two level pins settles into a catenary."""

    walls = False
    friction = 1.5
    span: float = param(
        4, 1, 7, unit="m", valid=(1e-2, 1e3), rebuild=True, help="The distance between the pins"
    )
    length: float = param(
        7, 2, 10, unit="m", valid=(1e-2, 1e3), rebuild=True, help="The length of the rope"
    )
    segments: int = param(24, 2, 140, valid=(2, 100_000), rebuild=True, help="The number of links")

    controls = ("span", "length", "segments", "friction", "solver")
    units = {"sag": "m"}

    def build(self) -> None:
        if (span := self._in_use()["span"]) < self.span:
            notices.say(tr(TOO_SHORT, span=span), notices.Overruled)
        ends = (-span / 2, 0), (span / 2, 0)
        rope = self.rope(*ends, self.segments, length=self.length)
        self.pin(rope.points[0])
        self.pin(rope.points[-1])

    def _in_use(self) -> dict[str, float]:
        """A rope that cannot stretch must sag, or its tension would be infinite."""
        return {"span": self.span if self.length > self.span else 0.95 * self.length}

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"sag": -x[..., : self.segments + 1, 1].min(-1)}

    def bounds(self) -> Bounds:
        half = max(4, 0.57 * self.span, 0.5 * self.length)
        return framed(self, (-half, -1.05 * half, half, 0.2 * half))

    def picture(self) -> Picture:
        picture = super().picture()
        if (span := self._in_use()["span"]) < self.span:
            return with_exact(self, picture, unless=tr(TOO_SHORT, span=span))
        if self.wind or self.gravity <= 0:
            return with_exact(self, picture, unless=tr("no catenary for these settings"))
        x = np.linspace(-self.span / 2, self.span / 2, 80)
        curve = np.column_stack([x, theory.catenary(x, self.span, self.length)])
        return with_exact(self, picture, Lines(curve, colors.ORANGE, picture.width / 70))


class FallingChain(World):
    """One end of a folded chain is released. That end falls faster than a ball beside it."""

    walls = False
    length: float = param(
        4, 1, 10, unit="m", valid=(1e-2, 1e3), rebuild=True, help="The length of the chain"
    )
    segments: int = param(41, 5, 141, valid=(3, 10_000), rebuild=True, help="The number of links")

    controls = ("gravity", "length", "segments", "solver")
    units = {"tip_fall": "m", "free_fall": "m"}

    def build(self) -> None:
        link = self.length / self.segments
        left = [(0, -link * i) for i in range((self.segments + 1) // 2)]
        fold = [] if self.segments % 2 else [(link / 2, left[-1][1] - link * 0.75**0.5)]
        self.pin(self.line([*left, *fold, *[(link, y) for _, y in left[::-1]]]).points[0])

    def _measure_scene(self, x: Array, v: Array, time: Any) -> dict[str, Any]:
        return {"tip_fall": -x[..., self.segments, 1], "free_fall": self._free_fall(time)}

    def _free_fall(self, time: Any) -> Any:
        """How far (m) the ball has dropped."""
        return -theory.projectile(time, (0, 0), self.gravity, self.friction)[..., 1]

    def bounds(self) -> Bounds:
        half = 0.95 * self.length
        return framed(self, (-half, -1.1 * self.length, half, 0.09 * self.length))

    def _usual_view(self) -> dict[str, Any]:
        return {"speed": 0.25}  # the fall takes less than a second

    def _colors(self) -> dict[str, str]:
        return {"tip_fall": colors.BLUE, "free_fall": colors.ORANGE}

    def _ending(self) -> str:
        is_down = self._free_fall(self.time) > self.length
        return tr("The ball has fallen the length of the chain.") * bool(is_down)

    def picture(self) -> Picture:
        x, y = self.length / 6, -self._free_fall(self.time)
        ball = Discs((x, y), self.length / 28, colors.ORANGE)
        words = Labels((1.35 * x, y), tr("a ball in free fall"), colors.THEORY_WORDS, align="left")
        if y < (bottom := self.bounds()[1]):
            gone = tr("the ball has fallen {distance:,.0f} m", distance=-y)
            words = Labels((1.35 * x, 0.87 * bottom), gone, colors.THEORY_WORDS, align="left")
        tip = self.positions[self.segments]
        levels = [[(-x, y), (x, y)], [(-x, tip[1]), (x, tip[1])]]
        end = [
            Lines(levels, [colors.ORANGE, colors.BLUE], dashed=True),
            Discs(tip, self.length / 45, colors.BLUE),
            Labels((-1.1 * x, tip[1]), tr("the end of the chain"), colors.BLUE, align="right"),
        ]
        return super().picture().add(*end, ball, words)
