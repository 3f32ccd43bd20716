"""The main path in Firefox: it moves, a drag, a slider, an export."""

import math

import pytest
from PIL import Image

import verlet_nb as vn

from ..models import IN_CI
from .firefox import find_firefox, firefox
from .jupyter import HANDLE, READY, TRACK, wait_for

CANVAS = ".vn-model canvas"


@pytest.mark.skipif(not find_firefox() and not IN_CI, reason="no Firefox is on the PATH")
def test_the_main_path(server, tmp_path):
    name = server.new_notebook(["import verlet_nb as vn\nvn.View(vn.Rope())"])
    with firefox(tmp_path) as tab:
        tab.do("browsingContext.navigate", url=server.address(name), wait="complete")
        wait_for(lambda: tab.evaluate(f"({READY})()"), 90)
        tab.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => 0)")
        tab.place(CANVAS)
        seen, pixels = set(), f"document.querySelector({CANVAS!r}).toDataURL()"
        wait_for(lambda: seen.add(tab.evaluate(pixels)) or len(seen) > 5, 60)

        for button, words in ((".vn-pause", "Play"), (".vn-reset", "t = 0.00 s")):
            tab.drag(tab.place(button))
            bar = "document.querySelector('.vn-transport').innerText"
            wait_for(lambda: words in tab.evaluate(bar))  # noqa: B023
        tab.drag(tab.place(f".vn-slider {HANDLE}"), tab.place(f".vn-slider {TRACK}", 0.8))
        left, bottom, right, top = vn.Rope().picture().bounds
        path = vn.Rope().positions[-1], *[(2.5, 3)] * 6
        shares = [((x - left) / (right - left), (top - y) / (top - bottom)) for x, y in path]
        tab.drag(*(tab.place(CANVAS, *share) for share in shares))

        def download(button, file):
            tab.drag(tab.place(button))
            wait_for(lambda: (tmp_path / file).exists() and (tmp_path / file).stat().st_size, 60)
            return tmp_path / file

        assert Image.open(download(".vn-export", "rope-picture.png")).width == 1600
        tab.drag(tab.place(".vn-exports .vn-menu"))
        saved = vn.load(download(".vn-list .vn-export:nth-last-child(2)", "rope-state.json"))
    server.end_kernel(name)
    assert saved.gravity == pytest.approx(20, abs=0.5)
    assert math.dist(saved.positions[-1], (2.5, 3)) < 0.1
