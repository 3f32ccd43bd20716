"""Python values to and from JSON. Whatever JSON lacks is an object with a tag as a key."""

import base64
import dataclasses
import math
import random
from collections import deque
from typing import Any

import numpy as np

from ..checks import Array, brief, integer
from ..verlet.builders import Body

NUMBERS = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
NUMBERS += ["bool", "float16", "float32", "float64", "complex64", "complex128"]
GENERATORS = {kind.__name__: kind for kind in (np.random.PCG64, np.random.MT19937, np.random.SFC64)}


def encode(value: Any) -> Any:
    """`value` as plain JSON data, or TypeError."""
    kind = type(value)
    if value is None or kind in (bool, int, str):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else {"float": repr(float(value))}
    if kind is list:
        return [encode(item) for item in value]
    if kind in (tuple, set):
        return {kind.__name__: encode(list(value))}
    if kind is deque:
        return {"deque": encode(list(value)), "maxlen": value.maxlen}
    if kind is dict:
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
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
    if isinstance(data, list):
        return [decode(item) if isinstance(item, (list, dict)) else item for item in data]
    if not isinstance(data, dict):
        return data
    for tag, read in READERS.items():
        if tag in data:
            return read(data[tag], data)
    raise ValueError(f"{brief(data)} is of no known kind ({', '.join(READERS)})")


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
    arrays = {name: decode(column) for name, column in columns.items()}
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


READERS: dict[str, Any] = {
    "float": lambda text, _: float(text),
    "tuple": lambda items, _: tuple(decode(items)),
    "set": lambda items, _: set(decode(items)),
    "deque": lambda items, data: deque(decode(items), data["maxlen"]),
    "dict": lambda pairs, _: dict(decode(pairs)),
    "range": lambda numbers, _: range(*_whole(numbers)),
    "complex": lambda parts, _: complex(*decode(parts)),
    "array": _array,
    "table": _table,
    "scalar": lambda array, _: decode(array)[()],
    "generator": _generator,
    "random": _random,
    "body": lambda fields, _: Body(**{name: decode(value) for name, value in fields.items()}),
}
