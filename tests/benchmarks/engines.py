"""The same worlds here and in other engines, timed in turns, with each one's errors."""

import math
from functools import partial

import numpy as np
from scipy.integrate import solve_ivp

import verlet_nb as vn

from ..world import setups
from . import cases
from .peers import Box2D, MuJoCo, Ours, Pymunk
from .timing import in_turns, seconds

MOST_TIMES = 10  # as long as we take: a peer that needs more for our error gets no more substeps


def race(world, kinds, duration=3):
    """For ours and each other: a frame's mean time (s), the worst error, and that of the energy.

    The error is the stretch of a link, or an overlap in metres. The energy's is a share of the most
    kinetic energy that we reach; it leaves out spin, and counts any heat.
    """
    engines, probe = [kind(world) for kind in (Ours, *kinds)], world.copy()
    start, times, measured = probe.measure()["energy"], [], []
    for _ in range(6 * duration):
        times.append([seconds(lambda e=e: [e.step() for _ in range(10)]) / 10 for e in engines])
        for engine in engines:
            probe.positions, probe.velocities = engine.state()
            x, v, m = probe.positions, probe.velocities, probe.masses * ~probe.pinned
            kinetic = m @ (v * v).sum(axis=1) / 2
            error = np.abs(probe.strains).max() if len(probe.links) else Pymunk(probe).overlap()
            measured.append([error, kinetic + probe.gravity * m @ x[:, 1] - start, kinetic])
    error, energy, kinetic = np.abs(np.reshape(measured, (-1, len(engines), 3))).max(axis=0).T
    most = kinetic[0] if kinetic[0] > 0.01 else math.nan  # what hangs still gives no measure
    return np.column_stack([np.mean(times, axis=0), error, energy / most])


def report(title, world, *kinds, duration=3):
    rows = race(world, kinds, duration)
    for name, (time, error, energy) in zip(("ours", *(k.__name__ for k in kinds)), rows):
        keeps_energy = len(world.links) or world.bounce == 1
        print(
            f"  {title}, {name}: {1e3 * time:.3f} ms (×{time / rows[0, 0]:.2f}), error {error:.1e}",
            f"energy {energy:.1e}" if keeps_energy else "",
            flush=True,
        )


def crowds():
    for title, make in cases.CROWDS.items():
        report(title, make(), Pymunk, Box2D)
    world = cases.solid_rope()
    times = [seconds(world.step) for _ in range(300)]
    print(f"  solid rope: {1e3 * np.mean(times):.1f} ms, the worst {1e3 * max(times):.0f} ms")


def links():
    for title, make in cases.CLOTHS.items():
        report(title, make(), Pymunk, Box2D)
    report("weighted rope of 140", cases.weighted_rope(), Pymunk, Box2D, MuJoCo)
    report("coupled pendulums", setups.coupled_pendulums(), Pymunk, Box2D, MuJoCo, duration=30)
    world = cases.large_cloth(1, 100, "classic", lean=0)
    ours, theirs = in_turns(world.step, Pymunk(world, 1, iterations=16).step, rounds=120)
    print(f"  classic 100×100: {1e3 * ours:.2f} ms, pymunk ×{theirs / ours:.1f}")


def equal_error():
    """Double a peer's substeps until its error is no more than ours, or it is far slower."""
    for title, make in (cases.CROWDS | cases.CLOTHS).items():
        for name, kind in (("pymunk", partial(Pymunk, slop=1e-5)), ("Box2D", Box2D)):
            for substeps in (16 << k for k in range(12)):
                ours, theirs = race(make(), [partial(kind, substeps=substeps)])
                if theirs[1] <= ours[1] or theirs[0] > MOST_TIMES * ours[0]:
                    break
            print(
                f"  {title}, {name} at {substeps} substeps: ×{theirs[0] / ours[0]:.1f}, "
                f"error {theirs[1]:.1e}; ours {ours[1]:.1e}",
                flush=True,
            )


def pymunk_pendulum(length):
    """Ten seconds, recording the physical quantities that vn.Pendulum measures."""
    twin, rows = Pymunk(vn.Pendulum(length=length)), []
    bob, (rod,) = twin.bodies[1], twin.space.constraints
    for frame in range(601):
        (x, height), (vx, vy) = bob.position, bob.velocity
        y, kinetic, potential = height - length, (vx * vx + vy * vy) / 2, 9.81 * height
        angle, spin = math.atan2(x, -y), (x * vy - y * vx) / (x * x + y * y)
        stretch, tension = math.hypot(x, y) / length - 1, rod.impulse * 960
        angle, spin, energy = math.degrees(angle), math.degrees(spin), kinetic + potential
        rows.append((frame / 60, angle, spin, kinetic, potential, energy, stretch, tension))
        twin.step()
    return np.array(rows)


def scipy_pendulum(length):
    """The same ten seconds from DOP853, as a student would write it."""

    def rates(_, state):
        return state[1], -9.81 / length * math.sin(state[0])

    times = np.arange(601) / 60
    return solve_ivp(rates, (0, 10), (math.pi / 4, 0), "DOP853", times, rtol=1e-7, atol=1e-9).y


def recordings():
    for title, make in cases.RECORDED.items():
        (time,) = in_turns(partial(vn.record, make(), 10), rounds=9)
        print(f"  record for 10 s, {title}: {1e3 * time:.1f} ms")
    lengths = np.linspace(0.25, 5, 100)
    ours, pymunk, scipy = in_turns(
        lambda: vn.sweep(vn.Pendulum(), seconds=10, length=lengths),
        lambda: [pymunk_pendulum(length) for length in lengths],
        lambda: [scipy_pendulum(length) for length in lengths],
        rounds=5,
    )
    print(f"  100 pendulums: {ours:.2f} s, pymunk ×{pymunk / ours:.1f}, DOP853 ×{scipy / ours:.2f}")
