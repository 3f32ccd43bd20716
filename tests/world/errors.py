"""How far the solver is from closed forms and SciPy. Tests bound these; a benchmark prints them."""

import numpy as np
from scipy import integrate, optimize, special

import verlet_nb as vn

G = 9.81


def pendulum(length, angle, gravity=G, mass=1):
    """Relative errors in the period, and in the energy over a minute."""
    run = vn.record(vn.Pendulum(length=length, angle=angle, gravity=gravity, mass=mass), 60)
    exact = 4 * np.sqrt(length / gravity) * special.ellipk(np.sin(np.radians(angle) / 2) ** 2)
    swing = mass * gravity * length * (1 - np.cos(np.radians(angle)))
    return abs(run.period("angle") / exact - 1), np.abs(run["energy"] / swing - 1).max()


def double_pendulum_energy():
    energy = vn.record(vn.DoublePendulum(), 60)["energy"]
    above_rest = energy[0] + 2 * 3 * G
    return np.abs(energy - energy[0]).max() / above_rest


def double_pendulum_tip():
    """Metres from SciPy's solution, in the first 2 s."""

    def lagrange(_, state):
        a, b, u, v = state
        inertia = [[2, np.cos(a - b)], [np.cos(a - b), 1]]
        torque = [-v * v * np.sin(a - b) - 2 * G * np.sin(a), u * u * np.sin(a - b) - G * np.sin(b)]
        return [u, v, *np.linalg.solve(inertia, torque)]

    run = vn.record(vn.DoublePendulum(upper=120, lower=150), 2, positions=True)
    start, span = np.radians([120, 150, 0, 0]), run.time[[0, -1]]
    a, b, _, _ = integrate.solve_ivp(lagrange, span, start, "DOP853", run.time, rtol=1e-11).y
    tip = np.column_stack([np.sin(a) + np.sin(b), -np.cos(a) - np.cos(b)])
    return np.abs(run.positions[:, 2] - tip).max()


def projectile(friction, steps=16):
    """Metres."""
    ball = vn.Projectile(friction=friction, steps=steps, walls=False)
    run, (vx, vy) = vn.record(ball, 2), ball.velocities[0]
    t = run.time
    if friction:
        coast = (1 - np.exp(-friction * t)) / friction
        x, y = vx * coast, (vy + G / friction) * coast - G * t / friction
    else:
        x, y = vx * t, vy * t - G * t * t / 2
    return np.hypot(run["x"] - 1 - x, run["y"] - 1 - y).max()


def spring(damping, steps=16):
    """As a share of the amplitude."""
    run = vn.record(vn.Spring(k=20, mass=1, amplitude=0.6, damping=damping, steps=steps), 10)
    decay, t = damping / 2, run.time
    rate = np.sqrt(20 - decay**2)
    exact = -0.6 * np.exp(-decay * t) * (np.cos(rate * t) + decay / rate * np.sin(rate * t))
    return np.abs(run["displacement"] - exact).max() / 0.6


def weighted_rope(points):
    rope = vn.Rope(segments=points - 1, segment_length=3 / points, end_mass=100, friction=0)
    run = vn.record(rope, 4)
    assert run["kinetic"].max() > 1000  # it does swing
    return run["stretch"].max()


def whip(links):
    """As a share of the energy that it can release."""
    world = vn.World(walls=False)
    world.pin(world.rope((0, 0), (2, 0), links).points[0])
    releasable = G * world.positions[:, 0].sum()
    return np.abs(vn.record(world, 10)["energy"]).max() / releasable


def catenary():
    rope = vn.HangingRope(span=2, length=3, friction=3)
    rope.step(480)
    return abs(rope.measure()["sag"] / 1.005267 - 1)


def chain_mode(mode):
    links, zero = 40, special.jn_zeros(0, 3)[mode - 1]
    world = vn.World(walls=False)
    world.pin(world.rope((0, 0), (0, -1), links, end_mass=0.5).points[0])
    world.velocities[:, 0] = 0.01 * special.j0(zero * np.sqrt(np.linspace(1, 0, links + 1)))
    run = vn.record(world, 5, positions=True)
    tip, exact = run.positions[:, -1, 0], 4 * np.pi / zero / np.sqrt(G)

    def wave(t, size, period):
        return size * np.sin(2 * np.pi * t / period)

    (_, period), _ = optimize.curve_fit(wave, run.time, tip, (tip.max(), exact))
    return abs(period / exact - 1)


def folded_chain(segments):
    """No error, but the tip's time to the bottom as a share of free fall's."""
    run = vn.record(vn.FallingChain(segments=segments, dt=1 / 240), 0.9)
    end = run["tip_fall"].argmax()
    return run.time[end] / np.sqrt(2 * run["tip_fall"][end] / G)


def swing_tension(angle):
    tension = vn.record(vn.Pendulum(angle=angle, mass=2), 4)["tension"].max()
    return abs(tension / (2 * G * (3 - 2 * np.cos(np.radians(angle)))) - 1)
