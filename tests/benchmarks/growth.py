"""How cost grows with size, what each scene costs, and how long it takes to start."""

import os
import statistics
import subprocess
import sys
import tempfile
import tracemalloc
from functools import partial
from time import perf_counter

import numpy as np

import verlet_nb as vn
from verlet_nb.core import jit
from verlet_nb.scenes.catalog import SCENES

from ..models import ROOT
from ..world import bodies
from .timing import in_turns, seconds


def cloth(points, solver):
    world = vn.World(solver=solver, walls=False)
    world.cloth((0, 0), points // 40, 40, 0.1, pin_every=1)
    return world


def by_hand(points):
    world = vn.World(walls=False)
    world.point((0, 0))
    for i in range(1, points):
        world.link(i - 1, world.point((0.1 * i, 0)))
    return world


def balls(count, speed):
    """A gas; or, with no speed, a heap that is ten rows deep."""
    columns, random = count // 10, np.random.default_rng(0)
    gap, settings = (0.4, {"gravity": 0, "bounce": 1}) if speed else (0.2, {})
    world = vn.World(size=(gap * (columns + 0.5), 5), **settings)
    for row, column in np.ndindex(10, columns):
        place = gap * (column + 0.5 + row % 2 / 2), 0.1 + gap * 0.75**0.5 * row
        world.point(place, velocity=speed * random.normal(size=2), radius=0.1)
    return world


def rain(drops, tall=False):
    """The default rain on a pane wide enough, or wide and tall enough, for this many drops."""
    area = drops / len(vn.Rain().radii)
    height = np.sqrt(area) if tall else 1
    return vn.Rain(size=(0.16 * area / height, 0.10 * height), rate=90 * area)


SIZES = {
    "classic cloth": (partial(cloth, solver="classic"), 4000),
    "accurate cloth": (partial(cloth, solver="accurate"), 2000),
    "points added one by one": (by_hand, 2000),
    "gas": (partial(balls, speed=2), 200),
    "heap of balls": (partial(balls, speed=0), 400),
    "pile of boxes": (bodies.pile, 50),
    "chain": (lambda segments: vn.Chain(segments=segments), 5000),
    "rain": (rain, 10_000),
}


def peak_bytes(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def tenfold():
    for name, (make, size) in SIZES.items():
        works = [lambda n=n, make=make: make(n).step(30) for n in (size, 10 * size)]
        small, large = in_turns(*works, rounds=5)
        memory = peak_bytes(works[1]) / peak_bytes(works[0])
        print(f"  {name}, {size:,} to {10 * size:,}: time ×{large / small:.1f}", end="")
        print(f", memory ×{memory:.1f}", flush=True)
    # A tall pane sheds half of its first drops in avalanches, so it starts with more.
    for storm, settling in ((rain(100_000), 120), (rain(215_000, tall=True), 180)):
        storm.step(settling)
        (frame,) = in_turns(storm.step, rounds=30)
        pane = "{:.1f} m by {:.1f} m".format(*storm.size)
        print(f"  a frame of {len(storm.radii):,} drops on {pane}: {1e3 * frame:.1f} ms")


def scenes():
    print("  ms a frame over the first 3 s, as installed and uncompiled; real time is 16.7")
    long_rope = partial(vn.Rope, segments=139, segment_length=0.025)
    for name, make in (SCENES | {"Rope of 140 points": long_rope}).items():
        fast = seconds(partial(make().step, 180))
        with jit.uncompiled():
            slow = seconds(partial(make().step, 180))
        print(f"  {name:20}{fast / 0.18:6.2f}{slow / 0.18:7.1f}", flush=True)


def simple():
    print("  ms a frame at the defaults, after 10 s: the median of 21 rounds; real time is 16.7")
    models = [vn.simple.Rope(), vn.simple.Chain(), vn.simple.Rain()]
    for model in models:
        model.step(600)
    for model, time in zip(models, in_turns(*(partial(m.step, 50) for m in models), rounds=21)):
        print(f"  {type(model).__name__:8}{time / 0.05:6.2f}")


def start():
    code = "import time; t = time.perf_counter(); import verlet_nb; print(time.perf_counter() - t)"
    imports = [float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(9)]
    print(f"  import verlet_nb: {statistics.median(imports):.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        (gif,) = in_turns(lambda: vn.animate(vn.Rope(), f"{folder}/rope.gif", 5), rounds=3)
    print(f"  a 5 s rope GIF: {gif:.1f} s")
    times = [[experiment(numba) for numba in "10"] for _ in range(3)]
    empty, without = map(statistics.median, zip(*times))
    print(
        f"  the README's experiment: {empty:.1f} s with an empty cache, {without:.1f} without Numba"
    )


def experiment(numba):
    """Seconds for the whole script. The compiler that it leaves behind is stopped."""
    lines = (ROOT / "README.md").read_text().partition("five lines:")[2].split("```")[1]
    code = f"""import verlet_nb as vn{lines.removeprefix("python")}
from verlet_nb.core.jit.cache import background
background.process and background.process.kill()"""
    with tempfile.TemporaryDirectory() as folder:
        settings = os.environ | {"NUMBA_CACHE_DIR": folder, "VERLET_NB_NUMBA": numba}
        began = perf_counter()
        subprocess.check_output(
            [sys.executable, "-c", code], cwd=folder, env=settings, stderr=subprocess.STDOUT
        )
        return perf_counter() - began
