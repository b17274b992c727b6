"""Where a source file has comments, strings and imports, in any language that the graph reads."""

import bisect
import functools
import re
from typing import Literal

from tree_sitter import Node, Query, QueryCursor

from openlore_gov.code import extraction, grammars
from openlore_gov.code.languages import Dialect

Region = Literal["code", "comment", "string", "import"]
_Point = tuple[int, int]  # A row and a byte in it, both from 0.
_Span = tuple[_Point, _Point, Region]

# The grammars' names for the nodes of each region.
_NODE_TYPES: dict[Region, str] = {
    "comment": r"(\w+_)?comment",
    "string": r"(template_|encapsed_)?string|(\w+_)?string_literal|heredoc(_body)?|simple_symbol",
    "import": r"import_(from_)?(statement|declaration|header)|(namespace_)?use_declaration"
    r"|export_clause|using_directive",
}


class Regions:
    def __init__(self, dialect: Dialect, content: bytes) -> None:
        root = extraction.syntax(dialect, content)[1]
        captures = QueryCursor(_query(dialect.grammar)).captures(root)
        spans: list[_Span] = [
            (node.start_point, node.end_point, "comment" if _is_docstring(node) else region)
            for region in _NODE_TYPES
            for node in captures.get(region, ())
        ]
        self._spans: list[_Span] = []
        for span in sorted(spans):
            if not self._spans or span[0] >= self._spans[-1][1]:  # The outermost decides.
                self._spans.append(span)

    def at(self, point: _Point) -> Region:
        before = bisect.bisect_right(self._spans, point, key=lambda span: span[0])
        if before and point < self._spans[before - 1][1]:
            return self._spans[before - 1][2]
        return "code"


def _is_docstring(node: Node) -> bool:
    """Whether this is a Python string that stands alone as a statement."""
    if node.type != "string" or not node.child_count or node.children[0].type != "string_start":
        return False
    return bool(node.parent and node.parent.type in ("expression_statement", "block", "module"))


@functools.cache
def _query(grammar: str) -> Query:
    language = grammars.language(grammar)
    types = {
        language.node_kind_for_id(number) or ""
        for number in range(language.node_kind_count)
        if language.node_kind_is_named(number) and language.node_kind_is_visible(number)
    }
    patterns = [
        f"({type_}) @{region}"
        for region, pattern in _NODE_TYPES.items()
        for type_ in sorted(types)
        if re.fullmatch(pattern, type_)
    ]
    return Query(language, "\n".join(patterns))
