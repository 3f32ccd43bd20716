"""Move the pins. A driven one follows its path, and any other glides to its anchor.

A path is sampled before the frame. The substeps, whose lengths vary, interpolate that.
"""

from ...core.jit import call_back, helper
from .. import tolerances as tol
from ..paths import is_smooth
from .workspace import ASK_NEXT_PLACES, ASK_PATHS, Workspace


@helper
def sample_paths(work: Workspace, time: float, most: int) -> bool:
    """As finely as it takes to follow them, in up to `most` steps. Returns whether that will do."""
    usage, steps = work.usage, work.frame.steps
    count = steps * ((tol.LEAST_PATH_STEPS + steps - 1) // steps)
    while True:
        call_back(work.callback, ASK_PATHS, time, count)
        smooth = is_smooth(work.paths, count, usage.drives)
        if smooth or 2 * count > most:
            break
        count *= 2
    for i, point in enumerate(work.points):
        if point.path >= 0:
            for axis in range(2):
                work.anchors[i, axis] = work.paths[count, 2 * point.path + axis]
    usage.path_steps = count
    return smooth


@helper
def look_along_paths(work: Workspace, time: float) -> None:
    """For the forces at this time. A path may begin now, so its cubic looks only ahead.

    The first two rows of `paths` are left with the velocities and the accelerations.
    """
    call_back(work.callback, ASK_NEXT_PLACES, time, 3)
    paths, h, work.usage.path_steps = work.paths, tol.PATH_MOMENT, 0
    for k in range(2 * work.usage.drives):
        a, b, c = paths[1, k] - paths[0, k], paths[2, k] - paths[0, k], paths[3, k] - paths[0, k]
        second, third = b - 2 * a, c - 3 * (b - a)  # forward differences; the first is `a`
        paths[0, k], paths[1, k] = (a - second / 2 + third / 3) / h, (second - third) / (h * h)


@helper
def swap_path_velocities(work: Workspace) -> None:
    """Give the driven pins those from `look_along_paths`; or give them their own back."""
    v, paths = work.velocities, work.paths
    for i, point in enumerate(work.points):
        if point.path >= 0:
            for axis in range(2):
                k = 2 * point.path + axis
                v[i, axis], paths[0, k] = paths[0, k], v[i, axis]


@helper
def pin_velocity(work: Workspace, i: int, axis: int, time: float, h: float) -> float:
    """Its mean for h seconds from this `time` in the frame; or for 0, its velocity then."""
    column, dt = 2 * work.points[i].path + axis, work.frame.dt
    if column < 0:  # `positions` has where it was when the interval began
        return (work.anchors[i, axis] - work.positions[i, axis]) / (dt - work.step.interval_start)
    seconds = h if h > 0 else tol.PATH_DIFFERENCE * dt / (work.usage.path_steps + 1)
    start = (time if h > 0 else time - seconds / 2) / dt
    then = place_on_path(work, column, start + seconds / dt)
    return (then - place_on_path(work, column, start)) / seconds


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
def place_on_path(work: Workspace, column: int, share: float) -> float:
    """A coordinate at this share of the frame, from the cubic through the four nearest samples."""
    paths, place = work.paths, share * work.usage.path_steps
    k = min(max(int(place) - 1, 0), work.usage.path_steps - 3)
    a, b, c, d = paths[k, column], paths[k + 1, column], paths[k + 2, column], paths[k + 3, column]
    u, first, second, third = place - k, b - a, c - 2 * b + a, d - a - 3 * (c - b)
    return a + u * (first + (u - 1) / 2 * (second + (u - 2) / 3 * third))
