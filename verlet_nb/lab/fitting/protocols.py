"""What a fit can make use of, if a model offers it. Starting values are marked on `param`."""

from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class HasScenery(Protocol):
    def _without_scenery(self) -> tuple[dict[str, Any], str]:
        """The settings that take away what a real experiment may not have had, if there is any.

        Then the words to tell the user, if the data are better without it.
        """


@runtime_checkable
class HasEquivalentValues(Protocol):
    def _plainest(self, values: dict[str, float]) -> dict[str, float]:
        """Changes to these settings that say the same thing more plainly."""


@runtime_checkable
class HasUnseenStart(Protocol):
    def _unseen_start(self, measured: list[str]) -> dict[str, float]:
        """The plainest value of each start that these measurements can hardly show."""
