"""The mist on the glass: a coarse picture, 0 where it is misted and 255 where just wiped."""

import numpy as np

from ..core.checks import XY, Array

CELLS = 240  # along the longer side
BANDS = 10
RETURN_RATE = 30  # levels a second, so the mist is back in 8.5 s


def fresh(size: XY) -> Array:
    columns, rows = (max(1, round(CELLS * side / max(size))) for side in size)
    return np.zeros((rows, columns), np.uint8)


def wiped(
    mist: Array, size: XY, ends: Array, moves: Array, radii: Array, time: float, dt: float
) -> Array:
    """The mist `dt` later, once drops have made these `moves` to these `ends` (x + iy, m)."""
    from PIL import Image, ImageDraw

    # It returns a band at a time, in steps too small to see, so that little needs repainting.
    turns = range(int(time * RETURN_RATE), int((time + dt) * RETURN_RATE))
    mist, tall = mist.copy(), -(-len(mist) // BANDS)
    for turn in turns:
        band = mist[turn % BANDS * tall :][:tall]
        band -= np.minimum(band, BANDS)
    scale = CELLS / max(size)
    seen = radii * scale > 0.5
    if not seen.any():
        return mist
    image = Image.frombytes("L", mist.shape[::-1], mist.tobytes())
    pen, top = ImageDraw.Draw(image), 1j * size[1]
    ends, starts = ((p[seen] - top).conj() * scale - (0.5 + 0.5j) for p in (ends, ends - moves))
    for p, q, r in zip(starts.tolist(), ends.tolist(), (0.85 * scale * radii[seen]).tolist()):
        if max(abs(p), abs(q), r) < 1e5:
            pen.line((p.real, p.imag, q.real, q.imag), 255, round(2 * r))
            pen.ellipse((q.real - r, q.imag - r, q.real + r, q.imag + r), 255)
    return np.array(image)
