"""Serve a site on loopback, under a sub-path, and drive its pages with Playwright."""

import contextlib
import functools
import http.server
import json
import threading
from urllib.parse import quote

from verlet_nb.cli.site import building

from ..browser.jupyter import SPY, Notebook

RUN = """async code => {
  const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
  const future = kernel.requestExecute({code, store_history: false});
  let printed = "";
  future.onIOPub = message => { printed += message.content.text ?? "" };
  return {...(await future.done).content, printed};
}"""
CELLS = "jupyterapp.shell.currentWidget.content.model.toJSON().cells"


@contextlib.contextmanager
def served(site):
    """Yields the site's address, and a dict that gets the status of each path that is asked for."""
    asked = {}

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, code, *_):
            asked[self.path] = code

        def log_message(self, *_):
            pass

    handler = functools.partial(Handler, directory=site.parents[1])
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/{site.parent.name}/{site.name}/", asked
        finally:
            server.shutdown()


class Visit(Notebook):
    """A page of the site, in a browser profile of its own."""

    def __init__(self, context, address):
        """A second Visit in the same context is a second tab."""
        self.context, self.errors, self.addresses = context, [], []
        context.add_init_script(SPY)
        context.on("request", lambda request: self.addresses.append(request.url))
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(address)

    def open(self, home, path):
        self.page.goto(f"{home}notebooks/index.html?path={quote(path)}")
        return self.loaded()

    def loaded(self):
        self.page.locator(".jp-CodeCell .cm-content").first.wait_for(timeout=60_000)
        self.page.wait_for_function("jupyterapp.shell.currentWidget.context.isReady")
        return self

    def ready(self):
        self.page.locator("#vn-start").wait_for(state="detached", timeout=120_000)

    def python(self, expression, code=""):
        """This kernel gives no user expressions, so the value is printed."""
        reply = self._await(RUN, f"{code}\nprint(__import__('json').dumps({expression}))")
        assert reply["status"] == "ok", reply
        return json.loads(reply["printed"].splitlines()[-1])

    def download(self, action):
        with self.page.expect_download(timeout=90_000) as download:
            action()
        return download.value.path().read_bytes()

    def __exit__(self, *_):
        self.context.close()


def write_blank(site):
    """Give a site that is about to be built a teacher's own notebook, with two empty cells."""
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {"cells": [cell | {"source": ""}] * 2, "metadata": {}, "nbformat": 4}
    (site / "files").mkdir(parents=True, exist_ok=True)
    (site / "files" / "blank.ipynb").write_text(json.dumps(notebook | {"nbformat_minor": 4}))
    (site / building.MARK).touch()
