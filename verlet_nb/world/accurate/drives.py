"""Move the accurate solver's driven pins along their paths.

Python samples a path before the frame. The substeps, whose lengths vary, interpolate that.
"""

from ...core.jit import Vectors, helper
from ..frame import Frame
from .rows import Workspace


@helper
def steer(work: Workspace, frame: Frame, h: float) -> None:
    """Aim the driven pins at their places at the end of this substep."""
    share = 1 - work.progress[0].left / frame.dt
    for i in range(len(work.nodes) if len(work.paths) else 0):
        p = work.nodes[i]
        if p.path >= 0:
            p.vx = (on_path(work.paths, 2 * p.path, share) - p.x) / h
            p.vy = (on_path(work.paths, 2 * p.path + 1, share) - p.y) / h


@helper
def arrive(work: Workspace, frame: Frame) -> None:
    """At the end of a frame, give each driven pin the velocity that its path has just then."""
    paths, step = work.paths, 1e-4 / max(1, len(work.paths))
    for i in range(len(work.nodes) if len(paths) else 0):
        p, x, y = work.nodes[i], 2 * work.nodes[i].path, 2 * work.nodes[i].path + 1
        if p.path >= 0:
            p.vx = (on_path(paths, x, 1 + step) - on_path(paths, x, 1 - step)) / (
                2 * step * frame.dt
            )
            p.vy = (on_path(paths, y, 1 + step) - on_path(paths, y, 1 - step)) / (
                2 * step * frame.dt
            )


@helper
def on_path(paths: Vectors, column: int, share: float) -> float:
    """A coordinate at this share of the frame, from the cubic through the four nearest samples."""
    place = share * (len(paths) - 1)
    k = min(max(int(place) - 1, 0), len(paths) - 4)
    a, b, c, d = paths[k, column], paths[k + 1, column], paths[k + 2, column], paths[k + 3, column]
    u, first, second, third = place - k, b - a, c - 2 * b + a, d - a - 3 * (c - b)
    return a + u * (first + (u - 1) / 2 * (second + (u - 2) / 3 * third))
