"""Lay a Structure out for the loop. This is done again only when its parts change."""

from typing import NamedTuple

import numpy as np

from ...core.checks import Array
from .. import tolerances as tol
from ..geometry import components
from ..kinds import attachments, loads
from ..parts import Parts
from ..tables import table
from .collision.shapes import make_shapes, solid_links
from .constraints.joints import plan_joints
from .constraints.rigid import plan_rigid_bodies
from .constraints.surfaces import plan_rules
from .workspace import LINK, SPRING, STRING, WELD, Assembly, Point


class Plan(NamedTuple):
    """These tables of a Workspace."""

    points: Array
    joints: Array
    assemblies: Array
    members: Array
    waypoints: Array
    shapes: Array
    excluded_pairs: Array
    rules: Array
    curves: Array


def make_plan(s: Parts) -> Plan:
    points = _points(s)
    moves, masses = ~points["pinned"] | (points["inertia"] > 0), points["mass"].copy()
    plan_rigid_bodies(s, points, masses)
    _add_loads(s, points)
    tables, waypoints, curves = plan_joints(s, points, moves)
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
    springs *= np.where(joints["side"] != 0, tol.ONE_SIDED_REFINEMENT**2, 1)
    k = np.bincount(ends[:2].ravel(), np.tile(springs, 2), len(moves))
    frequencies = np.sqrt(2 * k[free] / points["felt_mass"][free])
    np.maximum.at(assemblies["spring_frequency"], assembly[free], frequencies)
    assemblies["scale"] = _set_scales(s, points, joints, assembly[moving], len(sizes))
    tied = joints[joints["kind"] == STRING]
    waypoints["end_gap"][tied["waypoint"]] = tol.PULLEY_GAP * points["scale"][tied["a"]]
    joints = joints[np.argsort(assembly[moving], kind="stable")]
    members = members.astype(np.uint32)
    shapes, rules = make_shapes(s, points), plan_rules(s, points)
    return Plan(points, joints, assemblies, members, waypoints, *shapes, rules, curves)


def _set_scales(s: Parts, points: Array, joints: Array, owners: Array, count: int) -> Array:
    """Give each point its scale, and return those of the assemblies: that of their smallest part.

    `owners` are the joints' assemblies.
    """
    n, radii, own = len(s.points), s.points["radius"], points["scale"]
    own[:n] = np.where(radii > 0, radii / tol.USUAL_RADIUS, np.inf)
    if len(points) > n:
        width, height = s.rigids["width"], s.rigids["height"]
        own[n:] = own[points["center"][n:]]
        own[n : n + len(s.rigids)] = np.where(
            height > 0, np.minimum(width, height) / tol.USUAL_BOX, width / tol.USUAL_ROD
        )
        own[:n] = np.where(points["rigid"][:n] >= 0, own[points["rigid"][:n]], own[:n])
    if (solid := solid_links(s)).any():
        lengths = s.links["length"][solid].repeat(2) / tol.USUAL_SOLID_LINK
        np.minimum.at(own, s.ends()[solid].ravel(), lengths)
    scales, moves = np.full(count, np.inf), points["assembly"] >= 0
    if len(owners):  # the size of the whole, as it was made
        ends = np.array([joints[end] for end in "ab"], np.intp)
        real, links = ends < n, np.where(joints["kind"] <= LINK, joints["link"], -1)
        places = np.column_stack([s.points["x"], s.points["y"]])[ends[real]]
        owner = np.broadcast_to(owners, ends.shape)[real]
        low, high = np.full((count, 2), np.inf), np.full((count, 2), -np.inf)
        np.minimum.at(low, owner, places)
        np.maximum.at(high, owner, places)
        sizes = np.hypot(*(high - low).T)
        np.maximum.at(sizes, owners, np.append(s.links["length"], 0)[links])
        np.maximum.at(sizes, owners, joints["length"])  # of a guide
        is_joined = np.bincount(owners, joints["kind"] != WELD, count) > 0
        scales = np.where(
            is_joined & (sizes > tol.HINGE_LENGTH), sizes / tol.USUAL_ASSEMBLY, np.inf
        )
    np.minimum.at(scales, points["assembly"][moves], own[moves])
    own[moves] = scales[points["assembly"][moves]]
    return scales


def _points(s: Parts) -> Array:
    none = ("assembly", "path", "rigid", "shape", "turning", "first_member", "next_member")
    count = len(s.points) + (len(attachments.centers_of_bodies(s)) if s.has_bodies else 0)
    points = table(Point, count, is_plain=True, **dict.fromkeys(none, -1))
    own = points[: len(s.points)]
    own["mass"], own["radius"] = s.points["mass"], s.points["radius"]
    own["inertia"] = s.points["inertia"] * own["mass"] * own["radius"] ** 2
    own["felt_mass"], own["center"] = attachments.felt_masses(s), s.centers()
    own["collides"] = ~s.pinned
    own["pinned"] = own["is_joined"] = s.pinned
    own["path"][s.driven] = range(len(s.driven))
    return points


def _add_loads(s: Parts, points: Array) -> None:
    """A torque goes to a ball itself, and to the rigid body of a rod or a box."""
    n, rows, turned = len(s.points), s.loads, s.turned_by_functions()
    if len(rows) or turned:
        spinner = np.where(points["inertia"][:n] > 0, np.arange(n), points["rigid"][:n])
        points["fx"][:n], points["fy"][:n] = loads.newtons(s).T
        for end, sign in (("point", 1), ("against", -1)):
            acting = rows[(rows["torque"] != 0) & (rows[end] >= 0)]
            np.add.at(points["torque"], spinner[acting[end]], sign * acting["torque"])
        points["turning"][spinner[turned]] = n + np.arange(len(turned))
        is_pushed = (points["fx"] != 0) | (points["fy"] != 0)
        points["is_plain"] = ~is_pushed & (points["torque"] == 0) & (points["turning"] < 0)
