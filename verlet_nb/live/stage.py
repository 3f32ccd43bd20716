"""The canvases of a view: the models' pictures, the bars, the histogram and the graph."""

import functools
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from ..core.picture import Picture
from .parts import Send, box, show_if, styled, text
from .screen import FULL, USUAL, Screen
from .session import graph
from .session.player import Detail
from .session.pointer import KEYS
from .session.session import Session

SMALL = 900  # pixels across a canvas that shares the stage
ROOMY, MAX_ZOOM = 37, 1.6  # on a picture of fewer letters across than this, the lettering grows


class Stage:
    """`box` holds the pictures, and `charts` the rest."""

    def __init__(self, session: Session, send: Send) -> None:
        self._session, alone = session, len(session.models) == 1
        pictures = first_pictures(session.pictures, len(session.models))
        self.screens = [Screen(each, FULL if alone else SMALL) for each in pictures]
        blank = Picture(bounds=(0, 0, *graph.SIZE))
        self._charts = {name: Screen(blank, SMALL) for name in ("graph", "histogram", "bars")}
        self._captions = [widgets.HTML() for _ in session.models]
        self._sizes: dict[str, Any] = {"charts": graph.SIZE, "smallest": 0.75}
        self._zoom = 1 if alone else MAX_ZOOM
        self._reading: float | None = None  # the x of the pointer on the graph
        panes = [box("vn-model", c, s.widget) for c, s in zip(self._captions, self.screens)]
        charts = [styled(s.widget, "vn-chart", f"vn-{name}") for name, s in self._charts.items()]
        self.box, self.charts = box("vn-panes", *panes), box("vn-charts", *charts)
        for index, screen in enumerate(self.screens):
            _listen(screen, functools.partial(send, session.point, index))
        _listen(self._charts["graph"], functools.partial(send, self._read))

    @property
    def canvases(self) -> list[Any]:
        return [screen.canvas for screen in (*self.screens, *self._charts.values())]

    def resize(self, sizes: dict[str, Any]) -> None:
        """Take the page's word for sizes, in heights of its usual letter.

        They are the width of a "model", the room for all "charts", and the "smallest" letter that
        can be read. Only "pixels", a picture's width and height, are the screen's own.
        """
        self._sizes |= sizes
        if "model" in sizes:
            self._zoom = min(max(ROOMY / sizes["model"], 1), MAX_ZOOM)

    @property
    def detail(self) -> float:
        """The least detail at which an image still has a pixel for each of the screen's."""
        shown = max(self._sizes.get("pixels", [USUAL]))
        return min((share for share in Detail.LEVELS if share * USUAL >= shown), default=1)

    def show(self) -> None:
        for name, screen in self._charts.items():
            show_if(name in self._session.charted, screen.widget)

    def paint_pictures(self, afresh: bool) -> None:
        for screen, picture in zip(self.screens, self._session.pictures(self._zoom)):
            screen.paint(picture, afresh, self._zoom)

    def paint_charts(self) -> None:
        session = self._session
        for widget, words in zip(self._captions, session.captions()):
            widget.value = text(words, "vn-caption")
        room, smallest = self._sizes["charts"], self._sizes["smallest"]
        for name, picture in session.charts(room, smallest, self._reading).items():
            self._charts[name].fit(picture)
            self._charts[name].paint(picture)

    def _read(self, action: str, *where: Any) -> None:
        if action in ("press", "move", "leave"):
            self._reading, self._session.stale = where[0][0] if where else None, True


def _listen(screen: Screen, point: Send) -> None:
    """Pass on the mouse, the first finger and the keys as a Pointer's actions."""
    canvas = screen.canvas

    def at(action: str) -> Callable[..., None]:
        return lambda x, y: point(action, screen.metres(x, y))

    def touch(action: str) -> Callable[..., None]:
        return lambda fingers: at(action)(*fingers[0]) if fingers else None

    canvas.on_mouse_down(at("press"))
    canvas.on_mouse_move(at("move"))
    canvas.on_mouse_up(lambda *_: point("lift"))
    for gone in (canvas.on_mouse_out, canvas.on_touch_end, canvas.on_touch_cancel):
        gone(lambda *_: point("leave"))
    canvas.on_touch_start(touch("press"))
    canvas.on_touch_move(touch("move"))
    canvas.on_key_down(lambda key, shift, *_: key in KEYS and point("key", key, shift))


def first_pictures(make: Callable[[], list[Picture]], count: int = 1) -> list[Picture]:
    """The pictures, or empty ones: the view will show the error, and Reset may mend it."""
    try:
        return make()
    except Exception:
        return [Picture(bounds=(0, 0, 8, 5))] * count
