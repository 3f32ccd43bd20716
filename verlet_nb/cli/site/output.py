"""Runs inside the site's kernel, so that a loop that prints cannot flood the page.

JupyterLite sends each write to the page as a message of its own, with no limit. This file is packed
as a module by itself, and so imports nothing from the package.
"""

import asyncio
import functools
import sys
import time
from collections.abc import Callable
from typing import Any

BURST, RATE = 100, 10  # messages that go at once; and after those, in each second
LETTERS, OUTPUTS, TAIL = 100_000, 300, 1_000  # in one cell; and the last letters, always shown


def tr(words: str) -> str:
    from verlet_nb.core import language  # not earlier, since the start would wait for it

    return language.tr(words)


def hidden() -> str:
    words = tr(
        "This cell's output is too long, so the rest is hidden. If it does not end, restart."
    )
    return f"\n… {words}\n"


class Valve:
    """Stands between the shell's ways of publishing and the page."""

    def __init__(self, shell: Any) -> None:
        self.shell, self.credit, self.counted_at = shell, float(BURST), time.monotonic()
        self.waiting: dict[str, list[str]] = {}  # by the name of the stream
        self.letters, self.outputs, self.tail = 0, 0, ""

    def begin_cell(self, *_: Any) -> None:
        """The kernel sets its callbacks anew for each cell."""
        kernel = sys.modules["pyodide_kernel"]
        streams = kernel.stdout_stream, kernel.stderr_stream
        if streams[0].publish_stream_callback != self.write:  # a cell may run another cell
            self.send, self.letters, self.outputs = streams[0].publish_stream_callback, 0, 0
            for stream in streams:
                stream.publish_stream_callback = self.write
            self._stand_in(self.shell.display_pub, "display_data_callback", self.display)
            self._stand_in(self.shell.display_pub, "update_display_data_callback", self.paced)
            self._stand_in(self.shell.display_pub, "clear_output_callback", self.clear)
            self._stand_in(self.shell.displayhook, "publish_execution_result", self.paced)

    def write(self, name: str, text: str) -> None:
        if self.letters > LETTERS:
            self.tail = (self.tail + text)[-TAIL:]
            return
        if "\n" in text or "\r" not in text:  # a progress bar writes over itself
            room, self.letters = LETTERS - self.letters, self.letters + len(text)
            if self.letters > LETTERS:
                text, self.tail = text[:room] + hidden(), text[room:][-TAIL:]
        if not self.waiting:
            asyncio.get_event_loop().call_soon(self.flush)  # for what is written between cells
        self.waiting.setdefault(name, []).append(text)
        if self.letters > LETTERS or self._may_send():
            self.flush()

    def flush(self) -> None:
        for name, texts in self.waiting.items():
            self.send(name, "".join(texts))
        self.waiting.clear()

    def end_cell(self, *_: Any) -> None:
        self.flush()
        if self.tail:
            self.send("stdout", "… " + tr("It ended with:") + f"\n{self.tail}")
        self.tail = ""

    def display(self, publish: Callable[..., None], *content: Any) -> None:
        self.outputs += 1
        if self.outputs <= OUTPUTS:
            self.paced(publish, *content)
        elif self.outputs == OUTPUTS + 1:
            self.send("stdout", hidden())

    def clear(self, publish: Callable[..., None], wait: bool) -> None:
        self.paced(publish, wait)
        self.letters, self.outputs, self.tail = 0, 0, ""

    def paced(self, publish: Callable[..., None], *content: Any) -> None:
        """These messages cannot be joined, so the cell waits for its turn."""
        self.flush()
        while not self._may_send():
            time.sleep(0.01)
        publish(*content)

    def _may_send(self) -> bool:
        then, self.counted_at = self.counted_at, time.monotonic()
        self.credit = min(BURST, self.credit + RATE * (self.counted_at - then))
        self.credit -= (allowed := self.credit >= 1)
        return allowed

    def _stand_in(self, owner: Any, name: str, method: Callable[..., None]) -> None:
        setattr(owner, name, functools.partial(method, getattr(owner, name)))


def install(shell: Any) -> None:
    valve = Valve(shell)
    shell.events.register("pre_execute", valve.begin_cell)
    shell.events.register("post_run_cell", valve.end_cell)
