"""Detects the tables in `CREATE TABLE` statements, in any SQL dialect."""

import re
from collections.abc import Iterator

from openlore_gov.graph.inventory.schemas import schema
from openlore_gov.graph.records import Entry

_NAME = r"""(?:"[^"\n]+"|`[^`\n]+`|\[[^\]\n]+\]|\w[\w$]*)"""
_COMMENT_OR_STRING = re.compile(r"--[^\n]*|/\*.*?\*/|'[^']*'|(\"[^\"\n]*\"|`[^`\n]*`)", re.DOTALL)
_TABLE = re.compile(
    r"(?i)\bcreate\s+(?:or\s+replace\s+|unlogged\s+)?table\s+(?:if\s+not\s+exists\s+)?"
    rf"({_NAME}(?:\.{_NAME})*)\s*\("
)
_COLUMN = re.compile(
    rf"(?is)\s*({_NAME})\s*(.*?)\s*(?:\b(?:not|null|default|primary|references|unique|check"
    r"|constraint|collate|generated|identity|auto_?increment|comment|character\s+set|as|on)\b|$)"
)
# `key` and `index` may also name a column, whose type's brackets hold no names.
_CONSTRAINT = re.compile(
    r"(?i)\s*(?:(?:constraint|unique|check|exclude|like|fulltext|spatial)\b|(?:primary|foreign)\s+key"
    rf"|(?:key|index)\b\s*{_NAME}?\s*\(\s*[^\d\s])"
)


def entries(path: str, text: str) -> Iterator[Entry]:
    code = _COMMENT_OR_STRING.sub(lambda match: match[1] or " " + "\n" * match[0].count("\n"), text)
    for table in _TABLE.finditer(code):
        parts = (each for each in _parts(code, table.end()) if not _CONSTRAINT.match(each))
        fields = [
            (_unquoted(column[1]), _unquoted(column[2]))
            for column in map(_COLUMN.match, parts)
            if column
        ]
        name = _unquoted(table[1])
        line = code.count("\n", 0, table.start()) + 1
        yield schema("sql", name.rpartition(".")[2], name, line, fields)


def _parts(code: str, start: int) -> Iterator[str]:
    """The comma-separated parts inside the bracket that opens just before `start`."""
    depth = 0
    for mark in re.compile("[(),;]").finditer(code, start):
        if mark[0] == ";" or (not depth and mark[0] != "("):
            yield code[start : mark.start()]
            start = mark.end()
            if mark[0] != ",":
                return
        if mark[0] == "(":
            depth += 1
        elif mark[0] == ")":
            depth -= 1


def _unquoted(name: str) -> str:
    return re.sub(r'["`]|\[([^\]\d][^\]]*)\]', r"\1", name)
