"""The classic game solver, after verlet-js: move every point, then nudge them back into shape.

Its links ignore mass, it eats energy, and more passes do not make it stiffer. Its contacts have no
bounce and no masses.
"""

import math

import numpy as np

from ..core import notices
from ..core.checks import Array
from ..core.grid import Grid
from ..core.jit import Column, Floats, Pairs, Scratch, Vectors, helper, kernel
from ..core.language import mark, tr
from . import forces, paths, potentials, reactions
from .frame import Fields, Frame
from .geometry import direction, joint_error
from .kinds import KINDS, loads
from .kinds.angles import Angle
from .kinds.links import strains
from .obstacles import (
    NEVER,
    Line,
    box_round,
    box_round_link,
    face,
    first_to_stop,
    frictions,
    gap_to,
    link_on_peg,
    meeting,
    next_piece,
    peg_of,
)
from .parts import Applied
from .structure import Structure
from .tables import Index, Row, edited, table
from .tolerances import LINK_REACH
from .tracks import Piece, make_pieces

# This moves each end by half the excess, as lesson 2's `relax` does. With one or two passes, a
# larger nudge would overshoot, and a cloth explode.
MAX_GAIN = 0.25
MAX_TURN = 1 / 16  # of an angle's error in a pass. With much more, a tree explodes.
STOPPED = 1e-10  # m²: a point whose squared move in a frame is no more feels no ground friction


class Batch(Row):
    """Like links that share no point: from a to b, from a + 1 to b + 1, and so on."""

    a: Index
    b: Index
    count: Index
    gain: float  # a nudge moves each end by about 2 × gain × the excess length
    target: float  # gain × length²
    least: float  # a squared distance under this counts as this; for a slack link, length²


@kernel
def advance(
    positions: Vectors, velocities: Vectors, anchors: Vectors, x: Scratch, y: Scratch,
    radii: Floats, masses: Floats, batches: Column[Batch], angles: Column[Angle], pins: Column[int],
    pieces: Column[Piece], links: Pairs[int], pairs: Pairs[int], pushes: Vectors, settings: Fields,
) -> tuple[float, float]:  # fmt: skip
    """One frame, in place. Returns the work of the wind and the heat of friction, J.

    `x` and `y` are room for the new positions while they settle.
    """
    frame, blown = Frame(*settings), 0.0
    heat = ground_friction(positions, velocities, radii, masses, pieces, frame)
    integrate(x, y, positions, velocities, pushes, frame)
    if frame.held >= 0:
        x[frame.held], y[frame.held] = frame.hand_x, frame.hand_y
    separate_coincident(x, y, batches)
    for _ in range(frame.steps):
        relax_links(x, y, batches)
        relax_angles(x, y, angles, frame.steps)
        part_pairs(x, y, positions, radii, pairs)
        if len(pieces):
            lift_links(x, y, positions, radii, pieces, links)
            push_out(x, y, positions, radii, pieces)
        for k, pin in enumerate(pins):
            x[pin], y[pin] = anchors[k, 0], anchors[k, 1]
    if frame.walls:
        keep_inside(x, y, radii, frame.left, frame.right)
    for i in range(len(x)):  # its velocity is whatever got it there
        velocities[i, 0] = (x[i] - positions[i, 0]) * (1 / frame.dt)
        velocities[i, 1] = (y[i] - positions[i, 1]) * (1 / frame.dt)
        positions[i, 0], positions[i, 1] = x[i], y[i]
    for i in range(len(x) if frame.wind else 0):
        blown += masses[i] * frame.wind * velocities[i, 0] * frame.dt
    return blown, heat


@helper
def ground_friction(
    positions: Vectors, velocities: Vectors, radii: Floats, masses: Floats, pieces: Column[Piece],
    frame: Frame,
) -> float:  # fmt: skip
    """What lies on the floor or on an obstacle loses a share of its speed.

    Returns the kinetic energy (J) that this and the air take.
    """
    in_air, heat = math.exp(-2 * frame.linear_drag * frame.dt), 0.0  # the share of it that is kept
    for i, radius in enumerate(radii):
        x, y, vx, vy, kept = (
            positions[i, 0],
            positions[i, 1],
            velocities[i, 0],
            velocities[i, 1],
            1.0,
        )
        square = vx * vx + vy * vy
        if (y <= radius or len(pieces)) and square * in_air * frame.dt * frame.dt > STOPPED:
            kept = 1 - rubbing(pieces, x, y, radius, frame)
            velocities[i, 0], velocities[i, 1] = vx * kept, vy * kept
        heat += masses[i] * square * (1 - in_air * kept * kept)
    return heat / 2


