"""Sliders, dropdowns and checkboxes made from parameters, and kept in step with the models."""

import functools
import math
from typing import Any

import ipywidgets as widgets

from ..core import checks
from ..core.language import mark, tr
from ..core.model import Model
from ..core.params import Parameter, has_control, label, option, same
from ..lab import units
from .parts import Send, box, button, folder, hint
from .session.comparing import agreed
from .session.protocols import HasIdleSettings, OverrulesSettings
from .session.session import Session

OWN = mark("(your own)")  # a dropdown's entry for a value that is not on its list


class Controls:
    """A control for each parameter that the models share. `box` holds them."""

    def __init__(self, session: Session, chosen: Any, send: Send) -> None:
        self._session, self._send, self._first = session, send, session.models[0]
        main, rest = choose(session.models, chosen)
        self._shown = {name: getattr(self._first, name) for name in main + rest}  # on both sides
        self._sent, self._syncing = dict(self._shown), False
        self._layout = widgets.Layout(width="auto")
        self.widgets: dict[str, Any] = {}
        self.numbers: dict[str, Any] = {}  # the box beside each slider, to read and to type in
        rows = [self._row(name) for name in main]
        if self._first.presets and chosen is None and len(set(map(type, session.models))) == 1:
            buttons = [
                button(option(name), "", functools.partial(send, self._set, values))
                for name, values in self._first.presets.items()
            ]
            rows.insert(0, box("vn-presets", *buttons))
        if rest:
            rows.append(folder(tr("More settings"), box("vn-more", *map(self._row, rest))))
        self.box = box("vn-controls", *rows)

    def _row(self, name: str) -> Any:
        spec, value = self._first.parameters[name], self._shown[name]
        widget = self.widgets[name] = _control(spec, self._layout)
        _show(widget, spec, value)
        widget.observe(lambda _: self._syncing or self._send(self._apply, name), "value")
        if not isinstance(widget, (widgets.IntSlider, widgets.FloatSlider)):
            return widget
        # A slider's own number takes no comma, and silently fits what is typed to its ends.
        number = self.numbers[name] = widgets.Text(
            self._reading(name), **hint(tr(spec.help)), continuous_update=False,
            layout=self._layout, _dom_classes=["vn-number"],
        )  # fmt: skip
        number.observe(lambda c: self._syncing or self._send(self._enter, name, c.new), "value")
        unit = f" ({spec.unit})"
        widgets.dlink(
            (widget, "description"), (number, "description"), lambda d: d.removesuffix(unit)
        )
        widgets.dlink((widget, "disabled"), (number, "disabled"))
        return box("vn-slider", number, widget)

    def sync(self) -> None:
        """Show the models' values. A slider that is being dragged is left alone."""
        self._syncing = True
        try:
            for name, widget in self.widgets.items():
                spec, value = self._first.parameters[name], getattr(self._first, name)
                if not same(value, self._shown[name]):
                    self._shown[name] = self._sent[name] = value
                    _show(widget, spec, value)
                if name in self.numbers:
                    self.numbers[name].value = self._reading(name)
        finally:
            self._syncing = False

    def _reading(self, name: str) -> str:
        spec, value = self._first.parameters[name], getattr(self._first, name)
        in_use = self._first._in_use() if isinstance(self._first, OverrulesSettings) else {}
        used = float(f"{in_use[name]:.3g}") if name in in_use else value
        if math.isclose(used, value, rel_tol=0.005):
            return units.reading(spec, value)
        return tr("{value} in use", value=units.reading(spec, used))

    def _apply(self, name: str) -> None:
        # Read the widget now, not the event: after a burst of moves, only the last does any work.
        widget = self.widgets[name]
        value = widget.value
        if isinstance(widget, widgets.FloatSlider):
            # The browser rounds what it is sent, and sends that back: keep the exact value.
            near = abs(value - self._sent[name]) < 0.501 * widget.step
            value = self._sent[name] if near else float(f"{value:.12g}")
        if value != OWN and not same(value, self._shown[name]):  # or it is only an echo
            self._shown[name] = value
            self._set({name: value})

    def _enter(self, name: str, text: str) -> None:
        self._session.enter(name, text)
        self.sync()

    def _set(self, values: dict[str, Any]) -> None:
        self._session.set(**values)
        self.sync()  # if a value was refused, the control goes back


def choose(models: list[Model], chosen: Any) -> tuple[list[str], list[str]]:
    """The parameters to show, and those to tuck away under "More settings"."""
    first = models[0]
    shared = [name for name in first.parameters if all(name in m.parameters for m in models)]
    offered = [name for name in shared if has_control(first.parameters[name])]
    if chosen is not None:
        return checks.names("controls", chosen, offered), []
    offered = [name for name in offered if agreed(models, name)]  # the others are being compared
    idle = {name for m in models if isinstance(m, HasIdleSettings) for name in m._idle_settings()}
    offered = [name for name in offered if name not in idle]
    main = [name for name in dict.fromkeys(first.controls or offered) if name in offered]
    return main, [name for name in offered if name not in main]


def _control(spec: Parameter, layout: Any) -> Any:
    common = {"description": label(spec.title, spec.unit), "layout": layout} | hint(tr(spec.help))
    if spec.choices:
        return widgets.Dropdown(options=[(option(c), c) for c in spec.choices], **common)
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
        if any(same(value, each) for _, each in widget.options):
            widget.value = value
        else:
            with widget.hold_sync():
                widget.options = [*(o for o in widget.options if o[1] is not OWN), (tr(OWN), OWN)]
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
