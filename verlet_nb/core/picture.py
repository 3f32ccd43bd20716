"""What a model looks like: a few batched shapes, in metres with y up.

Every shape checks its input, because one NaN or negative radius stops a browser canvas for good.
`color` is one colour or one for each item; `alpha` runs from 0 (clear) to 1 (solid).
"""

import contextlib
import functools
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np

from . import checks
from .checks import Array, brief
from .colors import BLUE, INK, PAPER, one, rgb


class Shape:
    """A batch of like things, with their colours."""

    def __init__(self, count: int, color: Any, alpha: float) -> None:
        self.count = count
        self.colors = rgb(color)
        self.alpha = checks.number("alpha", alpha, 0, 1)
        if len(self.colors) not in (1, count):
            raise ValueError(f"color must be one colour or {count}, not {len(self.colors)}")

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.count}>"


class Paths(Shape):
    """Paths, stored end to end in `points`; `counts` says how many points each has."""

    def __init__(self, paths: Any, color: Any, alpha: float, counts: Any = None) -> None:
        if counts is None:
            paths, counts = _end_to_end(paths)
        self.points = checks.points("paths", paths)
        self.counts = checks.floats("counts", counts).astype(np.int32).ravel()
        if self.counts.sum() != len(self.points) or (self.counts < 0).any():
            raise ValueError(f"counts must add up to {len(self.points)}, not {brief(counts)}")
        super().__init__(len(self.counts), color, alpha)

    def split(self) -> list[Array]:
        """Each path as an (n, 2) array."""
        return np.split(self.points, np.cumsum(self.counts)[:-1])


def _end_to_end(paths: Any) -> tuple[Array, Any]:
    try:
        array = np.asarray(paths, dtype=float)
    except (TypeError, ValueError, OverflowError):
        if not isinstance(paths, (list, tuple)):
            raise TypeError(f"paths must be lists of (x, y), not {brief(paths)}") from None
        ragged = [checks.points("paths", path) for path in paths]
        return np.concatenate(ragged), [len(path) for path in ragged]
    if array.ndim == 3 and array.shape[2] == 2:
        return array.reshape(-1, 2), np.full(len(array), array.shape[1])
    array = checks.points("paths", paths)
    return array, [len(array)] if len(array) else []


class Lines(Paths):
    """One path [(x, y), ...] or a list of paths. `width` is in metres; None is a thin line.

    With `counts`, `paths` is one list of points, to be cut into paths of these many points.
    """

    def __init__(
        self,
        paths: Any,
        color: Any = INK,
        width: float | None = None,
        *,
        alpha: float = 1,
        dashed: bool = False,
        counts: Any = None,
    ) -> None:
        super().__init__(paths, color, alpha, counts)
        self.width = None if width is None else checks.number("width", width, 0, unit="m")
        self.dashed = checks.flag("dashed", dashed)


class Polygons(Paths):
    """One filled outline [(x, y), ...] or a list of them."""

    def __init__(self, outlines: Any, color: Any = BLUE, *, alpha: float = 1) -> None:
        super().__init__(outlines, color, alpha)


class Discs(Shape):
    """Circles, with one `radius` (m) or one each. With `ring`, only their outlines."""

    def __init__(
        self, centers: Any, radius: Any, color: Any = BLUE, *, alpha: float = 1, ring: bool = False
    ) -> None:
        self.centers = checks.points("centers", centers)
        super().__init__(len(self.centers), color, alpha)
        radii = checks.floats("radius", radius).ravel()
        if len(radii) not in (1, self.count) or (radii < 0).any():
            raise ValueError(
                f"radius must be one number or {self.count}, none negative, not {brief(radius)}"
            )
        self.radii = np.broadcast_to(radii, self.count)
        self.ring = checks.flag("ring", ring)


class Arrows(Lines):
    """Arrows from `starts` along `vectors` (m), with heads a quarter of their length at most."""

    def __init__(
        self,
        starts: Any,
        vectors: Any,
        color: Any = INK,
        width: float | None = None,
        *,
        alpha: float = 1,
    ) -> None:
        tails, along = checks.points("starts", starts), checks.points("vectors", vectors)
        if len(along) not in (1, len(tails)):
            raise ValueError(f"vectors must be one vector or {len(tails)}, not {len(along)}")
        super().__init__([], INK, width, alpha=alpha)
        lengths = np.hypot(*along.T)[:, None] + 1e-300
        most = 5 * self.width if self.width else 0.15 * lengths.max(initial=0)
        back = along * np.minimum(0.25, most / lengths)
        side, tips = 0.5 * back[:, ::-1] * (1, -1), tails + along
        strokes = np.stack([tails, tips, tips - back + side, tips, tips - back - side], axis=1)
        super().__init__(strokes, color, width, alpha=alpha)


class Labels(Shape):
    """Plain text at `positions`. `size` is its height in metres; None suits the picture.

    A label is moved as far as is needed to be whole; with no `size`, also to clear the others.
    A `prompt`, such as "click to start", is shown in a view and left out of every export.
    """

    def __init__(
        self,
        positions: Any,
        texts: Any,
        color: Any = INK,
        *,
        size: float | None = None,
        align: str = "center",
        alpha: float = 1,
        prompt: bool = False,
    ) -> None:
        self.positions = checks.points("positions", positions)
        super().__init__(len(self.positions), color, alpha)
        many = isinstance(texts, (list, tuple, range, np.ndarray))
        self.texts = [" ".join(str(text).splitlines()) for text in (texts if many else [texts])]
        if len(self.texts) != self.count:
            raise ValueError(f"texts must be one for each of {self.count}, not {brief(texts)}")
        self.size = None if size is None else checks.number("size", size, 0, unit="m")
        self.align = checks.choice("align", align, ("left", "center", "right"))
        self._is_prompt = checks.flag("prompt", prompt)


