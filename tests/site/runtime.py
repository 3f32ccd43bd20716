"""`python -m tests.site.runtime FOLDER` fetches as much of Pyodide as npm and PyPI have.

That is enough for all but test_visiting.py, which needs wheels of Pillow, matplotlib and kiwisolver
in the folder too. VERLET_NB_RUNTIME tells the tests where it is.
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from verlet_nb.cli.site import packages

FOLDER = Path(os.environ.get("VERLET_NB_RUNTIME", "no runtime")).resolve()
COMPILED = ("numpy", "contourpy", "python-calamine")  # PyPI has other versions than Pyodide lists


def wheels(*names):
    return [path for name in names for path in sorted(FOLDER.glob(f"{name}-*.whl"))[-1:]]


def fetch(folder):
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION, PYODIDE_VERSION

    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        pack = ["npm", "pack", "--silent", f"pyodide@{PYODIDE_VERSION}"]
        subprocess.run(pack, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(*Path(scratch).glob("*.tgz")) as archive:
            for name in (*packages.CORE, packages.LOCK):
                (folder / name).write_bytes(archive.extractfile(f"package/{name}").read())
    lock = json.loads((folder / packages.LOCK).read_bytes())
    needed = [
        lock["packages"][name] for name in packages.with_needs(packages.NEEDED, lock["packages"])
    ]
    pure = [f"{p['name']}=={p['version']}" for p in needed if "none-any" in p["file_name"]]
    command = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    command += ["--python-version", PYODIDE_PYTHON_VERSION, "-d", folder]
    command += ["--platform", f"pyemscripten_{lock['info']['abi_version']}_wasm32"]
    subprocess.run([*command, *pure, *COMPILED], check=True)


if __name__ == "__main__":
    fetch(Path(sys.argv[1]))
