"""Make a GIF, an MP4 or a web page of a model in motion."""

import base64
import html
import io
import itertools
import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from .. import checks
from ..lab import files
from ..lab.run import frames_in, require_memory
from ..model import Model, picture_of, require_model
from .painter import bare_axes, paint

GIF_FPS = 50  # browsers stretch any delay under two hundredths of a second to ten

PAGE = """<!doctype html>
<meta charset="utf-8"><title>{title}</title>
<body style="font-family: sans-serif; max-width: {width}px; margin: 1em auto">
<img id="screen" alt="{title}" style="width: 100%">
<p style="display: flex; gap: 1em"><button id="play">Pause</button>
<input id="place" type="range" aria-label="Frame" value="0" max="{last}" style="flex: 1"></p>
<script>
const shots = {shots}, seconds = {seconds};
const [view, play, place] = ["screen", "play", "place"].map(id => document.getElementById(id));
let playing = true, start = performance.now();
function setPlaying(on) {{
  playing = on;
  play.textContent = on ? "Pause" : "Play";
  start = performance.now() - 1000 * seconds * place.value / shots.length;
}}
play.onclick = () => setPlaying(!playing);
place.oninput = () => setPlaying(false);
(function show() {{
  const turns = (performance.now() - start) / 1000 / seconds;
  if (playing) place.value = Math.floor(turns % 1 * shots.length);
  if (view.src !== shots[place.value]) view.src = shots[place.value];
  requestAnimationFrame(show);
}})();
</script>
"""


class Movie:
    """A GIF that plays in a notebook's output."""

    def __init__(self, gif: bytes, title: str) -> None:
        self._gif, self._title = gif, title

    def _repr_html_(self) -> str:
        data = base64.b64encode(self._gif).decode()
        return f'<img alt="{html.escape(self._title)}" src="data:image/gif;base64,{data}">'

    def __repr__(self) -> str:
        return f"<an animation of {self._title}>"


def animate(
    model: Model,
    path: files.FilePath | None = None,
    seconds: float = 3,
    *,
    fps: float = 30,
    width: int = 640,
    speed: float = 1,
) -> Movie | None:
    """Film a copy of `model` for `seconds`, as a .gif, .mp4 or .html; with no path, to play here.

    `width` is in pixels. At `speed=0.25` the film is in slow motion, and four times as long.
    """
    require_model(model)
    kind = ".gif" if path is None else files.as_path(path).suffix.lower()
    checks.choice("the file's extension", kind, (".gif", ".mp4", ".html"))
    if path is not None:
        files.destination(path)
    if kind == ".mp4" and not shutil.which("ffmpeg"):
        raise RuntimeError(
            "MP4 needs the program ffmpeg, which is not on the PATH. Install it (apt install "
            "ffmpeg, brew install ffmpeg or winget install ffmpeg), or write .gif or .html."
        )
    seconds = checks.number("seconds", seconds, 0.02, unit="s")
    frames_in(model, seconds)
    fps, width = checks.number("fps", fps, 1, 120), checks.integer("width", width, 32, 4096)
    duration = seconds / checks.number("speed", speed, 0.01, 100)
    count = max(1, round(duration * fps))
    count = min(count, max(1, int(duration * GIF_FPS + 1e-9))) if kind == ".gif" else count
    shots = _shots(model.copy(), seconds, count, width)
    first = next(shots)
    size = count * first.width * first.height * (0.1 if kind == ".mp4" else 5)
    require_memory("this animation", size, "Use fewer seconds, a lower fps or width, or .mp4.")
    shots = itertools.chain([first], shots)
    if path is None:
        return Movie(_gif(shots, duration), repr(model))
    if kind == ".mp4":
        with files.atomic(path) as scratch:
            _mp4(shots, first.size, count / duration, scratch)
    else:
        files.write(
            path, _gif(shots, duration) if kind == ".gif" else _page(shots, duration, model)
        )
    return None


def _shots(model: Model, seconds: float, count: int, width: int) -> Iterator[Any]:
    ax, stepped = bare_axes(picture_of(model), width), 0
    canvas = FigureCanvasAgg(ax.figure)  # type: ignore[arg-type]
    for shot in range(count):
        due = round(shot * seconds / count / model.dt)
        model.step(due - stepped)
        artists, stepped = paint(ax, picture_of(model)), due
        canvas.draw()
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        for artist in artists:
            artist.remove()


def _gif(shots: Iterator[Any], duration: float) -> bytes:
    images = _indexed(list(shots))
    # Delays come in hundredths of a second: round the times, not the delays, to keep the total.
    delays = 10 * np.diff(np.round(np.linspace(0, 100 * duration, len(images) + 1))).astype(int)
    out, delay = io.BytesIO(), delays.tolist() if len(images) > 1 else int(delays[0])
    images[0].save(
        out, "GIF", save_all=True, append_images=images[1:], duration=delay, loop=0, optimize=False
    )
    return out.getvalue()


def _indexed(images: list[Any]) -> list[Any]:
    """One palette for all, so that colours do not flicker and what stays is not stored again."""
    sample = np.vstack([np.asarray(image)[::2, ::2] for image in images[:: len(images) // 4 + 1]])
    palette = Image.fromarray(sample).quantize(256, Image.Quantize.MAXCOVERAGE)

    def fitted(image: Any) -> Any:
        return image.quantize(palette=palette, dither=Image.Dither.NONE)

    # Pillow picks entries only roughly, which tints the paper: move each to the mean of its pixels.
    entries = np.asarray(fitted(Image.fromarray(sample))).ravel()
    tones = np.resize(np.array(palette.getpalette()), (256, 3))
    counts = np.bincount(entries, minlength=256)[:, None]
    sums = np.column_stack([np.bincount(entries, c, 256) for c in sample.reshape(-1, 3).T])
    means = np.where(counts, sums / np.maximum(counts, 1), tones).round().astype(np.uint8)
    images = [fitted(image) for image in images]
    for image in images:
        image.putpalette(means.tobytes())
    return images


def _page(shots: Iterator[Any], duration: float, model: Model) -> bytes:
    addresses = []
    for image in shots:
        out = io.BytesIO()
        image.save(out, "JPEG", quality=90, subsampling=0)
        addresses.append("data:image/jpeg;base64," + base64.b64encode(out.getvalue()).decode())
    title, last = html.escape(repr(model)), len(addresses) - 1
    return PAGE.format(
        title=title, width=image.width, last=last, shots=json.dumps(addresses), seconds=duration
    ).encode()


def _mp4(shots: Iterator[Any], size: tuple[int, int], fps: float, path: Path) -> None:
    source = f"-f rawvideo -pix_fmt rgb24 -s {size[0]}x{size[1]} -r {fps:.6f} -i -"
    command = f"ffmpeg -y -loglevel error {source} -pix_fmt yuv420p -movflags +faststart -f mp4"
    pipe = subprocess.PIPE
    with subprocess.Popen([*command.split(), str(path)], stdin=pipe, stderr=pipe) as ffmpeg:
        assert ffmpeg.stdin
        try:
            for image in shots:
                ffmpeg.stdin.write(image.tobytes())
        except BrokenPipeError:
            pass  # it has quit, and says why below
        complaint = ffmpeg.communicate()[1].decode(errors="replace").strip()
    if ffmpeg.returncode:
        raise RuntimeError(f"ffmpeg could not write the MP4: {complaint}")
