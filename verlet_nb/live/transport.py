"""The bar under the picture: Play, Step, Reset, the timeline, the clock and the speed."""

import ipywidgets as widgets

from .parts import Send, box, button, hint, styled, text
from .session.session import Session

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1, 2)
NOTCHES = 400  # of the timeline, which spans all that can be rewound


class Transport:
    def __init__(self, session: Session, send: Send) -> None:
        self._session, self._showing = session, False
        self.play = button("Play", "", lambda: send(self._toggle), "vn-play")
        step = button("Step", "On by one frame", lambda: send(session.step), "vn-step")
        reset = button("Reset", "Start again", lambda: send(session.reset), "vn-reset")
        self.timeline = widgets.IntSlider(
            0, max=NOTCHES, description="timeline", readout=False,
            **hint("Go back in time, change a setting, and play on from there"),
        )  # fmt: skip
        self.time = widgets.HTML()
        self.speed = widgets.Dropdown(description="speed", **hint("Speed"))
        self.timeline.observe(lambda c: self._showing or send(self._seek, c.new), "value")
        self.speed.observe(lambda c: self._showing or send(session.choose_speed, c.new), "value")
        parts = self.play, step, reset, styled(self.timeline, "vn-timeline"), self.time, self.speed
        self.box = box("vn-transport", *parts)

    def show(self) -> None:
        session, self._showing = self._session, True
        try:
            self.play.description = "Pause" if session.playing else "Play"
            self.play._dom_classes = ["vn-play", "vn-pause"][: 1 + session.playing]
            self.time.value = text(f"t = {session.time:.2f} s", "vn-time")
            self._show_timeline()
            if self.speed.value != session.speed:
                self._show_speed(session.speed)
        finally:
            self._showing = False

    def _toggle(self) -> None:
        (self._session.pause if self._session.playing else self._session.play)()

    def _seek(self, notch: int) -> None:
        self._session.seek(self._time_at(notch))

    def _time_at(self, notch: int) -> float:
        first, last = self._session.history.span()
        return first + (last - first) * notch / NOTCHES

    def _show_timeline(self) -> None:
        history = self._session.history
        first, last = history.span()
        notch = round(NOTCHES * (history.now - first) / (last - first)) if last > first else 0
        if notch == self.timeline.value:
            return
        # A handle that points at the present moment stays where the hand has put it.
        if last == first or history.nearest(self._time_at(self.timeline.value)) != history.now:
            self.timeline.value = notch

    def _show_speed(self, speed: float) -> None:
        with self.speed.hold_sync():
            self.speed.options = [(f"{each:g}×", each) for each in sorted({*SPEEDS, speed})]
            self.speed.value = speed
            self.speed.send_state(["_options_labels", "index"])  # or the browser loses its place
