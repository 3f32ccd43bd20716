"""However a student keeps the state, a copy gives the right numbers or says why it cannot."""

import copy
import dataclasses
import functools
import random
import sys
import types

import numpy as np
import pytest

import verlet_nb as vn

from .models import Ball


@dataclasses.dataclass(slots=True)
class Holder:
    thing: object


class Tangled(vn.Model):
    """Moves by one name, and measures by another."""

    k: float = vn.param(2)
    fails: bool = vn.param(False)

    def advance(self, dt):
        self.move(self.k * dt)
        assert not self.fails

    def measure(self):
        return {"x": float(self.read())}


class Closure(Tangled):
    def reset(self):
        self.x = 0.0
        self.read = lambda: self.x

    def move(self, by):
        self.x += by


class Default(Closure):
    def reset(self):
        self.x, self.read = 0.0, lambda model=self: model.x


class Nested(Closure):
    def reset(self):
        self.x, self.holder = 0.0, Holder({"f": functools.partial(lambda: self.x)})

    def read(self):
        return self.holder.thing["f"]()


class Bound(Closure):
    def reset(self):
        self.x, self.read = 0.0, self.where

    def where(self):
        return self.x


class Variable(Tangled):
    def reset(self):
        x = 0.0

        def move(by):
            nonlocal x
            x += by

        self.move, self.read = move, lambda: x


class BuiltIn(Tangled):
    def reset(self):
        self.moves = []
        self.move = self.moves.append

    def read(self):
        return sum(self.moves)


class Slice(Tangled):
    def reset(self):
        self.s = np.zeros(2)
        self.x = self.s[:1]

    def move(self, by):
        self.s += by

    def read(self):
        return self.x[0]


class Columns(Slice):
    def reset(self):
        whole = np.zeros((3, 4))
        self.x, self.s = whole[::-1, 1], whole[1:]


class Alias(Tangled):
    def reset(self):
        self.balls = [{"x": 0.0}]
        self.player = self.balls[0]

    def move(self, by):
        self.balls[0]["x"] += by

    def read(self):
        return self.player["x"]


class Winch(Tangled, vn.World):
    def build(self):
        self.link(self.point((1, 1)), self.point((2, 1)), length=0)
        self.first = self.lengths[:1]

    def move(self, by):
        self.first += by

    def read(self):
        return self.lengths[0]


SAVABLE = [Slice, Columns, Alias, Winch]
FUNCTIONS = [Closure, Default, Nested, Bound, Variable, BuiltIn]


@pytest.mark.parametrize("cls", SAVABLE + FUNCTIONS)
def test_copies_sweeps_undo_and_rewind_all_keep_it_tangled(cls):
    model = cls()
    assert vn.record(model, 1)["x"][-1] == pytest.approx(2)
    assert vn.sweep(model, 1, k=[2, 3], reduce=lambda r: r["x"][-1])["result"] == pytest.approx(
        [2, 3]
    )
    for twin in (model.copy(), copy.copy(model), copy.deepcopy(model)):
        twin.step(60)
        assert (twin.read(), model.read()) == pytest.approx((2, 0))
    model.fails = True
    with pytest.raises(AssertionError):
        model.step()
    model.fails, view = False, vn.View(model)
    for _ in range(60):
        view.step()
    view.seek(0.5)
    model.step(60)
    assert model.read() == pytest.approx(3)


@pytest.mark.parametrize("cls", SAVABLE)
def test_a_file_keeps_it_tangled(cls, tmp_path):
    vn.save(cls(), tmp_path / "a.json")
    model = vn.load(tmp_path / "a.json", cls)
    model.step(60)
    assert model.read() == pytest.approx(2)


@pytest.mark.parametrize("cls", FUNCTIONS)
def test_a_function_is_refused_at_saving(cls, tmp_path):
    with pytest.raises(TypeError, match=f"cannot save {cls.__name__}"):
        vn.save(cls(), tmp_path / "a.json")


