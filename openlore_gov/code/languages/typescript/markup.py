"""Translates the markup of a Vue or Svelte file into TypeScript, line for line.

Loops, slots and blocks become functions, so that their variables hide the script's names. The
markup is scanned and not parsed, as its grammars lack newer syntax and give up on unclosed tags.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.code import grammars

RENDER = "$$render"  # Called with a tag's name as a string, or with a component.

_NOT_MARKUP = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)(?=[\s>]).*?(?:</\1\s*>|\Z)", re.S)
_VUE_TOKEN = re.compile(
    r"\{\{(?P<expression>(?:(?!\{\{).)*?)\}\}"
    r"|<(?P<end>/?)(?P<tag>[A-Za-z][\w.:-]*+)(?P<attributes>(?:\"[^\"]*\"|'[^']*'|[^<>\"'])*+)>",
    re.S,
)
_OTHER_LANGUAGE = re.compile(r"""<template\s+lang=["'](?!html)""")  # Such as Pug.
_ATTRIBUTE = re.compile(r"""([^\s=/"']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+)))?""")
_LOOP = re.compile(r"\s*\(?(.*?)\)?\s(?:in|of)\s(.*)", re.S)
_VOID_TAGS = ("area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track")

_SVELTE_TOKEN = re.compile(
    r"\{|<(?P<tag>[A-Z][\w.]*|\w+\.[\w.]+)"
    r"|(?<=\s)(?:use|transition|in|out|animate):(?P<action>[\w$.]+)(?=[\s=|/>])"
)
_BRACE_OR_QUOTED = re.compile(
    r"""[{}`]|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(?<!\\)//[^\n]*|/\*.*?(?:\*/|\Z)""", re.S
)
_IN_TEMPLATE_STRING = re.compile(r"\\.|`|\$\{", re.S)
_SVELTE_KEYWORD = re.compile(r"\s*([#:@/]\w+(?: if\b)?|\.\.\.|)(.*)", re.S)
_EACH = re.compile(r"(.*)\sas\s(.*?)(?:\((.*)\))?\s*", re.S)
_AWAIT = re.compile(r"(.*)\s(?:then|catch)(\s.*|)", re.S)

_END = "});"


class _Piece(Struct):
    position: int  # In the file's text.
    code: str
    opens: bool = False  # It opens a function, which a later `_END` closes.


def translate(source: bytes, container: str) -> tuple[bytes, bool]:
    """The code, and whether it leaves out markup that could not be read."""
    text = _NOT_MARKUP.sub(lambda match: "\n" * match[0].count("\n"), source.decode("latin-1"))
    pieces = list(_vue(text) if container == "vue" else _svelte(text))
    code = _joined(pieces, text)
    if not _has_error(code):
        return code, _OTHER_LANGUAGE.search(text) is not None
    for piece in pieces:
        whole = piece.code + _END if piece.opens else piece.code
        if piece.code != _END and _has_error(whole.encode("latin-1", "replace")):
            piece.code = _function("") if piece.opens else ""
    return _joined(pieces, text), True


def _has_error(code: bytes) -> bool:
    return grammars.parse("typescript", code).has_error


def _joined(pieces: list[_Piece], text: str) -> bytes:
    """The pieces, each on the line that it came from, inside one function."""
    written, position, lines_behind, depth = [_function("")], 0, 0, 0
    for piece in pieces:
        if piece.code == _END and not depth:
            continue
        depth += piece.opens - (piece.code == _END)
        lines_behind += text.count("\n", position, piece.position)
        position = max(position, piece.position)
        written += ["\n" * lines_behind, piece.code]
        lines_behind = min(lines_behind, 0) - piece.code.count("\n")
    return "".join([*written, _END * (depth + 1)]).encode("latin-1", "replace")


def _function(parameters: str) -> str:
    return f"(async ({parameters}) => {{"


def _loop(items: str, variables: str) -> str:
    return f"({items}).forEach(({variables}) => {{"


def _expression(code: str) -> str:
    return f"[{code}];"


def _vue(text: str) -> Iterator[_Piece]:
    # Each open element, with the number of functions that it opened and whether it is literal text.
    elements: list[tuple[str, int, bool]] = []
    open_tags: Counter[str] = Counter()
    for token in _VUE_TOKEN.finditer(text):
        tag, start = token["tag"], token.start()
        is_literal = elements[-1][2] if elements else tag != "template"
        if tag is None:
            if not is_literal:
                yield _Piece(start, _expression(html.unescape(token["expression"])))
            continue
        if not token["end"]:
            is_literal = is_literal or "v-pre" in token["attributes"].split()
            pieces = [] if is_literal else list(_vue_element(token))
            yield from pieces
            elements.append((tag, sum(piece.opens for piece in pieces), is_literal))
            open_tags[tag] += 1
        is_closed = token["end"] or token["attributes"].endswith("/") or tag in _VOID_TAGS
        if is_closed and open_tags[tag]:
            closed = ""
            while closed != tag:
                closed, functions, _ = elements.pop()
                open_tags[closed] -= 1
                yield from [_Piece(start, _END)] * functions


