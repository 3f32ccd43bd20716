"""Runs inside Pyodide, where an index has 32 bits. It plays each saved model on, and saves it.

Each is played compiled and as plain Python, and must get the same bits.
"""

import ctypes
import gc
import importlib.util
import sys
import warnings
from pathlib import Path
from unittest import TestCase, mock

import numpy as np

import verlet_nb as vn
from verlet_nb.core import jit
from verlet_nb.core.jit import sources, wasm
from verlet_nb.live.session.session import Session
from verlet_nb.world.structure import _fastest

FRAMES = 20
INDICES = {"take": 1, "put": 1, "repeat": 1, "bincount": 0}  # which argument holds them


def strict(function, place):
    """NumPy 2.4, which Pyodide comes with, refuses indices of 64 bits. Later ones let them pass."""

    def call(*args, **options):
        if getattr(args[place], "dtype", None) == np.int64:
            raise TypeError(f"{function.__name__} was given 64-bit indices")
        return function(*args, **options)

    return call


def put_the_strict_rule_back():
    methods = gc.get_referents(vars(np.ndarray))[0]  # a built-in class cannot be patched otherwise
    for name, place in INDICES.items():
        setattr(np, name, strict(getattr(np, name), place))
        if name in methods:
            methods[name] = strict(methods[name], place)
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(np.ndarray))
    try:
        np.zeros(1).take(np.zeros(1, np.int64))
    except TypeError:
        return
    raise AssertionError("the strict rule is not in force")


def do_without_pillow():
    """PyPI has none for Pyodide. With blank images, all of Rain's own painting still runs."""
    sys.modules["PIL"] = pillow = mock.MagicMock()
    pillow.ImageColor.getrgb = pillow.ImageColor.getcolor = lambda *_: (99, 99, 99)
    from verlet_nb.rain import glass, mist

    pillow.ImageOps.fit = lambda _, size: mock.MagicMock(size=size, width=size[0])
    mist.wiped, glass._town = lambda old, *_: old, lambda: (None, None)
    glass._packed = lambda _: np.zeros((600, 960), "<u4")
    glass.Lenses._shrunk = lambda _, span: np.zeros((span, span, 3), np.uint8)


def only_compiled():
    return mock.patch("verlet_nb.core.jit.plain.run", side_effect=AssertionError("not compiled"))


def play(path):
    """Returns the text of the model's file, which has every bit of its state."""
    session = Session([vn.load(path)])
    for _ in range(FRAMES):
        session.step()
    session.pictures()
    assert not session.error, f"{path.name}: {session.error}"
    vn.save(session.models[0], "played.json")
    return Path("played.json").read_text(), repr(session.models[0].measure())


def check_a_force_of_the_user():
    rope = vn.Rope(segments=2)
    rope.link(0, rope.point((1, 1)))
    rope.add_force(lambda x, v, t: rope.masses[:, None] * (0, rope.gravity))
    table = vn.sweep(rope, 0.1, gravity=[1], segments=[3], reduce=lambda run: run["kinetic"][-1])
    assert table["result"][0] < 1e-9, table
    rope.add_torque(wheel := rope.ball((6, 4)), lambda angle, spin, t: 0.004)
    assert abs(vn.record(rope, 0.1, points=[wheel])[f"point_{wheel}_spin"][-1] - 5.7) < 0.1
    rope.add_force(lambda x, v, t: 0 * x if t < 0.05 else {}["late"])
    with TestCase().assertRaisesRegex(Exception, "late"):
        rope.step(10)


def check_that_no_other_array_is_run():
    """Such a call goes to plain Python, which gives the right answer."""
    right, lengths = np.array([[1.0, -2], [3, -4]]), np.ones(1)
    compiled = wasm.load(_fastest.__wrapped__)
    assert compiled(right, right, lengths) == 4
    for wrong in (
        right.astype("f4"), right.astype("i8"), right.T, np.repeat(right, 2, 0)[::2],
        np.broadcast_to(right, (2, 2)),
    ):  # fmt: skip
        TestCase().assertRaises(TypeError, compiled, right, wrong, lengths)
        assert _fastest(right, wrong, lengths) == 4
    for wrong in (right.ravel(), right.astype(">f8"), right.tolist(), None):
        TestCase().assertRaises(TypeError, compiled, right, wrong, lengths)


def check_that_no_other_module_is_run():
    with open(sources.PACKAGE / "world" / "tolerances.py", "a") as file:
        file.write("SKIN = 0.002\n")
    wasm.load.cache_clear()
    wasm._module.cache_clear()
    assert wasm.load(_fastest.__wrapped__) is None and "match" in jit.failure()


def main(folder):
    assert np.intp(0).itemsize == 4
    put_the_strict_rule_back()
    if not importlib.util.find_spec("PIL"):
        do_without_pillow()
    for path in sorted(folder.glob("*.json")):
        with only_compiled():
            fast = play(path)
        with jit.uncompiled():
            assert play(path) == fast, f"{path.name}: the bits differ"
        path.write_text(fast[0])
    warnings.simplefilter("error")  # such as tqdm's, if it wanted a thread
    with only_compiled():
        check_a_force_of_the_user()
    check_that_no_other_array_is_run()
    check_that_no_other_module_is_run()


if __name__ == "__main__":
    main(Path("/shared"))
