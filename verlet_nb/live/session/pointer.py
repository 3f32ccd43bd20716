"""The mouse, a finger or the keyboard on one model's picture, and the marks that they leave.

In the marks, `zoom` enlarges the lettering on a small screen.
"""

import functools
import itertools
import math
from typing import Any

import numpy as np

from ...core import colors, notices, start
from ...core.checks import XY
from ...core.language import mark, tr
from ...core.lettering import width_of
from ...core.model import Model
from ...core.picture import Discs, Labels, Lines, Picture, Polygons, Shape, span
from ...core.state import equal
from ...lab import units
from .protocols import IsolatesParts

HINTS = {
    "grab": mark("Drag a point"),
    "cut": mark("Swipe across links to cut them"),
    "pin": mark("Click a point to pin it or free it"),
    "ruler": mark("Drag to measure a distance and an angle"),
}
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
KEYS = (*ARROWS, " ", "Enter", "Escape", "Tab")
STRIDE, FINE_STRIDE = 0.02, 0.002  # of the picture's width, for one key press
TREMOR = 0.008  # of that width: a press that moves less is a click


class Pointer:
    """Passes the pointer to the model, as the chosen `tool` says. Positions are in metres."""

    def __init__(self, model: Model) -> None:
        self.model: Any = model
        self.tool = "grab"
        self.at: XY | None = None
        self.down = False
        self.keyed = False  # is the keyboard moving it? Then it needs a mark of its own.
        self._click: XY | None = None  # where a press began that may yet be only a click
        self._stroke: list[XY] = []  # the latest of a swipe, or the ends of the ruler
        self._untouched: start.Start | None = None  # the model's, before a press at time 0

    def choose(self, tool: str) -> None:
        self.leave()
        self.tool, self._stroke = tool if tool in (*self.model.tools, "ruler") else "grab", []

    def press(self, at: XY) -> None:
        self.at, self.down, self.keyed, self._stroke = at, True, False, [at]
        if self.model.time == 0 and not self.has_changed_start():
            self._untouched = start.settled(self.model)
        if (
            self.tool == "grab"
            and isinstance(self.model, IsolatesParts)
            and self.model._can_isolate()
        ):
            self._click = at
        elif self.tool == "grab":
            self.model.grab(at)
        elif self.tool == "cut":
            self._cut(at, at)
        elif self.tool == "pin":
            self.model.toggle_pin(at)

    def move(self, at: XY) -> None:
        self.at, self.keyed = at, False
        if self._click:
            left, _, right, _ = self.model.bounds()
            if math.dist(at, self._click) < TREMOR * (right - left):
                return
            start_of_drag, self._click = self._click, None
            self.model.grab(start_of_drag)
        if self.tool == "grab":
            (self.model.drag if self.down else self.model.hover)(at)
        elif self.down and self.tool == "cut":
            self._stroke = [*self._stroke[-7:], at]
            # The piece before is cut again, or a moving link could slip between the two.
            for p, q in itertools.pairwise(self._stroke[-3:]):
                self._cut(p, q)
        elif self.down and self.tool == "ruler":
            self._stroke = [self._stroke[0], at]

    def _cut(self, p: XY, q: XY) -> None:
        """A swipe that starts a game again is over, or it would spoil the new game."""
        time = self.model.time
        if self.down:
            self.model.cut(p, q)
        self.down = self.down and self.model.time >= time

    def lift(self) -> None:
        was_down, click, self.down, self._click = self.down, self._click, False, None
        if click:
            self.model._isolate_at(click)
        elif was_down and self.tool == "grab":
            self.model.release()

    def leave(self) -> None:
        self._click = None
        self.lift()
        was_here, self.at, self.keyed = self.at, None, False
        if was_here and self.tool == "grab":
            self.model.hover(None)

    def key(self, key: str, fine: bool, picture: Picture) -> None:
        """Arrows move it, from the middle at first. Space or Enter presses, and then lets go."""
        if key == "Tab":  # the focus has moved on
            return self.leave() if self.keyed else None
        left, bottom, right, top = picture.bounds
        x, y = self.at or ((left + right) / 2, (bottom + top) / 2)
        if key in ARROWS:
            (dx, dy), far = ARROWS[key], (FINE_STRIDE if fine else STRIDE) * span(picture)
            self.move((min(max(x + far * dx, left), right), min(max(y + far * dy, bottom), top)))
        elif self.down or key == "Escape":
            self.lift()
        else:
            self.press((x, y))
            if self.tool == "pin":
                self.lift()
        self.keyed = self.at is not None

    def has_changed_start(self) -> bool:
        """And can that be undone, with no loss of a part that was added since?"""
        was, now = self._untouched, start.settled(self.model)
        if not was or start.added_parts(was) != start.added_parts(now):
            return False
        return not equal(was.begun, now.begun) and start.is_edited(self.model)

    def undo_start(self) -> None:
        """At the next reset, the model goes back to its start as it was before the press."""
        if self._untouched and self.has_changed_start():
            start.update(self.model, **self._untouched._replace(same_settings=False)._asdict())
        self._untouched = None

    def undo_start_if_lost(self, values: dict[str, Any]) -> None:
        """If a press has changed the start in a way that does not fit these settings, forget it."""
        if self.has_changed_start():
            with notices.collected() as heard:
                self.model.copy(**values)
            if any(isinstance(each, notices.NotPutBack) for each in heard):
                self.undo_start()

    def measured(self, picture: Picture, zoom: float) -> Picture:
        """The picture with the marks that belong in an export too."""
        dark = picture.image is not None or bool(picture.background.mean() < 170)
        picture = picture.add(*scale_bar(picture.bounds, zoom, backed=dark))
        if self.tool == "ruler" and len(self._stroke) == 2:
            return picture.add(*ruler(picture.bounds, *self._stroke, zoom))
        return picture

    def marked(self, picture: Picture, zoom: float) -> Picture:
        """And with those that show what the pointer is doing."""
        picture = self.measured(picture, zoom)
        if self.tool == "cut" and self.down:
            picture = picture.add(blade(picture, self._stroke))
        in_reach = self.model.hover(self.at) if self.at and self.tool in ("grab", "pin") else None
        if in_reach is not None:
            picture = picture.add(ring(picture, in_reach))
        return picture.add(*cross(picture, self.at)) if self.keyed and self.at else picture


