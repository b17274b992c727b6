"""The entry of a table or a model."""

from collections.abc import Iterable

from openlore_gov.graph.records import Entry

Fields = Iterable[tuple[str, str]]  # Names and types.


def schema(
    orm: str,
    name: str,
    table: str,
    line: int,
    fields: Fields,
    *,
    node: str = "",
    bases: Iterable[str] = (),
    is_abstract: bool = False,
) -> Entry:
    """`bases` are the node ids of those whose fields it has too. An abstract one only lends its."""
    listed = [(each, " ".join(kind.split())) for each, kind in fields]
    described = {"orm": orm, "name": name, "table": table, "fields": listed}
    return Entry(
        "schema", line, {**described, "id": node, "bases": list(bases), "is_abstract": is_abstract}
    )
