"""Detects the environment variables that are named to a settings library, one at a time."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.graph.inventory.source import (
    Source,
    argument,
    argument_index,
    call_of,
    descendants,
    line_of,
    receiver,
    written,
)
from openlore_gov.graph.records import Entry

_VARIABLE = re.compile(r"[A-Z][A-Z0-9_]*")
_PYTHON_READER = re.compile(
    r"decouple\.config|(?:environs?\.(?:FileAware)?Env\(\)|environs\.env)(?:\.\w+)?"
    r"|starlette\.config\.Config\(\)"
)
_SPRING_PLACEHOLDER = re.compile(r"\$\{([A-Z][A-Z0-9_]*)(:)?")


def entries(source: Source) -> Iterator[Entry]:
    language = source.file.dialect.facts
    if language == "python":
        yield from _python(source)
    elif language == "go" and 'env:"' in source.text:
        yield from _struct_tags(source)
    elif source.imports("@nestjs/config"):
        yield from _config_service(source)
    elif source.imports("org.springframework.beans.factory.annotation"):
        for site in source.calls(("Value",)):
            text = "".join(source.paths(call_of(site), 0, "value"))
            for name, colon in _SPRING_PLACEHOLDER.findall(text):
                yield _entry(name, "default" if colon else "required", call_of(site).line)


def _python(source: Source) -> Iterator[Entry]:
    """django-environ, environs, python-decouple and Starlette. A reader may be imported."""
    for call in source.file.calls:
        name = argument(call, 0)
        if x.code_of(name) != x.TEXT or not _VARIABLE.fullmatch(name[1]):
            continue
        names = source.names(call.callee, source.file.scopes[call.scope])
        reader = next(filter(_PYTHON_READER.fullmatch, names), "")
        if reader and not reader.endswith((".prefixed", ".read_env")):
            # Where the reader itself is called, its second argument is mostly a type.
            is_second = not reader.endswith("()") or reader.startswith("environs")
            has_default = argument_index(call, 1 if is_second else 2, "default") is not None
            yield _entry(name[1], "default" if has_default else "required", call.line)


def _struct_tags(source: Source) -> Iterator[Entry]:
    """The tags of caarlos0/env, cleanenv and go-envconfig."""
    for node in descendants(source.root, "field_declaration"):
        tag = written(node.child_by_field_name("tag"))
        if name := re.search(r'(?<![\w-])env:"(\w+)([^"]*)"', tag):
            if re.search(r"envDefault:|env-default:|default=", tag):
                way = "default"
            elif re.search("required|notEmpty", name[2]) or 'env-required:"true"' in tag:
                way = "required"
            else:
                way = "optional"
            yield _entry(name[1], way, line_of(node))


def _config_service(source: Source) -> Iterator[Entry]:
    for site in source.calls(("get", "getOrThrow")):
        call = call_of(site)
        name = source.string(argument(call, 0), site.scope) or ""
        owners = source.names(receiver(call), site.scope)
        if _VARIABLE.fullmatch(name) and any("ConfigService" in each for each in owners):
            if len(call.arguments) > 1 and x.code_of(call.arguments[1]) != x.DEFINITION:
                way = "default"
            else:
                way = "required" if x.last_name(call.callee) == "getOrThrow" else "optional"
            yield _entry(name, way, call.line)


def _entry(name: str, way: str, line: int) -> Entry:
    return Entry("env", line, {"name": name, "way": way})
