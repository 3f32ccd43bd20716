"""The tables that the accurate solver's loops work on.

Points, joints and bodies are the plan of the whole World. The other tables are room for one island
at a time, and `Island` says how much of that is in use.
"""

from typing import NamedTuple

from ...core.jit import Column, Floats, Pairs, Vectors
from ..obstacles import Piece
from ..parts import Index, Row

SPRING, LINK, DAMPER, HINGE, ANGLE, WALL, OBSTACLE, PAIR, PEG, FRICTION = range(10)  # kinds of row
GROUND = 0  # the node that stands for the floor, the walls and every obstacle
NO_ROWS, NO_ENTRIES = 1, 2  # which tables were too small


class Point(Row):
    mass: float
    radius: float
    body: int  # -1 if it is pinned
    path: int  # the one that drives it, or -1
    member: Index  # this column lists the points, body by body
    node: int  # its copy in the island, if it has one
    memory: int  # its latest, or -1


class Joint(Row):
    """A spring, a link, a damper, or one side of an angle. Its points are the Structure's."""

    kind: int
    a: Index
    b: Index
    c: Index
    index: int  # among the Structure's links; an angle has none
    strand: int
    one_sided: bool  # a slack link, or a stop
    k: float  # N/m or N·m per radian; 0 if it is rigid
    damping: float  # N·s/m, of a damper
    rest: float  # these three are an angle's
    play: float
    side: float


class Body(Row):
    """Moving points that joints hold together. A pin belongs to no body."""

    first: int  # of its members,
    stop: int
    first_joint: int  # and of its joints
    stop_joint: int
    mass: float
    fastest: float  # rad/s: no vibration of its springs is faster
    group: int  # towards the first body of its island
    next: int  # in its island, or -1
    couple: int  # its island's first, or -1


class Couple(Row):
    """Two nodes that may collide."""

    a: Index
    b: Index
    next: int


class Node(Row):
    """An island's copy of a point."""

    x: float
    y: float
    vx: float
    vy: float
    w: float  # 1/mass, or 0 if it is pinned
    mass: float  # 0 if it is pinned
    radius: float
    fx: float  # N: all forces but those of the rows,
    fy: float
    vx0: float  # its velocity before the present solve
    vy0: float
    load: float  # N/m with which the rows' tension resists a move across them
    steady_x: float  # N: the part of (fx, fy) that does not change
    steady_y: float
    x0: float  # where it was before the latest round of easing
    y0: float
    point: int
    group: int  # these three are for `order_rows`
    term: int
    degree: int


class Constraint(Row):
    """A row. It has a gap, which its impulse widens, and the gap's gradient.

    A solve finds the impulses for which each row's error, rate + bias + softness × impulse, is 0.
    Or else the impulse is at `low` and the error is positive, or at `high` and it is negative.
    """

    a: Index  # what a sweep over a net needs comes first, so that it reads less memory
    b: Index
    kind: int
    plain: bool  # is the gradient just n at a and -n at b?
    one_sided: bool
    free: bool  # is its impulse an unknown, and not at a bound?
    onward: bool  # is the next row the next link of its strand?
    nx: float  # the gradient at a
    ny: float
    gap: float  # m, or radians
    length: float  # at which a link has no gap; the play of an angle
    curve: float  # 1/m: half the curvature of the surface on which the gap is constant
    weight: float  # the rate that a unit impulse gives
    impulse: float
    bias: float
    softness: float
    low: float
    high: float
    change: float  # in the impulse; before that is known, minus the error
    inverse: float  # of its pivot
    force: float  # N or N·m, in the last solve
    k: float
    damping: float  # above 0 if it is soft
    speed: float  # m/s at which a winch lets it out
    before: float  # its rate before the present solve
    factored: float  # the softness that the factor has for it; -1 if it was not free
    goal: float  # the rate at which a hit is to leave it,
    elastic: float  # and that at which an elastic one would
    mu: float  # of friction: the coefficient in use, which is one of the next two
    sliding_mu: float
    static_mu: float
    first: Index  # of its terms
    stop: Index
    source: int  # its joint, or its piece of an obstacle
    memory: int  # where its force is kept; -1 for a link, which has a tension
    fast: bool  # will this contact be a hit?
    struck: bool  # does it take part in the next `stop`?
    bounced: bool  # has it had an impulse in the present hit?


