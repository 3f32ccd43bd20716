"""What a Run can say about itself, on closed forms with and without noise."""

import contextlib
import itertools
import pickle

import numpy as np
import pytest
from scipy.signal import lfilter

import verlet_nb as vn
from verlet_nb.core import notices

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
    with pytest.raises(ValueError, match="have not settled"):
        run_of(times, np.exp(0.1 * times) * np.sin(5 * times)).amplitude("x")


def test_a_driven_motion_is_refused_until_it_has_settled():
    spring = vn.Spring(k=20, damping=0.5, drive_amplitude=0.1, drive_frequency=0.6)
    run = vn.record(spring, 40)
    for end, method in itertools.product((5, 10, 20), ("amplitude", "period")):
        with pytest.raises(ValueError, match="have not settled. Record for longer"):
            getattr(run.between(0, end), method)("displacement")
    steady = 0.1 * vn.theory.resonance(0.6, k=20, damping=0.5)
    assert run.amplitude("displacement") == pytest.approx(steady, rel=0.002)
    assert run.period("displacement") == pytest.approx(1 / 0.6, rel=2e-4)
    with pytest.raises(ValueError, match="no rate of decay"):
        run.decay_rate("displacement")


@pytest.mark.parametrize(("angle", "unit"), [(20, "°"), (20, ""), (150, "°"), (170, "rad")])
def test_a_noisy_swing_that_is_logged_from_0_to_360(angle, unit):
    times = np.arange(0, 20, 0.02)
    angles = np.random.default_rng(0).normal(vn.theory.pendulum_angle(times, 0.5, angle), 0.3) % 360
    size = np.pi / 180 if unit == "rad" else 1
    run = vn.Run({"t": times, f"a ({unit})": size * angles})
    assert run.amplitude("a") / size == pytest.approx(angle, abs=0.3)
    assert run.period("a") == pytest.approx(vn.theory.pendulum_period(0.5, angle), rel=2e-4)
    assert abs(run.decay_rate("a")) < 5e-4
    assert angle > 20 or run.spectrum("a")[1].max() == pytest.approx(20, rel=0.01)


@pytest.mark.parametrize("friction", [0, 0.2])
def test_a_pendulum_that_goes_over_the_top_has_no_amplitude(friction):
    run = vn.record(vn.Pendulum(angle=0, angular_velocity=450, friction=friction), 15)
    run["counted (°)"] = np.unwrap(run["angle"], period=360)
    for name in ("angle", "counted"):
        with pytest.raises(ValueError, match="goes over the top"):
            run.amplitude(name)


@pytest.mark.parametrize(("start", "end", "seconds"), [(20, 22, 40), (7, 12, 20), (3.3, 4, 20)])
def test_a_gap_changes_nothing(start, end, seconds):
    times = np.arange(0, seconds, 0.02)
    run = run_of(times, np.where((times > start) & (times < end), np.nan, np.cos(np.pi * times)))
    assert [run.period("x"), run.amplitude("x")] == pytest.approx([2, 1], rel=1e-4)
    assert run.spectrum("x")[1].max() == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize(
    ("model", "every"),
    [
        (vn.Spring(k=1000, mass=0.01), 1),
        (vn.Spring(k=(120 * np.pi) ** 2), 1),  # one swing in each frame, so that it seems to rest
        (vn.StandingWave(frequency=50), 1),
        (vn.Spring(), 50),
    ],
)
def test_a_motion_that_is_sampled_too_slowly_is_refused(model, every):
    with notices.collected():  # the solver may warn too
        run = vn.record(model, 2 if every == 1 else 20, every=every)
    for method in (run.period, run.amplitude, run.decay_rate, run.spectrum):
        with pytest.raises(ValueError, match="too fast.*smaller dt"):
            method("displacement")


@pytest.mark.parametrize(("k", "dt"), [(1e5, 0.0008), (1e4, 1 / 60)])
def test_a_fast_motion_that_is_sampled_often_enough(k, dt):
    run = vn.record(vn.Spring(k=k, dt=dt, steps=200), 0.7)
    assert run.period("displacement") == pytest.approx(2 * np.pi / np.sqrt(k), rel=1e-3)


def test_a_spectrum_is_plotted():
    runs = {length: vn.record(vn.Pendulum(length=length, angle=5), 20) for length in (1, 0.25)}
    ax = vn.plot({length: run.spectrum("angle") for length, run in runs.items()})
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("frequency (Hz)", "amplitude of angle (°)")
    peaks = [line.get_xdata()[line.get_ydata().argmax()] for line in ax.lines]
    assert peaks == pytest.approx([0.4985, 0.997], abs=0.005) and ax.get_xlim()[1] < 3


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


@pytest.mark.parametrize("memory", [0.8, 0.95, 1])
def test_a_rattle_or_a_drift_has_no_period(memory):
    random, times, found = np.random.default_rng(0), np.arange(550) / 100, 0
    for _ in range(60):
        data = vn.Run({"t (s)": times, "x": lfilter([1], [1, -memory], random.normal(size=550))})
        with contextlib.suppress(ValueError):
            found += bool(data.period("x"))
    assert found <= 2  # a random walk can look like two swings


def test_a_measured_motion_that_is_no_sine_has_its_period():
    times = np.arange(0, 10, 1 / 30)
    phase = times / 1.27 % 1
    speeds = np.where(phase < 0.55, np.cos(np.pi * phase / 0.55), 0)
    noise = np.random.default_rng(0).normal(0, 0.01, len(times))
    assert vn.Run({"t (s)": times, "v": speeds + noise}).period("v") == pytest.approx(
        1.27, abs=0.005
    )


@pytest.mark.parametrize("noise", [0, 0.02])
@pytest.mark.parametrize("envelope", [lambda t: 1 - t / 20, lambda t: 1 / (1 + t)])
def test_sliding_friction_and_quadratic_drag_have_only_a_mean_rate_of_decay(envelope, noise):
    times = np.arange(0, 20, 0.02)
    values = np.random.default_rng(0).normal(np.sin(5 * times) * envelope(times), noise)
    with pytest.warns(UserWarning, match="do not decay exponentially"):
        run_of(times, values).decay_rate("x")
