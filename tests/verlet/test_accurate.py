"""The accurate solver at its default 16 steps, against closed forms and SciPy."""

import numpy as np
import pytest
from scipy import integrate, optimize, special

import verlet_nb as vn

G = 9.81


def exact_period(length, angle, gravity):
    return 4 * np.sqrt(length / gravity) * special.ellipk(np.sin(np.radians(angle) / 2) ** 2)


@pytest.mark.parametrize("length", [0.25, 1, 5])
@pytest.mark.parametrize("angle", [5, 90, 150, 170])
@pytest.mark.parametrize(("gravity", "mass"), [(1.62, 1e-3), (G, 500)])
def test_pendulum_period_and_energy(length, angle, gravity, mass):
    run = vn.record(vn.Pendulum(length=length, angle=angle, gravity=gravity, mass=mass), 60)
    allowed = 1e-3 if angle == 170 else 1e-4
    assert run.period("angle") == pytest.approx(exact_period(length, angle, gravity), rel=allowed)
    swing = mass * gravity * length * (1 - np.cos(np.radians(angle)))
    assert np.abs(run["energy"] - swing).max() < 1e-4 * swing


def test_double_pendulum_keeps_its_energy():
    energy = vn.record(vn.DoublePendulum(), 60)["energy"]
    above_rest = energy[0] + 2 * 3 * G
    assert np.abs(energy - energy[0]).max() < 1e-3 * above_rest


def test_double_pendulum_follows_scipy():
    def lagrange(_, state):
        a, b, u, v = state
        inertia = [[2, np.cos(a - b)], [np.cos(a - b), 1]]
        torque = [-v * v * np.sin(a - b) - 2 * G * np.sin(a), u * u * np.sin(a - b) - G * np.sin(b)]
        return [u, v, *np.linalg.solve(inertia, torque)]

    run = vn.record(vn.DoublePendulum(upper=120, lower=150), 2, positions=True)
    start, span = np.radians([120, 150, 0, 0]), run.time[[0, -1]]
    a, b, _, _ = integrate.solve_ivp(lagrange, span, start, "DOP853", run.time, rtol=1e-11).y
    tip = np.column_stack([np.sin(a) + np.sin(b), -np.cos(a) - np.cos(b)])
    assert np.abs(run.positions[:, 2] - tip).max() < 1e-3


def projectile_error(friction, steps=16):
    ball = vn.Projectile(friction=friction, steps=steps, walls=False)
    run, (vx, vy) = vn.record(ball, 2), ball.launch()
    t = run.time
    if friction:
        coast = (1 - np.exp(-friction * t)) / friction
        x, y = vx * coast, (vy + G / friction) * coast - G * t / friction
    else:
        x, y = vx * t, vy * t - G * t * t / 2
    return np.hypot(run["x"] - 1 - x, run["y"] - 1 - y).max()


def spring_error(damping, steps=16):
    run = vn.record(vn.Spring(k=20, mass=1, amplitude=0.6, damping=damping, steps=steps), 10)
    decay, t = damping / 2, run.time
    rate = np.sqrt(20 - decay**2)
    exact = -0.6 * np.exp(-decay * t) * (np.cos(rate * t) + decay / rate * np.sin(rate * t))
    return np.abs(run["displacement"] - exact).max() / 0.6


@pytest.mark.parametrize("error", [projectile_error, spring_error])
@pytest.mark.parametrize("loss", [0, 0.8])
def test_closed_forms(error, loss):
    assert error(loss) < 1e-4


@pytest.mark.parametrize(
    ("error", "loss"), [(projectile_error, 0.8), (spring_error, 0), (spring_error, 0.8)]
)
def test_second_order(error, loss):
    assert error(loss, 8) / error(loss, 16) == pytest.approx(4, rel=0.05)


@pytest.mark.parametrize("points", [20, 140])
def test_a_weighted_rope_does_not_stretch(points):
    rope = vn.Rope(segments=points - 1, segment_length=3 / points, end_mass=100, friction=0)
    run = vn.record(rope, 4)
    assert run["kinetic"].max() > 1000
    assert run["stretch"].max() < 1e-3


@pytest.mark.parametrize("links", [20, 50])
def test_a_whipping_chain_keeps_its_energy(links):
    world = vn.World(walls=False)
    world.pin(world.rope((0, 0), (2, 0), links).points[0])
    releasable = G * world.positions[:, 0].sum()
    assert np.abs(vn.record(world, 10)["energy"]).max() < 0.05 * releasable


