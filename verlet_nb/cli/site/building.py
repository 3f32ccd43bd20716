"""Run JupyterLite's builder, and give its result our packages, settings and pages."""

import hashlib
import html
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ...core import jit, language
from ...core.language import mark, tr
from ...course import lessons
from ...live.thumbnail import thumbnail
from ...scenes import catalog
from .. import menus
from . import bytecode, packages
from .packages import AT_START, OPTIONAL, Runtime

HERE = Path(__file__).parent
KERNEL = "@jupyterlite/pyodide-kernel-extension"
EXTENSIONS = (KERNEL, "@jupyter-widgets/jupyterlab-manager", "ipycanvas", "anywidget")
KERNEL_WHEELS = ("piplite", "ipykernel", "pyodide_kernel")
# Unless it is told that these are loaded, JupyterLite installs them one by one.
NOT_TO_INSTALL = ("micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython")
MARK = "verlet-nb.js"  # a folder that has this file is one of our sites
APPS = ("notebooks", "tree", "edit", "consoles", "repl")  # Jupyter Notebook's pages, and a console
MODULES = ("numpy", "PIL", "cloudpickle", "tqdm", *packages.PACKAGES)  # that must have arrived
REPLACED = [  # by our extension
    "@jupyterlite/services-extension:default-drive",
    "@jupyterlite/application-extension:download",
    "@jupyterlab/notebook-extension:cell-executor",
    "@jupyterlite/notebook-application-extension:logo",
    "@jupyterlite/repl-extension:console",  # which would run code that stands in an address
]
UNWANTED = [
    "@jupyter-notebook/notebook-extension:checkpoints",  # which is not the last save
    "@jupyter-notebook/notebook-extension:kernel-logo",
    "@jupyter-notebook/notebook-extension:kernel-status",
    "@jupyter-notebook/notebook-extension:trusted",
    "@jupyter-notebook/notebook-extension:scroll-output",
    "@jupyter-notebook/notebook-extension:tab-icon",  # whose icons only a server has
    "@jupyterlite/application-extension:resolver",  # of workspaces, which would rename the tab
]
BUTTONS = {
    mark("Download"): "docmanager:download", mark("Upload"): "verlet-nb:upload",
    mark("Files"): "application:open-tree",
}  # fmt: skip
# The menus link to JupyterLab, which the site does not have.
FROM_LAB = """<!doctype html><script>
const page = new URLSearchParams(location.search).has("path") ? "notebooks" : "tree";
location.replace(`../${page}/index.html${location.search}`);
</script>"""
SETTINGS = {
    # In s and ms. Our drive keeps both versions of a file, so no dialog need ask which to lose.
    "@jupyterlab/docmanager-extension:plugin": {
        "autosaveInterval": 1, "lastModifiedCheckMargin": 10**15,
    },
    "@jupyterlab/filebrowser-extension:browser": {"showHiddenFiles": True},  # such as ".5 kg.csv"
    "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
}  # fmt: skip


