"""Views in a real JupyterLab: frames painted, delay, and what they cost over time."""

import contextlib
import json
import os
import statistics
import subprocess
import tempfile
import time
import types
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from ..browser.jupyter import QUIET, Notebook, Server, find_chromium, wait_for
from ..browser.proxy import Proxy

VIEWS = {
    "rope": "vn.Rope()",
    "pendulum with a graph": "vn.Pendulum(), graph=['angle', 'energy']",
    "rain": "vn.Rain()",
    "2,000 drops": "vn.Rain(size=(0.29, 0.18), rate=300)",
    "100×100 cloth": "vn.Cloth(columns=100, rows=100, gravity=1)",
}
# Counts frames; then moves the ruler's end about, and times until its red dot is on the canvas.
MEASURE = """async () => {
  const sleep = ms => new Promise(done => setTimeout(done, ms));
  await sleep(6000);
  const from = performance.now();
  await sleep(10000);
  const rate = painted.filter(t => t > from).length * 1000 / (performance.now() - from);
  document.querySelector(".vn-view button[data-value=ruler]").click();
  await sleep(500);
  const canvas = document.querySelector(".vn-model canvas");
  const box = canvas.getBoundingClientRect(), pen = canvas.getContext("2d"), delays = [];
  const send = (type, x, y) => canvas.dispatchEvent(new MouseEvent(type,
    {clientX: box.x + x * box.width, clientY: box.y + y * box.height, bubbles: true}));
  const red = (x, y) => {
    const [r, g, b] = pen.getImageData(x * canvas.width, y * canvas.height, 1, 1).data;
    return r === 213 && g === 94 && b === 0;
  };
  send("mousedown", 0.5, 0.95);
  for (let i = 0; i < 30; i++) {
    await sleep(100 + 7 * (i % 5));
    const x = 0.1 + 0.027 * i, start = performance.now();
    send("mousemove", x, 0.1);
    do await new Promise(requestAnimationFrame);
    while (!red(x, 0.1) && performance.now() < start + 2000);
    delays.push(performance.now() - start);
  }
  const slowed = canvas.closest(".vn-view").innerText.match(/slowed to \\S+/)?.[0] ?? "";
  return {first: painted[0] - started, rate, delays, slowed};
}"""


def cell(arguments):
    return f"import verlet_nb as vn\nview = vn.View({arguments})\nview"


@contextlib.contextmanager
def attached(port):
    with sync_playwright() as playwright:
        yield playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}").contexts[0]


@contextlib.contextmanager
def unwatched(view, script="() => 0", round_trip=0):
    """Show a view and start `script`, then detach: an inspector copies and logs every frame.

    Yields the server's process, the browser's, and the port at which to attach again.
    """
    flags = f"--headless --remote-debugging-port=0 --window-size=1366,900 {QUIET}".split()
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        server = stack.enter_context(Server(folder))
        proxy = stack.enter_context(Proxy(server, round_trip)) if round_trip else None
        command = [find_chromium(), *flags, f"--user-data-dir={folder}/profile", "about:blank"]
        chrome = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
        stack.callback(chrome.terminate)
        address = Path(folder, "profile", "DevToolsActivePort")
        port = wait_for(lambda: address.exists() and address.read_text().split())[0]
        with attached(port) as context:
            lasting = types.SimpleNamespace(new_context=lambda **_: context)
            notebook = Notebook(server, lasting, [cell(view)], through=proxy)
            notebook.python("1")
            notebook.sleep(3)
            notebook.page.evaluate("window.started = performance.now()")
            notebook.run(0)
            notebook.page.wait_for_function("painted.length")
            notebook.page.evaluate(f"void (window.result = ({script})())")
        yield psutil.Process(server.process.pid), psutil.Process(chrome.pid), port


def distant():
    for round_trip in (0.15, 0.3):
        print(f" a round trip of {1000 * round_trip:.0f} ms")
        live(["rope", "rain"], round_trip)


