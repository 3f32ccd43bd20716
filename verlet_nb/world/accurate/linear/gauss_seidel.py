"""Projected Gauss-Seidel: solve the rows in turns, where there are too many to solve at once."""

import math

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..constraints.link import measure_link
from ..constraints.rates import central_rate, gap_rate
from ..constraints.rows import apply_impulse
from ..workspace import FRICTION, LINK, Constraint, Workspace
from .contacts import onward, pack_contacts, sweep_contacts, unpack_contacts
from .friction import friction_limit, normal_impulse
from .method import is_pile


@helper
def gauss_seidel(work: Workspace, h: float, tolerance: float, sweeps: int) -> float:
    """So many sweeps, or more if a pile is far from solved. Returns the last's largest change.

    Sweeps are slowest to correct the load of a whole pile, so there they gather momentum: each
    begins by repeating a share of the last change. As in conjugate gradients, that share is the
    ratio of the last two changes' squares. It is 0 if they have grown.
    """
    pile, momentum, last_squares = is_pile(work), 0.0, 0.0
    rough = tol.ROUGH_SWEEP * work.island.scale if pile else math.inf
    contacts, stop = pack_contacts(work, h)
    for sweep in range(max(sweeps, tol.THOROUGH_SWEEPS)):
        if pile and sweep > 0:
            keep_going(work, stop, momentum)
        worst, squares = sweep_rows(work, stop, h, work.method.measures_in_sweep and sweep == 0)
        change, more = sweep_contacts(work, contacts, momentum)
        worst, squares = max(worst, change), squares + more
        if worst <= tolerance or (sweep + 1 >= sweeps and not worst > rough):
            break
        momentum = squares / last_squares if pile and squares < last_squares else 0.0
        last_squares = squares
    unpack_contacts(work, contacts)
    return worst


@inlined
def keep_going(work: Workspace, stop: int, momentum: float) -> None:
    """Repeat this share of the last change, in the velocities and the rows not packed."""
    for row in work.rows[:stop]:
        if not row.is_two_body:
            row.impulse, row.last_impulse = onward(row.impulse, row.last_impulse, momentum)
    for node in work.nodes[: work.island.nodes]:
        if not node.is_carried:
            node.vx, node.last_vx = onward(node.vx, node.last_vx, momentum)
            node.vy, node.last_vy = onward(node.vy, node.last_vy, momentum)
            node.spin, node.last_spin = onward(node.spin, node.last_spin, momentum)


@inlined
def sweep_rows(work: Workspace, stop: int, h: float, must_measure: bool) -> tuple[float, float]:
    """Like `sweep_contacts`, for the rows that are not packed."""
    rows, r, worst, squares = work.rows, 0, 0.0, 0.0
    while r < stop:
        row = rows[r]
        if row.kind == LINK:
            r, change = solve_chain(work, r, h, must_measure)
        else:
            r, change = r + 1, 0.0 if row.is_two_body else solve_row(work, r, h)
        worst, squares = max(worst, change), squares + change * change / row.inv_effective_mass
    return worst, squares


@helper
def solve_row(work: Workspace, r: int, h: float) -> float:
    """Returns by how much that changes its rate."""
    row = work.rows[r]
    most = normal_impulse(work, r) if row.kind == FRICTION else row.high
    if most == 0 and row.impulse == 0:
        return 0.0
    error = gap_rate(work, row, h) + row.bias + row.compliance * row.impulse
    impulse = row.impulse - error / (row.inv_effective_mass + row.compliance)
    if row.kind == FRICTION:
        row.high = friction_limit(impulse, most, row.mu, min(row.mu, row.kinetic_mu))
        row.low = -row.high
    change = clamp_impulse(row, impulse)
    apply_impulse(work, row, change)
    return abs(change) * row.inv_effective_mass


@inlined
def clamp_impulse(row: Constraint, impulse: float) -> float:
    """Give a row this impulse, or its bound. Returns the change."""
    row.is_free = row.low < impulse < row.high
    impulse = impulse if row.is_free else row.low if impulse <= row.low else row.high
    change, row.impulse = impulse - row.impulse, impulse
    return change


@helper
def solve_chain(work: Workspace, first: int, h: float, must_measure: bool) -> tuple[int, float]:
    """Solve a whole chain of links, whose matrix is tridiagonal, by Thomas's algorithm.

    Returns the row after it, and the largest change in a rate.
    """
    rows, nodes, r, goes_on = work.rows, work.nodes, first, True
    compliance, stabilisation = work.method.relative_compliance, work.method.stabilisation_rate
    nx = ny = inv_pivot = correction = 0.0  # of the link before
    while goes_on:
        row = rows[max(r, 0)]
        if must_measure:  # see `shortcuts.can_measure_in_sweep`
            measure_link(nodes, row)
            row.impulse, row.bias = 0.0, row.gap * stabilisation
            row.compliance = row.inv_effective_mass * compliance
        error = central_rate(nodes, row, h) + row.bias + row.compliance * row.impulse
        coupling = nodes[row.a].inv_mass * (nx * row.nx + ny * row.ny)
        row.multiplier = coupling * inv_pivot
        inv_pivot = 1 / (row.inv_effective_mass + row.compliance - coupling * coupling * inv_pivot)
        if not must_measure and (row.high == 0 or (row.impulse <= row.low and error > 0)):
            inv_pivot = 0.0  # it is slack
        row.correction = correction = (coupling * correction - error) * inv_pivot
        nx, ny, goes_on, r = row.nx, row.ny, row.chain_goes_on, r + 1
    worst = passed_back = x = y = 0.0  # the last two are the pull of the link after
    for back in range(r - 1, first - 1, -1):
        row = rows[max(back, 0)]
        correction = row.correction + passed_back
        passed_back = row.multiplier * correction
        change = clamp_impulse(row, row.impulse + correction)
        b, size = nodes[row.b], abs(change) * row.inv_effective_mass
        b.vx += b.inv_mass * (x - change * row.nx)
        b.vy += b.inv_mass * (y - change * row.ny)
        x, y, worst = change * row.nx, change * row.ny, size if size > worst else worst
    a = nodes[rows[first].a]
    a.vx, a.vy = a.vx + a.inv_mass * x, a.vy + a.inv_mass * y
    return r, worst
