"""How the classic solver keeps points and links out of things. It has no bounce and no masses."""

from ...core.jit import Column, Floats, Pairs, Vectors, helper, routine
from ..frame import Frame
from ..geometry import direction
from ..touching import (
    LINK_REACH,
    NEVER,
    Line,
    box_round,
    box_round_link,
    facing,
    first_to_stop,
    frictions,
    gap_to,
    link_on_peg,
    meeting,
    next_piece,
    peg_of,
)
from ..tracks import Piece

RESTING = 2e-3  # m: a point this near to an obstacle rubs on it
GRAZE = 0.9  # of an obstacle's thickness: a path that goes no deeper is judged by its end alone


@helper
def rubbing(pieces: Column[Piece], x: float, y: float, radius: float, frame: Frame) -> float:
    """The share of its speed that a point here loses in a frame, to the floor or an obstacle."""
    k, line = nearest_piece(pieces, x, y, radius + RESTING)
    if k >= 0:
        return min(1.0, frictions(pieces[k], frame.mu)[0])
    return min(1.0, frame.mu) if frame.walls and y <= radius else 0.0


@helper
def nearest_piece(pieces: Column[Piece], x: float, y: float, within: float) -> tuple[int, Line]:
    """The nearest piece `within` this distance (m), and its tangent line; or -1."""
    box, chosen, found = box_round((x, y, x, y), max(within, 0.0)), -1, (0.0, 1.0, 0.0)
    k = next_piece(pieces, 0, box)
    while k >= 0:
        line = facing(pieces[k], x, y)
        if gap_to(line, x, y) < within:
            within, chosen, found = gap_to(line, x, y), k, line
        k = next_piece(pieces, k + 1, box)
    return chosen, found


@helper
def part_pairs(x: Floats, y: Floats, before: Vectors, radii: Floats, pairs: Pairs[int]) -> None:
    """Part the points that have met, each to the side that it came from."""
    for k in range(len(pairs)):
        i, j = pairs[k, 0], pairs[k, 1]
        path = (before[i, 0] - before[j, 0], before[i, 1] - before[j, 1], x[i] - x[j], y[i] - y[j])
        met, nx, ny = meeting(path, radii[i] + radii[j])
        depth = radii[i] + radii[j] - nx * path[2] - ny * path[3]
        if met and depth > 0:
            x[i], y[i] = x[i] + nx * depth / 2, y[i] + ny * depth / 2
            x[j], y[j] = x[j] - nx * depth / 2, y[j] - ny * depth / 2


@routine
def push_out(x: Floats, y: Floats, before: Vectors, radii: Floats, pieces: Column[Piece]) -> None:
    """Slide each point along the obstacles in its way. If that does not clear them, it stops."""
    for i, radius in enumerate(radii):
        x0, y0 = before[i, 0], before[i, 1]
        for attempt in range(8):
            share, line = first_to_stop(pieces, (x0, y0, x[i], y[i]), radius, GRAZE)
            if share == NEVER:
                k, line = nearest_piece(pieces, x[i], y[i], radius - 1e-9)
                if k < 0:
                    break
            else:
                touch_x, touch_y = x0 + share * (x[i] - x0), y0 + share * (y[i] - y0)
                if attempt == 7:
                    x[i], y[i] = touch_x, touch_y
                    break
                # The round end of the piece that it touched may be buried in a neighbour.
                deeper = gap_to(line, touch_x, touch_y) - 1e-9
                k, nearest = nearest_piece(pieces, touch_x, touch_y, deeper)
                line = nearest if k >= 0 else line
            depth = radius - gap_to(line, x[i], y[i])
            x[i], y[i] = x[i] + line[0] * depth, y[i] + line[1] * depth


@routine
def lift_links(
    x: Floats, y: Floats, before: Vectors, radii: Floats, pieces: Column[Piece], links: Pairs[int]
) -> None:
    """Move each link out of the pegs that it has come up against."""
    for link in range(len(links)):
        a, b = links[link, 0], links[link, 1]
        was, radius = (
            (before[a, 0], before[a, 1], before[b, 0], before[b, 1]),
            min(radii[a], radii[b]),
        )
        box = box_round_link(was, (x[a], y[a], x[b], y[b]), radius)
        k = next_piece(pieces, 0, box)
        while k >= 0:
            reach = LINK_REACH * (pieces[k].radius + radius)
            for end in range(2):
                px, py = peg_of(pieces[k], end)
                depth, along, nx, ny = link_on_peg(was, (x[a], y[a], x[b], y[b]), px, py, reach)
                ends = (
                    direction(was[0] - px, was[1] - py)[2],
                    direction(was[2] - px, was[3] - py)[2],
                )
                if depth > 0 and min(ends) > reach:  # and so not pinned to it
                    depth /= along * along + (1 - along) * (1 - along)
                    x[a], y[a] = x[a] + nx * depth * (1 - along), y[a] + ny * depth * (1 - along)
                    x[b], y[b] = x[b] + nx * depth * along, y[b] + ny * depth * along
            k = next_piece(pieces, k + 1, box)


@helper
def keep_inside(x: Floats, y: Floats, radii: Floats, width: float) -> None:
    """Put what has passed the floor or a wall back on it."""
    for i in range(len(x)):
        x[i] = min(max(x[i], radii[i]), width - radii[i])
        y[i] = max(y[i], radii[i])
