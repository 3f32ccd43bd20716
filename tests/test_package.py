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
from .world.setups import ONLY_ACCURATE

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
    has_classic = "solver" in scene.parameters and scene not in ONLY_ACCURATE
    for settings in ({}, {"solver": "classic"} if has_classic else {"dt": 0.1}):
        fast = vn.record(scene(**settings), 0.7, positions=True)
        with jit.uncompiled():
            slow = vn.record(scene(**settings), 0.7, positions=True)
        assert np.array_equal(fast.positions[-1], slow.positions[-1])
        assert all(np.array_equal(fast[name], slow[name]) for name in fast.names)


CHAIN = "import verlet_nb as vn; c = vn.Chain(); c.step(3); print(c.positions.tolist())"
WAIT = """
import time; from verlet_nb.core import jit
while jit.compiling(): time.sleep(0.02)
"""
IS_COMPILED = "from verlet_nb.core.jit import native; print(bool(native.loaded))"
SHORT_WARM_UP = """
def call_each_loop():
    import os, pathlib, time
    with open(os.environ["NUMBA_CACHE_DIR"] + "/compilers", "a") as file:
        print(os.getpid(), file=file)
    while pathlib.Path(os.environ["NUMBA_CACHE_DIR"], "hold").exists():
        time.sleep(0.02)
    Chain().step()
"""


class Install:
    """A copy of the package, with an empty cache. It compiles only the chain, which is quick.

    Its compiler notes that it has started, and then waits while there is a file `hold`.
    """

    def __init__(self, folder):
        self.package, self.cache = folder / "install" / "verlet_nb", folder / "cache"
        shutil.copytree(ROOT / "verlet_nb", self.package, ignore=lambda *_: ["__pycache__"])
        with open(self.package / "cli" / "warmup.py", "a") as file:
            file.write(SHORT_WARM_UP)
        self.cache.mkdir()
        self.hold = self.cache / "hold"

    def python(self, code, **more):
        places = {"NUMBA_CACHE_DIR": str(self.cache), "PYTHONDONTWRITEBYTECODE": "1"}
        start = f"import sys; sys.path[0] = {str(self.package.parent)!r}"
        return python(f"{start}\n{code}", **places | more)

    def compilers(self):
        return len((self.cache / "compilers").read_text().split())


@pytest.fixture
def install(tmp_path):
    yield (install := Install(tmp_path))
    install.hold.unlink(missing_ok=True)


@needs_numba
def test_a_script_ends_before_the_compiler_and_the_next_one_gets_its_work(install):
    before = set(install.package.rglob("*"))
    install.hold.touch()
    first = install.python(f"{CHAIN}; {IS_COMPILED}; assert 'numba' not in sys.modules")
    assert first.stdout.endswith("False\n") and first.stderr == ""
    install.hold.unlink()
    second = install.python(
        f"{WAIT}{CHAIN}; {IS_COMPILED}", PYTHONWARNINGS="error::ResourceWarning"
    )
    assert second.stdout == first.stdout.replace("False", "True") and second.stderr == ""
    assert install.compilers() == 1 and set(install.package.rglob("*")) == before


@needs_numba
def test_a_pool_compiles_once(install):
    code = f"""
import multiprocessing, verlet_nb as vn
from concurrent.futures import ProcessPoolExecutor
with ProcessPoolExecutor(6, multiprocessing.get_context("fork")) as pool:
    table = vn.sweep(vn.Chain(), 0.2, executor=pool, segments=range(3, 15))
assert not any(table.errors)
{WAIT}"""
    if sys.platform != "linux":
        code = code.replace('"fork"', '"spawn"')
    assert install.python(code).stderr == "" and install.compilers() == 1


@needs_numba
def test_with_nowhere_to_keep_the_cache_it_is_made_for_one_process(install, tmp_path):
    (tmp_path / "a file").touch()
    (temporary := tmp_path / "temporary").mkdir()
    places = {"NUMBA_CACHE_DIR": str(tmp_path / "a file"), "TMPDIR": str(temporary)}
    result = install.python(f"{WAIT}{CHAIN}; {IS_COMPILED}", **places)
    assert result.stdout.endswith("True\n") and result.stderr == ""
    assert not list(temporary.iterdir())


@needs_numba
@pytest.mark.parametrize("call", ["record(rope, 2)", "sweep(rope, 1, gravity=[1, 2]).runs[0]"])
def test_a_long_call_changes_over_in_the_middle_with_the_same_bits(call):
    """The real cache is full, so it is hidden until the loop has been called three times."""
    code = f"""
import verlet_nb as vn
from verlet_nb.core.jit import cache, native, plain
calls, run, look = [], plain.run, cache.background.look
plain.run = lambda loop, args: calls.append(loop.__name__) or run(loop, args)
cache.background.look = lambda: calls.count("run") >= 3 and look()
rope = vn.Rope()
early = vn.{call}
assert calls.count("run") == 3, calls
assert "run" in [loop.__name__ for loop in native.loaded]
late = vn.{call}
assert list(early["kinetic"]) == list(late["kinetic"])
"""
    assert python(code).stderr == ""


@needs_numba
def test_another_kind_of_processor_has_a_cache_of_its_own(tmp_path):
    code = "from verlet_nb.core.jit import cache; print(cache.cache_folder())"
    own, again, other = (
        python(code, NUMBA_CACHE_DIR=str(tmp_path), **more).stdout
        for more in ({}, {}, {"NUMBA_CPU_NAME": "generic"})
    )
    assert own == again != other


@needs_numba
def test_a_changed_tolerance_is_compiled_again(install):
    code = "from verlet_nb.core.jit import cache, wasm; "
    code += "print(cache.cache_folder(), wasm.module_name())"
    before = install.python(code).stdout.split()
    with open(install.package / "world" / "tolerances.py", "a") as file:
        file.write("SKIN = 0.002\n")
    assert not set(install.python(code).stdout.split()) & set(before)


@needs_numba
@pytest.mark.parametrize("ending", ["nbc", "nbi"])
def test_a_damaged_cache_is_compiled_again_with_no_wait(install, ending):
    right = install.python(WAIT + CHAIN).stdout
    (cached,) = install.cache.rglob(f"*.{ending}")
    cached.write_bytes(cached.read_bytes()[:100])
    install.hold.touch()
    meanwhile = install.python(CHAIN)
    assert meanwhile.stdout == right and meanwhile.stderr == ""
    install.hold.unlink()
    again = install.python(f"{WAIT}{CHAIN}; {IS_COMPILED}")
    assert again.stdout == f"{right}True\n" and again.stderr == ""


BROKEN = {
    "raise OSError('no libllvmlite')": "no libllvmlite",
    "raise ImportError('Numba needs NumPy 1.26 or less')": "needs NumPy 1.26",
    "class config: DISABLE_JIT = 0": "cannot compile",
}


@pytest.mark.parametrize(("source", "words"), BROKEN.items())
def test_a_broken_numba_ends_in_plain_python_and_the_check_says_so(tmp_path, source, words):
    (tmp_path / "numba.py").write_text(source)
    places = {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path), "VERLET_NB_NUMBA": "1"}
    result = python(f"{CHAIN}{WAIT}vn.Rope().step()", **places)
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