@helper
def integrate(
    x: Floats, y: Floats, positions: Vectors, velocities: Vectors, pushes: Vectors, frame: Frame
) -> None:
    """The Verlet step: each point repeats its last move, less friction, plus gravity.

    The last move, lesson 1's x - previous, is kept here as velocity × dt.
    """
    dt, kept = frame.dt, math.exp(-frame.linear_drag * frame.dt)
    for i in range(len(x)):
        x[i] = positions[i, 0] + velocities[i, 0] * dt * kept + frame.wind * dt * dt
        y[i] = positions[i, 1] + velocities[i, 1] * dt * kept - frame.gravity * dt * dt
    for i in range(len(pushes)):  # the accelerations of any added forces
        x[i], y[i] = x[i] + pushes[i, 0] * dt * dt, y[i] + pushes[i, 1] * dt * dt


@helper
def separate_coincident(x: Floats, y: Floats, batches: Column[Batch]) -> None:
    """Two linked points in the very same place have no direction to be nudged in: give them one."""
    for batch in batches:
        for k in range(batch.count):
            a, b = batch.a + k, batch.b + k
            if x[a] == x[b] and y[a] == y[b] and batch.target > 0:
                x[a] += 1e-9


@helper
def relax_links(x: Floats, y: Floats, batches: Column[Batch]) -> None:
    """Nudge the ends of each link a little way towards their proper distance."""
    for batch in batches:
        first_a, first_b, gain, target, least = (
            batch.a,
            batch.b,
            batch.gain,
            batch.target,
            batch.least,
        )
        for k in range(batch.count):
            a, b = first_a + k, first_b + k
            ax, ay, bx, by = x[a], y[a], x[b], y[b]
            dx, dy = ax - bx, ay - by
            # This is gain × (length² - distance²) / distance², which needs no square root.
            square = dx * dx + dy * dy
            nudge = target / (least if least > square else square) - gain  # quicker than max()
            dx, dy = dx * nudge, dy * nudge
            x[a], y[a] = ax + dx, ay + dy
            x[b], y[b] = bx - dx, by - dy


@helper
def relax_angles(x: Floats, y: Floats, angles: Column[Angle], steps: int) -> None:
    """Turn the three points of each angle about one another."""
    for angle in angles:
        a, b, c = angle.a, angle.b, angle.c
        error = joint_error(angle, x[a] - x[b], y[a] - y[b], x[c] - x[b], y[c] - y[b])
        error *= min(angle.stiffness / steps, MAX_TURN)
        cos, sin = math.cos(error), math.sin(error)
        for point, center, way in ((a, b, 1), (c, b, -1), (b, a, 1), (b, c, -1)):
            dx, dy = x[point] - x[center], y[point] - y[center]
            x[point] = x[center] + dx * cos - dy * sin * way
            y[point] = y[center] + dx * sin * way + dy * cos


RESTING = 2e-3  # m: a point this near to an obstacle rubs on it
GRAZE = 0.9  # of an obstacle's thickness: a path that goes no deeper is judged by its end alone


@helper
def rubbing(pieces: Column[Piece], x: float, y: float, radius: float, frame: Frame) -> float:
    """The share of its speed that a point here loses in a frame, to the floor or an obstacle."""
    k, line = nearest_piece(pieces, x, y, radius + RESTING)
    if k >= 0:
        return min(1.0, frictions(pieces[k], frame.mu)[0])
    return min(1.0, frame.mu) if frame.walls and y <= radius else 0.0


@helper
def nearest_piece(pieces: Column[Piece], x: float, y: float, within: float) -> tuple[int, Line]:
    """The nearest piece `within` this distance (m), and its tangent line; or -1."""
    box, chosen, found = box_round((x, y, x, y), max(within, 0.0)), -1, (0.0, 1.0, 0.0)
    k = next_piece(pieces, 0, box)
    while k >= 0:
        line = face(pieces[k], x, y)[0]
        if gap_to(line, x, y) < within:
            within, chosen, found = gap_to(line, x, y), k, line
        k = next_piece(pieces, k + 1, box)
    return chosen, found


