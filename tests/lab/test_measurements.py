"""Momenta, velocities, potentials and histograms."""

import io
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from scipy import stats
from scipy.integrate import solve_ivp

import verlet_nb as vn
from verlet_nb.live.session import export
from verlet_nb.live.session.session import Session

from ..models import words_in

pytestmark = pytest.mark.filterwarnings("error", "ignore:Deprecated in traitlets")


def test_momenta_and_the_centre_of_mass_by_hand():
    world = vn.World()
    world.point((1, 2), 2, (3, 0)), world.ball((4, 1), 0.5, 1, "disc", velocity=(0, -1), spin=180)
    world.pin(world.point((7, 4), 100))
    names = "momentum_x", "momentum_y", "angular_momentum", "center_x", "center_y"
    expected = 6, -1, -12 - 4 + math.pi / 8, 2, 5 / 3
    assert [world.measure()[name] for name in names] == pytest.approx(expected)


def test_a_run_has_velocities_and_radii():
    run = vn.record(vn.Projectile(speed=10, angle=90), 1, points=[0], positions=True).between(0.5)
    assert run["point_0_vy"] == pytest.approx(10 - 9.81 * run.time)
    assert run.units["point_0_vy"] == "m/s" and run.radii.shape == (31, 1)
    assert run.velocities[:, 0, 1].tolist() == run["point_0_vy"].tolist()
    rain = vn.Rain()
    run = vn.record(rain, 0.5, positions=True)
    rain.step(30)
    assert np.array_equal(run.radii[-1], rain.radii) and len(run.velocities[0]) == len(run.radii[0])
    assert vn.record(vn.Chain(), 0.1, positions=True).velocities is None


@pytest.mark.parametrize("pool", [False, True])
def test_a_sweep_takes_points(pool):
    with ThreadPoolExecutor(1) as executor:
        how = {"executor": executor if pool else None, "positions": True}
        table = vn.sweep(vn.Rope(), 0.2, points=[-1], segments=[3, 5], **how)
    for run, last in zip(table.runs, (3, 5), strict=True):
        assert run[f"point_{last}_vx"].tolist() == run.velocities[:, last, 0].tolist()
        assert f"point_{last}_y" in run.names


def test_a_class_s_own_names_still_work():
    class Mine(vn.World):
        points: int = vn.param(2)

        def build(self):
            self.radii, self.spins = [0.1] * self.points, 0
            self.ball = self.point((1, 1))

        def measure(self):
            return {"own": len(self.radii) + self.spins + self.ball}

    table = vn.sweep(Mine(), 0.1, reduce=lambda run: run["own"][-1], points=[3, 4], positions=True)
    assert table["result"].tolist() == [3, 4] and table.runs[0].radii is None


# Potentials


@pytest.mark.parametrize("speed", [0.8, 1.3, 2])
def test_an_orbit_keeps_its_energy_and_kepler_s_period(speed):
    energy = speed**2 / 2 - 3
    period = math.tau * math.sqrt((-3 / energy) ** 3 / 6)
    run = vn.record(vn.Orbit(speed=speed, dt=period / 300), period)
    assert run["energy"] == pytest.approx(energy, rel=1e-3) and not run["work"].round(9).any()
    assert run["angular_momentum"] == pytest.approx(2 * speed, rel=1e-4)
    assert (run["center_x"][-1], run["center_y"][-1]) == pytest.approx((2, 0), abs=2e-3)


def test_a_moving_pin_does_work_against_a_potential():
    world = vn.World(gravity=0, walls=False)
    world.point((1, 0))
    world.drive(world.point((0, 0)), lambda t: (math.sin(2 * t), 0))
    world.add_force(lambda x, v, t: 5 * (x[::-1] - x), potential=lambda x: 2.5 * math.dist(*x) ** 2)
    run = vn.record(world, 3)
    assert np.ptp(run["work"]) > 1 and np.abs(run["energy_removed"]).max() < 1e-3 * np.ptp(
        run["work"]
    )


