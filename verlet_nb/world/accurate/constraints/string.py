"""Strings, whose rows are made anew in each substep. kinds/strings.py explains the geometry.

A *span* runs from an end or a ball to the next, over any pegs between. It is one row, and so has
one tension. Its gap is the string that it has to spare.
"""

import math

import numpy as np

from ....core.checks import Array
from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...geometry import direction, tangent
from ...parts import Parts
from ...tables import table
from ..warm_start import key_of, warm_start
from ..workspace import FIRST_TRACK, GROUND, ROUND, STRING, Constraint, Joint, Waypoint, Workspace
from .rows import add_block, new_row, set_bounds


def plan_strings(s: Parts, moves: Array) -> tuple[Array, Array]:
    """A Joint for each Waypoint of each string that can move something; and the Waypoints."""
    if not len(strings := np.flatnonzero(s.links["string"] & ~s.cut)):
        return table(Joint, 0), table(Waypoint, 0)
    pulleys = np.flatnonzero(~s.cut[s.pulleys["link"]])
    made = s.pulleys[pulleys]
    tied = np.setdiff1d(strings, made["link"][made["wound"]])  # any other ends on its last pulley
    link = np.concatenate([strings, made["link"], tied])
    point = np.concatenate([s.links["a"][strings], made["point"], s.links["b"][tied]])
    waypoints = table(Waypoint, len(link), link=link, pulley=-1)
    waypoints["pulley"][len(strings) : len(strings) + len(pulleys)] = pulleys
    for name in ("x", "y", "radius", "sense"):
        waypoints[name][waypoints["pulley"] >= 0] = made[name]
    is_ball = (point >= 0) & (s.points["inertia"][point] > 0)
    waypoints["fixed"], waypoints["ends_span"] = point < 0, (waypoints["pulley"] < 0) | is_ball
    lead = np.full(len(s.links), -1)  # one point of each that moves, to which all are joined
    np.maximum.at(lead, link, np.where(moves[point], point, -1))
    order = np.argsort(link, kind="stable")
    order = order[lead[link[order]] >= 0]
    waypoints, link, point = waypoints[order], link[order], point[order]
    waypoints["last"], numbers = np.searchsorted(link, link, "right") - 1, np.arange(len(link))
    chain = np.where(waypoints["last"] == numbers, len(s.links) + link, -1)  # for `wind_links`
    own = {"a": lead[link], "b": np.where(point < 0, lead[link], point), "c": lead[link]}
    joints = table(Joint, len(link), kind=STRING, link=link, waypoint=numbers, chain=chain, **own)
    return joints, waypoints


@inlined
def add_waypoint(work: Workspace, joint: Joint, node: int) -> None:
    island, here, wraps = work.island, work.waypoints[joint.waypoint], work.wraps
    here.node, k = GROUND if here.fixed else node, here.pulley
    here.heading_in = here.heading_out = here.mark = 0.0
    if k >= 0:
        here.heading_in, here.heading_out, here.mark = wraps[k, 0], wraps[k, 1], wraps[k, 2]
    elif joint.waypoint < here.last:
        here.next_string, island.first_string = island.first_string, joint.waypoint
    here.touches, island.only_rigid_links = is_wrapped(here), False
    if work.lengths[joint.link] != work.old_lengths[joint.link]:
        island.has_speed_jump = True


@inlined
def is_wrapped(here: Waypoint) -> bool:
    return here.sense * (here.heading_out - here.heading_in) >= 0


@inlined
def store_wraps(work: Workspace) -> None:
    k, wraps = work.island.first_string, work.wraps
    while k >= 0:
        first = work.waypoints[k]
        for here in work.waypoints[k + 1 : first.last]:
            wraps[here.pulley, 0], wraps[here.pulley, 1] = here.heading_in, here.heading_out
            wraps[here.pulley, 2] = here.mark - first.mark
        last = work.waypoints[first.last]
        if last.pulley >= 0:
            wraps[last.pulley, 0] = wraps[last.pulley, 1] = last.heading_in
        k = first.next_string


