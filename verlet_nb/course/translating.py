"""Translate the words of a lesson, and leave its code as it is.

The same functions collect the messages for translators: `translate` then only takes notes.
"""

import ast
import io
import itertools
import json
import re
import tokenize
from collections.abc import Callable, Iterator

Translate = Callable[[str], str]
Place = tuple[int, int]  # a line from 1, and a letter in it from 0
# A string is text for people if it goes to a function, an argument or a variable with such a name.
SHOWN = {"print", "label", "labels", "legend", "title", "set_title", "xlabel", "ylabel", "help"}
LITERAL = re.compile(r'(f?)("""|")( *)([^\\]*?)( *)\2')
FIELD = re.compile(r"\{[^{}]*\}")
FORMULA = re.compile(r"\$\$(?:(?!\\text)[^$])+\$\$")  # on a line of its own, with no words in it
# The answer to a prediction: a quotation that is folded up. Translators see only its paragraphs.
HIDDEN = re.compile(r"> <details><summary>(.+?)</summary>\n>\n(.+)\n>\n> </details>", re.DOTALL)


def has_words(text: str) -> bool:
    return bool(re.search(r"[A-Za-z]{3}", FIELD.sub("", text)))


def prose(source: str, translate: Translate) -> str:
    """Markdown. Each paragraph is one message."""
    return "\n\n".join(_paragraph(part, translate) for part in source.split("\n\n"))


def _paragraph(text: str, translate: Translate) -> str:
    if not (hidden := HIDDEN.fullmatch(text)):
        return text if FORMULA.fullmatch(text) else translate(text)
    answer = prose(re.sub(r"(?m)^> ?", "", hidden[2]), translate)
    lines = f"<details><summary>{translate(hidden[1])}</summary>\n\n{answer}\n\n</details>"
    return "\n".join(f"> {line}".rstrip() for line in lines.split("\n"))


def code(source: str, translate: Translate) -> str:
    """Python. Each comment, docstring and string that is shown is one message."""
    lines = source.split("\n")
    starts = [0, 0, *itertools.accumulate(len(line) + 1 for line in lines)]
    try:
        places = {*_strings(source, lines), *_comments(source)}
    except SyntaxError:  # a teacher has added a line such as %time
        return source
    for first, last in sorted(places, reverse=True):
        i, j = starts[first[0]] + first[1], starts[last[0]] + last[1]
        change = _comment if source[i] == "#" else _string
        source = source[:i] + change(source[i:j], translate) + source[j:]
    return source


def _comment(text: str, translate: Translate) -> str:
    if not text.startswith("# ") or text.startswith("# fmt:") or not has_words(text):
        return text
    return "# " + " ".join(translate(text[2:]).splitlines())


def _string(text: str, translate: Translate) -> str:
    """Translators see the code in an f-string as {0}, {1} and so on."""
    if not (parts := LITERAL.fullmatch(text)) or not has_words(parts[4]):
        return text
    prefix, quote, before, words, after = parts.groups()
    fields, count = FIELD.findall(words) if prefix else [], itertools.count()
    words = translate(FIELD.sub(lambda _: f"{{{next(count)}}}", words) if prefix else words)
    words = json.dumps(words, ensure_ascii=False)[1:-1]
    words = words.replace(r"\n", "\n") if quote == '"""' else words
    return prefix + quote + before + (words.format(*fields) if prefix else words) + after + quote


def _comments(source: str) -> Iterator[tuple[Place, Place]]:
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return ((token.start, token.end) for token in tokens if token.type == tokenize.COMMENT)


def _strings(source: str, lines: list[str]) -> Iterator[tuple[Place, Place]]:
    def place(line: int, byte: int) -> Place:
        return line, len(lines[line - 1].encode()[:byte].decode())

    waiting = [value for node in ast.walk(ast.parse(source)) for value in _shown_by(node)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, (ast.List, ast.Tuple)):
            waiting += node.elts
        elif isinstance(node, (ast.Constant, ast.JoinedStr)):
            end = place(node.end_lineno or 0, node.end_col_offset or 0)
            yield place(node.lineno, node.col_offset), end


def _shown_by(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name)) if name in SHOWN:
            return node.args
        case ast.keyword(arg=name) | ast.Assign(targets=[ast.Name(id=name)]) if name in SHOWN:
            return [node.value]
        case ast.For(target=ast.Tuple(elts=[ast.Name(id="label"), *_])):
            return [node.iter]
        case ast.Expr(value=ast.Constant()):  # a docstring
            return [node.value]
    return []
