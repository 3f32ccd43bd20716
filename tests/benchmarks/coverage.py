"""How often a fit's uncertainty covers the truth, on noisy data from closed forms and SciPy."""

import warnings

import numpy as np
from scipy.integrate import solve_ivp

import verlet_nb as vn
from verlet_nb.lab import record

SEEDS = 30
BRIEF, LONG = np.arange(0, 0.6, 1 / 30), np.arange(0, 8, 0.02)
SLOPE = 9.81 * (np.sin(np.radians(25)) - 0.2 * np.cos(np.radians(25)))


def cases():
    """A model, its measurement, the true values; and the times, exact samples, unit and noise."""
    swing = solve_ivp(
        lambda t, y: (y[1], -9.81 / 0.6 * np.sin(y[0]) - 0.08 * y[1]),
        (0, 8), (0.35, -0.5), t_eval=LONG, rtol=1e-10, atol=1e-12,
    ).y[0]  # fmt: skip
    steady = np.radians(vn.theory.pendulum_angle(LONG, 0.6, 20))
    bobbing = vn.theory.spring(LONG + 0.1, 0.03, 0.4, 0.005, 0.001)
    drop, slide = -0.1 * BRIEF - 9.55 * BRIEF**2 / 2, SLOPE * (2 * BRIEF + 0.2) ** 2 / 2
    pendulum, spring = vn.Pendulum(), vn.Spring(mass=0.005)
    yield pendulum, "angle", {"length": 0.6, "friction": 0.08}, LONG, swing, "rad", 0.004
    yield pendulum, "angle", {"length": 0.6}, LONG, 2.5 + 3 * steady, "V", 0.01
    yield spring, "displacement", {"k": 0.4, "damping": 0.001}, LONG, bobbing, "m", 5e-4
    yield spring, "displacement", {"k": 0.4, "damping": 0.001}, LONG, 1 + 9 * bobbing, "V", 0.005
    yield vn.Projectile(speed=0), "y", {"gravity": 9.55}, BRIEF, drop, "m", 0.002
    yield (
        vn.Incline(static_friction=0),
        "distance",
        {"kinetic_friction": 0.2},
        2 * BRIEF,
        slide,
        "m",
        0.002,
    )
    yield vn.Atwood(), "fall", {"gravity": 9.7}, BRIEF, 9.7 / 11 * BRIEF**2 / 2, "m", 0.001


def bench():
    record.DELAY = np.inf
    warnings.simplefilter("ignore")
    for model, name, truth, times, exact, unit, noise in cases():
        sigmas = []
        for seed in range(SEEDS):
            values = np.random.default_rng([seed, ord(name[0]), ord(unit[0])]).normal(exact, noise)
            data = vn.Run({"t": times, f"{name} ({unit})": values})
            found = vn.fit(model, data, name, list(truth), calibrate=unit == "V")
            sigmas += [abs(found.values[n] - truth[n]) / found.errors[n] for n in truth]
        within = np.mean(np.less(sigmas, 1))
        print(
            f"  {model!r} in {unit}: {within:.0%} within 1σ, worst {max(sigmas):.1f}σ", flush=True
        )
