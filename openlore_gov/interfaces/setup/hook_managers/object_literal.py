"""An object of strings in a JSON or JavaScript file, edited so that no other byte changes."""

import ast
import json
import re

from tree_sitter import Node

from openlore_gov.code import grammars
from openlore_gov.foundation.errors import FileError


class ObjectLiteral:
    """The whole of a JSON file or one of its keys, or what a JavaScript module exports."""

    def __init__(self, text: str, path: str, key: str | None = None) -> None:
        self._path, self._key = path, key
        self._load(text.encode())

    @property
    def text(self) -> str:
        return self._source.decode()

    def __contains__(self, key: str) -> bool:
        return key in self._pairs

    def source_of(self, key: str) -> str:
        return _text(_value(self._pairs[key])) if key in self else ""

    def get(self, key: str) -> str:
        return self._string(_value(self._pairs[key])) if key in self else ""

    def add(self, key: str, value: str) -> None:
        """Add a member at the start, with the same layout as the member that was first."""
        place = self._object.start_byte + 1
        space = re.split(rb"\S", self._source[place:], maxsplit=1)[0].decode()
        comma = "," if self._pairs else ""
        self._splice(place, place, f"{space}{json.dumps(key)}: {json.dumps(value)}{comma}")

    def remove(self, key: str) -> None:
        pair = self._pairs[key]
        start, end = len(self._source[: pair.start_byte].rstrip()), pair.end_byte
        if pair.next_sibling and pair.next_sibling.type == ",":
            end = pair.next_sibling.end_byte
        elif self._source[start - 1 : start] == b",":
            start -= 1
        self._splice(start, end, "")

    def add_prefix(self, key: str, prefix: str) -> None:
        value = _value(self._pairs[key])
        place = value.start_byte + 1
        self._splice(place, place, _escaped(prefix, _text(value)[0]))

    def remove_prefix(self, key: str, prefix: str) -> None:
        """A formatter may have changed the quotes, so the text is matched loosely."""
        value = _value(self._pairs[key])
        pattern = "".join(
            r"(?:\\n|\n)" if char == "\n" else r"\\?" + re.escape(char) for char in prefix
        )
        old = _text(value)
        self._splice(value.start_byte + 1, value.end_byte, re.sub(rf"\A{pattern}", "", old[1:]))

    def _splice(self, start: int, end: int, new: str) -> None:
        self._load(self._source[:start] + new.encode() + self._source[end:])

    def _load(self, source: bytes) -> None:
        self._source = source
        is_json = self._path.endswith(".json")
        root = grammars.parse("json" if is_json else "javascript", source)
        target = next(iter(root.named_children), None) if is_json else _exported(root)
        if root.has_error:
            raise FileError(self._path, 1, "this has a syntax error")
        if target and self._key:
            pair = self._members(target).get(self._key)
            target = _value(pair) if pair else None
        if target is None:
            raise FileError(self._path, 1, "this does not export a plain object")
        self._object, self._pairs = target, self._members(target)

    def _members(self, node: Node) -> dict[str, Node]:
        members = [child for child in node.named_children if child.type != "comment"]
        keys = [member.child_by_field_name("key") for member in members]
        if node.type != "object" or not all(key and _text(key)[0] != "[" for key in keys):
            raise FileError(self._path, node.start_point.row + 1, "this is not a plain object")
        return {
            _text(key).strip("'\""): member
            for key, member in zip(keys, members, strict=True)
            if key
        }

    def _string(self, node: Node) -> str:
        text = _text(node)
        if self._path.endswith(".json") and node.type == "string":
            return str(json.loads(text))
        if node.type == "string":
            return str(ast.literal_eval(re.sub(r"\\([^\\'\"nt])|(\\.)", r"\1\2", text)))
        if node.type == "template_string" and "${" not in text:
            return text[1:-1].replace("\\n", "\n")
        raise FileError(self._path, node.start_point.row + 1, "this is not a plain string")


def _exported(root: Node) -> Node | None:
    for statement in root.named_children:
        if statement.type == "export_statement":
            return statement.child_by_field_name("value")
        if re.match(r"module\.exports\s*=", _text(statement)):
            return statement.named_children[0].child_by_field_name("right")
    return None


def _escaped(text: str, quote: str) -> str:
    return text.replace(quote, f"\\{quote}").replace("\n", "\\n")


def _value(pair: Node) -> Node:
    value = pair.child_by_field_name("value")
    assert value
    return value


def _text(node: Node) -> str:
    return (node.text or b"").decode()
