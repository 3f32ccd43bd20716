"""Sort the links into chains: paths that run as straight as they can, and visit no point twice.

A sweep solves a whole chain at once, and a winch winds one at a limited speed.

Link n has two ends, numbered 2n and 2n + 1, so `end ^ 1` is the other one and `end // 2` the link.
"""

import numpy as np

from ....core.checks import Array
from ....core.jit import Column, kernel
from ... import tolerances as tol
from ...parts import Parts

Indices = Column[int]


def find_chains(s: Parts, chosen: Array) -> tuple[Array, ...]:
    """The `chosen` links, chain by chain: each one's index, its two points, and its chain."""
    at = s.ends()[chosen].ravel()  # each end's point
    onward = np.full(len(at), -1, np.int32)
    if len(chosen) > 1:
        pair_up(*_meetings(s, at), onward)
    # Chains begin at loose ends. What is left after those is loops, which may begin anywhere.
    beginnings = np.append(np.flatnonzero(onward < 0), np.arange(len(at))).astype(np.int32)
    ends, chain_of = np.full((2, len(chosen)), -1, np.int32)
    walk(at, onward, beginnings, s.pinned, np.full(len(s.points), -1, np.int32), chain_of, ends)
    return chosen[ends // 2], at[ends], at[ends ^ 1], chain_of[ends // 2]


def _meetings(s: Parts, at: Array) -> tuple[Array, Array]:
    """The pairs of ends that meet at a moving point, the straightest first."""
    ends = np.flatnonzero(~s.pinned[at])
    ends = ends[np.argsort(at[ends], kind="stable")]
    place_in_line = np.arange(len(ends))
    group = place_in_line - (place_in_line - np.searchsorted(at[ends], at[ends])) % tol.HUB_GROUP
    firsts = [np.flatnonzero(group[gap:] == group[:-gap]) for gap in range(1, tol.HUB_GROUP)]
    i = ends[np.concatenate(firsts)]
    j = ends[np.concatenate([first + gap for gap, first in enumerate(firsts, 1)])]
    place = s.points["x"] + 1j * s.points["y"]
    heading = np.exp(1j * np.angle(place[at[np.arange(len(at)) ^ 1]] - place[at]))
    order = np.lexsort((j, i, np.abs(heading[i] + heading[j])))
    return i[order].astype(np.int32), j[order].astype(np.int32)


@kernel
def pair_up(i: Indices, j: Indices, onward: Indices) -> None:
    """Let a chain go on from end i[k] to end j[k], unless either is taken."""
    for k in range(len(i)):
        if onward[i[k]] < 0 and onward[j[k]] < 0:
            onward[i[k]], onward[j[k]] = j[k], i[k]


@kernel
def walk(
    at: Indices,
    onward: Indices,
    beginnings: Indices,
    pinned: Column[bool],
    visitor: Indices,
    chain_of: Indices,
    entered: Indices,
) -> None:
    """Fill in each link's chain, and the ends by which the links are entered, in order.

    `visitor` is room for the last chain to visit each point.
    """
    count = chain = 0
    for end in beginnings:
        if chain_of[end // 2] >= 0:
            continue
        if not pinned[at[end]]:  # a chain may come back to its pin
            visitor[at[end]] = chain
        while end >= 0 and chain_of[end // 2] < 0 and visitor[at[end ^ 1]] != chain:
            chain_of[end // 2] = visitor[at[end ^ 1]] = chain
            entered[count] = end
            count, end = count + 1, onward[end ^ 1]
        chain += 1
