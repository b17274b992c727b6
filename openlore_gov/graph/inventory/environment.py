"""The environment variables that code reads. Their values are never kept."""

import re
from collections.abc import Iterator

from msgspec import Struct

from openlore_gov.code.facts import expressions as x
from openlore_gov.graph.inventory.source import Source, field, line_of, written
from openlore_gov.graph.records import Entry

# A quoted name, or a constant that may hold one.
_KEY = r"""\s*(?:["'`](?P<name>[A-Za-z_]\w*)["'`]|(?P<constant>[A-Za-z_][\w.]*))\s*(?=[,)\]])"""
_ASSIGNED = re.compile(r"\s*[\])]?\s*=(?![=~>])")
_NOT_CODE = re.compile(r"comment|string|heredoc|regex|jsx_text")


class _Way(Struct, frozen=True):
    """A way to read a variable, and what follows it if it has a default or must be set."""

    read: str
    default: str = "(?!)"
    required: str = "(?!)"


_OR = r"\s*(?:\|\||\?\?|\?:)=?\s*(?!raise|throw|abort|error\(|process\.env|ENV\b|undef|null|nil)\S"
_THROWS = r"\s*(?:\|\||\?\?|\?:)\s*(?:raise|throw|abort|error\()"
_JS = r"(?<![\w.])(?:process|Bun|import\.meta)\.env"
_C = (_Way(rf"(?<![\w.>])(?:secure_)?getenv\({_KEY}", rf"\){_OR}"),)
_JVM = (
    _Way(
        rf"\bSystem\.getenv\((?:\)\s*(?:\.get\(|\[))?{_KEY}",
        rf"[)\]]{_OR}",
        rf"[)\]](?:!!|{_THROWS})",
    ),
    _Way(rf"\bSystem\.getenv\(\)\s*\.getOrDefault\({_KEY}", default=""),
)
_WAYS = {
    "python": (
        _Way(rf"(?<!del )(?<![\w.])(?:\w*os\.)?environ\[{_KEY}", required=""),
        _Way(
            rf"(?<![\w.])(?:\w*os\.)?(?:getenv|environ\.(?:get|setdefault))\({_KEY}",
            r",\s*(?!(?:default\s*=\s*)?None\b)[^\s)]|(?:,\s*None\s*)?\)\s*or\b",
        ),
    ),
    "typescript": (
        _Way(rf"{_JS}\??\.(?P<name>[A-Za-z_]\w*)\b(?!\()", _OR, r"!(?!=)"),
        _Way(rf"{_JS}\[{_KEY}", rf"\]{_OR}", r"\]!(?!=)"),
        _Way(rf"\bDeno\.env\.get\({_KEY}", rf"\){_OR}", r"\)!(?!=)"),
    ),
    "go": (_Way(rf"\bos\.(?:Getenv|LookupEnv)\({_KEY}"),),
    "rust": (
        _Way(
            rf"\b(?:env|dotenvy?)::var(?:_os)?\({_KEY}",
            r"\)(?:\s*\.ok\(\))?\s*\.(?:unwrap_or|map_or)",
            r"\)\s*(?:\?|\.(?:unwrap|expect)\()",
        ),
        _Way(rf"\benv!\({_KEY}", required=""),
        _Way(rf"\boption_env!\({_KEY}", r"\)\s*\.unwrap_or"),
    ),
    "ruby": (
        _Way(rf"\bENV\[{_KEY}", rf"\](?:\.presence)?{_OR}", rf"\]{_THROWS}"),
        _Way(rf"\bENV\.fetch[( ]{_KEY}", r",|\)\s*(?:\{|do\b)(?!\s*raise)", required=""),
    ),
    "java": _JVM,
    "kotlin": _JVM,
    "c": _C,
    "cpp": _C,
    "csharp": (
        _Way(rf"\bEnvironment\.GetEnvironmentVariable\({_KEY}", rf"\){_OR}", rf"\){_THROWS}"),
    ),
    "php": (
        *_C,
        _Way(rf"\$_ENV\[{_KEY}", rf"\]{_OR}"),
        _Way(rf"(?<![\w>:$])env\({_KEY}", r",\s*(?!null\b)[^\s)]"),
    ),
    "swift": (*_C, _Way(rf"\bprocessInfo\.environment\[{_KEY}", rf"\]{_OR}", r"\]!")),
}
_WORDS = re.compile("env|Env|ENV")
_CALLED = {"go": ("Getenv", "LookupEnv"), "java": ("getenv",)}
_DESTRUCTURED = re.compile(rf"\}}\s*=\s*{_JS}\b(?![.\[?])".encode())


def entries(source: Source) -> Iterator[Entry]:
    language = source.file.dialect.facts
    if not _may_read(source, language):
        return
    text = source.content.decode("latin-1")  # So that positions are those of bytes.
    for way in _WAYS.get(language, ()):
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
    if language in _CALLED:
        return bool(source.calls(_CALLED[language]))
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
