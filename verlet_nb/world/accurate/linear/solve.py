"""The one solve: the impulses that leave no row with an error, within their bounds.

It serves for moves, velocities, hits, projection and forces, which differ only in their biases.
constraints/rows.py defines the error, and `method.py` explains the choice of method.
"""

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ..constraints.rows import apply_impulses
from ..workspace import Workspace
from .friction import begin_friction
from .gauss_seidel import gauss_seidel
from .method import choose_method, is_approximate, is_pile
from .newton import newton

PSEUDO_TIME = 1.0  # s: turns a question about moves or accelerations into one about velocities


@inlined
def rate_tolerance(work: Workspace) -> float:
    """The error (m/s) at which a row counts as solved."""
    return tol.RATE_ERROR * work.island.speed + tol.LEAST_RATE_ERROR * work.island.scale


@helper
def solve(work: Workspace, h: float, tolerance: float, thorough: bool) -> bool:
    """Apply the impulses as they are, and correct them. Returns False if that fails.

    With an `h` above 0, the rates are those of a move of h seconds. Unless it is to be `thorough`,
    a pile gets only a few rounds: in motion it has too many changes, and at rest they add up.
    """
    island, method, pile = work.island, work.method, is_pile(work)
    approximate = is_approximate(work) and not thorough
    if island.has_friction:
        begin_friction(work, approximate)
    if not method.measures_in_sweep:
        apply_impulses(work, 1.0)
    if thorough or not pile:
        choose_method(work)
    if not method.is_iterative and (thorough or not (pile or island.is_soft_net)):
        if newton(work, h, tolerance, tol.NEWTON_ROUNDS):
            return True
        if h > work.step.shortest_mean or not island.has_friction:
            return False
        # No shorter substep will help: Coulomb's law can leave Newton's method going in circles.
        change = gauss_seidel(work, h, tolerance, tol.THOROUGH_SWEEPS)
        return change * h <= tol.SWEEP_OVERLAP * island.scale
    enough = tolerance + (tol.SWEEP_ERROR * island.scale if approximate else 0.0)
    change = gauss_seidel(work, h, enough, sweeps_for(work, thorough))
    converged = change <= enough
    if pile and change * h > tol.PILE_OVERLAP * island.scale:
        return False
    if pile and not (converged or method.is_iterative):
        try_newton_on_pile(work, h, tolerance)
    return True


@inlined
def sweeps_for(work: Workspace, thorough: bool) -> int:
    if thorough:
        return tol.THOROUGH_SWEEPS
    if is_pile(work):
        return tol.PILE_SWEEPS
    return (
        1 if work.island.is_soft_net or work.island.rows >= tol.LARGE_NET_ROWS else tol.NET_SWEEPS
    )


@helper
def try_newton_on_pile(work: Workspace, h: float, tolerance: float) -> None:
    """While it fails, as in motion, try it ever less often."""
    method = work.method
    if method.newton_delay > 0:
        method.newton_delay -= 1
        return
    choose_method(work)
    # A tower that starts at rest must find its forces at once, since sweeps would let it sag.
    is_tower = work.island.speed < tol.STILL * work.island.scale and method.newton_backoff == 0
    rounds = tol.NEWTON_ROUNDS if is_tower else tol.PILE_NEWTON_ROUNDS
    if not method.is_iterative and newton(work, h, tolerance, rounds):
        method.newton_backoff = 0
        return
    if method.newton_backoff < tol.MOST_BACKOFF:
        method.newton_backoff += 1 + method.newton_backoff // 2
    method.newton_delay = max(0, method.newton_backoff - tol.FREE_BACKOFF)
    gauss_seidel(work, h, tolerance, tol.PILE_SWEEPS)
