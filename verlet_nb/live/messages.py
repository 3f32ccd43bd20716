"""The card that lies over the picture, with an error, a notice or a download."""

import base64
import html
import mimetypes
from typing import Any

import ipywidgets as widgets

from .parts import Send, box, button, show_if, text
from .session.export import Export
from .session.session import Session

ADVICE = "Press Reset to start again. If you have mended your code, run this view's cell again."


class Messages:
    def __init__(self, session: Session, send: Send) -> None:
        self._session = session
        self.words = widgets.HTML()
        close = button("Close", "Close", lambda: send(session.dismiss), "vn-close")
        self.box = box("vn-messages", self.words, close)
        self._shown: Any = None
        self.waiting = False  # for an export: were the last file shown now, the page would fetch it

    def show(self) -> None:
        session = self._session
        said = session.error, session.refusal, session.notice, session.exported
        if said != self._shown and not self.waiting:
            self._shown = said
            error = text(session.error, "vn-error") + text(ADVICE * bool(session.error))
            warnings = "".join(text(words, "vn-warning") for words in said[1:3])
            self._say(error + warnings + (_download(session.exported) if session.exported else ""))

    def wait(self) -> None:
        """An export can take seconds, in which the kernel can say nothing."""
        self._shown, self.waiting = None, True
        self._say(text("Making the file…", "vn-making"))

    def _say(self, markup: str) -> None:
        self.words.value = markup
        show_if(markup, self.box)


def _download(export: Export) -> str:
    """The page's script clicks these links. Without it, the reader does."""
    if export.code:
        return text(export.code, "vn-code")
    if export.link:
        address = html.escape(export.link)
        opener = f'<a class="vn-open" href="{address}" target="_blank">This link</a>'
        return f"{opener} starts the scene with these settings:{text(export.link, 'vn-code')}"
    links = []
    for name, content in export.files.items():
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        address = f"data:{kind};base64,{base64.b64encode(content).decode()}"
        name = html.escape(name)
        links.append(f'<a class="vn-link" download="{name}" href="{address}">{name}</a>')
    return (
        f'<div class="vn-download">Download, at t = {export.time:.2f} s: {", ".join(links)}</div>'
    )