def _vue_element(token: re.Match[str]) -> Iterator[_Piece]:
    """A loop's variables are visible in all attributes, and a slot's only in the children."""
    tag, loops, uses, slots = token["tag"], [], [], []
    if not tag.islower() or "-" in tag:
        uses.append(_Piece(token.start(), f'{RENDER}("{tag}");'))
    for attribute in _ATTRIBUTE.finditer(token["attributes"]):
        name, start = attribute[1], token.start("attributes") + attribute.start()
        value = html.unescape(attribute[2] or attribute[3] or attribute[4] or "")
        if name == "v-for" and (loop := _LOOP.fullmatch(value)):
            code = _loop(loop[2], loop[1].strip().strip("()"))
            loops.append(_Piece(token.start(), code, opens=True))
        elif name.startswith(("#", "v-slot")) or name == "slot-scope":
            slots.append(_Piece(start, _function(value), opens=True))
        elif name.startswith(("@", "v-on:")):
            is_statement = ";" in value or value.lstrip().startswith("if")
            uses.append(_Piece(start, f"{{{value}}}" if is_statement else _expression(value)))
        elif name in (":is", "v-bind:is") and value:
            uses.append(_Piece(start, f"{RENDER}({value});"))
        elif name.startswith((":", "v-")):
            if name.startswith(":") and not value:  # `:on-save` is short for `:on-save="onSave"`.
                value = camel_case(name[1:].partition(".")[0])
            elif name.startswith("v-"):  # The script's `vFocus` is the directive `v-focus`.
                value = f"{camel_case(re.split('[:.]', name)[0])}, {value}"
            uses.append(_Piece(start, _expression(value)))
    yield from (*loops, *uses, *slots)


def camel_case(name: str) -> str:
    return re.sub(r"[-_. ]+(\w)", lambda match: match[1].upper(), name)


def _svelte(text: str) -> Iterator[_Piece]:
    position = 0
    while token := _SVELTE_TOKEN.search(text, position):
        start, position = token.span()
        if token["tag"]:
            yield _Piece(start, f"{RENDER}({token['tag']});")
        elif token["action"]:
            yield _Piece(start, f"{token['action']}();")
        else:
            position = _closing_brace(text, position)
            yield from _svelte_tag(text[start + 1 : position], start)


def _svelte_tag(content: str, start: int) -> Iterator[_Piece]:
    """What stands between one pair of braces."""
    match = _SVELTE_KEYWORD.fullmatch(content)
    assert match
    keyword, rest = match.groups()
    if keyword.startswith(("/", ":")):
        yield _Piece(start, _END)
    if keyword == "#each" and (each := _EACH.fullmatch(rest)):
        yield _Piece(start, _loop(each[1], each[2]) + _expression(each[3] or ""), opens=True)
    elif keyword == "#await" and (awaited := _AWAIT.fullmatch(rest)):
        yield _Piece(start, f"({awaited[1]}).then(({awaited[2]}) => {{", opens=True)
    elif keyword in (":then", ":catch"):
        yield _Piece(start, _function(rest), opens=True)
    elif keyword == "#snippet":
        name, parenthesis, parameters = rest.partition("(")
        declared = name.partition("<")[0]
        yield _Piece(start, f"const {declared} = ({parenthesis}{parameters} => {{", opens=True)
    elif keyword.startswith(("#", ":")):
        yield _Piece(start, _function("") + _expression(rest), opens=True)
    elif keyword == "@const":
        yield _Piece(start, f"const {rest};")
    elif not keyword.startswith("/"):
        yield _Piece(start, _expression(rest if keyword else content))


def _closing_brace(text: str, position: int) -> int:
    """Where the brace that was opened before this position closes, or else the end of the text."""
    opened = ["{"]
    while opened:
        pattern = _IN_TEMPLATE_STRING if opened[-1] == "`" else _BRACE_OR_QUOTED
        token = pattern.search(text, position)
        if token is None:
            return len(text)
        position = token.end()
        if token[0] == "}" or token[0] == opened[-1] == "`":
            opened.pop()
        elif token[0] in ("{", "${", "`"):
            opened.append(token[0])
    return position - 1
