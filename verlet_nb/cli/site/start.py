"""Runs in the browser before all other Python, as `sitecustomize`, to make the start quick.

Compiling the libraries' source is half of the wait, so their bytecode is remembered: by the site
(bytecode.py), and by the browser for its next visit (start.js). Much of the rest would go on
modules that a notebook does not need.
"""

import _imp
import marshal
import os
import sys
from importlib import _bootstrap_external, import_module
from types import ModuleType
from typing import Any

FOLDER = os.path.dirname(__file__)  # where start.js puts the files of bytecode
Remembered = dict[str, tuple[bytes, bytes]]  # for each path: a hash of its source, and its bytecode


def _read(name: str) -> Remembered:
    try:
        with open(path := f"{FOLDER}/{name}.bytecode", "rb") as file:
            os.remove(path)  # a file takes memory here
            return marshal.loads(file.read())
    except (OSError, EOFError, ValueError):
        return {}


of_site, of_browser = _read("site"), _read("browser")
has_grown = False


def compile_once(source: Any, path: Any, *more: Any, **options: Any) -> Any:
    """The hash covers Python's version too, so that no old bytecode is ever run."""
    global has_grown
    if not (isinstance(source, bytes) and str(path).startswith("/lib/")):  # a student's own module
        return compile(source, path, *more, **options)
    digest = _imp.source_hash(sys.hexversion, source)
    for remembered in (of_site, of_browser):
        if path in remembered and remembered[path][0] == digest:
            return marshal.loads(remembered[path][1])
    code = compile(source, path, *more, **options)
    of_browser[path], has_grown = (digest, marshal.dumps(code)), True
    return code


def to_keep() -> bytes | None:
    """All that has been compiled in this browser, if any is new since the last call."""
    global has_grown
    is_new, has_grown = has_grown, False
    return marshal.dumps(of_browser) if is_new else None


def postpone(*names: str) -> Any:
    """Give these names a stand-in. Once it is asked for more than it has, the last is imported."""

    def load(attribute: str) -> Any:
        if attribute.startswith("__") and attribute != "__path__":  # `inspect` asks every module
            raise AttributeError(attribute)
        if sys.modules[names[0]] is stand_in:
            for name in names:
                del sys.modules[name]
            settings = {name: value for name, value in vars(stand_in).items() if name.isupper()}
            vars(import_module(names[-1])).update(settings)
        return getattr(sys.modules[names[0]], attribute)

    stand_in = ModuleType(names[0])
    vars(stand_in)["__getattr__"] = load
    sys.modules.update(dict.fromkeys(names, stand_in))
    return stand_in


def install() -> None:
    for importer in (_bootstrap_external, import_module("zipimport")):
        vars(importer)["compile"] = compile_once
    pip = postpone("piplite", "piplite.piplite")  # JupyterLite only gives it settings, for %pip
    pip.piplite = pip
    terminal = postpone("IPython.terminal.embed")
    terminal.embed = lambda **options: terminal.__getattr__("embed")(**options)


if __name__ == "sitecustomize":
    install()
