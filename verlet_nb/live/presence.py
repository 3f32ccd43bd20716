"""Is anyone looking at a view? Only then does it play."""

import html
import time
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import Any

import ipywidgets as widgets

AT_ONCE = 3  # views that may play together; the most recently used ones win

_HERE = Path(__file__).parent
_SCRIPT, _STYLE = ((_HERE / name).read_text(encoding="utf-8") for name in ("page.js", "page.css"))
_everyone: "weakref.WeakSet[Presence]" = weakref.WeakSet()


class Presence:
    """Knows whether a widget is on a page and on screen. Put `widgets` last among its children."""

    def __init__(self, root: Any, canvas: Any, changed: Callable[..., None]) -> None:
        self._root, self._baseline = root, 0
        self.used_at, self.playing = time.monotonic(), False
        self._seen = widgets.Checkbox(True, description="on screen")
        self.widgets = [
            self._seen,
            widgets.HTML(f'<style onload="{html.escape(_SCRIPT)}">{_STYLE}</style>'),
        ]
        for widget in self.widgets:
            widget.add_class("vn-hidden")
        self._seen.add_class("vn-seen")
        root._view_count = 0  # now the browser keeps count of how often it is displayed

        def reloaded() -> None:
            self._baseline = root._view_count  # the old page never counted its displays down
            changed()

        canvas.on_client_ready(reloaded)
        root.observe(lambda _: changed(), "_view_count")
        self._seen.observe(lambda _: changed(), "value")
        _everyone.add(self)

    @property
    def displayed(self) -> bool:
        return self._root.comm is not None and (self._root._view_count or 0) > self._baseline

    @property
    def on_screen(self) -> bool:
        return self.displayed and self._seen.value

    @property
    def crowded_out(self) -> bool:
        ahead = (p.playing and p.used_at > self.used_at and p.on_screen for p in _everyone)
        return sum(ahead) >= AT_ONCE
