"""Lay a World out for the accurate solver: links into strands, points into islands.

A strand is a path of links, which can be solved all at once. An island is all that is joined
together, which must not gain energy. The plan is made again only when the parts change.
"""

import itertools
from typing import Any, NamedTuple

import numpy as np

from ..checks import Array
from .tables import columns, rows

# A point: w is 1/mass, or 0 if pinned; x0, y0 is where the substep began. If it `bears` on an
# obstacle, (cx, cy) is the way out. `knocked`: another point has hit it in this substep.
NODE = columns("x y x0 y0 vx vy ax ay w mass radius cx cy", "island", "bears knocked")
# A link, from a to b along its strand. pull is its tension times h², in kg·m. k is its spring
# constant (0: rigid), and firm the one that the solver uses.
ROD = columns("nx ny ux uy goal pull give change carry length inverse k firm", "a b link", "slack")
# Rods start to stop. `alone`: it shares no moving point, so it can be solved exactly.
STRAND = columns("", "start stop sweeps island", "alone done")
SPRING = columns("k damping", "a b link")
# An angle: (ax, ay) and (cx, cy) are the directions in which its ends opened it as the step began.
BEND = columns("rest play k ax ay cx cy before torque", "a b c")

SOFT_RATE = 120.0  # rad/s: a link of stiffness 0.5 makes its two points vibrate this fast
SOFT_LAG = 1 / 240  # s: its damping is its spring constant times this
SPAN_STRAIN = 1e-4  # of a rope between two pins, under a tension equal to its weight on Earth
TEARABLE = 0.9  # the stiffest that a link can be if it is to stretch and tear


class Frame(NamedTuple):
    """The settings for one frame, in SI units."""

    dt: float
    longest: float  # the substep that was asked for
    shortest: float  # the ceiling on the work
    softening: float  # below 1 if the springs are too stiff even for the shortest substep
    gravity: float
    wind: float
    friction: float
    grip: float
    bounce: float
    walls: bool
    width: float
    held: int  # -1 for none
    held_mass: float
    hand_x: float
    hand_y: float


class Plan(NamedTuple):
    nodes: Array
    rods: Array
    strands: Array
    springs: Array
    bends: Array


class Workspace(NamedTuple):
    """All that the solver's loops work on: the Plan, and then what changes from frame to frame."""

    nodes: Any
    rods: Any
    strands: Any
    springs: Any
    bends: Any
    obstacles: Any
    pairs: Any  # of points that might collide
    contacts: Any  # room for them
    lengths: Any
    tensions: Any
    rough: Any  # marks the islands where anything happened that might not conserve energy


def make_plan(points: Array, links: Array, angles: Array) -> Plan:
    """The solver's tables for a World's."""
    w = ~points["pinned"] / points["mass"]
    k = spring_constants(points, links)
    acts = ~links["cut"] & (w[links["a"]] + w[links["b"]] > 0)
    sprung = np.flatnonzero(acts & (links["k"] > 0))
    rods, strands = _strands(points, links, np.flatnonzero(acts & (links["stiffness"] > 0)))
    rods["k"], rods["slack"] = k[rods["link"]], links["slack"][rods["link"]]
    springs = rows(SPRING, len(sprung), link=sprung, **_take(links[sprung], "a b k damping"))
    angles = angles[angles["stiffness"] > 0]
    bends = rows(
        BEND, len(angles), k=_bend_constants(points, angles), **_take(angles, "a b c rest play")
    )
    island = _islands(points, links[acts], angles)
    nodes = rows(NODE, len(points), w=w, island=island, **_take(points, "mass radius"))
    _soften_spans(nodes, links, rods, strands)
    _share_out_sweeps(nodes, rods, strands, bends)
    return Plan(nodes, rods, strands, springs, bends)


def _take(table: Array, names: str) -> dict[str, Array]:
    return {name: table[name] for name in names.split()}


def _firmness(stiffness: Array) -> Array:
    """The squared frequency (1/s²) that a stiffness stands for; 0 for rigid."""
    soft = np.where(stiffness < 1, stiffness, 0)
    return SOFT_RATE**2 * soft / (1 - soft)


def spring_constants(points: Array, links: Array) -> Array:
    """N/m for each spring and soft link; 0 for a rigid one."""
    stiffness = np.minimum(links["stiffness"], np.where(links["tear"] > 0, TEARABLE, 1))
    reduced_mass = 1 / (1 / points["mass"][links["a"]] + 1 / points["mass"][links["b"]])
    return links["k"] + reduced_mass * _firmness(stiffness)


def _bend_constants(points: Array, angles: Array) -> Array:
    """N·m per radian for each soft angle; 0 for a rigid one."""
    a, b, c = (points[angles[end]] for end in "abc")
    arm_a, arm_c = (np.hypot(p["x"] - b["x"], p["y"] - b["y"]) + 1e-9 for p in (a, c))
    ease = 1 / (a["mass"] * arm_a**2) + 1 / (c["mass"] * arm_c**2)
    ease += (1 / arm_a + 1 / arm_c) ** 2 / b["mass"]
    return _firmness(angles["stiffness"]) / ease


