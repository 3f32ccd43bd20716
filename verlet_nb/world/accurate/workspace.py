"""All that the accurate solver's loop works on.

The *plan* describes the whole World. An *island* is a set of parts that are joined or that may
touch. One island at a time is copied in, as *nodes* (what moves) and *rows* (its constraints).

A field called `first_…` is the start of a range or of a linked list, `stop_…` is one past the end
of a range, and -1 is no index at all. (The base class `Row` declares a row of any table. A "row"
alone always means a Constraint.)
"""

from typing import NamedTuple

from ...core.jit import Column, Floats, Vectors
from ..frame import Frame
from ..tables import Index, Row
from ..tracks import Piece

# The kinds of joint, and of contact. Saved files hold these numbers: see `warm_start.key_of`.
SPRING, LINK, DAMPER, HINGE, WELD, STRING, ANGLE = range(7)
FRICTION = 7  # this row follows that of its contact
WALL, OBSTACLE = 8, 9  # a point on the floor or a wall; on an obstacle
ROUND = 10  # a point on a disc, on another point, or on the corner of a box
PEG = 11  # a link on a fixed disc, or on the end of a fixed segment
FACE, SIDE = 12, 13  # something on the face of a box; on the side of a solid link
STUCK = 14  # in place of friction, where a contact is sticky: it neither slides nor turns
GUIDE = 15  # a point on its curve. This is a joint, but its rows are among those of contacts.

# Fixed scenery, counting down: the floor and the two walls; any guide; each track of obstacles
FIRST_WALL, WIRE, FIRST_TRACK = -1, -4, -5

# The kinds of shape, the simplest first. A PARTICLE is a point with no radius and no link. Only
# a solid link meets the CORNER of a rod or a box.
DISC, PARTICLE, LINK_END, CORNER, SOLID_LINK, BOX = range(6)

GROUND = 0  # the node that stands for the floor, the walls and every obstacle
# Why the loop may stop, so that its work must be done again: a table is too small; something went
# farther than the candidate pairs allow for; many shapes lie in one place; the user wants to stop.
MORE_ROWS, MORE_ENTRIES, MORE_PAIRS, MORE_SAMPLES, MORE_REACH, MORE_REACTIONS = range(1, 7)
HEAPED, INTERRUPTED = 7, 8
# What the loop may call back to Python for: see user_functions.py.
ASK_FORCES, ASK_PATHS, ASK_NEXT_PLACES, COUNT_FRAME, REFUSE_STRONG, REFUSE_SUDDEN = range(6)


# The plan


class Point(Row):
    """A point of the Structure. After all those comes one more for each rigid body."""

    mass: float  # kg
    radius: float  # m
    felt_mass: float  # kg: see `attachments.felt_masses`
    inertia: float  # kg·m², of a ball
    fx: float  # N of constant added force
    fy: float
    torque: float  # N·m, likewise
    turning: int  # its row of `progress`, if a function gives it a torque
    is_plain: bool  # has it none of those four, and is it not sticky? It may then fly freely.
    collides: bool  # with walls and obstacles? Of a rod or a box, only the corners do.
    center: int  # the point at the centre of its part
    first_rule: int  # of that part, if this is its centre
    stop_rule: int
    pinned: bool
    scale: float  # of its assembly; or its own, if it is fixed
    has_shape: bool
    is_joined: bool  # has it a pin, or a joint besides its weld?
    rigid: int  # the rigid body that it is part of
    local_x: float  # m from that body's centre, along its sides
    local_y: float
    first_member: int  # of a rigid body's points; none for any other
    next_member: int
    whole_turns: float  # radians by which a rod's or a box's turn is beyond its node's angle
    shape: int  # of a solid rigid body
    assembly: int  # none if it neither moves nor spins
    path: int  # that drives it
    node: int  # in the last island that needed it
    first_cached: int


