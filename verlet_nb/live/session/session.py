"""Session: all that a view knows. It takes commands and gives Pictures; widgets only show it."""

import contextlib
import inspect
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...core import browser, notices
from ...core.checks import XY, Array
from ...core.language import mark, tr
from ...core.model import Model, picture_of
from ...core.picture import Picture, at_zoom
from ...lab import units
from ...lab.chart import Chart, colors_for
from ...lab.histogram import QUANTITIES, Density, Histogram, histogram, values_of
from ...lab.rows import units_of
from ...storage.save import to_json
from ...world.world import World
from . import comparing, export, graph
from .ending import Ending
from .export import Export
from .graph import SIZE
from .player import Player
from .pointer import Pointer
from .protocols import HasDistribution, HasUsualView

FILM_SECONDS, FILM_RATE = 5, 20  # on the wall; frames a second
ENERGIES = ("kinetic", "gravitational", "elastic", "thermal")
OF_THE_SOLVER = ("stretch", "substeps", "compromise", "energy_removed", "hits")
KEPT = mark("Reset has kept what you changed before Play. To undo that too, press Reset again.")


class Session:
    """One or more models on one clock. No command raises: see `error` and `notice`."""

    def __init__(
        self,
        models: list[Model],
        graphed: Sequence[str] = (),
        barred: Sequence[str] = (),
        labels: list[str] | None = None,
        data: dict[str, Array] | None = None,
        counted: str = "",
        theory: Density | None = None,
    ) -> None:
        self.models, self.graphed, self.barred = models, list(graphed), list(barred)
        self._first_bars = list(barred)
        self.counted, self._theories = counted, {counted: theory}  # in the histogram
        self._extent = 0.0, 0.0  # its axes only grow, so that they do not jump about
        self.labels, self.data = labels, data or {}
        self.player = Player(models, [*graphed, *barred, *self.data])
        self.history = self.player.history
        self.pointers = [Pointer(model) for model in models]
        self.tools = [*dict.fromkeys(tool for model in models for tool in model.tools), "ruler"]
        self.playing, self.speed = False, 1.0
        self.error = ""  # why it has paused, if it was not asked to
        self.notice = ""  # a model's warning, which stays until Play or Reset
        self.refusal = ""  # why the last setting or export was not made
        self.exported: Export | None = None  # for as long as it matches the screen
        self.stale = True  # is there anything new to paint?
        self.ending = ""  # how the scene has finished, if it has
        self._endings = [Ending(model) for model in models]
        self._paused_by_ending = False  # then any change plays on
        self._functions = [
            f for model in models for f in _functions(model).values() if _latest(f) is f
        ]
        self.choose_tool(self.tools[0])
        self.watcher = notices.Watcher(models, self._changed)

    # Commands

    def play(self) -> None:
        self.dismiss()
        self.playing, self._paused_by_ending = True, False

    def play_again(self) -> None:
        self.reset()
        self.playing = not self.error

    def pause(self) -> None:
        self.playing, self.stale, self._paused_by_ending = False, True, False

    def step(self) -> None:
        self.pause()
        with self._changing():
            self.player.step()

    def reset(self) -> None:
        """After an error, this also plays."""
        failed, is_second = bool(self.error), self.time == 0 or self.notice == tr(KEPT)
        self.dismiss()
        with self._changing():
            self._take_up_mended_functions(failed)
            for pointer in self.pointers * is_second:
                pointer.undo_start()
            self.player.reset()
            if any(pointer.has_changed_start() for pointer in self.pointers):
                self.notice = tr(KEPT)
            self.playing = self.playing or failed
            self._changed()

    def _take_up_mended_functions(self, failed: bool) -> None:
        """Running a function's cell again makes a new function, and a parameter holds the old one.

        A function that had lost its name before the view was made, as in a loop, is meant to stay.
        """
        for model in self.models:
            for name, old in _functions(model).items():
                if (new := _latest(old)) is not old and (failed or old in self._functions):
                    model.set(**{name: new})
                    self._functions.append(new)

    def seek(self, time: float) -> None:
        self.pause()
        with self._changing():
            self.history.seek(time)

    def set(self, **values: Any) -> None:
        """Change settings of all the models. If that restarts one, all start again."""
        with self._refusable():
            if any(self.models[0].parameters[name].rebuild for name in values):
                for pointer in self.pointers:
                    pointer.undo_start_if_lost(values)
            before, earlier = [m.time for m in self.models], [m.settings() for m in self.models]
            for done, model in enumerate(self.models):
                try:
                    model.set(**values)
                except Exception:
                    for other, settings in zip(self.models[:done], earlier):
                        other.set(**{name: settings[name] for name in values})
                    raise
            if any(model.time < time for model, time in zip(self.models, before)):
                for model in (model for model in self.models if model.time):
                    model.reset()

    def enter(self, name: str, text: str) -> None:
        """Set a parameter to what was typed."""
        with self._refusable():
            self.set(**{name: units.typed(self.models[0].parameters[name], text)})

    def choose_speed(self, speed: float) -> None:
        self.speed, self.exported = speed, None

    def choose_graph(self, names: Sequence[str]) -> None:
        self.graphed = list(names)
        self.touch()

    def choose_bars(self, shown: bool) -> None:
        self.barred = self.usual_bars() if shown else []
        self.touch()

    def choose_histogram(self, name: str) -> None:
        self.counted, self._extent = name, (0.0, 0.0)
        self.touch()

    def choose_tool(self, tool: str) -> None:
        self.tool = tool
        with self._changing():
            for pointer in self.pointers:
                pointer.choose(tool)

    def point(self, index: int, action: str, *where: Any) -> None:
        """Call "press", "move", "lift", "leave" or "key" on the Pointer of one model."""
        pointer = self.pointers[index]
        edits = pointer.down or action == "press" or (action == "key" and where[0] != "Tab")
        with self._changing() if edits else self.guarded(), comparing.at_one_scale(self.models):
            more = [picture_of(pointer.model)] if action == "key" else []
            getattr(pointer, action)(*where, *more)
            if edits and self.tool != "ruler":
                self._changed()

    def export(self, kind: str) -> None:
        """Pause, so that the screen goes on showing what is in the file."""
        self.pause()
        self.exported = None
        with self._refusable():
            if kind == "code":
                self.exported = Export(self.time, {}, self.code())
            elif kind == "link":
                self.exported = Export(self.time, {}, link=self.link())
            else:
                files = export.named(self._contents(kind), self.models[0], export.KINDS[kind])
                self.exported = Export(self.time, files, since=self._since(kind))

    def dismiss(self) -> None:
        self.error = self.notice = self.refusal = ""
        self.exported, self.stale = None, True

    def touch(self) -> None:
        """Something may have changed the models."""
        self.history.touched, self.exported, self.stale = True, None, True

    def _changed(self) -> None:
        self.touch()
        self.playing, self._paused_by_ending = self.playing or self._paused_by_ending, False

    def frame(self, moving: bool) -> None:
        """Take the steps that are due; or if paused, let the models follow the pointer."""
        with self._changing() if self.posed else self.guarded():
            if moving:
                self.player.play_for_a_frame(self.speed)
            for pointer in self.posed:
                pointer.model.pose()
            self._look_for_ending()
        if self.exported and self.exported.time != self.time:
            self.exported = None

    def _look_for_ending(self) -> None:
        """Pause there, once, so that neither the subject nor its graph runs out of sight."""
        words = [each.words() for each in self._endings]
        was, self.ending = self.ending, " ".join(dict.fromkeys(words)) * all(words)
        if self.ending and not was and self.playing:
            self.playing, self._paused_by_ending = False, True

    def close(self) -> None:
        self.watcher.stop()
        self.history.clear()

    # What there is to show

    @property
    def time(self) -> float:
        return self.history.now

    @property
    def posed(self) -> list[Pointer]:
        """The pointers that hold a paused model."""
        return [p for p in self.pointers if p.down and p.tool == "grab" and not self.playing]

    def pictures(self, zoom: float = 1) -> list[Picture]:
        with comparing.at_one_scale(self.models), at_zoom(zoom):
            return [pointer.marked(picture_of(pointer.model), zoom) for pointer in self.pointers]

    def exported_pictures(self) -> list[Picture]:
        return self._measured(self.models)

    @property
    def charted(self) -> list[str]:
        """The kinds of chart that are shown."""
        kinds = {"graph": self.graphed, "histogram": self.counted, "bars": self.barred}
        return [kind for kind, chosen in kinds.items() if chosen]

    def charts(self, room: XY, smallest: float, pointer: float | None) -> dict[str, Picture]:
        """Each of those, one above another. See `graph.share`."""
        chart = self.chart(self.graphed, *graph.window(self.time)) if self.graphed else None
        bars = self._bar_rows(self.barred)
        sizes = graph.share(room, smallest, chart, bool(self.counted), len(bars))
        found = {"graph": graph.graph(chart, sizes["graph"], pointer)} if chart else {}
        if self.counted:
            found["histogram"] = self.histogram(sizes["histogram"])
        return found | ({"bars": graph.bars(bars, sizes["bars"])} if bars else {})

    def chart(self, names: list[str], start: float, end: float) -> Chart:
        tones = self._colors(names)
        return graph.chart(self.history, tones, self.captions(), self.data, start, end)

    def _bar_rows(self, names: list[str]) -> list[graph.BarRow]:
        tables = self.history.tables() if names else []
        return graph.bar_rows(self.models, tables, self._colors(names), self.captions())

    def _colors(self, names: list[str]) -> dict[str, str]:
        """A measurement has one colour in the graph and in the bars."""
        tones = colors_for(self.models[0], [*self.graphed, *self.barred, *names])
        return {name: tones[name] for name in names}

    def counts(self, name: str, widest: float = 0) -> Histogram:
        own = (m._density(name) if isinstance(m, HasDistribution) else None for m in self.models)
        theories = [self._theories.get(name) or density for density in own]
        samples = [values_of(model, name) for model in self.models]
        return histogram(name, samples, theories, self.models, widest)

    def histogram(self, size: XY = SIZE) -> Picture:
        widest, tallest = self._extent if self.time else (0.0, 0.0)
        found = self.counts(self.counted, widest)
        now = max(*map(np.max, found.counts), *(np.nanmax(c[:, 1]) for c in found.curves), 0)
        tallest = min(max(tallest, now), 2 * now)
        self._extent = min(found.edges[-2], 2 * self.counts(self.counted).edges[-1]), tallest
        return graph.histogram(found, self.captions(), tallest, size)

    def countable(self) -> list[str]:
        """What a histogram is offered for: it takes many points."""
        names = [self.counted] if self.counted else []
        for name in QUANTITIES:
            with contextlib.suppress(Exception):
                names += [name] * (min(len(values_of(m, name)) for m in self.models) >= 20)
        return [*dict.fromkeys(names)]

    def captions(self) -> list[str]:
        return comparing.captions(self.models, self.labels)

    def status(self) -> str:
        slowdown = self.player.slowdown() if self.playing else ""
        return f"{self.player.caveat()} {slowdown}".strip()

    def code(self) -> str:
        return export.code(self.models, self.graphed, self.barred, self.counted)

    def link(self) -> str:
        """The address at which the site's gallery starts these models with these settings."""
        lists = {"graph": self.graphed, "bars": self.barred, "labels": self.labels or []}
        lists["histogram"] = [self.counted] if self.counted else []
        speed = None if self.speed == usual_view(self.models)["speed"] else self.speed
        link = export.write_link(self.models, speed, **lists)
        return f"{browser.site()}gallery/index.html#{link}"

    def measurements(self) -> list[str]:
        """The names of all that can be graphed. Those that are about the solver come last."""
        names: dict[str, Any] = {}
        for model in self.models:
            with contextlib.suppress(Exception):  # playing will show the error
                names |= model.measure()
        return sorted(dict.fromkeys([*names, *self.graphed]), key=OF_THE_SOLVER.__contains__)

    def usual_bars(self) -> list[str]:
        """Those that the view was made with; or else the kinds of energy, each counted once."""
        joules = [n for n, u in units_of(self.models, self.measurements()).items() if u == "J"]
        if self._first_bars or not {*ENERGIES} <= {*joules}:
            return self._first_bars or joules
        worlds = (model for model in self.models if isinstance(model, World))
        has_more = any(force.potential for world in worlds for force in world._tables.forces)
        return ["kinetic", "potential", "thermal"] if has_more else [*ENERGIES]

    # Exports

    def _contents(self, kind: str) -> list[bytes]:
        if kind == "state":
            return [to_json(model) for model in self.models]
        if kind in ("data", "data_comma"):
            log = self.history.settings()
            return [
                export.data(run, model, [(t - self.time, s[i]) for t, s in log], kind != "data")
                for i, (run, model) in enumerate(zip(self.history.runs(), self.models))
            ]
        from ...figures import offscreen

        what, extension = export.KINDS[kind].split(".")
        what = self._chart_for(what)
        if what == "picture":
            return [offscreen.still(self.exported_pictures(), self.captions(), extension, 1600)]
        if what == "bars":
            if not (names := self.usual_bars()):
                raise ValueError(tr("there are no bars: the model measures no energy"))
            size = 40, 2 + 3 * (len(names) + 1) * len(self.models)
            bars = graph.bars(self._bar_rows(names), size)
            return [offscreen.still([bars], [""], extension, 1600)]
        if what == "histogram":
            if not (names := self.countable()):
                raise ValueError(tr("there is no histogram: the model has too few points"))
            found = self.counts(self.counted or names[0])
            return [offscreen.histogram(found, self.captions(), self.time, extension)]
        if what == "graph":
            names = self.graphed or self.measurements()[:1]
            return [offscreen.graph(self.chart(names, 0, self.time), extension)]
        return [offscreen.film(*self.film(), self.captions())]

    def _chart_for(self, what: str) -> str:
        """The Graph button gives the first chart that is on the screen."""
        return self.charted[0] if what == "graph" and self.charted else what

    def _since(self, kind: str) -> float | None:
        """The time (s) of the first row or point in such a file. Old ones are not kept."""
        if self._chart_for(kind.partition("_")[0]) in ("data", "graph"):
            return float(self.history.tables()[0].times()[0])
        return None

    def film(self) -> tuple[Iterator[list[Picture]], float]:
        """The pictures of what was just played, up to the present, and the seconds they last."""
        start = max(self.history.span()[0], self.time - FILM_SECONDS * self.speed)
        if start == self.time:
            raise ValueError(tr("a GIF shows what was just played. Press Play first."))
        count = min(FILM_SECONDS * FILM_RATE, round((self.time - start) / self.speed * FILM_RATE))
        times = np.linspace(start, self.time, max(count, 1), endpoint=False).tolist()

        def shots() -> Iterator[list[Picture]]:
            yield from map(self._measured, self.history.replay(times))
            yield self._measured(self.models)

        return shots(), (len(times) + 1) / FILM_RATE

    def _measured(self, models: list[Model]) -> list[Picture]:
        with comparing.at_one_scale(models):
            return [p.measured(picture_of(model), 1) for p, model in zip(self.pointers, models)]

    # When things go wrong

    @contextlib.contextmanager
    def guarded(self) -> Iterator[None]:
        """An exception in a callback would show nowhere, so pause and keep it to be shown."""
        self.stale = True
        try:
            with notices.collected() as heard:
                yield
            news = [each for each in heard if not isinstance(each, notices.Overruled)]
            self.notice = str(news[-1]) if news else self.notice
        except (Exception, KeyboardInterrupt) as error:
            self.playing, self.error = False, explain(error)

    @contextlib.contextmanager
    def _changing(self) -> Iterator[None]:
        self.touch()
        self.refusal = ""
        with self.guarded():
            yield

    @contextlib.contextmanager
    def _refusable(self) -> Iterator[None]:
        """A refused setting or export is explained, but is no failure of the model."""
        self.refusal = ""
        with self.guarded():
            try:
                yield
            except Exception as error:
                self.refusal = explain(error).removeprefix("ValueError: ")


