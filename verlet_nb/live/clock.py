"""The frame timer. It runs only while a browser is there to answer, and never in a thread."""

import asyncio
import math
import threading
import time
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from ..core import browser
from .session.player import FRAME

PING_EVERY, GIVE_UP, SLOWEST = 0.4, 60.0, 0.2  # s; the last is between two frames
SLOW, OVERDUE = 0.12, 0.2  # s by which an answer is later than the network alone would make it
# Of a frame's cost: time for the kernel's other work. In a page, that is only a few short messages.
REST = 0.1 if browser.INSIDE else 0.5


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
    A distant server is not a slow browser, so lateness counts from the shortest round trip.
    """

    def __init__(self, tick: Callable[[], None], wanted: Callable[[], bool]) -> None:
        super().__init__()
        self._tick, self._wanted = tick, wanted
        self.ping, self.pong = widgets.IntText(_dom_classes=["vn-ping"]), widgets.IntText()
        self.link = widgets.jsdlink((self.ping, "value"), (self.pong, "value"))
        self.pong.observe(self.deferred(lambda _: self._answered()), "value")
        self.interval, self.round_trip = FRAME, math.inf
        self._probes = 0  # pings still to be answered before frames are sent again
        self._asked_at, self._due, self._waiting = 0.0, 0.0, False
        self._timer: asyncio.TimerHandle | None = None
        self._ticking = False  # or else the timer, if any, only repeats a ping

    def wake(self) -> None:
        # While a ping is out, its answer will do this: input must not add to a browser's backlog.
        if not self._timer and self._wanted():
            self._waiting, self._probes, self._due = False, 0, time.monotonic()
            self._later(0, self._frame)
            self._ticking = self._timer is not None

    def load(self, cost: float) -> float:
        """How hard a frame of `cost` seconds is to keep up with: at 1, frames come late."""
        return max(1.5 * cost / FRAME, self.interval > 1.5 * FRAME)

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
        if self._waiting and self._lateness(start) > OVERDUE + self.interval:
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
        free = end + min(end - start, 1) * REST
        apart = start + 0.7 * self.interval  # or a screen might show only the second of the two
        return max(self._due, free, apart) - end

    def _lateness(self, now: float) -> float:
        return now - self._asked_at - (self.round_trip if self.round_trip < math.inf else 0)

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
        if not self._waiting or self.pong.value != self.ping.value:
            return
        now, self._waiting = time.monotonic(), False
        taken = now - self._asked_at
        self.round_trip = taken if self._probes == 1 else min(taken, self.round_trip)
        slow = self._lateness(now) > SLOW
        if self._probes:
            self._probes -= 1
        elif slow and self.interval == SLOWEST:
            self._probes = 2  # has the network slowed? One ping clears the way, and one is timed.
        else:
            self.interval = min(max(self.interval * (1.3 if slow else 0.8), FRAME), SLOWEST)
        if self._probes:
            self._ask_again(1)
        elif not self._ticking:
            self.stop()
            self.wake()
