"""What the Export control offers. Files go by download link, so they work from a remote server."""

import base64
import html

import numpy as np

from ..core.checks import Array
from ..core.model import Model, has_additions, unusual_settings
from ..lab.run import Run, csv_bytes
from ..lab.storage import to_json
from ..scenes.catalog import comes_with_toolkit, name_of

MAX_DOWNLOAD = 50_000_000  # bytes
KINDS = {  # the end of the file's name, and its type
    "picture (PNG)": ("picture.png", "image/png"),
    "picture (SVG)": ("picture.svg", "image/svg+xml"),
    "picture (PDF)": ("picture.pdf", "application/pdf"),
    "graph (PNG)": ("graph.png", "image/png"),
    "graph (PDF)": ("graph.pdf", "application/pdf"),
    "data (CSV)": ("data.csv", "text/csv"),
    "data (CSV, decimal comma)": ("data.csv", "text/csv"),
    "state (JSON)": ("state.json", "application/json"),
}


def links(
    kind: str,
    models: list[Model],
    runs: list[Run],
    graphed: list[str],
    captions: list[str],
    data: dict[str, Array],
) -> str:
    """HTML links to download what was asked for: one picture or graph, or a file for each model."""
    from ..figures import offscreen  # matplotlib is slow to load

    ending, mime = KINDS[kind]
    what, extension = ending.split(".")
    if what == "picture":
        contents = [offscreen.still(models, extension, 1600)]
    elif what == "graph":
        contents = [offscreen.graph(runs, graphed, captions, extension, data)]
    elif what == "data":
        contents = [csv_bytes(run, decimal_comma="comma" in kind) for run in runs]
    else:
        contents = [to_json(model) for model in models]
    numbers = [""] if len(contents) == 1 else [f"-{i + 1}" for i in range(len(contents))]
    stem = type(models[0]).__name__.lower()
    return " ".join(_link(f"{stem}{n}-{ending}", mime, each) for n, each in zip(numbers, contents))


def _link(name: str, mime: str, content: bytes) -> str:
    if len(content) > MAX_DOWNLOAD:
        raise ValueError(f"{name} is over {MAX_DOWNLOAD:,} bytes: write it from Python instead")
    name, data = html.escape(name), base64.b64encode(content).decode()
    words = f"Download {name} ({max(1, len(content) // 1000):,} kB)"
    return f'<a class="vn-link" download="{name}" href="data:{mime};base64,{data}">{words}</a>'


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
        if has_additions(model):
            left_out.append("the parts that you added")
    if graphed:
        arguments.append(f"graph={graphed!r}")
    if barred:
        arguments.append(f"bars={barred!r}")
    line = f"vn.View({', '.join(arguments)})"
    return f"{line}  # and {' and '.join(left_out)}" if left_out else line
