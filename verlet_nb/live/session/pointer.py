"""The mouse, a finger or the keyboard on one model's picture."""

import itertools
from typing import Any

from ...core import start
from ...core.checks import XY
from ...core.model import Model
from ...core.picture import Picture, span
from ...core.state import equal
from . import marks

HINTS = {
    "grab": "Drag a point",
    "cut": "Swipe across links to cut them",
    "pin": "Click a point to pin it or free it",
    "ruler": "Drag to measure a distance and an angle",
}
ARROWS = {"ArrowLeft": (-1, 0), "ArrowRight": (1, 0), "ArrowUp": (0, 1), "ArrowDown": (0, -1)}
KEYS = (*ARROWS, " ", "Enter", "Escape", "Tab")
STRIDE, FINE_STRIDE = 0.02, 0.002  # of the picture's width, for one key press


class Pointer:
    """Passes the pointer to the model, as the chosen `tool` says. Positions are in metres."""

    def __init__(self, model: Model) -> None:
        self.model: Any = model
        self.tool = "grab"
        self.at: XY | None = None
        self.down = False
        self.keyed = False  # is the keyboard moving it? Then it needs a mark of its own.
        self._stroke: list[XY] = []  # the latest of a swipe, or the ends of the ruler
        self._untouched: start.Start | None = None  # the model's, before a press at time 0

    def choose(self, tool: str) -> None:
        self.leave()
        self.tool, self._stroke = tool if tool in (*self.model.tools, "ruler") else "grab", []

    def press(self, at: XY) -> None:
        self.at, self.down, self.keyed, self._stroke = at, True, False, [at]
        if self.model.time == 0 and not self.has_changed_start():
            self._untouched = start.settled(self.model)
        if self.tool == "grab":
            self.model.grab(at)
        elif self.tool == "cut":
            self.model.cut(at, at)
        elif self.tool == "pin":
            self.model.toggle_pin(at)

    def move(self, at: XY) -> None:
        self.at, self.keyed = at, False
        if self.tool == "grab":
            (self.model.drag if self.down else self.model.hover)(at)
        elif self.down and self.tool == "cut":
            self._stroke = [*self._stroke[-7:], at]
            # The piece before is cut again, or a moving link could slip between the two.
            for p, q in itertools.pairwise(self._stroke[-3:]):
                self.model.cut(p, q)
        elif self.down and self.tool == "ruler":
            self._stroke = [self._stroke[0], at]

    def lift(self) -> None:
        was_down, self.down = self.down, False
        if was_down and self.tool == "grab":
            self.model.release()

    def leave(self) -> None:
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

    def measured(self, picture: Picture, zoom: float) -> Picture:
        """The picture with the marks that belong in an export too."""
        dark = picture.image is not None or bool(picture.background.mean() < 170)
        picture = picture.add(*marks.scale_bar(picture.bounds, zoom, backed=dark))
        if self.tool == "ruler" and len(self._stroke) == 2:
            return picture.add(*marks.ruler(picture.bounds, *self._stroke, zoom))
        return picture

    def marked(self, picture: Picture, zoom: float) -> Picture:
        """And with those that show what the pointer is doing."""
        picture = self.measured(picture, zoom)
        if self.tool == "cut" and self.down:
            picture = picture.add(marks.blade(picture, self._stroke))
        in_reach = self.model.hover(self.at) if self.at and self.tool in ("grab", "pin") else None
        if in_reach is not None:
            picture = picture.add(marks.ring(picture, in_reach))
        return picture.add(*marks.cross(picture, self.at)) if self.keyed and self.at else picture
