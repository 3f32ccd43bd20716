"""Paint a Picture on an ipycanvas, and turn pointer positions back into metres.

The stock canvas manager is shared by all canvases, dies when the page is reloaded, and stops for
good at any JavaScript error. So `new_canvas` gives each one of its own, which is the only use of
ipycanvas's private API.
"""

import contextlib
import io
from collections.abc import Iterator
from typing import Any

import ipywidgets as widgets
import numpy as np
import PIL.Image
from ipycanvas import Canvas
from ipycanvas.canvas import _CanvasManager

from ..core.checks import XY, Array
from ..core.colors import css
from ..core.lettering import Line, lines_of
from ..core.picture import (
    Discs,
    Labels,
    Lines,
    Paths,
    Picture,
    Shape,
    line_width,
    stored_pixels,
)


def new_canvas(**options: Any) -> Any:
    return Canvas(_canvas_manager=_CanvasManager(), **options)


@contextlib.contextmanager
def batch(canvas: Any) -> Iterator[None]:
    """Send all that the block draws as one message, or nothing if it fails."""
    manager = canvas._canvas_manager
    manager._caching, manager._current_canvas = True, None  # a reloaded page has forgotten it
    try:
        yield
        manager.flush()
    finally:
        manager._caching, manager._commands_cache, manager._buffers_cache = False, [], []


def close_canvas(canvas: Any) -> None:
    canvas._canvas_manager.close()


USUAL = 960  # pixels across an image in full detail


def jpeg(picture: Picture) -> bytes:
    out = io.BytesIO()
    _fitted(picture).save(out, "JPEG", quality=82)
    return out.getvalue()


def _fitted(picture: Picture) -> PIL.Image.Image:
    """A small image is enlarged, as a browser would blur it, and takes the picture's shape."""
    assert picture.image
    pixels = stored_pixels(picture.image)
    rows, columns, channels = pixels.shape
    mode = "RGBX"[:channels]
    image = PIL.Image.frombuffer(mode, (columns, rows), pixels, "raw", mode, 0, 1)
    if columns >= 400 and abs(columns / rows * picture.height / picture.width - 1) <= 0.01:
        return image
    tall = min(2000, max(1, round(USUAL * picture.height / picture.width)))
    return image.resize((USUAL, tall), PIL.Image.Resampling.NEAREST)


FULL = 1280  # pixels across a canvas that has the stage to itself
FAR = 1e5  # pixels; browsers are slow or wrong with shapes much larger


def shape_of(picture: Picture) -> float:
    """The height of a screen for this picture, as a share of its width: within reason."""
    return min(max(picture.height / picture.width, 0.3), 1.6)


def placement(picture: Picture, width: int, height: int) -> tuple[float, XY]:
    """The pixels a metre, and the pixel of (0, 0), that centre the picture on a screen."""
    left, bottom, right, top = picture.bounds
    scale = min(width / picture.width, height / picture.height)
    return scale, ((width - scale * (left + right)) / 2, (height + scale * (bottom + top)) / 2)


