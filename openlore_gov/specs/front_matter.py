"""The lists in an ADR's front matter."""

import re

from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from openlore_gov.documents import compose_yaml
from openlore_gov.specs import yaml_edits
from openlore_gov.specs.lines import Lines

_MATTER = re.compile(
    r"(\ufeff?\s*---[ \t]*\r?\n)((?:.*?\n)??)(?=(?:---|\.\.\.)[ \t]*\r?(?:\n|\Z))", re.DOTALL
)


def items(text: str, path: str, key: str) -> list[ScalarNode]:
    matter = _MATTER.match(Lines(text).plain)
    return [item for _, item in _items(matter[2], path, key)] if matter else []


def with_item(text: str, path: str, key: str, value: str) -> str:
    if not _MATTER.match(text):
        lines = Lines(text)
        lines.replace(0, 0, "---\n---\n")
        text = str(lines)
    matter = _MATTER.match(text)
    assert matter
    inside = yaml_edits.add_item(matter[2], path, [key], value, value.__eq__)
    inside = inside if matter[2] else inside.replace("\n", "\r\n" if "\r" in matter[1] else "\n")
    return matter[1] + inside + text[matter.end() :]


def without(text: str, path: str, key: str, value: str) -> str:
    if matter := _MATTER.match(text):
        for holder, item in _items(matter[2], path, key):
            if item.value == value:
                inside = yaml_edits.remove_item(matter[2], holder, item)
                return matter[1] + inside + text[matter.end() :]
    return text


def _items(inside: str, path: str, key: str) -> list[tuple[Node, ScalarNode]]:
    node = compose_yaml(inside, path, 2)
    entries = node.value if isinstance(node, MappingNode) else ()
    return [
        (holder, item)
        for name, holder in entries
        if name.value == key
        for item in (holder.value if isinstance(holder, SequenceNode) else [holder])
        if isinstance(item, ScalarNode)
    ]
