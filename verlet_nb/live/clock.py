"""The frame timer. It runs only while a browser is there to answer, and never in a thread."""

import asyncio
import threading
import time
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

FRAME = 1 / 30  # s
PING_EVERY, OVERDUE, GIVE_UP = 0.4, 0.2, 60.0  # s


class Kernel:
    """The kernel's thread and its event loop."""

    def __init__(self) -> None:
        self._thread = threading.get_ident()
        try:
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:  # a script: there is no browser either
            self._loop = None

    def deferred(self, callback: Callable[..., Any]) -> Callable[..., None]:
        """`callback`, moved to the kernel's thread: JupyterLab may deliver events on another."""

        def call(*args: Any) -> None:
            if self._loop is None or threading.get_ident() == self._thread:
                callback(*args)
            else:
                self._loop.call_soon_threadsafe(callback, *args)

        return call

    def after(self, seconds: float, callback: Callable[[], None]) -> None:
        """Call it later; in a script, which has no later, at once."""
        if self._loop is None:
            callback()
        else:
            self._loop.call_later(seconds, callback)


class Clock(Kernel):
    """Calls `tick` thirty times a second for as long as `wanted()`; `wake` starts it again.

    Pushing frames blindly floods a slow browser, and goes on after its tab has closed. So the
    clock pings: the browser copies `ping` to `pong`, and no frame is sent while that is overdue.
    """

    def __init__(self, tick: Callable[[], None], wanted: Callable[[], bool]) -> None:
        super().__init__()
        self._tick, self._wanted = tick, wanted
        self.ping, self.pong = widgets.IntText(), widgets.IntText()
        self.link = widgets.jsdlink((self.ping, "value"), (self.pong, "value"))
        self.pong.observe(self.deferred(lambda _: self._answered()), "value")
        self.interval = FRAME
        self._asked_at, self._due, self._waiting = 0.0, 0.0, False
        self._timer: asyncio.TimerHandle | None = None
        self._ticking = False  # or else the timer, if any, only repeats a ping

    def wake(self) -> None:
        if not self._ticking and self._wanted():
            self._waiting, self._due = False, time.monotonic()
            self._later(0, self._frame)
            self._ticking = self._timer is not None

    def stop(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer, self._ticking = None, False

    def _later(self, delay: float, *call: Any) -> None:
        self.stop()
        if self._loop and not self._loop.is_closed():
            self._timer = self._loop.call_later(delay, *call)

    def _frame(self) -> None:
        start = time.monotonic()
        if not self._wanted():
            return self.stop()
        if self._waiting and start > self._asked_at + OVERDUE + self.interval:
            return self._later(1, self._ask_again, 2)
        try:
            self._tick()
        finally:
            end = time.monotonic()
            if not self._waiting and end > self._asked_at + PING_EVERY:
                self._ask()
            self._later(self._rest(start, end), self._frame)
            self._ticking = True

    def _rest(self, start: float, end: float) -> float:
        """The seconds from the end of this frame to the next, which may make up for a slow one."""
        self._due = max(self._due + self.interval, end - 2 * self.interval)
        free = end + min(end - start, 1) / 2  # the kernel has other things to do as well
        apart = start + 0.7 * self.interval  # or a screen might show only the second of the two
        return max(self._due, free, apart) - end

    def _ask(self) -> None:
        self._asked_at, self._waiting = time.monotonic(), True
        self.ping.value += 1

    def _ask_again(self, delay: float) -> None:
        """A ping can be lost when the connection drops, so repeat it, ever more slowly."""
        self.stop()
        if self._wanted() and delay < GIVE_UP:
            self._ask()
            self._later(delay, self._ask_again, 2 * delay)

    def _answered(self) -> None:
        if self._waiting and self.pong.value == self.ping.value:
            slow = time.monotonic() > self._asked_at + 0.12
            self.interval = min(max(self.interval * (1.3 if slow else 0.8), FRAME), 0.2)
            self._waiting = False
            self.wake()


class Pace:
    """Turns time on the wall into whole steps, so that results never depend on the frame rate."""

    STALL = 0.3  # s: a longer gap between frames was not the simulation's time to lose
    BUDGET = 0.03  # s of stepping in one frame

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
