"""What the rows ask of RATTLE's two solves: their biases, compliances and bounds."""

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..collision.narrow_phase import follow_track
from ..linear.method import is_pile
from ..workspace import DAMPER, FRICTION, GUIDE, OBSTACLE, Constraint, Workspace
from .contact import choose_friction
from .guide import follow_guide
from .link import bound_damper
from .rows import set_bounds


@inlined
def prepare_rows(work: Workspace, duration: float, h: float, for_positions: bool) -> None:
    """Ask that the gaps be right after a move of h seconds; or else that their rates be right now.

    The impulses stand for forces that last `duration` seconds, and begin from the last forces.
    """
    island, method, frequency = work.island, work.method, tol.RIGID_FREQUENCY
    method.stabilisation_rate = 1 / max(h, work.step.shortest_mean)
    method.relative_compliance = method.stabilisation_rate / (frequency * frequency * duration)
    if not method.measures_in_sweep:
        prepare_joints(work, duration, h, for_positions)
    if island.rows > island.joint_rows:
        prepare_contacts(work, duration, h, for_positions)


@inlined
def prepare_joints(work: Workspace, duration: float, h: float, for_positions: bool) -> None:
    island, method, only_rigid_links = work.island, work.method, work.island.only_rigid_links
    compliance, stabilisation = method.relative_compliance, method.stabilisation_rate
    # With only a sweep or two, a warm start would shake a stiff net.
    warm_time = 0.0 if method.is_iterative and not island.is_soft_net else duration
    for row in work.rows[: island.joint_rows]:
        row.impulse, row.compliance = row.force * warm_time, row.inv_effective_mass * compliance
        row.bias = row.gap * stabilisation if for_positions else -row.compliance * row.impulse
        if only_rigid_links:
            continue
        is_slack = for_positions and row.one_sided and row.gap > 0  # it may just close its gap
        row.bias = row.winch_speed + (row.gap / h if is_slack else row.bias)
        if row.damping > 0:
            prepare_soft_joint(row, duration)
        set_bounds(row, for_positions or row.force > 0 or row.damping > 0 or not row.one_sided)
        if row.kind == DAMPER:
            bound_damper(work, row, duration)


@inlined
def prepare_soft_joint(row: Constraint, duration: float) -> None:
    """Its force is -stiffness × gap - damping × rate.

    That rate is the mean of those before and after the solve. Strong damping would then ring, so
    it leans towards the rate after.
    """
    strength = row.damping * row.inv_effective_mass * duration
    on_rate_after = row.damping * (1 + strength) / (2 + strength)
    known = row.spring_constant * row.gap + (row.damping - on_rate_after) * row.last_rate
    row.bias, row.compliance = known / on_rate_after, 1 / (duration * on_rate_after)


@helper
def prepare_contacts(work: Workspace, duration: float, h: float, for_positions: bool) -> None:
    """A contact that will hit is left out of a move: the substep ends when it touches."""
    method, scale = work.method, work.island.scale
    for row in work.rows[work.island.joint_rows : work.island.rows]:
        row.impulse = row.force * duration
        row.compliance = row.inv_effective_mass * method.relative_compliance
        if row.kind == FRICTION:
            choose_friction(work, row)
        else:
            is_held = row.force > 0 if row.one_sided else row.force != 0
            set_bounds(row, not row.will_hit if for_positions else is_held)
        may_close = row.gap / h if for_positions and row.gap > tol.TOUCH * scale else 0.0
        if for_positions and not row.one_sided:  # a guide, or what has stuck. A pile is projected.
            may_close = 0.0 if is_pile(work) else row.gap * method.stabilisation_rate
        # Its compliance acts only on a change of its force, so that nothing creeps.
        row.bias = may_close - row.compliance * row.impulse
        if for_positions and row.kind == OBSTACLE and row.is_central and not row.will_hit:
            follow_track(work, row, h)
        elif row.kind == GUIDE:
            follow_guide(work, row, h if for_positions else 0.0)
