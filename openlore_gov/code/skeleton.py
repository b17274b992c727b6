"""A source file without its comments, docstrings, logging and blank lines."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from openlore_gov.code.extraction import syntax
from openlore_gov.code.languages import Dialect

_STATEMENTS = ("expression_statement", "call", "call_expression", "macro_invocation")
_HOLDERS = re.compile(r"block|body|statement|module|program|source_file|^then$|^else$")
_LOGGING = re.compile(
    rb"(?:(?:self|this|Rails)\.|\$this->|\$)?_?(?:console|s?log|logger|logging|tracing)(?:\.|::|->)"
    rb"(?:log|trace|debug|info|warn|error|exception|critical|print)\w*!?\s*[(\"']"
    rb"|(?:trace|debug|info|warn|error)!\(",
    re.IGNORECASE,
)
_CALL = re.compile(rb"\w\(")
_STRING = re.compile(rb"\"[^\"{]*\"|'[^'{]*'")


def skeleton(dialect: Dialect, content: bytes) -> list[str]:
    source, root = syntax(dialect, content)
    kept, position = [], 0
    for node in _noise(root, source):
        kept.append(source[position : node.start_byte])
        # A branch that only logs must not look as if it held the next statement.
        is_all = not node.is_extra and node.parent and node.parent.named_child_count == 1
        kept.append(b"..." * bool(is_all) + b"\n" * source.endswith(b"\n", 0, node.end_byte))
        position = node.end_byte
    text = b"".join([*kept, source[position:]]).decode(errors="replace")
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def _noise(root: Node, source: bytes) -> Iterator[Node]:
    waiting = [(root, False)]
    while waiting:
        node, stands_alone = waiting.pop()
        is_logging = node.type in _STATEMENTS and _is_logging(
            source[node.start_byte : node.end_byte]
        )
        only = node.named_children[0] if node.type == "expression_statement" else node
        is_docstring = only.type == "string" and source.startswith(
            (b'"""', b"'''"), only.start_byte
        )
        if "comment" in node.type or (stands_alone and (is_logging or is_docstring)):
            yield node
        else:
            holds = bool(_HOLDERS.search(node.type)) and not node.type.endswith("_statement")
            holds = holds or node.type == "compound_statement"
            waiting += ((each, holds) for each in reversed(node.named_children))


def _is_logging(text: bytes) -> bool:
    """Not if it calls anything else, which may do real work."""
    start = _LOGGING.match(text)
    return start is not None and not _CALL.search(_STRING.sub(b"", text[start.end() - 1 :]))
