"""Python values to and from JSON. Whatever JSON lacks is an object with a tag as a key."""

import base64
import dataclasses
import math
import random
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..core.checks import Array, brief, integer
from ..core.copying import EDITABLE
from ..core.slices import entangled, offset, owner
from ..world.parts import Body

NUMBERS = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
NUMBERS += ["bool", "float16", "float32", "float64", "complex64", "complex128"]
GENERATORS = {kind.__name__: kind for kind in (np.random.PCG64, np.random.MT19937, np.random.SFC64)}


def encode(value: Any) -> Any:
    """`value` as plain JSON data, or TypeError."""
    return Encoder().encode(value, "")


class Encoder:
    """Writes values that may share parts. A part that was written already is named by its path."""

    def __init__(self, values: Any = ()) -> None:
        """`values` are all that it will be given, which shows the arrays that share memory."""
        self.slices = {id(array): array for array in entangled([*_arrays_in(values, set())])}
        self.written: dict[int, tuple[str, Any]] = {}  # by id; it keeps them, so that ids hold

    def encode(self, value: Any, path: str) -> Any:
        if not isinstance(value, (*EDITABLE, Body)):
            return self._encode(value, path)
        if id(value) in self.written:
            return {"same_as": self.written[id(value)][0]}
        data = self._encode(value, path)
        self.written[id(value)] = path, value
        return data

    def _items(self, items: Iterable[Any], path: str) -> list[Any]:
        return [self.encode(item, f"{path}[{i}]") for i, item in enumerate(items)]

    def _encode(self, value: Any, path: str) -> Any:
        kind = type(value)
        if kind is list:
            return self._items(value, path)
        if kind in (tuple, set):
            return {kind.__name__: self._items(value, path)}
        if kind is deque:
            return {"deque": self._items(value, path), "maxlen": value.maxlen}
        if kind is dict:
            return {"dict": self._items(map(list, value.items()), path)}
        if id(value) in self.slices and value is not owner(value):
            whole = owner(value)
            if whole.flags.c_contiguous and not whole.dtype.names:
                return {
                    "slice_of": self.encode(whole, f"{path}.slice_of"), "dtype": value.dtype.name,
                    "shape": [*value.shape], "offset": offset(value), "strides": [*value.strides],
                }  # fmt: skip
            if any(np.shares_memory(value, a) for a in self.slices.values() if a is not value):
                raise TypeError("it is a column or slice of another array; keep a .copy() of it")
        return _encode_leaf(value)


def _arrays_in(value: Any, seen: set[int]) -> Iterator[Array]:
    """The arrays in a value that a file can hold as slices."""
    if isinstance(value, (list, tuple, deque, dict, np.ndarray)) and id(value) not in seen:
        seen.add(id(value))
        if not isinstance(value, np.ndarray):
            for item in value.values() if isinstance(value, dict) else value:
                yield from _arrays_in(item, seen)
        elif value.size <= owner(value).nbytes:  # unlike what np.broadcast_to makes
            yield value


