"""Five ways to take one step of x'' = a. They work on numbers and on arrays alike.

The acceleration may be a(x), a(x, v) or a(x, v, t). Each method keeps its order with all three.
"""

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

Acceleration = Callable[..., Any]
Method = Callable[..., tuple[Any, Any]]


def _numbers(name: str, value: Any) -> Any:
    """Make an array of a list or a tuple, for which + and * would mean something else."""
    return checks.floats(name, value) if isinstance(value, (list, tuple, str)) else value


def _needed(a: Acceleration) -> int:
    """How many arguments a function must be given."""
    try:
        given = inspect.signature(a).parameters.values()
    except ValueError:  # a compiled one, which does not say
        return 1
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in given)


class _Law:
    """Any acceleration as a(x, v, t). An argument that has a default is the function's own."""

    def __init__(self, a: Acceleration) -> None:
        if not callable(a):
            raise TypeError(f"a must be a function of x, not {checks.brief(a)}")
        self.a, self.count = a, max(1, _needed(a))
        if self.count > 3:
            raise TypeError(f"a must take (x), (x, v) or (x, v, t), not {inspect.signature(a)}")

    def __call__(self, x: Any, v: Any, t: Any) -> Any:
        return _numbers("a(x)", self.a(x) if self.count == 1 else self.a(*(x, v, t)[: self.count]))


def _law(a: Acceleration) -> _Law:
    return a if isinstance(a, _Law) else _Law(a)


def _reads_velocity(a: Acceleration) -> bool:
    return _law(a).count > 1


def _on_arrays(step: Method) -> Method:
    """Let a step take lists and tuples, and any of the three kinds of acceleration."""

    @functools.wraps(step)
    def checked(*args: Any, **named: Any) -> Any:
        x, v, a, dt, *t = signature.bind(*args, **named).args if named or len(args) < 4 else args
        return step(_numbers("x", x), _numbers("v", v), _law(a), _numbers("dt", dt), *t)

    signature = inspect.signature(step)
    return checked


@_on_arrays
def euler(x: Any, v: Any, a: Acceleration, dt: float, t: float = 0) -> tuple[Any, Any]:
    """Move with the old velocity. First order, and it gains energy."""
    return x + v * dt, v + a(x, v, t) * dt


@_on_arrays
def semi_implicit_euler(
    x: Any, v: Any, a: Acceleration, dt: float, t: float = 0
) -> tuple[Any, Any]:
    """Move with the new velocity. First order, but its energy only wobbles."""
    v = v + a(x, v, t) * dt
    return x + v * dt, v


@_on_arrays
def position_verlet(
    x: Any, previous: Any, a: Acceleration, dt: float, t: float = 0
) -> tuple[Any, Any]:
    """Repeat the last move, and add a·dt². It carries the previous position, not a velocity."""
    v = _velocity(x, previous, a, dt, t) if _reads_velocity(a) else None
    return 2 * x - previous + a(x, v, t) * dt**2, x


def _velocity(x: Any, previous: Any, a: Acceleration, dt: float, t: float) -> Any:
    """The velocity now. The last move gives that of half a step ago."""
    before = (x - previous) / dt
    return before + a(x, before, t) * dt / 2


@_on_arrays
def velocity_verlet(x: Any, v: Any, a: Acceleration, dt: float, t: float = 0) -> tuple[Any, Any]:
    """Half a kick, a drift, half a kick. The same path as position Verlet; second order.

    A solver keeps the second a for the next step, and so works out the force only once in each.
    """
    kick = a(x, v, t) * dt / 2
    v = v + kick
    x = x + v * dt
    return x, v + a(x, v + kick, t + dt) * dt / 2  # v + kick is a guess at the new velocity


@_on_arrays
def rk4(x: Any, v: Any, a: Acceleration, dt: float, t: float = 0) -> tuple[Any, Any]:
    """Runge and Kutta's average of four trial slopes. Fourth order, and slowly loses energy."""
    v1, a1 = v, a(x, v, t)
    v2 = v + a1 * dt / 2
    a2 = a(x + v1 * dt / 2, v2, t + dt / 2)
    v3 = v + a2 * dt / 2
    a3 = a(x + v2 * dt / 2, v3, t + dt / 2)
    v4 = v + a3 * dt
    a4 = a(x + v3 * dt, v4, t + dt)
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
    times, xs, vs, law = np.arange(steps + 1) * dt, [x], [v], _Law(a)
    ours = method in METHODS.values()
    timed = ours or (_reads_velocity(law) and "t" in inspect.signature(method).parameters)
    if law.count == 3 and not timed:
        raise TypeError("a depends on the time, so method must be a function of (x, v, a, dt, t)")
    carried = x - v * dt + law(x, v, 0.0) * dt**2 / 2 if method is position_verlet else v
    for t in times[:-1].tolist():
        x, carried = method(x, carried, law if ours else a, dt, *[t] * timed)
        xs.append(x)
        vs.append(_velocity(x, carried, law, dt, t + dt) if method is position_verlet else carried)
    return times, np.array(xs), np.array(vs)
