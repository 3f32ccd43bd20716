"""Five ways to take one step of x'' = a(x). They work on numbers and on arrays alike."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from .core import checks
from .core.checks import Array

__all__ = [
    "euler", "semi_implicit_euler", "position_verlet", "velocity_verlet", "rk4",
    "METHODS", "integrate",
]  # fmt: skip

Acceleration = Callable[[Any], Any]
Method = Callable[[Any, Any, Acceleration, float], tuple[Any, Any]]


def _on_arrays(step: Method) -> Method:
    """Let a step take lists and tuples, for which + and * would mean something else."""

    def numbers(name: str, value: Any) -> Any:
        return checks.floats(name, value) if isinstance(value, (list, tuple, str)) else value

    @functools.wraps(step)
    def checked(*args: Any, **named: Any) -> Any:
        x, v, a, dt = signature.bind(*args, **named).args if named or len(args) != 4 else args
        if not callable(a):
            raise TypeError(f"a must be a function of x, not {checks.brief(a)}")
        x, v, dt = numbers("x", x), numbers("v", v), numbers("dt", dt)
        return step(x, v, lambda at: numbers("a(x)", a(at)), dt)

    signature = inspect.signature(step)
    return checked


@_on_arrays
def euler(x: Any, v: Any, a: Acceleration, dt: float) -> tuple[Any, Any]:
    """Move with the old velocity. First order, and it gains energy."""
    return x + v * dt, v + a(x) * dt


@_on_arrays
def semi_implicit_euler(x: Any, v: Any, a: Acceleration, dt: float) -> tuple[Any, Any]:
    """Move with the new velocity. First order, but its energy only wobbles."""
    v = v + a(x) * dt
    return x + v * dt, v


@_on_arrays
def position_verlet(x: Any, previous: Any, a: Acceleration, dt: float) -> tuple[Any, Any]:
    """Repeat the last move, and add a·dt². It carries the previous position, not a velocity."""
    return 2 * x - previous + a(x) * dt**2, x


@_on_arrays
def velocity_verlet(x: Any, v: Any, a: Acceleration, dt: float) -> tuple[Any, Any]:
    """Half a kick, a drift, half a kick. The same path as position Verlet; second order.

    A solver keeps the second a(x) for the next step, and so works out the force only once in each.
    """
    v = v + a(x) * dt / 2
    x = x + v * dt
    return x, v + a(x) * dt / 2


@_on_arrays
def rk4(x: Any, v: Any, a: Acceleration, dt: float) -> tuple[Any, Any]:
    """Runge and Kutta's average of four trial slopes. Fourth order, and slowly loses energy."""
    v1, a1 = v, a(x)
    v2, a2 = v + a1 * dt / 2, a(x + v1 * dt / 2)
    v3, a3 = v + a2 * dt / 2, a(x + v2 * dt / 2)
    v4, a4 = v + a3 * dt, a(x + v3 * dt)
    return x + (v1 + 2 * v2 + 2 * v3 + v4) * dt / 6, v + (a1 + 2 * a2 + 2 * a3 + a4) * dt / 6


METHODS: dict[str, Method] = {
    "Euler": euler,
    "semi-implicit Euler": semi_implicit_euler,
    "position Verlet": position_verlet,
    "velocity Verlet": velocity_verlet,
    "RK4": rk4,
}


def integrate(
    method: Method, a: Acceleration, x: Any, v: Any, dt: float, steps: int
) -> tuple[Array, Array, Array]:
    """Take `steps` steps from position `x` and velocity `v`: (times, positions, velocities).

    >>> t, x, v = integrate(velocity_verlet, lambda x: -9.81, x=10, v=0, dt=0.1, steps=10)
    >>> print(f"{x[-1]:.3f} m")
    5.095 m
    """
    for name, function in (("method", method), ("a", a)):
        if not callable(function):
            raise TypeError(f"{name} must be a function, not {checks.brief(function)}")
    x, v = np.broadcast_arrays(checks.floats("x", x), checks.floats("v", v))
    dt, steps = checks.number("dt", dt, 1e-12, unit="s"), checks.integer("steps", steps, 0, 10**6)
    xs, vs = [x], [v]
    carried = x - v * dt + np.asarray(a(x)) * dt**2 / 2 if method is position_verlet else v
    for _ in range(steps):
        x, carried = method(x, carried, a, dt)
        xs.append(x)
        if method is position_verlet:
            vs.append((x - carried) / dt + np.asarray(a(x)) * dt / 2)
        else:
            vs.append(carried)
    return np.arange(steps + 1) * dt, np.array(xs), np.array(vs)
