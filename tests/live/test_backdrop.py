import io

import numpy as np
import pytest
from PIL import Image

import verlet_nb as vn
from verlet_nb.live.backdrop import Encoder
from verlet_nb.live.view import front_of


def decoded(jpeg):
    return np.asarray(Image.open(io.BytesIO(jpeg)))


def by_pillow(pixels):
    Image.fromarray(pixels[..., :3]).save(out := io.BytesIO(), "JPEG", quality=82)
    return decoded(out.getvalue())


@pytest.mark.parametrize("shape", [(600, 960), (450, 720), (301, 480), (16, 432), (300, 500)])
def test_a_spliced_jpeg_shows_what_a_whole_one_would(shape):
    chance, encoder = np.random.default_rng(4), Encoder()
    pixels = chance.integers(256, size=(*shape, 4), dtype=np.uint8)
    for count in (0, 0, 1, 5, 40, 3000, 2):
        pixels[chance.integers(shape[0], size=count), chance.integers(shape[1], size=count)] = 255
        pixels[-1, -1] = count % 256  # in the very same array, as a student's model may do
        jpeg = encoder.jpeg(vn.Picture(vn.Image(pixels), bounds=(0, 0, *shape[::-1])))
        whole = shape[0] // 16 * 16 - 1  # below that, the two pad the image in different ways
        assert np.array_equal(decoded(jpeg)[:whole], by_pillow(pixels)[:whole])


def test_the_last_rows_are_coded_too():
    pixels, encoder = np.zeros((450, 720, 4), np.uint8), Encoder()
    for pixels[448:] in (0, 200):
        shown = decoded(encoder.jpeg(vn.Picture(vn.Image(pixels), bounds=(0, 0, 8, 5))))
    assert shown.shape == (450, 720, 3) and np.array_equal(shown, pixels[..., :3])


@pytest.mark.parametrize(
    "shown, sent", [(None, 960), (1400, 960), (721, 960), (650, 720), (380, 480)]
)
def test_moving_rain_has_a_pixel_for_each_of_the_screen_s(shown, sent):
    front = front_of(vn.View(vn.Rain()))
    front.stage.resize({"pixels": (shown, shown / 1.6)} if shown else {})
    for moving, width in ((True, sent), (False, 960)):
        front.frame(moving)
        assert decoded(front.stage.screens[0].backdrop.value).shape[1] == width
