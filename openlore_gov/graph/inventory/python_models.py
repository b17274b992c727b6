"""Detects the models of Django, SQLAlchemy and SQLModel, and SQLAlchemy's plain tables."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.graph.inventory.schemas import Fields, schema
from openlore_gov.graph.inventory.source import (
    Source,
    argument,
    call_of,
    field,
    id_of,
    is_from,
    written,
)
from openlore_gov.graph.records import Entry

if TYPE_CHECKING:
    from tree_sitter import Node

_COLUMNS = ("Column", "mapped_column", "relationship")
_DJANGO_FIELD = re.compile(r"\w*(Field|ForeignKey)")
_DJANGO_MODELS = ("Model", "AbstractUser", "AbstractBaseUser")


def entries(source: Source) -> Iterator[Entry]:
    with_columns = {
        site.scope
        for site in source.calls(_COLUMNS)
        if _is_sqlalchemy(source, call_of(site).callee, site.scope)
    }
    for cls in source.file.scopes:
        if cls.kind == "class" and cls.id and (cls.bases or cls in with_columns):
            ancestors = source.ancestors(cls)
            if is_from(ancestors, "sqlmodel", "SQLModel"):
                yield _sqlmodel(source, cls)
            elif cls in with_columns or ("__tablename__" in cls.binds and cls.bases):
                yield _sqlalchemy(source, cls)
            elif is_from(ancestors, "django", *_DJANGO_MODELS) or _has_django_fields(
                source, cls, ancestors
            ):
                yield from _django(source, cls)
    if not with_columns:
        return
    for site in source.calls(("Table",)):
        call = call_of(site)
        name = source.string(argument(call, 0), site.scope)
        if name and _is_sqlalchemy(source, call.callee, site.scope):
            columns = [source.file.calls[each] for each in call.arguments if type(each) is int]
            fields = [
                (column, _column_type(source, each.arguments))
                for each in columns
                if x.last_name(each.callee) == "Column"
                and (column := source.string(argument(each, 0), site.scope))
            ]
            yield schema("sqlalchemy", name, name, call.line, fields)


def _is_sqlalchemy(source: Source, expr: Expr, scope: Scope) -> bool:
    return any("sqlalchemy" in name.partition(".")[0] for name in source.names(expr, scope))


def _has_django_fields(source: Source, cls: Scope, ancestors: list[str]) -> bool:
    """Whether it has Django's fields, and a base model from another library."""
    return any(name.endswith("Model") for name in ancestors) and any(
        name.startswith("django.db.models.")
        for bound in cls.binds
        for name in source.names(bound, cls)
    )


def _model(
    source: Source, cls: Scope, orm: str, table: Expr, fields: Fields, is_abstract: bool
) -> Entry:
    return schema(
        orm, cls.name, source.string(table, cls) or "", cls.span[0], fields,
        node=id_of(cls), bases=source.base_ids(cls), is_abstract=is_abstract,
    )  # fmt: skip


def _assignments(cls: "Node") -> Iterator[tuple[str, str, "Node | None"]]:
    """Each attribute's name, annotation and value."""
    body = cls.child_by_field_name("body")
    if body is None:
        return
    for statement in body.named_children:
        assignment = statement.child(0) if statement.type == "expression_statement" else statement
        if assignment and assignment.type == "assignment":
            yield (
                field(assignment, "left"),
                field(assignment, "type"),
                assignment.child_by_field_name("right"),
            )


def _callee_name(value: "Node | None") -> str:
    return field(value, "function").rpartition(".")[2] if value else ""


def _is_set(cls: "Node", flag: str) -> bool:
    return any(name == flag and written(value) == "True" for name, _, value in _assignments(cls))


def _django(source: Source, cls: Scope) -> Iterator[Entry]:
    if source.path.startswith("django/db/"):  # `Model` itself.
        return
    fields = [
        (name, _callee_name(value))
        for name, _, value in _assignments(source.node_of(cls))
        if _DJANGO_FIELD.fullmatch(_callee_name(value))
    ]
    meta = source.definition("Meta", cls) if "Meta" in cls.binds else None
    has_own_meta = meta is not None and meta.file is source.file
    is_abstract = bool(meta and has_own_meta and _is_set(source.node_of(meta), "abstract"))
    table = x.attribute("Meta", "db_table") if has_own_meta else None
    yield _model(source, cls, "django", table, fields, is_abstract)


def _sqlalchemy(source: Source, cls: Scope) -> Entry:
    node, fields = source.node_of(cls), []
    for name, annotation, value in _assignments(node):
        if mapped := re.fullmatch(r"(?s)(?:\w+\.)?Mapped\[(.*)\]", annotation):
            fields.append((name, re.sub("[\"']", "", mapped[1])))
        elif _callee_name(value) in _COLUMNS:
            column = source.origin(name, cls).call
            is_column = column and _callee_name(value) != "relationship"
            kind = _column_type(source, column.arguments) if column and is_column else ""
            fields.append((name, kind or annotation or _callee_name(value)))
    # A mixin has no base class, and a declarative base inherits directly from the library's.
    is_base = not cls.bases or "DeclarativeBase" in map(x.last_name, cls.bases)
    is_abstract = is_base and "__tablename__" not in cls.binds
    is_abstract = is_abstract or _is_set(node, "__abstract__") or cls.signature.endswith("(object)")
    return _model(source, cls, "sqlalchemy", "__tablename__", fields, is_abstract)


def _sqlmodel(source: Source, cls: Scope) -> Entry:
    fields = [
        (name, re.sub("[\"']", "", annotation))
        for name, annotation, _ in _assignments(source.node_of(cls))
        if annotation and not name.startswith("_") and "ClassVar" not in annotation
    ]
    is_table = re.search(r"\btable ?= ?True", cls.signature)
    return _model(source, cls, "sqlmodel", "__tablename__", fields, not is_table)


def _column_type(source: Source, arguments: list[Expr]) -> str:
    called = (source.file.calls[each].callee if type(each) is int else each for each in arguments)
    return next(filter(None, map(x.last_name, called)), "")
