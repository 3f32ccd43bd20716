"""Lay the obstacles out for the solvers: as smooth tracks, in a tree of boxes.

Where two segments meet end to end at a small angle, a circular arc takes the corner's place. So a
bowl or a loop of segments pushes on a point as the smooth curve would, and not in knocks.
"""

import numpy as np

from ..core.checks import Array
from . import tolerances as tol
from .geometry import components
from .tables import Row, table


class Piece(Row):
    """All within `radius` of a line or an arc from p to q; or only a box round the next rows."""

    left: float
    bottom: float
    right: float
    top: float
    skip: int  # the first row that is not inside this one's box
    px: float
    py: float
    qx: float
    qy: float
    radius: float
    bend: float  # the radius of an arc, which runs anticlockwise about c; 0 for a line
    cx: float
    cy: float
    friction: float  # as in an Obstacle
    static_friction: float
    bounce: float
    track: int  # is the same for pieces that run on smoothly into each other
    p_runs_on: bool
    q_runs_on: bool
    p_is_peg: bool  # of the ends in one place, only one is
    q_is_peg: bool


def make_pieces(obstacles: Array) -> Array:
    """The table of pieces for a table of obstacles."""
    if len(obstacles) == 0:
        return table(Piece, 0)
    ends = np.column_stack([obstacles[f"{end}x"] + 1j * obstacles[f"{end}y"] for end in "pq"])
    i, j, turn = _smooth_joints(ends, obstacles["radius"])
    bent = turn > tol.LEAST_TRACK_TURN
    cut, middle, center = _fillets(ends, obstacles["radius"], i[bent], j[bent], turn[bent])
    runs_on = np.isin(np.arange(ends.size), i).reshape(-1, 2)
    # Each obstacle becomes half a fillet, what is left of its line, and half a fillet.
    p, q = np.column_stack([middle[:, 0], cut]), np.column_stack([cut, middle[:, 1]])
    c = np.column_stack([center[:, 0], cut[:, 0], center[:, 1]])
    keep = np.abs(p - q) > tol.NO_LENGTH
    keep[:, 1] |= ~keep.any(axis=1)  # a disc
    p, q, c, owner = p[keep], q[keep], c[keep], np.nonzero(keep)[0]
    clockwise = ((q - c) * (p - c).conjugate()).imag < 0
    both, onward = np.array([p, q]), np.array([runs_on[:, [0, k, 1]][keep] for k in (0, 1)])
    (p, q), onward = (np.where(clockwise, pair[::-1], pair) for pair in (both, onward))
    shape = {"px": p.real, "py": p.imag, "qx": q.real, "qy": q.imag, "cx": c.real, "cy": c.imag}
    names = "radius", "friction", "static_friction", "bounce"
    surface = {name: obstacles[name][owner] for name in names}
    pieces = table(Piece, len(p), bend=np.abs(p - c), **shape, **surface)
    pieces["track"] = components(len(obstacles), i // 2, j // 2)[owner]
    pegs = np.column_stack([np.append(p, q).round(tol.SAME_PLACE), np.tile(surface["radius"], 2)])
    firsts = np.unique(pegs.view(float), axis=0, return_index=True)[1]
    pieces["p_is_peg"], pieces["q_is_peg"] = np.isin(np.arange(len(pegs)), firsts).reshape(2, -1)
    pieces["p_runs_on"], pieces["q_runs_on"] = onward
    return _in_boxes(pieces)


def _smooth_joints(ends: Array, radii: Array) -> tuple[Array, Array, Array]:
    """The ends that run on into another, those others, and the turn (radians) between the two."""
    inwards, radius = (ends[:, ::-1] - ends).ravel(), radii.repeat(2)
    i, j = _joints(ends.ravel(), np.abs(inwards) > 0)
    turn = np.abs(np.angle(-inwards[i] / inwards[j]))
    smooth = (turn < tol.MOST_TRACK_TURN) & (radius[i] == radius[j])
    return i[smooth], j[smooth], turn[smooth]


def _fillets(ends: Array, radii: Array, i: Array, j: Array, turn: Array) -> tuple[Array, ...]:
    """For each end: where its arc begins, and the arc's middle and centre. All are x + iy.

    They are the end itself if it is not one of i, which turn into j.
    """
    corner, radius = ends.ravel(), radii.repeat(2)
    inwards = ends[:, ::-1].ravel() - corner
    # An arc strays by reach × turn / 4. Short segments stand for a curve, and are all arc if that
    # is within their radius. Long ones are meant to be straight, and give a quarter of it.
    half = np.minimum(abs(inwards[i]), abs(inwards[j])) / 2
    reach = np.where(half * turn / 4 <= radius[i], half, radius[i] / turn)
    along = inwards[i] / abs(inwards[i])
    inside = along + inwards[j] / abs(inwards[j])
    inside /= abs(inside)
    cut, middle, center = corner.copy(), corner.copy(), corner.copy()
    cut[i] += reach * along
    middle[i] += inside * reach * np.tan(turn / 4)
    center[i] += inside * reach / np.sin(turn / 2)
    return cut.reshape(-1, 2), middle.reshape(-1, 2), center.reshape(-1, 2)


def _joints(corner: Array, counts: Array) -> tuple[Array, Array]:
    """The ends that meet exactly one other, and those others. Only an end that `counts` does."""
    ends = np.flatnonzero(counts)
    places = corner[ends].round(tol.SAME_PLACE)
    _, place, sharing = np.unique(places, return_inverse=True, return_counts=True)
    twos = sharing[place] == 2
    pairs = ends[twos][np.argsort(place[twos], kind="stable")].reshape(-1, 2)
    return pairs.ravel(), pairs[:, ::-1].ravel()


def _in_boxes(pieces: Array) -> Array:
    """Put a box round the pieces, round each half of them, and so on: a bounding volume tree."""
    reach = pieces["radius"] * np.where(pieces["bend"] > 0, tol.ARC_BULGE, 1)
    spans, waiting = [], [(0, len(pieces))]
    while waiting:
        first, stop = waiting.pop()
        spans.append((first, stop))
        if stop - first > 1:
            waiting += [((first + stop) // 2, stop), (first, (first + stop) // 2)]
    firsts, stops = np.transpose(spans)
    rows = pieces[firsts]
    rows["skip"] = np.arange(len(rows)) + 2 * (stops - firsts) - 1
    for axis, low, high in (("x", "left", "right"), ("y", "bottom", "top")):
        p, q = pieces[f"p{axis}"], pieces[f"q{axis}"]
        for side, most, out in ((low, np.minimum, -reach), (high, np.maximum, reach)):
            rows[side] = most.reduceat(np.append(most(p, q) + out, 0), np.ravel(spans))[::2]
    return rows
