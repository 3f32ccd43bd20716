"""A picture's image as a JPEG, thirty times a second."""

import io

import PIL.Image

from ..core.picture import Picture, stored_pixels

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