@helper
def part_pairs(x: Floats, y: Floats, before: Vectors, radii: Floats, pairs: Pairs[int]) -> None:
    """Part the points that have met, each to the side that it came from."""
    for k in range(len(pairs)):
        i, j = pairs[k, 0], pairs[k, 1]
        path = (before[i, 0] - before[j, 0], before[i, 1] - before[j, 1], x[i] - x[j], y[i] - y[j])
        share, nx, ny = meeting(path, radii[i] + radii[j])
        depth = radii[i] + radii[j] - nx * path[2] - ny * path[3]
        if share <= 1 and depth > 0:
            x[i], y[i] = x[i] + nx * depth / 2, y[i] + ny * depth / 2
            x[j], y[j] = x[j] - nx * depth / 2, y[j] - ny * depth / 2


@helper
def push_out(x: Floats, y: Floats, before: Vectors, radii: Floats, pieces: Column[Piece]) -> None:
    """Slide each point along the obstacles in its way. If that does not clear them, it stops."""
    for i, radius in enumerate(radii):
        x0, y0 = before[i, 0], before[i, 1]
        for attempt in range(8):
            share, line = first_to_stop(pieces, (x0, y0, x[i], y[i]), radius, GRAZE)
            if share == NEVER:
                k, line = nearest_piece(pieces, x[i], y[i], radius - 1e-9)
                if k < 0:
                    break
            else:
                touch_x, touch_y = x0 + share * (x[i] - x0), y0 + share * (y[i] - y0)
                if attempt == 7:
                    x[i], y[i] = touch_x, touch_y
                    break
                # The round end of the piece that it touched may be buried in a neighbour.
                deeper = gap_to(line, touch_x, touch_y) - 1e-9
                k, nearest = nearest_piece(pieces, touch_x, touch_y, deeper)
                line = nearest if k >= 0 else line
            depth = radius - gap_to(line, x[i], y[i])
            x[i], y[i] = x[i] + line[0] * depth, y[i] + line[1] * depth


@helper
def lift_links(
    x: Floats, y: Floats, before: Vectors, radii: Floats, pieces: Column[Piece], links: Pairs[int]
) -> None:
    """Move each link out of the pegs that it has come up against."""
    for link in range(len(links)):
        a, b = links[link, 0], links[link, 1]
        was, radius = (
            (before[a, 0], before[a, 1], before[b, 0], before[b, 1]),
            min(radii[a], radii[b]),
        )
        box = box_round_link(was, (x[a], y[a], x[b], y[b]), radius)
        k = next_piece(pieces, 0, box)
        while k >= 0:
            reach = LINK_REACH * (pieces[k].radius + radius)
            for end in range(2):
                px, py = peg_of(pieces[k], end)
                depth, along, nx, ny = link_on_peg(was, (x[a], y[a], x[b], y[b]), px, py, reach)
                ends = (
                    direction(was[0] - px, was[1] - py)[2],
                    direction(was[2] - px, was[3] - py)[2],
                )
                if depth > 0 and min(ends) > reach:  # and so not pinned to it
                    depth /= along * along + (1 - along) * (1 - along)
                    x[a], y[a] = x[a] + nx * depth * (1 - along), y[a] + ny * depth * (1 - along)
                    x[b], y[b] = x[b] + nx * depth * along, y[b] + ny * depth * along
            k = next_piece(pieces, k + 1, box)


@helper
def keep_inside(x: Floats, y: Floats, radii: Floats, left: float, right: float) -> None:
    """Put what has passed the floor or a wall back on it."""
    for i in range(len(x)):
        x[i] = min(max(x[i], left + radii[i]), right - radii[i])
        y[i] = max(y[i], radii[i])


