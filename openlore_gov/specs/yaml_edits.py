"""Editing a list in a YAML file as text, so that its comments and layout stay."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from ruamel.yaml.nodes import CollectionNode, MappingNode, Node, ScalarNode, SequenceNode

from openlore_gov.foundation.documents import compose_yaml
from openlore_gov.foundation.errors import FileError
from openlore_gov.specs import targets

# Items for a list, or further additions by the key that they go under.
Additions = list[str] | Mapping[str, "Additions"]

_Splice = tuple[int, int, str]  # The start and end of a span, and the text that replaces it.

_PLAIN = re.compile(r"[\w./](?:[\w./*@+()$-]|::(?=[\w.])| (?=[\w(]))*")


def scalar(value: str, style: str | None = None) -> str:
    """Write a value as YAML, in the given style of quotes. With none, it is quoted if need be."""
    if style == "'":
        return "'" + value.replace("'", "''") + "'"
    is_plain = not style and _PLAIN.fullmatch(value) and value.lower() != "null"
    quoted = json.dumps(value, ensure_ascii=not value.isprintable())
    return value if is_plain else quoted


def in_own_endings(text: str, change: Callable[[str], str]) -> str:
    """Apply an edit that knows only LF and CRLF to a text whose lines may end in a lone CR."""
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
    is_there = any(isinstance(old, ScalarNode) and is_same(old.value) for old in items)
    return text if is_there else with_additions(text, path, root, new)


def with_additions(text: str, path: str, root: Node | None, new: Additions) -> str:
    """The text with items added to its lists. Their keys are added if need be."""
    adder = _Adder(text, path)
    splices = list(adder.splices(None, root, new))
    # A last line with no ending gets one only if lines are added below it.
    is_appending = any(start == len(adder.ended) for start, _, _ in splices)
    return spliced(adder.ended if is_appending else text, splices)


class _Adder:
    """Works out the splices that add items to a text."""

    def __init__(self, text: str, path: str) -> None:
        self._text = text
        self._path = path
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self.ended = text  # The text with an ending on its last line.
        if text.lstrip("\ufeff") and not text.endswith("\n"):
            self.ended += self._newline

    def splices(self, key: Node | None, node: Node | None, new: Additions) -> Iterator[_Splice]:
        """Add to `node`, which is the value of `key`, or the whole document if there is no key."""
        if node is None or (isinstance(node, ScalarNode) and str(node.tag).endswith(":null")):
            if node and node.value:  # It is spelled `null` or `~`.
                yield node.start_mark.index, node.end_mark.index, ""
            if key:
                yield self._below(key.end_mark.index, _block(new, key.start_mark.column + 2))
            else:
                yield self._below(len(self._text), _block(new, 0))
        elif isinstance(node, MappingNode) == isinstance(new, list):
            expected = "a list" if isinstance(new, list) else "`key: value` lines"
            raise FileError(self._path, node.start_mark.line + 1, f"expected {expected}")
        elif not isinstance(node, CollectionNode):  # A single value becomes a list.
            yield node.start_mark.index, node.end_mark.index, f"[{_flow([node.value, *new])}]"
        elif isinstance(new, list):
            if new:
                yield self._append(node, new)
        else:
            entries = _entries(node)
            missing = {}
            for name, inner in new.items():
                if entry := entries.get(targets.name_key(name)):
                    yield from self.splices(*entry, inner)
                else:
                    missing[name] = inner
            if missing:
                yield self._append(node, missing)

    def _append(self, node: CollectionNode, new: Additions) -> _Splice:
        """Add items to the end of a list, or keys to the end of a mapping, in its own style."""
        if not node.flow_style:
            first = node.value[0] if isinstance(new, list) else node.value[0][0]
            return self._below(_end(node) - 1, _block(new, _indent(self._text, first)))
        if node.value:
            place = _end(node, inside=True)
            return place, place, f", {_flow(new)}"
        place = node.end_mark.index - 1
        return place, place, _flow(new)

    def _below(self, position: int, lines: Iterable[str]) -> _Splice:
        place = self.ended.find("\n", position) + 1 or len(self.ended)
        return place, place, "".join(line + self._newline for line in lines)


def spliced(text: str, splices: Iterable[_Splice]) -> str:
    """The text with each span replaced. Insertions at one place keep their order."""
    pieces, position = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[0]):
        pieces += [text[position:start], new]
        position = end
    return "".join(pieces) + text[position:]


def with_blocks(text: str, path: str, key: str, gone: list[int], new: list[list[str]]) -> str:
    """Edit the list under a top-level key, whose items may each take several lines.

    The items at the indexes in `gone` are removed, and each list of lines in `new` is appended.
    """
    root = compose_yaml(text, path)
    assert root
    name, holder = next(entry for entry in root.value if targets.same_name(entry[0].value, key))
    if isinstance(holder, MappingNode):
        raise FileError(
            path, holder.start_mark.line + 1, f"write `{key}` as a list, to have it edited"
        )
    items = holder.value or []
    indent = " " * (_indent(text, items[0]) if items else name.start_mark.column + 2)
    lines = []
    for first, *rest in new:
        lines += [f"{indent}- {first}", *(f"{indent}  {line}" for line in rest)]
    if lines:
        text = with_lines(text, _end(holder) - 1 if items else name.end_mark.index, lines)
    for item in (items[index] for index in reversed(gone)):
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
    """A mapping's keys and values by name. Of two spellings of one name, the first counts."""
    if not isinstance(node, MappingNode):
        return {}
    return {
        targets.name_key(key.value): (key, value)
        for key, value in reversed(node.value)
        if isinstance(key, ScalarNode)
    }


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
    entries = []
    for key, inner in new.items():
        value = f"[{_flow(inner)}]" if isinstance(inner, list) else f"{{{_flow(inner)}}}"
        entries.append(f"{scalar(key)}: {value}")
    return ", ".join(entries)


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
