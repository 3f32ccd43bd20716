"""The language in which people are spoken to. Python names and files are always in English."""

import functools
import gettext
import html
import io
import json
import os
import re
from pathlib import Path
from typing import Any, NamedTuple

VARIABLE = "VERLET_NB_LANGUAGE"
FOLDER = Path(__file__).parent.parent / "languages"
FONT = FOLDER / "hanzi.ttf"  # for figures: few servers have a Chinese font
MAX_BYTES = 20_000_000  # of a .po file; ours have under 400,000
LINE = re.compile(r'(#.*|(msg\S+\s+)?".*")?')  # of a .po file
MARKED = re.compile(r'\btr\(("(?:[^"\\]|\\.)*")')  # in a script or a page


class Language(NamedTuple):
    name: str  # "zh", or the name of a teacher's file, "fr.po"
    locale: str  # "zh_CN"
    messages: gettext.NullTranslations
    letters: str = ""  # all that its messages use
    file: Path | None = None

    @property
    def is_own(self) -> bool:
        return self.name.lower().endswith(".po")


ENGLISH = Language("en", "en", gettext.NullTranslations())


def set_language(language: str | os.PathLike[str]) -> None:
    """Choose the language of the views and figures that are made from now on.

    It is "en", "es" or "zh", or the path of your own .po file.

    >>> vn.set_language("es")
    >>> vn.plot(vn.record(vn.Pendulum(), 1), "angle").get_xlabel()
    'tiempo (s)'
    >>> vn.set_language("en")
    """
    found = _find("language", language)
    # In the environment, so that a pool's workers follow
    os.environ[VARIABLE] = str(found.file if found.is_own else found.name)
    current.cache_clear()


@functools.cache
def current() -> Language:
    return _find(VARIABLE, os.environ.get(VARIABLE) or "en")


def known() -> list[str]:
    return sorted({"en", *(path.stem for path in FOLDER.glob("*.[pm]o"))})


def _find(what: str, language: Any) -> Language:
    name = os.fspath(language) if isinstance(language, os.PathLike) else language
    if isinstance(name, str) and name.lower().endswith(".po"):
        path = Path(name).expanduser().absolute()
    elif isinstance(name, str) and name.lower() in known():
        name, path = name.lower(), FOLDER / f"{name.lower()}.po"
    else:
        raise ValueError(
            f"{what} cannot be {language!r:.60}. Choose from: {', '.join(map(repr, known()))}, or "
            "the path of a .po file."
        )
    if name == "en":
        return ENGLISH
    ready = FOLDER / f"{path.stem}.mo"  # a site has no Babel, so its builder leaves these
    content = ready.read_bytes() if ready.exists() else compiled(path)
    messages = gettext.GNUTranslations(io.BytesIO(content))
    letters = "".join(sorted({*"".join(vars(messages)["_catalog"].values())}))
    locale = messages.info().get("language") or path.stem
    return Language(Path(name).name, locale, messages, letters, path)


def read(path: Path) -> Any:
    """A .po file, as Babel's Catalog."""
    from babel.messages.pofile import PoFileError, read_po

    if not path.is_file():
        raise ValueError(f"there is no {path.name} in {path.parent}. Put that file there.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path.name} is over {MAX_BYTES:,} bytes")
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeError:
        raise ValueError(f"{path.name} is in another encoding. Save it as UTF-8.") from None
    for number, line in enumerate(text.split("\n"), 1):
        if not LINE.fullmatch(line.strip()):  # Babel would drop its first and last letters
            raise ValueError(f'{path.name}, line {number}: text must be between two " on one line')
    text = re.sub(r"(?m)^#~?\|.*", "", text)  # an earlier wording, which Babel misreads
    try:
        return read_po(io.StringIO(text), abort_invalid=True)
    except (PoFileError, ValueError, LookupError) as error:
        cause = re.sub(r" on (\d+)$", lambda at: f", near line {int(at[1]) + 1}", str(error))
        raise ValueError(f"{path.name} is damaged: {cause}") from None


def compiled(path: Path) -> bytes:
    """A .po file in gettext's own form. What is empty or marked "needs work" stays English."""
    return _compiled(path, path.stat().st_mtime_ns if path.exists() else 0)


@functools.lru_cache(4)
def _compiled(path: Path, changed: int) -> bytes:
    from babel.messages.mofile import write_mo

    catalog, out = read(path), io.BytesIO()
    for message in (each for each in catalog if each.id and each.string and not each.fuzzy):
        if fault := _fault(str(message.id), str(message.string)):
            raise ValueError(
                f"{path.name}, line {message.lineno}: the translation of {message.id!r:.80} {fault}"
            )
    catalog.charset = "utf-8"
    write_mo(out, catalog)
    return out.getvalue()


def _fault(english: str, translation: str) -> str:
    texts = [english, translation]
    if "$" in english:
        if translation.count("$") != english.count("$") or re.search("[\t\r]", translation):
            return "has a broken formula. Keep each $, and in a text editor, write \\ as \\\\."
        texts = [re.sub(r"\$+[^$]+\$+", "", text) for text in texts]  # their braces are not ours
    wanted, found = (sorted(re.findall(r"\{[^{}]*\}|[{}]", text)) for text in texts)
    names = " ".join(wanted) or "no { or }"
    return "" if found == wanted else f"must have the same placeholders as the English: {names}"


def tr(message: str, /, **values: Any) -> str:
    """The message in the present language, with `values` in its {placeholders}."""
    text = current().messages.gettext(message) if message else ""
    if values and not _groups_with_commas():
        text = re.sub(r"(\{\w+:),", r"\1", text)
    return text.format(**values) if values else text


def rounded(number: float) -> str:
    """To a whole number, such as 1,900."""
    return f"{number:,.0f}" if _groups_with_commas() else f"{number:.0f}"


def _groups_with_commas() -> bool:
    """In many languages, 1,900 would be read as 1.9."""
    return current().locale.startswith(("en", "zh"))


def mark(message: str) -> str:
    """Offer a constant to translators. `tr` translates it later, when it is shown."""
    return message


def word(kind: str, name: Any) -> str:
    """A Python name in words. `kind` is "name", "force" or "choice": their meanings differ."""
    words, messages = str(name).replace("_", " "), current().messages
    if number := re.search(r"(?<= )\d+\b", words):  # as in "angle 2"
        pattern = words.replace(number[0], "{number}", 1)
        return messages.pgettext(kind, pattern).replace("{number}", number[0], 1)
    return messages.pgettext(kind, words)


def credit() -> str:
    """Who or what made the translation, in its own words."""
    return tr("translator-credits").removeprefix("translator-credits")


def in_script(source: str) -> str:
    """JavaScript in which the message of each tr("…") is translated."""

    def translated(found: re.Match[str]) -> str:
        return "tr(" + json.dumps(tr(json.loads(found[1]))).replace("<", r"\u003c")

    return MARKED.sub(translated, source)


def in_page(source: str) -> str:
    """HTML in which each tr("…") has become its translation."""
    return re.sub(MARKED.pattern + r"\)", lambda m: html.escape(tr(json.loads(m[1]))), source)
