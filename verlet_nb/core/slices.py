"""Find the NumPy arrays that share memory, so that a copy or a file can keep them so."""

import itertools

import numpy as np

from .checks import Array


def owner(array: Array) -> Array:
    """The array whose memory this one uses: itself, unless it is a slice."""
    return array.base if type(array.base) is np.ndarray else array


def entangled(arrays: list[Array]) -> list[Array]:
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
