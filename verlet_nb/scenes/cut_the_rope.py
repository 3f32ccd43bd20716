"""A puzzle in the manner of ZeptoLab's Cut the Rope."""

import math
from typing import Any

import numpy as np

from ..core import checks, colors
from ..core.checks import XY, brief
from ..core.colors import RED
from ..core.language import tr
from ..core.params import param
from ..core.picture import Discs, Labels, Lines, Picture, Polygons, Shape, as_prompt
from ..world.world import World

# The picture is 8 m by 5 m. A rope is (its pin, its length), and a bumper (its centre, its radius).
LEVELS: dict[int, dict[str, Any]] = {
    1: {
        "sweet": (4, 3.3),
        "ropes": [((3, 4.6), 1.65), ((5, 4.6), 1.65)],
        "stars": [(4, 2.6), (4, 2.0), (4, 1.4)],
        "goal": (4, 0.55),
    },
    2: {
        "sweet": (1.7, 3.5),
        "ropes": [((0.8, 4.6), 1.45), ((3.5, 4.6), 2.12)],
        "stars": [(2.7, 2.65), (4.1, 2.55), (6.3, 2.45)],
        "goal": (7.35, 0.55),
    },
    3: {
        "sweet": (6.2, 3.8),
        "ropes": [((7.5, 4.7), 1.65), ((4.9, 4.7), 1.65), ((6.2, 4.8), 1.0)],
        "bumpers": [((7, -0.3), 2)],
        "stars": [(6.25, 2.9), (5, 2.5), (3.6, 2.0)],
        "goal": (2.6, 0.55),
    },
}
PARTS = ("sweet", "ropes", "stars", "bumpers", "goal")


def read_level(level: Any) -> int | dict[str, Any]:
    """The number of a built-in level, or a checked copy of a level's dict."""
    if not isinstance(level, dict):
        return checks.choice("level (a number, or a dict of your own)", level, LEVELS)
    for key in level:
        checks.choice("a key of a level", key, PARTS)
    for key in ("sweet", "ropes", "goal"):
        if key not in level:
            raise ValueError(f"a level needs {key!r}; this one has only {list(level)}")
    return {
        "sweet": checks.pair("sweet", level["sweet"], unit="m"),
        "ropes": _sized("ropes", level["ropes"], "length"),
        "stars": [tuple(star) for star in checks.points("stars", level.get("stars", [])).tolist()],
        "bumpers": _sized("bumpers", level.get("bumpers", []), "radius"),
        "goal": checks.pair("goal", level["goal"], unit="m"),
    }


def _sized(name: str, items: Any, size: str) -> list[Any]:
    try:
        if len(items) <= 50:
            return [(checks.pair(name, at), checks.number(size, n, 0.01, 50)) for at, n in items]
    except (TypeError, ValueError):
        pass
    raise ValueError(
        f"{name} must be a list of up to 50 ((x, y), {size}), with {size} from 0.01 to 50 m, "
        f"not {brief(items)}"
    )


SWEET, STAR, GOAL = 0.17, 0.2, 0.45  # radii, m
ARMS = 1.0  # m: the reach to each side in level 1, where a beginner's two cuts may be 0.3 s apart
BUTTON = (0.95, 0.28)  # m from its middle to its edges