@pytest.mark.parametrize("solver", ["accurate", "classic"])
@pytest.mark.parametrize("velocity", [(0, 0), (0, 2)])
@pytest.mark.parametrize(
    ("potential", "words"),
    [
        (lambda x: -2 * (x * x).sum(), "does not match its potential.*check the sign"),
        (lambda x: 2.05 * (x * x).sum(), "does not match"),
        (lambda x: 2 * x * x, "one finite number"),
        (lambda x: None, "one finite number"),
    ],
)
def test_a_wrong_potential_is_an_error(potential, words, velocity, solver):
    world = vn.World(gravity=0, walls=False, solver=solver)
    world.point((1, 0), velocity=velocity)
    world.add_force(lambda x, v, t: -4 * x, potential=potential)
    with pytest.raises(ValueError, match=words):
        world.step()
    assert world.time == 0


@pytest.mark.parametrize(
    ("force", "potential"),
    [
        (lambda x, v, t: -3 * np.sign(x), lambda x: 3 * np.abs(x).sum()),
        (lambda x, v, t: -(x**3), lambda x: (x**4).sum() / 4 + 1e4),
        (lambda x, v, t: -x + 2 * v[:, ::-1] * (1, -1), lambda x: (x * x).sum() / 2),
    ],
)
def test_kinks_flat_places_and_a_magnetic_part_are_allowed(force, potential):
    world = vn.World(gravity=0, walls=False)
    world.point((0, 0), velocity=(2, 1))
    world.add_force(force, potential=potential)
    assert np.ptp(vn.record(world, 3)["energy"]) < 0.01


def test_quadratic_drag_agrees_with_scipy():
    def rates(_, state):
        return *state[2:], *((1, -9.81) - (0.2 + 0.1 * math.hypot(*state[2:])) * state[2:])

    ball = vn.Projectile(quadratic_drag=0.1, friction=0.2, wind=1, height=30)
    start = np.append(ball.positions, ball.velocities)
    end = solve_ivp(rates, (0, 3), start, "DOP853", rtol=1e-11).y[:, -1]
    run = vn.record(ball, 3)
    assert (run["x"][-1], run["y"][-1]) == pytest.approx(end[:2], abs=1e-4)
    assert abs(run["energy_removed"][-1]) < 1e-4 * run["thermal"][-1]


# Histograms


def test_a_histogram_counts_the_last_sample_beside_its_theory():
    run = vn.record(vn.Gas(count=400), 3, positions=True, every=60)
    speeds, maxwell = np.hypot(*run.velocities[-1].T), stats.rayleigh(scale=2**0.5)
    ax = vn.plot(run, histogram="speed", theory=maxwell.pdf)
    edges = [bar.get_x() for bar in ax.patches] + [np.inf]
    assert [bar.get_height() for bar in ax.patches] == np.histogram(speeds, edges)[0].tolist()
    x, y = ax.lines[0].get_data()
    assert y == pytest.approx(400 * edges[1] * maxwell.pdf(x))
    assert ax.get_xlabel() == "speed (m/s)" and stats.kstest(speeds, maxwell.cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: vn.plot(vn.record(vn.Gas(), 0), histogram="speed"), "positions=True"),
        (lambda: vn.plot(vn.record(vn.Gas(), 0), histogram="raduis"), "Did you mean 'radius'"),
        (lambda: vn.View(vn.Chain(), histogram="speed"), "needs `positions` and `velocities`"),
        (lambda: vn.View(vn.Rope(), theory=abs), "give histogram="),
    ],
)
def test_a_histogram_that_cannot_be_made_says_why(call, words):
    with pytest.raises(ValueError, match=words):
        call()


def test_a_live_histogram_is_shown_and_exported():
    session = Session([vn.Rain(), vn.Rain(gravity=1.62)], counted="radius")
    session.step()
    assert [c.sum() for c in session.counts("radius").counts] == [
        len(m.radii) for m in session.models
    ]
    assert "radius (mm)" in words_in(session.histogram())
    for kind in ("histogram", "graph"):
        session.export(kind)
        assert Image.open(io.BytesIO(*session.exported.files.values())).size == (1280, 800)
    assert session.code().endswith("histogram='radius')")
    assert export.read_link(session.link().partition("#")[2])[1] == {"histogram": "radius"}


def test_a_scene_opens_on_what_it_is_about():
    assert "graph=['momentum_x'" in vn.View(vn.Carts(), playing=False).code
    assert "'energy']" in vn.View(vn.Orbit(), playing=False).code
    assert "histogram='speed'" in vn.View(vn.Gas(), playing=False).code
    assert "graph" not in vn.View(vn.Carts(), graph=[], playing=False).code
