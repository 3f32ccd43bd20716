"""Solve the rows in turns (Gauss-Seidel), where there are too many to solve at once."""

from ...core.jit import helper
from .rows import measure_link, plain_rate, push, rate_of
from .tables import FRICTION, LINK, Constraint, Workspace


@helper
def sweep(work: Workspace, h: float, tolerance: float, count: int) -> bool:
    """Up to `count` times over. Returns whether the last changed no rate by the tolerance."""
    island, rows = work.island[0], work.rows
    for done in range(count):
        r, worst, stale = 0, 0.0, island.stale and done == 0
        while r < island.rows:
            if rows[r].kind == LINK:
                r, change = sweep_strand(work, r, h, stale)
            else:
                r, change = r + 1, relax(work, r, h)
            worst = max(worst, change)
        if worst <= tolerance:
            return True
    return False


@helper
def relax(work: Workspace, r: int, h: float) -> float:
    """Solve one row. Returns by how much that changes its rate."""
    row = work.rows[r]
    pressed = work.rows[r - 1].impulse if row.kind == FRICTION else row.high
    if pressed == 0 and row.impulse == 0:
        return 0.0
    error = rate_of(work, row, h) + row.bias + row.softness * row.impulse
    impulse = row.impulse - error / (row.weight + row.softness)
    if row.kind == FRICTION:
        holds = abs(impulse) <= row.mu * pressed
        row.high = (row.mu if holds else min(row.mu, row.sliding_mu)) * pressed
        row.low = -row.high
    change = settle(row, impulse)
    push(work, row, change)
    return abs(change) * row.weight


@helper
def settle(row: Constraint, impulse: float) -> float:
    """Give a row this impulse, or its bound. Returns the change."""
    row.free = row.low < impulse < row.high
    impulse = impulse if row.free else row.low if impulse <= row.low else row.high
    change, row.impulse = impulse - row.impulse, impulse
    return change


@helper
def sweep_strand(work: Workspace, first: int, h: float, stale: bool) -> tuple[int, float]:
    """Solve a whole strand, whose part of A is tridiagonal, by Thomas's algorithm.

    Returns the row after it, and the largest change in a rate.
    """
    rows, nodes, r, onward = work.rows, work.nodes, first, True
    give, repair = work.island[0].give, work.island[0].repair
    nx = ny = inverse = change = 0.0  # of the link before
    while onward:
        row = rows[max(r, 0)]  # the compiler then knows that it is not negative
        if stale:  # here, this costs next to nothing: each link waits for the last one's pivot
            measure_link(nodes, row)
            row.impulse, row.softness, row.bias = 0.0, row.weight * give, row.gap * repair
        error = plain_rate(nodes, row, h) + row.bias + row.softness * row.impulse
        shared = nodes[row.a].w * (nx * row.nx + ny * row.ny)
        row.inverse = shared * inverse  # the share of its change that passes to the link before
        inverse = 1 / (row.weight + row.softness - shared * shared * inverse)
        if not stale and (row.high == 0 or (row.impulse <= row.low and error > 0)):
            inverse = 0.0
        row.change = change = (shared * change - error) * inverse
        nx, ny, onward, r = row.nx, row.ny, row.onward, r + 1
    worst = carried = x = y = 0.0  # the last two are the pull of the link after
    for back in range(r - 1, first - 1, -1):
        row = rows[max(back, 0)]
        change = row.change + carried
        carried, change = row.inverse * change, settle(row, row.impulse + change)
        b, size = nodes[row.b], abs(change) * row.weight
        b.vx, b.vy = b.vx + b.w * (x - change * row.nx), b.vy + b.w * (y - change * row.ny)
        x, y, worst = change * row.nx, change * row.ny, size if size > worst else worst
    a = nodes[rows[first].a]
    a.vx, a.vy = a.vx + a.w * x, a.vy + a.w * y
    return r, worst
