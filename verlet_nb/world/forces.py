"""The forces on each point by name, and the user's own functions: added forces and drives."""

import contextlib
import functools
import math
from collections import defaultdict
from collections.abc import Callable
from typing import Any, Protocol

import numpy as np

from ..core import checks
from ..core.checks import Array, brief
from ..core.copying import captured_by
from ..core.language import mark
from . import reactions as r
from . import tolerances as tol
from .frame import Frame
from .kinds import loads, rigids
from .parts import MAX_FORCE, Applied
from .structure import Structure

ALWAYS = ("weight", "tension", "normal", "friction")  # the others are named only where they act


class Solver(Protocol):
    def reactions(self, s: Structure, frame: Frame, time: float, known: Array) -> Array:
        """The forces of links, contacts and the hand. `known` is the sum of all others."""


class Forces:
    """All that acts at one moment, in newtons. Each array of forces is (n, 2)."""

    def __init__(
        self, s: Structure, solver: Solver, frame: Frame, time: float,
        added: list[tuple[str, Array]], torques: list[tuple[str, int, float]],
    ) -> None:  # fmt: skip
        masses, air, constant = s.points["mass"][:, None], frame.linear_drag, _constants(s)
        self.added, self.centers = added, s.centers()
        self.by_name = {name: np.zeros_like(s.positions) for name in ALWAYS} | {
            "weight": masses * (0, -frame.gravity),
            "wind": masses * (frame.wind, 0),
            "drag": -air * masses * s.velocities + quadratic_drag(s, frame),
        }
        inertias = s.points["inertia"] * s.points["mass"] * s.points["radius"] ** 2
        self.spin_drag = -air * inertias * np.radians(s.spins)  # N·m, on each ball
        self.is_attached = s.is_attached()
        self._loads: dict[int, list[tuple[str, int, complex, float]]] = defaultdict(list)
        for name, point, push, torque in (*constant, *((n, i, 0j, t) for n, i, t in torques)):
            self._loads[point].append((name, point, push, torque))
        known = sum([*self.by_name.values(), *(pushes for _, pushes in added)], loads.newtons(s))
        self.rows = solver.reactions(s, frame, time, known)
        self._add_up(s, _on_corners(s, self.rows), constant)

    def _add_up(self, s: Structure, rows: Array, constant: list[Any]) -> None:
        sums, points = self.by_name, rows[:, r.POINT].astype(np.intp)
        for name in np.unique(rows[:, r.NAME]):
            own = rows[:, r.NAME] == name
            total = sums.setdefault(r.NAMES[int(name)], np.zeros_like(s.positions))
            np.add.at(total, points[own], rows[own, r.FX : r.TORQUE])
        for name, pushes in self.added:
            sums[name] = sums.get(name, 0) + pushes
        for name, point, push, _ in constant:
            sums.setdefault(name, np.zeros_like(s.positions))[point] += push.real, push.imag
        sums["pin"] = sums.get("pin", 0) - sum(sums.values()) * s.pinned[:, None]

    def on_point(self, point: int) -> dict[str, tuple[float, float]]:
        named = {*ALWAYS, *(name for name, _ in self.added)}
        pairs = {name: (sums[point] + 0.0).tolist() for name, sums in self.by_name.items()}
        return {name: (fx, fy) for name, (fx, fy) in pairs.items() if name in named or fx or fy}

    def of_part(self, center: int) -> tuple[list[int], list[list[float]]]:
        """The points of the part that has this centre, and the reactions on them."""
        (members, firsts), (rows, first_rows) = self._by_part
        own_rows = self.rows[rows[first_rows[center] : first_rows[center + 1]]]
        return members[firsts[center] : firsts[center + 1]].tolist(), own_rows.tolist()

    @functools.cached_property
    def _by_part(self) -> list[tuple[Array, Array]]:
        """For the points, and for the rows: their order by part, and where each part's begin."""
        keys = self.centers, self.centers[self.rows[:, r.POINT].astype(np.intp)]
        counts = (np.bincount(key, minlength=len(self.centers)) for key in keys)
        orders = (np.argsort(key, kind="stable") for key in keys)
        return [(order, np.append(0, each.cumsum())) for order, each in zip(orders, counts)]

    def loads(self, points: list[int]) -> list[tuple[str, int, complex, float]]:
        """The constant forces (x + iy) and all the torques on these points, each with its name."""
        return [each for point in points for each in self._loads.get(point, ())]


def now(s: Structure, solver: Solver, frame: Frame, time: float, kept: dict[str, Any]) -> Forces:
    """They are `kept` until anything changes, so that asking for each point costs one solve."""
    s.follow_edits()
    x, v = s.positions, s.velocities
    added = [(f.name, newtons(f, x, v, time, s.pinned)) for f in s.forces if not f.is_torque]
    torques = [each for f in s.forces if f.is_torque for each in _torques(s, f, time)]
    arrays = x, v, s.spins, s.lengths, s.tensions, *(pushes for _, pushes in added)
    ahead = [drive.place(time + frame.dt) for drive in s.active_drives()]
    key = solver, frame, time, s.revision, s.forces, ahead, torques, [a.tobytes() for a in arrays]
    if kept.get("forces", (None,))[0] != key:
        s.require_sane()
        kept["forces"] = key, Forces(s, solver, frame, time, added, torques)
    return kept["forces"][1]


def _torques(s: Structure, torque: Applied, time: float) -> list[tuple[str, int, float]]:
    angle, spin = (sum(sign * each[i] for i, sign in torque.ends()) for each in (s.turns, s.spins))
    value = newton_metres(torque, math.degrees(angle), float(spin), time)
    return [(torque.name, part, sign * value) for part, sign in torque.ends()]