class Joint(Row):
    """A spring, a link, a damper, a weld, a guide, an angle's limit, or a string's waypoint."""

    kind: int
    a: Index  # its points
    b: Index
    c: Index
    link: int  # among the Structure's links
    chain: int  # of links: see linear/chains.py
    waypoint: int
    one_sided: bool  # is it a slack link, an angle's limit, or a guide with two ends?
    spring_constant: float  # N/m, or N·m per radian; a rigid joint has none, and 0 here
    damping: float  # N·s/m, of a damper
    rest: float  # radians, of an angle
    play: float  # radians that it is free to turn from there
    side: float  # 1 if that limit is anticlockwise, or -1. 1 if a spring only pulls, or -1.
    beside: float  # N/m of the spring that a damper belongs to
    first_piece: int  # of a guide's curve
    stop_piece: int
    length: float  # m, of that
    friction: float
    next_guide: int  # in its island


class CurvePiece(Row):
    """Part of a guide: x = x0 + x1·t + x2·t² + x3·t³, at t metres past its start. So is y."""

    start: float
    x0: float
    x1: float
    x2: float
    x3: float
    y0: float
    y1: float
    y2: float
    y3: float


class Rule(Row):
    """What `contact` has said of a part and an `other`: see kinds/surfaces.py."""

    other: int
    rank: int  # a higher one overrules a lower
    friction: float
    static_friction: float
    bounce: float
    rolling_friction: float
    sticky: float


class Assembly(Row):
    """Moving points that joints hold together. A pin belongs to none."""

    first_member: int
    stop_member: int
    first_joint: int
    stop_joint: int
    mass: float  # kg
    scale: float  # its size, where 1 is that of a ball of radius 0.1 m; infinite if it has none
    spring_frequency: float  # rad/s: no vibration of its springs is faster
    parent: int  # leads to the first assembly of its island, which is its own parent
    next: int  # in its island
    first_pair: int  # of its island
    needs_substeps: bool  # False if its island has flown through the interval in one move


class Waypoint(Row):
    """An end of a string, or a pulley. kinds/strings.py explains the geometry."""

    pulley: int  # among the Structure's; none for an end, unless it is wound on a ball
    link: Index
    last: Index  # of its string
    fixed: bool  # is it a fixed disc?
    x: float  # m to add to its node's position: a fixed disc's node is the GROUND
    y: float
    radius: float  # m, times the sense
    sense: float  # 1 if the string runs anticlockwise round it, or -1
    ends_span: bool  # is it an end or a ball, on which the string cannot slide?
    node: Index
    touches: bool
    has_just_touched: bool
    next: Index  # that the string touches
    leg_x: float  # the direction of the straight leg to there
    leg_y: float
    leg_length: float  # m
    heading_in: float  # radians
    heading_out: float
    mark: float  # m along the string that lie at its mark, which turns with it
    winch_speed: float  # m/s at which the string is let out here
    end_gap: float  # m that the ends of its legs keep apart
    next_string: int  # in its island, by its first waypoint


class Shape(Row):
    """Something solid: all within `radius` of its core, which is a point, a link or a box."""

    kind: int
    a: Index  # its point, or its rigid body
    b: Index  # the other point of a solid link
    owner_a: int  # the shapes that hold those points, and stand for it in `excluded_pairs`
    owner_b: int
    assembly: int
    fixed: bool
    is_thin: bool  # is it a line, or the end of one?
    scale: float
    radius: float  # m, as are the next eight
    half_width: float
    half_height: float
    size: float  # twice as far as anything should move in an interval
    left: float  # of all that it can reach in this interval
    bottom: float
    right: float
    top: float
    span: float  # the longer side of that
    bucket: int  # of its cell in the present grid
    entry: int  # none if it is in another grid


class Progress(Row):
    """A point, for added_forces.py. After all those come the parts that functions turn.

    Such a part counts as a point on a line, at x = `arm` × its angle.
    """

    point: int
    arm: float  # m: its radius of gyration; 0 for a real point
    mass: float  # kg
    pinned: bool
    first_speed: float  # m/s along an axis, when the frame began
    x: float  # m, at the start of the present part of the frame
    y: float
    vx: float  # m/s, likewise
    vy: float
    ax: float  # m/s² that is expected in it
    ay: float


# Finding collisions