class Ruled(Ball):
    rule = vn.param(None)

    def measure(self):
        return {"height": self.rule()}


def test_a_function_from_outside_that_reads_the_model():
    ball, cell, calls = Ruled(gravity=2), {"Ruled": Ruled}, []
    ball.rule = lambda: calls.append(1) or ball.y
    exec("ball = Ruled(gravity=2); ball.rule = lambda: ball.y", cell)
    for model in (ball, cell["ball"]):
        assert vn.record(model, 1)["height"][-1] == pytest.approx(1)
    assert calls  # what is no part of the model is not copied


CELL = """
import threading, types
w = vn.World(walls=False)
w.point((0, 0))
lab, worlds, speeds = types.SimpleNamespace(world=w), [w], []
knob = types.SimpleNamespace(value=1, lock=threading.Lock())  # like a widget, it cannot be copied
def lift(): return w.gravity
def weigh(): return lift()
w.add_force(lambda x, v, t: speeds.append(v[0, 1]) or (0, knob.value * GRAVITY))
"""


@pytest.mark.parametrize(
    "way", ["w.gravity", "lift()", "weigh()", "lab.world.gravity", "worlds[0].gravity"]
)
@pytest.mark.parametrize("imported", [False, True])
def test_a_force_reads_the_copy_by_any_route_and_shares_all_else(way, imported, monkeypatch):
    cell = types.ModuleType("cell")
    if imported:
        monkeypatch.setitem(sys.modules, "cell", cell)
    cell.vn = vn
    exec(CELL.replace("GRAVITY", way), vars(cell))
    table = vn.sweep(cell.w, 0.2, gravity=[1, 20], reduce=lambda run: run["kinetic"][-1])
    assert table["result"].tolist() == [0, 0] and cell.speeds


def test_a_copy_and_a_rewind_leave_the_notebook_s_variables_alive():
    cell = {"Ball": Ball, "__name__": "__main__"}
    source = "class Scaled(Ball):\n def measure(self): return {'k': k, 'f': self.f()}\n"
    exec(source + "k = 1; ball = Scaled(); ball.f = lambda: k * ball.y", cell)
    ball = cell["ball"]
    view = vn.View(ball)
    ball.copy(), view.step(), view.seek(0)
    cell["k"] = 3
    assert ball.measure() == {"k": 3, "f": 6}


def test_a_callback_stays_connected_to_the_user_s_list():
    class Caller(Ball):
        callback = None

        def advance(self, dt):
            self.callback(self.time)
            super().advance(dt)

    ball, hits = Caller(fails_at=0.01), []
    for ball.callback in (hits.append, lambda time: hits.append(time)):
        ball.reset()
        vn.record(ball, 1 / 60)
        for _ in range(2):
            with pytest.raises(RuntimeError):
                ball.step(2)
    assert len(hits) == 8


def test_a_swept_function_reads_its_row_s_model():
    ball = Ruled(gravity=2, rule=lambda: 0)
    (run,) = vn.sweep(ball, 1, rule=[lambda: ball.y]).runs
    assert run["height"][-1] == pytest.approx(1)


def test_a_copy_made_during_a_reset_resets_like_any_other():
    twins = []

    class Cloning(Ball):
        def reset(self):
            super().reset()
            twins.append(self.copy())

    Cloning()
    twins[0].step()
    twins[0].reset()
    assert twins[0].time == 0


def test_a_marker_object_keeps_its_identity():
    ball = Ball()
    ball.y = marker = object()
    assert ball.copy().y is marker


def test_a_method_that_names_the_model_in_place_of_self_is_refused():
    cell = {"Ball": Ball}
    exec("class Slip(Ball):\n def measure(self): return {'y': ball.y}\nball = Slip()", cell)
    with pytest.raises(TypeError, match=r"measure\(\) uses the name 'ball'.*Write self"):
        vn.record(cell["ball"])
    exec("def y(): return ball.y\nSlip.measure = lambda self: {'y': y()}", cell)
    with pytest.raises(TypeError, match=r"measure\(\) uses the name 'ball'"):
        vn.record(cell["ball"])
    exec("Slip.report = Slip.measure; del Slip.measure", cell)  # which no copy will call
    assert vn.record(cell["ball"], 0)["height"] == 2