PACKAGE = str(Path(__file__).parents[2])


def explain(error: BaseException) -> str:
    """An error in a few lines, with the last line of the user's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [
        frame
        for frame in frames
        if not frame.filename.startswith(PACKAGE)
        and "-packages" not in frame.filename
        and not frame.filename.endswith("contextlib.py")
    ]
    words = mark("in {function}, line {line}: {code}")
    where = [tr(words, function=at.name, line=at.lineno, code=at.line) for at in theirs[-1:]]
    return "\n".join([f"{type(error).__name__}: {str(error)[:1000]}", *where])


def usual_view(models: list[Model]) -> dict[str, Any]:
    """The arguments of a View that these models suggest."""
    first, is_one_kind = models[0], len({*map(type, models)}) == 1
    usual = first._usual_view() if is_one_kind and isinstance(first, HasUsualView) else {}
    return {"speed": 1} | usual


def _functions(model: Model) -> dict[str, Any]:
    """The settings that are functions from the top level of a notebook."""
    settings = model.settings().items()
    return {n: f for n, f in settings if inspect.isfunction(f) and f.__qualname__ == f.__name__}


def _latest(function: Any) -> Any:
    """The function that has its name now."""
    new = function.__globals__.get(function.__name__)
    return new if inspect.isfunction(new) and new.__name__ == function.__name__ else function
