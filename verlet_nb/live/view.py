"""View: any Model, live in a notebook."""

import base64
from typing import Any

import ipywidgets as widgets

from ..core import checks, jit
from ..core.model import Model, require_model
from ..lab.fitting.fit import Fit, dots
from ..lab.histogram import values_of
from ..lab.rows import coordinate
from ..lab.run import Run
from .controls import choose
from .front import Front
from .session.player import MAX_MODELS
from .session.session import Session, usual_view
from .still import bundle


class View(widgets.VBox):
    """A live canvas with sliders. Give several models to see them side by side on one clock.

    `controls` names the parameters that get a control, `graph` the measurements to graph, `bars`
    those to show as bars, and `labels` the captions. The view plays the models, not copies.
    `histogram` counts the points by "radius" or "speed", and `theory` is its probability density.
    Given the result of `fit`, it plays a copy of the fitted model, with the data on its graph.

    >>> view = vn.View(vn.Pendulum(), vn.Pendulum(gravity=1.62), graph="angle")
    >>> view.code
    "vn.View(vn.Pendulum(), vn.Pendulum(gravity=1.62), graph=['angle'])"
    """

    def __init__(
        self,
        *models: Any,
        controls: Any = None,
        graph: Any = None,
        labels: Any = None,
        speed: float | None = None,
        playing: bool = True,
        bars: Any = (),
        histogram: str | None = None,
        theory: Any = None,
    ) -> None:
        self.models, data = _read_models(models)
        self.model = self.models[0]
        is_plain = graph is None and histogram is None and not data and not bars
        usual = usual_view(self.models)
        if is_plain:
            graph, histogram = usual.get("graph"), usual.get("histogram")
        speed = usual["speed"] if speed is None else speed
        _check_histogram(histogram, theory, self.models)
        graphed = _read_measured("graph", graph, self.models) or tuple(data)
        barred = _read_measured("bars", bars, self.models)
        labels = None if labels is None else _read_labels(labels, len(self.models))
        speed, playing = _read_speed(speed), checks.flag("playing", playing)
        controls = None if controls is None else choose(self.models, controls)[0]
        super().__init__()
        self.add_class("vn-view")
        with jit.uncompiled():
            session = Session(self.models, graphed, barred, labels, data, histogram or "", theory)
            self._session = session
            session.speed = speed
            self._front = Front(self, session, controls)
        self.controls = self._front.controls.widgets
        self._front.do(session.play if playing else session.pause)
        jit.compiling()  # start on it now, though this view may need no loop

    @property
    def playing(self) -> bool:
        return self._session.playing

    def play(self) -> None:
        self._front.do(self._session.play)

    def pause(self) -> None:
        self._front.do(self._session.pause)

    def step(self) -> None:
        """Pause, and move on by one frame."""
        self._front.do(self._session.step)

    def reset(self) -> None:
        """Start again with the present settings. After an error, this also plays."""
        self._front.do(self._session.reset)

    def seek(self, time: float) -> None:
        """Pause, and go back to `time` (s), as nearly as the last 20 s are remembered."""
        self._front.do(self._session.seek, checks.number("time", time, 0, unit="s"))

    @property
    def speed(self) -> float:
        """Simulated seconds for each second on the clock."""
        return self._session.speed

    @speed.setter
    def speed(self, value: float) -> None:
        self._front.do(self._session.choose_speed, _read_speed(value))

    @property
    def error(self) -> str:
        """Why it has paused, if it was not asked to."""
        return self._session.error

    @property
    def run(self) -> Run:
        """What was just played, about the last 7,200 frames. For several models, see `runs`."""
        return self.runs[0]

    @property
    def runs(self) -> list[Run]:
        return self._session.history.runs()

    @property
    def code(self) -> str:
        """The line of Python that makes a view with the present settings."""
        return self._session.code()

    def close(self) -> None:
        """Stop for good, and take the view off the page."""
        if getattr(self, "comm", None) is not None and "_front" in vars(self):
            self._front.close()

    def __repr__(self) -> str:
        return f"View({', '.join(map(repr, self.models))})"

    def _ipython_display_(self) -> None:
        self._front.show_as(self._front.stills[0])

    def _repr_mimebundle_(self, **options: Any) -> Any:
        return bundle(self) | {"image/png": base64.b64encode(self._front.png()).decode()}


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


def _check_histogram(name: Any, theory: Any, models: list[Model]) -> None:
    for model in models if name is not None else ():
        values_of(model, name)
    if theory is not None:
        checks.function("theory", theory, "x")
        if name is None:
            raise ValueError('theory is the curve of a histogram, so give histogram="speed" too')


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
