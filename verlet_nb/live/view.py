"""View: any Model, live in a notebook."""

import base64
import contextlib
import time
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.core.getipython import get_ipython

from ..core import checks, jit, notices
from ..core.model import Model, picture_of, require_model
from ..core.params import label
from ..lab.fitting.result import Fit, dots
from ..lab.rows import coordinate
from ..lab.run import Run
from . import export
from .clock import Clock
from .controls import Controls, text
from .panel import CODE, Panel, close_all
from .player import Player, explain
from .pointer import Pointer
from .presence import Presence
from .thumbnail import thumbnail

MAX_MODELS = 6


class View(widgets.VBox):
    """A live canvas with sliders. Give several models to see them side by side on one clock.

    `controls` names the parameters that get a control, `graph` the measurements to graph, `bars`
    those to show as bars, and `labels` the captions. The view plays the models, not copies.
    Given the result of `fit`, it plays a copy of the fitted model, with the data on its graph.

    >>> view = vn.View(vn.Pendulum(), vn.Pendulum(gravity=1.62), graph="angle")
    >>> view.code
    "vn.View(vn.Pendulum(), vn.Pendulum(gravity=1.62), graph=['angle'])"
    """

    def __init__(
        self,
        *models: Any,
        controls: Any = None,
        graph: Any = (),
        labels: Any = None,
        speed: float = 1,
        playing: bool = True,
        bars: Any = (),
    ) -> None:
        self.models, self._data = _read_models(models)
        self.model = self.models[0]
        self.error = ""  # why it has paused, if it was not asked to
        self._notice = ""  # a model's warning, which stays until Play or Reset is pressed
        graphed = _read_measured("graph", graph, self.models) or tuple(self._data)
        barred = _read_measured("bars", bars, self.models)
        labels = None if labels is None else _read_labels(labels, len(self.models))
        speed, playing = _read_speed(speed), checks.flag("playing", playing)
        self._controls = Controls(self.models, controls, self._on_control)
        self.controls = self._controls.widgets

        super().__init__()
        self._clock = Clock(self._tick, self._is_watched)
        with jit.uncompiled():
            self._player = Player(self.models, [*graphed, *barred, *self._data])
            panel = self._panel = Panel(self.models, labels, self._controls.box, barred)
        self._pointers = [Pointer(m, s, self._on_input) for m, s in zip(self.models, panel.screens)]
        on_page = self._clock.deferred(self._on_page)
        self._presence = Presence(self, panel.screens[0].canvas, on_page)
        self.children = [panel.box, *self._presence.widgets]
        self.add_class("vn-view")
        self._stale, self._scrubbed, self._frames, self._begun = True, False, 0, False
        self._painted: tuple[Any, ...] = ()  # what was true when it last looked
        self._connect()
        panel.choose(panel.graphed, graphed, ", ".join(map(label, graphed)))
        self._on_graph()
        self._on_tool()
        self.speed = speed
        self._set_playing(playing)
        jit.compile_in_background()

    # What a program can do with it

    @property
    def playing(self) -> bool:
        return self._presence.playing

    def play(self) -> None:
        self.error = self._notice = self._panel.output.value = ""
        self._set_playing(True)

    def pause(self) -> None:
        self._set_playing(False)

    def step(self) -> None:
        """Pause, and move on by one frame."""
        self.pause()
        self._panel.timeline.value = 0
        self._guarded(self._player.step)

    def reset(self) -> None:
        """Start again with the present settings. After an error, this also plays."""
        failed = self.error
        self.error = self._notice = self._panel.output.value = ""
        self._guarded(self._player.reset)
        self._set_playing(not self.error and (self.playing or bool(failed)))

    def seek(self, time: float) -> None:
        """Pause, and go back to `time` (s), as nearly as the last 20 s are remembered."""
        time = checks.number("time", time, 0, unit="s")
        self.pause()
        self._guarded(self._player.history.seek, time)

    @property
    def speed(self) -> float:
        """Simulated seconds for each second on the clock."""
        return self._panel.speed.value

    @speed.setter
    def speed(self, value: float) -> None:
        value = _read_speed(value)
        self._panel.choose(self._panel.speed, value, f"{value:g}×")

    @property
    def run(self) -> Run:
        """What was just played, about the last 7,200 frames. For several models, see `runs`."""
        return self.runs[0]

    @property
    def runs(self) -> list[Run]:
        return self._player.history.runs()

    @property
    def code(self) -> str:
        """The line of Python that makes a view with the present settings."""
        return export.code(self.models, list(self._panel.graphed.value), self._panel.barred)

    def close(self) -> None:
        """Stop for good, and take the view off the page."""
        if getattr(self, "comm", None) is not None and hasattr(self, "_presence"):
            self._view_count = None  # or the browser reports its going to a closed widget
            self._clock.stop()
            self._player.history.clear()
            self._watcher.stop()
            for widget in (self._clock.link, self._clock.ping, self._clock.pong, self):
                close_all(widget)

    def __repr__(self) -> str:
        return f"View({', '.join(map(repr, self.models))})"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        bundle = super()._repr_mimebundle_(**options)
        with jit.uncompiled(), contextlib.suppress(Exception):  # playing will show the error
            still = thumbnail([picture_of(model) for model in self.models])
            bundle["image/png"] = base64.b64encode(still).decode()
        return bundle

    # Events

    def _connect(self) -> None:
        panel = self._panel
        for button, action in (
            (panel.play, lambda: self.pause() if self.playing else self.play()),
            (panel.step, self.step),
            (panel.reset, self.reset),
            (panel.export, lambda: self._on_control(self._export)),
        ):
            button.on_click(lambda _, action=action: self._on_input(action))
        for control, action in (
            (panel.tool, self._on_tool),
            (panel.graphed, self._on_graph),
            (panel.timeline, self._on_timeline),
        ):
            control.observe(lambda _, action=action: self._on_input(action), "value")
        on_ready = self._clock.deferred(lambda: self._guarded(self._first_paint))
        for screen in (*panel.screens, *panel.bars, panel.graph):
            screen.canvas.on_client_ready(on_ready)
        self._watcher = notices.Watcher(self.models, self._model_changed)

    def _on_input(self, action: Callable[..., None], *args: Any) -> None:
        self._presence.used_at = time.monotonic()
        self._clock.deferred(self._guarded)(action, *args)

    def _on_control(self, action: Callable[..., None], *args: Any) -> None:
        """A refused setting or export is explained, but is no reason to stop playing."""

        def attempt() -> None:
            try:
                self._panel.output.value = text(self.error or self._notice, "vn-error")
                action(*args)
            except Exception as error:
                self._panel.output.value = text(explain(error), "vn-error")

        self._on_input(attempt)

    def _on_page(self) -> None:
        self._stale, self._presence.used_at = True, time.monotonic()
        if not self._presence.displayed:
            self._player.history.moments.clear()  # twenty re-runs must not keep twenty timelines
        self._clock.wake()

    def _on_tool(self) -> None:
        tool = self._panel.tool.value
        for pointer in self._pointers:
            pointer.choose(tool if tool == "ruler" or tool in pointer.model.tools else "grab")

    def _on_graph(self) -> None:
        self._panel.graph.widget.layout.display = None if self._panel.graphed.value else "none"

    def _on_timeline(self) -> None:
        back, history = self._panel.timeline.value, self._player.history
        if back < 0 or (not self.playing and self.model.time < history.latest() and self._scrubbed):
            self.seek(max(0, history.latest() + back))
            self._scrubbed = True

    def _model_changed(self, restarted: bool) -> None:
        if restarted:
            self._player.history.clear()
        self._controls.sync()
        self._stale = True

    def _export(self) -> None:
        kind, graphed = self._panel.kind.value, list(self._panel.graphed.value)
        if kind == CODE:
            self._panel.output.value = text(self.code, "vn-code")
            return
        with notices.collected() as heard:  # they go beside the links, not in their place
            captions = self._panel.captions()
            links = export.links(kind, self.models, self.runs, graphed, captions, self._data)
        self._panel.output.value = links + "".join(text(str(n), "vn-error") for n in heard[-1:])

    # Frames

    def _set_playing(self, playing: bool) -> None:
        self._presence.playing, self._stale = playing, True
        self._panel.play.description = "Pause" if playing else "Play"
        if playing:
            self._scrubbed, self._panel.timeline.value = False, 0
        self._clock.wake()

    def _is_watched(self) -> bool:
        return self._presence.on_screen

    def _guarded(self, action: Callable[..., None], *args: Any) -> None:
        """An exception in a callback would show nowhere, so pause and show it in the view."""
        if self.comm is None:
            return
        self._stale = True
        try:
            with notices.collected() as heard:
                action(*args)
            if heard:
                self._notice = str(heard[-1])
                self._panel.output.value = text(self._notice, "vn-error")
        except (Exception, KeyboardInterrupt) as error:
            self.pause()
            self.error, self._stale = explain(error), False
            words = f"{self.error}\nPress Reset to start again."
            self._panel.output.value = text(words, "vn-error")
        self._clock.wake()

    def _tick(self) -> None:
        # Another cell may have changed a paused model, so look again whenever one has run.
        cells, status = getattr(get_ipython(), "execution_count", 0), self._status()
        if self._is_moving() or self._stale or self._painted != (cells, self.model.time, status):
            self._guarded(self._frame)
            self._painted = cells, self.model.time, status

    def _is_moving(self) -> bool:
        return self.playing and not self._presence.crowded_out

    def _first_paint(self) -> None:
        with jit.uncompiled():  # loading Numba takes half a second, so it comes after
            self._paint(True)

    def _frame(self) -> None:
        if not self._begun:
            self._first_paint()
            self._begun = True
            self._panel.offer(_measured(self.models))
        if self._is_moving():
            self._player.play_for_a_frame(self.speed)
        posed = [p for p in self._pointers if p.down and p.tool == "grab" and not self.playing]
        for pointer in posed:
            pointer.model.pose()
        self._paint(not self.playing)
        self._stale = bool(posed)  # a pose may take a few frames to reach the pointer

    def _paint(self, everything: bool) -> None:
        self._frames += 1
        for screen, pointer in zip(self._panel.screens, self._pointers):
            screen.paint(pointer.marked(picture_of(pointer.model)), everything)
        if everything or self._frames % 3 == 0:  # words and the graph need only ten frames a second
            self._panel.report(self._status(), self._player.history.rows, self._data)

    def _status(self) -> str:
        if self.playing and self._presence.crowded_out:
            return "Resting while other views play. Point at it to wake it."
        slowdown = self._player.slowdown() if self.playing else ""
        return f"{self._player.caveat()} {slowdown}".strip()


