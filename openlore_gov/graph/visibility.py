"""Whether other projects can use a function."""

import re

from openlore_gov.code import languages
from openlore_gov.code.conventions import Definition
from openlore_gov.graph.records import Node

_PRIVATE = re.compile(r"\b(private|fileprivate)\b")


def is_private(node: Node, first_line: str) -> bool:
    if node.name.startswith(("_", "#")) or _PRIVATE.search(first_line):
        return True
    dialect = languages.graph_dialect_of(node.file)
    assert dialect
    by_convention = languages.load_conventions(dialect).is_private
    if by_convention is None:
        return False
    is_method = node.kind == "method"
    return by_convention(Definition(node.name, first_line, is_method, dialect.is_embedded))
