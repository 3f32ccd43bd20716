"""An island's energy balance: the work that is done on it, and the heat that is made in it.

Work and heat are impulse × mean velocity. They are counted, and not inferred from a change in the
energy, so the solver's own loss does not pass for heat.
"""

import math

from ...core.jit import helper, inlined
from .. import tolerances as tol
from .constraints.rates import gap_rate
from .linear.method import is_pile
from .workspace import FRICTION, Constraint, Workspace


@helper
def count_impulses(work: Workspace, h: float, is_impact: bool) -> None:
    """Count the rows' impulses after a solve, which was for a move of h seconds or for velocities.

    The mean of a row's `last_rate` and its new one gives the work. The new one is then noted.
    """
    # An elastic contact makes no heat by itself. What it seems to take is the solver's error.
    energy, is_smooth = work.energy, not work.island.has_friction
    # So is what a pile takes as it sags. It gives that back when the overlap is mended.
    sagging = tol.SAG_SPEED * work.island.scale if not is_impact and is_pile(work) else -math.inf
    # Iterations leave a large net's strings closing at random, which would add up to false heat.
    is_net = not is_impact and work.method.is_iterative
    for row in work.rows[: work.island.rows]:
        may_move = row.one_sided or row.kind == FRICTION or row.damping > 0 or row.winch_speed != 0
        if is_impact or may_move or row.is_sticky:  # a rigid link does no work
            rate = gap_rate(work, row, h)
            closing, row.last_rate = -(row.last_rate + rate) / 2, rate
            done = -row.impulse * closing
            if row.winch_speed != 0:
                energy.work += done
            elif row.spring_constant > 0 and h > 0:
                after, before = (
                    elastic_energy(row, row.gap + h * rate),
                    elastic_energy(row, row.gap),
                )
                energy.heat -= done + after - before
            elif is_net and row.kind < FRICTION and row.damping == 0:
                continue
            elif row.kind <= FRICTION or (
                abs(closing) > sagging and not (is_smooth and row.bounce == 1)
            ):
                energy.heat -= done
    if work.island.has_moving_pin:
        count_moving_pins(work)


@inlined
def count_moving_pins(work: Workspace) -> None:
    for block in work.blocks[: work.island.blocks]:
        pin, row = work.nodes[block.node], work.rows[block.row]
        if pin.inv_mass == 0:
            sign = 1.0 if block.node == row.a else -1.0  # a sweep keeps only n up to date
            gx, gy = (sign * row.nx, sign * row.ny) if row.is_central else (block.gx, block.gy)
            twice_rate = gx * (pin.vx + pin.saved_vx) + gy * (pin.vy + pin.saved_vy)
            work.energy.work -= row.impulse * twice_rate / 2


@inlined
def count_hand_and_springs(work: Workspace, seconds: float) -> None:
    """The work of the hand, and of the moving pins against their springs."""
    island, energy = work.island, work.energy
    if island.held >= 0:
        node = work.nodes[island.held]
        energy.work += (island.hand_fx * node.vx + island.hand_fy * node.vy) * seconds
    if island.has_moving_pin:
        for spring in work.springs[: island.springs]:
            for pin, signed in ((work.nodes[spring.a], -seconds), (work.nodes[spring.b], seconds)):
                if pin.inv_mass == 0:
                    energy.work += signed * spring.force * (spring.nx * pin.vx + spring.ny * pin.vy)


@inlined
def count_drag(work: Workspace, h: float, twice_kinetic: float) -> None:
    """The heat that the air takes in a substep, from the velocities in its middle."""
    drag, friction = work.frame.drag, work.frame.linear_drag
    if drag > 0:
        for node in work.nodes[: work.island.nodes]:
            square = node.vx * node.vx + node.vy * node.vy
            work.energy.heat += drag * node.mass * square * math.sqrt(square) * h
    if friction > 0:
        work.energy.heat += 2 * math.tanh(friction * h / 2) * twice_kinetic


@helper
def steady_work(work: Workspace) -> float:
    """The work (J) that the wind and the added forces would have done from the origin to here."""
    total, frame = 0.0, work.frame
    if frame.wind or len(work.added_forces) or work.island.has_load:
        for node in work.nodes[: work.island.nodes]:
            weight = node.mass / (node.slowing * node.slowing) * frame.gravity
            total += node.steady_fx * node.x + (node.steady_fy + weight) * node.y
            total += node.torque * node.angle
    return total


@helper
def elastic_energy(row: Constraint, gap: float) -> float:
    """Of a soft row at this gap, J."""
    return 0.0 if row.one_sided and gap > 0 else row.spring_constant * gap * gap / 2


@helper
def island_energy(work: Workspace) -> tuple[float, float]:
    """Its kinetic energy; and all its energy plus the heat less the work, which should stay."""
    island, kinetic, potential = work.island, 0.0, 0.0
    for node in work.nodes[: island.nodes]:
        square = node.vx * node.vx + node.vy * node.vy
        kinetic += (node.mass * square + node.inertia * node.spin * node.spin) / 2
        potential -= node.steady_fx * node.x + node.steady_fy * node.y + node.torque * node.angle
    for spring in work.springs[: island.springs]:
        potential += spring.spring_constant * spring.gap * spring.gap / 2
    if not island.only_rigid_links:
        for row in work.rows[: island.joint_rows]:
            potential += elastic_energy(row, row.gap)
    return kinetic, kinetic + potential + work.energy.heat - work.energy.work
