"""Turn a series of Pillow images into a GIF, a web page or an MP4."""

import base64
import html
import io
import json
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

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


def gif(shots: Iterator[Any], duration: float) -> bytes:
    """A GIF that loops every `duration` seconds."""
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


def page(shots: Iterator[Any], duration: float, title: str) -> bytes:
    """A web page that needs no other file, with a pause button and a slider."""
    addresses = []
    for image in shots:
        out = io.BytesIO()
        image.save(out, "JPEG", quality=90, subsampling=0)
        addresses.append("data:image/jpeg;base64," + base64.b64encode(out.getvalue()).decode())
    title, last = html.escape(title), len(addresses) - 1
    return PAGE.format(
        title=title, width=image.width, last=last, shots=json.dumps(addresses), seconds=duration
    ).encode()


def require_ffmpeg() -> None:
    if not shutil.which("ffmpeg"):
        raise RuntimeError(
            "MP4 needs the program ffmpeg, which is not on the PATH. Install it (apt install "
            "ffmpeg, brew install ffmpeg or winget install ffmpeg), or write .gif or .html."
        )


def write_mp4(shots: Iterator[Any], size: tuple[int, int], fps: float, path: Path) -> None:
    """Pipe the shots, each of `size` pixels, through ffmpeg."""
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
