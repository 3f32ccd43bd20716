"""The closed forms and the integrators, against SciPy and published values."""

import functools

import numpy as np
import pytest
from scipy import integrate as scipy_integrate
from scipy import special
from scipy.integrate import solve_ivp

import verlet_nb as vn
from verlet_nb import integrators, theory

TIMES = np.linspace(0, 6, 50)


def solved(acceleration, x, v):
    def slope(_, state):
        return state[1], acceleration(*state)

    return scipy_integrate.solve_ivp(
        slope, (0, 6), (x, v), "DOP853", TIMES, rtol=1e-11, atol=1e-12
    ).y[0]


def test_reference_values():
    periods = theory.pendulum_period(1, [10, 60, 90, 170])
    assert periods == pytest.approx([2.009893, 2.152875, 2.367842, 4.893524], abs=1e-6)
    assert theory.catenary_sag(2, 3) == pytest.approx(1.005267, abs=1e-6)
    assert theory.critical_radius() == pytest.approx(1.97e-3, abs=1e-5)
    assert theory.drop_volume(theory.critical_radius()) == pytest.approx(6.35e-9, rel=0.005)


def test_chain_periods():
    periods = [theory.chain_period(2, mode) for mode in range(1, 51)]
    assert periods == pytest.approx(4 * np.pi / special.jn_zeros(0, 50) * np.sqrt(2 / 9.81))


@pytest.mark.parametrize("angle", [-40, 5, 170])
def test_pendulum_angle(angle):
    exact = solved(lambda x, v: -9.81 / 2 * np.sin(x), np.radians(angle), 0)
    assert theory.pendulum_angle(TIMES, 2, angle) == pytest.approx(np.degrees(exact), abs=1e-5)


@pytest.mark.parametrize("damping", [0, 1, 8, 30])
def test_spring(damping):
    exact = solved(lambda x, v: (-8 * x - damping * v) / 2, 0.5, 0)
    assert theory.spring(TIMES, 0.5, 8, 2, damping) == pytest.approx(exact, abs=1e-7)


@pytest.mark.parametrize("friction", [0, 1e-7, 2])
def test_projectile(friction):
    exact = solved(lambda x, v: -9.81 - friction * v, 0, 4)
    assert theory.projectile(TIMES, (3, 4), 9.81, friction)[:, 1] == pytest.approx(exact, abs=1e-7)


@pytest.mark.parametrize(("name", "order"), [*zip(integrators.METHODS, [1, 1, 2, 2, 4])])
def test_order_of_each_integrator(name, order):
    def error(steps):
        method = integrators.METHODS[name]
        _, x, v = integrators.integrate(method, lambda x: -x, 1, 0, 2 / steps, steps)
        return np.hypot(x[-1] - np.cos(2), v[-1] + np.sin(2))

    assert np.log2(error(100) / error(200)) == pytest.approx(order, abs=0.05)


@pytest.mark.parametrize("system", ["orbit", "spring"])
def test_euler_loses_the_race(system):
    run = vn.record(vn.Race(system=system), 20)
    drift = {name: np.ptp(run[name]) / abs(run[name][0]) for name in run.names}
    assert drift["euler"] > 0.5 and drift["velocity_verlet"] < 0.02
    assert run["position_verlet"] == pytest.approx(run["velocity_verlet"])


@pytest.mark.parametrize("method", vn.integrators.METHODS.values())
def test_integrators_take_lists_as_vectors(method):
    listed = method([0, 0], (3, 4), a=lambda x: [0, -9.8], dt=1)
    arrays = method(np.zeros(2), np.array([3, 4]), lambda x: np.array([0, -9.8]), 1)
    assert np.array_equal(listed, arrays)


@pytest.mark.parametrize(("name", "order"), [*zip(integrators.METHODS, [1, 1, 2, 2, 4])])
@pytest.mark.parametrize("timed", [False, True])
def test_each_integrator_keeps_its_order_with_drag_and_a_drive(name, order, timed):
    def driven(x, v, t):
        return -4 * x - 0.5 * v**3 + timed * np.cos(3 * t)

    def error(steps):
        law = driven if timed else lambda x, v: driven(x, v, 0)
        _, x, v = integrators.integrate(integrators.METHODS[name], law, 1, 0.5, 2 / steps, steps)
        return np.hypot(x[-1] - exact[0], v[-1] - exact[1])

    exact = solve_ivp(
        lambda t, s: [s[1], driven(*s, t)], (0, 2), [1, 0.5], "DOP853", rtol=1e-13, atol=1e-14
    ).y[:, -1]
    assert np.log2(error(200) / error(400)) == pytest.approx(order, abs=0.1)


def test_an_acceleration_s_own_defaults_are_not_taken_for_velocity_and_time():
    assert integrators.euler(1, 0, lambda x, k=4, mass=2: -k * x / mass, 0.5) == (1, -1)
    assert integrators.euler(1, 0, functools.partial(lambda k, x: -k * x, 2), 0.5) == (1, -1)
    assert integrators.euler(1, 0, np.negative, 0.5) == (1, -0.5)
    assert integrators.euler(0, 0, lambda x, v, t: t, 0.5, t=6) == (0, 3)
    with pytest.raises(TypeError, match=r"method must be a function of \(x, v, a, dt, t\)"):
        integrators.integrate(lambda x, v, a, dt: (x, v), lambda x, v, t: t, 0, 0, 1, 1)
