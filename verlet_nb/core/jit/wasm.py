"""Get a loop from the WebAssembly module that `cli/site/webassembly.py` put in a site's wheel."""

import ast
import functools
from pathlib import Path
from typing import Any

import numpy as np

from . import native, sources
from .marks import Loop

TAKES_A_TUPLE = 1  # METH_VARARGS, in Python's C interface


def module_name() -> str:
    """A module that was built from another source has another name, and so is not found."""
    return f"loops-{sources.fingerprint()}.wasm"


@functools.cache
def load(loop: Loop) -> Loop | None:
    """It raises a TypeError for an array of another dtype, ndim or order than it was made for."""
    return _entry(module, loop.__name__) if (module := _module()) else None


@functools.cache
def _module() -> Any:
    import ctypes

    if not (path := Path(__file__).with_name(module_name())).exists():
        return native.give_up("this copy of the package has no compiled loops that match it")
    try:
        return ctypes.CDLL(str(path))
    except OSError as error:
        return native.give_up(f"this browser cannot load the compiled loops ({error})")


def _entry(module: Any, name: str) -> Loop:
    """As a built-in function, since a call through ctypes costs more than a small world's step."""
    import ctypes

    describe = module[f"dtypes_of_{name}"]
    describe.restype = ctypes.c_char_p
    dtypes = map(np.lib.format.descr_to_dtype, ast.literal_eval(describe().decode()))
    parts = ctypes.c_char_p(b"loop"), module[f"call_{name}"]
    method = (ctypes.c_void_p * 4)(*(ctypes.cast(p, ctypes.c_void_p) for p in parts), TAKES_A_TUPLE)
    setattr(module, f"method_{name}", method)  # it must live as long as the function
    kinds = ctypes.py_object, ctypes.c_void_p, ctypes.py_object, ctypes.c_void_p
    new_function = ctypes.PYFUNCTYPE(*kinds)(("PyCFunction_NewEx", ctypes.pythonapi))
    return new_function(method, [np.ndarray, *dtypes], None)