ROOM = 8.0  # m across most scenes; those need no scale bar


def ring(picture: Picture, at: XY) -> Shape:
    return Discs([at] * 2, np.array([0.02, 0.0215]) * span(picture), colors.RED, ring=True)


def blade(picture: Picture, stroke: list[XY]) -> Shape:
    return Lines(stroke, colors.RED, span(picture) / 200, alpha=0.7)


def cross(picture: Picture, at: XY) -> list[Shape]:
    """The keyboard's pointer, with a white edge so that it shows on anything."""
    u = span(picture) / 100
    arms = np.array([[(-2, 0), (2, 0)], [(0, -2), (0, 2)]]) * u + at
    return [Lines(arms, "white", 0.8 * u), Lines(arms, colors.INK, 0.3 * u)]


@functools.lru_cache(8)  # a screen does not repaint shapes that are the very same
def scale_bar(bounds: tuple[float, ...], zoom: float, backed: bool) -> tuple[Shape, ...]:
    """A power of ten long, so that it visibly shrinks as the picture zooms out."""
    left, bottom, right, top = bounds
    across = max(right - left, 1.6 * (top - bottom))
    if 0.9 < across / ROOM < 1.1:
        return ()
    far, u = 10.0 ** math.floor(math.log10(0.45 * (right - left))), zoom * across / 100
    end, y, words = right - 2.2 * u, bottom + 2.6 * u, units.length(far)
    start = end - far
    bar = [[(start, y), (end, y)], *([(x, y - 0.7 * u), (x, y + 0.7 * u)] for x in (start, end))]
    card = _card(start - (2 + 1.4 * len(words)) * u, y - 1.6 * u, end + 1.2 * u, y + 1.6 * u, 0.75)
    return (
        *[card] * backed,
        Lines(bar, colors.INK, 0.25 * u),
        Labels((start - u, y), words, size=2.3 * u, align="right"),
    )


@functools.lru_cache(8)
def ruler(bounds: tuple[float, ...], p: XY, q: XY, zoom: float) -> tuple[Shape, ...]:
    """The distance from p to q, and the angles that it makes with two dashed lines."""
    (dx, dy), u = np.subtract(q, p).tolist(), zoom * span(Picture(bounds=bounds)) / 100
    far, rise = math.hypot(dx, dy), math.degrees(math.atan2(abs(dy), abs(dx)))
    lines = [
        units.length(far),
        tr("{angle:.1f}° from horizontal", angle=rise),
        tr("{angle:.1f}° from vertical", angle=90 - rise),
    ]
    reach = min(far, 12 * u)
    level, upright = (
        (p[0] + math.copysign(reach, dx), p[1]),
        (p[0], p[1] + math.copysign(reach, dy)),
    )
    half = max(13.5, 1.1 * max(map(width_of, lines[1:]))) * u  # of the card's width
    x, y = _beside(p, q, bounds, half + u / 2, 6 * u)
    return (
        Lines([[p, level], [p, upright]], colors.RED, dashed=True),
        Lines([p, q], colors.RED, 0.35 * u),
        Discs([p, q], 0.6 * u, colors.RED),
        _card(x - half, y - 5 * u, x + half, y + 5.2 * u, 0.88),
        Labels((x, y + 2.9 * u), lines[0], size=3 * u),
        Labels([(x, y - 0.4 * u), (x, y - 3.1 * u)], lines[1:], size=2.2 * u),
    )


def _beside(p: XY, q: XY, bounds: tuple[float, ...], across: float, up: float) -> XY:
    """The middle of a card that reaches `across` and `up` from it, and keeps clear of the line."""
    middle, along = np.add(p, q) / 2, np.subtract(q, p)
    normal = np.array([-along[1], along[0]]) / np.hypot(*along) if along.any() else np.array([0, 1])
    offset = normal * (np.abs(normal) @ (across, up) + up / 3)
    corners = np.reshape(bounds, (2, 2)) + [(across, up), (-across, -up)]
    places = [np.clip(middle + side * offset, *corners) for side in (1, -1)]
    x, y = max(places, key=lambda place: round(abs((place - middle) @ normal) / up, 6))
    return x, y


def _card(left: float, bottom: float, right: float, top: float, alpha: float) -> Shape:
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    return Polygons(corners, "white", alpha=alpha)
