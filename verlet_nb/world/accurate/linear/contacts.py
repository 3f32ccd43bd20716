"""Sweep over the two-body contacts, which is most of the work in a pile.

They are first packed into a small table, each with its friction, so that a sweep reads little
memory and has no branches.
"""

from ....core.jit import Column, helper, inlined
from ... import tolerances as tol
from ..constraints.rates import curvature_term
from ..workspace import FRICTION, Constraint, Contact, Node, Workspace
from .friction import friction_limit


@helper
def pack_contacts(work: Workspace, h: float) -> tuple[int, int]:
    """Returns how many take part; and one past the last row that is no such contact."""
    rows, count, stop = work.rows[: work.island.rows], 0, work.island.joint_rows
    for r in range(work.island.joint_rows, len(rows)):
        row = rows[r]
        if not row.is_two_body:
            stop = r + 1
        elif row.kind != FRICTION and row.high > 0:
            own, count = work.contacts[count], count + 1
            own.row, own.a, own.b, own.nx, own.ny = r, row.a, row.b, row.nx, row.ny
            own.impulse, own.lever_a, own.lever_b = row.impulse, row.lever_a, row.lever_b
            own.mass, own.kept, own.bias = terms_of(work, row, h)
            own.inv_mass, own.low, own.friction = row.inv_effective_mass, row.low, 0.0
            own.mu = own.kinetic_mu = own.friction_lever_a = own.friction_lever_b = 0.0
            own.friction_mass = own.friction_kept = own.friction_bias = 0.0
        elif row.kind == FRICTION and rows[r - 1].high > 0:
            own = work.contacts[count - 1]
            own.friction, own.mu, own.kinetic_mu = row.impulse, row.mu, min(row.mu, row.kinetic_mu)
            own.friction_lever_a, own.friction_lever_b = row.lever_a, row.lever_b
            own.friction_mass, own.friction_kept, own.friction_bias = terms_of(work, row, h)
    return count, stop


@inlined
def terms_of(work: Workspace, row: Constraint, h: float) -> tuple[float, float, float]:
    """A Contact's `mass`, `kept` and `bias`. Sweeps hardly change what curvature adds."""
    mass = 1 / (row.inv_effective_mass + row.compliance)
    curved = h * curvature_term(work, row, h) if h > 0 else 0.0
    return mass, 1 - row.compliance * mass, row.bias + curved


@helper
def unpack_contacts(work: Workspace, count: int) -> None:
    rows = work.rows
    for own in work.contacts[:count]:
        row = rows[own.row]
        row.impulse, row.is_free = own.impulse, own.impulse > own.low
        if own.row + 1 < work.island.rows and rows[own.row + 1].kind == FRICTION:
            row = rows[own.row + 1]
            row.is_free = abs(own.friction) != own.kinetic_mu * own.impulse
            row.high = (own.mu if row.is_free else own.kinetic_mu) * own.impulse
            row.impulse, row.low = own.friction, -row.high


@inlined
def sweep_contacts(work: Workspace, count: int, momentum: float) -> tuple[float, float]:
    """Returns the largest change in a rate, and the sum of impulse × rate over the changes (J).

    Each contact must wait for its neighbour. So several runs of them take turns, and the processor
    works on one while it waits for another.
    """
    contacts, nodes, worst, squares = work.contacts, work.nodes, 0.0, 0.0
    stride = (count + tol.INTERLEAVED - 1) // tol.INTERLEAVED
    for first in range(stride):
        k = first
        while k < count:
            own, k = contacts[max(k, 0)], k + stride
            impulse = solve_contact(nodes, own, momentum)
            change = impulse * own.inv_mass
            worst, squares = change if change > worst else worst, squares + change * impulse
    return worst, squares


@inlined
def onward(now: float, last: float, momentum: float) -> tuple[float, float]:
    """A value that repeats this share of its change since the `last`; and the next `last`."""
    return now + momentum * (now - last) if momentum > 0 else now, now


@inlined
def solve_contact(nodes: Column[Node], own: Contact, momentum: float) -> float:
    """`keep_going` and `solve_row`, for a contact and its friction. Returns the change (N·s)."""
    old, own.last_impulse = onward(own.impulse, own.last_impulse, momentum)
    old_friction, own.last_friction = onward(own.friction, own.last_friction, momentum)
    a, b, nx, ny = nodes[own.a], nodes[own.b], own.nx, own.ny
    ux, uy, spin_a, spin_b = a.vx - b.vx, a.vy - b.vy, a.spin, b.spin
    rate = (nx * ux + ny * uy) + (own.lever_a * spin_a + own.lever_b * spin_b + own.bias)
    impulse = old * own.kept - rate * own.mass
    impulse = impulse if impulse > own.low else own.low
    normal = impulse - old
    spin_a += a.inv_inertia * own.lever_a * normal
    spin_b += b.inv_inertia * own.lever_b * normal

    rate = own.friction_lever_a * spin_a + own.friction_lever_b * spin_b
    rate += nx * uy - ny * ux + own.friction_bias
    friction = old_friction * own.friction_kept - rate * own.friction_mass
    limit = friction_limit(friction, impulse, own.mu, own.kinetic_mu)
    friction = friction if friction < limit else limit
    friction = friction if friction > -limit else -limit
    along, own.impulse, own.friction = friction - old_friction, impulse, friction

    x, y = normal * nx - along * ny, normal * ny + along * nx
    spin_a += a.inv_inertia * own.friction_lever_a * along
    spin_b += b.inv_inertia * own.friction_lever_b * along
    a.vx, a.vy, a.spin = a.vx + a.inv_mass * x, a.vy + a.inv_mass * y, spin_a
    b.vx, b.vy, b.spin = b.vx - b.inv_mass * x, b.vy - b.inv_mass * y, spin_b
    return abs(normal) + abs(along)
