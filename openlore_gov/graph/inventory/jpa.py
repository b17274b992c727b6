"""JPA's entities."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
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
        body = source.node_of(cls).child_by_field_name("body")
        fields = [
            (field(declarator, "name"), field(each, "type") + field(declarator, "dimensions"))
            for each in (body.named_children if body else ())
            if each.type == "field_declaration" and not _NOT_STORED.search(written(each.child(0)))
            for declarator in each.children_by_field_name("declarator")
        ]
        marks = (each for each in source.decorators(cls) if x.last_name(each.callee) == "Table")
        table = "".join(name for mark in marks for name in source.paths(mark, None, "name"))
        yield schema(
            "jpa", cls.name, table, cls.span[0], fields, node=id_of(cls),
            bases=source.base_ids(cls), is_abstract=x.last_name(call.callee) != "Entity",
        )  # fmt: skip
