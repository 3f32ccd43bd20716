"""Film a model in motion, as a GIF, a web page or an MP4.

Only the MP4 is matplotlib's. Its GIFs have one delay for all frames, so they run at the wrong
speed, and its web page fetches a style sheet from the internet.
"""

import base64
import contextlib
import html
import io
import itertools
import json
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.animation import FFMpegWriter
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from ..core import browser, checks
from ..core.language import tr
from ..core.model import Model, picture_of, require_model
from ..lab import files
from ..lab.record import frames_in, require_memory
from .painter import bare_axes, paint

GIF_FPS = 50  # browsers stretch any delay under two hundredths of a second to ten
BYTES_A_PIXEL = {".gif": 5, ".mp4": 0.1, ".html": 5}  # roughly, while the film is being made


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

    >>> vn.animate(vn.Rope(), "rope.gif", seconds=0.5, width=320)
    """
    require_model(model)
    kind = ".gif" if path is None else _kind_of(path)
    seconds = checks.number("seconds", seconds, 0.02, unit="s")
    frames_in(model, seconds)
    fps, width = checks.number("fps", fps, 1, 120), checks.integer("width", width, 32, 4096)
    duration = seconds / checks.number("speed", speed, 0.01, 100)
    count = max(1, round(duration * fps))
    if kind == ".gif":
        count = min(count, max(1, int(duration * GIF_FPS + 1e-9)))

    ax = bare_axes(picture_of(model), width)
    size = count * ax.figure.bbox.width * ax.figure.bbox.height * BYTES_A_PIXEL[kind]
    require_memory("this animation", size, "Use fewer seconds, a lower fps or width, or .mp4.")
    shots = _shots(model.copy(), seconds, count, ax)

    if path is None:
        with _minding_interrupts(shots) as shots:
            return Movie(gif(shots, duration), repr(model))
    with files.atomic(path) as scratch, _minding_interrupts(shots) as shots:
        if kind == ".mp4":
            film = mp4(shots, count / duration)
        else:
            film = gif(shots, duration) if kind == ".gif" else page(shots, duration, repr(model))
        scratch.write_bytes(film)
    return None


@contextlib.contextmanager
def _minding_interrupts(shots: Iterator[Any]) -> Iterator[Iterator[Any]]:
    """Matplotlib loses an interrupt that lands in a finalizer, or turns it into another error."""
    heard, old_hook, old_handler = [], sys.unraisablehook, signal.getsignal(signal.SIGINT)

    def hear(*arguments: Any) -> None:
        heard.append(True)
        old_handler(*arguments)  # type: ignore[misc, operator]

    def hook(lost: Any) -> None:
        heard.append(True) if lost.exc_type is KeyboardInterrupt else old_hook(lost)

    may_listen = callable(old_handler) and threading.current_thread() is threading.main_thread()
    try:
        sys.unraisablehook = hook
        if may_listen:
            signal.signal(signal.SIGINT, hear)
        yield itertools.takewhile(lambda _: not heard, shots)
    finally:
        sys.unraisablehook = old_hook
        if may_listen:
            signal.signal(signal.SIGINT, old_handler)
        if heard:
            raise KeyboardInterrupt from None


def _kind_of(path: files.FilePath) -> str:
    """The extension, once it is certain that such a file can be written there."""
    kind = checks.choice("the file's extension", files.as_path(path).suffix.lower(), BYTES_A_PIXEL)
    files.destination(path)
    if kind == ".mp4":
        h264_encoder()
    return kind


def _shots(model: Model, seconds: float, count: int, ax: Axes) -> Iterator[Any]:
    """The figure, showing each moment in turn."""
    stepped = 0
    for shot in range(count):
        due = round(shot * seconds / count / model.dt)
        model.step(due - stepped)
        artists, stepped = paint(ax, picture_of(model)), due
        yield ax.figure
        for artist in artists:
            artist.remove()


H264 = ("libx264", "libopenh264", "h264_videotoolbox", "h264_mf")  # those that need no special card
INSTEAD = "write .gif or .html"

PAGE = """<!doctype html>
<meta charset="utf-8"><title>{title}</title>
<body style="font-family: sans-serif; max-width: {width}px; margin: 1em auto">
<img id="screen" alt="{title}" style="width: 100%">
<p style="display: flex; gap: 1em"><button id="play" data-play="{play}">{pause}</button>
<input id="place" type="range" aria-label="{frame}" value="0" max="{last}" style="flex: 1"></p>
<script>
const shots = {shots}, seconds = {seconds};
const [view, play, place] = ["screen", "play", "place"].map(id => document.getElementById(id));
const pause = play.textContent;
let playing = true, start = performance.now();
function setPlaying(on) {{
  playing = on;
  play.textContent = on ? pause : play.dataset.play;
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


def gif(shots: Iterator[Any], duration: float) -> bytes:
    """A GIF that loops every `duration` seconds."""
    images = _indexed(list(_images(shots)))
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


def page(shots: Iterator[Any], duration: float, title: str) -> bytes:
    """A web page that needs no other file, with a pause button and a slider."""
    addresses = []
    for image in _images(shots):
        out = io.BytesIO()
        image.save(out, "JPEG", quality=90, subsampling=0)
        addresses.append("data:image/jpeg;base64," + base64.b64encode(out.getvalue()).decode())
    title, last = html.escape(title), len(addresses) - 1
    words = {"play": tr("Play"), "pause": tr("Pause"), "frame": tr("Frame")}
    return PAGE.format(
        title=title,
        width=image.width,
        last=last,
        shots=json.dumps(addresses),
        seconds=duration,
        **{key: html.escape(text) for key, text in words.items()},
    ).encode()


def h264_encoder() -> str:
    """The name of ffmpeg's encoder for the one kind of MP4 that every browser plays."""
    if browser.INSIDE:
        raise RuntimeError(f"an MP4 cannot be made inside a browser, so {INSTEAD}")
    if not FFMpegWriter.isAvailable():
        raise RuntimeError(
            "MP4 needs the program ffmpeg, which is not on the PATH. Install it (apt install "
            f"ffmpeg, brew install ffmpeg or winget install ffmpeg), or {INSTEAD}."
        )
    command = [FFMpegWriter.bin_path(), "-hide_banner", "-encoders"]
    listed = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if listed.returncode:
        raise RuntimeError(f"ffmpeg does not run: {listed.stderr.strip() or listed.returncode}")
    for name in H264:
        if name in listed.stdout.split():
            return name
    raise RuntimeError(
        "this ffmpeg has no encoder for H.264, which browsers need to play an MP4. "
        f"Install one that has libx264, or {INSTEAD}."
    )


def mp4(shots: Iterator[Any], fps: float) -> bytes:
    """Made in a temporary folder, since ffmpeg may not say why it cannot write the user's file."""
    first, options = next(shots), ["-pix_fmt", "yuv420p", "-movflags", "+faststart"]
    writer = FFMpegWriter(fps, h264_encoder(), extra_args=options)  # type: ignore[arg-type]
    with tempfile.TemporaryDirectory() as folder:
        try:
            with writer.saving(first, path := Path(folder, "film.mp4"), first.dpi):
                for _ in itertools.chain([first], shots):
                    writer.grab_frame()
        except subprocess.CalledProcessError as error:
            cause = signal.strsignal(-error.returncode) if error.returncode < 0 else error.stderr
            raise OSError(f"ffmpeg failed: {cause}") from None
        return path.read_bytes()


def _images(shots: Iterator[Any]) -> Iterator[Any]:
    canvas = None
    for figure in shots:
        canvas = canvas or FigureCanvasAgg(figure)
        canvas.draw()
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
