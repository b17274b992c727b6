"""Detects TypeORM's entities and Drizzle's tables."""

from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.expressions import Expr
from openlore_gov.code.facts.records import Scope
from openlore_gov.code.resolve.values import Instance
from openlore_gov.graph.inventory.members import callee_of, decorated_members, name_of
from openlore_gov.graph.inventory.schemas import schema
from openlore_gov.graph.inventory.source import Source, argument, field, id_of, receiver
from openlore_gov.graph.records import Entry

_RELATIONS = ("OneToOne", "OneToMany", "ManyToOne", "ManyToMany")
_TABLES = ("Table", "Table()", "TableCreator()", "Schema().table")


def entries(source: Source) -> Iterator[Entry]:
    if source.imports("typeorm"):
        for cls in source.file.scopes:
            if cls.kind == "class" and cls.id:
                yield from _typeorm(source, cls)
    if source.imports("drizzle-orm"):
        yield from _drizzle(source)


def _typeorm(source: Source, cls: Scope) -> Iterator[Entry]:
    fields = [
        (name_of(member), field(member, "type").lstrip(": "))
        for member, decorators in decorated_members(source.node_of(cls))
        if any(callee_of(decorator).endswith(("Column", *_RELATIONS)) for decorator in decorators)
    ]
    decorators = {x.last_name(each.callee): each for each in source.decorators(cls)}
    entity = decorators.get("Entity") or decorators.get("ChildEntity")
    if fields or entity:
        given = argument(entity, 0) if entity and "Entity" in decorators else None
        table = source.string(given, cls.outer) or source.string(
            x.attribute(given, "name"), cls.outer
        )
        yield schema(
            "typeorm", cls.name, table or "", cls.span[0], fields,
            node=id_of(cls), bases=source.base_ids(cls), is_abstract=not entity,
        )  # fmt: skip


def _drizzle(source: Source) -> Iterator[Entry]:
    module = source.module
    variables = {
        value: name
        for name, bound in module.private.items()
        for value in bound
        if type(value) is int
    }
    for number, call in enumerate(source.file.calls):
        scope = source.file.scopes[call.scope]
        names = source.names(call.callee, scope) if len(call.arguments) > 1 else []
        if any(name.startswith("drizzle-orm") and name.endswith(_TABLES) for name in names):
            table = source.paths(call, 0)[0]
            fields = _columns(source, call.arguments[1], scope)
            yield schema("drizzle", variables.get(number, table), table, call.line, fields)


def _columns(source: Source, given: Expr, scope: Scope) -> Iterator[tuple[str, str]]:
    evaluator = source.evaluator
    for value in evaluator.evaluate((x.ANY, given, (x.RESULT, given)), scope):
        if not isinstance(value, Instance):
            continue
        for ancestor in evaluator.classes.lineage(value.of):
            if isinstance(ancestor, Instance):
                evaluator.program.enter(ancestor.of)
                yield from (
                    (name, _builder(source, ancestor.of, name)) for name in ancestor.of.binds
                )


def _builder(source: Source, columns: Scope, name: str) -> str:
    """`text` in `text("name").notNull()`."""
    origin = source.origin((x.ANY, *columns.binds[name]), columns)
    builder = ""
    call = origin.call
    while call:
        builder, target = x.last_name(call.callee), receiver(call)
        call = origin.scope.file.calls[target] if type(target) is int else None
    return builder
