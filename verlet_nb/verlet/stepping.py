"""Hand a World to a solver's loops, and take the results back."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..checks import Array
from ..grid import Grid
from . import accurate, classic, energy, mending
from .contacts import CONTACT
from .forces import HAND_STRENGTH
from .plan import Frame, Plan, island_masses, make_plan
from .tables import rows

if TYPE_CHECKING:
    from .world import World

MAX_SUBSTEPS = 1024  # in a frame, unless `steps` itself asks for more
MAX_WORK = 500_000  # points × substeps in a frame, likewise
SPRING_STEP = 0.25  # radians of the fastest spring's vibration in a substep
HELD_SPEED = 25.0  # m/s: the limit for whatever is joined to the point in the hand
NO_PAIRS = np.zeros((0, 2), dtype=np.int64)


class Layout(NamedTuple):
    """What follows from a World's tables, which it also holds so as to notice a change."""

    points: Array
    links: Array
    angles: Array
    plan: Plan
    island_masses: Array  # kg, pins left out
    fastest: float  # rad/s: no spring vibrates faster


def layout(world: "World") -> Layout:
    """The world's layout, worked out again only if its parts have changed."""
    points, links, angles = world._points, world._links, world._angles
    old: Layout | None = world._cache.get("layout")
    if old and old.points is points and old.links is links and old.angles is angles:
        return old
    plan = make_plan(points, links, angles)
    nodes, springs = plan.nodes, plan.springs
    masses = island_masses(nodes)
    k = sum(np.bincount(springs[end], springs["k"], len(nodes)) for end in "ab")
    fastest = math.sqrt(2 * (k * nodes["w"]).max(initial=0))
    new = world._cache["layout"] = Layout(points, links, angles, plan, masses, fastest)
    return new


def step(world: "World", dt: float) -> None:
    """One frame of whichever solver is chosen. The results go into new arrays."""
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


def _classic(world: "World", dt: float) -> None:
    positions, velocities = world._positions.copy(), world._velocities.copy()
    tied, (x, y) = _ties(world, dt), np.empty((2, len(positions)))
    classic.advance(
        positions, velocities, world._anchors, x, y, tied.radii, tied.ties, world._angles,
        tied.pins, world._obstacles, near_pairs(world, dt), world.steps, _frame(world, dt),
    )  # fmt: skip
    vars(world).update(_positions=positions, _velocities=velocities, _substeps=1, _compromise=0.0)


def _ties(world: "World", dt: float) -> classic.Ties:
    given = world._points, world._links, world._lengths, world.steps, dt
    old = world._cache.get("ties")
    if not (old and old.suits(*given)):
        old = world._cache["ties"] = classic.Ties(*given)
    return old


def tensions(world: "World") -> Array:
    """The force in each link, N."""
    if world.solver == "classic":
        return _ties(world, world.dt).tensions(world.strains)
    return world._tensions


def _prepare(world: "World", dt: float) -> tuple[Frame, tuple[Array, ...], Array]:
    """A Frame; the fields of a Workspace but its last two; and a False for each island."""
    laid, pairs, points = layout(world), near_pairs(world, dt), len(world._points)
    room = len(pairs) + 3 * points + min(len(world._obstacles) * points, 16 * points + 4096)
    contacts = world._cache.get("contacts")
    if contacts is None or len(contacts) < room:
        contacts = world._cache["contacts"] = rows(CONTACT, room + len(pairs))
    parts = *laid.plan, world._obstacles, pairs, contacts, world._lengths
    return _frame(world, dt, laid), parts, np.zeros(len(laid.island_masses), bool)


def _accurate(world: "World", frame: Frame, parts: tuple[Array, ...], calm: Array) -> None:
    positions, velocities = world._positions.copy(), world._velocities.copy()
    mended, tensions, rough = positions.copy(), world._tensions.copy(), calm.copy()
    count, sloppy = accurate.advance(  # Numba takes a plain tuple far faster than a named one
        positions, velocities, world._anchors, mended, tuple(frame), *parts, tensions, rough
    )
    compromise, removed = sloppy / count, world._removed
    if frame.softening < 1:
        compromise, rough[:] = 1.0, True
    if world.held is not None or any(rough.data):
        removed += _guard(world, frame, rough, mended, positions, velocities, tensions)
    vars(world).update(
        _positions=positions, _velocities=velocities, _tensions=tensions,
        _substeps=count, _compromise=compromise, _removed=removed,
    )  # fmt: skip


