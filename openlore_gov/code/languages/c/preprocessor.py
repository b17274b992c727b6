"""Blanks out the macros and conditionals that would break a parse of C or C++.

Every byte keeps its position. Macros are not expanded: they are recognised by their capital letters
and by where they stand.
"""

import re

from tree_sitter import Node

from openlore_gov.code import grammars

_MACRO = rb"_*[A-Z][A-Z0-9_]{2,}\b"
_CALL = rb"\((?:[^()\n]|\([^()\n]*\))*\)"
_SPECIFIER = rb"(?:static|inline|extern|const|constexpr|virtual|explicit|friend|volatile)\b"
_KEYWORD = (
    rb"(?:return|else|do|case|goto|new|delete|throw|define|struct|class|union|enum|typedef|"
    rb"if|for|while|switch|sizeof|typename|namespace|using|operator|co_\w+)\b"
)
_QUALIFIERS = rb"(?:\s+(?:const|override|final|noexcept))*"
_NAME = rb"\b(?!%b|%b|%b)\w+" % (_KEYWORD, _SPECIFIER, _MACRO)
_PARAMETERS = rb"\((?:[^();{}]|\([^();{}]*\))*\)"
# Each group is blanked.
_DECORATIONS = [
    re.compile(pattern.replace(b"MACRO", _MACRO).replace(b"CALL", _CALL), re.MULTILINE)
    for pattern in (
        # class EXPORT Name {
        rb"\b(?:class|struct) +((?:MACRO(?:CALL)?\s+)+)(?!final\b)\w+\s*(?:final\s*)?[:{]",
        # BEGIN_DECLS, alone on its line
        rb"(?:[;{}/]|\A)\s*?^[ \t]*((?:(?=\w*_)MACRO[ \t]*\n\s*)+)(?![\w:]+ ?\(|[\s,|=})])",
        # EXPORT int f(
        rb"^[ \t]*(?:%b +)*((?:MACRO +)+)(?=(?:%b +)*\w[\w:<>]*[\s*&]+[\w:]+[\s*&(\w])"
        % (_SPECIFIER, _SPECIFIER),
        # EXPORT(int) f(
        rb"^(MACRO\()[\w *]+(\))(?= +\w+ ?\(|\n[a-z]\w* ?\()",
        # int CDECL f(
        _NAME + rb"[ *]+(MACRO) +\w+\(",
        # int (CDECL *f)(
        rb"\((MACRO) +\*\w+\)\(",
        # void f() LOCKS(a);
        _NAME + _PARAMETERS + _QUALIFIERS + rb"((?:\s+MACRO(?:CALL)?)+)(?=\s*[;{=:])",
        # int count GUARDED_BY(a);
        rb"[\w>*&] +" + _NAME + rb"(?:\[[^]\n]*\])?\s+(MACROCALL)(?=\s*[;=])",
        # Qt's macros in lower case: `private slots:`, `signals:` and `emit done(`
        rb"\b(?:public|protected|private) +(slots|Q_SLOTS) *:",
        rb"^[ \t]*((?:signals|Q_SIGNALS) *:)[ \t]*\r?$",
        rb"\b(emit|Q_EMIT) +\w+(?:\(|->|\.)",
        # Q_PROPERTY(int size READ size), alone on its line
        rb"^[ \t]*(Q_OBJECT|Q_GADGET|Q_(?:PROPERTY|ENUMS?|FLAGS?|DECLARE_\w+|DISABLE_\w+)"
        rb"%b)[ \t]*\r?$" % _PARAMETERS,
    )
]
# The grammar knows no default argument in braces.
_BRACED_DEFAULT = re.compile(rb"[\w>][ &*]+\w+ *= *(\{[^{}();\n]*\})(?=\s*(?:\)|,[^;]{0,400}?\)))")
_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|el|endif)((?:\\\n|/\*(?s:.*?)\*/|.)*)", re.MULTILINE)
_NOT_CODE = re.compile(rb"""//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""")
_DEFINITION = re.compile(
    rb"^[ \t]*#[ \t]*define[ \t]+\w+(?:\([^)]*\))?((?:\\\n|/\*(?s:.*?)\*/|.)*)", re.MULTILINE
)
_BLANKS = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))


def parse(grammar: str, source: bytes) -> Node:
    text = bytearray(source)
    for match in _DEFINITION.finditer(source):  # The grammar ends a body at its first comment.
        if b"/" in (body := match[1]):
            filled = re.sub(rb"[^\s\\]", b"_", body)
            text[match.start(1) : match.end(1)] = re.sub(rb"[^\n]\n", rb"\\\n", filled)
    _merge_branches(text)
    for pattern in _DECORATIONS:
        for match in pattern.finditer(bytes(text)):
            for group in range(1, pattern.groups + 1):
                _blank(text, *match.span(group))
    root = grammars.parse(grammar, bytes(text))
    if root.has_error and (defaults := list(_BRACED_DEFAULT.finditer(bytes(text)))):
        for match in defaults:
            text[match.start(1) : match.end(1)] = b"0".ljust(len(match[1]))
        root = grammars.parse(grammar, bytes(text))
    return root


def _merge_branches(text: bytearray) -> None:
    """Keep all branches of each `#if`, but drop those after one with unbalanced brackets."""
    pending: list[tuple[int, bool]] = []  # Where each open branch starts, and if it is dropped.
    settled: list[bool] = []
    for match in _CONDITIONAL.finditer(bytes(text)):
        _blank(text, *match.span())
        if match[1] == b"if":
            pending.append((match.end(), match[2].split()[:1] == [b"0"]))
            settled.append(False)
        elif pending:
            start, is_dropped = pending.pop()
            if is_dropped:
                _blank(text, start, match.start())
            if match[1] == b"el":
                is_final = settled.pop() or not _is_balanced(bytes(text[start : match.start()]))
                pending.append((match.end(), is_final))
                settled.append(is_final)
            else:
                settled.pop()


def _is_balanced(branch: bytes) -> bool:
    code = _NOT_CODE.sub(b"", branch)
    return code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")


def _blank(text: bytearray, start: int, end: int) -> None:
    text[start:end] = text[start:end].translate(_BLANKS)
