"""What `contact` has said of a pair of surfaces, or of all that one part touches."""

from typing import Any

from ...core import checks
from ...core.checks import brief, require_within
from ...core.language import tr
from ..parts import MAX_FRICTION, Kind, Parts
from ..rebuild import Rebuild
from ..tables import Row, table

FLOOR, WALLS, ANYTHING = -1, -2, -3  # in place of the other part
NAMED = {"floor": FLOOR, "walls": WALLS}
MOST = {
    "friction": MAX_FRICTION, "static_friction": MAX_FRICTION, "bounce": 1,
    "rolling_friction": MAX_FRICTION, "sticky": 1,
}  # fmt: skip


class Surface(Row):
    """Each part is known by the point at its centre. A coefficient that was not given is -1."""

    a: int
    b: int
    friction: float
    static_friction: float
    bounce: float
    rolling_friction: float
    sticky: float  # 1 or 0
    added: bool


def coefficients(**given: Any) -> dict[str, float]:
    """Checked columns for a table, with -1 in place of None."""
    found = {
        name: -1 if value is None else checks.number(name, value, 0, MOST[name])
        for name, value in given.items()
    }
    if 0 <= (static := found["static_friction"]) < (kinetic := found["friction"]):
        raise ValueError(f"static_friction must be at least friction, {kinetic:g}, not {static:g}")
    return found


def add_surface(s: Parts, a: Any, b: Any, sticky: bool | None, **given: Any) -> None:
    one, other = s.part("a", a), ANYTHING
    if isinstance(b, str):
        other = NAMED[checks.choice("b, if it is no part,", b, tuple(NAMED))]
    elif b is not None and (other := s.part("b", b)) == one:
        raise ValueError(f"a contact needs two parts, but {brief(a)} and {brief(b)} are one")
    flag = None if sticky is None else float(checks.flag("sticky", sticky))
    found = coefficients(**given, sticky=flag)
    if max(found.values()) < 0:
        raise TypeError(f"contact() needs at least one of: {', '.join(MOST)}")
    may_roll = other == ANYTHING or s.points["inertia"][[one, other if other >= 0 else one]].any()
    if found["rolling_friction"] > 0 and not may_roll:
        raise ValueError(f"rolling_friction needs a ball, and point {one} is none")
    s.add("surfaces", table(Surface, 1, a=one, b=other, **found))


def check(s: Parts) -> None:
    require_within("a part in surfaces", s.surfaces["a"], 0, len(s.points) - 1)
    require_within("a part in surfaces", s.surfaces["b"], ANYTHING, len(s.points) - 1)
    for name, most in MOST.items():
        require_within(f"a {name} in surfaces", s.surfaces[name], -1, most)


def put_back(rebuild: Rebuild) -> None:
    rebuild.new.add("surfaces", rebuild.on_points("surfaces", "ab", tr("a contact"))[1])


def beyond_classic(s: Parts) -> str:
    return tr("surfaces with a contact() of their own") * bool(len(s.surfaces))


KIND = Kind("surfaces", Surface, {}, check, put_back, beyond_classic)
