"""`verlet-nb --translate`: gather every message, and write a .po file for a translator."""

import ast
import inspect
import io
import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from .. import __version__, simple
from ..core import jit, language
from ..core.model import Model
from ..course import lessons, translating
from ..course.exercises import EXERCISES
from ..integrators import METHODS
from ..lab import files
from ..lab.histogram import QUANTITIES
from ..lab.rows import AXES
from ..scenes.catalog import SCENES
from ..world.arrows import TONES
from ..world.reactions import NAMES
from . import menus

PACKAGE = Path(__file__).parent.parent
MARKS = {"tr": 0, "mark": 0, "say": 2}  # functions, and which argument is the message
# Names that no model declares
RESULTS = ["time", "value", "result", "period", "frequency", "decay_rate", "residual", "scale"]
FORCES = [
    *TONES,
    *(name for name in NAMES if name != "hand"),
    "pointer",
    "gravity",
    "torque",
    "force",
]
TOOLS = ["grab", "cut", "pin", "ruler"]
CREDIT = "Say who translated this. It is shown in each lesson, and on the site."
MENU = "Jupyter's own, on the site. If it is empty, its language pack is used. Keep any %1."


def template() -> Catalog:
    """All the English messages, each with the files that use it."""
    catalog = Catalog(fuzzy=False)
    catalog.add("translator-credits", auto_comments=[CREDIT])

    def note(where: str, message: str) -> str:
        if translating.has_words(message):
            catalog.add(message, locations=[(where, 0)])
        return message

    for path in sorted(PACKAGE.rglob("*")):
        for message in _marked(path):
            catalog.add(message, locations=[(path.relative_to(PACKAGE).as_posix(), 0)])
    for title, scene in SCENES.items():
        catalog.add(title, locations=[("scenes", 0)])  # `note` would find no word in "Yo-yo"
        note("scenes", (inspect.getdoc(scene) or "").splitlines()[0])
    for kind, name, about in _names():
        words = re.sub(r"(?<= )\d+\b", "{number}", name.replace("_", " "))
        catalog.add(
            words, locations=[(f"{kind}s", 0)], auto_comments=[about] * bool(about), context=kind
        )
    for spec in (spec for model in _models() for spec in model.parameters.values()):
        note("tooltips", spec.help)
    for _, hint in (mistake for key in EXERCISES.values() for mistake in key.mistakes):
        note("course/exercises.py", hint)
    translating.code(inspect.getsource(simple), partial(note, "simple.py"))
    for name in lessons.names():
        for notebook in (lessons.english(name), lessons.english(name, lessons.solutions())):
            lessons.reword(notebook, partial(note, name))
    for words in (*menus.WORDS, *menus.PLURALS, *menus.PLURALS.values()):
        catalog.add(words, locations=[("menus", 0)], auto_comments=[MENU], context=menus.CONTEXT)
    return catalog


def _marked(path: Path) -> Iterator[str]:
    if path.suffix in (".js", ".html"):
        yield from map(json.loads, language.MARKED.findall(path.read_text("utf-8")))
    nodes = ast.walk(ast.parse(path.read_bytes() if path.suffix == ".py" else ""))
    calls = (node for node in nodes if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        if (name := getattr(call.func, "id", "")) in MARKS:
            message = getattr(call.args[MARKS[name]], "value", None)
            if isinstance(message, str) and (name != "say" or translating.has_words(message)):
                yield message


def _models() -> list[type[Model]]:
    found = [Model]
    for model in found:
        found += [m for m in model.__subclasses__() if m.__module__.startswith("verlet_nb.")]
    return sorted(set(found), key=lambda model: (model.__module__, model.__name__))


def _names() -> list[tuple[str, str, str]]:
    """Each Python name that is shown in words: its kind, the name, and a hint of its meaning."""
    plain = [*RESULTS, *QUANTITIES, *(f"point_0_{axis}" for axis in AXES)]
    groups = {"name": plain, "choice": [*TOOLS, *METHODS], "force": FORCES}
    found = {(kind, name, "") for kind, names in groups.items() for name in names}
    for model in _models():
        with jit.uncompiled():
            for name in {*model.units, *model().measure()}:
                found.add(("name", name, f"A measurement ({model.units.get(name, 'no unit')})"))
        found |= {("choice", name, "A button") for name in model.presets}
        for name, spec in model.parameters.items():
            found.add(("name", name, spec.help))
            found |= {("choice", str(choice), f"For {name}") for choice in spec.choices}
    return sorted(each for each in found if not each[1].isdecimal())


def update(path: Path) -> int:
    """Write the file, or bring it up to date. Returns how many messages still need work.

    The old translation of a changed message is kept, and marked as in need of work.
    """
    if path.suffix.lower() != ".po":
        raise ValueError("its name must be a language's code and .po, such as fr.po")
    catalog = language.read(path) if path.exists() else _new(path.stem)
    catalog.update(template())
    for message in catalog:  # Babel takes a formula's braces, and a percent sign, for placeholders
        message.flags -= {"python-format", "python-brace-format" * ("$" in message.id)}
    out = io.BytesIO()
    catalog.charset = "utf-8"
    write_po(out, catalog, width=0, include_lineno=False, include_previous=True)
    files.write(path, out.getvalue())
    return sum(bool(message.id) and (message.fuzzy or not message.string) for message in catalog)


def _new(code: str) -> Catalog:
    try:
        locale = Locale.parse(code.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise ValueError(f"{code!r} is not a language's code, such as fr or pt_BR") from None
    about = (
        f"# verlet_nb in {locale.english_name}. Keep each {{placeholder}}, `code` and $formula$."
    )
    return Catalog(
        locale, header_comment=about, project="verlet_nb", version=__version__, fuzzy=False,
        last_translator="none yet", language_team="none", msgid_bugs_address="none",
    )  # fmt: skip
