import csv

import numpy as np
import pandas
import pytest

import verlet_nb as vn
from verlet_nb.scenes.catalog import SCENES

from ..models import Ball, fingerprint


class Signal(vn.Model):
    wave = vn.param(None)
    units = {"=cmd|' /C calc'!A0": "m", "y": "°"}

    def measure(self):
        return {"y": self.wave(self.time), "=cmd|' /C calc'!A0": -1.5}


def test_record_runs_a_copy():
    rope = vn.Rope()
    rope.step(6)
    before = fingerprint(rope)
    run = vn.record(rope, 1, positions=True, every=10)
    assert fingerprint(rope) == before
    assert run.time == pytest.approx(0.1 + np.arange(7) / 6)
    rope.step(60)
    assert np.array_equal(run.positions[-1], rope.positions)
    assert run["energy"][-1] == rope.measure()["energy"]
    assert "energy (J)" in repr(run) and "7 samples" in repr(run)


@pytest.mark.parametrize("seed", range(20))
def test_period_amplitude_and_decay_to_better_than_a_frame(seed):
    random = np.random.default_rng(seed)
    period, size, phase, offset = random.uniform((0.3, 0.1, 0, -50), (3, 10, 6, 50))
    rate = random.choice([0, random.uniform(0, 0.5) / period])

    def wave(t):
        return offset + size * np.exp(-rate * t) * np.cos(2 * np.pi * t / period + phase)

    run = vn.record(Signal(wave=wave), 10)
    assert run.period("y") == pytest.approx(period, abs=1 / 600)
    assert run.amplitude("y") == pytest.approx(size, rel=0.01)
    assert run.decay_rate("y") == pytest.approx(rate, rel=0.01, abs=1e-4)


@pytest.mark.parametrize(
    ("wave", "words"),
    [
        (lambda t: 3, "does not oscillate"),
        (lambda t: np.exp(-t), "does not oscillate"),
        (lambda t: np.sin(t / 3), "does not oscillate"),
        (lambda t: np.sin(t * t), "no steady period"),
    ],
)
def test_no_oscillation_is_said(wave, words):
    with pytest.raises(ValueError, match=words):
        vn.record(Signal(wave=wave), 10).period("y")


@pytest.mark.parametrize("comma", [False, True])
def test_csv_reads_back_exactly(tmp_path, comma):
    run, path = vn.record(vn.Pendulum(), 1, positions=True), tmp_path / "качание 摆.CSV"
    run.to_csv(path, decimal_comma=comma)
    assert path.read_bytes().startswith(b"\xef\xbb\xbftime (s)")
    dialect = {"sep": ";", "decimal": ","} if comma else {}
    table = pandas.read_csv(path, **dialect)
    assert (table.dtypes == "float64").all()
    texts = pandas.read_csv(path, dtype=str, **dialect)  # older pandas round the last digit
    for column, values in (("angle (°)", run["angle"]), ("point 1 y (m)", run.positions[:, 1, 1])):
        assert [float(text.replace(",", ".")) for text in texts[column]] == values.tolist()


def test_text_like_a_formula_stays_text_and_numbers_stay_numbers(tmp_path):
    vn.record(Signal(wave=abs), 0).to_csv(str(tmp_path / "a.csv"))
    header, row = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header[2].startswith("'=cmd") and row[2] == "-1.5"


def test_to_dataframe():
    frame = vn.record(Ball(), 1).to_dataframe()
    assert frame["height"].iloc[-1] == pytest.approx(2 - 9.81 / 2)
    assert frame.attrs["units"] == {"time": "s", "height": "m"}


def test_too_much_is_refused_at_once():
    with pytest.raises(ValueError, match="limit is 1 GB.*every=10"):
        vn.record(vn.Cloth(), 50_000, positions=True)
    with pytest.raises(ValueError, match="limit is 1 GB"):
        vn.sweep(vn.Pendulum(), 1000, length=range(1, 1000))
    with pytest.raises(ValueError, match="1,000,000 runs"):
        vn.sweep(vn.Pendulum(), 0, length=range(1, 1001), mass=range(1, 1001))


@pytest.mark.parametrize("scene", SCENES.values())
def test_a_recording_is_what_stepping_gives(scene):
    model = scene()
    run = vn.record(model, 0.5, positions=True)
    model.step(30)
    assert np.array_equal(run.positions[-1], model.positions) and run.time[-1] == model.time
    assert {name: run[name][-1] for name in run.names} == model.measure()
