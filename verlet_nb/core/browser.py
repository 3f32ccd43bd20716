"""Python inside a web page (Pyodide), where a library must be fetched before it can be imported."""

import importlib
import io
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any

from .language import tr

INSIDE = sys.platform == "emscripten"
SITE = "VERLET_NB_SITE"  # an environment variable: the site's address
ON_DEMAND = {  # a module, and Pyodide's name for its package
    "matplotlib": "matplotlib", "scipy": "scipy", "bs4": "beautifulsoup4", "pandas": "pandas",
    "python_calamine": "python-calamine",
}  # fmt: skip


def site() -> str:
    """The address of the site that `verlet-nb --site` made, if this runs in one; or else ""."""
    return os.environ.get(SITE, "") if INSIDE else ""


def how_to_get(package: str) -> str:
    """Advice for a package that cannot be imported."""
    return "this site was built without it" if INSIDE else f"pip install {package}"


class NotFetched(ConnectionError):
    def _render_traceback_(self) -> list[str]:
        """What IPython shows. The lines of code that led here are no help."""
        return [str(self)]


class Fetcher:
    """The last resort of `import`: it fetches a large library when that is first needed.

    Pyodide does so only for imports that stand in a cell, and only with `await`, which a call
    such as `vn.plot` cannot do. A kernel is a web worker, and so it may wait for a request.
    """

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        pyodide = importlib.import_module("pyodide_js") if name in ON_DEMAND else None
        if not pyodide or not hasattr(pyodide.lockfile.packages, ON_DEMAND[name]):
            return None
        print(tr("Fetching {name}, which takes some seconds the first time…", name=ON_DEMAND[name]))
        _install(pyodide, ON_DEMAND[name])
        importlib.invalidate_caches()
        return PathFinder.find_spec(name)


def _install(pyodide: Any, name: str) -> None:
    import sysconfig
    import zipfile

    package = getattr(pyodide.lockfile.packages, name.replace("_", "-"))
    if hasattr(pyodide.loadedPackages, package.name):
        return
    for needed in package.depends:
        _install(pyodide, needed)
    wheel = fetch(pyodide.lockfileBaseUrl + package.file_name)
    zipfile.ZipFile(io.BytesIO(wheel)).extractall(sysconfig.get_path("purelib"))
    setattr(pyodide.loadedPackages, package.name, "default channel")


def fetch(address: str) -> bytes:
    request = importlib.import_module("js").XMLHttpRequest.new()
    request.open("GET", address, False)
    request.responseType = "arraybuffer"
    try:
        request.send()
        if request.status == 200:
            return request.response.to_bytes()
    except importlib.import_module("pyodide.ffi").JsException:
        pass
    name = address.rpartition("/")[2].partition("-")[0]
    raise NotFetched(
        tr("{name} could not be downloaded. Check the network, and reload this page.", name=name)
    )


def fetch_on_demand() -> None:
    if INSIDE and hasattr(importlib.import_module("js"), "WorkerGlobalScope"):
        sys.meta_path.append(Fetcher())
