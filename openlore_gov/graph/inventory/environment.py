"""The environment variables that code reads. Their values are never kept."""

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
            if language == "python" and not _is_of_os(source, written(node)):
                continue
            if name := match["name"] or _constant(source, match["constant"], match.start()):
                after = text[match.end() : match.end() + 200]
                how = "required" if re.match(way.required, after) else "optional"
                how = "default" if re.match(way.default, after) else how
                yield Entry("env", line_of(node), {"name": name, "way": how})
    if language == "typescript":
        yield from _destructured(source)


def _may_read(source: Source, language: str) -> bool:
    """Where facts can tell, most files need not be read."""
    if functions := languages.load_conventions(source.file.dialect).env_functions:
        return bool(source.calls(functions))
    if language not in ("python", "typescript"):
        return bool(_WORDS.search(source.text))
    if language == "python":
        from_os = [each.names for each in source.file.imports if each.written == "os"]
        if not from_os or any({"environ", "getenv"} & set(names) for names in from_os):
            return bool(from_os)
    return bool(source.calls(("getenv",))) or any(
        x.code_of(expr) == x.ATTRIBUTE and expr[2] in ("env", "environ")
        for scope in source.file.scopes
        for expr, _ in scope.mentions
    )


def _is_of_os(source: Source, name: str) -> bool:
    """A bare `environ` is more often a WSGI request's."""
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
        for each in pattern.named_children if pattern and pattern.type == "object_pattern" else ():
            name = field(each, "key") or field(each, "left") or written(each)
            last = each.child_by_field_name("value") or each
            if name.isidentifier():
                way = "default" if "assignment" in last.type else "optional"
                yield Entry("env", line_of(each), {"name": name, "way": way})
