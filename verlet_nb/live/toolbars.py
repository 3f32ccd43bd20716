"""What lies round the picture: the tools above it, and Play and the timeline below."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from ..core import browser
from ..core.language import mark, tr
from ..core.params import label, option
from .parts import Send, box, button, folder, hint, show_if, styled, text
from .session.pointer import HINTS
from .session.session import FILM_SECONDS, Session

ONE_CLICK = {  # for each kind of export, its button's words and tooltip
    "picture": (mark("Picture"), mark("Download the picture as PNG")),
    "film": ("GIF", mark("Download the last {seconds} seconds as a GIF")),
    "graph": (mark("Graph"), mark("Download the graph as PNG")),
    "data": (mark("Data"), mark("Download the measurements as CSV")),
}
LINK = {
    "link": (mark("Link"), mark("Get a link to this scene with these settings"))
}  # only in a site
MORE = {
    "picture_svg": mark("Picture as SVG"),
    "picture_pdf": mark("Picture as PDF"),
    "graph_pdf": mark("Graph as PDF"),
    "bars": mark("Bars as PNG"),
    "bars_pdf": mark("Bars as PDF"),
    "histogram": mark("Histogram as PNG"),
    "histogram_pdf": mark("Histogram as PDF"),
    "data_comma": mark("Data with decimal commas"),
    "state": mark("State, for vn.load"),
    "code": mark("Code for these settings"),
}


class Toolbar:
    def __init__(self, session: Session, send: Send, export: Callable[[str], None]) -> None:
        self._session, self._send = session, send
        self.tool = widgets.ToggleButtons(
            options=[(option(tool), tool) for tool in session.tools],
            tooltips=[tr(HINTS[tool]) for tool in session.tools],
            icons=[f"vn-{tool}" for tool in session.tools],  # by which the style sheet knows them
        )
        self.tool.observe(lambda change: send(session.choose_tool, change.new), "value")
        self.ticks: dict[str, Any] = {}  # a checkbox for each measurement
        self.histograms: dict[str, Any] = {}  # likewise; at most one is ticked
        words = tr("bars") if session.barred else tr("energy bars")
        self.bars = widgets.Checkbox(bool(session.barred), description=words)
        self._quantities = box("vn-list", self.bars)
        one_click = ONE_CLICK | (LINK if browser.site() else {})
        offered = one_click | {kind: (words, "") for kind, words in MORE.items()}
        self.exports = {
            kind: button(
                tr(words), tr(tooltip, seconds=FILM_SECONDS), partial(export, kind), "vn-export"
            )
            for kind, (words, tooltip) in offered.items()
        }
        for kind in ("state", "code"):
            styled(self.exports[kind], "vn-python")
        self._graphs = folder(tr("Show graph"), self._quantities, "vn-menu", "vn-graphs")
        more = folder(tr("More"), box("vn-list", *map(self.exports.get, MORE)), "vn-menu")
        self.box = box(
            "vn-toolbar",
            self.tool,
            self._graphs,
            box("vn-exports", *map(self.exports.get, one_click), more),
        )

    def offer(self, measurements: list[str]) -> None:
        """Fill the graph's menu, and take away each export that would have nothing in it."""
        for name in measurements:
            tick = widgets.Checkbox(name in self._session.graphed, description=label(name))
            tick.observe(partial(self._send, self._graph, name), "value")
            self.ticks[name] = tick
        self.bars.observe(lambda tick: self._send(self._session.choose_bars, tick.new), "value")
        show_if(self._session.usual_bars(), self.bars)
        for name in self._session.countable():
            tick = widgets.Checkbox(
                name == self._session.counted, description=tr("{name} histogram", name=label(name))
            )
            tick.observe(partial(self._send, self._count, name), "value")
            self.histograms[name] = tick
        charted = {"histogram": self.histograms, "bars": self._session.usual_bars()}
        charted["graph"] = measurements or self.histograms
        for kind, content in charted.items():
            for widget in (self.exports[kind], self.exports[f"{kind}_pdf"]):
                show_if(content, widget)
        show_if(charted["graph"], self._graphs)
        self._quantities.children = [self.bars, *self.histograms.values(), *self.ticks.values()]

    def show(self) -> None:
        self.exports["film"].disabled = self._session.history.span()[0] == self._session.time

    def _count(self, name: str, tick: Any) -> None:
        if tick.new or name == self._session.counted:
            self._session.choose_histogram(name if tick.new else "")
        for other, checkbox in self.histograms.items():
            checkbox.value = other == self._session.counted

    def _graph(self, name: str, tick: Any) -> None:
        others = [each for each in self._session.graphed if each != name]
        self._session.choose_graph(others + [name] * tick.new)


SPEEDS = (0.05, 0.1, 0.25, 0.5, 1, 2)
NOTCHES = 400  # of the timeline, which spans all that can be rewound


class Transport:
    def __init__(self, session: Session, send: Send) -> None:
        self._session, self._showing = session, False
        self.play = button(tr("Play"), "", lambda: send(self._toggle), "vn-play")
        step = button(tr("Step"), tr("Move on by one frame"), lambda: send(session.step), "vn-step")
        reset = button(tr("Reset"), tr("Start again"), lambda: send(session.reset), "vn-reset")
        self.timeline = widgets.IntSlider(
            0, max=NOTCHES, description=tr("timeline"), readout=False,
            **hint(tr("Go back in time, change a setting, and play on from there")),
        )  # fmt: skip
        self.time = widgets.HTML()
        self.speed = widgets.Dropdown(
            description=tr("speed"), **hint(tr("How fast the view plays"))
        )
        self.timeline.observe(lambda c: self._showing or send(self._seek, c.new), "value")
        self.speed.observe(lambda c: self._showing or send(session.choose_speed, c.new), "value")
        parts = self.play, step, reset, styled(self.timeline, "vn-timeline"), self.time, self.speed
        self.box = box("vn-transport", *parts)

    def show(self) -> None:
        session, self._showing = self._session, True
        try:
            self.play.description = tr("Pause") if session.playing else tr("Play")
            self.play._dom_classes = ["vn-play", "vn-pause"][: 1 + session.playing]
            self.time.value = text(f"t = {session.time:.2f} s", "vn-time")
            self._show_timeline()
            if self.speed.value != session.speed:
                self._show_speed(session.speed)
        finally:
            self._showing = False

    def _toggle(self) -> None:
        (self._session.pause if self._session.playing else self._session.play)()

    def _seek(self, notch: int) -> None:
        self._session.seek(self._time_at(notch))

    def _time_at(self, notch: int) -> float:
        first, last = self._session.history.span()
        return first + (last - first) * notch / NOTCHES

    def _show_timeline(self) -> None:
        history = self._session.history
        first, last = history.span()
        notch = round(NOTCHES * (history.now - first) / (last - first)) if last > first else 0
        if notch == self.timeline.value:
            return
        # A handle that points at the present moment stays where the pointer has put it.
        if last == first or history.nearest(self._time_at(self.timeline.value)) != history.now:
            self.timeline.value = notch

    def _show_speed(self, speed: float) -> None:
        with self.speed.hold_sync():
            self.speed.options = [(f"{each:g}×", each) for each in sorted({*SPEEDS, speed})]
            self.speed.value = speed
            self.speed.send_state(["_options_labels", "index"])  # or the browser loses its place
