"""Save a model's whole state as JSON, and load it to go on bit for bit. See docs/files.md."""

import contextlib
import json
from typing import Any

import numpy as np

from .. import checks
from ..catalog import BUILT_IN
from ..checks import brief
from ..model import Model, require_model
from ..state import State, is_finite
from ..verlet.tables import rows
from . import files
from .encoding import decode, encode

FORMAT, VERSION = "verlet_nb", 1
MAX_FILE = 500_000_000  # bytes
KEYS = ("format", "version", "model", "built_in", "parameters", "built_with", "state")


def save(model: Model, path: files.FilePath) -> None:
    """Write `model` to a JSON file. An existing file is replaced only once the new one is whole."""
    require_model(model)
    files.destination(path)
    files.write(path, to_json(model))


def to_json(model: Model) -> bytes:
    def section(values: dict[str, Any]) -> str:  # a line for each entry, to be easy to edit
        lines = []
        for name, value in values.items():
            try:
                lines.append(f"\n  {json.dumps(name)}: {json.dumps(encode(value))}")
            except (TypeError, RecursionError) as error:
                raise TypeError(f"cannot save {type(model).__name__}.{name}: {error}") from None
        return "{" + ",".join(lines) + "\n }"

    cls, settings = type(model), model.settings()
    try:  # a file that `load` would refuse must not replace a good one
        _read_state(model, model._state())
        model._check_state()
    except ValueError as error:
        raise ValueError(f"cannot save this {cls.__name__}: {error}") from None
    head = map(json.dumps, (FORMAT, VERSION, cls.__name__, cls in BUILT_IN.values()))
    built_with = {name: v for name, v in settings.items() if model.parameters[name].rebuild}
    parts = zip(KEYS, (*head, section(settings), section(built_with), section(model._state())))
    text = "{\n" + ",\n".join(f' "{key}": {part}' for key, part in parts) + "\n}\n"
    if len(text) > MAX_FILE:
        raise ValueError(f"that would be {len(text):,} bytes, and the limit is {MAX_FILE:,}")
    return text.encode()


def load(path: files.FilePath, cls: type[Model] | None = None) -> Model:
    """Read a model that `save` wrote. For a model of your own, pass its class as `cls`."""
    source = files.as_path(path)
    if cls is not None and not (isinstance(cls, type) and issubclass(cls, Model)):
        raise TypeError(f"cls must be a subclass of vn.Model, not {brief(cls)}")
    if not source.is_file():
        raise FileNotFoundError(f"there is no file {str(source)!r} (looking from {source.cwd()})")
    try:
        if source.stat().st_size > MAX_FILE:
            raise ValueError(f"it is larger than the limit of {MAX_FILE:,} bytes")
        data = _parse(source.read_bytes())
        _require_our_format(data)
        return _rebuild(_class_for(data, cls), data)
    except (ValueError, TypeError) as error:
        raise ValueError(f"cannot load {source.name!r}: {error}") from None


def _parse(content: bytes) -> Any:
    try:
        text = content.decode(json.detect_encoding(content))  # with or without a BOM; UTF-16 too
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")  # Notepad's "ANSI"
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
    for key in KEYS[-3:]:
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
    if cls is not None and cls.__name__ != name:
        raise ValueError(f"it holds a {brief(name)}, not a {cls.__name__!r}")
    if cls is None and data.get("built_in") is False:
        raise ValueError(
            f"it holds a {brief(name)} of your own: pass the class, vn.load(path, {name})"
        )
    return cls or BUILT_IN[checks.choice("model", name, BUILT_IN)]


def _decoded(section: dict[str, Any]) -> dict[str, Any]:
    values = {}
    for name, data in section.items():
        try:
            values[name] = decode(data)
        except KeyError as error:
            raise ValueError(f"{name} lacks, or has an unknown, {error}") from None
        except Exception as error:
            raise ValueError(f"{name} is damaged: {error}") from None
    return values


def _rebuild(cls: type[Model], data: dict[str, Any]) -> Model:
    model = cls(**_decoded(data.get("parameters", {})))
    if "state" not in data:
        return model
    _require_unchanged(model, _decoded(data.get("built_with", {})))
    model._restore(_read_state(model, _decoded(data["state"])))
    try:
        model._check_state()
        if cls in BUILT_IN.values():  # a scene's own state has no checks, so try it out on a copy
            trial = model.copy()
            trial.measure(), trial.picture()
            with contextlib.suppress(FloatingPointError):  # a state about to blow up is still whole
                trial.step()
    except (LookupError, AttributeError, ArithmeticError, ValueError, TypeError) as error:
        raise ValueError(f"its state is inconsistent: {error}") from None
    return model


def _require_unchanged(model: Model, built_with: dict[str, Any]) -> None:
    """A parameter that restarts the model cannot have been edited under a saved state."""
    for name in sorted(built_with.keys() & model.parameters.keys()):
        was, now = built_with[name], getattr(model, name)
        if encode(model.parameters[name]._check(was)) != encode(now):
            raise ValueError(
                f"{name} is now {brief(now)}, but the state was made with {brief(was)}. "
                'Change it back, or delete "state" to start afresh.'
            )


def _read_state(model: Model, state: State) -> State:
    """`state`, checked against that of a fresh model. A user's model may have gained attributes."""
    fresh, cls = model._state(), type(model)
    built_in = cls in BUILT_IN.values()
    if missing := fresh.keys() - state.keys():
        raise ValueError(f"its state lacks {min(missing)!r}")
    for name in sorted(state.keys() - fresh.keys()):
        if built_in or name in model._not_state or callable(getattr(cls, name, None)):
            raise ValueError(f"its state has an unknown {name!r}")
    state["time"] = checks.number("time", state["time"], 0)
    if built_in:
        return {name: _like(name, value, fresh[name]) for name, value in state.items()}
    return state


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
            columns = {n: _like(f"{name}.{n}", value[n], fresh[n]) for n in fresh.dtype.names}
            return rows(fresh.dtype, len(value), **columns)
        if (value.dtype, value.ndim) != (fresh.dtype, fresh.ndim):
            raise ValueError(f"{name} must have {fresh.ndim} dimension(s) of {fresh.dtype}")
    if not is_finite(value):
        raise ValueError(f"{name} holds a NaN or an infinity")
    return value
