"""The front of a Session: its widgets, and the frames that keep them up to date."""

import time
import weakref
from collections.abc import Callable
from typing import Any

from IPython.core.getipython import get_ipython

from ..core import jit, notices
from ..core.language import mark, tr
from ..core.picture import at_detail
from . import page
from .clock import Clock
from .controls import Controls
from .notices import Notices
from .parts import box, close_all, with_class_if
from .session.player import Detail
from .session.session import Session
from .stage import Stage, first_pictures
from .still import Still
from .thumbnail import thumbnail
from .toolbars import Toolbar, Transport

AT_ONCE = 3  # views that may play together; the most recently used ones win
SILENCE = 3.5  # s: a display that is in sight says so every second
SETTLED = 0.7  # s for which a paused picture must stay, before it becomes the notebook's still

_everyone: "weakref.WeakSet[Presence]" = weakref.WeakSet()


class Presence:
    """One view may have several displays: in a side panel, say, or in a second tab."""

    def __init__(self, root: Any, session: Session, changed: Callable[[], None]) -> None:
        self._root, self._session, self._changed = root, session, changed
        self.used_at, self._baseline = time.monotonic(), 0
        self._seen_at: dict[str, float] | None = None  # by display, once the page's script runs
        root._view_count = 0  # now the browser keeps count of how often it is displayed
        root.observe(lambda _: changed(), "_view_count")
        _everyone.add(self)

    def new_page(self) -> None:
        self._baseline = self._root._view_count or 0  # an old page never counts its displays down
        self._changed()

    def hear(self, display: str, seen: bool) -> None:
        was, now = self._seen_at is not None and self.on_screen, time.monotonic()
        others = (self._seen_at or {}).items()
        self._seen_at = {name: t for name, t in others if name != display and t > now - SILENCE}
        if seen:
            self._seen_at[display] = now
        if seen and not was:
            self.used_at = now
            self._changed()

    @property
    def gone(self) -> bool:
        return not self._root._view_count

    @property
    def on_screen(self) -> bool:
        if self._root.comm is None:
            return False
        if self._seen_at is None:
            return (self._root._view_count or 0) > self._baseline
        return any(t > time.monotonic() - SILENCE for t in self._seen_at.values())

    @property
    def crowded_out(self) -> bool:
        ahead = (p for p in _everyone if p._session.playing and p.used_at > self.used_at)
        return sum(p.on_screen for p in ahead) >= AT_ONCE


RESTING = mark("This view waits while other views play. Point at it to continue.")