class CutTheRope(World):
    """Swipe through ropes so that the sweet gathers the stars and lands in the mouth."""

    walls = False
    gravity = 5.0  # gentler than Earth's, to leave time to aim
    bounce = 0.8
    ground_friction = 0.0
    steps = 8
    level: Any = param(
        1, choices=tuple(LEVELS), convert=read_level, rebuild=True, help="The puzzle"
    )

    controls = ("level", "gravity", "solver")
    tools = ("cut", "grab")
    _notes_strays = False  # cut ends are meant to fall out of sight
    units = {"x": "m", "y": "m"}
    _saved_names = {"status": "status", "end_time": "_ended", "stars": "_stars"}

    def _layout(self) -> dict[str, Any]:
        return self.level if isinstance(self.level, dict) else LEVELS[self.level]

    def reset(self) -> None:
        self.status, self._ended = "playing", 0.0  # or "won" or "lost", and when
        self._stars = list(self._layout()["stars"])  # those still to gather
        super().reset()

    def build(self) -> None:
        level = self._layout()
        with self.body(dots=0):
            self.point(level["sweet"], radius=SWEET)
        for pin, length in level["ropes"]:
            length = max(length, math.dist(pin, level["sweet"]))
            links = min(40, max(3, round(length / 0.22)))
            rope = self.rope(
                pin, 0, links, length=length, mass=0.02, slack=True, color=colors.BROWN, dots=0
            )
            self.pin(rope.points[0])
        for center, radius in level.get("bumpers", ()):
            self.disc(center, radius)
        self.traced = [0]

    def cut(self, p: XY, q: XY) -> list[int]:
        if self._is_over():
            self._go_on(p)
            return []
        cut = super().cut(p, q)
        for rope in self.bodies:  # the stub drops off too, so that a free sweet flies alone
            if any(link in rope.links for link in cut):
                self.unlink(rope.links[-1])
        return cut

    def grab(self, position: XY) -> int | None:
        if not self._is_over():
            return super().grab(position)
        self._go_on(position)
        return None

    def _is_over(self) -> bool:
        """It waits a moment, so that the swipe which ends a game does not start the next."""
        return self.status != "playing" and self.time > self._ended + 0.5

    def _has_next(self) -> bool:
        return (
            self.status == "won" and not isinstance(self.level, dict) and self.level + 1 in LEVELS
        )

    def _go_on(self, click: XY) -> None:
        """A click on the button starts the next level; anywhere else, this one again."""
        offset = np.subtract(checks.pair("position", click, unit="m"), self._button())
        goes_on = self._has_next() and (np.abs(offset) <= BUTTON).all()
        self.reset()
        self._tables.cut_links(self._tables.cut.copy(), False)  # those from before the first step
        if goes_on:
            self.level += 1

    def _button(self) -> XY:
        return self.size[0] - BUTTON[0], self.size[1] - 0.6

    def advance(self, dt: float) -> None:
        if self.status != "playing" and self.time > self._ended + 5:
            return  # or the loose ends would fall for ever
        super().advance(dt)
        x, y = sweet = self.positions[0].tolist()
        if self.status == "playing":
            self._stars = [star for star in self._stars if math.dist(star, sweet) > STAR + SWEET]
            tied = any(self.intact[rope.links[-1]] for rope in self.bodies if rope.links)
            goal = self._layout()["goal"]
            if math.dist(sweet, goal) < (self._reach() if y < goal[1] else GOAL):
                self.status, self._ended = "won", self.time
                self.pin(0)
            elif not tied and self.held != 0 and (y < -0.5 or not -1 < x < self.size[0] + 1):
                self.status, self._ended = "lost", self.time

    def _reach(self) -> float:
        return ARMS if self.level == 1 else GOAL

    def _ending(self) -> str:
        return tr("The game is over.") * (self.status != "playing" and self.time > self._ended + 2)

    def measure(self) -> dict[str, float]:
        (x, y), stars = self.positions[0].tolist(), len(self._layout()["stars"]) - len(self._stars)
        own = {"x": x, "y": y, "stars": stars, "won": int(self.status == "won")}
        return own | super().measure()

    def picture(self) -> Picture:
        sweet, won = self.positions[0], self.status == "won"
        goal, reach = np.array(self._layout()["goal"]), GOAL if won else self._reach()
        scenery = [*_eater(goal, sweet, won, reach), _stars(self._stars)]
        picture = super().picture().add(*self._heading())
        if won:
            return picture.add(*scenery)
        stripes = Discs([sweet] * 3, SWEET * np.array([1, 0.66, 0.36]), [RED, "white", RED])
        return picture.add(*scenery, behind=True).add(stripes)

    def bounds(self) -> tuple[float, float, float, float]:
        return -0.25, 0, self.size[0] + 0.25, self.size[1] + 0.3

    def _heading(self) -> list[Shape]:
        total, (width, height) = len(self._layout()["stars"]), self.size
        score = tr("{some} of {all} stars", some=total - len(self._stars), all=total)
        news, prompt = {
            "playing": (score, tr("Swipe across a rope to cut it.")),
            "won": (tr("Delicious! {score}", score=score), tr("Click to play again.")),
            "lost": (tr("Missed"), tr("Click to try again.")),
        }[self.status]
        shapes: list[Shape] = [Labels((0, height + 0.05), news, align="left")]
        if self.status == "playing" or self._is_over():
            shapes.append(Labels((width, height + 0.05), prompt, align="right", prompt=True))
        if self._is_over() and self._has_next():
            (x, y), (across, up) = self._button(), BUTTON
            pill = Lines([(x - across + up, y), (x + across - up, y)], colors.BLUE, 2 * up)
            shapes += [
                as_prompt(pill),
                Labels((x, y), tr("Next level"), "white", size=0.27, prompt=True),
            ]
        return shapes


def _eater(goal: np.ndarray, sweet: np.ndarray, fed: bool, reach: float) -> list[Shape]:
    """A face that watches the sweet, and gapes as it nears."""
    far = math.dist(sweet, goal)
    eyes, look = goal + np.array([(-0.19, 0.3), (0.19, 0.3)]), (sweet - goal) / (far + 1e-9)
    gape = 0.07 if fed else np.interp(far, (0.6, 2.5), (0.27, 0.13))
    arms = goal + (reach - 0.06) * np.array([(-1, 0.15), (-0.8, -0.1), (0.8, -0.1), (1, 0.15)])
    return [
        Lines(arms, colors.GREEN, 0.12),
        Discs(goal, GOAL + 0.1 * fed, colors.GREEN),  # large enough to hide what it has eaten
        Discs(goal - (0, 0.1), gape, "#4a1d2b"),
        Discs(eyes, 0.12, "white"),
        Discs(eyes + 0.05 * look, 0.055, colors.INK),
    ]


def _stars(places: list[XY]) -> Shape:
    points = np.resize([1, 0.45], 10) * STAR * np.exp(1j * np.pi * (np.arange(10) / 5 + 0.5))
    star = np.column_stack([points.real, points.imag])
    return Polygons([star + at for at in places], colors.ORANGE)
