"""Which method solves an island's rows.

Newton's method is exact, and is used for as long as its factor is cheap. A larger island is
*iterative*: it gets a few Gauss-Seidel sweeps. A *pile* is an island that is mostly contacts. It
gets sweeps first, since its contacts open and close too often for Newton's method while it moves.
"""

from ....core.jit import inlined
from ... import tolerances as tol
from ..workspace import Workspace
from .ldl import order_rows


@inlined
def choose_method(work: Workspace) -> None:
    """Order the rows, unless that is done. An iterative island stays so for its interval."""
    method = work.method
    if work.island.rows and not method.is_iterative:
        if method.ordered_blocks != work.island.blocks:
            method.ordered_blocks = 0  # in case of an interrupt
            method.is_too_costly = not order_rows(work)
            method.ordered_blocks = work.island.blocks
        method.is_iterative = method.is_too_costly


@inlined
def is_pile(work: Workspace) -> bool:
    joints = work.island.joint_rows
    return work.island.rows > max(tol.PILE_ROWS + joints, tol.PILE_RATIO * joints)


@inlined
def is_approximate(work: Workspace) -> bool:
    """Are a few sweeps all that it gets, for now?"""
    method = work.method
    return method.is_iterative or (method.newton_backoff > tol.FREE_BACKOFF and is_pile(work))
