"""Have the site's own Pyodide import what a first view needs, and keep the bytecode for start.py.

Only that Python can write it. Deno runs it here, and may reach no network.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

START = Path(__file__).with_name("start.py")
SCRIPT = """
const {folder, packages, start, code} = JSON.parse(await new Response(Deno.stdin.readable).text());
const {loadPyodide} = await import(`${folder}/pyodide.mjs`);
const fsInit = (FS, {sitePackages}) => FS.writeFile(`${sitePackages}/sitecustomize.py`, start);
try {
  const pyodide = await loadPyodide({packages, fsInit});
  Deno.writeFileSync("bytecode", pyodide.runPython(code).toJs());
} catch (error) {
  console.error(error.message);  // or all of Pyodide's script would be printed
  Deno.exit(1);
}
"""
IMPORTS = """
import contextlib, importlib, pkgutil, sitecustomize, verlet_nb
for module in pkgutil.walk_packages(verlet_nb.__path__, "verlet_nb."):
    with contextlib.suppress(Exception):  # some need Numba or matplotlib
        importlib.import_module(module.name)
with contextlib.suppress(ImportError):  # a view imports some more
    verlet_nb.View(verlet_nb.Rope(), playing=False)._repr_mimebundle_()
import pyodide_kernel  # last, since widgets would then look for a page
sitecustomize.to_keep()
"""


def write(site: Path, packages: list[str]) -> str:
    """Returns the file's path in the site. `packages` are names, or paths of wheels there."""
    job = {
        "folder": (site / "pyodide").as_uri(), "start": START.read_text("utf-8"), "code": IMPORTS,
        "packages": [str(site / name) if name.endswith(".whl") else name for name in packages],
    }  # fmt: skip
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "run.mjs").write_text(SCRIPT)
        result = subprocess.run(
            [sys.executable, "-m", "deno", "run", "-R", "-W", "-E", "-S", "run.mjs"],
            input=json.dumps(job), capture_output=True, encoding="utf-8", errors="replace",
            cwd=scratch, env=os.environ | {"DENO_DIR": scratch, "DENO_NO_UPDATE_CHECK": "1"},
        )  # fmt: skip
        if result.returncode:
            raise ValueError(result.stderr.strip()[-300:])
        content = zlib.compress(Path(scratch, "bytecode").read_bytes(), 9)
    path = f"pyodide/{hashlib.sha256(content).hexdigest()[:12]}.bytecode"
    (site / path).write_bytes(content)
    return path
