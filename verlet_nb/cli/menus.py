"""Put Jupyter's own menus in the present language, with its language packs."""

import json
import os
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from typing import Any

from ..core import language

# Jupyter's words that a student needs, and that its Spanish pack lacks or has wrong.
WORDS = [
    "%1 and %2", "Run", "Cell Type", "Kernel", "Interrupt Kernel", "Interrupt the kernel",
    "Restart Kernel…", "Restart the kernel", "Restart the kernel and run all cells",
    "Do you want to restart the kernel of %1? All variables will be lost.",
    "Shut Down All Kernels…", "Change Kernel…", "Clear Cell Output", "Clear Outputs of All Cells",
    "Files", "New", "Notebook", "New Notebook", "New %1 File", "Upload", "Open…", "Open Recent",
    "Open from URL…", "Rename…", "Duplicate", "Clear Browser Data", "Toggle File Filter",
    "Select items to perform actions on them.", "Refresh the file browser.",
    "Close and Shut Down Notebook…", "Console",
]  # fmt: skip
PLURALS = {
    "Run Selected Cell": "Run Selected Cells",
    "Run Selected Cell and Insert Below": "Run Selected Cells and Insert Below",
    "Run Selected Cell and Do not Advance": "Run Selected Cells and Do not Advance",
    "Run this cell and advance": "Run these %1 cells and advance",
    "Cut Cell": "Cut Cells",
    "Copy Cell": "Copy Cells",
    "Paste Cell Below": "Paste Cells Below",
    "Paste Cell Above": "Paste Cells Above",
    "Delete Cell": "Delete Cells",
}
CONTEXT = "jupyter"  # of those messages in our .po files
# Which part of Jupyter shows a word, and under which context, changes between its versions.
DOMAINS, PREFIXES = ("jupyterlab", "notebook", "jupyterlite"), ("", "menu\x04", "schema\x04")


def settings() -> dict[str, Any]:
    """JupyterLab's settings for that. With no pack installed, it says how to get one."""
    if language.current() is language.ENGLISH:
        return {}
    if not (locale := _pack()):
        wanted = language.current().locale
        print(
            f"Jupyter's own menus stay in English until you install its language pack for {wanted}."
            " For Spanish, for example: pip install jupyterlab-language-pack-es-ES"
        )
        return {}
    return {"@jupyterlab/translation-extension:plugin": {"locale": locale}}


def _pack() -> str | None:
    """The installed pack that is nearest to the present language."""
    wanted = language.current().locale
    packs = sorted(entry.name for entry in metadata.entry_points(group="jupyterlab.languagepack"))
    near = [pack for pack in packs if pack.partition("_")[0] == wanted.partition("_")[0]]
    return wanted if wanted in near else next(iter(near), None)


def set_for_jupyterlab(folder: Path) -> None:
    """As a default for the server that starts next. The user's own settings are not touched."""
    if chosen := settings():
        (place := folder / ".jupyter" / "labconfig").mkdir(parents=True, exist_ok=True)
        (place / "default_setting_overrides.json").write_text(json.dumps(chosen))
        paths = str(place.parent), os.environ.get("JUPYTER_CONFIG_PATH")
        os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, paths))


def complete(folder: Path) -> None:
    """Put our translations into the present language's pack, in a site's folder of packs."""
    if not (locale := _pack()):
        return
    pack = json.loads((path := folder / f"{locale}.json").read_bytes())
    about = pack["data"][DOMAINS[0]][""]
    ours = {prefix + words: forms for words, forms in _translated() for prefix in PREFIXES}
    for domain in DOMAINS:
        pack["data"].setdefault(domain, {"": about | {"domain": domain}}).update(ours)
    path.write_text(json.dumps(pack), encoding="utf-8")


def _translated() -> Iterator[tuple[str, list[str]]]:
    for english in (*([words] for words in WORDS), *map(list, PLURALS.items())):
        forms = [language.current().messages.pgettext(CONTEXT, words) for words in english]
        if forms != english:
            yield english[0], forms
