"""What a view has just played: measurements to graph, and states to scrub back to."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from ..core.model import Model
from ..core.state import Snapshot, restore, size_of, snapshot
from ..lab.rows import Rows, points_named
from ..lab.run import Run, recorded

SPAN = 20.0  # s that can be scrubbed
MEMORY = 32e6  # bytes for that; a large model gets fewer moments, not more memory
KEPT_ROWS = 7200  # two minutes of measurements, at 60 frames a second


class History:
    """The recent past of the models in one view. The first model's time is the clock."""

    def __init__(self, models: list[Model], graphed: Sequence[str] = ()) -> None:
        self.models, self._points = models, [points_named(model, graphed) for model in models]
        self.clear()

    def clear(self) -> None:
        self.rows = [Rows(keep=KEPT_ROWS, points=points) for points in self._points]
        self.moments: deque[list[Snapshot]] = deque()
        self.now = -1.0  # the time that was last noted or sought
        self._gap = 0.0

    def note(self) -> None:
        """Remember the present. If the view was scrubbed back, what came after is forgotten."""
        time = self.models[0].time
        if time < self.now:  # the model was reset
            self.clear()
        while self.moments and self.moments[-1][0].time > self.now:
            self.moments.pop()
        for model, rows in zip(self.models, self.rows):
            if rows.count and rows.times()[-1] >= model.time:
                rows.count = int(np.searchsorted(rows.times(), model.time - 1e-9))
            rows.add(model)
        self.now = time
        if not self.moments or time >= self.moments[-1][0].time + self._gap:
            self.keep()

    def keep(self) -> None:
        """Remember the present state, however recent the last one is."""
        moment = [snapshot(model) for model in self.models]
        self._gap = max(0.03, SPAN * sum(size_of(each.state) for each in moment) / MEMORY)
        self.moments.append(moment)
        while self.moments[0][0].time < moment[0].time - SPAN:
            self.moments.popleft()

    def latest(self) -> float:
        return max(self.models[0].time, self.moments[-1][0].time if self.moments else 0)

    def seek(self, time: float) -> None:
        """Put the models back to the nearest remembered moment, keeping their parameters."""
        if not self.moments or self.models[0].time > self.moments[-1][0].time:
            self.keep()  # so that there is a way back to the present
        moment = min(self.moments, key=lambda states: abs(states[0].time - time))
        for model, state in zip(self.models, moment):
            restore(model, state)
            model.release()
        self.now = self.models[0].time

    def runs(self) -> list[Run]:
        if not self.rows[0].count:
            self.note()
        states = zip(*self.moments)
        return [
            recorded(m.copy(), rows, list(s)) for m, rows, s in zip(self.models, self.rows, states)
        ]
