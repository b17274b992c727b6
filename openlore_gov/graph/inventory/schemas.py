"""Builds the inventory entry of a table or a model."""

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
    """`bases` are the node ids of the models whose fields it inherits.

    An abstract model is not listed, and only passes its fields on.
    """
    columns = [(field_name, " ".join(kind.split())) for field_name, kind in fields]
    described = {"orm": orm, "name": name, "table": table, "fields": columns}
    return Entry(
        "schema", line, {**described, "id": node, "bases": list(bases), "is_abstract": is_abstract}
    )