class Layout:
    """A Structure as `advance` wants it.

    The layout lets the processor relax several links at once. Links that share no point can be
    relaxed in any order. So they are sorted into levels of such links, and the points are
    renumbered until a level of a cloth is one batch. The result is that of taking them one by one.

    Point i of the structure is point `numbers[i]` of the solver, and `order` leads back.
    """

    def __init__(self, s: Structure, steps: int, dt: float) -> None:
        points, links, angles = s.points, s.links, s.angles
        self.made_for, self.lengths = (s.revision, steps, dt), s.lengths.copy()
        self.order, levels = _levels(links, len(points))
        self.numbers = np.argsort(self.order)
        numbers = self.short_numbers = self.numbers.astype(np.int32)  # for the loop
        self.radii, self.pins = points["radius"][self.order], np.flatnonzero(s.pinned)
        self.angles = edited(angles, slice(None), **{end: numbers[angles[end]] for end in "abc"})
        self.solid, self.masses = (
            np.flatnonzero(points["radius"]),
            (points["mass"] * ~s.pinned)[self.order],
        )
        self.links = numbers[s.ends()[~s.cut] if len(s.obstacles) else NO_PAIRS]

        gain, masses = _gains(s, steps, dt), points["mass"]
        both = masses[links["a"]] + masses[links["b"]]
        self.newtons = gain * steps * s.lengths * both / (2 * dt**2)  # for estimating tensions
        self.closest = np.where(links["slack"], 1, 0.2)  # share of the length; it caps the push

        lengths = s.lengths.round(12)  # or round-off would make the links of a cloth all differ
        target, least = gain * lengths**2, np.maximum(self.closest * lengths, 1e-12) ** 2
        a, b = numbers[links["a"]], numbers[links["b"]]
        each = table(Batch, len(links), a=a, b=b, gain=gain, target=target, least=least)
        in_order = np.lexsort((a, b - a, levels))
        self.batches = _joined(each.take(in_order[~s.cut[in_order]]))


def _gains(s: Structure, steps: int, dt: float) -> Array:
    """Each link's gain. A spring acts as the link that would pull its lighter free end as hard."""
    links, lightness = s.links, ~s.pinned / s.points["mass"]
    springy = links["k"] * dt**2 / 2 * np.maximum(lightness[links["a"]], lightness[links["b"]])
    return np.minimum(np.minimum(links["stiffness"] + springy, 1) / steps, MAX_GAIN)


def _levels(links: Array, points: int) -> tuple[Array, Array]:
    """The points in the order that a pass finishes with them, and each link's level in the next.

    Both then run along the diagonals of a cloth. Cut links count, so a tear spoils few batches.
    """
    a, b = links["a"].copy(), links["b"].copy()
    latest, levels = np.zeros(points, np.int32), np.zeros(len(links), np.int32)
    find_levels(a, b, latest, levels)
    order = np.argsort(latest, kind="stable")
    find_levels(a, b, latest, levels)
    return order, levels


@kernel
def find_levels(a: Column[int], b: Column[int], latest: Column[int], levels: Column[int]) -> None:
    """A link's level is one more than that of the last link before it to share a point."""
    for k in range(len(a)):
        levels[k] = max(latest[a[k]], latest[b[k]]) + 1
        latest[a[k]] = latest[b[k]] = levels[k]


def _joined(links: Array) -> Array:
    """Single links, joined into batches wherever one carries on from the last."""
    last, this = links[:-1], links[1:]
    carries_on = (this["a"] == last["a"] + 1) & (this["b"] == last["b"] + 1)
    for column in ("gain", "target", "least"):
        carries_on &= this[column] == last[column]
    firsts = np.flatnonzero(np.append(True, ~carries_on)[: len(links)])
    return edited(links.take(firsts), slice(None), count=np.diff(firsts, append=len(links)))


NO_ROWS, NO_PAIRS = np.zeros((0, 2)), np.zeros((0, 2), np.int64)
AIR = Applied(forces.quadratic_drag, "drag", dissipative=True)
CONSTANT = Applied(loads.newtons)
NOT_SOLID = mark("The classic solver lets things pass through solid links. Use the accurate one.")


class BeyondClassic(ValueError):
    """The World has parts that this solver cannot move."""


def beyond_classic(s: Structure) -> str:
    """Words for the parts that this solver cannot move, if there are any."""
    return ", ".join(filter(None, (kind.beyond_classic(s) for kind in KINDS)))


def _require_plain(s: Structure) -> None:
    if names := beyond_classic(s):
        raise BeyondClassic(
            tr(
                "the classic solver cannot move {parts}: it knows no spin and no forces. "
                'Use solver="accurate".',
                parts=names,
            )
        )


def near_pairs(s: Structure, solid: Array, frame: Frame) -> Array:
    """The pairs of `solid` points that might touch in this frame, but for linked ones: (n, 2)."""
    if len(solid) < 2:
        return NO_PAIRS
    radii, moves = s.points["radius"][solid], np.hypot(*s.velocities[solid].T) * frame.dt
    # One that lies still now may be struck and fly off within the frame.
    reach = 1.25 * radii + moves + np.minimum(moves.max(), 2 * radii)
    reach += abs(frame.gravity) * frame.dt**2
    i, j = (solid[side] for side in Grid(s.positions[solid], reach).touching())
    a, b = (s.links[end][~s.cut].astype(np.int64) for end in "ab")
    count = len(s.points)
    linked = np.isin(i.astype(np.int64) * count + j, np.concatenate([a * count + b, b * count + a]))
    keep = ~linked & ~(s.pinned[i] & s.pinned[j])
    return np.column_stack([i[keep], j[keep]]).astype(np.int64)


