import numpy as np
import pytest
from PIL import Image

import verlet_nb as vn
from verlet_nb.core.picture import at_detail

RED, BLUE = (220, 30, 30), (30, 30, 220)


def flag(mode="RGB", size=(160, 100)):
    """Red over blue."""
    image = Image.new("RGB", size, RED)
    image.paste(BLUE, (0, size[1] // 2, *size))
    return image.convert(mode)


def pixels(rain):
    return rain.picture().image.pixels.astype(int)


def test_a_drop_is_a_lens_with_the_scene_upside_down():
    rain = vn.Rain(rate=0, background=np.array(flag()))
    rain.add((0.08, 0.075), 0.01)
    shown = pixels(rain)
    glass, top, bottom, rim = shown[150, 100], shown[120, 490], shown[180, 490], shown[150, 538]
    assert glass[0] > glass[2] and top[2] > top[0] + 100 and bottom[0] > bottom[2] + 100
    assert rim.sum() < 0.7 * shown[150, 500].sum()
    assert shown[100:150, 430:480].min(axis=2).max() > 240  # the highlight


def test_a_sliding_drop_wipes_the_mist_which_returns():
    rain = vn.Rain(rate=0, trails=0, dirt=0, background=np.zeros((10, 16)))
    misted = pixels(rain)[300, 480, 0]
    rain.add((0.08, 0.09), 0.004)
    rain.step(40)
    assert len(rain.radii) == 0 and pixels(rain)[300, 480, 0] < misted / 3
    rain.step(600)
    assert pixels(rain)[300, 480, 0] == misted


@pytest.mark.parametrize("share", [1, 0.75, 0.5])
@pytest.mark.parametrize("size", [(0.16, 0.1), (0.031, 0.05)])
def test_a_picture_does_not_depend_on_those_before_it(size, share):
    rain = vn.Rain(size=size, **vn.Rain.presets["downpour"])
    with at_detail(share):
        first = rain.picture().image.pixels
        kept = first.copy()
        for frames in [2] * 20 + [30, 0]:
            rain.step(frames)
            last = pixels(rain)
        assert np.array_equal(last, pixels(rain.copy())) and np.array_equal(first, kept)
    assert max(last.shape) == 960 * share and max(pixels(rain).shape) == 960


def test_matplotlib_shows_the_same_picture():
    rain = vn.Rain()
    assert np.array_equal(vn.draw(rain).images[0].get_array(), pixels(rain))


def test_the_diagram_counts_the_pairs():
    rain = vn.Rain(style="diagram")
    (words,) = rain.picture().shapes[-1].texts
    assert f"tests {len(rain.neighbours()):,} of" in words


@pytest.mark.parametrize(
    ("mode", "name"),
    [("RGB", "a.JPG"), ("CMYK", "a.jpeg"), ("P", "a.png"), ("RGBA", "é 雨.PNG"), ("RGB", "a.webp")],
)
def test_colour_photos(tmp_path, mode, name):
    flag(mode).save(tmp_path / name)
    read = vn.Rain(background=tmp_path / name).background.astype(int)
    assert read[10, 10] == pytest.approx(RED, abs=45) and read[90, 10] == pytest.approx(
        BLUE, abs=45
    )


@pytest.mark.parametrize("grey", [np.uint8(100), np.uint16(100 * 257)])
def test_grey_photos_and_arrays(tmp_path, grey):
    array = np.full((20, 30), grey)
    Image.fromarray(array).save(tmp_path / "grey.png")
    for source in (str(tmp_path / "grey.png"), array, np.full((20, 30, 3), 100 / 255)):
        assert (vn.Rain(background=source).background == 100).all()


def test_a_transparent_photo_is_not_black(tmp_path):
    Image.new("RGBA", (20, 20), (0, 0, 0, 0)).save(tmp_path / "clear.png")
    assert vn.Rain(background=tmp_path / "clear.png").background.min() > 200


def test_a_phone_s_photo_is_turned_upright_and_shrunk(tmp_path):
    exif = Image.Exif()
    exif[0x0112] = 6  # to be turned a quarter clockwise
    flag(size=(6120, 8160)).transpose(Image.Transpose.ROTATE_90).save(tmp_path / "a.jpg", exif=exif)
    read = vn.Rain(background=tmp_path / "a.jpg").background.astype(int)
    assert read.shape == (1280, 960, 3)
    assert read[10, 900] == pytest.approx(RED, abs=10)


def test_a_file_that_is_no_image_is_explained(tmp_path):
    rain = vn.Rain()
    (tmp_path / "notes.jpg").write_text("not a photo")
    flag().save(tmp_path / "cut.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "cut.png").read_bytes()[:100])
    for name, words in (("notes.jpg", "not an image"), ("cut.png", "damaged"), ("x", "no file")):
        with pytest.raises((ValueError, FileNotFoundError), match=words):
            rain.background = tmp_path / name
    assert rain.background is None