class CellEntry(Row):
    """A shape in a cell of the grid."""

    left: float  # as in its Shape
    bottom: float
    right: float
    top: float
    shape: Index


class Pair(Row):
    """A candidate pair: two shapes that may collide in this interval."""

    one: Index
    other: Index
    a: Index  # the node of the one
    b: Index  # the nodes of the other, which has two if it is a solid link
    c: Index
    both_discs: bool
    next: int  # in its island
    next_at_a: int  # among the pairs of each node, for billiards
    next_at_b: int
    nx: float  # the direction from the other to the one
    ny: float
    safe_approach: float  # m by which they may close that way in a substep


# One island


class Node(Row):
    """An island's copy of a point, or of a rigid body.

    Keep it from being 256 bytes long: many nodes would then share one set of the processor's cache.
    """

    x: float  # m
    y: float
    vx: float  # m/s
    vy: float
    spin: float  # rad/s
    inv_mass: float  # the m/s that it gains from 1 N·s; 0 if it is pinned or carried
    inv_inertia: float  # 0 if it cannot spin
    mass: float  # kg; 0 if it is pinned or carried
    fx: float  # N: all forces but those of the rows
    fy: float
    saved_vx: float  # its velocity before the present kick or solve
    saved_vy: float
    sideways_stiffness: float  # N/m with which its rows' tension resists a move across them
    radius: float  # m
    steady_fx: float  # N: the part of (fx, fy) from weight, wind and added forces
    steady_fy: float
    angle: float  # radians
    saved_spin: float
    last_vx: float  # its velocity one sweep earlier
    last_vy: float
    last_spin: float
    inertia: float  # kg·m²
    cos: float  # of a rigid body's angle
    sin: float
    extent: float  # m from a rigid body to its farthest point; 0 for any other node
    center_x: float  # m from a rigid body to the centre of its box, along its sides
    center_y: float
    local_x: float  # m from a point's rigid body to the point, along the body's sides
    local_y: float
    slowing: float  # its point's speed over its own: 1, but for taut.py
    rigid: int  # the node of the rigid body that it is part of; else the GROUND
    torque: float  # N·m that is added
    is_carried: bool  # does that body just carry it along? It then has no rows.
    collides: bool  # with walls and obstacles?
    point: int


class Pose(Row):
    """Where a node was, for projection.py."""

    start_x: float  # before the substep
    start_y: float
    start_angle: float
    x: float  # before the latest round
    y: float
    angle: float


class Flight(Row):
    """A disc, in hits/billiards.py."""

    clock: float  # s into the frame at which its node's position and velocity hold
    event_time: float  # s into the frame
    partner: int  # the node that it will hit then
    hits: int  # that it has had
    partner_hits: int  # that the partner had had when the event was found
    first_pair: int


class Spring(Row):
    """It is a force, and no constraint."""

    a: Index  # its nodes
    b: Index
    joint: int
    spring_constant: float  # N/m
    length: float  # m, at rest
    nx: float  # the direction from a to b
    ny: float
    gap: float  # m by which it is too short
    force: float  # N of tension
    side: float  # as in its Joint


