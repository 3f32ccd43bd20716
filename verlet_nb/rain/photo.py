"""Read the user's own backdrop: a file in any usual form, or an array."""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from ..core import checks, picture
from ..core.checks import Array, brief

MAX_PIXELS = 120_000_000
KEPT = 1280  # pixels along the longer side: the view shows no more, and all of it out of focus
BEHIND = (215, 220, 228)  # what shows through a transparent picture


def read_background(source: Any) -> Array | None:
    """A path, a PIL image or an array, as upright RGB bytes of a modest size."""
    if source is None:
        return None
    from PIL import Image

    if isinstance(source, (str, os.PathLike)):
        return _read_file(Path(source).expanduser())
    if isinstance(source, Image.Image):
        return _tidy(source.copy())
    if not isinstance(source, (np.ndarray, list)):
        raise TypeError(f"background must be a path, an array or None, not {brief(source)}")
    array = source if isinstance(source, np.ndarray) else checks.floats("background", source)
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (3,), (4,)) or array.size == 0:
        raise ValueError(
            f"background must be (rows, columns[, 3 or 4]), not of shape {array.shape}"
        )
    return _tidy(Image.fromarray(_bytes(array)))


def _read_file(path: Path) -> Array:
    from PIL import Image

    if not path.is_file():
        raise FileNotFoundError(f"background: there is no file {str(path)!r} (from {Path.cwd()})")
    too_large = ValueError(f"background: {path.name!r} has over {MAX_PIXELS:,} pixels; shrink it")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(path) as image:
                if image.width * image.height > MAX_PIXELS:
                    raise Image.DecompressionBombError
                image.draft(None, (KEPT, KEPT))  # a JPEG can be decoded small, which is quick
                return _tidy(image)
    except Image.DecompressionBombError:
        raise too_large from None
    except Image.UnidentifiedImageError:
        raise ValueError(
            f"background: {path.name!r} is not an image that can be read. "
            "Use JPEG, PNG, GIF, TIFF or WebP; export a phone's HEIC photo as JPEG."
        ) from None
    except (OSError, SyntaxError) as error:
        raise ValueError(f"background: {path.name!r} is damaged or unreadable ({error})") from None


def _bytes(array: Array) -> Array:
    """Fractions, 8-bit or 16-bit values, as bytes."""
    if array.dtype == np.uint8:
        return array
    deep = array.dtype.kind == "u" and array.dtype.itemsize == 2
    if array.dtype.kind not in "iu":
        array = checks.floats("background", array)
    if deep or array.max() > 255:
        return (np.clip(array, 0, 65535) // 256).astype(np.uint8)
    return picture.to_bytes(array)


def _tidy(image: Any) -> Array:
    from PIL import Image, ImageOps

    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion would clip these to white
        image = Image.fromarray(_bytes(np.asarray(image)))
    clear = "A" in image.mode.upper().replace("LAB", "") or "transparency" in image.info
    image = image.convert("RGBA" if clear else "RGB")
    image.thumbnail((KEPT, KEPT))
    if clear:
        image = Image.alpha_composite(Image.new("RGBA", image.size, BEHIND), image).convert("RGB")
    return np.array(image)