def test_what_cannot_be_copied_is_named_and_stepping_still_works():
    class Lazy(Ball):
        def reset(self):
            super().reset()
            self.noise, self.numbers = random.random, (n for n in range(9))

    ball = Lazy()
    ball.step()
    with pytest.raises(TypeError, match="cannot copy Lazy.numbers"):
        vn.record(ball)


def test_state_kept_in_the_class_gets_a_warning():
    class Hoarder(Ball):
        trail = []

        def advance(self, dt):
            self.trail.append(self.y)

    with pytest.warns(UserWarning, match="Hoarder.trail belongs to the class"):
        vn.record(Hoarder(), 0.1)


@pytest.mark.parametrize("kind", [list, np.array])
def test_editing_a_list_that_came_from_a_parameter_changes_no_start(kind):
    class Mover(vn.Model):
        start = vn.param(kind([0.0, 0.0, 0.0]))

        def reset(self):
            self.x = self.start

        def advance(self, dt):
            self.x[0] += 1

    mine = kind([0.0, 0.0, 0.0])
    for model in (Mover(), Mover(start=mine)):
        model.step(3)
        model.reset()
        assert model.x[0] == Mover().x[0] == Mover.start[0] == mine[0] == 0
    assert repr(Mover()) == "Mover()"


def test_a_step_of_one_s_own_is_used_by_record():
    class Doubled(Ball):
        def step(self, frames=1):
            super().step(2 * frames)

    assert vn.record(Doubled(), 1).time[-1] == pytest.approx(2)


class Diarist(Ball):
    def reset(self):
        super().reset()
        self.history, self.by_name = [], {"y": []}

    def advance(self, dt):
        self.history.append((self.time, self.y))
        self.by_name["y"].append(np.array([self.y]))
        super().advance(dt)


class Entry:
    """It counts how often any Entry is copied."""

    copies = 0

    def __reduce__(self):
        Entry.copies += 1
        return Entry, ()


@pytest.mark.parametrize("holder", [lambda: {"log": []}, lambda: [[]]])
def test_a_growing_history_is_not_copied_in_every_frame(holder):
    class Logger(vn.Model):
        def reset(self):
            self.logs = holder()

        def advance(self, dt):
            self.logs["log" if isinstance(self.logs, dict) else 0].append(Entry())

    def copies(frames):
        Entry.copies = 0
        Logger().step(frames)
        return Entry.copies

    assert 1000 < copies(4000) < 5 * copies(1000)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("frames", [3, 52, 200, 333])
def test_a_failed_frame_is_taken_out_of_a_long_history(frames):
    diarist = Diarist(fails_at=(frames - 0.5) / 60)
    with pytest.raises(RuntimeError):
        diarist.step(999)
    assert len(diarist.history) == len(diarist.by_name["y"]) == frames
    assert diarist.history[-1][0] == pytest.approx((frames - 1) / 60)


def test_undo_keeps_an_earlier_edit_to_a_long_history():
    diarist = Diarist(fails_at=99.5 / 60)
    diarist.step(100)
    diarist.history[0] = "edited"
    with pytest.warns(UserWarning, match="Only its length"), pytest.raises(RuntimeError):
        diarist.step()
    assert diarist.history[0] == "edited" and len(diarist.history) == 100


def test_a_nan_in_a_long_history_is_still_found():
    class Sloppy(Diarist):
        def advance(self, dt):
            self.history.append(np.nan if len(self.history) == 200 else 0.0)

    with pytest.raises(FloatingPointError, match="history became"):
        Sloppy().step(300)
