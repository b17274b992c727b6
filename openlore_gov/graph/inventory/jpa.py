"""Detects JPA's entities."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.records import Scope
from openlore_gov.graph.inventory.schemas import schema
from openlore_gov.graph.inventory.source import Source, call_of, field, id_of, written
from openlore_gov.graph.records import Entry

_NOT_STORED = re.compile(r"(?:^|\s)(?:static|transient|@(?:[\w.]+\.)?Transient)\b")


def entries(source: Source) -> Iterator[Entry]:
    if not source.imports("jakarta.persistence", "javax.persistence"):
        return
    for call in map(call_of, source.calls(("Entity", "MappedSuperclass"))):
        cls = source.file.scopes[call.subject]
        if cls.kind != "class":
            continue
        fields = list(_fields(source, cls))
        annotations = (
            each for each in source.decorators(cls) if x.last_name(each.callee) == "Table"
        )
        table = "".join(
            name for annotation in annotations for name in source.paths(annotation, None, "name")
        )
        yield schema(
            "jpa", cls.name, table, cls.span[0], fields, node=id_of(cls),
            bases=source.base_ids(cls), is_abstract=x.last_name(call.callee) != "Entity",
        )  # fmt: skip


def _fields(source: Source, cls: Scope) -> Iterator[tuple[str, str]]:
    body = source.node_of(cls).child_by_field_name("body")
    if body is None:
        return
    for member in body.named_children:
        if member.type != "field_declaration" or _NOT_STORED.search(written(member.child(0))):
            continue
        for declarator in member.children_by_field_name("declarator"):
            yield field(declarator, "name"), field(member, "type") + field(declarator, "dimensions")
