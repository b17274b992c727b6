"""TypeORM's entities and Drizzle's tables."""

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
        for member, marks in decorated_members(source.node_of(cls))
        if any(callee_of(mark).endswith(("Column", *_RELATIONS)) for mark in marks)
    ]
    marks = {x.last_name(each.callee): each for each in source.decorators(cls)}
    entity = marks.get("Entity") or marks.get("ChildEntity")
    if fields or entity:
        given = argument(entity, 0) if entity and "Entity" in marks else None
        table = source.string(given, cls.outer) or source.string(
            x.attribute(given, "name"), cls.outer
        )
        yield schema(
            "typeorm", cls.name, table or "", cls.span[0], fields,
            node=id_of(cls), bases=source.base_ids(cls), is_abstract=not entity,
        )  # fmt: skip


def _drizzle(source: Source) -> Iterator[Entry]:
    module = source.module
    variables = {n: name for name, bound in module.private.items() for n in bound if type(n) is int}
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
        for kind in evaluator.classes.lineage(value.of) if isinstance(value, Instance) else ():
            if isinstance(kind, Instance):
                evaluator.program.enter(kind.of)
                yield from ((name, _builder(source, kind.of, name)) for name in kind.of.binds)


def _builder(source: Source, columns: Scope, name: str) -> str:
    """`text` in `text("name").notNull()`."""
    found, builder = source.origin((x.ANY, *columns.binds[name]), columns), ""
    call = found.call
    while call:
        builder, on = x.last_name(call.callee), receiver(call)
        call = found.scope.file.calls[on] if type(on) is int else None
    return builder
