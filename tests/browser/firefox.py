"""Drive an ordinary Firefox through WebDriver BiDi. Playwright needs a build of its own."""

import contextlib
import itertools
import json
import shutil
import subprocess

import websocket

from .jupyter import wait_for


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextlib.contextmanager
def firefox(folder):
    """A tab whose downloads go to `folder`."""
    profile = folder / "profile"
    profile.mkdir()
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    prefs |= {"browser.download.alwaysOpenPanel": False}
    lines = (
        f"user_pref({json.dumps(name)}, {json.dumps(value)});" for name, value in prefs.items()
    )
    (profile / "user.js").write_text("\n".join(lines))
    command = [find_firefox(), "--headless", "--profile", profile, "--remote-debugging-port=0"]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, **quiet) as process:
        try:
            address = profile / "WebDriverBiDiServer.json"
            port = json.loads(wait_for(lambda: address.exists() and address.read_text(), 90))
            url = f"ws://127.0.0.1:{port['ws_port']}/session"
            options = {"suppress_origin": True, "http_no_proxy": ["127.0.0.1"], "timeout": 90}
            with contextlib.closing(websocket.create_connection(url, **options)) as socket:
                yield Tab(socket)
        finally:
            process.terminate()


class Tab:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count()
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]
        self.do("browsingContext.setViewport", viewport={"width": 1366, "height": 768})

    def _send(self, method, **params):
        self._socket.send(json.dumps({"id": next(self._ids), "method": method, "params": params}))
        reply = json.loads(self._socket.recv())
        assert reply["type"] == "success", reply
        return reply["result"]

    def do(self, method, **params):
        return self._send(method, context=self._context, **params)

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        where = {"context": self._context}
        reply = self._send("script.evaluate", expression=script, target=where, awaitPromise=True)
        assert reply["type"] == "success", reply
        return json.loads(reply["result"]["value"])

    def place(self, selector, across=0.5, down=0.5):
        """A point of the first element that matches, as shares of its size."""
        find = f"document.querySelector({selector!r})?.getBoundingClientRect()"
        box = wait_for(lambda: self.evaluate(find), 60)
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, *places):
        """Press at the first place, and let go at the last. With one place, it is a click."""
        first, *rest = (
            {"type": "pointerMove", "x": round(x), "y": round(y), "duration": 150}
            for x, y in places
        )
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [first, down, *rest, up]}
        self.do("input.performActions", actions=[mouse])
