"""Detects GORM's models, which are the structs that embed its `Model` or have its tags."""

import re
from collections.abc import Iterator

from openlore_gov.code.facts import expressions as x
from openlore_gov.code.facts.layout import above, join
from openlore_gov.code.facts.records import Scope
from openlore_gov.graph.inventory.schemas import schema
from openlore_gov.graph.inventory.source import Source, field, id_of, written
from openlore_gov.graph.records import Entry

_MODEL = (
    ("ID", "uint"),
    ("CreatedAt", "time.Time"),
    ("UpdatedAt", "time.Time"),
    ("DeletedAt", "gorm.DeletedAt"),
)


def entries(source: Source) -> Iterator[Entry]:
    structs = [each for each in source.file.scopes if each.kind == "class" and not each.unit]
    if structs and _uses_gorm(source) and re.search(r'gorm(:"|\.Model\b)', source.text):
        for cls in structs:
            yield from _model(source, cls)


def _uses_gorm(source: Source) -> bool:
    """Whether the module may use GORM. A file of models need not import it."""
    layout = source.layout
    manifest = next(
        filter(layout.has, (join(folder, "go.mod") for folder in above(source.path))), ""
    )
    return not manifest or layout.remember(
        ("gorm", manifest), lambda: "gorm" in layout.text(manifest)
    )


def _model(source: Source, cls: Scope) -> Iterator[Entry]:
    underlying = source.node_of(cls).child_by_field_name("type")
    declarations = (
        underlying.named_children[0].named_children
        if underlying and underlying.type == "struct_type"
        else []
    )
    fields: list[tuple[str, str]] = []
    is_model = False
    for declaration in declarations:
        names = [
            written(name) for name in declaration.children_by_field_name("name") if name.is_named
        ]
        kind = field(declaration, "type")
        tag = field(declaration, "tag")
        is_model = is_model or kind == "gorm.Model" or 'gorm:"' in tag
        if kind == "gorm.Model":
            fields += _MODEL
        elif not re.search(r'gorm:"-(:all)?"', tag):
            fields += [(name, kind) for name in names if name[0].isupper()]
    if is_model:
        yield schema(
            "gorm", cls.name, _table(source, cls), cls.span[0], fields,
            node=id_of(cls), bases=source.base_ids(cls),
        )  # fmt: skip


def _table(source: Source, cls: Scope) -> str:
    method = source.definition(x.attribute((x.INSTANCE, cls.name), "TableName"), source.module)
    if method is None or method.file is not source.file:
        return ""
    returned = re.findall(r'return\s+(?:"([^"]*)"\s*[\n}])?', written(source.node_of(method)))
    return str(returned[0]) if len(returned) == 1 else ""
