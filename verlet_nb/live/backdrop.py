"""A picture's image as a JPEG, thirty times a second."""

import io
import re

import numpy as np
import PIL.Image

from ..core.checks import Array
from ..core.picture import Picture, stored_pixels

USUAL = 960  # pixels across an image in full detail
TALL, WIDE = 16, 48  # pixels in one strip: three of the blocks that JPEG codes
MOST = 400  # strips: with more, it is as quick to code the whole image
RESTART = re.compile(rb"\xff[\xd0-\xd7]")
MARKERS, END = [bytes([0xFF, 0xD0 + n]) for n in range(8)], b"\xff\xd9"


class Encoder:
    """Codes only the strips that differ from the last image's: Rain changes about a tenth.

    Between two restart markers, a JPEG's bytes depend on no other pixels, so they can be swapped.
    """

    def __init__(self) -> None:
        self._last: Array = np.zeros((0, 0), np.uint32)
        self._head, self._body = b"", [b""]  # each strip, and the marker after it

    def jpeg(self, picture: Picture) -> bytes:
        pixels = _fitted(picture)
        if pixels.shape[2] != 4 or pixels.shape[1] % WIDE:
            return _coded(pixels)
        packed = pixels.view(np.uint32)[..., 0]
        changed = _changed_strips(packed, self._last) if packed.shape == self._last.shape else None
        if changed is None or len(changed) > MOST:
            self._last, (self._head, strips) = packed.copy(), _split(_coded(pixels))
            changed, self._body = np.arange(len(strips)), strips.copy()
        else:
            lines = _lines(changed, *packed.shape)
            column = packed.reshape(-1, WIDE).take(lines, 0)  # the strips, one under the other
            strips = _split(_coded(column[..., None].view(np.uint8)))[1] if len(lines) else []
            self._last.reshape(-1, WIDE)[lines] = column
        for place, strip in zip(changed.tolist(), strips):
            self._body[place] = strip + (MARKERS[place % 8] if place + 1 < len(self._body) else END)
        return b"".join([self._head, *self._body])


def _fitted(picture: Picture) -> Array:
    """A small image is enlarged, as a browser would blur it, and takes the picture's shape."""
    assert picture.image
    pixels = stored_pixels(picture.image)
    rows, columns, _ = pixels.shape
    if columns >= 400 and abs(columns / rows * picture.height / picture.width - 1) <= 0.01:
        return pixels
    tall = min(2000, max(1, round(USUAL * picture.height / picture.width)))
    return np.asarray(_image(pixels).resize((USUAL, tall), PIL.Image.Resampling.NEAREST))


def _changed_strips(new: Array, old: Array) -> Array:
    """Their numbers, in reading order. Long integers make for fewer comparisons."""
    differs = (new.view(np.uint64) != old.view(np.uint64)).view(np.uint64)
    rows = np.bitwise_or.reduceat(differs, np.arange(0, len(new), TALL))
    return np.flatnonzero(rows.reshape(-1, WIDE // 16).any(axis=1))


def _lines(strips: Array, height: int, width: int) -> Array:
    """The numbers of these strips' lines of pixels. Past the bottom, the last one is repeated."""
    across = width // WIDE
    rows = np.minimum(strips[:, None] // across * TALL + np.arange(TALL), height - 1)
    return (rows * across + strips[:, None] % across).ravel()


def _image(pixels: Array) -> PIL.Image.Image:
    rows, columns, channels = pixels.shape
    mode = "RGBX"[:channels]
    return PIL.Image.frombuffer(mode, (columns, rows), pixels, "raw", mode, 0, 1)


def _coded(pixels: Array) -> bytes:
    out = io.BytesIO()
    _image(pixels).save(out, "JPEG", quality=82, restart_marker_blocks=WIDE // TALL)
    return out.getvalue()


def _split(jpeg: bytes) -> tuple[bytes, list[bytes]]:
    """All up to the start of the scan, and the strips."""
    start = jpeg.index(b"\xff\xda") + 14
    return jpeg[:start], RESTART.split(jpeg[start:-2])
