"""The forces on each point by name, and the user's own functions: added forces and drives."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ..core import checks
from ..core.checks import Array, brief
from ..core.copying import captured_by
from ..core.language import mark
from . import tolerances as tol
from .frame import Frame
from .parts import Applied
from .structure import Structure

Forces = dict[str, Array]  # each is (n, 2), in newtons
ALWAYS = ("weight", "tension", "normal", "friction")  # the others are named only where they act


class Solver(Protocol):
    def reactions(self, s: Structure, frame: Frame, time: float, known: Array) -> Forces:
        """The forces of links, contacts and the hand. `known` is the sum of all others."""


def on_all_points(
    s: Structure, solver: Solver, frame: Frame, time: float, kept: dict[str, Any]
) -> Forces:
    """They are `kept` until anything changes, so that asking for each point costs one solve."""
    own = [(f.name, newtons(f, s.positions, s.velocities, time, s.pinned)) for f in s.forces]
    arrays = (
        s.positions,
        s.velocities,
        s.spins,
        s.lengths,
        s.tensions,
        *(pushes for _, pushes in own),
    )
    ahead = [drive.place(time + frame.dt) for drive in s.active_drives()]
    key = solver, frame, time, s.revision, s.forces, ahead, [array.tobytes() for array in arrays]
    if kept.get("forces", (None,))[0] != key:
        s.require_sane()
        kept["forces"] = key, _found(s, solver, frame, time, own)
    return kept["forces"][1]


def _found(
    s: Structure, solver: Solver, frame: Frame, time: float, own: list[tuple[str, Array]]
) -> Forces:
    masses = s.points["mass"][:, None]
    found = {name: np.zeros_like(s.positions) for name in ALWAYS} | {
        "weight": masses * (0, -frame.gravity),
        "wind": masses * (frame.wind, 0),
        "drag": -frame.linear_drag * masses * s.velocities + quadratic_drag(s, frame),
    }
    found |= solver.reactions(
        s, frame, time, sum([*found.values(), *(f for _, f in own)], masses * 0)
    )
    for name, pushes in own:
        found[name] = found.get(name, 0) + pushes
    found["pin"] = found.get("pin", 0) - sum(found.values()) * s.pinned[:, None]
    return found


def quadratic_drag(s: Structure, frame: Frame) -> Array:
    return -frame.drag * (s.points["mass"] * np.hypot(*s.velocities.T))[:, None] * s.velocities


def of_links(s: Structure, tensions: Array) -> Forces:
    """The pulls of links that have these tensions (N), and those of springs. Strings have none."""
    sprung = s.links["k"] > 0
    a, b = s.ends().T
    along = s.positions[b] - s.positions[a]
    sizes = np.hypot(*along.T)[:, None]
    along *= (sizes > tol.HINGE_LENGTH) / (sizes + 1e-300)  # a hinge has no direction
    found = {}
    for name, pull in (
        ("tension", tensions * ~(sprung | s.links["string"])),
        ("spring", tensions * sprung),
    ):
        pulls, found[name] = along * pull[:, None], np.zeros_like(s.positions)
        np.add.at(found[name], a, pulls)
        np.add.at(found[name], b, -pulls)
    return found


def on_point(s: Structure, found: Forces, point: int) -> dict[str, tuple[float, float]]:
    named = {*ALWAYS, *(force.name for force in s.forces)}
    pairs = {name: (pushes[point] + 0.0).tolist() for name, pushes in found.items()}  # not -0.0
    return {name: (fx, fy) for name, (fx, fy) in pairs.items() if name in named or fx or fy}


BLOWN_UP = mark("an added force made the motion blow up, so that frame was undone. Try more steps.")


def force(function: Any, name: Any, dissipative: Any, potential: Any) -> Applied:
    checks.function("a force", function, "x, v, t")
    if name is None:
        name = getattr(function, "__name__", "")
        name = name if name.isidentifier() else "force"
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f'name must be some words, such as "water", not {brief(name)}')
    if potential is not None:
        checks.function("potential", potential, "x")
    if checks.flag("dissipative", dissipative) and potential:
        raise ValueError("a force that has a potential cannot be dissipative: add two forces")
    return Applied(function, name, bool(dissipative), potential)


def unchecked_newtons(force: Applied, x: Array, v: Array, time: float) -> Array:
    """A force on each point: (n, 2). The function gets copies, so it can do no harm."""
    given = force.function(x.copy(), v.copy(), time)
    if type(given) is np.ndarray and given.dtype is x.dtype and given.shape == x.shape:
        return given
    try:
        pushes = np.asarray(given).astype(float, casting="same_kind", copy=False)
    except (TypeError, ValueError):
        pushes = np.zeros(0)
    if pushes.shape != x.shape and (pushes.shape, len(x)) != ((2,), 1):
        got = f"an array of shape {given.shape}" if isinstance(given, np.ndarray) else brief(given)
        raise ValueError(
            f"the force {force.name!r} must return (fx, fy) in newtons for each point, as real "
            f"numbers of shape {x.shape}, not {got}. Start from np.zeros_like(x)."
        )
    return pushes if pushes.ndim == 2 else pushes[None]


def newtons(force: Applied, x: Array, v: Array, time: float, pinned: Array) -> Array:
    """Likewise, and finite."""
    pushes = unchecked_newtons(force, x, v, time)
    if not np.vdot(pushes, pushes) < tol.STRONGEST**2:
        pushes = np.where(pinned[:, None], 0, pushes)  # such as a sun's pull on itself
        if len(wrong := np.flatnonzero(~(np.abs(pushes) < tol.STRONGEST).all(axis=1))):
            raise too_strong(force, pushes, wrong[0], time)
    return pushes


def too_strong(force: Applied, pushes: Array, point: int, time: float) -> FloatingPointError:
    return FloatingPointError(
        f"the force {force.name!r} is {pushes[point].tolist()} N on point {point} at "
        f"t = {time:.3f} s, so that frame was undone.\nIt must be finite: look for a "
        "division by zero, or try more steps."
    )


def require_built(applied: tuple[Applied, ...], fresh: Callable[[], tuple[Applied, ...]]) -> None:
    """A file holds no code, so `build` must make the same functions again: those `fresh` gives."""
    for each in applied:
        if each.maker != "reset":
            what = f"the force {each.name!r}" if each.name else f"the drive of point {each.point}"
            raise ValueError(
                f"a file holds no functions, so it cannot hold {what}. Add that in the build() of "
                "a subclass, and load the file with vn.load(path, YourClass)."
            )
    if applied and [*map(_summary, applied)] != [*map(_summary, fresh())]:
        raise ValueError(
            "build() would now make other forces or drives than it has, so they would be lost. "
            "Call reset(); or read each parameter inside the function, as self.name."
        )


def _summary(applied: Applied) -> tuple[Any, ...]:
    held = captured_by(applied.function) if hasattr(applied.function, "__closure__") else []
    return applied.name, applied.point, [x for x in held if isinstance(x, (int, float))]
