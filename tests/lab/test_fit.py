"""Fits to data that SciPy or a closed form made, so that the truth is known and is not ours."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.integrate import solve_ivp
from scipy.optimize import curve_fit

import verlet_nb as vn
from verlet_nb.lab import signals
from verlet_nb.lab.fitting.fit import reading

from ..models import Ball, fingerprint

pytestmark = pytest.mark.filterwarnings("error")
SWING = ["length", "friction", "angle", "angular_velocity"]


def swing(length=0.6, angle=40, seconds=12, noise=0.3, drag=0.0, seed=0):
    """Uneven times that start in mid-swing, and angles (°). `drag` is quadratic."""

    def slope(t, y):
        return y[1], -9.81 / length * np.sin(y[0]) - (0.05 + drag * abs(y[1])) * y[1]

    random = np.random.default_rng(seed)
    times = 2.3 + np.sort(random.uniform(0, seconds, 30 * seconds))
    exact = solve_ivp(
        slope, (0, times[-1]), (np.radians(angle), 0), t_eval=times, rtol=1e-9, atol=1e-9
    )
    return times, np.degrees(exact.y[0]) + random.normal(0, noise, len(times))


def degrees(**how):
    times, angles = swing(**how)
    return vn.Run({"t": times, "angle (°)": angles})


def is_near(result, name, truth):
    return abs(result.values[name] - truth) < 3.5 * result.errors[name] < 0.15 * abs(truth)


@pytest.mark.parametrize(
    ("length", "angle", "seconds"), [(0.1, 15, 20), (0.46, 110, 12), (7, 8, 30)]
)
def test_a_long_record_is_fitted_with_no_guess(length, angle, seconds):
    model, data = vn.Pendulum(), degrees(length=length, angle=angle, seconds=seconds)
    result = vn.fit(model, data, vary=SWING)
    assert is_near(result, "length", length) and is_near(result, "friction", 0.05)
    assert result.values["length"] == pytest.approx(length, rel=0.005)
    assert result.units == dict(zip(SWING, ["m", "1/s", "°", "°/s"])) and not result.notes
    assert result.model.time == 0 and result.model.length == result.values["length"]
    assert result.residuals["angle"].std() == pytest.approx(0.3, rel=0.15)
    assert fingerprint(model) == fingerprint(vn.Pendulum())


def test_units_are_converted_and_a_point_can_be_matched():
    times, angles = swing(seconds=6)
    turns = np.radians(angles)
    data = vn.Run({"t (ms)": 1000 * times, "theta (rad)": turns, "x (cm)": 60 * np.sin(turns)})
    for match in ({"angle": "theta"}, {"point_1_x": "x"}):
        assert is_near(vn.fit(vn.Pendulum(), data, match, SWING), "length", 0.6)


def test_calibration_finds_a_sensor_s_scale_and_offset():
    times, angles = swing(angle=70, noise=0.1)
    data = vn.Run({"t": times, "U (V)": 2.5 + 0.02 * angles, "tilt (°)": angles + 3})
    with pytest.raises(ValueError, match="cannot be turned into the V.*calibrate=True"):
        vn.fit(vn.Pendulum(), data, {"angle": "U"}, SWING)
    result = vn.fit(vn.Pendulum(), data, {"angle": "U"}, SWING, calibrate=True)
    sign = np.sign(result.values["scale"])  # a mirrored swing fits as well
    assert is_near(result, "scale", 0.02 * sign) and is_near(result, "offset", 2.5)
    assert is_near(result, "length", 0.6) and result.units["scale"] == "V per °"
    result = vn.fit(vn.Pendulum(), data, {"angle": "tilt"}, SWING, calibrate="offset")
    assert is_near(result, "offset", 3) and "scale" not in result.values


class Toss(Ball):
    speed: float = vn.param(0, -10, 10, unit="m/s")

    def reset(self):
        self.y, self.v = 2.0, self.speed

    def measure(self):
        return {"height": self.y, "velocity": self.v}


def toss(times, gravity=3.7, speed=4):
    return 2 + speed * times - gravity * times**2 / 2


def test_values_and_errors_are_those_of_scipy_s_curve_fit():
    times = np.linspace(0, 2, 37)
    heights = toss(times) + np.random.default_rng(1).normal(0, 0.05, 37)
    values, covariance = curve_fit(toss, times, heights)
    result = vn.fit(
        Toss(), vn.Run({"t": times + 100, "height (m)": heights}), vary=["gravity", "speed"]
    )
    assert list(result.values.values()) == pytest.approx(values, rel=1e-5)
    assert list(result.errors.values()) == pytest.approx(np.diag(covariance) ** 0.5, rel=1e-4)
    assert not result.extras


@pytest.mark.long
@pytest.mark.filterwarnings("ignore:The residuals")  # by chance, once in a thousand
def test_one_sigma_covers_the_truth_two_times_in_three():
    times, hits = np.linspace(0, 2, 60), []
    for seed in range(200):
        noise = np.random.default_rng(seed).normal(0, (0.01, 0.1), (60, 2)).T
        data = vn.Run(
            {"t": times, "y (m)": toss(times) + noise[0], "v (m/s)": 4 - 3.7 * times + noise[1]}
        )
        result = vn.fit(Toss(dt=0.2), data, {"height": "y", "velocity": "v"}, ["gravity", "speed"])
        hits.append(abs(result.values["gravity"] - 3.7) < result.errors["gravity"])
    assert np.mean(hits) == pytest.approx(0.68, abs=0.08)  # 2.4 standard deviations of 200 trials


def test_length_and_gravity_cannot_be_told_apart_and_mass_does_nothing():
    with pytest.warns(UserWarning) as said:
        result = vn.fit(vn.Pendulum(), degrees(seconds=5), vary=[*SWING, "gravity", "mass"])
    assert [str(warning.message) for warning in said] == result.notes
    assert "nothing about mass" in result.notes[0]
    assert result.notes[1].startswith("length and gravity cannot be told apart")
    assert [n for n, e in result.errors.items() if e == np.inf] == ["length", "gravity", "mass"]
    assert result.values["gravity"] / result.values["length"] == pytest.approx(
        9.81 / 0.6, rel=0.005
    )


def test_it_keeps_to_the_valid_range_and_says_when_it_ends_on_a_bound():
    times = np.linspace(0, 2, 50)
    with pytest.warns(UserWarning) as said:
        result = vn.fit(
            Toss(speed=4), vn.Run({"t": times, "height (m)": toss(times, -1)}), vary="gravity"
        )
    assert 0 <= result.values["gravity"] < 1e-6
    assert "ended on a bound, at gravity = 0 m/s²" in str(said[-1].message)


def test_a_wrong_model_is_called_wrong():
    with pytest.warns(UserWarning, match="residuals of angle have a pattern"):
        result = vn.fit(vn.Pendulum(), degrees(drag=0.08, noise=0.1), vary=SWING)
    assert is_near(result, "length", 0.6)  # thanks to the wider error
    with pytest.warns(UserWarning, match="looks wrong"):
        result = vn.fit(vn.Pendulum(length=2), degrees(seconds=5), vary="friction")
    assert result.errors["friction"] == np.inf


def test_values_at_which_the_model_fails_do_not_end_the_search():
    class Brittle(Toss):
        def advance(self, dt):
            assert self.gravity > 3.5
            super().advance(dt)

    data = vn.Run({"t (s)": np.arange(9), "height (m)": toss(np.arange(9))})
    assert vn.fit(Brittle(), data, vary=["gravity", "speed"]).values["gravity"] == pytest.approx(
        3.7
    )
    with pytest.raises(RuntimeError, match="the ball burst"):
        vn.fit(Toss(fails_at=1), data, vary="gravity")


@pytest.mark.parametrize("runs", [1, 5, 60])
def test_an_interrupt_keeps_the_best_so_far_and_progress_is_shown(runs, monkeypatch, capsys):
    count = iter(range(10**6))

    class Stopped(vn.Pendulum):
        def advance(self, dt):
            if self.time == 0 and next(count) == runs:
                raise KeyboardInterrupt
            super().advance(dt)

    monkeypatch.setattr("verlet_nb.lab.record.DELAY", 0)
    with pytest.warns(UserWarning, match="Interrupted"):
        result = vn.fit(Stopped(), degrees(), vary=SWING)
    assert result.interrupted and np.isnan(result.errors["length"]) and vn.plot(result).lines
    assert runs < 60 or result.values["length"] == pytest.approx(0.6, rel=0.02)
    assert "fit: " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"vary": "lenght"}, "Did you mean 'length'"),
        ({"vary": ["steps"]}, "steps cannot be fitted.* can vary gravity"),
        ({"vary": []}, "vary must list some of gravity"),
        ({"match": {"angel": "theta"}}, "Did you mean 'angle'"),
        ({"match": {"angle": "thetta"}}, "Did you mean 'theta'"),
        ({"match": {"theta": "angle"}}, "match={'angle': 'theta'}"),
        (
            {"match": {"point_7_x": "x"}, "data": vn.Run({"t (s)": [0, 1], "x (m)": [0, 1]})},
            "a point must be",
        ),
        ({"match": None}, "say what to compare.* The data have theta"),
        ({"match": 3}, "match must be a dict"),
        ({"calibrate": "yes"}, "calibrate"),
        ({"data": [1, 2]}, "vn.read_csv or vn.Run"),
        ({"data": vn.Run({"t": [0], "theta (°)": [1]})}, "needs more than 1 samples"),
        ({"data": vn.Run({"t (s)": [0, 1], "theta": [np.nan] * 2})}, "no numbers"),
        ({"data": vn.Run({"t (s)": [0, 1e6], "theta (°)": [1, 2]})}, "the limit is 1,000,000"),
        ({"data": vn.Run({"frame": [0, 1], "theta": [1, 2]}, "frame")}, "rate=30"),
    ],
)
def test_bad_input(arguments, words):
    data = vn.Run({"t (s)": [0, 1, 2], "theta (°)": [1, 2, 3]})
    with pytest.raises((TypeError, ValueError), match=words):
        vn.fit(
            vn.Pendulum(),
            **{"data": data, "match": {"angle": "theta"}, "vary": "length"} | arguments,
        )


def test_without_scipy_it_says_what_to_install(monkeypatch):
    monkeypatch.delitem(sys.modules, "verlet_nb.lab.fitting.problem", raising=False)
    monkeypatch.setitem(sys.modules, "scipy.interpolate", None)
    with pytest.raises(ImportError, match="pip install scipy"):
        vn.fit(Toss(), vn.record(Toss(), 1), "height", "gravity")


@pytest.mark.parametrize("phase", [0, 1, 2.5, 4])
def test_a_spring_is_fitted_from_anywhere_in_its_swing(phase):
    times = np.linspace(0, 8, 200)
    ys = 0.09 * np.exp(-0.1 * times) * np.cos(7.7 * times + phase)
    data = vn.Run({"t": times, "y (m)": np.random.default_rng(0).normal(0.37 + ys, 0.001)})
    unknown = ["k", "damping", "amplitude", "velocity"]
    result = vn.fit(vn.Spring(), data, {"displacement": "y"}, unknown, calibrate="offset")
    assert is_near(result, "k", 7.7**2 + 0.1**2) and is_near(result, "damping", 0.2)


def test_a_missing_unit_is_asked_for_only_if_it_changes_the_answer():
    times, angles = swing(seconds=3, noise=0.05)
    with pytest.raises(ValueError, match=r"no unit.*units={'angle': 'rad'}"):
        vn.fit(vn.Pendulum(), vn.Run({"t": times, "angle": np.radians(angles)}), vary=SWING)
    assert is_near(
        vn.fit(vn.Pendulum(), vn.Run({"t": times, "angle": angles}), vary=SWING), "length", 0.6
    )
    data = vn.Run({"t": times, "displacement": noisy(5 * np.cos(7 * times), 0.05)})  # in cm
    with pytest.raises(ValueError, match="its unit changes amplitude"):
        vn.fit(vn.Spring(), data, vary=["k", "amplitude"])
    assert is_near(vn.fit(vn.Spring(), data, vary="k"), "k", 49)


def noisy(values, noise):
    return np.random.default_rng(3).normal(values, noise)


@pytest.mark.parametrize(
    ("model", "height", "speed", "wait", "calibrate"),
    [
        (vn.Projectile(speed=0), 0, 0, 0, "offset"),
        (vn.Projectile(speed=0), 0, -0.5, 0, False),
        (vn.Projectile(speed=0), 1.2, 0, 0.11, False),
        (vn.Projectile(), -3, -2, 0, False),
        (vn.Projectile(), 0.2, 1, 0, "offset"),
    ],
)
def test_the_floor_the_origin_and_the_start_do_not_bend_a_drop(
    model, height, speed, wait, calibrate
):
    times = np.arange(19) / 30
    since = np.maximum(0, times - wait)
    ys = noisy(height + speed * since - 9.55 * since**2 / 2, 0.001)
    result = vn.fit(model, vn.Run({"t": times, "y (m)": ys}), "y", "gravity", calibrate=calibrate)
    assert is_near(result, "gravity", 9.55) and result.errors["gravity"] < (0.1 if wait else 0.03)
    assert vn.plot(result).lines[1].get_ydata()[0] == pytest.approx(height, abs=0.003)


def test_a_throw_backwards_and_down():
    times = np.arange(19) / 30
    data = vn.Run(
        {"t": times, "x (cm)": noisy(-300 * times, 0.1), "y (m)": -4 * times - 4.905 * times**2}
    )
    data["y"] = np.random.default_rng(1).normal(data["y"], 0.001)
    result = vn.fit(vn.Projectile(), data, ["x", "y"], ["speed", "angle"])
    assert is_near(result, "speed", 5) and is_near(result, "angle", np.degrees(np.arctan2(-4, -3)))


def test_the_floor_stays_if_the_ball_bounces():
    times, landing = np.arange(48) / 60, np.sqrt(2 * 0.8 / 9.81)
    since = times - landing
    ys = np.where(
        since < 0, 0.8 - 4.905 * times**2, 0.7 * 9.81 * landing * since - 4.905 * since**2
    )
    result = vn.fit(
        vn.Projectile(speed=0), vn.Run({"t": times, "y (m)": noisy(ys, 0.002)}), "y", "bounce"
    )
    assert is_near(result, "bounce", 0.7) and result.model.walls


def test_a_slide_that_began_before_the_data():
    times, slope = np.arange(30) / 30, np.radians(25)
    far = 0.3 + 9.81 * (np.sin(slope) - 0.2 * np.cos(slope)) * (times + 0.2) ** 2 / 2
    data = vn.Run({"t": times, "distance (m)": noisy(far, 0.002)})
    result = vn.fit(vn.Incline(static_friction=0), data, vary="kinetic_friction")
    assert is_near(result, "kinetic_friction", 0.2)
    assert result.extras == pytest.approx({"time_shift": 0.2, "offset": 0.3}, abs=0.01)


@pytest.mark.parametrize("vary", [["length"], ["length", "angle"]])
def test_a_raw_sensor_leaves_the_width_of_the_swing_in_doubt_and_so_the_length(vary):
    times = np.arange(0, 8, 0.02)
    volts = noisy(2.5 + 0.05 * vn.theory.pendulum_angle(times, 0.6, 20), 0.02)
    data = vn.Run({"t": times, "U (V)": volts})
    with pytest.warns(UserWarning, match="^angle.* and scale cannot be told apart"):
        result = vn.fit(vn.Pendulum(), data, {"angle": "U"}, vary, calibrate=True)
    assert abs(result.values["length"] - 0.6) < 2.5 * result.errors["length"] < 0.1


class Cart(vn.Model):
    k: float = vn.param(5, 1, 20, valid=(0, 1e9))
    units = {"x": "m"}

    def reset(self):
        self.x, self.v = 0.1, 0.0

    def advance(self, dt):
        self.x, self.v = vn.integrators.velocity_verlet(self.x, self.v, lambda x: -self.k * x, dt)

    def measure(self):
        return {"x": self.x}


@pytest.mark.parametrize(("turning", "phase"), [(3, 0.15), (30, 0), (200, 0)])
def test_a_student_s_time_step_and_start_give_no_confident_wrong_value(turning, phase):
    times = np.arange(200) / turning / 8
    data = vn.Run({"t": times, "x (m)": noisy(0.1 * np.cos(turning * times + phase), 0.001)})
    assert is_near(vn.fit(Cart(), data, vary="k"), "k", turning**2)


def test_a_start_that_the_data_deny_is_found_too():
    times = np.arange(0, 4, 0.02)
    data = vn.Run(
        {"t": times, "angle (°)": noisy(vn.theory.pendulum_angle(times, 0.6, 20), 0.2) % 360}
    )
    assert "angle" not in vn.fit(vn.Pendulum(angle=20), data, vary="length").extras
    with pytest.warns(UserWarning, match="do not agree with angle = 25"):
        result = vn.fit(vn.Pendulum(angle=25), data, vary="length")
    assert is_near(result, "length", 0.6) and result.model.angle == pytest.approx(20, abs=0.1)


def test_an_encoder_that_counts_past_the_top():
    times = np.arange(0, 2.5, 0.02)
    turning = solve_ivp(
        lambda t, y: (y[1], -9.81 / 0.5 * np.sin(y[0])), (0, 2.5), (0, 10), t_eval=times, rtol=1e-10
    )
    data = vn.Run({"t": times, "angle (rad)": noisy(turning.y[0], 0.003)})
    assert is_near(vn.fit(vn.Pendulum(), data, vary="length"), "length", 0.5)


@pytest.mark.parametrize(("mass", "frequency"), [(0.005, 1.4235), (0.01, 25), (1, 40)])
def test_a_light_or_a_fast_spring_is_found_from_the_default(mass, frequency):
    times, turning = np.arange(300) / frequency / 25, 2 * np.pi * frequency
    data = vn.Run({"t": times, "displacement (mm)": noisy(5 * np.cos(turning * times + 1), 0.05)})
    assert is_near(vn.fit(vn.Spring(mass=mass), data, vary="k"), "k", mass * turning**2)


@pytest.mark.parametrize("rest", [0, 0.8])
def test_dropouts_are_left_out(rest):
    times = np.arange(0, 6, 0.02)
    ys = noisy(rest - 0.0751 * np.cos(7.7 * times), 0.0005)
    ys[[4, 41, 42, 150, 203, *range(236, 250)]] = 0
    with pytest.warns(UserWarning, match="Left out 1[89] of the 300 samples"):
        result = vn.fit(
            vn.Spring(), vn.Run({"t": times, "displacement (m)": ys}), vary=["k", "amplitude"]
        )
    assert is_near(result, "amplitude", 0.0751) and result.errors["amplitude"] < 1e-4


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        (1.44821, 0.00013, "1.44821 ± 0.00013 m"),
        (-99.668654, 130, "-100 ± 130 m"),
        (6.6743e-11, 1.5e-13, "6.674e-11 ± 1.5e-13 m"),
    ],
)
def test_a_value_has_the_places_that_its_error_deserves(value, error, words):
    result = SimpleNamespace(values={"x": value}, errors={"x": error}, units={"x": "m"})
    assert reading(result, "x") == words


def test_a_starting_value_of_a_student_s_model_is_found():
    class Cooling(vn.Model):
        rate: float = vn.param(0.5, 0.1, 2)
        first: float = vn.param(50, 20, 100, start=True)

        def reset(self):
            self.excess = self.first

        def advance(self, dt):
            self.excess *= np.exp(-self.rate * dt)

        def measure(self):
            return {"excess": self.excess}

    times = np.linspace(0, 4, 41)
    data = vn.Run({"time": times, "excess": 80 * np.exp(-0.9 * times)})
    result = vn.fit(Cooling(), data, {"excess": "excess"}, ["rate"])
    assert (result.values["rate"], result.extras["first"]) == pytest.approx((0.9, 80), rel=1e-4)
    with pytest.raises(TypeError, match="count is a starting value, so it must be a float"):
        type("Counted", (vn.Model,), {"count": vn.param(3, start=True)})


@pytest.mark.parametrize(
    ("hit", "left", "right", "bounce"),
    [
        (0.4, 0.5, 0, 0.8),
        (1.5, 0.3, -0.2, 0.2),
        pytest.param(6, 0.05, 0, 0.5, marks=pytest.mark.long),
    ],
)
def test_the_moment_of_a_collision_is_found(hit, left, right, bounce):
    times = np.arange(0, 2.2 * hit, 0.02)
    change = (1 + bounce) * (left - right) / 3 * (times > hit)  # the masses are 1 and 2 kg
    noise = np.random.default_rng(0).normal(0, 0.01 * left, (2, len(times)))
    first, second = noise + (left - 2 * change, right + change)
    data = vn.Run({"t (s)": times, "first (m/s)": first, "second (m/s)": second})
    match = {"left_velocity": "first", "right_velocity": "second"}
    with pytest.warns(UserWarning, match="Left out [12] of"):  # those within a frame of the hit
        result = vn.fit(vn.Carts(), data, match, ["bounce", "left_speed", "right_speed"])
    assert result.values["bounce"] == pytest.approx(bounce, abs=0.01)
    assert result.errors["bounce"] < 0.02
    assert result.extras["gap"] == pytest.approx(hit * (left - right), rel=0.06)


def filmed_carts(gap, speed, bounce, seconds):
    """The left one, of 1 kg, hits the right one, of 2 kg, which is at rest."""
    times = np.arange(0, seconds, 1 / 30)
    gain, since = (1 + bounce) * speed / 3, np.maximum(0, times - gap / speed)
    places = {"point_4_x": speed * times - 2 * gain * since, "point_9_x": gap + gain * since}
    speeds = {"left_velocity": speed - 2 * gain * (since > 0), "right_velocity": gain * (since > 0)}
    columns = {f"{name} (m)": noisy(values, 0.001) for name, values in places.items()}
    columns |= {f"{name} (m/s)": noisy(values, 0.005) for name, values in speeds.items()}
    return vn.Run({"t (s)": times} | columns)


@pytest.mark.parametrize(
    ("names", "given", "gap"),
    [
        (["left_velocity"], {}, 0.5),
        (["right_velocity"], {"left_speed": 0.8}, 0.5),
        (["point_4_x", "point_9_x"], {}, 0.15),
    ],
)
def test_the_bounce_is_found_from_what_is_known_of_each_cart(names, given, gap):
    data, match = filmed_carts(gap, 0.8, 0.6, 1.2), dict(zip(names, names))
    result = vn.fit(vn.Carts(**given), data, match, "bounce")
    assert abs(result.values["bounce"] - 0.6) < 3 * result.errors["bounce"] < 0.05
    assert result.extras["gap"] == pytest.approx(gap, abs=0.03)
    assert ("has taken right speed = 0" in str(result)) == (names == ["left_velocity"])


def test_the_struck_cart_alone_cannot_tell_the_bounce():
    with pytest.warns(UserWarning, match="bounce and left_speed cannot be told apart"):
        result = vn.fit(vn.Carts(), filmed_carts(0.5, 0.8, 0.6, 1.2), "right_velocity", "bounce")
    assert result.errors["bounce"] == np.inf


def test_a_step_is_a_collision_and_no_wave_is():
    random = np.random.default_rng(0)
    for _ in range(300):
        times = np.linspace(0, 1, count := int(10 ** random.uniform(1.5, 3.3)))
        periods, moment = random.uniform(2, count / 5), random.uniform(0.15, 0.85)
        fading = np.exp(-random.uniform(0, min(periods, 30)) * random.integers(2) * times)
        wave = np.sin(2 * np.pi * (periods * times + random.random())) * fading
        noise = random.normal(0, 0.02, count)
        assert signals.jump(times, wave + noise) == np.inf
        found = signals.jump(times, (times > moment) - 0.2 * times + noise)
        assert found == pytest.approx(moment, abs=0.03)


def test_a_spring_with_a_dozen_periods_is_not_taken_for_a_collision():
    times = np.arange(0, 8, 0.02)
    exact = vn.theory.spring(times + 0.1, 0.03, 0.4, 0.005, 0.001)
    values = np.random.default_rng([1, 100, 109]).normal(exact, 5e-4)
    data = vn.Run({"t (s)": times, "displacement (m)": values})
    result = vn.fit(vn.Spring(mass=0.005), data, vary=["k", "damping"])
    assert result.values == pytest.approx({"k": 0.4, "damping": 0.001}, rel=0.02)


def test_the_search_does_not_stick_where_its_rough_model_is_inaccurate():
    times = np.arange(0, 8, 0.02)
    exact = 2.5 + 3 * np.radians(vn.theory.pendulum_angle(times, 0.6, 20))
    values = np.random.default_rng([21, 97, 86]).normal(exact, 0.01)
    data = vn.Run({"t (s)": times, "angle (V)": values})
    with pytest.warns(UserWarning, match="angle and scale cannot be told apart"):
        result = vn.fit(vn.Pendulum(), data, vary="length", calibrate=True)
    assert abs(result.values["length"] - 0.6) < 2 * result.errors["length"] < 0.03


def test_heights_alone_give_no_sideways_speed():
    times, drag = np.arange(0, 3.3, 1 / 15), 0.05
    fall = np.log(np.cosh(np.sqrt(9.81 * drag) * times)) / drag
    data = vn.Run({"t (s)": times, "y (m)": noisy(48 - fall, 0.1)})
    result = vn.fit(vn.Projectile(), data, "y", "quadratic_drag")
    assert result.values["quadratic_drag"] == pytest.approx(drag, rel=0.03)
    assert abs(result.model.velocities[0, 0]) < 1e-9 and "has taken angle = 90°" in str(result)


def test_a_start_that_does_nothing_is_not_reported_as_found():
    class Idle(Toss):
        spin: float = vn.param(2, 0, 5, start=True)

    times = np.linspace(0, 2, 30)
    data = vn.Run({"t (s)": times, "height (m)": noisy(toss(times), 0.01)})
    assert "spin" not in vn.fit(Idle(), data, vary=["gravity", "speed"]).extras
