"""Run JupyterLite's builder, and give its result our packages, settings and pages."""

import html
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...core import browser
from ...course import lessons
from . import packages
from .packages import AT_START, OPTIONAL, Runtime

PAGES = Path(__file__).parent / "pages"
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = (KERNEL, "@jupyter-widgets/jupyterlab-manager", "ipycanvas")
TO_ROOT = "../../../../"  # from the kernel's script, in extensions/KERNEL/static
MARK = "verlet-nb.js"  # a folder that has this file is one of our sites
DOWNLOAD = {"name": "download", "command": "docmanager:download", "label": "Download", "rank": 11}
SETTINGS = {
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 2},  # s
    "@jupyterlab/notebook-extension:panel": {"toolbar": [DOWNLOAD]},
    "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
}


def build(folder: Path, runtime_folder: Path | None, with_solutions: bool) -> list[str]:
    """Make the site in `folder`, or bring it up to date. Returns remarks for the teacher."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION

    runtime = Runtime(runtime_folder, PYODIDE_PYTHON_VERSION) if runtime_folder else None
    if folder.exists() and any(folder.iterdir()) and not (folder / MARK).exists():
        raise ValueError("it holds other files. Give a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(PAGES / MARK, folder / MARK)
    lessons.copy_out(folder / "files", with_solutions)
    with tempfile.TemporaryDirectory() as scratch:
        site = _jupyterlite(Path(scratch), folder / "files")
        if runtime:
            runtime.copy_to(site / "pyodide")
        _configure(site, packages.write_wheels(site), own_runtime=bool(runtime))
        _add_pages(site, folder / "files")
        shutil.rmtree(site / "files")  # the teacher's own stay as they are
        shutil.copytree(site, folder, dirs_exist_ok=True)
    lacking = runtime.lacking if runtime else []
    return [f"With no wheel of {name}, this will not work: {OPTIONAL[name]}." for name in lacking]


def _jupyterlite(scratch: Path, contents: Path) -> Path:
    """Other extensions that are installed here would look for a server, so they are left out."""
    from jupyter_core.paths import jupyter_path

    extensions = []
    for name in EXTENSIONS:
        places = (Path(folder, name) for folder in jupyter_path("labextensions"))
        if not (place := next(filter(Path.is_dir, places), None)):
            raise ValueError(f"the browser extension {name} is not installed")
        extensions.append(str(place))
    options = {
        "apps": ["lab", "repl"], "contents": [str(contents)], "federated_extensions": extensions,
        "ignore_sys_prefix": True, "no_sourcemaps": True, "no_unused_shared_packages": True,
    }  # fmt: skip
    _write(scratch / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    _write(scratch / "overrides.json", SETTINGS)
    command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
    result = subprocess.run(
        command, cwd=scratch, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode:
        raise ValueError(f"JupyterLite failed:\n{result.stderr.strip()[-2000:]}")
    return scratch / "_output"


def _configure(site: Path, our_wheels: list[str], own_runtime: bool) -> None:
    """All that the first view needs is fetched side by side, while Python starts."""
    start = {"packages": [*AT_START, *(TO_ROOT + path for path in our_wheels)]}
    kernel: dict[str, Any] = {"loadPyodideOptions": start | {"env": {browser.SITE: TO_ROOT}}}
    if own_runtime:
        kernel |= {"pyodideUrl": "./pyodide/pyodide.mjs", "disablePyPIFallback": True}
    config = json.loads((site / "jupyter-lite.json").read_bytes())
    data = config["jupyter-config-data"]
    data.setdefault("litePluginSettings", {}).setdefault(f"{KERNEL}:kernel", {}).update(kernel)
    data |= {"appName": "verlet_nb", "exposeAppInBrowser": True}
    # This one would run code that stands in an address. The gallery's page does without it.
    data.setdefault("disabledExtensions", []).append("@jupyterlite/repl-extension:console")
    _write(site / "jupyter-lite.json", config)


def _add_pages(site: Path, contents: Path) -> None:
    (site / "repl").rename(site / "gallery")
    ours = f'<link rel="stylesheet" href="../verlet-nb.css"><script src="../{MARK}"></script>'
    for page in (site / "lab" / "index.html", site / "gallery" / "index.html"):
        markup = page.read_text(encoding="utf-8").replace("</body>", f"{ours}</body>")
        page.write_text(markup.replace("REPLite", "verlet_nb gallery"), encoding="utf-8")
    shutil.copyfile(PAGES / "verlet-nb.css", site / "verlet-nb.css")
    listing = "\n".join(map(_lesson_link, sorted(contents.glob("*.ipynb"))))
    front = (PAGES / "index.html").read_text(encoding="utf-8").replace("{lessons}", listing)
    (site / "index.html").write_text(front, encoding="utf-8")


def _lesson_link(path: Path) -> str:
    """In a workspace of its own, or each lesson that was opened before would start Python too."""
    workspace = re.sub(r"\W", "-", path.stem, flags=re.ASCII)
    address = f"lab/index.html?path={quote(path.name)}&amp;workspace={workspace}"
    return f'<a href="{address}">{html.escape(lessons.title(path))}</a>'


def _write(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")
