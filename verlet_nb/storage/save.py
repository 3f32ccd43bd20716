"""Save a model's whole state as JSON, and load it to go on bit for bit. See docs/files.md.

A built-in class declares its names in a file in `_saved_names`. All that a student's class adds is
saved under its attribute's name.
"""

import contextlib
import functools
import json
from collections.abc import Iterator
from typing import Any, Protocol, runtime_checkable

import numpy as np

from ..core import checks, start
from ..core.checks import brief
from ..core.copying import State
from ..core.model import Model, require_model
from ..core.params import checked
from ..core.state import BOOKKEEPING, cache, is_finite, replace_state, restore, snapshot, state_of
from ..lab import files
from ..scenes import catalog
from ..scenes.catalog import BUILT_IN
from ..world.classic import BeyondClassic
from ..world.parts import Body
from .encoding import Decoder, Encoder, encode
from .migrations import VERSION, Context, Saved, Whole, migrated

FORMAT = "verlet_nb"
MAX_FILE = 500_000_000  # bytes
SECTIONS = ("parameters", "built_with", "state", "attributes", "start")
KEYS = ("format", "version", "model", "built_in", *SECTIONS)


@runtime_checkable
class ChecksItsState(Protocol):
    def _check_state(self) -> None:
        """Raise ValueError if the state, which may have come from a file, is inconsistent."""


@runtime_checkable
class MayHoldFunctions(Protocol):
    def _check_savable(self) -> None:
        """Raise ValueError if it holds something that a file would lose."""


def save(model: Model, path: files.FilePath) -> None:
    """Write `model` to a JSON file. An existing file is replaced only once the new one is whole.

    >>> rope = vn.Rope(gravity=1.62)
    >>> rope.step(30)
    >>> vn.save(rope, "rope.json")
    >>> vn.load("rope.json")
    Rope(gravity=1.62)
    """
    require_model(model)
    files.destination(path)
    files.write(path, to_json(model))


def to_json(model: Model) -> bytes:
    cls, settings = type(model), model.settings()
    try:  # a file that `load` would refuse must not replace a good one
        _possible(model, _named(model, state_of(model)))
        if isinstance(model, MayHoldFunctions):
            model._check_savable()
        if isinstance(model, ChecksItsState):
            model._check_state()
    except ValueError as error:
        raise ValueError(f"cannot save this {cls.__name__}: {error}") from None
    whole = _whole_of(model)
    built_with = {name: v for name, v in settings.items() if model.parameters[name].rebuild}
    shared = Encoder(whole.now)
    sections = [
        _section(_lines(cls, values, key, shared if key in Saved._fields else Encoder()))
        for key, values in zip(SECTIONS, (settings, built_with, *whole.now))
    ]
    sections.append(_section(_start_lines(cls, whole, shared)))
    head = map(json.dumps, (FORMAT, VERSION, catalog.name_of(cls), catalog.comes_with_toolkit(cls)))
    parts = zip(KEYS, (*head, *sections))
    text = "{\n" + ",\n".join(f' "{key}": {part}' for key, part in parts) + "\n}\n"
    if len(text) > MAX_FILE:
        raise ValueError(f"that would be {len(text):,} bytes, and the limit is {MAX_FILE:,}")
    return text.encode()


def _start_lines(cls: type, whole: Whole, earlier: Encoder) -> Iterator[str]:
    """It shares only bodies with the present state: those that the user added are the user's."""
    for name, saved in (("built", whole.built), ("begun", whole.begun)):
        if saved:
            encoder = Encoder(saved)
            encoder.written = {k: v for k, v in earlier.written.items() if isinstance(v[1], Body)}
            values = {f"{name}_{key}": part for key, part in saved._asdict().items()}
            yield from _lines(cls, values, "start", encoder)
    if whole.built:
        yield f'"same_settings": {json.dumps(whole.same_settings)}'


def _lines(cls: type, values: State, key: str, encoder: Encoder) -> Iterator[str]:
    for name, value in values.items():
        try:
            yield f"{json.dumps(name)}: {json.dumps(encoder.encode(value, f'{key}.{name}'))}"
        except (TypeError, RecursionError) as error:
            what = f"the start of {cls.__name__}" if key == "start" else f"{cls.__name__}.{name}"
            raise TypeError(f"cannot save {what}: {error}") from None


def _section(lines: Iterator[str]) -> str:
    """A line for each entry, to be easy to edit."""
    return "{" + ",".join(f"\n  {line}" for line in lines) + "\n }"


def load(path: files.FilePath, cls: type[Model] | None = None) -> Model:
    """Read a model that `save` wrote. For a model of your own, pass its class as `cls`."""
    if cls is not None and not (isinstance(cls, type) and issubclass(cls, Model)):
        raise TypeError(f"cls must be a subclass of vn.Model, not {brief(cls)}")
    source = files.existing(path)
    try:
        if source.stat().st_size > MAX_FILE:
            raise ValueError(f"it is larger than the limit of {MAX_FILE:,} bytes")
        data = _parse(files.text_of(source.read_bytes()))
        _require_our_format(data)
        return _rebuild(_class_for(data, cls), data)
    except (ValueError, TypeError) as error:
        raise ValueError(f"cannot load {source.name!r}: {error}") from None


