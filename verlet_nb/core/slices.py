"""NumPy arrays that share memory, and how a copy or a file keeps them so."""

import itertools
from collections.abc import Collection
from typing import Any

import numpy as np

from .checks import Array

Layouts = dict[int, tuple[Array, Any]]  # by id: the array to copy, and where in it a slice lies


def layouts(arrays: dict[int, Array]) -> Layouts:
    found: Layouts = {key: (array, None) for key, array in arrays.items()}
    for array in entangled(arrays.values()):
        if array is not owner(array):
            found[id(array)] = (
                owner(array),
                (array.shape, array.dtype, offset(array), array.strides),
            )
    return found


def copied(arrays: Layouts) -> dict[int, Array]:
    owners: dict[int, Array] = {}
    copies = {}
    for key, (array, place) in arrays.items():
        if (copy := owners.get(id(array))) is None:
            copy = owners[id(array)] = array.copy("K")
        copies[key] = np.ndarray(place[0], place[1], copy, place[2], place[3]) if place else copy
    return copies


def owner(array: Array) -> Array:
    """The array whose memory this one uses: itself, unless it is a slice."""
    return array.base if type(array.base) is np.ndarray else array


def entangled(arrays: Collection[Array]) -> list[Array]:
    """Those of the arrays whose owner has parts that overlap, so that an edit may show in two."""
    if len({id(a if a.base is None else a.base) for a in arrays}) == len(arrays):  # as is usual
        return []
    families: dict[int, list[Array]] = {}
    for array in arrays:
        if array.size and owner(array).flags.forc and not array.dtype.hasobject:
            families.setdefault(id(owner(array)), []).append(array)
    return [array for family in families.values() if _any_overlap(family) for array in family]


def _any_overlap(family: list[Array]) -> bool:
    neighbours = itertools.pairwise(sorted(family, key=_lowest)) if len(family) > 1 else ()
    return any(np.may_share_memory(a, b) for a, b in neighbours)


def _lowest(array: Array) -> int:
    backwards = (min(0, (n - 1) * stride) for n, stride in zip(array.shape, array.strides))
    return offset(array) + sum(backwards)


def offset(array: Array) -> int:
    """Where in its owner an array begins, in bytes."""
    return array.ctypes.data - owner(array).ctypes.data
