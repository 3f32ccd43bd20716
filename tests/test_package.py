"""What the package loads, and life with a Numba that is missing, slow or broken."""

import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

import verlet_nb as vn
from verlet_nb.core import jit
from verlet_nb.scenes.catalog import SCENES

from .models import ROOT

needs_numba = pytest.mark.skipif(not jit.wanted(), reason="needs Numba")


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


@needs_numba
@pytest.mark.parametrize("scene", SCENES.values())
def test_the_same_bits_with_and_without_numba(scene):
    has_classic = "solver" in scene.parameters and scene not in (vn.Atwood, vn.Carts, vn.Rolling)
    for settings in ({}, {"solver": "classic"} if has_classic else {"dt": 0.1}):
        fast = vn.record(scene(**settings), 0.7, positions=True)
        with jit.uncompiled():
            slow = vn.record(scene(**settings), 0.7, positions=True)
        assert np.array_equal(fast.positions[-1], slow.positions[-1])
        assert all(np.array_equal(fast[name], slow[name]) for name in fast.names)


@needs_numba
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


@needs_numba
def test_another_kind_of_processor_has_a_cache_of_its_own(tmp_path):
    code = "from verlet_nb.core import jit; print(jit.cache_folder())"
    own, again, other = (
        python(code, NUMBA_CACHE_DIR=str(tmp_path), **more).stdout
        for more in ({}, {}, {"NUMBA_CPU_NAME": "generic"})
    )
    assert own == again != other


@needs_numba
def test_a_changed_tolerance_is_compiled_again(tmp_path):
    shutil.copytree(ROOT / "verlet_nb", tmp_path / "verlet_nb", ignore=lambda *_: ["__pycache__"])
    code = f"import sys; sys.path[0] = {str(tmp_path)!r}; from verlet_nb.core import jit; "
    code += "print(jit.cache_folder())"
    before = python(code, NUMBA_CACHE_DIR=str(tmp_path)).stdout
    with open(tmp_path / "verlet_nb" / "world" / "tolerances.py", "a") as file:
        file.write("SKIN = 0.002\n")
    assert python(code, NUMBA_CACHE_DIR=str(tmp_path)).stdout != before


CHAIN = "import verlet_nb as vn; c = vn.Chain(); c.step(3); print(c.positions.tolist())"


@needs_numba
@pytest.mark.parametrize("ending", ["nbc", "nbi"])
def test_a_damaged_cache_is_compiled_again(tmp_path, ending):
    right = python(CHAIN, NUMBA_CACHE_DIR=str(tmp_path)).stdout
    (cached,) = tmp_path.rglob(f"*.{ending}")
    cached.write_bytes(cached.read_bytes()[:100])
    again = python(CHAIN, NUMBA_CACHE_DIR=str(tmp_path))
    assert again.stdout == right and len(again.stderr.splitlines()) == 1
    assert "compiling follow again" in again.stderr
    assert python(CHAIN, NUMBA_CACHE_DIR=str(tmp_path)).stderr == ""


BROKEN = {
    "raise OSError('no libllvmlite')": "no libllvmlite",
    "raise ImportError('Numba needs NumPy 1.26 or less')": "needs NumPy 1.26",
    "class config: DISABLE_JIT = 0": "cannot compile",
}


@pytest.mark.parametrize(("source", "words"), BROKEN.items())
def test_a_broken_numba_ends_in_plain_python_and_the_check_says_so(tmp_path, source, words):
    (tmp_path / "numba.py").write_text(source)
    places = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path), "VERLET_NB_NUMBA": "1"}
    result = python(f"{CHAIN}; vn.Rope().step()", **places)
    assert result.stdout == python(CHAIN, VERLET_NB_NUMBA="0").stdout
    assert result.stderr.count("plain Python") == 1 and words in result.stderr
    report = python("from verlet_nb import cli; cli.main(['--check'])", **places).stdout
    assert "faulty" in report.splitlines()[-1] and words in report
    assert not list(tmp_path.rglob("ready"))


@needs_numba
def test_numba_s_own_switch_is_obeyed():
    (line,) = python(f"{CHAIN}; vn.Rope().step()", NUMBA_DISABLE_JIT="1").stderr.splitlines()
    assert "plain Python" in line and "NUMBA_DISABLE_JIT" in line


@needs_numba
def test_first_use_from_many_threads_leaves_numba_s_settings_alone():
    code = """
import sys, numba, verlet_nb as vn
from concurrent.futures import ThreadPoolExecutor
sys.setswitchinterval(1e-6)
before = numba.config.CACHE_DIR
with ThreadPoolExecutor(8) as pool:
    table = vn.sweep(vn.Rope(), 0.1, executor=pool, gravity=range(16))
assert numba.config.CACHE_DIR == before and not any(table.errors)
"""
    assert python(code).stderr == ""


def test_the_warm_up_is_not_misled_by_a_stray_backport_beside_the_package(tmp_path):
    shutil.copytree(ROOT / "verlet_nb", tmp_path / "verlet_nb", ignore=lambda *_: ["__pycache__"])
    (tmp_path / "pathlib.py").write_text("raise ImportError('a backport for Python 2')")
    code = f"""
import subprocess, sys
sys.path[:] = [p for p in sys.path if p not in ("", {str(ROOT)!r})] + [{str(tmp_path)!r}]
from verlet_nb.core import jit
assert jit.__file__.startswith({str(tmp_path)!r})
print(subprocess.call(jit.warm_up_command()))
"""
    assert python(code, VERLET_NB_NUMBA="0").stdout.strip() == "0"
