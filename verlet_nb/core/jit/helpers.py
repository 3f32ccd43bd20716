"""Teach Numba the helpers. This is imported only when a loop is to be compiled.

Numba's own `register_jitable` optimises each function together with all that it calls, and makes
machine code for that. So a deep call is compiled again for each function above it. Here a helper is
only translated, and the kernel optimises them all once.
"""

import functools
import signal
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types
from numba.core import cgutils, codegen, compiler, registry
from numba.core.typing import templates

from .callbacks import call_back
from .marks import is_interrupted

SIGINT = int(signal.SIGINT)
_took_interrupt = types.ExternalFunction("PyOS_InterruptOccurred", types.int32())
_put_interrupt_back = types.ExternalFunction("PyErr_SetInterruptEx", types.int32(types.int32))


@extending.overload(is_interrupted)
def _is_interrupted():  # type: ignore[no-untyped-def]  # Numba wants both signatures alike
    def look():  # type: ignore[no-untyped-def]
        found = _took_interrupt() != 0
        if found:
            _put_interrupt_back(SIGINT)
        return found

    return look


@extending.type_callable(call_back)
def _type_call_back(context: Any) -> Any:
    whole = types.int64
    return lambda handle, task, time, count: types.none(whole, whole, types.float64, whole)


@extending.lower_builtin(call_back, types.int64, types.int64, types.float64, types.int64)
def _call_back(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Through Python's own C interface, which is several times quicker than through ctypes."""
    address, python = cgutils.voidptr_t, context.get_python_api(builder)
    kind = ir.FunctionType(address, [address, address], var_arg=True)
    call = cgutils.get_or_insert_function(builder.module, kind, "PyObject_CallFunction")
    function, (_, *numbers) = builder.inttoptr(arguments[0], address), arguments
    result = builder.call(
        call, [function, context.insert_const_string(builder.module, "LdL"), *numbers]
    )
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, result)):
        context.call_conv.return_exc(builder)
    python.decref(result)
    return context.get_dummy_value()


class _LinkOnly(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def register(helper: Callable[..., Any], inline: bool) -> None:
    typing, target = registry.cpu_target.typing_context, registry.cpu_target.target_context

    @functools.cache
    def translated(arguments: tuple[Any, ...]) -> Any:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.nrt, flags.error_model, flags.forceinline = False, "numpy", inline  # as in a kernel
        library = _LinkOnly(target.codegen(), helper.__name__)
        return compiler.compile_extra(typing, target, helper, arguments, None, flags, {}, library)

    class Typing(templates.AbstractTemplate):
        key = helper

        def generic(self, arguments: tuple[Any, ...], keywords: Any) -> Any:
            return translated(tuple(map(_widened, arguments))).signature

    @extending.lower_builtin(helper, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = translated(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, arguments)

    templates.infer_global(helper, types.Function(Typing))


def _widened(kind: Any) -> Any:
    """All whole numbers become one type, or a helper would be translated for each mix of them."""
    kind = types.unliteral(kind)
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types([*map(_widened, kind)])
    return types.int64 if isinstance(kind, types.Integer) else kind