def _parse(text: str) -> Any:
    if not text.strip():
        raise ValueError("it is empty")
    try:
        return json.loads(text, object_pairs_hook=_unique)
    except RecursionError:
        raise ValueError("it is nested too deeply to be a saved model") from None
    except json.JSONDecodeError as error:
        if not text.lstrip().startswith("{") and f'"{FORMAT}"' not in text:
            raise ValueError("it is not JSON, so vn.save did not write it") from None
        cut_short = text.count("{") > text.count("}")
        cause = "it is cut short" if cut_short else "it is not valid JSON"
        if text[error.pos :].startswith(("//", "/*", "#")):
            cause += ", which has no comments"
        raise ValueError(
            f"{cause} ({error.msg} at line {error.lineno}, column {error.colno})"
        ) from None


def _require_our_format(data: Any) -> None:
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise ValueError(f'it is JSON, but vn.save did not write it: it lacks "format": "{FORMAT}"')
    version = checks.integer("version", data.get("version"), 1)
    if version > VERSION:
        raise ValueError(f"it is of version {version}, newer than {VERSION}: update verlet_nb")
    for key in data:
        checks.choice("a key", key, KEYS)
    for key in SECTIONS:
        if not isinstance(data.get(key, {}), dict):
            raise ValueError(f"{key} must be an object, not {brief(data[key])}")


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    seen: dict[str, Any] = {}
    for key, value in pairs:
        if key in seen:
            raise ValueError(f"{key!r} is given twice")
        seen[key] = value
    return seen


def _class_for(data: dict[str, Any], cls: type[Model] | None) -> type[Model]:
    name = data.get("model")
    if cls is not None and catalog.name_of(cls) != name:
        raise ValueError(f"it holds a {brief(name)}, not a {catalog.name_of(cls)!r}")
    if cls is None and data.get("built_in") is False:
        raise ValueError(
            f"it holds a {brief(name)} of your own: pass the class, vn.load(path, {name})"
        )
    return cls or catalog.named(checks.choice("model", name, catalog.NAMES))


def _decoded(file: dict[str, Any], key: str, decoder: Decoder) -> dict[str, Any]:
    values = {}
    for name, data in file.get(key, {}).items():
        try:
            values[name] = decoder.decode(data, f"{key}.{name}")
        except KeyError as error:
            raise ValueError(f"{name} lacks, or has an unknown, {error}") from None
        except Exception as error:
            raise ValueError(f"{name} is damaged: {error}") from None
    return values


def _rebuild(cls: type[Model], data: dict[str, Any]) -> Model:
    model = cls(**_decoded(data, "parameters", Decoder(data)))
    if "state" not in data:
        return model
    _require_unchanged(model, _decoded(data, "built_with", Decoder(data)))
    _put_into(model, _up_to_date(model, data))
    try:
        if catalog.comes_with_toolkit(cls):  # some have no checks of their own, so try a copy
            trial = model.copy()
            trial.measure()
            with contextlib.suppress(FloatingPointError, BeyondClassic):  # it is still whole
                trial.picture()
                trial.step()
    except (LookupError, AttributeError, ArithmeticError, ValueError, TypeError) as error:
        raise ValueError(f"its state is inconsistent: {error}") from None
    return model


def _up_to_date(fresh: Model, data: dict[str, Any]) -> Whole:
    decoder = Decoder(data)
    state, attributes, start = (_decoded(data, key, decoder) for key in SECTIONS[2:])
    bases = [name for name, cls in catalog.BUILT_IN.items() if isinstance(fresh, cls)]
    context = Context(bases, _named(fresh, state_of(fresh)), fresh.parameters)
    try:
        built, begun = (
            Saved(*(dict(start[f"{name}_{key}"]) for key in Saved._fields))
            if f"{name}_state" in start
            else None
            for name in ("built", "begun")
        )
        same = checks.flag("same_settings", start.get("same_settings", True))
        whole = Whole(Saved(state, attributes), built, built and begun, same)
        return migrated(whole, int(data["version"]), context)
    except KeyError as error:
        raise ValueError(f"its state lacks {error}") from None
    except (LookupError, AttributeError, TypeError, ValueError) as error:
        raise ValueError(f"its state is damaged: {error}") from None


def _require_unchanged(model: Model, built_with: dict[str, Any]) -> None:
    """A parameter that restarts the model cannot have been edited under a saved state."""
    for name in sorted(built_with.keys() & model.parameters.keys()):
        was, now = built_with[name], getattr(model, name)
        if encode(checked(model.parameters[name], was)) != encode(now):
            raise ValueError(
                f"{name} is now {brief(now)}, but the state was made with {brief(was)}. "
                'Change it back, or delete "state" to start afresh.'
            )


