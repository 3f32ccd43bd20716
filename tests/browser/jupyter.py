"""Start a real Jupyter server on loopback, and drive its pages with Playwright."""

import contextlib
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

from verlet_nb.live.parts import VERSION_7

QUIET = "--disable-background-networking --disable-component-update --disable-sync --disable-quic"
HANDLE, TRACK = ":is(.noUi-handle, .ui-slider-handle)", ":is(.noUi-base, .ui-slider)"  # 8 and 7
SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
}
# Counts what is painted: frames on canvases that are on the page, and backdrops that load.
# It also keeps the words that were last written on any canvas, and the smallest letters.
SPY = """
window.painted = [];
const draw = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (...args) {
  const mine = this.canvas.isConnected && this.canvas.closest(".vn-model");
  if (mine && !this.canvas.counted) {  // ipycanvas copies each frame twice in one go
    this.canvas.counted = true;
    setTimeout(() => { this.canvas.counted = false });
    painted.push(performance.now());
    if (painted.length > 5000) painted.splice(0, 2500);
  }
  return draw.apply(this, args);
};
window.written = [];
window.lettering = {};
const write = CanvasRenderingContext2D.prototype.fillText;
CanvasRenderingContext2D.prototype.fillText = function (...args) {
  if (written.push(args[0]) > 5000) written.splice(0, 2500);
  const shape = `${this.canvas.width}×${this.canvas.height}`;
  if (args[0]) lettering[shape] = Math.min(lettering[shape] ?? 1e9, parseFloat(this.font));
  return write.apply(this, args);
};
document.addEventListener("load", e => {
  if (e.target.classList?.contains("vn-backdrop")) painted.push(performance.now());
  if (painted.length > 5000) painted.splice(0, 2500);
}, true);
"""
# The browser half of ipywidgets 7 calls MathJax 2 for each label, and JupyterLab 4 has MathJax 3.
MATHJAX_2 = "setInterval(() => window.MathJax && (MathJax.Hub ??= {Queue() {}}), 20)"
READY = """() => {
  const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
  return kernel?.connectionStatus === "connected" && kernel.status !== "starting"
    && kernel.status !== "unknown" && !document.querySelector("#jupyterlab-splash");
}"""


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
    return os.environ.get("VERLET_NB_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET.split())
        yield browser
        browser.close()


def wait_for(condition, seconds=30, pause=time.sleep):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s"
        pause(0.05)
    return value


def says(locator, words):
    expect(locator).to_contain_text(words, timeout=30_000)


class Server:
    """`verlet-nb` itself, with private settings. `flags` are its own."""

    def __init__(self, folder, *flags, python=sys.executable, env=None):
        self.folder, self.token = Path(folder) / "lessons", secrets.token_hex(16)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        private = {
            f"JUPYTER{n}_DIR": str(Path(folder) / n) for n in ("_CONFIG", "_RUNTIME", "_DATA")
        }
        private |= {
            f"JUPYTERLAB{n}_DIR": str(Path(folder) / n) for n in ("_SETTINGS", "_WORKSPACES")
        }
        for name, values in SETTINGS.items():
            path = Path(
                private["JUPYTERLAB_SETTINGS_DIR"], name.replace(":", "/") + ".jupyterlab-settings"
            )
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        options = ["--no-browser", f"--port={port}"]
        if "--projector" in flags:
            options += ["--Voila.ip=127.0.0.1"]
        else:
            options += [
                "--ip=127.0.0.1",
                f"--IdentityProvider.token={self.token}",
                "--expose-app-in-browser",
                "--JupyterNotebookApp.expose_app_in_browser=True",
            ]
            options += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
        self.log = Path(folder) / "server.log"
        with self.log.open("w") as log:
            command = [python, "-m", "verlet_nb", str(self.folder), *flags, "--", *options]
            environment = (
                os.environ | private | {"IPYTHONDIR": str(Path(folder) / "ipython")} | (env or {})
            )
            self.process = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=log, stderr=log
            )
        wait_for(lambda: self._listening(port), 90)

    def _listening(self, port):
        assert self.process.poll() is None, self.log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    def new_notebook(self, cells):
        """Write a notebook with these sources, and return its name."""
        name = f"{secrets.token_hex(4)}.ipynb"
        blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        content = {"cells": [blank | {"source": cell} for cell in cells], "metadata": kernel}
        (self.folder / name).write_text(json.dumps(content | {"nbformat": 4, "nbformat_minor": 4}))
        return name

    def address(self, name, app="lab"):
        route = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else "notebooks"
        return f"{self.url}/{route}/{name}?token={self.token}"

    def kernels(self):
        family = psutil.Process(self.process.pid).children()
        return [process for process in family if process.status() != psutil.STATUS_ZOMBIE]

    def api(self, path, method="GET"):
        request = urllib.request.Request(f"{self.url}/api/{path}?token={self.token}", method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")

    def end_kernel(self, notebook):
        for session in self.api("sessions"):
            if session["path"] == notebook:
                self.api(f"sessions/{session['id']}", "DELETE")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        family = psutil.Process(self.process.pid).children(recursive=True)
        self.process.terminate()
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(10)
        for process in (self.process, *family):
            with contextlib.suppress(psutil.Error):
                process.kill()


class Notebook:
    """A notebook that is open in a page. `cells` is a list of sources, or a lesson's file name."""

    def __init__(self, server, browser, cells, app="lab", through=None, **context):
        self.server = server
        self.name = cells if isinstance(cells, str) else server.new_notebook(cells)
        self.context = browser.new_context(**{"viewport": {"width": 1366, "height": 900}} | context)
        self.context.add_init_script(SPY + MATHJAX_2 * VERSION_7)
        self.page = self.context.new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(server.address(self.name, app).replace(server.url, (through or server).url))
        self.ready()

    def ready(self):
        self.page.wait_for_function(READY, timeout=90_000)

    def command(self, name, **args):
        self._await(
            "([name, args]) => jupyterapp.commands.execute(name, args).then(() => 0)", [name, args]
        )

    def _await(self, function, argument):
        """Playwright would wait for ever on a reply that the kernel never sends."""
        late = "new Promise((_, fail) => setTimeout(fail, 90000, new Error('no reply in 90 s')))"
        return self.page.evaluate(f"x => Promise.race([({function})(x), {late}])", argument)

    def run(self, index):
        self.page.evaluate(
            "i => { jupyterapp.shell.currentWidget.content.activeCellIndex = i }", index
        )
        self.command("notebook:run-cell")

    def run_first_view(self):
        """Press Shift+Enter from the top of a lesson, until a view has been made."""
        cells = json.loads((self.server.folder / self.name).read_bytes())["cells"]
        last = next(
            i
            for i, c in enumerate(cells)
            if c["cell_type"] == "code" and "View(" in "".join(c["source"])
        )
        self.page.locator(".jp-Cell .jp-InputPrompt").first.click()
        for _ in range(last + 1):
            self.page.keyboard.press("Shift+Enter")
        self.canvas().wait_for(timeout=60_000)

    def show(self, code):
        """Put `code` in the second cell, run it, and wait for its first picture."""
        self.page.evaluate(
            """code => {
              const cell = jupyterapp.shell.currentWidget.content.model.cells.get(1);
              cell.sharedModel.setSource(code);
              cell.clearExecution();
            }""",
            code,
        )
        self.page.locator(".vn-view").first.wait_for(state="detached")
        self.page.evaluate("painted.length = 0")
        self.run(1)
        self.page.wait_for_function("painted.length")

    def python(self, expression, code=""):
        """Run `code` in the notebook's kernel, and return the value of `expression`."""
        reply = self._await(
            """async ([code, value]) => {
              const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
              const request = {code, user_expressions: {value}, store_history: false};
              return (await kernel.requestExecute(request).done).content;
            }""",
            [code, f"__import__('json').dumps({expression}).encode().hex()"],
        )
        assert reply["status"] == "ok", reply
        result = reply["user_expressions"]["value"]
        assert result["status"] == "ok", result
        return json.loads(bytes.fromhex(result["data"]["text/plain"].strip("'")))

    def sleep(self, seconds):
        self.page.wait_for_timeout(1000 * seconds)

    def until(self, expression, seconds=30):
        return wait_for(lambda: self.python(expression), seconds, self.sleep)

    def canvas(self, index=0):
        return self.page.locator(".vn-model canvas").nth(index)

    def pixels(self, index=0):
        return self.canvas(index).evaluate("canvas => canvas.toDataURL()")

    def moves(self, index=0):
        """Wait until the picture has changed a few times."""
        seen = set()
        return wait_for(lambda: seen.add(self.pixels(index)) or len(seen) > 3, 60, self.sleep)

    def at(self, x, y, model="view.model", index=0):
        """The place on the page of a position in metres."""
        left, bottom, right, top = self.python(f"{model}.picture().bounds")
        box = self.canvas(index).bounding_box()
        across, down = (x - left) / (right - left), (top - y) / (top - bottom)
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, start, end, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=8)
        if release:
            self.page.mouse.up()

    def press(self, words):
        self.page.locator(".vn-view").get_by_role("button", name=words, exact=True).first.click()

    def slider(self, words):
        return self.page.locator(".widget-slider", has_text=words).first

    def number(self, words):
        """The box beside a slider."""
        return self.page.locator(".vn-number", has_text=words).first.locator("input")

    def frame_rate(self, seconds):
        start = self.page.evaluate("performance.now()")
        self.sleep(seconds)
        return self.page.evaluate(
            "t => painted.filter(p => p > t).length * 1000 / (performance.now() - t)", start
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()
        with contextlib.suppress(OSError):  # a test may have stopped the server
            self.server.end_kernel(self.name)
