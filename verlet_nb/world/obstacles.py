"""Lay the obstacles out, and find where a moving point or link first touches one."""

import math

import numpy as np

from ..core.checks import Array
from ..core.jit import Column, helper
from . import tolerances as tol
from .geometry import components, direction
from .tables import Row, table

# Lay the obstacles out for the solvers: as smooth tracks, in a tree of boxes.
# Where two segments meet end to end at a small angle, a circular arc takes the corner's place. So a
# bowl or a loop of segments pushes on a point as the smooth curve would, and not in knocks.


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
    surface = {name: obstacles[name][owner] for name in ("radius", "friction", "static_friction")}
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


# Where a moving point or link first touches something. Both solvers ask this.
# They ask about its whole path, from where it was to where it would be. So it cannot jump over
# anything, and what it only passes close to has no effect on it.

Line = tuple[float, float, float]  # (nx, ny, surface): the points p with (nx, ny)·p = surface
Path = tuple[float, float, float, float]  # from (x, y) to (x, y); a link's two ends likewise
Box = tuple[float, float, float, float]  # left, bottom, right, top

NEVER = 2.0  # in place of the share of a path, from 0 to 1, at which it touches


@helper
def box_round(path: Path, margin: float) -> Box:
    x0, y0, x, y = path
    return min(x0, x) - margin, min(y0, y) - margin, max(x0, x) + margin, max(y0, y) + margin


@helper
def box_round_link(before: Path, now: Path, margin: float) -> Box:
    xs, ys = (before[0], before[2], now[0], now[2]), (before[1], before[3], now[1], now[3])
    return min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin


@helper
def next_piece(pieces: Column[Piece], k: int, box: Box) -> int:
    """The first piece from row `k` on that may reach into `box`; or -1."""
    while k < len(pieces):
        row = pieces[k]
        if row.left > box[2] or row.right < box[0] or row.bottom > box[3] or row.top < box[1]:
            k = row.skip
        elif row.skip == k + 1:
            return k
        else:
            k += 1
    return -1


