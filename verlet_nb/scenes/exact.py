"""How the lab scenes show the exact solution beside the simulation."""

from ..core import colors
from ..core.picture import Labels, Picture, Shape
from ..world.world import World


def with_exact(
    world: World, picture: Picture, *shapes: Shape,
    words: str = "orange: the exact solution", unless: str = "",
) -> Picture:  # fmt: skip
    """Add the exact solution's shapes and `words`, or only say why there is none to show."""
    left, _, _, top = picture.bounds
    margin = picture.width / 40
    if world._has_added_functions_():
        unless = "no exact solution with your own forces or drives"
    if world.disturbed and not unless:
        unless = "reset to compare with the exact solution"
    words, color = (unless, colors.GREY) if unless else (words, colors.RED)
    note = Labels((left + margin, top - 1.2 * margin), words, color, align="left")
    return (picture if unless else picture.add(*shapes, behind=True)).add(note)