def _constants(s: Structure) -> list[tuple[str, int, complex, float]]:
    rows = zip(s.load_names, s.loads[["point", "against", "fx", "fy", "torque"]].tolist())
    return [
        (name, part, complex(fx, fy), sign * torque)
        for name, (point, against, fx, fy, torque) in rows
        for part, sign in ((point, 1), (against, -1))
        if part >= 0
    ]


def _on_corners(s: Structure, rows: Array) -> Array:
    """The same, but a force on a rod or a box is shared among its corners, with the same moment.

    The rest of the body then takes it from them, as an internal force.
    """
    if not (on_body := rows[:, r.ON_BODY] > 0).any():
        return rows
    forces, centers = rows[on_body], rows[on_body, r.POINT].astype(np.intp)
    arms = (forces[:, r.X : r.FX] - s.positions[centers]) @ (1, 1j) * np.exp(-1j * s.turns[centers])
    (width, height), shared = rigids.half_sizes(s)[centers].T, [rows[~on_body]]
    is_box, u, v = height > 0, arms.real / width, arms.imag / np.where(height > 0, height, 1)
    for shape, own in ((rigids.BOX, is_box), (rigids.ROD, ~is_box)):
        middle = int(np.abs(shape[:, 0]).argmin())
        for k, (x, y, _) in enumerate(shape):
            share = abs(x) * (1 + x * u[own]) / 2 * ((1 + y * v[own]) / 2 if y else 1)
            points, pushes = (
                centers[own] + k - middle,
                share[:, None] * forces[own, r.FX : r.TORQUE],
            )
            shared.append(r.listed(s, points, forces[own, r.NAME], 0, pushes))
            shared.append(r.listed(s, points, r.INTERNAL, 0, -pushes))
    return np.vstack(shared)


def quadratic_drag(s: Structure, frame: Frame) -> Array:
    return -frame.drag * (s.points["mass"] * np.hypot(*s.velocities.T))[:, None] * s.velocities


BLOWN_UP = mark("an added force made the motion blow up, so that frame was undone. Try more steps.")


def add_force(s: Structure, force: Any, name: Any, on: Any, heats: Any, potential: Any) -> None:
    applied = _applied(force, name, "force", heats)._replace(potential=potential)
    applied = applied if on is None else applied._replace(point=s.index("on", on))
    if potential is not None:
        checks.function("potential", potential, "x")
    if applied.dissipative and potential:
        raise ValueError("a force that has a potential cannot be dissipative: add two forces")
    if on is None or callable(force):
        if not callable(force) and np.shape(force) == (2,):
            raise TypeError(f"a constant force needs a part: add_force({brief(force)}, on=ball)")
        checks.function("a force", force, "x, v, t")
        return s.add_force(applied)
    fx, fy = checks.pair("force, if it is no function,", force, -MAX_FORCE, MAX_FORCE, "N")
    _add_constant(s, applied, fx=fx, fy=fy)


def add_torque(s: Structure, part: Any, torque: Any, against: Any, name: Any, heats: Any) -> None:
    point = s.turning_part("part", part, "put a torque on")
    other = -1 if against is None else s.turning_part("against", against, "put a torque on")
    if other == point:
        raise ValueError(
            f"a torque needs two parts, but {brief(part)} and {brief(against)} are one"
        )
    applied = _applied(torque, name, "torque", heats)
    applied = applied._replace(point=point, against=other, is_torque=True)
    if callable(torque):
        checks.function("a torque", torque, "angle, spin, t")
        return s.add_force(applied)
    value = checks.number("torque, if it is no function,", torque, -MAX_FORCE, MAX_FORCE, "N·m")
    _add_constant(s, applied, torque=value)


def _applied(function: Any, name: Any, usual: str, dissipative: Any) -> Applied:
    if name is None:
        name = getattr(function, "__name__", "")
        name = name if name.isidentifier() else usual
    if not isinstance(name, str) or not name.strip():
        raise TypeError(f'name must be some words, such as "water", not {brief(name)}')
    return Applied(function, name, checks.flag("dissipative", dissipative))


def _add_constant(s: Structure, applied: Applied, **values: float) -> None:
    if applied.dissipative or applied.potential:
        raise ValueError(
            f"{applied.name!r} is constant, so what it does is work. For it to be dissipative or "
            "to have a potential, give a function."
        )
    loads.add_load(s, applied, **values)


def newton_metres(torque: Applied, angle: float, spin: float, time: float) -> float:
    """An added torque at this angle (°) and spin (°/s)."""
    given = torque.function(angle, spin, time)
    if type(given) is float and abs(given) < tol.STRONGEST:
        return given
    what = f"at t = {time:.3f} s, the result of the torque {torque.name!r}"
    return checks.number(what, given, -tol.STRONGEST, tol.STRONGEST, "N·m")


def unchecked_newtons(force: Applied, x: Array, v: Array, time: float) -> Array:
    """A force on each point: (n, 2). The function gets copies, so it can do no harm."""
    if force.point >= 0:
        each = np.zeros(x.shape)
        each[force.point] = _on_one_point(force, x[force.point], v[force.point], time)
        return each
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


def _on_one_point(force: Applied, x: Array, v: Array, time: float) -> Array:
    given = force.function(x.copy(), v.copy(), time)
    with contextlib.suppress(TypeError, ValueError):
        if (push := np.asarray(given)).shape == (2,) and push.dtype.kind in "fiu":
            return push
    raise ValueError(
        f"the force {force.name!r} must return (fx, fy) in newtons, not {brief(given)}"
    )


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
            kind = "torque" if each.is_torque else "force"
            what = f"the {kind} {each.name!r}" if each.name else f"the drive of point {each.point}"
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
