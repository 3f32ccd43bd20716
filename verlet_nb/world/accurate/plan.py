"""Lay a Structure out for the loop. This is done again only when its parts change."""

from typing import NamedTuple

import numpy as np

from ...core.checks import Array
from ..geometry import components
from ..parts import Parts
from ..tables import table
from .collision.shapes import make_shapes
from .constraints.joints import plan_joints
from .constraints.rigid import plan_rigid_bodies
from .workspace import SPRING, WELD, Assembly, Point


class Plan(NamedTuple):
    """These tables of a Workspace."""

    points: Array
    joints: Array
    assemblies: Array
    members: Array
    waypoints: Array
    shapes: Array
    excluded_pairs: Array


def make_plan(s: Parts) -> Plan:
    points = _points(s)
    moves, masses = ~points["pinned"] | (points["inertia"] > 0), points["mass"].copy()
    plan_rigid_bodies(s, points, masses)
    tables, waypoints = plan_joints(s, moves)
    kinds = [each for each in tables if len(each)] or tables[:1]
    joints = np.concatenate(kinds, dtype=kinds[0].dtype) if len(kinds) > 1 else kinds[0]
    ends = np.array([joints[end] for end in "abc"], np.intp)
    points["is_joined"][ends[:, joints["kind"] != WELD]] = True

    moving = np.where(moves[ends], ends, -1).max(axis=0, initial=-1)  # one point of each that moves
    roots = components(len(moves), np.where(moves[ends], ends, moving).ravel(), np.tile(moving, 3))
    assembly = points["assembly"]
    assembly[moves] = np.unique(roots[moves], return_inverse=True)[1]
    members = np.flatnonzero(moves)[np.argsort(assembly[moves], kind="stable")]
    sizes = np.bincount(assembly[moves])
    counts = np.bincount(assembly[moving], minlength=len(sizes))
    assemblies = table(
        Assembly, len(sizes), first_member=sizes.cumsum() - sizes, stop_member=sizes.cumsum(),
        first_joint=counts.cumsum() - counts, stop_joint=counts.cumsum(),
        mass=np.bincount(assembly[moves], masses[moves]),
    )  # fmt: skip

    springs, free = (
        joints["spring_constant"] * (joints["kind"] == SPRING),
        np.flatnonzero(~s.pinned),
    )
    k = np.bincount(ends[:2].ravel(), np.tile(springs, 2), len(moves))
    frequencies = np.sqrt(2 * k[free] / masses[free])
    np.maximum.at(assemblies["spring_frequency"], assembly[free], frequencies)
    joints = joints[np.argsort(assembly[moving], kind="stable")]
    members = members.astype(np.uint32)
    return Plan(points, joints, assemblies, members, waypoints, *make_shapes(s, points))


def _points(s: Parts) -> Array:
    points = table(Point, len(s.points) + len(s.rigids), assembly=-1, path=-1, rigid=-1, shape=-1)
    own = points[: len(s.points)]
    own["mass"], own["radius"] = s.points["mass"], s.points["radius"]
    own["inertia"] = s.points["inertia"] * own["mass"] * own["radius"] ** 2
    own["pinned"] = own["is_joined"] = s.pinned
    own["path"][s.driven] = range(len(s.driven))
    return points
