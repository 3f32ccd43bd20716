"""Which method solves an island's rows.

Newton's method is exact, and is used for as long as its factor is cheap. A larger island is
*iterative*: it gets a few Gauss-Seidel sweeps. A *pile* is an island that is mostly contacts,
or a heap of solid links. It gets sweeps first, since its contacts open and close too often for
Newton's method while it moves.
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
    """Has it many contacts; and is it mostly those, or a rope or the like that lies on itself?"""
    rows, joints = work.island.rows, work.island.joint_rows
    is_heaped = rows > tol.PILE_RATIO * joints or work.island.sides > tol.PILE_SIDES
    return rows > tol.PILE_ROWS + joints and is_heaped


@inlined
def is_approximate(work: Workspace) -> bool:
    """Are a few sweeps all that it gets, for now?"""
    method = work.method
    return method.is_iterative or (method.newton_backoff > tol.FREE_BACKOFF and is_pile(work))
