"""A quick still of a view, for where its widget cannot play: a notebook on the web, or reopened.

Exports go through matplotlib. This does not, since loading that would hold up the first picture.
"""

import functools
import importlib.metadata
import io
import itertools
import re
from typing import Any

import numpy as np
from PIL import Image, ImageDraw, ImageFont, PngImagePlugin

from ..core import browser, notices
from ..core.lettering import SHARES, Line, lines_of
from ..core.picture import (
    Discs,
    Lines,
    Picture,
    Polygons,
    Shape,
    line_width,
    without_prompts,
)
from .screen import FAR, placement, shape_of

WIDTH, FINE = 640, 2  # pixels; Pillow draws jagged edges, so draw larger and shrink
FONT = "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf"  # that of the exports
UNUSUAL = re.compile("[^\0-\u04ff\u2010-\u22ff]")  # beyond Latin, Greek, Cyrillic and signs
_font: Any = functools.lru_cache(32)(ImageFont.truetype)


def thumbnail(pictures: list[Picture], comment: str = "") -> bytes:
    """The pictures side by side, as a PNG with this comment."""
    width = FINE * WIDTH // len(pictures)
    height = round(width * max(map(shape_of, pictures)))
    sheet, out = Image.new("RGB", (width * len(pictures), height)), io.BytesIO()
    with notices.collected() as heard:
        for i, picture in enumerate(pictures):
            sheet.paste(_drawn(picture, width, height), (i * width, 0))
    if heard:  # one warning of a missing font is enough
        notices.say(str(heard[0]))
    (about := PngImagePlugin.PngInfo()).add_text("Comment", comment)
    sheet.reduce(FINE).save(out, "PNG", compress_level=3, pnginfo=about)
    return out.getvalue()


def _drawn(picture: Picture, width: int, height: int) -> Any:
    image = Image.new("RGB", (width, height), tuple(picture.background.tolist()))
    scale, origin = placement(picture, width, height)
    if picture.image:
        size = max(1, round(scale * picture.width)), max(1, round(scale * picture.height))
        backdrop = Image.fromarray(picture.image.pixels).resize(size, Image.Resampling.NEAREST)
        image.paste(backdrop, ((width - size[0]) // 2, (height - size[1]) // 2))
    pen = ImageDraw.Draw(image, "RGBA")
    lines = lines_of(picture, shapes := without_prompts(picture))
    for shape in shapes:
        _draw(pen, picture, shape, scale, origin)
        for line in () if browser.INSIDE else lines.get(id(shape), ()):  # there, no font is at hand
            place = np.clip(np.multiply((line.x, -line.y), scale) + origin, -FAR, FAR)
            tall, paper = min(max(0.92 * line.size * scale, 4), WIDTH), picture.background.tolist()
            _write(pen, place, line, tall, round(255 * shape.alpha), tuple(paper))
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
                for piece in _dashes(path, 3 * width) if shape.dashed else [path]:
                    pen.line(piece, ink, width, joint="curve")
            elif len(path) > 2:
                pen.polygon(path, ink)
    elif isinstance(shape, Discs):
        radii = np.minimum(shape.radii * scale, 4 * WIDTH).tolist()
        for (x, y), r, ink in zip(pixels(shape.centers), radii, inks):
            look = {"outline": ink, "width": width} if shape.ring else {"fill": ink}
            pen.ellipse((x - r, y - r, x + r, y + r), **look)


def _dashes(path: list[tuple[float, float]], length: float) -> list[Any]:
    """Every other piece of this length (pixels)."""
    if len(path) < 2:
        return []
    z = np.array(path) @ (1, 1j)
    far = np.append(0, np.abs(np.diff(z)).cumsum())
    ends = np.interp(np.arange(0, far[-1], 2 * length)[:, None] + (0, length), far, z)
    return ends.view(float).tolist()


def _write(pen: Any, place: Any, line: Line, size: float, alpha: int, paper: Any) -> None:
    """Pillow takes one font at a time, so text in several scripts is written piece by piece."""
    others, text, ink = _other_fonts(line.text), line.text, (*line.color, alpha)
    halo = {"stroke_width": round(size / 8) * line.has_halo, "stroke_fill": paper}
    groups = itertools.groupby(text, lambda letter: others.get(letter, _usual_font()))
    pieces = [("".join(letters), _font(path, size)) for path, letters in groups]
    widths = [font.getlength(words) for words, font in pieces]
    x = place[0] - sum(widths) * SHARES[line.align]
    for (words, font), width in zip(pieces, widths):
        pen.text((x, place[1] + 0.35 * size), words, ink, font, "ls", **halo)
        x += width


@functools.cache
def _usual_font() -> str:
    return str(importlib.metadata.distribution("matplotlib").locate_file(FONT))


def _other_fonts(text: str) -> dict[str, str]:
    """The font file for each letter that FONT lacks."""
    if not UNUSUAL.search(text):
        return {}
    from ..figures import fonts

    found = fonts.fonts_for(text, _usual_font())
    if lost := "".join(letter for letter, font in found.items() if not font):
        fonts.say_missing(lost)
    return {letter: font.fname for letter, font in found.items() if font}
