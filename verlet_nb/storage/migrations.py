"""Bring the state in an older file up to date, one version at a time. See docs/files.md.

The names here are those of old files, so they never follow a renaming in the code.
"""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

import numpy as np

from ..core import notices
from ..core.copying import State
from ..core.language import tr
from ..core.start import joined, size
from ..core.state import equal
from ..world.parts import Body
from .encoding import table_from


class Saved(NamedTuple):
    """The two sections of a file that hold the state, decoded."""

    state: State  # what the built-in classes declare
    attributes: State  # what a user's class has besides


class Whole(NamedTuple):
    """The present state, and those of the model's Start if the user has changed that."""

    now: Saved
    built: Saved | None = None
    begun: Saved | None = None
    same_settings: bool = True


class Context(NamedTuple):
    bases: list[str]  # the names of the built-in classes that the model's class is, or comes from
    fresh: Saved  # the state of a new model with the file's parameters
    parameters: Collection[str]


def migrated(whole: Whole, version: int, context: Context) -> Whole:
    for step in STEPS[version - 1 :]:
        whole = step(whole, context)
    return whole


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


def from_version_1(whole: Whole, context: Context) -> Whole:
    state, attributes = {}, dict(whole.now.state)
    ours = [name for base in context.bases for name in ATTRIBUTES_1.get(base, "").split()]
    for name in ("time", *ours):
        if name in attributes:
            state[RENAMED_1.get(name, name.lstrip("_"))] = attributes.pop(name)
    if "World" in context.bases:
        _world_from_version_1(state, context.fresh.state)
        state["companions"] = _companions_1(state, attributes, context.fresh.attributes)
    if "Projectile" in context.bases:  # it did not note where it landed
        state |= {"flight": "unknown" if state["time"] else "flying", "landing": 0.0}
    return Whole(Saved(state, attributes))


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

    n, bodies = built["points"], state["bodies"][: len(fresh["bodies"]) if by_hand else None]
    start: dict[str, Any] = {
        "positions": np.column_stack([points["x"], points["y"]])[:n],
        "velocities": np.column_stack([points["vx"], points["vy"]])[:n],
        "lengths": links["built_length"][: built["links"]].copy(),
        "looks": _looks(bodies),
    }
    state |= {f"start_{name}": value for name, value in start.items()}
    # Its Reset kept the start of a world with added parts, and built any other afresh.
    start |= {"pinned": state["start_pinned"][:n], "traced": state["traced"]}
    fresh = fresh | {"looks": _looks(fresh["bodies"])}
    for name, value in start.items():
        made = fresh[name] if by_hand else value
        state[f"built_{name}"] = made[: None if name == "traced" else len(value)].copy()
    state["has_additions"] = by_hand
    state |= {"wound": state["lengths"].copy(), "driven": [], "averaged": False}
    state |= {"thermal": 0.0, "work": 0.0, "booked": None, "relaxed": False}  # the books open now


def _looks(bodies: list[Body]) -> list[tuple[Any, ...]]:
    return [(body.color, body.width, body.dots, body.fill) for body in bodies]


def _companions_1(state: State, attributes: State, fresh: State) -> list[str]:
    """The attributes that have gained no more entries than the world has gained parts."""
    added = sum(state[kind]["added"].sum() for kind in ("points", "links", "obstacles"))
    names = sorted(attributes.keys() & fresh.keys())
    return [name for name in names if 0 < size(attributes[name]) - size(fresh[name]) <= added]


def from_version_2(whole: Whole, context: Context) -> Whole:
    """A World and Rain noted their own starts. Any other model's differs from a new one's."""
    (state, attributes), fresh = whole.now, context.fresh
    for name in sorted(attributes.keys() & {*context.parameters}):  # its class gave ours up
        attributes[f"my_{name}"] = attributes.pop(name)
        notices.say(
            tr(
                "{name!r} is a parameter, so the saved attribute is now called 'my_{name}'.",
                name=name,
            )
        )
    built, begun = fresh, None
    if "World" in context.bases:
        _add_new_kinds(state, fresh.state)
        if "Atwood" in context.bases and fresh.state["links"]["string"][:1].any():
            _tie_atwood(state, fresh.state)
        built, begun = _world_from_version_2(whole.now, fresh)
    if "Chain" in context.bases:
        state["trail"] = np.zeros((0, 2))
    if "Rain" in context.bases:
        built, begun = _rain_from_version_2(state, fresh)
    if state["time"] == 0:
        noted = {"World", "Rain"} & {*context.bases}
        was, now = (each.attributes | ({} if noted else each.state) for each in (built, whole.now))
        if names := [name for name in was if not equal(was[name], now.get(name))]:
            notices.say(
                tr(
                    "This file's {names} is not what a new model starts with. Reset keeps it, as "
                    "a change of yours. If you did not change it, make a new model instead.",
                    names=", ".join(names),
                )
            )
        return Whole(whole.now, built)
    return Whole(whole.now, built, begun) if begun else Whole(whole.now)


def _add_new_kinds(state: State, fresh: State) -> None:
    """It had no balls, strings, rods, boxes or solid links."""
    _add_columns(state, {"points": {"inertia": 0.0}, "links": {"solid": False, "string": False}})
    state |= {name: fresh[name][:0] for name in ("pulleys", "wraps", "rigids")}
    state |= {name: np.zeros(len(state["points"])) for name in ("spins", "turns")}


