"""Parses Kotlin, respelling valid code that the grammar misreads. Lengths stay the same."""

import re

from tree_sitter import Node

from openlore_gov.code import grammars

_CONSTRUCTOR_BELOW = re.compile(
    rb"\bclass +\w+(?:<[^\n{}]*>)?\s+"
    rb"(?:(?:@[\w.]+(?:\([^\n]*\))?|public|internal|protected|private)\s+)*constructor\b"
)
_KEYWORD = re.compile(rb" +(?:class|object|interface|fun)\b")
_MAX_ROUNDS = 8  # One annotation can hide the next, as can one class the class around it.


def parse(source: bytes) -> Node:
    return _respelled(source, may_move=True)[1]


def parse_in_place(source: bytes) -> Node:
    """A tree whose bytes and lines are those of the source as it is written."""
    respelled, root = _respelled(source, may_move=False)
    return root if respelled == source else grammars.parse_respelled("kotlin", respelled, source)


def _respelled(source: bytes, *, may_move: bool) -> tuple[bytes, Node]:
    root = grammars.parse("kotlin", source)
    for _ in range(_MAX_ROUNDS):
        respelled = bytearray(source)
        for node in root.children:
            if node.type == "prefix_expression" and node.children[0].type == "annotation":
                _make_declaration(node, respelled, may_move)
        if root.has_error:
            _break_before_closing_braces(root, respelled)
            respelled[:] = _CONSTRUCTOR_BELOW.sub(_on_one_line, respelled)
        if respelled == source:
            break
        source = bytes(respelled)
        root = grammars.parse("kotlin", source)
    return source, root


def _make_declaration(annotated: Node, source: bytearray, may_move: bool) -> None:
    """Respell an annotated declaration at the top of a file that was taken for an expression."""
    node = annotated
    while node.child_count and node.type != "parenthesized_expression":
        node = node.children[-1] if node.children[0].type == "annotation" else node.children[0]
    start, end = node.start_byte, node.end_byte
    if not source[end : end + 1].isspace():
        return
    if node.type == "parenthesized_expression" and source[start - 1 : start].isalnum():
        # `@Name(x)` was taken for an annotated `(x)`, which `@Name(x,)` cannot be.
        source[end - 1 : end + 1] = b",)"
    elif _KEYWORD.match(source, end):
        # `@Name open class A` was taken for an infix call, which `open @Name class A` cannot be.
        annotations = source[annotated.start_byte : start]
        if may_move:
            source[annotated.start_byte : end + 1] = source[start:end] + b" " + annotations
        else:  # The declaration is worth more than its annotations.
            source[annotated.start_byte : start] = b" " * len(annotations)


def _break_before_closing_braces(root: Node, source: bytearray) -> None:
    """The grammar wants a line break after the last member of a class."""
    waiting = [root]
    while waiting:
        node = waiting.pop()
        waiting += (child for child in node.children if child.has_error)
        is_class = node.type in ("class_body", "enum_class_body")
        if is_class and source[node.end_byte - 2 : node.end_byte] == b" }":
            source[node.end_byte - 2] = ord("\n")


def _on_one_line(header: re.Match[bytes]) -> bytes:
    """The grammar ends a class at a line break before its primary constructor."""
    return header[0].replace(b"\n", b" ")
