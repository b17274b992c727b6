"""Reading and editing the lists in an ADR's front matter.

adr-tools takes a file's first line for its title, so its ADRs have them in a closing comment.
"""

import re

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from openlore_gov.foundation.documents import compose_yaml
from openlore_gov.specs import yaml_edits
from openlore_gov.specs.lines import Lines

_MATTER = re.compile(
    r"(\ufeff?\s*---[ \t]*\r?\n)((?:.*?\n)??)(?=(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z))", re.DOTALL
)
_COMMENT = re.compile(r"(.*\n<!-- openlore[ \t]*\r?\n)((?:.*?\n)??)(?=-->)", re.DOTALL)
_ADR_TOOLS_TITLE = re.compile(r"\ufeff?# \d+\. ")


def in_comment(text: str) -> str:
    """The YAML in the closing comment, which still counts if text is added after it."""
    comment = _COMMENT.match(text)
    return comment[2] if comment else ""


def items(text: str, path: str, key: str) -> list[ScalarNode]:
    return [item for block in _blocks(Lines(text).plain) for _, item in _items(block, path, key)]


def with_item(text: str, path: str, key: str, value: str) -> str:
    if not _blocks(text):
        lines = Lines(text)
        if _ADR_TOOLS_TITLE.match(text):
            lines.replace(len(lines.items), len(lines.items), "\n<!-- openlore\n-->")
        else:
            lines.replace(0, 0, "---\n---\n")
        text = str(lines)
    matter = _blocks(text)[-1]
    inside = yaml_edits.add_item(matter[2], path, [key], value, value.__eq__)
    if not matter[2] and "\r" in matter[1]:  # An empty block has no line endings to go by.
        inside = inside.replace("\n", "\r\n")
    return matter[1] + inside + text[matter.end() :]


def without(text: str, path: str, key: str, value: str) -> str:
    for matter in _blocks(text):
        for holder, item in _items(matter, path, key):
            if item.value == value:
                inside = yaml_edits.remove_item(matter[2], holder, item)
                return matter[1] + inside + text[matter.end() :]
    return text


def _blocks(text: str) -> list[re.Match[str]]:
    """The front matter and the closing comment. Group 1 is all before the YAML, and 2 the YAML."""
    return [match for pattern in (_MATTER, _COMMENT) if (match := pattern.match(text))]


def _items(block: re.Match[str], path: str, key: str) -> list[tuple[Node, ScalarNode]]:
    node = compose_yaml(block[2], path, block[1].count("\n") + 1)
    if not isinstance(node, MappingNode):
        return []
    return [
        (holder, item)
        for name, holder in node.value
        if name.value == key
        for item in (holder.value if isinstance(holder, SequenceNode) else [holder])
        if isinstance(item, ScalarNode)
    ]
