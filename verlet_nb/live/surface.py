"""A canvas that survives a page reload. This is the only use of ipycanvas's private API.

The stock canvas manager is shared by all canvases, dies when the page is reloaded, and stops
for good at any JavaScript error. So each canvas gets one of its own.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

from ipycanvas import Canvas
from ipycanvas.canvas import _CanvasManager


def new_canvas(**options: Any) -> Any:
    return Canvas(_canvas_manager=_CanvasManager(), **options)


@contextlib.contextmanager
def batch(canvas: Any) -> Iterator[None]:
    """Send all that the block draws as one message, or nothing if it fails."""
    manager = canvas._canvas_manager
    manager._caching, manager._current_canvas = True, None  # a reloaded page has forgotten it
    try:
        yield
        manager.flush()
    finally:
        manager._caching, manager._commands_cache, manager._buffers_cache = False, [], []


def close(canvas: Any) -> None:
    canvas._canvas_manager.close()
