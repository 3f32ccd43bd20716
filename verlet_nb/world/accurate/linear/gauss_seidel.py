"""Projected Gauss-Seidel: solve the rows in turns, where there are too many to solve at once."""

import math

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..constraints.link import measure_link
from ..constraints.rates import central_rate, curvature_term, gap_rate
from ..constraints.rows import apply_impulse
from ..workspace import FRICTION, LINK, Constraint, Workspace
from .friction import limit_friction
from .method import is_pile


@helper
def gauss_seidel(work: Workspace, h: float, tolerance: float, sweeps: int) -> float:
    """So many sweeps, or more if a pile is far from solved. Returns the last's largest change."""
    island, rows = work.island, work.rows
    for row in rows[island.joint_rows : island.rows]:  # once is enough, for contacts
        is_curved = h > 0 and not row.is_central
        row.curvature_rate = h * curvature_term(work, row, h) if is_curved else 0.0
        row.effective_mass = 1 / (row.inv_effective_mass + row.compliance)
    rough = tol.ROUGH_SWEEP * island.scale if is_pile(work) else math.inf
    for sweep in range(max(sweeps, tol.THOROUGH_SWEEPS)):
        r, worst, must_measure = 0, 0.0, work.method.measures_in_sweep and sweep == 0
        while r < island.rows:
            if rows[r].kind == LINK:
                r, change = solve_chain(work, r, h, must_measure)
            elif rows[r].is_two_body:
                r, change = solve_contact(work, r, h)
            else:
                r, change = r + 1, solve_row(work, r, h)
            worst = max(worst, change)
        if worst <= tolerance or (sweep + 1 >= sweeps and not worst > rough):
            break
    return worst


@helper
def solve_row(work: Workspace, r: int, h: float) -> float:
    """Returns by how much that changes its rate."""
    row = work.rows[r]
    most = work.rows[r - 1].impulse if row.kind == FRICTION else row.high
    if most == 0 and row.impulse == 0:
        return 0.0
    error = gap_rate(work, row, h) + row.bias + row.compliance * row.impulse
    impulse = row.impulse - error / (row.inv_effective_mass + row.compliance)
    if row.kind == FRICTION:
        limit_friction(row, impulse, most)
    change = clamp_impulse(row, impulse)
    apply_impulse(work, row, change)
    return abs(change) * row.inv_effective_mass


@inlined
def solve_contact(work: Workspace, r: int, h: float) -> tuple[int, float]:
    """`solve_row` for a two-body contact and its friction, which is most of the work in a pile.

    Returns the row after them too. `max(r, 0)` tells the compiler that r is not negative.
    """
    row, friction = work.rows[max(r, 0)], work.rows[min(max(r + 1, 0), work.island.rows - 1)]
    a, b, nx, ny = work.nodes[row.a], work.nodes[row.b], row.nx, row.ny
    ux, uy, spin_a, spin_b = a.vx - b.vx, a.vy - b.vy, a.spin, b.spin
    sideways, has_friction, along = nx * uy - ny * ux, friction.kind == FRICTION, 0.0
    curved = h * row.half_curvature * sideways * sideways if row.is_central else row.curvature_rate
    rate = nx * ux + ny * uy + row.lever_a * spin_a + row.lever_b * spin_b + curved
    normal = clamp_impulse(row, impulse_for(row, rate))
    spin_a += a.inv_inertia * row.lever_a * normal
    spin_b += b.inv_inertia * row.lever_b * normal
    if has_friction:
        rate = sideways + friction.lever_a * spin_a + friction.lever_b * spin_b
        wanted = impulse_for(friction, rate + friction.curvature_rate)
        limit_friction(friction, wanted, row.impulse)
        along = clamp_impulse(friction, wanted)
        spin_a += a.inv_inertia * friction.lever_a * along
        spin_b += b.inv_inertia * friction.lever_b * along
    x, y = normal * nx - along * ny, normal * ny + along * nx
    a.vx, a.vy, a.spin = a.vx + a.inv_mass * x, a.vy + a.inv_mass * y, spin_a
    b.vx, b.vy, b.spin = b.vx - b.inv_mass * x, b.vy - b.inv_mass * y, spin_b
    change = max(abs(normal) * row.inv_effective_mass, abs(along) * friction.inv_effective_mass)
    return r + 1 + has_friction, change


@inlined
def impulse_for(row: Constraint, rate: float) -> float:
    """The impulse that leaves a contact's row with no error, if it has this rate now."""
    return row.impulse - (rate + row.bias + row.compliance * row.impulse) * row.effective_mass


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
