"""A source file without its comments, docstrings, logging and blank lines."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from openlore_gov.code.extraction import syntax
from openlore_gov.code.languages import Dialect

_STATEMENTS = ("expression_statement", "call", "call_expression", "macro_invocation")
_BLOCKS = re.compile(r"block|body|statement|module|program|source_file|^then$|^else$")
_LOGGING = re.compile(
    rb"(?:(?:self|this|Rails)\.|\$this->|\$)?_?(?:console|s?log|logger|logging|tracing)(?:\.|::|->)"
    rb"(?:log|trace|debug|info|warn|error|exception|critical|print)\w*!?\s*[(\"']"
    rb"|(?:trace|debug|info|warn|error)!\(",
    re.IGNORECASE,
)
_DOCSTRING_QUOTES = (b'"""', b"'''")
_CALL = re.compile(rb"\w\(")
_STRING = re.compile(rb"\"[^\"{]*\"|'[^'{]*'")


def skeleton(dialect: Dialect, content: bytes) -> list[str]:
    source, root = syntax(dialect, content)
    kept, position = [], 0
    for node in _noise(root, source):
        kept.append(source[position : node.start_byte])
        # A branch that only logs must not look as if it held the next statement.
        if not node.is_extra and node.parent and node.parent.named_child_count == 1:
            kept.append(b"...")
        if source.endswith(b"\n", 0, node.end_byte):
            kept.append(b"\n")
        position = node.end_byte
    text = b"".join([*kept, source[position:]]).decode(errors="replace")
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def _noise(root: Node, source: bytes) -> Iterator[Node]:
    """The comments, docstrings and logging statements, in order."""
    waiting = [(root, False)]
    while waiting:
        node, is_statement = waiting.pop()
        if "comment" in node.type or (is_statement and _does_nothing(node, source)):
            yield node
        else:
            is_block = _is_block(node)
            waiting += ((child, is_block) for child in reversed(node.named_children))


def _is_block(node: Node) -> bool:
    if node.type.endswith("_statement"):
        return node.type == "compound_statement"
    return _BLOCKS.search(node.type) is not None


def _does_nothing(statement: Node, source: bytes) -> bool:
    if statement.type in _STATEMENTS and _is_logging(
        source[statement.start_byte : statement.end_byte]
    ):
        return True
    expression = statement
    if statement.type == "expression_statement" and statement.named_child_count:  # Not a bare `;`.
        expression = statement.named_children[0]
    return expression.type == "string" and source.startswith(
        _DOCSTRING_QUOTES, expression.start_byte
    )


def _is_logging(text: bytes) -> bool:
    """Whether a statement only logs. A call among its arguments may do real work."""
    start = _LOGGING.match(text)
    return start is not None and not _CALL.search(_STRING.sub(b"", text[start.end() - 1 :]))
