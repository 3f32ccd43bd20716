"""Move the pins. A driven one follows its path, and any other glides to its anchor.

Python samples a path before the frame. The substeps, whose lengths vary, interpolate that.
"""

from ...core.jit import Vectors, helper
from .. import tolerances as tol
from .workspace import Workspace


@helper
def pin_velocity(work: Workspace, i: int, axis: int, time: float, h: float) -> float:
    """Its mean for h seconds from this `time` in the frame; or for 0, its velocity then."""
    column, dt = 2 * work.points[i].path + axis, work.frame.dt
    if column < 0:  # `positions` has where it was when the interval began
        return (work.anchors[i, axis] - work.positions[i, axis]) / (dt - work.step.interval_start)
    seconds = h if h > 0 else tol.PATH_DIFFERENCE * dt / len(work.paths)
    start = (time if h > 0 else time - seconds / 2) / dt
    then = place_on_path(work.paths, column, start + seconds / dt)
    return (then - place_on_path(work.paths, column, start)) / seconds


@helper
def set_pin_velocities(work: Workspace, h: float) -> None:
    """Give the island's pins their `pin_velocity`."""
    for node in work.nodes[1 : work.island.nodes]:
        if node.inv_mass == 0 and not node.is_carried:
            node.vx = pin_velocity(work, node.point, 0, work.step.time, h)
            node.vy = pin_velocity(work, node.point, 1, work.step.time, h)


@helper
def move_pins(work: Workspace, stop: float) -> None:
    """Bring all the World's pins to the end of the interval."""
    x, v, interval = work.positions, work.velocities, stop - work.step.interval_start
    for i, point in enumerate(work.points):
        if point.pinned:
            for axis in range(2):
                v[i, axis] = pin_velocity(work, i, axis, stop, 0.0)
                x[i, axis] += pin_velocity(work, i, axis, stop - interval, interval) * interval
                x[i, axis] = work.anchors[i, axis] if stop == work.frame.dt else x[i, axis]


@helper
def place_on_path(paths: Vectors, column: int, share: float) -> float:
    """A coordinate at this share of the frame, from the cubic through the four nearest samples."""
    place = share * (len(paths) - 1)
    k = min(max(int(place) - 1, 0), len(paths) - 4)
    a, b, c, d = paths[k, column], paths[k + 1, column], paths[k + 2, column], paths[k + 3, column]
    u, first, second, third = place - k, b - a, c - 2 * b + a, d - a - 3 * (c - b)
    return a + u * (first + (u - 1) / 2 * (second + (u - 2) / 3 * third))