def live(names=VIEWS, round_trip=0):
    for name in names:
        with unwatched(VIEWS[name], MEASURE, round_trip) as (jupyter, _, port):
            time.sleep(6)
            before = seconds_busy(jupyter.children())
            time.sleep(10)
            share = (seconds_busy(jupyter.children()) - before) / 10
            time.sleep(9)
            with attached(port) as context:
                (page,) = (page for page in context.pages if "/lab" in page.url)
                result = page.evaluate("result")
        first, delay = result["first"] / 1e3, statistics.median(result["delays"])
        print(f"  {name}: first picture {first:.1f} s, {result['rate']:.1f} frames/s,", end="")
        print(
            f" pointer to pixel {delay:.0f} ms, kernel {share:.0%} {result['slowed']}", flush=True
        )


def seconds_busy(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def megabytes(processes):
    """Each process's share of the memory: pages that several use are counted once."""
    total = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            info = process.memory_full_info()
            total += getattr(info, "pss", info.uss)
    return round(total / 1e6)


def soak(minutes=10):
    """The browser's memory rises and falls with its garbage collector, so give its range."""
    with unwatched("vn.Rain(), vn.Rope(), graph='energy'") as (jupyter, chrome, _):
        busy = 0
        for minute in range(1, minutes + 1):
            sizes = [
                time.sleep(5) or megabytes([chrome, *chrome.children(True)]) for _ in range(12)
            ]
            kernels = jupyter.children()
            was, busy = busy, seconds_busy(kernels)
            print(f"  minute {minute}: kernel {megabytes(kernels)} MB", end="")
            print(f" and {(busy - was) / 60:.0%} busy, server {megabytes([jupyter])} MB,", end="")
            print(f" browser {min(sizes)} to {max(sizes)} MB", flush=True)


# Thirty browsers would not fit beside the kernels, so each kernel plays its browser's part.
STAND_IN = """
import asyncio, json, time
view._view_count, clock = 1, view._front.clock
view._front.stage.resize({"pixels": (614, 384)})  # as in JupyterLab on a screen of 1366×768
clock.ping.observe(lambda ping: asyncio.get_running_loop().call_soon(
    setattr, clock.pong, "value", ping.new), "value")
"""


def classroom(students=30):
    from jupyter_client.manager import start_new_kernel

    def ask(client, code, expression="0"):
        reply = client.execute(code, user_expressions={"v": expression}, reply=True, timeout=300)
        assert reply["content"]["status"] == "ok", reply
        return json.loads(reply["content"]["user_expressions"]["v"]["data"]["text/plain"])

    def watch(title, kernels):
        processes = [psutil.Process(manager.provisioner.pid) for manager, _ in kernels]

        def read():
            clock = "[view.model.time, time.monotonic()]"
            busy = seconds_busy(processes)
            return time.monotonic(), busy, [ask(client, "", clock) for _, client in kernels]

        time.sleep(10)
        start, busy, before = read()
        time.sleep(20)
        end, more, after = read()
        pace = min((b[0] - a[0]) / (b[1] - a[1]) for a, b in zip(before, after))
        each = f"{megabytes(processes) / len(kernels):.0f} MB and "
        each += f"{(more - busy) / (end - start) / len(kernels):.0%} of a core each"
        print(f"  {len(kernels)} × {title}: {each}; the slowest keeps {pace:.0%} of real time")

    kernels = []
    try:
        for count, name in ((1, "rain"), (1, "rope"), (students, "rope")):
            while len(kernels) < count:
                kernels.append(start_new_kernel(stderr=subprocess.DEVNULL))
            for _, client in kernels:
                ask(client, f"if 'view' in dir(): view.close()\n{cell(VIEWS[name])}.pause()")
                ask(client, "view.model.step(); view.model.measure()" + STAND_IN)
            for _, client in kernels:
                ask(client, "view.play()")
            watch(name, kernels)
            for _, client in kernels:
                ask(client, "view.pause()")
    finally:
        for manager, client in kernels:
            client.stop_channels()
            manager.shutdown_kernel(now=True)
