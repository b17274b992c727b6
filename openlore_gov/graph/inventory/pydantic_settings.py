"""Detects the environment variables that pydantic's settings classes read."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve import values as v
from openlore_gov.graph.inventory.source import Source, descendants, field, line_of, written
from openlore_gov.graph.inventory.url_values import arguments_of, keyed, positional
from openlore_gov.graph.records import Entry

if TYPE_CHECKING:
    from tree_sitter import Node

_VERSION_1 = re.compile(r"pydantic(\.v1)?(\.env_settings)?\.BaseSettings")
_VERSION_2 = re.compile(r"pydantic_settings(\.main)?\.BaseSettings")
_OPTIONS = ("env_prefix", "env_nested_delimiter", "case_sensitive", "populate_by_name")
_OPTIONAL = re.compile(r"^(\w+\.)?Optional\[|\|\s*None$|^None\s*\|")
_MAX_NESTING = 5


class _Field(NamedTuple):
    name: str
    aliases: list[str]
    way: str  # `required`, `default` or `optional`, as for other reads of a variable.
    may_be_none: bool
    model: Scope | None  # Its type, if that is a class of this repository.
    line: int  # In the file of the class that was asked about.


def entries(source: Source) -> Iterator[Entry]:
    for cls in source.file.scopes:
        if cls.kind != "class" or not cls.bases:
            continue
        ancestors = source.ancestors(cls)
        is_version_1 = any(map(_VERSION_1.fullmatch, ancestors))
        if is_version_1 or any(map(_VERSION_2.fullmatch, ancestors)):
            yield from _variables(source, cls, is_version_1=is_version_1)


def _variables(source: Source, cls: Scope, *, is_version_1: bool) -> Iterator[Entry]:
    options: dict[str, str] = {}
    for home, each in _lineage(source, cls):
        options |= _options(home, each)
    delimiter = options.get("env_nested_delimiter", "")

    def named(one: _Field, names: list[str], way: str, depth: int) -> Iterator[tuple[str, str]]:
        members = _fields(source, one.model) if one.model and delimiter else []
        if depth >= _MAX_NESTING:
            members = []
        for nth, name in enumerate(names):
            # Another name, or the members one by one, can stand in for a required variable.
            yield name, "optional" if way == "required" and (nth or members) else way
        for member in members:
            inner = [f"{names[0]}{delimiter}{each}" for each in member.aliases or [member.name]]
            inner_way = way if member.way == "required" else member.way
            yield from named(member, inner, inner_way, depth + 1)

    for one in _fields(source, cls):
        names = list(one.aliases)
        if not names or options.get("populate_by_name") == "True":
            names.append(options.get("env_prefix", "") + one.name)
        is_implied = is_version_1 and one.may_be_none and one.way == "required"
        for name, way in named(one, names, "optional" if is_implied else one.way, 0):
            spelled = name if options.get("case_sensitive") == "True" else name.upper()
            yield Entry("env", one.line, {"name": spelled, "way": way})


def _lineage(source: Source, cls: Scope) -> Iterator[tuple[Source, Scope]]:
    """A class and its ancestors in this repository, each with its file, the furthest first."""
    for each in reversed(source.evaluator.classes.lineage(cls)):
        if isinstance(each, v.Instance) and each.of.file.path:
            is_here = each.of.file is source.file
            yield source if is_here else Source(each.of.file, source.evaluator), each.of


def _statements(cls: "Node") -> Iterator["Node"]:
    body = cls.child_by_field_name("body")
    for statement in body.named_children if body else ():
        is_wrapped = statement.type == "expression_statement"
        yield statement.named_children[0] if is_wrapped else statement


def _options(source: Source, cls: Scope) -> dict[str, str]:
    """From the class's keywords, its `model_config` or its inner class `Config`."""
    node = source.node_of(cls)
    given = {key: keyed(arguments_of(node), key) for key in _OPTIONS}
    for statement in _statements(node):
        value = statement.child_by_field_name("right")
        if value and field(statement, "left") == "model_config":
            if value.type == "identifier":
                shared = descendants(source.root, "assignment")
                same = next((n for n in shared if field(n, "left") == written(value)), statement)
                value = same.child_by_field_name("right") or value
            pairs = arguments_of(value) or value.named_children
            given |= {key: found for key in _OPTIONS if (found := keyed(pairs, key))}
        elif field(statement, "name") == "Config":
            for option in _statements(statement):
                given[field(option, "left")] = option.child_by_field_name("right")
    options = {}
    for key, value in given.items():
        if value and value.type in ("true", "false"):
            options[key] = written(value)
        elif value:
            options[key] = "" if value.type == "none" else source.string_from_syntax(value, cls)
    return options


def _fields(source: Source, cls: Scope) -> list[_Field]:
    fields = {}
    for home, each in _lineage(source, cls):
        for statement in _statements(home.node_of(each)):
            name, annotation = field(statement, "left"), field(statement, "type")
            is_field = (
                statement.type == "assignment" and annotation and "ClassVar" not in annotation
            )
            if is_field and not name.startswith("_") and name != "model_config":
                line = line_of(statement) if home is source else cls.span[0]
                fields[name] = _field(home, each, statement, line)
    return list(fields.values())


def _field(source: Source, cls: Scope, statement: "Node", line: int) -> _Field:
    annotation, default = field(statement, "type"), statement.child_by_field_name("right")
    arguments: list[Node] = []
    for call in descendants(statement, "call"):  # The value, or inside `Annotated`.
        if field(call, "function").rpartition(".")[2] == "Field":
            arguments += arguments_of(call)
            default = None if call == default else default
    default = default or keyed(arguments, "default", "default_factory") or positional(arguments, 0)
    way = {"": "required", "...": "required", "None": "optional"}.get(written(default), "default")
    alias = keyed(arguments, "validation_alias", "env") or keyed(arguments, "alias")
    core = re.sub(r"^(?:(?:\w+\.)?(?:Optional|Annotated)\[|None\s*\||[\"'\s])+", "", annotation)
    dotted = re.split(r"[^\w.]", core)[0]
    model = source.definition(x.attribute(*dotted.split(".")), cls) if dotted else None
    return _Field(
        name=field(statement, "left"),
        aliases=_aliases(source, alias, cls) if alias else [],
        way=way,
        may_be_none=bool(_OPTIONAL.search(annotation)),
        model=model if model and model.kind == "class" else None,
        line=line,
    )


def _aliases(source: Source, node: "Node", cls: Scope) -> list[str]:
    if node.type == "call":
        choices = arguments_of(node)
        choices = choices[:1] if field(node, "function").endswith("AliasPath") else choices
    elif node.type in ("list", "tuple", "set"):
        choices = node.named_children
    else:
        return [] if node.type in ("none", "comment") else [source.string_from_syntax(node, cls)]
    return [alias for choice in choices for alias in _aliases(source, choice, cls)]
