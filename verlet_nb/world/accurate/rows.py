"""The tables that the accurate solver's loops work on. `plan.py` makes them.

A `multiplier` is a Lagrange multiplier: a constraint's force times h², where h is the substep.
"""

from typing import NamedTuple

from ...core.jit import Column, Floats, Pairs, Vectors, helper
from ..frame import Frame
from ..obstacles import Piece
from ..parts import Index, Row

SOFT_LAG = 1 / 240  # s: a soft link's or angle's damping is its spring constant times this
PAIR, WALL, OBSTACLE, PEG = range(4)  # kinds of contact; the last is a link's with an obstacle
# Where each (x, y) starts in a row of a Workspace's `exchange`, and of its `tally`
PLACE, VELOCITY, PUSH, DRAG = range(0, 8, 2)
NORMAL, FRICTION, BENDING, HAND = range(0, 8, 2)


class Node(Row):
    """The solver's copy of a point."""

    w: float  # 1/mass, or 0 if it is pinned
    x: float
    y: float
    vx: float
    vy: float
    ax: float
    ay: float
    x0: float  # where the substep began
    y0: float
    dragged: float  # J/kg that air drag has taken in this frame
    vx0: float  # its velocity when the substep began, if there are obstacles
    vy0: float
    lag_x: float  # after a hit, how much farther its new velocity would have taken it
    lag_y: float
    mass: float
    radius: float
    island: Index
    path: int  # the one that drives it, or -1
    contact: int  # its latest with an obstacle in this substep, or -1
    struck: bool  # has another point hit it in this substep, or come close?


class Link(Row):
    """A link that is no spring, from a to b along its strand."""

    a: Index
    b: Index
    index: Index  # in the Structure
    slack: bool
    w: float  # the sum of its ends' 1/mass
    length: float  # the length to hold now
    rate: float  # m/s at which a winch changes that
    inverse: float  # 1/length
    nx: float  # its direction when the substep began
    ny: float
    ux: float  # the direction in which it pulls: nearly always the same
    uy: float
    multiplier: float
    goal: float  # it is solved when its length is goal + compliance × multiplier
    compliance: float
    change: float  # these two are for Thomas's algorithm
    carry: float
    rigid: bool
    k: float  # its spring constant; 0 if it is rigid, unless it is in a rope between two pins


class Bar(Row):
    """A link or a spring, as something that an obstacle can stop. The links come first."""

    a: Index
    b: Index
    contact: int  # as in a Node
    solved: int  # the contact that is solved together with it, or -1
    lifted: bool  # would that one have to pull?
    along: float  # the changes in its multiplier and in the contact's
    across: float
    c11: float  # the carry of Thomas's algorithm
    c12: float
    c21: float
    c22: float


class Strand(Row):
    """A path of links, which is solved all at once."""

    start: Index
    stop: Index
    island: Index
    alone: bool  # if it shares no moving point, it can be solved exactly
    stiff: bool  # all its links are rigid, and none is slack
    plain: bool  # and in this frame, all start near their lengths, and none is being wound
    sweeps: int
    done: bool
    strain: float  # the worst that its latest sweep found,
    turn: float  # and likewise a link's turn in this substep (radians)
    stress: float  # and its multiplier × w / length
    mirror: Index  # the strand that takes its turn in every second sweep


class Spring(Row):
    a: Index
    b: Index
    index: Index  # among the Structure's links
    k: float
    damping: float


class Angle(Row):
    a: Index
    b: Index  # the joint
    c: Index
    rest: float
    play: float
    k: float  # N·m per radian, or 0 if it is rigid
    before: float  # its offset from rest when the substep began,
    ax: float  # and the directions in which its ends then opened it
    ay: float
    cx: float
    cy: float
    multiplier: float


class Contact(Row):
    """Keeps n·(share_a × point a + share_b × point b) >= surface."""

    a: Index
    b: Index
    share_a: float  # 1 and -1 for two points; 1 and 0 for one; for a link, they add up to 1
    share_b: float
    nx: float
    ny: float
    gx: float  # the normal of a curved surface where the point has got to
    gy: float
    along: float  # likewise, the share along a link at which it touches its peg
    surface: float
    kind: int
    piece: int  # of an obstacle; for a peg, twice that, plus 1 if it is the far end
    earlier: int  # the same point's, or link's, contact before this one; or -1
    met: bool  # False for two points that have not been seen to touch
    hit: bool  # did it arrive with some speed?
    mu: float
    static_mu: float
    normal: float  # the multipliers of the normal force and of friction
    tangent: float
    rebound: float  # the speed to leave at
    crept: float  # m in this frame, although friction was to hold it