def _read_models(given: tuple[Any, ...]) -> tuple[list[Model], dict[str, checks.Array]]:
    """The models, and the data of the first Fit among them."""
    listed = list(given[0] if len(given) == 1 and isinstance(given[0], (list, tuple)) else given)
    data = next((dots(each) for each in listed if isinstance(each, Fit)), {})
    models = [each.model.copy() if isinstance(each, Fit) else each for each in listed]
    for model in models:
        require_model(model)
        checks.names("a tool", model.tools, ("grab", "cut", "pin"))
    if not 1 <= len(set(map(id, models))) == len(models) <= MAX_MODELS:
        raise ValueError(
            f"a View shows 1 to {MAX_MODELS} different models, not {checks.brief(models)}"
        )
    return models, data


def _read_labels(labels: Any, count: int) -> list[str]:
    labels = [labels] if isinstance(labels, str) else labels
    if not isinstance(labels, (list, tuple)) or len(labels) != count:
        raise ValueError(f"labels must be a list of {count}, not {checks.brief(labels)}")
    return [str(words) for words in labels]


def _read_speed(speed: Any) -> float:
    return checks.number("speed", speed, 0.001, 100)


def _read_measured(what: str, given: Any, models: list[Model]) -> tuple[str, ...]:
    if given is None or (isinstance(given, (list, tuple)) and not given):
        return ()
    with jit.uncompiled():  # loading Numba here would hold up the first picture
        try:
            known = [name for model in models for name in model.measure()]
        except Exception:  # playing will show this error, which says more than "no such name"
            return ()
        known += filter(coordinate, given if isinstance(given, (list, tuple)) else [given])
        return tuple(checks.names(what, given, dict.fromkeys(known)))


def _measured(models: list[Model]) -> list[str]:
    """The names of the measurements."""
    names: dict[str, Any] = {}
    for model in models:
        with contextlib.suppress(Exception):  # playing will show the error
            names |= model.measure()
    return list(names)
