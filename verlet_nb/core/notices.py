"""How a model tells people and views what has happened, without knowing who they are."""

import contextlib
import warnings
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any

from .language import tr


class NotPutBack(UserWarning):
    """Reset has left out something that was added from outside."""


class Overruled(UserWarning):
    """One setting has overruled another. A view shows that beside the slider, and not as this."""


_heard: ContextVar[list[Warning] | None] = ContextVar("heard", default=None)


def say(words: str, kind: type[Warning] = UserWarning) -> None:
    """Give a warning. A view shows it under the canvas, where Python's would go unseen."""
    if (heard := _heard.get()) is None:
        warnings.warn_explicit(words, kind, "verlet_nb", 0)
    else:
        heard.append(kind(words))


def _format(
    message: Any,
    kind: Any,
    file: str,
    *place: Any,
    usual: Any = warnings.formatwarning,
    **more: Any,
) -> str:
    """Ours are about an experiment, so a file's name and a line would only puzzle the reader."""
    return (
        tr("Warning: {message}", message=message) + "\n"
        if file == "verlet_nb"
        else usual(message, kind, file, *place, **more)
    )


warnings.formatwarning = _format  # type: ignore[assignment]


@contextlib.contextmanager
def collected() -> Iterator[list[Warning]]:
    """Gather what is said within this block, in place of showing it."""
    heard: list[Warning] = []
    token = _heard.set(heard)
    try:
        yield heard
    finally:
        _heard.reset(token)


class Watcher:
    """For as long as it lives, calls `changed()` when a model's parameter is set."""

    def __init__(self, models: Sequence[Any], changed: Callable[[], None]) -> None:
        self.models, self.changed = models, changed
        _watchers.add(self)

    def stop(self) -> None:
        _watchers.discard(self)


_watchers: "weakref.WeakSet[Watcher]" = weakref.WeakSet()


def tell_watchers(model: Any) -> None:
    for watcher in list(_watchers):
        if any(watched is model for watched in watcher.models):
            watcher.changed()
