"""The Python that goes into a site: our wheels, and Pyodide itself if a school blocks its CDN.

Packages that Pyodide lacks are packed from those that are installed here. So the build needs no
network, and each widget library matches its own half in the browser.
"""

import hashlib
import io
import json
import shutil
import zipfile
from collections.abc import Iterable
from importlib import metadata, util
from pathlib import Path
from typing import Any

from ... import __version__
from ...core import language
from ...core.jit import wasm
from ...course import lessons
from . import webassembly

PACKAGES = ("comm", "ipywidgets", "ipycanvas", "psygnal", "anywidget", "verlet_nb")
STARTUP = "verlet_nb_startup.py"  # IPython runs it when the kernel starts
LEFT_OUT = {"__pycache__", "tests", "cli", lessons.SOURCE.name, language.FOLDER.name}  # folders
LEFT_OUT |= {"labextension", "nbextension"}  # the site serves those itself
NATIVE = (".so", ".pyd")  # psygnal has the same modules in plain Python too
WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_wheels(site: Path) -> list[str]:
    """Returns their paths in the site. A path follows the content, so that no cache is stale."""
    paths = []
    for name in PACKAGES:
        version = __version__ if name == "verlet_nb" else metadata.version(name)
        wheel = _zipped(_code(name) | _description(name, version))
        folder = f"wheels/{hashlib.sha256(wheel).hexdigest()[:12]}"
        paths.append(f"{folder}/{name}-{version}-py3-none-any.whl")
        (site / folder).mkdir(parents=True)
        (site / paths[-1]).write_bytes(wheel)
    return paths


def _code(name: str) -> dict[str, bytes]:
    spec = util.find_spec(name)
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    inside = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    wanted = (p for p in inside if not LEFT_OUT & set(p.parts) and p.suffix not in NATIVE)
    code = {f"{name}/{path.as_posix()}": (folder / path).read_bytes() for path in wanted}
    if name == "verlet_nb":
        for path in filter(None, (*sorted(language.FOLDER.glob("*.po")), language.current().file)):
            code[f"{name}/{language.FOLDER.name}/{path.stem}.mo"] = language.compiled(path)
        for module in ("output", "disk"):
            code[f"verlet_nb_{module}.py"] = Path(__file__).with_name(f"{module}.py").read_bytes()
        code[STARTUP] = b'__import__("verlet_nb_output").install(get_ipython())\n'
        code[STARTUP] += b'__import__("verlet_nb_disk").install()\n'
        code[STARTUP] += b"get_ipython().Completer.use_jedi = False"  # it is large and slow
        code[f"{name}/core/jit/{wasm.module_name()}"] = webassembly.module()
    return code


def _description(name: str, version: str) -> dict[str, bytes]:
    about = f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
    found = {"METADATA": about.encode(), "WHEEL": WHEEL.encode(), "RECORD": b""}
    licences = (path for path in metadata.files(name) or () if path.name.startswith("LICENSE"))
    found |= {path.name: path.read_binary() for path in licences}
    return {f"{name}-{version}.dist-info/{file}": content for file, content in found.items()}


def _zipped(contents: dict[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for name, content in contents.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)  # with no date
    return out.getvalue()


LOCK, STDLIB = "pyodide-lock.json", "python_stdlib.zip"
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STDLIB)
AT_START = ("micropip", "ipython", "numpy", "pillow", "cloudpickle", "tqdm", "typing-extensions")
NEEDED = (*AT_START, "matplotlib", "beautifulsoup4")
OPTIONAL = {
    "scipy": "vn.fit, in lesson 9",
    "pandas": "to_dataframe",
    "python-calamine": "workbooks",
}


class Runtime:
    """A folder with Pyodide's files and wheels, which may be other versions than it lists."""

    def __init__(self, folder: Path, python: str) -> None:
        self.folder = folder
        if absent := [name for name in (*CORE, LOCK) if not (folder / name).is_file()]:
            raise ValueError(f"{folder} is not a folder of Pyodide: it lacks {', '.join(absent)}")
        try:
            lock = json.loads((folder / LOCK).read_bytes())
            self.info, self.listed = lock["info"], lock["packages"]
            found, self.abi = self.info["python"], self.info["abi_version"]
        except (ValueError, KeyError, TypeError):
            raise ValueError(f"{folder / LOCK} is damaged, or not Pyodide's own") from None
        if not found.startswith(f"{python}."):
            raise ValueError(f"{folder} has a Pyodide of Python {found}, and {python} is needed")
        self.wheels = {_plain(path.name.split("-")[0]): path for path in self._usable()}
        if absent := sorted(with_needs(NEEDED, self.listed) - self.wheels.keys()):
            raise ValueError(f"{folder} lacks the wheels for Pyodide of: {', '.join(absent)}")
        self.lacking = [n for n in OPTIONAL if with_needs([n], self.listed) - self.wheels.keys()]
        self.names = sorted(with_needs({*NEEDED, *OPTIONAL} - set(self.lacking), self.listed))
        for path in (folder / STDLIB, *(self.wheels[name] for name in self.names)):
            if not zipfile.is_zipfile(path):
                raise ValueError(f"{path} is damaged")

    def copy_to(self, target: Path) -> None:
        """Copy only what the lessons can use, with a list of just that."""
        target.mkdir(parents=True)
        for name in CORE:
            shutil.copyfile(self.folder / name, target / name)
        lock = {"info": self.info, "packages": {n: self._copy(n, target) for n in self.names}}
        (target / LOCK).write_text(json.dumps(lock), encoding="utf-8")

    def _usable(self) -> list[Path]:
        """Of two wheels of one package, the one that Pyodide lists comes last."""
        endings = ("-none-any.whl", f"_{self.abi}_wasm32.whl")
        own = {package["file_name"] for package in self.listed.values()}
        paths = [path for path in sorted(self.folder.iterdir()) if path.name.endswith(endings)]
        return sorted(paths, key=lambda path: path.name in own)

    def _copy(self, name: str, target: Path) -> dict[str, Any]:
        """Returns the wheel's entry in the list."""
        wheel = self.wheels[name]
        content = wheel.read_bytes()
        (target / wheel.name).write_bytes(content)
        digest, version = hashlib.sha256(content).hexdigest(), wheel.name.split("-")[1]
        return self.listed[name] | {"file_name": wheel.name, "version": version, "sha256": digest}


def with_needs(names: Iterable[str], listed: dict[str, Any]) -> set[str]:
    """These packages, and all that they depend on."""
    found, waiting = set(), [*names]
    while waiting:
        if (name := _plain(waiting.pop())) not in found:
            found.add(name)
            waiting += listed.get(name, {}).get("depends", ())
    return found


def _plain(name: str) -> str:
    return name.lower().replace("_", "-")
