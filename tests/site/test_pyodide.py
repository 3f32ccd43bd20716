"""The simulations in WebAssembly, under Node, against the same ones here."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.cli.site import packages
from verlet_nb.scenes import catalog

from ..models import IN_CI
from ..world import bodies, textbook
from . import runtime
from .in_pyodide import FRAMES

HERE = Path(__file__).parent


def crowd():
    world = vn.World()
    for x, y in np.random.default_rng(1).uniform(0.2, 4, (200, 2)):  # enough to need the grid
        world.point((x, y), radius=0.01)
    world.steps = 2
    return world


MODELS = {name: catalog.named(name) for name in catalog.NAMES if name != "World"} | {
    "storm": lambda: vn.Rain(size=(0.16, 0.1), rate=2000, drop_size=0.002),
    "diagram": lambda: vn.Rain(style="diagram", motion="classic"),
    "crowd": crowd,
    "boxes": lambda: bodies.pile(6),
    "classic": lambda: vn.Cloth(solver="classic"),
}
MODELS |= {problem.__name__: lambda p=problem: p()[0] for problem in textbook.PROBLEMS}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A folder of models that were saved here, and then played on and saved there."""
    pytest.importorskip("jupyterlite_pyodide_kernel")
    if not (shutil.which("node") and runtime.wheels("numpy")):
        why = "needs Node, and VERLET_NB_RUNTIME: see tests/site/runtime.py"
        (pytest.fail if IN_CI else pytest.skip)(why)
    folder = tmp_path_factory.mktemp("pyodide")
    for name, make in MODELS.items():
        vn.save(make(), folder / f"{name}.json")
    ours = folder / packages.write_wheels(folder)[-1]
    command = ["node", HERE / "pyodide.mjs", runtime.FOLDER, HERE / "in_pyodide.py", folder, ours]
    libraries = runtime.wheels(
        "numpy", "pillow", "beautifulsoup4", "soupsieve", "typing_extensions", "cloudpickle", "tqdm"
    )
    result = subprocess.run([*command, *libraries], capture_output=True)
    assert result.returncode == 0, result.stderr.decode()
    return folder


@pytest.mark.parametrize("name", MODELS)
def test_a_model_moves_there_as_it_does_here(played, name):
    here, there = MODELS[name](), vn.load(played / f"{name}.json")
    here.step(FRAMES)
    assert there.time == here.time
    # The two have different sines and exponentials, which differ in the last bit.
    assert there.positions == pytest.approx(here.positions, abs=1e-6)
    there.step()