class Screen:
    """A canvas with more pixels than it is shown at, so that it is sharp at any size."""

    def __init__(self, picture: Picture, pixels: int) -> None:
        self.pixels = pixels
        self.canvas = new_canvas(width=pixels, layout={"width": "100%", "height": "auto"})
        # A backdrop goes in an image behind the canvas: images sent to a canvas are never freed.
        self.backdrop = widgets.Image(format="jpeg", layout={"display": "none"})
        self.widget = widgets.Box([self.backdrop, self.canvas])
        self.backdrop.add_class("vn-backdrop")
        self.widget.add_class("vn-screen")
        self._on_canvas: Any = None
        ratio = shape_of(picture)
        self.canvas.height = round(pixels * ratio)
        self.widget.layout.max_width = f"calc(var(--vn-tall) / {ratio:.3f})"  # to fit the window
        self._aim(picture)

    def fit(self, picture: Picture) -> None:
        """Take just the picture's shape."""
        self.canvas.height = round(self.pixels * picture.height / picture.width)

    def metres(self, x: float, y: float) -> XY:
        """A drag that has left the canvas stays on its edge."""
        x, y = min(max(x, 0), self.canvas.width), min(max(y, 0), self.canvas.height)
        return (x - self._origin[0]) / self._scale, (self._origin[1] - y) / self._scale

    def paint(self, picture: Picture, afresh: bool = False, zoom: float = 1) -> None:
        """`zoom` enlarges the lettering."""
        self._aim(picture)
        self.backdrop.layout.display = "block" if picture.image else "none"
        if picture.image:
            self.backdrop.value = jpeg(picture)
        # Over a backdrop, there is often nothing but the same scale bar.
        before, shown = self._on_canvas, (picture.shapes, picture.bounds)
        self._on_canvas = shown if picture.image else None
        if before and before == self._on_canvas and not afresh:
            return
        canvas, lines = self.canvas, lines_of(picture, picture.shapes, zoom)
        with batch(canvas):
            canvas.clear_rect(0, 0, canvas.width, canvas.height)
            canvas.save()
            left, top = self._place(np.array([picture.bounds[0], picture.bounds[3]])).tolist()
            box = left, top, picture.width * self._scale, picture.height * self._scale
            if max(left, top) > 1:  # the picture leaves margins
                canvas.begin_path()
                canvas.rect(*box)
                canvas.clip()
            if not picture.image:
                canvas.fill_style = css(picture.background)
                canvas.fill_rect(*box)
            canvas.text_baseline = "middle"
            for shape in picture.shapes:
                if isinstance(shape, Labels):
                    self._write(lines[id(shape)], shape.alpha, css(picture.background))
                else:
                    self._shape(picture, shape)
            canvas.restore()

    def _aim(self, picture: Picture) -> None:
        self._scale, self._origin = placement(picture, self.canvas.width, self.canvas.height)

    def _place(self, points: Array) -> Array:
        pixels = points * (self._scale, -self._scale) + self._origin
        return np.clip(pixels, -FAR, FAR).astype(np.float32)

    def _shape(self, picture: Picture, shape: Shape) -> None:
        canvas, width = self.canvas, min(line_width(picture, shape) * self._scale, FAR)
        plain = len(shape.colors) == 1
        canvas.global_alpha, canvas.line_width = shape.alpha, max(width, 0.5)
        canvas.fill_style = canvas.stroke_style = css(shape.colors[0])
        if isinstance(shape, Paths):
            self._paths(shape, width)
        elif isinstance(shape, Discs):
            circles = *self._place(shape.centers).T, np.minimum(shape.radii * self._scale, FAR)
            if plain:
                (canvas.stroke_circles if shape.ring else canvas.fill_circles)(*circles)
            else:
                styled = canvas.stroke_styled_circles if shape.ring else canvas.fill_styled_circles
                styled(*circles, shape.colors)

    def _write(self, lines: list[Line], alpha: float, paper: str) -> None:
        canvas = self.canvas
        canvas.global_alpha = alpha
        for line, (x, y) in zip(
            lines, self._place(np.array([(each.x, each.y) for each in lines])).tolist()
        ):
            size = min(line.size * self._scale, 2000)
            canvas.font, canvas.text_align = f"{size:.1f}px sans-serif", line.align
            if line.has_halo:
                canvas.stroke_style, canvas.line_width, canvas.line_join = paper, size / 4, "round"
                canvas.stroke_text(line.text, x, y)
            canvas.fill_style = css(np.array(line.color, np.uint8))
            canvas.fill_text(line.text, x, y)

    def _paths(self, shape: Paths, width: float) -> None:
        canvas, points, plain = self.canvas, self._place(shape.points), len(shape.colors) == 1
        if not isinstance(shape, Lines):
            draw = canvas.fill_polygons if plain else canvas.fill_styled_polygons
        else:
            draw = canvas.stroke_line_segments if plain else canvas.stroke_styled_line_segments
            # Round ends are slow to paint, and do not show on a thin line.
            ends = ("round", "round") if width > 3.5 else ("butt", "bevel")
            canvas.line_cap, canvas.line_join = ends
        dashed = isinstance(shape, Lines) and shape.dashed
        if dashed:
            canvas.set_line_dash([3 * max(width, 1)] * 2)
        draw(points, *(() if plain else (shape.colors, 1)), shape.counts)
        if dashed:
            canvas.set_line_dash([])
