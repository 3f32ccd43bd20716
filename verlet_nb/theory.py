"""Closed forms to hold the simulations to. SI units, angles in degrees; arrays are welcome."""

from typing import Any

import numpy as np

from .core import checks
from .core.checks import Array

__all__ = [
    "catenary", "catenary_sag", "chain_period", "critical_radius", "drop_volume",
    "pendulum_angle", "pendulum_period", "projectile", "resonance", "spring", "tractrix",
]  # fmt: skip

# Water on vertical glass. The contact angles are typical ones, not those of any one pane.
DENSITY, SURFACE_TENSION, VISCOSITY = 1000.0, 0.072, 1e-3  # kg/m³, N/m, Pa·s
_CAP, _ADVANCING, _RECEDING = np.radians([52, 60, 44])
# A spherical cap whose footprint has radius r: volume CAP_VOLUME × r³, side area CAP_SIDE × r².
CAP_VOLUME = float(np.pi / 3 * (1 - np.cos(_CAP)) ** 2 * (2 + np.cos(_CAP)) / np.sin(_CAP) ** 3)
CAP_SIDE = float((_CAP - np.sin(_CAP) * np.cos(_CAP)) / np.sin(_CAP) ** 2)
# Furmidge: clean glass holds a drop with a force of up to HOLD × r.
HOLD = float(2 * SURFACE_TENSION * (np.cos(_RECEDING) - np.cos(_ADVANCING)))


def _positive(name: str, value: Any, zero: bool = False) -> Array:
    array = checks.floats(name, value)
    if (array < 0 if zero else array <= 0).any():
        allowed = "zero or more" if zero else "more than zero"
        raise ValueError(f"{name} must be {allowed}, not {checks.brief(value)}")
    return array


def _means(angle: Any) -> list[tuple[Array, Array]]:
    """Gauss's arithmetic-geometric mean of 1 and cos(angle/2): (mean, half gap) at each round."""
    half = np.radians(checks.floats("angle", angle)) / 2
    if (np.abs(half) >= np.pi / 2).any():
        raise ValueError(f"angle must be between -180° and 180°, not {checks.brief(angle)}")
    a, b, rounds = np.ones_like(half), np.cos(half), []
    for _ in range(9):
        rounds.append(((a + b) / 2, (a - b) / 2))
        a, b = (a + b) / 2, np.sqrt(a * b)
    return rounds


def pendulum_period(length: Any, angle: Any = 0, gravity: Any = 9.81) -> Any:
    """The exact period (s) of a pendulum let go from `angle`."""
    small = 2 * np.pi * np.sqrt(_positive("length", length) / _positive("gravity", gravity))
    return small / _means(angle)[-1][0]


def pendulum_angle(time: Any, length: Any, angle: Any, gravity: Any = 9.81) -> Any:
    """The exact angle at `time` of a frictionless pendulum let go from `angle`."""
    turns = checks.floats("time", time) / pendulum_period(length, angle, gravity) + 0.25
    rounds, half = _means(angle), np.radians(checks.floats("angle", angle)) / 2
    phase = 2 * np.pi * (turns % 1) * 2.0 ** len(rounds)
    for mean, gap in reversed(rounds):  # Landen's descent to Jacobi's amplitude
        phase = (phase + np.arcsin(gap / mean * np.sin(phase))) / 2
    return 2 * np.degrees(np.arcsin(np.sin(half) * np.sin(phase)))


def damped_travel(rate: Any, time: Any) -> tuple[Array, Array]:
    """How far a drag of `rate` lets unit speed, and unit acceleration, carry a body in `time`."""
    x = rate * time
    safe = np.where(np.abs(x) < 1e-4, 1, x)
    second = np.where(safe == x, (np.expm1(-safe) + safe) / safe**2, 1 / 2 - x / 6 + x * x / 24)
    return time * (1 - x * second), time * time * second


