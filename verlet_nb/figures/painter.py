"""Draw a Picture with matplotlib, one artist for each batch of shapes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import EllipseCollection, LineCollection, PolyCollection
from matplotlib.patheffects import Stroke
from matplotlib.text import Text

from ..core.lettering import Line, lines_of
from ..core.picture import (
    Discs,
    Lines,
    Picture,
    Polygons,
    Shape,
    line_width,
    without_prompts,
)
from .axes import Figure
from .fonts import give_fonts


def _points_per_metre(ax: Any) -> float:
    left, right = ax.get_xlim()
    return ax.bbox.width / abs(right - left) * 72 / ax.figure.dpi


class _Strokes(LineCollection):
    """Lines whose width is in metres, whatever the size of the figure."""

    metres = 0.0

    def draw(self, renderer: Any) -> None:
        self.set_linewidth(self.metres * _points_per_metre(self.axes))
        super().draw(renderer)


class _Words(Text):
    """Text whose height is in metres."""

    def __init__(self, line: Line, paper: Any) -> None:
        look: Any = {"color": np.divide(line.color, 255), "ha": line.align, "va": "center"}
        super().__init__(line.x, line.y, line.text, parse_math=False, **look)
        self.metres, self.halo = line.size, paper if line.has_halo else None

    def draw(self, renderer: Any) -> None:
        size = min(1000, max(1, 0.92 * self.metres * _points_per_metre(self.axes)))
        self.set_fontsize(size)
        if (
            self.halo is not None
        ):  # an effect makes letters into outlines, so the text follows plain
            self.set_path_effects([Stroke(linewidth=size / 4, foreground=self.halo)])
            super().draw(renderer)
            self.set_path_effects([])
        super().draw(renderer)


def paint(ax: Axes, picture: Picture, fade: float = 1) -> list[Any]:
    """Add the picture to `ax`, and return the artists that it took."""
    left, bottom, right, top = picture.bounds
    artists: list[Any] = []
    if picture.image:
        artists.append(
            ax.imshow(picture.image.pixels, extent=(left, right, bottom, top), origin="upper")
        )
    lines = lines_of(picture, shapes := without_prompts(picture))
    for shape in shapes:
        words = [_Words(line, picture.background / 255) for line in lines.get(id(shape), ())]
        for artist in words or _artists(ax, picture, shape):
            artist.set(alpha=shape.alpha * fade, zorder=1, clip_on=True, in_layout=False)
            artists.append(ax.add_artist(artist))
    give_fonts((artist for artist in artists if isinstance(artist, Text)), ax.figure)
    ax.set(
        xlim=(left, right), ylim=(bottom, top), aspect="equal", facecolor=picture.background / 255
    )
    return artists


def _artists(ax: Axes, picture: Picture, shape: Shape) -> list[Any]:
    tones: Any = shape.colors / 255
    if isinstance(shape, Lines):
        style: Any = (0, (3, 3)) if shape.dashed else "solid"
        lines = _Strokes(
            shape.split(), colors=tones, linestyles=style, capstyle="round", joinstyle="round"
        )
        lines.metres = line_width(picture, shape)
        return [lines]
    if isinstance(shape, Polygons):
        return [PolyCollection(shape.split(), facecolors=tones, linewidths=0)]
    if isinstance(shape, Discs):
        across = 2 * shape.radii
        look = {"facecolors": "none", "edgecolors": tones} if shape.ring else {"facecolors": tones}
        where = {"units": "xy", "offsets": shape.centers, "offset_transform": ax.transData}
        return [EllipseCollection(across, across, 0, linewidths=1.2 * shape.ring, **look, **where)]  # type: ignore[arg-type]
    return []


def bare_axes(picture: Picture, width: int) -> Axes:
    """Axes that fill a figure `width` pixels wide, outside pyplot. Sides are even, for MP4."""
    height = min(max(width * picture.height / picture.width, width / 8), 2 * width)
    size = [(2 * round(side / 2) + 0.01) / 100 for side in (width, height)]
    figure = Figure((size[0], size[1]), dpi=100, facecolor=tuple(picture.background / 255))
    figure.set_layout_engine("none")
    ax = figure.add_axes((0, 0, 1, 1))
    ax.set_axis_off()
    return ax