class Island(Row):
    """All that is joined together, or can collide."""

    mass: float  # kg, pins left out
    pinned: bool  # has it any?
    damped: bool  # has it soft links or angles, slack links or stops, which all make heat?
    rough: bool  # in this frame: has anything happened that might not conserve energy?
    warming: bool  # has anything made heat that is not measured?
    stepped: bool  # has a pin or a winch been given a speed for just this frame?
    jolted: bool  # did a rigid link start with its ends moving apart or together?
    start: float  # J: its energy before the frame,
    energy: float  # and now,
    kinetic: float  # of which this is motion
    work: float  # J in this frame
    heat: float
    removed: float
    vx: float  # these three are for taking energy out
    vy: float
    slowing: float


class Progress(Row):
    """How far the frame has got. Its table has one row."""

    left: float  # s after the present substep
    h: float
    last_h: float
    longest: float  # the Workspace's, or less if a path is fast
    most: float  # s: the next substep may be no longer
    retrying: bool  # was the last one taken back?
    per_multiplier: float  # newtons of tension for each unit of a link's multiplier
    count: int  # of substeps,
    sloppy: int  # and of those that were a compromise
    contacts: int  # in this substep
    strain: float  # likewise
    stepped: bool  # is any island?
    driven: bool  # can anything do work, or is there a tally to keep?
    hand_fx: float  # N
    hand_fy: float
    energy_before: float  # J
    energy_after: float
    projected: float  # lost by moving points into place
    blown: float  # the wind's work is the change in this
    blown_after: float


Nodes = Column[Node]
Links = Column[Link]


class Plan(NamedTuple):
    """The tables that follow from a Structure's parts."""

    nodes: Nodes
    links: Links
    strands: Column[Strand]
    springs: Column[Spring]
    angles: Column[Angle]
    islands: Column[Island]


class Workspace(NamedTuple):
    """A Plan's tables, and then what may change from frame to frame."""

    nodes: Nodes
    links: Links
    strands: Column[Strand]
    springs: Column[Spring]
    angles: Column[Angle]
    islands: Column[Island]
    pieces: Column[Piece]
    bars: Column[Bar]
    progress: Column[Progress]
    pairs: Pairs[int]  # of points that might collide
    contacts: Column[Contact]  # room for them
    longest: float  # substep: dt/steps, or less if the springs are stiff
    shortest: float  # substep, which bounds the work
    softening: float  # below 1 if the springs are too stiff even for the shortest substep
    held_mass: float  # kg of the island in the hand
    wound: Floats  # each link's length in the Structure before the frame, m,
    lengths: Floats  # and after it
    tensions: Floats  # N
    velocities: Vectors  # of the points: before a driven frame, in its last substep, and after it
    # The rest have no rows unless they are needed.
    paths: Vectors  # x and y of each driven pin, at equal times through the frame
    tally: Vectors  # for each point, the impulses (N·s) in the last substep
    exchange: Vectors  # for each point, what added forces are told, and what they give


@helper
def load(work: Workspace, positions: Vectors, anchors: Vectors, frame: Frame) -> None:
    """Copy a Structure's arrays into the nodes."""
    for i, p in enumerate(work.nodes):
        p.x0 = p.x = positions[i, 0]
        p.y0 = p.y = positions[i, 1]
        p.vx, p.vy = work.velocities[i, 0], work.velocities[i, 1]
        p.dragged = p.lag_x = p.lag_y = 0.0
        p.ax, p.ay = (frame.wind, -frame.gravity) if p.w > 0 else (0.0, 0.0)
        if p.path >= 0 and len(work.paths):
            p.x, p.y = work.paths[0, 2 * p.path], work.paths[0, 2 * p.path + 1]
        elif p.w == 0:  # a pin glides to where it is wanted
            vx, vy = (anchors[i, 0] - p.x) / frame.dt, (anchors[i, 1] - p.y) / frame.dt
            if vx != 0 or vy != 0 or p.vx != 0 or p.vy != 0:
                work.progress[0].stepped = work.islands[p.island].stepped = True
            p.vx, p.vy = vx, vy


@helper
def store(work: Workspace, positions: Vectors, anchors: Vectors) -> None:
    """Copy the nodes back. A pin goes exactly to its anchor."""
    for i, p in enumerate(work.nodes):
        positions[i, 0], positions[i, 1] = (p.x, p.y) if p.w > 0 else (anchors[i, 0], anchors[i, 1])
        work.velocities[i, 0], work.velocities[i, 1] = p.vx, p.vy
