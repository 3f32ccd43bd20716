"""Is anyone looking at a view? Only then does it play."""

import time
import weakref
from collections.abc import Callable
from typing import Any

from .session.session import Session

AT_ONCE = 3  # views that may play together; the most recently used ones win
SILENCE = 3.5  # s: a display that is in sight says so every second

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
