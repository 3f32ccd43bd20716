"""Copy a model's attributes, so that the copy behaves as the original would.

`copy.deepcopy` is too slow to run on every frame. It also leaves a lambda reading the original
model, and parts a slice from its array.
"""

import copy
import copyreg
import random
import types
from collections.abc import Callable, Collection
from typing import Any, ClassVar

import numpy as np

from .checks import Array
from .slices import entangled, offset, owner

State = dict[str, Any]

PLAIN = {int, float, bool, str, bytes, complex, range, type(None), np.float64}
_NEVER_COPIED = (type, types.ModuleType, np.ufunc)
_GLOBAL_DICE = random.random.__self__  # type: ignore[attr-defined]


class Shared:
    """Marks a kind of object that snapshots share: it is no part of the motion."""


_SHARED = {True: _NEVER_COPIED, False: (*_NEVER_COPIED, Shared)}  # by whether a copy is whole


class Bundle:
    """Holds many parts of a state, and knows which of them must be copied."""

    motion: ClassVar[tuple[str, ...]]  # the attributes that a step or the pointer may edit

    def copied(self, copy: Callable[[Any], Any], whole: bool) -> Any:
        """A copy, for which `copy` copies each part. `whole` includes what is Shared."""
        raise NotImplementedError

    def is_sane(self) -> bool:
        """A quick look. If True, there is no NaN and no infinity."""
        raise NotImplementedError


def unshare_parameters(model: Any) -> None:
    """After `self.x = self.start`, give the state its own list, so that the parameter stays."""
    own, memo = vars(model), {}  # type: ignore[var-annotated]
    for given in (own[name] for name in model.parameters):
        if isinstance(given, (list, dict, set, np.ndarray)):
            for name, value in own.items():
                if name not in model.parameters and _overlap(value, given):
                    own[name] = Copier(model, model, memo).copy(value)


def _overlap(a: Any, b: Any) -> bool:
    arrays = isinstance(a, np.ndarray) and isinstance(b, np.ndarray)
    return a is b or (arrays and np.may_share_memory(a, b))


