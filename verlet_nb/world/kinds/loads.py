"""Loads: added forces and torques that are constant, and so are data and not functions."""

import numpy as np

from ...core.checks import require_within
from ..parts import MAX_FORCE, Applied, Kind, Parts
from ..rebuild import Rebuild
from ..tables import Row, table


class Load(Row):
    """Its name is in the Structure's `load_names`."""

    point: int  # for a torque, the centre of the part that it turns,
    against: int  # and that of the part which takes its reaction; or -1
    fx: float  # N
    fy: float
    torque: float  # N·m, anticlockwise
    added: bool


def add_load(s: Parts, load: Applied, **values: float) -> None:
    s.add("loads", table(Load, 1, point=load.point, against=load.against, **values))
    s.load_names += (load.name,)


def newtons(s: Parts) -> np.ndarray:
    """Of all together, on each point: (n, 2)."""
    sums = [np.bincount(s.loads["point"], s.loads[axis], len(s.points)) for axis in ("fx", "fy")]
    return np.column_stack(sums)


def check(s: Parts) -> None:
    rows = s.loads
    require_within("a point in loads", rows["point"], 0, len(s.points) - 1)
    require_within("a point in loads", rows["against"], -1, len(s.points) - 1)
    for column in ("fx", "fy", "torque"):
        require_within(f"a load's {column}", rows[column], -MAX_FORCE, MAX_FORCE)
    if not s.can_spin()[rows["point"][rows["torque"] != 0]].all():
        raise ValueError("a torque in loads is on a point that cannot spin")
    if [*map(type, s.load_names)] != [str] * len(rows):
        raise ValueError(f"load_names must be {len(rows)} names, one for each load")


def put_back(rebuild: Rebuild) -> None:
    names = rebuild.now.load_names
    kept, rows = rebuild.on_points("loads", ["point", "against"], np.array(names))
    rebuild.new.add("loads", rows)
    rebuild.new.load_names += tuple(names[k] for k in kept)


KIND = Kind("loads", Load, {}, check, put_back)
