"""After any commands, all that a view shows or exports is of one moment and the same settings."""

import io
import math
import random

import numpy as np
import pandas
import pytest

import verlet_nb as vn
from verlet_nb.live.session.session import Session
from verlet_nb.live.toolbars import NOTCHES, Transport

from ..models import words_in

SETTINGS = {"gravity": (1.62, 9.81, 20.0), "friction": (0.0, 0.5)}
SCENES = {
    "pendulum": lambda: [vn.Pendulum()],
    "rope": lambda: [vn.Rope(segments=6)],
    "classic rope": lambda: [vn.Rope(segments=6, solver="classic")],
    "two pendulums": lambda: [vn.Pendulum(), vn.Pendulum(length=2)],
}


class Diary:
    """Our own record of a model, kept by listening to its steps: a row for each frame."""

    def __init__(self, model, monkeypatch):
        self.model, self.rows, self.pushed = model, {}, False
        step = type(model).step

        def noted(stepped, *frames):
            if stepped is model:
                self.rows = {n: row for n, row in self.rows.items() if n < self.frame}
                self.rows[self.frame] = self.now()
            step(stepped, *frames)
            if stepped is model:
                self.rows[self.frame] = self.now()

        monkeypatch.setattr(type(model), "step", noted)

    @property
    def frame(self):
        return round(self.model.time * 60)

    def now(self):
        return self.model.measure()["energy"], self.model.gravity, self.model.positions.copy()

    def column(self, index):
        """From the start up to the present, which is the model as it is."""
        return [*(self.rows[n][index] for n in range(self.frame)), self.now()[index]]


class Teacher:
    """Each method is one command, chosen by chance."""

    def __init__(self, session, transport, diary, wall, seed):
        self.session, self.transport, self.diary, self.wall = session, transport, diary, wall
        self.chance, self.model = random.Random(seed), session.models[0]

    def act(self):
        commands = "play play play step rewind rewind slide set set drag cut reset export"
        name = self.chance.choice(commands.split())
        getattr(self, name)()
        return name

    def play(self):
        self.session.play()
        for _ in range(self.chance.randrange(1, 15)):
            self.wall.now += self.chance.uniform(0.01, 0.08)
            self.session.frame(moving=True)

    def step(self):
        before = self.session.time
        self.session.step()
        assert self.session.time == pytest.approx(before + 1 / 60)

    def rewind(self):
        wanted, (first, last) = self.chance.uniform(0, 2), self.session.history.span()
        before, settings = self.session.time, self.model.settings()
        self.session.seek(wanted)
        assert self.session.time == pytest.approx(min(max(wanted, first), last), abs=0.03)
        assert self.model.settings() == settings
        if self.session.time < before:
            assert self.model.positions == pytest.approx(self.diary.rows[self.diary.frame][2])

    def slide(self):
        self.transport.timeline.value = self.chance.randrange(NOTCHES + 1)

    def set(self):
        name = self.chance.choice(list(SETTINGS))
        self.session.set(**{name: self.chance.choice(SETTINGS[name])})

    def drag(self):
        self.stroke("grab", self.model.positions[-1], self.model.positions[-1] + (0.2, 0.3))

    def cut(self):
        middle = self.model.positions[-2:].mean(axis=0)
        self.stroke("cut", middle - (0.1, 0.05), middle + (0.1, 0.05))

    def stroke(self, tool, start, end):
        self.session.choose_tool(tool)
        self.session.point(0, "press", tuple(start))
        self.session.point(0, "move", tuple(end))
        self.wall.now += 0.03
        self.session.frame(self.session.playing)
        self.session.point(0, "leave")

    def reset(self):
        self.session.reset()

    def export(self):
        self.session.export(self.chance.choice(["data", "state"]))
        assert self.session.exported and not self.session.playing


def outline(picture):
    places = ("points", "centers", "positions")
    return [
        getattr(shape, n).tolist() for shape in picture.shapes for n in places if n in dir(shape)
    ]


def exported(session, kind):
    """A file as it would be exported, leaving the session as it was."""
    was = session.playing, session.exported
    session.export(kind)
    files = session.exported.files
    session.playing, session.exported = was
    return files


def check_the_clock(session, transport):
    transport.show()
    first, last = session.history.span()
    assert f"t = {session.models[0].time:.2f} s" in transport.time.value
    assert [model.time for model in session.models] == [session.time] * len(session.models)
    handle = first + (last - first) * transport.timeline.value / NOTCHES
    assert handle == pytest.approx(session.time, abs=0.03)


def check_the_graph(session, diary):
    chart = session.chart(["energy"], -1, session.time)
    curve = chart.axes[0].series[0].data
    assert all(time <= session.time for time, _ in chart.changes)
    assert any("gravity" in words for _, words in chart.changes) == (len(set(diary.column(1))) > 1)
    assert curve[:, 0] == pytest.approx(np.arange(diary.frame + 1) / 60)
    many = 1 if np.abs(diary.column(0)).max() > 0.01 else 1000
    assert curve[:, 1] / many == pytest.approx(diary.column(0))


def check_the_files(session, diary, folder):
    table = pandas.read_csv(io.BytesIO(next(iter(exported(session, "data").values()))))
    assert table["time (s)"].iloc[-1] == pytest.approx(session.time)
    assert table["energy (J)"].tolist() == pytest.approx(diary.column(0))
    if "gravity setting (m/s²)" in table:
        assert table["gravity setting (m/s²)"].tolist() == diary.column(1)
    else:
        assert set(diary.column(1)) == {diary.model.gravity}
    (folder / "state.json").write_bytes(next(iter(exported(session, "state").values())))
    saved = vn.load(folder / "state.json")
    assert (saved.time, saved.settings()) == (session.time, diary.model.settings())
    twin = Session([saved, *session.models[1:]])
    assert outline(twin.pictures()[0]) == outline(session.pictures()[0])
    twin.close()
    view = eval(session.code())
    assert [m.settings() for m in view.models] == [m.settings() for m in session.models]
    view.close()


def check_the_claim(session):
    """Where a picture says "exact solution", the bob is on it."""
    picture, model = session.pictures()[0], session.models[0]
    if any(text.startswith("orange: the exact") for text in words_in(picture)):
        ghost = next(shape for shape in picture.shapes if isinstance(shape, vn.Discs))
        assert math.dist(ghost.centers[0], model.positions[1]) < 0.01
        return True
    return False


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.long) for n in (2, 3))])
@pytest.mark.parametrize("scene", SCENES)
def test_everything_agrees_after_random_commands(scene, seed, wall, monkeypatch, tmp_path):
    session = Session(SCENES[scene](), ["energy"])
    transport = Transport(session, lambda command, *args: command(*args))
    diary = Diary(session.models[0], monkeypatch)
    teacher = Teacher(session, transport, diary, wall, seed)
    assert check_the_claim(session) == ("pendulum" in scene)
    for _ in range(40):
        print(teacher.act(), session.time)
        assert (session.error, session.refusal) == ("", "")
        if session.exported:  # a link that is still offered must hold what a new one would
            kind = "data" if "csv" in next(iter(session.exported.files)) else "state"
            assert session.exported.files == exported(session, kind)
        check_the_clock(session, transport)
        check_the_graph(session, diary)
        check_the_files(session, diary, tmp_path)
        check_the_claim(session)
