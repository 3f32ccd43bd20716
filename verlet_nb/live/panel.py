"""The widgets of a view, laid out. The View gives them their behaviour."""

from typing import Any

import ipywidgets as widgets

from ..core.checks import Array
from ..core.model import Model, picture_of
from ..core.params import describe, has_control, label
from ..core.picture import Picture
from ..lab.rows import Rows
from ..scenes.catalog import name_of
from . import surface
from .bars import bars
from .controls import agreed, button, row, text
from .export import KINDS
from .graph import graph
from .history import SPAN
from .pointer import HINTS
from .screen import FULL, Screen

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1, 2)
CODE = "code"


class Panel:
    """Canvases with the transport under them, and the graph and the controls beside them."""

    def __init__(
        self, models: list[Model], labels: list[str] | None, controls: Any, barred: tuple[str, ...]
    ) -> None:
        self._models, self._labels = models, labels
        pixels = FULL if len(models) == 1 else 800
        self.screens = [Screen(_first_picture(model), pixels) for model in models]
        self.graph = Screen(Picture(bounds=(0, 0, 300, 150)), 600)
        self.barred = list(barred)
        self.bars = [Screen(Picture(bounds=(0, 0, 300, 20 * len(barred))), 600)] if barred else []
        self._captions = [widgets.HTML() for _ in models]
        self.time, self.status, self.output = widgets.HTML(), widgets.HTML(), widgets.HTML()

        self.play = widgets.Button(description="Pause", layout={"width": "5.2em"})
        self.step, self.reset = button("Step", "One frame"), button("Reset", "Start again")
        self.speed = widgets.Dropdown(description="speed", options=[(f"{s:g}×", s) for s in SPEEDS])
        tools = [*dict.fromkeys(tool for model in models for tool in model.tools), "ruler"]
        self.tool = widgets.ToggleButtons(options=tools, tooltips=[HINTS[tool] for tool in tools])
        self.timeline = widgets.FloatSlider(
            0, min=-SPAN, max=0, step=0.05, description="rewind (s)", readout_format=".1f",
            tooltip="Go back in time, change a setting, and play on from there",
        )  # fmt: skip
        self.graphed = widgets.Dropdown(description="graph", options=[("none", ())])
        self.kind = widgets.Dropdown(description="save", options=[*KINDS, CODE])
        self.export = button("Export", "Make the file")
        self.box = self._laid_out(controls)

    def _laid_out(self, controls: Any) -> Any:
        framed = [widgets.VBox([c, s.widget]) for c, s in zip(self._captions, self.screens)]
        stage = [
            _styled(widgets.HBox(framed), "vn-screens"),
            row(self.play, self.step, self.reset, self.speed, self.time, self.tool),
            row(self.timeline),
            row(self.graphed, self.kind, self.export),
            self.status,
            self.output,
        ]
        left = _styled(widgets.VBox(stage), "vn-stage")
        if len(framed) > 1:  # they need all the spare width
            left.layout.flex = "100 1 480px"
        charts = [screen.widget for screen in (*self.bars, self.graph)]
        side = _styled(widgets.VBox([*charts, controls]), "vn-side")
        return _styled(widgets.HBox([left, side]), "vn-main")

    def choose(self, dropdown: Any, value: Any, words: str) -> None:
        """Select a value that may not be on the list yet."""
        _extend(dropdown, [(words, value)])
        dropdown.value = value

    def offer(self, measured: list[str]) -> None:
        """Put these measurements on the graph's menu."""
        _extend(self.graphed, [(label(name), (name,)) for name in measured])

    def captions(self) -> list[str]:
        return self._labels or _differences(self._models)

    def report(self, status: str, rows: list[Rows], data: dict[str, Array]) -> None:
        """Bring the words and the graph up to date."""
        captions = self.captions()
        for widget, words in zip(self._captions, captions):
            widget.value = text(words, "vn-caption")
            widget.layout.display = None if words else "none"
        self.time.value = text(f"t = {self._models[0].time:.2f} s", "vn-time")
        self.status.value = text(status)
        for screen in self.bars:
            picture = bars(self._models, rows, self.barred, captions)
            screen.fit(picture)
            screen.paint(picture)
        if self.graphed.value:
            picture = graph(self._models, rows, self.graphed.value, captions, data)
            self.graph.fit(picture)
            self.graph.paint(picture)


def _extend(dropdown: Any, entries: list[tuple[str, Any]]) -> None:
    """Add to a dropdown what it lacks, and keep its choice."""
    known, chosen = [value for _, value in dropdown.options], dropdown.value
    if new := [entry for entry in entries if entry[1] not in known]:
        with dropdown.hold_sync():
            dropdown.options = [*dropdown.options, *new]
            dropdown.value = chosen
            dropdown.send_state(["_options_labels", "index"])  # or the browser loses its place


def _styled(widget: Any, name: str) -> Any:
    widget.add_class(name)
    return widget


def _first_picture(model: Model) -> Picture:
    """The model's picture, or an empty one: the view will show the error, and Reset may mend it."""
    try:
        return picture_of(model)
    except Exception:
        return Picture(bounds=(0, 0, 8, 5))


def _differences(models: list[Model]) -> list[str]:
    """For each model, words for what sets it apart from the others."""
    if len(set(map(type, models))) > 1:
        return [name_of(type(model)) for model in models]
    specs = models[0].parameters.values()
    varied = [spec for spec in specs if has_control(spec) and not agreed(models, spec.name)]
    return [", ".join(describe(s.name, getattr(m, s.name), s.unit) for s in varied) for m in models]


def close_all(widget: Any) -> None:
    """Close a widget and all within it; ipywidgets keeps every open widget alive."""
    for name in ("children", "layout", "style"):
        parts = getattr(widget, name, ())
        for part in parts if isinstance(parts, tuple) else [parts]:
            close_all(part)
    if hasattr(widget, "fill_style"):
        surface.close(widget)
    widgets.Widget.close(widget)
