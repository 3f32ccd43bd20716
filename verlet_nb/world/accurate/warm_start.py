"""The warm-start cache: each solve begins from the forces that the last one found.

Rows are made anew as things move, so a force is kept under a point and a key. An island keeps its
step size there too, and how Newton's method has fared, under its first point. Between frames the
cache is the Structure's `memories`, so the numbers here are part of the format of a saved file.
"""

from ...core.jit import helper, inlined
from .workspace import MORE_ROWS, CacheEntry, Constraint, Workspace

KEY_STRIDE = 32.0  # more than twice the number of kinds
STEP_SIZE_KEY, NEWTON_KEY = -1.0, -2.0
BACKOFF_STRIDE = 1024  # more than any delay: a file has one number for both


@helper
def key_of(kind: int, number: int) -> float:
    """Tells a row from the others of its point. One more is the key of the row after it."""
    return KEY_STRIDE * number + 2 * kind


@helper
def find_cached(work: Workspace, point: int, key: float) -> int:
    """The index of the entry with this point and key. It is a new, empty one if there was none."""
    usage, k = work.usage, work.points[point].first_cached
    while k >= 0 and work.cache[k].key != key:
        k = work.cache[k].next
    if k < 0 and usage.cached == len(work.cache):
        usage.stop_reason, k = MORE_ROWS, 0
    elif k < 0:
        k, usage.cached = usage.cached, usage.cached + 1
        new = work.cache[k]
        new.force = new.rate = new.step_size = 0.0
        new.newton_delay, new.newton_backoff, new.point, new.key = 0, 0, point, key
        new.next, work.points[point].first_cached = work.points[point].first_cached, k
    work.cache[k].is_used = True
    return k


@inlined
def warm_start(work: Workspace, row: Constraint, point: int, key: float) -> None:
    """Give a new row the force and the rate of the last one that had this point and key."""
    row.cached = find_cached(work, point, key)
    row.force, row.last_rate = work.cache[row.cached].force, work.cache[row.cached].rate


@inlined
def island_entry(work: Workspace, key: float) -> CacheEntry:
    return work.cache[find_cached(work, work.nodes[1].point, key)]


@helper
def load_cache(work: Workspace) -> None:
    work.usage.cached, saved = 0, work.saved_cache
    for point in work.points:
        point.first_cached = -1
    for k in range(work.usage.saved):
        entry, value = work.cache[find_cached(work, int(saved[k, 0]), saved[k, 1])], saved[k, 2]
        entry.is_used = False
        if entry.key == STEP_SIZE_KEY:
            entry.step_size = value
        elif entry.key == NEWTON_KEY:
            entry.newton_backoff, entry.newton_delay = divmod(int(value), BACKOFF_STRIDE)
        else:
            entry.force = value


@helper
def store_cache(work: Workspace) -> None:
    """Keep the entries that were used, and that hold anything."""
    count, saved = 0, work.saved_cache
    for entry in work.cache[: work.usage.cached]:
        value = entry.force
        if entry.key == STEP_SIZE_KEY:
            value = entry.step_size
        elif entry.key == NEWTON_KEY:
            value = float(entry.newton_delay + BACKOFF_STRIDE * entry.newton_backoff)
        if entry.is_used and value != 0:
            saved[count, 0], saved[count, 1], saved[count, 2] = float(entry.point), entry.key, value
            count += 1
    work.usage.saved = count
