"""How the lab scenes show the exact solution beside the simulation."""

from ..core import colors, start
from ..core.language import tr
from ..core.picture import Labels, Picture, Shape
from ..core.state import equal
from ..world.world import World


def with_exact(
    world: World, picture: Picture, *shapes: Shape,
    words: str = "", unless: str = "",
) -> Picture:  # fmt: skip
    """Add the exact solution's shapes and `words`, or only say why there is none to show."""
    left, _, _, top = picture.bounds
    margin, s = picture.width / 40, world._tables
    origins = (getattr(each.function, "func", each.function) for each in s.forces + s.drives)
    has_loads = s.loads["added"].any()
    if has_loads or not all(
        str(getattr(f, "__module__", "")).startswith("verlet_nb.") for f in origins
    ):
        unless = tr("no exact solution with your own forces or drives")
    elif not unless and _has_own_start(world):
        unless = tr("no exact solution, because you changed the start")
    elif not unless and world.disturbed:
        unless = tr("press Reset to compare with the exact solution")
    words = words or tr("orange: the exact solution")
    words, color = (unless, colors.GREY) if unless else (words, colors.THEORY_WORDS)
    note = Labels((left + margin, top - 1.2 * margin), words, color, align="left")
    return (picture if unless else picture.add(*shapes, behind=True)).add(note)


def _has_own_start(world: World) -> bool:
    """Has the user moved, pushed, pinned or cut any of the scene's parts before the first step?"""
    built, begun, *_ = start.settled(world)
    was, now = (vars(state["_tables"]) for state in (built, begun or built))
    names = "positions", "velocities", "spins", "anchors", "pinned", "lengths", "cut"
    if any(len(now[kind]) > len(was[kind]) for kind in ("surfaces", "attachments", "guides")):
        return True
    return not all(equal(was[name], now[name][: len(was[name])]) for name in names)
