"""The one module that touches the grammar pack."""

import functools

from tree_sitter import Node, Parser
from tree_sitter_language_pack import get_parser


@functools.cache
def _parser(grammar: str) -> Parser:
    return get_parser(grammar)  # type: ignore[arg-type]


def parse(grammar: str, source: bytes) -> Node:
    return _parser(grammar).parse(source).root_node