@helper
def add_string_rows(work: Workspace) -> None:
    """They follow the permanent rows."""
    first = work.island.first_string
    while first >= 0:
        k, last = first, work.waypoints[first].last
        find_legs(work, first)
        set_winch(work, work.waypoints[first], work.waypoints[last])
        while k != last:
            k = add_span(work, first, k)
        k = first
        while k != last and work.waypoints[first + 1].pulley >= 0:
            add_end_stop(work, first, k)
            k = work.waypoints[k].next
        first = work.waypoints[first].next_string
    work.island.joint_rows = work.island.rows


@helper
def set_winch(work: Workspace, first: Waypoint, last: Waypoint) -> None:
    """A winch lets the string out at its first end; or at its last, if only that is pinned."""
    step, old_length = work.step, work.old_lengths[first.link]
    speed = (work.lengths[first.link] - old_length) / work.frame.dt
    at_last = work.nodes[last.node].inv_mass == 0 and work.nodes[first.node].inv_mass > 0
    first.winch_speed, last.winch_speed = (0.0, speed) if at_last else (speed, 0.0)
    first.mark = -first.winch_speed * (step.time - step.interval_start)
    last.mark = old_length + speed * step.time + first.mark
    last.mark += work.wraps[last.pulley, 2] if last.pulley >= 0 else 0.0


@helper
def way_to(work: Workspace, here: Waypoint, there: Waypoint) -> tuple[float, float, float]:
    """From the centre of one to that of the other, and how much larger its radius is (m)."""
    p, q = work.nodes[here.node], work.nodes[there.node]
    return q.x + there.x - p.x - here.x, q.y + there.y - p.y - here.y, there.radius - here.radius


@helper
def find_legs(work: Workspace, first: int) -> None:
    """See which pulleys the string touches, and find the legs between those."""
    waypoints, here = work.waypoints, work.waypoints[first]
    for k in range(first + 1, here.last + 1):
        there, after = waypoints[k], k + 1
        dx, dy, wider = way_to(work, here, there)
        heading, length = tangent(dx, dy, wider, there.heading_in)
        there.heading_in = heading
        if k < there.last:
            while not waypoints[after].touches:
                after += 1
            dx, dy, wider = way_to(work, there, waypoints[after])
            there.heading_out = tangent(dx, dy, wider, there.heading_out)[0]
            touches = is_wrapped(there)
            there.has_just_touched, there.touches = touches and not there.touches, touches
        if there.touches:
            here.next, here.leg_length = k, length
            here.leg_x, here.leg_y = math.cos(heading), math.sin(heading)
            whole_turns = math.floor((here.heading_out - heading) / math.tau + 0.5)
            here.heading_out, here = heading + math.tau * whole_turns, there


@helper
def add_span(work: Workspace, first: int, start: int) -> int:
    """Add the row that begins at this waypoint, and return the waypoint at which it ends."""
    waypoints, nodes, k, shortest = work.waypoints, work.nodes, start, math.inf
    here = waypoints[start]
    row = new_row(work, STRING, here.node, here.node)
    used = here.mark + here.radius * (here.heading_out - nodes[here.node].angle)  # m up to here
    while k == start or not here.ends_span:
        there = waypoints[here.next]
        arc = here.radius * (here.heading_out - here.heading_in) if k != start else 0.0
        used += here.leg_length + arc
        add_pull(work, row, here, here.leg_x, here.leg_y, 1.0)
        add_pull(work, row, there, here.leg_x, here.leg_y, -1.0)
        can_move = nodes[here.node].inv_mass + nodes[there.node].inv_mass > 0
        if here.leg_length < shortest and can_move:  # the step size goes by this leg
            row.a, row.b, row.nx, row.ny = here.node, there.node, here.leg_x, here.leg_y
            shortest = here.leg_length
            row.half_curvature = -0.5 / max(shortest, here.end_gap)
        k, here = here.next, there
    used -= here.radius * (here.heading_in - nodes[here.node].angle)
    here.mark = used if here.has_just_touched else here.mark
    row.winch_speed = waypoints[start].winch_speed + here.winch_speed
    row.gap, row.is_central = here.mark - used, False
    finish_row(work, row, first, start)
    return k


