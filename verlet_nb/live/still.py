"""Display a view, and a still that takes its place where no widget can play.

The still is a plain PNG in an output of its own: Jupyter prefers even a dead widget to an image,
and its export to HTML spoils an image that is inside HTML.
"""

import base64
import json
from typing import Any

import ipywidgets as widgets
from IPython.display import DisplayHandle, display

from ..core.language import mark, tr
from . import page

PLAY = mark("To play this view, run the cells above it, and then its own cell, with Shift+Enter.")
# A plain image has no class. So its PNG has a comment, which a style sheet can find in its address.
OURS = "verlet_nb still"
COMMENT_AT = 33 + 8 + len("Comment\0")  # bytes into the file: after its header, and the chunk's


def bundle(widget: Any) -> dict[str, Any]:
    """What tells a page to show the widget. ipywidgets 7 has no method that gives this."""
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    words = repr(widget)
    short = words if len(words) <= 110 else f"{words[:110]}…"
    return {"text/plain": short, "application/vnd.jupyter.widget-view+json": view}


class Still:
    """`hider` belongs inside the widget, so that it works only while that is on the page."""

    def __init__(self, widget: Any) -> None:
        self._widget, self.comment = widget, f"{OURS} {widget.model_id}"
        image = _image_with(self.comment)
        rule = f"{image}, .jp-OutputArea-child:has({image}) {{ display: none; }}"
        self.hider = widgets.HTML(f"<style>{rule}</style>", _dom_classes=["vn-hidden"])
        self.is_shown, self._handle = False, DisplayHandle()

    def show(self, png: bytes) -> None:
        display(bundle(self._widget), raw=True)
        self._handle.display(_output(png), raw=True)
        self.is_shown = True
        # An export that is sanitised prints a style sheet as text, but leaves a script out.
        note = json.dumps(f"▶ {tr(PLAY)}", ensure_ascii=False)
        sheet = page.read("saved.css").replace("STILL", _image_with(OURS)).replace("NOTE", note)
        script = page.read("saved.js").replace("SHEET", json.dumps(sheet))
        display({"application/javascript": script, "text/plain": f"▶ {tr(PLAY)}"}, raw=True)

    def update(self, png: bytes) -> None:
        self._handle.update(_output(png), raw=True)


def _output(png: bytes) -> dict[str, str]:
    return {"image/png": base64.b64encode(png).decode()}


def _image_with(comment: str) -> str:
    """The selector of a PNG whose comment begins so. Base64 takes three bytes at a time."""
    whole = comment.encode()[-COMMENT_AT % 3 :]
    return f'img[src*="{base64.b64encode(whole[: len(whole) // 3 * 3]).decode()}"]'
