"""A view's settings as the end of an address: scene=Pendulum&length=2&view.graph=angle.

They are data, never code. Each `scene` begins a model, which checks the settings that follow it.
"""

import json
from typing import Any
from urllib.parse import parse_qsl, urlencode

from ...core import checks, start
from ...core.model import Model, unusual_settings
from ...core.params import label
from ...scenes import catalog
from .player import MAX_MODELS

LONGEST = 20_000  # letters
SPEED, LISTS = "view.speed", ("view.graph", "view.bars", "view.labels")
INSTEAD = "Download the notebook, and share that."


def write(models: list[Model], speed: float, **lists: list[str]) -> str:
    """`lists` are the view's graph, bars and labels."""
    pairs = [pair for model in models for pair in _pairs(model)]
    pairs += [(f"view.{name}", each) for name, values in lists.items() for each in values]
    link = urlencode(pairs + [(SPEED, repr(speed))] * (speed != 1))
    if len(link) > LONGEST:
        raise ValueError(f"these settings need over {LONGEST:,} letters in a link. {INSTEAD}")
    return link


def _pairs(model: Model) -> list[tuple[str, str]]:
    name = catalog.name_of(type(model))
    if not catalog.comes_with_toolkit(type(model)):
        raise ValueError(f"a link opens only built-in scenes, and {name} is not one. {INSTEAD}")
    if start.is_edited(model):
        raise ValueError(f"a link cannot hold what you added or set by hand. {INSTEAD}")
    pairs = [("scene", name)]
    for key, value in unusual_settings(model).items():
        try:
            text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        except TypeError:
            raise ValueError(f"a link cannot hold your own {label(key)}. {INSTEAD}") from None
        pairs.append((key, text))
    return pairs


def read(link: str) -> tuple[list[Model], dict[str, Any]]:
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
        elif key == SPEED:
            options["speed"] = _value(text)
        elif scenes:
            scenes[-1][1][key] = _value(text)
        else:
            raise ValueError(f"a link begins with scene=, not with {checks.brief(key)}")
    checks.integer("the number of scenes", len(scenes), 1, MAX_MODELS)
    return [catalog.named(name)(**settings) for name, settings in scenes], options


def _value(text: str) -> Any:
    """A number, true, false or a list; or else a word, such as a choice."""
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