class Front:
    """Fills the box `root`. Widgets hold no state: each sends commands, and shows the session."""

    def __init__(self, root: Any, session: Session, chosen_controls: Any) -> None:
        self.root, self.session, self.closed = root, session, False
        self.controls = Controls(session, chosen_controls, self._send)
        self.clock = Clock(self._tick, lambda: self.presence.on_screen)
        self.presence: Presence = Presence(root, session, self.clock.deferred(self._on_page))
        self.stage = Stage(session, self._send)
        self.toolbar = Toolbar(session, self._send, self.clock.deferred(self._export))
        self.transport = Transport(session, self._send)
        self.notices, self.stills = Notices(session, self._send), [Still(root)]
        self._painted_at: float | None = None  # on the wall, if the stills are older than that
        self.detail, self._frames, self._begun = Detail(), 0, False
        self._cells, self._painted = 0, (0.0, "")  # what was true when it last looked
        self._watcher = notices.Watcher(session.models, self.controls.sync)

        stage = box("vn-stage", self.stage.box, self.transport.box)
        self._main = box("vn-main", stage, self.stage.charts, self.controls.box, self.notices.box)
        with_class_if(len(session.models) > 1, self._main, "vn-several")
        script = page.Script(self.clock.deferred(self._on_report))
        hidden = box("vn-hidden", page.style(), self.clock.ping, self.stills[0].hider, script)
        root.children = [self.toolbar.box, self._main, hidden]
        self.stage.screens[0].canvas.on_client_ready(self.presence.new_page)
        for canvas in self.stage.canvases:
            canvas.on_client_ready(self.clock.deferred(self._first_paint))

    def do(self, command: Callable[..., None], *args: Any) -> None:
        """Run one of the session's commands, and show what came of it."""
        if not self.closed:
            command(*args)
            self._show()
            self.clock.wake()

    def close(self) -> None:
        self.closed, self.root._view_count = True, None  # or the browser reports its going
        self.clock.stop()
        self.session.close()
        self._watcher.stop()
        # The script must leave the page before it is closed, or ipywidgets 7 throws an error there.
        children, self.root.children = self.root.children, ()
        for widget in (self.clock.link, self.clock.pong, *children, self.root):
            close_all(widget)

    # The still

    def show_as(self, still: Still) -> None:
        """Display the widget that `still` belongs to."""
        still.show(self.png(still.comment))

    def png(self, comment: str = "") -> bytes:
        with jit.uncompiled():
            return thumbnail(first_pictures(self.session.exported_pictures), comment)

    def _update_stills(self) -> None:
        self._painted_at = None
        for still in self.stills:
            if still.is_shown:
                still.update(self.png(still.comment))

    # Events

    def _send(self, command: Callable[..., None], *args: Any) -> None:
        self.presence.used_at = time.monotonic()
        self.clock.deferred(self.do)(command, *args)

    def _export(self, kind: str) -> None:
        self.do(self.session.pause)
        self.notices.wait()
        self.clock.after(0, lambda: self._make(kind))

    def _make(self, kind: str) -> None:
        self.notices.waiting = False
        self.do(self.session.export, kind)

    def _on_page(self) -> None:
        self.session.stale = True
        if self.presence.gone:
            self.session.history.moments.clear()  # twenty re-runs must not keep twenty timelines
        self.clock.stop()  # a new page will not answer the old one's ping
        self.clock.wake()

    def _on_report(self, report: page.Report) -> None:
        self.presence.hear(report.display, report.seen)
        if report.sizes:
            self.stage.resize(report.sizes)
            self.session.stale = True

    # Frames

    def _tick(self) -> None:
        session, cells = self.session, getattr(get_ipython(), "execution_count", 0)
        if cells != self._cells:  # another cell may have changed a paused model
            self._cells = cells
            session.touch()
        moving = session.playing and not self.presence.crowded_out
        if moving or session.stale or self._painted != (session.time, self._status()):
            self.frame(moving)
        elif self._painted_at and time.monotonic() > self._painted_at + SETTLED:
            self._update_stills()

    def frame(self, moving: bool) -> None:
        session = self.session
        if not self._begun:
            self._first_paint()
            self.toolbar.offer(session.measurements())
            self._begun = True
        start = time.monotonic()
        session.frame(moving)
        moving, self._frames = moving and session.playing, self._frames + 1
        with at_detail(min(self.detail.share, self.stage.detail) if moving else 1):
            # Words and charts need only ten frames a second.
            self._paint(afresh=not moving, with_words=not moving or self._frames % 3 == 0)
        if moving:
            self.detail.note(self.clock.load(time.monotonic() - start))
        self._painted, self._painted_at = (session.time, self._status()), time.monotonic()
        session.stale = bool(session.posed)  # a pose may take a few frames to reach the pointer

    def _first_paint(self) -> None:
        if not self.closed:
            with jit.uncompiled():  # loading Numba takes half a second, so it comes after
                self._paint(afresh=True, with_words=True)

    def _paint(self, afresh: bool, with_words: bool) -> None:
        with self.session.guarded():
            self.stage.paint_pictures(afresh)
            if with_words:
                self.stage.paint_charts()
        if with_words or self.session.error:
            self._show()

    def _show(self) -> None:
        for part in (self.toolbar, self.transport, self.stage):
            part.show()
        self.notices.show(self._status())
        with_class_if(self.session.charted, self._main, "vn-charted")

    def _status(self) -> str:
        resting = self.session.playing and self.presence.crowded_out
        return tr(RESTING) if resting else self.session.status()
