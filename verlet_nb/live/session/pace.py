"""Keep up with the clock on the wall: how many steps to take, and how finely to paint."""

import statistics
import time
from collections.abc import Callable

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
