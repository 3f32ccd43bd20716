"""The tables that the accurate solver's loops work on. `plan.py` makes them.

A `multiplier` is a Lagrange multiplier: a constraint's force times h², where h is the substep.
"""

from typing import NamedTuple

from ...core.jit import Column, Floats, Pairs, Vectors, helper
from ..frame import Frame
from ..parts import Obstacle
from ..tables import Index, Row

SOFT_LAG = 1 / 240  # s: a soft link's or angle's damping is its spring constant times this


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
    x_first: float  # where it was when the energy limit was last worked out
    y_first: float
    mass: float
    radius: float
    island: Index
    supported: bool  # is it pressing on an obstacle,
    cx: float  # and which way is out?
    cy: float
    struck: bool  # has another point hit it in this substep?


class Link(Row):
    """A link that is no spring, from a to b along its strand."""

    a: Index
    b: Index
    index: Index  # in the Structure
    slack: bool
    w: float  # the sum of its ends' 1/mass
    length: float  # the length to hold in this frame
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
    k: float  # its spring constant, or 0 if it is rigid
    k_used: float  # the same, unless it is in a rope between two pins


class Strand(Row):
    """A path of links, which is solved all at once."""

    start: Index
    stop: Index
    island: Index
    alone: bool  # if it shares no moving point, it can be solved exactly
    sweeps: int
    done: bool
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
    """Keeps n·(point a - point b) >= surface."""

    a: Index
    b: Index
    nx: float
    ny: float
    surface: float
    other: float  # 1, or 0 if there is no b but a fixed thing,
    obstacle: bool  # which is no wall or floor
    normal: float  # the multipliers of the normal force and of friction
    tangent: float
    rebound: float  # the speed to leave at


class Island(Row):
    """All that is joined together, or can collide."""

    mass: float  # kg, pins left out
    pinned: bool  # has it any?
    rough: bool  # has anything happened in this frame that might not conserve energy?
    energy: float  # J
    allowed: float
    vx: float  # these four are for taking energy out
    vy: float
    kinetic: float
    slowing: float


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
    obstacles: Column[Obstacle]
    pairs: Pairs[int]  # of points that might collide
    contacts: Column[Contact]  # room for them
    longest: float  # substep: dt/steps, or less if the springs are stiff
    shortest: float  # substep, which bounds the work
    softening: float  # below 1 if the springs are too stiff even for the shortest substep
    held_mass: float  # kg of the island in the hand
    lengths: Floats  # of each link in the Structure, m
    tensions: Floats  # N


@helper
def load(
    nodes: Nodes, positions: Vectors, velocities: Vectors, anchors: Vectors, frame: Frame
) -> None:
    """Copy a Structure's arrays into the nodes."""
    for i, p in enumerate(nodes):
        p.x0 = p.x = positions[i, 0]
        p.y0 = p.y = positions[i, 1]
        p.supported = False
        if p.w > 0:
            p.vx, p.vy, p.ax, p.ay = velocities[i, 0], velocities[i, 1], frame.wind, -frame.gravity
        else:  # a pin glides to where it is wanted
            p.vx, p.vy = (anchors[i, 0] - p.x) / frame.dt, (anchors[i, 1] - p.y) / frame.dt
            p.ax = p.ay = 0.0


@helper
def store(nodes: Nodes, positions: Vectors, velocities: Vectors, anchors: Vectors) -> None:
    """Copy the nodes back. A pin goes exactly to its anchor."""
    for i, p in enumerate(nodes):
        positions[i, 0], positions[i, 1] = (p.x, p.y) if p.w > 0 else (anchors[i, 0], anchors[i, 1])
        velocities[i, 0], velocities[i, 1] = p.vx, p.vy