def _guard(
    world: "World", frame: Frame, rough: Array,
    start: Array, end: Array, velocities: Array, forces: Array,
) -> float:  # fmt: skip
    """Slow the islands that gained more energy than they were given. Returns what that took (J)."""
    laid = layout(world)
    nodes = laid.plan.nodes
    before, after = np.zeros((2, len(rough)))
    survey(world, start, world._velocities, world._tensions, frame.wind, before)
    survey(world, end, velocities, forces, frame.wind, after)
    # The hand and a moving pin do work: at most their greatest force, times how far they went.
    driving = nodes["w"] == 0
    driving[frame.held] |= frame.held >= 0
    moves = np.bincount(nodes["island"], driving * np.hypot(*(end - start).T), len(rough))
    given = moves * laid.island_masses * (HAND_STRENGTH + 2 * abs(frame.gravity))
    removed = 0.0
    if world.held is not None:  # a shaken rope would otherwise crack at the speed of sound
        shaken = nodes["island"] == nodes["island"][world.held]
        speeds = np.hypot(*velocities.T) * shaken
        velocities *= (HELD_SPEED / np.maximum(speeds, HELD_SPEED))[:, None]
        lost = nodes["mass"] * np.maximum(speeds**2 - HELD_SPEED**2, 0) / 2
        after, removed = after - np.bincount(nodes["island"], lost), float(lost.sum())
    gain = np.maximum(after - before - given, 0) * rough
    # What rests on a soft link or an angle still carries the last half kick of its weight.
    still = 0.6 * frame.longest * math.hypot(frame.gravity, frame.wind)
    return removed + (energy.remove_gain(laid.plan, velocities, gain, still) if gain.any() else 0)


def pose(world: "World") -> Array:
    """The positions once the held point has been brought to the hand, with no time passing."""
    (frame, parts, calm), positions = _prepare(world, world.dt), world._positions.copy()
    mending.settle(positions, world._anchors, frame, *parts, world._tensions.copy(), calm)
    return positions


def survey(
    world: "World", positions: Array, velocities: Array, forces: Array,
    wind: float = 0.0, islands: Array | None = None,
) -> tuple[float, float, float, float]:  # fmt: skip
    """Kinetic and potential energy, stretch and tension; see `energy.survey`."""
    laid = layout(world)
    nodes, rods, _, springs, bends = laid.plan
    islands = np.zeros(len(laid.island_masses)) if islands is None else islands
    return energy.survey(
        positions, velocities, world._lengths, forces,
        nodes, rods, springs, bends, world.gravity, wind, islands,
    )  # fmt: skip


def _frame(world: "World", dt: float, laid: Layout | None = None) -> Frame:
    """The settings for a frame. The classic solver has no layout, and needs none."""
    held = -1 if world.held is None or world._points["pinned"][world.held] else world.held
    mass = float(laid.island_masses[laid.plan.nodes["island"][held]]) if laid and held >= 0 else 1.0
    limits = _substeps(dt, world.steps, len(world._points), laid.fastest if laid else 0.0)
    return Frame(
        dt, *limits, world.gravity, float(world.wind_now()), world.friction, world.ground_friction,
        world.bounce, world.walls, world.size[0], held, mass, *world._hand,
    )  # fmt: skip


@functools.lru_cache
def _substeps(dt: float, steps: int, points: int, fastest: float) -> tuple[float, float, float]:
    """A Frame's `longest`, `shortest` and `softening`."""
    most = max(steps, min(MAX_SUBSTEPS, MAX_WORK // (points or 1)))
    wanted = max(steps, math.ceil(dt * fastest / SPRING_STEP))
    return dt / min(wanted, most), dt / most, 1 / max(1.0, (dt / most * fastest) ** 2)


def near_pairs(world: "World", dt: float) -> Array:
    """The points with a radius that might touch within `dt`, leaving out linked ones: (n, 2)."""
    points, links = world._points, world._links
    if world._cache.get("no pairs") is points:
        return NO_PAIRS
    solid = np.flatnonzero(points["radius"] > 0)
    if len(solid) < 2:
        world._cache["no pairs"] = points
        return NO_PAIRS
    radii, moves = points["radius"][solid], np.hypot(*world._velocities[solid].T) * dt
    # One that lies still now may be struck and fly off within the frame.
    reach = 1.25 * radii + moves + np.minimum(moves.max(), 2 * radii) + abs(world.gravity) * dt**2
    i, j = (solid[side] for side in Grid(world._positions[solid], reach).touching())
    a, b = (links[end][~links["cut"]].astype(np.int64) for end in "ab")
    count = len(points)
    linked = np.isin(i * count + j, np.concatenate([a * count + b, b * count + a]))
    keep = ~linked & ~(points["pinned"][i] & points["pinned"][j])
    return np.column_stack([i[keep], j[keep]]).astype(np.int64)
