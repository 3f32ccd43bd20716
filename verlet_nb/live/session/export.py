"""What a view can export, apart from its figures: the kinds of file, the data, code and links.

A link ends like `scene=Pendulum&length=2&view.graph=angle`. That is data, never code. Each `scene`
begins a model, which checks the settings that follow it.
"""

import contextlib
import json
import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

import numpy as np

from ...core import checks, start
from ...core.copying import State
from ...core.language import tr
from ...core.model import Model, unusual_settings
from ...core.params import header, label, same
from ...lab.files import csv_bytes
from ...lab.run import Run
from ...scenes import catalog
from ...scenes.catalog import comes_with_toolkit, name_of
from .player import MAX_MODELS

MAX_DOWNLOAD = 50_000_000  # bytes
KINDS = {  # and the end of the file's name
    "picture": "picture.png", "picture_svg": "picture.svg", "picture_pdf": "picture.pdf",
    "film": "film.gif", "graph": "graph.png", "graph_pdf": "graph.pdf",
    "bars": "bars.png", "bars_pdf": "bars.pdf",
    "histogram": "histogram.png", "histogram_pdf": "histogram.pdf",
    "data": "data.csv", "data_comma": "data.csv", "state": "state.json", "code": "",
    "link": "",
}  # fmt: skip


class Export(NamedTuple):
    time: float  # s: the moment that it shows, or ends at
    files: dict[str, bytes]  # by name
    code: str = ""
    link: str = ""
    since: float | None = None  # s: where it begins, if it covers a time


def named(contents: list[bytes], model: Model, ending: str) -> dict[str, bytes]:
    """One picture or graph, or a file for each model."""
    if max(map(len, contents)) > MAX_DOWNLOAD:
        raise ValueError(
            tr(
                "{name} is over {most:,} bytes: write it from Python instead",
                name=ending,
                most=MAX_DOWNLOAD,
            )
        )
    numbers = [""] if len(contents) == 1 else [f"-{i + 1}" for i in range(len(contents))]
    stem = type(model).__name__.lower()
    return {f"{stem}{number}-{ending}": each for number, each in zip(numbers, contents)}


def data(run: Run, model: Model, log: list[tuple[float, State]], decimal_comma: bool) -> bytes:
    """The run as CSV. A setting that changed on the way gets a column, so that no row misleads.

    `log` has the settings at first and after each change, with the time since the run's end.
    """
    columns = {header(n, run.units[n]): run[n].tolist() for n in ("time", *run.names)}
    times = [time + run.time[-1] - 1e-9 for time, _ in log]
    entries = np.maximum(np.searchsorted(times, run.time) - 1, 0).tolist()
    for name, spec in model.parameters.items():
        values = [settings[name] for _, settings in log]
        if not all(same(values[i], values[-1]) for i in set(entries)):
            plain = [v if isinstance(v, (int, float, str, tuple)) else "your own" for v in values]
            columns[header(f"{name} setting", spec.unit)] = [plain[i] for i in entries]
    return csv_bytes(list(columns), zip(*columns.values()), decimal_comma)


def code(models: list[Model], graphed: list[str], barred: list[str], counted: str) -> str:
    """The line that makes a view with these settings. A comment names what it leaves out."""
    arguments, left_out = [], []
    for model in models:
        cls, settings = type(model), unusual_settings(model)
        arrays = [name for name, value in settings.items() if isinstance(value, np.ndarray)]
        given = ", ".join(f"{name}={v!r}" for name, v in settings.items() if name not in arrays)
        prefix = "vn." if comes_with_toolkit(cls) else ""
        arguments.append(f"{prefix}{name_of(cls)}({given})")
        left_out += [f"your own {name}" for name in arrays]
        if start.is_edited(model):
            left_out.append("what you added or set by hand")
    if graphed:
        arguments.append(f"graph={graphed!r}")
    if barred:
        arguments.append(f"bars={barred!r}")
    if counted:
        arguments.append(f"histogram={counted!r}")
    line = f"vn.View({', '.join(arguments)})"
    return f"{line}  # and {' and '.join(left_out)}" if left_out else line


LONGEST = 20_000  # letters
SPEED, LISTS = "view.speed", ("view.graph", "view.bars", "view.labels")
HISTOGRAM = "view.histogram"
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")  # 1,000 may be one or a thousand


def _no_link(cause: str) -> ValueError:
    return ValueError(tr("{cause}. Download the notebook, and share that.", cause=cause))


def write_link(models: list[Model], speed: float | None, **lists: list[str]) -> str:
    """`speed` is None if it is the usual. `lists` are the graph, bars, labels and histogram."""
    pairs = [pair for model in models for pair in _pairs(model)]
    pairs += [(f"view.{name}", each) for name, values in lists.items() for each in values]
    link = urlencode(pairs + [(SPEED, repr(speed))] * (speed is not None))
    if len(link) > LONGEST:
        raise _no_link(tr("these settings need over {most:,} letters in a link", most=LONGEST))
    return link


def _pairs(model: Model) -> list[tuple[str, str]]:
    name = catalog.name_of(type(model))
    if not catalog.comes_with_toolkit(type(model)):
        raise _no_link(tr("a link opens only built-in scenes, and {name} is not one", name=name))
    if start.is_edited(model):
        raise _no_link(tr("a link cannot hold what you added or set by hand"))
    pairs = [("scene", name)]
    for key, value in unusual_settings(model).items():
        try:
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        except TypeError:
            raise _no_link(tr("a link cannot hold your own {name}", name=label(key))) from None
        pairs.append((key, text))
    return pairs


def read_link(link: str) -> tuple[list[Model], dict[str, Any]]:
    """The models, and View's other arguments."""
    if len(link) > LONGEST:
        raise ValueError(f"a link may have {LONGEST:,} letters, and this has {len(link):,}")
    scenes: list[tuple[str, dict[str, Any]]] = []
    options: dict[str, Any] = {}
    for key, text in parse_qsl(link, keep_blank_values=True):
        if key == "scene":
            scenes.append((checks.choice("scene", text, catalog.NAMES), {}))
        elif key in LISTS:
            options.setdefault(key.removeprefix("view."), []).append(text)
        elif key in (SPEED, HISTOGRAM):
            options[key.removeprefix("view.")] = _value(text)
        elif not scenes:
            raise ValueError(f"a link begins with scene=, not with {checks.brief(key)}")
        elif (
            f"view.{key}" in (SPEED, *LISTS) and key not in catalog.named(scenes[-1][0]).parameters
        ):
            raise ValueError(f"{key} belongs to the view, not to the scene: write view.{key}=")
        else:
            scenes[-1][1][key] = _value(text)
    checks.integer("the number of scenes", len(scenes), 1, MAX_MODELS)
    return [catalog.named(name)(**settings) for name, settings in scenes], options


def _value(text: str) -> Any:
    """A number, true, false or a list; or else a word, such as a choice."""
    with contextlib.suppress(ValueError, RecursionError):
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    with contextlib.suppress(ValueError):
        return float(text.replace(",", ".") if not THOUSANDS.fullmatch(text) else text)
    return text