class Copier:
    """Makes one copy. Whatever led to `model` leads to `twin` in it.

    A `whole` copy is a new model. Any other is a snapshot, which shares what cannot be copied.
    """

    ours: Collection[int] = ()  # the ids of all that the model holds, once that is known

    def __init__(self, model: Any, twin: Any, memo: dict[int, Any], whole: bool = False) -> None:
        self.model, self.memo, self.whole = model, memo, whole
        self.arrays: list[Array] = []  # all that it has met
        self.lists: list[list[Any]] = []  # likewise
        self.met_slice = self.met_function = False
        memo[id(model)] = twin

    def attributes(self, values: State) -> State:
        """Slices and functions can point at any other part, so they take a second pass."""
        known = self.memo.copy()
        copies = self._each(values)
        slices = entangled(self.arrays) if self.met_slice else ()
        if slices or self.met_function:
            self.ours = {key for key, twin in self.memo.items() if id(twin) != key}
            self.memo.clear()
            self.memo.update(known)
            for array in slices:
                memory, start = self._copy_owner(array), offset(array)
                if array is not owner(array):
                    part = np.ndarray(array.shape, array.dtype, memory, start, array.strides)
                    self.memo[id(array)] = part
            copies = self._each(values)
        return copies

    def _copy_owner(self, array: Array) -> Array:
        whole = owner(array)
        if id(whole) not in self.memo:
            self.memo[id(whole)] = whole.copy("K")
        return self.memo[id(whole)]

    def _each(self, values: State) -> State:
        copies = values.copy()
        for name, value in values.items():
            if type(value) not in PLAIN:
                try:
                    copies[name] = self.copy(value)
                except _Uncopyable as error:
                    raise TypeError(
                        f"cannot copy {type(self.model).__name__}.{name}: {error}. Keep numbers, "
                        "lists, dicts and arrays in a model, and files and widgets outside it."
                    ) from None
        return copies

    def copy(self, value: Any) -> Any:
        kind, memo = type(value), self.memo
        if kind in PLAIN or (kind is tuple and PLAIN.issuperset(map(type, value))):
            return value
        if (key := id(value)) in memo:  # two names for one object stay so
            return memo[key]
        twin: Any
        if kind is np.ndarray and not value.dtype.hasobject:
            if value.size == 0 and not self.whole:
                return value
            self.arrays.append(value)
            self.met_slice |= value.base is not None
            twin = value.copy("K")
        elif isinstance(value, Bundle):
            twin = value.copied(self.copy, self.whole)
        elif kind is tuple:
            return tuple(map(self.copy, value))
        elif kind is list:
            self.lists.append(value)
            twin = memo[key] = []
            twin += value if PLAIN.issuperset(map(type, value)) else map(self.copy, value)
        elif kind is dict:
            twin = memo[key] = {}
            twin.update(zip(map(self.copy, value), map(self.copy, value.values())))
        elif kind is np.random.Generator and not self.whole:  # far faster than the general way
            twin = np.random.Generator(type(value.bit_generator)(0))
            twin.bit_generator.state = value.bit_generator.state
        elif value is _GLOBAL_DICE or kind is object or isinstance(value, _SHARED[self.whole]):
            return value
        else:
            twin = self._function(value) if kind is types.FunctionType else self._object(value)
        memo[key] = twin
        return twin

    def _object(self, value: Any) -> Any:
        """Any other object, by the protocol that `copy` and `pickle` use."""
        try:
            if isinstance(value, types.MethodType):
                return types.MethodType(value.__func__, self._captured(value.__self__, owned=True))
            if isinstance(value, types.BuiltinMethodType):
                target = self._captured(value.__self__, _is_dice(value.__self__))
                return value if target is value.__self__ else getattr(target, value.__name__)
            if hasattr(value, "__deepcopy__") or isinstance(value, np.generic):
                return copy.deepcopy(value, self.memo)
            return self._rebuilt(value)
        except Exception as error:
            if self.whole:
                raise _Uncopyable(error) from None
            self.memo.pop(id(value), None)
            return value

    def _rebuilt(self, value: Any) -> Any:
        reducer = copyreg.dispatch_table.get(type(value))
        recipe: Any = reducer(value) if reducer else value.__reduce_ex__(4)
        if isinstance(recipe, str):
            return value
        make, arguments = recipe[:2]
        state, items, pairs = [*recipe[2:], None, None, None][:3]
        items, pairs = [*(items or ())], [*(pairs or ())]
        # Keep these alive, or their ids could pass to other objects.
        self.memo.setdefault(id(self.memo), []).append((recipe, items, pairs))
        twin = self.memo[id(value)] = make(*self.copy(arguments))
        state = self.copy(state)
        if state is not None and hasattr(twin, "__setstate__"):
            twin.__setstate__(state)
        elif state is not None:
            for part in state if isinstance(state, tuple) else [state]:  # its dict, and its slots
                for name, item in (part or {}).items():
                    object.__setattr__(twin, name, item)
        for item in items:
            twin.append(self.copy(item))
        for name, item in pairs:
            twin[self.copy(name)] = self.copy(item)
        return twin

    def _captured(self, value: Any, owned: bool) -> Any:
        """What a function's copy is to use. Only what is the model's, or `owned`, is copied."""
        self.met_function = True
        if not (owned or value is self.model or id(value) in self.ours):
            return value
        try:
            return self.copy(value)
        except _Uncopyable:
            if isinstance(value, types.GeneratorType):  # which is state, unlike a file or a widget
                raise
            self.memo[id(value)] = value
            return value

    def _function(self, old: Any) -> Any:
        """The function, using the copy of the model. One made in a method owns its variables."""
        self.met_function = True
        owns = any(
            old.__qualname__.startswith(f"{base.__qualname__}.") and "<locals>" in old.__qualname__
            for base in type(self.model).__mro__
        )
        names = {name: old.__globals__.get(name) for name in names_in(old.__code__)}
        is_new_model = self.memo[id(self.model)] is not self.model
        ours = {*self.ours, id(self.model)} if is_new_model else self.ours
        renamed = [name for name, value in names.items() if id(value) in ours]

        def moves(value: Any) -> bool:
            return owns or id(value) in ours or _is_dice(value)

        def moved(value: Any) -> Any:
            return self._captured(value, moves(value))

        if not (renamed or any(map(moves, captured_by(old)))):
            return old
        old_cells = old.__closure__ or ()
        cells = tuple(
            self.memo.setdefault(id(cell), types.CellType())
            if any(map(moves, _held(cell)))
            else cell
            for cell in old_cells
        )
        scope = old.__globals__.copy() if renamed else old.__globals__
        new = self.memo[id(old)] = types.FunctionType(old.__code__, scope, None, None, cells)
        scope.update({name: moved(names[name]) for name in renamed})
        for cell, old_cell in zip(cells, old_cells):
            for value in _held(old_cell):
                cell.cell_contents = moved(value)
        new.__defaults__ = tuple(map(moved, old.__defaults__ or ()))
        new.__kwdefaults__ = {n: moved(value) for n, value in (old.__kwdefaults__ or {}).items()}
        new.__name__, new.__qualname__, new.__dict__ = old.__name__, old.__qualname__, vars(old)
        return new


class _Uncopyable(Exception):
    pass


def captured_by(function: Any) -> list[Any]:
    """The values that a function took along from where it was made."""
    defaults = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    return defaults + [value for cell in function.__closure__ or () for value in _held(cell)]


def names_in(code: types.CodeType) -> set[str]:
    """The global names and the attributes that some code mentions."""
    inner = (names_in(part) for part in code.co_consts if isinstance(part, types.CodeType))
    return set(code.co_names).union(*inner)


def _held(cell: types.CellType) -> list[Any]:
    try:
        return [cell.cell_contents]
    except ValueError:  # the variable has no value yet
        return []


def _is_dice(value: Any) -> bool:
    return isinstance(value, (random.Random, np.random.Generator)) and value is not _GLOBAL_DICE
