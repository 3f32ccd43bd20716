"""Newton's method with an active set: solve for the free rows all at once.

A step ends at the first bound that an impulse meets. That impulse then stays at its bound until its
error changes sign.
"""

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..constraints.rates import central_rate, general_rate
from ..constraints.rows import apply_impulse
from ..workspace import Workspace
from .friction import update_friction
from .ldl import factor, is_factored, substitute


@helper
def newton(work: Workspace, h: float, tolerance: float, rounds: int) -> bool:
    """Returns whether every error came within the tolerance."""
    was_full_step, plain_steps, friction_rounds, last = True, 0, 0, 0.0
    for _ in range(rounds):
        worst, set_changed = find_errors(work, h, tolerance, was_full_step)
        if was_full_step:
            has_friction = work.island.has_friction
            if has_friction and update_friction(work, tolerance, friction_rounds, worst):
                find_errors(work, h, tolerance, False)
                set_changed, friction_rounds = True, friction_rounds + 1
            elif worst <= tolerance:
                return True
        plain_steps = plain_steps + 1 if was_full_step and not set_changed else 0
        diverges = (
            plain_steps > tol.STEPS_TO_CONVERGE and worst > last
        ) or not worst < tol.BLOWN_UP
        if diverges or plain_steps > tol.MOST_PLAIN_STEPS:
            break
        if not is_factored(work):
            factor(work)
        substitute(work)
        was_full_step, last = take_step(work), worst
    return False


@inlined
def find_errors(work: Workspace, h: float, tolerance: float, release: bool) -> tuple[float, bool]:
    """Returns the worst. With `release`, frees each row that its bound holds back, and says so."""
    nodes, worst, released = work.nodes, 0.0, False
    for row in work.rows[: work.island.rows]:
        rate = central_rate(nodes, row, h) if row.is_central else general_rate(work, row, h)
        error = row.error = rate + row.bias + row.compliance * row.impulse
        row.correction = -error  # `substitute` begins from this
        if not row.is_free:
            room = row.high - row.impulse if error < 0 else row.impulse - row.low
            if not (release and room > 0 and abs(error) > tolerance):
                continue
            row.is_free = released = True
        if not abs(error) <= worst:  # a NaN is the worst of all
            worst = abs(error)
    return worst, released


@inlined
def take_step(work: Workspace) -> bool:
    """Correct the impulses. Returns False if a bound stopped that: its row is then not free."""
    island, share, is_full_step = work.island, 1.0, True
    if not (island.only_rigid_links and island.rows == island.joint_rows):  # those have no bounds
        for row in work.rows[: island.rows]:
            wanted = row.impulse + share * row.correction
            if wanted < row.low or wanted > row.high:
                share = ((row.low if wanted < row.low else row.high) - row.impulse) / row.correction
    for row in work.rows[: island.rows]:
        if row.is_free:
            impulse = row.impulse + share * row.correction
            beyond = impulse + tol.AT_BOUND * row.correction
            if beyond < row.low or beyond > row.high:
                impulse = row.low if beyond < row.low else row.high
                row.is_free = is_full_step = False
            apply_impulse(work, row, impulse - row.impulse)
            row.impulse = impulse
    return is_full_step
