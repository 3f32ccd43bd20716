"""The short cut of billiards: free discs go from one hit to the next, with no substeps.

This is event-driven molecular dynamics. Each disc flies on its exact parabola, has its own clock,
and knows its next event. The soonest event is taken, and only its two discs look ahead again. So a
hit costs the same in any crowd. Anything else, such as a lasting contact, is left to the substeps.
"""

import math

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...geometry import direction
from ...obstacles import beside, box_round, meeting, next_piece
from ..collision.narrow_phase import node_touches_obstacles, node_touches_walls
from ..collision.solids import pair_touches
from ..constraints.rates import note_rates
from ..nodes import must_stop
from ..stepsize import substeps_in
from ..workspace import FRICTION, GROUND, Node, Workspace
from .detection import find_hits, is_closed
from .impact import resolve_hits

UNKNOWN = -1  # in place of a partner: only the substeps can tell what happens next


@helper
def play_billiards(work: Workspace, local: Workspace, stop: float) -> None:
    """Move the island until `stop` seconds into the frame, or until it needs substeps."""
    island, step, flights, start = work.island, work.step, work.flights, work.step.time
    begin_flights(work, stop)
    step.hit_window = 0.0
    while not must_stop(work):
        i = work.soonest[1]
        j, step.time = flights[i].partner, min(flights[i].event_time, stop)
        if step.time == stop or j == UNKNOWN:
            break
        if j == GROUND or flights[j].hits == flights[i].partner_hits:  # else j has been turned
            if not play_hit(work, local, i, j):
                break
            flights[i].hits, flights[j].hits = flights[i].hits + 1, flights[j].hits + 1
            if j != GROUND:
                look_ahead(work, j, stop)
                update_soonest(work, j)
        look_ahead(work, i, stop)
        update_soonest(work, i)
    twice_kinetic = 0.0
    for i in range(1, island.nodes):
        node = flown(work, i)
        twice_kinetic += node.mass * (node.vx * node.vx + node.vy * node.vy)
        twice_kinetic += node.inertia * node.spin * node.spin
    island.speed, island.rows, island.blocks = math.sqrt(twice_kinetic / island.mass), 0, 0
    step.hit_window, step.taken = tol.INSTANT, substeps_in(step.time - start, step.longest)


@helper
def begin_flights(work: Workspace, stop: float) -> None:
    """Give each disc the list of its pairs, and its first event."""
    count, flights, k = work.island.nodes, work.flights, work.island.first_pair
    for flight in flights[:count]:
        flight.clock, flight.hits, flight.first_pair = work.step.time, 0, -1
    while k >= 0:
        pair = work.pairs[k]
        pair.next_at_a, pair.next_at_b = flights[pair.a].first_pair, flights[pair.b].first_pair
        flights[pair.a].first_pair = flights[pair.b].first_pair = k
        k = pair.next
    flights[GROUND].event_time, work.soonest[count] = math.inf, GROUND
    for i in range(1, count):
        look_ahead(work, i, stop)
        work.soonest[count + i] = i
    for k in range(count - 1, 0, -1):
        play_match(work, k)


@inlined
def play_match(work: Workspace, k: int) -> None:
    """`soonest` is a tournament tree: each place holds the sooner of the two below it."""
    i, j = work.soonest[2 * k], work.soonest[2 * k + 1]
    work.soonest[k] = i if work.flights[i].event_time <= work.flights[j].event_time else j


@helper
def update_soonest(work: Workspace, i: int) -> None:
    k = (work.island.nodes + i) // 2
    while k > 0:
        play_match(work, k)
        k //= 2


@inlined
def flown(work: Workspace, i: int) -> Node:
    """Disc i, brought up to the island's time."""
    node, t = work.nodes[i], work.step.time - work.flights[i].clock
    if t > 0:
        ax, ay = node.inv_mass * node.fx, node.inv_mass * node.fy
        node.x, node.y = node.x + (node.vx + ax * t / 2) * t, node.y + (node.vy + ay * t / 2) * t
        node.vx, node.vy, node.angle = (
            node.vx + ax * t,
            node.vy + ay * t,
            node.angle + node.spin * t,
        )
        work.flights[i].clock = work.step.time
    return node


@helper
def play_hit(work: Workspace, local: Workspace, i: int, j: int) -> bool:
    """Make the rows of these two. Returns False unless just one is closed, and is a hit."""
    island, closed = work.island, 0
    island.rows, island.blocks, island.has_friction = 0, 0, False
    add_rows_of(work, i, GROUND)
    if j != GROUND:
        add_rows_of(work, j, i)
    for row in work.rows[: island.rows]:
        closed += row.kind != FRICTION and is_closed(work, row)
    note_rates(work, 0)
    if closed != 1 or not find_hits(work):
        return False
    resolve_hits(work, local)
    return True


