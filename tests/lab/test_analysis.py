"""What a Run can say about itself, on closed forms with and without noise."""

import pickle

import numpy as np
import pytest

import verlet_nb as vn

pytestmark = pytest.mark.filterwarnings("error")


def run_of(times, values):
    return vn.Run({"t": times, "x (cm)": values})


def test_between_keeps_the_times_and_shares_nothing():
    run = vn.record(vn.Pendulum(), 3, positions=True)
    part = pickle.loads(pickle.dumps(run.between(1, 2)))
    assert part.time[[0, -1]] == pytest.approx([1, 2]) and len(part) == len(part.positions) == 61
    assert np.array_equal(part["angle"], run["angle"][60:121]) and part.units["Angle"] == "°"
    part = run.between(end=1)
    part["angle"][:], part["twice (°)"] = 0, part["angle"] * 2
    assert run["angle"][0] == pytest.approx(45) and "twice" not in {*run.names, *run.units}
    with pytest.raises(ValueError, match="no samples from 5 to 6: this run goes from 0 to 3 s"):
        run.between(5, 6)


@pytest.mark.parametrize("jitter", [0, 0.4])
def test_a_spectrum_shows_each_sine_at_its_frequency_and_height(jitter):
    times = (np.arange(3000) + np.random.default_rng(1).uniform(-jitter, jitter, 3000)) / 100
    waves = 7 + 2 * np.sin(2 * np.pi * 1.37 * times) + 0.5 * np.cos(2 * np.pi * 3.1 * times)
    frequencies, amplitudes = run_of(times, waves).spectrum("x")
    for above, frequency, height in ((0, 1.37, 2), (2, 3.1, 0.5)):
        peak = np.argmax(amplitudes * (frequencies > above))
        assert frequencies[peak] == pytest.approx(frequency, abs=0.005)
        assert amplitudes[peak] == pytest.approx(height, rel=0.01)


@pytest.mark.parametrize("seed", range(20))
def test_period_and_its_kin_on_noisy_uneven_samples(seed):
    random = np.random.default_rng(seed)
    period, rate, phase = random.uniform((0.5, 0.02, 0), (2.5, 0.08, 7))
    times = np.sort(random.uniform(0, 30, 1500)).round(2)  # so some are repeated
    values = 40 + 3 * np.exp(-rate * times) * np.cos(2 * np.pi * times / period + phase)
    values += random.normal(0, 0.15, 1500)
    values[random.integers(1500, size=30)] = np.nan
    values[random.integers(1500, size=3)] = 90  # a sensor's spikes
    run = run_of(times, values)
    assert run.period("x") == pytest.approx(period, rel=0.002)
    assert run.decay_rate("x") == pytest.approx(rate, abs=0.003)
    assert run.amplitude("x") == pytest.approx(3, rel=0.04)


@pytest.mark.parametrize("seed", range(10))
def test_noise_alone_has_no_period(seed):
    noise = np.random.default_rng(seed).normal(size=500)
    with pytest.raises(ValueError, match="does not oscillate|no steady period"):
        run_of(np.arange(500) / 50, noise).period("x")


def test_the_amplitude_of_a_growing_swing_is_where_it_settles():
    times = np.arange(0, 25, 1 / 60)
    run = run_of(times, (1 - np.exp(-0.4 * times)) * np.sin(5 * times))
    assert run.amplitude("x") == pytest.approx(1, abs=0.002)
    for end in range(3, 13):
        with pytest.raises(ValueError, match="have not settled. Record for longer"):
            run.between(0, end).amplitude("x")
    assert run_of(times, np.exp(0.1 * times) * np.sin(5 * times)).amplitude("x") == pytest.approx(
        1, rel=0.01
    )


def test_until_stops_at_the_frame_that_makes_it_true():
    ball = vn.Projectile(speed=0, height=5)
    run = vn.record(ball, until=lambda model: model.measure()["y"] <= 1, every=7)
    assert 0 <= run.time[-1] - np.sqrt(2 * 4 / 9.81) < ball.dt and ball.time == 0
    with pytest.warns(UserWarning, match="not yet true after seconds=0.1"):
        vn.record(ball, 0.1, until=lambda model: False)
    with pytest.raises(TypeError, match="until"):
        vn.record(ball, until=3)


def test_a_point_s_coordinates_are_measurements():
    run = vn.record(vn.Pendulum(length=2), 5, points=-1)
    assert run["point_1_x"] == pytest.approx(2 * np.sin(np.radians(run["angle"])), abs=1e-6)
    assert run.period("point_1_y") == pytest.approx(vn.theory.pendulum_period(2, 45) / 2, rel=1e-3)
    assert run.units["point_1_x"] == "m"
    with pytest.raises(KeyError, match=r"points=\[0\]"):
        run["point_0_x"]
    with pytest.raises(ValueError, match="a point must be.* not 2"):
        vn.record(vn.Pendulum(), points=[2])


def test_a_table_too_wide_for_excel_gets_a_warning(tmp_path):
    run = vn.Run({"t": [0], **{f"c{i}": [i] for i in range(20_008)}})
    with pytest.warns(UserWarning, match="20,009 columns, and Excel holds only 16,384"):
        run.to_csv(tmp_path / "wide.csv")
    assert vn.read_csv(tmp_path / "wide.csv")["c20007"].tolist() == [20_007]


@pytest.mark.parametrize("noise", [0, 0.005])
@pytest.mark.parametrize("lead_in", ["held", "pulled aside", "pushed"])
def test_what_comes_before_the_release_does_not_count(lead_in, noise):
    times = np.arange(0, 30, 0.02)
    since = times - 5
    before = {
        "held": 1,
        "pulled aside": np.clip(since + 2, 0, 1),
        "pushed": np.cos(4 * since) * (since > -np.pi / 8),
    }[lead_in]
    values = np.where(since < 0, before, np.cos(4 * since) * np.exp(-0.05 * since))
    run = run_of(times, np.random.default_rng(0).normal(3 + values, noise))
    assert run.amplitude("x") == pytest.approx(1, rel=0.01)
    assert run.decay_rate("x") == pytest.approx(0.05, rel=0.01)
    assert run.period("x") == pytest.approx(np.pi / 2, rel=1e-4)
