"""Runs in the browser before all other Python, as `sitecustomize`, to make the start quick.

Compiling the libraries' source is half of the wait, so their bytecode is remembered: by the site
(bytecode.py), and by the browser for its next visit (start.js). Much of the rest would go on
modules that a notebook does not need.
"""

import _imp
import marshal
import os
import sys

TYPE_CHECKING = False  # only built-in modules are imported here, since others must be compiled
if TYPE_CHECKING:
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


def compile_once(source: "Any", path: str, *more: "Any", **options: "Any") -> "Any":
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


def _stand_in(name: str, **attributes: object) -> "Any":
    sys.modules[name] = module = type(sys)(name)
    vars(module).update(attributes)
    return module


def postpone_pip() -> None:
    """JupyterLite imports piplite only to give it settings. The real one can wait for a %pip."""

    def load(attribute: str) -> object:
        if attribute.startswith("__") and attribute != "__path__":  # `inspect` asks every module
            raise AttributeError(attribute)
        del sys.modules["piplite"], sys.modules["piplite.piplite"]
        real = __import__("piplite.piplite")
        vars(real.piplite).update({n: value for n, value in vars(settings).items() if n.isupper()})
        vars(package).update(vars(real), __getattr__=real.__getattribute__)
        return getattr(real, attribute)

    settings = _stand_in("piplite.piplite")
    package = _stand_in("piplite", piplite=settings, __getattr__=load)


def embed(**_: object) -> None:
    raise RuntimeError("IPython.embed needs a terminal, and a web page has none")


if __name__ == "sitecustomize":
    for importer in ("_frozen_importlib_external", "zipimport"):
        vars(__import__(importer))["compile"] = compile_once
    postpone_pip()
    _stand_in("IPython.terminal.embed", embed=embed)  # which would import a whole line editor
