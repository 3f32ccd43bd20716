"""What the solvers' loops work on: the settings of a frame, and the accurate solver's tables."""

from typing import Any, NamedTuple

from ..compiled import helper
from .tables import Index, columns

SOFT_LAG = 1 / 240  # s: a soft rod's or bend's damping is its spring constant times this

NODE = columns(  # a point
    w=float,  # 1/mass, or 0 if it is pinned
    x=float, y=float, vx=float, vy=float, ax=float, ay=float,
    x0=float, y0=float,  # where the substep began
    x_first=float, y_first=float,  # where it was when the energy guard last looked
    mass=float, radius=float, island=Index,
    bears=bool, cx=float, cy=float,  # is it pressing on an obstacle, and which way is out?
    knocked=bool,  # has another point hit it in this substep?
)  # fmt: skip
ROD = columns(  # a link, from a to b along its strand
    a=Index, b=Index, link=Index, slack=bool,
    w=float,  # the sum of its ends' 1/mass
    length=float, inverse=float,  # the length to hold in this frame, and 1/length
    nx=float, ny=float,  # its direction when the substep began
    ux=float, uy=float,  # the direction in which it pulls: nearly always the same
    pull=float,  # its tension times h², kg·m
    goal=float, give=float,  # it is solved when it is goal + give × pull long
    change=float, carry=float,  # for Thomas's algorithm
    k=float, firm=float,  # its spring constant (0: rigid), and the one that the solver uses
)  # fmt: skip
STRAND = columns(  # a path of rods
    start=Index, stop=Index, island=Index,
    alone=bool,  # if it shares no moving point, it can be solved exactly
    sweeps=int, done=bool,
    mirror=Index,  # the strand that takes its turn in every second sweep
)  # fmt: skip
SPRING = columns(a=Index, b=Index, link=Index, k=float, damping=float)
BEND = columns(  # an angle at b
    a=Index, b=Index, c=Index, rest=float, play=float, k=float,
    before=float,  # its offset from rest when the substep began,
    ax=float, ay=float, cx=float, cy=float,  # and the directions in which its ends then opened it
    torque=float,  # times h²
)  # fmt: skip
ISLAND = columns(  # all that is joined together, or can collide
    mass=float, pinned=bool,  # kg, pins left out; has it any?
    rough=bool,  # has anything happened in this frame that might not conserve energy?
    energy=float, allowed=float,  # J
    vx=float, vy=float, kinetic=float, slowing=float,  # for taking energy out
)  # fmt: skip


class Frame(NamedTuple):
    """The settings for one frame, in SI units."""

    dt: float
    longest: float  # substep: dt/steps, or less if the springs are stiff
    shortest: float  # substep, which bounds the work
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
    """The tables that follow from a World's parts."""

    nodes: Any
    rods: Any
    strands: Any
    springs: Any
    bends: Any
    islands: Any


class Workspace(NamedTuple):
    """A Plan's tables, and then what may change from frame to frame."""

    nodes: Any
    rods: Any
    strands: Any
    springs: Any
    bends: Any
    islands: Any
    obstacles: Any
    pairs: Any  # of points that might collide
    contacts: Any  # room for them
    lengths: Any  # of each link, m
    tensions: Any  # N


@helper
def load(nodes: Any, positions: Any, velocities: Any, anchors: Any, frame: Any) -> None:
    """Copy a World's arrays into the nodes."""
    for i, p in enumerate(nodes):
        p.x0 = p.x = positions[i, 0]
        p.y0 = p.y = positions[i, 1]
        p.bears = False
        if p.w > 0:
            p.vx, p.vy, p.ax, p.ay = velocities[i, 0], velocities[i, 1], frame.wind, -frame.gravity
        else:  # a pin glides to where it is wanted
            p.vx, p.vy = (anchors[i, 0] - p.x) / frame.dt, (anchors[i, 1] - p.y) / frame.dt
            p.ax = p.ay = 0.0


@helper
def store(nodes: Any, positions: Any, velocities: Any, anchors: Any) -> None:
    """Copy the nodes back. A pin goes exactly to its anchor."""
    for i, p in enumerate(nodes):
        positions[i, 0], positions[i, 1] = (p.x, p.y) if p.w > 0 else (anchors[i, 0], anchors[i, 1])
        velocities[i, 0], velocities[i, 1] = p.vx, p.vy
