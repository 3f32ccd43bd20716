"""Lay the obstacles out for the solvers: as smooth tracks, in a tree of boxes.

Where two segments meet end to end at a small angle, a circular arc takes the corner's place. So a
bowl or a loop of segments pushes on a point as the smooth curve would, and not in knocks.
"""

import math

import numpy as np

from ..core.checks import Array
from .tables import Row, table

LEAST_TURN, MOST_TURN = 1e-4, math.radians(30.01)  # of a joint that is rounded
SAME_PLACE = 6  # decimal places (of a metre) to which two ends must agree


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


def make_pieces(obstacles: Array) -> Array:
    """The table of pieces for a table of obstacles."""
    if len(obstacles) == 0:
        return table(Piece, 0)
    ends = np.column_stack([obstacles[f"{end}x"] + 1j * obstacles[f"{end}y"] for end in "pq"])
    cut, middle, center = _fillets(ends, obstacles["radius"])
    # Each obstacle becomes half a fillet, what is left of its line, and half a fillet.
    p, q = np.column_stack([middle[:, 0], cut]), np.column_stack([cut, middle[:, 1]])
    c = np.column_stack([center[:, 0], cut[:, 0], center[:, 1]])
    keep = np.abs(p - q) > 1e-12
    keep[:, 1] |= ~keep.any(axis=1)  # a disc
    p, q, c, owner = p[keep], q[keep], c[keep], obstacles[np.nonzero(keep)[0]]
    clockwise = ((q - c) * (p - c).conjugate()).imag < 0
    p, q = np.where(clockwise, q, p), np.where(clockwise, p, q)
    shape = {"px": p.real, "py": p.imag, "qx": q.real, "qy": q.imag, "cx": c.real, "cy": c.imag}
    surface = {name: owner[name] for name in ("radius", "friction", "static_friction")}
    return _in_boxes(table(Piece, len(p), bend=np.abs(p - c), **shape, **surface))


def _fillets(ends: Array, radii: Array) -> tuple[Array, Array, Array]:
    """For each end: where its arc begins, and the arc's middle and centre. All are x + iy.

    They are the end itself if it has no arc.
    """
    corner, radius = ends.ravel(), radii.repeat(2)
    inwards = ends[:, ::-1].ravel() - corner
    i, j = _joints(corner, np.abs(inwards) > 0)
    turn = np.abs(np.angle(-inwards[i] / inwards[j]))
    smooth = (turn > LEAST_TURN) & (turn < MOST_TURN) & (radius[i] == radius[j])
    i, j, turn = i[smooth], j[smooth], turn[smooth]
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
    places = corner[ends].round(SAME_PLACE)
    _, place, sharing = np.unique(places, return_inverse=True, return_counts=True)
    twos = sharing[place] == 2
    pairs = ends[twos][np.argsort(place[twos], kind="stable")].reshape(-1, 2)
    return pairs.ravel(), pairs[:, ::-1].ravel()


def _in_boxes(pieces: Array) -> Array:
    """Put a box round the pieces, round each half of them, and so on: a bounding volume tree."""
    reach = pieces["radius"] * np.where(pieces["bend"] > 0, 1.25, 1)  # an arc bulges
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