def _whole_of(model: Model) -> Whole:
    """The start is left out if the parameters alone make it."""
    now, settled = _named(model, state_of(model)), start.settled(model)
    if settled.same_settings and not start.edited(model, settled):
        return Whole(now)
    states = settled.built, None if model._saved_start.begun is None else settled.begun
    built, begun = (
        None if each is None else _named(model, each | {"time": 0.0}) for each in states
    )
    return Whole(now, built, begun, settled.same_settings)


def _named(model: Model, values: State) -> Saved:
    declared = _declared(model, values)
    state = {
        n: functools.reduce(getattr, rest, values[own]) for n, (own, *rest) in declared.items()
    }
    taken = {path[0] for path in declared.values()}
    return Saved(state, {name: value for name, value in values.items() if name not in taken})


def _put_into(model: Model, whole: Whole) -> None:
    """Put it all into a new model. ValueError if that could not have had it."""
    new = snapshot(model)

    def put(saved: Saved, is_start: bool) -> None:
        restore(model, new)
        saved, values = _possible(model, saved, is_start), state_of(model)
        declared = _declared(model, values)
        for name, (own, *rest) in declared.items():
            holder: Any = vars(values[own]) if rest else values
            holder[rest[0] if rest else own] = saved.state[name]
        kept = {own: values[own] for own, *_ in declared.values()} if is_start else values
        replace_state(model, kept | saved.attributes, new.start)
        cache(model).clear()
        try:
            if isinstance(model, ChecksItsState):
                model._check_state()
        except (LookupError, AttributeError, ValueError, TypeError) as error:
            raise ValueError(f"its state is inconsistent: {error}") from None

    states: list[State] = []
    for saved in filter(None, (whole.built, whole.begun)):
        put(saved, is_start=True)
        states.append(start.frozen(model, states[0] if states else {}))
    put(whole.now, is_start=False)
    built = states[0] if states else new.start.built if model.time else start.frozen(model, {})
    begun = states[-1] if whole.begun else built if model.time else None
    start.update(model, built=built, begun=begun, same_settings=whole.same_settings)
    start.update(model, sizes=start.sizes(model))


def _possible(model: Model, saved: Saved, is_start: bool = False) -> Saved:
    """`saved`, if it is a state that this model could have. Else ValueError."""
    cls, values = type(model), state_of(model)
    fresh, declared, built_in = (
        _named(model, values),
        _declared(model, values),
        cls in BUILT_IN.values(),
    )
    missing = fresh.state.keys() - saved.state.keys()
    if not (built_in or is_start):
        missing |= fresh.attributes.keys() - saved.attributes.keys()
    if missing:
        raise ValueError(f"its state lacks {min(missing)!r}")
    taken = {*cls.parameters, *BOOKKEEPING, *(path[0] for path in declared.values())}
    unknown = saved.state.keys() - cls._saved_names.keys()
    for name in saved.attributes.keys() - fresh.attributes.keys():
        if built_in or name in taken or name.startswith("__") or name in vars(Model):
            unknown.add(name)
    if unknown:
        raise ValueError(f"its state has an unknown {min(unknown)!r}")
    state = saved.state | {"time": checks.number("time", saved.state["time"], 0)}
    for name, path in declared.items():
        if built_in or path[0].startswith("_"):  # a subclass may keep anything in a public one
            state[name] = _like(name, state[name], fresh.state[name])
    return Saved(state, saved.attributes)


def _declared(model: Model, values: State) -> dict[str, list[str]]:
    """Each name with the path to its attribute. A subclass's own `reset` may not make them all."""
    paths = {name: path.split(".") for name, path in model._saved_names.items()}
    return {name: path for name, path in paths.items() if path[0] in values}


def _like(name: str, value: Any, fresh: Any) -> Any:
    """`value`, if it is finite and the kind of thing that a fresh model has under this name."""
    if isinstance(fresh, float):
        return checks.number(name, value)
    if type(fresh) is int:
        return checks.integer(name, value)
    if fresh is not None and type(value) is not type(fresh):
        raise ValueError(f"{name} must be a {type(fresh).__name__}, not {brief(value)}")
    if isinstance(fresh, np.ndarray):
        if fresh.dtype.names and set(value.dtype.names or ()) == set(fresh.dtype.names):
            rows = np.zeros(len(value), fresh.dtype)
            for column in fresh.dtype.names:
                rows[column] = _like(f"{name}.{column}", value[column], fresh[column])
            return rows
        if (value.dtype, value.ndim) != (fresh.dtype, fresh.ndim):
            raise ValueError(f"{name} must have {fresh.ndim} dimension(s) of {fresh.dtype}")
    if not is_finite(value):
        raise ValueError(f"{name} holds a NaN or an infinity")
    return value