@helper
def next_peg(pieces: Column[Piece], peg: int, box: Box) -> int:
    """Likewise, for pegs. Those of piece k have the numbers 2k and 2k + 1."""
    k = next_piece(pieces, peg // 2, box)
    while k >= 0:
        if pieces[k].p_is_peg and 2 * k >= peg:
            return 2 * k
        if pieces[k].q_is_peg:
            return 2 * k + 1
        k = next_piece(pieces, k + 1, box)
    return -1


@helper
def face(piece: Piece, x: float, y: float) -> tuple[Line, float, bool]:
    """The piece's tangent line that faces (x, y), and half the curvature (1/m) of a path round it.

    Last comes whether that face is an end which is buried in the next piece.
    """
    ex, ey = piece.qx - piece.px, piece.qy - piece.py
    along = ((x - piece.px) * ex + (y - piece.py) * ey) / (ex * ex + ey * ey + tol.NO_SQUARE)
    at_end, runs_on = not 0 < along < 1, piece.q_runs_on if along > 0.5 else piece.p_runs_on
    along = min(max(along, 0.0), 1.0) if piece.bend == 0 else 1.0 * (along > 0.5)
    near_x, near_y, curve = piece.px + along * ex, piece.py + along * ey, 0.0
    if piece.bend > 0:
        dx, dy, far = direction(x - piece.cx, y - piece.cy)
        past_p = (piece.px - piece.cx) * dy >= (piece.py - piece.cy) * dx
        at_end = not (past_p and (piece.qx - piece.cx) * dy <= (piece.qy - piece.cy) * dx)
        ex, ey = piece.cy - near_y, near_x - piece.cx
        if not at_end:
            near_x, near_y = piece.cx + piece.bend * dx, piece.cy + piece.bend * dy
            curve = math.copysign(0.5 / (far + tol.NO_LENGTH), far - piece.bend)
    nx, ny, far = direction(x - near_x, y - near_y)
    ex, ey, _ = direction(ex, ey)
    buried = (
        at_end
        and runs_on
        and abs(nx * ex + ny * ey) > tol.LEAST_TRACK_TURN + tol.SEAM / (far + tol.NO_LENGTH)
    )
    curve = 0.5 / (far + tol.NO_LENGTH) if at_end and not runs_on else curve
    return (nx, ny, nx * near_x + ny * near_y + piece.radius), curve, buried


@helper
def gap_to(line: Line, x: float, y: float) -> float:
    """How far (m) a place is in front of a line."""
    return line[0] * x + line[1] * y - line[2]


@helper
def first_touch(piece: Piece, path: Path, radius: float) -> tuple[float, Line]:
    """The share of its path at which a point of this radius touches, and the tangent line there.

    Newton's method: go as far as the tangent line that faces the point, and look again.
    """
    x0, y0, x, y = path
    share, line = 0.0, (0.0, 1.0, 0.0)
    for _ in range(tol.TOUCH_ROUNDS):
        here_x, here_y = x0 + share * (x - x0), y0 + share * (y - y0)
        line = face(piece, here_x, here_y)[0]
        gap, end_gap = gap_to(line, here_x, here_y) - radius, gap_to(line, x, y) - radius
        if gap <= tol.TOUCH:
            break
        if end_gap < 0:
            share += (1 - share) * gap / (gap - end_gap)
        elif piece.bend > 0 and share < 1:  # the hollow side of an arc rises above its tangent
            share = 1.0
        else:
            return NEVER, line
    return share, line


@helper
def first_to_stop(
    pieces: Column[Piece], path: Path, radius: float, reach: float
) -> tuple[float, Line]:
    """The first touch that is in a point's way, if all were thinner by the factor `reach`."""
    box, first, found = box_round(path, radius), NEVER, (0.0, 1.0, 0.0)
    k, least = next_piece(pieces, 0, box), 0.0
    while k >= 0:
        thinner = reach * radius - (1 - reach) * pieces[k].radius
        share, line = first_touch(pieces[k], path, thinner)
        gap = gap_to(line, path[0], path[1])
        sooner = share < first or (share == first < NEVER and gap < least)
        if sooner and gap_to(line, path[2], path[3]) < thinner - tol.NO_DISTANCE:
            first, found, least = share, line, gap
        k = next_piece(pieces, k + 1, box)
    return first, found


@helper
def meeting(path: Path, reach: float) -> tuple[float, float, float]:
    """The share of a point's path, as seen from another, until it is in `reach`; and the normal."""
    x, y, dx, dy = path[0], path[1], path[2] - path[0], path[3] - path[1]
    apart, closing = x * x + y * y - reach * reach, -(x * dx + y * dy)
    square, share = closing * closing - (dx * dx + dy * dy) * apart, 0.0
    if apart > 0:
        share = apart / (closing + math.sqrt(square)) if closing > 0 and square > 0 else NEVER
    nx, ny, _ = direction(x + share * dx, y + share * dy)
    return share, nx, ny


@helper
def beside(link: Path, x: float, y: float) -> tuple[float, float, float, float]:
    """A link as seen from (x, y): the share along it, its normal, and how far that way it is."""
    ex, ey, size = direction(link[2] - link[0], link[3] - link[1])
    along = ((x - link[0]) * ex + (y - link[1]) * ey) / (size + tol.NO_SQUARE)
    return along, -ey, ex, ex * (link[1] - y) - ey * (link[0] - x)


@helper
def link_on_peg(
    before: Path, now: Path, x: float, y: float, reach: float
) -> tuple[float, float, float, float]:
    """How deep (m) a link is in a peg at (x, y), the share along it, and the way out.

    That is on the side that it came from. Its ends are points, which look after themselves.
    """
    along_before, _, _, far_before = beside(before, x, y)
    along, nx, ny, far = beside(now, x, y)
    side, within = math.copysign(1.0, far), 0 < along < 1
    if far * far_before < 0:
        crossing = along_before + (along - along_before) * far_before / (far_before - far)
        if 0 < crossing < 1:
            side, within, along = -side, True, along if within else crossing
    return reach - side * far if within else -reach, along, side * nx, side * ny


@helper
def peg_of(piece: Piece, end: int) -> tuple[float, float]:
    """A link can reach a piece only at one of its two ends, each of which is like a peg."""
    return (piece.qx, piece.qy) if end else (piece.px, piece.py)


@helper
def frictions(piece: Piece, usual: float) -> tuple[float, float]:
    """Its kinetic and static coefficients. `usual` is the world's."""
    kinetic = usual if piece.friction < 0 else piece.friction
    return kinetic, max(kinetic, piece.static_friction)
