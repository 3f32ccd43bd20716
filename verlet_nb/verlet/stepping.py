"""Hand a World to a solver's loops, and take the results back, always in new arrays."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from ..checks import Array
from . import accurate, classic, energy, mending
from .contacts import CONTACT
from .pairs import near_pairs
from .plan import fastest_spring, make_plan
from .tables import rows
from .ties import Ties
from .workspace import Frame, Plan

if TYPE_CHECKING:
    from .world import World

MAX_SUBSTEPS = 1024  # in a frame, unless `steps` itself asks for more
MAX_WORK = 500_000  # points × substeps in a frame, likewise
SPRING_STEP = 0.25  # radians of the fastest spring's vibration in a substep


def step(world: "World", dt: float) -> None:
    """One frame of whichever solver is chosen."""
    if world.solver == "classic":
        _classic(world, dt)
    else:
        _accurate(world, *_prepare(world, dt))


def steady_step(world: "World") -> Callable[[], None]:
    """A frame of the accurate solver, prepared once, for a world whose parts will not change."""
    prepared, dt, own = _prepare(world, world.dt), world.dt, vars(world)

    def again() -> None:
        _accurate(world, *prepared)
        own["time"] += dt

    return again


def pose(world: "World") -> Array:
    """The positions once the held point has been brought to the hand, with no time passing."""
    (frame, tables), positions = _prepare(world, world.dt), world._positions.copy()
    mending.settle(positions, world._anchors, frame, *tables, world._tensions.copy())
    return positions


def tensions(world: "World") -> Array:
    """The force in each link, N."""
    if world.solver == "classic":
        return _ties(world, world.dt).tensions(world.strains)
    return world._tensions


def survey(world: "World") -> tuple[float, float, float, float]:
    """Kinetic and potential energy, stretch and tension."""
    state = world._positions, world._velocities, world._lengths, tensions(world)
    return energy.survey(*state, world.gravity, *_plan(world))


def _classic(world: "World", dt: float) -> None:
    ties, frame = _ties(world, dt), _frame(world, dt)
    order, numbers = ties.order, ties.numbers  # this solver numbers the points in its own way
    positions, velocities = world._positions.take(order, 0), world._velocities.take(order, 0)
    if frame.held >= 0:
        frame = frame._replace(held=int(numbers[frame.held]))
    x, y = np.empty((2, len(positions)))
    classic.advance(
        positions, velocities, world._anchors.take(ties.pins, 0), x, y, ties.radii, ties.runs,
        ties.angles, numbers[ties.pins], world._obstacles, numbers[near_pairs(world, dt)],
        world.steps, frame,
    )  # fmt: skip
    vars(world).update(
        _positions=positions.take(numbers, 0), _velocities=velocities.take(numbers, 0),
        _substeps=1, _compromise=0.0,
    )  # fmt: skip


def _accurate(world: "World", frame: Frame, tables: tuple[Array, ...]) -> None:
    positions, velocities = world._positions.copy(), world._velocities.copy()
    tensions, settings = world._tensions.copy(), tuple(frame)  # Numba is slow to take a named tuple
    count, sloppy, removed = accurate.advance(
        positions, velocities, world._anchors, settings, *tables, tensions
    )
    vars(world).update(
        _positions=positions, _velocities=velocities, _tensions=tensions,
        _substeps=count, _compromise=sloppy / count, _removed=world._removed + removed,
    )  # fmt: skip


def _prepare(world: "World", dt: float) -> tuple[Frame, tuple[Array, ...]]:
    """A Frame for the accurate solver, and all of a Workspace but the tensions."""
    plan, pairs, points = _plan(world), near_pairs(world, dt), len(world._points)
    room = len(pairs) + 3 * points + min(len(world._obstacles) * points, 16 * points + 4096)
    contacts = world._cache.get("contacts")
    if contacts is None or len(contacts) < room:
        contacts = world._cache["contacts"] = rows(CONTACT, room + len(pairs))
    return _frame(world, dt, plan), (*plan, world._obstacles, pairs, contacts, world._lengths)


def _plan(world: "World") -> Plan:
    """The accurate solver's tables, made again only if the world's have been replaced."""
    cache, points, links, angles = world._cache, world._points, world._links, world._angles
    old = cache.get("planned_for")
    if not (old and old[0] is points and old[1] is links and old[2] is angles):
        plan = make_plan(points, links, angles)
        cache.update(plan=plan, fastest=fastest_spring(plan), planned_for=(points, links, angles))
    return cache["plan"]


def _ties(world: "World", dt: float) -> Ties:
    """The classic solver's tables, likewise."""
    given = world._points, world._links, world._angles, world._lengths, world.steps, dt
    ties = world._cache.get("ties")
    if not (ties and ties.suits(*given)):
        ties = world._cache["ties"] = Ties(*given)
    return ties


def _frame(world: "World", dt: float, plan: Plan | None = None) -> Frame:
    """The settings for a frame. The classic solver has no plan, and needs none."""
    held = -1 if world.held is None or world._points["pinned"][world.held] else world.held
    mass = float(plan.islands["mass"][plan.nodes["island"][held]]) if plan and held >= 0 else 1.0
    fastest = world._cache["fastest"] if plan else 0.0
    return Frame(
        dt, *_substeps(dt, world.steps, len(world._points), fastest),
        world.gravity, float(world.wind_now()), world.friction, world.ground_friction, world.bounce,
        world.walls, world.size[0], held, mass, *world._hand,
    )  # fmt: skip


@functools.lru_cache
def _substeps(dt: float, steps: int, points: int, fastest: float) -> tuple[float, float, float]:
    """A Frame's `longest`, `shortest` and `softening`."""
    most = max(steps, min(MAX_SUBSTEPS, MAX_WORK // (points or 1)))
    wanted = max(steps, math.ceil(dt * fastest / SPRING_STEP))
    return dt / min(wanted, most), dt / most, 1 / max(1.0, (dt / most * fastest) ** 2)
