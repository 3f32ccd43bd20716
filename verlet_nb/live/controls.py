"""Sliders, dropdowns and checkboxes made from parameters, and kept in step with the models."""

import html
import math
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from ..core import checks
from ..core.model import Model
from ..core.params import Parameter, has_control, label, same

OWN = "(your own)"  # a dropdown's entry for a value that is not on its list


class Controls:
    """A control for each parameter that the models share. `box` holds them."""

    def __init__(self, models: list[Model], chosen: Any, on_change: Callable[..., None]) -> None:
        self.models, first = models, models[0]
        main, rest = _choose(models, chosen)
        self._shown = {name: getattr(first, name) for name in main + rest}  # on both sides
        self._sent, self._syncing = dict(self._shown), False
        layout = widgets.Layout(width="auto")
        self.widgets = {name: _control(first.parameters[name], layout) for name in main + rest}
        for name, widget in self.widgets.items():
            _show(widget, first.parameters[name], self._shown[name])
            widget.observe(
                lambda _, name=name: None if self._syncing else on_change(self._apply, name),
                "value",
            )
        rows: list[Any] = [self.widgets[name] for name in main]
        if first.presets and chosen is None and len(set(map(type, models))) == 1:
            buttons = [button(name) for name in first.presets]
            for widget, values in zip(buttons, first.presets.values()):
                widget.on_click(lambda _, values=values: on_change(self._set, values))
            rows.insert(0, row(*buttons))
        if rest:
            more = widgets.VBox([self.widgets[name] for name in rest])
            rows.append(widgets.Accordion([more], titles=["More settings"]))
        self.box = widgets.VBox(rows)
        self.box.add_class("vn-controls")

    def sync(self) -> None:
        """Show the values that were set from code. A slider that is being dragged is left alone."""
        for name, widget in self.widgets.items():
            value = getattr(self.models[0], name)
            if not same(value, self._shown[name]):
                self._shown[name], self._sent[name], self._syncing = value, value, True
                try:
                    _show(widget, self.models[0].parameters[name], value)
                finally:
                    self._syncing = False

    def _apply(self, name: str) -> None:
        # Read the widget now, not the event: after a burst of moves, only the last does any work.
        widget = self.widgets[name]
        value = widget.value
        if isinstance(widget, widgets.FloatSlider):
            # The browser rounds what it is sent, and sends that back: keep the exact value.
            near = abs(value - self._sent[name]) < 0.501 * widget.step
            value = self._sent[name] if near else float(f"{value:.12g}")
        if value != OWN:
            self._shown[name] = value
            self._set({name: value})

    def _set(self, values: dict[str, Any]) -> None:
        try:
            for model in self.models:
                model.set(**values)
        finally:
            self.sync()  # if a value was refused, the control goes back


def agreed(models: list[Model], name: str) -> bool:
    """Have all the models the same value of this parameter?"""
    return all(same(getattr(model, name), getattr(models[0], name)) for model in models)


def _choose(models: list[Model], chosen: Any) -> tuple[list[str], list[str]]:
    """The parameters to show, and those to tuck away under "More settings"."""
    first = models[0]
    shared = [name for name in first.parameters if all(name in m.parameters for m in models)]
    offered = [name for name in shared if has_control(first.parameters[name])]
    if chosen is not None:
        return checks.names("controls", chosen, offered), []
    offered = [name for name in offered if agreed(models, name)]  # the others are being compared
    main = [name for name in dict.fromkeys(first.controls or offered) if name in offered]
    return main, [name for name in offered if name not in main]


def _control(spec: Parameter, layout: Any) -> Any:
    common = {"description": label(spec.name, spec.unit), "tooltip": spec.help, "layout": layout}
    if spec.choices:
        return widgets.Dropdown(options=[(str(c), c) for c in spec.choices], **common)
    if spec.kind is bool:
        return widgets.Checkbox(indent=False, **common)
    low, high = _ends(spec)
    slider = widgets.IntSlider if spec.kind is int else widgets.FloatSlider
    return slider(min=low, max=high, **common)


def _ends(spec: Parameter) -> tuple[float, float]:
    assert spec.low is not None and spec.high is not None
    low, high = max(spec.low, spec.valid[0]), min(spec.high, spec.valid[1])
    return (math.ceil(low), math.floor(high)) if spec.kind is int else (low, high)


def _show(widget: Any, spec: Parameter, value: Any) -> None:
    """Put a value on a control. A slider stretches to hold it, and shrinks back when it can."""
    if isinstance(widget, widgets.Dropdown):
        if any(same(value, option) for _, option in widget.options):
            widget.value = value
        else:
            with widget.hold_sync():
                widget.options = [*(o for o in widget.options if o[0] != OWN), (OWN, OWN)]
                widget.value = OWN
    elif isinstance(widget, widgets.Checkbox):
        widget.value = value
    else:
        _slide(widget, spec, value)


def _slide(slider: Any, spec: Parameter, value: Any) -> None:
    low, high = _ends(spec)
    with slider.hold_sync():
        with slider.hold_trait_notifications():
            slider.min, slider.max, slider.value = min(low, value), max(high, value), value
        if spec.kind is float:
            digits = _digits(high - low, value)
            slider.step, slider.readout_format = 10.0**-digits, f".{max(digits, 0)}f"
        # In any other order, the browser fits the value to the old ends and sends the result back.
        slider.send_state(["min", "max", "step", "readout_format", "value"])


def _digits(span: float, value: float) -> int:
    """Decimals for a slider: enough for a hundred steps, and enough to say 9.81."""
    digits = -math.floor(math.log10(span / 100))
    while round(value, digits) != value and 10.0**-digits > abs(value) / 1000 and digits < 9:
        digits += 1
    return digits


def button(words: str, tooltip: str = "") -> Any:
    """A button that is as wide as its words."""
    return widgets.Button(description=words, tooltip=tooltip, layout={"width": "auto"})


def row(*children: Any) -> Any:
    """A row that wraps when it is too long."""
    box = widgets.HBox(children)
    box.add_class("vn-row")
    return box


def text(words: str, style: str = "vn-note") -> str:
    """Plain words as HTML."""
    return f'<div class="{style}">{html.escape(words)}</div>' if words else ""
