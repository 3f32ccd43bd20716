"""A quick still of a view, for where its widget cannot play: a notebook on the web, or reopened.

Exports go through matplotlib. This does not, since loading that would hold up the first picture.
"""

import io
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ..core.picture import Discs, Labels, Lines, Picture, Polygons, Shape, line_width, text_size
from .screen import FAR, placement, shape_of

WIDTH, FINE = 640, 2  # pixels; Pillow draws jagged edges, so draw larger and shrink


def thumbnail(pictures: list[Picture]) -> bytes:
    """The pictures side by side, as a PNG."""
    width = FINE * WIDTH // len(pictures)
    height = round(width * max(map(shape_of, pictures)))
    sheet, out = Image.new("RGB", (width * len(pictures), height)), io.BytesIO()
    for i, picture in enumerate(pictures):
        sheet.paste(_drawn(picture, width, height), (i * width, 0))
    sheet.reduce(FINE).save(out, "PNG", compress_level=3)
    return out.getvalue()


def _drawn(picture: Picture, width: int, height: int) -> Any:
    image = Image.new("RGB", (width, height), tuple(picture.background.tolist()))
    scale, origin = placement(picture, width, height)
    if picture.image:
        size = max(1, round(scale * picture.width)), max(1, round(scale * picture.height))
        backdrop = Image.fromarray(picture.image.pixels).resize(size, Image.Resampling.NEAREST)
        image.paste(backdrop, ((width - size[0]) // 2, (height - size[1]) // 2))
    pen = ImageDraw.Draw(image, "RGBA")
    for shape in picture.shapes:
        _draw(pen, picture, shape, scale, origin)
    return image


def _draw(pen: Any, picture: Picture, shape: Shape, scale: float, origin: Any) -> None:
    def pixels(points: Any) -> list[tuple[float, float]]:
        return [*map(tuple, np.clip(points * (scale, -scale) + origin, -FAR, FAR).tolist())]

    tones = np.resize(shape.colors, (shape.count, 3)).tolist()
    inks = [(*tone, round(255 * shape.alpha)) for tone in tones]
    width = round(min(max(line_width(picture, shape) * scale, 1), 4 * WIDTH))
    if isinstance(shape, (Lines, Polygons)):
        for path, ink in zip(map(pixels, shape.split()), inks):
            if isinstance(shape, Lines):
                pen.line(path, ink, width, joint="curve")
            elif len(path) > 2:
                pen.polygon(path, ink)
    elif isinstance(shape, Discs):
        radii = np.minimum(shape.radii * scale, 4 * WIDTH).tolist()
        for (x, y), r, ink in zip(pixels(shape.centers), radii, inks):
            look = {"outline": ink, "width": width} if shape.ring else {"fill": ink}
            pen.ellipse((x - r, y - r, x + r, y + r), **look)
    elif isinstance(shape, Labels):
        font = ImageFont.load_default(min(max(text_size(picture, shape) * scale, 4), WIDTH))
        anchor = {"left": "lm", "center": "mm", "right": "rm"}[shape.align]
        for place, text, ink in zip(pixels(shape.positions), shape.texts, inks):
            pen.text(place, text, ink, font, anchor)
