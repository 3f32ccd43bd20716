"""Lay a Structure out for the accurate solver. This is done again only when its parts change."""

import numpy as np

from ...core.checks import Array
from ..geometry import components
from ..parts import table
from ..structure import Structure
from .strands import thread
from .tables import ANGLE, DAMPER, LINK, SPRING, Body, Joint, Point

SOFT_RATE = 120.0  # rad/s: a link of stiffness 0.5 makes its two points vibrate this fast
WINCH_SPEED = 5.0  # m/s: the fastest that a strand of rigid links is wound in or out
TEARABLE = 0.9  # the stiffest that a link can be if it is to stretch and tear


def make_plan(s: Structure) -> tuple[Array, Array, Array]:
    """Its points, joints and bodies."""
    moves, masses = ~s.pinned, s.points["mass"]
    joints = np.concatenate([*_links(s), _angles(s)], dtype=table(Joint, 0).dtype)
    ends = np.array([joints[end] for end in "abc"], np.intp)
    moving = np.where(moves[ends], ends, -1).max(axis=0, initial=-1)  # one point of each that moves
    joints, ends, moving = joints[moving >= 0], ends[:, moving >= 0], moving[moving >= 0]
    groups = components(len(moves), np.where(moves[ends], ends, moving).ravel(), np.tile(moving, 3))
    body = np.full(len(moves), -1)
    body[moves] = np.unique(groups[moves], return_inverse=True)[1]

    members = np.flatnonzero(moves)[np.argsort(body[moves], kind="stable")]
    points = table(Point, len(moves), body=body, path=-1, **_take(s.points, "mass radius"))
    points["member"][: len(members)], points["path"][s.driven] = members, range(len(s.driven))
    sizes = np.bincount(body[moves])
    counts = np.bincount(body[moving], minlength=len(sizes))
    bodies = table(
        Body, len(sizes), first=sizes.cumsum() - sizes, stop=sizes.cumsum(),
        first_joint=counts.cumsum() - counts, stop_joint=counts.cumsum(),
        mass=np.bincount(body[moves], masses[moves]),
    )  # fmt: skip
    springs = joints["k"] * (joints["kind"] == SPRING)
    k = sum(np.bincount(end, springs, len(moves)) for end in ends[:2])
    np.maximum.at(bodies["fastest"], body[moves], np.sqrt(2 * k / masses)[moves])
    return points, joints[np.argsort(body[moving], kind="stable")], bodies


def _links(s: Structure) -> list[Array]:
    """The joints of springs, of their dampers, and of links. Only a link has a strand to share."""
    made, acts = s.links, ~s.cut & ~s.pinned[s.ends()].all(axis=1)
    found = []
    for kind, column in ((SPRING, "k"), (DAMPER, "damping")):
        index = np.flatnonzero(acts & (made[column] > 0))
        own = _take(made[index], f"a b {column}")
        found.append(table(Joint, len(index), kind=kind, index=index, c=own["a"], strand=-1, **own))
    index, a, b, strand = thread(s, np.flatnonzero(acts & (made["stiffness"] > 0)))
    made, masses = made[index], s.points["mass"]
    stiffness = np.minimum(made["stiffness"], np.where(made["tear"] > 0, TEARABLE, 1))
    k = _squared_frequency(stiffness) / (1 / masses[a] + 1 / masses[b])
    own = {"a": a, "b": b, "c": a, "k": k, "one_sided": made["slack"]}
    return [*found, table(Joint, len(index), kind=LINK, index=index, strand=strand, **own)]


def _angles(s: Structure) -> Array:
    """An angle with limits is two joints: a stop on each side."""
    made = s.angles[(s.angles["stiffness"] > 0) & (s.angles["play"] < np.pi - 1e-9)]
    sides = np.repeat([1, -1], [len(made), int(np.count_nonzero(made["play"]))])
    made = np.concatenate([made, made[made["play"] > 0]])
    a, b, c = (s.points[made[end]] for end in "abc")
    arm_a, arm_c = (np.hypot(p["x"] - b["x"], p["y"] - b["y"]) + 1e-9 for p in (a, c))
    w = 1 / (a["mass"] * arm_a**2) + 1 / (c["mass"] * arm_c**2)
    w += (1 / arm_a + 1 / arm_c) ** 2 / b["mass"]
    own = _take(made, "a b c rest play") | {"k": _squared_frequency(made["stiffness"]) / w}
    own |= {"side": sides, "one_sided": made["play"] > 0}
    return table(Joint, len(made), kind=ANGLE, strand=-1, **own)


def _take(rows: Array, names: str) -> dict[str, Array]:
    return {name: rows[name] for name in names.split()}


def _squared_frequency(stiffness: Array) -> Array:
    """The squared frequency (1/s²) that a stiffness stands for; 0 for rigid."""
    soft = np.where(stiffness < 1, stiffness, 0)
    return SOFT_RATE**2 * soft / (1 - soft)


def wound_on(joints: Array, was: Array, wanted: Array, dt: float) -> tuple[Array, bool]:
    """The links' lengths after a frame, and whether all are as `wanted`. A jump takes a while."""
    rigid, lengths = joints[(joints["kind"] == LINK) & (joints["k"] == 0)], wanted.copy()
    changes = np.abs(wanted - was)[rigid["index"]]
    totals = np.bincount(rigid["strand"], changes)[rigid["strand"]]
    late = (totals > WINCH_SPEED * dt + 1e-9) & (changes > 0)
    k = rigid["index"][late]
    lengths[k] = was[k] + (wanted - was)[k] * WINCH_SPEED * dt / totals[late]
    return lengths, len(k) == 0