def _encode_leaf(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (bool, int, str):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else {"float": repr(float(value))}
    if kind is range:
        return {"range": [value.start, value.stop, value.step]}
    if kind is complex:
        return {"complex": encode([value.real, value.imag])}
    if kind is np.ndarray and value.dtype.names:
        return {"table": {name: encode(value[name]) for name in value.dtype.names}}
    if kind is np.ndarray and value.dtype.name in NUMBERS:
        return {"array": _flat(value), "dtype": value.dtype.name, "shape": list(value.shape)}
    if isinstance(value, np.generic) and value.dtype.name in NUMBERS:
        return {"scalar": encode(np.array(value))}
    if kind is np.random.Generator and type(value.bit_generator).__name__ in GENERATORS:
        return {"generator": encode(value.bit_generator.state)}
    if kind is random.Random:
        return {"random": encode(value.getstate())}
    if kind is Body:
        return {"body": {f.name: encode(getattr(value, f.name)) for f in dataclasses.fields(Body)}}
    raise TypeError(
        f"a {kind.__name__} cannot be saved; use numbers, text, lists, tuples, dicts, sets, "
        "NumPy arrays and random generators"
    )


def _flat(array: Array) -> Any:
    if array.dtype == np.uint8:
        return base64.b64encode(array.tobytes()).decode()
    flat = np.ascontiguousarray(array).ravel()
    flat = flat.view(flat.real.dtype)  # complex numbers as real, imaginary, real, ...
    return flat.tolist() if np.isfinite(flat).all() else encode(flat.tolist())


def decode(data: Any) -> Any:
    """The value that `encode` turned into `data`. Nothing named in it is imported or called."""
    return Decoder({}).decode(data, "")


class Decoder:
    """Reads what one Encoder wrote, in any order: a JSON formatter may sort a file's keys."""

    def __init__(self, file: dict[str, Any]) -> None:
        self.file = file
        self.read: dict[str, Any] = {}  # by path

    def decode(self, data: Any, path: str) -> Any:
        if not isinstance(data, (list, dict)):
            return data
        if path not in self.read:
            self.read[path] = self._decode(data, path)
        return self.read[path]

    def _at(self, path: str) -> Any:
        """The value at a path such as "attributes.balls[0]", whose entry may be yet to come."""
        if path not in self.read:
            section, name = path.partition("[")[0].split(".")[:2]
            self.decode(self.file[section][name], f"{section}.{name}")
        return self.read[path]

    def _decode(self, data: Any, path: str) -> Any:
        if isinstance(data, list):
            return [
                self.decode(item, f"{path}[{i}]") if isinstance(item, (list, dict)) else item
                for i, item in enumerate(data)
            ]
        if "same_as" in data:
            return self._at(data["same_as"])
        if "slice_of" in data:
            return _slice(self.decode(data["slice_of"], f"{path}.slice_of"), data)
        for tag, make in CONTAINERS.items():
            if tag in data:
                return make(self._decode(data[tag], path), data)
        for tag, read in READERS.items():
            if tag in data:
                return read(data[tag], data)
        raise ValueError(f"{brief(data)} is of no known kind ({', '.join(CONTAINERS | READERS)})")


def _slice(whole: Array, data: dict[str, Any]) -> Array:
    shape, strides = _whole(data["shape"]), _whole(data["strides"])
    if data["dtype"] not in NUMBERS or math.prod(shape) > whole.nbytes:
        raise ValueError(f"a slice cannot be {shape} of {brief(data['dtype'])}")
    return np.ndarray(shape, data["dtype"], whole, integer("offset", data["offset"], 0), strides)


def _array(flat: Any, data: dict[str, Any]) -> Array:
    if data["dtype"] not in NUMBERS:
        raise ValueError(f"an array cannot be of dtype {brief(data['dtype'])}")
    dtype = np.dtype(data["dtype"])
    if isinstance(flat, str):
        values = np.frombuffer(base64.b64decode(flat, validate=True), np.uint8).copy()
    else:
        given = np.array(decode(flat))
        with np.errstate(invalid="ignore"):
            values = (
                given.astype(np.zeros(0, dtype).real.dtype) if given.dtype.kind in "biuf" else given
            )
        if given.dtype.kind not in "biuf" or (dtype.kind in "biu" and (values != given).any()):
            raise ValueError(f"an array of {dtype.name} cannot hold {brief(flat)}")
    values = values.view(dtype)
    shape = _whole(data["shape"])
    if values.size != math.prod(shape):
        raise ValueError(f"an array has {values.size} values, but the shape {shape}")
    return values.reshape(shape)


def _whole(numbers: Any) -> list[int]:
    return [integer("each size or index", number) for number in numbers]


def _table(columns: Any, _: Any) -> Array:
    return table_from({name: decode(column) for name, column in columns.items()})


def table_from(arrays: dict[str, Array]) -> Array:
    lengths = {name: len(column) for name, column in arrays.items()}
    if len(set(lengths.values())) != 1:
        raise ValueError(f"the columns of a table differ in length: {lengths}")
    dtype = np.dtype([(name, column.dtype) for name, column in arrays.items()], align=True)
    table = np.zeros(max(lengths.values()), dtype)
    for name, column in arrays.items():
        table[name] = column
    return table


def _generator(state: Any, _: Any) -> np.random.Generator:
    state = decode(state)
    bits = GENERATORS[state["bit_generator"]]()
    bits.state = state
    return np.random.Generator(bits)


def _random(state: Any, _: Any) -> random.Random:
    generator = random.Random()
    generator.setstate(decode(state))
    return generator


CONTAINERS: dict[str, Any] = {
    "tuple": lambda items, _: tuple(items),
    "set": lambda items, _: set(items),
    "deque": lambda items, data: deque(items, data["maxlen"]),
    "dict": lambda pairs, _: dict(pairs),
}
READERS: dict[str, Any] = {
    "float": lambda text, _: float(text),
    "range": lambda numbers, _: range(*_whole(numbers)),
    "complex": lambda parts, _: complex(*decode(parts)),
    "array": _array,
    "table": _table,
    "scalar": lambda array, _: decode(array)[()],
    "generator": _generator,
    "random": _random,
    "body": lambda fields, _: Body(**{name: decode(value) for name, value in fields.items()}),
}
