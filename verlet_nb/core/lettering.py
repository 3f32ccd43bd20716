"""Set a picture's labels, for every painter: inside the picture, and clear of each other."""

import functools
import itertools
import unicodedata
from typing import NamedTuple

from .picture import Labels, Picture, Shape, span

MOST = 60  # labels that look for a free place; more are only kept inside
CORNERS = 12  # labels at whose corners one may also be put, if no edge will do
LINE = 1.15  # of the lettering's height
SHARES = {"left": 0, "center": 0.5, "right": 1}  # of a label's width that is left of its position
Box = tuple[float, float, float, float]


class Line(NamedTuple):
    """One line of a label, in metres. `y` is its middle."""

    text: str
    x: float
    y: float
    align: str
    size: float
    color: tuple[int, ...]
    has_halo: bool  # of the background's colour, so that it can be read over a line

    def box(self) -> Box:
        width = self.size * width_of(self.text)
        left = self.x - SHARES[self.align] * width
        return left, self.y - self.size / 2, left + width, self.y + self.size / 2


@functools.lru_cache(4096)
def width_of(text: str) -> float:
    """In heights of the lettering. It errs on the wide side, since fonts differ."""

    def one(letter: str) -> float:
        if letter in "mwMW%@—…" or unicodedata.east_asian_width(letter) in "WF":
            return 1.0
        return 0.36 if letter in " iljtfrI.,:;'()/!|" else 0.72 if letter.isupper() else 0.63

    return sum(map(one, text))


def columns(text: str) -> int:
    """Its length, with a Chinese character counted as two letters."""
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)


def padded(text: str, width: int) -> str:
    """For a table of plain text."""
    return text + " " * (width - columns(text))


def lines_of(picture: Picture, shapes: list[Shape], zoom: float = 1) -> dict[int, list[Line]]:
    """The lines of each Labels among `shapes`, by its id. `zoom` enlarges the usual lettering.

    A label with a `size` of its own keeps its place. The others give way, the first drawn most.
    """
    labels = [shape for shape in shapes[::-1] if isinstance(shape, Labels)]
    may_move = sum(shape.count for shape in labels) <= MOST
    taken: list[Box] = []
    found: dict[int, list[Line]] = {}
    for shape in sorted(labels, key=lambda shape: not shape.size):
        size, found[id(shape)] = shape.size or zoom * span(picture) / 42, []
        tones = shape.colors.tolist() * (shape.count // len(shape.colors))
        for text, (x, y), tone in zip(shape.texts, shape.positions.tolist(), tones):
            stands_out = abs(sum(tone) / 3 - picture.background.mean()) > 60
            halo = bool(stands_out and not shape.size and not picture.image)
            lines = [Line(text, x, y, shape.align, size, tuple(tone), halo)]
            if text and _overlap(lines[0].box(), picture.bounds):  # or it is meant to be unseen
                lines = _wrapped(lines[0], picture.width)
                lines = _placed(lines, picture.bounds, taken if may_move and not shape.size else [])
                taken += [line.box() for line in lines] * may_move
            found[id(shape)] += lines
    return found


def _wrapped(line: Line, room: float) -> list[Line]:
    """A label that is wider than the picture takes two lines, and smaller letters if need be."""
    texts, room = [line.text], 0.96 * room
    spaces = [i for i, letter in enumerate(line.text) if letter in " ，：；"]
    if spaces and 0.85 * line.size * width_of(line.text) > room:
        cut = min(spaces, key=lambda i: abs(2 * i - len(line.text)))
        texts = [line.text[: cut + 1].rstrip(), line.text[cut + 1 :]]
    size = min(line.size, room / max(map(width_of, texts)))
    return [
        line._replace(text=t, y=line.y - i * LINE * size, size=size) for i, t in enumerate(texts)
    ]


def _placed(lines: list[Line], bounds: tuple[float, ...], taken: list[Box]) -> list[Line]:
    """At the nearest place that is inside the bounds and is not taken."""
    boxes, gap = [line.box() for line in lines], 0.15 * lines[0].size
    left, bottom = min(box[0] for box in boxes) - gap, boxes[-1][1] - gap
    right, top = max(box[2] for box in boxes) + gap, boxes[0][3] + gap

    def inside(dx: float, dy: float) -> tuple[float, float]:
        dx = max(min(dx, bounds[2] - right), bounds[0] - left)
        return dx, max(min(dy, bounds[3] - top), bounds[1] - bottom)

    def is_free(dx: float, dy: float) -> bool:
        box = left + dx + gap / 2, bottom + dy + gap / 2, right + dx - gap / 2, top + dy - gap / 2
        return not any(_overlap(box, other) for other in taken)

    move = inside(0, 0)
    if not is_free(*move):  # so try against each edge of each other label
        dys = [dy for box in taken for dy in (box[3] - bottom, box[1] - top)]
        dxs = [dx for box in taken for dx in (box[2] - left + gap, box[0] - right - gap)]
        straight = [*((0.0, dy) for dy in dys), *((dx, 0.0) for dx in dxs)]
        diagonal = itertools.product(dxs[-2 * CORNERS :], dys[-2 * CORNERS :])
        for moves in (straight, diagonal):
            nearest = sorted((inside(*m) for m in moves), key=lambda m: abs(m[0]) + abs(m[1]))
            if free := next((each for each in nearest if is_free(*each)), None):
                move = free
                break
    return [line._replace(x=line.x + move[0], y=line.y + move[1]) for line in lines]


def _overlap(a: tuple[float, ...], b: tuple[float, ...]) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
