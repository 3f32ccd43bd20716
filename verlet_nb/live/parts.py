"""Small things that all of a view's widgets are made with."""

import html
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from . import screen

Send = Callable[..., Any]  # send(command, *arguments) runs a command, and shows what came of it
VERSION_7 = widgets.__version__.startswith("7.")  # which Colab has


def styled(widget: Any, *classes: str) -> Any:
    """The widget, with these classes of the style sheet."""
    widget._dom_classes = (*widget._dom_classes, *classes)
    return widget


def box(name: str, *children: Any) -> Any:
    return widgets.Box(children, _dom_classes=[name])


def button(words: str, tooltip: str, action: Callable[[], Any], *classes: str) -> Any:
    widget = widgets.Button(description=words, tooltip=tooltip, _dom_classes=classes)
    widget.on_click(lambda _: action())
    return widget


def folder(title: str, content: Any, *classes: str) -> Any:
    """A button that shows the content, by a rule of the style sheet. Colab draws no Accordion."""
    opener = widgets.ToggleButton(description=title, _dom_classes=["vn-opener"])
    return styled(box("vn-folder", opener, box("vn-inside", content)), *classes)


def hint(words: str) -> dict[str, str]:
    """A tooltip, as an argument for a slider, a dropdown or another widget that has a label."""
    return {"description_tooltip" if VERSION_7 else "tooltip": words}


def text(words: str, style: str = "vn-note") -> str:
    """Plain words as HTML."""
    return f'<div class="{style}">{html.escape(words)}</div>' if words else ""


def with_class_if(wanted: object, widget: Any, name: str) -> None:
    if bool(wanted) != (name in widget._dom_classes):
        (widget.add_class if wanted else widget.remove_class)(name)


def show_if(wanted: object, widget: Any) -> None:
    with_class_if(not wanted, widget, "vn-hidden")


def close_all(widget: Any) -> None:
    """Close a widget and all within it; ipywidgets keeps every open widget alive."""
    for name in ("children", "layout", "style"):
        parts = getattr(widget, name, ())
        for part in parts if isinstance(parts, tuple) else [parts]:
            close_all(part)
    if hasattr(widget, "fill_style"):
        screen.close_canvas(widget)
    widgets.Widget.close(widget)
