"""Lesson 9's loader, on each kind of file that a student brings."""

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb import course

T = np.arange(0, 12, 0.04)
ANGLE, SPIN = 0.3 * np.cos(np.pi * T), -0.3 * np.pi * np.sin(np.pi * T)
X, Y = np.sin(ANGLE), -np.cos(ANGLE)


def load(folder, columns, **times):
    rows, header = np.column_stack([T, *columns.values()]), ",".join(["t (s)", *columns])
    np.savetxt(folder / "mine.csv", rows, delimiter=",", header=header, comments="")
    return course.load_swing(folder / "mine.csv", **times)


@pytest.mark.parametrize(
    ("columns", "name", "values"),
    [
        ({"X": 300 * X, "Y": 300 * Y}, "angle", ANGLE),
        ({"theta (rad)": ANGLE}, "angle", ANGLE),
        ({"Angle": np.degrees(ANGLE)}, "angle", np.degrees(ANGLE)),
        (
            {"wx (rad/s)": SPIN / 9, "wy (rad/s)": SPIN, "Absolute (rad/s)": abs(SPIN)},
            "angular_velocity",
            SPIN,
        ),
    ],
)
def test_a_swing_is_found_and_can_be_fitted(columns, name, values, tmp_path):
    data = load(tmp_path, columns, start=1, end=20)
    assert data.names == [name] and data[name] == pytest.approx(values[25:])
    length = 9.81 * (2 / vn.theory.pendulum_period(9.81, np.degrees(0.3))) ** 2
    found = vn.fit(vn.Pendulum(), data, vary=["length"]).values["length"]
    assert found == pytest.approx(length, rel=1e-3)


@pytest.mark.parametrize(
    ("columns", "times", "words"),
    [
        ({"ax (m/s²)": X}, {}, "the file has only: ax."),
        ({"x": X + 1, "y": Y}, {}, "not measured from the pivot"),
        ({"x": X, "y": -Y}, {}, "with y upwards"),
        ({"angle": ANGLE}, {}, "angle has no unit"),
        ({"angle (rad)": ANGLE}, {"start": 20}, "no samples from 20"),
        ({"angle (rad)": T / 20}, {}, "oscillat"),
    ],
)
def test_a_file_that_will_not_do_gets_one_line(columns, times, words, tmp_path, capsys):
    assert load(tmp_path, columns, **times) is None
    (line,) = capsys.readouterr().out.splitlines()
    assert words in line


def test_a_missing_file_is_named(tmp_path, capsys):
    assert course.load_swing(tmp_path / "lost.csv") is None
    assert "lost.csv" in capsys.readouterr().out
