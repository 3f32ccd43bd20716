"""The potential energies of added forces, and the check that each belongs to its force."""

import math

import numpy as np

from ..core.checks import Array, brief
from .forces import newtons
from .parts import Applied
from .structure import Structure

PROBE = 1e-6  # of the size of the motion: how far the points are moved to find a slope
TOLERANCE = 1e-3  # of the force


def joules(force: Applied, x: Array) -> float:
    assert force.potential
    given = force.potential((x if force.point < 0 else x[force.point]).copy())
    if isinstance(given, float) and math.isfinite(given):
        return float(given)
    value = np.asarray(given)
    if value.size != 1 or value.dtype.kind not in "fiu" or not np.isfinite(value).all():
        raise ValueError(
            f"the potential of the force {force.name!r} must return one finite number, the joules "
            f"of all points together, not {brief(given)}"
        )
    return float(value.item())


def stored(s: Structure, x: Array) -> float:
    """The energy (J) of all potentials, with the points at x."""
    return sum((joules(force, x) for force in s.forces if force.potential), 0.0)


def changes(force: Applied, before: Array, after: Array, s: Structure) -> tuple[float, ...]:
    """Its joules at two sets of positions, and the work (J) that moving pins did in between."""
    first, last, pins = joules(force, before), joules(force, after), s.pinned
    if before.compress(pins, 0).tobytes() == after.compress(pins, 0).tobytes():
        return first, last, 0.0
    early = joules(force, np.where(pins[:, None], after, before))
    late = joules(force, np.where(pins[:, None], before, after))
    return first, last, (early - first + last - late) / 2


def explains(work: float, most: float, first: float, last: float) -> bool:
    """Did a potential fall by its force's work? That is `most` with no regard to direction."""
    return abs(first - last - work) <= TOLERANCE * most


def require_matching(
    force: Applied, x: Array, v: Array, s: Structure, time: float, dt: float
) -> None:
    """A force must be minus the slope of its potential: along the motion, and along itself."""
    size = max(1e-2 * np.abs(x).max(initial=0), min(np.abs(v).max(initial=0) * dt, 1), 1e-9)
    free, here = ~s.pinned[:, None], joules(force, x)
    moving, still = (newtons(force, x, u, time, s.pinned) * free for u in (v, 0 * v))
    for pushes, way in ((moving, v * free), (still, still)):
        if length := np.linalg.norm(way):
            way, step = way / length, PROBE * size
            slopes = [(here - joules(force, x + h * way)) / h for h in (step, -step)]  # a kink
            along = float(np.vdot(pushes, way))
            slack = TOLERANCE * np.linalg.norm(pushes) + 1e-13 * abs(here) / step + 1e-12
            if not min(slopes) - slack <= along <= max(slopes) + slack:
                raise ValueError(
                    f"the force {force.name!r} does not match its potential. At t = {time:.3f} "
                    f"s, it pushes with {along:.4g} N in a direction in which the potential "
                    f"falls by {np.mean(slopes):.4g} J/m. These must be equal: check the sign."
                )
