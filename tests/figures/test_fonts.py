"""A missing letter is drawn as a box, the same for its neighbours. So real letters must differ."""

import io
import warnings

import numpy as np
import pytest
from matplotlib import font_manager
from PIL import Image

import verlet_nb as vn
from verlet_nb.figures import offscreen
from verlet_nb.live.session.session import Session
from verlet_nb.live.thumbnail import thumbnail

from ..models import IN_CI

HAS_CJK = IN_CI or any("CJK" in path for path in font_manager.findSystemFonts())
needs_cjk = pytest.mark.skipif(not HAS_CJK, reason="no Noto CJK font is installed")
NOWHERE = "\u2fe0\u2fe1"  # no letters have these numbers


class Sign(vn.Model):
    words = vn.param("")

    def measure(self):
        return {self.words: self.time}

    def picture(self):
        return vn.Picture(vn.Labels((2, 1), self.words, size=0.6), bounds=(0, 0, 4, 2))


def saved(ax):
    ax.figure.savefig(out := io.BytesIO(), format="png", dpi=60)
    return out.getvalue()


def film(model, folder):
    vn.animate(model, folder / "sign.gif", 0.1, width=160)
    return (folder / "sign.gif").read_bytes()


def titled(model, _):
    ax = vn.plot(vn.record(Sign(words="x"), 0.1))
    ax.set_title(model.words)
    return saved(ax)


WAYS = {
    "draw": lambda model, _: saved(vn.draw(model)),
    "plot": lambda model, _: saved(vn.plot(vn.record(model, 0.1))),
    "the user's title": titled,
    "film": film,
    "exported picture": lambda model, _: offscreen.still([model.picture()], [""], "png", 320),
    "exported caption": lambda model, _: offscreen.still(
        [Sign(words="x").picture()], [model.words], "png", 320
    ),
    "exported graph": lambda model, _: offscreen.graph(
        Session([model]).chart([model.words], 0, 1), "png"
    ),
    "a view's still": lambda model, _: thumbnail([model.picture()] * 2),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
@pytest.mark.parametrize(
    "pair", [("²µθéЖ", "³¶λèЯ"), pytest.param(("重力", "速度"), marks=needs_cjk)]
)
def test_letters_are_drawn(way, pair, tmp_path):
    one, other = (Image.open(io.BytesIO(way(Sign(words=words), tmp_path))) for words in pair)
    assert not np.array_equal(one.convert("L"), other.convert("L"))


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_one_warning_says_what_to_install(way, tmp_path):
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        way(Sign(words=NOWHERE), tmp_path)
    assert len(said) == 1 and "Install a Noto font" in str(said[0].message)
