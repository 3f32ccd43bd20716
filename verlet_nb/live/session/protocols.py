"""What a view can make use of, if a model offers it."""

from collections.abc import Callable
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class HasUsualView(Protocol):
    def _usual_view(self) -> dict[str, Any]:
        """The "graph", "histogram" or "speed" that a view opens with, if none is asked for."""


@runtime_checkable
class HasIdleSettings(Protocol):
    def _idle_settings(self) -> list[str]:
        """Those that need no control, since a change would do nothing, or must fail."""


@runtime_checkable
class Finishes(Protocol):
    def _ending(self) -> str:
        """A sentence to say that there is no more to see, though it may still move; or none."""


@runtime_checkable
class HasDistribution(Protocol):
    def _density(self, name: str) -> Callable[[float], float] | None:
        """In theory, the probability density of the points' "radius" or "speed", if it is known."""


@runtime_checkable
class OverrulesSettings(Protocol):
    def _in_use(self) -> dict[str, float]:
        """The value that it really uses, for each setting that another one can overrule."""


@runtime_checkable
class HasCaveats(Protocol):
    def _caveat(self) -> str:
        """Words to say that its last frame was less true than is promised; or none."""


@runtime_checkable
class IsolatesParts(Protocol):
    def _can_isolate(self) -> bool:
        """Should a click now choose a part, and not take hold of it?"""

    def _isolate_at(self, position: tuple[float, float]) -> None: ...

    def bounds(self) -> tuple[float, float, float, float]: ...
