"""Sort the assemblies into islands, and copy one island at a time into the Workspace and back.

An island is all that can touch within an *interval*, which is a frame or a part of one. Each island
takes substeps of its own.
"""

import math

from ...core.jit import helper
from .. import tolerances as tol
from ..geometry import find_root
from .collision.broad_phase import find_pairs
from .constraints.joints import add_joint, measure_joints, store_joints
from .constraints.rigid import load_rigid_body, place_carried_points
from .energy import steady_work
from .flight import fly_lone_points
from .nodes import load_node, node_of, scale_of_room, store_nodes
from .pins import pin_velocity
from .shortcuts import can_batch, can_fly, can_steady_taut_ropes, can_sweep_once
from .stepsize import limit_for_pairs, set_step_limits
from .taut import steady_taut_ropes
from .warm_start import NEWTON_KEY, STEP_SIZE_KEY, island_entry
from .workspace import GROUND, Workspace


@helper
def form_islands(work: Workspace, start: float, stop: float) -> float:
    """Begin an interval, `start` seconds into the frame. Returns when it ends.

    It is so short that nothing goes far, and so the islands stay small.
    """
    frame, time_left, work.step.interval_start = work.frame, stop - start, start
    fastest, smallest = fastest_and_smallest(work, start, time_left)
    fastest = max(fastest, work.usage.least_speed)
    closing, h, interval = tol.CLOSING_FACTOR * fastest, frame.dt / frame.steps, time_left
    if closing * time_left > smallest:
        interval = h * max(tol.LEAST_INTERVAL, int(smallest / (closing * h)))
        interval = time_left if interval > time_left - tol.LEAST_REMAINDER * h else interval
    falling = (abs(frame.gravity) + abs(frame.wind)) * interval
    work.usage.travel, work.usage.allowed_travel = 0.0, math.inf
    spare = min(tol.SPARE_CLOSING * fastest * interval, max(smallest - closing * interval, 0.0))
    find_pairs(work, ((closing + falling) * interval + spare) / 2)
    join_pairs(work)
    if can_fly(work, interval):
        fly_lone_points(work, interval)
    list_islands(work)
    return stop if interval == time_left else start + interval


@helper
def fastest_and_smallest(work: Workspace, start: float, time_left: float) -> tuple[float, float]:
    """The greatest speed (m/s) and the least size (m) of the shapes, if any two could collide."""
    fastest_squared, smallest = 0.0, math.inf
    if len(work.shapes) < 2 or time_left <= 0:
        return 0.0, smallest
    for shape in work.shapes:
        body, smallest = work.points[shape.a], min(smallest, shape.size)
        i = body.first_member if body.first_member >= 0 else int(shape.a)
        while i >= 0:
            vx, vy = work.velocities[i, 0], work.velocities[i, 1]
            if work.points[i].pinned:
                vx = pin_velocity(work, i, 0, start, time_left)
                vy = pin_velocity(work, i, 1, start, time_left)
            fastest_squared = max(fastest_squared, vx * vx + vy * vy)
            i = work.points[i].next_member if body.first_member >= 0 else -1
    return math.sqrt(fastest_squared), smallest


@helper
def join_pairs(work: Workspace) -> None:
    """Join the assemblies of each candidate pair, and then give each island its list of pairs."""
    assemblies = work.assemblies
    for k, each in enumerate(assemblies):
        each.parent, each.next, each.first_pair, each.needs_substeps = k, -1, -1, True
    for pair in work.pairs[: work.usage.pairs]:
        a, b = work.shapes[pair.one].assembly, work.shapes[pair.other].assembly
        if a >= 0 and b >= 0:
            a, b = find_root(assemblies, a), find_root(assemblies, b)
            assemblies[max(a, b)].parent = min(a, b)
    for each in assemblies:  # a parent comes before its children, so each now leads straight there
        each.parent = assemblies[each.parent].parent
    for k, pair in enumerate(work.pairs[: work.usage.pairs]):
        moving = max(work.shapes[pair.one].assembly, work.shapes[pair.other].assembly)
        first = assemblies[assemblies[moving].parent]
        pair.next, first.first_pair = first.first_pair, k


@helper
def list_islands(work: Workspace) -> None:
    """Give each island's first assembly the list of the others."""
    assemblies, batch, size = work.assemblies, 0, tol.BATCH_SIZE
    for k, each in enumerate(assemblies):
        if each.parent == k and can_batch(work, each):
            batch, size = (batch, size + 1) if size < tol.BATCH_SIZE else (k, 1)
            each.parent = batch
    for k in range(len(assemblies) - 1, -1, -1):
        first = assemblies[k].parent
        if first != k:
            assemblies[k].next, assemblies[first].next = assemblies[first].next, k