@helper
def add_pull(
    work: Workspace, row: Constraint, at: Waypoint, leg_x: float, leg_y: float, sign: float
) -> None:
    """Add a leg's pull to the row's block for this waypoint, since a node may have only one."""
    i, node = at.node, work.nodes[at.node]
    gx, gy, lever = sign * leg_x, sign * leg_y, sign * at.radius
    for block in work.blocks[row.first_block : row.stop_block]:
        if block.node == i:
            more = gx * (gx + 2 * block.gx) + gy * (gy + 2 * block.gy)
            row.inv_effective_mass += node.inv_mass * more
            row.inv_effective_mass += node.inv_inertia * lever * (lever + 2 * block.g_angle)
            block.gx, block.gy, block.g_angle = block.gx + gx, block.gy + gy, block.g_angle + lever
            return
    add_block(work, row, i, gx, gy, 0.0, 0.0, lever)


@helper
def add_end_stop(work: Workspace, first: int, k: int) -> None:
    """Keep the two ends of the leg from waypoint k apart, if they are near."""
    here = work.waypoints[k]
    there = work.waypoints[here.next]
    p, q, (dx, dy, wider) = work.nodes[here.node], work.nodes[there.node], way_to(work, here, there)
    nx, ny, distance = direction(dx, dy)
    reach = tol.END_STOP_SUBSTEPS * (abs(p.vx - q.vx) + abs(p.vy - q.vy)) * work.step.longest
    if distance - abs(wider) < tol.END_STOP_MARGIN * here.end_gap + reach:
        row = new_row(work, ROUND, there.node, here.node)
        add_block(work, row, there.node, nx, ny, 0.0, 0.0, 0.0)
        add_block(work, row, here.node, -nx, -ny, 0.0, 0.0, 0.0)
        row.nx, row.ny, row.gap = nx, ny, distance - abs(wider) - here.end_gap
        row.scenery = FIRST_TRACK if here.fixed or there.fixed else 0
        row.is_central, row.half_curvature = True, 0.5 / max(distance, here.end_gap)
        finish_row(work, row, first, k)


@helper
def finish_row(work: Workspace, row: Constraint, first: int, k: int) -> None:
    """Or take it back, if it can move nothing."""
    island = work.island
    if row.inv_effective_mass < tol.IMMOVABLE:
        island.rows, island.blocks = island.rows - 1, row.first_block
        return
    point = work.nodes[work.waypoints[first].node].point
    warm_start(work, row, point, key_of(STRING, k) + (row.kind == ROUND))
    row.waypoint, row.one_sided, row.impulse = k, True, 0.0
    set_bounds(row, True)


@helper
def span_curvature_term(work: Workspace, row: Constraint, h: float) -> float:
    total, here = 0.0, work.waypoints[row.waypoint]
    while True:
        there = work.waypoints[here.next]
        p, q, leg = (
            work.nodes[here.node],
            work.nodes[there.node],
            max(here.leg_length, here.end_gap / 2),
        )
        ux, uy = q.vx - p.vx, q.vy - p.vy
        sideways, growing = here.leg_x * uy - here.leg_y * ux, here.leg_x * ux + here.leg_y * uy
        growing -= (there.radius - here.radius) * sideways / (3 * leg)
        total -= sideways * sideways / (2 * max(leg * tol.LEAST_GROWTH, leg + h * growing))
        if there.ends_span:
            return total
        here = there