def build(folder: Path, runtime_folder: Path | None, with_solutions: bool) -> list[str]:
    """Make the site in `folder`, or bring it up to date. Returns remarks for the teacher."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION

    runtime = Runtime(runtime_folder, PYODIDE_PYTHON_VERSION) if runtime_folder else None
    if folder.exists() and any(folder.iterdir()) and not (folder / MARK).exists():
        raise ValueError("it holds other files. Give a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MARK).write_text("// This folder is a site that verlet-nb built.\n")
    lessons.copy_out(folder / "files", with_solutions)
    lacking = runtime.lacking if runtime else []
    remarks = [
        f"With no wheel of {name}, this will not work: {OPTIONAL[name]}." for name in lacking
    ]
    with tempfile.TemporaryDirectory() as scratch:
        site = _jupyterlite(Path(scratch), folder / "files")
        if runtime:
            runtime.copy_to(site / "pyodide")
        _configure(site, _kernel(site, bool(runtime), remarks))
        _add_pages(site, folder / "files")
        menus.complete(site / "api" / "translations")
        for path in (language.FONT, language.FONT.with_suffix(".txt")):  # and its licence
            shutil.copy(path, site)
        shutil.rmtree(site / "files")  # the teacher's own stay as they are
        shutil.copytree(site, folder, dirs_exist_ok=True)
    return remarks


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
        "apps": APPS, "contents": [str(contents)], "federated_extensions": extensions,
        "ignore_sys_prefix": ["federated_extensions", "icons"],  # but not the language packs
        "no_sourcemaps": True, "no_unused_shared_packages": True,
    }  # fmt: skip
    _write(scratch / "jupyter_lite_config.json", {"LiteBuildConfig": options})
    toolbar = [
        {"name": f"vn-{words}", "command": command, "label": tr(words), "rank": 11}
        for words, command in BUTTONS.items()
    ]
    panel = {"@jupyterlab/notebook-extension:panel": {"toolbar": toolbar}}
    _write(scratch / "overrides.json", SETTINGS | panel | menus.settings())
    command = [sys.executable, "-X", "utf8", "-m", "jupyterlite_core", "build"]
    result = subprocess.run(
        command, cwd=scratch, capture_output=True, encoding="utf-8", errors="replace"
    )
    if result.returncode:
        raise ValueError(f"JupyterLite failed:\n{result.stderr.strip()[-2000:]}")
    return scratch / "_output"


def _kernel(site: Path, own_runtime: bool, remarks: list[str]) -> dict[str, Any]:
    """Its settings. All that the first view needs is fetched side by side, while Python starts."""
    from jupyterlite_pyodide_kernel.constants import PYODIDE_CDN_URL, PYODIDE_PYTHON_VERSION

    shipped = site / "extensions" / KERNEL / "static" / "pypi"
    wheels = [
        next(shipped.glob(f"{name}-*")).relative_to(site).as_posix() for name in KERNEL_WHEELS
    ]
    wanted = [*AT_START, *wheels, *packages.write_wheels(site)]
    startup = f"/lib/python{PYODIDE_PYTHON_VERSION}/site-packages/{packages.STARTUP}"
    options = {  # for start.js. JupyterLite completes each address whose name ends in URL.
        "packages": NOT_TO_INSTALL, "wanted": wanted, "start": bytecode.START.read_text("utf-8"),
        "siteURL": "./", "indexURL": "./pyodide/" if own_runtime else f"{PYODIDE_CDN_URL}/",
        "env": {"PYTHONSTARTUP": startup, language.VARIABLE: language.current().name},
    }  # fmt: skip
    if own_runtime:
        print("  Compiling the libraries, so that the site starts sooner...", flush=True)
        try:
            options["bytecodeURL"] = bytecode.write(site, wanted)
        except ValueError as error:
            remarks.append(f"The site will start slowly, since Pyodide did not run here: {error}")
    script = (HERE / "start.js").read_bytes()
    (site / (name := f"start-{hashlib.sha256(script).hexdigest()[:12]}.js")).write_bytes(script)
    return {
        "pyodideUrl": f"./{name}", "loadPyodideOptions": options, "disablePyPIFallback": own_runtime
    }  # fmt: skip


def _configure(site: Path, kernel: dict[str, Any]) -> None:
    config = json.loads((site / "jupyter-lite.json").read_bytes())
    data = config["jupyter-config-data"]
    data.setdefault("litePluginSettings", {}).setdefault(f"{KERNEL}:kernel", {}).update(kernel)
    data |= {"appName": "verlet_nb", "exposeAppInBrowser": True, "verletModules": MODULES}
    data |= {"appUrl": "./tree", "faviconUrl": "./tree/favicon.ico"}
    data.setdefault("disabledExtensions", []).extend(REPLACED + UNWANTED)
    data["federated_extensions"].append(_add_extension(site))
    _write(site / "jupyter-lite.json", config)


def _add_extension(site: Path) -> dict[str, str]:
    """Returns its entry in the settings. Its path follows its content, so no cache is stale."""
    paths = sorted((HERE / "extension").iterdir())
    texts = [language.in_script(path.read_text(encoding="utf-8")) for path in paths]
    folder = hashlib.sha256("".join(texts).encode()).hexdigest()[:12]
    (place := site / "extensions" / "verlet-nb" / folder).mkdir(parents=True)
    for path, text in zip(paths, texts):
        (place / path.name).write_text(text, encoding="utf-8")
    return {"name": "verlet-nb", "load": f"{folder}/entry.js", "extension": "./extension"}


def _add_pages(site: Path, contents: Path) -> None:
    card = language.in_script((HERE / "card.html").read_text(encoding="utf-8"))
    for page in (site / app / "index.html" for app in APPS):
        markup = page.read_text(encoding="utf-8").replace("</body>", f"{card}</body>")
        markup = markup.replace("</head>", '<link rel="icon" href="../tree/favicon.ico"></head>')
        markup = markup.replace("Jupyter Notebook - Tree", html.escape(tr("Files")))
        page.write_text(
            markup.replace("REPLite", html.escape(tr("verlet_nb gallery"))), encoding="utf-8"
        )
    (site / "lab").mkdir(exist_ok=True)
    (site / "lab" / "index.html").write_text(FROM_LAB, encoding="utf-8")
    _add_previews((site / "repl").rename(site / "gallery"))
    listing = "\n".join(map(_lesson_link, sorted(contents.glob("*.ipynb"))))
    front = language.in_page((HERE / "index.html").read_text(encoding="utf-8"))
    front = front.replace("{language}", html.escape(language.current().locale.replace("_", "-")))
    front = front.replace("{credit}", html.escape(language.credit())).replace("{lessons}", listing)
    (site / "index.html").write_text(front, encoding="utf-8")


def _add_previews(gallery: Path) -> None:
    page, preview = gallery / "index.html", (HERE / "preview.html").read_text("utf-8")
    page.write_text(page.read_text("utf-8").replace("</body>", f"{preview}</body>"), "utf-8")
    with jit.uncompiled():  # or the compiler would be started for nothing
        for name in catalog.NAMES:
            (gallery / f"{name}.png").write_bytes(thumbnail([catalog.named(name)().picture()]))


def _lesson_link(path: Path) -> str:
    address = f"notebooks/index.html?path={quote(path.name)}"
    return f'<a href="{address}">{html.escape(lessons.title(path))}</a>'


def _write(path: Path, content: Any) -> None:
    path.write_text(json.dumps(content, indent=1), encoding="utf-8")
