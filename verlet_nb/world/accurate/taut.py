"""Ropes that are stretched straight between two pins, such as the top row of a cloth.

An ideal one could not move at all. Ours sags a very little, under a huge tension. Its points would
vibrate so fast that the whole island needed short substeps. So their nodes get the inertia of all
that is joined to them, which only brings them nearer to the ideal. Their weight stays as it is, and
so does their kinetic energy.
"""

import math

from ...core.jit import helper, inlined
from .. import tolerances as tol
from ..geometry import direction
from .constraints.joints import refresh_masses
from .workspace import LINK, Node, Workspace


@helper
def steady_taut_ropes(work: Workspace) -> None:
    """For an island that has just been loaded. `store_nodes` undoes it."""
    first = 0
    for last, row in enumerate(work.rows[: work.island.permanent_rows]):
        if row.kind != LINK or not row.chain_goes_on:
            if last > first and is_taut(work, first, last):
                for link in work.rows[first:last]:
                    add_inertia(work, work.nodes[link.b])
                work.island.has_taut_rope = True
            first = last + 1
    if work.island.has_taut_rope:
        refresh_masses(work)


@inlined
def is_taut(work: Workspace, first: int, last: int) -> bool:
    """Has this chain of rows a pin at each end, and no length to spare?"""
    a, b, length = work.nodes[work.rows[first].a], work.nodes[work.rows[last].b], 0.0
    if a.inv_mass + b.inv_mass > 0:
        return False
    for row in work.rows[first : last + 1]:
        length += row.rest if row.damping == 0 else tol.UNBOUNDED
    return length <= direction(b.x - a.x, b.y - a.y)[2] * (1 + tol.TAUT)


@inlined
def add_inertia(work: Workspace, node: Node) -> None:
    point = work.points[node.point]
    if point.rigid < 0 and node.slowing == 1:  # two such ropes may cross
        node.mass = work.assemblies[point.assembly].mass
        node.inv_mass, node.slowing = 1 / node.mass, math.sqrt(node.mass / point.mass)
        node.vx, node.vy = node.vx / node.slowing, node.vy / node.slowing