def projectile(time: Any, velocity: Any, gravity: Any = 9.81, friction: Any = 0) -> Any:
    """The (x, y) of a body thrown from the origin at `velocity`, with linear drag (1/s)."""
    vx, vy = checks.pair("velocity", velocity)
    coast, fall = damped_travel(
        _positive("friction", friction, zero=True), checks.floats("time", time)
    )
    y = vy * coast - checks.floats("gravity", gravity) * fall
    return np.stack(np.broadcast_arrays(vx * coast, y), axis=-1)


def spring(time: Any, amplitude: Any, k: Any, mass: Any = 1, damping: Any = 0) -> Any:
    """The displacement of a mass let go at `amplitude` from its resting place; damping in N·s/m."""
    t, mass = checks.floats("time", time), _positive("mass", mass)
    decay = _positive("damping", damping, zero=True) / (2 * mass)
    # The root is imaginary if it oscillates, and is nudged off zero at critical damping.
    root = np.sqrt(decay**2 - _positive("k", k) / mass + 0j)
    root = np.where(np.abs(root) < 1e-6, 1e-6, root)
    slow, fast = np.exp((root - decay) * t), np.exp((-root - decay) * t)
    return (
        checks.floats("amplitude", amplitude)
        * (slow + fast + decay / root * (slow - fast)).real
        / 2
    )


def resonance(frequency: Any, k: Any, mass: Any = 1, damping: Any = 0) -> Any:
    """A mass's steady amplitude, for each metre that the far end of its spring is shaken (Hz)."""
    turning, k = 2 * np.pi * _positive("frequency", frequency, zero=True), _positive("k", k)
    pull = k + 1j * _positive("damping", damping, zero=True) * turning
    with np.errstate(divide="ignore"):  # with no damping, it is infinite at resonance
        return np.abs(pull) / np.abs(pull - _positive("mass", mass) * turning**2)


def _catenary_scale(span: Any, length: Any) -> Array:
    ratio = _positive("length", length) / _positive("span", span)
    if (ratio <= 1).any():
        raise ValueError(f"length must be more than the span of {span}, not {length}")
    low, high = np.zeros_like(ratio), np.full_like(ratio, 100)
    for _ in range(80):  # bisect sinh(u)/u = ratio
        u = (low + high) / 2
        low, high = np.where(np.sinh(u) < ratio * u, (u, high), (low, u))
    return _positive("span", span) / (2 * u)


def catenary(x: Any, span: Any, length: Any) -> Any:
    """The height (m, negative) of a rope at `x` from the middle of two level pins."""
    a = _catenary_scale(span, length)
    return a * (np.cosh(checks.floats("x", x) / a) - np.cosh(_positive("span", span) / (2 * a)))


def catenary_sag(span: Any, length: Any) -> Any:
    """How far (m) the middle of a rope hangs below two level pins."""
    return -catenary(0, span, length)


def chain_period(length: Any, mode: int = 1, gravity: Any = 9.81) -> Any:
    """The period (s) of a small swing of a chain that hangs from one end."""
    zero = (checks.integer("mode", mode, 1, 50) - 0.25) * np.pi
    t = (np.arange(256) + 0.5) * np.pi / 256
    for _ in range(6):  # Newton's method for a zero of J0, with J0 and J1 from Bessel's integrals
        zero += np.cos(zero * np.sin(t)).sum() / np.cos(t - zero * np.sin(t)).sum()
    return 4 * np.pi / zero * np.sqrt(_positive("length", length) / _positive("gravity", gravity))


def tractrix(pulled: Any, length: Any) -> Any:
    """The (x, y) of a link's tail, from (0, length), once its head is `pulled` along the x axis."""
    length = _positive("length", length)
    u = checks.floats("pulled", pulled) / length
    return np.stack([length * (u - np.tanh(u)), length / np.cosh(np.clip(u, -700, 700))], axis=-1)


def drop_volume(radius: Any) -> Any:
    """The water (m³) in a drop on glass whose footprint has this radius."""
    return CAP_VOLUME * _positive("radius", radius, zero=True) ** 3


def critical_radius(gravity: Any = 9.81) -> Any:
    """The footprint radius (m) at which a drop's weight beats the hold of clean glass."""
    return np.sqrt(HOLD / (DENSITY * CAP_VOLUME * _positive("gravity", gravity)))
