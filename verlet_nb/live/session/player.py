"""The models of a view in motion on one clock, and keeping up with the clock on the wall."""

import statistics
import time
from collections.abc import Callable, Iterator, Sequence

from ...core import browser, jit
from ...core.language import tr
from ...core.model import Model
from .history import History
from .protocols import HasCaveats

FRAME = 1 / 30  # s


class Pace:
    """Turns time on the wall into whole steps, so that results never depend on the frame rate."""

    STALL = 0.3  # s: a longer gap between frames was not the simulation's time to lose
    BUDGET = 0.04  # s of stepping in one frame

    def __init__(self) -> None:
        self.share = 1.0  # of the wanted speed that was kept lately
        self._last, self._wanted, self._got = 0.0, 0.0, 0.0
        self._owed = self._cost = 0.0

    def run(self, step: Callable[[], None], dt: float, speed: float) -> int:
        """Call `step` as often as is due. Returns how often that was."""
        start, count = time.monotonic(), 0
        gap, self._last = start - self._last, start
        due = speed * (gap if gap < self.STALL + self._cost else FRAME)
        self._owed += due
        while self._owed >= dt / 2 and (count == 0 or time.monotonic() < start + self.BUDGET):
            step()
            self._owed, count = self._owed - dt, count + 1
        self._cost = 2 * (time.monotonic() - start)
        # A little debt is carried, to ride out one slow frame. The rest is dropped: it slows down.
        dropped = max(0, self._owed - max(dt, 0.05 * speed))
        self._owed -= dropped
        self._wanted, self._got = self._wanted + due, self._got + due - dropped
        if self._wanted >= speed:
            self.share, self._wanted, self._got = self._got / self._wanted, 0.0, 0.0
        return count


class Detail:
    """Makes an image coarser while frames take too long, and finer again when they do not."""

    LEVELS = (1, 0.75, 0.5)  # of the full number of pixels across
    FRAMES = 20  # between two decisions

    def __init__(self) -> None:
        self._level, self._easy, self._patience = 0, 0, 3
        self._loads: list[float] = []

    @property
    def share(self) -> float:
        return self.LEVELS[self._level]

    def note(self, load: float) -> None:
        """`load` is what a frame cost, as a share of what it may cost."""
        self._loads.append(load)
        if len(self._loads) < self.FRAMES:
            return
        usual, self._loads = statistics.median(self._loads), []
        self._easy = self._easy + 1 if usual < 0.5 else 0
        if usual > 0.9:
            self._level = min(self._level + 1, len(self.LEVELS) - 1)
        elif self._easy >= self._patience and self._level:
            # Each try waits twice as long, so that the picture does not keep changing.
            self._level, self._easy, self._patience = self._level - 1, 0, 2 * self._patience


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
        return filter(None, (m._caveat() for m in self.models if isinstance(m, HasCaveats)))

    def play_for_a_frame(self, speed: float) -> None:
        self.pace.run(self.step, self.models[0].dt, speed)

    def slowdown(self) -> str:
        """Words to say that it cannot keep up, and what would help; or none."""
        if self.pace.share > 0.9:
            return ""
        slow = tr(
            "Too much to compute: slowed to {share:.0%} of the chosen speed.", share=self.pace.share
        )
        if jit.compiling():
            return f"{slow} " + tr("Faster code is being compiled. That happens only once.")
        if jit.failure():
            return f"{slow} " + tr("It runs as plain Python: {cause}.", cause=jit.failure())
        return (
            slow
            if jit.wanted() or browser.INSIDE
            else f"{slow} " + tr("Installing Numba may speed it up.")
        )

    def reset(self) -> None:
        self._caveat = ""
        self.history.clear()
        for model in self.models:
            model.reset()
