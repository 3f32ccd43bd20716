"""Mouse and touch on one model's canvas, and the marks that they leave on the picture."""

import itertools
import math
from collections.abc import Callable
from typing import Any

from ..core import colors
from ..core.checks import XY
from ..core.model import Model
from ..core.picture import Discs, Labels, Lines, Picture, Polygons, span
from .screen import Screen

HINTS = {
    "grab": "Drag a point",
    "cut": "Swipe across links to cut them",
    "pin": "Click a point to pin it or free it",
    "ruler": "Drag to measure a distance and an angle",
}


class Pointer:
    """Passes the pointer to the model, as the chosen `tool` says."""

    def __init__(self, model: Model, screen: Screen, run: Callable[..., None]) -> None:
        self.model: Any = model
        self.tool = "grab"
        self.at: XY | None = None
        self.down = False
        self._zoom = screen.zoom
        self._stroke: list[XY] = []  # the latest of a swipe, or the ends of the ruler

        def mouse(action: Callable[[XY], None]) -> Callable[[float, float], None]:
            return lambda x, y: run(action, screen.metres(x, y))

        def touch(action: Callable[[XY], None]) -> Callable[[list[XY]], None]:
            return lambda touches: mouse(action)(*touches[0]) if touches else None

        canvas = screen.canvas
        canvas.on_mouse_down(mouse(self.press))
        canvas.on_mouse_move(mouse(self.move))
        canvas.on_mouse_up(mouse(self.lift))
        canvas.on_touch_start(touch(self.press))
        canvas.on_touch_move(touch(self.move))
        # A button that is let go outside the canvas is never heard of, so leaving counts as that.
        for gone in (canvas.on_mouse_out, canvas.on_touch_end, canvas.on_touch_cancel):
            gone(lambda *_: run(self.leave))

    def choose(self, tool: str) -> None:
        self.leave()
        self.tool, self._stroke = tool, []

    def press(self, at: XY) -> None:
        self.at, self.down, self._stroke = at, True, [at]
        if self.tool == "grab":
            self.model.grab(at)
        elif self.tool == "cut":
            self.model.cut(at, at)
        elif self.tool == "pin":
            self.model.toggle_pin(at)

    def move(self, at: XY) -> None:
        self.at = at
        if self.tool == "grab":
            (self.model.drag if self.down else self.model.hover)(at)
        elif self.down and self.tool == "cut":
            self._stroke = [*self._stroke[-7:], at]
            # The piece before is cut again, or a moving link could slip between the two.
            for p, q in itertools.pairwise(self._stroke[-3:]):
                self.model.cut(p, q)
        elif self.down and self.tool == "ruler":
            self._stroke = [self._stroke[0], at]

    def lift(self, at: XY | None = None) -> None:
        was_down, self.down = self.down, False
        if was_down and self.tool == "grab":
            self.model.release()

    def leave(self) -> None:
        self.lift()
        was_here, self.at = self.at, None
        if was_here and self.tool == "grab":
            self.model.hover(None)

    def marked(self, picture: Picture) -> Picture:
        """The picture with the ring, the blade or the ruler on it."""
        unit = span(picture) / 100
        if self.tool == "ruler" and len(self._stroke) == 2:
            return _ruler(picture, self._stroke[0], self._stroke[1], unit * self._zoom)
        if self.tool == "cut" and self.down:
            return picture.add(Lines(self._stroke, colors.RED, 0.5 * unit, alpha=0.7))
        in_reach = self.model.hover(self.at) if self.at and self.tool in ("grab", "pin") else None
        if in_reach is None:
            return picture
        return picture.add(Discs([in_reach] * 2, [2 * unit, 2.15 * unit], colors.RED, ring=True))


def _ruler(picture: Picture, p: XY, q: XY, u: float) -> Picture:
    """The picture with a ruler from p to q, whose marks are multiples of `u` (m)."""
    far, angle = math.dist(p, q), math.degrees(math.atan2(q[1] - p[1], q[0] - p[0]))
    length = f"{far:.3g} m" if picture.width > 1 else f"{1e3 * far:.3g} mm"
    words = f"{length} at {angle:.1f}°"
    left, bottom, right, top = picture.bounds
    x = min(max((p[0] + q[0]) / 2, left + 12 * u), right - 12 * u)
    y = min(max((p[1] + q[1]) / 2 + 4 * u, bottom + 2 * u), top - 2 * u)
    card = [(x + dx * 11 * u, y + dy * 1.8 * u) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return picture.add(
        Lines([p, (p[0] + min(far, 10 * u), p[1])], colors.RED, dashed=True),
        Lines([p, q], colors.RED, 0.35 * u),
        Discs([p, q], 0.6 * u, colors.RED),
        Polygons(card, "white", alpha=0.85),
        Labels((x, y), words, size=2.4 * u),
    )