class Constraint(Row):
    """A row of the Jacobian, which constraints/rows.py explains.

    The units are those of a gap in metres. An angle has radians instead. What every substep
    needs comes first, so that it reads less memory.
    """

    a: Index  # its nodes, or the two that matter most
    b: Index
    kind: int
    is_central: bool  # is its gradient just n at a and -n at b?
    is_two_body: bool  # is it a contact's, whose gradient is that and the two lever arms?
    one_sided: bool  # may its gap be open, so that it cannot pull the gap shut?
    is_free: bool  # is its impulse an unknown, and not held at a bound?
    chain_goes_on: bool  # is the next row the next link of its chain?
    will_hit: bool  # does this contact approach so fast that its touch will be a hit?
    in_impact: bool  # does it take part in the next inelastic solve?
    is_smooth_in_hits: bool  # does this friction act only in lasting contact?
    is_sticky: bool  # is it a contact that sticks, or has stuck?
    cached: int  # its place in the warm-start cache; none for a link, which has its tension
    nx: float  # n
    ny: float
    gap: float  # m
    half_curvature: float  # 1/m, of the surface on which the gap is constant
    inv_effective_mass: float  # the m/s by which 1 N·s changes its rate: J·M⁻¹·Jᵀ
    impulse: float  # N·s
    bias: float  # m/s
    compliance: float  # m/s for each N·s
    low: float  # the bounds of its impulse
    high: float
    rest: float  # the length or the angle at which a joint's gap is 0
    correction: float  # N·s to add to its impulse
    multiplier: float  # the share of its correction that passes to the link before, in a chain
    force: float  # N, in the last half kick; a hit has no force
    last_rate: float  # m/s, as `note_rates` or `count_impulses` last found it
    bounce: float  # its coefficient of restitution
    lever_a: float  # m: its gradient with respect to the angle of a
    lever_b: float
    mu: float  # the coefficient of friction that is in use
    kinetic_mu: float
    static_mu: float
    spring_constant: float  # N/m
    damping: float  # N·s/m; 0 unless it is soft
    winch_speed: float  # m/s at which `rest` grows
    last_impulse: float  # one sweep earlier
    error: float  # m/s, in the present step of Newton's method
    first_block: Index
    stop_block: Index
    joint: int  # what it was made from: a joint,
    waypoint: int  # a string's waypoint,
    piece: int  # or a piece of an obstacle
    scenery: int  # that a contact touches; 0 if it is between two parts
    rows_back: int  # from a friction to its contact: 1, or 2 for rolling friction
    core_distance: float  # m between the cores of a contact's two shapes
    tilt: float  # radians that a solid link turns, for each metre that its far end moves along n
    elastic_impulse: float  # in the present hit, if that were elastic
    smooth_impulse: float  # in the present hit, if that had no friction
    start_rate: float  # m/s from which that hit takes it
    target_rate: float  # m/s at which that hit is to leave it
    original: int  # of a row that was copied for a hit
    first_in_group: int  # of the rows that its hit can pass through
    next_in_group: int


class Contact(Row):
    """A two-body contact and its friction, packed for linear/contacts.py. See Constraint."""

    a: Index
    b: Index
    nx: float
    ny: float
    lever_a: float
    lever_b: float
    bias: float  # with what curvature adds
    mass: float  # N·s of correction for each m/s of error
    kept: float  # the share of its impulse that its compliance leaves
    inv_mass: float  # its inverse effective mass
    impulse: float
    low: float
    friction_lever_a: float  # the same for its friction
    friction_lever_b: float
    friction_bias: float
    friction_mass: float
    friction_kept: float
    friction: float  # its impulse
    mu: float
    kinetic_mu: float
    last_impulse: float  # one sweep earlier
    last_friction: float
    row: int


class Block(Row):
    """The part of a row of the Jacobian that belongs to one node."""

    gx: float  # the gradient of the gap with respect to the node's position
    gy: float
    g_angle: float  # and to its angle
    rx: float  # m from a rigid body to the place where the row acts
    ry: float
    node: Index
    row: Index
    next: int  # in its node's list. Once the rows are ordered, that is in their order.
    moves: bool  # is the node free to?


class CacheEntry(Row):
    """What is left under a point and a key, for the next substep or frame: see warm_start.py."""

    force: float  # N, of a row
    rate: float  # m/s, of a row
    step_size: float  # s, of an island, as are the next two
    newton_delay: int
    newton_backoff: int
    key: float
    point: int
    next: int  # of the same point
    is_used: bool  # in this frame?


# The factor L·D·Lᵀ


class NodeGroup(Row):
    """A node, while nodes are joined into groups: to order the rows, or to find a hit's rows."""

    parent: int  # leads to the node that stands for the group
    first_block: int  # of the rows that the group still has
    degree: int  # how many those are
    first_row: int  # of the group, in a hit


