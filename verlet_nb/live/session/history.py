"""What a view has just played: measurements to graph, and states to go back to."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...core.copying import State
from ...core.model import Model, put_back
from ...core.params import same
from ...core.state import Snapshot, size_of, snapshot
from ...lab.rows import Rows, points_named
from ...lab.run import Run, recorded

SPAN = 20.0  # s that can be rewound
MEMORY = 32e6  # bytes for that; a large model gets fewer moments, not more memory
KEPT_ROWS = 7200  # two minutes of measurements, at 60 frames a second
TINY = 1e-9  # s: a sum of frames is not exact


class Moment(NamedTuple):
    time: float
    settings: list[State]  # for each model
    states: list[Snapshot]


class History:
    """The recent past of the models in one view. The first model's time is the clock.

    After a rewind it also holds a future, until the next step. All that it reports is the past up
    to the clock and then the models as they are now, so no report can differ from the picture.
    """

    def __init__(self, models: list[Model], graphed: Sequence[str] = ()) -> None:
        self.models, self._points = models, [points_named(model, graphed) for model in models]
        self.clear()

    @property
    def now(self) -> float:
        return self.models[0].time

    # Remembering

    def clear(self) -> None:
        self._rows = [Rows(keep=KEPT_ROWS, points=points) for points in self._points]
        self._settings: deque[tuple[float, list[State]]] = deque(maxlen=KEPT_ROWS)  # from when
        self.moments: deque[Moment] = deque()
        self.jumps: deque[float] = deque(maxlen=KEPT_ROWS)  # s: from when other code stepped it
        self.touched = True  # have the models changed since they were last noted?
        self._gap = 0.0
        self._follow()

    def _follow(self) -> None:
        self._left_at = [(model.time, model._saved_start.made) for model in self.models]

    def catch_up(self) -> None:
        """Allow for a model that was reset or stepped by other code."""
        pairs = list(zip(self.models, self._left_at))
        if any(m.time < time or m._saved_start.made is not made for m, (time, made) in pairs):
            self.clear()
        elif any(model.time > time for model, (time, _) in pairs):
            self._forget([time + 2 * TINY for time, _ in self._left_at])
            self.jumps.append(self._left_at[0][0])
            self.touched = True
            self._follow()

    def _forget(self, times: list[float]) -> None:
        """All from each model's time on."""
        while self.moments and self.moments[-1].time > times[0] - TINY:
            self.moments.pop()
        while self._settings and self._settings[-1][0] > times[0] - TINY:
            self._settings.pop()
        while self.jumps and self.jumps[-1] > times[0] - TINY:
            self.jumps.pop()
        for rows, time in zip(self._rows, times):
            if rows.count and rows.times()[-1] > time - TINY:
                rows.count = int(np.searchsorted(rows.times(), time - TINY))

    def note(self) -> None:
        """Remember the present, and forget any future."""
        self._forget([model.time for model in self.models])
        self._follow()
        if self.touched and self._has_new_settings(self._settings):
            self._settings.append((self.now, [model.settings() for model in self.models]))
        if not self.moments or self.now >= self.moments[-1].time + self._gap:
            self._keep()
        for model, rows in zip(self.models, self._rows):
            rows.add(model)
        self.touched = False

    def _keep(self) -> None:
        states = [snapshot(model) for model in self.models]
        self._gap = max(0.03, SPAN * sum(size_of(each.state) for each in states) / MEMORY)
        self.moments.append(Moment(self.now, [model.settings() for model in self.models], states))
        while self.moments[0].time < self.now - SPAN:
            self.moments.popleft()

    def _has_new_settings(self, log: Sequence[tuple[float, list[State]]]) -> bool:
        return not log or any(map(differences, log[-1][1], self.models))

    # Going back

    def span(self) -> tuple[float, float]:
        """The first and the last time (s) that `seek` can reach."""
        self.catch_up()
        if not self.moments:
            return self.now, self.now
        return min(self.moments[0].time, self.now), max(self.moments[-1].time, self.now)

    def nearest(self, time: float) -> float:
        """Where `seek` would go."""
        return min([self.now, *(each.time for each in self.moments)], key=lambda t: abs(t - time))

    def seek(self, time: float) -> None:
        """Go to the nearest remembered moment, keeping the present settings."""
        if self.span()[1] == self.now:  # so that there is a way back to the present
            if self.moments and self.moments[-1].time == self.now:
                self.moments.pop()
            self._keep()
        if (time := self.nearest(time)) == self.now:
            return
        moment = next(each for each in self.moments if each.time == time)
        try:
            for model, settings, state in zip(self.models, moment.settings, moment.states):
                newer = differences(settings, model)
                put_back(model, settings, state)
                model.release()
                model.hover(None)
                model.set(**newer)  # as a change made at this moment, of which the model is told
        finally:
            self.touched = True
            self._follow()

    # Reporting

    def tables(self) -> list[Rows]:
        """Each model's measurements. The last row is the present."""
        self.catch_up()
        return [rows.up_to(model) for rows, model in zip(self._rows, self.models)]

    def settings(self) -> list[tuple[float, list[State]]]:
        """The models' settings at first and after each change, with its time."""
        self.catch_up()
        log = [entry for entry in self._settings if entry[0] < self.now - TINY]
        if self._has_new_settings(log):
            log.append((self.now, [model.settings() for model in self.models]))
        return log

    def runs(self) -> list[Run]:
        tables, past = self.tables(), self._past()
        return [
            recorded(model.copy(), rows.columns(), [*(m.states[i] for m in past), snapshot(model)])
            for i, (model, rows) in enumerate(zip(self.models, tables))
        ]

    def replay(self, times: Sequence[float]) -> Iterator[list[Model]]:
        """Copies of the models as they were at these times, with the settings that they had."""
        self.catch_up()
        twins, past, shown = [model.copy() for model in self.models], self._past(), None
        for time in times:
            moment = next((each for each in past[::-1] if each.time < time + TINY), past[0])
            for twin, settings, state in zip(twins, moment.settings, moment.states):
                if moment is not shown:
                    put_back(twin, settings, state)
                twin.step(max(0, round((state.time + time - moment.time - twin.time) / twin.dt)))
            shown = moment
            yield twins

    def _past(self) -> list[Moment]:
        return [moment for moment in self.moments if moment.time < self.now - TINY]


def differences(settings: State, model: Model) -> State:
    """The model's settings that are not these."""
    return {name: v for name, v in model.settings().items() if not same(v, settings[name])}