def _strands(points: Array, links: Array, chosen: Array) -> tuple[Array, Array]:
    """Thread the chosen links into paths that visit no moving point twice."""
    # Link n has two ends, 2n and 2n + 1; `end ^ 1` is the other one.
    at = np.column_stack([links["a"][chosen], links["b"][chosen]]).ravel()
    onward, where = _pair_ends(points, at), at.tolist()
    pinned, used = points["pinned"].tolist(), [False] * len(chosen)
    entered: list[int] = []
    starts: list[int] = []
    loose = [end for end, other in enumerate(onward) if other < 0]
    for end in itertools.chain(loose, range(len(where))):  # what is left after those is loops
        if used[end // 2]:
            continue
        starts.append(len(entered))
        visited = set() if pinned[where[end]] else {where[end]}
        while end >= 0 and not used[end // 2] and where[end ^ 1] not in visited:
            used[end // 2] = True
            visited.add(where[end ^ 1])
            entered.append(end)
            end = onward[end ^ 1]
    ends = np.array(entered, dtype=int)
    rods = rows(ROD, len(ends), a=at[ends], b=at[ends ^ 1], link=chosen[ends // 2])
    return rods, rows(STRAND, len(starts), start=starts, stop=[*starts, len(ends)][1:])


def _soften_spans(nodes: Array, links: Array, rods: Array, strands: Array) -> None:
    """Let a rope between two pins give a little: held straight, it needs infinite tension."""
    first, last = rods["a"][strands["start"]], rods["b"][strands["stop"] - 1]
    spans = (nodes["w"][first] == 0) & (nodes["w"][last] == 0) & (first != last)
    soften = np.repeat(spans, strands["stop"] - strands["start"]) & (rods["k"] == 0)
    weight = 9.81 * island_masses(nodes)[nodes["island"][rods["a"]]]
    lengths = np.maximum(links["built_length"][rods["link"]], 1e-3)
    rods["firm"] = np.where(soften, weight / (SPAN_STRAIN * lengths), rods["k"])


def island_masses(nodes: Array) -> Array:
    """The mass (kg) of each island, pins left out."""
    return np.bincount(nodes["island"], nodes["mass"] * (nodes["w"] > 0))


def _pair_ends(points: Array, at: Array) -> list[int]:
    """For each end, the end that its strand goes on with (the straightest first), or -1."""
    place = points["x"] + 1j * points["y"]
    heading = np.exp(1j * np.angle(place[at[np.arange(len(at)) ^ 1]] - place[at])).tolist()
    meeting: dict[int, list[int]] = {}
    for end in np.flatnonzero(~points["pinned"][at]).tolist():
        meeting.setdefault(int(at[end]), []).append(end)
    onward = [-1] * len(at)
    for ends in meeting.values():
        for first in range(0, len(ends), 8):  # eight at a time, so that a hub is not quadratic
            pairs = itertools.combinations(ends[first : first + 8], 2)
            for i, j in sorted(pairs, key=lambda pair: abs(heading[pair[0]] + heading[pair[1]])):
                if onward[i] < 0 and onward[j] < 0:
                    onward[i], onward[j] = j, i
    return onward


def _islands(points: Array, links: Array, angles: Array) -> Array:
    """Number the groups of points that can pass energy to each other."""
    solid = np.flatnonzero(points["radius"] > 0)
    a = np.concatenate([links["a"], angles["a"], angles["c"], solid[:-1]])
    b = np.concatenate([links["b"], angles["b"], angles["b"], solid[1:]])
    root = np.arange(len(points))
    while (root[a] != root[b]).any():
        np.minimum.at(root, np.maximum(root[a], root[b]), np.minimum(root[a], root[b]))
        while (root != root[root]).any():
            root = root[root]
    return np.unique(root, return_inverse=True)[1]


def _share_out_sweeps(nodes: Array, rods: Array, strands: Array, bends: Array) -> None:
    """A small frame can afford many sweeps and needs them; a large net gets few."""
    if len(strands) == 0:
        return
    starts, moving = strands["start"], nodes["w"] > 0
    visits: Any = np.concatenate([rods["b"], rods["a"][starts], *(bends[end] for end in "abc")])
    shared = (np.bincount(visits, minlength=len(nodes)) > 1) & moving
    strands["alone"] = ~np.logical_or.reduceat(shared[rods["a"]] | shared[rods["b"]], starts)
    island = nodes["island"][rods["a"]]
    strands["island"] = island[starts]
    size = np.bincount(island)[island[starts]]
    strands["sweeps"] = np.where(strands["alone"], 12, np.clip(240 // size, 1 + (size < 2000), 12))
