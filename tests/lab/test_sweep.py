import concurrent.futures
import contextlib
import multiprocessing
import time

import numpy as np
import pandas
import pytest

import verlet_nb as vn

from ..models import Ball


def period(run):
    return run.period("angle")


def test_every_combination_runs_on_a_fresh_model():
    pendulum = vn.Pendulum(angle=10)
    pendulum.step(17)
    table = vn.sweep(pendulum, 12, reduce=period, length=np.array([0.5, 1]), gravity=[1.62, 9.81])
    assert table["length"].tolist() == [0.5, 0.5, 1, 1]
    exact = 2.009893 * np.sqrt(table["length"] * 9.81 / table["gravity"])
    assert table["period"] == pytest.approx(exact, rel=1e-4)
    assert table.runs[0].time[0] == 0 and "period (s)" in repr(table)


def test_one_failure_loses_nothing_else(tmp_path):
    with pytest.warns(UserWarning, match="3 of 4 runs failed.*the ball burst"):
        table = vn.sweep(
            Ball(), 1, reduce=lambda r: r["height"][-1], gravity=[2, -1], fails_at=[0.5, 9]
        )
    assert table["result"] == pytest.approx([np.nan, 1, np.nan, np.nan], nan_ok=True)
    assert "gravity must be" in table.errors[3]
    table.to_csv(tmp_path / "a.csv")
    assert pandas.read_csv(tmp_path / "a.csv")["error"].isna().tolist() == [0, 1, 0, 0]


def test_without_reduce_the_table_has_every_sample():
    frame = vn.sweep(vn.Pendulum(), 0.5, angle=[10, 20]).to_dataframe()
    assert len(frame) == 62
    assert frame["measured_angle"][frame["time"] == 0].tolist() == pytest.approx([10, 20])


@contextlib.contextmanager
def process_pool():
    with concurrent.futures.ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


@contextlib.contextmanager
def dask_cluster():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": None}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        yield client.get_executor()


CELL = """
class Sliced(vn.Model):
    k: float = vn.param(1)

    def reset(self):
        self.state = np.zeros(2)
        self.x, self.push = self.state[:1], lambda: self.k * scale

    def advance(self, dt):
        self.state += self.push() * dt

    def measure(self):
        return {"x": self.x[0] * scale}

def lift():
    return w.gravity

scale, w = 2, vn.Pendulum()
w.add_force(lambda x, v, t: 0 * x + (0, lift() / 2))
"""


@pytest.mark.parametrize(
    "workers", [process_pool, dask_cluster, concurrent.futures.ThreadPoolExecutor]
)
def test_executors_give_exactly_the_serial_result(workers):
    cell = {"vn": vn, "np": np, "__name__": "__main__"}
    exec(CELL, cell)
    jobs = [
        (cell["Sliced"](), {"k": [1, 2]}),
        (cell["w"], {"gravity": [2, 20]}),
        (vn.Rain(), {"seed": [1, 2], "wind": [0, 3]}),
        (vn.DoublePendulum(), {"upper": [90, 170]}),
    ]
    with workers() as executor:
        for model, values in jobs:
            serial = vn.sweep(model, 0.5, **values).to_dataframe()
            assert vn.sweep(model, 0.5, executor=executor, **values).to_dataframe().equals(serial)
    cell["scale"] = 3  # the notebook's class still reads the notebook's variables
    assert vn.record(cell["Sliced"](), 1)["x"][-1] == pytest.approx(9)


def test_a_result_may_be_called_error():
    with pytest.warns(UserWarning, match="1 of 2 runs failed"):
        table = vn.sweep(Ball(), 0, reduce=lambda run: {"error": 1.0}, gravity=[1, -1])
    assert table["error"][0] == 1 and "gravity must be" in table["run_error"][1]


def test_only_long_work_shows_progress(capsys):
    vn.sweep(Ball(), 0, gravity=[1])
    assert capsys.readouterr().out == ""
    vn.sweep(Ball(), 0, reduce=lambda run: time.sleep(1.1) or 0, gravity=[1, 2])
    assert "2/2" in capsys.readouterr().out
