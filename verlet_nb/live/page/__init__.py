"""What a view puts on the page besides widgets: style sheets, and a script that reports back."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import anywidget
import ipywidgets as widgets
import traitlets

from ...core.language import in_script


class Report(NamedTuple):
    display: str  # a name for one place where the view is shown
    seen: bool
    sizes: dict[str, Any]  # see Stage.resize


def read(*names: str) -> str:
    """These files of this folder, end to end."""
    return "".join((Path(__file__).parent / name).read_text(encoding="utf-8") for name in names)


class Script(anywidget.AnyWidget):
    """A widget for inside a view. It runs once for each display, and calls `hear` with reports."""

    _esm = traitlets.Unicode().tag(sync=True)

    def __init__(self, hear: Callable[[Report], None]) -> None:
        parts = read("start.js", "reports.js", "input.js", "sight.js")
        code = f"function attach(view, model) {{\n{parts}return detach;\n}}\n{read('widget.js')}"
        super().__init__(_esm=in_script(code))
        self.on_msg(lambda _, content, buffers: hear(Report(**content)))


def style() -> Any:
    """Not the script's own, so that a page that lacks anywidget still has a view that plays."""
    sheets = read("view.css", "parts.css", "icons.css")
    return widgets.HTML(f"<style>{sheets}</style>", _dom_classes=["vn-hidden"])
