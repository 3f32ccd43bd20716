"""A list of single forces, which a solver gives: an array with a row for each force on a point."""

import numpy as np

from ..core.checks import Array
from . import tolerances as tol
from .parts import Parts

# The columns. ON_BODY is 1 if it acts on the rod or the box of which POINT is the centre. SOURCE
# tells one link, part or piece of scenery from another. X and Y are where it acts, and TORQUE is a
# couple that comes with it. A contact has its normal in NX and NY.
POINT, ON_BODY, NAME, SOURCE, X, Y, FX, FY, TORQUE, NX, NY, COLUMNS = range(12)

# For NAME. The INERTIA is that of accurate/taut.py. NUDGES and TOUCHES are the classic solver's.
PULL, SPRUNG, HINGED, NORMAL, RUBBING, BENDING, HAND, INTERNAL, INERTIA, NUDGES, TOUCHES = range(11)
NAMES = (
    "tension", "spring", "tension", "normal", "friction", "bending", "hand", "internal", "tension",
    "tension", "contact",
)  # fmt: skip
IN_LINE = 1e-3  # the squared sine between two links under which they cannot bear a force across


def listed(s: Parts, points: Array, name: int | Array, source: int | Array, forces: Array) -> Array:
    """Rows for forces (n, 2) that act at these points. Those of no size are left out."""
    rows = np.zeros((len(points), COLUMNS))
    rows[:, POINT], rows[:, NAME], rows[:, SOURCE] = points, name, source
    rows[:, X:FX], rows[:, FX:TORQUE] = s.positions[points], forces
    return rows[forces.any(axis=1)]


def of_links(s: Parts, tensions: Array) -> Array:
    """The pulls of links and springs that have these tensions (N). Strings have none."""
    a, b = s.ends().T
    along = s.positions[b] - s.positions[a]
    sizes = np.hypot(*along.T)[:, None]
    along *= (sizes > tol.HINGE_LENGTH) / (sizes + 1e-300)  # a hinge has no direction
    pulls = along * (tensions * ~s.links["string"])[:, None]
    names, sources = np.where(s.links["k"] > 0, SPRUNG, PULL), -1 - np.arange(len(a))
    return np.vstack([listed(s, a, names, sources, pulls), listed(s, b, names, sources, -pulls)])


def along_links(s: Parts, tensions: Array, totals: Array) -> Array:
    """Share each point's total force (n, 2) among its links, as near to these tensions as can be.

    What no link can give is left over, as one more force.
    """
    (a, b), links = s.ends()[~s.cut].T, np.tile(np.flatnonzero(~s.cut), 2)
    points, ways = np.append(a, b), s.positions[np.append(b, a)] - s.positions[np.append(a, b)]
    ways /= np.hypot(*ways.T)[:, None] + 1e-300
    pulls, rest, spans = ways * tensions[links, None], totals.copy(), np.zeros((len(totals), 2, 2))
    np.subtract.at(rest, points, pulls)
    np.add.at(spans, points, ways[:, :, None] * ways[:, None, :])
    shares = (np.linalg.pinv(spans, IN_LINE, hermitian=True) @ rest[..., None])[points, :, 0]
    more = ways * (ways * shares).sum(axis=1, keepdims=True)
    np.subtract.at(rest, points, more)
    every = np.arange(len(totals))
    names = np.where(np.isin(every, points), NUDGES, TOUCHES)
    return np.vstack(
        [listed(s, points, PULL, links, pulls + more), listed(s, every, names, 0, rest)]
    )
