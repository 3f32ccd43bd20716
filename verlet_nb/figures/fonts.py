"""Make any text legible: mathematics that does not parse, and letters such as 重力."""

import contextlib
import functools
import itertools
import re
import tempfile
import unicodedata
import warnings
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from matplotlib import cbook, font_manager, rcParams
from matplotlib.ft2font import FT2Font
from matplotlib.mathtext import MathTextParser
from matplotlib.text import Text

from ..core import browser, language, notices

_font = functools.lru_cache(16)(FT2Font)
_found: dict[str, Any] = {}  # for each letter that was looked for: a FontEntry, or None
_warned: "weakref.WeakSet[Any]" = weakref.WeakSet()  # figures
_mended: "weakref.WeakKeyDictionary[Text, str]" = weakref.WeakKeyDictionary()  # see _write_with
DOLLAR = re.compile(r"(?<!\\)\$")
PRICES = re.compile(r"[^$]*(\$\d[^$]*)+")  # as in "from $1 to $2"
LONGEST = 1000  # letters of a text with mathematics; more would take seconds to parse


def literal(words: str) -> str:
    """Such that matplotlib shows each $, and sees no mathematics."""
    return words.replace("$", r"\$")


def give_fonts(texts: Iterable[Text], figure: Any) -> None:
    """Let each text fall back on fonts that have its letters. A figure gets at most one warning."""
    lost = ""
    for text in texts:
        if text in _mended and _mended[text] == text.get_text():
            continue
        if _mended.pop(text, None):  # it has new words
            text.set_fontfamily(text.get_fontfamily()[1:])
        has_math = _keep_mathematics(text)
        if text.get_text().isascii():
            continue
        fonts = fonts_for(text.get_text(), font_manager.findfont(text.get_fontproperties()))
        others = [font for font in fonts.values() if font]
        if others and has_math:
            _write_with(text, others[0], fonts)
        elif others:
            names = [*text.get_fontfamily(), *(font.name for font in others)]
            text.set_fontfamily(list(dict.fromkeys(names)))
        lost += "".join(letter for letter, font in fonts.items() if not font)
    for letter in lost:  # matplotlib would warn of each one, and not say what to do
        warnings.filterwarnings("ignore", rf"Glyph {ord(letter)} ")
    if lost and figure not in _warned:
        _warned.add(figure)
        say_missing(lost)


def _keep_mathematics(text: Text) -> bool:
    """Has it any? What does not parse is made plain text, or it would stop the whole figure."""
    words = text.get_text()
    if "$" not in words or not text.get_parse_math() or text.get_usetex():
        return False
    lines = [line if _parses(line) else DOLLAR.sub(r"\\$", line) for line in words.split("\n")]
    text.set_text("\n".join(lines))
    return any(map(cbook.is_math_text, lines))


@functools.lru_cache(256)
def _parses(line: str) -> bool:
    if not cbook.is_math_text(line):
        return True
    if PRICES.fullmatch(line):
        return False
    try:  # with no letter that it would complain of
        return len(line) < LONGEST and bool(
            MathTextParser("path").parse(re.sub("[^ -~]", "x", line))
        )
    except Exception:
        return False


def _write_with(text: Text, font: Any, lacking: dict[str, Any]) -> None:
    """Beside mathematics, matplotlib uses only a text's first font. So this one comes first.

    It writes its letters inside the mathematics too. A letter that it lacks is set as mathematics.
    """

    def mended(piece: str, is_math: bool) -> str:
        if is_math:
            return "".join(rf"\mathregular{{{c}}}" if c in lacking else c for c in piece)
        is_kept = (c.isascii() or c in lacking or _has(font.fname, c) for c in piece)
        return "".join(c if kept else rf"$\mathrm{{{c}}}$" for c, kept in zip(piece, is_kept))

    pieces = enumerate(DOLLAR.split(text.get_text()))
    _mended[text] = "$".join(mended(piece, k % 2 == 1) for k, piece in pieces)
    text.set(text=_mended[text], fontfamily=[font.name, *text.get_fontfamily()])


def are_truetype(texts: Iterable[Text]) -> bool:
    """Are all the fonts that were found for their letters? Matplotlib embeds no other as one."""
    fonts = (_found.get(letter) for text in texts for letter in text.get_text())
    return all(font.fname.lower().endswith(".ttf") for font in fonts if font)


def teach_matplotlib() -> None:
    """Give it fonts for the present language, so that figures of the user's own have them too."""
    if letters := language.current().letters:
        fonts = fonts_for(letters, font_manager.findfont(font_manager.FontProperties()))
        others = (font.name for font in fonts.values() if font)
        rcParams["font.family"] = list(dict.fromkeys([*rcParams["font.family"], *others]))


def say_missing(letters: str) -> None:
    cure = (
        " Install a Noto font for that script, and restart the kernel. On Debian, Ubuntu or Colab: "
        "apt install fonts-noto-cjk fonts-noto-core"
    )
    lost, place = "".join(dict.fromkeys(letters))[:12], "site" if browser.INSIDE else "machine"
    words = f"No font on this {place} has {lost!r}, so boxes are drawn instead."
    notices.say(words if browser.INSIDE else words + cure)


def fonts_for(words: str, usual: str) -> dict[str, Any]:
    """For each letter that the font file `usual` lacks: a FontEntry that has it, or None."""
    printed = (letter for letter in words if unicodedata.category(letter) not in ("Cc", "Cf"))
    lacking = [letter for letter in dict.fromkeys(printed) if not _has(usual, letter)]
    wanted = set(lacking) - _found.keys()
    for font in _candidates() if wanted else ():
        _found.update({letter: font for letter in wanted if _has(font.fname, letter)})
        if not (wanted := wanted - _found.keys()):
            break
    return {letter: _found.setdefault(letter, None) for letter in lacking}


def _has(path: str, letter: str) -> bool:
    try:
        return _font(path).get_char_index(ord(letter)) != 0
    except (OSError, RuntimeError):  # it has been removed, or is of a kind that cannot be drawn
        return False


def _candidates() -> Iterable[Any]:
    """Our font has the Chinese forms of characters that Japanese and Korean write differently."""
    has_own_forms = language.current().locale.startswith(("ja", "ko", "zh_TW"))
    sources = (_installed, _our_font) if has_own_forms else (_our_font, _installed)
    return itertools.chain.from_iterable(source() for source in sources)


@functools.cache
def _our_font() -> list[Any]:
    """A site keeps it out of the package, so that the first view need not wait for it."""
    path = language.FONT
    if browser.site():
        path = Path(tempfile.gettempdir(), path.name)
        path.write_bytes(browser.fetch(browser.site() + path.name))
    font_manager.fontManager.addfont(path)
    return font_manager.fontManager.ttflist[-1:]


@functools.cache
def _installed() -> list[Any]:
    """Upright fonts, the plainest first."""
    manager = font_manager.fontManager  # its list is from matplotlib's first use, perhaps years ago
    for path in set(font_manager.findSystemFonts()) - {font.fname for font in manager.ttflist}:
        with contextlib.suppress(OSError, RuntimeError):
            manager.addfont(path)
    upright = [f for f in manager.ttflist if f.style == "normal" and "Resort" not in f.name]
    return sorted(
        upright, key=lambda f: (f.weight != 400, "Sans" not in f.name, "Mono" in f.name, f.name)
    )
