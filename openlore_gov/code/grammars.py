"""The one module that touches the grammar pack."""

import functools
import importlib.machinery
import importlib.util
import os

from tree_sitter import Language, Node, Parser, Range

_PACK = "tree_sitter_language_pack"


@functools.cache
def language(grammar: str) -> Language:
    # Importing the pack costs as much as parsing a change, so its one binding is loaded alone.
    pack = importlib.util.find_spec(_PACK)
    if pack and pack.origin:
        folder = os.path.join(os.path.dirname(pack.origin), "bindings")
        binding = importlib.machinery.PathFinder.find_spec(f"{_PACK}.bindings.{grammar}", [folder])
        if binding:
            return Language(importlib.util.module_from_spec(binding).language())
    from tree_sitter_language_pack import get_language  # A few grammars are wheels of their own.

    return get_language(grammar)  # type: ignore[arg-type]


def parse(grammar: str, source: bytes) -> Node:
    return Parser(language(grammar)).parse(source).root_node


def parse_respelled(grammar: str, respelled: bytes, original: bytes) -> Node:
    """Parse a text of the same length as the original, but give nodes the original's lines."""
    ranges, start = [], 0
    lines = original.split(b"\n")
    for row, line in enumerate(lines):
        # A range states its own position, so a new one starts after each added or lost line break.
        end = min(start + len(line) + 1, len(original))
        pieces = respelled[start:end].splitlines(keepends=True)
        column = 0
        for piece in pieces:
            after = column + len(piece)
            ranges.append(Range((row, column), (row, after), start + column, start + after))
            column = after
        start = end
    return Parser(language(grammar), included_ranges=ranges).parse(respelled).root_node
