"""What a loop is written with: the types of its arguments, and marks for the functions it calls."""

import dataclasses
import functools
from collections.abc import Callable, Iterator
from typing import Annotated, Any, Protocol, TypeVar, overload

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Loop = Callable[..., Any]

# The functions that Numba does not know yet, and whether each is to be inlined
unregistered: list[tuple[Loop, bool]] = []


class Column(Protocol[T]):
    """All that a loop may do with a one-dimensional array, or with a table of rows."""

    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[T]: ...
    @overload
    def __getitem__(self, index: int, /) -> T: ...
    @overload
    def __getitem__(self, index: slice, /) -> "Column[T]": ...
    def __setitem__(self, index: int, value: T, /) -> None: ...


class Pairs(Protocol[T]):
    """Likewise, with an (n, 2) array."""

    def __len__(self) -> int: ...
    def __getitem__(self, index: tuple[int, int], /) -> T: ...
    def __setitem__(self, index: tuple[int, int], value: T, /) -> None: ...


Floats = Column[float]
Vectors = Pairs[float]
Scratch = Annotated[Floats, "scratch"]  # a kernel's argument that Python does not read afterwards


def helper(function: F) -> F:
    """Mark a function that kernels call."""
    unregistered.append((function, False))
    return function


def inlined(function: F) -> F:
    """Mark a helper that is so small, and called so often, that a call would cost more than it."""
    unregistered.append((function, True))
    return function


def is_interrupted() -> bool:
    """Is a KeyboardInterrupt waiting for a compiled loop to end? Plain Python raises it at once."""
    return False


def by_reference(named_tuple: Any, fields: tuple[Any, ...]) -> Any:
    """`named_tuple(*fields)` in a kernel, so that helpers get its address and not a copy.

    Plain Python gets an object with slots, which it reads faster.
    """
    return with_slots(named_tuple._fields)(*fields)


@functools.cache
def with_slots(names: tuple[str, ...]) -> Callable[..., Any]:
    return dataclasses.make_dataclass("Row", names, slots=True)
