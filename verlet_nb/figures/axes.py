"""The figure that `plot` and `draw` make when they are given no Axes."""

import os
from pathlib import Path
from typing import Any

from matplotlib import figure
from matplotlib.axes import Axes

from ..core.checks import brief
from ..lab import files


class Figure(figure.Figure):
    """A Figure whose `savefig` leaves an existing file whole if it fails or is interrupted."""

    def savefig(self, fname: Any, *args: Any, **options: Any) -> None:
        named = isinstance(fname, (str, os.PathLike))
        if named and Path(fname).suffix.lower() in (".png", ".svg", ".pdf", ".jpg", ".jpeg"):
            with files.atomic(fname) as scratch:
                super().savefig(scratch, *args, **options)
        else:  # an open file, or a format that depends on the file's name
            super().savefig(fname, *args, **options)


def axes_for(ax: Any, size: tuple[float, float] = (6.4, 4)) -> Axes:
    """The user's Axes, or new ones from pyplot, which a notebook then shows once."""
    if ax is None:
        from matplotlib import pyplot

        return pyplot.subplots(figsize=size, layout="constrained", FigureClass=Figure)[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes, not {brief(ax)}")
    return ax
