"""Where a moving point or link first touches an obstacle. Both solvers ask this.

They ask about its whole path, from where it was to where it would be. So it cannot jump over
anything, and what it only passes close to has no effect on it.
"""

import math

from ..core.jit import Column, helper, inlined
from . import tolerances as tol
from .geometry import direction
from .tracks import Piece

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


@inlined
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
