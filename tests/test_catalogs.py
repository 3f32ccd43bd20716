"""Each shipped translation is whole and current, and changes nothing but words."""

import ast
import functools
import re

import pytest
from fontTools.ttLib import TTFont

from verlet_nb.cli import messages
from verlet_nb.core import language
from verlet_nb.course import lessons

pytestmark = pytest.mark.parametrize("code", ["es", "zh"])
template = functools.cache(messages.template)
FORMULA = r"\$+[^$]+\$+"
# What a translation must keep as it is
FIXED = {
    "code": lambda text: re.findall(r"`[^`]+`", text),
    "formulas": lambda text: re.findall(FORMULA, re.sub(r"\\text\{[^}]*\}", "", text)),
    "decimals": lambda text: re.findall(r"\d+\.\d+", text),
    "headings and rows": lambda text: re.findall(r"^(?:#+ |- |\|)", text, re.M),
    "tags": lambda text: re.findall(r"^> |</?(?:details|summary)>", text),
    "bold": lambda text: re.findall(r"\*\*", text),
}


@functools.cache
def entries(code):
    catalog = language.read(language.FOLDER / f"{code}.po")
    assert not catalog.obsolete, "delete the entries that begin with #~"
    return [message for message in catalog if message.id]


def test_no_message_is_missing_or_stale(code):
    advice = f"run: verlet-nb --translate verlet_nb/languages/{code}.po, and edit that file"
    wanted = {(message.context, message.id) for message in template() if message.id}
    assert {(message.context, message.id) for message in entries(code)} == wanted, advice
    assert [m.id for m in entries(code) if m.fuzzy or not m.string] == [], advice


def test_placeholders_code_formulas_and_numbers_are_unchanged(code):
    language.compiled(language.FOLDER / f"{code}.po")  # which refuses a changed placeholder
    changed = [
        (what, message.id)
        for message in entries(code)
        for what, find in FIXED.items()
        if sorted(find(message.id)) != sorted(find(message.string))
    ]
    assert changed == []


def test_no_two_names_are_translated_alike_in_one_model(code, speak):
    speak(code)
    for model in messages._models():
        for names in (model.parameters, model.units):
            words = [language.word("name", name) for name in names]
            assert len(set(words)) == len(words), (model, sorted(words))


def test_our_font_or_matplotlib_s_has_every_letter(code, speak):
    from matplotlib import font_manager

    speak(code)
    paths = language.FONT, font_manager.findfont("DejaVu Sans")
    letters = {chr(number) for path in paths for number in TTFont(path).getBestCmap()}
    assert set(language.current().letters) - letters <= {"\n"}, "run: python -m tests.make_font"


def without_words(source):
    """Its syntax tree. Of each string, only the code in it is left."""
    tree = ast.parse(source.replace("vn.set_language(", "pass  # "))
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr):
            fields = (part for part in node.values if isinstance(part, ast.FormattedValue))
            node.values = sorted(fields, key=ast.unparse)
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            node.value = ""
    tree.body = [node for node in tree.body if not isinstance(node, ast.Pass)]
    return ast.dump(tree)


def test_a_translated_lesson_has_the_english_code_and_sets_its_language(code, speak):
    english = [lessons.lesson(name, True) for name in lessons.names()]
    speak(code)
    for name, original in zip(lessons.names(), english):
        cells = lessons.lesson(name, True)["cells"]
        assert f'\nvn.set_language("{code}")\n' in cells[1]["source"]
        assert language.credit() and language.credit() in cells[0]["source"]
        for cell, source in zip(cells, original["cells"], strict=True):
            assert cell["id"] == source["id"]
            if cell["cell_type"] == "code":
                assert without_words(cell["source"]) == without_words(source["source"])
