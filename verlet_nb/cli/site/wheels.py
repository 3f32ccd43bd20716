"""Wheels of the packages that Pyodide does not have, packed from those that are installed here.

So the build needs no network, and each widget library matches its own half in the browser.
"""

import hashlib
import io
import zipfile
from importlib import metadata, util
from pathlib import Path

from ... import __version__
from ...course import lessons
from . import bytecode

PACKAGES = ("comm", "ipywidgets", "ipycanvas", "verlet_nb")
LEFT_OUT = {"__pycache__", "tests", "cli", lessons.SOURCE.name}  # folders that a page never uses
WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_all(site: Path) -> list[str]:
    """Returns their paths in the site. A path follows the content, so that no cache is stale."""
    paths = []
    for name in PACKAGES:
        version = __version__ if name == "verlet_nb" else metadata.version(name)
        wheel = bytecode.added_to(_zipped(_code(name) | _description(name, version)))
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
    wanted = (path for path in inside if not LEFT_OUT & set(path.parts))
    return {f"{name}/{path.as_posix()}": (folder / path).read_bytes() for path in wanted}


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