def test_catenary():
    rope = vn.HangingRope(span=2, length=3, friction=3)
    rope.step(480)
    assert rope.measure()["sag"] == pytest.approx(1.005267, rel=0.005)


@pytest.mark.parametrize("mode", [1, 2, 3])
def test_modes_of_a_hanging_chain(mode):
    links, zero = 40, special.jn_zeros(0, 3)[mode - 1]
    world = vn.World(walls=False)
    world.pin(world.rope((0, 0), (0, -1), links, end_mass=0.5).points[0])
    world.velocities[:, 0] = 0.01 * special.j0(zero * np.sqrt(np.linspace(1, 0, links + 1)))
    run = vn.record(world, 5, positions=True)
    tip, exact = run.positions[:, -1, 0], 4 * np.pi / zero / np.sqrt(G)

    def wave(t, size, period):
        return size * np.sin(2 * np.pi * t / period)

    (_, period), _ = optimize.curve_fit(wave, run.time, tip, (tip.max(), exact))
    assert period == pytest.approx(exact, rel=0.01)


@pytest.mark.parametrize("segments", [41, 101])
def test_a_folded_chain_beats_free_fall(segments):
    run = vn.record(vn.FallingChain(segments=segments, dt=1 / 240), 0.9)
    end = run["tip_fall"].argmax()
    assert 0.84 < run.time[end] / np.sqrt(2 * run["tip_fall"][end] / G) < 0.89


def test_tension_at_rest():
    world = vn.World()
    world.pin(world.rope((4, 4), (4, 2), 10, end_mass=5).points[0])
    world.step(10)
    assert world.tensions == pytest.approx(G * np.arange(14, 4, -1), rel=0.005)


@pytest.mark.parametrize("angle", [30, 90, 150])
def test_tension_at_the_bottom_of_a_swing(angle):
    tension = vn.record(vn.Pendulum(angle=angle, mass=2), 4)["tension"].max()
    assert tension == pytest.approx(2 * G * (3 - 2 * np.cos(np.radians(angle))), rel=0.005)


def test_a_free_body_keeps_its_momentum():
    world = vn.World(gravity=0, walls=False)
    world.tire((0, 0), segments=7)
    world.rope(0, (2, 1), 6, end_mass=9)
    world.spring(1, 12, k=30, damping=1)
    world.angle(8, 9, 10, 0.5)
    world.velocities = np.random.default_rng(0).normal(size=world.positions.shape)
    before = world.masses @ world.velocities
    world.step(120)
    assert world.masses @ world.velocities == pytest.approx(before, abs=1e-8)


@pytest.mark.parametrize("part", ["link", "angle"])
def test_stiffness_means_the_same_at_any_step_count(part):
    def droop(steps):
        world = vn.World(steps=steps, friction=5)
        wall, root, tip = world.line([(3, 4), (4, 4), (5, 4)], 0.1 if part == "link" else 1).points
        if part == "angle":
            world.angle(wall, root, tip, 0.5)
        world.pin(wall)
        world.pin(root)
        world.step(600)
        return 4 - world.positions[tip, 1] - (part == "link")

    assert droop(16) > 1e-3
    assert [droop(4), droop(64)] == pytest.approx([droop(16)] * 2, rel=0.02)


@pytest.mark.parametrize("bounce", [0.5, 1])
def test_bounce(bounce):
    world = vn.World(bounce=bounce)
    world.point((4, 2))
    heights = vn.record(world, 1.5, positions=True).positions[:, 0, 1]
    assert heights[40:].max() == pytest.approx(2 * bounce**2, rel=0.01)


def test_coulomb_friction():
    world = vn.World(ground_friction=0.4)
    world.point((1, 0), velocity=(4, 0))
    world.step(120)
    assert world.positions[0, 0] - 1 == pytest.approx(4**2 / (2 * 0.4 * G), rel=0.005)


@pytest.mark.parametrize("change", [{"steps": 3}, {"dt": 1 / 200}, {"solver": "classic"}])
def test_a_change_in_mid_swing_keeps_the_velocities(change):
    pendulum = vn.Pendulum(angle=60)
    pendulum.step(32)
    before = pendulum.velocities.copy()
    for settings in (change, {"steps": 16, "dt": 1 / 60, "solver": "accurate"}):
        pendulum.set(**settings)
        pendulum.step()
        assert np.hypot(*pendulum.velocities[1]) == pytest.approx(np.hypot(*before[1]), rel=0.02)
