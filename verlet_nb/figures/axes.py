"""The figure that `plot` and `draw` make when they are given no Axes."""

import os
from pathlib import Path
from typing import Any

from matplotlib import figure
from matplotlib.axes import Axes
from matplotlib.text import Text

from ..core.checks import brief
from ..lab import files
from .fonts import give_fonts


class Figure(figure.Figure):
    """A Figure whose `savefig` leaves an existing file whole if it fails or is interrupted."""

    def draw(self, renderer: Any) -> None:
        give_fonts(self.findobj(Text), self)  # the user may have added a title
        super().draw(renderer)

    def savefig(self, fname: Any, *args: Any, **options: Any) -> None:
        named = isinstance(fname, (str, os.PathLike))
        if named and Path(fname).suffix.lower() in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
            with files.atomic(fname) as scratch:
                super().savefig(scratch, *args, **options)
        else:  # an open file, or a format that depends on the file's name
            super().savefig(fname, *args, **options)


def new_figure(size: tuple[float, float]) -> Any:
    """From pyplot, so that a notebook shows it once. `size` is in inches."""
    from matplotlib import pyplot

    return pyplot.figure(figsize=size, layout="constrained", FigureClass=Figure)


def axes_for(ax: Any, size: tuple[float, float] = (6.4, 4)) -> Axes:
    """The user's Axes, or new ones."""
    if ax is None:
        return new_figure(size).add_subplot()
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes, not {brief(ax)}")
    return ax
