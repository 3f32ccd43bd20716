"""What a view can export, apart from its figures: the kinds of file, the data and the code."""

from typing import NamedTuple

import numpy as np

from ...core import start
from ...core.copying import State
from ...core.model import Model, unusual_settings
from ...core.params import label, same
from ...lab import tabular
from ...lab.run import Run
from ...scenes.catalog import comes_with_toolkit, name_of

MAX_DOWNLOAD = 50_000_000  # bytes
KINDS = {  # and the end of the file's name
    "picture": "picture.png", "picture_svg": "picture.svg", "picture_pdf": "picture.pdf",
    "film": "film.gif", "graph": "graph.png", "graph_pdf": "graph.pdf",
    "data": "data.csv", "data_comma": "data.csv", "state": "state.json", "code": "",
    "link": "",
}  # fmt: skip


class Export(NamedTuple):
    time: float  # s: the moment that it shows, or ends at
    files: dict[str, bytes]  # by name
    code: str = ""
    link: str = ""


def named(contents: list[bytes], model: Model, ending: str) -> dict[str, bytes]:
    """One picture or graph, or a file for each model."""
    if max(map(len, contents)) > MAX_DOWNLOAD:
        raise ValueError(f"{ending} is over {MAX_DOWNLOAD:,} bytes: write it from Python instead")
    numbers = [""] if len(contents) == 1 else [f"-{i + 1}" for i in range(len(contents))]
    stem = type(model).__name__.lower()
    return {f"{stem}{number}-{ending}": each for number, each in zip(numbers, contents)}


def data(run: Run, model: Model, log: list[tuple[float, State]], decimal_comma: bool) -> bytes:
    """The run as CSV. A setting that changed on the way gets a column, so that no row misleads.

    `log` has the settings at first and after each change, with the time since the run's end.
    """
    columns = {label(n, run.units[n]): run[n].tolist() for n in ("time", *run.names)}
    times = [time + run.time[-1] - 1e-9 for time, _ in log]
    entries = np.maximum(np.searchsorted(times, run.time) - 1, 0).tolist()
    for name, spec in model.parameters.items():
        values = [settings[name] for _, settings in log]
        if not all(same(values[i], values[-1]) for i in set(entries)):
            plain = [v if isinstance(v, (int, float, str, tuple)) else "your own" for v in values]
            columns[label(f"{name} setting", spec.unit)] = [plain[i] for i in entries]
    return tabular.csv_bytes(list(columns), zip(*columns.values()), decimal_comma)


def code(models: list[Model], graphed: list[str], barred: list[str]) -> str:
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
    line = f"vn.View({', '.join(arguments)})"
    return f"{line}  # and {' and '.join(left_out)}" if left_out else line
