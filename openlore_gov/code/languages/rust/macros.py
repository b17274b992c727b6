"""Parses the arguments of Rust's macros as code where they are valid code.

The grammar leaves them as tokens.
"""

import functools

from tree_sitter import Node, Query, QueryCursor

from openlore_gov.code import grammars
from openlore_gov.code.facts.reader import child

_QUOTING = (b"quote", b"quote_spanned", b"parse_quote", b"stringify", b"cfg")
_MAX_DEPTH = 6


def parse(source: bytes) -> Node:
    root = grammars.parse("rust", source)
    plain = _without_macros(source, root, 0)
    return root if plain == source else grammars.parse("rust", plain)


@functools.cache
def _query() -> Query:
    holders = """block expression_statement arguments array_expression tuple_expression
        field_expression reference_expression unary_expression binary_expression try_expression
        return_expression await_expression assignment_expression index_expression""".split()  # noqa: SIM905
    patterns = [f"({each} (macro_invocation) @macro)" for each in holders]
    patterns += [
        f"(_ {each}: (macro_invocation) @macro)" for each in ("value", "body", "condition")
    ]
    return Query(grammars.language("rust"), "\n".join(patterns))


def _without_macros(source: bytes, root: Node, depth: int) -> bytes:
    """`m!(a)` becomes `m (a)`, and `m![a]` becomes `  [a]`, so that no byte moves."""
    if depth > _MAX_DEPTH or not (b"!(" in source or b"![" in source):
        return source
    plain = bytearray(source)
    for node in QueryCursor(_query()).captures(root).get("macro", ()):
        bang, tokens = child(node, "!"), child(node, "token_tree")
        if not (bang and tokens) or source[node.start_byte : bang.start_byte].endswith(_QUOTING):
            continue
        start, end = tokens.start_byte, tokens.end_byte
        text = source[start:end]
        is_list = text.startswith(b"[")
        if not (is_list or (text.startswith(b"(") and b"(" in text[1:])):
            continue
        attempts = [text]
        if comma := child(tokens, ","):  # What follows the first argument may not be code.
            cut = comma.start_byte - start
            attempts.append(text[:cut] + _blank(text[cut:-1]) + text[-1:])
        is_match = source[node.start_byte : bang.start_byte].endswith(b"matches")
        if is_match:  # Its second argument is a pattern, even if it would parse as a call.
            attempts = attempts[-1:]
        for attempt in attempts:
            snippet = (b" " if is_list else b"f") + attempt + b";"
            if not (inner := grammars.parse("rust", snippet)).has_error:
                plain[start:end] = _without_macros(snippet, inner, depth + 1)[1:-1]
                begin = (node if is_list else bang).start_byte
                plain[begin:start] = _blank(source[begin:start])
                break
    return bytes(plain)


def _blank(text: bytes) -> bytes:
    return b"\n".join(b" " * len(line) for line in text.split(b"\n"))
