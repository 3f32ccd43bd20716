"""Merge the drops that touch, until none do. Vectors are complex numbers, x + iy."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..core.checks import Array, number
from ..core.grid import Grid

CROWD = 1000  # new drops: fewer are never too many to test pair by pair


class Drops(NamedTuple):
    places: Array
    velocities: Array
    radii: Array


class Rule(NamedTuple):
    """How two drops become one."""

    radius: Callable[[float, float], float]
    to_center: bool  # of mass; or else to the lower one


def xy(vectors: Array) -> Array:
    """The same numbers, seen as an (n, 2) array."""
    return vectors.view(float).reshape(-1, 2)


def merge_all(
    rule: Rule, drops: Drops, moving: Array, moves: Array, checked_drops: int, landed_from: int
) -> tuple[Array, float]:
    """Merge in place. Returns which drops are left, and the Σr³ that the rule made from nothing.

    `drops` are as they lie after the `moving` ones have made their `moves`. The
    first `checked_drops` did not overlap before that, and those from index `landed_from` on were
    not there during the moves. Only a drop that moved, is new or has grown can touch another.
    """
    places, _, radii = drops
    alive, active, made = np.ones(len(radii), bool), np.zeros(len(radii), bool), 0.0
    active[moving] = active[checked_drops:] = True
    if not active.any():
        return alive, made
    while len((crowded := _crowded_pairs(drops, alive, checked_drops))[0]):
        made += _merge_pairs(rule, drops, alive, *crowded)[1]
    # Each moving drop stands for a disc round its whole path, so that it jumps over none.
    grid = Grid(xy(places.copy()), radii.copy())
    grid.move(moving, xy(places[moving] - moves / 2), radii[moving] + np.abs(moves) / 2)
    paths, found = np.zeros(len(radii), complex), []
    paths[moving] = moves
    for i, j in grid.touching_batches(active, alive):
        closing = np.where(np.maximum(i, j) < landed_from, paths[i] - paths[j], 0)
        met = _nearest(places[i] - places[j], closing) <= radii[i] + radii[j]
        found.append((i[met], j[met]))
    i, j = map(np.concatenate, zip(*found))
    if len(i):
        grid.move(moving, xy(places[moving]), radii[moving])
    while len(i):
        grown, more = _merge_pairs(rule, drops, alive, i, j)
        made += more
        grid.move(grown, xy(places[grown]), radii[grown])
        active[:] = False
        active[grown] = True
        i, j = grid.touching(active, alive)
    return alive, made


def _crowded_pairs(drops: Drops, alive: Array, first_new: int) -> tuple[Array, Array]:
    """If new drops lie in heaps, some pairs of them that surely touch. All pairs would be n²."""
    new = first_new + np.flatnonzero(alive[first_new:])
    if len(new) < CROWD:
        return new[:0], new[:0]
    # Two drops of at least this radius must touch if they are in one cell 1.4 times as wide.
    least = 2 ** np.floor(np.log2(drops.radii[new]))
    column, row = np.floor(xy(drops.places[new] / (1.4 * least))).T
    if np.count_nonzero(np.diff(np.sort(1e7 * column + row + least))) > 2 / 3 * len(new):
        return new[:0], new[:0]  # most have a cell of their own
    order = np.lexsort((column, row, least))
    shares_cell = ~np.diff(np.column_stack([column, row, least])[order], axis=0).any(axis=1)
    return new[order[:-1][shares_cell]], new[order[1:][shares_cell]]


def _nearest(apart: Array, closing: Array) -> Array:
    """The least distance between two drops that end `apart`, having moved by `closing`."""
    back = (apart * closing.conj()).real / (np.abs(closing) ** 2 + 1e-300)
    return np.abs(apart - np.clip(back, 0, 1) * closing)


def _merge_pairs(rule: Rule, drops: Drops, alive: Array, i: Array, j: Array) -> tuple[Array, float]:
    """Merge each i with its j, or with whatever that has become. Returns the survivors."""
    involved = np.unique(np.concatenate([i, j]))
    left = dict(zip(involved.tolist(), zip(*(array[involved].tolist() for array in drops))))
    went_into: dict[int, int] = {}
    made = 0.0
    for a, b in zip(i.tolist(), j.tolist()):
        a, b = _survivor(went_into, a), _survivor(went_into, b)
        if a == b:
            continue
        a, b = (a, b) if a < b else (b, a)
        (p, u, r), (q, v, s) = left[a], left.pop(b)
        radius = rule.radius(r, s)
        if type(radius) is not float or not 1e-9 <= radius <= 1e6:  # a rule of the user's
            radius = number("the merged radius", radius, 1e-9, 1e6, "m")
        share = s**3 / (r**3 + s**3)
        lower = p if p.imag <= q.imag else q
        place = p + share * (q - p) if rule.to_center else lower
        left[a], went_into[b] = (place, u + share * (v - u), radius), a
        made += radius**3 - r**3 - s**3
    survivors = np.array(list(left))
    for array, values in zip(drops, zip(*left.values())):
        array[survivors] = values
    alive[list(went_into)] = False
    return survivors, made


def _survivor(went_into: dict[int, int], drop: int) -> int:
    while drop in went_into:
        onward = went_into[drop]
        went_into[drop] = went_into.get(onward, onward)  # shorten the way for next time
        drop = onward
    return drop
