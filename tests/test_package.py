"""The shape of the package: what imports what, and life without Numba."""

import ast
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb import compiled
from verlet_nb.catalog import SCENES

from .models import ROOT

LAYERS = [
    "checks state compiled",
    "colors params grid theory integrators",
    "picture",
    "declaring model",
    "verlet chain rain race",
    "catalog warmup",
    "lab",
    "figures",
    "live course",
    "doctor cli __main__",
]
RANK = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}
HOMES = {"matplotlib": "figures", "ipywidgets": "live", "ipycanvas": "live", "IPython": "live"}


def imports(path):
    package = ["verlet_nb", *path.relative_to(ROOT / "verlet_nb").parts[:-1]]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else []
            module = node.module.split(".") if node.module else []
            yield from ([*base, *module, alias.name] for alias in node.names)


def test_imports_point_one_way():
    for path in set((ROOT / "verlet_nb").rglob("*.py")) - {ROOT / "verlet_nb" / "__init__.py"}:
        own = path.relative_to(ROOT / "verlet_nb").with_suffix("").parts[0]
        for first, *rest in imports(path):
            assert HOMES.get(first, own) == own, f"{path} imports {first}"
            if first == "verlet_nb" and rest[0] != "__version__":
                assert RANK[rest[0]] <= RANK[own], f"{path} imports {rest[0]}"
                assert own != "live" or rest[0] not in ("verlet", "chain", "rain", "race")


def python(code, **environment):
    command, environment = [sys.executable, "-c", code], os.environ | environment
    result = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result


def test_heavy_libraries_wait_until_they_are_used():
    loaded = python("import sys, verlet_nb; print(*sys.modules)").stdout.split()
    assert not {"matplotlib", "ipywidgets", "ipycanvas", "numba", "PIL", "pandas"} & set(loaded)


def test_a_view_is_shown_without_loading_matplotlib_or_numba():
    show = "assert 'image/png' in vn.View(vn.Rope(), graph='energy')._repr_mimebundle_()"
    loaded = python(f"import sys, verlet_nb as vn; {show}; print(*sys.modules)").stdout.split()
    assert not {"matplotlib", "numba"} & set(loaded)


@pytest.mark.skipif(not compiled.wanted(), reason="needs Numba, to compare with")
@pytest.mark.parametrize("scene", SCENES.values())
def test_the_same_bits_with_and_without_numba(scene):
    for settings in ({}, {"solver": "classic"} if scene.parameters.get("solver") else {"dt": 0.1}):
        fast = vn.record(scene(**settings), 0.7, positions=True)
        with compiled.uncompiled():
            slow = vn.record(scene(**settings), 0.7, positions=True)
        assert np.array_equal(fast.positions[-1], slow.positions[-1])
        assert all(np.array_equal(fast[name], slow[name]) for name in fast.names)


@pytest.mark.skipif(not compiled.wanted(), reason="needs Numba")
def test_compiling_is_announced_cached_and_leaves_the_install_alone(tmp_path):
    install = tmp_path / "install"
    shutil.copytree(ROOT / "verlet_nb", install / "verlet_nb", ignore=lambda *_: ["__pycache__"])
    before = set(install.rglob("*"))
    code = f"import sys; sys.path[0] = {str(install)!r}; import verlet_nb as vn; vn.Chain().step()"
    places = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    assert "compiling follow" in python(code, **places).stderr
    assert python(code, **places).stderr == ""
    assert set(install.rglob("*")) == before
    (tmp_path / "a file").touch()  # so that no cache folder can be made
    assert "compiling" in python(code, NUMBA_CACHE_DIR=str(tmp_path / "a file")).stderr
