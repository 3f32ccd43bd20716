"""How far the solver is from closed forms and SciPy. Tests bound these; a benchmark prints them."""

import numpy as np
from scipy import integrate, optimize, special

import verlet_nb as vn

from . import setups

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


def energy_range(world, seconds):
    """As a share of the greatest kinetic energy."""
    run = vn.record(world, seconds)
    assert not run["compromise"].any() and np.abs(run["thermal"]).max() < 1e-6
    return np.ptp(run["energy"]) / run["kinetic"].max()


def tethered_bounce(bounce):
    """The shares of a pendulum's energy that are kept and that turn to heat, at the floor."""
    world = vn.World(bounce=bounce, ground_friction=0)
    world.link(world.point((4, 0.9)), world.point((5, 0.9)))
    world.pin(0)
    run = vn.record(world, 0.7)
    return run["energy"][-1] / (G * 0.9), run["thermal"][-1] / (G * 0.9)


def creep(make):
    """Metres in a minute, above y = 0. Weights that hang below that may sway."""
    places = vn.record(make(), 60, positions=True, every=60).positions
    return np.abs(places - places[0])[:, places[0, :, 1] >= 0].max()


def ripple(links):
    """The root mean square of the tension's error, as a block is pulled over a peg for 0.5 s."""
    world, block = setups.block_on_a_table(links), links - 1
    world.pin(block)
    world.friction = 300  # until the string lies still and taut
    world.step(30)
    world.friction = 0
    world.unpin(block)
    return np.sqrt(np.mean((vn.record(world, 0.5)["tension"] / (G * 2 / 3) - 1) ** 2))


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


def smooth_world(**settings):
    return vn.World(**{"walls": False, "ground_friction": 0} | settings)


def lay_track(world, corners, radius=0.03):
    """The corners are x + iy."""
    for p, q in zip(corners, corners[1:]):
        world.segment((p.real, p.imag), (q.real, q.imag), radius)


def bowl(segments, radius=0.03):
    """The share of its energy that a point loses in 10 s, in the parabola y = (x - 4)²/3."""
    world, x = smooth_world(), np.linspace(0, 8, segments + 1)
    corners = x + 1j * (x - 4) ** 2 / 3
    lay_track(world, corners, radius)
    p, q = corners[segments // 8 :][:2]
    start = (p + q) / 2 + 1j * radius * (q - p) / abs(q - p)
    world.point((start.real, start.imag))
    world.step(600)
    return abs(world.measure()["energy"] / (G * start.imag) - 1)


def loop(speed, count=100):
    """A point at the bottom of a ring of segments, in which it has a radius of 1 m."""
    world, turns = smooth_world(), np.pi * np.arange(1, 2 * count + 3, 2) / count
    lay_track(world, -1.03j / np.cos(np.pi / count) * np.exp(1j * turns))
    world.point((0, -1), velocity=(speed, 0))
    return world


def loop_normal_force():
    """As a share of the force at the bottom."""
    world, wrong = loop(7.2), []
    for _ in range(90):
        world.step()
        exact = 7.2**2 - G * (2 + 3 * world.positions[0, 1])
        wrong.append(np.hypot(*world.forces(0)["normal"]) - exact)
    return np.abs(wrong).max() / (7.2**2 + G)


def over_a_peg(points, string, heavy, radius, friction=0):
    """The acceleration of a heavy weight that lifts 1 kg, over its first 0.5 s."""
    world = setups.string_on_a_peg(points, string, heavy, radius, friction)
    world.step(30)
    return -world.velocities[-1, 1] / 0.5


def atwood(points=100, string=0.01, heavy=10, radius=0.3):
    exact = G * (heavy - 1) / (heavy + 1 + string)
    return abs(over_a_peg(points, string, heavy, radius) / exact - 1)


def kepler():
    """The energy's error in ten orbits of eccentricity 0.5, which take 2 s each."""
    world = smooth_world(gravity=0)
    world.point((0.5, 0), velocity=(0, np.pi * np.sqrt(3)))
    world.add_force(lambda x, v, t: -(np.pi**2) * x / np.linalg.norm(x) ** 3)
    run = vn.record(world, 20, positions=True)
    energy = run["kinetic"] - np.pi**2 / np.hypot(*run.positions[:, 0].T)
    return np.abs(energy / (-(np.pi**2) / 2) - 1).max()


LAWS = {
    "quadratic drag": lambda x, v, t: -0.1 * np.linalg.norm(v) * v,
    "magnetic": lambda x, v, t: 3 * v[..., ::-1] * (1, -1),
    "driven": lambda x, v, t: 9 * np.cos(4 * t) - 5 * x,
}


def added_force(law, steps=16):
    """Metres from SciPy's path in 3 s, for 2 kg under gravity."""
    world, force = smooth_world(steps=steps), LAWS[law]
    world.point((0, 0), 2, (8, 6))
    world.add_force(force)
    run = vn.record(world, 3, positions=True)

    def newton(t, state):
        return [*state[2:], *(force(state[:2], state[2:], t) / 2 - (0, G))]

    exact = integrate.solve_ivp(
        newton, (0, 3.1), [0, 0, 8, 6], "DOP853", run.time, rtol=1e-11, atol=1e-12
    )
    return np.abs(run.positions[:, 0] - exact.y[:2].T).max()


def kapitza(frequency):
    """The error in the slow period of a 0.5 m pendulum that is upside down, shaken by 0.05 m."""
    world, rate, lean = smooth_world(), 2 * np.pi * frequency, 0.1
    world.link(world.point((0, 0.05)), world.point((np.sin(lean) / 2, 0.05 + np.cos(lean) / 2)))
    world.drive(0, lambda t: (0, 0.05 * np.cos(rate * t)))
    run = vn.record(world, 3, positions=True)

    def lagrange(t, state):
        return [state[1], (G - 0.05 * rate**2 * np.cos(rate * t)) / 0.5 * np.sin(state[0])]

    def period(angles):
        """Of the samples a tenth of a second apart, which all have the same phase of the shake."""
        a = angles[::6]
        return 0.2 * np.pi / np.arccos((a[1:-1] @ (a[:-2] + a[2:])) / (2 * a[1:-1] @ a[1:-1]))

    exact = integrate.solve_ivp(
        lagrange, (0, 3.1), [lean, 0], "DOP853", run.time, rtol=1e-9, atol=1e-12
    )
    assert not run["compromise"].any()
    rod = run.positions[:, 1] - run.positions[:, 0]
    return abs(period(np.arctan2(*rod.T)) / period(exact.y[0]) - 1)
