"""The bar above the picture: the tools, what to graph, and the exports."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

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
        self.exports = {
            kind: button(words, tooltip, lambda kind=kind: export(kind), "vn-export")  # type: ignore[misc]
            for kind, (words, tooltip) in (
                ONE_CLICK | {k: (v, "") for k, v in MORE.items()}
            ).items()
        }
        more = folder("More", box("vn-list", *map(self.exports.get, MORE)), "vn-menu")
        self.box = box(
            "vn-toolbar",
            self.tool,
            folder("Show graph", self._quantities, "vn-menu", "vn-graphs"),
            box("vn-exports", *map(self.exports.get, ONE_CLICK), more),
        )

    def offer(self, measurements: list[str]) -> None:
        """Fill the graph's menu."""
        for name in measurements:
            tick = widgets.Checkbox(name in self._session.graphed, description=label(name))
            tick.observe(
                lambda change, name=name: self._send(self._graph, name, change.new), "value"
            )
            self.ticks[name] = tick
        self._quantities.children = list(self.ticks.values())

    def _graph(self, name: str, wanted: bool) -> None:
        others = [each for each in self._session.graphed if each != name]
        self._session.choose_graph(others + [name] * wanted)
