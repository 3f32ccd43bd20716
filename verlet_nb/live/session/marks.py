"""What a view draws on top of a picture. `zoom` enlarges the lettering on a small screen."""

import functools
import math

import numpy as np

from ...core import colors
from ...core.checks import XY
from ...core.picture import Discs, Labels, Lines, Picture, Polygons, Shape, span
from ...lab import everyday

ROOM = 8.0  # m across most scenes; those need no scale bar


def ring(picture: Picture, at: XY) -> Shape:
    return Discs([at] * 2, np.array([0.02, 0.0215]) * span(picture), colors.RED, ring=True)


def blade(picture: Picture, stroke: list[XY]) -> Shape:
    return Lines(stroke, colors.RED, span(picture) / 200, alpha=0.7)


def cross(picture: Picture, at: XY) -> list[Shape]:
    """The keyboard's pointer, with a white edge so that it shows on anything."""
    u = span(picture) / 100
    arms = np.array([[(-2, 0), (2, 0)], [(0, -2), (0, 2)]]) * u + at
    return [Lines(arms, "white", 0.8 * u), Lines(arms, colors.INK, 0.3 * u)]


@functools.lru_cache(8)  # a screen does not repaint shapes that are the very same
def scale_bar(bounds: tuple[float, ...], zoom: float, backed: bool) -> tuple[Shape, ...]:
    """A power of ten long, so that it visibly shrinks as the picture zooms out."""
    left, bottom, right, top = bounds
    across = max(right - left, 1.6 * (top - bottom))
    if 0.9 < across / ROOM < 1.1:
        return ()
    far, u = 10.0 ** math.floor(math.log10(0.45 * (right - left))), zoom * across / 100
    end, y, words = right - 2.2 * u, bottom + 2.6 * u, everyday.length(far)
    start = end - far
    bar = [[(start, y), (end, y)], *([(x, y - 0.7 * u), (x, y + 0.7 * u)] for x in (start, end))]
    card = _card(start - (2 + 1.4 * len(words)) * u, y - 1.6 * u, end + 1.2 * u, y + 1.6 * u, 0.75)
    return (
        *[card] * backed,
        Lines(bar, colors.INK, 0.25 * u),
        Labels((start - u, y), words, size=2.3 * u, align="right"),
    )


@functools.lru_cache(8)
def ruler(bounds: tuple[float, ...], p: XY, q: XY, zoom: float) -> tuple[Shape, ...]:
    """The distance from p to q, and the angles that it makes with two dashed lines."""
    (dx, dy), u = np.subtract(q, p).tolist(), zoom * span(Picture(bounds=bounds)) / 100
    far, rise = math.hypot(dx, dy), math.degrees(math.atan2(abs(dy), abs(dx)))
    lines = [
        everyday.length(far),
        f"{rise:.1f}° from horizontal",
        f"{90 - rise:.1f}° from vertical",
    ]
    reach = min(far, 12 * u)
    level, upright = (
        (p[0] + math.copysign(reach, dx), p[1]),
        (p[0], p[1] + math.copysign(reach, dy)),
    )
    x, y = _beside(p, q, bounds, 14 * u, 6 * u)
    return (
        Lines([[p, level], [p, upright]], colors.RED, dashed=True),
        Lines([p, q], colors.RED, 0.35 * u),
        Discs([p, q], 0.6 * u, colors.RED),
        _card(x - 13.5 * u, y - 5 * u, x + 13.5 * u, y + 5.2 * u, 0.88),
        Labels((x, y + 2.9 * u), lines[0], size=3 * u),
        Labels([(x, y - 0.4 * u), (x, y - 3.1 * u)], lines[1:], size=2.2 * u),
    )


def _beside(p: XY, q: XY, bounds: tuple[float, ...], across: float, up: float) -> XY:
    """The middle of a card that reaches `across` and `up` from it, and keeps clear of the line."""
    middle, along = np.add(p, q) / 2, np.subtract(q, p)
    normal = np.array([-along[1], along[0]]) / np.hypot(*along) if along.any() else np.array([0, 1])
    offset = normal * (np.abs(normal) @ (across, up) + up / 3)
    corners = np.reshape(bounds, (2, 2)) + [(across, up), (-across, -up)]
    places = [np.clip(middle + side * offset, *corners) for side in (1, -1)]
    x, y = max(places, key=lambda place: round(abs((place - middle) @ normal) / up, 6))
    return x, y


def _card(left: float, bottom: float, right: float, top: float, alpha: float) -> Shape:
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    return Polygons(corners, "white", alpha=alpha)