@helper
def add_rows_of(work: Workspace, i: int, done: int) -> None:
    """All but the row with the node that is `done`."""
    flown(work, i)
    if work.frame.walls:
        node_touches_walls(work, i, 0.0)
    if len(work.pieces):
        node_touches_obstacles(work, i, 0.0)
    k = work.flights[i].first_pair
    while k >= 0:
        pair = work.pairs[k]
        other, k = (pair.b, pair.next_at_a) if pair.a == i else (pair.a, pair.next_at_b)
        if other != done:
            flown(work, other)
            pair_touches(work, pair, 0.0)


@helper
def look_ahead(work: Workspace, i: int, stop: float) -> None:
    """Find disc i's next event."""
    node, flight, frame = flown(work, i), work.flights[i], work.frame
    slop, left = tol.SLOP * work.island.scale, stop - work.step.time
    soonest, partner = math.inf, GROUND
    if frame.walls:
        for nx, ny, distance in (
            (0.0, 1.0, node.y), (1.0, 0.0, node.x - frame.left), (-1.0, 0.0, frame.right - node.x),
        ):  # fmt: skip
            soonest = min(soonest, time_to_line(node, nx, ny, distance - node.radius))
            if distance - node.radius < -slop:
                soonest, partner = 0.0, UNKNOWN
    k = flight.first_pair
    while k >= 0 and partner != UNKNOWN:
        pair = work.pairs[k]
        j, k = (pair.b, pair.next_at_a) if pair.a == i else (pair.a, pair.next_at_b)
        other = flown(work, j)
        x, y, reach = node.x - other.x, node.y - other.y, node.radius + other.radius
        ux, uy = node.vx - other.vx, node.vy - other.vy  # both have the same acceleration
        if x * x + y * y < (reach - slop) * (reach - slop):
            soonest, partner = 0.0, UNKNOWN
        elif will_meet(x, y, ux * left, uy * left, reach):
            share = meeting((x, y, x + ux * left, y + uy * left), reach)[0]
            if share <= 1 and share * left < soonest:
                soonest, partner = share * left, j
    if len(work.pieces) and partner != UNKNOWN:
        t = time_to_obstacle(work, node, min(soonest, left))
        if t < soonest:
            soonest, partner = max(t, 0.0), GROUND if t >= 0 else UNKNOWN
    flight.event_time, flight.partner = work.step.time + soonest, partner
    flight.partner_hits = work.flights[max(partner, 0)].hits


@inlined
def will_meet(x: float, y: float, dx: float, dy: float, reach: float) -> bool:
    """Could a move by (dx, dy) come within `reach` of (0, 0)? This has no branches, for speed."""
    apart, closing = x * x + y * y - reach * reach, -(x * dx + y * dy)
    return (
        (closing > 0) & (apart <= 2 * closing) & (closing * closing > (dx * dx + dy * dy) * apart)
    )


@inlined
def time_to_line(node: Node, nx: float, ny: float, gap: float) -> float:
    """Until (s) it closes this gap to a line with this normal."""
    v, a = nx * node.vx + ny * node.vy, node.inv_mass * (nx * node.fx + ny * node.fy)
    square = v * v - 2 * a * max(gap, 0.0)
    if square < 0 or (v >= 0 and a >= 0):
        return math.inf
    return 2 * max(gap, 0.0) / (math.sqrt(square) - v) if v < 0 else -(v + math.sqrt(square)) / a


@helper
def time_to_obstacle(work: Workspace, node: Node, seconds: float) -> float:
    """Until it meets the side of a straight piece; or -1 if any other part of one is near."""
    x, y, pieces = node.x + node.vx * seconds, node.y + node.vy * seconds, work.pieces
    sag = node.inv_mass * (abs(node.fx) + abs(node.fy)) * seconds * seconds / 2
    box = box_round((node.x, node.y, x, y), node.radius + sag + tol.SKIN * work.island.scale)
    k, soonest = next_piece(pieces, 0, box), math.inf
    while k >= 0:
        piece = pieces[k]
        line = piece.px, piece.py, piece.qx, piece.qy
        length = direction(piece.qx - piece.px, piece.qy - piece.py)[2]
        (along, nx, ny, offset), along_then = beside(line, node.x, node.y), beside(line, x, y)[0]
        room = length * min(along, along_then, 1 - along, 1 - along_then)
        gap, side = abs(offset) - piece.radius - node.radius, math.copysign(1.0, -offset)
        if piece.bend > 0 or room <= sag or gap < -tol.SLOP * work.island.scale:
            return -1.0
        soonest = min(soonest, time_to_line(node, side * nx, side * ny, gap))
        k = next_piece(pieces, k + 1, box)
    return soonest
