"""The models of a view in motion, on one clock."""

from collections.abc import Iterator, Sequence

from ...core import browser, jit
from ...core.model import Model
from .history import History
from .pace import Pace

CAVEAT_SECONDS = 3
MAX_MODELS = 6  # in one view


class Player:
    """Steps one or more models on one clock."""

    def __init__(self, models: list[Model], graphed: Sequence[str] = ()) -> None:
        self.models, self.history, self.pace = models, History(models, graphed), Pace()
        self._caveat, self._caveat_time = "", 0.0
        self._align()

    def _align(self) -> None:
        self._ahead = [model.time - self.models[0].time for model in self.models]
        self._times = [model.time for model in self.models]

    def step(self) -> None:
        """One frame of the first model, and as many of each other as keeps up with it."""
        if self._times != [model.time for model in self.models]:  # stepped or reset from outside
            self._align()
        self.history.catch_up()
        if self.history.touched:
            self.history.note()
        self.models[0].step()
        for model, ahead in zip(self.models[1:], self._ahead[1:]):
            model.step(max(0, round((self.models[0].time + ahead - model.time) / model.dt)))
        self._times = [model.time for model in self.models]
        self.history.note()
        for words in self._caveats():
            self._caveat, self._caveat_time = words, self.models[0].time

    def caveat(self) -> str:
        """What a model has said of its accuracy. It stays for long enough to be read."""
        recent = 0 <= self.models[0].time - self._caveat_time < CAVEAT_SECONDS
        return next(self._caveats(), self._caveat if recent else "")

    def _caveats(self) -> Iterator[str]:
        return filter(None, (model._caveat() for model in self.models))

    def play_for_a_frame(self, speed: float) -> None:
        self.pace.run(self.step, self.models[0].dt, speed)

    def slowdown(self) -> str:
        """Words to say that it cannot keep up, and what would help; or none."""
        if self.pace.share > 0.9:
            return ""
        slow = f"Too much to compute: slowed to {self.pace.share:.0%} of the chosen speed."
        if jit.compiling():
            return f"{slow} Faster code is being compiled; that happens only once."
        if jit.failure():
            return f"{slow} It runs as plain Python: {jit.failure()}."
        return (
            slow if jit.wanted() or browser.INSIDE else f"{slow} Installing Numba may speed it up."
        )

    def reset(self) -> None:
        self._caveat = ""
        self.history.clear()
        for model in self.models:
            model.reset()
