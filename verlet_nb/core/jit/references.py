"""Teach Numba `by_reference`. This is imported only when a loop is to be compiled.

Numba hands a named tuple of arrays to each function as hundreds of separate numbers. Handing on
its address instead saves a quarter of the time to compile, and makes each call cheap.
"""

from typing import Any

from numba import extending, types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate

from .marks import by_reference


class Reference(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Reference({dtype.instance_class.__name__})")

    @property
    def key(self) -> Any:
        return self.dtype


@extending.register_model(Reference)
class _Address(extending.models.PrimitiveModel):
    """Numba's own pointer would hold a copy of each single row in the tuple, not its address."""

    def __init__(self, manager: Any, reference: Reference) -> None:
        fields = manager.lookup(reference.dtype).get_value_type()
        super().__init__(manager, reference, fields.as_pointer())


@extending.type_callable(by_reference)
def _type_reference(context: Any) -> Any:
    return lambda named, fields: Reference(types.NamedTuple(fields.types, named.instance_class))


@extending.lower_builtin(by_reference, types.NamedTupleClass, types.BaseTuple)
def _make_reference(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return cgutils.alloca_once_value(builder, arguments[1])


@extending.infer_getattr
class _TypeField(AttributeTemplate):
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return reference.dtype[reference.dtype.fields.index(name)]


@extending.lower_getattr_generic(Reference)
def _read_field(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    place = reference.dtype.fields.index(name)
    return builder.load(cgutils.gep_inbounds(builder, address, 0, place))