@helper
def load_island(work: Workspace, first: int) -> None:
    """Copy in the island that begins with this assembly. It has no contacts yet."""
    island, method = work.island, work.method
    clear_island(work)
    spring_frequency = load_members(work, first)
    set_step_limits(work, spring_frequency, island_entry(work, STEP_SIZE_KEY).step_size)
    newton = island_entry(work, NEWTON_KEY)
    method.newton_delay, method.newton_backoff = newton.newton_delay, newton.newton_backoff
    k = first
    while k >= 0:
        for j in range(work.assemblies[k].first_joint, work.assemblies[k].stop_joint):
            add_joint(work, j)
        k = work.assemblies[k].next
    island.joint_rows = island.permanent_rows = island.rows
    island.permanent_blocks = island.blocks
    k = island.first_pair = work.assemblies[first].first_pair
    while k >= 0:
        pair = work.pairs[k]
        one, other, k = work.shapes[pair.one], work.shapes[pair.other], pair.next
        pair.a, pair.b = node_of(work, one.a), node_of(work, other.a)
        pair.c, island.scale = node_of(work, other.b), min(island.scale, one.scale, other.scale)
    if island.scale == math.inf:
        island.scale = scale_of_room(work)
    far_out = max(abs(work.nodes[1].x), abs(work.nodes[1].y))
    island.scale = max(island.scale, tol.LEAST_SCALE * far_out)
    if island.first_pair >= 0:
        limit_for_pairs(work)
    if island.has_moving_pin or island.has_speed_jump:
        island.only_rigid_links = False
    if can_steady_taut_ropes(work):
        steady_taut_ropes(work)
    island.is_soft_net = can_sweep_once(work)
    work.energy.initial_steady_work = steady_work(work)
    measure_joints(work)


@helper
def clear_island(work: Workspace) -> None:
    island, step = work.island, work.step
    island.nodes, island.springs, island.rows, island.blocks = GROUND + 1, 0, 0, 0
    island.held = island.first_string = island.first_guide = work.nodes[GROUND].point = -1
    island.has_moving_pin = island.has_speed_jump = island.has_spin = island.has_rigid_body = False
    work.nodes[GROUND].slowing, island.has_load = 1.0, False
    island.is_elastic = work.frame.bounce == 1
    island.only_rigid_links, island.has_taut_rope, work.method.is_iterative = True, False, False
    island.mass = island.wall_clearance = work.energy.work = work.energy.heat = 0.0
    step.time, step.hit_window, step.deferred_kick = step.interval_start, tol.INSTANT, 0.0
    step.taken = step.cut_short = step.stalling = step.inaccurate = step.unchecked = 0
    island.scale, step.has_jumped = math.inf, False
    step.expects_hit = step.ends_at_touch = step.wants_more = False


@helper
def load_members(work: Workspace, first: int) -> float:
    """Copy in the island's moving points. Returns the frequency (rad/s) of its fastest spring."""
    island, k, twice_kinetic, spring_frequency = work.island, first, 0.0, 0.0
    while k >= 0:
        assembly = work.assemblies[k]
        for i in work.members[assembly.first_member : assembly.stop_member]:
            point = work.points[i]
            if point.first_member >= 0:
                load_rigid_body(work, i)
                continue
            node = load_node(work, i)
            if not point.pinned:
                twice_kinetic += point.mass * (node.vx * node.vx + node.vy * node.vy)
            twice_kinetic += node.inertia * node.spin * node.spin
        island.mass, island.scale = island.mass + assembly.mass, min(island.scale, assembly.scale)
        spring_frequency, k = max(spring_frequency, assembly.spring_frequency), assembly.next
    island.speed = math.sqrt(twice_kinetic / island.mass)
    return spring_frequency


@helper
def store_island(work: Workspace) -> None:
    step, method = work.step, work.method
    if work.island.has_rigid_body:
        place_carried_points(work, 0.0)
    work.energy.heat = max(work.energy.heat, 0.0)
    work.energy.work += steady_work(work) - work.energy.initial_steady_work
    store_nodes(work)
    store_joints(work)
    island_entry(work, STEP_SIZE_KEY).step_size = step.size if step.size < step.longest else 0.0
    newton = island_entry(work, NEWTON_KEY)
    newton.newton_delay, newton.newton_backoff = method.newton_delay, method.newton_backoff
