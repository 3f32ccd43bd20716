"""Add bytecode to a zip of Python files. Compiling them in the browser is a third of the wait.

Only the Python that Pyodide has can write it, so a site that another one builds does without.
"""

import importlib.util
import io
import marshal
import sys
import warnings
import zipfile
from pathlib import PurePosixPath

# Folders and files that are large, and that neither the kernel nor a lesson imports.
UNUSED = {"tests", "testing", "test", "third_party", "lexers", "f2py", "ma", "polynomial"}
UNUSED |= {"encodings", "pydoc_data", "qt_editor", "sphinxext", "fontTools", "pytz"}
UNCHECKED = b"\1\0\0\0"  # flags: do not compare it with the source, whose date unzipping changes


def possible() -> bool:
    from jupyterlite_pyodide_kernel.constants import PYODIDE_PYTHON_VERSION

    return sys.version.startswith(f"{PYODIDE_PYTHON_VERSION}.")


def added_to(archive: bytes, stays_zipped: bool = False) -> bytes:
    """Python looks for bytecode beside its source in a zip, but in __pycache__ in a folder."""
    out = io.BytesIO(archive)
    with zipfile.ZipFile(out, "a") as files:
        for path in map(PurePosixPath, files.namelist() if possible() else ()):
            if path.suffix == ".py" and not UNUSED & set(path.parts):
                cached = f"{path.parent}/__pycache__/{path.stem}.{sys.implementation.cache_tag}.pyc"
                name = f"{path}c" if stays_zipped else cached.removeprefix("./")
                where = (
                    f"/lib/python3{sys.version_info.minor}.zip/{path}"  # a folder's is put right
                )
                code = _compiled(files.read(str(path)), where)
                files.writestr(zipfile.ZipInfo(name), code, zipfile.ZIP_DEFLATED)
    return out.getvalue()


def _compiled(source: bytes, path: str) -> bytes:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the libraries' own, such as old escapes in strings
        code = compile(source, path, "exec", dont_inherit=True, optimize=0)
    head = importlib.util.MAGIC_NUMBER + UNCHECKED + importlib.util.source_hash(source)
    return head + marshal.dumps(code)
