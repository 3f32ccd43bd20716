"""Compile the loops to one WebAssembly module, which `core/jit/wasm.py` loads in the browser.

Numba translates them for this computer, but is told not to optimise, so that no size of a pointer
is fixed in the result. LLVM then optimises that for WebAssembly, and Zig's linker makes a module.
"""

import os
import re
import subprocess
import sys
import tempfile
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from ...core.jit import cache, kernels, native, sources
from ...lab import files
from .. import warmup

TRIPLE = "wasm32-unknown-emscripten"
FEATURES = "+mutable-globals,+nontrapping-fptoint,+sign-ext,+bulk-memory"
LINKER = "-m ziglang wasm-ld -shared --experimental-pic --unresolved-symbols=import-dynamic -s"
UNOPTIMISED = {
    "NUMBA_OPT": "0", "NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "",
    "NUMBA_DISABLE_JIT": "0", "VERLET_NB_NUMBA": "1",
}  # fmt: skip


def module() -> bytes:
    """It is kept in the user's cache, so that only the first build of a site waits for it."""
    own = [path.read_bytes() for path in (Path(__file__), Path(__file__).with_name("entries.py"))]
    name = sources.fingerprint(own, *map(metadata.version, ("numba", "llvmlite", "ziglang")))
    path = cache.cache_home() / f"{name}.wasm"
    with import_module("filelock").FileLock(path.with_suffix(".lock")):
        if not path.exists():
            files.write(path, _compiled_in_another_process())
    return path.read_bytes()


def _compiled_in_another_process() -> bytes:
    """Numba reads its settings only once. That process prints its own progress."""
    with tempfile.TemporaryDirectory() as scratch:
        settings = os.environ | UNOPTIMISED | {"NUMBA_CACHE_DIR": scratch}
        made, linked = Path(scratch, "loops.o"), Path(scratch, "loops.wasm")
        compiler = cache.command_to_call(__name__, f"write_object({str(made)!r})")
        for command in (compiler, [sys.executable, *LINKER.split(), str(made), "-o", str(linked)]):
            result = subprocess.run(command, env=settings, stderr=subprocess.PIPE)
            if result.returncode:
                cause = result.stderr.decode(errors="replace").strip()[-2000:]
                raise ValueError(f"the solvers could not be compiled for the browser:\n{cause}")
        return linked.read_bytes()


def write_object(path: str) -> None:
    from llvmlite import binding as llvm

    from . import entries

    print("  Translating the solvers. This is done only once, and takes a minute...", flush=True)
    warmup.main()
    print("  Optimising them for WebAssembly...", flush=True)
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(TRIPLE).create_target_machine(
        features=FEATURES, opt=3, reloc="pic", codemodel="default"
    )
    whole = _retargeted("", machine)
    for loop in kernels.KERNELS:
        own, entry = (_retargeted(text, machine) for text in entries.texts(native.loaded[loop]))
        exported = {function.name for function in entry.functions if not function.is_declaration}
        entry.link_in(own)
        for thing in (*entry.functions, *entry.global_variables):
            if not thing.is_declaration and thing.name not in exported:
                thing.linkage = "internal"  # so that Numba's own wrapper is dropped
        whole.link_in(entry)
    passes = llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options(speed_level=3))
    passes.getModulePassManager().run(whole, passes)
    Path(path).write_bytes(machine.emit_object(whole))


def _retargeted(text: str, machine: Any) -> Any:
    """Without this computer's layout and alignments, and without the order not to optimise."""
    text = re.sub(r"^target .*|, align \d+|\b(optnone|noinline)\b", "", text, flags=re.MULTILINE)
    text = re.sub(r"^(attributes #\d+ = \{) *\}", r"\1 nounwind }", text, flags=re.MULTILINE)
    head = f'target datalayout = "{machine.target_data}"\ntarget triple = "{TRIPLE}"\n'
    return import_module("llvmlite.binding").parse_assembly(head + text)