class Term(Row):
    """A row's gradient at one node."""

    gx: float
    gy: float
    node: Index
    row: Index
    later: int  # the same node's term in the next row to be eliminated, or -1
    moves: bool  # is that node free to?


class Pivot(Row):
    """A row's part in the factor."""

    sum: float
    value: float
    row: Index  # this column lists the rows in their order of elimination,
    place: int  # and this is the row's own place in that order
    first: Index  # of the entries below it
    stop: Index
    left: int  # the first of those to its left, or -1
    mark: int


class Entry(Row):
    """A number in L."""

    value: float
    row: Index
    column: Index
    next: int  # in the same row, or -1


class Memory(Row):
    """What a row leaves for the next row with the same point and key."""

    force: float
    rate: float
    key: float
    point: int
    next: int  # of the same point, or -1
    used: bool  # in this frame?


class Island(Row):
    """The bodies that are being moved. Its table has one row."""

    nodes: int  # how many of each are in use
    springs: int
    joints: int  # these rows come first, and contacts follow
    rows: int
    joint_terms: int
    terms: int
    entries: int
    memories: int
    couple: int  # its first, or -1
    full: int  # NO_ROWS or NO_ENTRIES, if the work must be done again with more room
    ordered: int  # the number of terms for which the rows have been ordered; or 0
    too_large: bool  # did that order cost too much?
    swept: bool  # is it solved by sweeps?
    stale: bool  # are its joints left for the next sweep to measure and aim?
    factored: bool  # is there a factor for the present gradients?
    simple: bool  # are all its joints rigid, two-sided links, with no winch and no moving pin?
    weak: bool  # are they all so soft that they hardly feel each other in a substep?
    driven: bool  # does a pin move?
    stepped: bool  # has a pin or a winch been given a speed for just this frame?
    rubbing: bool  # has it rows of friction?
    held: int  # the node in the hand, or -1
    hand_x: float  # N
    hand_y: float
    mass: float
    speed: float  # m/s: its root mean square
    clearance: float  # m that its fastest node may yet go before the walls need a look
    softening: float  # below 1 if its springs are too stiff even for the shortest substep
    time: float  # s since the frame began,
    begun: float  # and the time at which the span began
    longest: float  # substep
    shortest: float
    wanted: float  # for the last substep,
    pace: float  # and for the next
    window: float  # s: a hit that is this near is taken now
    owed: float  # s of the last substep's closing kick that have not been given
    give: float  # a rigid row's softness, over its weight
    repair: float  # 1/s: its bias, over its gap
    calm: int  # for so many more substeps, its pace needs no check
    count: int  # of substeps,
    cuts: int  # of those that ended at a hit,
    sloppy: int  # and of those that were a compromise
    reflections: int  # in hits
    misfit: float  # the worst that easing left
    given: float  # J: its energy at the start of the span,
    eased: float  # and after easing
    work: float  # J in this span
    heat: float


Nodes = Column[Node]


class Workspace(NamedTuple):
    points: Column[Point]
    joints: Column[Joint]
    bodies: Column[Body]
    pieces: Column[Piece]
    island: Column[Island]
    nodes: Column[Node]
    springs: Column[Constraint]
    rows: Column[Constraint]
    terms: Column[Term]
    pivots: Column[Pivot]
    entries: Column[Entry]
    memories: Column[Memory]
    couples: Column[Couple]
    remembered: Vectors  # (point, key, force) for each Memory, on the way in and out
    pairs: Pairs[int]  # of points that may collide in this frame
    positions: Vectors  # these four are copies of the Structure's, to be changed
    velocities: Vectors
    tensions: Floats
    jerks: Floats
    anchors: Vectors
    wound: Floats  # each link's length before the frame, m,
    lengths: Floats  # and after it
    # These have no rows unless they are needed.
    paths: Vectors  # x and y of each driven pin, at equal times through the frame
    tally: Vectors  # N on each point, by kind
    pushes: Vectors  # N of the added forces
