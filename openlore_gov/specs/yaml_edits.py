"""Editing a list in a YAML file as text, so that its comments and layout stay."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

from openlore_gov.foundation.documents import compose_yaml
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import targets

# Items for a list, or more of the same by key.
Additions = list[str] | Mapping[str, "Additions"]

_PLAIN = re.compile(r"[\w./](?:[\w./*@+()$-]|::(?=[\w.])| (?=[\w(]))*")


def scalar(value: str, style: str | None = None) -> str:
    if style == "'":
        return "'" + value.replace("'", "''") + "'"
    is_plain = not style and _PLAIN.fullmatch(value) and value.lower() != "null"
    quoted = json.dumps(value, ensure_ascii=not value.isprintable())
    return value if is_plain else quoted


def in_own_endings(text: str, change: Callable[[str], str]) -> str:
    """The edits here know LF and CRLF. This lets them work where lines end in a lone CR."""
    ending = "\r" if "\r" in text and "\n" not in text else "\n"
    return change(text.replace(ending, "\n")).replace("\n", ending)


def add_item(
    text: str, path: str, keys: list[str], item: str, is_same: Callable[[str], bool]
) -> str:
    """The text with an item in the list under these keys, which are added if need be."""
    root = compose_yaml(text, path)
    new: Additions = [item]
    for key in reversed(keys):
        new = {key: new}
    node = root
    for key in keys:
        node = _entries(node).get(targets.name_key(key), (None, None))[1]
    items = node.value if isinstance(node, SequenceNode) else [node]
    is_there = any(isinstance(each, ScalarNode) and is_same(each.value) for each in items)
    return text if is_there else with_additions(text, path, root, new)


def with_additions(text: str, path: str, root: Node | None, new: Additions) -> str:
    """The text with items added to its lists. Their keys are added if need be."""
    newline = "\r\n" if "\r\n" in text else "\n"
    is_unended = bool(text.lstrip("\ufeff")) and not text.endswith("\n")
    whole = text + newline * is_unended

    def below(position: int, lines: Iterator[str]) -> tuple[int, int, str]:
        place = whole.find("\n", position) + 1 or len(whole)
        return place, place, "".join(line + newline for line in lines)

    def splices(
        key: Node | None, node: Node | None, new: Additions
    ) -> Iterator[tuple[int, int, str]]:
        start, end = (node.start_mark.index, node.end_mark.index) if node else (0, 0)
        if node is None or (isinstance(node, ScalarNode) and str(node.tag).endswith(":null")):
            if node and node.value:  # It is spelled `null` or `~`.
                yield start, end, ""
            after, indent = (
                (key.end_mark.index, key.start_mark.column + 2) if key else (len(text), 0)
            )
            yield below(after, _block(new, indent))
        elif isinstance(node, MappingNode) == isinstance(new, list):
            expected = "a list" if isinstance(new, list) else "`key: value` lines"
            raise FileError(path, node.start_mark.line + 1, f"expected {expected}")
        elif not isinstance(node, CollectionNode):
            yield start, end, f"[{_flow([node.value, *new])}]"
        else:
            if not isinstance(new, list):
                entries = _entries(node)
                for name, inner in new.items():
                    if entry := entries.get(targets.name_key(name)):
                        yield from splices(*entry, inner)
                new = {name: x for name, x in new.items() if targets.name_key(name) not in entries}
            if new and node.flow_style:
                place = _end(node, inside=True) if node.value else end - 1
                yield place, place, ", " * bool(node.value) + _flow(new)
            elif new:
                first = node.value[0] if isinstance(new, list) else node.value[0][0]
                yield below(_end(node) - 1, _block(new, _indent(text, first)))

    made = list(splices(None, root, new))
    return spliced(whole if any(start == len(whole) for start, _, _ in made) else text, made)


def spliced(text: str, splices: Iterable[tuple[int, int, str]]) -> str:
    """The text with each span replaced. Insertions at one place keep their order."""
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda each: each[0]):
        pieces += [text[position:start], new]
        position = end
    return "".join(pieces) + text[position:]


def with_blocks(text: str, path: str, key: str, gone: list[int], new: list[list[str]]) -> str:
    """The top-level list under a key, less the items at some positions and with new ones last."""
    root = compose_yaml(text, path)
    assert root
    name, holder = next(each for each in root.value if targets.same_name(each[0].value, key))
    if isinstance(holder, MappingNode):
        raise FileError(
            path, holder.start_mark.line + 1, f"write `{key}` as a list, to have it edited"
        )
    items = holder.value or []
    indent = " " * (_indent(text, items[0]) if items else name.start_mark.column + 2)
    lines = [indent + ("  " if n else "- ") + x for block in new for n, x in enumerate(block)]
    if lines:
        text = with_lines(text, _end(holder) - 1 if items else name.end_mark.index, lines)
    for item in (items[at] for at in reversed(gone)):
        start = text.rfind("\n", 0, text.rfind("-", 0, item.start_mark.index)) + 1
        text = text[:start] + text[text.find("\n", _end(item) - 1) + 1 or len(text) :]
    return text


def remove_item(text: str, holder: Node, item: ScalarNode) -> str:
    """The text without an item of a list, or without a lone value. Comments stay."""
    start, end = item.start_mark.index, item.end_mark.index
    before, after = text[:start], text[end:]
    if holder is item:
        return before.rstrip(" \t") + after
    assert isinstance(holder, CollectionNode)
    if holder.flow_style:
        if following := re.match(r"[ \t]*,[ \t]*", after):
            return before + after[following.end() :]
        return re.sub(r",[ \t]*\Z", "", before) + after
    before = re.sub(r"-\s*\Z", "", before)
    if rest_of_line := re.match(r"[ \t]*(\r?\n|\Z)", after):
        return before.rstrip(" \t") + after[rest_of_line.end() :]
    return before + after.lstrip(" \t")


def _end(node: Node, *, inside: bool = False) -> int:
    """Where a node's own text ends. A block's end mark lies beyond the comments that follow it."""
    if isinstance(node, CollectionNode) and (inside or not node.flow_style):
        last = node.value[-1]
        key, value = last if isinstance(node, MappingNode) else (last, last)
        # An alias has its anchor's marks, and may stand for the very node that holds it.
        is_alias = value.start_mark.index < key.start_mark.index or value is node
        if is_alias and key is value:
            return int(node.end_mark.index)
        return _end(value if (value.value != "" or value.style) and not is_alias else key)
    return int(node.end_mark.index)


def _entries(node: Node | None) -> dict[str, tuple[Node, Node]]:
    entries = node.value[::-1] if isinstance(node, MappingNode) else []
    return {targets.name_key(k.value): (k, x) for k, x in entries if isinstance(k, ScalarNode)}


def _block(new: Additions, indent: int) -> Iterator[str]:
    if isinstance(new, list):
        yield from (f"{' ' * indent}- {scalar(item)}" for item in new)
        return
    for key, inner in new.items():
        yield f"{' ' * indent}{scalar(key)}:"
        yield from _block(inner, indent + 2)


def _flow(new: Additions) -> str:
    if isinstance(new, list):
        return ", ".join(map(scalar, new))
    return ", ".join(
        f"{scalar(key)}: " + (f"[{_flow(x)}]" if isinstance(x, list) else f"{{{_flow(x)}}}")
        for key, x in new.items()
    )


def _indent(text: str, node: Node) -> int:
    start = node.start_mark.index
    line = text[text.rfind("\n", 0, start) + 1 : start].lstrip("\ufeff")
    return len(line) - len(line.lstrip(" "))


def with_lines(text: str, after: int, lines: list[str]) -> str:
    """The text with lines added below the one that holds a position."""
    newline = "\r\n" if "\r\n" in text else "\n"
    place = text.find("\n", after) + 1 or len(text)
    gap = newline if text[:place].lstrip("\ufeff") and not text[:place].endswith("\n") else ""
    return text[:place] + gap + "".join(line + newline for line in lines) + text[place:]