class Pivot(Row):
    """A row's column of the factor."""

    value: float  # in D
    inverse: float  # of that
    compliance: float  # that the row had when it was factored; -1 if it was not free
    sum: float  # of its entry in the column that is being worked out
    place: int  # in the order of elimination
    first_below: Index  # of the entries in its column
    stop_below: Index
    first_left: int  # of the entries in its row
    last_column: int  # that has been given an entry in its row


class Entry(Row):
    """A number in L."""

    value: float
    row: Index
    column: Index
    next: int  # in the same row


# There is one of each of the rest.


class Island(Row):
    """What has been copied in.

    Its rows are in three runs: permanent joints, then strings, then contacts. The last two are
    made anew as it moves.
    """

    nodes: int  # how many are in use
    springs: int
    permanent_rows: int
    joint_rows: int  # with those of strings
    rows: int  # with those of contacts too
    sides: int  # of the contacts, those on the side of a solid link
    permanent_blocks: int
    blocks: int
    first_pair: int
    first_string: int  # by its first waypoint
    first_guide: int  # by its joint
    only_rigid_links: bool  # are all its joints rigid two-sided links, with no winch or moving pin?
    is_soft_net: bool  # see `shortcuts.can_sweep_once`
    has_taut_rope: bool  # see taut.py
    has_moving_pin: bool
    has_speed_jump: bool  # has a pin or a winch been given a speed for just this frame?
    has_spin: bool  # has it a ball or a rigid body?
    has_rigid_body: bool
    has_friction: bool
    has_load: bool  # has it a point that is not plain?
    is_elastic: bool  # has the World, or any of its contacts, a bounce of 1?
    held: int  # the node in the hand
    hand_fx: float  # N
    hand_fy: float
    scale: float  # the least of its parts'. Tolerances that hold a length are multiplied by it.
    mass: float  # kg
    speed: float  # m/s: its root mean square, by mass
    travel: float  # m that any part may have moved since the contacts were found
    wall_clearance: float  # m that any part may yet move before the walls need a look
    spring_scale: float  # below 1 if its springs are too stiff for any substep, and are softened


class StepControl(Row):
    """The island's clock, and its choice of substeps. All times are in seconds."""

    time: float  # since the frame began
    interval_start: float  # likewise
    least_count: int  # of substeps in a frame: `steps`, or more for a net that needs them
    wants_more: bool  # is it such a net?
    longest: float  # substep
    shortest_mean: float  # that the substeps may have over a whole frame
    shortest_now: float  # that this one may be made for stability; a touch may make it shorter
    size: float  # that the next substep will try
    last_wanted: float  # the size that the last substep found best for itself
    deferred_kick: float  # of the last substep's second half kick, if that has not been given
    hit_window: float  # a hit that is this near is taken now
    budget: float  # the number of substeps that the interval may take
    taken: int  # substeps in this interval
    cut_short: int  # those of them that ended at a touch
    stalling: int  # the rows of all those that were no longer than an instant
    inaccurate: int  # those that were less true than is promised
    ends_at_touch: bool  # does the present one?
    unchecked: int  # for so many more substeps, the size needs no check
    expects_hit: bool  # has it a contact that will hit?
    has_given_way: bool  # has a limit on work changed the physics in this interval?
    has_jumped: bool  # have its parts been projected, so that their moves are no measure of speed?


class Method(Row):
    """How the island's rows are solved."""

    is_iterative: bool  # by Gauss-Seidel sweeps alone?
    ordered_blocks: int  # how many blocks the rows had when they were ordered; 0 if they are not
    is_too_costly: bool  # would a factor in that order take too long?
    entries: int  # in L
    is_factored: bool  # for the present gradients?
    newton_delay: int  # solves of a pile before Newton's method is tried again
    newton_backoff: int  # grows each time that it fails on a pile, and sets that delay
    measures_in_sweep: bool  # see `shortcuts.can_measure_in_sweep`
    relative_compliance: float  # of a rigid row, over its inverse effective mass
    stabilisation_rate: float  # 1/s: its bias, over its gap


class Energy(Row):
    """The island's energy balance in this interval, in joules."""

    initial: float
    projected: float  # after its parts were moved into place
    work: float
    heat: float
    initial_steady_work: float  # see `energy.steady_work`


