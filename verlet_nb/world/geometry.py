"""Small pieces of plane geometry."""

import math
from typing import Any, Protocol

import numpy as np

from ..core.checks import XY, Array
from ..core.jit import Column, helper
from . import tolerances as tol


class Joint(Protocol):
    """A row for an angle, of either solver."""

    rest: float
    play: float


@helper
def joint_offset(joint: Joint, ux: float, uy: float, vx: float, vy: float) -> float:
    """The angle from arm u to arm v, less the joint's rest angle: radians, from -π to π."""
    offset = math.atan2(ux * vy - uy * vx, ux * vx + uy * vy) - joint.rest
    return offset - 2 * math.pi * math.floor(offset / (2 * math.pi) + 0.5)


@helper
def joint_error(joint: Joint, ux: float, uy: float, vx: float, vy: float) -> float:
    """How far (radians) the joint is bent beyond its free play."""
    offset = joint_offset(joint, ux, uy, vx, vy)
    return offset - min(max(offset, -joint.play), joint.play)


@helper
def direction(dx: float, dy: float) -> tuple[float, float, float]:
    """A vector's direction and length. One with no length points up."""
    size = math.sqrt(dx * dx + dy * dy)
    if size < tol.NO_LENGTH:
        return 0.0, 1.0, size
    scale = 1 / size
    return dx * scale, dy * scale, size


@helper
def tangent(dx: float, dy: float, wider: float, near: float) -> tuple[float, float]:
    """The heading (radians) and the length of a taut string from one circle to the next.

    That is (dx, dy) away, and its radius is `wider` by so much, where a radius is negative if the
    string runs clockwise. Of the headings that differ by whole turns, this is the one `near`.
    """
    length = math.sqrt(max(dx * dx + dy * dy - wider * wider, 0.0))
    heading = math.atan2(dy * length - dx * wider, dx * length + dy * wider)
    return heading - 2 * math.pi * math.floor((heading - near) / (2 * math.pi) + 0.5), length


def as_complex(vectors: Array) -> Array:
    """An (n, 2) array as x + iy. It is a view, so a change to it changes them."""
    return vectors.view(complex)[:, 0]


def opening(a: Array, b: Array, c: Array) -> Array:
    """The angle (radians) at each b, from a to c. All are (n, 2)."""
    return np.angle(((c - b) @ (1, 1j)) * ((a - b) @ (1, -1j)))


def crossed(starts: Array, ends: Array, p: XY, q: XY) -> Array:
    """Which of the segments from `starts` to `ends` does the stroke from p to q cross or touch?"""

    def side(a: Array | XY, b: Array | XY, c: Array | XY) -> Array:
        u, v = np.subtract(b, a), np.subtract(c, a)
        return np.sign(u[..., 0] * v[..., 1] - u[..., 1] * v[..., 0])

    splits_ends = side(p, q, starts) != side(p, q, ends)
    return splits_ends & (side(starts, ends, p) != side(starts, ends, q))


def components(count: int, a: Array, b: Array) -> Array:
    """For each of `count` things, the first that it is joined to, if each a is joined to its b."""
    root = np.arange(count)
    while (root[a] != root[b]).any():
        np.minimum.at(root, np.maximum(root[a], root[b]), np.minimum(root[a], root[b]))
        while (root != root[root]).any():
            root = root[root]
    return root


@helper
def find_root(table: Column[Any], i: int) -> int:
    """Union-find: the row that all `parent`s lead to from row i. This shortens the way, too."""
    while table[i].parent != i:
        table[i].parent = table[table[i].parent].parent
        i = table[i].parent
    return i
