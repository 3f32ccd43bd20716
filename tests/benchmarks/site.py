"""The site in Chromium: the first picture, the loops' speed, and how every view keeps up."""

import ast
import contextlib
import json
import os
import re
import statistics
import tempfile
import threading
import time
from pathlib import Path
from unittest import mock

from playwright.sync_api import sync_playwright

import verlet_nb as vn
from verlet_nb import cli
from verlet_nb.course import lessons
from verlet_nb.scenes.catalog import SCENES

from ..browser.firefox import find_firefox, firefox
from ..browser.jupyter import QUIET, chromium, find_chromium, wait_for
from ..site.lite import RUN, Visit, served, write_blank
from . import cases

WINDOW = {"viewport": {"width": 1366, "height": 768}}
KEPT = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
CLOCK = """() => [performance.now() / 1000,
  parseFloat(document.querySelector(".vn-time").innerText.slice(4)),
  painted.length / document.querySelectorAll(".vn-model").length]"""
BLANK = "notebooks/index.html?path=blank.ipynb"
TIMED = {
    "Walker": vn.Walker, "50 boxes": cases.CROWDS["50 boxes"],
    "gas of 200": cases.CROWDS["gas of 200"], "default cloth": cases.default_cloth,
    "Pendulum": vn.Pendulum, "Orbit": vn.Orbit,
}  # fmt: skip
TIMING = """
import statistics, timeit, numpy as np, verlet_nb as vn
from verlet_nb.core import jit

def frame(path, rounds=9):
    times = []
    for _ in range(rounds):
        (model := vn.load(path)).step()
        times.append(timeit.timeit(model.step, number=20) / 20)
    return 1000 * statistics.median(times)

def uncompiled(path):
    with jit.uncompiled():
        return frame(path, 1)

def sweep():
    work = lambda: vn.sweep(vn.Pendulum(), 10, length=np.linspace(0.25, 5, 100))
    return statistics.median(timeit.repeat(work, number=1, repeat=3))
"""


def views():
    """For each scene, and each view of the solved lessons: a name, definitions, and a cell."""
    for name in SCENES:
        yield name, "import verlet_nb as vn", f"vn.gallery({name!r})"
    for name in ("Rope", "Chain", "Rain"):
        yield f"simple.{name}", "import verlet_nb as vn", f"vn.View(vn.simple.{name}())"
    for name in lessons.names():
        before = []
        for cell in lessons.lesson(name, True)["cells"]:
            code = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
            if "View(result" in code:  # with no SciPy to fit with, the same model and graph
                code = "vn.View(vn.Pendulum(length=0.82, angle=35, friction=0.06), graph='angle')"
            if "View(" in code or "gallery(" in code:
                yield f"{name[:2]} {cell['id']}", "\n".join(before), code
            kept = (node for node in ast.parse(code).body if isinstance(node, KEPT))
            before += [line for line in map(ast.unparse, kept) if "matplotlib" not in line]


def first_pictures(address):
    """Seconds for a first visit, and for a second one after the browser was closed."""
    with tempfile.TemporaryDirectory() as profile, sync_playwright() as playwright:
        for _ in range(2):
            context = playwright.chromium.launch_persistent_context(
                profile, executable_path=find_chromium(), args=QUIET.split(), **WINDOW
            )
            with Visit(context, "about:blank") as visit:
                start = time.monotonic()
                visit.page.goto(f"{address}gallery/index.html")
                visit.page.wait_for_function("painted.length", timeout=120_000, polling=50)
                yield time.monotonic() - start
                visit.sleep(6)  # the browser stores new bytecode every 5 s


def starts(site):
    ways = {"loopback": contextlib.nullcontext(), "50 Mbit/s": slowly(50e6)}
    for name, way in (ways | {"no bytecode": without_bytecode(site)}).items():
        with way, served(site) as (address, asked):
            visits = zip(*([*first_pictures(address)] for _ in range(3)))
            first, second = map(statistics.median, visits)
        files = {site.parents[1] / path.partition("?")[0][1:] for path in asked}
        size = sum(path.stat().st_size for path in files if path.is_file()) / 1e6
        print(f"  first picture, {name}: {first:.1f} s, then {second:.1f} s; {size:.0f} MB")


