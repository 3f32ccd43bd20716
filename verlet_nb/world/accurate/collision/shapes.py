"""List a Structure's solid shapes, and the pairs of them that must not collide."""

import itertools

import numpy as np

from ....core.checks import Array
from ... import tolerances as tol
from ...geometry import components
from ...parts import Parts
from ...tables import table
from ..workspace import BOX, CORNER, DISC, LINK_END, PARTICLE, SOLID_LINK, Shape


def solid_links(s: Parts) -> Array:
    is_solid = s.links["solid"] & (s.links["stiffness"] > 0) & ~s.cut
    return is_solid & (s.links["length"] > tol.HINGE_LENGTH)


def make_shapes(s: Parts, points: Array) -> tuple[Array, Array]:
    """The Shapes, and the pairs that are excluded. The plan's rigid bodies learn their shapes."""
    n, radii = len(s.points), points["radius"]
    solid = solid_links(s)
    if not (solid.any() or radii.any() or len(s.rigids)):
        return table(Shape, 0), np.zeros(0, np.int64)
    (a, b), lengths = s.ends()[solid].T, s.links["length"][solid]
    shortest = np.full(len(points), np.inf)  # of the solid links at each point
    np.minimum.at(shortest, np.append(a, b), np.tile(lengths, 2))

    rigids, bodies = s.rigids[s.rigids["solid"]], n + np.flatnonzero(s.rigids["solid"])
    boxes = _shapes(BOX, points, bodies, bodies, rigids["width"], rigids["height"] == 0)
    boxes["half_width"], boxes["half_height"] = rigids["width"] / 2, rigids["height"] / 2
    boxes["size"] = np.maximum(rigids["width"], rigids["height"]) / 2
    pins = np.bincount(points["rigid"][:n][s.pinned] + 1, minlength=len(points) + 1)[1:]
    boxes["fixed"], points["shape"][bodies] = pins[bodies] > 1, range(len(bodies))

    in_box = np.isin(points["rigid"], bodies)
    discs = np.flatnonzero(radii)
    ends = np.flatnonzero((radii == 0) & (shortest < np.inf) & ~in_box)
    owner = np.where(in_box, points["shape"][points["rigid"]], points["shape"])
    owner[np.append(discs, ends)] = len(boxes) + np.arange(len(discs) + len(ends))
    fixed = s.attachments["point"]  # such a point has no shape, but its host's stands for it
    in_box[fixed], owner[fixed] = False, owner[s.attachments["host"]]
    corners = np.flatnonzero(in_box & (points["local_x"] != 0) & solid.any())
    is_lone = (radii[:n] == 0) & (points["rigid"][:n] < 0) & ~points["is_joined"][:n]
    particles = np.flatnonzero(is_lone)
    shapes = np.concatenate(
        [
            boxes,
            _shapes(DISC, points, discs, discs, tol.DISC_SIZE * radii[discs], False),
            _shapes(LINK_END, points, ends, ends, shortest[ends], True),
            _shapes(CORNER, points, corners, corners, np.inf, False),
            _shapes(SOLID_LINK, points, a, b, lengths, True),
            _shapes(PARTICLE, points, particles, particles, np.inf, False),
        ],
        dtype=boxes.dtype,
    )
    owner[particles] = np.arange(len(shapes) - len(particles), len(shapes))
    points["has_shape"][np.append(shapes["a"], shapes["b"])] = True
    points["has_shape"][:n] |= in_box[:n]
    points["has_shape"][n:] = False
    shapes["owner_a"], shapes["owner_b"] = owner[shapes["a"]], owner[shapes["b"]]
    return shapes, _excluded_pairs(s, owner, len(shapes))


def _shapes(
    kind: int, points: Array, a: Array, b: Array, length: Array | float, thin: Array | bool
) -> Array:
    p, q = points[a], points[b]
    return table(
        Shape, len(a), kind=kind, a=a, b=b, radius=np.minimum(p["radius"], q["radius"]),
        assembly=np.maximum(p["assembly"], q["assembly"]), fixed=p["pinned"] & q["pinned"],
        size=length / 2, is_thin=thin, scale=np.minimum(p["scale"], q["scale"]),
    )  # fmt: skip


def _excluded_pairs(s: Parts, owner: Array, count: int) -> Array:
    """A key for each two shapes that are hinged together, or linked too closely to part.

    Two points that cannot spin never collide if they are linked.
    """
    links, ends = s.links[~s.cut], s.ends()[~s.cut]
    p, q = s.points[links["a"]], s.points[links["b"]]
    plain = (p["radius"] * q["radius"] > 0) & (p["inertia"] + q["inertia"] == 0) & ~links["string"]
    touching = (p["radius"] + q["radius"]) * (1 - tol.LENGTH_ROUND_OFF)
    close = links["length"] <= touching + tol.HINGE_LENGTH * (p["radius"] == 0)
    pairs = [owner[ends[plain | close]]]
    hinges = ends[links["length"] <= tol.HINGE_LENGTH]
    joint, hinged = components(len(s.points), *hinges.T), np.unique(hinges)
    in_order = sorted(hinged[owner[hinged] >= 0].tolist(), key=joint.__getitem__)
    for _, together in itertools.groupby(in_order, joint.__getitem__):
        pairs += [np.array([two]) for two in itertools.combinations(owner[[*together]], 2)]
    low, high = np.sort(np.concatenate(pairs).astype(np.int64)).T
    return np.unique((low * count + high)[low >= 0])
