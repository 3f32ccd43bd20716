"""An interrupt can land on any line. Land one on many, and look at what is left."""

import itertools
import multiprocessing
import signal
import sys
import warnings
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
from matplotlib.artist import Artist

import verlet_nb as vn
from verlet_nb.core import jit
from verlet_nb.world.accurate import frames

from .models import Ball, fingerprint


def interrupted(work, line, path="verlet_nb"):
    """Run `work` with Ctrl+C at the given line of our code. False if it finished first."""
    lines = itertools.count()

    def trace(frame, event, _):
        if path not in frame.f_code.co_filename or frame.f_code.co_name.startswith("<"):
            return None
        if event == "line" and next(lines) == line:
            raise KeyboardInterrupt
        return trace

    sys.settrace(trace)
    try:
        work()
    except KeyboardInterrupt:
        pass
    finally:
        sys.settrace(None)
    return next(lines) > line


def spread():
    """Every line at first, and then ever fewer."""
    return (round(1.02**k) + k for k in itertools.count())


@pytest.mark.parametrize(
    "make",
    [
        lambda: vn.Rope(segments=2, steps=1),
        lambda: vn.Cloth(columns=2, rows=2, steps=1),
        lambda: vn.DoublePendulum(steps=1),
        lambda: vn.Chain(segments=3),
        lambda: vn.Rain(size=(0.03, 0.003), rate=300),
    ],
)
def test_a_step_happens_whole_or_not_at_all(make):
    done = make()
    whole = {fingerprint(done), done.step() or fingerprint(done)}
    done.step()
    for line in spread():
        model = make()
        if not interrupted(model.step, line):
            break
        assert fingerprint(model) in whole, line
        model.step(2 if model.time == 0 else 1)
        assert fingerprint(model) == fingerprint(done), line
    assert line > 50


def test_an_uncompiled_solve_that_is_interrupted_leaves_nothing_in_its_tables():
    with jit.uncompiled():
        (done := vn.DoublePendulum(steps=1)).step()
        for line in range(0, 330, 3):
            model = vn.DoublePendulum(steps=1)
            assert interrupted(model.step, line, "ldl.py")
            model.step()
            assert model.positions.tolist() == done.positions.tolist(), line


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.json", lambda path: vn.save(Ball(), path)),
        ("a.csv", vn.record(Ball(), 0.05).to_csv),
        ("a.gif", lambda path: vn.animate(Ball(), path, 0.04, width=32)),
    ],
)
def test_a_file_is_replaced_whole_or_not_at_all(tmp_path, name, write):
    path = tmp_path / name
    write(path)
    new = path.read_bytes()
    for line in spread():
        path.write_bytes(b"old")
        if not interrupted(lambda: write(path), line):
            break
        assert path.read_bytes() in (b"old", new) and list(tmp_path.iterdir()) == [path], line
    assert line > 20


@pytest.mark.parametrize("name", ["a.SVG", "a.pdf"])
def test_a_figure_that_fails_half_way_leaves_the_old_file(tmp_path, name):
    class Interruption(Artist):
        def draw(self, renderer):
            if next(drawings):  # the first only lays the figure out, and the second writes it
                raise KeyboardInterrupt

    drawings = iter([False, True])
    path, ax = tmp_path / name, vn.plot(vn.record(Ball(), 0.1))
    ax.figure.savefig(path)
    old = path.read_bytes()
    ax.figure.add_artist(Interruption())
    with pytest.raises(KeyboardInterrupt):
        ax.figure.savefig(str(path))
    assert len(old) > 1000 and path.read_bytes() == old and list(tmp_path.iterdir()) == [path]


def test_an_interrupt_that_lands_in_a_finalizer_still_stops_a_film(tmp_path, request):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))

    class Litter:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    class Untidy(Ball):
        def advance(self, dt):
            Litter()

    (path := tmp_path / "a.gif").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt):
        vn.animate(Untidy(), path, 0.2, width=32)
    assert path.read_bytes() == b"old" and list(tmp_path.iterdir()) == [path]


def test_a_recording_keeps_the_run_so_far(monkeypatch):
    monkeypatch.setattr(frames, "BUDGET", 5)  # two frames in each call of the loop
    rope, kept = vn.Rope(segments=2, steps=1), []
    whole = vn.record(rope, 0.2, positions=True)
    for line in spread():
        with warnings.catch_warnings(record=True) as said:
            warnings.simplefilter("always")
            runs = []
            if not interrupted(
                lambda runs=runs: runs.append(vn.record(rope, 0.2, positions=True)), line
            ):
                break
        for run in runs:
            assert run.interrupted and "interrupted: kept" in str(said[0].message)
            assert np.array_equal(run.positions, whole.positions[: len(run)])
            assert np.array_equal(run["energy"], whole["energy"][: len(run)])
            kept.append(len(run))
    assert len(set(kept)) > 5


def test_a_sweep_keeps_its_finished_runs():
    def reduce(run):
        if run.settings["gravity"] == 3:
            raise KeyboardInterrupt
        return run["height"][-1]

    with pytest.warns(UserWarning, match="kept 2 of 4"):
        table = vn.sweep(Ball(), 1, reduce=reduce, gravity=[1, 2, 3, 4])
    assert table.interrupted and table["reduce"] == pytest.approx([1.5, 1])


class Interrupted(Ball):
    """In a worker of a pool, which Jupyter interrupts along with the kernel."""

    def advance(self, dt):
        if self.gravity == 3:
            raise KeyboardInterrupt
        super().advance(dt)


def test_a_sweep_in_a_process_pool_keeps_its_finished_runs():
    calls = itertools.count()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:

        def reduce(run):
            if next(calls) == 1:
                pool.submit(int).result()  # so all the runs before it have ended
                raise KeyboardInterrupt
            return run["height"][-1]

        with pytest.warns(UserWarning, match="kept 3 of 4"):
            table = vn.sweep(Interrupted(), 1, reduce=reduce, executor=pool, gravity=[1, 2, 3, 4])
    assert table["gravity"].tolist() == [1, 2, 4] and table["reduce"] == pytest.approx([1.5, 1, 0])
