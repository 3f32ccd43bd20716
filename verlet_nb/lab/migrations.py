"""Bring the state in an older file up to date, one version at a time. See docs/files.md.

The names here are those of old files, so they never follow a renaming in the code.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..core.copying import State
from ..world.companions import size
from .encoding import table_from


class Saved(NamedTuple):
    """The two sections of a file that hold the state, decoded."""

    state: State  # what the built-in classes declare
    attributes: State  # what a user's class has besides


class Context(NamedTuple):
    bases: list[str]  # the names of the built-in classes that the model's class is, or comes from
    fresh: Saved  # the state of a new model with the file's parameters


def migrated(saved: Saved, version: int, context: Context) -> Saved:
    for step in STEPS[version - 1 :]:
        saved = step(saved, context)
    return saved


# Version 1 held `vars(model)`. Each class's attributes, with a new name if it is not just the
# old one without its underscore:
ATTRIBUTES_1 = {
    "World": "held disturbed bodies traced _hand _trail _substeps _compromise _positions "
    "_velocities _anchors _lengths _tensions _points _links _angles _obstacles _by_hand _removed",
    "CutTheRope": "status _ended _stars",
    "Spider": "_spider _heading _feet",
    "Spring": "_hanging",
    "Tree": "_levels",
    "Walker": "_turn _way _frame _motor",
    "Chain": "target _positions _steered",
    "Race": "positions velocities _paths _owed",
    "Rain": "_random _places _velocities _radii _checked_drops _fallen _drained _created _mist "
    "_placed",
}
RENAMED_1 = {
    "_removed": "energy_removed", "_ended": "end_time", "_hanging": "hanging_length",
    "_turn": "crank_angle", "_way": "direction", "_frame": "frame_points", "_motor": "motor_links",
    "_owed": "time_owed", "_places": "positions", "_placed": "added_drops",
}  # fmt: skip


def from_version_1(saved: Saved, context: Context) -> Saved:
    state, attributes = {}, dict(saved.state)
    ours = [name for base in context.bases for name in ATTRIBUTES_1.get(base, "").split()]
    for name in ("time", *ours):
        if name in attributes:
            state[RENAMED_1.get(name, name.lstrip("_"))] = attributes.pop(name)
    if "World" in context.bases:
        _world_from_version_1(state, context.fresh.state)
        state["companions"] = _companions_1(state, attributes, context.fresh.attributes)
    if "Projectile" in context.bases:  # it did not note where it landed
        state |= {"flight": "unknown" if state["time"] else "flying", "landing": 0.0}
    return Saved(state, attributes)


def _world_from_version_1(state: State, fresh: State) -> None:
    """It knew only whether any part came from outside. Those that `build` makes come first."""
    by_hand, points, links = state.pop("by_hand"), state["points"], state["links"]
    built = {}
    for kind in ("points", "links", "angles", "obstacles"):
        rows = state[kind]
        made = np.count_nonzero(~fresh[kind]["added"]) if by_hand else len(rows)
        built[kind] = min(made, len(rows))
        state[kind] = {name: rows[name] for name in rows.dtype.names}
        state[kind]["added"] = np.arange(len(rows)) >= made
    state["pinned"] = state["points"].pop("pinned").copy()
    state["start_pinned"] = state["points"].pop("built_pinned").copy()
    state["cut"] = state["links"].pop("cut").copy()
    state["links"]["length"] = state["links"].pop("built_length")
    state["links"]["measured"] = np.zeros(len(links), bool)
    for name in ("friction", "static_friction"):  # the world's
        state["obstacles"][name] = np.full(len(state["obstacles"]["added"]), -1.0)
    for kind in built:
        state[kind] = table_from(state[kind])

    n, bodies = built["points"], state["bodies"][: len(fresh["built_looks"]) if by_hand else None]
    start: dict[str, Any] = {
        "positions": np.column_stack([points["x"], points["y"]])[:n],
        "velocities": np.column_stack([points["vx"], points["vy"]])[:n],
        "lengths": links["built_length"][: built["links"]].copy(),
        "looks": [(body.color, body.width, body.dots, body.fill) for body in bodies],
    }
    state |= {f"start_{name}": value for name, value in start.items()}
    # Its Reset kept the start of a world with added parts, and built any other afresh.
    start |= {"pinned": state["start_pinned"][:n], "traced": state["traced"]}
    for name, value in start.items():
        made = fresh[f"built_{name}"] if by_hand else value
        state[f"built_{name}"] = made[: None if name == "traced" else len(value)].copy()
    state["begun"] = bool(state["substeps"] or state["disturbed"])
    state["has_additions"] = by_hand
    state |= {"wound": state["lengths"].copy(), "driven": [], "averaged": False}
    state |= {"thermal": 0.0, "work": 0.0, "booked": None, "relaxed": False}  # the books open now


def _companions_1(state: State, attributes: State, fresh: State) -> list[str]:
    """The attributes that have gained no more entries than the world has gained parts."""
    added = sum(state[kind]["added"].sum() for kind in ("points", "links", "obstacles"))
    names = sorted(attributes.keys() & fresh.keys())
    return [name for name in names if 0 < size(attributes[name]) - size(fresh[name]) <= added]


STEPS: list[Callable[[Saved, Context], Saved]] = [from_version_1]
VERSION = len(STEPS) + 1