class Totals(Row):
    """Of the whole World, in a frame or in the part of one that was asked for."""

    substeps: int
    inaccurate: int
    hits: int
    energy_before: float  # J
    energy_after: float
    work: float
    heat: float


class Usage(Row):
    """Of the tables that serve all islands."""

    pairs: int
    drives: int
    path_steps: int  # between the samples in `paths`; 0 unless those are of this frame
    cached: int
    saved: int  # rows of `saved_cache`
    reactions: int
    heaped: int  # pairs whose shapes lie deep in each other
    stop_reason: int  # MORE_ROWS or the like; 0 for none
    unpolled: int  # rounds × nodes since the last look for an interrupt
    least_speed: float  # m/s that the candidate pairs must allow for
    allowed_travel: float  # m that any shape may go in this interval
    travel: float  # m that one has gone, at most


class Shortcuts(Row):
    """Which of those in shortcuts.py are switched on."""

    free_flight: bool
    batching: bool
    billiards: bool
    sleeping: bool
    open_space: bool
    wall_clearance: bool
    contact_reuse: bool
    step_size_reuse: bool
    merged_kicks: bool
    measuring_in_sweep: bool
    single_sweep: bool
    taut_ropes: bool


class State(Row):
    """These share one table, since each table that is passed to the loop takes time."""

    island: Island
    method: Method
    local_island: Island
    local_method: Method
    step: StepControl
    energy: Energy
    totals: Totals
    usage: Usage
    shortcuts: Shortcuts


class Workspace(NamedTuple):
    # The rows and their factor. A second Workspace, for hits/local.py, differs only in these.
    island: Island
    method: Method
    rows: Column[Constraint]
    blocks: Column[Block]
    pivots: Column[Pivot]
    order: Column[int]  # the rows, in their order of elimination
    entries: Column[Entry]

    frame: Frame
    callback: int  # the handle with which to call user_functions.py
    step: StepControl
    energy: Energy
    totals: Totals
    usage: Usage
    shortcuts: Shortcuts

    # The plan
    points: Column[Point]
    joints: Column[Joint]
    assemblies: Column[Assembly]
    members: Column[int]  # the points, assembly by assembly
    waypoints: Column[Waypoint]
    shapes: Column[Shape]
    excluded_pairs: Column[int]  # sorted keys of the shapes that a joint holds too near to collide
    rules: Column[Rule]
    curves: Column[CurvePiece]
    pieces: Column[Piece]

    # Room to work in
    cell_entries: Column[CellEntry]
    buckets: Column[int]  # a hash table of cells: where each bucket's entries begin
    pairs: Column[Pair]
    nodes: Column[Node]
    poses: Column[Pose]
    groups: Column[NodeGroup]
    flights: Column[Flight]
    soonest: Column[int]  # a tree of nodes: the first place has the one with the soonest event
    springs: Column[Spring]
    contacts: Column[Contact]
    cache: Column[CacheEntry]
    saved_cache: Vectors  # the cache between frames: a point, a key and a value in each row

    # Copies of the Structure's arrays, which the loop changes
    positions: Vectors
    velocities: Vectors
    tensions: Floats
    jerks: Floats  # N: the impulse with which a link took up a jump in speed, over the frame's time
    spins: Floats
    turns: Floats
    wraps: Vectors

    # What is asked of this frame
    anchors: Vectors  # where each pin is to end
    old_lengths: Floats  # m, of each link before the frame
    lengths: Floats  # and after it

    # These are empty unless they are needed.
    reactions: Vectors  # a row for each force on each node: see reactions.py
    log: Vectors  # a row for each of many frames: see log.py
    added_forces: Vectors  # N on each row of `progress`, of all together
    asked: Vectors  # for each of those: x to ask about; then v; then each added force's answer
    works: Vectors  # J of each added force in this frame; and the same with no regard to direction
    backup: Floats  # of the motion, from the frame's start: first positions, and then velocities
    paths: Vectors  # x and y of each driven pin, at equal times
    progress: Column[Progress]
    samples: Vectors  # N: the answers, at each time in this frame