class ClassicSolver:
    """Keeps the layout for as long as it fits. It takes added forces and drives once a frame."""

    layout: Layout | None = None
    obstacles: Array | None = None  # that `pieces` were made of
    checked: object = None  # the revision whose parts it can move
    has_warned = False

    def step(self, s: Structure, frame: Frame, time: float) -> None:
        """Move on by one frame, into new arrays."""
        if self.checked is not s.revision:
            _require_plain(s)
            if s.links["solid"].any() and not self.has_warned:
                notices.say(tr(NOT_SOLID))
                self.has_warned = True
            self.checked = s.revision
        layout, smooth = self.layout_for(s, frame.steps, frame.dt), True
        if self.obstacles is not s.obstacles:
            self.pieces, self.obstacles = make_pieces(s.obstacles), s.obstacles
        if s.driven:
            places = np.zeros((5, 2 * len(s.driven)))
            paths.sample(s.active_drives(), time, frame.dt, len(places) - 1, places)
            s.set_anchor(s.driven, places[-1].reshape(-1, 2))
            smooth = paths.is_all_smooth(places, len(s.driven))
        own = [forces.newtons(f, s.positions, s.velocities, time, s.pinned) for f in s.forces]
        for force in s.forces:
            if force.potential:
                potentials.require_matching(force, s.positions, s.velocities, s, time, frame.dt)
        named = [*s.forces, *[CONSTANT] * bool(len(s.loads)), AIR]
        own += [loads.newtons(s)] if len(s.loads) else []
        own += [forces.quadratic_drag(s, frame)] if frame.drag else []
        order, numbers = layout.order, layout.numbers  # it numbers the points in its own way
        pushes = (sum(own) / s.points["mass"][:, None]).take(order, 0) if own else NO_ROWS
        positions, velocities = s.positions.take(order, 0), s.velocities.take(order, 0)
        pairs, anchors = near_pairs(s, layout.solid, frame), s.anchors.take(layout.pins, 0)
        if frame.held >= 0:
            frame = frame._replace(held=int(numbers[frame.held]))
        (x, y), short = np.empty((2, len(positions))), layout.short_numbers
        work, heat = advance(
            positions, velocities, anchors, x, y, layout.radii, layout.masses, layout.batches,
            layout.angles, short[layout.pins], self.pieces, layout.links, short[pairs], pushes,
            tuple(frame),
        )  # fmt: skip
        s.positions, s.velocities = positions.take(numbers, 0), velocities.take(numbers, 0)
        s.wound, s.substeps, s.compromise = layout.lengths, 1, 0.0 if smooth else 1.0
        for force, newtons in zip(named, own):
            done = float((newtons * s.velocities)[~s.pinned].sum()) * frame.dt
            work, heat = (
                (work, heat - done)
                if force.dissipative
                else (work + done * (not force.potential), heat)
            )
        s.count_classic_frame(work, heat)

    def reactions(self, s: Structure, frame: Frame, time: float, known: Array) -> Array:
        """It has no forces. These would do what its nudges do in a trial frame."""
        trial = s.snapshot()
        self.step(trial, frame, time)
        rest = s.points["mass"][:, None] * (trial.velocities - s.velocities) / frame.dt - known
        rest[np.abs(rest) < 1e-9 * np.abs(known).max(initial=0)] = 0  # round-off
        tensions = self.tensions(s, frame.steps, frame.dt) * ~s.cut
        return reactions.along_links(s, tensions, rest)

    def tensions(self, s: Structure, steps: int, dt: float) -> Array:
        """The forces (N) that would move the ends of each link as far as a frame's nudges do."""
        layout = self.layout_for(s, steps, dt)
        ratio = np.maximum(1 + strains(s), layout.closest)
        return layout.newtons * (ratio - 1 / ratio)

    def layout_for(self, s: Structure, steps: int, dt: float) -> Layout:
        old = self.layout
        if old and old.made_for == (s.revision, steps, dt) and (old.lengths == s.lengths).all():
            return old
        self.layout = Layout(s, steps, dt)
        return self.layout
