"""Put Pyodide itself in the site, from a folder, for a school that blocks its CDN."""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import bytecode

LOCK, STDLIB = "pyodide-lock.json", "python_stdlib.zip"
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STDLIB)
AT_START = ("micropip", "ipython", "jedi", "numpy", "pillow", "cloudpickle", "tqdm")
NEEDED = (*AT_START, "matplotlib", "beautifulsoup4")
OPTIONAL = {"scipy": "vn.fit, in lesson 9", "pandas": "to_dataframe"}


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
            content = (self.folder / name).read_bytes()
            content = bytecode.added_to(content, stays_zipped=True) if name == STDLIB else content
            (target / name).write_bytes(content)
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
        content = content if name in OPTIONAL else bytecode.added_to(content)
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
