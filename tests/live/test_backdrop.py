import io

import numpy as np
import pytest
from PIL import Image

import verlet_nb as vn
from verlet_nb.live.screen import jpeg

from ..models import front_of


def decoded(content):
    return np.asarray(Image.open(io.BytesIO(content)))


@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize(("shape", "sent"), [((450, 720), (450, 720)), ((2, 2), (600, 960))])
def test_a_backdrop_shows_the_image_in_the_picture_s_shape(shape, sent, channels):
    pixels = np.zeros((*shape, channels), np.uint8)
    pixels[shape[0] // 2 :] = 200
    shown = decoded(jpeg(vn.Picture(vn.Image(pixels), bounds=(0, 0, 8, 5))))
    assert shown.shape == (*sent, 3) and (shown[:100] == 0).all() and (shown[-100:] == 200).all()


@pytest.mark.parametrize(
    "shown, sent", [(None, 960), (1400, 960), (721, 960), (650, 720), (380, 480)]
)
def test_moving_rain_has_a_pixel_for_each_of_the_screen_s(shown, sent):
    front = front_of(vn.View(vn.Rain()))
    front.stage.resize({"pixels": (shown, shown / 1.6)} if shown else {})
    for moving, width in ((True, sent), (False, 960)):
        front.frame(moving)
        assert decoded(front.stage.screens[0].backdrop.value).shape[1] == width
