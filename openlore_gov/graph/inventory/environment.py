"""Detects the environment variables that code reads. Their values are never stored."""

import re
from collections.abc import Iterator

from openlore_gov.code import languages
from openlore_gov.code.facts import expressions as x
from openlore_gov.code.languages.typescript.conventions import ENV_OBJECT
from openlore_gov.graph.inventory.source import Source, field, line_of, written
from openlore_gov.graph.records import Entry

_ASSIGNED = re.compile(r"\s*[\])]?\s*=(?![=~>])")
_NOT_CODE = re.compile(r"comment|string|heredoc|regex|jsx_text")
_WORDS = re.compile("env|Env|ENV")
_DESTRUCTURED = re.compile(rf"\}}\s*=\s*{ENV_OBJECT}\b(?![.\[?])".encode())


def entries(source: Source) -> Iterator[Entry]:
    language = source.file.dialect.facts
    if not _may_read(source, language):
        return
    text = source.content.decode("latin-1")  # So that positions are those of bytes.
    for way in languages.load_conventions(source.file.dialect).env_reads:
        for match in re.finditer(way.read, text):
            node = source.root.descendant_for_byte_range(match.start(), match.start() + 1)
            if not node or _NOT_CODE.search(node.type) or _ASSIGNED.match(text, match.end()):
                continue
            if language == "python" and not _is_from_os(source, written(node)):
                continue
            if name := match["name"] or _constant(source, match["constant"], match.start()):
                after = text[match.end() : match.end() + 200]
                if re.match(way.default, after):
                    how = "default"
                elif re.match(way.required, after):
                    how = "required"
                else:
                    how = "optional"
                yield Entry("env", line_of(node), {"name": name, "way": how})
    if language == "typescript":
        yield from _destructured(source)


def _may_read(source: Source, language: str) -> bool:
    """Whether the file may read a variable. Where the facts can tell, its text is not loaded."""
    if functions := languages.load_conventions(source.file.dialect).env_functions:
        return bool(source.calls(functions))
    if language not in ("python", "typescript"):
        return bool(_WORDS.search(source.text))
    if language == "python":
        from_os = [each.names for each in source.file.imports if each.written == "os"]
        if not from_os:
            return False
        if any("environ" in names or "getenv" in names for names in from_os):
            return True
    return bool(source.calls(("getenv",))) or any(
        x.code_of(expr) == x.ATTRIBUTE and expr[2] in ("env", "environ")
        for scope in source.file.scopes
        for expr, _ in scope.mentions
    )


def _is_from_os(source: Source, name: str) -> bool:
    """Whether a name is `os` or is imported from it. Another `environ` is usually WSGI's."""
    imported = (each.names for each in source.file.imports if each.written == "os")
    return name.lstrip("_") == "os" or any(name in names for names in imported)


def _constant(source: Source, dotted: str, position: int) -> str:
    around = [each for each in source.file.scopes if each.span[2] <= position < each.span[3]]
    name = source.constant(dotted, max(around, key=lambda each: each.span[2])) if around else None
    return name if name and name.isidentifier() else ""


def _destructured(source: Source) -> Iterator[Entry]:
    for match in _DESTRUCTURED.finditer(source.content):
        brace = source.root.descendant_for_byte_range(match.start(), match.start() + 1)
        pattern = brace and brace.parent
        if pattern is None or pattern.type != "object_pattern":
            continue
        for member in pattern.named_children:
            name = field(member, "key") or field(member, "left") or written(member)
            last = member.child_by_field_name("value") or member
            if name.isidentifier():
                way = "default" if "assignment" in last.type else "optional"
                yield Entry("env", line_of(member), {"name": name, "way": way})
