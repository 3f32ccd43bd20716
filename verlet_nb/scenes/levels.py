"""The levels of CutTheRope, as plain data, and the check on a level of your own."""

from typing import Any

from ..core import checks
from ..core.checks import brief

# The picture is 8 m by 5 m. A rope is (its pin, its length), and a bumper (its centre, its radius).
LEVELS: dict[int, dict[str, Any]] = {
    1: {
        "sweet": (4, 3.3),
        "ropes": [((3, 4.6), 1.65), ((5, 4.6), 1.65)],
        "stars": [(4, 2.6), (4, 2.0), (4, 1.4)],
        "goal": (4, 0.55),
    },
    2: {
        "sweet": (1.7, 3.5),
        "ropes": [((0.8, 4.6), 1.45), ((3.5, 4.6), 2.12)],
        "stars": [(2.7, 2.65), (4.1, 2.55), (6.3, 2.45)],
        "goal": (7.35, 0.55),
    },
    3: {
        "sweet": (6.2, 3.8),
        "ropes": [((7.5, 4.7), 1.65), ((4.9, 4.7), 1.65), ((6.2, 4.8), 1.0)],
        "bumpers": [((7, -0.3), 2)],
        "stars": [(6.25, 2.9), (5, 2.5), (3.6, 2.0)],
        "goal": (2.6, 0.55),
    },
}
PARTS = ("sweet", "ropes", "stars", "bumpers", "goal")


def read_level(level: Any) -> int | dict[str, Any]:
    """The number of a built-in level, or a checked copy of a level's dict."""
    if not isinstance(level, dict):
        return checks.choice("level (a number, or a dict of your own)", level, LEVELS)
    for key in level:
        checks.choice("a key of a level", key, PARTS)
    for key in ("sweet", "ropes", "goal"):
        if key not in level:
            raise ValueError(f"a level needs {key!r}; this one has only {list(level)}")
    return {
        "sweet": checks.pair("sweet", level["sweet"], unit="m"),
        "ropes": _sized("ropes", level["ropes"], "length"),
        "stars": [tuple(star) for star in checks.points("stars", level.get("stars", [])).tolist()],
        "bumpers": _sized("bumpers", level.get("bumpers", []), "radius"),
        "goal": checks.pair("goal", level["goal"], unit="m"),
    }


def _sized(name: str, items: Any, size: str) -> list[Any]:
    try:
        if len(items) <= 50:
            return [(checks.pair(name, at), checks.number(size, n, 0.01, 50)) for at, n in items]
    except (TypeError, ValueError):
        pass
    raise ValueError(
        f"{name} must be a list of up to 50 ((x, y), {size}), with {size} from 0.01 to 50 m, "
        f"not {brief(items)}"
    )
