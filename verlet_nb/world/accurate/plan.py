"""Lay a Structure out for the accurate solver: links into strands, points into islands.

A strand is a path of links, which can be solved all at once. An island is all that is joined
together, which must not gain energy. The plan is made again only when the parts change.
"""

import math

import numpy as np

from ...core.checks import Array
from ..frame import solid_points
from ..parts import table
from ..structure import Structure
from .constraints import MAX_SWEEPS
from .rows import Angle, Bar, Island, Node, Spring
from .strands import thread

SOFT_RATE = 120.0  # rad/s: a link of stiffness 0.5 makes its two points vibrate this fast
SPAN_STRAIN = 1e-4  # of a rope between two pins, under a tension equal to its weight on Earth
HUB_STRANDS = 3  # a moving point that this many strands share is a hub
WINCH_SPEED = 5.0  # m/s: the fastest that a strand of rigid links is wound in or out
TEARABLE = 0.9  # the stiffest that a link can be if it is to stretch and tear


def make_plan(s: Structure) -> tuple[Array, ...]:
    """The fields of a Plan."""
    points, w = s.points, ~s.pinned / s.points["mass"]
    acts = ~s.cut & (w[s.links["a"]] + w[s.links["b"]] > 0)
    joints = s.angles[s.angles["stiffness"] > 0]

    island = _islands(s, s.links["a"][acts], s.links["b"][acts], joints)
    nodes = table(Node, len(points), w=w, island=island, path=-1, **_take(points, "mass radius"))
    nodes["path"][s.driven] = range(len(s.driven))
    masses = np.bincount(island, points["mass"] * (w > 0))
    islands = table(Island, len(masses), mass=masses, pinned=np.bincount(island, w == 0) > 0)

    sprung = np.flatnonzero(acts & (s.links["k"] > 0))
    springs = table(Spring, len(sprung), index=sprung, **_take(s.links[sprung], "a b k damping"))
    k = _angle_constants(points, joints)
    angles = table(Angle, len(joints), k=k, **_take(joints, "a b c rest play"))

    links, strands = thread(s, np.flatnonzero(acts & (s.links["stiffness"] > 0)))
    made = s.links[links["index"]]
    links["w"], links["slack"] = w[links["a"]] + w[links["b"]], made["slack"]
    links["k"] = _link_constants(points, made)
    links["rigid"] = links["k"] == 0
    _soften_spans(nodes, links, made["length"], strands, masses)
    _share_out_sweeps(nodes, links, strands, angles)
    giving = (links["k"] > 0) | links["slack"]
    strands["stiff"] = ~np.logical_or.reduceat(giving, strands["start"].astype(int))
    islands["damped"][island[links["a"][giving]]] = True
    islands["damped"][island[angles["b"][(angles["k"] > 0) | (angles["play"] > 0)]]] = True
    return nodes, links, strands, springs, angles, islands


def make_bars(s: Structure, plan: tuple[Array, ...]) -> Array:
    """The links and springs, if there is an obstacle to stop them."""
    _, links, _, springs, *_ = plan
    ends = {end: np.append(links[end], springs[end]) for end in "ab"}
    return table(Bar, len(ends["a"]), **ends) if len(s.obstacles) else table(Bar, 0)


def wound_on(plan: tuple[Array, ...], was: Array, wanted: Array, dt: float) -> tuple[Array, bool]:
    """The links' lengths after a frame, and whether all are as `wanted`. A jump takes a while."""
    _, links, strands, *_ = plan
    lengths = wanted.copy()
    if len(links) == 0:
        return lengths, True
    changes = np.abs(wanted - was)[links["index"]] * links["rigid"]
    sizes = (strands["stop"] - strands["start"]).astype(int)
    totals = np.add.reduceat(changes, strands["start"].astype(int)).repeat(sizes)
    late = (totals > WINCH_SPEED * dt + 1e-9) & (changes > 0)
    k = links["index"][late]
    lengths[k] = was[k] + (wanted - was)[k] * WINCH_SPEED * dt / totals[late]
    return lengths, len(k) == 0


def fastest_spring(nodes: Array, springs: Array) -> float:
    """A frequency (rad/s) that no vibration of the springs exceeds."""
    k = sum(np.bincount(springs[end].astype(int), springs["k"], len(nodes)) for end in "ab")
    return math.sqrt(2 * (k * nodes["w"]).max(initial=0))


