"""Reading a manager's YAML, JSON or TOML config, and editing one of its top-level lists."""

import io
import json
import os
import re
from typing import Any

import tomlkit
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import Node, SequenceNode

from openlore_gov.foundation import documents
from openlore_gov.foundation.errors import FileError
from openlore_gov.foundation.git.repository import Repository
from openlore_gov.interfaces.setup.wiring import jsonc, toml
from openlore_gov.interfaces.setup.wiring.parts import appended, newline_of, without
from openlore_gov.specs import yaml_edits

_BOM = "\ufeff"


class ConfigFile:
    def __init__(self, repo: Repository, path: str) -> None:
        self.path = path
        self._file = repo.path(path)
        self._syntax = os.path.splitext(path)[1]
        text = read_text(repo, path)
        self._bom = _BOM if text.startswith(_BOM) else ""
        self._text = text.removeprefix(_BOM)
        self.settings = self._parse(self._text)

    def add(self, key: str, item: object) -> None:
        expected = [*as_list(self.settings.get(key)), item]
        if self._syntax in (".json", ".jsonc"):
            document = jsonc.Document(self._text)
            document.append((key,), item)
            self._save(document.text, key, expected)
        elif self._syntax == ".toml":
            self._save(_toml_with(self._text, key, item), key, expected)
        else:
            text = yaml_edits.in_own_endings(
                self._text, lambda old: _yaml_with(old, self.path, key, item)
            )
            self._save(text, key, expected)

    def remove(self, key: str, item: object, *, keep_key: bool = False) -> None:
        expected = list(as_list(self.settings[key]))
        index = expected.index(item)
        del expected[index]
        if self._syntax in (".json", ".jsonc"):
            document = jsonc.Document(self._text)
            document.remove((key, index))
            text = document.text
        elif self._syntax == ".toml":
            text = _toml_without(self._text, key, index, keep_key)
        else:
            text = yaml_edits.in_own_endings(
                self._text, lambda old: _yaml_without(old, self.path, key, index, keep_key)
            )
        self._save(text, key, expected)

    def _save(self, text: str, key: str, expected: list[object]) -> None:
        """Nothing is written unless it reads back as exactly the change that was meant."""
        if self._text and not self._text.endswith("\n"):
            text = text.removesuffix(newline_of(text))
        refusal = FileError(self.path, 1, f"`{key}` cannot be edited. Write it as a plain list")
        try:
            settings = self._parse(text)
        except FileError:
            raise refusal from None
        is_rest_same = settings | {key: None} == self.settings | {key: None}
        if not is_rest_same or as_list(settings.get(key)) != expected:
            raise refusal
        documents.write_atomically(self._file, (self._bom + text).encode())
        self._text, self.settings = text, settings

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            if self._syntax in (".json", ".jsonc"):
                settings = jsonc.Document(text).get(())
            elif self._syntax == ".toml":
                settings = toml.load(text)
            else:
                settings = _load_yaml(text)
        except FileError as error:
            raise FileError(self.path, error.line, error.problem) from None
        if not isinstance(settings, dict | None):
            raise FileError(self.path, 1, "expected keys and their values")
        return settings or {}


def read_text(repo: Repository, path: str) -> str:
    """The text with its line endings and any byte order mark, so that an edit keeps them."""
    data = documents.read_if_there(repo.path(path))
    documents.decode(data, path)  # Raises an error that names the line that is not UTF-8.
    return data.decode()


def as_list(value: object) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def as_table(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def yaml_text(value: object) -> str:
    writer, stream = YAML(pure=True), io.StringIO()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.dump(value, stream)
    return re.sub(r" +\n", "\n", stream.getvalue())


def _load_yaml(text: str) -> object:
    documents.compose_yaml(text, "")  # Raises an error that names the line of a syntax error.
    reader = YAML(typ="safe", pure=True)
    reader.allow_duplicate_keys = True
    try:
        return reader.load(text + "\n")
    except (YAMLError, ValueError) as error:
        raise FileError("", 1, f"invalid YAML: {getattr(error, 'problem', error)}") from None


def _yaml_entry(text: str, path: str, key: str) -> tuple[Node, Node] | None:
    root = documents.compose_yaml(text, path)
    pairs = root.value if root else []
    return next((pair for pair in pairs if pair[0].value == key), None)


def _yaml_with(text: str, path: str, key: str, item: object) -> str:
    entry = _yaml_entry(text, path, key)
    is_json = text.lstrip().startswith("{")
    if entry is None and is_json:
        return text.replace("{", f"{{{json.dumps(key)}: {json.dumps([item])}, ", 1)
    if entry is None:
        text = yaml_edits.with_lines(text, len(text), [f"{key}:"])
    elif isinstance(entry[1], SequenceNode) and entry[1].flow_style:
        items, start, end = entry[1].value, entry[1].start_mark.index, entry[1].end_mark.index
        if items:
            place = items[-1].end_mark.index
            return f"{text[:place]}, {json.dumps(item)}{text[place:]}"
        if is_json:
            return text[:start] + json.dumps([item]) + text[end:]
        text = text[:start].rstrip(" ") + text[end:]
    elif not isinstance(entry[1], SequenceNode) and entry[1].value:
        raise FileError(path, entry[0].start_mark.line + 1, f"write `{key}` as a list")
    lines = [item] if isinstance(item, str) else yaml_text(item).splitlines()
    return yaml_edits.with_blocks(text, path, key, [], [lines])


def _yaml_without(text: str, path: str, key: str, index: int, keep_key: bool) -> str:
    entry = _yaml_entry(text, path, key)
    if entry is None or not isinstance(entry[1], SequenceNode):
        return text
    name, holder = entry[0], entry[1]
    if holder.flow_style and len(holder.value) == 1 and not keep_key:
        rest = re.sub(r"\A, ?", "", text[holder.end_mark.index :])
        return text[: name.start_mark.index] + rest
    if holder.flow_style:
        return yaml_edits.remove_item(text, holder, holder.value[index])
    text = yaml_edits.with_blocks(text, path, key, [index], [])
    if len(holder.value) > 1:
        return text
    colon = text.index(":", name.end_mark.index) + 1
    if keep_key:
        return f"{text[:colon]} []{text[colon:]}"
    return text[: name.start_mark.index] + re.sub(r"\A[ \t]*\r?\n?", "", text[colon:])


def _toml_with(text: str, key: str, item: object) -> str:
    document: Any = tomlkit.parse(text)
    if isinstance(item, dict) and not isinstance(document.get(key), tomlkit.items.Array):
        return appended(text, tomlkit.dumps({key: [item]}))
    if key not in document:
        return f"{key} = {json.dumps([item])}{newline_of(text)}{text}"
    if isinstance(document[key], list):
        document[key].append(item)
    return tomlkit.dumps(document)


def _toml_without(text: str, key: str, index: int, keep_key: bool) -> str:
    """What we added is cut from the text, as tomlkit would take the next comments along."""
    item = as_list(toml.load(text)[key])[index]
    if isinstance(item, dict):
        table = tomlkit.dumps({key: [item]}).replace("\n", newline_of(text))
        if (start := (text + newline_of(text)).find(table)) >= 0:
            return without(text, start, start + len(table))
    document: Any = tomlkit.parse(text)
    if isinstance(document[key], list):
        del document[key][index]
    if not document[key] and not keep_key:
        del document[key]
    return tomlkit.dumps(document)
