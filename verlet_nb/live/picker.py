"""The gallery: pick a scene and play it."""

import inspect
from typing import Any

import ipywidgets as widgets

from ..core import checks
from ..core.language import mark, tr
from ..scenes.catalog import SCENES
from . import page
from .clock import Kernel
from .parts import box, button, close_all, styled, text
from .session import export
from .still import Still, bundle
from .view import View

LINKED = mark("From the link")


class Gallery(widgets.VBox):
    """`picker` chooses the scene, and `view` is the View of it."""

    def __init__(self, scene: str, large: bool, link: str = "") -> None:
        super().__init__()
        self._link = link
        options = [(tr(name), name) for name in [LINKED] * bool(link) + list(SCENES)]
        self.picker = widgets.Dropdown(description=tr("scene"), options=options, value=scene)
        self._about = widgets.HTML()
        self._header = box("vn-scenes", self.picker, self._about)
        self.add_class("vn-gallery")
        if large:
            self.add_class("vn-large")
        self._kernel = Kernel()
        self._still = Still(self)
        self._styles = [page.style(), self._still.hider]  # which outlast each scene's view
        self._show()
        self.picker.observe(self._kernel.deferred(lambda _: self._show()), "value")

    def _show(self) -> None:
        old, name = getattr(self, "view", None), self.picker.value
        refusal = []
        try:
            models, options = (
                export.read_link(self._link) if name == LINKED else ([SCENES[name]()], {})
            )
            self.view: View = View(*models, **options)
        except Exception as error:
            if name != LINKED:
                raise
            self.view, refusal = View(SCENES["Rope"](), playing=False), [self._refusal(error)]
        self.view._front.stills.append(self._still)
        about = (inspect.getdoc(type(self.view.model)) or "").splitlines()[0]
        self._about.value = "" if refusal else text(tr(about))
        self.children = [self._header, *(refusal or [self.view]), *self._styles]
        if old:  # a message that is still on its way to a closed widget is logged as a warning
            old._front.stills.remove(self._still)
            old.pause()
            self._kernel.after(2, old.close)

    def _refusal(self, error: Exception) -> Any:
        """It stands in place of the view, so that no one takes another scene for the link's."""
        words = widgets.HTML(
            text(tr("This link cannot be opened: {cause}", cause=error), "vn-warning")
        )
        close = button(
            tr("Close"), tr("Go on to the gallery"), lambda: self.picker.set_trait("value", "Rope")
        )
        return styled(box("vn-view", words, close), "vn-refusal")

    def close(self) -> None:
        if getattr(self, "comm", None) is not None:
            self.view.close()
            close_all(self)

    def __repr__(self) -> str:
        return f"gallery({self.picker.value!r})"

    def _ipython_display_(self) -> None:
        self.view._front.show_as(self._still)

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return self.view._repr_mimebundle_(**options) | bundle(self)


def gallery(scene: str = "Rope", *, large: bool = False) -> Gallery:
    """One widget to pick and play any built-in scene. `large` suits a projector."""
    return Gallery(checks.choice("scene", scene, SCENES), checks.flag("large", large))


def linked(link: str) -> Gallery:
    """The gallery of a site. `link` is what follows the # of its address."""
    return Gallery(LINKED if link else "Rope", True, link)
