"""The bar above the picture: the tools, what to graph, and the exports."""

from collections.abc import Callable
from functools import partial
from typing import Any

import ipywidgets as widgets

from ..core import browser
from ..core.params import label
from .parts import Send, box, button, folder
from .session.pointer import HINTS
from .session.session import FILM_SECONDS, Session

ONE_CLICK = {  # for each kind of export, its button's words and tooltip
    "picture": ("Picture", "Download the picture as PNG"),
    "film": ("GIF", f"Download the last {FILM_SECONDS} seconds as a GIF"),
    "graph": ("Graph", "Download the graph as PNG"),
    "data": ("Data", "Download the measurements as CSV"),
}
LINK = {"link": ("Link", "Get a link to this scene with these settings")}  # only in a site
MORE = {
    "picture_svg": "Picture as SVG",
    "picture_pdf": "Picture as PDF",
    "graph_pdf": "Graph as PDF",
    "data_comma": "Data with decimal commas",
    "state": "State, for vn.load",
    "code": "Code for these settings",
}


class Toolbar:
    def __init__(self, session: Session, send: Send, export: Callable[[str], None]) -> None:
        self._session, self._send = session, send
        hints = [HINTS[tool] for tool in session.tools]
        self.tool = widgets.ToggleButtons(options=session.tools, tooltips=hints)
        self.tool.observe(lambda change: send(session.choose_tool, change.new), "value")
        self.ticks: dict[str, Any] = {}  # a checkbox for each measurement
        self._quantities = box("vn-list")
        one_click = ONE_CLICK | (LINK if browser.site() else {})
        offered = one_click | {kind: (words, "") for kind, words in MORE.items()}
        self.exports = {
            kind: button(words, tooltip, partial(export, kind), "vn-export")
            for kind, (words, tooltip) in offered.items()
        }
        more = folder("More", box("vn-list", *map(self.exports.get, MORE)), "vn-menu")
        self.box = box(
            "vn-toolbar",
            self.tool,
            folder("Show graph", self._quantities, "vn-menu", "vn-graphs"),
            box("vn-exports", *map(self.exports.get, one_click), more),
        )

    def offer(self, measurements: list[str]) -> None:
        """Fill the graph's menu."""
        for name in measurements:
            tick = widgets.Checkbox(name in self._session.graphed, description=label(name))
            tick.observe(partial(self._send, self._graph, name), "value")
            self.ticks[name] = tick
        self._quantities.children = list(self.ticks.values())

    def _graph(self, name: str, tick: Any) -> None:
        others = [each for each in self._session.graphed if each != name]
        self._session.choose_graph(others + [name] * tick.new)