class Image:
    """A backdrop that fills the picture, behind all shapes. The first row is the top.

    `pixels` is (rows, columns) or (rows, columns, 3): fractions, or whole numbers to 255.
    A fourth channel is ignored.
    """

    def __init__(self, pixels: Any) -> None:
        is_bytes = isinstance(pixels, np.ndarray) and pixels.dtype == np.uint8
        array = pixels if is_bytes else to_bytes(checks.floats("pixels", pixels))
        if array.ndim == 2:
            array = np.dstack([array] * 3)
        if array.ndim != 3 or array.shape[2] not in (3, 4) or array.size == 0:
            raise ValueError(f"pixels must be (rows, columns[, 3]), not of shape {array.shape}")
        self.pixels: Array = array[..., :3]
        self._stored = np.ascontiguousarray(array)


def stored_pixels(image: Image) -> Array:
    """The pixels with their fourth channel, if they had one: Pillow then reads them in place."""
    return image._stored


def to_bytes(values: Array) -> Array:
    """Brightnesses as bytes. If none is over 1, they are fractions."""
    scale = 255 if values.max(initial=0) <= 1 else 1
    return np.clip(np.round(values * scale), 0, 255).astype(np.uint8)


class Picture:
    """Shapes in painting order, and the part of the plane to show: (left, bottom, right, top).

    >>> rod, bob = vn.Lines([(0, 1), (0, 0)]), vn.Discs((0, 0), 0.1, "teal")
    >>> vn.Picture(rod, bob, bounds=(-1, -1, 1, 1)).shapes
    [<Lines: 1>, <Discs: 1>]
    """

    def __init__(self, *shapes: Shape | Image, bounds: Any, background: Any = PAPER) -> None:
        for shape in shapes:
            if not isinstance(shape, (Lines, Polygons, Discs, Labels, Image)):
                raise TypeError(
                    "a Picture holds Lines, Discs, Polygons, Arrows, Labels and an Image, "
                    f"not {brief(shape)}"
                )
        box = checks.floats("bounds", bounds)
        if box.shape != (4,) or box[0] >= box[2] or box[1] >= box[3]:
            raise ValueError(
                "bounds must be (left, bottom, right, top) with left < right and bottom < top, "
                f"not {brief(bounds)}"
            )
        self.bounds: tuple[float, ...] = tuple(box.tolist())
        self.width, self.height = (box[2:] - box[:2]).tolist()
        self.background = one("background", background)
        self.shapes = [shape for shape in shapes if isinstance(shape, Shape) and shape.count]
        self.image = next((shape for shape in shapes[::-1] if isinstance(shape, Image)), None)

    def add(self, *shapes: Shape | Image, behind: bool = False) -> "Picture":
        """A new picture with more shapes, on top or `behind` the others."""
        mine: list[Shape | Image] = [*([self.image] if self.image else []), *self.shapes]
        ordered = [*shapes, *mine] if behind else [*mine, *shapes]
        return Picture(*ordered, bounds=self.bounds, background=self.background)

    def __repr__(self) -> str:
        return f"<Picture of {self.shapes} in {self.bounds}>"


def without_prompts(picture: Picture) -> list[Shape]:
    """Its shapes, for where nobody can click."""
    return [shape for shape in picture.shapes if not getattr(shape, "_is_prompt", False)]


def as_prompt(shape: Shape) -> Shape:
    """Mark any shape as one that exports leave out."""
    vars(shape)["_is_prompt"] = True
    return shape


# What a view asks of the pictures that are made for it.
_detail = ContextVar("detail", default=1.0)
_zoom = ContextVar("zoom", default=1.0)
_scales: ContextVar[Any] = ContextVar("scales", default=None)
_bounds: ContextVar[Any] = ContextVar("bounds", default=None)


def detail() -> float:
    """The share of its usual pixels across that an Image needs now. A slow view asks for less."""
    return _detail.get()


def zoom() -> float:
    """By how much the usual lettering will be enlarged, for a small screen."""
    return _zoom.get()


def shared_scale(name: str, least: float) -> float:
    """What an arrow's key stands for: the most that any picture of a series has needed so far."""
    if (scales := _scales.get()) is None:
        return least
    scales[name] = max(scales.get(name, 0), least)
    return scales[name]


def shared_bounds() -> tuple[float, float, float, float] | None:
    """The bounds that a World's picture has in common with those beside it, if any."""
    return _bounds.get()


@contextlib.contextmanager
def _asking(variable: ContextVar[Any], value: Any) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


at_detail, at_zoom, at_scales, within_bounds = (
    functools.partial(_asking, variable) for variable in (_detail, _zoom, _scales, _bounds)
)


def span(picture: Picture) -> float:
    """Metres across a 16:10 screen that holds the picture; default sizes follow it."""
    return max(picture.width, 1.6 * picture.height)


def extent(shape: Any) -> Array:
    """Its left, bottom, right and top. Of a label, only the place counts."""
    places = next(v for k, v in vars(shape).items() if k in ("points", "centers", "positions"))
    reach = shape.radii[:, None] if isinstance(shape, Discs) else 0
    return np.append(np.min(places - reach, axis=0), np.max(places + reach, axis=0))


def line_width(picture: Picture, shape: Shape) -> float:
    return getattr(shape, "width", None) or span(picture) / 330
