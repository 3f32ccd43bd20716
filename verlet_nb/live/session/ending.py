"""Notice that a built-in scene has finished, so that the view can say so."""

import numpy as np

from ...core import start
from ...core.checks import Array
from ...core.language import tr
from ...core.model import Model
from ...world.world import World
from .protocols import Finishes

REST = 2.0  # s for which nothing may move
MOVED, STILL = 0.01, 0.001  # of the picture's width; of the farthest that a point has moved


class Ending:
    """Watches one model. What a user has written or added may go on at any time, so never ends."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._first: Array = np.zeros((0, 2))  # the positions when it began to watch
        self._last, self._since = self._first, 0.0  # and since what time (s) they have stayed
        self._farthest = 0.0  # m

    def words(self) -> str:
        """How it has ended, if it has. Call this for each frame."""
        model = self.model
        if not isinstance(model, World) or start.is_students(type(model)):
            return ""
        usual = self._usual_words(model)
        words = (model._ending() if isinstance(model, Finishes) else "") or usual
        return words if words and model.time and model.held is None and _is_as_built(model) else ""

    def _usual_words(self, world: World) -> str:
        x = world._tables.positions
        if x.shape != self._first.shape or world.time <= self._since:
            self._first, self._last, self._since, self._farthest = x.copy(), x.copy(), 0.0, 0.0
        self._farthest = max(self._farthest, np.abs(x - self._first).max(initial=0))
        if np.abs(x - self._last).max(initial=0) >= STILL * self._farthest:
            self._last, self._since = x.copy(), world.time - world.dt / 2
        (low, high), free = np.reshape(world.bounds(), (2, 2)), x[~world._tables.pinned]
        if len(free) and ((free < low) | (free > high)).any(axis=1).all():
            return tr("Everything has left the picture.")
        if world.time > self._since + REST and self._farthest > MOVED * (high - low)[0]:
            return tr("Everything has come to rest.")
        return ""


def _is_as_built(model: Model) -> bool:
    return not start.added_parts(start.settled(model))