@contextlib.contextmanager
def without_bytecode(site):
    """A site has none if its Pyodide comes from a CDN."""
    (path,) = site.rglob("*.bytecode")
    hidden = path.rename(path.with_suffix(".hidden"))
    yield
    hidden.rename(path)


def slowly(bits):
    """All answers share one line of this many bits a second."""
    line = threading.Lock()

    def copy(_, source, target):
        while part := source.read(100_000):
            with line:
                time.sleep(8 * len(part) / bits)
            target.write(part)

    return mock.patch("http.server.SimpleHTTPRequestHandler.copyfile", copy)


def loops(site, there):
    """`there(expression, code)` runs Python in the browser. The same code is run here."""
    here = {}
    exec(TIMING, here)
    there("0", TIMING)
    for name in TIMED:
        native = here["frame"](site / "files" / f"{name}.json")
        fast, plain = (there(f"{way}('{name}.json')") for way in ("frame", "uncompiled"))
        print(f"  {name:14}{fast:7.2f} ms; {plain:7.1f} uncompiled, ×{plain / fast:.0f};", end="")
        print(f" {native:.2f} native, ×{fast / native:.1f}", flush=True)
    native, fast = here["sweep"](), there("sweep()")
    print(f"  a sweep of 100 pendulums: {fast:.2f} s; {native:.2f} native, ×{fast / native:.1f}")


def in_firefox(site, address):
    with tempfile.TemporaryDirectory() as folder, firefox(Path(folder)) as tab:

        def there(expression, code=""):
            code += f"\nprint({expression})"
            return float(tab.evaluate(f"({RUN})({json.dumps(code)})")["printed"].split()[-1])

        start = time.monotonic()
        tab.do("browsingContext.navigate", url=f"{address}gallery/index.html", wait="complete")
        tab.place(".vn-model canvas")
        print(f"  Firefox: first picture {time.monotonic() - start:.1f} s")
        tab.do("browsingContext.navigate", url=address + BLANK, wait="complete")
        wait_for(lambda: not tab.evaluate("!!document.querySelector('#vn-start')"), 120)
        loops(site, there)


def play(browser, address, only=""):
    """`only` is a pattern for the names of the views."""
    with Visit(browser.new_context(**WINDOW), address + BLANK) as visit:
        visit.ready()
        for name, definitions, code in (view for view in views() if re.search(only, view[0])):
            visit.python("0", definitions)
            visit.show(code)
            visit.sleep(1)  # no longer, since some scenes soon finish, and then pause
            before = visit.page.evaluate(CLOCK)
            visit.sleep(2)
            wall, played, frames = (b - a for a, b in zip(before, visit.page.evaluate(CLOCK)))
            speed = visit.page.locator(".vn-transport select").input_value()
            pace = played / wall / float(speed.rstrip("×"))
            shown = next(line for line in code.splitlines() if "View(" in line or "gallery" in line)
            print(f"  {name:14}{frames / wall:5.1f} frames/s, {pace:4.0%} of real time", end="  ")
            print(shown.strip()[:60], flush=True)


def bench():
    if not (runtime := os.environ.get("VERLET_NB_RUNTIME")):
        return print("  needs VERLET_NB_RUNTIME, a folder for --runtime")
    with tempfile.TemporaryDirectory() as folder:
        site = Path(folder, "school", "site")
        write_blank(site)
        for name, make in TIMED.items():
            (model := make()).step(30)
            vn.save(model, site / "files" / f"{name}.json")
        cli.main(["--site", str(site), "--runtime", runtime])
        starts(site)
        with served(site) as (address, _), chromium() as browser:
            with Visit(browser.new_context(), address + BLANK) as visit:
                visit.ready()
                loops(site, visit.python)
            if find_firefox():
                in_firefox(site, address)
            play(browser, address)
