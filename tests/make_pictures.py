"""Remake the README's pictures: `python -m tests.make_pictures`. It needs Chromium."""

import io
import tempfile

from PIL import Image

import verlet_nb as vn

from .browser.jupyter import Notebook, Server, chromium
from .models import ROOT

FOLDER = ROOT / "docs" / "images"


def films():
    rope = vn.Rope(friction=0, end_mass=10)
    chain = vn.Chain(segments=24, size=(8, 5.15))
    chain.step(240)
    rain = vn.Rain(seed=3, size=(0.1, 0.0644), rate=50)
    rain.step(600)
    for name, model, seconds in (("rope", rope, 4), ("chain", chain, 5.24), ("rain", rain, 1.6)):
        vn.animate(model, FOLDER / f"{name}.gif", seconds, fps=20, width=270)


def whole_view():
    with (
        tempfile.TemporaryDirectory() as folder,
        chromium() as browser,
        Server(folder) as server,
        Notebook(server, browser, ["import verlet_nb as vn", ""], device_scale_factor=1.5) as lab,
    ):
        lab.run(0)
        lab.show("view = vn.View(vn.Orbit(), playing=False)\nview")
        lab.sleep(1)
        lab.python("0", "for _ in range(470): view.step()")
        lab.sleep(2)
        shot = Image.open(io.BytesIO(lab.page.locator(".vn-view").screenshot()))
    shot.convert("RGB").quantize(dither=Image.Dither.NONE).save(FOLDER / "view.png", optimize=True)


if __name__ == "__main__":
    films()
    whole_view()
