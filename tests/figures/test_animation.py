import shutil
import subprocess

import numpy as np
import pytest
from PIL import Image, ImageSequence

import verlet_nb as vn

from ..models import IN_CI, Ball


@pytest.mark.parametrize(("fps", "speed"), [(30, 1), (60, 1), (7, 1), (10, 0.5)])
def test_a_gif_lasts_as_long_as_its_run(tmp_path, fps, speed):
    vn.animate(Ball(gravity=1), tmp_path / "мяч.GIF", 2, fps=fps, width=64, speed=speed)
    with Image.open(tmp_path / "мяч.GIF") as gif:
        frames = [
            (f.info["duration"], np.array(f.convert("L"))) for f in ImageSequence.Iterator(gif)
        ]
    assert sum(delay for delay, _ in frames) == 2000 / speed
    assert min(delay for delay, _ in frames) >= 20  # browsers slow down anything shorter
    assert frames[0][1].min(axis=1).argmin() + 40 < frames[-1][1].min(axis=1).argmin()


@pytest.mark.parametrize("scene", [vn.Rope, vn.Chain])
def test_a_gif_keeps_the_colour_of_the_paper(tmp_path, scene):
    vn.animate(scene(), tmp_path / "film.gif", 0.3, width=200)
    with Image.open(tmp_path / "film.gif") as gif:
        assert gif.convert("RGB").getpixel((9, 9)) == tuple(scene().picture().background)


@pytest.mark.skipif(not shutil.which("ffprobe") and not IN_CI, reason="needs ffmpeg")
def test_mp4(tmp_path):
    vn.animate(Ball(), tmp_path / "-a ball.mp4", 2, width=101)
    command = "ffprobe -v error -show_entries stream=codec_name,pix_fmt:format=duration -of csv=p=0"
    kind, length = subprocess.check_output([*command.split(), tmp_path / "-a ball.mp4"]).split()
    assert kind == b"h264,yuv420p" and float(length) == pytest.approx(2, abs=0.01)


def test_missing_ffmpeg_is_said_before_rendering(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(RuntimeError, match="needs the program ffmpeg.*or write .gif"):
        vn.animate(Ball(fails_at=0), tmp_path / "a.mp4")
    vn.animate(Ball(), tmp_path / "a.gif", 0.1)
    assert [path.name for path in tmp_path.iterdir()] == ["a.gif"]


def test_with_no_path_it_plays_in_the_notebook():
    assert 'src="data:image/gif;base64,R0lGOD' in vn.animate(Ball(), seconds=0.1)._repr_html_()


def test_a_failing_model_leaves_the_old_file(tmp_path):
    (tmp_path / "a.html").write_text("old")
    with pytest.raises(RuntimeError, match="burst"):
        vn.animate(Ball(fails_at=0.1), tmp_path / "a.html", width=64)
    assert (tmp_path / "a.html").read_text() == "old"
