"""What a view has to say, beside its picture: errors, warnings, downloads and its ending."""

import base64
import html
import mimetypes
from typing import Any

import ipywidgets as widgets

from ..core.language import mark, tr
from .parts import Send, box, button, show_if, text
from .session.export import Export
from .session.session import Session

ADVICE = mark(
    "Press Reset to start again. If you have corrected your code, run this view's cell again."
)
FAILED = mark("The simulation has failed. Press Reset to start again.")  # for the projector


class Notices:
    def __init__(self, session: Session, send: Send) -> None:
        self._session = session
        self.words, self.status, self.ending = (widgets.HTML() for _ in range(3))
        close = button(tr("Close"), tr("Close"), lambda: send(session.dismiss), "vn-close")
        again = button(tr("Play again"), "", lambda: send(session.play_again), "vn-again")
        self._card, self._end = (
            box("vn-messages", self.words, close),
            box("vn-ending", self.ending, again),
        )
        self.box = box("vn-notices", self._card, self._end, self.status)
        self._shown: Any = None
        self.waiting = False  # for an export: were the last file shown now, the page would fetch it

    def show(self, status: str) -> None:
        session = self._session
        self.status.value, self.ending.value = text(status, "vn-status"), text(session.ending)
        show_if(session.ending, self._end)
        said = session.error, session.refusal, session.notice, session.exported
        if said != self._shown and not self.waiting:
            self._shown = said
            warnings = "".join(text(words, "vn-warning") for words in said[1:3])
            download = _download(session.exported) if session.exported else ""
            self._say(_error(session.error) * bool(session.error) + warnings + download)

    def wait(self) -> None:
        """An export can take seconds, in which the kernel can say nothing."""
        self._shown, self.waiting = None, True
        self._say(text(tr("Making the file…"), "vn-making"))

    def _say(self, markup: str) -> None:
        self.words.value = markup
        show_if(markup, self._card)


def _error(words: str) -> str:
    """The style sheet shows either the Python or the plain sentence."""
    python = text(words, "vn-error vn-python") + text(tr(ADVICE), "vn-note vn-python")
    return python + text(tr(FAILED), "vn-no-python")


def _download(export: Export) -> str:
    """The page's script clicks these links. Without it, the reader does."""
    copy = f'<button class="vn-copy">{html.escape(tr("Copy"))}</button>'
    if export.code:
        return copy + text(export.code, "vn-code")
    if export.link:
        address, words = (
            html.escape(export.link),
            tr("This link starts the scene with these settings:"),
        )
        opener = f'<a class="vn-open" href="{address}" target="_blank">{html.escape(words)}</a>'
        return copy + opener + text(export.link, "vn-code")
    links = []
    for name, content in export.files.items():
        kind = mimetypes.guess_type(name)[0] or "application/octet-stream"
        address = f"data:{kind};base64,{base64.b64encode(content).decode()}"
        name = html.escape(name)
        links.append(f'<a class="vn-link" download="{name}" href="{address}">{name}</a>')
    words = tr("Download, at t = {time:.2f} s:", time=export.time)
    if export.since is not None:
        words = tr("Download, from t = {since:.2f} s to {time:.2f} s:", **export._asdict())
    return f'<div class="vn-download">{html.escape(words)} {", ".join(links)}</div>'
