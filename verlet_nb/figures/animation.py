"""Film a model in motion."""

import base64
import html
from collections.abc import Iterator
from typing import Any

from matplotlib.axes import Axes

from ..core import checks
from ..core.model import Model, picture_of, require_model
from ..lab import files
from ..lab.recording import frames_in, require_memory
from . import films
from .painter import bare_axes, paint

GIF_FPS = 50  # browsers stretch any delay under two hundredths of a second to ten
BYTES_A_PIXEL = {".gif": 5, ".mp4": 0.1, ".html": 5}  # roughly, while the film is being made


class Movie:
    """A GIF that plays in a notebook's output."""

    def __init__(self, gif: bytes, title: str) -> None:
        self._gif, self._title = gif, title

    def _repr_html_(self) -> str:
        data = base64.b64encode(self._gif).decode()
        return f'<img alt="{html.escape(self._title)}" src="data:image/gif;base64,{data}">'

    def __repr__(self) -> str:
        return f"<an animation of {self._title}>"


def animate(
    model: Model,
    path: files.FilePath | None = None,
    seconds: float = 3,
    *,
    fps: float = 30,
    width: int = 640,
    speed: float = 1,
) -> Movie | None:
    """Film a copy of `model` for `seconds`, as a .gif, .mp4 or .html; with no path, to play here.

    `width` is in pixels. At `speed=0.25` the film is in slow motion, and four times as long.

    >>> vn.animate(vn.Rope(), "rope.gif", seconds=0.5, width=320)
    """
    require_model(model)
    kind = ".gif" if path is None else _kind_of(path)
    seconds = checks.number("seconds", seconds, 0.02, unit="s")
    frames_in(model, seconds)
    fps, width = checks.number("fps", fps, 1, 120), checks.integer("width", width, 32, 4096)
    duration = seconds / checks.number("speed", speed, 0.01, 100)
    count = max(1, round(duration * fps))
    if kind == ".gif":
        count = min(count, max(1, int(duration * GIF_FPS + 1e-9)))

    ax = bare_axes(picture_of(model), width)
    size = count * ax.figure.bbox.width * ax.figure.bbox.height * BYTES_A_PIXEL[kind]
    require_memory("this animation", size, "Use fewer seconds, a lower fps or width, or .mp4.")
    shots = _shots(model.copy(), seconds, count, ax)

    if path is None:
        return Movie(films.gif(shots, duration), repr(model))
    if kind == ".gif":
        files.write(path, films.gif(shots, duration))
    elif kind == ".html":
        files.write(path, films.page(shots, duration, repr(model)))
    else:
        with files.atomic(path) as scratch:
            films.write_mp4(shots, count / duration, scratch)
    return None


def _kind_of(path: files.FilePath) -> str:
    """The extension, once it is certain that such a file can be written there."""
    kind = checks.choice("the file's extension", files.as_path(path).suffix.lower(), BYTES_A_PIXEL)
    files.destination(path)
    if kind == ".mp4":
        films.h264_encoder()
    return kind


def _shots(model: Model, seconds: float, count: int, ax: Axes) -> Iterator[Any]:
    """The figure, showing each moment in turn."""
    stepped = 0
    for shot in range(count):
        due = round(shot * seconds / count / model.dt)
        model.step(due - stepped)
        artists, stepped = paint(ax, picture_of(model)), due
        yield ax.figure
        for artist in artists:
            artist.remove()
