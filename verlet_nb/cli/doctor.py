"""`verlet-nb --check`: say what this machine has, and what to do about what it lacks."""

import platform
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from .. import __version__
from ..core import jit
from ..core.jit import cache

NEEDED = ["numpy", "matplotlib", "pillow", "ipywidgets", "ipycanvas", "anywidget"]
NEEDED += [
    "beautifulsoup4",
    "cloudpickle",
    "tqdm",
    "msgspec",
    "python-calamine",
    "babel",
    "platformdirs",
    "filelock",
]
OPTIONAL = {
    "jupyterlab": "to open the lessons",
    "numba": "for large scenes at full speed",
    "scipy": "for fit",
    "voila": "for --projector",
    "jupyterlite-pyodide-kernel": "for --site",
    "nbgrader": "to mark homework",
    "pandas": "for to_dataframe",
}
EXTENSIONS = {
    "ipycanvas": "ipycanvas",
    "anywidget": "anywidget",
    "@jupyter-widgets/jupyterlab-manager": "jupyterlab_widgets",
}
FAULTY_KERNELS = ("7.0.", "7.1.", "7.2.", "7.3.")  # they can lose a request among a view's messages
Finding = tuple[str, str]  # "ok", "absent", "faulty" or "MISSING", and the words


def report() -> int:
    """Print the findings. Returns 1 if anything that is needed is missing."""
    print(f"verlet_nb {__version__} on Python {platform.python_version()} ({sys.executable})")
    failed = False
    for verdict, words in (*_packages(), *_kernel(), *_extensions(), _ffmpeg()):
        print(f"  {verdict:8}{words}")
        failed = failed or verdict == "MISSING"
    print(
        "  ...     running the solvers (with Numba, the first time takes up to a minute)",
        flush=True,
    )
    verdict, words = _solvers()
    print(f"  {verdict:8}{words}")
    return int(failed or verdict == "MISSING")


def _packages() -> Iterator[Finding]:
    for name in (*NEEDED, *OPTIONAL):
        try:
            yield "ok", f"{name} {metadata.version(name)}"
        except metadata.PackageNotFoundError:
            verdict = "MISSING" if name in NEEDED else "absent"
            yield verdict, f"{name}, {OPTIONAL.get(name, 'which is required')}: pip install {name}"


def _kernel() -> Iterator[Finding]:
    try:
        version = metadata.version("ipykernel")
    except metadata.PackageNotFoundError:
        return
    if version.startswith(FAULTY_KERNELS):
        wanted = "ipykernel>=7.4" if sys.version_info >= (3, 11) else "ipykernel<7"
        yield "faulty", f'ipykernel {version} can leave a cell waiting: pip install "{wanted}"'
    else:
        yield "ok", f"ipykernel {version}"


def _extensions() -> Iterator[Finding]:
    """The browser's half of the widgets. Without it, a view is a still picture or an error."""
    try:
        from jupyter_core.paths import jupyter_path
    except ImportError:
        return
    for name, package in EXTENSIONS.items():
        if any((Path(folder) / name).is_dir() for folder in jupyter_path("labextensions")):
            yield "ok", f"browser extension {name}"
        else:
            yield "MISSING", f"browser extension {name}: pip install {package} where Jupyter runs"


def _ffmpeg() -> Finding:
    if not shutil.which("ffmpeg"):
        return "absent", "ffmpeg, for MP4 only: install it with apt, brew or winget"
    try:
        from ..figures import films

        return "ok", f"ffmpeg, with {films.h264_encoder()}"
    except (RuntimeError, ImportError) as error:
        return "faulty", f"MP4: {error}"


def _solvers() -> Finding:
    result = subprocess.run(jit.warm_up_command(), capture_output=True, text=True, errors="replace")
    if reason := result.stderr.partition(jit.GIVEN_UP)[2].partition("\n")[0]:
        return "faulty", f"the solvers run, but slowly, as plain Python: {reason}"
    if result.returncode:
        return "MISSING", f"the solvers fail: {result.stderr.strip().splitlines()[-1:]}"
    if jit.wanted() and not cache.lasting_home():
        return "absent", "a folder for compiled code: point NUMBA_CACHE_DIR at a writable one"
    return "ok", "the solvers run"
