"""The widgets of a view, laid out. The View gives them their behaviour."""

from typing import Any

import ipywidgets as widgets

from ..model import Model, picture_of, same
from ..params import describe, label
from ..picture import Picture
from . import surface
from .controls import row, text
from .export import KINDS
from .history import SPAN
from .pointer import HINTS
from .screen import Screen

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1, 2)
CODE = "code"


class Panel:
    """Canvases with the transport under them, and the graph and the controls beside them."""

    def __init__(self, models: list[Model], measured: list[str], controls: Any) -> None:
        pixels = 1280 if len(models) == 1 else 800
        self.screens = [Screen(first_picture(model), pixels) for model in models]
        self.captions = [widgets.HTML() for _ in models]
        self.graph = Screen(Picture(bounds=(0, 0, 300, 150)), 600)
        self.play = widgets.Button(description="Pause", layout={"width": "5.2em"})
        self.step, self.reset, self.export = (
            widgets.Button(description=words, tooltip=tip, layout={"width": "auto"})
            for words, tip in (
                ("Step", "One frame"),
                ("Reset", "Start again"),
                ("Export", "Make the file"),
            )
        )
        self.speed = widgets.Dropdown(description="speed", options=[(f"{s:g}×", s) for s in SPEEDS])
        tools = [*dict.fromkeys(tool for model in models for tool in model.tools), "ruler"]
        self.tool = widgets.ToggleButtons(options=tools, tooltips=[HINTS[tool] for tool in tools])
        self.timeline = widgets.FloatSlider(
            0, min=-SPAN, max=0, step=0.05, description="rewind (s)", readout_format=".1f",
            tooltip="Go back in time, change a setting, and play on from there",
        )  # fmt: skip
        self.graphed = widgets.Dropdown(description="graph")
        self.graphed.options = [("none", ()), *((label(name), (name,)) for name in measured)]
        self.kind = widgets.Dropdown(description="save", options=[*KINDS, CODE])
        self.time, self.status, self.output = widgets.HTML(), widgets.HTML(), widgets.HTML()

        framed = [widgets.VBox([c, s.widget]) for c, s in zip(self.captions, self.screens)]
        stage = [
            _styled(widgets.HBox(framed), "vn-screens"),
            row(self.play, self.step, self.reset, self.speed, self.time, self.tool),
            row(self.timeline),
            row(self.graphed, self.kind, self.export),
            self.status,
            self.output,
        ]
        left = _styled(widgets.VBox(stage), "vn-stage")
        if len(models) > 1:  # they need all the spare width
            left.layout.flex = "100 1 480px"
        side = _styled(widgets.VBox([self.graph.widget, controls]), "vn-side")
        self.box = _styled(widgets.HBox([left, side]), "vn-main")

    def choose(self, dropdown: Any, value: Any, words: str) -> None:
        """Select a value that may not be on the list yet."""
        if value not in [option for _, option in dropdown.options]:
            with dropdown.hold_trait_notifications():
                dropdown.options = [*dropdown.options, (words, value)]
        dropdown.value = value

    def caption(self, captions: list[str]) -> None:
        for widget, words in zip(self.captions, captions):
            widget.value = text(words, "vn-caption")
            widget.layout.display = None if words else "none"


def _styled(widget: Any, name: str) -> Any:
    widget.add_class(name)
    return widget


def first_picture(model: Model) -> Picture:
    """The model's picture, or an empty one: the view will show the error, and Reset may mend it."""
    try:
        return picture_of(model)
    except Exception:
        return Picture(bounds=(0, 0, 8, 5))


def differences(models: list[Model]) -> list[str]:
    """For each model, words for what sets it apart from the others."""
    first = models[0]
    if len(set(map(type, models))) > 1:
        return [type(model).__name__ for model in models]
    names = [
        n
        for n in first.parameters
        if not all(same(getattr(m, n), getattr(first, n)) for m in models)
    ]
    names = [name for name in names if first.parameters[name]._has_control]
    return [
        ", ".join(describe(n, getattr(m, n), m.parameters[n].unit) for n in names) for m in models
    ]


def close_all(widget: Any) -> None:
    """Close a widget and all within it; ipywidgets keeps every open widget alive."""
    for name in ("children", "layout", "style"):
        parts = getattr(widget, name, ())
        for part in parts if isinstance(parts, tuple) else [parts]:
            close_all(part)
    if hasattr(widget, "fill_style"):
        surface.close(widget)
    widgets.Widget.close(widget)
