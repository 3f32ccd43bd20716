"""Call a loop from Python, in WebAssembly. Only this file of the site uses Numba's internals.

Numba's own wrapper needs its helpers in C, and pointers of 64 bits. This one is a built-in function
whose `self` is a list: the class of arrays, and then the dtype of each array that the loop takes.
"""

import inspect
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.np.numpy_support import as_dtype

ADDRESS, INT = cgutils.voidptr_t, cgutils.int32_t
# NumPy's PyArrayObject: count, class, data, ndim, shape, strides, base, dtype and flags
ARRAY = ir.LiteralStructType(
    [INT, ADDRESS, ADDRESS, INT, INT.as_pointer(), INT.as_pointer(), ADDRESS, ADDRESS, INT]
)
FLAGS = 0x501  # writeable, aligned, and in C's order
EQUAL = 2  # Py_EQ
# For PyArg_ParseTuple: the letter of a type, and what it stores
STORED = {
    types.int64: ("L", ir.IntType(64)), types.float64: ("d", ir.DoubleType()),
    types.boolean: ("p", INT),
}  # fmt: skip


def texts(dispatcher: Any) -> tuple[str, str]:
    """The LLVM code of a compiled loop, and that of its `call_…` and `dtypes_of_…`."""
    ((signature, result),) = dispatcher.overloads.items()
    module, loop = ir.Module(), dispatcher.py_func
    Entry(module, f"call_{loop.__name__}", result).write(bool(inspect.getfullargspec(loop).varargs))
    arrays = (kind for kind in _leaves(signature) if isinstance(kind, types.Array))
    dtypes = [np.lib.format.dtype_to_descr(as_dtype(kind.dtype)) for kind in arrays]
    describe = ir.Function(module, ir.FunctionType(ADDRESS, []), f"dtypes_of_{loop.__name__}")
    text = result.target_context.insert_const_string(module, repr(dtypes))
    ir.IRBuilder(describe.append_basic_block()).ret(text)
    return dispatcher.inspect_llvm(signature), str(module)


def _leaves(kinds: Sequence[Any]) -> Iterator[Any]:
    for kind in kinds:
        yield from _leaves(kind) if isinstance(kind, types.BaseTuple) else [kind]


def _letters(kind: Any) -> str:
    if isinstance(kind, types.BaseTuple):
        return f"({''.join(map(_letters, kind))})"
    return "O" if isinstance(kind, types.Array) else STORED[kind][0]


class Entry:
    def __init__(self, module: Any, name: str, result: Any) -> None:
        function = ir.Function(module, ir.FunctionType(ADDRESS, [ADDRESS, ADDRESS]), name)
        self.builder, self.result = ir.IRBuilder(function.append_basic_block()), result
        self.context, (self.expected, self.given) = result.target_context, function.args
        self.arrays = 0  # that have been read

    def write(self, has_varargs: bool) -> None:
        builder, context, signature = self.builder, self.context, self.result.signature
        slots = [
            builder.alloca(STORED.get(kind, ("O", ADDRESS))[1]) for kind in _leaves(signature.args)
        ]
        *letters, last = map(_letters, signature.args)
        pattern = self.text("".join(letters) + (last[1:-1] if has_varargs else last))
        is_read = self.call("PyArg_ParseTuple", INT, self.given, pattern, more=slots)
        self.stop_unless(cgutils.is_not_null(builder, is_read))
        values = iter([builder.load(slot) for slot in slots])
        arguments = [self.argument(kind, values) for kind in signature.args]
        loop = context.declare_function(builder.module, self.result.fndesc)
        status, value = context.call_conv.call_function(
            builder, loop, signature.return_type, signature.args, arguments
        )
        self.stop_unless(status.is_ok)  # a callback has set the error
        builder.ret(self.for_python(signature.return_type, value))

    def argument(self, kind: Any, values: Iterator[Any]) -> Any:
        if isinstance(kind, types.BaseTuple):
            parts = [self.argument(part, values) for part in kind]
            return self.context.make_tuple(self.builder, kind, parts)
        if isinstance(kind, types.Array):
            return self.array(kind, next(values))
        value = next(values)
        return cgutils.is_not_null(self.builder, value) if kind == types.boolean else value

    def array(self, kind: Any, given: Any) -> Any:
        builder, context, self.arrays = self.builder, self.context, self.arrays + 1
        fields = builder.load(builder.bitcast(given, ARRAY.as_pointer()))
        _, own_class, data, ndim, shape, strides, _, dtype, flags = cgutils.unpack_tuple(
            builder, fields
        )
        array_class = self.call("PyList_GetItem", ADDRESS, self.expected, INT(0))
        self.refuse_unless(own_class, array_class)
        self.refuse_unless(ndim, INT(kind.ndim))
        self.refuse_unless(builder.and_(flags, INT(FLAGS)), INT(FLAGS))
        self.check_dtype(dtype)
        shape, strides = (
            [
                builder.sext(builder.load(builder.gep(sizes, [INT(axis)])), cgutils.intp_t)
                for axis in range(kind.ndim)
            ]
            for sizes in (shape, strides)
        )
        array = context.make_array(kind)(context, builder)
        data, size = builder.bitcast(data, array.data.type), as_dtype(kind.dtype).itemsize
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return array._getvalue()

    def check_dtype(self, dtype: Any) -> None:
        """An equal one is remembered, since comparing a table's columns is slow."""
        place = self.expected, INT(self.arrays)
        wanted = self.call("PyList_GetItem", ADDRESS, *place)
        with cgutils.if_unlikely(self.builder, self.builder.icmp_unsigned("!=", dtype, wanted)):
            is_equal = self.call("PyObject_RichCompareBool", INT, dtype, wanted, INT(EQUAL))
            self.refuse_unless(is_equal, INT(1))
            self.call("PyList_SetItem", INT, *place, self.call("Py_NewRef", ADDRESS, dtype))

    def for_python(self, kind: Any, value: Any) -> Any:
        if kind == types.none:
            return self.call("Py_BuildValue", ADDRESS, self.text(""), more=[])
        if kind == types.boolean:
            return self.call("PyBool_FromLong", ADDRESS, self.builder.zext(value, INT))
        if isinstance(kind, types.BaseTuple):
            parts = map(self.for_python, kind, cgutils.unpack_tuple(self.builder, value))
            pattern = self.text(f"({'N' * len(kind)})")
            return self.call("Py_BuildValue", ADDRESS, pattern, more=[*parts])
        if isinstance(kind, types.Integer):
            value, kind = self.context.cast(self.builder, value, kind, types.int64), types.int64
        return self.call("Py_BuildValue", ADDRESS, self.text(STORED[kind][0]), more=[value])

    def refuse_unless(self, found: Any, wanted: Any) -> None:
        """With a TypeError, before the loop has begun."""
        with cgutils.if_unlikely(self.builder, self.builder.icmp_unsigned("!=", found, wanted)):
            self.call("PyErr_BadArgument", INT)
            self.builder.ret(ADDRESS(None))

    def stop_unless(self, is_well: Any) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(is_well)):
            self.builder.ret(ADDRESS(None))

    def call(self, name: str, returns: Any, *fixed: Any, more: list[Any] | None = None) -> Any:
        """A function of Python's C interface. Give `more` if it takes any number of arguments."""
        kind = ir.FunctionType(returns, [value.type for value in fixed], var_arg=more is not None)
        function = cgutils.get_or_insert_function(self.builder.module, kind, name)
        return self.builder.call(function, [*fixed, *(more or ())])

    def text(self, words: str) -> Any:
        return self.context.insert_const_string(self.builder.module, words)