def _take(rows: Array, names: str) -> dict[str, Array]:
    return {name: rows[name] for name in names.split()}


def _squared_frequency(stiffness: Array) -> Array:
    """The squared frequency (1/s²) that a stiffness stands for; 0 for rigid."""
    soft = np.where(stiffness < 1, stiffness, 0)
    return SOFT_RATE**2 * soft / (1 - soft)


def _link_constants(points: Array, links: Array) -> Array:
    """N/m for each soft link; 0 for a rigid one."""
    stiffness = np.minimum(links["stiffness"], np.where(links["tear"] > 0, TEARABLE, 1))
    reduced_mass = 1 / (1 / points["mass"][links["a"]] + 1 / points["mass"][links["b"]])
    return reduced_mass * _squared_frequency(stiffness)


def _angle_constants(points: Array, angles: Array) -> Array:
    """N·m per radian for each soft angle; 0 for a rigid one."""
    a, b, c = (points[angles[end]] for end in "abc")
    arm_a, arm_c = (np.hypot(p["x"] - b["x"], p["y"] - b["y"]) + 1e-9 for p in (a, c))
    w = 1 / (a["mass"] * arm_a**2) + 1 / (c["mass"] * arm_c**2)
    w += (1 / arm_a + 1 / arm_c) ** 2 / b["mass"]
    return _squared_frequency(angles["stiffness"]) / w


def _soften_spans(
    nodes: Array, links: Array, lengths: Array, strands: Array, masses: Array
) -> None:
    """Let a rope between two pins give a little: held straight, it needs infinite tension."""
    first, last = links["a"][strands["start"]], links["b"][strands["stop"] - 1]
    spans = (nodes["w"][first] == 0) & (nodes["w"][last] == 0) & (first != last)
    sizes = (strands["stop"] - strands["start"]).astype(int)
    soften = np.repeat(spans, sizes) & links["rigid"]
    weight = 9.81 * masses[nodes["island"][links["a"]]]
    lengths = np.maximum(lengths, 1e-3)
    links["k"] = np.where(soften, weight / (SPAN_STRAIN * lengths), links["k"])


def _islands(s: Structure, a: Array, b: Array, angles: Array) -> Array:
    """Number the groups of points that can pass energy to each other. Links join a to b."""
    solid = solid_points(s)
    a = np.concatenate([a, angles["a"], angles["c"], solid[:-1]])
    b = np.concatenate([b, angles["b"], angles["b"], solid[1:]])
    root = np.arange(len(s.points))
    while (root[a] != root[b]).any():
        np.minimum.at(root, np.maximum(root[a], root[b]), np.minimum(root[a], root[b]))
        while (root != root[root]).any():
            root = root[root]
    return np.unique(root, return_inverse=True)[1]


def _share_out_sweeps(nodes: Array, links: Array, strands: Array, angles: Array) -> None:
    """A small frame can afford many sweeps and needs them; a large net gets few."""
    if len(strands) == 0:
        return
    starts, moving = strands["start"].astype(int), nodes["w"] > 0
    visited = np.append(links["b"], links["a"][starts]).astype(int)
    visits = np.bincount(visited, minlength=len(nodes)) * moving  # by how many strands
    shared = visits > 1
    for end in "abc":
        shared[angles[end]] = moving[angles[end]]
    strands["alone"] = ~np.logical_or.reduceat(shared[links["a"]] | shared[links["b"]], starts)
    island = nodes["island"][links["a"]].astype(int)
    strands["island"], size = island[starts], np.bincount(island)[island[starts]]

    # Sweeping round and round a hub sets up a whirl that grows. Going back and forth cannot.
    has_hub = np.isin(strands["island"], nodes["island"][visits >= HUB_STRANDS])
    usual = np.where(size < 2000, np.clip(240 // size, 2, MAX_SWEEPS), 1)
    in_a_net = np.where(has_hub, usual + usual % 2, usual)
    strands["sweeps"] = np.where(strands["alone"], MAX_SWEEPS, in_a_net)
    turn = np.arange(len(strands))
    forwards, backwards = (np.lexsort((way * turn, strands["island"])) for way in (1, -1))
    strands["mirror"][forwards] = np.where(has_hub[forwards], backwards, forwards)