def _tie_atwood(state: State, fresh: State) -> None:
    """Its string was a force. It is now link 0, so any other link moves up by one."""
    links, string = state["links"], fresh["links"][:1]
    state["links"] = table_from({n: np.append(string[n], links[n]) for n in links.dtype.names})
    for name in ("lengths", "wound", "built_lengths", "start_lengths", "cut", "tensions"):
        state[name] = np.append(fresh[name if name in fresh else "lengths"][:1], state[name])
    for body in state["bodies"]:
        body.links = range(body.links.start + 1, body.links.stop + 1)
    state |= {"pulleys": fresh["pulleys"][:1], "wraps": fresh["wraps"][:1]}


def _world_from_version_2(now: Saved, fresh: Saved) -> tuple[Saved, Saved | None]:
    state = now.state
    old = {name: state.pop(name) for name in [*state] if name.startswith(("built_", "start_"))}
    has_additions, companions = state.pop("has_additions"), state.pop("companions")
    state.pop("begun", None)
    points, links = state["points"], state["links"]
    del state["averaged"]
    state |= {"jerks": np.zeros(len(links)), "memories": np.zeros((0, 3))}
    n, m = len(old["built_pinned"]), len(old["built_lengths"])

    def at_start(version: str, points: Any, links: Any) -> State:
        """With this version of the built parts. Any others are as they were made."""
        x, v = (np.column_stack([points[a], points[b]]) for a, b in ("xy", ("vx", "vy")))
        lengths, pinned = links["length"].copy(), old[f"{version}_pinned"]
        x[:n], v[:n] = old[f"{version}_positions"], old[f"{version}_velocities"]
        lengths[:m], looks = old[f"{version}_lengths"], old[f"{version}_looks"]
        bodies = [Body(b.points, b.links, *look) for b, look in zip(state["bodies"], looks)]
        return fresh.state | {
            "points": points, "positions": x, "anchors": x.copy(), "velocities": v,
            "pinned": pinned, "driven": [i for i in fresh.state["driven"] if pinned[i]],
            "links": links, "lengths": lengths, "wound": lengths.copy(), "bodies": bodies,
            "cut": np.zeros(len(links), bool), "tensions": np.zeros(len(links)),
            "jerks": np.zeros(len(links)), "spins": np.zeros(len(x)), "turns": np.zeros(len(x)),
        }  # fmt: skip

    built = at_start("built", points[:n], links[:m]) | {"traced": old["built_traced"]}
    for kind in ("angles", "obstacles"):
        built[kind] = state[kind][: np.count_nonzero(~fresh.state[kind]["added"])]
    if not has_additions:
        return Saved(built, fresh.attributes), None
    begun = at_start("start", points, links) | {
        n: state[n] for n in ("angles", "obstacles", "traced")
    }
    begun["bodies"] += state["bodies"][len(begun["bodies"]) :]
    notes = dict(fresh.attributes)
    for name in (
        name for name in companions if type(notes.get(name)) is type(now.attributes[name])
    ):
        notes[name] = joined(notes[name], now.attributes[name], size(notes[name]))
    return Saved(built, fresh.attributes), Saved(begun, notes)


def _rain_from_version_2(state: State, fresh: Saved) -> tuple[Saved, Saved | None]:
    """It kept a list of the drops that were added at time 0, and counted them as `fallen`."""
    drops = [(x, np.full(len(x), v, complex), r) for x, r, v in state.pop("added_drops")]
    names, added = ("positions", "velocities", "radii"), sum(float((r**3).sum()) for *_, r in drops)
    if state["time"] == 0:
        state |= {"fallen": state["fallen"] - added, "added": float(added)}
        count = len(state["radii"]) - sum(len(x) for x, *_ in drops)
        built = state | {name: state[name][:count].copy() for name in names} | {"added": 0.0}
        return Saved(built, fresh.attributes), None
    state["added"], arrays = 0.0, zip(names, zip([fresh.state[name] for name in names], *drops))
    begun = fresh.state | {name: np.concatenate(parts) for name, parts in arrays}
    return fresh, Saved(begun | {"added": float(added)}, fresh.attributes) if drops else None


def from_version_3(whole: Whole, context: Context) -> Whole:
    """A World did not count its hits, and had fewer kinds of part."""
    for saved in filter(None, (whole.now, whole.built, whole.begun)):
        if "World" in context.bases:
            _world_from_version_3(saved.state, context.fresh.state)
    return whole


def _world_from_version_3(state: State, fresh: State) -> None:
    state |= {"hits": 0, "load_names": ()}
    state |= {
        name: fresh[name][:0] for name in ("attachments", "surfaces", "guides", "knots", "loads")
    }
    _add_columns(state, {"links": {"pushes": False}, "pulleys": {"wound": False}})
    _add_columns(state, {"obstacles": {"bounce": -1.0}})
    x, v = (state[name] @ (1, 1j) for name in ("positions", "velocities"))
    spans, state["spins"], state["turns"] = set(), state["spins"].copy(), state["turns"].copy()
    for first, height in state["rigids"][["a", "height"]].tolist():  # it kept no angle or spin
        center, stop = (first + 4, first + 5) if height else (first + 1, first + 3)
        side = x[first + 1] - x[first]
        state["turns"][center] = np.angle(side)
        state["spins"][center] = np.degrees(((v[first + 1] - v[first]) / side).imag)
        spans.add(range(first, stop))
    for body in state["bodies"]:
        body.is_rigid = body.points in spans


def _add_columns(state: State, tables: dict[str, dict[str, Any]]) -> None:
    for kind, columns in tables.items():
        rows = state[kind]
        more = {name: np.full(len(rows), value) for name, value in columns.items()}
        state[kind] = table_from({name: rows[name] for name in rows.dtype.names} | more)


STEPS: list[Callable[[Whole, Context], Whole]] = [from_version_1, from_version_2, from_version_3]
VERSION = len(STEPS) + 1
