"""Solve A·correction = -error for the free rows, where A = J·M⁻¹·Jᵀ + compliance = L·D·Lᵀ.

Two rows meet in A only if they share a moving node, so A is sparse. In a good order, L is too.
"""

from ....core.jit import helper, inlined
from ... import tolerances as tol
from ...geometry import find_root
from ..workspace import MORE_ENTRIES, Constraint, Pivot, Workspace


@helper
def order_rows(work: Workspace) -> bool:
    """Choose the order, and lay out L. Returns whether that is cheap enough to use.

    Eliminating a row makes one group of its nodes, and all the rows of a group then meet. So the
    rows whose groups have the fewest others go first: the rule of minimum degree.
    """
    island, pivots = work.island, work.pivots
    for block in work.blocks[: island.blocks]:
        group = work.groups[block.node]
        group.parent, group.first_block, group.degree = block.node, -1, 0
    for r, pivot in enumerate(pivots[: island.rows]):
        pivot.place, pivot.last_column, pivot.first_left, pivot.sum = -1, -1, -1, 0.0
        list_blocks(work, work.rows[r])
    done, limit, work.method.entries = 0, 1, 0
    budget = tol.MOST_FACTOR_WORK + tol.MOST_FACTOR_WORK_A_ROW * island.rows
    while done < island.rows:
        for r, pivot in enumerate(pivots[: island.rows]):
            if pivot.place < 0 and degree(work, work.rows[r]) <= limit:
                if work.method.entries + limit > len(work.entries):
                    work.usage.stop_reason = MORE_ENTRIES
                    return False
                pivot.place, work.order[done], done = done, r, done + 1
                count = eliminate(work, r)
                budget -= count * count // 2
                if budget < 0:
                    return False
        limit += 1 + limit // tol.DEGREE_STEPS
    for block in work.blocks[: island.blocks]:
        work.groups[block.node].first_block = -1
    for place in range(island.rows - 1, -1, -1):
        list_blocks(work, work.rows[work.order[place]])
        sort_column(work, pivots[work.order[place]])
    return True


@helper
def list_blocks(work: Workspace, row: Constraint) -> None:
    """Put each of a row's blocks first in the list of its node."""
    for k in range(row.first_block, row.stop_block):
        block = work.blocks[k]
        group, block.next = work.groups[block.node], -1
        if block.moves:
            block.next, group.first_block, group.degree = group.first_block, k, group.degree + 1


@helper
def degree(work: Workspace, row: Constraint) -> int:
    """How many other rows it meets, at most."""
    groups, total, last = work.groups, 0, -1
    for k in range(row.first_block, row.stop_block):
        root = find_root(groups, groups[work.blocks[k].node].parent)
        if work.blocks[k].moves and root != last:
            total, last = total + groups[root].degree - 1, root
    return total


@helper
def eliminate(work: Workspace, r: int) -> int:
    """Join the groups of row r. The rows that they still have are the entries of its column.

    Returns how many those are.
    """
    method, groups, pivot, row = work.method, work.groups, work.pivots[r], work.rows[r]
    joined, first, start = -1, -1, method.entries
    for own in work.blocks[row.first_block : row.stop_block]:
        root = find_root(groups, groups[own.node].parent)
        if own.moves and root != joined:
            joined, k = root if joined < 0 else joined, groups[root].first_block
            groups[root].parent = joined
            while k >= 0:
                block = work.blocks[k]
                other, following = work.pivots[block.row], block.next
                if other.place < 0 and other.last_column != r:
                    entry, other.last_column = work.entries[method.entries], r
                    entry.row, entry.column, method.entries = block.row, r, method.entries + 1
                    block.next, first = first, k
                k = following
    pivot.first_below, pivot.stop_below = start, method.entries
    groups[joined].first_block, groups[joined].degree = first, method.entries - start
    return method.entries - start


@helper
def sort_column(work: Workspace, pivot: Pivot) -> None:
    """Put its entries in the order of their rows, and each in the list of its row."""
    entries, pivots = work.entries, work.pivots
    for k in range(pivot.first_below + 1, pivot.stop_below):
        row, j = entries[k].row, k
        while j > pivot.first_below and pivots[entries[j - 1].row].place > pivots[row].place:
            entries[j].row, j = entries[j - 1].row, j - 1
        entries[j].row = row
    for k in range(pivot.first_below, pivot.stop_below):
        own = pivots[entries[k].row]
        entries[k].next, own.first_left = own.first_left, k


@inlined
def factor(work: Workspace) -> None:
    """Work out L and D, a column at a time. A row that is not free gets a column of zeros."""
    rows, pivots, blocks, entries = work.rows, work.pivots, work.blocks, work.entries
    for r in work.order[: work.island.rows]:
        row, pivot = rows[r], pivots[r]
        pivot.compliance, pivot.inverse, pivot.value = -1.0, 0.0, 0.0
        if row.is_free:
            for k in range(row.first_block, row.stop_block):  # the column of A
                own, later = blocks[k], blocks[k].next
                while later >= 0:
                    block, node = blocks[later], work.nodes[own.node]
                    moving = node.inv_mass * (own.gx * block.gx + own.gy * block.gy)
                    pivots[block.row].sum += moving + node.inv_inertia * own.g_angle * block.g_angle
                    later = block.next
            value, k = row.inv_effective_mass + row.compliance, pivot.first_left
            while k >= 0:  # less each earlier column that meets it
                entry = entries[k]
                earlier = pivots[entry.column]
                scaled = entry.value * earlier.value
                value -= scaled * entry.value
                if scaled != 0 and k + 1 < earlier.stop_below:
                    for below in entries[k + 1 : earlier.stop_below]:
                        pivots[below.row].sum -= scaled * below.value
                k = entry.next
            pivot.value = value if value > row.compliance else row.compliance  # but for round-off
            pivot.compliance, pivot.inverse = row.compliance, 1 / pivot.value
        for k in range(pivot.first_below, pivot.stop_below):
            entry = entries[k]
            entry.value, pivots[entry.row].sum = pivots[entry.row].sum * pivot.inverse, 0.0
    work.method.is_factored = True


@inlined
def is_factored(work: Workspace) -> bool:
    """Has the last factor the same free rows, and nearly the same compliances?"""
    if not work.method.is_factored:
        return False
    for r, row in enumerate(work.rows[: work.island.rows]):
        change = work.pivots[r].compliance - (row.compliance if row.is_free else -1.0)
        if abs(change) > tol.STALE_COMPLIANCE * row.compliance:
            return False
    return True


@inlined
def substitute(work: Workspace) -> None:
    """Solve in place: each row's `correction` begins as the right-hand side."""
    rows, entries, pivots = work.rows, work.entries, work.pivots
    for entry in entries[: work.method.entries]:
        rows[entry.row].correction -= entry.value * rows[entry.column].correction
    for r, row in enumerate(rows[: work.island.rows]):
        row.correction *= pivots[r].inverse
    for k in range(work.method.entries - 1, -1, -1):
        entry = entries[max(k, 0)]  # the compiler then knows that it is not negative
        rows[entry.column].correction -= entry.value * rows[entry.row].correction
