"""What the recorder can make use of, if a model offers it. A World does."""

from typing import Any, NamedTuple, Protocol, runtime_checkable

from ..core.checks import Array


class ManyFrames(NamedTuple):
    """The arrays have a row for each frame that was wanted."""

    taken: int
    times: Array
    measured: dict[str, Array]
    positions: Array
    velocities: Array
    caveats: list[tuple[float, str]]  # the first, if there was one, with its time
    turning: Array  # as from `Spinning`


@runtime_checkable
class HasThreshold(Protocol):
    def _thresholds(self, name: str) -> dict[str, float]:
        """The values of "radius" or "speed" that a histogram marks, by their captions."""


@runtime_checkable
class Spinning(Protocol):
    def _turning(self) -> Array:
        """For each point: its angle in radians, with whole turns, and its spin in °/s."""

    def _can_spin(self) -> Array:
        """For each point, whether those mean anything."""


@runtime_checkable
class Simulation(Protocol):
    def _step_many(self, wanted: Array) -> tuple[Any, ...] | None:
        """Take some of the next frames at once, with no undo, and measure those that are `wanted`.

        Returns the fields of ManyFrames; or None if the next frame needs `step`.
        """

    def _caveat(self) -> str:
        """Words to say that its last frame was less true than is promised; or none."""

    def _converges(self) -> bool:
        """Do another `dt` and other `steps` give the same motion, only more or less exactly?"""

    def _is_driven(self) -> bool:
        """Does something shake it, so that only its settled motion has a period?"""


def converges(model: object) -> bool:
    return isinstance(model, Simulation) and model._converges()


def is_driven(model: object) -> bool:
    return isinstance(model, Simulation) and model._is_driven()


@runtime_checkable
class ColorsItsMeasurements(Protocol):
    def _colors(self) -> dict[str, str]:
        """For each measurement that is of one thing in its picture, the colour of that thing."""
